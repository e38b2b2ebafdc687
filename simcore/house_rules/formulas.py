"""Reads a TOML ruleset's counters, own numbers, [replace] and [[when]], and lays them over its base."""

import hashlib
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from simcore.engine.declare.binding import whole_number
from simcore.engine.declare.fields import Choice, Field
from simcore.engine.declare.names import rules_of
from simcore.engine.declare.records import is_a
from simcore.engine.declare.replacements import Replaceable
from simcore.engine.declare.ruleset import Ruleset
from simcore.engine.declare.variant import Variant, VariantFile
from simcore.engine.formulas.names import MOST_COUNTED, Names
from simcore.engine.formulas.program import Program
from simcore.engine.formulas.written import USUAL, Declared, FormulaRule, Text, refusal
from simcore.house_rules.places import moment_names, moments_of, seam_named
from simcore.language import parsing
from simcore.language.tree import Name
from simcore.support import toml_text
from simcore.support.errors import BadInput, unknown
from simcore.support.files import decoded, key, toml_in, word

KEYS = ("counters", "own", "replace", "when")
_WHEN_KEYS = ("moment", "if", "set", "say")
MOST_NAMES = 40
"""Of counters, and of own numbers."""
USUAL_RANGE = 1000
_KEYWORDS = ("if", "else", "and", "or", "not", "mod", USUAL)


def on_top_of(base: Ruleset, path: Path, data: dict[str, Any]) -> Ruleset:
    """It takes its own keys out of `data`."""
    written = {name: data.pop(name) for name in KEYS if name in data}
    if not written:
        return base
    variant, values = _read(base.variant, base.era, frozenset(base.values), path, decoded(path))
    return replace(base, variant=variant, values=base.values | values)


@lru_cache(maxsize=64)
def _read(base: Variant, era: str, taken: frozenset[str], path: Path, text: str) -> tuple[Variant, dict[str, Any]]:
    """An unchanged file gives the same variant, whose kernels and searches are then found at once."""
    file = _File(base, era, taken, path, text)
    return file.variant(), file.values


