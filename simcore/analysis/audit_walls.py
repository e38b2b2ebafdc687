"""Tasks that are near-impossible, or near-certain, whichever presets are used."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from simcore.analysis.findings import CERTAIN, IMPOSSIBLE, Finding, Situation, Survey, Suspect
from simcore.engine.intervals import Estimate, Z
from simcore.engine.options import Options
from simcore.engine.run import play
from simcore.engine.runner import Ints, Runner

NEAR = 0.01
"""A chance within this much of 0% or 100% is near-impossible or near-certain."""


def suspects(survey: Survey) -> Iterator[Suspect]:
    if survey.measures[0].field.type is not bool:
        return
    every = survey.every_preset()
    tasks: dict[tuple[str, Any], list[Situation]] = {("", None): every} if len(every) > 1 else {}
    for path, values in (survey.presets | survey.tasks).items():
        for value in values:
            among = every if path in survey.presets else survey.every_preset({path: value})
            if own := [situation for situation in among if situation.get(path) == value]:
                tasks[path, value] = own
    situations = {repr(situation): situation for own in tasks.values() for situation in own}
    if not situations:
        return
    quick, numbers = _odds(survey, list(situations.values()), survey.quick, Z)[0], list(situations)
    for (path, value), own in tasks.items():
        at = [numbers.index(repr(each)) for each in own]
        if (quick.low[at] < NEAR).all() or (quick.high[at] > 1 - NEAR).all():
            yield Suspect(len(own), partial(_confirm, survey, path, value, own))


def _odds(survey: Survey, situations: list[Situation], options: Options, z: float) -> tuple[Estimate, Estimate, Ints]:
    """The headline at a width of `z`, the same at 95%, and the trials."""
    cells = [cell for situation in situations if (cell := survey.sweep.changed(situation))]
    with Runner(survey.sweep.scenario, cells, options.workers) as runner:
        played = play(runner, survey.measures[:1], options)
    survey.count(played)
    return played.estimate(survey.measures[0], z), played.estimate(survey.measures[0], Z), played.trials


def _confirm(survey: Survey, path: str, value: Any, own: list[Situation], z: float) -> Iterator[Finding]:
    strict, evidence, trials = _odds(survey, own, survey.thorough, z)
    if (hopeless := bool((strict.high < NEAR).all())) or (strict.low > 1 - NEAR).all():
        at = int(evidence.value.argmax() if hopeless else evidence.value.argmin())
        others = [" ".join(str(each) for name, each in situation.items() if name != path) for situation in own]
        yield Finding(
            IMPOSSIBLE if hopeless else CERTAIN,
            survey.sweep,
            path,
            [value] if path else [],
            own[at],
            len(own),
            survey.measures[0],
            [label or str(value) for label in others],
            evidence,
            at,
            int(trials[at]),
            relief=_relief(survey, own[at]) if hopeless else None,
        )


def _relief(survey: Survey, situation: Situation) -> tuple[Situation, Estimate] | None:
    offered = {path: options for path, options in survey.choices.items() if survey.offers(situation, path)}
    choices = [each for each in survey.one_at_a_time(offered) if survey.sweep.changed(situation | each)]
    if not choices:
        return None
    quick = _odds(survey, [situation | each for each in choices], survey.quick, Z)[0]
    best = choices[int(np.argmax(quick.value))]
    estimate = _odds(survey, [situation | best], survey.thorough, Z)[0]
    return (best, estimate) if estimate.low[0] > NEAR else None
