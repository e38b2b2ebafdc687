"""Runs every cell of a sweep: exactly where asked or cheap, and otherwise by simulation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simcore.engine import intervals
from simcore.engine.histograms import Bars, Histograms
from simcore.engine.intervals import Floats
from simcore.engine.metrics import Measure
from simcore.engine.metrics import measures as read_measures
from simcore.engine.options import MOST_TRIALS, Options
from simcore.engine.runner import Ints, Runner
from simcore.engine.scenario import Scenario
from simcore.engine.sweep import Sweep
from simcore.errors import BadInput

MOST_PATHS = 200_000_000
PILOT_TRIALS = 10_000
# A path costs about as much as this many trials, and 'auto' spends no more on exact odds than simulating would take.
TRIALS_PER_PATH = 4
AUTO_PATHS = (5_000, 2_000_000)


@dataclass(frozen=True)
class Played:
    """What came of some cells of a scenario."""

    scenario: Scenario
    histograms: Histograms
    trials: Ints
    """The trials played in each cell; 0 where the odds are exact."""

    def bars(self, metric: str) -> Bars:
        return self.histograms.bars(list(self.scenario.outcome.fields).index(metric))

    def estimate(self, measure: Measure, z: float = intervals.Z) -> intervals.Estimate:
        return intervals.estimate(measure, self.bars(measure.metric), self.trials, z)

    def cut_short(self) -> dict[str, float]:
        """For each warning metric that happened, its meaning and its largest share of any cell's trials."""
        outcome = self.scenario.outcome
        warnings = read_measures(outcome, [name for name, field in outcome.fields.items() if field.warning])
        shares = {each.label: intervals.moments(each, self.bars(each.metric), len(self.trials))[0] for each in warnings}
        return {label: float(share.max()) for label, share in shares.items() if share.any()}

    def of(self, sweep: Sweep) -> "Run":
        return Run(self.scenario, self.histograms, self.trials, sweep)


@dataclass(frozen=True)
class Run(Played):
    """What came of a sweep's possible cells."""

    sweep: Sweep


def worst_of(*shares: dict[str, float]) -> dict[str, float]:
    """Several runs' `cut_short` as one."""
    return dict(sorted((pair for each in shares for pair in each.items()), key=lambda pair: pair[1]))


def run(sweep: Sweep, measures: Sequence[Measure], options: Options) -> Run:
    with Runner(sweep.scenario, sweep.cells, options) as runner:
        return play(runner, measures, options).of(sweep)


def play(runner: Runner, measures: Sequence[Measure], options: Options) -> Played:
    exact, histograms = exact_where_due(runner, options)
    trials = np.where(exact, 0, options.trials)
    if trials.any():
        if options.precision:
            pilot = sample(runner, ~exact * PILOT_TRIALS, options.fresh(0))
            trials = ~exact * trials_for(variability(pilot, measures), options.precision)
        worked_out, histograms = histograms, runner.sample(affordable(trials), options.seed)
        histograms.take(worked_out, exact)
    return Played(runner.scenario, histograms, trials)


def sample(runner: Runner, trials: Ints, options: Options) -> Played:
    return Played(runner.scenario, runner.sample(affordable(trials), options.seed), trials)


def exact_where_due(runner: Runner, options: Options) -> tuple[NDArray[np.bool_], Histograms]:
    """Which cells the method has worked out exactly, and their histograms."""
    if options.method == "exact":
        return runner.enumerate(MOST_PATHS, all_or_none=True)
    if options.method == "auto" and runner.scenario.enumerable:
        return runner.enumerate(int(np.clip(options.trials // TRIALS_PER_PATH, *AUTO_PATHS)))
    return np.zeros(len(runner.cells), bool), runner.histograms()


def affordable(trials: Ints, times: int = 1) -> Ints:
    if (total := times * trials.sum(dtype=float)) > MOST_TRIALS:
        raise BadInput(
            f"This takes {total:,.0f} trials in all, and the limit is {MOST_TRIALS:,}. "
            "Ask for fewer trials or cells, or for less precision."
        )
    return trials


def variability(pilot: Played, measures: Sequence[Measure]) -> Floats:
    """Each cell's largest variance: of a probability, or of a number as a share of its mean (or of 1).

    A pilot has streams of its own and is thrown away, so the size of a run cannot depend on how that run goes.
    """
    largest = np.zeros(len(pilot.trials))
    for measure in measures:
        mean, variance = intervals.moments(measure, pilot.bars(measure.metric), len(largest))
        if measure.is_probability:
            worst = np.clip(0.5, *intervals.wilson(mean, np.maximum(pilot.trials, 1.0)))
            largest = np.maximum(largest, worst * (1 - worst))
        else:
            largest = np.maximum(largest, variance / np.maximum(mean**2, 1))
    return largest


def trials_for(variance: Floats, precision: float) -> Ints:
    # A tenth more covers the pilot's own error; the second term is what an event that is never seen takes.
    precision = max(precision, 1e-12)
    needed = 1.1 * np.maximum(variance * (intervals.Z / precision) ** 2, intervals.Z**2 / precision)
    return np.ceil(needed.clip(1000, 1e18)).astype(np.int64)