class _File:
    def __init__(self, base: Variant, era: str, taken: frozenset[str], path: Path, text: str) -> None:
        self._base, self._era, self._taken, self._path = base, era, taken, path
        self._text = toml_text.mended(text, path.parent)
        self._data = {key(name): value for name, value in toml_in(text, path).items() if key(name) in KEYS}
        self.values: dict[str, Any] = {}
        self._own: dict[str, Field] = dict(base.program.own) if base.program else {}
        self._counters: list[str] = list(base.program.counters) if base.program else []
        self._declare_numbers()
        self._declare_counters()
        plain = {name.removeprefix("rules."): field for name, field in rules_of(era).items() if _is_plain(name, field)}
        in_python = {
            name: field
            for each in base.in_python
            for own in each.own.values()
            for name, field in own.fields.items()
            if name in taken
        }
        self._declared = Declared(tuple(self._own), tuple(self._counters), plain | in_python | self._own)

    def variant(self) -> Variant:
        written = (*self._replacements(), *self._whens())
        digest = hashlib.sha256(repr(self._data).encode()).hexdigest()
        file = VariantFile(self._path.name, digest, written, program=True)
        whole = Variant((*self._base.files, file))
        whole.check_size(self._path)
        program = Program(whole.layers(), self._own, self._counters)
        return Variant((*self._base.files, replace(file, program=program)))

    def _refusal(self, message: str, name: str, heading: str = "", number: int = 1) -> BadInput:
        line = self._line(name, heading, number)
        return BadInput(f"{self._path}, line {line}: {message}", file=self._path, line=line)

    def _line(self, name: str, heading: str = "", number: int = 1) -> int:
        return toml_text.line_of(self._text, key(name), number if heading else 0, heading) or 1

    def _table(self, name: str, example: str) -> dict[str, Any]:
        if not isinstance(table := self._data.get(name, {}), dict):
            raise self._refusal(f"Write a line [{name}], and under it lines such as: {example}", name)
        if "counters" in map(key, table):
            raise self._refusal("Move this line up, above the first [heading].", "counters", name)
        return table

    def _new_name(self, name: str, others: Collection[str], *place: Any) -> str:
        if key(name) not in others and len(others) >= MOST_NAMES:
            raise self._refusal(f"There are over {MOST_NAMES} of these, the limit.", *place)
        if not re.fullmatch(r"[^\W\d]\w*", key(name)) or key(name) in _KEYWORDS or key(name).startswith("rules_"):
            raise self._refusal(f"'{name}' cannot be a name. Use letters, digits and _, as in clean_turns.", *place)
        if key(name) in self._taken - self._own.keys():
            message = (
                f"The ruleset has a '{name}' already. Give yours another name, or change that one under [numbers]."
            )
            raise self._refusal(message, *place)
        if (moments := moments_of(self._era)) and key(name) in moments.now.fields and moments.limits(key(name)):
            raise self._refusal(f"A run has a '{name}' already. Give yours another name.", *place)
        return key(name)

    def _declare_numbers(self) -> None:
        for written, given in self._table("own", "decay = 1").items():
            name = self._new_name(written, self._own, written, "own")
            parts = {key(each): own for each, own in given.items()} if isinstance(given, dict) else {"value": given}
            about, value = str(parts.pop("about", "")), parts.pop("value", None)
            number, least, most = (whole_number(each) for each in (value, parts.pop("least", 0), parts.pop("most", 0)))
            ends = [int(value) if isinstance(value, bool) else number, least, most]
            if parts or name in self._counters or any(each is None or abs(each) > MOST_COUNTED for each in ends):
                form = f'{name} = 2, or {name} = {{ value = 2, least = 0, most = 5, about = "what it is" }}'
                raise self._refusal(f"An own number is a whole number, or true or false. Write {form}.", written, "own")
            self.values[name] = value if isinstance(value, bool) else number
            if name not in self._own or isinstance(given, dict):
                self._own[name] = _field(name, self.values[name], given if isinstance(given, dict) else {}, about)
            if not (field := self._own[name]).low <= self.values[name] <= field.high:
                raise self._refusal(
                    f"{name} may be from {field.low} to {field.high}, and so not {value}.", written, "own"
                )

    def _declare_counters(self) -> None:
        listed = self._data.get("counters", [])
        for written in listed if isinstance(listed, list) else str(listed).split(","):
            name = self._new_name(str(written).strip(), self._counters, "counters")
            if name in self._own:
                raise self._refusal(f"There is a '{name}' already. Give the counter another name.", "counters")
            self._counters += [] if name in self._counters else [name]

    def _replacements(self) -> Iterator[FormulaRule]:
        table = self._table("replace", 'tally = "points + 1"')
        for at, (name, formula) in enumerate(table.items()):
            line = self._line(name, "replace")
            if word(name) in map(word, list(table)[:at]):
                raise self._refusal(f"{name} is replaced twice. Keep one.", name, "replace")
            try:
                seam = seam_named(name, self._era)
            except BadInput as error:
                raise self._refusal(str(error), name, "replace") from None
            yield FormulaRule(seam, None, self._declared, line, self._formula(formula, line, seam))

    def _whens(self) -> Iterator[FormulaRule]:
        listed, moments = self._data.get("when", []), moments_of(self._era)
        known = moment_names(self._era)
        for number, given in enumerate(listed if isinstance(listed, list) else [listed], 1):
            if not (isinstance(given, dict) and moments):
                raise self._refusal("Start each rule with a line [[when]], and name its moment under it.", "when")
            parts = {key(name): value for name, value in given.items()}
            line = {name: self._line(name, "when", number) for name in ("", *parts)}
            for name in parts.keys() - _WHEN_KEYS:
                stray = unknown("key of [[when]]", name, _WHEN_KEYS)
                raise self._refusal(f"{stray} Other lines go above the first [[when]].", name, "when", number)
            if (moment := known.get(word(parts.get("moment", "")))) is None:
                fault = (
                    unknown("moment", parts["moment"], known)
                    if "moment" in parts
                    else f"Give it a moment: {', '.join(known)}."
                )
                raise self._refusal(str(fault), "moment", "when", number)
            changes = parts.get("set", {})
            if not (isinstance(changes, dict) and (changes or parts.get("say"))):
                raise self._refusal('Say what it does, as in: set = { NAME = "NAME + 1" }', "set", "when", number)
            condition = self._formula(parts["if"], line["if"], moments, moment) if "if" in parts else None
            texts = tuple(
                (key(name), self._formula(each, max(line["set"], self._line(name, "when", number)), moments, moment))
                for name, each in changes.items()
            )
            say = " ".join(str(parts.get("say", "")).split())
            yield FormulaRule(moments, moment, self._declared, line[""], condition, texts, say)

    def _formula(self, written: Any, line: int, rule: Replaceable, moment: Any = None) -> Text:
        text = parsing.tidied(str(written).lower() if isinstance(written, bool) else str(written))
        names = Names(FormulaRule(rule, moment, self._declared, line, None), self._counters)
        try:
            tree = parsing.formula(text, names.spellings()) if not isinstance(written, list | dict) else Name(text)
        except BadInput as error:
            raise refusal(text[: parsing.LONGEST], self._path, line, str(error), getattr(error, "at", None)) from None
        return Text(text, tree, self._path, line)


def _is_plain(path: str, field: Field) -> bool:
    return path.count(".") == 1 and (field.type in (int, bool) or is_a(field.type, Choice)) and not field.reader


def _field(name: str, value: Any, given: dict[str, Any], about: str) -> Field:
    ends = {key(each): whole_number(own) for each, own in given.items()}
    widest = max(USUAL_RANGE, 10 * abs(value))
    low, high = ends.get("least", -widest if value < 0 else 0), ends.get("most", widest)
    about = about or f"a number of the ruleset's own, {name.replace('_', ' ')}"
    return Field("ruling", about, value, low or 0, high or 0, type=type(value))
