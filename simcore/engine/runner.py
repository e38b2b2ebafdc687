"""Runs a scenario's kernels on a thread pool, in chunks short enough for progress and Ctrl-C."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from simcore.dice import tables
from simcore.dice.base import LARGEST
from simcore.engine import compiler
from simcore.engine.histograms import VALUE_BITS, Histograms
from simcore.engine.kernels import JOB
from simcore.engine.progress import notice, progress_bar
from simcore.engine.records import Settings, packed
from simcore.engine.rehearsal import RuleFailed
from simcore.engine.scenario import Scenario
from simcore.errors import BadInput

Ints = NDArray[np.int64]
T = TypeVar("T")

CHUNK_SECONDS = 0.03
FIRST_CHUNK = 4096
CHUNK_BYTES = 4_000_000


@dataclass
class Chunk:
    """One kernel call: some cells, and for each the trials to play or the most paths to walk."""

    cells: Ints
    first: Ints
    last: Ints

    @property
    def work(self) -> int:
        return int((self.last - self.first).sum())


class Runner:
    """Runs cells of one scenario. Kernels and compiling stay off the calling thread, which is free to take Ctrl-C."""

    def __init__(self, scenario: Scenario, cells: Sequence[Settings], workers: int) -> None:
        self.scenario, self.cells, self.workers = scenario.suited_to(cells), cells, workers
        self._lowest = [field.low for field in scenario.outcome.fields.values()]
        self._pool = ThreadPoolExecutor(workers, thread_name_prefix="simcore")
        self._stop = np.zeros(1, np.int64)
        self._width = 32

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop[0] = 1
        self._pool.shutdown(wait=False, cancel_futures=True)

    def histograms(self) -> Histograms:
        return Histograms(len(self.cells), self._lowest)

    def sample(self, trials: Ints, seed: int, into: Histograms) -> None:
        """Play the first `trials[cell]` trials of each cell."""
        kernel = self._kernel(exact=False)
        for chunk, (dense, _) in self.spread(trials, False, lambda chunk: self._call(kernel, chunk, seed, np.int64, 0)):
            into.add(chunk.cells, dense)

    def enumerate(self, most_paths: int, into: Histograms, *, all_or_none: bool = False) -> NDArray[np.bool_]:
        """Find exact odds for each cell that has no more than `most_paths` paths, and say which those are."""
        kernel, stop = self._kernel(exact=True), self._stop.ctypes.data
        exact = np.zeros(len(self.cells), bool)
        paths = np.full(len(self.cells), most_paths)
        for chunk, (dense, kept) in self.spread(
            paths, True, lambda chunk: self._call(kernel, chunk, stop, np.float64, 1)
        ):
            exact[chunk.cells] = finished = kept > 0
            into.add(chunk.cells[finished], dense[finished])
            if all_or_none and not finished.all():
                break
        return exact

    def outcomes(self, cell: int, first: int, last: int, seed: int) -> Ints:
        """The metrics of each of some trials of one cell, indexed [trial, metric]."""
        chunk = Chunk(np.array([cell]), np.array([first]), np.array([last]))
        return self._off_thread(self.recorder(seed), chunk)[1] + np.array(self._lowest)

    def recorder(self, seed: int) -> Callable[[Chunk], tuple[Any, Ints]]:
        """Plays a chunk for its histograms and its metrics: [trial, metric], each counted from its lowest value."""
        kernel, metrics = self._kernel(exact=False), len(self._lowest)

        def record(chunk: Chunk) -> tuple[Any, Ints]:
            dense, kept = self._call(kernel, chunk, seed, np.int64, (chunk.last - chunk.first) * metrics)
            return dense, kept.reshape(-1, metrics)

        return record

    def _kernel(self, *, exact: bool) -> compiler.Kernel:
        text = f"Compiling {self.scenario.name}{' for exact odds' if exact else ''}. This happens only once."
        try:
            return self._off_thread(compiler.kernel, self.scenario, exact=exact, on_compile=lambda: notice(text))
        except BadInput:
            raise
        except Exception as error:
            raise RuleFailed(self.scenario, []) from error

    def _off_thread(self, function: Callable[..., T], *args: Any, **kwargs: Any) -> T:
        future = self._pool.submit(function, *args, **kwargs)
        while not wait([future], timeout=0.1).done:  # Windows takes no Ctrl-C during a wait without a timeout.
            pass
        return future.result()

    def spread(self, work: Ints, whole: bool, run: Callable[[Chunk], T], fixed: int = 0) -> Iterator[tuple[Chunk, T]]:
        """Cut each cell's work into chunks, `whole` cells if need be: of a `fixed` size, or by how fast they run."""
        cells = np.flatnonzero(work)
        ends = np.cumsum(work[cells])
        starts, total = ends - work[cells], int(work.sum())
        cell_bytes = len(packed(self.cells[0]))

        def cut(start: int, size: int) -> Chunk:
            most_cells = max(1, CHUNK_BYTES // (cell_bytes + 8 * self._width * len(self._lowest)))
            low = int(ends.searchsorted(start, "right"))
            own = slice(low, min(int(starts.searchsorted(start + size)), low + most_cells))
            last = work[cells[own]] if whole else np.minimum(ends[own], start + size) - starts[own]
            return Chunk(cells[own], np.maximum(start - starts[own], 0), last)

        def timed(chunk: Chunk) -> tuple[T, float]:
            began = time.perf_counter()
            return run(chunk), time.perf_counter() - began

        running: dict[Future[tuple[T, float]], Chunk] = {}
        start, size = 0, FIRST_CHUNK
        shown = (len(cells), "cells") if whole else (total, "trials")
        with progress_bar(self.scenario.name, *shown) as advance:
            while start < total or running:
                while start < total and len(running) < 2 * self.workers:
                    # Chunks shrink towards the end, so that the workers finish together.
                    tapered = min(size, max((total - start) // (2 * self.workers), size // 8, FIRST_CHUNK))
                    chunk = cut(start, fixed or tapered)
                    running[self._pool.submit(timed, chunk)] = chunk
                    start += chunk.work
                for future in wait(running, timeout=0.1, return_when=FIRST_COMPLETED).done:
                    chunk = running.pop(future)
                    result, seconds = future.result()
                    size = max(1, int(chunk.work * min(CHUNK_SECONDS / max(seconds, 1e-9), 64)))
                    advance(len(chunk.cells) if whole else chunk.work)
                    yield chunk, result

    def _call(
        self, kernel: compiler.Kernel, chunk: Chunk, argument: int, weight: type, keep: int | Ints
    ) -> tuple[Any, Ints]:
        """A chunk's dense histograms, and the `keep` numbers that the kernel keeps for each cell."""
        count = len(chunk.cells)
        settings = np.frombuffer(b"".join([packed(self.cells[cell]) for cell in chunk.cells.tolist()]), np.uint8)
        jobs, sizes = np.zeros(count, JOB), np.zeros(count, np.int64) + keep
        jobs["settings"], jobs["first"], jobs["last"] = _rows(settings.reshape(count, -1)), chunk.first, chunk.last
        while True:
            width = self._width
            dense: NDArray[Any] = np.zeros((count, len(self._lowest), width), weight)
            kept = np.zeros(sizes.sum(), np.int64)
            jobs["histogram"] = _rows(dense)
            jobs["kept"] = kept.ctypes.data + 8 * (sizes.cumsum() - sizes) if len(kept) else 0
            try:
                overflow = kernel(jobs.ctypes.data, count, width, tables.DIRECTORY, tables.BUILDER, argument)
            except tables.TooManyDice:
                raise BadInput(f"{self.scenario.name} rolled over {LARGEST} dice at once. Use smaller pools.") from None
            except Exception as error:
                raise RuleFailed(self.scenario, [self.cells[cell] for cell in chunk.cells]) from error
            if not overflow:
                return dense, kept
            if overflow < 0 or overflow >> VALUE_BITS:
                raise BadInput(
                    f"A metric of {self.scenario.name} fell below its declared lowest value, "
                    f"or rose {1 << VALUE_BITS:,} or more above it."
                )
            self._width = max(self._width, 1 << overflow.bit_length())


def _rows(array: NDArray[Any]) -> Ints:
    """The address of each row."""
    return array.ctypes.data + array.strides[0] * np.arange(len(array))
