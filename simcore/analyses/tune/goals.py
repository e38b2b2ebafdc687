"""What a fix has to achieve, and by how much some odds miss it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from simcore.engine.choose.contest import Aim
from simcore.engine.declare.records import Outcome
from simcore.engine.declare.sweep import Sweep
from simcore.engine.stats.intervals import Estimate, Floats
from simcore.engine.stats.metrics import Measure, measures
from simcore.engine.stats.precision import Mask
from simcore.engine.stats.targets import Target

DEFAULT_WITHIN = 0.02
HOPELESS = -1.0
"""The slack of a figure that does not exist, such as the turns of a success that never comes."""
AT_WORST, AS_ESTIMATED, AT_BEST = -1, 0, 1
"""Where in its interval a figure is judged."""


def unit(measure: Measure, size: Any) -> Any:
    """What a miss is a share of: certainty for a chance, and for a number its size, or at least 1."""
    return np.ones_like(size) if measure.is_in_points else np.fmax(np.abs(size), 1)


def around(text: str, measure: Measure, middle: Floats, within: float, doubt: Any = 0.0) -> Target:
    """Nothing is wanted of a cell that has no `middle`."""
    reach = within * unit(measure, middle)
    return Target(text, measure, middle - reach, middle + reach, np.nan_to_num(doubt, posinf=0)).only_in(
        ~np.isnan(middle)
    )


def _with_margins(odds: Estimate, view: int) -> tuple[Floats, Floats, Floats]:
    """The figures, and how far the `view` moves each against a lower bound, and against an upper one."""
    if view == AS_ESTIMATED:
        nothing = np.zeros(odds.value.shape[-2:])
        return odds.value, nothing, nothing
    down, up = odds.value - odds.low, odds.high - odds.value
    return (odds.value, down, up) if view == AT_WORST else (odds.value, up, down)


def _inside(target: Target, odds: Estimate, measures: Sequence[Measure], view: int) -> Floats:
    """How far each cell is inside, as a share of its unit."""
    value, lower, upper = (part[..., measures.index(target.measure)] for part in _with_margins(odds, view))
    ends = []
    for end, sign, shift in ((target.low, 1, lower), (target.high, -1, upper)):
        wanted = np.isfinite(end)
        if target.measure.is_probability:  # Every chance is from 0 to 1, however few the trials.
            wanted &= (end > 0) if sign > 0 else (end < 1)
        level = np.where(wanted, end, 0)
        gap = (sign * (value - level) + view * np.hypot(shift, target.doubt)) / unit(target.measure, level)
        ends.append(np.where(wanted, np.nan_to_num(gap, nan=HOPELESS), np.inf))
    return np.minimum(*ends)


@dataclass(frozen=True, eq=False)
class Niche:
    """Each choice of a setting leads all the others at some measure, in some situation."""

    text: str
    setting: str
    measures: list[Measure]
    cells: Any
    """The sweep's cell for each [situation, choice]."""
    lead: float

    def leads(self, odds: Estimate, measures: Sequence[Measure], view: int) -> Floats:
        """Over the best of the others, indexed [..., situation, choice, measure]."""
        found = []
        for measure in self.measures:
            value, lower, upper = (part[..., self.cells, measures.index(measure)] for part in _with_margins(odds, view))
            sign = measure.sought
            own = sign * value + view * (lower if sign > 0 else upper)
            rival = np.where(np.isnan(value), -np.inf, sign * value - view * (upper if sign > 0 else lower))
            ranked = np.sort(rival, axis=-1)
            first, second = ranked[..., -1:], ranked[..., -2:-1]
            with np.errstate(invalid="ignore"):
                lead = (own - np.where(rival == first, second, first)) / unit(measure, value)
            found.append(np.where(np.isnan(lead), -np.inf, np.minimum(lead, 1)))
        return np.stack(found, axis=-1)

    def slack(self, odds: Estimate, measures: Sequence[Measure], view: int) -> Floats:
        """For each choice."""
        return np.maximum(self.leads(odds, measures, view).max(axis=(-3, -1)) - self.lead, HOPELESS)


