"""Plays variants of a cell on the same trials, so that their difference is far sharper than either estimate."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from simcore.engine.declare.records import Settings
from simcore.engine.declare.scenario import Scenario
from simcore.engine.run.chunks import Reply
from simcore.engine.run.histograms import Histograms
from simcore.engine.run.options import Options
from simcore.engine.run.runner import BLOCK, Chunk, Ints, Runner
from simcore.engine.stats import intervals
from simcore.engine.stats.estimates import Estimates
from simcore.engine.stats.intervals import FEWEST_WITNESSES, Estimate, Floats, Spread, Z
from simcore.engine.stats.metrics import Measure, formulas_of
from simcore.engine.stats.played import Played, affordable, exact_where_due
from simcore.engine.stats.precision import Mask, Need, greatest, sized
from simcore.engine.stats.rounds import round_ends, show_so_far
from simcore.support import progress

ROUNDING = 1e-12
FIRST_LOOK, SHORTEST_LOOK = 32, 8 * BLOCK
"""Where trials go by need, every column first plays one part in so many of them, and at least so many."""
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
    due: Ints
    """The trials, indexed [column, group]; 0 where all of a group is exact. A shorter column has the first of them."""
    sums: Floats
    squares: Floats
    """Of the differences between paired trials and of their squares, indexed [contrast, group, measure]."""
    columns: Sequence[Column]
    contrasts: Contrasts
    measures: Sequence[Measure]

    @property
    def trials(self) -> Ints:
        """For each group, those of its longest column."""
        return self.due.max(axis=0)

    @cached_property
    def pairs(self) -> Ints:
        """The trials that both sides played, indexed [contrast, group]."""
        return np.minimum(*self._sides(self.due))

    @cached_property
    def estimates(self) -> Estimate:
        """Indexed [column, group, measure]."""
        return self.estimates_at(Z)

    def estimates_at(self, z: float) -> Estimate:
        return Estimate(*self._by_column(lambda played, measure: played.estimate(measure, z), self.measures))

    @cached_property
    def difference(self) -> Floats:
        """Indexed [contrast, group, measure], as are the rest."""
        before, after = self._sides(self.estimates.value)
        # Two exact answers that are equal may have been added up in different orders.
        change = np.where(np.abs(after - before) <= ROUNDING * np.abs(before), 0, after - before)
        is_uneven = np.not_equal(*self._sides(self.due))[..., None] & ~np.isnan(change)
        return np.where(is_uneven, self.sums / np.maximum(self.pairs, 1)[..., None], change)

    def error(self, z: float = Z) -> Floats:
        """Half the width of the difference's interval. It is open where neither side shows how large values get."""
        error = np.where(self._seen[1] & (self.trials > 0)[:, None], np.inf, self.error_in_range(z))
        if any(unpaired := [not measure.is_mean for measure in self.measures]):
            value, low, high = self.estimates_at(z)
            below, above = self._sides(value - low), self._sides(high - value)
            error = np.where(unpaired, np.maximum(above[1] + below[0], below[1] + above[0]), error)
        return error

    def error_in_range(self, z: float = Z) -> Floats:
        """The error of a chance or an average, if no trial could go far beyond the values that were seen."""
        reach, n = self._seen[0], np.maximum(self.pairs, 1.0)[..., None]
        error = intervals.paired_error(self.difference, self.squares, n, reach, z)
        chances = [measure.is_probability for measure in self.measures]
        return np.where(chances, np.minimum(error, 1 + np.abs(self.difference)), error) * (self.trials > 0)[:, None]

    @cached_property
    def _seen(self) -> tuple[Floats, Mask]:
        """How far a pair of trials might differ, and where both sides have too few witnesses to say."""
        reach, unknown = np.ones(self.squares.shape), np.zeros(self.squares.shape, bool)
        numbers = [at for at, measure in enumerate(self.measures) if not measure.is_probability]
        if numbers and self.trials.any():
            seen = Spread(*self._by_column(Played.spread, [self.measures[at] for at in numbers]))
            least, most = self._sides(seen.least), self._sides(seen.most)
            witnesses = np.maximum(*self._sides(seen.witnesses))
            reach[..., numbers] = intervals.stretch(witnesses) * np.maximum(most[1] - least[0], most[0] - least[1])
            unknown[..., numbers] = witnesses < FEWEST_WITNESSES
        return reach, unknown

    @cached_property
    def units(self) -> Floats:
        """What each measure counts in: 1 for a chance or hits, and 500 for nuyen that come in 500s."""
        steps = [[np.gcd.reduce(own.bars(measure.metric).values) for own in self.played] for measure in self.measures]
        whole = [each.is_probability or bool(each.combined) for each in self.measures]
        return np.where(whole, 1.0, np.gcd.reduce(steps, axis=1).clip(1))

    @property
    def agreed(self) -> Mask:
        """Where the exact answers are equal, or else every pair of trials is. Other trials may yet differ."""
        return (self.difference == 0) & (self.squares == 0)

    def need(self, options: Options) -> Need:
        """What these trials, as a pilot, say that each group's estimates and differences take."""
        variance, unsettled = np.nan_to_num(self._by_column(partial(Played.need, options=options), self.measures))
        own, chances = variance.max(axis=0), [measure.is_probability for measure in self.measures]
        size = np.where(chances, 1, np.nan_to_num(self.estimates.value**2).max(axis=0))
        between = np.nan_to_num(self.squares / np.maximum(self.trials, 1)[:, None] - self.difference**2)
        between = np.divide(between.max(axis=0, initial=0), size, out=np.zeros(size.shape), where=size > 0)
        # A difference has at most 4 times the variance of its wider side, so it cannot revive a need that was waived.
        wanted = np.clip(between, own, 4 * own)
        return greatest([Need(*each) for each in zip(wanted.T, unsettled.any(axis=0).T, strict=True)])

    def for_equal_errors(self, most: int) -> Floats:
        """After a first look, the trials that make no contrast less sure than the most varied one is with `most`."""
        reach, n = self._seen[0], np.maximum(self.pairs, 1.0)[..., None]
        root = np.sqrt(np.nan_to_num(self.squares - n * self.difference**2).clip(0))
        # The first look has its own error, so it is taken to understate every variance but the greatest.
        variance, greatest = (root + reach) ** 2 / n, ((root - reach).clip(0) ** 2 / n).max(axis=0)
        bound = np.maximum(greatest, ROUNDING) / most
        needed = (variance + np.sqrt(variance**2 + 4 * bound * (Z * reach) ** 2)) / (2 * bound)
        return np.nan_to_num(needed, nan=most).max(axis=-1)

    def _by_column(self, parts: Callable[[Played, Measure], Any], measures: Sequence[Measure]) -> Floats:
        """Indexed [part, column, group, measure]."""
        by_cell = [np.stack([parts(each, measure) for measure in measures], axis=-1) for each in self.played]
        by_column = [np.where(cells[:, None] >= 0, by_cell[batch][:, cells], np.nan) for batch, cells in self.columns]
        return np.stack(by_column, axis=1)

    def _sides(self, by_column: Any) -> tuple[Any, Any]:
        before, after = np.array(self.contrasts, int).reshape(-1, 2).T
        return by_column[before], by_column[after]

    @property
    def total(self) -> int:
        return sum(int(each.trials.sum()) for each in self.played)


