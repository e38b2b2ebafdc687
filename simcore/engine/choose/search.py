"""Climbs from ordinary play to the best that it can find, within a budget of trials.

Each round races every single change on shared trials, and then takes the best mix of the winners. From the peak that
this reaches, detours look for a higher one. What is left of the budget goes on small gains.
"""

import math
from collections.abc import Collection, Hashable, Iterable, Mapping
from functools import reduce
from itertools import chain, combinations, pairwise, product
from typing import Any

import numpy as np

from simcore.engine.choose.choices import Choices, Menu
from simcore.engine.choose.contest import Aim
from simcore.engine.choose.racing import FEWEST_TRIALS, LARGE, SMALL, Effort, Racing, Winner
from simcore.engine.declare.sweep import Sweep
from simcore.engine.run.options import Options
from simcore.support import progress

MOST_ROUNDS = 20
FEW_COMBINATIONS = 150
"""So few are all raced."""
MOST_WINNERS = 10
MOST_PAIRED = 5
# As shares of all the trials. Many short rounds get further than a few sure ones.
QUICK_ROUND, ROUND, LATE_ROUND, MIXING, KEPT_BACK = 0.02, 0.05, 0.12, 0.02, 0.15
DETOURS_FROM_THE_START = 2


class PlaySearch:
    def __init__(self, sweep: Sweep, situation: Mapping[str, Any], aim: Aim, effort: Effort, options: Options) -> None:
        self._menu, self._racing = Menu(sweep, situation), Racing(sweep, situation, aim, effort, options)
        self._rounds, self._most_detours = 0, effort.detours
        self._hopeless: set[Choices] = set()
        """Changes that did great harm. They sit out the next round."""
        self._lively: list[Choices] = []
        """Changes that altered many trials and did no great harm, the liveliest first, and one for each setting."""
        self._strong: list[Choices] = []
        """Changes that once gained much, whether or not they were taken."""
        self._first_detours: list[Choices] = []
        """The first round's strong and lively changes."""

    @property
    def played(self) -> int:
        return self._racing.played

    def best(self, start: Choices, name: Hashable) -> Choices:
        """Its best so far is kept under its `name`."""
        if progress.is_winding_up():
            return progress.best_so_far(name, start if self._menu.cell(start) else Choices())
        self._name = name
        with progress.task("Searching", self._racing.trials, "trials") as self._task:
            return self._noted(self._best_from(start if self._menu.cell(start) else Choices()))

    def _noted(self, best: Choices) -> Choices:
        self._task.found(self._name, best, str(best) or "ordinary play")
        return best

    def _best_from(self, start: Choices) -> Choices:
        best = self._climbed(start)
        tried, first_detours = set[Choices](), self._first_detours[:DETOURS_FROM_THE_START]
        while self.played and self._most_detours and self._racing.left > KEPT_BACK * self._racing.trials:
            peak = best
            for detour in [each for each in self._detours_from(peak) if each not in tried]:
                best = self._after_detour(best, best.changed(detour), detour)
                tried.add(detour)
            # From the start as well, since a peak such as giving up at once leaves no other choice any effect.
            while first_detours:
                best = self._after_detour(best, start.changed(detour := first_detours.pop(0)), detour)
            if best == peak:
                break
        return self._menu.in_effect(self._climbed(best, LATE_ROUND) if self.played else best)

    def _detours_from(self, peak: Choices) -> list[Choices]:
        """The changes that alter most trials. One that does harm by itself may do good once the rest has suited it."""
        rivals, (gain, error, _) = self._racing.survey(peak, [*chain(*self._menu.alternatives(peak).values())])
        by_setting: dict[frozenset[str], list[int]] = {}
        for at in np.flatnonzero(error).tolist():
            by_setting.setdefault(frozenset(peak.change_to(rivals[at])), []).append(at)
        found = []
        for own in by_setting.values():
            lively = sorted((at for at in own if error[at] >= error[own].max() / 2), key=lambda at: -gain[at])
            found += [(error[at] / (1 + rank), at) for rank, at in enumerate(lively[:3])]
        return [peak.change_to(rivals[at]) for _, at in sorted(found, reverse=True)[: self._most_detours]]

    def _after_detour(self, best: Choices, other: Choices, detour: Choices) -> Choices:
        racing = self._racing
        if racing.left < KEPT_BACK * racing.trials or other == best or not self._menu.cell(other):
            return best
        for share in (QUICK_ROUND, ROUND):
            other = self._climbed(other, share, kept=detour)
            if racing.race(best, [other], MIXING * racing.trials, proof=0):
                return self._climbed(other)
            _, (gain, error, scale) = racing.first_look
            if gain[-1] + error[-1] < -LARGE * scale:
                break
        return best

    def _climbed(self, best: Choices, share: float = ROUND, kept: Collection[str] = ()) -> Choices:
        """Round after round, until gains are small or, in late rounds, are none. The settings `kept` do not change."""
        racing = self._racing
        self._hopeless = set()
        for _ in range(MOST_ROUNDS):
            rivals = [each for each in self._rivals(best) if best.change_to(each).keys().isdisjoint(kept)]
            # A round must be able to give every rival a fair first look.
            if not rivals or (self._rounds and racing.left < 2 * FEWEST_TRIALS * len(rivals) + MIXING * racing.trials):
                break
            before, budget = self.played, min(0.85 * racing.left, share * racing.trials)
            winners = racing.race(best, rivals, budget)
            self._task.total = racing.trials
            self._remember_changes(best, winners)
            was_close = self.played - before > budget / 3
            best = self._mixed(best, winners, share) if winners else best
            if winners and not kept:
                self._noted(self._menu.in_effect(best))
            is_worth_more = bool(winners) and winners[0].gain > SMALL * racing.scale
            if not ((winners or was_close) if share == LATE_ROUND else is_worth_more):
                break
        return best

    def _rivals(self, best: Choices) -> list[Choices]:
        alternatives = self._menu.alternatives(best)
        singles = [each for each in chain(*alternatives.values()) if best.change_to(each) not in self._hopeless]
        if not self._rounds:
            return [*singles, *self._leaps(best, alternatives)]
        return [*singles, *self._exchanges(best), *self._pairs(best)]

    def _leaps(self, best: Choices, alternatives: dict[str, list[Choices]]) -> Iterable[Choices]:
        """Several changes at once, since one may pay only beside another, as an opening does with patience."""
        if math.prod(1 + len(own) for own in alternatives.values()) <= FEW_COMBINATIONS:
            changes = ([Choices(), *map(best.change_to, own)] for own in alternatives.values())
            yield from (reduce(Choices.changed, every, best) for every in product(*changes))
        for row, styles in self._menu.styles.items():
            outside = [each for path, own in alternatives.items() if not path.startswith(f"{row}.") for each in own]
            yield from (each.plus(style) for style in styles for each in (best, *outside))

    def _exchanges(self, best: Choices) -> Iterable[Choices]:
        """A strong change in place of one that was taken. It may lead further, and be of no use beside it."""
        taken = [each for each in self._strong if best.has(each)]
        left = [each for each in self._strong if each not in taken]
        return [best.without(old).changed(new) for old in taken for new in left][:MOST_WINNERS]

    def _pairs(self, best: Choices) -> Iterable[Choices]:
        """Two changes that each gain as much as they lose may gain together."""
        lively = [each for each in self._lively if not best.has(each)][:MOST_PAIRED]
        return [best.changed(one).changed(other) for one, other in combinations(lively, 2)]

    def _remember_changes(self, best: Choices, winners: list[Winner]) -> None:
        rivals, (gain, error, scale) = self._racing.first_look
        changes, lively = [best.change_to(each) for each in rivals], dict[frozenset[str], Choices]()
        for at in np.argsort(-error, kind="stable"):
            if len(changes[at]) == 1 and error[at] and gain[at] + error[at] > -LARGE * scale:
                lively.setdefault(frozenset(changes[at]), changes[at])
        self._lively = list(lively.values())
        self._hopeless = {changes[at] for at in np.flatnonzero(gain + 3 * error < -LARGE * scale)}
        self._strong += [best.change_to(each.choices) for each in _strongest(best, winners)]
        if not self._rounds:
            self._first_detours = list(dict.fromkeys([*self._strong, *self._lively[:3]]))
        self._rounds += 1

    def _mixed(self, best: Choices, winners: list[Winner], share: float) -> Choices:
        """A leader with each further winner added in turn. Two cures for one ill may be worse than either."""
        changes = [best.change_to(each.choices) for each in winners]
        leader, mixes, racing = winners[0].choices, list[Choices](), self._racing
        for strong in _strongest(best, winners)[:2]:
            piles = self._piled(best, changes[winners.index(strong) :])
            mixes += piles + [strong.choices.changed(one.change_to(more)) for one, more in pairwise(piles[:4])]
        better = racing.race(
            leader, mixes, min(0.6 * max(racing.left, 0), min(MIXING, share / 2) * racing.trials), proof=0
        )
        return better[0].choices if better else leader

    def _piled(self, best: Choices, changes: list[Choices]) -> list[Choices]:
        piles, taken = [best], set[str]()
        for change in changes:
            if taken.isdisjoint(change) and len(piles) <= MOST_WINNERS:
                taken |= set(change)
                if self._menu.cell(pile := piles[-1].changed(change)):
                    piles.append(pile)
        return piles[1:]


def _strongest(best: Choices, winners: list[Winner]) -> list[Winner]:
    """The leader, and the best for each other setting if it gains a good part as much."""
    first_of = {frozenset(best.change_to(each.choices)): each for each in reversed(winners)}
    return [each for each in winners if each in first_of.values() and each.gain >= winners[0].gain / 3][:3]
