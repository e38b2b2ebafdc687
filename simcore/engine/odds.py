"""The answer to one question: tidy tables of estimates, with all that it takes to get them again."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simcore.engine.fields import Choice
from simcore.engine.metrics import Measure, measures, metric_named
from simcore.engine.options import Options
from simcore.engine.records import is_a
from simcore.engine.run import Run
from simcore.version import __version__

FORMAT_VERSION = 1
NOT_APPLICABLE = "not applicable"


class Grid(NamedTuple):
    """One measure's rows, as arrays over `Odds.dimensions`. Cells that are not applicable hold NaN."""

    estimate: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    trials: NDArray[np.int64]


class Odds:
    """One run for each ruleset, over the same swept values."""

    def __init__(self, runs: Sequence[Run], asked: Sequence[Measure] | None, options: Options) -> None:
        self.runs, self.options = runs, options
        self.scenario = runs[0].sweep.scenario
        self.axes = runs[0].sweep.axes
        """The values of each swept setting."""
        fields = self.scenario.outcome.fields
        every = measures(self.scenario.outcome, fields)
        self.warnings = [each for each in every if each.field.warning and self._happens(each)]
        """The warning metrics that happened, such as a trial that reached a turn cap."""
        self.asked = bool(asked)
        """Whether the user chose the metrics."""
        self.measures = list(asked or (each for each in every if not each.field.warning or each in self.warnings))

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each cell and metric: the swept settings, rules, metric, estimate, low, high, trials, method."""
        return self.estimates(self.measures)

    def estimates(self, wanted: Sequence[Measure]) -> pd.DataFrame:
        """Like `table`, for any measures of this scenario."""
        return pd.concat([self._estimates(run, wanted) for run in self.runs], ignore_index=True)

    @cached_property
    def dimensions(self) -> dict[str, list[Any]]:
        """All that really varies, in the table's order: the rulesets, then the swept settings."""
        every = {"rules": [run.sweep.ruleset.name for run in self.runs]} | self.axes
        return {name: values for name, values in every.items() if len(values) > 1}

    def grid(self, measure: Measure) -> Grid:
        rows, shape = self.estimates([measure]), [len(values) for values in self.dimensions.values()]
        return Grid(*(rows[column].to_numpy().reshape(shape) for column in Grid._fields))

    def distribution(self, metric: str) -> pd.DataFrame:
        """The probability of each value of a metric, and of at least that value, in each cell."""
        name = metric_named(self.scenario.outcome, metric)
        kind = self.scenario.outcome.fields[name].type
        frames = []
        for run in self.runs:
            cells, values, weights = run.bars(name)
            shares = pd.Series(weights / np.bincount(cells, weights)[cells])
            columns = self._cell_columns(run, np.array(run.sweep.positions)[cells])
            if is_a(kind, Choice):
                columns |= {"value": [str(kind(value)) for value in values], "probability": shares}
            else:
                at_least = shares[::-1].groupby(cells[::-1]).cumsum()[::-1].clip(upper=1)
                columns |= {"value": values, "probability": shares, "at_least": at_least}
            frames.append(pd.DataFrame(columns))
        return pd.concat(frames, ignore_index=True)

    @cached_property
    def not_applicable(self) -> pd.DataFrame:
        """The cells that the rules forbid, each with its `reason`."""
        frames = [
            pd.DataFrame(
                self._cell_columns(run, np.fromiter(run.sweep.impossible, int))
                | {"reason": list(run.sweep.impossible.values())}
            )
            for run in self.runs
        ]
        return pd.concat(frames, ignore_index=True)

    @cached_property
    def rulings(self) -> pd.DataFrame:
        """The rulings that the result depends on. One that is swept has a list as its value."""
        rows = [
            (run.sweep.ruleset.name, path.removeprefix("rules."), value, field.assumed, field.help)
            for run in self.runs
            for path, value in run.sweep.values.items()
            if (field := run.sweep.fields[path]).role == "ruling"
        ]
        return pd.DataFrame(rows, columns=["rules", "ruling", "value", "assumed", "meaning"])

    @cached_property
    def provenance(self) -> dict[str, Any]:
        """The request, and under `resolved` every setting, ruling and number that each ruleset's rows depend on."""
        options = self.options
        return {
            "format_version": FORMAT_VERSION,
            "version": __version__,
            "scenario": self.scenario.name,
            "rules": [run.sweep.ruleset.name for run in self.runs],
            "settings": {path: str(value) for path, value in self.runs[0].sweep.fixed.items()} | self.axes,
            "metrics": [measure.name for measure in self.measures],
            "method": options.method,
            "trials": None if options.precision or options.method == "exact" else options.trials,
            "precision": options.precision,
            "seed": options.seed,
            "resolved": {run.sweep.ruleset.name: run.sweep.values for run in self.runs},
        }

    def _happens(self, measure: Measure) -> bool:
        return any(run.bars(measure.metric).values.any() for run in self.runs)

    def _cell_columns(self, run: Run, positions: Any) -> dict[str, Any]:
        indices = np.unravel_index(positions, [len(values) for values in self.axes.values()]) if self.axes else ()
        columns = {
            path: pd.Index(values)[index] for (path, values), index in zip(self.axes.items(), indices, strict=True)
        }
        return columns | {"rules": pd.Index([run.sweep.ruleset.name]).repeat(len(positions))}

    def _estimates(self, run: Run, wanted: Sequence[Measure]) -> pd.DataFrame:
        size, possible = len(run.sweep), np.array(run.sweep.positions)
        numbers = np.full((3, size, len(wanted)), np.nan)
        for column, measure in enumerate(wanted):
            numbers[:, possible, column] = run.estimate(measure)
        trials, methods = np.zeros(size, np.int64), np.zeros(size, np.int64)
        trials[possible], methods[possible] = run.trials, 1 + (run.trials > 0)
        cell, metric = np.divmod(np.arange(size * len(wanted)), len(wanted))
        return pd.DataFrame(
            self._cell_columns(run, cell)
            | {"metric": pd.Index([measure.name for measure in wanted])[metric]}
            | dict(zip(("estimate", "low", "high"), numbers.reshape(3, -1), strict=True))
            | {"trials": trials[cell], "method": pd.Index([NOT_APPLICABLE, "exact", "simulate"])[methods[cell]]}
        )
