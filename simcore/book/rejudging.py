"""Judges a claim again under every other reading of each ruling that it rests on, one at a time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from simcore.analyses.compare.comparison import Comparison
from simcore.analyses.sensitivity.readings import cannot_move
from simcore.book import claims, figures
from simcore.book.claims import Cases
from simcore.book.figures import Cells, Quotables
from simcore.book.replaying import Intervals, OtherReading, QuotedCell, replay
from simcore.engine.choose.best_play import BestPlay
from simcore.engine.declare.sweep import Sweep
from simcore.engine.stats.estimates import Estimates
from simcore.engine.stats.intervals import Estimate, Floats, z_for
from simcore.engine.stats.metrics import Measure
from simcore.language.tree import Figure
from simcore.support import progress

FIRST_TRIALS, GROWTH = 256, 4
EARLY_CAUTION = 20
"""Before the last round, intervals are widened as if for so many times the cells: a reading gets several looks."""
BUDGET, LEAST_BUDGET = 15, 1_000_000
"""A claim may take so many times the trials of one of its cells, or else so many trials."""
MOST_SEARCHES = 8
"""Of a claim's cells, for readings that overturn it while its players play as before."""


@dataclass
class Rejudged:
    verdicts: dict[OtherReading, bool | None]
    """Whether the claim's verdict stands under each; None where the trials cannot tell."""
    names: dict[OtherReading, str]
    """Short words for the readings that are long to write."""
    held: list[tuple[str, str]]
    """The era and name of each ruling that the claim's own sections set."""
    untried: list[tuple[str, str]]
    """The same, for those with no other known reading."""
    listed: set[tuple[str, str]]
    """The same, for those that have a row in a report's table of rulings. A part of one may not."""
    numbers: dict[OtherReading, list[list[Estimate]]] = field(default_factory=dict)
    """Under each reading, those of each figure of each test."""
    forbidden: list[OtherReading] = field(default_factory=list)
    """Those that allow none of its cases."""
    played: int = 0
    has_best_play: bool = False

    @property
    def is_firm(self) -> bool | None:
        return False if self.those(False) else None if self.those(None) else True

    def those(self, verdict: bool | None) -> list[OtherReading]:
        return [reading for reading, own in self.verdicts.items() if own is verdict]


class _Row(NamedTuple):
    cell: QuotedCell | None
    """None if the rules forbid it."""
    base: QuotedCell | None
    """For a difference, the cell that is taken away."""


class Rejudge:
    """It keeps what it plays, so that claims which quote the same cell share the trials."""

    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], QuotedCell] = {}

    def claim(self, tests: Sequence[Cases], quotables: Quotables, holds: bool) -> Rejudged:
        """`holds` is the usual verdict. The tests quote only odds and comparisons."""
        quoted = [
            [
                self._quoted(figure, cells, quotables)
                for figure, cells in zip(each.test.figures, each.cells, strict=True)
            ]
            for each in tests
        ]
        return _Rejudging(tests, quoted, holds).finished()

    def _quoted(self, figure: Figure, cells: Cells, quotables: Quotables) -> "_Quoted":
        result = quotables[figure.section].result
        assert isinstance(result, Estimates)
        places = figures.places(figure, cells, result)
        if not figure.column:
            return _Quoted(result, cells, [_Row(self._cell(result, *place), None) for place in places])
        assert isinstance(result, Comparison)
        variants = math.prod(map(len, result.varied.values()))
        rows = [_Row(self._cell(result, run, at), self._cell(result, 0, at - at % variants)) for run, at in places]
        return _Quoted(result, cells, rows)

    def _cell(self, result: Estimates, run: int, position: int) -> QuotedCell | None:
        played = result.runs[run]
        if position in played.sweep.impossible:
            return None
        index = int(played.sweep.positions.searchsorted(position))
        own = QuotedCell(played.sweep, index, result.options, int(played.trials[index]))
        return self._cells.setdefault((id(played), index), own)


