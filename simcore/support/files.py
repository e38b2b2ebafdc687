"""Reading the files that users write, and writing files without harming theirs."""

import logging
import os
import re
import shutil
import tempfile
import tomllib
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from simcore.support import numerals, toml_text
from simcore.support.errors import BadInput
from simcore.support.progress import notice

MOST_BYTES = 1_000_000
DASHES = "‐‑‒–—−"  # noqa: RUF001

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # It warns of an empty file.


@dataclass
class Seen:
    """All that a saved result or a report may hold of a user's input."""

    files: dict[Path, str] = field(default_factory=dict)
    """By resolved path."""
    values: dict[str, str] = field(default_factory=dict)
    """For each host or sheaf that was typed as a value."""

    @property
    def retold(self) -> dict[str, str]:
        """Those that have words of the user's own, with what was understood of them."""
        return {typed: stored for typed, stored in self.values.items() if typed != stored}


_seen: ContextVar[Seen | None] = ContextVar("seen", default=None)
_guard: ContextVar[Callable[[Path], None] | None] = ContextVar("guard", default=None)
_stand_ins: ContextVar[Mapping[Path, str] | None] = ContextVar("stand-ins", default=None)


def word(text: object) -> str:
    """A name as it is looked up: 'Track Line', 'track_line' and 'track–line' are all 'track-line'."""
    return _word(str(text))


@lru_cache(maxsize=4096)
def _word(text: str) -> str:
    return re.sub(rf"[\s_{DASHES}-]+", "-", unicodedata.normalize("NFKC", text).strip().lower()).replace("\\", "/")


def one_line(text: str) -> str:
    """With single spaces, and nothing that cannot be printed."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def key(text: object) -> str:
    """The name of a setting or a metric as it is looked up: 'Sneak Pool' is 'sneak_pool'."""
    return word(text).replace("-", "_")


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A row with some columns changed. A column that is itself a table keeps what the changes leave out."""
    row = dict(base)
    for name, value in changes.items():
        old = row.get(key(name))
        row[key(name)] = merged(merged({}, old), value) if isinstance(old, dict) and isinstance(value, dict) else value
    return row


@contextmanager
def watching(guard: Callable[[Path], None] | None = None) -> Iterator[Seen]:
    """Collects what is read meanwhile. `guard` may refuse a file, by raising. Without one, any outer guard stays."""
    outer_seen, outer_guard = _seen.set(own := Seen()), _guard.set(guard or _guard.get())
    try:
        yield own
    finally:
        _seen.reset(outer_seen)
        _guard.reset(outer_guard)


@contextmanager
def reading_instead(texts: Mapping[Path, str]) -> Iterator[None]:
    """Meanwhile these files, by resolved path, read as these texts: as they once were, or as they are about to be."""
    outer = _stand_ins.set(texts)
    try:
        yield
    finally:
        _stand_ins.reset(outer)


def stand_in(path: Path) -> str | None:
    return texts.get(path.resolve()) if (texts := _stand_ins.get()) else None


def seen() -> Seen:
    """By the command that is being watched."""
    return _seen.get() or Seen()


def read_text(path: Path) -> str:
    _ask_guard(path)
    text = decoded(path)
    keep_only(path, text)
    return text


def keep_only(path: Path, text: str) -> None:
    """This is what a saved result or a report will hold of the file."""
    seen().files[path.resolve()] = text


def stamp(path: Path) -> tuple[int, int]:
    """A file's size, and when it was changed. Whoever reads one with `decoded` asks for this first."""
    _ask_guard(path)
    if (text := stand_in(path)) is not None:
        return len(text), hash(text)
    try:
        status = path.stat()
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    return status.st_size, status.st_mtime_ns


def _ask_guard(path: Path) -> None:
    if guard := _guard.get():
        guard(path)


