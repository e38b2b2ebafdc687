"""What a run leaves behind: for each cell and metric, the weight of every value that occurred."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.engine.compile.kernels import VALUE_BITS


class Bars(NamedTuple):
    """One metric's bars, ordered by cell and then by value."""

    cells: NDArray[np.int64]
    values: NDArray[np.int64]
    weights: NDArray[np.float64]


class Sparse(NamedTuple):
    keys: NDArray[np.int64]
    """A cell's number above VALUE_BITS bits of a value, counted from the metric's lowest.

    In a browser NumPy's usual integers have 32 bits, so whatever is shifted has to be widened first.
    """
    weights: NDArray[np.float64]


def sparse(dense: NDArray[Any], hashed: NDArray[Any]) -> Sparse:
    """From weights indexed [cell, value], whose width is a power of two, and from slots indexed [cell, slot]."""
    found, bits = np.flatnonzero(dense != 0).astype(np.int64), dense.shape[1].bit_length() - 1
    cells, values = found >> bits, found & dense.shape[1] - 1
    near = Sparse(cells << VALUE_BITS | values, dense[cells, values].astype(np.float64))
    if not hashed.size:
        return near
    taken = hashed["weight"] != 0
    keys = np.nonzero(taken)[0].astype(np.int64) << VALUE_BITS | hashed["key"][taken] - 1
    return _merged([near, Sparse(keys, hashed["weight"][taken].astype(np.float64))])


class Histograms:
    """Sparse, so memory follows the values seen and not the trials. Whole counts add up exactly in any order."""

    def __init__(self, lowest: Mapping[str, int]) -> None:
        self.names, self._lowest = list(lowest), list(lowest.values())
        self._parts = [[Sparse(np.zeros(0, np.int64), np.zeros(0))] for _ in lowest]
        self._bars: dict[int, Bars] = {}

    def add(self, cells: NDArray[np.int64], histograms: Sequence[Sparse]) -> None:
        """Add a histogram of each metric, whose cells are numbered by their positions in `cells`."""
        shift = (cells - np.arange(len(cells), dtype=np.int64)) << VALUE_BITS
        for metric, (keys, weights) in enumerate(histograms):
            self._append(metric, Sparse(keys + shift[keys >> VALUE_BITS], weights))

    def take(self, other: "Histograms", cells: NDArray[np.bool_]) -> None:
        """Add what another run of the same cells found in some of them."""
        for metric, parts in enumerate(other._parts):
            for keys, weights in parts:
                if (wanted := cells[keys >> VALUE_BITS]).any():
                    self._append(metric, Sparse(keys[wanted], weights[wanted]))

    def bars(self, metric: int) -> Bars:
        if metric not in self._bars:
            keys, weights = _merged(self._parts[metric])
            self._parts[metric] = [Sparse(keys, weights)]
            self._bars[metric] = Bars(
                keys >> VALUE_BITS, (keys & (1 << VALUE_BITS) - 1) + self._lowest[metric], weights
            )
        return self._bars[metric]

    def _append(self, metric: int, part: Sparse) -> None:
        """Chunks come in the order of their cells, so a long cell piles up at the end, and is merged there."""
        parts = self._parts[metric]
        self._bars.pop(metric, None)
        if len(part.keys) and len(parts[-1].keys) and part.keys[-1] >> VALUE_BITS == parts[-1].keys[0] >> VALUE_BITS:
            part = _merged([parts.pop(), part])
        parts.append(part)


def _merged(parts: Sequence[Sparse]) -> Sparse:
    keys, weights = (np.concatenate(column) for column in zip(*parts, strict=True))
    if (keys[1:] > keys[:-1]).all():
        return Sparse(keys, weights)
    order = keys.argsort(kind="stable")  # Quick on runs that are sorted already.
    keys = keys[order]
    starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    return Sparse(keys[starts], np.add.reduceat(weights[order], starts))
