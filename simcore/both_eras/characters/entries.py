"""One thing on a character sheet, such as 'Attack-7S' or 'Hacking 6 (Hosts)'.

It is cut into a name and parts, with no word or number left out, so that a reader can tell what it has not used.
"""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from simcore.both_eras.characters.vocabulary import PRIVATE, PRIVATE_ENDINGS
from simcore.support.files import DASHES, key, one_line, word

LONGEST = 80
LONGEST_ENTRY = 300
BRACKETS = r"[(\[](?:[^()\[\]]|\([^()]*\))*[)\]]"
_NUMBER = re.compile(r"((?:\+\s*|(?<=[\s(\[])-)?\d+(?:\.\d+)*)")  # A dash straight after a name is no minus.
_MINUS = re.compile(rf"(?:(?<=\d\s)|(?<=[(\[]))[{DASHES}]")
_RATING_WORD = re.compile(
    r"[(\[]\s*(?:rating|level|rtg|r)[.:]?\s*(\d+)\s*[)\]]|\b(?:rating|rtg)\b|\blevel(?=\s*\d)|(?<=\s)r(?=\d)", re.I
)
_RATING_IN_NAME = re.compile(r"(?:(?<=[\s(:-])|(?<=\bR))\d\d?(?=[LMSD]?\s*(?:$|[()\[]))")
_SIZE = re.compile(r"\b\d[\d,]*\s*mp\b", re.I)
_ASIDE = re.compile(r" ?[(\[]([^\d()\[\],;:=]+)[:=][^)\]]*[)\]]?|[,;]([^\d()\[\],;:=]+)[:=][^)\]]*")
_ITEM = re.compile(rf"(?:{BRACKETS}|\+(?=\s*\d)|,(?=\d{{3}}\b)|[^+,;·•\n])+")
_FILLERS = {"concentration", "dice", "in", "spec", "specialisation", "specialization", "specialized", "vs"}


def tidy(text: object, longest: int = LONGEST) -> str:
    """A user's words as one short line that is safe to print, without any aside such as '(player: Ada)'."""
    line = one_line(str(text)[: 10 * longest])
    line = _ASIDE.sub(lambda found: "" if is_private(found[1] or found[2]) else found[0], line)
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


def name_of(text: object) -> str:
    """'Read/Write', 'I/O Speed' and 'Sleaze utility' as read_write, i_o_speed and sleaze."""
    return re.sub("_(program|utility|skill|group|skill_group)$", "", "_".join(re.findall(r"[^\W_]+", key(text))))


def title_of(name: str) -> str:
    return name.replace("_", " ").title()


def is_private(label: object) -> bool:
    name = name_of(label).rstrip("0123456789_")
    return name in PRIVATE or name.rpartition("_")[2] in PRIVATE_ENDINGS


def starts_private(text: str) -> bool:
    """Of a thing in a list, such as 'Notes: owes money'."""
    label = re.match(r"\D*?(?=[:=(\[]| - )", text)
    return bool(label and is_private(label[0])) or name_of(text).partition("_")[0] in PRIVATE_ENDINGS


class Part(NamedTuple):
    """Words, a number, or words with their number."""

    words: str
    number: str
    """As it was typed, with any sign."""
    is_bracketed: bool

    def __str__(self) -> str:
        return f"{self.words} {self.number}".strip()

    @property
    def is_bonus(self) -> bool:
        return self.number.startswith(("+", "-"))

    @property
    def subject(self) -> str:
        return "_".join(each for each in name_of(self.words).split("_") if each not in _FILLERS)


class Rated(NamedTuple):
    ratings: list[int]
    """One, or two as in '6 (7)'."""
    bonuses: list[Part]
    rest: list[Part]
    """The parts that have words."""


