"""A scenario: one function that plays a trial, with the settings and metrics that its annotations name."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from types import ModuleType
from typing import Any, TypeVar

from simcore.dice import Dice
from simcore.engine.declare.eras import modules_in
from simcore.engine.declare.house_dice import with_dice
from simcore.engine.declare.in_force import InForce, playing
from simcore.engine.declare.records import Outcome, Settings, State, is_a
from simcore.engine.declare.ruleset import built_in, built_in_names
from simcore.engine.declare.variant import Variant
from simcore.engine.declare.varied import varied
from simcore.support.files import word

Play = Callable[[Any, Dice, Any], None]
Shortcut = tuple[Callable[[Any], bool], Mapping[Any, Any]]
PlayT = TypeVar("PlayT", bound=Play)


@dataclass(frozen=True)
class Core:
    """Rules that are slow to compile, and so are compiled only once: for all scenarios, and for all variants."""

    rules: str
    """A ruleset of their era."""
    plain_settings: type[Settings]
    """What they read. A scenario's own settings may add to these."""
    parts: tuple[tuple[Any, ...], ...] = ()
    """Functions and hooks, in groups that are compiled side by side. Each group may call those before it."""

    @property
    def settings(self) -> type[Settings]:
        plain: type = self.plain_settings
        return with_dice(plain, built_in(self.rules).era)


@dataclass(frozen=True)
class Scenario:
    name: str
    summary: str
    default_rules: str
    enumerable: bool
    fast_when: tuple[tuple[str, int], ...]
    play: Play
    settings: type[Settings]
    outcome: type[Outcome]
    simple_when: Callable[[Any], bool] | None = None
    simpler_rules: tuple[tuple[Any, Any], ...] = ()
    stand_ins: tuple[tuple[Any, Any], ...] = ()
    core: Core | None = None
    fastest_when: tuple[tuple[str, int], ...] = ()

    @property
    def era(self) -> str:
        return built_in(self.default_rules).era

    @property
    def variant(self) -> Variant:
        return self.settings.ruleset_variant

    @property
    def counts_rolls(self) -> bool:
        """Counting costs a little, so a kernel does it only where a metric may read `dice.made`."""
        return self.core is not None

    def under(self, variant: Variant) -> "Scenario":
        """With a ruleset's house rules."""
        settings: type = self.settings
        return self if variant == self.variant else replace(self, settings=varied(settings, variant))

    def trial(self, cell: Settings, dice: Dice) -> Any:
        """The outcome of one, played in plain Python."""
        variant, memory = self.variant, {kind: getattr(cell, name) for name, kind in cell.variant_numbers.items()}
        memory |= {kind: kind() for kind in variant.records(State)} | (
            variant.program.memory() if variant.program else {}
        )
        with playing(InForce(variant.answers(), variant.facts, memory)):
            self.play(cell, dice, out := self.outcome())
        return out

    def with_shortcut(self) -> "Scenario":
        """For cells that all pass `simple_when`."""
        return replace(self, enumerable=True, stand_ins=self.simpler_rules, core=None)


def _pinned(values: Mapping[str, int] | None) -> tuple[tuple[str, int], ...]:
    return tuple((path, int(value)) for path, value in (values or {}).items())


def scenario(
    *,
    rules: str,
    enumerable: bool = True,
    fast_when: Mapping[str, int] | None = None,
    fastest_when: Mapping[str, int] | None = None,
    shortcut: Shortcut | None = None,
    core: Core | None = None,
) -> Callable[[PlayT], PlayT]:
    """Declare `play(p, dice, out)` a scenario, named after the function. It stays a function that rules can call.

    `rules` is its default ruleset; any of the same era will do.
    Without `enumerable`, method 'auto' does not even try for exact odds.
    `fast_when` gives the common values of some switches. It changes no result: cells that have them all run faster.
    `fastest_when` adds values that many such cells have, and many do not. Those that have them run faster still.
    `shortcut` is a test of the settings, and for some rules a simpler one that does the same where the test holds.
    Such cells compile less, and 'auto' tries for their exact odds.
    """

    def declare(play: PlayT) -> PlayT:
        settings, _, outcome = (each.annotation for each in inspect.signature(play, eval_str=True).parameters.values())
        if is_a(settings, Settings) and word(rules) in built_in_names():  # A user's file is told off when it is loaded.
            settings = with_dice(settings, built_in(rules).era)
        summary = " ".join((inspect.getdoc(play) or "").split("\n\n")[0].split())
        name = play.__name__.replace("_", "-")
        when, simpler = shortcut or (None, {})
        vars(play)["scenario"] = Scenario(
            name,
            summary,
            rules,
            enumerable,
            _pinned(fast_when),
            play,
            settings,
            outcome,
            when,
            tuple(simpler.items()),
            (),
            core,
            _pinned(fastest_when),
        )
        return play

    return declare


@cache
def scenarios_of(era: str) -> list[Scenario]:
    """Those in its package's `scenarios/`."""
    return declared_in(modules_in(f"simcore.{era}.scenarios"))


def declared_in(modules: Iterable[ModuleType]) -> list[Scenario]:
    values = (value for module in modules for value in vars(module).values())
    declared = (getattr(value, "scenario", None) for value in values)
    return list(dict.fromkeys(each for each in declared if isinstance(each, Scenario)))
