"""From a request about one scenario to what is wanted of its cells."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from simcore.analyses.tune.goals import DEFAULT_WITHIN, Case, Likeness, Niche, around, steady_in
from simcore.analyses.tune.request import Tune
from simcore.engine.choose.choices import named_values
from simcore.engine.declare.ruleset import built_in_names
from simcore.engine.declare.sweep import Sweep, dotted
from simcore.engine.run.options import fraction
from simcore.engine.stats.metrics import Measure, first_metric, measures
from simcore.engine.stats.targets import Target, read_targets
from simcore.language import parsing
from simcore.request.arguments import listed
from simcore.request.question import Question, check_question
from simcore.support.errors import BadInput, unknown
from simcore.support.files import key, word


def case_of(request: Tune, folder: Path) -> Case:
    within = within_of(request)
    if not (request.targets or request.like or request.niche):
        raise BadInput(
            'Say what to aim for: --target "success>=70%", --like with a ruleset, or --niche with a setting.'
        )
    question = _question(request, folder)
    (sweep, *other), (aim, *other_aim) = question.sweeps, question.aims or (None, None)
    headline = first_metric(question.outcome)
    judged = (question.asked or headline) if request.like or request.niche else []
    targets = [each for text in listed(request.targets) for each in read_targets(sweep.scenario.outcome, text)]
    goals: list[Target | Niche] = [_in_cells(sweep, each, within) for each in targets]
    if request.niche:
        goals.append(_niche(sweep, key(request.niche), judged, within))
    like = Likeness(other[0], other_aim[0], judged) if other else None
    if like and not np.intersect1d(sweep.positions, like.sweep.positions).size:
        raise BadInput(f"No cell is allowed under both {sweep.ruleset.name} and {like.sweep.ruleset.name}.")
    wanted = list(dict.fromkeys([*judged, *(each.measure for each in targets)]))
    (case,) = held_steady([Case(sweep, aim, wanted, goals, within, like, question.asked)], request)
    if request.within is not None and not (judged or case.steady or any(each.is_point for each in targets)):
        raise BadInput('within would be ignored: it goes with --like, --niche, or a target such as "success=70%".')
    return case


def _question(request: Tune, folder: Path) -> Question:
    """Under the rules to change, and then any to be like."""
    rules, settings = listed(request.rules), dict(dotted(request.settings or {}))
    start = check_question(request.scenario, {}, rules, None, folder).sweeps[0]
    rules = rules or [start.ruleset.name]
    if request.niche and key(request.niche) not in settings:
        settings[key(request.niche)] = _choices(start, key(request.niche))
    question_under = partial(
        check_question, request.scenario, metrics=request.metrics, folder=folder, play=request.play, aim=request.aim
    )
    if request.like is None or located(request.like, folder) != located(rules[0], folder):
        return question_under(settings, [*rules, *listed(request.like)])
    # To be like itself is to get back the odds that it had without the rulings that are set here.
    question = question_under(settings, rules)
    (sweep,) = question.sweeps
    unchanged = replace(sweep.ruleset, name=f"{sweep.ruleset.name} as written")
    kept = {path: own for path, own in sweep.fixed.items() if not path.startswith("rules.")}
    return replace(
        question, sweeps=[sweep, Sweep(sweep.scenario, unchanged, kept | sweep.swept, folder)], aims=2 * question.aims
    )


def located(rules: object, folder: Path) -> str | Path:
    """A built-in ruleset's name, or the whole path of a file."""
    return word(rules) if word(rules) in built_in_names() else (folder / str(rules).strip()).resolve()


def held_steady(cases: list[Case], request: Tune) -> list[Case]:
    """A run is easily shortened by making it fail. So what nothing names has to stay as it is."""
    named = set[str]()
    for case in cases:
        parts = (name for each in case.measures if each.combined for name in each.combined.named)
        named |= {each.name for each in (*case.measures, *measures(case.sweep.scenario.outcome, parts))}
    every = (each for case in cases for each in steady_in(case.sweep.scenario.outcome))
    steady = {word(each.word or each.name): each.name for each in every}
    for text in (part for each in listed(request.free) for part in parsing.listed(each)):
        if not steady:
            raise BadInput(f"free would be ignored: tune holds nothing steady in {cases[0].sweep.scenario.name}.")
        if word(text) not in (*steady, *steady.values()):
            raise unknown("metric to set free", text.strip(), steady)
        named.add(steady.get(word(text), word(text)))
    return [
        case.holding([each for each in steady_in(case.sweep.scenario.outcome) if each.name not in named])
        for case in cases
    ]


def _in_cells(sweep: Sweep, target: Target, within: float) -> Target:
    """For those that the rules allow. A point is met `within` so much of it."""
    wanted = np.isin(np.arange(len(sweep)), sweep.positions)
    if target.is_point:
        return around(target.text, target.measure, np.where(wanted, target.low, np.nan), within)
    return target.only_in(wanted)


def within_of(request: Tune) -> float:
    if request.within is None:
        return DEFAULT_WITHIN
    if not 0 < (within := fraction("within", request.within)) < 1:
        raise BadInput(f"within={request.within} is out of range. Write a percentage with its sign, such as 2%.")
    return within


def _choices(sweep: Sweep, path: str) -> list[Any]:
    if path not in sweep.fields:
        raise unknown(f"{sweep.scenario.name} setting", path, sweep.fields)
    if choices := named_values(replace(sweep.fields[path], optional=False), sweep.ruleset):
        return choices
    raise BadInput(f"Say which values of {path} should each have a niche, such as {path}=3,5,7.")


def _niche(sweep: Sweep, path: str, judged: list[Measure], lead: float) -> Niche:
    if len(choices := sweep.axes.get(path, [])) < 2:
        raise BadInput(f"A niche for each {path} takes two or more to choose from. Leave out {path}=, or list several.")
    if vague := [each.name for each in judged if not each.sought]:
        raise BadInput(f"A niche is a lead, and {vague[0]} does not say which way is better. Use another --metric.")
    shape = [len(values) for values in sweep.axes.values()]
    cells = np.arange(math.prod(shape)).reshape(shape)
    cells = np.moveaxis(cells, list(sweep.axes).index(path), -1).reshape(-1, len(choices))
    if len(cells) * len(judged) < len(choices):
        raise BadInput(
            f"{len(choices)} choices of {path} need {len(choices)} things to be best at, and there are "
            f"{len(cells) * len(judged)}. Sweep another setting, or add a --metric."
        )
    return Niche(f"a niche for each {path}", path, judged, cells, lead)
