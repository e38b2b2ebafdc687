"""Makes a request portable: gathers the users' files that it read, under names that stay inside one folder.

A file keeps the name that it was given, unless that is absolute or climbs with '..'. Such a file goes in a folder
called 'linked', and each mention of it is rewritten. So nothing that is stored tells where things were on a machine.
"""

import json
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import count, islice
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from simcore.engine.sweep import MOST_CELLS
from simcore.house_rules import file_of


def plain(value: Any) -> Any:
    """An argument as JSON can hold it."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(name): plain(each) for name, each in value.items()}
    if isinstance(value, Iterable):
        return [plain(each) for each in islice(value, MOST_CELLS + 1)]  # One too many, for the sweep to refuse.
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def with_text(value: Any, change: Callable[[str], str]) -> Any:
    """Plain data with every string changed, keys included."""
    if isinstance(value, Mapping):
        return {with_text(name, change): with_text(each, change) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [with_text(each, change) for each in value]
    return change(value) if isinstance(value, str) else value


def replacing(renamed: Mapping[str, str]) -> Callable[[str], str]:
    pattern = re.compile(rf"(?<![\w./])(?:{'|'.join(map(re.escape, sorted(renamed, key=len, reverse=True)))})")
    return lambda text: pattern.sub(lambda match: renamed[match[0]], text) if renamed else text


class Pack:
    """`arguments` name files from `folder`, and `read` is the text of all that were read, by resolved path."""

    def __init__(self, arguments: dict[str, Any], folder: Path, read: Mapping[Path, str]) -> None:
        self.files: dict[str, str] = {}
        self.renamed: dict[str, str] = {}
        """The stored name for each absolute path, which a result's own words may quote."""
        self._read = read
        self._linked: dict[Path, str] = {}
        self.arguments = with_text(arguments, replacing(self._follow(arguments, folder, PurePosixPath(), ())))

    def _follow(self, data: Any, folder: Path, home: PurePosixPath, above: tuple[Path, ...]) -> dict[str, str]:
        """Packs the files that some data names. Returns the names that had to change."""
        renamed = {}
        for name in dict.fromkeys(_names(data)):
            path = folder / name
            if not os.path.isfile(path) or path.resolve() not in self._read or path.resolve() in above:
                continue
            stored = Path(name).as_posix()
            if Path(name).anchor or ".." in Path(name).parts:
                stored = renamed[name] = f"{self._linked_folder(path.parent.resolve(), folder)}/{path.name}"
            self.renamed |= {old: str(home / stored) for old in (name, str(path)) if Path(old).anchor}
            self._add(path, home / stored, (*above, path.resolve()))
        return renamed

    def _add(self, path: Path, stored: PurePosixPath, above: tuple[Path, ...]) -> None:
        text = self._read[path.resolve()]
        if file_of(path.name):
            helpers = (each for each in self._read if each.parent == path.resolve().parent and file_of(each.name))
            self.files |= {str(stored.with_name(each.name)): self._read[each] for each in helpers}
        with suppress(tomllib.TOMLDecodeError):  # Only TOML names other files.
            renamed = self._follow(tomllib.loads(text), path.parent, stored.parent, above)
            escaped = {json.dumps(old, ensure_ascii=False)[1:-1]: new for old, new in renamed.items()}
            text = replacing(renamed | escaped)(text)
        self.files[str(stored)] = text

    def _linked_folder(self, source: Path, beside: Path) -> str:
        if source not in self._linked:
            names = (f"linked-{number}" if number > 1 else "linked" for number in count(1))
            taken = set(self._linked.values())
            self._linked[source] = next(name for name in names if name not in taken and not (beside / name).exists())
        return self._linked[source]


def _names(data: Any) -> Iterator[str]:
    """Every piece of text that could name a file: a value, one of a list such as 'a.txt,b.txt', or 'rule.py:name'."""
    if isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from _names(each)
    elif isinstance(data, str):
        yield from (file_of(part) or part.strip() for part in (data, *data.split(",")))
