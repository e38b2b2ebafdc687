"""Reads a host's paydata: the size, the price and the guards of each file."""

import re
from dataclasses import dataclass, field
from typing import Any

from simcore.both_eras.readers.glossary import Term, Topic
from simcore.both_eras.readers.pages import PAYDATA, Leftover, Page, with_subjects
from simcore.classic.readers.events import read_events, read_table_entry
from simcore.classic.readers.spellings import glossary
from simcore.engine import Lookup
from simcore.support.errors import BadInput

ROLLED, NO_PAYDATA = "rolled", "none"
MOST_FILES = 20
MOST_GUARDS = 20
"""Of all the files together."""
MOST_SIZE, MOST_NUYEN = 1_000_000, 100_000_000
EXAMPLE = "60 Mp Scramble-6; 30 Mp 8000 nuyen"

_WRITTEN = re.compile(r"(?:^| · )Paydata(?:: (none)| \(([^()]*)\))$")
_PRICED = re.compile(r"(?:\bk)? ?(?:¥|nuyen\b)", re.I)
_JOINING = re.compile(r"\b(?:(?:protected|guarded) by|worth)\b", re.I)
_WHOLE = re.compile(r"[0-9]{1,9}|[0-9]{1,3}(?:,[0-9]{3}){1,2}")


@dataclass
class File:
    size: int | None = None
    nuyen: int | None = None
    guards: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        """Without commas, which would make a sweep of it as a setting."""
        size = "" if self.size is None else f"{self.size} Mp"
        price = "" if self.nuyen is None else f"{self.nuyen} nuyen"
        file = " worth ".join(filter(None, (size, price)))
        return " guarded by ".join(filter(None, (file, " + ".join(self.guards))))


def read_paydata(text: str, lookup: Lookup) -> dict[str, Any]:
    """From 'rolled', 'none', or files with a ; between them. Any other word is refused, so none is ever stored."""
    name, files = text.strip().lower(), list[File]()
    for words in () if name in (ROLLED, NO_PAYDATA) else re.split("[;·]", text):
        if not (own := _files_alone(words, lookup)):
            raise BadInput(f"'{words.strip()[:80]}' is not a file of paydata. Write files as in {EXAMPLE}, or none.")
        files += own
    guards = [_guard(each, lookup) | {"step": place} for place, file in enumerate(files) for each in file.guards]
    if len(files) > MOST_FILES or len(guards) > MOST_GUARDS:
        raise BadInput(f"A host has at most {MOST_FILES} files of paydata, with {MOST_GUARDS} guards among them.")
    rows = [{part: own for part in ("size", "nuyen") if (own := getattr(file, part)) is not None} for file in files]
    return {"name": _as_text(files) or name, "rolled": name == ROLLED, "files": rows, "guards": guards}


def paydata_lines(text: str) -> list[str]:
    """For a host file, which reads them back the same."""
    if text in (ROLLED, NO_PAYDATA):
        return [] if text == ROLLED else ["Paydata: none"]
    return [f"Paydata ({file})" for file in text.split("; ")]


