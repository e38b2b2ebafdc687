"""Plain probability for the oracles. Nothing here comes from simcore."""

from collections import defaultdict
from functools import cache


@cache
def counts(pool, chance):
    """The distribution of successes, built die by die."""
    if pool <= 0:
        return {0: 1.0}
    result = defaultdict(float)
    for so_far, p in counts(pool - 1, chance).items():
        result[so_far] += p * (1 - chance)
        result[so_far + 1] += p * chance
    return dict(result)


def hits(pool):
    return counts(pool, 1 / 3)


def reach(tn):
    return (7 - max(tn, 2)) / 6 if tn <= 6 else (1 if tn == 7 else reach(tn - 6)) / 6


def successes(pool, tn):
    return counts(pool, reach(tn))


D6 = dict.fromkeys(range(1, 7), 1 / 6)


def joint(combine, *distributions):
    """The distribution of a function of independent results."""
    paths = [((), 1.0)]
    for distribution in distributions:
        paths = [((*path, value), p * q) for path, p in paths for value, q in distribution.items()]
    result = defaultdict(float)
    for path, p in paths:
        result[combine(*path)] += p
    return dict(result)


def absorb(start, step):
    """The means that a Markov chain ends with. `step(state)` yields (chance, next state or dict of final metrics)."""
    means, live = defaultdict(float), {start: 1.0}
    while sum(live.values()) > 1e-13:
        following = defaultdict(float)
        for state, p in live.items():
            for q, after in step(state):
                if isinstance(after, dict):
                    for name, value in after.items():
                        means[name] += p * q * value
                else:
                    following[after] += p * q
        live = following
    return dict(means)
