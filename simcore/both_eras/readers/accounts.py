"""What became of each line of a host's text, and what a refusal, a card and an answer say of it."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from simcore.both_eras.readers.markup import Line
from simcore.engine import Settings, stat
from simcore.support.errors import BadInput
from simcore.support.files import keep_only, seen
from simcore.support.notes import Notes, quoting

NOT_PLAYED = "Not played: "
MOST_PROBLEMS = 20
_LABELS = {"sheaf", "security", "access", "control", "index", "files", "slave", "host", "ic", "asdf", *"acifsd"}
_QUOTED, _QUOTE_LENGTH, _NAMED = 4, 48, 12


class LineAccount(NamedTuple):
    number: int
    status: Literal["read", "skipped", "in doubt"]
    reason: str
    skipped: str
    """Its words that the card lists as skipped. A line that was read may have some."""
    mentions: Sequence[str]
    """The numbers and the words of the game among them."""


class Unread(NamedTuple):
    line: Line
    words: str
    tally: int | None
    """Of the step that they stand in."""


class HostReading(NamedTuple):
    """`name` is what messages call the text. `fault` is what is wrong with all of it, such as a missing rating."""

    values: dict[str, Any]
    """What was read, without whatever is in doubt. Empty if there is a fault."""
    lines: list[LineAccount]
    name: str
    is_numbered: bool
    fault: str
    unread: list[Unread]
    """All the author's own words, which no result may hold."""
    taken: set[int]
    """The lines of which something reached the host."""

    def checked(self) -> dict[str, Any]:
        """The values, if nothing is in doubt."""
        problems = [self._place(line) + line.reason for line in self.lines if line.status == "in doubt"]
        if problems or self.fault:
            first = next((line.number for line in self.lines if line.status == "in doubt"), None)
            raise BadInput("\n".join(problems[:MOST_PROBLEMS]) or self.fault, file=self.file, line=first)
        return self.values

    @property
    def file(self) -> str:
        return self.name if os.path.isfile(self.name) else ""

    def _place(self, line: LineAccount) -> str:
        return f"{self.name}, line {line.number}: " if self.is_numbered else f"{self.name}: " if self.name else ""


class FromText(Settings):
    """A host or a sheaf, with what its text held besides."""

    name: str
    skipped: str = stat("the account of each line that has words skipped, as JSON", default="")
    not_played: str = stat("what its text has and no run plays, in the game's words, with a line for each", default="")

    def remarks(self) -> list[str]:
        """For the foot of a card, which has to read back as a host."""
        skipped = [f"# Skipped on line {line.number}: {line.skipped}" for line in _accounts(self.skipped)]
        return [*not_played_lines(self.not_played), *skipped]

    def notes_on_text(self, what: str, name: str, advice: Mapping[str, str]) -> Notes:
        """`advice` says how to play each thing that is not played."""
        name = name if name and "\n" not in name else what
        if things := self.not_played.splitlines():
            ways = "".join(f" {way}" for thing, way in advice.items() if any(each.startswith(thing) for each in things))
            said = f"{_some(things, _NAMED)}.{ways}"
            yield quoting(f"Not played from {name}: {said}", f"Not played from {what}: {said}")
        if lines := _accounts(self.skipped):
            where = f"Prose is skipped on {f'line {lines[0].number}' if len(lines) == 1 else f'{len(lines):,} lines'}"
            yield quoting(f"{where} of {name}. {quotation(self.skipped)}", f"{where} of {what}.")


def kept(typed: str, written: str) -> str:
    """As it was typed, if that has no word or number beyond those `written` from what was understood of it."""
    ours, theirs = (set(re.findall(r"[0-9]+|[^\W0-9]+", each.lower())) for each in (written, typed))
    return typed if theirs <= ours | _LABELS and not re.search("#|//|<!--", typed) else written


def as_stored(typed: str, folder: Path, one_line: str, whole: str = "") -> None:
    """Says what a saved result or a report may hold in place of a typed value, or of the file that it names."""
    if whole and os.path.isfile(folder / typed):
        keep_only(folder / typed, whole)
    else:
        seen().values[typed.strip()] = kept(typed.strip(), one_line)


def not_played_lines(not_played: str) -> list[str]:
    return [NOT_PLAYED + each for each in not_played.splitlines()]


def quotation(skipped: str) -> str:
    """The start of the author's own words, and the numbers and words of the game in the rest."""
    lines = _accounts(skipped)
    quotes = [f"“{line.skipped[:_QUOTE_LENGTH]}{'…' if line.skipped[_QUOTE_LENGTH:] else ''}”" for line in lines]
    cut_short = [line for place, line in enumerate(lines) if place >= _QUOTED or line.skipped[_QUOTE_LENGTH:]]
    unseen = list(dict.fromkeys(each for line in cut_short for each in line.mentions))
    return f"It reads {_some(quotes, _QUOTED)}." + (f" It mentions {_some(unseen, _NAMED)}." if unseen else "")


def _some(items: list[str], most: int) -> str:
    return ", ".join(items[:most]) + (", and more: simcore host show lists it all" if items[most:] else "")


def _accounts(skipped: str) -> list[LineAccount]:
    return [LineAccount(*each) for each in json.loads(skipped or "[]")]
