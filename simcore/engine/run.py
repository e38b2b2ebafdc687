"""Runs every cell of a sweep: exactly where asked or cheap, and otherwise by simulation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simcore.engine import intervals
from simcore.engine.histograms import Bars, Histograms
from simcore.engine.metrics import Measure
from simcore.engine.options import MOST_TRIALS, Options
from simcore.engine.runner import Runner
from simcore.engine.sweep import Sweep
from simcore.errors import BadInput

MOST_PATHS = 200_000_000
PILOT_TRIALS = 10_000
# A path costs about as much as this many trials, and 'auto' spends no more on exact odds than simulating would take.
TRIALS_PER_PATH = 4
AUTO_PATHS = (5_000, 2_000_000)


@dataclass(frozen=True)
class Run:
    sweep: Sweep
    histograms: Histograms
    trials: NDArray[np.int64]
    """The trials played in each of the sweep's possible cells; 0 where the odds are exact."""

    def bars(self, metric: str) -> Bars:
        return self.histograms.bars(list(self.sweep.scenario.outcome.fields).index(metric))

    def estimate(self, measure: Measure) -> intervals.Estimate:
        return intervals.estimate(measure, self.bars(measure.metric), self.trials)


def run(sweep: Sweep, measures: Sequence[Measure], options: Options) -> Run:
    scenario = sweep.scenario
    with Runner(scenario, sweep.cells, options.workers) as runner:
        histograms = runner.histograms()
        exact = np.zeros(len(sweep.cells), bool)
        if options.method == "exact":
            exact = runner.enumerate(MOST_PATHS, histograms, all_or_none=True)
            if not exact.all():
                raise BadInput(
                    f"With these settings {scenario.name} can go too many ways to work out exactly. "
                    "Use method 'auto' or 'simulate'."
                )
        elif options.method == "auto" and scenario.enumerable:
            exact = runner.enumerate(int(np.clip(options.trials // TRIALS_PER_PATH, *AUTO_PATHS)), histograms)
        trials = np.where(exact, 0, options.trials)
        if trials.any():
            if options.precision:
                trials = _sized_by_pilot(runner, sweep, ~exact, measures, options.precision, options.seed)
            if trials.sum(dtype=float) > MOST_TRIALS:
                raise BadInput(
                    f"This takes {trials.sum(dtype=float):,.0f} trials in all, and the limit is {MOST_TRIALS:,}. "
                    "Ask for fewer trials or cells, or for less precision."
                )
            runner.sample(trials, options.seed, histograms)
    return Run(sweep, histograms, trials)


def _sized_by_pilot(
    runner: Runner, sweep: Sweep, wanted: NDArray[np.bool_], measures: Sequence[Measure], precision: float, seed: int
) -> NDArray[np.int64]:
    """The trials that bring probabilities within `precision`, and means within that share of themselves (or of 1)."""
    pilot = Run(sweep, runner.histograms(), wanted * PILOT_TRIALS)
    # The pilot has streams of its own and is thrown away, so the size of a run cannot depend on how that run goes.
    runner.sample(pilot.trials, ~seed, pilot.histograms)
    spread = np.zeros(len(wanted))
    for measure in measures:
        mean, variance = intervals.moments(measure, pilot.bars(measure.metric), len(wanted))
        if measure.is_probability:
            worst = np.clip(0.5, *intervals.wilson(mean, np.full(len(wanted), float(PILOT_TRIALS))))
            spread = np.maximum(spread, worst * (1 - worst))
        else:
            spread = np.maximum(spread, variance / np.maximum(mean**2, 1))
    # A tenth more covers the pilot's own error; the second term is what an event that is never seen takes.
    precision = max(precision, 1e-12)
    needed = 1.1 * np.maximum(spread * (intervals.Z / precision) ** 2, intervals.Z**2 / precision)
    return np.where(wanted, np.ceil(needed.clip(1000, 1e18)), 0).astype(np.int64)
