"""Reading the files that users write, and writing files without harming theirs."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from simcore.errors import BadInput

MOST_BYTES = 1_000_000
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
DASHES = "‐‑‒–—−"  # noqa: RUF001

_texts: ContextVar[dict[Path, str] | None] = ContextVar("texts", default=None)
_guard: ContextVar[Callable[[Path], None] | None] = ContextVar("guard", default=None)


def word(text: object) -> str:
    """A name as it is looked up: 'Track Line', 'track_line' and 'track–line' are all 'track-line'."""
    return _word(str(text))


@lru_cache(maxsize=4096)
def _word(text: str) -> str:
    return re.sub(rf"[\s_{DASHES}-]+", "-", unicodedata.normalize("NFKC", text).strip().lower())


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
def watching(guard: Callable[[Path], None] | None = None) -> Iterator[dict[Path, str]]:
    """Collects the text of each file that is read, by its resolved path. `guard` may refuse a file, by raising."""
    texts: dict[Path, str] = {}
    outer_texts, outer_guard = _texts.set(texts), _guard.set(guard)
    try:
        yield texts
    finally:
        _texts.reset(outer_texts)
        _guard.reset(outer_guard)


def read_text(path: Path) -> str:
    if guard := _guard.get():
        guard(path)
    text = _decoded(path)
    if (texts := _texts.get()) is not None:
        texts[path.resolve()] = text
    return text


def _decoded(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MOST_BYTES:
        raise BadInput(f"{path} is larger than the limit of {MOST_BYTES:,} bytes.")
    if data.startswith(b"{\\rtf"):
        raise BadInput(f"{path} is rich text. Save it as plain text; in TextEdit, use Format > Make Plain Text.")
    text = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
    if text is None:
        raise BadInput(f"{path} is not a text file. Save it as plain text.")
    return "\n".join(str(text).splitlines()).replace("\N{NO-BREAK SPACE}", " ")


def _as_typed(line: str) -> str:
    """Undo what a Mac or a wiki does to TOML: curly quotes around values, and a code fence."""
    if re.match(r'\s*[\w.-]+\s*=[^"]*$', line):
        return re.sub("[“”„]", '"', line)
    return "" if line.startswith("```") else line


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(map(_as_typed, read_text(path).split("\n"))))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{path} is not valid TOML: {error}.") from None


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None


def refuse_to_overwrite(path: Path, ours: Callable[[bytes], bool], what: str, fix: str) -> None:
    """`ours` says whether a file's bytes are simcore's own work."""
    if os.path.lexists(path) and not (path.is_file() and ours(read_bytes(path))):
        raise BadInput(f"{path} exists and is not {what}, or it has been edited. Move it, or {fix}.")


def write_whole(path: Path, data: bytes) -> None:
    """Write all of a file or none of it, so that a failure leaves the previous one intact."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None
