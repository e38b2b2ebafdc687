"""One call of a kernel. It takes and returns plain data, so it runs alike on a thread or on another machine."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.dice import tables
from simcore.engine import compiler
from simcore.engine.histograms import VALUE_BITS, Sparse, sparse
from simcore.engine.kernels import JOB
from simcore.errors import BadInput

Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Call:
    source: compiler.Source
    settings: NDArray[np.uint8]
    """A row for each cell."""
    first: Ints
    last: Ints
    """The trials to play in each cell, or in `last` the most paths to walk."""
    seed: int | None
    """None to enumerate."""
    metrics: int
    width: int
    """Of the histograms, as a first guess."""
    keeps_trials: bool = False


class Reply(NamedTuple):
    histograms: Sequence[Sparse]
    """For each metric, by position among the call's cells. A cell that could not be enumerated has none."""
    kept: Ints
    """Each trial's metrics, if they were asked for; or when enumerating, 1 for each cell that is finished."""
    width: int
    seconds: float
    """In the kernel, without any waiting for a worker."""


def play_chunk(call: Call, stop: Ints | None = None) -> Reply:
    """`stop` is a flag that another thread may set to end an enumeration."""
    if call.source.machinery != compiler.MACHINERY:
        raise BadInput("A worker has another version of simcore. Install the same one on every machine.")
    kernel, count, exact = compiler.kernel(call.source), len(call.settings), call.seed is None
    stop = np.zeros(1, np.int64) if stop is None else stop
    sizes = np.ones(count, np.int64) if exact else (call.last - call.first) * call.metrics * call.keeps_trials
    settings, jobs, width = np.ascontiguousarray(call.settings), np.zeros(count, JOB), call.width
    jobs["settings"], jobs["first"], jobs["last"] = _rows(settings), call.first, call.last
    while True:
        dense: NDArray[Any] = np.zeros((count, call.metrics, width), np.float64 if exact else np.int64)
        kept = np.zeros(sizes.sum(), np.int64)
        jobs["histogram"] = _rows(dense)
        jobs["kept"] = kept.ctypes.data + 8 * (sizes.cumsum() - sizes) if len(kept) else 0
        argument = stop.ctypes.data if call.seed is None else call.seed
        began = time.perf_counter()
        overflow = kernel(jobs.ctypes.data, count, width, tables.DIRECTORY, tables.BUILDER, argument)
        seconds = time.perf_counter() - began
        if not overflow:
            break
        if overflow < 0 or overflow >> VALUE_BITS:
            raise BadInput(f"A metric fell below its declared lowest value, or rose {1 << VALUE_BITS:,} above it.")
        width = 1 << overflow.bit_length()
    if exact:
        dense[kept == 0] = 0
    return Reply([sparse(dense[:, metric]) for metric in range(call.metrics)], kept, width, seconds)


def _rows(array: NDArray[Any]) -> Ints:
    """The address of each row."""
    return array.ctypes.data + array.strides[0] * np.arange(len(array))
