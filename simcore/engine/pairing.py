"""Plays variants of a cell on the same trials, so that their difference is far sharper than either estimate."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.engine import intervals
from simcore.engine.chunks import Reply
from simcore.engine.histograms import Histograms
from simcore.engine.intervals import Estimate, Floats
from simcore.engine.metrics import Measure
from simcore.engine.options import Options
from simcore.engine.records import Settings
from simcore.engine.run import PILOT_TRIALS, Played, affordable, exact_where_due, trials_for, variability
from simcore.engine.runner import Chunk, Ints, Runner
from simcore.engine.scenario import Scenario

# Enough to be worth a call from Python, and few enough for their scores to stay in the processor's cache.
CHUNK_TRIALS = 2_048, 16_384
ROUNDING = 1e-12
Contrasts = Sequence[tuple[int, int]]


class Batch(NamedTuple):
    scenario: Scenario
    cells: Sequence[Settings]


class Column(NamedTuple):
    """One variant: for each group, its cell in a batch, or -1 where the rules forbid it."""

    batch: int
    cells: Ints


@dataclass(frozen=True)
class Paired:
    """A group's cells share their trials. A contrast is one column less another. What is forbidden holds NaN."""

    played: list[Played]
    """For each batch."""
    trials: Ints
    """For each group; 0 where all of it is exact."""
    estimates: Estimate
    """Indexed [column, group, measure]."""
    difference: Floats
    """Indexed [contrast, group, measure], as are the rest."""
    error: Floats
    """Half the width of the difference's 95% interval."""
    squares: Floats
    """The sum of the squared differences between paired trials."""

    @property
    def same(self) -> NDArray[np.bool_]:
        """Where the exact answers are equal, or else every pair of trials is."""
        return (self.difference == 0) & (self.squares == 0)

    @property
    def total(self) -> int:
        return sum(int(each.trials.sum()) for each in self.played)


def pair_groups(
    scenario: Scenario,
    groups: Sequence[Sequence[Settings | None]],
    contrasts: Contrasts,
    measures: Sequence[Measure],
    options: Options,
) -> Paired:
    """`pair` for one scenario, with each group's cells listed by column."""
    present = np.array([[cell is not None for cell in group] for group in groups])
    numbers = np.where(present, present.cumsum().reshape(present.shape) - 1, -1)
    batch = Batch(scenario, [cell for group in groups for cell in group if cell is not None])
    return pair([batch], [Column(0, column) for column in numbers.T], contrasts, measures, options)


def pair(
    batches: Sequence[Batch],
    columns: Sequence[Column],
    contrasts: Contrasts,
    measures: Sequence[Measure],
    options: Options,
) -> Paired:
    """Each contrast is (before, after). A cell stands in one place only."""
    with ExitStack() as stack:
        runners = [stack.enter_context(Runner(*batch, options)) for batch in batches]
        exact = [exact_where_due(runner, options) for runner in runners]
        simulated = np.any([(cells >= 0) & ~exact[batch][0][cells] for batch, cells in columns], axis=0)
        pairing, trials = _Pairing(runners, columns, contrasts, measures), simulated * options.trials
        if options.precision and simulated.any():
            pilot = pairing.summary(*pairing.sample(simulated * PILOT_TRIALS, options.fresh(0).seed))
            trials = simulated * trials_for(pairing.variability(pilot), options.precision)
        played, trials, squares = pairing.sample(affordable(trials, len(columns)), options.seed)
    for each, (_, histograms) in zip(played, exact, strict=True):
        each.histograms.take(histograms, each.trials == 0)
    return pairing.summary(played, trials, squares)


