"""A request for odds, checked in full before anything runs."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcore.catalog import find_scenario
from simcore.engine.metrics import Measure, measures
from simcore.engine.ruleset import load_ruleset
from simcore.engine.sweep import Sweep
from simcore.errors import BadInput

RulesetName = str | int | os.PathLike[str]
Rules = RulesetName | Iterable[RulesetName] | None
Metrics = str | Iterable[str] | None


@dataclass(frozen=True)
class Question:
    sweeps: list[Sweep]
    """One for each ruleset."""
    asked: list[Measure]


def listed(value: Any) -> list[Any]:
    """None, one thing or several, as a list."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def pose(
    name: str, settings: Mapping[str, Any] | None, rules: Rules, metrics: Metrics, folder: Path = Path()
) -> Question:
    """Files that the settings and rules name are looked for in `folder`."""
    rulesets = [load_ruleset(each, folder) for each in listed(rules)]
    scenario = find_scenario(name, rulesets[0] if rulesets else None)
    rulesets = rulesets or [load_ruleset(scenario.default_rules)]
    names = [ruleset.name for ruleset in rulesets]
    if twice := [each for each in names if names.count(each) > 1]:
        raise BadInput(
            f"Two rulesets are called {twice[0]}, so their rows could not be told apart. Rename or drop one."
        )
    asked = measures(scenario.outcome, [part for each in listed(metrics) for part in str(each).split(",")])
    sweeps = [Sweep(scenario, ruleset, settings or {}, folder) for ruleset in rulesets]
    refuse_ignored(sweeps)
    return Question(sweeps, asked)


def refuse_ignored(sweeps: list[Sweep]) -> None:
    """A setting is in order if it matters in at least one cell, under at least one ruleset."""
    for path in (*sweeps[0].fixed, *sweeps[0].swept):
        reasons = [sweep.why_unused(path) for sweep in sweeps]
        if all(reasons):
            raise BadInput(f"{path} would be ignored: {reasons[0]}. Leave it out.")
