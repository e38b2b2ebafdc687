"""A host as a pasted page. A reader takes what it understands, and what is left over decides each line's account."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from simcore.both_eras.readers.accounts import NOT_PLAYED, HostReading, LineAccount, Unread
from simcore.both_eras.readers.glossary import Glossary, Term, Topic
from simcore.both_eras.readers.markup import Line, plain
from simcore.engine import Lookup
from simcore.support.errors import BadInput
from simcore.support.files import read_text

LONGEST_LINE = 5000
MOST_LINES = 5000
PAYDATA = "paydata"
_COMMENT = re.compile(r"<!--((?:(?!<!--).)*?)-->", re.S)
_STRUCK = re.compile(r"(?<!~)~~[^~\s][^~]*~~|[<[](?:s|del|strike)[]>]", re.I)
_SIZE_SET_OFF = re.compile(r"(?:^|[^\w\s]|\t) {0,9}[0-9][0-9,.]{0,9} ?(?:mp|megapulses)\b", re.I)
_NUMBERED = re.compile(r"\W*(?:(?:tally|step) )?([0-9]{1,4})\W+[a-z]", re.I)

Check = Callable[[str, list[Term]], None]
"""Raises if some words, which have these terms, must not be skipped."""


class OtherEra(BadInput):
    """The text is a host, but for the other era's rules."""


class Leftover(NamedTuple):
    line: Line
    words: str
    terms: list[Term]
    check: Check | None
    """A remark has none."""
    tally: int | None


class Page:
    """`name` is what messages call it. One of a single line needs no line numbers."""

    def __init__(self, text: str, name: str, glossary: Glossary, *, numbered: bool = True) -> None:
        self.text, self.name, self.glossary, self._numbered = text, name, glossary, numbered
        self.lines: list[Line] = []
        self.leftovers: list[Leftover] = []
        self.step_on: dict[int, int] = {}
        """The tally of the last step on each line that has one."""
        self._doubts: dict[int, str] = {}
        self._taken: set[int] = set()
        self._comments: set[tuple[int, str]] = set()
        self._typed = {number: raw for number, raw in enumerate(text.splitlines(), 1) if raw.strip()}
        if len(self._typed) > MOST_LINES:
            raise BadInput(f"{name} is longer than the limit of {MOST_LINES:,} lines.")
        pieces = _COMMENT.split("\n".join(text.splitlines()))
        for number, (raw, comment) in enumerate(zip(_every_other(pieces, 0), _every_other(pieces, 1), strict=True), 1):
            if len(raw) > LONGEST_LINE:
                self._doubts[number] = f"The line is longer than the limit of {LONGEST_LINE:,} characters."
            elif raw or comment:
                self._add(number, self._with_slashes_read(raw), plain(comment)[0])

    @staticmethod
    def of(text: str, lookup: Lookup, glossary: Glossary) -> "Page | None":
        """The file that is named, or the text itself if it has several lines or looks like ratings."""
        path = lookup.folder / text
        if os.path.isfile(path):
            return Page(read_text(path), str(path), glossary)
        if "\n" in text or (re.search(r"(?i)\d\s*/|rating\W{0,3}\d", text) and not re.search(r"\.[A-Za-z]+$", text)):
            return Page(text, "host", glossary, numbered="\n" in text)
        if path.suffix:
            read_text(path)  # Raises, with the reason.
        return None

    def _add(self, number: int, raw: str, comment: str) -> None:
        text, remark = plain(raw)
        text, *not_played = re.split(rf"(?:^| · ){NOT_PLAYED}", text)
        line = Line(number, text, raw)
        self.lines += [line] if re.search(r"\w", text) else []
        self.leave(line, remark)
        shown = len(self.leftovers)
        self.leave(line, comment)
        self._comments.update((number, each.words) for each in self.leftovers[shown:])
        for words in not_played:
            self.skip(line, words)
        if _STRUCK.search(raw) and not line.is_remark:
            self.doubt(line, "Some of this line is struck out. Delete that part, or its marks.")

    def _with_slashes_read(self, raw: str) -> str:
        """A // starts a remark, unless a later step follows it, or it stands between the items of a list."""
        parts = re.split(r"(?<=\S) {1,9}// ", raw)
        terms = [self.glossary.terms(part) for part in parts[1:]]
        tallies = [int(match[1]) if (match := _NUMBERED.match(part)) else 0 for part in parts]
        is_list = len(parts) > 2 and all(own and own[0].ends_clause and not own[0].before for own in terms)
        for place, own in enumerate(terms, 1):
            is_step = tallies[place] > tallies[place - 1] and any(each.is_meant and each.ends_clause for each in own)
            if not (is_list or is_step):
                return " // ".join(["; ".join(parts[:place]), *parts[place:]])
        return "; ".join(parts)

    def take(self, line: Line) -> None:
        """Some of this line has reached the host."""
        self._taken.add(line.number)

    def leave(
        self, line: Line, words: str, check: Check | None = None, *, in_title: bool = False, tally: int | None = None
    ) -> None:
        """These words were not read. They are checked last, since they may repeat what is still to come."""
        if re.search(r"\w", words):
            words = words.lstrip(" .,;:/)-").rstrip(" ,;:(-")
            self.leftovers.append(Leftover(line, words, self.glossary.terms(words, in_title), check, tally))

    def skip(self, line: Line, words: str) -> None:
        """These words were not read, and are known to add nothing that a run would play."""
        self.leave(line, words, lambda words, terms: None)

    def doubt(self, line: Line, why: str) -> None:
        self._doubts.setdefault(line.number, why)

    @contextmanager
    def reading(self, line: Line) -> Iterator[None]:
        """Bad input puts this line in doubt, and reading goes on, so that one message can list it all."""
        try:
            yield
        except BadInput as error:
            self.doubt(line, str(error))

    def account(self, values: dict[str, Any], fault: str = "") -> HostReading:
        """Checks what is left over, once all else has been read."""
        skipped: dict[int, list[Leftover]] = defaultdict(list)
        not_played: dict[int, list[str]] = defaultdict(list)
        for each, subject in with_subjects(sorted(self.leftovers, key=lambda each: each.line.number)):
            things, others = self._not_played(each, subject) if each.check else ([], [])
            not_played[each.line.number] += things
            if each.check:
                with self.reading(each.line):
                    each.check(each.words, others)
            if things != [each.words] or NOT_PLAYED not in each.line.raw:
                skipped[each.line.number].append(each)
        lines = [self._account_of(number, skipped[number], not_played[number]) for number in self._typed]
        things = list(dict.fromkeys(each for own in not_played.values() for each in own))
        detailed = {each.partition(" (")[0] for each in things if "(" in each}
        listed = [each for each in lines if each.skipped]
        values = values | {"skipped": json.dumps(listed, ensure_ascii=False) if listed else ""}
        values["not_played"] = "\n".join(each for each in things if each not in detailed)
        shown = (each for each in self.leftovers if (each.line.number, each.words) not in self._comments)
        unread = [Unread(each.line, each.words, self._tally_of(each)) for each in shown]
        unread.sort(key=lambda each: each.line.number)
        return HostReading({} if fault else values, lines, self.name, self._numbered, fault, unread, self._taken)

    def _tally_of(self, leftover: Leftover) -> int | None:
        """A remark belongs to the last step on its line."""
        return self.step_on.get(leftover.line.number) if leftover.tally is None else leftover.tally

    def _not_played(self, leftover: Leftover, subject: str) -> tuple[list[str], list[Term]]:
        """Each thing that no run plays, with what belongs to it, and the terms that belong to none."""
        own = [each.name for each in leftover.terms if _is_subject(each)] or [subject]
        things: dict[str, list[str]] = {}
        subject, others = own[0], []
        for term in leftover.terms:
            if _is_subject(term):
                things.setdefault(subject := term.name, [])
            elif term.is_meant and term.name in self.glossary.belongings.get(subject, ()):
                things.setdefault(subject, []).extend([str(term)] if term.topic is Topic.IC else [])
            elif term.topic is Topic.SIZE and subject == PAYDATA:
                things.setdefault(subject, []).append(str(term))
            elif term.topic is not Topic.NOT_PLAYED:
                others.append(term)
        return [f"{name} ({', '.join(details)})" if details else name for name, details in things.items()], others

    def _account_of(self, number: int, leftovers: list[Leftover], not_played: list[str]) -> LineAccount:
        # A remark has been set aside by its author, so it is listed only for what it mentions. The first is a title.
        listed = [each for each in leftovers if each.check or any(number > 1 or own.is_meant for own in each.terms)]
        words = "; ".join(each.words for each in listed), [str(term) for each in listed for term in each.terms]
        kind = "prose" if any(each.check for each in leftovers) else "a remark"
        reason = f"{NOT_PLAYED}{', '.join(not_played)}." if not_played else ""
        if number in self._doubts:
            return LineAccount(number, "in doubt", self._doubts[number], *words)
        if number in self._taken or not (leftovers or not_played):
            return LineAccount(number, "read", reason or (f"Some of it is {kind}." if leftovers else ""), *words)
        return LineAccount(number, "skipped", reason or f"It is {kind}.", *words)


