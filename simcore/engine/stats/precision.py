"""How many trials a precision takes: so many points on a chance, and that share of an average."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.engine.run.heats import Stream, heat
from simcore.engine.run.histograms import Bars
from simcore.engine.run.options import DEFAULT_TRIALS, Options
from simcore.engine.run.runner import Ints
from simcore.engine.stats import intervals
from simcore.engine.stats.intervals import Floats, Z
from simcore.engine.stats.metrics import Measure

Mask = NDArray[np.bool_]

PILOT_TRIALS = 10_000
LONGEST_PILOT = 100_000_000
WITNESSES = 100
"""A pilot grows until an average's variance rests on this many trials."""
INCIDENTAL = 2.5, 50
"""The most relative variance that is paid for in a metric that nobody named: at a fine precision, and at a coarse."""


class Need(NamedTuple):
    """What a pilot says of each cell."""

    variance: Floats
    """Of a chance, or of an average as a share of itself."""
    unsettled: Mask
    """Whether a longer pilot would say more."""


def greatest(needs: list[Need]) -> Need:
    return Need(np.max([each.variance for each in needs], axis=0), np.any([each.unsettled for each in needs], axis=0))


def sized(cells: Mask, options: Options, pilot: Callable[[Ints, int], Need]) -> Ints:
    """The trials for each of `cells`. `pilot` plays some trials of each on a seed.

    A pilot has streams of its own and is thrown away, so the size of a run cannot depend on how that run goes.
    """
    trials, size = cells * np.int64(options.trials), PILOT_TRIALS
    while options.precision and cells.any():
        need = pilot(cells * np.int64(size), heat(options, Stream.PILOT).seed)
        fewest = 1000 if size == PILOT_TRIALS else size
        trials = np.where(cells, _trials_for(need.variance, options.precision).clip(fewest), trials)
        cells, size = cells & need.unsettled, size * 10
    return trials


def need_of(measure: Measure, bars: Bars, trials: Ints, precision: float) -> Need:
    n, settled = np.maximum(trials, 1.0), np.zeros(len(trials), bool)
    if measure.is_probability:
        worst = np.clip(0.5, *intervals.wilson(intervals.means(measure, bars, len(n)), n))
        return Need(worst * (1 - worst), settled)
    seen = (intervals.squared_deviations if measure.is_spread else intervals.spread)(measure, bars, trials)
    doubt = Z * np.sqrt(seen.variance / n)
    size = np.abs(seen.mean)
    # No number of trials finds a share of 0, so an average that may be 0 is measured against its own spread.
    clear = size > 2 * doubt
    variance = np.divide(seen.variance, size * (size - doubt), out=np.sign(seen.variance), where=clear)
    variance *= 1 + 1 / np.sqrt(np.maximum(seen.witnesses, 1))
    variance /= 4 if measure.is_spread else 1  # A root has half the relative error of its square.
    # The interval's allowance for the farthest value shrinks with the trials, and not with their root.
    variance += precision * np.divide(seen.most - seen.least, size, out=np.zeros(len(n)), where=clear)
    if measure.incidental or measure.quantile:
        most = np.clip(2 * DEFAULT_TRIALS * (precision / Z) ** 2, *INCIDENTAL)
        share = measure.quantile or 0
        return Need(np.maximum(variance * (clear & (variance <= most)), share * (1 - share)), settled)
    rare = (seen.witnesses > 0) & (seen.witnesses < WITNESSES)
    unknown = (seen.witnesses == 0) | ~clear
    return Need(variance, (rare & (n < LONGEST_PILOT)) | (unknown & (n < DEFAULT_TRIALS)))


def _trials_for(variance: Floats, precision: float) -> Ints:
    # A tenth more covers the pilot's own error; the second term is what an event that is never seen takes.
    precision = max(precision, 1e-12)
    needed = 1.1 * np.maximum(variance * (Z / precision) ** 2, Z**2 / precision)
    return np.ceil(needed.clip(max=1e18)).astype(np.int64)
