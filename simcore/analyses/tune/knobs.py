"""The entries of a ruleset that a fix may change, and the values that each may take."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from simcore.analyses.tune.request import ANY
from simcore.engine.choose.choices import named_values, unset_value
from simcore.engine.declare.binding import bind, children, plain
from simcore.engine.declare.cells import distinct_of
from simcore.engine.declare.fields import Field
from simcore.engine.declare.records import Settings, is_series
from simcore.engine.declare.ruleset import Lookup, Ruleset
from simcore.engine.declare.sweep import Sweep, dotted, reason_under, spread
from simcore.support.errors import BadInput, unknown
from simcore.support.files import key, word

PRESETS = ("deckers", "decks", "hosts", "tactics")
"""These tables say who plays, and are no rules. They change only if they are named."""
MOST_VALUES = 80
MOST_GIVEN = 1000
OTHER_READING = math.log(1.5)
"""A ruling read another way is as large a change as a number made half as large again."""
OTHER_DICE = 3
"""A change to the dice reaches every test in the game, so it is larger than any other."""
_ROW = re.compile(r"[0-9]+(?:/[0-9]+)+")

Place = tuple[str, ...]
Changes = tuple[tuple[str, Any], ...]
"""Knobs' names with their new values, in order of name."""


@dataclass(frozen=True)
class Knob:
    place: Place
    """The keys that lead to it in the ruleset."""
    setting: str
    """What a scenario calls it, such as pattern.risk."""
    field: Field
    base: Any
    is_written: bool
    """A column that its row leaves at the default is no part of that rule, so it changes only if it is named."""
    values: tuple[Any, ...] = ()
    """In order, with the base among them."""

    @property
    def name(self) -> str:
        return ".".join(self.place)

    @property
    def is_number(self) -> bool:
        return all(type(each) is int for each in self.values)

    def size(self, value: Any) -> float:
        """About the log of the ratio, so that 40 to 30 is as large a change as 4 to 3."""
        old, new, size = _figures(self.base), _figures(value), OTHER_READING
        if old and len(old) == len(new):
            size = sum(abs(math.asinh(one) - math.asinh(other)) for one, other in zip(old, new, strict=True)) / len(old)
        return OTHER_DICE + size if self.field.rolls else size


def _figures(value: Any) -> list[int]:
    return [value] if type(value) is int else list(map(int, value.split("/"))) if _ROW.fullmatch(str(value)) else []


def changed(ruleset: Ruleset, knobs: Mapping[str, Knob], changes: Changes) -> Ruleset:
    def with_value(table: dict[str, Any], place: Place, value: Any) -> dict[str, Any]:
        return table | {place[0]: with_value(table[place[0]], place[1:], value) if place[1:] else value}

    values = ruleset.values
    for name, value in changes:
        values = with_value(values, knobs[name].place, value)
    return replace(ruleset, values=values)


def read_by(sweeps: Iterable[Sweep], *, asleep: bool = False) -> dict[str, Knob]:
    """What the cells take from their ruleset. `asleep` adds what would matter only after some other change."""
    found: dict[str, Knob] = {}
    for sweep in sweeps:
        given = dict.fromkeys([*sweep.fixed, *sweep.swept], "given")
        for name, field in sweep.scenario.settings.fields.items():
            for value in dict.fromkeys(distinct_of(sweep.cells, attrgetter(name))):
                for knob in _entries(sweep.ruleset.values, () if name == "rules" else None, name, field, value):
                    is_set = knob.setting in given or (name == "rules" and reason_under(knob.setting, given))
                    if not is_set and (asleep or not sweep.why_unused(knob.setting)):
                        found.setdefault(knob.name, knob)
    return found


def _entries(values: dict[str, Any], place: Place | None, setting: str, field: Field, value: Any) -> Iterator[Knob]:
    """`place` is where the ruleset holds this value, if it does."""
    is_looked_up = field.table or field.reader
    for row in (value if isinstance(value, tuple) else [value]) if is_looked_up else ():
        if own := _row_of(values, field, row):
            yield from _entries(values, own, setting, replace(field, table="", reader=None, type=type(row)), row)
    parts = children(field) if value is not None and not is_looked_up else {}
    written = None if place is None else _at(values, place)
    if place and not parts:
        base = written if _ROW.fullmatch(str(written)) else plain(field, value)
        yield Knob(place, setting, field, base, is_written=written is not None)
    spelt = {key(name): name for name in written} if isinstance(written, dict) else {}
    for at, (name, inner) in enumerate(parts.items()):
        part = value[at] if isinstance(value, tuple) else getattr(value, name)
        may_be_added = place and spelt and inner.help and not children(inner)
        inside = (*place, spelt.get(name, name)) if place is not None and (name in spelt or may_be_added) else None
        yield from _entries(values, inside, f"{setting}.{name}", inner, part)


def _at(values: Any, place: Place) -> Any:
    return _at(values.get(place[0]), place[1:]) if place else values


def _row_of(values: dict[str, Any], field: Field, row: Any) -> Place | None:
    """A field with a reader may not say which table its row is from. The row's name and its columns do."""
    name = str(getattr(row, "name", "")).partition(":")[0]
    for table in [field.table] if field.table else values:
        written = values[table].get(name) if isinstance(values[table], dict) else None
        if isinstance(row, Settings) and isinstance(written, dict) and {*map(key, written)} <= row.fields.keys():
            return table, name
    return None


