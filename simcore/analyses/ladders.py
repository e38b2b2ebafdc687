"""A stat walked one point at a time, and what makes a step a dead point or a cliff."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from simcore.engine.declare.records import Settings
from simcore.engine.declare.sweep import Sweep, used_values
from simcore.engine.run.options import Options
from simcore.engine.stats.intervals import Floats
from simcore.engine.stats.metrics import Measure
from simcore.engine.stats.pairing import Needs, Paired, pair_groups

DEAD, CLIFF = "dead point", "cliff"
CLIFF_SIZE = 0.1
"""A cliff moves a chance by this much, or an average by this share of itself."""
CLIFF_RATIO = 2
"""It is also this many times as large as any step near it."""
NEAR = 2
DEAD_SIZE = 0.1
"""A dead point changed no trial, and surely does less than this share of what the step beside it does."""


def stats_of(sweep: Sweep, cell: Settings) -> dict[str, int]:
    """The numbers that matter in a cell, other than the ruleset's and those that only tune a tactic."""
    return {
        path: value
        for path, value in used_values(cell).items()
        if type(value) is int
        and path in sweep.fields
        and not (path.startswith("rules.") or _tunes_a_tactic(sweep, path))
    }


def _tunes_a_tactic(sweep: Sweep, path: str) -> bool:
    field = sweep.fields[path]
    return field.chosen and field.type is int and "." in path


def stepped(sweep: Sweep, situation: Mapping[str, Any], path: str, value: int) -> Settings | None:
    """The cell with one number changed, or None if its range or the rules forbid that."""
    field = sweep.fields[path]
    return sweep.changed({**situation, path: value}) if field.low <= value <= field.high else None


def climb(
    sweep: Sweep,
    ladders: Sequence[Sequence[Settings | None]],
    measures: Sequence[Measure],
    options: Options,
    needs: Needs | None = None,
) -> Paired:
    """Contrast k is the step from rung k to rung k + 1."""
    steps = [(rung, rung + 1) for rung in range(len(ladders[0]) - 1)]
    return pair_groups(sweep.scenario, ladders, steps, measures, options, needs)


def scale(paired: Paired, column: int, value: Any) -> Any:
    """What a change is measured against: certainty for a chance, and for a number its size, or at least its unit."""
    return 1.0 if paired.measures[column].is_probability else np.maximum(np.abs(value), paired.units[column])


def is_dwarfed(margin: Floats, changes: Floats, margins: Floats) -> Any:
    """Whether a step of 0, give or take `margin`, is surely small beside other steps."""
    return margin <= DEAD_SIZE * (np.abs(changes) - margins)


def is_cliff(step: int, changes: Floats, margins: Floats, size: float) -> bool:
    """Judged at the cautious end of every margin. A step with nothing known on one side is not judged."""
    sizes = np.abs(changes)
    sides = [(sizes + margins)[near] for near in (slice(max(step - NEAR, 0), step), slice(step + 1, step + 1 + NEAR))]
    if any(np.isnan(side).all() for side in sides):
        return False
    least = sizes[step] - margins[step]
    return bool(least >= CLIFF_SIZE * size and least >= CLIFF_RATIO * np.nanmax(np.concatenate(sides)))
