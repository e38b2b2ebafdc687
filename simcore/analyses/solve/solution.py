"""Which values of some settings meet the targets, or do best. Every candidate is tried: odds need not be monotone."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.engine.declare.records import Outcome
from simcore.engine.declare.sweep import Sweep, values_at
from simcore.engine.run.heats import Stream, heat
from simcore.engine.run.options import Options
from simcore.engine.run.runner import Ints, Runner
from simcore.engine.stats.estimates import NOT_APPLICABLE, Estimates
from simcore.engine.stats.intervals import Estimate, Floats, Z, z_for
from simcore.engine.stats.metrics import Measure, formulas_of
from simcore.engine.stats.pairing import ROUNDING
from simcore.engine.stats.played import exact_where_due, sample, trials_due
from simcore.engine.stats.rounds import show_so_far
from simcore.engine.stats.targets import Target
from simcore.support import progress

Mask = NDArray[np.bool_]

HEATS = (256, 64, 16, 4)
"""Each heat plays the final's trials divided by one of these."""
FEWEST_TRIALS = 250
# Heats drop a rightful winner in about one solve in a thousand at worst, not one in twenty.
CAUTION = 50
NEAR_TIE = 0.002
"""Candidates within this share of the best are as good as tied."""
ANSWER, TIE, MEETS, CLOSE, MISSES, BEATEN = "answer", "near-tie", "meets", "too close to call", "misses", "beaten"


@dataclass(frozen=True)
class SolveGoal:
    targets: Sequence[Target]
    objective: Measure | None = None
    sign: int = 1
    """1 to maximize the objective, and -1 to minimize it."""
    points: Sequence[Target] = ()
    """Values to come nearest to, in place of an objective. With several, a candidate is as far as its farthest."""

    @property
    def ranks(self) -> bool:
        """Whether the best candidate wins, and not the first."""
        return bool(self.objective or self.points)

    def score(self, estimate: Callable[[Measure], Estimate]) -> Estimate:
        """Of a goal that ranks, turned so that more is better."""
        if self.objective:
            value, low, high = estimate(self.objective)
            return Estimate(value, low, high) if self.sign > 0 else Estimate(-value, -high, -low)
        scores = []
        for point in self.points:
            own = estimate(point.measure)
            worst = np.minimum(point.slack(own.low), point.slack(own.high))
            best = point.slack(np.clip(point.low, own.low, own.high))
            scores.append(np.array([point.slack(own.value), worst, best]) / point.scale)
        return Estimate(*np.min(scores, axis=0))

    @property
    def measures(self) -> list[Measure]:
        every = [*filter(None, [self.objective]), *(target.measure for target in (*self.points, *self.targets))]
        return list({measure.name: measure for measure in every}.values())


class _Standing(NamedTuple):
    """How the candidates stand, each array indexed [case, candidate]."""

    meets: Mask
    surely_meets: Mask
    surely_misses: Mask
    score: Estimate
    """The objective, turned so that more is better."""

    def leaders(self) -> Mask:
        """In each case, the first of the best candidates that meet the targets, if any does."""
        score = np.where(self.meets, self.score.value, -np.inf)
        top = score.max(axis=1, keepdims=True)
        best = self.meets & (score >= top - ROUNDING * np.abs(top))
        return best & (best.cumsum(axis=1) == 1)


def _lowest_tie(score: Floats) -> Floats:
    return score * (1 - NEAR_TIE * np.sign(score))


