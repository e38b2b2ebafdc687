"""Reads a sheaf line by line. The layout tells whether a line with no tally carries on the step above it."""

import re
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, compress, pairwise
from typing import Any

from simcore.both_eras.readers.markup import Line
from simcore.both_eras.readers.pages import Page
from simcore.both_eras.readers.tables import UNKNOWN_NUMBER, Row, Table
from simcore.classic.ic_programs import MOST_PROGRAMS, MOST_STEPS
from simcore.classic.readers.events import Event, events_in, gathered, highest_alert, programs_in
from simcore.classic.readers.grammar import Prose, words_in
from simcore.classic.readers.prose import check_in_step
from simcore.classic.readers.spellings import COLUMNS, TALLIES, dictionary
from simcore.classic.vocabulary import Alert
from simcore.engine import Lookup
from simcore.support.errors import BadInput

MOST_TALLY = 1000
TALLY = TALLIES.replace(", ", "|")
_STEP = re.compile(
    rf"(?:(?:step )?[0-9]{{1,2}}[ .:)(-]{{1,4}}(?=(?:{TALLY}) [0-9]))?"  # The 1 of 'Step 1 (Tally 4)' is no tally.
    rf"(?:at (?:a )?)?(?:(?:{TALLY}|step)(?: of|:)? |\((?=[0-9]+\)))?"
    r"([0-9]{1,9})(?![0-9])(?: ?- ?[0-9]{1,4}:| (?:points?|successes):)?[ :.)=>→⇒,-]*(.*)",  # '6-11:' lasts from 6.
    re.I,
)
_AMOUNT = re.compile(
    r"[0-9][0-9,.]* ?(?:[%¥]|(?:mp|megapulses|nuyen|paydata|points?(?!s?:)|success(?:es)?(?!:)|[dk][0-9]*)\b)", re.I
)
_OTHER_LIST = re.compile(r"(?:roll )?[12]?d6\b|paydata(?: guards?)?:?$", re.I)
_OF_THE_ABOVE = re.compile(r"(?:it|targets?|attacks|options?)\b", re.I)
_BREAKS = re.compile(r"[()·•;]|(?<!^[0-9])(?<!^[0-9]{2}),(?![0-9]{3})(?= ?[0-9]+[ :]+[a-z])", re.I)


@dataclass
class WrittenStep:
    """A tally as it is written once, with the lines that carry it on."""

    tally: int
    first: Line
    last: Line
    events: list[Event] = field(default_factory=list)
    prose: list[tuple[Line, Prose]] = field(default_factory=list)
    after_the_end: bool = False
    """The sheaf seemed to be over before it."""


def tally_of(text: str) -> int | None:
    """Paydata such as '45 Mp of payroll' has none."""
    text = text.lstrip("·•; ")
    match = _STEP.match(text)
    return int(match[1]) if match and not _AMOUNT.match(text) else None


def _written(row: Row, above: Row) -> list[str] | None:
    """A column of alerts may repeat each one until the next. Beside a tally, the step only numbers the rows."""
    step, count = row.get("step", row.get("number")), row.get("count", "")
    tally = row.get("tally", step and f"Step {step}") or ""
    if not re.fullmatch(r"((Step )?[0-9]+(\+| ?- ?[0-9]+)?)?", tally):
        return None
    if UNKNOWN_NUMBER in row:
        raise BadInput(
            f"The number under '{row[UNKNOWN_NUMBER]}' would be skipped. Call it Rating or Count, or delete it."
        )
    is_new_step = "tally" in row and tally not in ("", above.get("tally"))
    if is_new_step and not _follows(row.get("number", ""), above):
        raise BadInput(f"The {step} that starts this row may count its IC. Call that column Count, or Step.")
    row = row if row.keys() & {"type", "event"} else row | {"event": row.get("", ""), "": ""}  # Under any title.
    program = " ".join(row[kind] for kind in ("type", "event") if row.get(kind))
    program += f"-{row['rating']}" if row.get("rating") else ""
    program += f" ({row['options']})" if row.get("options") else ""
    if count not in ("", "1"):
        if len(re.findall("[0-9]+", program)) > 1 and "," in program:
            raise BadInput(f"The count {count} stands beside several programs. Give each a row of its own.")
        program += f" x{count.strip('x×')}"
    alert = row.get("alert", "") if row.get("alert") != above.get("alert") else ""
    alert += " alert" if alert and not re.search("(?i)alert|shut", alert) else ""
    events = ", ".join(filter(None, (alert, program)))
    return [f"{tally}: {' / '.join(filter(None, (events, row.get(''))))}".strip(": ")]


