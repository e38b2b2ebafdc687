"""Every built-in scenario, found by looking: there is no list to keep."""

import importlib
from functools import cache

from simcore.engine.declare.eras import era_folders
from simcore.engine.declare.ruleset import Ruleset
from simcore.engine.declare.scenario import Scenario, declared_in, scenarios_of
from simcore.support.errors import unknown
from simcore.support.files import word
from simcore.support.remembering import remembered


def scenarios() -> list[Scenario]:
    return [each for era in era_folders() for each in scenarios_of(era)]


def scenarios_named(name: object) -> list[Scenario]:
    """It imports only their own files, which halves the start of a short command."""
    modules = map(importlib.import_module, _homes(*era_folders()).get(word(name), ()))
    return [each for each in declared_in(modules) if each.name == word(name)]


@cache
def _homes(*eras: str) -> dict[str, list[str]]:
    def looked_for() -> dict[str, list[str]]:
        every = scenarios()
        return {each.name: [own.play.__module__ for own in every if own.name == each.name] for each in every}

    return remembered(f"the modules of the scenarios of {eras}", looked_for)


def find_scenario(name: str, ruleset: Ruleset | None = None) -> Scenario:
    """Where several eras have a scenario of this name, the ruleset picks one; without it, the first era's is meant."""
    named = scenarios_named(name)
    if not named:
        raise unknown("scenario", name, dict.fromkeys(each.name for each in scenarios()))
    return next((each for each in named if ruleset and each.era == ruleset.era), named[0])
