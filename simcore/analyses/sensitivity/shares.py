"""Sobol indices: the share of an answer's variation, over ranges of settings, that is due to each."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from simcore.analyses import ladders
from simcore.engine.declare.sweep import Sweep
from simcore.engine.run.heats import Stream, heat
from simcore.engine.run.options import Options
from simcore.engine.run.runner import Runner
from simcore.engine.stats.estimates import provenance_of
from simcore.engine.stats.intervals import TAIL, Floats, Z
from simcore.engine.stats.metrics import Measure, first_metric, formulas_of
from simcore.engine.stats.played import play, worst_of
from simcore.engine.stats.rows import Rows, Tabular
from simcore.support.errors import BadInput, Impossible
from simcore.support.progress import task

DEFAULT_TRIALS = 1_000
REPEATS = 8
"""Independent designs, each on streams of its own. Their spread gives intervals that cover both kinds of luck."""
POINTS = 256
MANY_SETTINGS = 8
"""A design takes a cell for each point and setting, so beyond this many it has fewer points."""
REACH = 2
"""Without ranges, every stat that is meant to help or hinder goes this far each way."""


class Shares(Tabular):
    """`ranges` vary independently, each value as likely as the next, around the sweep's fixed settings."""

    def __init__(self, sweep: Sweep, ranges: dict[str, list[Any]], asked: Sequence[Measure], options: Options) -> None:
        self.sweep, self.options = sweep, options.by_default(DEFAULT_TRIALS)
        self.sweeps = [sweep]
        self.measures = list(asked or first_metric(sweep.scenario.outcome))
        self.ranges = ranges or _default_ranges(sweep)
        if len(self.ranges) < 2:
            raise BadInput("Global sensitivity shares the variation out among settings. Give a range for two or more.")
        self.played, self.varies, self.cut_short = 0, False, worst_of()
        self.points = POINTS if len(self.ranges) <= MANY_SETTINGS else POINTS // 4
        (total, alone), (total_error, alone_error) = self._repeated()
        labels = [(path, sweep.ruleset.name, measure.name) for measure in self.measures for path in self.ranges]
        rows = Rows.labelled(("setting", "rules", "metric"), labels)
        for names, value, half in (
            (("estimate", "low", "high"), total, total_error),
            (("alone", "alone_low", "alone_high"), alone, alone_error),
        ):
            ends = zip(names, (value, value - half, value + half), strict=True)
            rows |= {name: column.ravel().clip(0, 1) for name, column in ends}
        order = np.argsort(-total, axis=1, kind="stable") + len(self.ranges) * np.arange(len(self.measures))[:, None]
        rows |= {"trials": [self.played] * len(labels), "method": ["sobol"] * len(labels)}
        self._rows = rows.in_order(order.ravel())
        """`estimate` is the total index, which counts a setting's interplay with others; `alone` is first-order."""
        self.provenance = provenance_of([sweep], self.measures, self.options)
        self.provenance |= {"analysis": "sensitivity", "global": True}
        self.provenance["settings"] |= self.ranges
        self.provenance["resolved"] = {sweep.ruleset.name: sweep.values | self.ranges}

    def rows_at(self, z: float) -> Rows:
        """With its intervals stretched to `z` standard errors."""
        value, *ends = (np.array(self._rows[name]) for name in ("estimate", "low", "high"))
        low, high = (end if z == Z else value + (end - value) * z / Z for end in ends)
        return self._rows | {"low": low, "high": high}

    def _repeated(self) -> tuple[Floats, Floats]:
        """The indices over all the designs, and half the width of their intervals."""
        from scipy.special import stdtrit

        repeats = []
        with task("Sensitivity", REPEATS, "designs") as designs:
            for repeat in range(REPEATS):
                repeats.append(_variances(*self._design(repeat)))
                designs.advance()
        parts, whole = map(np.array, zip(*repeats, strict=True))

        def error(by_design: Floats) -> Floats:
            return stdtrit(REPEATS - 1, 1 - TAIL) * np.std(by_design, axis=0, ddof=1) / REPEATS**0.5

        mean = whole.mean(axis=0)
        share = np.divide(parts.mean(axis=0), mean, out=np.zeros(parts.shape[1:]), where=mean > 0)
        # Where the trials do not show that there is any variation, they do not bound a share of it (after Fieller).
        least, unknown = mean - error(whole), np.full(share.shape, np.inf if self.played else 0.0)
        return share, np.divide(error(parts - share * whole[:, None]), least, out=unknown, where=least > 0)

    def _design(self, repeat: int) -> tuple[Floats, Floats]:
        """One design's outputs twice, on independent halves of the trials, each indexed [sample, measure, point]."""
        from scipy import stats

        count, half = len(self.ranges), replace(self.options, trials=(self.options.trials + 1) // 2)
        points = stats.qmc.Sobol(2 * count, seed=np.random.default_rng([self.options.seed, repeat])).random(self.points)
        first, second = (
            (points.reshape(self.points, 2, count) * list(map(len, self.ranges.values()))).astype(int).swapaxes(0, 1)
        )
        mixed = np.where(np.eye(count, dtype=bool)[:, None], second, first)
        # The design is laid out here, and not by SciPy, so that a cell that comes up many times is played once.
        cells, places = np.unique(np.concatenate([first, second, *mixed]), axis=0, return_inverse=True)
        settings = [self._cell(row) for row in cells.tolist()]
        with Runner(self.sweep.scenario, settings, half, formulas_of(self.measures)) as runner:
            halves = [play(runner, self.measures, heat(half, Stream.SOBOL_FIRST_HALF, repeat))]
            if halves[0].trials.any():
                halves.append(play(runner, self.measures, heat(half, Stream.SOBOL_SECOND_HALF, repeat)))
        self.played += sum(int(each.trials.sum()) for each in halves)
        self.cut_short = worst_of(self.cut_short, *(each.cut_short() for each in halves))
        values = np.array([[each.estimate(measure).value for measure in self.measures] for each in halves])
        self.varies |= bool(np.ptp(values[:, 0], axis=1).any())
        outputs = values[..., places.ravel()].reshape(*values.shape[:2], -1, self.points).swapaxes(1, 2)
        return outputs[0], outputs[-1]

    def _cell(self, row: list[int]) -> Any:
        changes = {path: values[index] for (path, values), index in zip(self.ranges.items(), row, strict=True)}
        try:
            return self.sweep.cell(changes)
        except Impossible as error:
            raise BadInput(f"{error} Global sensitivity needs ranges in which every combination is allowed.") from None


def _variances(one: Floats, other: Floats) -> tuple[Floats, Floats]:
    """The parts of the variance, indexed [total or first-order, measure, setting], and the whole, [measure, 1].

    These are Saltelli's estimators, with each product taken across the two halves so that the dice's noise drops out.
    """
    # Taking off one output first leaves exactly 0 where nothing varies.
    one, other = (each - each[0, :, :1] for each in (one, other))
    one, other = (each - each[:2].mean(axis=(0, 2))[:, None] for each in (one, other))
    step, other_step = one[2:] - one[0], other[2:] - other[0]
    parts = np.mean([step * other_step, one[1] * other_step + other[1] * step], axis=-1) / 2
    return parts.swapaxes(1, 2), (one[:2] * other[:2]).mean(axis=(0, 2))[:, None]


def _default_ranges(sweep: Sweep) -> dict[str, list[Any]]:
    return {
        path: [each for each in range(value - REACH, value + REACH + 1) if ladders.stepped(sweep, {}, path, each)]
        for path, value in ladders.stats_of(sweep, sweep.cells[0]).items()
        if sweep.fields[path].better
    }
