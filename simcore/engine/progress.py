"""The progress bar and the notice while compiling. Both go to stderr, and the bar only where somebody is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm


def notice(text: str) -> None:
    tqdm.write(text, file=sys.stderr)


@contextmanager
def progress_bar(title: str, total: int, unit: str) -> Iterator[Callable[[int], object]]:
    """Yields the function that advances the bar. A short job never shows it."""
    if not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield lambda done: None
        return
    with tqdm(desc=title, total=total, unit=f" {unit}", unit_scale=True, delay=0.4, leave=False) as bar:
        yield bar.update
