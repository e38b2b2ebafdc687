"""Reads the paydata in a pasted host: a field or a list of files, each with a price in nuyen and any rated guards."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from simcore.both_eras.readers.markup import Line
from simcore.both_eras.readers.pages import Page
from simcore.modern.paydata import MOST_NUYEN, MOST_PAYDATA, UNPRICED, USUAL, file_text, read_file
from simcore.modern.vocabulary import MOST_RATING
from simcore.support.files import word

_LABEL = re.compile(r"pay[ -]?data(?: files?)?(?::|$) ?", re.I)
_AFTER_A_BLOCK = " · Paydata: "
_SUM = r"(?<![\w.,])([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,9})(k?)(?![.,]?[0-9])"
_RATED = r"[ :(-]{1,3}(?:(?:at )?rating |r)?([0-9]{1,2})\b(?![,.][0-9]| ?(?:k?¥|nuyen|mp))\)?"
_PARTS = {
    "nuyen": re.compile(rf"{_SUM} ?(?:¥|nuyen\b)|¥ ?{_SUM}", re.I),
    "protection": re.compile(rf"\b(?:(?:file )?protection|protected|encrypted|encryption){_RATED}", re.I),
    "data_bomb": re.compile(rf"\b(?:data[ -]?)?bomb{_RATED}", re.I),
}
_ASIDE = re.compile(r"\b[0-9][0-9,.]{0,9} ?(?:mp|megapulses)\b|\brating [0-9]+", re.I)
"""These play no part, and as prose would be taken for more paydata or for the host's rating."""
_UNCERTAIN = re.compile(r"\b(?:each|apiece|per|total|no|not|d6|[0-9]d6)\b|[0-9]k?¥? ?(?:-|to|x) ?¥?[0-9]", re.I)
_BULLET = re.compile(r"\s*(?:[*•+-]|[0-9]{1,2}[.)]) ")
_BETWEEN_FILES = re.compile(r";|(?<=¥), |(?<=nuyen), |(?<=\)), ")


class _File(NamedTuple):
    text: str
    """As a setting has it."""
    prose: str
    aside: str


def written(paydata: str) -> list[str]:
    """The line that reads back as this value of `host.paydata`, if it needs one."""
    if paydata in (USUAL, "none"):
        return [] if paydata == USUAL else ["Paydata: none"]
    return [f"Paydata: {' '.join(f'({_in_words(each)})' for each in paydata.split('+'))}"]


def _in_words(text: str) -> str:
    file = read_file(text) or {}
    titles = {"nuyen": "{} nuyen", "protection": "Protection {}", "data_bomb": "Data Bomb {}"}
    words = [title.format(file[name]) for name, title in titles.items() if file.get(name, UNPRICED) != UNPRICED]
    return " ".join(words) or UNPRICED


def _file(text: str, is_listed: bool) -> _File | None:
    """None for what has neither a price nor a guard, unless it stands in a list, and for what is in any doubt."""
    parts: dict[str, int] = {}
    for name, pattern in _PARTS.items():
        found = [[each for each in match.groups() if each is not None] for match in pattern.finditer(text)]
        if len(found) > 1 or _UNCERTAIN.search(text):
            return None
        for number, *thousands in found:
            parts[name] = int(number.replace(",", "")) * (1000 if any(thousands) else 1)
            if parts[name] > (MOST_NUYEN if name == "nuyen" else MOST_RATING):
                return None
        text = pattern.sub(" ", text)
    text, is_marked = re.subn(rf"(?i)\b{UNPRICED}\b", " ", text)
    if re.search("(?i)¥|nuyen", text) or not (parts or is_listed or is_marked):
        return None
    prose = re.sub(r"\( ?\)", "", " ".join(_ASIDE.sub(" ", text).split()))
    prose = ", ".join(filter(None, map(str.strip, prose.split(","))))
    return _File(file_text(parts), prose, ", ".join(_ASIDE.findall(text)))


def _files(text: str, is_listed: bool) -> list[_File]:
    """Those of one line: all, or none."""
    if re.fullmatch(r"(?:\([^()]+\) ?)+", text):
        pieces = re.findall(r"[^()]+(?=\))", text)
    else:
        pieces = _BETWEEN_FILES.split(text) if len(_PARTS["nuyen"].findall(text)) > 1 else [text]
    files = [_file(each, is_listed) for each in pieces]
    is_each_priced = len(pieces) == 1 or text.startswith("(") or all(map(_PARTS["nuyen"].search, pieces))
    return [each for each in files if each] if all(files) and is_each_priced else []


class PaydataReader:
    """It reads a field or a list whole, or else leaves all of it to be named as not played."""

    def __init__(self, page: Page, leave: Callable[[Line, str], None]) -> None:
        self._page, self._leave = page, leave
        self._files: list[str] | None = None

    @property
    def value(self) -> str:
        return USUAL if self._files is None else "+".join(self._files) or "none"

    def other_lines(self) -> list[Line]:
        lines, others, at = list(_split_off(self._page.lines)), [], 0
        while at < len(lines):
            if taken := self._read(lines, at):
                at += taken
            else:
                others.append(lines[at])
                at += 1
        return others

    def _read(self, lines: list[Line], at: int) -> int:
        """How many lines are paydata, from this one on."""
        first = lines[at]
        label = _LABEL.match(first.text)
        if not label or (first.is_remark and label.end() < len(first.text)):
            return 0
        rest = first.text[label.end() :]
        if word(rest) == "none":
            found: list[tuple[Line, list[_File]]] = []
        else:
            found = [(first, _files(rest, False))] if rest else list(_list_under(first, lines[at + 1 :]))
            count = len(self._files or ()) + sum(len(files) for _, files in found)
            if not found or not all(files for _, files in found) or count > MOST_PAYDATA:
                return 0
        self._files = self._files or []
        self._page.take(first)
        for line, files in found:
            self._page.take(line)
            for file in files:
                self._files.append(file.text)
                self._leave(line, file.prose)
                self._page.leave(line, file.aside)
        return 1 if rest else lines.index(found[-1][0], at) - at + 1


def _split_off(lines: list[Line]) -> Iterator[Line]:
    """A host that is written on one line has its paydata last."""
    for line in lines:
        block, _, paydata = line.text.partition(_AFTER_A_BLOCK)
        yield from (line._replace(text=block), line._replace(text=f"Paydata: {paydata}")) if paydata else (line,)


def _list_under(heading: Line, lines: list[Line]) -> Iterator[tuple[Line, list[_File]]]:
    """To the first gap, heading or line of another kind. A table's row of titles is passed over."""
    reach = heading.number + 2
    for place, line in enumerate(lines):
        is_listed = bool(_BULLET.match(line.raw))
        is_row = bool(re.search(r"\S ?[|\t] ?\S", line.raw))
        has_parts = any(each.search(line.text) for each in _PARTS.values()) or re.search("(?i)¥|nuyen", line.text)
        if line.number > reach or line.is_heading or not (is_listed or is_row or has_parts):
            return
        if is_row and not place and not re.search("[0-9]", line.text):
            reach = line.number + 2
            continue
        reach = line.number + 1
        yield line, _files(line.text, is_listed)
