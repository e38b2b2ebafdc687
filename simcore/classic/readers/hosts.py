"""Reads a host as people type or paste it: a stat line or labelled ratings, its sheaf, and any prose around them."""

import re
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from itertools import pairwise
from typing import Any

from simcore.both_eras.readers.accounts import HostReading, as_stored, not_played_lines
from simcore.both_eras.readers.glossary import Term, Topic, spelt, squashed
from simcore.both_eras.readers.markup import Line
from simcore.both_eras.readers.pages import OtherEra, Page, is_title
from simcore.both_eras.readers.ratings import RatingsReader, is_remark
from simcore.both_eras.readers.tables import Row, Table
from simcore.classic.readers import sheaves
from simcore.classic.readers.events import events_in, programs_in
from simcore.classic.readers.paydata import PaydataOnPage, paydata_lines
from simcore.classic.readers.prose import EXAMPLE as EXAMPLE
from simcore.classic.readers.prose import check_outside_steps, is_summary, names_of, refuse_misspelt
from simcore.classic.readers.sheaves import TABLE, TALLY, SheafLines, tally_of
from simcore.classic.readers.spellings import LABELS, dictionary, glossary
from simcore.classic.vocabulary import MOST_RATING, Color, Subsystem
from simcore.engine import Lookup
from simcore.engine.declare.ruleset import Ruleset
from simcore.support.errors import BadInput
from simcore.support.files import seen

ROLLED, NO_SHEAF = "rolled", "none"
MOST_TALLY = sheaves.MOST_TALLY

COLORS = "|".join(map(str, Color))
_SUBSYSTEMS = [str(each) for each in Subsystem]
_HEADINGS = "at|tally|trigger|steps?|events?|security|sheaf|ice?|alerts?|effects?|results?|ratings|subsystems|acifs"
_HEADER = re.compile(rf"(?:(?:{_HEADINGS})\b|[ :/,.…=+-])*+", re.I)
_LEAD_IN = re.compile(r"(?:security )?sheaf\b(?: ?\(([^)]*)\))? ?:? ?", re.I)
_FROM_THE_START = re.compile(r"always (?:loaded|on|running|active)(?: ice?)? ?(?::|$) ?", re.I)
_COLOR = re.compile(rf"\b({COLORS})(?=[ :,/(-]{{0,4}}(?:(?:security value|security|sv|value)[ :]{{0,3}})?[0-9])", re.I)
_COLOR_FIELD = re.compile(rf"(?:\b(?:host|system|security|sec|level|code|colou?r)\b[ /:=(,;]++)++({COLORS})\b", re.I)
# What stands just before a security code and offers another. 'Deep Blue: Orange-7' is a title and one code.
_OTHER_CODE = re.compile(
    rf"\b(?:{COLORS})(?:\b.{{0,60}}\b(?:or|to)\W{{0,9}}| ?(?:and|&) ?|[/-]|[ -]{{0,3}}[0-9]{{1,2}} ?[/,] ?)$"
    rf"|(?:^|[:(] ?)(?:{COLORS})\b[ /,(0-9-]{{0,20}}$",
    re.I,
)
_BEFORE_SHEAF = re.compile(
    r"(?<=[0-9)])[;,.· ]{1,4}(?=(?:security )?sheaf\b)|(?:(?<=/[0-9])|(?<=/[0-9]{2}))\)?[:;] (?=[0-9]+:? [a-z])", re.I
)
_LIKE_AN_EVENT = re.compile(r"[a-z]\)?[ -]{1,3}[0-9]|alert|passive|active|shut ?down|decker|construct", re.I)
_ALERT_FIELD = re.compile(
    r"(?!shuts)([a-z -]{6,20}?)(?: (?:tally|threshold|trigger|at tally|at step|at)|:)[ :=]+([0-9]{1,9})", re.I
)
_LISTED_STEP = re.compile(rf"\s*#+ ?(?:[0-9]+\W{{1,4}})?(?:{TALLY})\W{{1,3}}[0-9]", re.I)
_LIKE_A_STEP = re.compile(rf"\b(?:{TALLY})\W{{1,3}}[0-9]", re.I)


def read_host(text: str, lookup: Lookup) -> dict[str, Any] | None:
    """A host from a stat line or a file, or None if the text is meant as neither."""
    if not (reading := host_reading(text, lookup)):
        return None
    host = reading.checked()
    as_stored(text, lookup.folder, written(host, one_line=True), written(host))
    return host


def host_reading(text: str, lookup: Lookup) -> HostReading | None:
    """The same with the account of each line. One that is in doubt raises nothing."""
    page = Page.of(text, lookup, glossary(lookup))
    return _HostPage(page, lookup).read(text.strip()) if page else None


