"""What people ask for that simcore does not play, and what comes nearest."""

from collections.abc import Mapping
from typing import Any

from simcore.engine.declare.names import Names
from simcore.engine.declare.scenario import Scenario
from simcore.engine.declare.sweep import dotted
from simcore.support.errors import BadInput

# A thing, the names that it is asked for by, and in order the settings that could stand in for it.
_THINGS = {
    "A second decker in the same run": (
        ("deckers", "hackers", "runners", "team", "team_size", "party", "decker2"),
        {
            "helpers": "The nearest is helpers=1: a teammate who adds dice to the decker's tests.",
            "team": "The nearest is team=2.",
            "assistants": "The nearest is assistants=1.",
            "decker": "The nearest is to play each alone, as in decker=street,pro.",
        },
    ),
    "A program that acts for the decker": (
        ("agent", "agents", "frame", "frames", "sprite", "sprites"),
        {"helpers": "The nearest is helpers=1: a teammate who adds dice to the decker's tests."},
    ),
    "A deck's memory": (("memory", "active_memory", "storage", "decker.memory", "decker.storage"), {}),
}
_MODELLED_BY = {"A deck's memory": "decker.active_memory"}
"""A scenario that has this setting does play the thing."""


def refuse_unmodelled(scenario: Scenario, settings: Mapping[str, Any]) -> None:
    known = Names(scenario)
    for path in (path for path, _ in dotted(settings) if path not in known):
        if path in ("paydata", "greed") and "tactics.greed" in known:
            raise BadInput(f"There is no {path}=. To stay for paydata, write tactics.greed=2.", setting=path)
        for thing, (names, stand_ins) in _THINGS.items():
            if path in names and not (thing in _MODELLED_BY and _MODELLED_BY[thing] in known):
                nearest = next((advice for name, advice in stand_ins.items() if name in known), "Leave it out.")
                raise BadInput(
                    f"{thing} is not modelled in {scenario.name}, so there is no {path}=. {nearest}", setting=path
                )