class PaydataOnPage:
    """Takes a page's paydata: first any that `paydata_lines` wrote, and last what its prose lists."""

    def __init__(self, page: Page, lookup: Lookup) -> None:
        self._page, self._lookup = page, lookup
        self._files: list[tuple[int, File]] = []  # Each with its line.
        self._is_denied = False
        for place, line in enumerate(page.lines):
            text, files = line.text, list[File]()
            while not line.is_remark and (found := _WRITTEN.search(text)):
                if not (own := _files_alone(found[2] or "", lookup)) and not found[1]:
                    break
                text, files, self._is_denied = text[: found.start()], own + files, self._is_denied or bool(found[1])
                page.take(line)
            self._files += [(line.number, file) for file in files]
            page.lines[place] = line._replace(text=text)
        page.lines[:] = [line for line in page.lines if line.text]

    def read(self) -> str:
        """Once all else is read. What is left of each line is prose."""
        leftovers = sorted(self._page.leftovers, key=lambda each: each.line.number)
        rest = [self._take(each) if each.check and _is_about_paydata(each, subject) else each
                for each, subject in with_subjects(leftovers)]  # fmt: skip
        self._page.leftovers[:] = filter(None, rest)
        files = [file for _, file in sorted(self._files, key=lambda each: each[0])]
        return _as_text(files) or (NO_PAYDATA if self._is_denied else ROLLED)

    def _take(self, leftover: Leftover) -> Leftover | None:
        line, names = leftover.line, [term for term in leftover.terms if term.name == PAYDATA]
        self._is_denied |= any(map(_is_denied, names))
        is_wrapped = line.text[:1].islower() and bool(self._files) and self._files[-1][0] == line.number - 1
        above = [self._files.pop()[1]] if is_wrapped else []
        files, taken = _files_in(leftover.terms, self._lookup, above)
        self._files += [(line.number, file) for file in files]
        if taken:
            self._page.take(line)
        terms = [term for term in leftover.terms if term not in names + taken]
        if not (others := _other_words(leftover.words, names + taken)):
            return None
        return leftover._replace(words=others if taken else leftover.words, terms=terms)


def _is_about_paydata(leftover: Leftover, subject: str) -> bool:
    return subject == PAYDATA or any(term.name == PAYDATA for term in leftover.terms)


def _is_denied(term: Term) -> bool:
    """'No paydata' and 'Paydata: none' say so of the whole host, unlike 'no paydata on the first floor'."""
    says_no = re.search(r"(?i)\bno $", term.before) and term.ends_clause
    return bool(says_no or re.match(r"(?i) ?: ?(none|no)\W*$", term.after))


def _files_alone(words: str, lookup: Lookup) -> list[File]:
    """None if the words say anything else."""
    terms = [term._replace(is_meant=True) for term in glossary(lookup).terms(words)]
    files, taken = _files_in(terms, lookup, [])
    return [] if _other_words(words, taken) else files


def _other_words(words: str, terms: list[Term]) -> str:
    """Besides these terms and what only joins them."""
    for term in terms:
        words = words.replace(term.text, " ", 1)
    return " ".join(re.findall(r"[^\s,;:|()\[\]]*\w[^\s,;:|()\[\]]*", _JOINING.sub(" ", _PRICED.sub(" ", words))))


def _files_in(terms: list[Term], lookup: Lookup, files: list[File]) -> tuple[list[File], list[Term]]:
    """These files with what the terms add, and the terms that add it. A second size or price starts another file."""
    taken = []
    for term in terms:
        is_guard = term.is_meant and term.name in glossary(lookup).belongings[PAYDATA]
        size, nuyen = _size(term), _nuyen(term)
        if not is_guard and size is None and nuyen is None:
            continue
        if not files or None not in (size, files[-1].size) or None not in (nuyen, files[-1].nuyen):
            files.append(File())
        if is_guard:
            files[-1].guards.append(str(term))
        elif size is not None:
            files[-1].size = size
        else:
            files[-1].nuyen = nuyen
        taken.append(term)
    return files, taken


def _size(term: Term) -> int | None:
    """A size that is not a whole number of Mp is left to be named as prose."""
    size = _whole(term.name.removesuffix(" Mp")) if term.topic is Topic.SIZE else None
    return size if size and size <= MOST_SIZE else None


def _nuyen(term: Term) -> int | None:
    priced, number = _PRICED.match(term.after), _whole(term.text) if term.topic is Topic.NUMBER else None
    if number is None or not (priced or term.before.endswith("¥")):
        return None
    nuyen = number * 1000 if re.match(r"(?i)k\b|knuyen", term.after) else number
    return nuyen if nuyen <= MOST_NUYEN else None


def _whole(text: str) -> int | None:
    return int(text.replace(",", "")) if _WHOLE.fullmatch(text) else None


def _guard(text: str, lookup: Lookup) -> dict[str, Any]:
    """One with no rating gets a rolled one."""
    return read_events(text, lookup)[1][0] if text[-1].isdigit() else read_table_entry(text, lookup)


def _as_text(files: list[File]) -> str:
    return "; ".join(map(str, files))