class Entry:
    def __init__(self, text: str) -> None:
        self.text = tidy(text, LONGEST_ENTRY)
        self.sizes: list[str] = _SIZE.findall(self.text)
        self.parts = list(_parts(_RATING_WORD.sub(r" \1 ", _SIZE.sub(" ", _MINUS.sub("-", self.text)))))
        self.name = ""
        if self.parts and not self.parts[0].is_bracketed:
            first, *others = self.parts
            self.name, self.parts = (
                name_of(first.words),
                [first._replace(words=""), *others] if first.number else others,
            )

    def rated(self, is_skill: bool = False) -> Rated | None:
        """Nothing if its numbers could be read in two ways."""
        ratings = [each for each in self.parts if not each.words and not each.is_bonus]
        bonuses = [each for each in self.parts if not each.words and each.is_bonus]
        rest = [each for each in self.parts if each.words]
        numbered = [each for each in self.parts if each.number]
        if any("." in each.number for each in numbered):
            return None
        if not ratings and len(numbered) == 1 and not numbered[0].number.startswith("+"):
            ratings, bonuses, rest = numbered, [], [each._replace(number="") for each in rest]
        bare = next((at for at, each in enumerate(rest) if is_skill and not each.number), None)
        # A specialization is rated above its skill, in whichever order the two numbers stand.
        if bare is not None and (bonuses or len(ratings) == 2):
            ratings.sort(key=lambda each: int(each.number))
            rest[bare] = rest[bare]._replace(number=(bonuses or ratings).pop().number)
        numbers = [int(each.number) for each in ratings]
        if len(numbers) not in (1, 2) or (numbers[-1] < numbers[0] and not ratings[-1].is_bracketed):
            return None
        return Rated(numbers, bonuses, rest)


def _parts(text: str) -> Iterator[Part]:
    depth = 0
    for stretch in re.split(r"(?=[()\[\],;])", text):
        depth = max(depth + stretch.startswith(("(", "[")) - stretch.startswith((")", "]")), 0)
        pieces = _NUMBER.split(stretch)
        words = [re.sub(r"^[\W_]+|[\W_]+$", "", each) for each in pieces[::2]]
        if depth and len(words) == 2 and not words[0]:  # As in '(+2 Hosts)'.
            words.reverse()
        for own, number in zip_longest(words, pieces[1::2], fillvalue=""):
            if own or number:
                yield Part(own, number.replace(" ", "").removesuffix(".0"), depth > 0)


def items(value: Any, label: str = "") -> Iterator[str]:
    """The text of each thing in a list, a line with commas or plus signs, or a table of names and ratings."""
    if isinstance(value, dict):
        table = {name: each for name, each in value.items() if not is_private(name)}
        if {"name", "rating"} & set(map(key, table)):
            yield _described(table, label)
            return
        for name, each in table.items():
            if isinstance(each, dict | list):
                yield from items(each, name)
            elif each is not False:
                yield name if each is True else f"{name} {each}"
    elif isinstance(value, list):
        for each in value:
            yield from items(each) if isinstance(each, dict | list) else [str(each)]
    elif word(value) != "none":
        yield from _ITEM.findall(str(value))


def _described(table: dict[str, Any], label: str) -> str:
    """One thing that has a table to itself, as a list would have it."""
    parts = {key(name): each for name, each in table.items() if each != ""}
    text, rating = str(parts.pop("name", label)), parts.pop("rating", None)
    if rating and (named := _RATING_IN_NAME.search(text)):  # The name stays behind when a rating is raised.
        stale = "" if named[0] == str(rating) else f" (named {named[0]})"
        text = f"{text[: named.start()]}{rating}{text[named.end() :]}{stale}"
    elif rating:
        text = f"{text} {rating}"
    text = f"{text} {parts.pop('level', '')}"
    for name, each in parts.items():
        shown = ", ".join(items(each)) if isinstance(each, dict | list) else each
        text += f" ({shown})" if name.startswith(("speciali", "concentration")) else f" ({name} {shown})"
    return text
