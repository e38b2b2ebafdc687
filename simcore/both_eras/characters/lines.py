"""The lines of a sheet in plain text or Markdown, without their markup, and with its tables written out."""

import html
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from simcore.both_eras.characters.entries import BRACKETS, is_private, name_of
from simcore.both_eras.characters.vocabulary import DECKS, INITIALS, ITEM_COLUMNS, RATING_COLUMNS
from simcore.support.errors import BadInput
from simcore.support.files import DASHES

MOST_LINES = 5000
LONGEST_LINE = 5000
_START = re.compile(r"([ \t>]*)(?:(#+|={2,})\s*|([-*+•·–]\s+|\d+[.)]\s+(?=\D)))?(?:\[x\]\s*)?", re.I)
_MARKUP = re.compile(r"(?<!\d)\*+|\*+(?!\d)|[`\"“”]|\b_+|_+\b|'{2,}|\[/?[biu]\]|</?(?:[biu]|br ?/?|em|strong)>", re.I)
_BREAK_IN_A_LIST = re.compile(r"<br ?/?>(?=\s*+[^\s|])", re.I)
_RULE = re.compile(rf"[\s|:+*_={DASHES}-]*|\s*```.*")
_REMARK = re.compile(r"~~.*?~~|<!--[\s\S]*?(?:-->|\Z)|(?<=\S)[ \t]+#\s.*|(?<!\S)//.*")
_NEXT_LABEL = re.compile(rf"{BRACKETS}|((?:[,;·•]|\s\s)\s*+(?=[^\W\d_][\w/' ]{{0,30}}:))")
_CELLS = r"[|\t]", r"[,;]", r"\s{2,}", r"\s+(?![(\[])"


class SheetLine(NamedTuple):
    number: int
    text: str
    depth: int = 0
    """Of a heading: how many # it has."""
    indent: int = 0
    is_bullet: bool = False


def lines_of(text: str) -> tuple[list[SheetLine], list[int]]:
    """With a Line for each label, where one has several. And the numbers of those with remarks or text struck out."""
    if text.count("\n") > MOST_LINES or max(map(len, text.split("\n"))) > LONGEST_LINE:
        raise BadInput(f"A sheet in plain text has at most {MOST_LINES:,} lines of {LONGEST_LINE:,} characters.")
    typed, kept = text.split("\n"), _REMARK.sub(lambda found: "\n" * found[0].count("\n"), text).split("\n")
    bare = [_bare(number, each) for number, each in enumerate(kept, 1) if not _RULE.fullmatch(each)]
    lines = [part for line in _without_tables([each for each in bare if each.text]) for part in _by_label(line)]
    return lines, [number for number, each in enumerate(kept, 1) if each != typed[number - 1]]


def _bare(number: int, text: str) -> SheetLine:
    start = _START.match(text)
    assert start
    listed = _BREAK_IN_A_LIST.sub(", ", html.unescape(text[start.end() :]))
    bare = _MARKUP.sub("", listed).strip().rstrip("#= \\")
    bare = re.sub(r"^\[ \]\s*(.+)", r"\1 (not ticked)", bare)
    return SheetLine(number, bare, len(start[2] or ""), len(start[1].expandtabs()), bool(start[3]))


def _by_label(line: SheetLine) -> Iterator[SheetLine]:
    first, *others = _NEXT_LABEL.sub(lambda found: "\n" if found[1] else found[0], line.text).split("\n")
    yield line._replace(text=first)
    yield from (line._replace(text=each, depth=0) for each in others)


def _without_tables(lines: list[SheetLine]) -> Iterator[SheetLine]:
    header: list[str] = []
    pairs = zip_longest(lines, lines[1:])
    for line, below in pairs:
        cells = _cells(line.text, _CELLS[0])
        if _is_header(names := _cells(line.text, "|".join(_CELLS[:3]))):
            header = names
        elif below and (across := _across(line.text, below.text)):
            yield from (below._replace(text=f"{name}: {value}") for name, value in across)
            next(pairs)
        else:
            header = header if len(cells) > 1 else []
            yield line._replace(text=_row(header, cells))


def _cells(text: str, between: str) -> list[str]:
    return [each.strip() for each in re.split(between, text.removeprefix("|").removesuffix("|").strip(" "))]


def _is_header(cells: list[str]) -> bool:
    """Of a table that has a row for each thing."""
    if len(cells) < 2 or re.search(r"[\d:]", "".join(cells)) or name_of(cells[0]) in DECKS:
        return False
    return name_of(cells[0]) in ITEM_COLUMNS or name_of(cells[1]) in RATING_COLUMNS


def _across(above: str, below: str) -> list[tuple[str, str]]:
    """The names and values of a stat block, which has a column for each."""
    for between in () if re.search(r"[\d:]", above) else _CELLS:
        names, values = _cells(above, between), _cells(below, between)
        if 1 < len(names) == len(values) < 2 * sum(each[:1].isdigit() for each in values):
            short = list(map(name_of, names))
            if "".join(short) == "asdf":
                return [("asdf", " ".join(values))]
            meant = INITIALS | ({"bod": "body"} if "str" in short else {})
            return [(meant.get(own, name), value) for own, name, value in zip(short, names, values, strict=True)]
    return []


def _row(header: list[str], cells: list[str]) -> str:
    text = cells[0]
    for name, cell in zip_longest(header[1:], cells[1:], fillvalue=""):
        if not cell.strip(f"-{DASHES}") or is_private(name):
            continue
        if not name:  # Cells that follow a name hold its value.
            is_named = re.fullmatch(r"[^\d:]+", name := text.rpartition(",")[2]) and ":" not in cell
            is_value = is_named and (len(cells) == 2 or cell[0].isdigit() or is_private(name))
            text += f": {cell}" if is_value else f" {cell}" if text.endswith(":") else f", {cell}"
        elif name_of(name) in RATING_COLUMNS:
            text += f": {cell}" if text == cells[0] else f" {cell}"
        else:
            text += f" ({cell})" if name_of(name).startswith("spec") else f" ({name} {cell})"
    return text
