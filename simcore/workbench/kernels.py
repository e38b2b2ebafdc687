"""Every kernel that the workbench may come to need, the likeliest first."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from simcore.engine.declare.ruleset import built_in
from simcore.engine.declare.scenario import Scenario
from simcore.house_rules import formulas
from simcore.house_rules.places import moment_names, seams_of
from simcore.request.catalog import scenarios
from simcore.support.files import reading_instead


def with_formulas(scenario: Scenario) -> Scenario:
    """All rulesets of formulas share their kernels, so one that steps in everywhere stands for any."""
    base, path = replace(built_in(scenario.default_rules), variant=scenario.variant), Path("formulas.toml").resolve()
    lines = ["[replace]", *(f'{name} = "usual"' for name in seams_of(base.era))]
    lines += [f'[[when]]\nmoment = "{each}"\nsay = "Now."' for each in list(moment_names(base.era))[:1]]
    with reading_instead({path: "\n".join(lines)}):
        return scenario.under(formulas.on_top_of(base, path, {"replace": {}}).variant)


def ways_to_run(scenario: Scenario) -> Iterator[tuple[Scenario, bool]]:
    """Each with whether it is for exact odds."""
    for each in [scenario, *([scenario.with_shortcut()] if scenario.simple_when else [])]:
        yield from ((each, exact) for exact in ([True, False] if each.enumerable else [False]))


def likeliest_first() -> Iterator[tuple[Scenario, bool]]:
    every = sorted(scenarios(), key=lambda each: each.name != "datasteal")
    first = [each for each in every if each.name == "datasteal"]
    for scenario in (*first, *map(with_formulas, first), *every[len(first) :]):
        yield from ways_to_run(scenario)
