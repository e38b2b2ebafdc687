"""Guesses at what several changes do together, from what each does alone.

Sums of dice are near normal, so effects on a chance add up well enough on the probit scale; those on a number do on a
log-like one. A guess only decides what is played next: no figure that is reported comes from here.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import combinations
from statistics import NormalDist
from typing import Any

import numpy as np

from simcore.analyses.tune.knobs import Changes
from simcore.analyses.tune.trial_sets import MARGIN, TrialSet
from simcore.engine.stats.intervals import Estimate, Floats

SIZE_WEIGHT = 0.002
NEEDED = 1.3
"""A set needs a change if it would be this much worse without."""
WORK = 500_000
"""The figures that one step of the beam may guess."""
MOST_GUESSES, EACH_SET = 1500, 3

Effects = dict[tuple[str, Any], Floats]
"""For a knob and a value, the shift from the knob's base value."""
# Not SciPy's, which is slow to import and more than a published page can hold. A guess needs no more than a table.
_SCORES = np.linspace(-7, 7, 1401)
_CHANCES = np.array([NormalDist().cdf(each) for each in _SCORES])


def loss(slack: Floats) -> Floats:
    """Mostly the worst miss. The others count a little, so that mending one of two is seen as progress."""
    squares = np.square(np.maximum(MARGIN - slack, 0))
    return np.sqrt(np.sqrt(np.square(squares).sum(axis=-1)))


def moved(changes: Changes, name: str, value: Any, base: Any) -> Changes:
    """With one knob at another value. At its base it is no change."""
    others = [each for each in changes if each[0] != name]
    return tuple(sorted(others if value == base else [*others, (name, value)]))


def names_in(changes: Changes) -> frozenset[str]:
    return frozenset(name for name, _ in changes)


class Predictor:
    def __init__(self, trial_set: TrialSet) -> None:
        self._trial_set, self._knobs = trial_set, trial_set.case_set.knobs
        self._shapes = [(len(case.sweep), len(case.measures)) for case in trial_set.cases]
        self._chances = np.concatenate(
            [np.tile([each.is_probability for each in case.measures], len(case.sweep)) for case in trial_set.cases]
        )
        self._edge = 0.5 / trial_set.options.trials

    def _additive(self, changes: Changes) -> Floats:
        values = np.concatenate([odds.value.ravel() for odds in self._trial_set.outcome(changes).odds])
        chances = np.clip(values, self._edge, 1 - self._edge)
        return np.where(self._chances, np.interp(chances, _CHANCES, _SCORES), np.arcsinh(values))

    def _loss(self, additive: Floats) -> Floats:
        values = np.interp(additive, _SCORES, _CHANCES)
        values[:, ~self._chances] = np.sinh(additive[:, ~self._chances].clip(-40, 40))
        starts = np.cumsum([cells * columns for cells, columns in self._shapes[:-1]], dtype=int)
        slacks = []
        for case, part, shape in zip(
            self._trial_set.cases, np.split(values, starts, axis=1), self._shapes, strict=True
        ):
            guess = part.reshape(-1, *shape)
            slacks.append(case.slack(Estimate(guess, guess, guess)))
        return loss(np.concatenate(slacks, axis=1))

    def effects(self, anchor: Changes, name: str, played: Collection[Changes]) -> Effects:
        """Of one knob beside the anchor's other changes. Numbers between those played are interpolated."""
        knob = self._knobs[name]
        known = {v: self._additive(own) for v in knob.values if (own := moved(anchor, name, v, knob.base)) in played}
        if knob.base not in known:
            return {}
        shifts = {value: np.nan_to_num(own - known[knob.base]) for value, own in known.items()}
        if knob.is_number:
            between = [value for value in knob.values if min(shifts) <= value <= max(shifts)]
            weights = np.array([np.interp(between, list(shifts), row) for row in np.eye(len(shifts))])
            shifts = dict(zip(between, weights.T @ np.array(list(shifts.values())), strict=True))
        return {(name, value): shift for value, shift in shifts.items() if value != knob.base and shift.any()}

    def proposals(
        self, anchor: Changes, effects: Effects, most: int, allowed: Callable[[frozenset[str]], bool]
    ) -> Iterator[list[Changes]]:
        """For one change, two and so on, the most promising first. It is a beam search, exact at the anchor."""
        moves = list(effects)
        if not moves:
            return
        shifts, places = np.array(list(effects.values()), np.float32), {move: at for at, move in enumerate(moves)}
        sizes = SIZE_WEIGHT * np.array([self._knobs[name].size(value) for name, value in moves])
        owners = np.unique([name for name, _ in moves], return_inverse=True)[1]
        own = [places[move] for move in anchor if move in places]
        origin = (self._additive(anchor) - shifts[own].sum(axis=0)).astype(np.float32)
        beam, width = np.zeros((1, 0), int), max(WORK // shifts.size, 8)
        for count in range(1, most + 1):
            guesses = (origin + shifts[beam].sum(axis=1))[:, None] + shifts
            scores = self._loss(guesses.reshape(-1, len(origin))).reshape(len(beam), -1)
            scores = scores + sizes + sizes[beam].sum(axis=1, keepdims=True)
            scores[(owners[beam][..., None] == owners).any(axis=1)] = np.inf
            if not np.isfinite(scores).any():
                return
            best = np.argsort(scores, axis=None, kind="stable")[: min(np.isfinite(scores).sum(), MOST_GUESSES)]
            grown = np.sort(np.column_stack([beam[best // len(moves)], best % len(moves)]), axis=1)
            grown = grown[self._unpadded_first(origin + shifts[grown].sum(axis=1), shifts[grown])]
            rows = {tuple(sorted(moves[at] for at in row)): row for row in grown.tolist()}
            ranked = [changes for changes in rows if allowed(names_in(changes))]
            yield ranked
            kept = [rows[changes] for changes in varied(ranked, width, EACH_SET if count > 1 else width)]
            beam = np.array([*combinations(own, count), *kept], int).reshape(-1, count)
            if not len(beam):
                return

    def _unpadded_first(self, guesses: Floats, parts: Floats) -> Any:
        """A new order for ranked sets, in which every other place goes to one that needs all its changes.

        A near miss with any idle change on top is as near, and such sets would otherwise crowd out all the others.
        """
        without = self._loss((guesses[:, None] - parts).reshape(-1, guesses.shape[1])).reshape(parts.shape[:2])
        padded = without.min(axis=1) <= NEEDED * self._loss(guesses)
        return np.argsort(np.where(padded, padded.cumsum() + 0.5, (~padded).cumsum()), kind="stable")


def varied(ranked: Iterable[Changes], count: int, each: int = EACH_SET) -> list[Changes]:
    """The first few, with no more than `each` for one set of knobs."""
    taken, found = Counter[frozenset[str]](), []
    for changes in ranked:
        taken[names := names_in(changes)] += 1
        if taken[names] <= each:
            found.append(changes)
        if len(found) == count:
            break
    return found