def read_sheaf(text: str, lookup: Lookup) -> dict[str, Any]:
    """A sheaf from its steps, such as '4 Probe-6; 8 Killer-6 + Passive Alert', or 'rolled', or 'none'."""
    if (name := text.strip().lower()) in (ROLLED, NO_SHEAF):
        rows = {"steps": [], "programs": []} if name == ROLLED else sheaves.as_rows({})
        return {"name": name, "written": name, "rolled": name == ROLLED, "not_played": "", **rows}
    sheaf = sheaf_reading(text, lookup).checked()
    as_stored(text, lookup.folder, sheaf["written"])
    return sheaf


def read_hosts_in(ruleset: Ruleset) -> None:
    """A ruleset is stored whole, so the prose in its hosts has to be known whether or not they are played."""
    texts = [(read_sheaf, row.get("sheaf")) for row in ruleset.values["hosts"].values()]
    for read, text in [*texts, (read_host, ruleset.values["grid"])]:
        if isinstance(text, str):
            try:
                read(text, Lookup(ruleset))
            except BadInput:  # Unless a ruleset that builds on this one can read it, it is never played.
                seen().values.setdefault(text.strip(), NO_SHEAF)


def sheaf_reading(text: str, lookup: Lookup) -> HostReading:
    """Among its values, `written` is the sheaf afresh from what was understood, as one value of a setting."""
    page = Page(text, "", glossary(lookup), numbered=False)
    sheaf = SheafLines(page, [], lookup)
    for line in _with_listed_steps(page.lines):
        with page.reading(line):
            rest, remark = _without_lead_in(line)
            page.leave(line, line.text if line.is_remark else remark)
            if not line.is_remark:
                sheaf.add_steps(rest)
    steps = sheaf.steps(in_any_order=True)
    reading = page.account({"name": text.strip(), "rolled": False, **sheaves.as_rows(steps)})
    lines = [*sheaves.as_text(steps).split("; "), *not_played_lines(reading.values["not_played"])]
    return reading._replace(values=reading.values | {"written": _on_one_line(lines) if steps else NO_SHEAF})


def steps_reading(text: str, lookup: Lookup) -> HostReading | None:
    """None for a word that stands for a whole sheaf."""
    return None if text.lower() in (ROLLED, NO_SHEAF) else sheaf_reading(text, lookup)


def written(host: Mapping[str, Any], *, one_line: bool = False) -> str:
    """What `read_host` gave, as text that reads back the same. It has only numbers and the game's own words."""
    stats = f"{host['color'].title()}-{'/'.join(str(host[name]) for name in ('security', *_SUBSYSTEMS))}"
    steps = [] if host["sheaf"] == ROLLED else host["sheaf"].split("; ")
    if one_line or host["sheaf"] == NO_SHEAF:
        steps[:1] = [f"Sheaf: {first}" for first in steps[:1]]
    lines = [stats, *steps, *paydata_lines(host.get("paydata", ROLLED)), *not_played_lines(host["not_played"])]
    return _on_one_line(lines) if one_line else "\n".join(lines) + "\n"


def _on_one_line(lines: list[str]) -> str:
    """In a setting a comma would start a sweep, a semicolon would stop one, and a + would link two hosts."""
    return " · ".join(
        line.replace(", ", " and ").replace(" +", " ") if tally_of(line.removeprefix("Sheaf: ")) is not None else line
        for line in lines
    )


def _with_listed_steps(lines: list[Line]) -> list[Line]:
    """In a wiki a # starts an item of a list. It marks steps where they say 'Tally', and no other line has any IC."""
    if any(tally_of(each.text) and re.search("(?i)[a-z]-[0-9]", each.text) for each in lines if not each.is_remark):
        return lines
    return [
        each._replace(raw=each.raw.replace("#", "*", 1)) if _LISTED_STEP.match(each.raw) else each for each in lines
    ]


def _without_lead_in(line: Line) -> tuple[Line, str]:
    """Without a word such as 'Sheaf:', and any remark that it had."""
    if match := _FROM_THE_START.match(line.text):
        return line._replace(text=f"0 {line.text[match.end() :]}"), ""
    match = _LEAD_IN.match(line.text)
    return (line._replace(text=line.text[match.end() :]), match[1] or "") if match else (line, "")


def _labelled(row: Row, above: Row) -> list[str] | None:
    """A row of ratings as its title, and a line for each."""
    ratings = [f"{name}: {row[name]}" for name in ("color", "security", *_SUBSYSTEMS) if row.get(name)]
    return [row.get("", ""), *ratings] if all(row.get(name, "").isdecimal() for name in _SUBSYSTEMS) else None


