"""A host as a card for the GM: read from what they typed, or rolled."""

from collections.abc import Callable
from typing import Any

from simcore.both_eras.host_card import HostCard, WantedHost
from simcore.dice import Dice
from simcore.engine import NONE
from simcore.engine.declare.ruleset import Ruleset
from simcore.modern.paydata import is_usual
from simcore.modern.readers import paydata
from simcore.modern.readers.hosts import PATROL, block, ic_title
from simcore.modern.run.host_settings import GuardedHost, HostSettings
from simcore.modern.run.state import HostState
from simcore.modern.security.host_rolling import assign_attributes, next_kind
from simcore.modern.vocabulary import ROLLED, Attribute, titled
from simcore.support.errors import BadInput
from simcore.support.files import key


def paydata_line(host: GuardedHost) -> list[str]:
    return paydata.written("+".join(file.name for file in host.paydata) or "none")


class ModernCard(HostCard):
    host: GuardedHost

    @property
    def ratings(self) -> dict[str, int]:
        """Those that are not left to be rolled."""
        every = {name: getattr(self.host, name) for name in ("rating", *map(key, Attribute))}
        return {name: value for name, value in every.items() if value != NONE}

    @property
    def ic(self) -> list[str] | None:
        """In the order launched. None if it is rolled in each trial."""
        names = [row.name for row in self.host.ic]
        return None if ROLLED in names else names if self.host.lacks_patrol() else [PATROL, *names]

    def as_dict(self) -> dict[str, Any]:
        unset = dict.fromkeys(("rating", *map(key, Attribute)), ROLLED)
        own = {} if is_usual(self.host.paydata) else {"paydata": [file.name for file in self.host.paydata]}
        return unset | self.ratings | {"ic": ROLLED if self.ic is None else list(map(ic_title, self.ic))} | own

    def rows(self) -> list[tuple[str, str]]:
        given = ", ".join(
            f"{titled(each)} {self.ratings[key(each)]}" for each in Attribute if key(each) in self.ratings
        )
        return [
            ("Rating", str(self.host.rating)),
            ("Attributes", given or "Dealt afresh for each run"),
            ("IC", "Drawn afresh for each run" if self.ic is None else ", ".join(map(ic_title, self.ic)) or "None"),
        ]

    def lines(self) -> list[str]:
        lacks_attributes = len(self.ratings) <= len(Attribute)
        rolled = ["# Attributes that are not given are dealt out in each trial."] if lacks_attributes else []
        rolled += ["# Its IC is not listed: each trial draws it."] if self.ic is None else []
        return [*block(self.ratings, self.ic), *paydata_line(self.host), *rolled]


def card(title: str, p: HostSettings) -> ModernCard:
    return ModernCard(title, p.host)


def roll(wanted: WantedHost, ruleset: Ruleset, dice: Dice, run_on: Callable[[Any], HostSettings]) -> ModernCard:
    """The host that one trial would meet."""
    if wanted.color or (wanted.difficulty and wanted.rating is not None):
        raise BadInput("A modern host has no colour, and takes a rating or a difficulty. Give just one of those.")
    p = run_on((wanted.difficulty or "average") if wanted.rating is None else wanted.rating)
    host, kinds, names = HostState(), p.ic_rows(), []
    assign_attributes(p, dice, host)
    for host.kinds_launched in range(p.ic_count):
        names.append(kinds[next_kind(p, dice, host)].name)
    attributes = {key(each): host.attributes[each] for each in Attribute}
    return card("Modern host", run_on({"rating": p.host.rating, **attributes, "ic": "+".join(names) or "none"}))
