"""What the usual observer shows: notices, and progress, as a bar in a terminal or a notebook and as lines in a log."""

import html
import importlib
import sys
import time
from typing import Any

DELAY, REDRAW_SECONDS = 0.4, 0.1
_BAR = "{desc}: {bar:10} {n_fmt}/{total_fmt}{unit}, {remaining} left{postfix}"
LOG_SECONDS, LOG_SHARE = 4, 0.1
"""A log gets a line this often, until that is less than this share of the time so far."""


class ProgressBar:
    """The bar is the outermost task's, and those inside it follow in words. A short task never shows it."""

    def __init__(self) -> None:
        self._due: float | None = None
        self._began = self._logged = time.monotonic()
        self._in_terminal: Any = None
        self._in_notebook: Any = None

    def write(self, text: str) -> None:
        if self._in_terminal is not None:
            self._in_terminal.clear()
        print(text, file=sys.stderr)

    def show(self, tasks: list[dict[str, Any]]) -> None:
        if not tasks:
            self._close()
        elif self._due is None:
            self._due = time.monotonic() + DELAY
        elif time.monotonic() > self._due:
            self._due = time.monotonic() + REDRAW_SECONDS
            inner = ", ".join(f"{each['title']} {each['done'] / max(each['total'], 1):.0%}" for each in tasks[1:])
            best = next((f"So far: {each['best']}" for each in tasks if each["best"]), "")
            outer = [tasks[0][name] for name in ("title", "done", "total", "unit")]
            if sys.stderr.isatty():
                self._draw_in_terminal(best or inner, *outer)
            elif "ipykernel" in sys.modules and sys.modules["IPython"].get_ipython():  # A script may import it too.
                self._draw_in_notebook(best or inner, *outer)
            else:
                self._log(inner, best, *outer)

    def _log(self, inner: str, best: str, title: str, done: int, total: int, unit: str) -> None:
        if (now := time.monotonic()) - self._logged >= max(LOG_SECONDS, LOG_SHARE * (now - self._began)):
            self._logged, within = now, f" ({inner})" if inner else ""
            self.write(f"[{now - self._began:.0f} s] {title}: {done:,} of {total:,} {unit}{within}. {best}".rstrip())

    def _draw_in_terminal(self, inner: str, title: str, done: int, total: int, unit: str) -> None:
        if self._in_terminal is None:
            from tqdm import tqdm

            threadless = type("Bar", (tqdm,), {"monitor_interval": 0})
            self._in_terminal = threadless(
                desc=title,
                total=total,
                initial=done,
                unit=f" {unit}",
                unit_scale=total > 999,
                leave=False,
                bar_format=_BAR,
            )
        self._in_terminal.n, self._in_terminal.total = done, total
        self._in_terminal.set_postfix_str(inner)

    def _draw_in_notebook(self, inner: str, title: str, done: int, total: int, unit: str) -> None:
        """A notebook paints stderr red, and keeps the strip after a text bar is wiped."""
        self._display(f'{html.escape(title)} <progress value="{done}" max="{total}"></progress> {html.escape(inner)}')

    def _display(self, markup: str) -> None:
        ipython = importlib.import_module("IPython.display")
        self._in_notebook = self._in_notebook or ipython.display(ipython.HTML(""), display_id=True)
        self._in_notebook.update(ipython.HTML(markup))

    def _close(self) -> None:
        if self._in_terminal is not None:
            self._in_terminal.close()
        if self._in_notebook:
            self._display("")
        self._due = self._in_terminal = None
