"""What gear and training cost a modern decker."""

from collections.abc import Iterable

from simcore.both_eras.shopping import Cost, Purchases, ShoppingList, list_setting, pay
from simcore.dice import Dice
from simcore.engine import scenario
from simcore.modern.characters.decker import Decker
from simcore.modern.characters.sheet import decker_setting
from simcore.modern.characters.wares import WARES
from simcore.modern.rulings.prices import PriceRules
from simcore.support.notes import Notes, assumption


class ModernPurchases(Purchases):
    decker: Decker = decker_setting("street")
    buy: ShoppingList = list_setting("hacking")
    rules: PriceRules

    wares = WARES

    def problems(self, decker: Decker) -> Iterable[str]:
        return decker.problems()

    def notes(self) -> Notes:
        yield assumption(
            "Prices are SR5's list prices, and a sheet's attributes count as natural. Availability, time, selling old "
            "gear, implants, qualities and Agents are not modelled."
        )


@scenario(rules="modern")
def price(p: ModernPurchases, dice: Dice, out: Cost) -> None:
    """What some purchases cost a decker, in nuyen and Karma."""
    pay(p, dice, out)