class _Race:
    """The candidates of one sweep. Each cell keeps the result of the last stage that it played in."""

    def __init__(self, runner: Runner, sweep: Sweep, candidates: int, goal: SolveGoal, options: Options) -> None:
        self._runner, self._sweep, self._candidates, self._goal = runner, sweep, candidates, goal
        exact, played = exact_where_due(runner, options)
        self.result, self.played = played.of(sweep), 0
        self._final, self.full_sweep = exact, 0
        if exact.all():
            self._show(options)
            return
        self._name = "solve", sweep.ruleset
        with progress.task("Solving", len(HEATS) + 1, "heats") as self._task:
            if not progress.is_winding_up():
                self._run(options)
            elif stopped := progress.best_so_far(self._name, None):
                self.result, self.played = stopped
            else:
                self._play(~exact, np.array(FEWEST_TRIALS), options)

    def _run(self, options: Options) -> None:
        racing = ~self._final
        due = trials_due(self._runner, racing, self._goal.measures, options)
        self.full_sweep = int(due.sum())
        z = z_for(CAUTION * len(racing) * len(HEATS) * len(self._goal.measures))
        for number, divisor in enumerate(HEATS):
            if (due * racing).max() // divisor >= FEWEST_TRIALS:
                self._play(racing, np.maximum(due // divisor, FEWEST_TRIALS), heat(options, Stream.SOLVE, number))
                racing &= self._by_cell(self._contenders(self.standing(z)))
            self._task.advance()
        # The final is on the user's seed, which no heat has seen, so luck that got a candidate there does not count.
        while (racing := (racing | self._by_cell(self.standing().leaders())) & ~self._final).any():
            self._play(racing, due[racing].max(), options)
            self._final = self._final | racing
        self._task.advance()

    def _play(self, cells: Mask, trials: Ints, options: Options) -> None:
        stage = sample(self._runner, cells * trials, options.seed)
        stage.histograms.take(self.result.histograms, ~cells)
        self.result = replace(stage, trials=np.where(cells, trials, self.result.trials)).of(self._sweep)
        self.played += int(stage.trials.sum())
        self._task.found(self._name, (self.result, self.played), self._leader())
        self._show(options)

    def _leader(self) -> str:
        leaders = np.flatnonzero(self.standing().leaders()).tolist()
        if not leaders:
            return "nothing meets the targets"
        return " ".join(f"{path}={value}" for path, value in values_at(self._sweep.axes, leaders[0]).items())

    def _show(self, options: Options) -> None:
        show_so_far(lambda: Estimates([self.result], self._sweep.scenario.outcome, self._goal.measures, options))

    def _contenders(self, now: _Standing) -> Mask:
        if not self._goal.ranks:
            return ~now.surely_meets & ~now.surely_misses
        assured = np.where(now.surely_meets, now.score.low, -np.inf)
        beaten = now.score.high < assured.max(axis=1, keepdims=True)
        # On a plateau nobody is beaten, so a candidate also leaves once it can at best tie with an earlier one.
        earlier = np.maximum.accumulate(np.insert(assured, 0, -np.inf, axis=1), axis=1)[:, :-1]
        return ~now.surely_misses & ~beaten & (_lowest_tie(now.score.high) > earlier)

    def _by_cell(self, by_case: Mask) -> Mask:
        return by_case.ravel()[self._sweep.positions]

    def _estimate(self, measure: Measure, z: float) -> Estimate:
        return Estimate(*(part.reshape(-1, self._candidates) for part in self.result.grid([measure], z)))

    def standing(self, z: float = Z) -> _Standing:
        possible = np.zeros(len(self._sweep), bool)
        possible[self._sweep.positions] = True
        meets = surely_meets = possible.reshape(-1, self._candidates)
        surely_misses, score = ~meets, Estimate(*np.zeros((3, *meets.shape)))
        for target in self._goal.targets:
            estimate = self._estimate(target.measure, z)
            meets, surely_meets = meets & target.met_by(estimate.value), surely_meets & target.surely_met(estimate)
            surely_misses = surely_misses | target.surely_missed(estimate)
        if self._goal.ranks:
            score = self._goal.score(lambda measure: self._estimate(measure, z))
            meets, surely_meets = meets & ~np.isnan(score.value), surely_meets & ~np.isnan(score.value)
        return _Standing(meets, surely_meets, surely_misses, score)

    def verdicts(self) -> tuple[NDArray[Any], Mask]:
        """A word for each candidate, and which of them may be on either side of a target."""
        # The heats settled the others on a stricter standard than this.
        finalists = np.bincount(self._sweep.positions // self._candidates, self._final & (self.result.trials > 0))
        now = self.standing(z_for(int(finalists.max()) * len(self._goal.measures)))
        leaders, close = now.leaders(), ~now.surely_meets & ~now.surely_misses
        words = np.select([leaders, close, now.meets], [ANSWER, CLOSE, MEETS], MISSES).astype(object)
        if self._goal.ranks:
            floor = np.where(leaders, now.score.low, -np.inf).max(axis=1, keepdims=True)
            tied = now.score.high >= _lowest_tie(floor)
            words[words == MEETS] = np.where(tied, TIE, BEATEN)[words == MEETS]
        words.ravel()[list(self._sweep.impossible)] = NOT_APPLICABLE
        return words, close


class Solution(Estimates):
    """`varied` names the sweeps' last axes, which make the candidates. Rulesets and other axes make separate cases."""

    def __init__(
        self,
        sweeps: Sequence[Sweep],
        outcome: type[Outcome],
        asked: Sequence[Measure],
        varied: Sequence[str],
        goal: SolveGoal,
        options: Options,
    ) -> None:
        self.goal, self.varied = goal, {path: sweeps[0].axes[path] for path in varied}
        self._races, candidates = [], math.prod(map(len, self.varied.values()))
        for sweep in sweeps:
            with Runner(sweep.scenario, sweep.cells, options, formulas_of([*goal.measures, *asked])) as runner:
                self._races.append(_Race(runner, sweep, candidates, goal, options))
        runs = [race.result for race in self._races]
        super().__init__(runs, outcome, list({each.name: each for each in (*goal.measures, *asked)}.values()), options)
        self.cases = {path: values for path, values in self.dimensions.items() if path not in varied}
        words, close = zip(*(race.verdicts() for race in self._races), strict=True)
        self.verdict: NDArray[Any] = np.concatenate(words)
        """Indexed [case, candidate], as is `close`."""
        self.close: Mask = np.concatenate(close)
        self.full_sweep = sum(race.full_sweep for race in self._races)
        """The trials that it would take to play every candidate as long as the leaders."""

    @property
    def played(self) -> int:
        return sum(race.played for race in self._races) + sum(sweep.searched for sweep in self.sweeps)

    def candidate(self, number: int) -> dict[str, Any]:
        return values_at(self.varied, number)

    @property
    def winners(self) -> list[int | None]:
        return [int(row.argmax()) if row.any() else None for row in self.verdict == ANSWER]

    @property
    def answer(self) -> Any:
        """The winning values, or None. With several cases, a list of each one's settings and its `answer`."""
        answers = [None if winner is None else self.candidate(winner) for winner in self.winners]
        if not self.cases:
            return answers[0]
        return [values_at(self.cases, case) | {"answer": answer} for case, answer in enumerate(answers)]

    def _more_columns(self, z: float) -> dict[str, Any]:
        return {"verdict": self.verdict.repeat(len(self.measures))}

    def _more_provenance(self) -> dict[str, Any]:
        goal, first = self.goal, self.runs[0].sweep
        settings = {path: str(value) for path, value in first.fixed.items()}
        return {
            "analysis": "solve",
            "settings": settings | {path: values for path, values in self.axes.items() if path not in self.varied},
            "vary": self.varied,
            "targets": [str(target) for target in (*goal.points, *goal.targets)],
            "maximize": goal.objective.name if goal.objective and goal.sign > 0 else None,
            "minimize": goal.objective.name if goal.objective and goal.sign < 0 else None,
            "answer": self.answer,
            "trials_played": self.played,
        }
