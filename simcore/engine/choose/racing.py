"""Spends a search's trials on races, in which rivals drop out as they fall behind."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from simcore.engine.choose.choices import Choices
from simcore.engine.choose.contest import Aim, Contest, Standing
from simcore.engine.declare.sweep import Sweep
from simcore.engine.run.heats import Stream, endless_heats
from simcore.engine.run.options import Options

FEWEST_TRIALS, SURVEY_TRIALS = 100, 200
GROWTH = 3
HOPE = 1.5
"""A rival stays in a race while this many standard errors could make it a winner."""
TYPICAL_SPREAD = 0.45
"""That of a middling chance."""
MOST_STRETCH = 2
# As shares of the aim's spread.
NEGLIGIBLE, SMALL, LARGE = 0.001, 0.01, 0.04


class Effort(NamedTuple):
    trials: int
    proof: float = 1.3
    """The standard errors by which a change has to win."""
    least_gain: float = NEGLIGIBLE
    detours: int = 8
    """The changes that a search forces at a peak, to climb again from there."""


class Winner(NamedTuple):
    choices: Choices
    gain: float


class Racing:
    first_look: tuple[list[Choices], Standing]
    """All who entered the last race, and how they stood before any dropped out."""

    def __init__(
        self,
        sweep: Sweep,
        situation: Mapping[str, Any],
        aim: Aim,
        effort: Effort,
        options: Options,
        stream: Stream = Stream.BEST_PLAY,
    ) -> None:
        self._sweep, self._situation = sweep, situation
        self._aim, self._effort = aim, effort
        self._heats = endless_heats(options, stream)
        self.played, self.scale = 0, 0.0

    @property
    def trials(self) -> int:
        """An aim that swings more than a chance does takes more trials to judge to the same point."""
        stretch = (self.scale / TYPICAL_SPREAD) ** 2 if self._aim.measure.is_in_points else 1
        return int(self._effort.trials * min(max(stretch, 1), MOST_STRETCH))

    @property
    def left(self) -> int:
        return self.trials - self.played

    def survey(self, best: Choices, rivals: list[Choices]) -> tuple[list[Choices], Standing]:
        """A first look at them, and no more."""
        self.race(best, rivals, budget=0, fewest=SURVEY_TRIALS)
        return self.first_look

    def race(
        self,
        best: Choices,
        rivals: list[Choices],
        budget: float,
        proof: float | None = None,
        fewest: int = FEWEST_TRIALS,
    ) -> list[Winner]:
        """The rivals that beat `best`, the surest gain first."""
        every = list(dict.fromkeys([best, *rivals]))
        allowed, cells = self._sweep.cells_with([{**self._situation, **each} for each in every])
        every = [every[each] for each in allowed]
        if len(every) == 1:
            self.first_look = every, Standing(np.zeros(1), np.zeros(1), self.scale)
            return []
        with Contest(self._sweep.scenario, cells, self._aim, next(self._heats)) as contest:
            trials = max(int(budget / 4 / len(every)), fewest)
            now = contest.exactly() or contest.play(trials)
            self.first_look = every, now
            if contest.played:
                changed = [frozenset(best.change_to(each)) for each in every]
                now = self._play_on(contest, now, trials, changed, budget)
            self.played, self.scale = self.played + contest.played, now.scale
        sure = now.gain - (self._effort.proof if proof is None else proof) * now.error
        # A choice that makes no difference is not worth a player's while.
        simpler = np.array([len(every[each]) < len(best) for each in contest.rivals]) & (now.gain >= 0)
        won = np.flatnonzero(((sure > 0) & (now.gain > self._effort.least_gain * now.scale)) | (simpler & (not proof)))
        order = sorted(won, key=lambda at: (-round(float(sure[at]) / now.scale, 6), len(every[contest.rivals[at]])))
        return [Winner(every[contest.rivals[at]], now.gain[at]) for at in order]

    def _play_on(
        self, contest: Contest, now: Standing, trials: int, changed: list[frozenset[str]], budget: float
    ) -> Standing:
        """Until some gain is plain, or the budget is spent. `changed` has the settings that each rival changes."""
        while trials < 1000 or (now.gain - 3 * now.error).max() <= SMALL * now.scale:
            hope = now.gain + HOPE * now.error
            # Of two values for one setting, only the better is of use.
            floors: dict[frozenset[str], float] = {}
            for rival, floor in zip(contest.rivals, now.gain - HOPE * now.error, strict=True):
                floors[changed[rival]] = max(floor, floors.get(changed[rival], -np.inf))
            live = hope >= np.array([floors[changed[rival]] for rival in contest.rivals])
            live &= hope > self._effort.least_gain * now.scale
            left, each = budget - contest.played, trials * (GROWTH - 1)
            room = int(min(left, max(budget / 4, left / 3)) / each) - 1
            room = room if room > 1 else int(left / each) - 1
            if (now.gain - 3 * now.error > 0)[live].all() or room < min(live.sum(), 2):
                break
            promise = np.where(live, now.gain + now.error / 2, -np.inf)
            contest.keep(np.argsort(-promise, kind="stable")[: min(room, live.sum())])
            trials *= GROWTH
            now = contest.play(trials)
        return now
