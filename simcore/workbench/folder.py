"""The designer's folder: all that the workbench may read or write, and no edit made elsewhere is written over."""

import os
import re
import threading
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from simcore.house_rules import loading
from simcore.house_rules.rulesets import trusting
from simcore.request.arguments import File, Trust, listed
from simcore.support.errors import BadInput
from simcore.support.files import decoded, read_bytes, watching, write_whole

SUFFIXES = ".txt", ".md", ".toml", ".csv", ".tsv", ".json", ".chum5", ".chum5lz", ".xml"
"""The page writes no other file, and so never one that could run."""
LONGEST_STEM = 40


class Change(NamedTuple):
    """What it takes to undo a write: a file's bytes in base 64, or None where there is no file."""

    name: str
    before: str | None
    after: str | None


class Folder:
    def __init__(self, root: Path, trusted: Iterable[Path] = (), others: Iterable[Path] = ()) -> None:
        """`others` are files outside it that its owner has named, as in a notebook's call. They are only read."""
        self.root = root.resolve()
        self.trusted = [each.resolve() for each in trusted]
        self._others = {each.resolve() for each in others}
        self.lock = threading.RLock()
        """Held from reading a file to writing it back."""

    @classmethod
    def opened(cls, name: File, trust: Trust) -> "Folder":
        """As a command names it. One that is not there yet is made when there is something to keep."""
        if os.path.lexists(name) and not os.path.isdir(name):
            raise BadInput(f"{name} is no folder. Name the folder that your hosts, deckers and rulesets are in.")
        for each in listed(trust):
            if not (loading.file_of(each) and os.path.isfile(each)):
                raise BadInput(f"--trust takes a Python file, and {each} is none. Name one from where you are.")
        return cls(Path(name), map(Path, listed(trust)))

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Meanwhile the rest of simcore keeps to it too."""
        readable = {*self._others, *self.trusted}
        for each in self.trusted:
            with suppress(BadInput), loading.explained():  # A question that names the file tells of its mistake.
                readable |= loading.read(each).texts.keys()

        def guard(path: Path) -> None:
            if path.resolve() not in readable:
                self.path(str(path))

        with trusting(self.trusted), loading.running_only(self.trusted), watching(guard), loading.explained():
            yield

    def path(self, name: str) -> Path:
        if "\0" in name or not (path := (self.root / name).resolve()).is_relative_to(self.root):
            raise BadInput(f"{Path(name).name} is outside the workbench's folder. Drop it on the page to bring it in.")
        return path

    def name_of(self, path: Path) -> str:
        """As a command in the folder would give it."""
        on_one_drive = path.anchor == self.root.anchor
        return Path(os.path.relpath(path, self.root) if on_one_drive else path).as_posix()

    def has(self, name: str) -> bool:
        return os.path.isfile(self.path(name))

    def text(self, name: str) -> str:
        return decoded(self.path(name))

    def free_name(self, place: str, wanted: str, suffix: str) -> str:
        """One that no file has, and that a command needs no quotes for."""
        stem = "-".join(re.findall(r"[^\W_]+", wanted.lower()))[:LONGEST_STEM].strip("-") or "new"
        stem += "-1" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem) else ""  # Windows keeps these for itself.
        names = (PurePosixPath(place, f"{stem}{f'-{number}' if number > 1 else ''}{suffix}") for number in count(1))
        return next(str(name) for name in names if not os.path.lexists(self.path(str(name))))

    def write_text(self, name: str, text: str) -> Change:
        """With the line ends that the file had."""
        ending = "\r\n" if b"\r\n" in (self._bytes(name) or b"") else "\n"
        return self.write(name, (ending.join(text.rstrip().splitlines()) + ending).encode(errors="replace"))

    def write(self, name: str, data: bytes | None) -> Change:
        """None removes the file."""
        path, before = self.path(name), self._bytes(name)
        if path.suffix.lower() not in SUFFIXES:
            raise BadInput(f"{path.name} is no kind of file that the workbench keeps. Save it as plain text (.txt).")
        if data is None:
            path.unlink(missing_ok=True)
        elif data != before:
            write_whole(path, data)
        return Change(name, _packed(before), _packed(data))

    def move(self, name: str, to: str) -> list[Change]:
        return [self.write(to, read_bytes(self.path(name))), self.write(name, None)]

    def holds(self, name: str, data: bytes) -> bool:
        return Path(name).suffix.lower() in SUFFIXES and self._bytes(name) == data

    def without_root(self, text: str) -> str:
        return text.replace(f"{self.root}{os.sep}", "")

    def undo(self, changes: list[Change]) -> list[Change]:
        """Returns what would undo that in its turn."""
        for name, after in {each.name: each.after for each in changes}.items():
            if _packed(self._bytes(name)) != after:
                raise BadInput(f"{name} has been changed elsewhere since then, so it stays as it is.")
        return [self.write(name, None if old is None else b64decode(old)) for name, old, _ in reversed(changes)]

    def _bytes(self, name: str) -> bytes | None:
        return read_bytes(self.path(name)) if self.has(name) else None


class Edit(NamedTuple):
    """What the page is told of a change to the folder."""

    changes: list[Change]
    address: object = None
    """Where to go now, if not where it is."""
    said: str = ""

    def as_data(self) -> dict[str, Any]:
        changes = [each for each in self.changes if each.before != each.after]
        return {"changes": changes, "address": self.address and str(self.address), "said": self.said}


def _packed(data: bytes | None) -> str | None:
    return None if data is None else b64encode(data).decode()
