"""What one point of each stat is worth, or how far each ruling moves the answer."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from simcore.analyses import ladders
from simcore.analyses.ladders import CLIFF, DEAD
from simcore.analyses.sensitivity import readings
from simcore.engine.declare.records import Settings
from simcore.engine.declare.sweep import Sweep
from simcore.engine.run.options import Options
from simcore.engine.stats.estimates import provenance_of
from simcore.engine.stats.intervals import Estimate, Floats, z_for
from simcore.engine.stats.metrics import Measure, first_metric
from simcore.engine.stats.pairing import Paired, pair_groups
from simcore.engine.stats.rows import Rows, Tabular
from simcore.engine.stats.verdicts import verdicts
from simcore.support.errors import BadInput, Impossible

DEFAULT_TRIALS = 100_000


class SettingChange(NamedTuple):
    setting: str
    base: Any
    value: Any
    cell: Settings | None


class Steps(Tabular):
    """Every step away from a sweep's one cell, ranked by its effect on the first measure."""

    def __init__(self, sweep: Sweep, asked: Sequence[Measure], rulings: bool, options: Options) -> None:
        self.sweep, self.rulings, self.options = sweep, rulings, options.by_default(DEFAULT_TRIALS)
        self.sweeps = [sweep]
        self.measures = list(asked or first_metric(sweep.scenario.outcome))
        others = readings.of_rulings(sweep) if rulings else readings.of_stats(sweep)
        names = [each.name for each in self.measures]
        self.beside_the_point = [path for path in others if readings.cannot_move(sweep.fields[path], names)]
        """The rulings that only convert figures for other metrics."""
        others = {path: own for path, own in others.items() if path not in self.beside_the_point}
        moves = [(path, base, value) for path, (base, values) in others.items() for value in values]
        cells = sweep.adapted([{path: value} for path, _, value in moves])
        every = [SettingChange(*move, cell) for move, cell in zip(moves, cells, strict=True)]
        self.names = {(path, value): name for path, (_, own) in others.items() for value, name in own.items() if name}
        """Short words for the readings that are long to write, by setting and value."""
        self.untried = [path for path, (_, values) in others.items() if rulings and not values]
        """The rulings for which no other reading is known."""
        self.forbidden = {f"{step.setting}={step.value}": _why_not(sweep, step) for step in every if step.cell is None}
        """The steps that the rules do not allow, each with its reason."""
        self._steps = steps = [step for step in every if step.cell is not None]
        if not steps:
            kind = "ruling" if rulings else "stat"
            hint = "".join(f" To try {path}, give compare two values of it." for path in self.untried)
            raise BadInput(f"With these settings {sweep.scenario.name} depends on no {kind} that can be changed.{hint}")
        group, contrasts = [sweep.cells[0], *(step.cell for step in steps)], [(0, 1 + n) for n in range(len(steps))]
        self.paired = paired = pair_groups(sweep.scenario, [group], contrasts, self.measures, self.options, self._needs)
        self.played, self.cut_short = paired.total + sweep.searched, paired.played[0].cut_short()
        self.base = [part[0, 0] for part in paired.estimates]
        """The estimate, low and high of each measure before any step."""
        change, margin = paired.difference[:, 0], paired.error(z_for(len(steps)))[:, 0]
        self._verdicts = verdicts(change, margin, not paired.trials[0], self.measures)
        self._marks = np.full(change.shape, "", object)
        if not rulings:
            self._marks[self._dead(margin)] = DEAD
            self._marks[self._cliffs(steps, np.abs(change[:, 0])), 0] = CLIFF
        self.provenance = provenance_of([sweep], self.measures, self.options) | {
            "analysis": "sensitivity",
            "rulings": rulings,
            "base": {measure.name: float(value) for measure, value in zip(self.measures, self.base[0], strict=True)},
        }

    def _needs(self, first: Paired, most: int) -> Floats:
        """What may be a dead point is played to the end, since a single trial can show that it is none."""
        may_be_dead = (first.agreed[:, 0] & self._beside(first).any(axis=1)).any(axis=1, keepdims=True)
        return np.where(may_be_dead & (not self.rulings), most, first.for_equal_errors(most))

    def _beside(self, paired: Paired) -> Any:
        """Indexed [step, other, measure]: whether the other step is of the same setting, and does something."""
        settings = np.array([step.setting for step in self._steps])
        return (settings[:, None] == settings)[..., None] & (paired.difference[:, 0] != 0)

    def _after_each(self, z: float) -> Estimate:
        """A step with fewer trials than the base goes from there by its difference, which is surer than its odds.

        With a share r of the trials, that has r of the step's own variance and 1 - r of the difference's.
        """
        paired = self.paired
        (base, *_), (value, low, high) = zip(
            *((part[0, 0], part[1:, 0]) for part in paired.estimates_at(z)), strict=True
        )
        if (share := np.maximum(paired.pairs, 1) / max(paired.trials[0], 1)).min() == 1:
            return Estimate(value, low, high)
        with np.errstate(invalid="ignore"):
            down, up = (
                np.sqrt(share * own**2 + (1 - share) * paired.error(z)[:, 0] ** 2)
                for own in (value - low, high - value)
            )
        moved, least = (
            base + paired.difference[:, 0],
            [0 if each.is_probability else each.least for each in self.measures],
        )
        most = [each.most for each in self.measures]
        ends = zip((moved, moved - down, moved + up), (value, low, high), strict=True)
        return Estimate(*(np.where(share < 1, np.clip(new, least, most), own) for new, own in ends))

    def rows_at(self, z: float) -> Rows:
        """With intervals of `z` standard errors. The setting with the largest step comes first."""
        paired, trials = self.paired, int(self.paired.trials[0])
        change, error = paired.difference[:, 0], paired.error(z)[:, 0]
        value, low, high = (part.ravel() for part in self._after_each(z))
        labels = [(*step[:3], self.sweep.ruleset.name, each.name) for step in self._steps for each in self.measures]
        names = "setting", "base", "value", "rules", "metric"
        rows = Rows.labelled(names, labels) | {
            "estimate": value,
            "low": low,
            "high": high,
            "trials": paired.pairs.repeat(len(self.measures)),
            "method": ["simulate" if trials else "exact"] * len(labels),
            "difference": change.ravel(),
            "difference_low": (change - error).ravel(),
            "difference_high": (change + error).ravel(),
            "verdict": self._verdicts.ravel(),
            "mark": self._marks.ravel(),
        }
        settings = np.array([step.setting for step in self._steps])
        swings = np.array([np.fmax.reduce(np.abs(change[settings == each, 0])) for each in settings])
        return rows.in_order(np.argsort(-swings.repeat(len(self.measures)), kind="stable"))

    def idle(self, column: int) -> set[str]:
        """The settings of which no step changed a measure, exactly or in any trial played."""
        moved = {
            step.setting for step, own in zip(self._steps, self.paired.agreed[:, 0], strict=True) if not own[column]
        }
        return {step.setting for step in self._steps} - moved

    def _dead(self, margin: Floats) -> Any:
        """Trials that did not change show a dead point only beside a step of the same stat that does far more."""
        agreed, change = self.paired.agreed[:, 0], self.paired.difference[:, 0]
        if not self.paired.trials[0]:
            return agreed
        return agreed & (self._beside(self.paired) & ladders.is_dwarfed(margin[:, None], change, margin)).any(axis=1)

    def _cliffs(self, steps: list[SettingChange], sizes: Any) -> list[int]:
        """Only a large step can be a cliff, so only those have the points around them played."""
        size = ladders.scale(self.paired, 0, self.base[0][0])
        large = np.flatnonzero(sizes >= ladders.CLIFF_SIZE * size).tolist()
        if not large:
            return []
        rungs = range(-ladders.NEAR, ladders.NEAR + 2)
        around = [
            [ladders.stepped(self.sweep, {}, step.setting, min(step.base, step.value) + rung) for rung in rungs]
            for step in (steps[number] for number in large)
        ]
        climbed = ladders.climb(self.sweep, around, self.measures[:1], self.options, Paired.for_equal_errors)
        self.played += climbed.total
        changes, margins = climbed.difference[..., 0].T, climbed.error(z_for(len(steps)))[..., 0].T
        each_step = zip(large, changes, margins, strict=True)
        return [at for at, change, margin in each_step if ladders.is_cliff(ladders.NEAR, change, margin, size)]


def _why_not(sweep: Sweep, step: SettingChange) -> str:
    try:
        sweep.cell({step.setting: step.value})
    except Impossible as error:
        return str(error)
    return ""