class _Quoted:
    """A figure's rows, under any reading."""

    def __init__(self, result: Estimates, cells: Cells, rows: list[_Row]) -> None:
        self.rows, self.measure, self._sure = rows, cells.measure, cells.sure()
        self._count = max(int(np.isfinite(cells.numbers.value).sum()), 1)
        self._intervals = Intervals()
        each_run = {id(run.sweep): np.array(run.estimate(self.measure, z_for(self._count))) for run in result.runs}
        self._usual = {cell: each_run[id(cell.sweep)][:, cell.index] for cell in self.cells()}

    def cells(self) -> Iterator[QuotedCell]:
        return (cell for row in self.rows if row.cell for cell in row if cell)

    def under(self, reading: OtherReading, is_last: bool) -> Estimate:
        """Each row comes from the reading's own trials or, if that is sharper, as a shift from the usual figure.

        Most readings alter few trials, so the shift is known well long before the figure itself is.
        """
        z = z_for(self._count * (1 if is_last else EARLY_CAUTION))
        numbers = np.array(self._sure)
        for at, (cell, base) in enumerate(self.rows):
            if cell and any(each and each.is_touched_by(reading) for each in (cell, base)):
                own, shift = self._of(cell, reading, z)
                if base:
                    own, shift = map(_less, (own, shift), self._of(base, reading, z))
                shifted = numbers[:, at] + shift
                if self.measure.is_probability and not base:
                    shifted = shifted.clip(0, 1)
                numbers[:, at] = shifted if shifted[2] - shifted[1] < own[2] - own[1] else own
        return Estimate(*numbers)

    def awaits_trials(self, reading: OtherReading, numbers: Estimate) -> bool:
        lost = np.flatnonzero(np.isnan(numbers.value) & ~np.isnan(self._sure.value))
        return any(not any(each and each.is_forbidden_by(reading) for each in self.rows[at]) for at in lost)

    def at_best(self, numbers: Estimate) -> Estimate:
        """Its intervals, opened as far as better play could take them. That can only improve what it aims at."""
        value, low, high = np.array(numbers)
        for at, (cell, base) in enumerate(self.rows):
            if cell and isinstance(cell.sweep, BestPlay):
                aim = cell.sweep.aim
                sign = aim.sign if aim.measure.name == self.measure.name and not base else 0
                low[at], high[at] = low[at] if sign > 0 else -np.inf, high[at] if sign < 0 else np.inf
        return Estimate(value, low, high)

    def _of(self, cell: QuotedCell, reading: OtherReading, z: float) -> tuple[Floats, Floats]:
        if not cell.is_touched_by(reading):
            return self._usual[cell], np.zeros(3)
        if replayed := cell.replayed(reading, self.measure):
            return self._intervals.of(replayed, self.measure, z)
        return np.full(3, np.nan), np.full(3, np.nan)


def _less(one: Floats, other: Floats) -> Floats:
    """Each is a value, a low end and a high end."""
    return one - other[[0, 2, 1]]


