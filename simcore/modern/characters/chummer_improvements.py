"""The bonuses in a Chummer save. Each one that could bear on a run is counted, or else named."""

import re
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element

from simcore.both_eras.characters.entries import name_of
from simcore.modern.characters.chummer_tags import ATTRIBUTES, is_off, is_on, number, text
from simcore.modern.vocabulary import SKILL_GROUPS, SKILLS, Attribute
from simcore.support.files import key

_STATS = {*SKILL_GROUPS, *SKILLS, *map(key, ATTRIBUTES)}
_IN_PLAY = {word for name in (*_STATS, *map(key, Attribute), *ATTRIBUTES.values()) for word in name.split("_")} | {
    *("matrix", "persona", "action", "initiative", "cm", "monitor", "overflow", "fading", "biofeedback", "dumpshock"),
    *("technical", "mental", "hardwire"),
}
_DICE = ("Skill", "SkillGroup", "SkillCategory", "SkillAttribute")
_OF_BUILDING = {"text", "cost", "karma", "points"}
"""In the kinds that only hold a player's words, or say what something costs."""


class Improvements:
    def __init__(self, character: Element) -> None:
        self._all = [each for each in character.findall("improvements/*") if not is_off(each, "enabled")]
        self._counted: set[Element] = set()

    def has(self, kind: str) -> bool:
        return kind in map(_kind, self._all)

    def counting(self, kinds: Collection[str], subjects: Collection[str] = ()) -> list[Element]:
        """Those of these kinds that always apply. A bonus on a skill is dice, unless it adds to the rating."""
        found = [
            each
            for each in self._all
            if _kind(each) in kinds
            and (not subjects or key(text(each, "improvedname")) in subjects)
            and (_kind(each) not in _DICE or is_on(each, "addtorating"))
            and not text(each, "condition")
        ]
        self._counted.update(found)
        return found

    def amounts(self, kinds: Collection[str], subjects: Collection[str] = ()) -> list[int]:
        return [number(each, "val") for each in self.counting(kinds, subjects)]

    def sources(self) -> set[str]:
        """The identifiers of the implants and qualities that have played their part."""
        return {text(each, "sourcename") for each in self._counted} - {""}

    def left_over(self) -> Iterator[tuple[bool, str]]:
        """Each other one that is not plainly about something else, and whether it names a thing in play."""
        for each in self._all:
            kind = re.sub("(?<=[a-z])(?=[A-Z])", " ", _kind(each))
            subject, words = text(each, "improvedname"), set(name_of(kind).split("_"))
            if each in self._counted or words & _OF_BUILDING:
                continue
            amount = next((own for tag in ("val", "aug") if (own := text(each, tag)).strip("0.")), "")
            is_in_play = bool(words & _IN_PLAY) or not _STATS.isdisjoint((key(subject), key(text(each, "target"))))
            is_in_play |= bool(amount) and not _IN_PLAY.isdisjoint(name_of(subject).split("_"))
            if is_in_play or (amount and not subject):
                signed = amount if amount[:1] in ("", "-") else f"+{amount}"
                told = f"{signed} dice" if amount and _kind(each) in _DICE else f"{kind} {signed}".strip()
                yield (
                    is_in_play,
                    told + (f" on {subject}" if subject else "") + (" at times" if text(each, "condition") else ""),
                )


def _kind(improvement: Element) -> str:
    return text(improvement, "improvementttype")  # Chummer's spelling.
