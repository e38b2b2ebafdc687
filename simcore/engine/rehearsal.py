"""Plays a user's rule in plain Python, where a mistake shows its line and a kernel would hide it or give wrong odds."""

import copy
import sys
from collections.abc import Sequence
from numbers import Integral
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from simcore.dice.narrating import NarratingDice
from simcore.engine.records import Outcome, Settings
from simcore.engine.scenario import Scenario
from simcore.errors import unknown

MOST_STEPS = 200_000
FROZEN = "A rule must not change its settings, or the next trial would start from them. Copy the value to a variable."
WHOLE = "A record holds whole numbers only, and this one would lose its fraction. To divide, use //."


class Origin(NamedTuple):
    """Where a scenario from outside the package came from."""

    name: str
    """As it is typed in a command."""
    digest: str


class RuleFailed(Exception):
    """A rule did not compile, or raised an error in its kernel while playing one of `cells`."""

    def __init__(self, scenario: Scenario, cells: Sequence[Settings]) -> None:
        super().__init__(f"{scenario.name} failed.")
        self.scenario, self.cells = scenario, cells


class Mistake(Exception):
    """Something that Python allows and a rule must not do."""


def origin(scenario: Scenario) -> Origin | None:
    return vars(scenario.play).get("origin")


def rehearse(scenario: Scenario, cell: Settings, trials: int, files: set[str]) -> None:
    """Play some trials, watching the lines of the user's `files`. An error's traceback passes through its line."""
    steps = 0

    def watch(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal steps
        if frame.f_code.co_filename not in files:
            return None
        if (steps := steps + 1) > MOST_STEPS:
            raise Mistake(f"A trial is still going after {MOST_STEPS:,} steps. Give this loop a way to end.")
        return watch

    settings, watched, tracing = _frozen(cell), _watched(scenario.outcome), sys.gettrace()
    sys.settrace(watch)
    try:
        for trial in range(trials):
            steps = 0
            scenario.play(settings, NarratingDice(0, trial), watched())
    finally:
        sys.settrace(tracing)


def _refuse_change(_: Settings, name: str, value: Any) -> None:
    raise Mistake(FROZEN)


def _frozen(cell: Settings) -> Settings:
    frozen = copy.copy(cell)
    vars(frozen).update({name: _frozen(part) for name, part in vars(cell).items() if isinstance(part, Settings)})
    frozen.__class__ = type(type(cell).__name__, (type(cell),), {"__setattr__": _refuse_change})
    return frozen


def _watched(outcome: type[Outcome]) -> type[Outcome]:
    def check(out: Outcome, name: str, value: Any) -> None:
        if name not in outcome.fields:
            raise Mistake(str(unknown("metric", name, outcome.fields)))
        if not isinstance(value, Integral | np.bool_):
            raise Mistake(f"{name} is set to {value!r}. {WHOLE}")
        vars(out)[name] = value

    return type(outcome.__name__, (outcome,), {"__setattr__": check})