def _follows(number: str, above: Row) -> bool:
    """The numbers of rows start at 0 or 1, and rise."""
    own, last = (int(each) if re.fullmatch("[0-9]{1,9}", each) else None for each in (number, above.get("number", "")))
    return own is None or (own <= 1 if not above else last is None or own > last)


TABLE = Table(COLUMNS, {"tally", "step", "number"}, _written)


class SheafLines:
    def __init__(self, page: Page, lines: list[Line], lookup: Lookup) -> None:
        self.entries: list[WrittenStep] = []
        self.has_begun = False
        self._page, self._lookup = page, lookup
        self._spacing = min((b.number - a.number for a, b in pairwise(lines) if a.number < b.number), default=1)
        self._numbered = [line.number for line in lines if tally_of(line.text)]
        self._shut_down, self._programs = False, 0
        self._open: WrittenStep | None = None
        self._given: dict[Alert, tuple[int, Line]] = {}
        self._headings: dict[Alert, Line] = {}

    def add_steps(self, line: Line) -> None:
        """A line that starts with a tally and may hold several steps, or one that carries on the step above it."""
        before = 0
        for piece in _pieces(line.text):
            tally = tally_of(piece)
            if tally is not None and (match := _STEP.fullmatch(piece)):
                _check_tally(tally, before, match)
                piece, before = match[2], tally
                self._start(tally, line)
            self._extend(line, *events_in(piece, self._lookup))

    def add_alert(self, line: Line, alert: Alert, tally: int) -> None:
        """One that is given among the ratings, as in 'Shutdown Tally: 19'. The steps may give it again."""
        if not 0 < tally <= MOST_TALLY or self._given.setdefault(alert, (tally, line))[0] != tally:
            raise BadInput(f"'{line.text}' needs one tally, from 1 to {MOST_TALLY}.")

    def add_heading(self, line: Line, alert: Alert) -> bool:
        """An alert alone on its line heads the steps below if it is set out so. Otherwise it is the last step's."""
        step = self._open
        is_heading = bool(not alert or self._headings or line.is_heading or (step and line.indent < step.first.indent))
        if not is_heading and step and step.events and re.fullmatch(r"\*\*[^*]+\*\*|.*:", line.raw.rstrip()):
            self._page.doubt(line, "This alert has no tally, and may head the steps below. Add it to its step.")
        if is_heading and (alert or not self.has_begun):
            self._headings[alert] = line
        return is_heading

    def add_other(self, line: Line) -> bool:
        """A line with no tally. False if it has no event, and so may be prose."""
        step, is_apart = self._open, self._is_apart(line)
        awaited = bool(step and not (step.events or step.prose))
        indented = bool(step and (line.indent > step.first.indent or step.last.runs_on))
        carries_on = awaited or (indented and (line.raw[0].isspace() or not is_apart))
        events, prose = events_in("" if _AMOUNT.match(line.text) else "".join(_pieces(line.text)[:1]), self._lookup)
        if not events and (is_apart or not (step and step.tally and (carries_on or _OF_THE_ABOVE.match(line.text)))):
            return False
        guards = all(each.is_guard for each in events)
        below = line.number > max(self._numbered[-1:], default=0)
        outside = not self.has_begun or (below and (is_apart or self._shut_down))
        attached = re.match(r"[a-z ]{1,40}[ -]{1,3}[0-9]+ (?:ic )?(?:attached to|guarding) ", line.text, re.I)
        if events and not (awaited or (indented and not is_apart)) and (attached or (guards and outside)):
            self.add_steps(line._replace(text=f"0 {line.text}"))
            self._open = None if self.has_begun else self._open
            return True
        # Below the last step, these may as well be a standing guard, or a second Access rating.
        doubtful = below and (guards or re.fullmatch(r"(?i)access( rating)? [0-9]+", line.text))
        if carries_on or not events or not (is_apart or doubtful or not all(each.in_brackets for each in prose)):
            self.add_steps(line)
            return True
        raise BadInput(
            f"'{line.text[:80]}' is in no step. Start it with its tally, with 0 if it is there from the start, "
            "or with # if it is a remark."
        )

    def steps(self, *, in_any_order: bool = False) -> dict[int, list[Event]]:
        """The events at each tally, in order."""
        steps: dict[int, list[Event]] = {}
        are_steps = [True] * len(self.entries) if in_any_order else self._are_steps()
        for entry, is_step in zip(self.entries, are_steps, strict=True):
            self._account_for(entry, is_step)
        entries = [each for each in compress(self.entries, are_steps) if in_any_order or each.tally or each.events]
        for entry in entries:
            with self._page.reading(entry.first):
                own = gathered(entry.events)
                for event in own:
                    event.rows()
                _check_size(len({*steps, entry.tally} - {0}), MOST_STEPS, "trigger steps")
                steps.setdefault(entry.tally, []).extend(own)
        if not in_any_order:
            self._check_tallies([each for each in entries if each.tally])
        for alert, (tally, line) in self._given.items():
            listed = [at for at, events in steps.items() if any(each.alert == alert for each in events)]
            if not listed:
                steps.setdefault(tally, []).append(Event(alert))
            elif min(listed) != tally:
                self._page.doubt(line, f"'{line.text}' is at odds with the sheaf, which has that at {min(listed)}.")
        for alert, line in self._headings.items():
            if alert and not any(each.alert == alert for events in steps.values() for each in events):
                self._page.doubt(line, "This alert heads some steps, but has no tally. Add it to the first of them.")
        return dict(sorted(steps.items()))

    def _account_for(self, entry: WrittenStep, is_step: bool) -> None:
        if not is_step:
            self._page.skip(entry.first, str(entry.tally))
        elif not entry.events:
            self._page.take(entry.first)
        events = list({str(each): each for each in entry.events}.values())
        for line, prose in entry.prose:
            check = partial(check_in_step, prose, events, self._lookup)
            self._page.leave(line, prose.text, check, tally=entry.tally if is_step else None)
        if is_step:
            self._page.step_on |= dict.fromkeys((entry.first.number, entry.last.number), entry.tally)

    def _check_tallies(self, entries: list[WrittenStep]) -> None:
        """The numbers may be no tallies, or those of two sheaves. A card's '1 Probe-5' is taken at its word."""
        if restart := _restart(entries):
            self._page.doubt(restart, "The tallies start again here. A file holds one sheaf, with its steps in order.")
        for empty, full in pairwise(entries):  # As when a table is pasted column by column.
            if (empty.first.text + full.first.text).isdecimal() and full.events and empty.last is empty.first:
                self._page.doubt(empty.first, "This tally has no event under it. Put each step on a line of its own.")
        above = {below.number: line for line, below in pairwise(self._page.lines)}
        for before, entry in zip([None, *entries], entries, strict=False):
            heading = above.get(entry.first.number)
            if not (entry.events and heading) or (before and heading.number <= before.last.number):
                continue
            if _OTHER_LIST.match(heading.text) or (before and before.tally == entry.tally and heading.text[-1] == ":"):
                self._page.doubt(
                    entry.first, f"Under '{heading.text[:80]}' this may be no step. Remove one or the other."
                )
        is_counted = [*dict.fromkeys(each.tally for each in entries)][:3] in ([1, 2], [1, 2, 3])
        if entries and re.match(
            r"(?!(.*[:·] )?\s*[01] +\w)" if is_counted else r"\s*\+[0-9]", (line := entries[0].first).raw
        ):
            self._page.doubt(line, "The sheaf numbers its steps, or gives their gaps. Start each with its tally.")

    def _are_steps(self) -> list[bool]:
        """A number and prose is a step if it stands in order beside one. Elsewhere it is an item of some list."""
        is_step = [bool(each.events) or not each.prose for each in self.entries]
        neighbours = list(pairwise(range(len(is_step))))
        for known, other in [*neighbours, *((b, a) for a, b in reversed(neighbours))]:
            above, below = self.entries[min(known, other)], self.entries[max(known, other)]
            is_step[other] |= is_step[known] and above.tally < below.tally and not below.after_the_end
        return is_step

    def _start(self, tally: int, line: Line) -> None:
        self._open = WrittenStep(tally, line, line, after_the_end=self._is_apart(line) or self._shut_down)
        self.entries.append(self._open)
        self.has_begun |= tally > 0

    def _extend(self, line: Line, events: list[Event], prose: list[Prose]) -> None:
        if not self._open:
            raise BadInput(f"'{line.text[:80]}' is not understood. Start a step with its tally, and a remark with #.")
        if events and events[0].row and line is not self._open.last and self._ends_on_option(self._open.last):
            self._page.doubt(line, "The option that ends the line above may be this program's. Put it in brackets.")
        self._programs += len(programs_in(events))
        _check_size(self._programs, MOST_PROGRAMS, "programs")
        for event in events:
            self._page.take(line)
            self._page.skip(line, event.unread)
        self._open.events += events
        self._open.prose += [(line, each) for each in prose]
        self._open.last = line
        self._shut_down |= highest_alert(events) == Alert.SHUTDOWN

    def _ends_on_option(self, line: Line) -> bool:
        return [each.type for each in words_in(line.text, dictionary(self._lookup))[-2:]] == ["_AND", "OPTION"]

    def _is_apart(self, line: Line) -> bool:
        return not self._open or line.number - self._open.last.number > self._spacing


