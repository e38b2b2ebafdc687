"""A modern character sheet, and the setting that names one."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from operator import attrgetter
from typing import Any, ClassVar

from simcore.both_eras.characters.entries import Entry, Part, Rated, name_of, tidy, title_of
from simcore.both_eras.characters.reading import reader_of
from simcore.both_eras.characters.sheet import CharacterSheet, Formula
from simcore.both_eras.characters.vocabulary import DETAILS
from simcore.engine import Lookup, setting
from simcore.engine.declare.binding import whole_number
from simcore.modern.characters import chummer
from simcore.modern.characters.chummer_tags import ATTRIBUTES
from simcore.modern.characters.decker import LIVING_PERSONA, Decker
from simcore.modern.characters.derived import MONITORS, SPECIALIZED_SKILL, boxes
from simcore.modern.rulings.sheet import IntruderRules
from simcore.modern.vocabulary import SKILL_GROUPS, SKILLS, Attribute, Program, Specialization
from simcore.support.errors import BadInput
from simcore.support.files import key, word

SPECIALIZATION = 2
"""The dice that a sheet may print beside one. It gets the ruleset's."""
TELLTALES = frozenset(
    {"logic", "log", "intuition", "firewall", "data_processing", "device_rating", "resonance", "hacking", "asdf", "edg"}
)
_PROGRAMS = {key(each): each for each in Program}
_SUBJECTS = {key(each): each for each in Specialization}
_SUBJECTS |= {name.removesuffix("s"): each for name, each in _SUBJECTS.items()}
_ARRAY = [key(each) for each in Attribute]


