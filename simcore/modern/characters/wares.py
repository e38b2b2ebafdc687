"""All that a modern decker can buy. Source: SR5."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from simcore.both_eras.shopping import Offer, Ware, raised, trade_name
from simcore.modern.characters.decker import Decker
from simcore.modern.characters.derived import SPECIALIZED_SKILL
from simcore.modern.rulings.prices import Training
from simcore.modern.vocabulary import Program, Specialization

_ARRAY = "sleaze", "firewall", "data_processing", "attack"
_ATTRIBUTES = "logic", "intuition", "willpower", "charisma", "body", "reaction"
_SKILLS = "computer", "hacking", "cybercombat", "electronic_warfare", "software", "hardware"


def decks(p: Any, decker: Decker) -> Iterator[Offer]:
    """Its array is assigned in the order that the old one was."""
    order = sorted(_ARRAY, key=lambda name: -getattr(decker, name))
    for deck in () if decker.resonance else p.rules.decks_on_sale:
        stats = {"device_rating": deck.device_rating} | dict(zip(order, sorted(deck.array, reverse=True), strict=True))
        if any(own > getattr(decker, name) for name, own in stats.items()):
            yield Offer(deck.name, f"the {trade_name(deck.name)}", stats, deck.nuyen * p.rules.deck_percent // 100)


def programs(program: Program, p: Any, decker: Decker) -> Iterator[Offer]:
    """With no slot free, it runs in place of one that the decker had. Browse takes none."""
    if decker.resonance or program in decker.programs:
        return
    running, price = decker.running(), p.rules.program_prices[program]
    if program == Program.BROWSE or len(running) < decker.device_rating:
        yield Offer(f"{program}-program", trade_name(program), {"programs": (*decker.programs, program)}, price)
        return
    for old in (each for each in running if each in p.decker.programs):
        kept = tuple(each for each in decker.programs if each != old)
        title = f"{trade_name(program)} (run in place of {trade_name(old)})"
        yield Offer(f"{program}-for-{old}", title, {"programs": (*kept, program)}, price)


def specializations(kind: Specialization, p: Any, decker: Decker) -> Iterator[Offer]:
    if kind not in decker.specializations and getattr(decker, SPECIALIZED_SKILL[kind]):
        stats, karma = (
            {"specializations": (*decker.specializations, kind)},
            p.rules.karma_prices[Training.SPECIALIZATION],
        )
        yield Offer(f"specialized-in-{kind}", f"a specialization in {trade_name(kind)}", stats, karma=karma)


def _trained(name: str, training: Training, limit: str) -> Ware:
    def most(p: Any, decker: Decker) -> int:
        return 0 if name == "resonance" and not decker.resonance else getattr(p.rules, limit)

    return raised(
        name, trade_name(name), f"{training}s", most, lambda p, _, rating: rating * p.rules.karma_prices[training]
    )


WARES = (
    Ware("deck", "a new deck", "decks", decks, is_deck=True),
    *(Ware(str(each), trade_name(each), "programs", partial(programs, each)) for each in Program),
    *(_trained(name, Training.ATTRIBUTE, "attribute_limit") for name in (*_ATTRIBUTES, "resonance")),
    _trained("edge", Training.ATTRIBUTE, "edge_limit"),
    *(_trained(name, Training.SKILL, "skill_limit") for name in _SKILLS),
    *(
        Ware(str(each), f"a specialization in {trade_name(each)}", "specializations", partial(specializations, each))
        for each in Specialization
    ),
)
