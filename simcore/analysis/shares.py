"""Sobol indices: the share of an answer's variation, over ranges of settings, that is due to each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from simcore.analysis import ladders
from simcore.analysis.sensitivity import headline
from simcore.engine.intervals import TAIL, Floats
from simcore.engine.metrics import Measure
from simcore.engine.odds import request
from simcore.engine.options import Options
from simcore.engine.progress import progress_bar
from simcore.engine.run import play, worst_of
from simcore.engine.runner import Runner
from simcore.engine.sweep import Sweep
from simcore.errors import BadInput, Impossible

USUAL_TRIALS = 1_000
REPEATS = 8
"""Independent designs, each on streams of its own. Their spread gives intervals that cover both kinds of luck."""
POINTS = 256
MANY_SETTINGS = 8
"""A design takes a cell for each point and setting, so beyond this many it has fewer points."""
REACH = 2
"""Without ranges, every stat that is meant to help or hinder goes this far each way."""


class Shares:
    """`ranges` vary independently, each value as likely as the next, around the sweep's fixed settings."""

    def __init__(self, sweep: Sweep, ranges: dict[str, list[Any]], asked: Sequence[Measure], options: Options) -> None:
        self.sweep, self.options = sweep, options.by_default(USUAL_TRIALS)
        self.measures = list(asked or headline(sweep))
        self.ranges = ranges or _usual_ranges(sweep)
        if len(self.ranges) < 2:
            raise BadInput("Global sensitivity shares the variation out among settings. Give a range for two or more.")
        self.played, self.varies, self.cut_short = 0, False, worst_of()
        self.points = POINTS if len(self.ranges) <= MANY_SETTINGS else POINTS // 4
        mean, error = self._repeated()
        (total, alone), (total_error, alone_error) = mean, error
        table = pd.DataFrame(
            [(path, sweep.ruleset.name, measure.name) for measure in self.measures for path in self.ranges],
            columns=["setting", "rules", "metric"],
        )
        for names, value, half in (
            (("estimate", "low", "high"), total, total_error),
            (("alone", "alone_low", "alone_high"), alone, alone_error),
        ):
            for name, column in zip(names, (value, value - half, value + half), strict=True):
                table[name] = column.ravel().clip(0, 1)
        order = np.argsort(-total, axis=1, kind="stable") + len(self.ranges) * np.arange(len(self.measures))[:, None]
        self.table = table.iloc[order.ravel()].reset_index(drop=True).assign(trials=self.played, method="sobol")
        """`estimate` is the total index, which counts a setting's interplay with others; `alone` is first-order."""
        self.provenance: dict[str, Any] = request([sweep], self.measures, self.options) | {
            "analysis": "sensitivity",
            "global": True,
        }
        self.provenance["settings"] |= self.ranges
        self.provenance["resolved"] = {sweep.ruleset.name: sweep.values | self.ranges}

    def _repeated(self) -> tuple[Floats, Floats]:
        """The mean of the designs' indices, and half the width of its interval."""
        from scipy.special import stdtrit

        repeats = []
        with progress_bar(self.sweep.scenario.name, REPEATS, "designs") as advance:
            for repeat in range(REPEATS):
                repeats.append(self._indices(repeat))
                advance(1)
        return np.mean(repeats, axis=0), stdtrit(REPEATS - 1, 1 - TAIL) * np.std(repeats, axis=0, ddof=1) / REPEATS**0.5

    def _indices(self, repeat: int) -> Floats:
        """Indexed [total or first-order, measure, setting]."""
        from scipy import stats

        options, count = self.options.fresh(1 + repeat), len(self.ranges)
        points = stats.qmc.Sobol(2 * count, seed=np.random.default_rng([self.options.seed, repeat])).random(self.points)
        first, second = (
            (points.reshape(self.points, 2, count) * list(map(len, self.ranges.values()))).astype(int).swapaxes(0, 1)
        )
        mixed = np.where(np.eye(count, dtype=bool)[:, None], second, first)
        # The design is laid out here, and not by SciPy, so that a cell that comes up many times is played once.
        cells, places = np.unique(np.concatenate([first, second, *mixed]), axis=0, return_inverse=True)
        with Runner(self.sweep.scenario, [self._cell(row) for row in cells.tolist()], options) as runner:
            played = play(runner, self.measures, options)
        self.played += int(played.trials.sum())
        self.cut_short = worst_of(self.cut_short, played.cut_short())
        values = np.array([played.estimate(measure).value for measure in self.measures])
        self.varies |= bool(np.ptp(values[0]) > 0)
        outputs = values[:, places.ravel()].reshape(len(values), -1, self.points).swapaxes(0, 1)
        with np.errstate(invalid="ignore"):
            found = stats.sobol_indices(func={"f_A": outputs[0], "f_B": outputs[1], "f_AB": outputs[2:]}, n=self.points)
        return np.nan_to_num(np.reshape([found.total_order, found.first_order], (2, len(values), count)))

    def _cell(self, row: list[int]) -> Any:
        changes = {path: values[index] for (path, values), index in zip(self.ranges.items(), row, strict=True)}
        try:
            return self.sweep.cell(changes)
        except Impossible as error:
            raise BadInput(f"{error} Global sensitivity needs ranges in which every combination is allowed.") from None


def _usual_ranges(sweep: Sweep) -> dict[str, list[Any]]:
    return {
        path: [each for each in range(value - REACH, value + REACH + 1) if ladders.stepped(sweep, {}, path, each)]
        for path, value in ladders.stats_of(sweep, sweep.cells[0]).items()
        if sweep.fields[path].better
    }