class _Rejudging:
    def __init__(self, tests: Sequence[Cases], quoted: list[list[_Quoted]], holds: bool) -> None:
        self._tests, self._quoted, self._holds = tests, quoted, holds
        self._wanted: dict[QuotedCell, list[Measure]] = {}
        for each in (each for own in quoted for each in own):
            for cell in each.cells():
                self._wanted[cell] = list(dict.fromkeys([*self._wanted.get(cell, []), each.measure]))
        self._most = max((cell.trials for cell in self._wanted), default=0)
        self._left = max(BUDGET * self._most, LEAST_BUDGET)
        self._found = _listed(self._wanted)

    def finished(self) -> Rejudged:
        found = self._found
        with progress.task("Other readings", len(found.verdicts), "readings") as task:
            found.played += sum(cell.try_new_choices(each) for each, cell in product(found.verdicts, self._wanted))
            self._settle(list(found.verdicts))
            self._let_players_adapt()
            task.advance(task.total)
        return found

    def _settle(self, open_: list[OtherReading]) -> None:
        """Round by round, each reading gets more trials for as long as its verdict is open."""
        trials, found = FIRST_TRIALS, self._found
        while open_:
            is_last = trials * 2 > self._most
            played = replay(self._wanted, open_, max(self._most, 1) if is_last else trials)
            found.played, self._left = found.played + played, self._left - played
            for reading in open_:
                self._judge(reading, is_last)
            if is_last:
                return
            trials = self._most if trials * GROWTH * 2 > self._most else trials * GROWTH
            open_ = self._affordable([each for each in open_ if found.verdicts.get(each, True) is None], trials)

    def _judge(self, reading: OtherReading, is_last: bool) -> None:
        numbers = [[each.under(reading, is_last) for each in own] for own in self._quoted]
        judged = [test.judged(own) for test, own in zip(self._tests, numbers, strict=True)]
        found, holds = self._found, claims.together(judged)
        found.numbers[reading] = numbers
        if not any(each.cases for each in judged) and self._is_forbidden(reading):
            del found.verdicts[reading]
            found.forbidden.append(reading)
            return
        # An average "if" something has no value until that has happened, and its case must not drop out meanwhile.
        pairs = zip(chain(*self._quoted), chain(*numbers), strict=True)
        is_early = not is_last and any(each.awaits_trials(reading, own) for each, own in pairs)
        found.verdicts[reading] = None if holds is None or is_early else holds == self._holds

    def _is_forbidden(self, reading: OtherReading) -> bool:
        return any(cell.is_forbidden_by(reading) for cell in self._wanted)

    def _affordable(self, open_: list[OtherReading], trials: int) -> list[OtherReading]:
        """As many as the budget covers. Those that look as if they overturn the claim come first."""
        chosen, left = [], self._left
        for reading in sorted(open_, key=self._seems_to_stand):
            left -= sum(cell.within(trials) for cell in self._wanted if cell.trials and cell.is_touched_by(reading))
            if left < 0:
                break
            chosen.append(reading)
        return chosen

    def _seems_to_stand(self, reading: OtherReading) -> bool:
        values = ([Estimate(*[each.value] * 3) for each in own] for own in self._found.numbers[reading])
        return claims.together([test.judged(own) for test, own in zip(self._tests, values, strict=True)]) == self._holds

    def _let_players_adapt(self) -> None:
        """A best play that was found under other rules may be a poor one here, so it alone overturns nothing."""
        found, searches = self._found, MOST_SEARCHES
        # Each ruling has a turn before any has a second.
        overturning = found.those(False)
        turns = [[each[:2] for each in overturning[:at]].count(own[:2]) for at, own in enumerate(overturning)]
        for _, reading in sorted(zip(turns, overturning, strict=True), key=lambda pair: pair[0]):
            due = [cell for cell in self._wanted if self._may_adapt(cell, reading)]
            if not (due and self._could_be_saved(reading)):
                continue
            if searches <= 0:
                found.verdicts[reading] = None
            else:
                searches -= len(due)
                found.played += sum(cell.search(reading) for cell in due)
                self._left = max(self._left, LEAST_BUDGET // MOST_SEARCHES)
                self._settle([reading])

    def _may_adapt(self, cell: QuotedCell, reading: OtherReading) -> bool:
        """Whether its player has yet to look for a better play."""
        if not (cell.is_best_play and cell.is_touched_by(reading) and cell.variant(reading)):
            return False
        return reading not in cell.searched

    def _could_be_saved(self, reading: OtherReading) -> bool:
        hoped = [
            [each.at_best(numbers) for each, numbers in zip(quoted, own, strict=True)]
            for quoted, own in zip(self._quoted, self._found.numbers[reading], strict=True)
        ]
        holds = claims.together([test.judged(own) for test, own in zip(self._tests, hoped, strict=True)])
        return holds is None or holds == self._holds


def _listed(wanted: dict[QuotedCell, list[Measure]]) -> Rejudged:
    """The readings to try, none of them judged yet."""
    sweeps = {cell.sweep for cell in wanted}
    subjects = {(sweep.ruleset.era, path) for sweep in sweeps for path in _set_in(sweep)}
    names: dict[OtherReading, str] = {}
    held, untried = dict[tuple[str, str], None](), dict[tuple[str, str], None]()
    for cell, measures in wanted.items():
        era, metrics = cell.sweep.ruleset.era, [each.name for each in measures]
        for path, (_, values) in cell.rulings.items():
            if cannot_move(cell.sweep.fields[path], metrics):
                continue
            if own := [each for at, each in subjects if at == era and f"{path}.".startswith(f"{each}.")]:
                held[era, min(own)] = None
            elif not values:
                untried[era, path] = None
            else:
                names |= {OtherReading(era, path, value): name for value, name in values.items()}
    listed = {(own.ruleset.era, path) for own in sweeps for path in own.values if own.fields[path].role == "ruling"}
    has_best_play = any(cell.is_best_play for cell in wanted)
    return Rejudged(dict.fromkeys(names), names, list(held), list(untried), listed, has_best_play=has_best_play)


def _set_in(sweep: Sweep) -> list[str]:
    return [*sweep.fixed, *sweep.swept, *(f"rules.{name}" for name in sweep.ruleset.changed_in)]
