"""What a decker can buy, in either era: wares, the offers for each, and the bill for a basket of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

from simcore.dice import Dice
from simcore.engine import Impossible, Outcome, Settings, Unused, because, metric, setting
from simcore.engine.declare.binding import plain
from simcore.engine.declare.reads import parts_read, twin
from simcore.support.errors import unknown
from simcore.support.files import word

SCENARIO = "price"
"""Each era's scenario of this name has its wares and their prices."""
MOST_KARMA = 100_000
_INITIALS = "ciy", "cmt", "cty", "ic", "mcd"


class Offer(NamedTuple):
    name: str
    """As it is typed, such as sleaze-8."""
    title: str
    stats: Mapping[str, Any]
    """Those of the decker that it changes."""
    nuyen: int = 0
    karma: int = 0


class Ware(NamedTuple):
    """A basket takes at most one of its offers."""

    name: str
    title: str
    kind: str
    offers: Callable[[Any, Any], Iterable[Offer]]
    """Given the scenario's settings, and the decker with the wares before it. The least comes first."""
    is_deck: bool = False
    """What else can be bought, and for how much, depends on it."""
    is_needed: bool = False
    """Its offer, if it makes one, cannot be refused."""


class Bill(NamedTuple):
    offers: dict[str, Offer]
    """By their wares' names."""
    decker: Any
    """With all of them."""

    @property
    def nuyen(self) -> int:
        return sum(each.nuyen for each in self.offers.values())

    @property
    def karma(self) -> int:
        return sum(each.karma for each in self.offers.values())

    @property
    def settings(self) -> dict[str, Any]:
        """What makes any question about the decker one about this build."""
        stats = {name: own for each in self.offers.values() for name, own in each.stats.items()}
        fields = self.decker.fields
        return {f"decker.{name}": own if type(own) is str else plain(fields[name], own) for name, own in stats.items()}


def trade_name(name: object) -> str:
    return " ".join(each.upper() if each in _INITIALS else each.title() for each in word(name).split("-"))


def raised(
    stat: str, title: str, kind: str, most: Callable[[Any, Any], int], karma: Callable[[Any, Any, int], int]
) -> Ware:
    """A skill or an attribute, which is paid for point by point."""

    def offers(p: Any, decker: Any) -> Iterator[Offer]:
        spent = 0
        for rating in range(getattr(decker, stat) + 1, min(most(p, decker), decker.fields[stat].high) + 1):
            spent += karma(p, decker, rating)
            yield Offer(word(f"{stat} {rating}"), f"{title} {rating}", {stat: rating}, karma=spent)

    return Ware(word(stat), title, kind, offers)


class ShoppingList(Settings):
    name: str


def list_setting(default: str) -> Any:
    help = "purchases joined with +, such as the offers that shop names; a ware alone is its least offer"
    return setting(help, default, reader=lambda text, _: {"name": text})


class Purchases(Settings):
    """An era adds the fields `decker`, `buy` and `rules`."""

    wares: ClassVar[tuple[Ware, ...]] = ()
    """In the order in which they are bought."""

    def problems(self, decker: Any) -> Iterable[str]:
        """What makes a build illegal."""
        raise NotImplementedError

    def bill_for(self, basket: Mapping[str, str]) -> Bill:
        """`basket` has an offer's name for some wares. One that those before it rule out is left out."""
        bought, decker = {}, vars(self)["decker"]
        for ware in (each for each in self.wares if each.is_needed or each.name in basket):
            offers = ware.offers(self, decker)
            if offer := next((each for each in offers if ware.is_needed or each.name == basket[ware.name]), None):
                bought[ware.name], decker = offer, twin(decker, **offer.stats)
        return Bill(bought, decker)

    def on_offer(self, basket: Mapping[str, str]) -> Iterator[tuple[Ware, list[Offer]]]:
        """What can be had of each ware, in place of what the basket has of it."""
        bought, decker = self.bill_for(basket).offers, vars(self)["decker"]
        for ware in (each for each in self.wares if not each.is_needed):
            yield ware, list(ware.offers(self, decker))
            decker = twin(decker, **bought[ware.name].stats) if ware.name in bought else decker

    def listed_bill(self) -> Bill:
        wanted = [word(each) for each in vars(self)["buy"].name.split("+") if word(each) != "none"]
        basket, known = dict[str, str](), list[str]()
        decker = vars(self)["decker"]
        for ware in (each for each in self.wares if not each.is_needed and wanted):
            offers = {each.name: each for each in ware.offers(self, decker)}
            known += (names := list(offers))
            if name := next((each for each in wanted if each in names or (names and each == ware.name)), None):
                basket[ware.name] = names[0] if name == ware.name else name
                wanted.remove(name)
                decker = twin(decker, **offers[basket[ware.name]].stats)
        if wanted and wanted[0] in known:
            raise Impossible(f"{wanted[0]} is a second offer of the same ware. Keep one.")
        if wanted:
            raise Impossible(str(unknown("offer to this decker", wanted[0], known)))
        return self.bill_for(basket)

    @property
    def nuyen(self) -> int:
        return self.listed_bill().nuyen

    @property
    def karma(self) -> int:
        return self.listed_bill().karma

    def check(self) -> None:
        if problems := list(self.problems(self.listed_bill().decker)):
            raise Impossible("\n".join(problems))

    def unused(self) -> Unused:
        """With nothing on its list it stands for the whole shop, which may come to use anything."""
        if not (basket := {ware: each.name for ware, each in self.listed_bill().offers.items()}):
            return iter(())
        read = parts_read(self, ("decker", "rules"), [lambda p: p.bill_for(basket)]) | {"decker.deck"}
        parts = (f"{top}.{name}" for top in ("decker", "rules") for name in vars(self)[top].fields)
        return because(
            "the price of these purchases does not depend on it", *(each for each in parts if each not in read)
        )


class Cost(Outcome):
    kilonuyen: int = metric("price in thousands of nuyen, rounded up", sought="lower")
    karma: int = metric("price in Karma", sought="lower")


def pay(p: Any, dice: Dice, out: Cost) -> None:
    dice.say("\n".join(f"{each.title}: {price_words(each)}" for each in p.listed_bill().offers.values()) or "Nothing")
    out.kilonuyen, out.karma = (p.nuyen + 999) // 1000, p.karma


def price_words(price: Any) -> str:
    """Of anything that has `nuyen` and `karma`."""
    parts = [f"{own:,} {name}" for own, name in ((price.nuyen, "nuyen"), (price.karma, "Karma")) if own]
    return " and ".join(parts) or "nothing"
