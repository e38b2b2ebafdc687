"""Keeps what is slow to work out from simcore's own files, for as long as none of them changes."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from functools import cache
from typing import TypeVar

import simcore
from simcore.support import store

T = TypeVar("T")
KEEP_DAYS = 180


def remembered(what: str, work_out: Callable[[], T]) -> T:
    """`what` names the result, with all that it depends on besides the package."""
    stamp = _stamp(folders := tuple(simcore.__path__))
    name = hashlib.sha256(repr((what, folders, sys.version)).encode()).hexdigest()[:32]
    path = store.folder("remembered") / f"{name}.known"
    if stamp and (kept := store.load(path)) and kept[0] == stamp:
        known: T = kept[1]
        return known
    value = work_out()
    if stamp and stamp == _stamp.__wrapped__(folders):
        store.save(path, (stamp, value), KEEP_DAYS)
    return value


@cache
def _stamp(folders: tuple[str, ...]) -> str:
    """By sizes and times, as Python judges its bytecode. Empty if a file is newer than what may have been imported."""
    files = sorted(each for folder in folders for each in _files_in(folder))
    is_settled = files and max(time for *_, time in files) < simcore._IMPORTED_AT
    return hashlib.sha256(repr(files).encode()).hexdigest() if is_settled else ""


def _files_in(folder: str) -> Iterator[tuple[str, int, int]]:
    for entry in os.scandir(folder) if os.path.isdir(folder) else ():
        if entry.name.endswith((".py", ".toml")):
            yield entry.path, entry.stat().st_size, entry.stat().st_mtime_ns
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _files_in(entry.path)
