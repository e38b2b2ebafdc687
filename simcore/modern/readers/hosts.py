"""Reads a host as people type or paste it: a rating, or a block with its attributes, its IC and any prose."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from typing import Any

from simcore.both_eras.readers.accounts import HostReading, as_stored, not_played_lines
from simcore.both_eras.readers.glossary import HEDGE, LOOKS, Glossary, Term, Topic, spelt
from simcore.both_eras.readers.glossary import ic_title as ic_title
from simcore.both_eras.readers.markup import Line
from simcore.both_eras.readers.pages import PAYDATA, OtherEra, Page, is_title, unread
from simcore.both_eras.readers.ratings import RatingsReader, is_remark
from simcore.both_eras.readers.tables import Row, Table
from simcore.engine import Lookup
from simcore.modern.paydata import USUAL
from simcore.modern.readers import paydata
from simcore.modern.vocabulary import HIGHEST_STEP, MOST_RATING, ROLLED, Attribute, titled
from simcore.support.errors import BadInput, unknown
from simcore.support.files import key, word

EXAMPLE = "Rating 5, Attack 8, Sleaze 5, Data Processing 6, Firewall 7"
PATROL = "patrol"

_ATTRIBUTES = [key(each) for each in Attribute]
_LABELS = spelt(
    "asdf, attributes, matrix attributes, array, host, stats, configuration, normal configuration, default, with, and",
    rating="rating, host rating, device rating, hr, r",
    attack="attack, att, atk, a",
    sleaze="sleaze, slz, sle, s",
    data_processing="data processing, data-processing, dataprocessing, data proc, dataproc, data, processing, "
    "dtp, dp, d",
    firewall="firewall, fire wall, fwl, fw, fir, f",
)
_BESIDE_IC = "installed|loaded|available|typical|host|running|active|reserve|programs|list|loadout|tray|suite|stack"
_BESIDE_IC += "|launch|launched|deployment|deployed|response|in(?: this| the)?(?= (?:launch )?order)"
_COLUMNS = _LABELS | spelt(
    "name, notes, description, looks like, sculpting, effect",
    ic=", ".join(
        [
            "ic, ice, ic program, ic type, program, countermeasures",
            *(f"ic {each}, {each} ic" for each in _BESIDE_IC.split("|") if each.isalpha()),
        ]
    ),
    turn="turn, round, order",
    number="#, no, nr, num, number",
    count="count, qty, quantity, copies",
)
_IC_FIELD = re.compile(
    rf"(?:(?:{_BESIDE_IC}) )*+(?:ice?|intrusion countermeasures|(?<=launch )order|(?<=deployment )order)"
    rf"(?: (?:{_BESIDE_IC}|order))*+(?: \((.*?)\))?(?: ?([:=-]|$)| )",
    re.I,
)
_FIELD = re.compile(r"[a-z ]{3,30}:", re.I)
_ITEM = re.compile(r"(.{1,40}?)(?:[ -]ice?)?(?:[ -]{1,3}(?:rating |r)?([0-9]{1,2}))?", re.I)
_WHEN = r"(?:turn|round) [0-9]{1,2}|[0-9](?:st|nd|rd|th) (?:turn|round)|(?:(?:up)?on|when) (?:alert|alarm)(?:ed)?"
_ALWAYS = r"always(?: on| running| active)?(?=\W+patrol)"
_BETWEEN_ITEMS = re.compile(
    rf"\b(?:and|then)\b(?![^(]{{0,80}}\))|->|[•·]|(?:^| )(?:[0-9]{{1,2}}[.)] |(?:{_WHEN}|{_ALWAYS})\W+)", re.I
)
_WITH_REMARK = re.compile(rf"((?:(?:{_WHEN})\W+)?+[^,(]{{1,40}}?)(?: - |[:.] )(.*)", re.I)
# Ratings start after a title's colon or bracket, or are the last five cells of a table's row.
_AFTER_TITLE = re.compile(
    r"(?:[:,(-] ?| a )(?=(?:host )?rating\W{0,3}[0-9])|(?<=host )\((?=r[0-9]+\))"
    r"|(?<![0-9]) (?=(?:[0-9]{1,2} ){4}[0-9]{1,2}(?:$| ?[(,;.-] ?[a-z]))",
    re.I,
)
_PROCEDURE = re.compile(r"(?:security )?(?:procedures?|response)\b", re.I)
_RUNNING = re.compile(
    r"(?: is| are| does)?(?: not| only)? (?:run|activ|load|launch|deploy|on\b|until|unless|before)", re.I
)
_LEFT_OUT = re.compile(r"(?:\w+ )?(last|none|no|off)", re.I)
_DENIED = re.compile(r"(?:\b(?:never|not|no)|n['\u2019]t)(?: \w+){0,2} $", re.I)

# What prose may speak of. A dash in a spelling may be a space, or left out.
_NOT_MODELLED = "bloodhound", "catapult", "shocker", "flicker", "sleuther", "blue-goo", "psychotropic"
_NEVER_EVERYDAY = "sparky", "tar-baby", "blaster"
_COMMON = "black", "protection", "protected", "encrypted", "encryption"
_RATINGS = spelt(Rating="rating", Attack="attack, atk", Sleaze="sleaze, sleeze, slz", Firewall="firewall, firewal, fw")
_RATINGS |= dict.fromkeys(("data-processing", "data-proc", "dp"), "Data Processing")
_NOT_PLAYED = {
    PAYDATA: "pay-data",
    "spider": "spider, sysop, security-decker, security-hacker, corp-decker, decker-on-call, decker-on-duty",
    "data bomb": "data-bomb",
    "file protection": "file-protection, protection, protected, encrypted, encryption",
    "running silent": "running-silent, run-silent, runs-silent, silent-running, running-silently, runs-silently",
    "slaved devices": "slaved-device, slaved-devices, devices:",
}


def read_host(text: str, lookup: Lookup) -> dict[str, Any] | None:
    """A host from a rating, a block or a file, or None if the text is meant as none of them."""
    if text.strip().isdecimal():
        return {"name": f"rating {text.strip()}", "rating": text}
    if not (reading := host_reading(text, lookup)):
        return None
    host = reading.checked()
    as_stored(text, lookup.folder, written(host, one_line=True), written(host))
    return host


def host_reading(text: str, lookup: Lookup) -> HostReading | None:
    """A block or a file, with the account of each line. One that is in doubt raises nothing."""
    page = Page.of(text, lookup, _glossary(lookup))
    return _HostPage(page, lookup).read(text.strip()) if page else None


def written(host: Mapping[str, Any], *, one_line: bool = False) -> str:
    """What `read_host` gave, as text that reads back the same. It has only numbers and the game's own words."""
    listed = [each for each in host["listed"].split("+") if each != "none"] if host.get("listed") else None
    lines = block(host, listed)
    others = [*paydata.written(host.get("paydata", USUAL)), *not_played_lines(host.get("not_played", ""))]
    if one_line:  # In a setting a comma would start a sweep.
        return " · ".join([" ".join(line.replace(", ", " / ") for line in lines), *others])
    return "\n".join([*lines, *others]) + "\n"


