"""How a scenario declares its settings, rulings and metrics. A field's annotation gives its type."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, Literal, TypedDict, Unpack

from simcore.engine.declare.ruleset import Lookup

NONE = -1
"""The value of an optional number that is not set."""

REQUIRED: Any = object()

Better = Literal["higher", "lower"] | None
Sought = Better | Mapping[int, Better]
Among = Sequence[Any] | Callable[[Any], Iterable[Any]]
Reader = Callable[[str, Lookup], Any]


class Choice(IntEnum):
    """A set of words, numbered from 0 in the order written: TRACK_LINE is typed as track-line."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> int:
        return count

    def __str__(self) -> str:
        return self.name.lower().replace("_", "-")

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


@dataclass(frozen=True, eq=False)
class Linking:
    """Of a setting that may take several values in turn, joined with +. Each is a link of its chain."""

    most: int
    limit: str
    """What to say to someone who gives more."""
    extras: Mapping[str, "Field"] = field(default_factory=dict)
    """What can be given for a link besides its parts. It has none until it is given. N in a name is any number."""
    apply: Callable[[Any, Mapping[str, Any]], Any] | None = None
    """A link as its extras change it."""


@dataclass(frozen=True)
class Field:
    role: Literal["setting", "ruling", "stat", "metric"]
    help: str
    default: Any = REQUIRED
    low: int = 0
    high: int = 0
    optional: bool = False
    assumed: bool = False
    warning: bool = False
    better: Better = None
    chosen: bool = False
    among: Among | None = field(default=None, compare=False)
    advice: str | Mapping[str, str] = field(default="", compare=False)
    table: str = ""
    reader: Reader | None = None
    each: Reader | None = None
    type: Any = int
    linking: Linking | None = None
    on_request: bool = False
    sought: Sought = field(default=None, compare=False)
    rolls: tuple[str, ...] = ()
    phrases: Mapping[int, str] = field(default_factory=dict, compare=False)
    if_any: str = ""
    only_for: tuple[str, ...] = ()
    overrules: str = ""


class Extras(TypedDict, total=False):
    better: Better
    """Which way is meant to favour the scenario's protagonist: 'higher' for a pool, 'lower' for a threshold."""
    chosen: bool
    """The player picks it freely at the table, as with a search pattern. Best play searches it."""
    among: Among
    """The values that best play tries, or a function of the settings that lists them; by default, any. () for none."""
    advice: str | Mapping[str, str]
    """The choice in a player's words, for a playbook: one sentence with {} for the value, or one for each value."""
    table: str
    """The ruleset's table whose rows, by name, fill this field."""
    reader: Reader
    """Reads any other text, such as a stat line, into what the ruleset would have held; None if it is not for it."""
    each: Reader
    """The same, for each item of a series."""
    linking: Linking
    rolls: tuple[str, ...]
    """For a rule of the dice, the methods of `Dice` in which it plays a part."""
    only_for: tuple[str, ...]
    """It is no rule of the game, and only converts figures for the metrics that have these words."""
    overrules: str
    """The choice whose place it takes in one case. A user who makes that choice has made this one too."""


def setting(
    help: str, default: Any, low: int = 0, high: int = 0, *, optional: bool = False, **extras: Unpack[Extras]
) -> Any:
    """Something that the user sets.

    `default` may be a function of the other settings. A number lies from `low` to `high`, or is 'none' if `optional`.
    A default of NONE makes it optional, unless its range takes in -1 as a number like any other.
    """
    if optional and low <= NONE:
        raise ValueError(f"An optional setting cannot go below 0, since 'none' reaches the rule as {NONE}.")
    unset = default == NONE and low > NONE
    return Field("setting", help, "none" if unset else default, low, high, optional or unset, **extras)


def ruling(help: str, low: int = 0, high: int = 0, *, assumed: bool = False, **extras: Unpack[Extras]) -> Any:
    """A reading of an unclear rule. The ruleset gives its value, and results list it. `assumed`: no source has it."""
    return Field("ruling", help, REQUIRED, low, high, assumed=assumed, **extras)


def stat(help: str, low: int = 0, high: int = 0, *, default: Any = REQUIRED, **extras: Unpack[Extras]) -> Any:
    """A number that the sources state, or a column of one of their tables. The ruleset gives its value."""
    return replace(setting(help, default, low, high, **extras), role="stat")


def metric(
    help: str,
    *,
    low: int = 0,
    warning: bool = False,
    better: Better = None,
    sought: Sought = None,
    on_request: bool = False,
    phrases: Mapping[Any, str] | None = None,
    if_any: str = "",
) -> Any:
    """What a trial reports: a whole number from `low` up, a yes or no, or a Choice.

    `help` is a clause for a yes or no ("the test succeeds") and a noun otherwise ("hits").
    A `warning` is reported whenever it happens, asked for or not, and otherwise left out.
    `sought` is the way that a player who aims at it wants it to go, for one that a verdict should not call better or
    worse: a run may be short because it fails. A Choice may give a way for each of its words.
    One that is `on_request` is not among the usual ones.
    `phrases` has a clause for each word of a Choice, and `if_any` one for a count above 0 ("a hacker is killed").
    """
    told = Field("metric", help, phrases=phrases or {}, if_any=if_any)
    return replace(told, low=low, warning=warning, better=better, sought=sought, on_request=on_request)
