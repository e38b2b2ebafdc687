"""Plays changed rulesets in every cell, all on the same trials."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from simcore.analyses.tune.goals import AS_ESTIMATED, AT_BEST, AT_WORST, Case, Likeness
from simcore.analyses.tune.knobs import Changes, Knob, changed
from simcore.engine.choose.best_play import BestPlay
from simcore.engine.choose.choices import Choices
from simcore.engine.choose.contest import Aim
from simcore.engine.declare.cells import Assorted
from simcore.engine.declare.records import Settings
from simcore.engine.declare.sweep import Sweep, values_at
from simcore.engine.run.options import Options
from simcore.engine.run.runner import Runner
from simcore.engine.stats.intervals import Estimate, Floats
from simcore.engine.stats.metrics import Measure, formulas_of
from simcore.engine.stats.played import Played, exact_where_due, play_on, trials_due
from simcore.support.errors import BadInput

BATCH_CELLS = 400
MARGIN = 0.01
"""The search aims this far inside each target, since a fix has to be clearly inside."""
LOOKS, FEWEST_TRIALS = (64, 16, 4), 250
"""A cell plays its trials divided by each of these, and stops as soon as it is safely inside its targets."""
TELLING_TRIALS = 1000
"""A change that alters none of so many trials does too little there to steer by."""
MORE_CUT_SHORT = 0.01
"""A change that stops this many more trials at a cap has hidden their endings, and is no fix."""

Group = list[tuple[int, Settings]]
"""The cells of one ruleset, each with its place among the sweep's combinations."""
Plays = list[list[Choices]]
"""For each of a sweep's combinations, the ways of playing it that are known."""


class CaseSet:
    """The cases under any changes. Under best play, a cell is played in the best of the ways found so far."""

    def __init__(self, cases: Sequence[Case], options: Options) -> None:
        self.cases, self._options = cases, options
        self.knobs: dict[str, Knob] = {}
        self.played = 0
        self.tried: set[Changes] = set()
        self._plays: list[Plays] = [[[] for _ in range(len(case.sweep))] for case in cases]
        self._best: dict[Changes, list[Sweep]] = {}
        self.sweeps = lru_cache(maxsize=256)(self._sweeps)
        self.others = [self._as_played(case.like.sweep, case.like.aim) if case.like else None for case in cases]
        """What each case is to be like."""
        self.learn(())

    def _sweeps(self, changes: Changes) -> list[Sweep] | None:
        """None if the rules forbid the changes. Forbidding a cell is no way to fix it, either."""
        if not changes:
            return [case.sweep for case in self.cases]
        try:
            found = [case.sweep.under(changed(case.sweep.ruleset, self.knobs, changes)) for case in self.cases]
        except BadInput:
            return None
        kept = all(
            own.impossible.keys() <= case.sweep.impossible.keys() for own, case in zip(found, self.cases, strict=True)
        )
        return found if kept else None

    def _as_played(self, sweep: Sweep, aim: Aim | None) -> Sweep:
        found = BestPlay(sweep, aim, self._options) if aim else sweep
        self.played += found.searched
        return found

    def as_played(self, changes: Changes) -> list[Sweep]:
        """With best play searched afresh under the changes, as `odds` would."""
        if changes not in self._best:
            pairs = zip(self.sweeps(changes) or (), self.cases, strict=True)
            self._best[changes] = [self._as_played(sweep, case.aim) for sweep, case in pairs]
        return self._best[changes]

    def exchanged(self, offered: Sequence[Changes]) -> dict[Changes, list[Sweep]]:
        """Under best play, the rules before and after each of some changes, with each play tried on the other side."""
        if not (any(offered) and any(case.aim for case in self.cases)):
            return {}

        def tried(changes: Changes, others: Sequence[Changes]) -> list[Sweep]:
            found = []
            for at, sweep in enumerate(self.as_played(changes)):
                rivals = [self.as_played(each)[at] for each in others]
                found.append(sweep.with_plays_of(rivals) if isinstance(sweep, BestPlay) else sweep)
                self.played += found[-1].searched - sweep.searched
            return found

        return {each: tried(each, [()]) for each in offered} | {(): tried((), offered)}

    def learn(self, changes: Changes) -> bool:
        """Adds the best play under some changes to the ways that are known, and says whether any was new."""
        before = sum(len(known) for plays in self._plays for known in plays)
        for plays, sweep in zip(self._plays, self.as_played(changes), strict=True):
            for at, choices in zip(sweep.positions.tolist(), sweep.choices, strict=False):
                if choices not in plays[at]:
                    plays[at].append(Choices(choices))
        return sum(len(known) for plays in self._plays for known in plays) > before

    def every_sweep(self) -> list[Sweep]:
        """Best play may read rows of a table that ordinary play does not."""
        return [*(case.sweep for case in self.cases), *(each for own in self._best.values() for each in own)]

    def cells(self, number: int, sweep: Sweep) -> Iterator[tuple[int, Settings]]:
        """Each way to play each combination that a case's own rules allow."""
        wanted = self.cases[number].sweep.impossible
        for at, cell in _own_cells(sweep):
            if at not in wanted:
                ways = (sweep.changed(values_at(sweep.swept, at) | each) for each in self._plays[number][at])
                yield from ((at, each) for each in list(filter(None, ways)) or [cell])


