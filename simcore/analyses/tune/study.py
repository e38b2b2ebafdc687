"""From the target bands of an experiment file to what is wanted of its sections."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from simcore.analyses.experiment import Band, Experiment, Section, among, read_experiment
from simcore.analyses.tune.goals import Case, Study
from simcore.analyses.tune.one_scenario import held_steady, located, within_of
from simcore.analyses.tune.request import Tune
from simcore.engine.declare.sweep import Sweep, values_at
from simcore.engine.stats.metrics import one_measure
from simcore.engine.stats.targets import Target, target_of
from simcore.house_rules.rulesets import refuse_untrusted
from simcore.language import parsing
from simcore.language.tree import Bound
from simcore.reporting.digits import joined
from simcore.reporting.name_text import labelled
from simcore.request.arguments import Rules, listed
from simcore.request.question import Question, check_question, with_varied
from simcore.support.errors import BadInput, blaming, unknown

SWEEPS = ("odds", "compare")
"""The analyses whose bands speak of a plain sweep."""


def read_study(request: Tune, folder: Path) -> Study:
    own = ("settings", "targets", "like", "niche", "metrics", "play", "aim")
    if given := [name for name in own if getattr(request, name)]:
        raise BadInput(f"{given[0]} would be ignored: a study's sections and bands say what is wanted. Leave it out.")
    path, named = folder / str(request.scenario).strip(), [located(each, folder) for each in listed(request.rules)]
    study = read_experiment(path)
    banded = [(number, section) for number, section in enumerate(study.section, 1) if section.band]
    left_out = [f"the bands of section {number}, a {each.analysis}" for number, each in banded if not _is_sweep(each)]

    def cases(instead: str | Path | None) -> dict[str | Path, list[Case]]:
        found: dict[str | Path, list[Case]] = {}
        for number, section in (each for each in banded if _is_sweep(each[1])):
            with blaming(f"{path}, section {number}"):
                for name in (section.scenario, *listed(section.rules or study.rules)):
                    refuse_untrusted(name, path.parent)
                for rules, case in _cases(study, section, section.title or f"Section {number}", path.parent, instead):
                    found.setdefault(rules, []).append(replace(case, within=within_of(request)))
        return {rules: held_steady(own, request) for rules, own in found.items()}

    if not (by_rules := cases(None)):
        raise BadInput(f"{path} has no target band on a sweep. Add a [[section.band]], with a low or a high.")
    base = next(iter(named or by_rules))
    if len(by_rules) > 1 and not (named and base in by_rules):
        names = joined([Path(each).name for each in by_rules])
        raise BadInput(f"The bands of {path} concern {names}. Say which of them to change, with --rules.")
    chosen = by_rules.pop(base, None)
    if chosen is None:
        return Study(cases(base)[base], base, left_out)
    return Study(chosen, base, [*left_out, *(f"the bands on {Path(each).name}" for each in by_rules)])


def _is_sweep(section: Section) -> bool:
    return section.analysis in SWEEPS


def _cases(
    study: Experiment, section: Section, title: str, folder: Path, instead: str | Path | None
) -> Iterator[tuple[str | Path, Case]]:
    """One for each ruleset that the section's bands concern, or for the ruleset that stands `instead` of that."""
    (settings, lengths), given, rules = section.grown(), vars(section), listed(section.rules or study.rules)
    settings, _ = with_varied(settings, given["vary"], folder)

    def question_under(rules: Rules) -> Question:
        return check_question(
            str(section.scenario), settings, rules, None, folder, play=given["play"], aim=given["aim"]
        )

    question = question_under(rules)
    names = [sweep.ruleset.name for sweep in question.sweeps]
    for at, name in enumerate(rules or names):
        with labelled(lengths | study.own_labels() | section.own_labels()):
            if not (bands := [band for band in section.band if _concerns(band, names)[at]]):
                continue
            own, place = (question_under(instead), 0) if instead else (question, at)
            goals = [_bounds(band, own.sweeps[place]) for band in bands]
        wanted, aim = dict.fromkeys(goal.measure for goal in goals), own.aims[place] if own.aims else None
        yield instead or located(name, folder), Case(own.sweeps[place], aim, list(wanted), [*goals], title=title)


def _concerns(band: Band, names: list[str]) -> list[bool]:
    return among(names, "rules", band.filters()["rules"]) if "rules" in band.filters() else [True] * len(names)


def _bounds(band: Band, sweep: Sweep) -> Target:
    cells, places = np.ones(len(sweep), bool), [values_at(sweep.axes, at) for at in range(len(sweep))]
    for name, text in band.filters().items():
        if name != "rules":
            if name not in sweep.axes:
                raise unknown("swept setting", name, [*sweep.axes, "rules"])
            cells &= among((place[name] for place in places), name, text)
    if not cells[sweep.positions].any():
        raise BadInput(f"The rules allow no cell of the band '{band.wording()}'.")
    ends = ((">=", band.low), ("<=", band.high))
    bounds = [Bound(sign, parsing.number(end)) for sign, end in ends if end]
    target = target_of(one_measure(sweep.scenario.outcome, band.metric), bounds)
    return replace(target, text=band.wording()).only_in(cells & np.isin(np.arange(len(sweep)), sweep.positions))