Needs = Callable[[Paired, int], Any]
"""Given a first look and the most trials, those that each contrast needs, indexed [contrast, group]."""


def pair_groups(
    scenario: Scenario,
    groups: Sequence[Sequence[Settings | None]],
    contrasts: Contrasts,
    measures: Sequence[Measure],
    options: Options,
    needs: Needs | None = None,
) -> Paired:
    """`pair` for one scenario, with each group's cells listed by column."""
    present = np.array([[cell is not None for cell in group] for group in groups])
    numbers = np.where(present, present.cumsum().reshape(present.shape) - 1, -1)
    batch = Batch(scenario, [cell for group in groups for cell in group if cell is not None])
    return pair([batch], [Column(0, column) for column in numbers.T], contrasts, measures, options, needs=needs)


def pair(
    batches: Sequence[Batch],
    columns: Sequence[Column],
    contrasts: Contrasts,
    measures: Sequence[Measure],
    options: Options,
    answer: Callable[[Paired], Estimates] | None = None,
    needs: Needs | None = None,
) -> Paired:
    """Each contrast is (before, after). A cell stands in one place only. An observer is shown each round's `answer`.

    With `needs`, a column stops once its contrasts have their trials. A precision is promised for every figure, and
    only a mean is a sum over pairs, so with a precision or any other measure all the columns play to the end.
    """
    with ExitStack() as stack:
        runners = [stack.enter_context(Runner(*batch, options, formulas_of(measures))) for batch in batches]
        is_exact, exact = zip(*(exact_where_due(runner, options) for runner in runners), strict=True)
        simulated = np.any([(cells >= 0) & ~is_exact[batch][cells] for batch, cells in columns], axis=0)
        on_seed = partial(_Pairing, runners, columns, contrasts, measures)
        trials = sized(simulated, options, lambda trials, seed: on_seed(seed).up_to(trials).need(options))
        pairing, most = on_seed(options.seed), int(trials.max())

        def up_to(due: Ints) -> Paired:
            paired = pairing.up_to(due)
            for played, worked_out in zip(paired.played, exact, strict=True):
                played.histograms.take(worked_out.histograms, played.trials == 0)
            return paired

        with progress.task(runners[0].scenario.name, int(affordable(trials, len(columns)).sum()), "trials"):
            first = max(_in_blocks(most // FIRST_LOOK), SHORTEST_LOOK)
            if needs and first < most and not options.precision and all(each.is_mean for each in measures):
                due = np.full((len(columns), len(trials)), first)
                wanted = _in_blocks(np.minimum(needs(up_to(np.minimum(trials, first)), most), most))
                for side in np.transpose(contrasts):
                    np.maximum.at(due, side, wanted)
                return up_to(np.minimum(due, trials))
            for end in round_ends(most) if answer else [most]:
                paired = up_to(np.minimum(trials, end))
                if answer:
                    show_so_far(partial(answer, paired))
    return paired


def _in_blocks(trials: Any) -> Any:
    return -(-np.int64(trials) // BLOCK) * BLOCK


class _Pairing:
    """The trials of one seed."""

    def __init__(
        self,
        runners: list[Runner],
        columns: Sequence[Column],
        contrasts: Contrasts,
        measures: Sequence[Measure],
        seed: int,
    ) -> None:
        self.runners, self.columns, self.contrasts, self.measures = runners, columns, contrasts, measures
        self._seed, self._after, self._shape = seed, 0, (len(columns), len(columns[0].cells))
        self._by_column = [runners[batch].histograms() for batch, _ in columns]
        self._moments = np.zeros((len(contrasts), self._shape[1], 2, len(measures)))

    def up_to(self, trials: Ints) -> Paired:
        """Brings each group, or each [column, group], to so many. All that play on have played equally many so far."""

        def add(total: tuple[list[Histograms], Floats], chunk: Chunk, result: tuple[list[Any], Ints, Floats]) -> None:
            # Block by block, since the last bit of a sum of fractions depends on the order.
            np.add.at(total[1].swapaxes(0, 1), result[1], result[2].swapaxes(0, 1))
            for column, cells, found in result[0]:
                total[0][column].add(cells, found)

        def digest() -> str:
            columns = [(batch, cells.tobytes()) for batch, cells in self.columns]
            names, kernels = [each.name for each in self.measures], [each.digest(self._seed) for each in self.runners]
            return repr((kernels, columns, list(self.contrasts), names, due.tobytes()))

        due = np.broadcast_to(trials, self._shape)
        if (longest := affordable(due.max(axis=0), len(due))).any():
            play = partial(self._play, [runner.player(self._seed, keeps_trials=True) for runner in self.runners], due)
            so_far = self._by_column, self._moments.copy()
            self._by_column, self._moments = self.runners[0].in_chunks(
                longest, play, so_far, add, digest, after=self._after, keeps_trials=True
            )
        self._after = int(longest.max())
        return self._paired(due)

    def _paired(self, due: Ints) -> Paired:
        played = [
            Played(each.scenario, each.histograms(), np.zeros(len(each.cells), np.int64)) for each in self.runners
        ]
        for (batch, cells), histograms, trials in zip(self.columns, self._by_column, due, strict=True):
            played[batch].trials[cells[cells >= 0]] = trials[cells >= 0]
            played[batch].histograms.take(histograms, played[batch].trials > 0)
        sums, squares = self._moments[:, :, 0], self._moments[:, :, 1]
        return Paired(played, due, sums, squares, self.columns, self.contrasts, self.measures)

    def _play(
        self, players: list[Callable[[Chunk], Reply]], due: Ints, groups: Chunk
    ) -> tuple[list[Any], Ints, Floats]:
        """Each column's histograms; and for each block of trials, its group and the moments of its differences."""
        lengths = groups.last - groups.first
        blocks = -(-lengths // BLOCK)
        sizes = np.full(blocks.sum(), BLOCK)
        sizes[blocks.cumsum() - 1] -= blocks * BLOCK - lengths
        starts, group_of = sizes.cumsum() - sizes, groups.cells.repeat(blocks)
        first_trials = starts + (groups.last - lengths.cumsum()).repeat(blocks)
        moments = np.zeros((len(self.contrasts), len(sizes), 2, len(self.measures)))
        histograms, scores, waiting = [], {}, dict(enumerate(self.contrasts))
        for column, (batch, every) in enumerate(self.columns):
            last = np.minimum(groups.last, due[column, groups.cells])
            if (present := (every[groups.cells] >= 0) & (last > groups.first)).any():
                cells = every[groups.cells[present]]
                found, kept, *_ = players[batch](Chunk(cells, groups.first[present], last[present]))
                histograms.append((column, cells, found))
                played = present.repeat(blocks) & (first_trials < due[column, group_of])
                own, lowest = np.zeros((len(self.measures), groups.work)), self.runners[batch].lowest
                where, scores[column] = slice(None) if played.all() else played.repeat(sizes), (own, played)
                for row, measure in zip(own, self.measures, strict=True):
                    values, low = kept[list(lowest).index(measure.metric) :: len(lowest)], lowest[measure.metric]
                    row[where] = measure.of(values + low if low else values)
            for contrast in [each for each, both in waiting.items() if max(both) == column]:
                if all(each in scores for each in waiting[contrast]):
                    (before, one), (after, other) = (scores[each] for each in waiting[contrast])
                    change = after - before
                    moments[contrast, :, 0] = np.add.reduceat(change, starts, axis=1).T
                    moments[contrast, :, 1] = np.add.reduceat(np.square(change, out=change), starts, axis=1).T
                    moments[contrast, ~(one & other)] = 0
                del waiting[contrast]
            scores = {needed: scores[needed] for both in waiting.values() for needed in both if needed in scores}
        return histograms, group_of, moments