def chosen(sweeps: Sequence[Sweep], vary: Mapping[str, Any], far: bool) -> dict[str, Knob]:
    """The knobs that `vary` names, or else all the rules', each with the values to try."""
    every, found = read_by(sweeps, asleep=True), {}
    if not vary:
        # A cap only stops a trial that would go on for ever, and a roll's time is only a guess.
        rules = (
            each
            for each in every.values()
            if each.is_written and each.place[0] not in PRESETS and not _is_no_rule(each)
        )
        found = {knob.name: replace(knob, values=_values(knob, far, named=False)) for knob in rules}
    for name, text in dotted(vary):
        knobs = _named(name, every, sweeps[0])
        for knob in knobs:
            if word(text) != ANY:
                found[knob.name] = replace(knob, values=_given(knob, text, sweeps[0].ruleset))
            elif knob.name not in found or len(knobs) == 1:
                found[knob.name] = replace(knob, values=_values(knob, far, named=name in _names(knob)))
        if all(len(found[knob.name].values) < 2 for knob in knobs):
            raise BadInput(f"There is no other value to try for {name}. List some, such as --vary {name}=a,b.")
    return {name: knob for name, knob in found.items() if len(knob.values) > 1}


def _is_no_rule(knob: Knob) -> bool:
    return bool(knob.field.only_for) or (knob.field.type is int and knob.field.assumed and knob.name.endswith("_cap"))


def _names(knob: Knob) -> tuple[str, ...]:
    return key(knob.name), f"rules.{key(knob.name)}", knob.setting


def _named(name: str, every: dict[str, Knob], sweep: Sweep) -> list[Knob]:
    """A name may be that of an entry, of a row or a table, or of a column, as pattern.risk is."""
    inside = [knob for knob in every.values() if any(own.startswith(f"{name}.") for own in _names(knob))]
    if found := [knob for knob in every.values() if name in _names(knob)] + [own for own in inside if own.is_written]:
        return found
    given = [*sweep.fixed, *sweep.swept]
    if name in given or f"rules.{name}" in given:
        raise BadInput(f"{name} is among the settings, which win over any ruleset. Leave it out of one or the other.")
    entries = [path for path, _ in dotted(sweep.ruleset.values)]
    if any(f"{each}.".startswith(f"{name.removeprefix('rules.')}.") for each in entries):
        raise BadInput(f"{name} would be ignored: these cells do not read it. Leave it out.")
    if name in sweep.fields:
        raise BadInput(f"{name} is a setting, and no part of a ruleset. To find a value for it, use simcore solve.")
    raise unknown("ruling, number or table", name, every)


def _given(knob: Knob, text: Any, ruleset: Ruleset) -> tuple[Any, ...]:
    written = spread(knob.name, text, Path()) or [text]
    if len(written) > MOST_GIVEN:
        raise BadInput(f"{knob.name} has {len(written):,} values to try. The limit is {MOST_GIVEN:,}: add a step.")
    values = [plain(knob.field, bind(knob.field, knob.name, each, {}, Lookup(ruleset))) for each in written]
    if _ROW.fullmatch(str(knob.base)):
        values = [each.replace("+", "/") for each in values]
    values = list(dict.fromkeys([knob.base, *values]))
    return tuple(sorted(values) if all(type(each) is int for each in values) else values)


def _values(knob: Knob, far: bool, named: bool) -> tuple[Any, ...]:
    """A word in a table says what a thing is, so it changes only if it is named outright."""
    field, base = knob.field, knob.base
    others: Iterable[Any] = ()
    if type(base) is int:
        return _numbers(field, base, far)
    if _ROW.fullmatch(str(base)) and is_series(field.type):
        steps = range(-4, 5) if far else range(-2, 3)
        rows = ([_stepped(field, each, step, far) for each in _figures(base)] for step in steps)
        others = ("/".join(map(str, row)) for row in rows)
    elif named or field.role == "ruling":
        if field.among and not callable(field.among):
            others = [*field.among, *unset_value(field)]
        else:
            others = named_values(field)
    return tuple(dict.fromkeys([base, *others]))


def _stepped(field: Field, number: int, step: int, far: bool) -> int:
    return min(max(number + step, field.low if far else min(number, 1)), field.high)


def _numbers(field: Field, base: int, far: bool) -> tuple[int, ...]:
    """From half to twice, or two either way, and never down to 0, which would switch a rule off."""
    low, high = min(base // 2, base - 2), max(2 * base, base + 2)
    low = max(low, 1) if base > 0 else low
    near = _round_numbers(max(low, field.low), min(high, field.high))
    wide = _round_numbers(
        max(0 if base > 0 else min(5 * base, base - 6), field.low), min(max(5 * base, base + 6), field.high)
    )
    return tuple(sorted({base, *near, *(wide if far else ())}))


def _round_numbers(low: int, high: int) -> range:
    step = next(
        size * 10**zeros for zeros in range(19) for size in (1, 5) if high - low <= MOST_VALUES * size * 10**zeros
    )
    return range(-(-low // step) * step, high + 1, step)
