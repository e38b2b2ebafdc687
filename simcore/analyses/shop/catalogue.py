"""What is on sale to one decker for one job, and the baskets that can be made of it."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from simcore.both_eras import shopping
from simcore.both_eras.shopping import Bill, Offer, Purchases, Ware
from simcore.engine.choose.choices import Choices
from simcore.engine.declare.links import links_of
from simcore.engine.declare.sweep import Sweep, reason_under, unused_in
from simcore.engine.run.options import count
from simcore.request.catalog import find_scenario
from simcore.support.errors import BadInput, about, unknown
from simcore.support.files import word

Basket = Choices
"""An offer's name for each of some wares."""
NOTHING = Basket()
MOST_NUYEN = 1_000_000_000


class Purse(NamedTuple):
    nuyen: int = 50_000
    karma: int = 20

    @classmethod
    def of(cls, nuyen: Any, karma: Any) -> "Purse":
        if nuyen is None and karma is None:
            return cls()
        amounts = []
        for name, given, most in (("nuyen", nuyen, MOST_NUYEN), ("karma", karma, shopping.MOST_KARMA)):
            with about(name):
                amounts.append(count(name, str(given or 0).strip(" ¥"), 0, most))
        return cls(*amounts)

    @property
    def currency(self) -> str:
        """The one that spending is measured in."""
        return "nuyen" if self.nuyen else "karma"

    def covers(self, price: Bill | Offer) -> bool:
        return price.nuyen <= self.nuyen and price.karma <= self.karma


def prices_for(job: Sweep, folder: Path) -> Sweep:
    """The era's `price` scenario, for the same decker under the same rules."""
    if "decker" not in job.fields:
        raise BadInput(f"{job.scenario.name} has no decker to buy for. Pick a job that has, such as datasteal.")
    if job.cells[0].decker is None:  # type: ignore[attr-defined]
        raise BadInput("Say whom to buy for, as in decker=street.", setting="decker")
    if any(len(links_of(each.decker)) > 1 for each in job.cells):  # type: ignore[attr-defined]
        raise BadInput("The shop serves one sheet at a time. Name one decker.", setting="decker")
    scenario = find_scenario(shopping.SCENARIO, job.ruleset)
    known, given = Sweep(scenario, job.ruleset, {"buy": "none"}).fields, job.fixed | job.swept
    own = {path: each for path, each in given.items() if path in known and not known.is_foreign(path)}
    return Sweep(scenario, job.ruleset, {"decker": job.fields["decker"].default} | own | {"buy": "none"}, folder)


class Catalogue:
    """`given` is the situation, and any choices that the player keeps to."""

    def __init__(
        self, job: Sweep, prices: Sweep, given: Mapping[str, Any], purse: Purse, only: Collection[str]
    ) -> None:
        self.job, self.given, self.purse = job, given, purse
        own = {path: each for path, each in given.items() if path in prices.swept}
        till = prices.cell(own)
        assert isinstance(till, Purchases)
        self._till, self._only = till, set(map(word, only))
        names = [name for each in till.wares if not each.is_needed for name in (each.kind, each.name)]
        if strange := self._only - set(names):
            raise unknown("ware", min(strange), names)
        self.wares = {each.name: each for each in till.wares}
        self.bill, self._is_idle = cache(till.bill_for), cache(self._does_nothing)

    def settings(self, basket: Basket) -> dict[str, Any]:
        return {**self.given, **self.bill(basket).settings}

    def made(self, wanted: Mapping[str, str | None]) -> Basket | None:
        """As much of that as is on offer, or None if the build is illegal."""
        bill = self.bill(Basket({ware: name for ware, name in wanted.items() if name}))
        offers = {ware: each.name for ware, each in bill.offers.items() if not self.wares[ware].is_needed}
        return None if any(self._till.problems(bill.decker)) else Basket(offers)

    def affords(self, basket: Basket, purse: Purse | None = None) -> bool:
        return (purse or self.purse).covers(self.bill(basket))

    def others(self, basket: Basket) -> Iterator[tuple[Ware, str | None, Basket]]:
        """Each basket with another offer of one ware, or none of it. The purse covers that offer, if not the whole."""
        for ware, offers in self._till.on_offer(basket):
            if self._only and self._only.isdisjoint((ware.name, ware.kind)):
                continue
            names = [each.name for each in offers if self.purse.covers(each)]
            if names and self._is_idle(basket.plus({ware.name: names[0]}), ware.name):
                names = []
            for name in (each for each in (None, *names) if each != basket.get(ware.name)):
                if (other := self.made(basket.plus({ware.name: name}))) is not None:
                    yield ware, name, other

    def _does_nothing(self, basket: Basket, ware: str) -> bool:
        """Whether the job uses none of the stats that it changes."""
        if not (cell := self.job.changed(self.settings(basket))):
            return False
        unused = dict(unused_in(cell))
        return all(reason_under(f"decker.{name}", unused) for name in self.bill(basket).offers[ware].stats)