class ModernSheet(CharacterSheet):
    decker, rules, skills = Decker, IntruderRules, (*SKILL_GROUPS, *SKILLS)
    extras = ("asdf", "array", *SKILL_GROUPS, *MONITORS)
    aliases: ClassVar[Mapping[str, str]] = {
        **{short.lower(): name for short, name in ATTRIBUTES.items()},
        **{"dr": "device_rating", "dp": "data_processing", "dataprocessing": "data_processing"},
        **{"fw": "firewall", "ew": "electronic_warfare", "attribute_array": "array", "a_s_d_f": "asdf"},
        **{"computers": "computer", "rating": "device_rating"},
    }
    spellings: ClassVar[Mapping[str, str]] = {
        rf"({'|'.join(SKILLS)})[^\w(\[]+({'|'.join(_SUBJECTS).replace('_', '.')})\b": r"\1 (\2)"
    }

    def take(self, name: str, value: Any) -> None:
        if name in ("asdf", "array"):
            self._take_array(name, re.findall(r"(?:(?<!\d)-)?[\w.]+", str(value)))
        elif name == "sim":
            self.give(name, re.sub("-?(sim|vr)-?", "", word(value)) or value)
        else:
            super().take(name, value)

    def _take_array(self, name: str, values: list[str]) -> None:
        if len(values) != len(_ARRAY):
            self.problems.append(f"{name} needs four numbers: Attack, Sleaze, Data Processing and Firewall.")
        elif name == "array":  # The deck's own, in no order. The sheet may go on to say how it is configured.
            self.give(name, values)
        else:
            for attribute, value in zip(_ARRAY, values, strict=True):
                self.give(attribute, value)

    def take_skill(self, name: str, entry: Entry) -> None:
        """'6 (Hosts)', '6 (Hosts +2)' and '6 (Hosts 8)' are all 6, with a specialization."""
        ratings, bonuses, rest = entry.rated(is_skill=True) or Rated([], [], [])
        if not ratings or (len(ratings) > 1 and not rest):
            self.problems.append(f"'{tidy(entry.text)}' needs one rating. Write it as 6, or as 6 (Hosts).")
            return
        # A number in brackets may be a dice pool, or a specialization with no name.
        self.left_over(name, entry, [*ratings[1:], *(each for each in bonuses if each.is_bracketed)])
        self.give(name, rating := ratings[0] + sum(int(each.number) for each in bonuses if not each.is_bracketed))
        for part in rest:
            if word(part) not in ("group", "skill-group") and not self._specialize(name, part, rating):
                self.leave("specializations", f"{title_of(name)} ({part})")

    def _specialize(self, skill: str, part: Part, rating: int | None = None) -> bool:
        found = _SUBJECTS.get(part.subject)
        if found is None or SPECIALIZED_SKILL[found] != skill:
            return False
        self._add("specializations", found)
        if part.number not in ("", f"+{SPECIALIZATION}", rating is not None and str(rating + SPECIALIZATION)):
            self.leave(DETAILS, f"the {part.number} of {title_of(skill)} ({part.words})")
        return True

    def take_entry(self, kind: str, entry: Entry) -> bool:
        name, parts = entry.name, entry.parts
        if kind == "specializations" and name in self.skills:
            parts = [each for each in parts if not self._specialize(name, each)]
            if parts == entry.parts:
                return False
        elif kind == "specializations" and self.among(f"name in {kind}", name, _SUBJECTS):
            self._add(kind, _SUBJECTS[name])
            implied = f"+{SPECIALIZATION}", SPECIALIZED_SKILL[_SUBJECTS[name]]
            parts = [each for each in parts if key(each) not in implied]
        elif kind == "programs" and self.among(f"name in {kind}", name, _PROGRAMS):
            self._add(kind, _PROGRAMS[name])
        elif kind == "qualities" and self.among("quality", name, ["analytical_mind"]):
            self.give(name, True)
        else:
            return False
        self.left_over(name, entry, parts)
        return True

    def _add(self, name: str, thing: object) -> None:
        self.values[name] = list(dict.fromkeys([*self.values.get(name, []), str(thing)]))

    def finish(self) -> None:
        for group, skills in SKILL_GROUPS.items():
            if (rating := self.values.pop(group, None)) is not None:
                if self.values.keys() >= set(skills):
                    self.leave("skills", f"{title_of(group)} {rating}")
                self.values |= {skill: rating for skill in skills if skill not in self.values}
        array = self.values.pop("array", None)
        if array and not self.values.keys() & _ARRAY:
            self.values |= zip(_ARRAY, array, strict=True)
            self.assume("array")
        elif array:
            self.leave("other", f"array {' '.join(array)}")

    def figures(self, row: Mapping[str, Any]) -> Mapping[str, Formula]:
        monitors: dict[str, Formula] = {name: partial(boxes, name=name) for name in MONITORS}
        if not _is_technomancer(row):
            return monitors
        del monitors["matrix_boxes"]
        return monitors | {name: attrgetter(f"decker.{source}") for name, source in LIVING_PERSONA.items()}

    def complete(self, row: dict[str, Any], given: Collection[str]) -> None:
        programs: list[str] = next((values["programs"] for values in reversed(self.layers) if "programs" in values), [])
        if _is_technomancer(row):
            for name in sorted(self.values.keys() & {"agent_dice", "matrix_boxes"}):
                self.leave(DETAILS, f"{title_of(name)} {self.values[name]}, since a technomancer has no deck")
            for program in programs:
                self.leave("programs", title_of(name_of(program)))
        elif not {"decker.programs", "decker.device_rating"} & set(given):
            slots = whole_number(row.get("device_rating"))
            running = [each for each in programs if each != str(Program.BROWSE)]
            if slots and (spare := running[slots:]):
                row["programs"] = [each for each in programs if each not in spare]
                text = (
                    f"The deck runs {slots} of its programs at once, taken in the sheet's order, which leaves out "
                    f"{', '.join(title_of(name_of(each)) for each in spare)}. decker.programs chooses others."
                )
                self.assumed[text] = text

    def illegal(self, p: Any, unread: Collection[str]) -> Iterator[str]:
        return iter(()) if "device_rating" in unread else p.decker.problems()


def _is_technomancer(row: Mapping[str, Any]) -> bool:
    return word(row.get("resonance", 0)) != "0"


_read_file = reader_of(ModernSheet, chummer.as_sheet)


def _read(text: str, lookup: Lookup) -> dict[str, Any] | None:
    if "+" in text and not os.path.isfile(lookup.folder / text):
        raise BadInput(f"There is no sheet called {text}. Only host-build and node-search take a team joined with +.")
    return _read_file(text, lookup)


def decker_setting(default: str = "none") -> Any:
    help = "a preset, a typed sheet or a character from Chummer, which fills whatever is not given outright"
    return setting(help, default, optional=default == "none", table="deckers", reader=_read)
