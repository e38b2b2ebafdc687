"""Distribution tables laid out for kernels, each built the first time that a roll asks for it.

A table is a guide, the number of possible results, and a row (result, chance, cumulative chance) for each.
The guide gives the result for the top bits of a random word, or UNDECIDED where those bits straddle two results
or the result is too large for a signed byte. Sampling is by inverse CDF, which is monotone: on one stream,
a larger pool never rolls fewer hits.
"""

import ctypes
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.dice.base import LARGEST
from simcore.dice.odds import Roll, chances
from simcore.dice.system import DiceSystem

GUIDE_BITS = 11
GUIDE_BYTES = 1 << GUIDE_BITS
UNDECIDED = -1
FIRST_ROW, ROW_BYTES = GUIDE_BYTES + 8, 24
SPAN = LARGEST + 1
TOO_MANY = len(Roll) * SPAN * SPAN
_EDGES = np.arange(GUIDE_BYTES + 1) / GUIDE_BYTES


class TooManyDice(Exception):
    """A rule rolled more than LARGEST dice at once."""


class Outcomes(NamedTuple):
    """The possible results of one roll, in ascending order."""

    results: NDArray[np.int64]
    chances: NDArray[np.float64]
    cumulative: NDArray[np.float64]


def table_key(roll: int, dice: int, other: int) -> int:
    # TOO_MANY is a key with no table, so a kernel can work this out ahead of its loop and fail on the slow path.
    return (roll * SPAN + other) * SPAN + dice if dice | other <= LARGEST else TOO_MANY


@lru_cache(maxsize=1024)
def outcomes(roll: int, dice: int, other: int, system: DiceSystem) -> Outcomes:
    if table_key(roll, dice, other) == TOO_MANY:
        raise TooManyDice
    every = chances(roll, dice, other, system)
    results = np.flatnonzero(every > 0)
    cumulative = np.cumsum(every[results])
    return Outcomes(results, every[results], cumulative / cumulative[-1])


# Tables are small and slow to make, and directories large and quick: a sweep over many dice keeps only the tables.
@lru_cache(maxsize=16_384)
def _laid_out(key: int, system: DiceSystem) -> NDArray[np.uint8]:
    rows = outcomes(key // SPAN**2, key % SPAN, key // SPAN % SPAN, system)
    first = rows.cumulative.searchsorted(_EDGES[:-1], "right")
    decided = (rows.cumulative[first] >= _EDGES[1:]) & (rows.results[first] <= np.iinfo(np.int8).max)
    guide = np.where(decided, rows.results[first], UNDECIDED).astype(np.int8).view(np.uint8)
    count = np.array([len(rows.results)], np.int64)
    return np.concatenate([guide, count.view(np.uint8), np.column_stack(rows).ravel().view(np.uint8)])


_BLANK = np.append(np.full(GUIDE_BYTES, UNDECIDED, np.int8).view(np.uint8), np.zeros(8, np.uint8))
_Builder = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)


class Directory:
    """Where each table of one system of dice lies. Hold on to it for as long as a kernel reads it."""

    def __init__(self, system: DiceSystem) -> None:
        addresses = np.full(TOO_MANY + 1, _BLANK.ctypes.data, np.int64)
        built: dict[int, NDArray[np.uint8]] = {}

        def build(key: int) -> int:
            # Of two threads that build one table, both take the first's.
            addresses[key] = address = built.setdefault(key, _laid_out(key, system)).ctypes.data
            return address

        self._callback = _Builder(build)
        # Kernels get these two addresses as data, which keeps them cacheable, and the same for any dice.
        self.address = addresses.ctypes.data
        self.builder = ctypes.c_size_t.from_buffer(self._callback).value


directory_of = lru_cache(maxsize=8)(Directory)
