"""The other values that a sensitivity analysis tries for each stat or ruling."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from simcore.analyses import ladders
from simcore.engine.choose.choices import named_values, unset_value
from simcore.engine.declare.fields import Field
from simcore.engine.declare.records import is_series, series
from simcore.engine.declare.ruleset import built_in, built_in_names
from simcore.engine.declare.sweep import Sweep, used_values

SMALL = 3


class OtherValues(NamedTuple):
    base: Any
    values: dict[Any, str]
    """Each with a short name, if it is long to write."""


def of_stats(sweep: Sweep) -> dict[str, OtherValues]:
    stats = ladders.stats_of(sweep, sweep.cells[0])
    return {
        path: OtherValues(value, dict.fromkeys(_points(sweep.fields[path], value), "")) for path, value in stats.items()
    }


def of_rulings(sweep: Sweep) -> dict[str, OtherValues]:
    """Every ruling that matters in the sweep's cell, or each of its parts, even if it has no other reading."""
    return {
        path: OtherValues(value, _readings(sweep, path, value))
        for path, value in used_values(sweep.cells[0]).items()
        if _is_ruled(sweep, path)
    }


def cannot_move(field: Field, metrics: Sequence[str]) -> bool:
    return bool(field.only_for) and not any(each in metric for each in field.only_for for metric in metrics)


def _is_ruled(sweep: Sweep, path: str) -> bool:
    wholes = accumulate(path.split("."), lambda whole, part: f"{whole}.{part}")
    return any(sweep.fields[whole].role == "ruling" for whole in wholes if whole in sweep.fields)


def _points(field: Field, value: int) -> list[int]:
    return [other for other in (value - 1, value + 1) if field.low <= other <= field.high]


def _plausible(field: Field, value: int) -> list[int]:
    """From half to twice. A small number also has its neighbours, and 0."""
    near = (0, value - 1, value + 1, value + 2) if value <= SMALL else (value * 3 // 4, value * 3 // 2)
    return sorted({_within(field, other) for other in (value // 2, *near, 2 * value)})


def _within(field: Field, number: int) -> int:
    return min(max(number, field.low), field.high)


def _readings(sweep: Sweep, path: str, value: Any) -> dict[Any, str]:
    field = sweep.fields[path]
    plain: list[Any] = [*unset_value(field)]
    if field.among and not callable(field.among):
        names = field.advice if isinstance(field.advice, dict) else {}
        return {reading: names.get(reading, "") for reading in (*plain, *field.among) if reading != value}
    if type(value) is int:
        plain += _plausible(field, value)
    elif field.type is int:
        plain += [field.low]
    else:
        plain += named_values(field) or _in_other_rulesets(sweep, path, value)
    readings = dict.fromkeys(plain, "")
    if is_series(field.type) and isinstance(value, str) and value != "none":
        readings |= {"+".join(items): name for name, items in _rows(field, value.split("+")).items()}
    return {reading: name for reading, name in readings.items() if reading != value}


def _rows(field: Field, items: list[str]) -> dict[str, list[str]]:
    """An order of names has other orders. A row of numbers that no source gives is scaled, and shifted."""
    if field.table:
        half = len(items) // 2
        return {
            "first one last": items[1:] + items[:1],
            "second half first": items[half:] + items[:half],
            "reversed": items[::-1],
        }
    if field.assumed and series(field.type)[0] is int:
        ways = {
            "halved": (0.5, 0),
            "doubled": (2, 0),
            "each 1 less": (1, -1),
            "each 1 more": (1, 1),
            "each 2 more": (1, 2),
        }
        return {
            name: [str(_within(field, int(int(item) * factor) + step)) for item in items]
            for name, (factor, step) in ways.items()
        }
    return {}


def _in_other_rulesets(sweep: Sweep, path: str, value: Any) -> list[Any]:
    """What the built-in rulesets of the era make of a ruling, such as the boxes for each damage level."""
    found = {}
    for ruleset in map(built_in, built_in_names()):
        written: Any = ruleset.values if ruleset.era == sweep.ruleset.era else None
        for part in path.removeprefix("rules.").split("."):
            written = written.get(part) if isinstance(written, dict) else None
        written = "+".join(map(str, written)) if isinstance(written, list) else written
        if isinstance(written, str | int):
            cell = sweep.changed({path: written})
            found[used_values(cell).get(path) if cell else written] = written
    return [written for meaning, written in found.items() if meaning != value]
