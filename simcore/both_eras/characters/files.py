"""Opens a character's file, whichever program wrote it, and tells its era."""

import json
import lzma
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from simcore.both_eras.characters.entries import is_private, name_of
from simcore.both_eras.characters.text import Statement, statements
from simcore.both_eras.characters.vocabulary import POOLS
from simcore.both_eras.eras import eras
from simcore.support import files
from simcore.support.errors import BadInput, blaming

MOST_EXPORT_BYTES = 50_000_000
MOST_TAGS = 1_000_000
MOST_PROBLEMS = 40
SLOW_BYTES = 20_000
"""A larger file is parsed once, and not for each cell of a sweep."""
_LZMA = b"\x5d\0"
_ASSIGNMENT = re.compile(r"""(\s*[\w"'-][^=]*=)\s*([^\[{]*)""")
_MARKDOWN_TAG = re.compile(r"\s*<(?:!--[^>]*>\s*[^<\s]|b>)")
_EXPORT = re.compile(r'"(?:system|characters)"\s*:|<characters?>')
_TOML_VALUE = re.compile(r"""^[ \t]*\w+ *= *["“'\[{]""", re.MULTILINE)


class Opened(NamedTuple):
    era: str | None
    """None if that cannot be told."""
    content: Any
    """An export's XML or JSON, or a typed sheet's statements."""
    is_export: bool
    problems: dict[int, str]
    """By line."""


def opened(path: Path) -> Opened:
    size, changed = files.stamp(path)
    return _remembered(path.resolve(), size, changed) if size > SLOW_BYTES else _opened(path)


@lru_cache(maxsize=8)
def _remembered(path: Path, size: int, changed: int) -> Opened:
    return _opened(path)


def _opened(path: Path) -> Opened:
    """Its text decides, and not its name: a saved result holds any character as TOML, under the name that it had."""
    text = _unpacked(path) or files.decoded(path, MOST_EXPORT_BYTES)
    start = text.lstrip()[:1]
    if not start:
        raise BadInput(f"{path} is empty.")
    if start == "<" and not _MARKDOWN_TAG.match(text):
        refusal = f"{path} is XML, but no Chummer save. Use the .chum5 file that Chummer's Save writes."
        return _export(_xml(text.lstrip(), path), refusal)
    if start == "{":
        refusal = f"{path} is not an actor of Foundry's sr2e system, nor Chummer's export, the only JSON that is read."
        return _export(_json(text, path), f"{refusal} Type the sheet as plain text.")
    said, problems = _typed(files.decoded(path), path)
    keys = set(_keys(said))
    signs = {era.name: len(keys & era.deckers.telltales) for era in eras() if era.deckers}
    likeliest, *as_likely = (name for name, count in signs.items() if count == max(signs.values()))
    return Opened(None if as_likely else likeliest, said, False, problems)


def _export(content: Any, refusal: str) -> Opened:
    for era in eras():
        if era.deckers and era.deckers.is_export(content):
            return Opened(era.name, content, True, {})
    raise BadInput(refusal)


def _keys(said: list[Statement]) -> Iterator[str]:
    for name, value, _ in said:
        if not is_private(name) and name_of(name) not in POOLS:
            yield from map(name_of, [name, *(value if isinstance(value, dict) else ())])


def _typed(text: str, path: Path) -> tuple[list[Statement], dict[int, str]]:
    """Text that is not TOML is plain text, unless it was meant to be TOML."""
    try:
        data, problems = files.toml_in(text, path), dict[int, str]()
    except BadInput:
        if _EXPORT.search(text):
            raise BadInput(f"{path} has other text before an export. Use the file as it was exported.") from None
        if not (_TOML_VALUE.search(text) or (path.suffix.lower() == ".toml" and "=" in text)):
            with blaming(path):
                return statements(text), {}
        data, problems = _toml(text, path)
    return [Statement(*each) for each in data.items()], problems


def _unpacked(path: Path) -> str:
    """The text of one of Chummer's compressed saves; nothing for any other file."""
    if path.suffix.lower() != ".chum5lz" or files.stamp(path)[0] > MOST_EXPORT_BYTES:
        return ""
    if files.stand_in(path) or not files.read_bytes(path).startswith(_LZMA):
        return ""
    try:
        with lzma.open(path) as file:
            data = file.read(MOST_EXPORT_BYTES + 1)
    except (lzma.LZMAError, EOFError, OSError):
        raise BadInput(f"{path} cannot be unpacked. In Chummer, save it as a .chum5 file.") from None
    if len(data) > MOST_EXPORT_BYTES:
        raise BadInput(f"{path} unpacks to more than the limit of {MOST_EXPORT_BYTES:,} bytes.")
    return data.decode("utf-8-sig", "replace")


def _xml(text: str, path: Path) -> Any:
    from defusedxml import DefusedXmlException, ElementTree

    if text.count("<") > MOST_TAGS:
        raise BadInput(f"{path} has more than {MOST_TAGS:,} tags, the limit.")
    try:
        return ElementTree.fromstring(text, forbid_dtd=True)
    except DefusedXmlException:
        raise BadInput(f"{path} declares a document type, which no Chummer save does. Save it again.") from None
    except ElementTree.ParseError as error:
        raise BadInput(f"{path} is not a whole Chummer save: {error}. Save it again from Chummer.") from None


def _json(text: str, path: Path) -> dict[str, Any]:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not valid JSON: {error}. Export it again.") from None


def _toml(text: str, path: Path) -> tuple[dict[str, Any], dict[int, str]]:
    """A line that is not TOML is reported, and then read as text, so that it hides no other problem."""
    lines, problems = text.split("\n"), dict[int, str]()
    while True:
        try:
            return files.toml_in("\n".join(lines), path), {at + 1: each for at, each in problems.items()}
        except files.NotToml as error:
            at = (error.line or 0) - 1
            assignment = _ASSIGNMENT.fullmatch(lines[at])
            if not assignment or len(problems) == MOST_PROBLEMS:
                told = [*(f"{path}: {each}" for each in problems.values()), str(error)]
                raise BadInput("\n".join(told), file=path, line=min([*problems, at]) + 1) from None
            lines[at] = "" if at in problems else assignment[1] + json.dumps(assignment[2].split("#")[0].strip())
            problems.setdefault(at, f"It {error.problem}")
