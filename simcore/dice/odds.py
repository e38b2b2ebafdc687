"""The exact distribution of every kind of roll. All four kinds of dice read these."""

import math
from enum import IntEnum
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Chances = NDArray[np.float64]

HIT = 5
# Exploding dice have no last outcome; their distributions end where less than this is left.
TAIL = 1e-18


class Roll(IntEnum):
    """A kind of roll. Each takes a number of dice and at most one more number, named here."""

    HITS = 0
    NET_HITS = 1  # the opposing pool
    EXPLODING_HITS = 2
    SIXES = 3
    GLITCH = 4  # the ones needed
    SUCCESSES = 5  # the target number
    HIGHEST = 6
    TOTAL = 7  # the sides of a die


def chances(roll: int, dice: int, other: int) -> Chances:
    """The probability of each result, from 0 upwards."""
    match Roll(roll):
        case Roll.HITS:
            return binomial(dice, reaches(HIT))
        case Roll.NET_HITS:
            margin = np.convolve(binomial(dice, reaches(HIT)), binomial(other, reaches(HIT))[::-1])
            return np.append(margin[: other + 1].sum(), margin[other + 1 :])
        case Roll.EXPLODING_HITS:
            # A die scores k hits with k-1 sixes and a five, or with k sixes and a miss.
            return _trimmed(_summed(np.append(2 / 3, 10 / 6.0 ** np.arange(2, 32)), dice))
        case Roll.SIXES:
            return binomial(dice, 1 / 2)
        case Roll.GLITCH:
            ones = binomial(dice, 1 / 4)
            return np.array([ones[:other].sum(), ones[other:].sum()])
        case Roll.SUCCESSES:
            return binomial(dice, reaches(other))
        case Roll.HIGHEST:
            any_reaches = [-math.expm1(dice * math.log1p(-reaches(face))) for face in range(2, 200)]
            return _trimmed(-np.diff([1.0, float(dice > 0), *any_reaches]))
        case Roll.TOTAL:
            return _summed(np.append(0, np.full(other, 1 / other)), dice)


def reaches(tn: int) -> float:
    """The chance that one die reaches a number, when sixes add and roll again."""
    sixes, rest = divmod(tn - 1, 6)
    return (6 - rest) / 6.0 ** (sixes + 1)


@lru_cache(maxsize=1024)
def binomial(dice: int, chance: float) -> Chances:
    return np.array([math.comb(dice, k) * chance**k * (1 - chance) ** (dice - k) for k in range(dice + 1)])


def _summed(one_die: Chances, dice: int) -> Chances:
    total = np.ones(1)
    for _ in range(dice):
        total = np.convolve(total, one_die)
    return total


def _trimmed(endless: Chances) -> Chances:
    return endless[np.cumsum(endless[::-1])[::-1] >= TAIL]
