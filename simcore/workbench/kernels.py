"""Every kernel that the workbench may come to need, the likeliest first."""

from collections.abc import Iterator
from pathlib import Path

from simcore.engine.declare.ruleset import built_in
from simcore.engine.declare.scenario import Scenario
from simcore.house_rules import formulas
from simcore.house_rules.places import seams_of
from simcore.request.catalog import scenarios
from simcore.support.files import reading_instead


def with_formulas(scenario: Scenario) -> Scenario:
    """All rulesets of formulas share their kernels, so one that replaces each rule by itself stands for any."""
    base, path = built_in(scenario.default_rules), Path("formulas.toml").resolve()
    data = {"replace": dict.fromkeys(seams_of(base.era), "usual")}
    with reading_instead({path: "\n".join(["[replace]", *(f'{name} = "usual"' for name in data["replace"])])}):
        return scenario.under(formulas.on_top_of(base, path, data).variant)


def ways_to_run(scenario: Scenario) -> Iterator[tuple[Scenario, bool]]:
    """Each with whether it is for exact odds."""
    for each in [scenario, *([scenario.with_shortcut()] if scenario.simple_when else [])]:
        yield from ((each, exact) for exact in ([True, False] if each.enumerable else [False]))


def likeliest_first() -> Iterator[tuple[Scenario, bool]]:
    every = sorted(scenarios(), key=lambda each: each.name != "datasteal")
    first = [each for each in every if each.name == "datasteal"]
    for scenario in (*first, *map(with_formulas, first), *every[len(first) :]):
        yield from ways_to_run(scenario)
