"""Runs a scenario's cells in chunks, which are short enough to show progress and to stop promptly."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from simcore.dice.system import DiceSystem
from simcore.engine.compile import compiler, sources
from simcore.engine.compile.toolchain import toolchain
from simcore.engine.declare.cells import Assorted, Cells, answers_of, distinct_of, rows_of
from simcore.engine.declare.house_dice import dice_of
from simcore.engine.declare.records import Settings
from simcore.engine.declare.scenario import Scenario
from simcore.engine.run import crosscheck, failures, journal
from simcore.engine.run.chunks import Call, OutOfRange, Reply, Room, play_chunk
from simcore.engine.run.formulas import Formula, encoded
from simcore.engine.run.histograms import Histograms
from simcore.engine.run.options import Options
from simcore.engine.run.workers import Workers
from simcore.support import progress
from simcore.support.errors import BadInput
from simcore.support.remembering import remembered

Ints = NDArray[np.int64]
T = TypeVar("T")
Total = TypeVar("Total")

# On a thread, and on an executor, where a chunk has to be worth sending.
CHUNK_SECONDS = 0.03, 0.5
FIRST_CHUNK = 4096
BLOCK = 256
"""A cell's trials are cut only at multiples of this, so that sums over blocks do not depend on the cuts."""
# Of trials whose metrics a chunk keeps: enough to be worth a call from Python, and few enough to stay in the cache.
FEWEST_KEPT, MOST_KEPT = 2_048, 16_384
CHUNK_BYTES = 4_000_000
MOST_ASSORTED = 2_000
"""Cells that stay packed. A whole run's may take 60 kB or more."""
# A cell with more paths than this is probed before it is walked, and refused if it seems far past the limit.
# By Markov's inequality, one within the limit seems so less than once in HOPELESS times.
QUICK_PATHS, PROBES, HOPELESS = 100_000, 1_000, 1_000

