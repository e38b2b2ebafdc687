"""Estimates and their 95% intervals, from histograms, for all cells at once."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.engine.histograms import Bars
from simcore.engine.metrics import Measure

Floats = NDArray[np.float64]

TAIL = 0.025
Z = NormalDist().inv_cdf(1 - TAIL)


class Estimate(NamedTuple):
    value: Floats
    low: Floats
    high: Floats


def z_for(comparisons: int) -> float:
    """The width, in standard errors, at which so many intervals all hold together 95% of the time (Bonferroni)."""
    return NormalDist().inv_cdf(1 - TAIL / max(comparisons, 1))


def estimate(measure: Measure, bars: Bars, trials: NDArray[np.int64], z: float = Z) -> Estimate:
    """A cell with 0 trials is exact, and its interval has no width."""
    n = np.maximum(trials, 1).astype(np.float64)
    if measure.quantile is not None:
        value, low, high = _quantile(bars, measure.quantile, n, z)
    else:
        value, variance = moments(measure, bars, len(trials))
        low, high = (
            wilson(value, n, z) if measure.is_probability else _mean_interval(value, variance, n, measure.field.low, z)
        )
    return Estimate(value, np.where(trials > 0, low, value), np.where(trials > 0, high, value))


def moments(measure: Measure, bars: Bars, cells: int) -> tuple[Floats, Floats]:
    """Each cell's mean and variance."""
    scores = measure.of(bars.values).astype(np.float64)
    total = np.bincount(bars.cells, bars.weights, cells).clip(min=np.finfo(float).tiny)
    mean = np.bincount(bars.cells, bars.weights * scores, cells) / total
    return mean, np.bincount(bars.cells, bars.weights * (scores - mean[bars.cells]) ** 2, cells) / total


def wilson(share: Floats, n: Floats, z: float = Z) -> tuple[Floats, Floats]:
    """Wilson's interval, widened to the exact bound where an event was never seen, or always."""
    centre = (share + z**2 / (2 * n)) / (1 + z**2 / n)
    half = z * np.sqrt(share * (1 - share) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    low = np.where(share == 1, np.minimum(centre - half, 1 - unseen(n)), centre - half)
    high = np.where(share == 0, np.maximum(centre + half, unseen(n)), centre + half)
    return np.where(share == 0, 0.0, low), np.where(share == 1, 1.0, high)


def unseen(n: Floats) -> Floats:
    """How likely something can be and still, at this confidence, not happen in n trials."""
    return -np.expm1(np.log(TAIL) / n)


def mean_error(variance: Floats, n: Floats) -> Floats:
    """Half the width of a mean's interval. It is never 0: trials that all agree do not show that all would."""
    freedom = np.maximum(n - 1, 1)
    t = Z + (Z**3 + Z) / (4 * freedom)  # Student's t to 4 digits from 200 trials on, without SciPy's slow import.
    if (few := (n > 1) & (n < 200)).any():
        from scipy.special import stdtrit

        t = np.where(few, stdtrit(freedom, 1 - TAIL), t)
    return np.maximum(t * np.sqrt(variance / freedom), unseen(n))


def paired_error(mean: Floats, squares: Floats, n: Floats) -> Floats:
    """Half the width of the interval for a mean of paired differences, given the sum of their squares.

    One made-up trial in each direction keeps it honest when few pairs differ (Bonett and Price).
    """
    return mean_error(np.maximum((squares + 2) / (n + 2) - (mean * n / (n + 2)) ** 2, 0), n)


def _mean_interval(mean: Floats, variance: Floats, n: Floats, lowest: int, z: float) -> tuple[Floats, Floats]:
    half = np.where(n > 1, mean_error(variance, n) * z / Z, np.nan)
    return np.maximum(mean - half, lowest), mean + half


def _quantile(bars: Bars, share: float, n: Floats, z: float) -> tuple[Floats, Floats, Floats]:
    """The least value with `share` of the weight at or below it; its interval lies between two order statistics."""
    total = np.bincount(bars.cells, bars.weights, len(n))
    running = np.cumsum(bars.weights / total[bars.cells])
    cells = np.arange(len(n))
    first, last = bars.cells.searchsorted(cells), bars.cells.searchsorted(cells, "right") - 1

    def at(level: Floats) -> Floats:
        # Each cell's shares add up to 1, so cell c spans (c, c + 1] of the running total.
        places = running.searchsorted(np.append(0, running)[first] + level - 1e-9).clip(first, last)
        return bars.values[places].astype(np.float64)

    low, high = wilson(np.full(len(n), share), n, z)
    return at(np.full(len(n), share)), at(low), at(high + 1 / n)
