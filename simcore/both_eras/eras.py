"""All that the rest of simcore knows of an era. Each era's package declares its own, as `ERA` in its `era.py`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from simcore.both_eras.host_card import Adjustment, HostCard, HostSummary, KeyRule, WantedHost
from simcore.both_eras.readers.accounts import HostReading
from simcore.dice import Dice
from simcore.engine import Lookup
from simcore.engine.declare.eras import era_folders, era_record
from simcore.engine.declare.house_dice import DiceRules
from simcore.engine.declare.ruleset import Ruleset
from simcore.support.errors import BadInput

TextReader = Callable[[str, Lookup], HostReading | None]


@dataclass(frozen=True)
class Hosts:
    """How its hosts are read, rolled and shown."""

    scenario: str
    """A whole run. The functions here take the settings of one."""
    read: TextReader
    written: Callable[..., str]
    """What was read, as text that reads back the same; with `one_line`, as the value of a setting."""
    card: Callable[[str, Any], HostCard]
    """With this title."""
    roll: Callable[[WantedHost, Ruleset, Dice, Callable[[Any], Any]], HostCard]
    """It is given a function from a host to the settings of a run on it."""
    summary: Callable[[Any, Lookup], HostSummary]
    key_rules: Callable[[Any], Iterable[KeyRule]]
    adjustments: Callable[[Any], Iterable[Adjustment]]
    read_sheaf: TextReader | None = None
    read_those_in: Callable[[Ruleset], None] | None = None
    """If a user's ruleset can hold them as pasted text."""


@dataclass(frozen=True)
class Deckers:
    """How its characters are recognised and shown. A card checks one for the era's `datasteal`."""

    editions: str
    telltales: frozenset[str]
    """Keys that only this era's sheets have."""
    is_export: Callable[[Any], bool]
    """Whether some XML or JSON is a character of this era."""
    card_groups: Callable[[Any], dict[str, dict[str, Any]]]
    sheet: Callable[[Any, Any], Any]
    """Its `CharacterSheet`, made from a typed sheet's statements."""


@dataclass(frozen=True)
class Era:
    """Its rulesets, scenarios and replaceable rules are found by looking in its package."""

    name: str
    """Its package's."""
    default_rules: str
    dice: type[DiceRules] = DiceRules
    editions: Mapping[str, str] = field(default_factory=dict)
    """What to tell someone who gives an edition, such as 4, in place of a ruleset."""
    hosts: Hosts | None = None
    deckers: Deckers | None = None


def eras() -> list[Era]:
    return list(map(era_named, era_folders()))


def era_named(name: str) -> Era:
    return era_record(name)


def hosts_of(era: str) -> Hosts:
    if not (hosts := era_named(era).hosts):
        raise BadInput(f"The {era} rules have no hosts to show. Use another ruleset.")
    return hosts


def deckers_of(era: str) -> Deckers:
    if not (deckers := era_named(era).deckers):
        raise BadInput(f"The {era} rules have no deckers to show. Use another ruleset.")
    return deckers
