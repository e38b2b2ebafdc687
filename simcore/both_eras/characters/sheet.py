"""Sorts all that a character sheet says into what the rules read, what plays no part, and what is wrong."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any, ClassVar, NamedTuple

from simcore.both_eras.characters.entries import (
    LONGEST_ENTRY,
    Entry,
    Rated,
    is_private,
    items,
    name_of,
    starts_private,
    tidy,
    title_of,
)
from simcore.both_eras.characters.record import Character
from simcore.both_eras.characters.text import Statement, stats
from simcore.both_eras.characters.vocabulary import (
    ASSUMPTIONS,
    DECKS,
    DETAILS,
    HEADINGS,
    KINDS,
    LISTS,
    NAMES,
    OTHER_SKILLS,
    OTHER_STATS,
    POOLS,
    kind_of_list,
)
from simcore.engine import Lookup, Settings, stat
from simcore.engine.declare.fields import Field
from simcore.support.errors import BadInput, unknown
from simcore.support.files import key, word

MOST_THINGS = 2000
FIGURE = stat("", 0, 50)
_UNIT = re.compile(r"\s*mp\s*$|\.0$", re.IGNORECASE)
_SHORT_AND_RATED = re.compile(r"(?:\S+ ){1,3}[+-]?\d\S*(?: \(.*\))?")

Formula = Callable[[Any], int]
"""Works a figure out from `decker` and `rules`."""


class Taken(NamedTuple):
    """One thing that a sheet says, and what became of it."""

    line: int
    """0 in a TOML file or an export."""
    written: str
    name: str
    is_read: bool
    problems: list[str]


class CharacterSheet:
    """Each era adds its own words. An export reaches it in the shape of a TOML file, but not as `typed`."""

    decker: ClassVar[type[Character]]
    rules: ClassVar[type[Settings]]
    """What its formulas need of a ruleset."""
    aliases: ClassVar[Mapping[str, str]] = {}
    spellings: ClassVar[Mapping[str, str]] = {}
    """Patterns at the start of an entry, each with its usual form."""
    extras: ClassVar[Collection[str]] = ()
    """Keys that are read as numbers, though a decker has no such field."""
    skills: ClassVar[Collection[str]] = ()

    def __init__(self, said: Iterable[Statement], lookup: Lookup, typed: bool = True) -> None:
        self.lookup = lookup
        self.values: dict[str, Any] = {}
        self.layers = [self.values]
        """The values of the lowest sheet that it is built on, and so on up to its own."""
        self.idle: dict[str, list[str]] = {kind: [] for kind in KINDS}
        self.assumed: dict[str, str] = {}
        """Each as it is told, and as it is stored."""
        self.problems: list[str] = []
        self.taken: list[Taken] = []
        self.fields: dict[str, Field] = dict.fromkeys(self.extras, FIGURE)
        self.fields |= {name: field for name, field in self.decker.fields.items() if name not in Character.fields}
        self._typed, self._room = typed, MOST_THINGS
        for written, value, self._line in said:
            self._take_key(written, value, "")
        self.finish()

    # What an era says for itself.

    def take(self, name: str, value: Any) -> None:
        """A key that the rules read. What is not understood here stays as it is, to be refused by its field."""
        if isinstance(value, str) and self.fields[name].type is int:
            value = _UNIT.sub("", value)
            entry = Entry(f"{name} {value}")
            rated = entry.rated() if entry.name == name and not re.fullmatch(r"[^a-zA-Z+(\[]*", value) else None
            is_plain = rated and all(each.is_bracketed and not each.number for each in rated.rest)
            if rated and is_plain and (rating := self.rating(name, rated)) is not None:
                self.left_over(name, entry, rated.rest)
                value = rating
        self.give(name, value)

    def take_skill(self, name: str, entry: Entry) -> None:
        raise NotImplementedError

    def take_entry(self, kind: str, entry: Entry) -> bool:
        """Whether a thing in a list is one that the rules read."""
        raise NotImplementedError

    def take_stock_deck(self, words: str) -> bool:
        """Whether they name a deck whose ratings the ruleset has."""
        return False

    def rating_in(self, row: Mapping[str, Any], name: str) -> Any:
        """What a row gives, if anything."""
        return row.get(name)

    def finish(self) -> None:
        """After the last line."""

    def figures(self, row: Mapping[str, Any]) -> Mapping[str, Formula]:
        """What the rules work out for such a decker, and a sheet may state all the same."""
        raise NotImplementedError

    def complete(self, row: dict[str, Any], given: Collection[str]) -> None:
        """Any last changes to the row, which has the base's values too. A setting replaces those that are `given`."""

    def illegal(self, p: Any, unread: Collection[str]) -> Iterator[str]:
        """How the build breaks the rules."""
        raise NotImplementedError

    # What it uses for that.

    def give(self, name: str, value: Any) -> None:
        if word(self.values.setdefault(name, value)) != word(value):
            self.problems.append(f"{name} is given twice, as {tidy(self.values[name])} and {tidy(value)}. Keep one.")

    def leave(self, kind: str, thing: object) -> None:
        if (text := tidy(thing, LONGEST_ENTRY) if kind == DETAILS else tidy(thing)) and text not in self.idle[kind]:
            self.idle[kind].append(text)

    def left_over(self, name: str, entry: Entry, parts: Iterable[object], kind: str = DETAILS) -> None:
        """Names what an entry says besides what was read from it."""
        for part in parts:
            self.leave(kind, f"{title_of(name)} ({part})")
        for size in entry.sizes:
            self.leave("other", f"{title_of(name)} ({size})")

    def assume(self, name: str, quoted: str = "") -> None:
        """One of the ASSUMPTIONS, with any of the file's words that it is about."""
        public = f"{ASSUMPTIONS[name]}."
        text = f"{ASSUMPTIONS[name]}: {quoted}." if quoted else public
        self.assumed[text] = public

    def rating(self, name: str, rated: Rated) -> int | None:
        """'6 (8)' and '6+2' are both 8. Nothing if an entry has both, and they differ."""
        first, last = rated.ratings[0], rated.ratings[-1]
        total = first + sum(int(each.number) for each in rated.bonuses)
        if first == last:
            return total
        self.leave("other", f"{title_of(name)} {first} unmodified")
        if last < first:
            self.assume("brackets", title_of(name))
        return last if total in (first, last) else None

    def among(self, what: str, name: str, known: Collection[str]) -> bool:
        """Whether a name is one of these. One that was typed, and nearly is, is taken for a slip."""
        if name not in known and self._typed and name not in OTHER_SKILLS:
            near = get_close_matches(name, known, 1, 0.8)
            if near and not name.startswith(f"{near[0]}_"):
                self.problems.append(str(unknown(what, word(name), map(word, near))))
        return name in known

    def entry(self, text: str) -> Entry:
        for pattern, standard in self.spellings.items():
            text = re.sub(rf"(?i)^\s*{pattern}", standard, text)
        entry = Entry(text)
        entry.name = self.aliases.get(entry.name, entry.name)
        return entry

    def build_on(self, base: "CharacterSheet", name: str) -> None:
        self.layers.insert(0, base.values)
        self.idle = {kind: things + base.idle[kind] for kind, things in self.idle.items()}
        self.assumed |= base.assumed
        self.problems += [f"In {name}: {each}" for each in base.problems]

    # From the file's shape to those.

    def _take_key(self, written: str, value: Any, heading: str) -> None:
        self._count()
        name = self._name(written)
        if heading in POOLS and (name in self.skills or f"{name}_pool" in self.fields):
            name = f"{name}_pool"
        taken, problems, is_read = len(self.taken), len(self.problems), False
        if is_private(name):
            for inner, own in value.items() if isinstance(value, dict) else ():
                if self._name(inner) in self.fields and str(own)[:1].isdigit():
                    self.assume("private", title_of(self._name(inner)))
        elif value == "":
            pass
        elif self.take_stock_deck(self._deck_name(name, written, value, heading)):
            name, is_read = "deck", True
        elif value is True and self._line and not (name in self.fields and self.fields[name].type is bool):
            self._unknown(name, written, value, heading)
        elif heading in DECKS and (name in ("name", "model") or (name in LISTS and str(value).isdecimal())):
            self.leave("other", f"{'program slots' if name in LISTS else 'deck'} {value}")
        elif name in LISTS or (kind_of_list(name) and not isinstance(value, dict)):
            self._take_list(kind_of_list(name), value)
        elif isinstance(value, dict):
            self._take_table(name, written, value)
        else:
            self._take_stat(name, written, value, heading)
            is_read = name in (*NAMES, "base", *self.skills, *self.fields) and name not in DECKS
        if len(self.taken) == taken:
            self.taken.append(Taken(self._line, written, name, is_read, self.problems[problems:]))

    def _deck_name(self, name: str, written: str, value: Any, heading: str) -> str:
        """The words that would be a deck's name, if this were one. Plain text cuts 'Hyperdeck-6' at its number."""
        if isinstance(value, dict | list):
            return ""
        if name in DECKS or (heading in DECKS and name in ("name", "model")):
            return str(value)
        return written if value is True else f"{written} {value}"

    def _name(self, written: str) -> str:
        return self.aliases.get(name_of(written), name_of(written))

    def _take_table(self, name: str, written: str, table: dict[str, Any]) -> None:
        if name == "unused":
            for kind, things in table.items():
                self._take_unused(kind if kind in KINDS else "other", things)
        elif name in self.fields.keys() - DECKS and "rating" in map(key, table) and "name" not in map(key, table):
            rated = {each: str(own) if key(each) == "rating" else own for each, own in table.items()}  # 0 is one too.
            self._take_key(written, next(items(rated)), "")
        else:
            if name not in HEADINGS:
                self.leave(DETAILS, f"the heading [{written}]")
            for inner, value in table.items():
                self._take_key(inner, value, name)

    def _take_unused(self, kind: str, things: Any) -> None:
        if type(things) is int:  # A stored sheet has only their number.
            self.idle[kind] += [""] * min(things, MOST_THINGS)
            return
        for text in items(things):
            self._count()
            self.leave(kind, "" if starts_private(text) else text)

    def _take_stat(self, name: str, written: str, value: Any, heading: str) -> None:
        if name in NAMES:
            self.give(NAMES[name], tidy(value))
        elif name == "base":
            self.give(name, str(value).strip())
        elif name == "format_version":
            self.problems += [] if value == 1 else ["This release reads format_version 1 only. Upgrade simcore."]
        elif name == "assumed":
            for each in (value if isinstance(value, list) else [value])[:20]:
                own, _, quoted = (text := tidy(each, LONGEST_ENTRY)).partition(": ")
                self.assume(*((own, quoted) if own in ASSUMPTIONS else ("other", text.removesuffix("."))))
        elif name in self.skills and isinstance(value, str):
            entry = self.entry(f"{title_of(name)} {value}")
            self.take_skill(name, entry if entry.name == name else Entry(f"{title_of(name)}, {value}"))
        elif name in DECKS:
            self.leave("other", f"deck {value}" if self._typed else "")  # An export has the deck's own ratings.
        elif name in self.fields:
            self.take(name, value)
        elif name in OTHER_STATS | OTHER_SKILLS:
            self.leave("skills" if name in OTHER_SKILLS else "other", f"{written.replace('_', ' ')} {value}")
        else:
            self._unknown(name, written, value, heading)

    def _unknown(self, name: str, written: str, value: Any, heading: str) -> None:
        """TOML is typed for simcore, and so is refused. Plain text is named, by its line if it might be private."""
        known = [*self.fields, *LISTS, "base", "name", "alias"]
        text = tidy(written if value is True else f"{written} {value}")
        if self._line:
            if value is not True:
                self.among("key", name, known)
            is_a_stat = _SHORT_AND_RATED.fullmatch(text) or (heading in DECKS and 0 < len(text.split()) <= 3)
            self.leave(*(("other", text) if is_a_stat else (DETAILS, f"line {self._line}")))
        elif near := get_close_matches(name, known, 1, 0.7):
            self.problems.append(str(unknown("key", tidy(name), near)))
        else:
            self.problems.append(
                f"Unknown key '{tidy(written)}'. If it plays no part, put it in skills, gear or notes."
            )

    def _take_list(self, kind: str, things: Any) -> None:
        if kind in self.fields:  # A list replaces the base's, even if nothing in it plays a part.
            self.values.setdefault(kind, [])
        if isinstance(things, dict) and {"rating", "level"}.isdisjoint(map(key, things)):
            # TOML puts all that follows a heading under it, whatever that was meant for.
            for written, value in things.items():
                is_next_list = (
                    kind in ("skills", "programs") and name_of(written) in LISTS and not isinstance(value, int)
                )
                if is_private(written) or is_next_list:
                    self._take_key(written, value, "")
                else:
                    self._take_list(kind, [{written: value}])
            return
        is_private_now = False
        for text in items(things):
            self._count()
            # In a line, there is no telling where a private entry ends.
            is_private_now = (is_private_now and isinstance(things, str)) or starts_private(text)
            problems, entry = len(self.problems), self.entry(text)
            if not (is_read := self._take_item(kind, text, entry)) and not is_private_now:
                self.leave(kind, text)
            self.taken.append(Taken(self._line, text, entry.name, is_read, self.problems[problems:]))

    def _take_item(self, kind: str, text: str, entry: Entry) -> bool:
        if kind == "skills" and self.among("skill", entry.name, self.skills):
            self.take_skill(entry.name, entry)
        elif self.take_entry(kind, entry):
            pass
        elif self._line and kind in ("skills", "programs") and entry.name in self.fields and re.search(r"\d", text):
            for written, value in stats(text):  # Plain text does not say where a list ends.
                self._take_key(written, value, "")
        else:
            return False
        return True

    def _count(self) -> None:
        self._room -= 1
        if self._room < 0:
            raise BadInput(f"It lists more than {MOST_THINGS:,} things, the limit.")
