"""A classic character sheet, and the setting that names one."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, ClassVar

from simcore.both_eras.characters.entries import Entry, Rated, tidy
from simcore.both_eras.characters.reading import reader_of
from simcore.both_eras.characters.sheet import CharacterSheet, Formula
from simcore.both_eras.characters.text import Statement
from simcore.both_eras.characters.vocabulary import ASSUMPTIONS
from simcore.classic.characters import foundry
from simcore.classic.characters.decker import Decker, base_detection_factor, build_problems, hacking_pool
from simcore.classic.rulings.deck import DeckRules
from simcore.classic.rulings.stock_decks import deck_called
from simcore.classic.vocabulary import MOST_RATING, Attribute, Utility
from simcore.engine import Lookup, setting
from simcore.engine.declare.binding import whole_number
from simcore.support.files import key, word

_RATED = {
    "programs": [key(each) for each in (*Attribute, *Utility) if each is not Utility.NONE],
    "gear": ["encephalon", "math_spu"],
}
TELLTALES = frozenset(
    {"mpcp", "intelligence", "masking", "evasion", "hardening", "hacking_pool", "detection_factor", "karma_pool"}
)
_DECKING = {"decking", "matrix"}
_LEVELS = ("l", "m", "s", "d", "light", "moderate", "serious", "deadly")
_BOTH_MEMORIES = re.compile(r"([0-9,]+)(?: ?mp)? ?/ ?([0-9,]+)(?: ?mp)?", re.IGNORECASE)
_FIGURES: dict[str, Formula] = {
    "hacking_pool": lambda p: hacking_pool(p.rules, p.decker),
    "detection_factor": lambda p: base_detection_factor(p.rules, p.decker),
}


class ClassicSheet(CharacterSheet):
    decker, rules, skills = Decker, DeckRules, ("computer", "decking")
    extras = ("decking", "quickness", "karma_pool", *_FIGURES)
    aliases: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("i_o", "i_o_speed", "io_speed"), "io"),
        **{"memory": "active_memory", "storage": "storage_memory"},
        **dict.fromkeys(("spu_math", "math_subprocessor"), "math_spu"),
        **{"int": "intelligence", "wil": "willpower", "will": "willpower", "qui": "quickness", "rea": "reaction"},
        **{"response_increase": "response", "sensors": "sensor", "readwrite": "read_write", "r_w": "read_write"},
        **{"analyse": "analyze", "pure_dni": "dni", "df": "detection_factor"},
        **{"computers": "computer", "computer_decking": "decking"},
    }
    spellings: ClassVar[Mapping[str, str]] = {
        rf"attack[^\w(\[]+({'|'.join(_LEVELS)})(?![a-z])": r"Attack (\1)",
        r"computers?[^\w(\[]+decking": "Computer (Decking)",
        r"computers? *\((b/r|theory)\)": r"Computer \1",
        r"spu *\(math\)": "Math SPU",
    }

    def __init__(self, said: Iterable[Statement], lookup: Lookup, typed: bool = True) -> None:
        self._programs: dict[str, list[Entry]] = {}
        self._decks_in_gear: list[tuple[str, Entry]] = []
        super().__init__(said, lookup, typed)

    def take(self, name: str, value: Any) -> None:
        if name == "attack" and isinstance(value, str) and re.match(r"[^+\d]*\d", value):
            self._take_program(name, self.entry(f"Attack {value}"))
        elif name == "attack_level":
            self.give(name, word(value)[0].upper() if word(value) in _LEVELS else value)
        elif name == "mpcp" and re.fullmatch(r"\d+(?: */ *\d+){4}", str(value)):  # As VR2.0 prints a deck.
            for own, rating in zip(("mpcp", *map(key, Attribute)), value.split("/"), strict=True):
                self.give(own, rating.strip())
        elif name == "active_memory" and (both := _BOTH_MEMORIES.fullmatch(str(value))):
            self.give(name, both[1])
            self.give("storage_memory", both[2])
        else:
            super().take(name, value)

    def take_stock_deck(self, words: str) -> bool:
        if deck := deck_called(words, self.lookup.ruleset.values["decks"]):
            self.give("deck", deck)
        return bool(deck)

    def take_skill(self, name: str, entry: Entry) -> None:
        """'6 (Decking 8)' and '6 (Decking +2)' are 8. Any other specialization leaves the skill as it is."""
        if name == "decking" and len(entry.parts) == 1 and entry.parts[0].is_bonus and not entry.parts[0].words:
            self.give(name, entry.parts[0].number)
            return
        ratings, bonuses, rest = entry.rated(is_skill=True) or Rated([], [], [])
        # In 'Computer (Decking) 8' the rating is Decking's own. In 'Computer 8 (Decking)' that cannot be told.
        decking = next(
            (each for each in rest if each.subject in _DECKING and (each.number or entry.parts[0].words)), None
        )
        is_rated = decking is not None and decking.number.isdecimal()
        added = [decking] if decking and decking.is_bonus else []
        rating = self.rating(name, Rated(ratings, bonuses + added, rest)) if ratings else None
        if decking and is_rated and rating is not None:
            self.leave("skills", f"Computer {ratings[-1]} apart from Decking")
            rating = None if bonuses and rating != int(decking.number) else int(decking.number)
        if rating is None:
            self.problems.append(f"'{tidy(entry.text)}' needs one rating. Write it as 6, or as 6 (Decking 8).")
        self.left_over(name, entry, [each for each in rest if each is not decking], "specializations")
        self.give(name, 1 if rating is None else rating)

    def take_entry(self, kind: str, entry: Entry) -> bool:
        if kind == "specializations" and entry.name == "decking" and any(each.number for each in entry.parts):
            self.take_skill("decking", entry)
        elif kind == "gear" and (deck := deck_called(entry.text, self.lookup.ruleset.values["decks"])):
            self._decks_in_gear.append((deck, entry))
        elif kind in _RATED and self.among(f"name in {kind}", entry.name, _RATED[kind]):
            self._programs.setdefault(entry.name, []).append(entry)
        else:
            return False
        return True

    def _take_program(self, name: str, entry: Entry) -> None:
        rated = entry.rated()
        if not rated or len(rated.ratings) > 1 or entry.name != name:
            self.problems.append(f"'{tidy(entry.text)}' needs one rating, as in 'Sleaze 6' or 'Attack 7S'.")
            return
        self.give(name, self.rating(name, rated))
        options = []
        for part in rated.rest:
            if name == "attack" and word(part) in _LEVELS:
                self.take("attack_level", str(part))
            elif part.is_bracketed:
                options.append(part)
            else:
                self.problems.append(
                    f"'{word(part.words)}' in '{tidy(entry.text)}' is not understood. Put any option in brackets."
                )
        self.left_over(name, entry, options)

    def rating_in(self, row: Mapping[str, Any], name: str) -> Any:
        return row.get(name, self.lookup.ruleset.values["decks"].get(row.get("deck"), {}).get(name))

    def _take_deck_from_gear(self) -> None:
        """The first that could be the one that the sheet describes. Any other is a spare."""
        for deck, entry in self._decks_in_gear:
            mpcp = self.lookup.ruleset.values["decks"][deck]["mpcp"]
            if whole_number(self.values.get("mpcp", mpcp)) != mpcp or self.values.setdefault("deck", deck) != deck:
                self.leave("gear", entry.text)

    def finish(self) -> None:
        self._take_deck_from_gear()
        for name, copies in self._programs.items():
            best, *spare = sorted(copies, key=_rating, reverse=True)
            self._take_program(name, best)
            for entry in spare:
                self.leave("programs", f"a second {entry.text}")
        if str(bonus := self.values.get("decking")).startswith(("+", "-")):
            if (computer := whole_number(self.values.pop("computer", None))) is None:
                self.problems.append(f"Decking {bonus} has no Computer rating to add to. Give Decking's own rating.")
            self.values["decking"] = (computer or 1) + (whole_number(bonus) or 0)
        for wins, name in (("decking", "computer"), ("karma_pool", "karma")):
            if wins in self.values:
                if name in self.values:
                    self.leave("other", f"{name} {self.values[name]}")
                self.values[name] = self.values.pop(wins)
        if "reaction" in self.values and "quickness" in self.values:
            self.leave("other", f"quickness {self.values.pop('quickness')}")

    def figures(self, row: Mapping[str, Any]) -> Mapping[str, Formula]:
        return _FIGURES

    def complete(self, row: dict[str, Any], given: Collection[str]) -> None:
        latest = [name for values in self.layers for name in values if name in ("quickness", "reaction")][-1:]
        if latest == ["quickness"]:
            quickness, intelligence = whole_number(row["quickness"]), whole_number(row.get("intelligence"))
            if quickness is None or not 0 <= quickness <= MOST_RATING:
                self.problems.append(
                    f"quickness={tidy(row['quickness'])} is not a whole number from 0 to {MOST_RATING}."
                )
            elif intelligence:
                row["reaction"] = max((quickness + intelligence) // 2, 1)  # Source: SR2, SR3.
            else:
                self.leave("other", f"quickness {quickness}")
        if "deck" in row:
            self.assumed.pop(f"{ASSUMPTIONS['io']}.", None)  # The stock deck gives one.
        if whole_number(row.get("attack")) and "attack_level" not in row:
            text = "The sheet gives its Attack utility no damage level, so it is taken as Moderate."
            self.assumed[text] = text

    def illegal(self, p: Any, unread: Collection[str]) -> Iterator[str]:
        return iter(()) if {"mpcp", "mode", "cuts"} & set(unread) else build_problems(p.rules, p.decker)


def _rating(entry: Entry) -> int:
    rated = entry.rated()
    return rated.ratings[0] + sum(int(each.number) for each in rated.bonuses) if rated else 0


_read = reader_of(ClassicSheet, foundry.as_sheet)


def decker_setting(default: str) -> Any:
    return setting("a preset, a typed sheet or a Foundry export", default, table="deckers", reader=_read)