@dataclass(frozen=True)
class _Pairing:
    runners: list[Runner]
    columns: Sequence[Column]
    contrasts: Contrasts
    measures: Sequence[Measure]

    def sample(self, trials: Ints, seed: int) -> tuple[list[Played], Ints, Floats]:
        def add(total: tuple[list[Histograms], Floats], chunk: Chunk, result: tuple[list[Any], Floats]) -> None:
            total[1][:, chunk.cells] += result[1]
            for column, cells, found in result[0]:
                total[0][column].add(cells, found)

        def digest() -> str:
            columns = [(batch, cells.tobytes()) for batch, cells in self.columns]
            names = [measure.name for measure in self.measures]
            return repr(([each.digest(seed) for each in self.runners], columns, list(self.contrasts), names))

        by_column = [self.runners[batch].histograms() for batch, _ in self.columns]
        squares = np.zeros((len(self.contrasts), len(trials), len(self.measures)))
        if trials.any():
            players = [runner.player(seed, keeps_trials=True) for runner in self.runners]
            size = int(np.clip(trials.sum() // (4 * self.runners[0].workers), *CHUNK_TRIALS))
            by_column, squares = self.runners[0].spread(
                trials, lambda chunk: self._play(players, chunk), (by_column, squares), add, digest, fixed=size
            )
        played = [Played(each.scenario, each.histograms(), np.zeros(len(each.cells), int)) for each in self.runners]
        for (batch, cells), histograms in zip(self.columns, by_column, strict=True):
            played[batch].trials[cells[cells >= 0]] = trials[cells >= 0]
            played[batch].histograms.take(histograms, played[batch].trials > 0)
        return played, trials, squares

    def _play(self, players: list[Callable[[Chunk], Reply]], groups: Chunk) -> tuple[list[Any], Floats]:
        lengths = groups.last - groups.first
        starts = lengths.cumsum() - lengths
        squares = np.zeros((len(self.contrasts), len(lengths), len(self.measures)))
        histograms, scores, waiting = [], {}, dict(enumerate(self.contrasts))
        for column, (batch, every) in enumerate(self.columns):
            present = every[groups.cells] >= 0
            scores[column] = own = np.zeros((len(self.measures), groups.work))
            if present.any():
                cells = every[groups.cells[present]]
                found, kept, *_ = players[batch](Chunk(cells, groups.first[present], groups.last[present]))
                histograms.append((column, cells, found))
                where = slice(None) if present.all() else present.repeat(lengths)
                metrics = list(self.runners[batch].scenario.outcome.fields)
                for row, measure in zip(own, self.measures, strict=True):
                    values = kept[metrics.index(measure.metric) :: len(metrics)]
                    row[where] = measure.of(values + measure.field.low if measure.field.low else values)
            for contrast, (before, after) in list(waiting.items()):
                if max(before, after) == column:
                    change = scores[after] - scores[before]
                    squares[contrast] = np.add.reduceat(np.square(change, out=change), starts, axis=1).T
                    del waiting[contrast]
            scores = {needed: scores[needed] for both in waiting.values() for needed in both if needed in scores}
        return histograms, squares

    def summary(self, played: list[Played], trials: Ints, squares: Floats) -> Paired:
        by_cell = [np.stack([each.estimate(measure) for measure in self.measures], axis=-1) for each in played]
        by_column = [np.where(cells[:, None] >= 0, by_cell[batch][:, cells], np.nan) for batch, cells in self.columns]
        value, low, high = estimates = Estimate(*np.stack(by_column, axis=1))
        before, after = np.array(self.contrasts, int).reshape(-1, 2).T
        difference = value[after] - value[before]
        # Two exact answers that are equal may have been added up in different orders.
        difference[np.abs(difference) <= ROUNDING * np.abs(value[before])] = 0
        error = intervals.paired_error(difference, squares, np.maximum(trials, 1.0)[:, None])
        # A quantile is no mean of trials, so pairing cannot sharpen it.
        apart = np.maximum(high[after] - low[before] - difference, difference - low[after] + high[before])
        apart = np.maximum(apart, intervals.unseen(np.maximum(trials, 1.0))[:, None])
        error = np.where([measure.quantile is not None for measure in self.measures], apart, error)
        error = np.minimum(
            error, np.where([each.is_probability for each in self.measures], 1 + abs(difference), np.inf)
        )
        return Paired(played, trials, estimates, difference, error * (trials > 0)[:, None], squares)

    def variability(self, pilot: Paired) -> Floats:
        """Each group's largest variance, among its estimates and its differences."""
        by_cell = [variability(each, self.measures) for each in pilot.played]
        own = np.max([by_cell[batch][cells] * (cells >= 0) for batch, cells in self.columns], axis=0)
        scale = np.maximum(np.nan_to_num(pilot.estimates.value).max(axis=0) ** 2, 1)
        between = np.nan_to_num((pilot.squares / PILOT_TRIALS - pilot.difference**2) / scale)
        return np.maximum(own, between.max(axis=(0, 2), initial=0))