def decoded(path: Path, most: int = MOST_BYTES) -> str:
    from bs4.dammit import UnicodeDammit

    if (given := stand_in(path)) is not None:
        return given
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > most:
        raise BadInput(f"{path} is larger than the limit of {most:,} bytes.")
    if data.startswith(b"{\\rtf"):
        raise BadInput(f"{path} is rich text. Save it as plain text; in TextEdit, use Format > Make Plain Text.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise BadInput(f"{path} is not a text file. Save it as plain text, in UTF-8.")
    return "\n".join(text.splitlines()).replace("\N{NO-BREAK SPACE}", " ")


class NotToml(BadInput):
    def __init__(self, path: Path, line: int, problem: str) -> None:
        super().__init__(f"{path} {problem}", file=path, line=line)
        self.problem = problem


def read_toml(path: Path) -> dict[str, Any]:
    return toml_in(read_text(path), path)


def read_by_key(path: Path) -> dict[str, Any]:
    """A TOML file, with its top names as `key` spells them."""
    return {key(name): value for name, value in read_toml(path).items()}


def toml_in(text: str, path: Path) -> dict[str, Any]:
    text = toml_text.mended(text, path.parent)
    if "\\u0000" in text:
        raise BadInput(f"{path} holds a null character. Take it out.")
    try:
        return tomllib.loads(text, parse_float=numerals.toml_float)
    except (ValueError, RecursionError) as error:
        line, problem = toml_text.problem(text, error)
        raise NotToml(path, line, problem) from None


@contextmanager
def located(path: Path, section: int = 0) -> Iterator[None]:
    """Gives bad input the line of a TOML file on which its setting stands, within the numbered `section`."""
    try:
        yield
    except BadInput as error:
        if not error.file and path.is_file():
            error.file, error.line = str(path), toml_text.line_of(decoded(path), key(error.setting), section)
        raise


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None


def check_output(path: Path, ours: Callable[[bytes], bool], what: str, fix: str) -> None:
    """Refuses a path that cannot be written, or must not be. `ours` says whether bytes are simcore's own work."""
    if os.path.lexists(path):
        if not (path.is_file() and ours(read_bytes(path))):
            raise BadInput(f"{path} exists and is not {what}, or it has been edited. Move it, or {fix}.")
        _refuse_if_open(path, fix)
    folder = next(each for each in path.absolute().parents if os.path.lexists(each))
    if not folder.is_dir():
        raise BadInput(f"Cannot write {path}: {folder} is not a folder. Move it, or {fix}.")
    try:
        probe = _draft(folder / path.name)
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}. Check the name and its folder, or {fix}.") from None


def _refuse_if_open(path: Path, fix: str) -> None:
    """Windows locks an open file. Elsewhere, Excel and LibreOffice leave a marker beside it."""
    for marker in (f"~${path.name}", f".~lock.{path.name}#"):
        if os.path.lexists(path.with_name(marker)):
            raise BadInput(f"{path} is open in another program. Close it (if it is closed, delete {marker}), or {fix}.")
    try:
        path.open("r+b").close()
    except OSError:
        raise BadInput(f"{path} is open in another program, or read-only. Close or unlock it, or {fix}.") from None


def _draft(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.part")


def write_whole(path: Path, data: bytes) -> None:
    """Write all of a file or none of it, so that a failure leaves the previous one intact."""
    draft = _draft(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None


def write_for_user(path: Path, data: bytes) -> None:
    """Whoever has checked that the path is free calls this. Nothing is replaced without a word."""
    was_there = path.exists()
    write_whole(path, data)
    if was_there:
        notice(f"This replaces the earlier {path}.")


def write_or_rescue(path: Path, write: Callable[[Path], object]) -> None:
    """If a path has gone bad during a run, the work goes to a temporary folder, which the error names."""
    try:
        write(path)
    except BadInput as error:
        try:
            spare = Path(tempfile.mkdtemp(prefix="simcore-")) / path.name
        except OSError:
            raise error from None
        try:
            write(spare)
        except BadInput:
            shutil.rmtree(spare.parent, ignore_errors=True)
            raise error from None
        raise BadInput(f"{error} The finished work is in {spare}") from None
