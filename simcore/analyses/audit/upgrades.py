"""Faults in what a stat buys: dead points, cliffs, upgrades that backfire, and stats that do nothing."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from simcore.analyses import ladders
from simcore.analyses.audit.findings import BACKFIRE, IDLE, Finding, Situation, Survey, Suspect
from simcore.analyses.ladders import CLIFF, DEAD
from simcore.engine.run.options import Options
from simcore.engine.run.runner import Ints
from simcore.engine.stats.intervals import Estimate, Floats
from simcore.engine.stats.pairing import Needs, Paired

REACH = 4
"""A stat is walked this far each way from its value in each situation."""
MOST_LADDERS = 200
"""A scenario with many stats is walked in fewer situations, its presets first."""
LIVE = 0.01
"""Beside a dead point there is a step that changes this share of trials, so that a hopeless task has none."""
DEAD_SHARE = ladders.DEAD_SIZE * LIVE
BACKFIRE_SIZE = 0.005
DOUBT = 3
"""After a first look, a step plays on if so many standard errors could make it a fault."""


class _Ladder(NamedTuple):
    situation: Situation
    path: str
    values: list[int]


def suspects(survey: Survey) -> Iterator[Suspect]:
    sweep, every = survey.sweep, list[_Ladder]()
    for situation in survey.distinct([{}, *survey.one_at_a_time(survey.presets | survey.tasks)]):
        if len(every) >= MOST_LADDERS:
            break
        for path, value in ladders.stats_of(sweep, sweep.cell(situation)).items():
            if path in survey.stats:
                every.append(_Ladder(situation, path, list(range(value - REACH, value + REACH + 1))))
    if not every:
        return
    climbed = _climb(survey, every, survey.quick)
    margins = climbed.error_in_range(1)
    worst: dict[tuple[str, str], tuple[float, _Ladder]] = {}
    for group, ladder in enumerate(every):
        for kind, weight, _ in _faults(survey, ladder, climbed, group, margins[:, group], 0):
            if weight > worst.get((kind, ladder.path), (0,))[0]:
                worst[kind, ladder.path] = weight, ladder
    for path in dict.fromkeys(ladder.path for ladder in every):
        if own := {kind: ladder for (kind, stat), (_, ladder) in worst.items() if stat == path}:
            yield Suspect(2 * REACH * len(own), partial(_confirm, survey, own))
        groups = [group for group, ladder in enumerate(every) if ladder.path == path]
        # A few points say nothing of a stat that runs to hundreds, such as a file's size.
        small = all(every[group].values[REACH] <= 10 * REACH for group in groups)
        if small and (climbed.agreed | np.isnan(climbed.difference))[:, groups].all():
            yield Suspect(1, partial(_confirm_idle, survey, [every[group] for group in groups]))


def _climb(survey: Survey, every: list[_Ladder], options: Options, needs: Needs | None = None) -> Paired:
    cells = [[ladders.stepped(survey.sweep, *each[:2], value) for value in each.values] for each in every]
    climbed = ladders.climb(survey.sweep, cells, survey.measures, options, needs)
    survey.count(climbed.played[0])
    return climbed


def _rules_out(share: float, trials: Ints, z: float) -> bool:
    """Whether a change in this share of all trials would surely have been seen."""
    return bool(np.all((trials == 0) | (trials * share >= z**2)))


def _headline(survey: Survey) -> int:
    return survey.measures.index(survey.judged[0]) if survey.judged else 0


def _faults(
    survey: Survey, ladder: _Ladder, climbed: Paired, group: int, margins: Floats, z: float
) -> Iterator[tuple[str, float, list[int]]]:
    """Each kind of fault on one ladder: how glaring it is, and its steps, the most glaring first.

    `margins` are indexed [step, measure]. A quick look has a `z` of 0, and suspects any step that changed no trial.
    """
    column = _headline(survey)
    measure, value = survey.measures[column], climbed.estimates.value[:, group, column]
    changes = climbed.difference[:, group]
    change, margin = changes[:, column], margins[:, column]
    size = ladders.scale(climbed, column, value[:-1]) * np.ones(len(change))
    squares = climbed.squares[:, group] / np.maximum(climbed.pairs[:, group, None], 1)
    moved = np.maximum(np.abs(changes) / climbed.units, squares / climbed.units**2)
    live = np.nan_to_num(np.where(np.isnan(change), 0, moved.max(axis=1))) >= LIVE
    around = np.nan_to_num(np.abs(change) / size) + 1e-6
    dead = {}
    for step in np.flatnonzero(((changes == 0) & (squares == 0)).all(axis=1)).tolist():
        # A hole between two useful points is odder than a cap, and a cap on a foregone conclusion is not odd at all.
        hole = live[:step].any() and live[step:].any()
        foregone = measure.is_probability and min(value[step], 1 - value[step]) < LIVE
        near = slice(max(step - 1, 0), step + 2)
        shown = _rules_out(DEAD_SHARE, climbed.pairs[step, group], z)
        shown |= ladders.is_dwarfed(margins[step], changes[near], margins[near]).any()
        if shown and live[near].any() and (hole or not foregone):
            dead[step] = around[near].sum() + hole
    harm = -change * measure.sign * survey.upgrade(ladder.path)
    steps = range(len(change))
    for kind, weights in {
        DEAD: dead,
        CLIFF: {step: around[step] for step in steps if ladders.is_cliff(step, change, margin, size[step])},
        BACKFIRE: {step: around[step] for step in steps if harm[step] - margin[step] >= BACKFIRE_SIZE * size[step]},
    }.items():
        if weights:
            yield kind, max(weights.values()), sorted(weights, key=lambda step: -weights[step])


def _confirm(survey: Survey, suspected: dict[str, _Ladder], z: float) -> Iterator[Finding]:
    every = list({repr(ladder): ladder for ladder in suspected.values()}.values())
    climbed = _climb(survey, every, survey.thorough, partial(_in_doubt, survey, suspected, every))
    margins = climbed.error(z)
    for group, ladder in enumerate(every):
        for kind, _, steps in _faults(survey, ladder, climbed, group, margins[:, group], z):
            if suspected.get(kind) == ladder:
                yield _finding(survey, kind, ladder, climbed, group, steps, 1)


def _in_doubt(survey: Survey, suspected: dict[str, _Ladder], every: list[_Ladder], first: Paired, most: int) -> Ints:
    """Only the steps that may still be at fault play on, and those that a cliff is measured against."""
    needed, doubt = np.zeros(first.pairs.shape, np.int64), first.error_in_range(DOUBT)
    for group, ladder in enumerate(every):
        for kind, _, steps in _faults(survey, ladder, first, group, -doubt[:, group], 0):
            near = ladders.NEAR if kind == CLIFF else 0
            for step in steps if suspected.get(kind) == ladder else ():
                needed[max(step - near, 0) : step + near + 1, group] = most
    return needed


def _confirm_idle(survey: Survey, own: list[_Ladder], z: float) -> Iterator[Finding]:
    ends = []
    for each in own:
        allowed = [value for value in each.values if ladders.stepped(survey.sweep, *each[:2], value)]
        if len(allowed) > 1:
            ends.append(each._replace(values=[allowed[0], allowed[-1]]))
    if not ends:
        return
    climbed = _climb(survey, ends, survey.thorough, lambda first, most: most * first.agreed.all())
    if climbed.agreed.all() and _rules_out(LIVE, climbed.trials, z):
        yield _finding(survey, IDLE, ends[0], climbed, 0, [0], len(ends))


def _finding(
    survey: Survey, kind: str, ladder: _Ladder, climbed: Paired, group: int, steps: list[int], situations: int
) -> Finding:
    """The step is told as an upgrade, whichever way the number goes."""
    column, step = _headline(survey), steps[0]
    upwards = survey.upgrade(ladder.path) > 0 or kind in (DEAD, IDLE)
    return Finding(
        kind,
        survey.sweep,
        ladder.path,
        sorted(ladder.values[each] for each in steps),
        ladder.situation,
        situations,
        survey.measures[column],
        ladder.values,
        Estimate(*(part[:, group, column] for part in climbed.estimates)),
        at=step + upwards,
        trials=int(climbed.pairs[step, group]),
        against=step + (not upwards),
        difference=climbed.difference[step, group, column] * (1 if upwards else -1),
        error=climbed.error()[step, group, column],
    )
