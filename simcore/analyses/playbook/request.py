"""The arguments of `playbook`."""

from dataclasses import dataclass

from simcore.analyses.declaring import (
    Request,
    Takes,
    aim_option,
    metrics_option,
    positional,
    rules_option,
    settings_argument,
)
from simcore.request.arguments import Given, Metrics, Rules, ScenarioName


@dataclass(frozen=True)
class Playbook(Request):
    """What a clever player does, and what each of their choices is worth.

    The result's `choices` are the best play found for the `aim`. Its table has best play, ordinary play, and then
    best play without each choice, the costliest loss first.
    """

    title, heading, one_ruleset, always_aims = "The playbook", "Understand", True, True
    examples = "datasteal decker=pro host=hard --rules sr3", 'datasteal --aim "success and not traced" --plot gap.png'

    scenario: ScenarioName = positional(Takes.TEXT, "SCENARIO")
    settings: Given = settings_argument()
    rules: Rules = rules_option()
    aim: str | None = aim_option()
    metrics: Metrics = metrics_option()
