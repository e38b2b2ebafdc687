"""What a run leaves behind: for each cell and metric, the weight of every value that occurred."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

VALUE_BITS = 20
"""A metric spans at most this many bits above its lowest value."""


class Bars(NamedTuple):
    """One metric's bars, ordered by cell and then by value."""

    cells: NDArray[np.int64]
    values: NDArray[np.int64]
    weights: NDArray[np.float64]


class Histograms:
    """Sparse, so memory follows the values seen and not the trials. Whole counts add up exactly in any order."""

    def __init__(self, cells: int, lowest: Sequence[int]) -> None:
        self._cells, self._lowest = cells, lowest
        self._keys: list[NDArray[np.int64]] = [np.zeros(0, np.int64)]
        self._weights: list[NDArray[np.float64]] = [np.zeros(0)]
        self._merged = self._unmerged = 0

    def add(self, cells: NDArray[np.int64], dense: NDArray[Any]) -> None:
        """Add a kernel's histograms, indexed [position in `cells`, metric, value]."""
        found = np.flatnonzero(dense.ravel() != 0)
        positions, metrics, values = np.unravel_index(found, dense.shape)
        self._keys.append((metrics * self._cells + cells[positions]) << VALUE_BITS | values)
        self._weights.append(dense.ravel()[found].astype(np.float64))
        self._unmerged += len(found)
        if self._unmerged > 10_000 + 4 * self._merged:
            self._merge()

    def take(self, other: "Histograms", cells: NDArray[np.bool_]) -> None:
        """Add what another run of the same cells found in some of them."""
        for keys, weights in zip(other._keys, other._weights, strict=True):
            wanted = cells[(keys >> VALUE_BITS) % self._cells]
            self._keys.append(keys[wanted])
            self._weights.append(weights[wanted])
            self._unmerged += int(wanted.sum())

    def bars(self, metric: int) -> Bars:
        if self._unmerged:
            self._merge()
        keys, first = self._keys[0], metric * self._cells
        own = slice(*keys.searchsorted([first << VALUE_BITS, (first + self._cells) << VALUE_BITS]))
        values = (keys[own] & ((1 << VALUE_BITS) - 1)) + self._lowest[metric]
        return Bars((keys[own] >> VALUE_BITS) - first, values, self._weights[0][own])

    def _merge(self) -> None:
        keys, places = np.unique(np.concatenate(self._keys), return_inverse=True)
        self._keys, self._weights = [keys], [np.bincount(places, np.concatenate(self._weights)).astype(np.float64)]
        self._merged, self._unmerged = len(keys), 0
