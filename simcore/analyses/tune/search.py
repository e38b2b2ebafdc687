"""Looks for the fewest and smallest changes that meet every target: one change, then two, and so on.

It plays each single change, has the predictor propose sets of them, and plays those. The best set becomes the next
anchor, where the effects are measured again. A set that looks like a fix has to prove it on other trials.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from simcore.analyses.tune.goals import AT_WORST
from simcore.analyses.tune.knobs import Changes, Knob, read_by
from simcore.analyses.tune.predicting import (
    NEEDED,
    SIZE_WEIGHT,
    Effects,
    Predictor,
    loss,
    moved,
    names_in,
    varied,
)
from simcore.analyses.tune.trial_sets import MARGIN, CaseSet, TrialSet
from simcore.engine.run.heats import Stream, heat
from simcore.engine.run.options import Options
from simcore.engine.stats.intervals import z_for
from simcore.reporting.digits import joined
from simcore.reporting.name_text import change_words
from simcore.support import progress

MOST_FIXES = 3
FEW_VALUES, FEW_KNOBS = 7, 20
ANCHORS = 4
"""For each number of changes."""
PROPOSALS, REMEASURED, HEAT, FINALISTS = 24, 10, 8, 4
FEWEST_TRIALS, HEAT_GROWTH = 1000, 6
CAUTION = 1.5
"""Standard errors to spare, so that a fix is not too close to call on the trials that are reported."""
OTHER_MISSES = 0.5
WORTH_A_CHANGE = 0.005, 0.05
"""Short of a fix, one more change has to gain half a point, and a twentieth of what is missing."""


SEARCH = "tune"


class Found(NamedTuple):
    fixes: list[Changes]
    """The best first."""
    nearest: list[Changes]
    """Without a fix: the nearest with each number of changes that brings it nearer, the nearest of all first."""
    miss: float = 0


class FixSearch:
    def __init__(self, case_set: CaseSet, options: Options, most: int, number: int) -> None:
        """Each `number` of search has streams of its own."""
        self._case_set, self._knobs, self._most = case_set, case_set.knobs, min(most, len(case_set.knobs))
        cells = sum(len(case.sweep.cells) for case in case_set.cases)
        trials = max(options.trials // (4 * cells), min(FEWEST_TRIALS, options.trials // 4), 1)
        self._rough = TrialSet(case_set, heat(options, Stream.TUNE_ROUGH, number, trials=trials), 2, is_rough=True)
        self._careful = TrialSet(case_set, heat(options, Stream.TUNE_CAREFUL, number, trials=HEAT_GROWTH * trials), 1)
        sure = z_for(sum(case.comparisons for case in case_set.cases)) + CAUTION
        self.final = TrialSet(case_set, heat(options, Stream.TUNE_FINAL, number), sure)
        self._predictor = Predictor(self._rough)
        self._scores: dict[Changes, float] = {}
        self._anchors: set[Changes] = set()
        self._effects: Effects = {}
        self._idle: set[str] = set()
        self._settled: set[Changes] = set()
        self._fixes: list[Changes] = []

    def found(self) -> Found:
        if self._holds(()):
            return Found([()], [])
        with progress.task("Tuning", 1 + self._most, "rounds") as self._task:
            self._play([()])
            self._effects = self._measured((), awake := self._awake(()))
            self._idle = set(awake) - {name for name, _ in self._effects}
            self._task.advance()
            for count in range(1, self._most + 1):
                # Past the first fix it looks one change further, for others to choose from.
                if len(self._fixes) >= MOST_FIXES or (self._fixes and count > len(self._fixes[0]) + 1):
                    break
                self._explore(count)
                self._task.advance()
        return Found(self._fixes, []) if self._fixes else self._nearest()

    def _explore(self, count: int) -> None:
        self._propose((), self._effects, count)
        # Where few entries matter, anchors are cheap, and enough of them come near to trying everything.
        is_small = len({name for name, _ in self._effects}) <= FEW_KNOBS
        for turn in range(ANCHORS // 2 if self._fixes or count == 1 else ANCHORS * (4 if is_small else 1)):
            if turn and not turn % ANCHORS and self._settle(count):
                return
            if (anchor := self._next_anchor(count)) is None:
                break
            self._anchors.add(anchor)
            names = self._promising(anchor, count)
            others = {move: shift for move, shift in self._effects.items() if move[0] not in names}
            self._propose(anchor, others | self._measured(anchor, names), count)
        self._settle(count)

    def _play(self, wanted: Iterable[Changes]) -> None:
        new, batch = [each for each in dict.fromkeys(wanted) if each not in self._scores], self._rough.batch
        with progress.task("Trying changes", len(new), "rulesets") as task:
            for start in range(0, len(new), batch):
                for changes in self._rough.play(own := new[start : start + batch]):
                    self._scores[changes] = float(loss(self._rough.slack(changes))) + SIZE_WEIGHT * self._size(changes)
                self._note_best()
                task.advance(len(own))

    def _note_best(self) -> None:
        best = self._fixes[0] if self._fixes else min(self._scores, key=self._scores.__getitem__)
        words = joined([change_words(f"rules.{name}", self._knobs[name].base, value) for name, value in best], 12)
        miss = 0 if self._fixes else -self._rough.slack(best).min()
        how = f"misses by about {miss:.1%}" if miss > 0 else "meets the targets" if self._fixes else "may be a fix"
        found = Found(self._fixes, []) if self._fixes else Found([], [best])
        self._task.found(SEARCH, (found, self._case_set), f"{words or 'no change'}, which {how}")

    def _size(self, changes: Changes) -> float:
        return sum(self._knobs[name].size(value) for name, value in changes)

    def _rank(self, changes: Changes) -> tuple[int, float]:
        return len(changes), self._size(changes)

    def _is_new(self, names: frozenset[str]) -> bool:
        """A fix with one more change on top is no other fix."""
        return not any(names_in(fix) < names for fix in self._fixes)

    def _best(self, count: int) -> list[Changes]:
        own = (each for each in self._scores if len(each) <= count and self._is_new(names_in(each)))
        return sorted(own, key=self._scores.__getitem__)

    def _next_anchor(self, count: int) -> Changes | None:
        """The best that is not yet one. Sets that differ only in fine steps get two turns, so that others are heard.

        Every other turn passes over sets that would do nearly as well with one change less.
        """

        def outline(changes: Changes) -> Any:
            return [(name, None if _is_fine(self._knobs[name]) else value) for name, value in changes]

        taken, fixed = list(map(outline, self._anchors)), list(map(names_in, self._fixes))
        fresh = [each for each in self._best(count) if each and each not in self._anchors]
        fresh.sort(key=lambda each: len(taken) % 2 and self._is_padded(each))
        return next((each for each in fresh if taken.count(outline(each)) < 2 and names_in(each) not in fixed), None)

    def _is_padded(self, changes: Changes) -> bool:
        fewer = combinations(changes, len(changes) - 1)
        return any(self._scores.get(each, np.inf) <= NEEDED * self._scores[changes] for each in fewer)

    def _awake(self, anchor: Changes) -> list[str]:
        sweeps = self._case_set.sweeps(anchor) if anchor else self._case_set.every_sweep()
        return [name for name in read_by(sweeps or ()) if name in self._knobs]

    def _promising(self, anchor: Changes, count: int) -> list[str]:
        """The anchor's own knobs, those that it wakes, and those that the predictor would add to it."""
        known = self._idle | {name for name, _ in self._effects}
        woken = [name for name in self._awake(anchor) if name not in known]
        guessed = [[], *self._predictor.proposals(anchor, self._effects, max(count, 2), self._is_new)][-1]
        likely = list(dict.fromkeys(name for changes in (anchor, *guessed) for name, _ in changes))
        return list(dict.fromkeys([*likely[:REMEASURED], *woken[:REMEASURED]]))

    def _measured(self, anchor: Changes, names: list[str]) -> Effects:
        """A knob whose ends do nothing is played no further."""

        def at(name: str, values: Iterable[Any]) -> list[Changes]:
            return [moved(anchor, name, value, self._knobs[name].base) for value in values]

        rungs = {name: _rungs(self._knobs[name], dict(anchor)) for name in names}
        ends = {
            name: at(name, [own[0], own[-1]] if self._knobs[name].is_number else own) for name, own in rungs.items()
        }
        self._play(each for own in ends.values() for each in own)
        live = [name for name in names if not all(self._is_same(anchor, each) for each in ends[name])]
        self._play(each for name in live for each in at(name, rungs[name]))
        return {
            own: shift for name in live for own, shift in self._predictor.effects(anchor, name, self._scores).items()
        }

    def _is_same(self, one: Changes, other: Changes) -> bool:
        if other not in self._scores:
            return False
        pairs = zip(self._rough.outcome(one).odds, self._rough.outcome(other).odds, strict=True)
        return all(np.array_equal(mine.value, theirs.value, equal_nan=True) for mine, theirs in pairs)

    def _propose(self, anchor: Changes, effects: Effects, count: int) -> None:
        for size, ranked in enumerate(self._predictor.proposals(anchor, effects, count, self._is_new), 1):
            unseen = [each for each in ranked if each not in self._rough.seen]
            self._play(varied(unseen, PROPOSALS if size == count else PROPOSALS // 6))

    def _settle(self, count: int) -> list[Changes]:
        """Those that may be fixes run a heat, and those that still may be play in full. Returns the fixes so far."""
        hopeful = [each for each in self._best(count) if self._rough.may_meet(each)]
        hopeful = [each for each in hopeful if each not in self._settled and self._would_be_offered(each)]
        orders = (self._scores.__getitem__, self._rank, lambda each: -self._rough.slack(each).min())
        entrants = [each for order in orders for each in varied(sorted(hopeful, key=order), HEAT)]
        passed = [each for each in self._careful.play(entrants) if self._careful.may_meet(each)]
        self._settled |= set(entrants) - set(passed)
        # The safe ones go first, since each that holds is then made as small as it can be.
        passed.sort(key=lambda each: (len(each), max(MARGIN - self._careful.slack(each).min(), 0), self._size(each)))
        failures = Counter[int]()
        for changes in passed:
            if failures[len(changes)] < FINALISTS and self._would_be_offered(changes):
                if self._holds(changes):
                    self._fixes = sorted([*self._fixes, self._shrunk(changes)], key=self._rank)
                    self._fixes = varied([each for each in self._fixes if self._is_new(names_in(each))], MOST_FIXES, 1)
                    self._note_best()
                else:
                    failures[len(changes)] += 1
            self._settled.add(changes)
        return self._fixes

    def _would_be_offered(self, changes: Changes) -> bool:
        rivals = [fix for fix in self._fixes if names_in(fix) <= names_in(changes)] + self._fixes[MOST_FIXES - 1 :]
        return all(self._rank(changes) < self._rank(fix) for fix in rivals)

    def _holds(self, changes: Changes) -> bool:
        if not (self._careful.play([changes]) and self._careful.may_meet(changes)):
            return False
        return bool(self.final.play([changes])) and bool(self.final.slack(changes, AT_WORST).min() >= 0)

    def _shrunk(self, fix: Changes) -> Changes:
        """With each change taken back as far as it can go."""
        for name, value in fix:
            knob = self._knobs[name]
            smaller = [each for each in knob.values if each == knob.base or knob.size(each) < knob.size(value)]
            if knob.is_number:
                smaller = [each for each in smaller if min(knob.base, value) <= each <= max(knob.base, value)]
            smaller.sort(key=lambda each: (each != knob.base, knob.size(each)))
            low, high = 0, len(smaller)
            while low < high:
                middle = (low + high) // 2 if low else 0
                if self._holds(less := moved(fix, name, smaller[middle], knob.base)):
                    fix, high = less, middle
                else:
                    low = middle + 1
        return fix

    def _nearest(self) -> Found:
        nearest, least = list[Changes](), np.inf
        for count in range(self._most + 1):
            own = [each for each in self._best(count) if len(each) == count]
            nearer = sorted(own, key=lambda each: _distance(self._rough, each))
            if played := self._careful.play([*own[:FINALISTS], *nearer[:FINALISTS]]):
                best = min(played, key=lambda each: (_distance(self._careful, each), self._size(each)))
                gap = _distance(self._careful, best)
                if not nearest or gap == 0 < least or least - gap > max(WORTH_A_CHANGE[0], WORTH_A_CHANGE[1] * least):
                    nearest, least = [best, *nearest], gap
        return Found([], nearest, least)


def _distance(trial_set: TrialSet, changes: Changes) -> float:
    """The worst miss, and a little for the others, since one cell may be beyond any help."""
    misses = np.maximum(-trial_set.slack(changes), 0)
    return float(misses.max() + OTHER_MISSES * misses[np.isfinite(trial_set.slack(changes))].mean())


def _is_fine(knob: Knob) -> bool:
    return knob.is_number and len(knob.values) > FEW_VALUES


def _rungs(knob: Knob, anchor: dict[str, Any]) -> list[Any]:
    """The values to play: all of a few, and of many numbers the ends, the base, and more near the anchor's."""
    values = knob.values
    if not _is_fine(knob):
        return list(values)
    here, last = values.index(anchor.get(knob.name, knob.base)), len(values) - 1
    steps = (0, max(last // 20, 1), max(last // 6, 2), last // 2)
    places = {0, last, values.index(knob.base), *(here + way * step for step in steps for way in (-1, 1))}
    return [values[at] for at in sorted(places) if 0 <= at <= last]
