"""What decks, programs, skills and attributes cost. Source: SR5."""

from enum import auto
from typing import Annotated

from simcore.engine import Choice, Settings, ruling, stat
from simcore.modern.vocabulary import MOST_ATTRIBUTE, MOST_EDGE, MOST_SKILL, Program

MOST_DECKS = 40


class Cyberdeck(Settings):
    name: str
    device_rating: int = stat("Device Rating", 1, MOST_ATTRIBUTE)
    array: Annotated[tuple[int, ...], range(4)] = stat("its four Matrix attributes", 1, MOST_ATTRIBUTE)
    nuyen: int = stat("list price", 0, 100_000_000)


class Training(Choice):
    ATTRIBUTE = auto()
    SKILL = auto()
    SPECIALIZATION = auto()


class PriceRules(Settings):
    attribute_limit: int = ruling("the highest that Karma can raise an attribute", 1, MOST_ATTRIBUTE, assumed=True)
    edge_limit: int = ruling("the highest that Karma can raise Edge", 1, MOST_EDGE, assumed=True)
    skill_limit: int = stat("the highest that Karma can raise a skill", 1, MOST_SKILL)
    decks_on_sale: Annotated[tuple[Cyberdeck, ...], MOST_DECKS] = stat("the decks that can be bought", table="decks")
    deck_percent: int = stat("what a deck costs, in percent of its list price", 0, 1000)
    program_prices: Annotated[tuple[int, ...], Program] = stat("nuyen for a program", 0, 1_000_000)
    karma_prices: Annotated[tuple[int, ...], Training] = stat(
        "Karma for each point of the new rating, or for a specialization", 0, 100
    )