def read_rolled_ic(text: str, lookup: Lookup) -> dict[str, Any] | None:
    """The word 'rolled' stands in a list of IC as a row of that name, which is never launched."""
    row = {"name": ROLLED, "effect": "damage", "mental": "intuition", "matrix": "firewall"}
    return row if word(text) == ROLLED else None


def block(ratings: Mapping[str, Any], ic: Iterable[str] | None) -> list[str]:
    """The lines that read back as this host. With no `ic`, it is rolled."""
    given = [f"{titled(each)} {ratings[key(each)]}" for each in Attribute if key(each) in ratings]
    listed = [] if ic is None else [f"IC: {', '.join(map(ic_title, ic)) or 'none'}"]
    return [", ".join([f"Rating {ratings['rating']}", *given]), *listed]


@lru_cache(maxsize=16)
def _glossary(lookup: Lookup) -> Glossary:
    ic = PATROL, *lookup.ruleset.values["ic"]
    words = {
        Topic.RATING: _RATINGS,
        Topic.IC: {each: ic_title(each) for each in ic},
        Topic.SHEAF: dict.fromkeys(("no-ic", "no-ice"), "no IC"),
        Topic.NOT_MODELLED: {each: ic_title(each) for each in _NOT_MODELLED},
        Topic.NOT_PLAYED: spelt(**_NOT_PLAYED),
    }
    everyday = {*ic, *_NOT_MODELLED} - {*_NEVER_EVERYDAY}
    return Glossary(words, everyday, _COMMON, dict.fromkeys(_NOT_PLAYED.keys() - {"running silent"}, ("Rating",)))