@dataclass(frozen=True)
class Likeness:
    """The same cells under another ruleset, whose odds are wanted."""

    sweep: Sweep
    aim: Aim | None
    measures: list[Measure]


@dataclass(frozen=True)
class Case:
    """One sweep, and what is wanted of it. A study has one for each section with bands."""

    sweep: Sweep
    aim: Aim | None
    """Under best play."""
    measures: list[Measure]
    goals: list[Target | Niche]
    within: float = DEFAULT_WITHIN
    like: Likeness | None = None
    shown: list[Measure] = field(default_factory=list)
    """Measures of which nothing is wanted."""
    title: str = ""
    steady: list[Measure] = field(default_factory=list)
    """Those of its measures that have to stay where they are."""

    @property
    def comparisons(self) -> int:
        """How many a verdict rests on."""
        matched = [*self.steady, *(self.like.measures if self.like else ())]
        return len(self.sweep.cells) * len(matched) + sum(
            each.cells.size * len(each.measures)
            if isinstance(each, Niche)
            else int((np.isfinite(each.low) | np.isfinite(each.high)).sum())
            for each in self.goals
        )

    def holding(self, steady: list[Measure]) -> "Case":
        """It shows what says whether the job is done, so that no fix can hide what it costs."""
        outcome = self.sweep.scenario.outcome
        always = steady_in(outcome) or measures(outcome, {"success"} & outcome.fields.keys())
        wanted = list(dict.fromkeys([*self.measures, *steady]))
        shown = [each for each in dict.fromkeys([*self.shown, *always]) if each not in wanted]
        return replace(self, measures=wanted, shown=shown, steady=steady)

    def aiming_for(self, odds: Estimate) -> "Case":
        """With the other ruleset's odds among its goals."""
        assert self.like
        return self._near(f"like {self.like.sweep.ruleset.name}", self.like.measures, odds)

    def starting_from(self, odds: Estimate) -> "Case":
        """With its steady measures among its goals, at the `odds` of all its measures before any change."""
        columns = [self.measures.index(each) for each in self.steady]
        return self._near("as it is", self.steady, Estimate(*(part[:, columns] for part in odds)))

    def _near(self, text: str, wanted: list[Measure], odds: Estimate) -> "Case":
        """Nothing is wanted of a cell that either ruleset forbids."""
        middle, doubt = odds.value.copy(), (odds.high - odds.low) / 2
        middle[list(self.sweep.impossible)] = np.nan
        near = (
            around(f"{each.name} {text}", each, middle[:, at], self.within, doubt[:, at])
            for at, each in enumerate(wanted)
        )
        return replace(self, goals=[*self.goals, *near])

    def slack(self, odds: Estimate, view: int = AS_ESTIMATED, goals: Sequence[Target | Niche] = ()) -> Floats:
        """How far odds indexed [..., cell, measure] are inside some `goals`, or all: [..., thing wanted]."""
        slacks = [
            goal.slack(odds, self.measures, view)
            if isinstance(goal, Niche)
            else _inside(goal, odds, self.measures, view)
            for goal in goals or self.goals
        ]
        return np.concatenate(slacks, axis=-1)

    def is_settled(self, odds: Estimate, margin: float) -> Mask:
        """Whether each cell is surely inside all its targets, and seems so by a margin. A niche needs every cell."""
        if any(isinstance(goal, Niche) for goal in self.goals):
            return np.zeros(len(self.sweep), bool)
        worst, usual = (self.slack(odds, view).reshape(-1, len(self.sweep)) for view in (AT_WORST, AS_ESTIMATED))
        return np.all((worst >= 0) & (usual >= margin), axis=0)


def steady_in(outcome: type[Outcome]) -> list[Measure]:
    return measures(outcome, filter(str.strip, outcome.steady.split(",")))


class Study(NamedTuple):
    cases: list[Case]
    base: str | Path
    """The ruleset to change."""
    left_out: list[str]