_crosschecked: set[tuple[str, ...]] = set()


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
    """Runs cells of one scenario."""

    def __init__(
        self, scenario: Scenario, cells: Sequence[Settings], options: Options, formulas: Iterable[Formula] = ()
    ) -> None:
        self.scenario = as_run(scenario, cells)
        self.cells = cells if isinstance(cells, Cells | Assorted) or len(cells) > MOST_ASSORTED else Assorted(cells)
        cells, self._executor = self.cells, options.executor
        own, made = {name: field.low for name, field in scenario.outcome.fields.items()}, list(dict.fromkeys(formulas))
        self.lowest = own | {each.name: each.absent for each in made}
        """Each metric that is counted, and what it is counted from."""
        self._formulas, self._made = encoded(made, own, scenario.outcome.detail_words()), len(made)
        self._cell_bytes = rows_of(cells, np.zeros(1, np.int64)).size if len(cells) else 0
        systems, of_cell = answers_of(cells, dice_of)
        numbers = {system: number for number, system in enumerate(dict.fromkeys(systems))}
        self._systems, self._system_of = list(numbers), np.array([numbers[each] for each in systems], np.int64)[of_cell]
        self.workers = Workers(options.workers)
        self._room = Room()
        self._sources: dict[bool, sources.KernelSource] = {}
        self.called = 0
        """A bit for each of the variant's replacements that a trial has called."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.workers.close()

    def histograms(self) -> Histograms:
        return Histograms(self.lowest)

    def sample(self, trials: Ints, seed: int, after: int = 0) -> Histograms:
        """Play the first `trials[cell]` trials of each cell, or those of them that come `after` so many."""

        def add(histograms: Histograms, chunk: Chunk, reply: Reply) -> None:
            histograms.add(chunk.cells, reply.histograms)

        return self.in_chunks(trials, self.player(seed), self.histograms(), add, lambda: self.digest(seed), after=after)

    def enumerate(self, most_paths: int, *, all_or_none: bool = False) -> tuple[NDArray[np.bool_], Histograms]:
        """Which cells have no more than `most_paths` paths, and their exact odds."""

        def add(total: tuple[NDArray[np.bool_], Histograms], chunk: Chunk, reply: Reply) -> None:
            if all_or_none and not reply.kept.all():
                raise self._too_many_ways()
            total[0][chunk.cells] = reply.kept
            total[1].add(chunk.cells, reply.histograms)

        if all_or_none and most_paths > QUICK_PATHS:
            finished, histograms = self.enumerate(QUICK_PATHS)
            if finished.all():
                return finished, histograms
            for cell in np.flatnonzero(~finished).tolist():
                if self.probed(cell, crosscheck.random_paths(PROBES))[:, -1].mean() > HOPELESS * most_paths:
                    raise self._too_many_ways()
        paths, nothing = np.full(len(self.cells), most_paths), (np.zeros(len(self.cells), bool), self.histograms())
        return self.in_chunks(paths, self.player(None), nothing, add, lambda: self.digest(None), whole=True)

    def _too_many_ways(self) -> BadInput:
        return BadInput(
            f"With these settings {self.scenario.name} can go too many ways to work out exactly. "
            "Use method 'auto' or 'simulate'."
        )

    def outcomes(self, cell: int, first: int, last: int, seed: int) -> Ints:
        """The metrics of each of some trials of one cell, indexed [trial, metric]."""
        player, kept = self.player(seed, keeps_trials=True, tallies=False), []
        for start in range(first, last, MOST_KEPT):
            chunk = Chunk(np.array([cell]), np.array([start]), np.array([min(start + MOST_KEPT, last)]))
            kept.append(self.workers.start(partial(player, chunk)))
        return np.concatenate([each().kept for each in kept]).reshape(last - first, -1) + list(self.lowest.values())

    def probed(self, cell: int, paths: Ints) -> Ints:
        """Like `outcomes`, for some paths of the enumerating kernel. A last column has the `paths_suggested`."""
        chunk = Chunk(np.array([cell]), np.array([0]), np.array([len(paths)]))
        reply = self.workers.start(partial(self.player(None, probes=paths), chunk))()
        return reply.kept.reshape(len(paths), -1) + np.array(
            [*(field.low for field in self.scenario.outcome.fields.values()), 0]
        )

    def player(
        self, seed: int | None, *, keeps_trials: bool = False, tallies: bool = True, probes: Ints | None = None
    ) -> Callable[[Chunk], Reply]:
        """A function that plays a chunk, or with no seed enumerates it. The kernel is ready when this returns."""
        source, made = self._ready(seed is None), self._made if probes is None else 0
        metrics = len(self.scenario.outcome.fields) + made

        def play(chunk: Chunk) -> Reply:
            rows = rows_of(self.cells, chunk.cells)
            call = Call(
                source,
                rows,
                self._dice(chunk.cells),
                chunk.first,
                chunk.last,
                seed,
                metrics,
                self._room,
                keeps_trials,
                probes,
                self._formulas,
                made,
                tallies,
            )
            try:
                if self._executor:
                    reply = self._executor.submit(play_chunk, call).result()
                else:
                    reply = play_chunk(call, self.workers.stop_if_unwanted)
            except compiler.KernelFailed as failure:
                raise failures.of_trial(self.scenario, source, *failure.args) from None
            except OutOfRange as failure:
                raise failures.of_metric(self.scenario, list(self.lowest)[failure.args[0]]) from None
            self._room = Room(*map(max, self._room, reply.room))
            self.called |= reply.called
            return reply

        return play

    def _dice(self, cells: Ints) -> dict[DiceSystem, Ints | slice]:
        if len(self._systems) == 1:
            return {self._systems[0]: slice(None)}
        numbers = self._system_of[cells]
        return {self._systems[number]: np.flatnonzero(numbers == number) for number in np.unique(numbers).tolist()}

    def digest(self, seed: int | None) -> str:
        """Of all that the results of these cells depend on."""
        code = [part.digest for part in sources.source_of(self.scenario, seed is None).with_variant]
        variant = [file.digest for file in self.scenario.variant.files]
        digest = hashlib.sha256(
            repr((code, variant, sources.MACHINERY, seed, len(self.cells), self._formulas)).encode()
        )
        if isinstance(self.cells, Cells):
            self.cells.feed(digest.update)
        else:
            for cell in range(len(self.cells)):
                digest.update(rows_of(self.cells, np.array([cell])).data)
        return digest.hexdigest()

    def _ready(self, exact: bool) -> sources.KernelSource:
        """Compiles here even with an executor: a mistake shows best here, and workers nearby share the cache."""
        if exact not in self._sources:
            source = sources.source_of(self.scenario, exact)
            in_python = ", ".join(file.name for file in self.scenario.variant.files if not file.program)
            texts = [
                f"Compiling {self.scenario.name}{' for exact odds' if exact else ''}. This happens only once.",
                f"Compiling {in_python or 'what plays formulas. This happens only once'}.",
            ]
            try:
                for part, text in zip(source.with_variant, texts, strict=False):
                    if not compiler.cached(part):
                        progress.notice(text)
                        progress.check_in()
                        self.workers.start(partial(compiler.kernel, part, self.workers.count))()
            except compiler.NotCompiled as failure:
                raise failures.of_compiling(self.scenario, source, str(failure)) from None
            self._sources[exact] = source
            digests = tuple(part.digest for part in source.with_variant)
            if source.places:
                self._crosscheck(exact)
            elif source.variant and digests not in _crosschecked:
                # Formulas share their kernels, and a whole run is slow in Python: so once is enough for them all.
                compiled_by = "the publisher" if source.built else toolchain()
                remembered(f"{digests} from {compiled_by} agree with Python", partial(self._crosscheck, exact))
                _crosschecked.add(digests)
        return self._sources[exact]

    def _crosscheck(self, exact: bool) -> None:
        if exact:
            crosscheck.on_paths(self.scenario, self.cells, self.probed)
        else:
            crosscheck.on_trials(self.scenario, self.cells, self.outcomes)

    def in_chunks(
        self,
        work: Ints,
        run: Callable[[Chunk], T],
        total: Total,
        add: Callable[[Total, Chunk, T], None],
        digest: Callable[[], str],
        *,
        after: int = 0,
        whole: bool = False,
        keeps_trials: bool = False,
    ) -> Total:
        """Cut each cell's work `after` so much into chunks, `run` them, and `add` the results to a total, in order.

        Chunks are `whole` cells if need be. They are sized by how fast they run, unless `run` `keeps_trials`.
        The total so far goes into the journal, under the `digest` of what `run` depends on.
        """
        cells = np.flatnonzero(work > after)
        lengths = work[cells].astype(np.int64) - after
        ends, end = lengths.cumsum(), int(lengths.sum())
        starts, workers = ends - lengths, self.workers.count
        entry = journal.Entry(lambda: hashlib.sha256(f"{digest()} {after}".encode() + work.tobytes()).hexdigest())
        done, total = entry.load() or (0, total)
        fixed = min(max(end // (2 * workers), FEWEST_KEPT), MOST_KEPT) if keeps_trials else 0
        block = int(lengths.max(initial=1)) if whole else BLOCK

        def cut(start: int, size: int) -> Chunk:
            most_cells = max(1, CHUNK_BYTES // (self._cell_bytes + self._room.size * len(self.lowest)))
            low = int(ends.searchsorted(start, "right"))
            own = slice(low, min(int(starts.searchsorted(start + size)), low + most_cells))
            last = np.minimum(lengths[own], (start + size - starts[own] + block - 1) // block * block)
            return Chunk(cells[own], after + np.maximum(start - starts[own], 0), after + last)

        running: deque[tuple[Chunk, Callable[[], T]]] = deque()
        start, size, unit = done, FIRST_CHUNK, block if whole else 1
        with progress.task(self.scenario.name, end // unit, "cells" if whole else "trials") as task:
            task.done += done // unit
            while done < end:
                while start < end and len(running) < 3 * workers:
                    # Chunks shrink towards the end, so that the workers finish together.
                    tapered = min(size, max((end - start) // (2 * workers), size // 8, FIRST_CHUNK))
                    chunk = cut(start, fixed or tapered)
                    running.append((chunk, self.workers.start(partial(run, chunk))))
                    start += chunk.work
                chunk, awaited = running.popleft()
                result = awaited()
                if isinstance(result, Reply):
                    growth = CHUNK_SECONDS[bool(self._executor)] / max(result.seconds, 1e-9)
                    size = max(1, int(chunk.work * min(growth, 64)))
                add(total, chunk, result)
                done += chunk.work
                entry.save((done, total), finished=done == end)
                task.advance(chunk.work // unit)
        return total


def as_run(scenario: Scenario, cells: Sequence[Settings]) -> Scenario:
    """With its shortcut, if all the cells allow that."""
    when = scenario.simple_when
    return scenario.with_shortcut() if when and all(distinct_of(cells, when)) else scenario