class ChangedOdds(NamedTuple):
    odds: list[Estimate]
    """For each case, indexed [cell, measure]."""
    cut_short: float


class TrialSet:
    """One set of trials, on which any number of changes are played. Intervals are `z` standard errors wide."""

    def __init__(self, case_set: CaseSet, options: Options, z: float, *, is_rough: bool = False) -> None:
        """In a rough one, a cell whose first trials go just as an earlier cell's did takes that one's figures."""
        self.case_set, self.options, self._z = case_set, options, z
        self._earlier: dict[Hashable, Floats] | None = {} if is_rough else None
        self.batch = max(BATCH_CELLS // sum(len(case.sweep) for case in case_set.cases), 1)
        """The rulesets that are played at once."""
        self.seen: dict[Changes, ChangedOdds | None] = {}
        self.cases = [
            case.aiming_for(self._likeness(case.like, other)) if case.like and other else case
            for case, other in zip(case_set.cases, case_set.others, strict=True)
        ]
        self.play([()])
        self.cases = [case.starting_from(own) for case, own in zip(self.cases, self.outcome(()).odds, strict=True)]

    def _likeness(self, like: Likeness, sweep: Sweep) -> Estimate:
        (odds, _), *_ = self._odds(sweep, [list(_own_cells(sweep))], like.measures, None, None)
        return odds

    def play(self, wanted: Sequence[Changes]) -> list[Changes]:
        """Returns those that can be played, and hide no endings."""
        new, batch = [each for each in dict.fromkeys(wanted) if each not in self.seen], self.batch
        for start in range(0, len(new), batch):
            self.seen |= dict.fromkeys(new[start : start + batch])
            allowed = {each: own for each in new[start : start + batch] if (own := self.case_set.sweeps(each))}
            cells = {
                each: [list(self.case_set.cells(*pair)) for pair in enumerate(own)] for each, own in allowed.items()
            }
            self.seen |= self._outcomes(cells)
            self.case_set.tried |= allowed.keys()
        return [each for each in dict.fromkeys(wanted) if self._is_sound(self.seen[each])]

    def holds_afresh(self, changes: Changes) -> bool:
        """Whether they are surely a fix against the best play under them."""
        cells = [list(_own_cells(sweep)) for sweep in self.case_set.as_played(changes)]
        outcome = self._outcomes({changes: cells})[changes]
        return self._is_sound(outcome) and bool(self._slack(outcome, AT_WORST).min() >= 0)

    def _is_sound(self, outcome: ChangedOdds | None) -> bool:
        return outcome is not None and outcome.cut_short <= self.outcome(()).cut_short + MORE_CUT_SHORT

    def outcome(self, changes: Changes) -> ChangedOdds:
        outcome = self.seen[changes]
        assert outcome
        return outcome

    def slack(self, changes: Changes, view: int = AS_ESTIMATED) -> Floats:
        return self._slack(self.outcome(changes), view)

    def may_meet(self, changes: Changes) -> bool:
        return bool(self.slack(changes, AT_BEST).min() >= 0)

    def _slack(self, outcome: ChangedOdds, view: int) -> Floats:
        # An average that never varied has an open interval, which would shut out every fix.
        closed = [Estimate(*(np.where(np.isinf(end), own.value, end) for end in own)) for own in outcome.odds]
        return np.concatenate([case.slack(own, view) for case, own in zip(self.cases, closed, strict=True)])

    def _outcomes(self, cells: Mapping[Changes, list[Group]]) -> dict[Changes, ChangedOdds]:
        """The rules as they stand play all their trials, since targets are taken from them."""
        by_case = [
            self._odds(
                case.sweep, [own[at] for own in cells.values()], case.measures, case.aim, None if () in cells else case
            )
            for at, case in enumerate(self.cases if cells else ())
        ]
        return {
            changes: ChangedOdds([odds for odds, _ in own], max(share for _, share in own))
            for changes, *own in zip(cells, *by_case, strict=True)
        }

    def _odds(
        self, sweep: Sweep, groups: list[Group], wanted: list[Measure], aim: Aim | None, judge: Case | None
    ) -> list[tuple[Estimate, float]]:
        """For each group of cells, its figures and the largest share of trials that was cut short."""
        cells, seed = Assorted(cell for group in groups for _, cell in group), self.options.seed
        by_group, starts = partial(_by_group, size=len(sweep), groups=groups), list[Hashable]()
        with Runner(
            sweep.scenario, cells, self.options, formulas_of([*wanted, aim.measure] if aim else wanted)
        ) as runner:
            exact, played = exact_where_due(runner, self.options)
            due = trials_due(runner, ~exact, wanted, self.options)
            for look in [end for each in LOOKS if (end := due.max(initial=0) // each) >= FEWEST_TRIALS]:
                played = play_on(runner, played, np.minimum(due, look), seed)
                if judge:
                    settled = (
                        judge.is_settled(odds, MARGIN) for odds, _ in by_group(self._figures(played, wanted, aim))
                    )
                    stops = [own[at] for own, group in zip(settled, groups, strict=True) for at, _ in group]
                    due = np.where(stops, played.trials, due)
                if self._earlier is not None and look >= TELLING_TRIALS and not starts:
                    places = (at for group in groups for at, _ in group)
                    starts = [(sweep, *wanted, *each) for each in zip(places, _fingerprints(played), strict=True)]
                    due = np.where([each in self._earlier for each in starts], played.trials, due)
            played = play_on(runner, played, due, seed)
        self.case_set.played += int(played.trials.sum())
        figures = self._figures(played, wanted, aim)
        if self._earlier is not None and starts:
            figures = np.array([self._earlier.setdefault(*each) for each in zip(starts, figures, strict=True)])
        return by_group(figures)

    def _figures(self, played: Played, wanted: list[Measure], aim: Aim | None) -> Floats:
        """A row for each cell: its merit as a way to play, its share cut short, and the parts of each estimate."""
        stopped = sum((played.estimate(each).value for each in played.warnings), np.zeros(len(played.trials)))
        merit = np.nan_to_num(aim.sign * played.estimate(aim.measure).value, nan=-np.inf) if aim else -stopped
        return np.column_stack([merit, stopped, *(part for each in wanted for part in played.estimate(each, self._z))])


def _by_group(figures: Floats, size: int, groups: list[Group]) -> list[tuple[Estimate, float]]:
    """Each combination has the figures of its best way to play."""
    found = []
    for group, rows in zip(groups, np.split(figures, np.cumsum(list(map(len, groups)))[:-1]), strict=True):
        best = {group[each][0]: each for each in np.argsort(rows[:, 0], kind="stable").tolist()}
        rows, grid = rows[list(best.values())], np.full((size, (figures.shape[1] - 2) // 3, 3), np.nan)
        grid[list(best)] = rows[:, 2:].reshape(len(rows), -1, 3)
        found.append((Estimate(*grid.transpose(2, 0, 1)), float(rows[:, 1].max())))
    return found


def _fingerprints(played: Played) -> list[bytes]:
    """Each cell's trials, and its totals of every metric and of their squares."""
    every, cells = [played.bars(name) for name in played.histograms.names], len(played.trials)
    totals = (
        np.bincount(own.cells, own.weights * own.values.astype(float) ** power, cells)
        for own in every
        for power in (1, 2)
    )
    return [row.tobytes() for row in np.column_stack([played.trials, *totals])]


def _own_cells(sweep: Sweep) -> Iterator[tuple[int, Settings]]:
    return zip(sweep.positions.tolist(), sweep.cells, strict=True)