_TITLES = LABELS | spelt(color="color, colour, code, security code", security="value")
_RATINGS_TABLE = Table(_TITLES, {"control"}, _labelled, ["security", *_SUBSYSTEMS])


class _HostPage:
    def __init__(self, page: Page, lookup: Lookup) -> None:
        self._page, self._lookup, self._paydata = page, lookup, PaydataOnPage(page, lookup)
        too_many = f"There are more than five subsystem ratings. Write them as in {EXAMPLE}."
        self._ratings = RatingsReader(LABELS, _SUBSYSTEMS, MOST_RATING, too_many)
        self._color, self._no_steps = "", ""
        self._programs: set[str] = set()
        self._lines: list[Line] = []
        for line in TABLE.lines([*_RATINGS_TABLE.lines(_with_listed_steps(page.lines), page)], page):
            parts = _BEFORE_SHEAF.split(line.text, maxsplit=1)
            above = self._lines[-1] if self._lines else line
            if line.is_remark and not self._code_in(parts[0]):
                page.leave(line, line.text)
            elif above.number + 1 == line.number and tally_of(above.text) and re.fullmatch(r"\(\D.*\)", line.text):
                self._lines[-1] = above._replace(text=f"{above.text} {line.text}")  # A step that was wrapped.
            else:
                for rest, remark in (_without_lead_in(line._replace(text=part)) for part in parts):
                    self._lines.append(rest)
                    self._leave(line, remark, in_title=True)
        self._sheaf = SheafLines(page, self._lines, lookup)

    def read(self, name: str) -> HostReading:
        page, ratings, values = self._page, self._ratings, self._ratings.values
        for line in self._lines:
            with page.reading(line):
                self._read(line)
        is_classic = self._color or ("control" in values and not ratings.bare)
        if not is_classic and re.search(r"(?i)\b(firewall|asdf|patrol)\b|\brating\W{0,3}[0-9]", page.text):
            raise OtherEra(f"{page.name} has no security code, and looks like a modern host. Add --rules modern.")
        steps = self._sheaf.steps()
        self._programs = names_of(programs_in([each for own in steps.values() for each in own]))
        if not any(steps) and not self._no_steps:
            self._doubt_lost_steps(has_guards=bool(steps))
        if ratings.bare == 3 and ratings.order == _SUBSYSTEMS and not values.keys() & {"files", "slave"}:
            values |= dict.fromkeys(("files", "slave"), values["index"])  # VR2.0's short form.
        given = {"color": self._color, **values} if self._color else values
        missing = [name for name in ("color", "security", *_SUBSYSTEMS) if name not in given]
        lack = "subsystem ratings" if missing == _SUBSYSTEMS else ", ".join(missing)
        fault = f"{page.name} gives no {lack}. A host needs a colour and six numbers, as in {EXAMPLE}."
        sheaf = sheaves.as_text(steps) or self._no_steps or ROLLED
        paydata = self._paydata.read()
        return page.account({"name": name, **given, "sheaf": sheaf, "paydata": paydata}, fault if missing else "")

    def _doubt_lost_steps(self, has_guards: bool) -> None:
        """No trigger step was read, so nothing that looks like one may be passed over."""
        fix = "Add its steps, each with its tally first and no # before it, or write Sheaf: rolled or Sheaf: none."
        for each in self._page.leftovers:
            is_step = _LIKE_A_STEP.search(each.words) or any(map(_follows_a_tally, each.terms))
            is_spoken_of = each.check and not has_guards and any(term.topic is Topic.SHEAF for term in each.terms)
            if is_step or is_spoken_of:
                self._page.doubt(each.line, f"This speaks of a sheaf, but none is given. {fix}")
        for one, other in pairwise(self._sheaf.entries):
            if 0 < one.tally < other.tally - 1 and not other.after_the_end:
                self._page.doubt(one.first, f"These lines look like steps, but none has an event that is known. {fix}")

    def _read(self, line: Line) -> None:
        text, started = line.text, bool(self._color or self._ratings.values)
        field = _ALERT_FIELD.fullmatch(text)
        type, alert = dictionary(self._lookup).get(squashed(field[1] if field else text), ("", None))
        if self._read_ratings(line) or (_HEADER.fullmatch(text) and not re.fullmatch("(?i)access ice?", text)):
            self._page.take(line)
        elif started and text.lower() in (NO_SHEAF, ROLLED) and _LEAD_IN.search(line.raw):
            self._no_steps = text.lower()
        elif field and type == "ALERT":
            self._sheaf.add_alert(line, alert, int(field[2]))
        elif started and type == "ALERT" and "alert" in text.lower() and self._sheaf.add_heading(line, alert):
            self._page.skip(line, text)
        elif not self._read_events(line, is_below=started and not line.is_heading):
            self._ratings.head_from(text)
            self._leave(line, text, in_title=line.is_heading or (not started and is_title(text)))

    def _read_events(self, line: Line, is_below: bool) -> bool:
        """Below the ratings a number starts a step. Above them it may start a title: '2057 archive'."""
        text, tally = line.text, tally_of(line.text)
        if tally is not None:
            is_sure = text == "0 " or (tally <= MOST_TALLY and _LIKE_AN_EVENT.search(text, 1))
            is_figure = tally > MOST_TALLY or re.match(r"[0-9]+\W+[0-9]", text)
            if is_sure or (is_below and (not is_figure or re.search(r"(?i)[a-z]-[0-9]", text))):
                self._sheaf.add_steps(line)
                return True
        elif is_below or self._are_guards(text):
            with suppress(BadInput) if is_summary(text) else nullcontext():  # It is checked as prose.
                if self._sheaf.add_other(line):
                    return True
        if is_below:
            refuse_misspelt(text, self._lookup)
        return False

    def _read_ratings(self, line: Line) -> bool:
        ratings, text = self._ratings, line.text
        if self._color and "security" not in ratings.values:
            text = re.sub(r"(?i)^value\b", "security", text)
        if not (self._color and tally_of(text)) and (code := self._code_in(text)):
            title, color, after = code
            tokens, rest = ratings.scan(after)
            if _OTHER_CODE.search(title[-100:]) or re.match(rf"(?i).{{0,20}}\b(?:{COLORS})\b", rest):
                raise BadInput(f"'{text[:80]}' offers two security codes. Give one colour and one Security Value.")
            if self._color and (self._color != color or (ratings.bare and len(tokens) > 2)):
                raise BadInput("The color is given twice. A file holds one host.")
            self._color = color
            ratings.head_from(title)
            ratings.add(["security", *tokens] if tokens and isinstance(tokens[0], int) else tokens)
            title = "" if _COLOR_FIELD.fullmatch(title + color) or not ratings.scan(title)[1] else title
            self._leave(line, title, in_title=True)
            self._leave(line, rest)
            return True
        tokens, rest = ratings.scan(text)
        numbers, labelled = [each for each in tokens if isinstance(each, int)], text[:1].isalpha()
        if not tokens or (rest and not (numbers and labelled and is_remark(rest))):
            return False
        # Among the steps, 'Access 7' is IC. Bare numbers may be a title, or the tallies of a table with a cell a line.
        in_sheaf, is_ic = self._sheaf.has_begun, tokens[-2:-1] == ["access"] and "access" in ratings.values
        if is_ic and ((in_sheaf and len(tokens) == 2 and ":" not in text) or (len(tokens) == 3 and not labelled)):
            return False
        if not labelled and (in_sheaf or not ratings.awaits_numbers(bool(self._color), len(numbers))):
            return False
        ratings.add(tokens)
        self._leave(line, rest)
        return True

    def _code_in(self, text: str) -> tuple[str, str, str] | None:
        """What stands before a security code, its colour, and the rest, if that is ratings or a remark."""
        for match in [*_COLOR.finditer(text)][:4] or [*filter(None, [_COLOR_FIELD.match(text)])]:
            after = re.sub(r"(?i)^\W{0,4}value\b", "", text[match.end() :])
            tokens, rest = self._ratings.scan(after)
            numbers = sum(isinstance(each, int) for each in tokens)
            is_alone = not text[: match.start(1)].strip(" (") or _COLOR_FIELD.match(text)
            if not rest or (numbers > 3 and not re.match(r"\W*(or\b|\d)", rest)) or (is_alone and is_remark(rest)):
                return text[: match.start(1)], match[1].lower(), after
        return None

    def _are_guards(self, text: str) -> bool:
        with suppress(BadInput):
            events, _ = events_in(text, self._lookup)
            return bool(events) and (all(each.is_guard for each in events) or " attached to " in text.lower())
        return False

    def _leave(self, line: Line, words: str, *, in_title: bool = False) -> None:
        self._page.leave(line, words, self._check, in_title=in_title)

    def _check(self, words: str, terms: list[Term]) -> None:
        check_outside_steps(words, terms, {"color": self._color, **self._ratings.values}, self._programs)


def _follows_a_tally(term: Term) -> bool:
    is_event = term.is_meant and term.topic in (Topic.IC, Topic.ALERT, Topic.DEFENDER)
    return is_event and bool(re.search(r"(?<![\w/-])(?<!line )[0-9]{1,3}\W{1,4}(?:[A-Z]\w+ )?$", term.before))
