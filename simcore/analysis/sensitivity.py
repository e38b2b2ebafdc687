"""What one point of each stat is worth, or how far each ruling moves the answer."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simcore.analysis import ladders
from simcore.analysis.comparison import verdicts
from simcore.engine.fields import Choice
from simcore.engine.intervals import Z, z_for
from simcore.engine.metrics import Measure, measures
from simcore.engine.odds import request
from simcore.engine.options import Options
from simcore.engine.pairing import pair_groups
from simcore.engine.records import Settings, is_a
from simcore.engine.ruleset import built_in_names, load_ruleset
from simcore.engine.sweep import Sweep, used_values
from simcore.errors import BadInput, Impossible

USUAL_TRIALS = 100_000
DEAD, CLIFF = "dead point", "cliff"


class Step(NamedTuple):
    setting: str
    base: Any
    value: Any
    cell: Settings | None


def headline(sweep: Sweep) -> list[Measure]:
    outcome = sweep.scenario.outcome
    return measures(outcome, list(outcome.fields)[:1])


class Sensitivity:
    """Every step away from a sweep's one cell, ranked by its effect on the first measure."""

    def __init__(self, sweep: Sweep, asked: Sequence[Measure], rulings: bool, options: Options) -> None:
        self.sweep, self.rulings, self.options = sweep, rulings, options.by_default(USUAL_TRIALS)
        self.measures = list(asked or headline(sweep))
        every = list(_rulings(sweep) if rulings else _stats(sweep))
        self.forbidden = {f"{step.setting}={step.value}": _why_not(sweep, step) for step in every if step.cell is None}
        """The steps that the rules do not allow, each with its reason."""
        steps = [step for step in every if step.cell is not None]
        if not steps:
            kind = "ruling" if rulings else "stat"
            raise BadInput(f"With these settings {sweep.scenario.name} depends on no {kind} that can be changed.")
        group, contrasts = [sweep.cells[0], *(step.cell for step in steps)], [(0, 1 + n) for n in range(len(steps))]
        self.paired = paired = pair_groups(sweep.scenario, [group], contrasts, self.measures, self.options)
        self.played, self.cut_short = paired.total, paired.played[0].cut_short()
        self.base = [part[0, 0] for part in paired.estimates]
        """The estimate, low and high of each measure before any step."""
        change, error, same = paired.difference[:, 0], paired.error[:, 0], paired.same[:, 0]
        marks = np.where(same & (not rulings), DEAD, "").astype(object)
        if not rulings:
            marks[self._cliffs(steps, np.abs(change[:, 0])), 0] = CLIFF
        columns = dict(zip(("estimate", "low", "high"), (part[1:, 0] for part in paired.estimates), strict=True))
        trials = int(paired.trials[0])
        table = pd.DataFrame(
            [(*step[:3], sweep.ruleset.name, measure.name) for step in steps for measure in self.measures],
            columns=["setting", "base", "value", "rules", "metric"],
        ).assign(
            **{name: values.ravel() for name, values in columns.items()},
            trials=trials,
            method="simulate" if trials else "exact",
            difference=change.ravel(),
            difference_low=(change - error).ravel(),
            difference_high=(change + error).ravel(),
            verdict=verdicts(change, error, same, self.measures, len(steps)).ravel(),
            mark=marks.ravel(),
        )
        swing = pd.Series(np.abs(change[:, 0]).repeat(len(self.measures))).groupby(table["setting"]).transform("max")
        self.table = table.iloc[np.argsort(-swing.to_numpy(), kind="stable")].reset_index(drop=True)
        self.provenance = request([sweep], self.measures, self.options) | {
            "analysis": "sensitivity",
            "rulings": rulings,
            "base": {measure.name: float(value) for measure, value in zip(self.measures, self.base[0], strict=True)},
        }

    def _cliffs(self, steps: list[Step], sizes: Any) -> list[int]:
        """Only a large step can be a cliff, so only those have the points around them played."""
        size = ladders.scale(self.measures[0], self.base[0][0])
        large = np.flatnonzero(sizes >= ladders.CLIFF_SIZE * size).tolist()
        if not large:
            return []
        rungs = range(-ladders.NEAR, ladders.NEAR + 2)
        around = [
            [ladders.stepped(self.sweep, {}, step.setting, min(step.base, step.value) + rung) for rung in rungs]
            for step in (steps[number] for number in large)
        ]
        climbed = ladders.climb(self.sweep, around, self.measures[:1], self.options)
        self.played += climbed.total
        changes, margins = climbed.difference[..., 0].T, climbed.error[..., 0].T * z_for(len(steps)) / Z
        return [
            n
            for n, *own in zip(large, changes, margins, strict=True)
            if ladders.is_cliff(ladders.NEAR, own[0], own[1], size)
        ]


def _points(sweep: Sweep, path: str, value: int) -> Iterator[Step]:
    others = [other for other in (value - 1, value + 1) if sweep.fields[path].low <= other <= sweep.fields[path].high]
    return (Step(path, value, other, sweep.changed({path: other})) for other in others)


def _why_not(sweep: Sweep, step: Step) -> str:
    try:
        sweep.cell({step.setting: step.value})
    except Impossible as error:
        return str(error)
    return ""


def _stats(sweep: Sweep) -> Iterator[Step]:
    for path, value in ladders.stats_of(sweep, sweep.cells[0]).items():
        yield from _points(sweep, path, value)


def _rulings(sweep: Sweep) -> Iterator[Step]:
    for path, value in used_values(sweep.cells[0]).items():
        if (field := sweep.fields[path]).role != "ruling":
            continue
        if type(value) is int:
            yield from _points(sweep, path, value)
        elif field.type is bool or is_a(field.type, Choice):
            readings = [False, True] if field.type is bool else map(str, field.type)
            yield from (Step(path, value, each, sweep.changed({path: each})) for each in readings if each != value)
        else:
            yield from _other_rulesets(sweep, path, value)


def _other_rulesets(sweep: Sweep, path: str, value: Any) -> Iterator[Step]:
    """A ruling that is a row, such as the boxes for each damage level, has the readings that other rulesets give it."""
    written = (load_ruleset(name).values.get(path.removeprefix("rules.")) for name in built_in_names())
    for reading in dict.fromkeys(each for each in written if isinstance(each, str)):
        cell = sweep.changed({path: reading})
        if cell is None or used_values(cell)[path] != value:
            yield Step(path, value, reading, cell)