def _row_lines(row: Row, above: Row) -> list[str] | None:
    """A row of a table is a whole host, or one of its programs."""
    ratings = [f"{name.replace('_', ' ')} {row[name]}" for name in ("rating", *_ATTRIBUTES) if row.get(name)]
    ic, note, turn = row.get("ic", ""), row.get("", ""), row.get("turn", row.get("number", ""))
    if "ic" not in row and not row.get("firewall", "")[:1].isdecimal():
        return None
    if "firewall" in row or not ic or "," in ic:
        return [note, *ratings, ic and f"IC: {ic}"]
    count = f"x{row['count']}" if row.get("count", "") not in ("", "1") else ""
    turn, when = (f"Turn {turn}: ", "") if turn.isdecimal() else ("", turn)
    return [" ".join([turn + ic, *(f"({re.sub('[()]', '', each)})" for each in (count, *ratings, note, when) if each)])]


_TABLE = Table(_COLUMNS, {"ic", "firewall"}, _row_lines, ["rating", *_ATTRIBUTES])


class _HostPage:
    def __init__(self, page: Page, lookup: Lookup) -> None:
        self._page = page
        too_many = f"There are more than four attributes. Write them as in {EXAMPLE}."
        self._ratings = RatingsReader(_LABELS, _ATTRIBUTES, MOST_RATING + HIGHEST_STEP, too_many)
        self._names = {_squashed(name): name for name in (PATROL, *lookup.ruleset.values["ic"])}
        self._ic: list[str] | None = None
        self._rated: list[tuple[Line, int]] = []
        self._told: list[str] = []
        """The IC that prose has named so far."""
        self._listing: Line | None = None  # The line before, if it was part of the list of IC.
        self._in_procedure, self._below_spider, self._turn = False, False, 0

    def read(self, name: str) -> HostReading:
        page, values = self._page, self._ratings.values
        if re.search(r"(?i)\b(blue|green|orange|red)[ -]{1,3}[0-9]{1,2}\W{1,3}[0-9a]|\bslave\W{1,5}[0-9]", page.text):
            raise OtherEra(f"{page.name} is a classic host. Use a classic ruleset, as with --rules sr3.")
        files = paydata.PaydataReader(page, self._leave)
        for line in _TABLE.lines(files.other_lines(), page):
            if line.is_remark and not re.search(r"(?i)^(?!skipped on line).*\brating \d+\W*$", line.text):
                page.leave(line, line.text)
                continue
            with page.reading(line):
                self._read(line)
        for line, rating in self._rated:
            if rating != values.get("rating"):
                page.doubt(line, f"IC has its host's rating, so one of {rating} is not modelled. Leave that out.")
        launched = ROLLED if self._ic is None else "+".join(each for each in self._ic if each != PATROL) or "none"
        listed = "" if self._ic is None else "+".join(self._ic) or "none"
        host = {"name": name, **values, "ic": launched, "listed": listed, "paydata": files.value}
        return page.account(host, self._fault())

    def _fault(self) -> str:
        page, values = self._page, self._ratings.values
        if not 1 <= values.get("rating", 0) <= MOST_RATING:
            return f"{page.name} gives no rating from 1 to {MOST_RATING}. Write a host as in: {EXAMPLE}."
        if self._ratings.bare and not values.keys() >= set(_ATTRIBUTES):
            return f"{page.name} has fewer than four attributes. Give all four, or label each: {EXAMPLE}."
        if values.keys() == {"rating", "data_processing"} and (own := re.search(r"(?i)\bdata\W+[0-9]+", page.text)):
            return f"In {page.name}, '{own[0]}' may be no attribute. Write Data Processing, or a # before it."
        return ""

    def _read(self, line: Line) -> None:
        text = line.text
        if is_field := bool(_FIELD.match(text)) or line.is_heading:
            self._in_procedure = bool(_PROCEDURE.match(text))
        above, self._listing = self._listing, None
        item = _WITH_REMARK.fullmatch(text) if above or re.match(_WHEN, text, re.I) else None
        is_item = len(text.split()) < 4 and re.match(r"\s*([*•+-] |[0-9]+[.)] )", line.raw)
        if field := self._ic_field(text):
            if self._ic and self._ic != [PATROL] and text[field.end() :].strip():
                raise BadInput("The IC is listed twice. A file holds one host, with one list in the order launched.")
            self._add_field(line, field)
        elif item and self._is_list(item[1]) and _squashed(item[1]) not in map(_squashed, self._ic or ()):
            self._add_ic(line, f"{item[1]} ({re.sub('[()]', '', item[2])})")
        elif (self._is_list(text) or re.match(_ALWAYS, text, re.I)) and (
            above or (self._ratings.values and self._ic in (None, [PATROL]))
        ):
            label = "" if above or not self._page.leftovers else self._page.leftovers[-1].line.text
            if label.endswith(":") and (hedge := HEDGE.match(label)):
                raise unread(hedge[1], "List only the IC that is launched")
            self._add_ic(line, text)
        elif above and not is_field and (is_item or above.runs_on or (self._ic is None and word(text) == "none")):
            self._add_ic(line, text)  # Refuses a name that is not known, and offers the nearest.
        elif not self._read_ratings(line):
            self._below_spider |= bool(re.match(r"(?i)(\w+ )?spiders?\b(?!\W*(none|no)\b)(:|\W*$)", text))
            self._ratings.head_from(text)
            self._leave(line, text)

    def _read_ratings(self, line: Line) -> bool:
        """They may follow a title, and the IC or a remark may follow them."""
        ratings, text = self._ratings, line.text
        has_title = ratings.scan(text)[1] or re.match(r"(?i)data\b(?! proc)", text)  # Data is a kind of host, too.
        after_title = _AFTER_TITLE.search(text) if has_title and not ratings.values else None
        start = after_title.end() if after_title else 0
        tokens, rest = ratings.scan(text[start:])
        count, ic = sum(isinstance(each, int) for each in tokens), self._ic_field(rest.lstrip(" ,;.)/"))
        if (
            not tokens
            or re.match(r" ?\+ ?[0-9]", rest)
            or (rest and not (count > 3 or (count and (ic or is_remark(rest)))))
        ):
            return False
        if isinstance(tokens[0], int):
            if not text[:1].isalpha() and not ratings.awaits_numbers(False, count):
                return False
            if count in (1, 5) and ratings.order == _ATTRIBUTES and "rating" not in ratings.values:
                tokens.insert(0, "rating")
        if self._below_spider and count and ratings.values:
            raise BadInput("These ratings may be the spider's. Put the host's above it, and a # before the spider's.")
        ratings.add(tokens)
        self._page.take(line)
        self._leave(line, text[:start])
        self._leave(line, "" if ic else rest)
        if ic:
            self._add_field(line, ic)
        return True

    def _ic_field(self, text: str) -> re.Match[str] | None:
        """A label with no colon, as in a table's cell, has to be followed by a list."""
        field = _IC_FIELD.match(text)
        return field if field and (field[2] is not None or self._is_list(text[field.end() :])) else None

    def _add_field(self, line: Line, field: re.Match[str]) -> None:
        self._leave(line, field[1] or "")
        self._add_ic(line, field.string[field.end() :])

    def _is_list(self, text: str) -> bool:
        items = [_ITEM.fullmatch(name) for name, _ in _items(text)]
        return bool(items) and all(item and _squashed(item[1]) in self._names for item in items)

    def _add_ic(self, line: Line, text: str) -> None:
        self._listing = line
        self._page.take(line)
        for turn in map(int, re.findall(r"(?i)(?:^|turn |round )([0-9]{1,2})", text)):
            if turn < self._turn:
                raise BadInput(f"Turn {turn} comes after turn {self._turn}. List the IC in the order launched.")
            if turn > max(self._turn, len(self._ic or ())) + 1:
                self._leave(line, f"Turn {turn}")  # A host launches one IC in every turn.
            self._turn = turn
        if word(text) in ("none", ROLLED):
            self._ic = [] if word(text) == "none" else None
            return
        for name, remark in _items(text):
            item = _ITEM.fullmatch(name)
            if not item or _squashed(item[1]) not in self._names:
                if item and word(item[1]) in _NOT_MODELLED:
                    raise BadInput(f"{item[1]} IC is not modelled. Leave it out, or add a row to a ruleset's [ic].")
                raise unknown("IC", word(item[1] if item else name[:80]), self._names.values())
            own = self._names[_squashed(item[1])]
            if own in (self._ic or ()) or re.fullmatch(r"(?i)[x\u00d7] ?[2-9]|[2-9] ?[x\u00d7]", remark):
                raise BadInput(f"A host runs one IC of each type, but {ic_title(own)} is listed twice.")
            if hedge := _LEFT_OUT.fullmatch(remark) or (own != PATROL and HEDGE.match(remark)):
                raise unread(hedge[1], "List the IC that is launched, once each and in order")
            self._ic = [*(self._ic or ()), own]
            if rating := item[2] or (re.match(r"(?i)(?:rating |r)?([0-9]{1,2})(?:$|; )", remark) or [None, None])[1]:
                self._rated.append((line, int(rating)))
                remark = remark if item[2] else remark.partition("; ")[2]
            self._leave(line, remark)

    def _leave(self, line: Line, words: str) -> None:
        in_title = is_title(words) and (line.is_heading or line.number == self._page.lines[0].number)
        self._page.leave(line, words, partial(self._check, self._in_procedure), in_title=in_title)

    def _check(self, in_procedure: bool, words: str, terms: list[Term]) -> None:
        """Prose may repeat the ratings and the IC."""
        values = self._ratings.values
        row = "/".join(str(values.get(each)) for each in _ATTRIBUTES)
        for term in (each for each in terms if each.is_meant or each.topic is Topic.ROW):
            is_own = term.name == row or term.number == values.get(key(term.name), 0)
            if term.topic in (Topic.RATING, Topic.ROW) and not is_own:
                raise unread(term.text, "Give the ratings a line of their own")
            if term.topic is Topic.NOT_MODELLED:
                raise unread(term.text, f"{term.name} IC is not modelled. Leave it out")
            if term.topic is Topic.SHEAF and self._ic is None:
                raise unread(term.text, "Write IC: none, or give patrol=false if no Patrol runs before an alarm")
            if _denies_patrol(term):
                raise unread(term.text, "If no Patrol runs before an alarm, give patrol=false. Then delete this")
            if term.topic is Topic.IC and not self._repeats_list(term, in_procedure):
                raise unread(term.text, "List it after 'IC:', in the order launched")

    def _repeats_list(self, term: Term, in_procedure: bool) -> bool:
        """It says what listed IC looks like, or tells the list again in order. Procedures may give conditions."""
        launched = [ic_title(each) for each in self._ic or () if each != PATROL]
        is_hedged = _DENIED.search(term.before) or (HEDGE.match(term.after) and not in_procedure)
        if LOOKS.match(term.after):
            return term.name in (ic_title(PATROL), *launched)
        if word(term.name) == PATROL or term.name in self._told:
            is_listed = True
        elif is_listed := launched[len(self._told) :][:1] == [term.name]:
            self._told.append(term.name)
        return is_listed and not is_hedged and term.number in (None, self._ratings.values.get("rating"))


def _denies_patrol(term: Term) -> bool:
    """As 'no IC is running' and 'Patrol only launches on an alarm' do."""
    is_patrol_denied = word(term.name) == PATROL and re.match(r"(?: \w+)? (?:not|only) ", term.after)
    return bool((term.topic is Topic.SHEAF or is_patrol_denied) and _RUNNING.match(term.after))


def _items(text: str) -> list[tuple[str, str]]:
    """Each name of a list, and the remark in brackets after it."""
    text = re.sub(r"^ ?\((.*)\)$", r"\1", text)  # YAML puts the whole list in brackets.
    text = _BETWEEN_ITEMS.sub(",", text.replace(") (", "; "))
    items = re.findall(r"([^(,;/+&>→]++)(?:\(((?:[^()]|\([^()]*+\)?)*+)\)?)?", text)
    return [(name.strip(), remark) for name, remark in items if name.strip() or remark]


def _squashed(name: str) -> str:
    return word(name).removesuffix("-ic").replace("-", "")
