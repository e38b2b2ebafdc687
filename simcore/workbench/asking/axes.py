"""The values that a chart runs across, for any control that becomes its axis."""

from itertools import islice
from typing import Any

from simcore.engine.choose.choices import named_values
from simcore.engine.declare.binding import whole_number
from simcore.reporting.digits import typed
from simcore.support.errors import BadInput, about
from simcore.support.files import key
from simcore.workbench.asking.form import values_in
from simcore.workbench.situation import Situation

POINTS = 9


def value_now(situation: Situation, path: str) -> str:
    return typed(situation.runnable.settings.get(path) or values_in(situation.sweep).get(path, ""))


def points(situation: Situation, name: str) -> Any:
    """Every word, or some numbers around the present one."""
    path, sweeps = key(name), situation.sweeps
    with about("across"):
        if lacking := [sweep for sweep in sweeps if path not in sweep.fields]:
            raise lacking[0].fields.refusal(path)
    field, now = sweeps[0].fields[path], value_now(situation, path)
    if path in sweeps[0].swept:
        return situation.runnable.settings[path]
    if field.type is int:
        middle = whole_number(now) or 0
        step = max(1, abs(middle) // POINTS)
        near = (middle + step * offset for offset in sorted(range(-POINTS, POINTS), key=abs))
        numbers = sorted(islice((each for each in near if field.low <= each <= field.high), POINTS))
        return (
            range(numbers[0], numbers[-1] + 1, step)
            if numbers
            else range(field.low, min(field.high, field.low + POINTS) + 1)
        )
    first, *others = (list(map(typed, named_values(sweep.fields[path], sweep.ruleset))) for sweep in sweeps)
    if words := [each for each in first if all(each in own for own in others)]:
        return list(dict.fromkeys([*words, now]))
    raise BadInput(
        f"A chart cannot run across {path}, which is free text. Pick a number or a choice.", setting="across"
    )


def first_stat(situation: Situation) -> str | None:
    """A setting worth a curve: the first stat in use, or failing that the first preset."""
    used = {
        path: field
        for path, field in situation.fields.items()
        if not path.startswith("rules.")
        and all(path in sweep.fields and not sweep.why_unused(path) for sweep in situation.sweeps)
    }
    values = values_in(situation.sweep)
    # One that stands at its lowest, such as the number of visits, is an option that nobody has taken.
    stats = [path for path, each in used.items() if each.better and (whole_number(values.get(path)) or 0) > each.low]
    stats.sort(key=lambda path: (used[path].better != "higher", "." in path))
    presets = [path for path, each in used.items() if named_values(each, situation.sweep.ruleset)]
    return next((path for path in (*stats, *presets) if values.get(path) != "none"), None)
