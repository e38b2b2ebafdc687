"""What a programmer would write without simcore: NumPy over the live trials, and plain Numba.

Each plays one case, and returns a histogram of each metric that does not follow from the others.
NumPy is timed with the dice that it comes with, and with simcore's own way of rolling written in NumPy.
"""

from collections import defaultdict
from functools import cache

import numpy as np
from numba import njit

from simcore.dice.odds import Roll, chances

BLOCK = 100_000  # NumPy is fastest on arrays that stay in the cache.
THIRD = 1 / 3
BINS = 64


class Binomials:
    def __init__(self):
        self.random = np.random.default_rng(1)

    def hits(self, pool, n):
        return self.random.binomial(pool, THIRD, n)

    def net_hits(self, pool, opposing, n):
        return np.maximum(self.hits(pool, n) - self.hits(opposing, n), 0)

    def successes(self, pool, tn, n):
        return self.random.binomial(pool, (7 - tn) / 6, n)

    def d6(self, n):
        return self.random.integers(1, 7, n, np.int16)


class Tables(Binomials):
    """Sixteen random bits look up a result, and more are drawn where they straddle two."""

    @staticmethod
    @cache
    def table(*roll):
        cumulative = chances(*roll).cumsum()[:-1] * 2**16
        low, high = (cumulative.searchsorted(np.arange(2**16) + edge, "right") for edge in (0, 1))
        return np.where(low == high, low, -1).astype(np.int8), cumulative

    def draw(self, n, *roll):
        guide, cumulative = self.table(*roll)
        bits = self.random.bit_generator.random_raw(n // 4 + 1).view(np.uint16)[:n]
        results = guide.take(bits)
        unsure = np.flatnonzero(results < 0)
        results[unsure] = cumulative.searchsorted(bits[unsure] + self.random.random(len(unsure)), "right")
        return results

    def hits(self, pool, n):
        return self.draw(n, Roll.HITS, pool, 0)

    def net_hits(self, pool, opposing, n):
        return self.draw(n, Roll.NET_HITS, pool, opposing)

    def successes(self, pool, tn, n):
        return self.draw(n, Roll.SUCCESSES, pool, tn)

    def d6(self, n):
        return self.draw(n, Roll.TOTAL, 1, 6)


def blocks(play):
    def run(trials, *case, kind):
        dice, counts = kind(), defaultdict(lambda: np.zeros(BINS, int))
        for _ in range(trials // BLOCK):
            play(dice, BLOCK, counts, *case)
        return counts

    return run


def count_flags(counts, **metrics):
    for name, flags in metrics.items():
        counts[name][:2] += len(flags) - (yes := np.count_nonzero(flags)), yes


@blocks
def ransack_numpy(dice, n, counts, pool, rating, sneak_pool):
    found, overwatch, spotted = np.zeros(n, np.int8), np.zeros(n, np.int8), np.zeros(n, bool)
    actions = 0
    while live := len(found):
        actions += 1
        found += dice.net_hits(pool, rating, live)
        noticed = dice.net_hits(2 * rating, sneak_pool, live)
        overwatch += noticed + dice.d6(live)
        spotted |= noticed > 0
        over = (found >= 3 * rating) | (overwatch >= 40)
        ended, going = np.flatnonzero(over), np.flatnonzero(~over)
        score = overwatch.take(ended)
        counts["actions"][actions] += len(ended)
        counts["overwatch"] += np.bincount(score, minlength=BINS)
        count_flags(counts, success=found.take(ended) >= 3 * rating, spotted=spotted.take(ended), converged=score >= 40)
        found, overwatch, spotted = found.take(going), overwatch.take(going), spotted.take(going)


@njit
def ransack_numba(trials, pool, rating, sneak_pool):
    counts = np.zeros((5, BINS), np.int64)
    for _ in range(trials):
        found = overwatch = actions = spotted = 0
        while found < 3 * rating and overwatch < 40:
            found += max(np.random.binomial(pool, THIRD) - np.random.binomial(rating, THIRD), 0)
            noticed = max(np.random.binomial(2 * rating, THIRD) - np.random.binomial(sneak_pool, THIRD), 0)
            overwatch += noticed + np.random.randint(1, 7)
            spotted |= noticed > 0
            actions += 1
        for row, value in enumerate((actions, overwatch, int(found >= 3 * rating), spotted, int(overwatch >= 40))):
            counts[row, value] += 1
    return {name: counts[row] for row, name in enumerate(("actions", "overwatch", "success", "spotted", "converged"))}


@blocks
def node_search_numpy(dice, n, counts, first, needed, risk, defense):
    hits, catches = np.zeros(n, np.int8), np.zeros(n, np.int8)
    for rolls, pool in enumerate(range(first, 0, -1), 1):
        live = len(hits)
        hits += dice.hits(pool, live)
        catches += dice.net_hits(risk, defense, live) > 0
        over = hits >= (needed if pool > 1 else 0)
        ended, going = np.flatnonzero(over), np.flatnonzero(~over)
        success, caught = hits.take(ended) >= needed, catches.take(ended)
        counts["rolls"][rolls] += len(ended)
        counts["catches"] += np.bincount(caught, minlength=BINS)
        count_flags(counts, success=success, unnoticed=success & (caught == 0))
        hits, catches = hits.take(going), catches.take(going)


@njit
def node_search_numba(trials, first, needed, risk, defense):
    counts = np.zeros((4, BINS), np.int64)
    for _ in range(trials):
        hits = rolls = catches = 0
        while hits < needed and rolls < first:
            hits += np.random.binomial(first - rolls, THIRD)
            catches += np.random.binomial(risk, THIRD) > np.random.binomial(defense, THIRD)
            rolls += 1
        for row, value in enumerate((rolls, catches, int(hits >= needed), int(hits >= needed and catches == 0))):
            counts[row, value] += 1
    return {name: counts[row] for row, name in enumerate(("rolls", "catches", "success", "unnoticed"))}


@blocks
def tally_numpy(dice, n, counts):
    counts["tally"] += np.bincount(sum(dice.successes(rating, 5, n) for rating in (5, 5, 7, 7)), minlength=BINS)


@njit
def tally_numba(trials):
    counts = np.zeros(BINS, np.int64)
    for _ in range(trials):
        tally = 0
        for rating in (5, 5, 7, 7):
            tally += np.random.binomial(rating, THIRD)
        counts[tally] += 1
    return {"tally": counts}


@blocks
def log_trace_numpy(dice, n, counts):
    counts["successes"] += np.bincount(dice.successes(8, 6, n), minlength=BINS)


@njit
def log_trace_numba(trials):
    counts = np.zeros(BINS, np.int64)
    for _ in range(trials):
        counts[np.random.binomial(8, 1 / 6)] += 1
    return {"successes": counts}


@njit
def words(count):
    """SplitMix64 and nothing else: the floor. The rotation keeps the compiler from vectorizing what a kernel cannot."""
    state = total = np.uint64(0)
    for _ in range(count):
        state += np.uint64(0x9E3779B97F4A7C15)
        word = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        total = (total << np.uint64(1) | total >> np.uint64(63)) ^ word
    return total
