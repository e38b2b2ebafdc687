"""What a competent programmer would write without simcore: NumPy over the live trials, and plain Numba.

Each plays one fixed case, and returns the mean of the metric that the benchmark compares.
"""

import numpy as np
from numba import njit

BLOCK = 100_000  # NumPy is fastest on arrays that stay in the cache.
THIRD = 1 / 3


def blocks(play):
    def run(trials):
        random = np.random.default_rng(1)
        return np.mean([play(random, BLOCK) for _ in range(trials // BLOCK)])

    return run


@blocks
def ransack_numpy(random, n):
    found, overwatch, spotted = np.zeros(n, int), np.zeros(n, int), np.zeros(n, bool)
    actions = total = 0
    while live := len(found):
        actions += 1
        found += np.maximum(random.binomial(14, THIRD, live) - random.binomial(6, THIRD, live), 0)
        noticed = np.maximum(random.binomial(12, THIRD, live) - random.binomial(14, THIRD, live), 0)
        overwatch += noticed + random.integers(1, 7, live)
        spotted |= noticed > 0
        going = (found < 18) & (overwatch < 40)
        found, overwatch, spotted = found[going], overwatch[going], spotted[going]
        total += actions * (live - len(found))
    return total / n


@njit
def ransack_numba(trials):
    total = 0
    for _ in range(trials):
        found = overwatch = 0
        while found < 18 and overwatch < 40:
            found += max(np.random.binomial(14, THIRD) - np.random.binomial(6, THIRD), 0)
            overwatch += max(np.random.binomial(12, THIRD) - np.random.binomial(14, THIRD), 0) + np.random.randint(1, 7)
            total += 1
    return total / trials


@blocks
def node_search_numpy(random, n):
    hits, caught = np.zeros(n, int), np.zeros(n, bool)
    total = 0
    for pool in range(15, 0, -1):
        live = len(hits)
        total += live
        hits += random.binomial(pool, THIRD, live)
        caught |= random.binomial(12, THIRD, live) > random.binomial(12, THIRD, live)
        going = hits < 25
        hits, caught = hits[going], caught[going]
    return total / n


@njit
def node_search_numba(trials):
    total = catches = 0
    for _ in range(trials):
        hits, pool = 0, 15
        while hits < 25 and pool > 0:
            hits += np.random.binomial(pool, THIRD)
            catches += np.random.binomial(12, THIRD) > np.random.binomial(12, THIRD)
            pool -= 1
            total += 1
    return total / trials


@blocks
def tally_numpy(random, n):
    counts = np.bincount(sum(random.binomial(rating, THIRD, n) for rating in (5, 5, 7, 7)))
    return counts @ np.arange(len(counts)) / n


@njit
def tally_numba(trials):
    counts = np.zeros(25, np.int64)
    for _ in range(trials):
        tally = 0
        for rating in (5, 5, 7, 7):
            tally += np.random.binomial(rating, THIRD)
        counts[tally] += 1
    return (counts * np.arange(25)).sum() / trials


@blocks
def log_trace_numpy(random, n):
    counts = np.bincount(random.binomial(8, 1 / 6, n))  # The other metrics follow from this histogram.
    return counts @ np.arange(len(counts)) / n


@njit
def log_trace_numba(trials):
    counts = np.zeros(9, np.int64)
    for _ in range(trials):
        counts[np.random.binomial(8, 1 / 6)] += 1
    return (counts * np.arange(9)).sum() / trials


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
