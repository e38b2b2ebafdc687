"""What gear and training cost a classic decker."""

from collections.abc import Iterable

from simcore.both_eras.shopping import Cost, Purchases, ShoppingList, list_setting, pay
from simcore.classic.characters.decker import Decker, build_problems
from simcore.classic.characters.sheet import decker_setting
from simcore.classic.characters.wares import WARES
from simcore.classic.rulings.prices import PriceRules
from simcore.dice import Dice
from simcore.engine import scenario
from simcore.support.notes import Notes, assumption


class ClassicPurchases(Purchases):
    decker: Decker = decker_setting("street")
    buy: ShoppingList = list_setting("computer")
    rules: PriceRules

    wares = WARES

    def problems(self, decker: Decker) -> Iterable[str]:
        return build_problems(self.rules, decker)

    def notes(self) -> Notes:
        yield assumption(
            "Prices are SR3's list prices in every classic ruleset. Street prices, availability, time, selling old "
            "gear, writing one's own programs and implants are not modelled."
        )
        yield assumption(
            "Assumed: the prices of deck parts, memory and training, which have not been checked against the books."
        )
        yield assumption(
            "Assumed: every second point of Intelligence bought adds one to Reaction, Hardening is sold up to the "
            "MPCP, and software for an MPCP above 10 is priced as for 10."
        )


@scenario(rules="2057")
def price(p: ClassicPurchases, dice: Dice, out: Cost) -> None:
    """What some purchases cost a decker, in nuyen and Karma."""
    pay(p, dice, out)
