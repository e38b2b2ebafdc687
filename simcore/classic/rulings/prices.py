"""What programs, parts, decks, skills and attributes cost."""

from enum import auto
from typing import Annotated, Any

from simcore.classic.rulings.deck import DeckRules
from simcore.classic.rulings.sheaf import Band
from simcore.classic.rulings.stock_decks import StockDeck
from simcore.classic.vocabulary import Attribute, Utility
from simcore.engine import Choice, Settings, ruling, stat

MOST_DECKS = 40


class Price(Settings):
    up_to: int = stat("the highest rating at this price", 1, 1000)
    nuyen: int = stat("price of each Mp", 0, 100_000)


class ProgramRules(Settings):
    utility_sizes: Annotated[tuple[int, ...], Utility] = stat("size multiplier; Attack's is for Light damage", 0, 100)
    prices: Annotated[tuple[Price, ...], Band] = stat("the price of a utility")
    subprocessor_parts: int = stat("nuyen of parts for a subprocessor, times its rating squared", 0, 1000)
    subprocessor_size: int = stat("added to the size multiplier for a subprocessor", 0, 10)


class GearRules(ProgramRules):
    persona_sizes: Annotated[tuple[int, ...], Attribute] = ruling("size multiplier of a persona program", 1, 100)
    programming_days: int = stat("days of programming for each Mp, before dividing by successes", 1, 10)
    subprocessor_tn: int = stat("TN added to programming a subprocessor", 0, 10)


def program_price(rules: ProgramRules, size: int, rating: int) -> int:
    """Source: SR3 p. 223, VR2.0 p. 107."""
    *_, highest = rules.prices
    return size * next((each for each in rules.prices if rating <= each.up_to), highest).nuyen


class Part(Choice):
    BOD = auto()
    EVASION = auto()
    MASKING = auto()
    SENSOR = auto()
    HARDENING = auto()
    RESPONSE = auto()


class Capacity(Choice):
    ACTIVE_MEMORY = auto()
    STORAGE_MEMORY = auto()
    IO = auto()


class Training(Choice):
    COMPUTER = auto()
    COMPUTER_OVER_INTELLIGENCE = auto()
    COMPUTER_OVER_TWICE = auto()
    DECKING = auto()
    DECKING_OVER_INTELLIGENCE = auto()
    DECKING_OVER_TWICE = auto()
    ATTRIBUTE = auto()
    ATTRIBUTE_OVER_LIMIT = auto()


_build: Any = Choice
Mpcp: Any = _build("Mpcp", [f"MPCP_{rating}" for rating in range(1, 11)], module=__name__)


class PriceRules(ProgramRules, DeckRules):
    raises_decking: bool = ruling("Karma raises the Decking specialization, and not all of Computer", assumed=True)
    decks_have_persona: bool = ruling("a stock deck comes with all the persona chips that it can hold", assumed=True)
    chips_run_lower: bool = ruling("a persona chip may run under its rating, to make room for another", assumed=True)
    buys_subprocessor_code: bool = ruling("a subprocessor's code is bought, at the price of a utility", assumed=True)
    attribute_limit: int = ruling("the racial limit of an attribute, past which Karma costs more", 1, 16, assumed=True)
    attribute_most_percent: int = ruling(
        "the highest that Karma can raise an attribute, in percent of its racial limit", 100, 1000, assumed=True
    )
    skill_limit_percent: int = ruling(
        "the highest that Karma can raise Computer, in percent of the sheet's", 100, 1000, assumed=True
    )
    memory_per_mpcp: int = ruling("the most active memory to be had for each point of MPCP", 1, 10_000, assumed=True)
    decks_on_sale: Annotated[tuple[StockDeck, ...], MOST_DECKS] = stat("the decks that can be bought", table="decks")
    deck_percent: int = stat("what a deck costs, in percent of its list price", 0, 1000)
    hardware_prices: Annotated[tuple[int, ...], Part] = stat("nuyen for a part, times the MPCP squared", 0, 10_000)
    software_prices: Annotated[tuple[int, ...], Mpcp] = stat(
        "nuyen for a part's software, times its rating and the MPCP squared", 0, 10_000
    )
    capacity_prices: Annotated[tuple[int, ...], Capacity] = stat("nuyen for each 100 Mp", 0, 1_000_000)
    io_per_mpcp: int = stat("the highest I/O speed for each point of MPCP", 1, 1000)
    karma_prices: Annotated[tuple[int, ...], Training] = stat("Karma, in percent of the new rating", 0, 2000)