def as_text(steps: dict[int, list[Event]]) -> str:
    return "; ".join(f"{tally} {', '.join(filter(None, map(str, own))) or 'nothing'}" for tally, own in steps.items())


def as_rows(steps: dict[int, list[Event]]) -> dict[str, list[dict[str, Any]]]:
    steps = {0: []} | steps
    return {
        "steps": [{"tally": tally, "alert": highest_alert(own)} for tally, own in steps.items()],
        "programs": [
            row | {"step": at} for at, own in enumerate(steps.values()) for each in own for row in each.rows()
        ],
    }


def _pieces(text: str) -> list[str]:
    """Cut where another step may start, outside brackets."""
    cuts, depth = [-1], 0
    for match in _BREAKS.finditer(text):
        depth = max(depth + match[0].count("(") - match[0].count(")"), 0)
        if not depth and match[0] != ")":
            cuts.append(match.start())
    return [piece for start, end in pairwise([*cuts, len(text)]) if (piece := text[start + 1 : end].strip())]


def _check_size(count: int, most: int, name: str) -> None:
    if count > most:
        raise BadInput(f"The sheaf has more than {most} {name}, the limit.")


def _check_tally(tally: int, before: int, match: re.Match[str]) -> None:
    if tally > MOST_TALLY:
        raise BadInput(f"The trigger step {tally} is above the limit of {MOST_TALLY}.")
    if re.match(r"(?i)[0-9](?! ?(?:x\b|\u00d7))", match[2]):
        raise BadInput(f"'{match[0][:80]}' has two numbers before its event. Give the tally alone.")
    if tally < before:
        raise BadInput(f"'{match[0][:80]}' comes after step {before}. If {tally} is a count, list each program.")


def _restart(entries: list[WrittenStep]) -> Line | None:
    """Where a second sheaf begins. Steps listed from the last to the first, or with one out of turn, are one."""
    entries = entries[:1] + [each for before, each in pairwise(entries) if before.first is not each.first]
    tallies = [each.tally for each in entries]
    late = [each for each, most in zip(entries, accumulate(tallies, max), strict=True) if each.tally < most]
    if not late or tallies == sorted(tallies, reverse=True):
        return None
    first = late[0]
    return first.first if first.after_the_end or first.tally <= tallies[0] or late[-1].tally != first.tally else None
