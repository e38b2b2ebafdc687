"""Keeps the progress of long work on disk, so that a command that was killed takes it up again.

An entry's name is a digest of the kernel's source, every cell's settings and rules, the trials and the seed: after any
change it is never found. A command that finishes removes its entries, so this is no cache of results.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from simcore.support import store
from simcore.support.progress import notice

EVERY_SECONDS = 2.0
KEEP_DAYS = 14
# Saving takes no more than one part in this many of the time.
THRIFT = 30


@dataclass
class _Command:
    began: float = field(default_factory=time.monotonic)
    entries: set[Path] = field(default_factory=set)
    written: set[Path] = field(default_factory=set)
    resumed: bool = False


_command: ContextVar[_Command | None] = ContextVar("command", default=None)


@contextmanager
def resumable() -> Iterator[None]:
    """Marks one command. Inside another, it is part of that one."""
    if _command.get():
        yield
        return
    command = _Command()
    token = _command.set(command)
    try:
        yield
    finally:
        _command.reset(token)
    for path in command.entries:
        with suppress(OSError):
            path.unlink()


def keep() -> None:
    """The command ends with work undone, which it can take up when it is given again."""
    if command := _command.get():
        command.entries.clear()


class Entry:
    """The progress of one step of a command. Short commands never work out its `digest` or touch the disk."""

    def __init__(self, digest: Callable[[], str]) -> None:
        self._digest, self._command = digest, _command.get() or _Command()
        self._due = time.monotonic() + EVERY_SECONDS

    @cached_property
    def _path(self) -> Path:
        path = store.folder("unfinished") / f"{self._digest()[:32]}.progress"
        self._command.entries.add(path)
        return path

    def load(self) -> Any:
        if not store.has_any("unfinished") or (progress := store.load(self._path)) is None:
            return None
        # A command may ask the same thing twice, and find its own entry.
        if not self._command.resumed and self._path not in self._command.written:
            notice("Resuming from where an earlier run stopped.")
            self._command.resumed = True
        return progress

    def save(self, progress: Any, *, finished: bool = False) -> None:
        now = time.monotonic()
        if now >= self._due or (finished and now >= self._command.began + EVERY_SECONDS):
            store.save(self._path, progress, KEEP_DAYS)
            self._command.written.add(self._path)
            self._due = time.monotonic() + max(EVERY_SECONDS, THRIFT * (time.monotonic() - now))