def _every_other(pieces: list[str], first: int) -> list[str]:
    """The lines of the pieces in even places, or in odd. The others leave only their line ends."""
    kept = (each if place % 2 == first else "\n" * each.count("\n") for place, each in enumerate(pieces))
    return "".join(kept).split("\n")


def _is_subject(term: Term) -> bool:
    """'No spider' and 'Spiders: none' have none."""
    is_denied = re.search(r"(?i)\bno $", term.before) or re.match(r"(?i) ?: ?(none|no)\b", term.after)
    return term.topic is Topic.NOT_PLAYED and (term.is_meant or term.name == PAYDATA) and not is_denied


def with_subjects(leftovers: list[Leftover]) -> Iterator[tuple[Leftover, str]]:
    """Each with what it speaks of without naming it: that of its heading or its wrapped line, or a file by its size."""
    subject, is_headed, reach = "", False, 0
    for each in leftovers:
        line, named = each.line, [term.name for term in each.terms if _is_subject(term)]
        if line.number > reach or line.is_heading or not (is_headed or line.text[:1].islower()):
            subject, is_headed = "", False
        is_heading = bool(named) and len(line.text.split()) < 3 and not re.search(": ", line.text)
        subject = named[-1] if named else PAYDATA if _SIZE_SET_OFF.search(line.raw) else subject
        is_headed, reach = is_headed or is_heading, line.number + (2 if is_heading else 1)
        yield each, subject


def is_title(text: str) -> bool:
    """As against a sentence."""
    return sum(len(word) > 3 and word.islower() for word in text.split()) < 2


def unread(words: str, fix: str, where: str = "as part of a title or prose") -> BadInput:
    return BadInput(f"'{words}' would be skipped {where}. {fix}, or put a # before it.")
