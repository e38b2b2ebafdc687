"""All that a classic decker can buy."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from simcore.both_eras.shopping import Offer, Ware, raised, trade_name
from simcore.classic.characters.decker import Decker
from simcore.classic.characters.sizes import program_size, utility_sizes
from simcore.classic.rulings.deck import Modes
from simcore.classic.rulings.prices import Capacity, Part, PriceRules, Training, program_price
from simcore.classic.vocabulary import Attribute, Level, Utility, titled
from simcore.engine import NONE
from simcore.support.files import key

_OF_A_DECK = "mpcp", "hardening", "response", "io", "active_memory", "storage_memory"
_FAVOURITES = (Attribute.MASKING,), (Attribute.MASKING, Attribute.BOD), (Attribute.MASKING, Attribute.EVASION)
MORE_MP = 100, 250, 500, 1000


def decks(p: Any, decker: Decker) -> Iterator[Offer]:
    """Source: SR3 p. 207. The utilities move over, and what was built into the old deck does not."""
    for deck in (each for each in p.rules.decks_on_sale if each.mpcp > decker.mpcp):
        stats = {"deck": deck.name} | {name: getattr(deck, name) for name in _OF_A_DECK}
        stats |= {name: () for name in ("subprocessor", "installed") if getattr(decker, name)}
        title, price = f"the {trade_name(deck.name)}", deck.nuyen * p.rules.deck_percent // 100
        if not p.rules.decks_have_persona:
            yield Offer(deck.name, title, stats, price)
            continue
        for favourites in _FAVOURITES:
            chips = _persona(p.rules, deck.mpcp, favourites)
            told = ", ".join(f"{titled(each)} {rating}" for each, rating in chips.items())
            name = "-".join([deck.name, *map(str, favourites[1:])])
            yield Offer(name, f"{title} ({told})", stats | {str(each): own for each, own in chips.items()}, price)


def _persona(rules: PriceRules, mpcp: int, favourites: tuple[Attribute, ...]) -> dict[Attribute, int]:
    """The favourites as high as they go, and the rest evenly."""
    ratings = dict.fromkeys(Attribute, 0)
    for _ in range(min(rules.persona_per_mpcp, len(Attribute)) * mpcp):
        wanting = (each for each in Attribute if ratings[each] < mpcp)
        ratings[min(wanting, key=lambda each: (ratings[each] > 0, each not in favourites, ratings[each]))] += 1
    return ratings


def part_price(rules: PriceRules, mpcp: int, hardware: int, software_rating: int) -> int:
    """Made to order, and put in by a shop. Source: Matrix pp. 66-67."""
    software = rules.software_prices[min(mpcp, len(rules.software_prices)) - 1]
    return mpcp * mpcp * (hardware + software_rating * software)


def chips(chip: Attribute, p: Any, decker: Decker) -> Iterator[Offer]:
    """One that has a subprocessor needs a new one."""
    ratings = dict(zip(Attribute, decker.stock_persona(), strict=True))
    for rating in range(ratings[chip] + 1, decker.mpcp + 1):
        name, title, stats = f"{chip}-{rating}", f"{titled(chip)} {rating}", {str(chip): rating}
        price = part_price(p.rules, decker.mpcp, p.rules.hardware_prices[Part[chip.name]], rating)
        price += subprocessor_price(p.rules, rating) if chip in (*decker.installed, *decker.subprocessor) else 0
        excess = sum(ratings.values()) - ratings[chip] + rating - p.rules.persona_per_mpcp * decker.mpcp
        if excess <= 0:
            yield Offer(name, title, stats, price)
        elif p.rules.chips_run_lower:
            for other, left in ((each, ratings[each] - excess) for each in Attribute if each != chip):
                if left > 0:
                    told = f"{title} (running {titled(other)} at {left})"
                    yield Offer(f"{name}-for-{other}", told, stats | {str(other): left}, price)


def subprocessor_price(rules: PriceRules, rating: int) -> int:
    """Source: the new operations text."""
    code = program_price(rules, rating * rating * rules.subprocessor_size, rating)
    return rating * rating * rules.subprocessor_parts + (code if rules.buys_subprocessor_code else 0)


def subprocessors(chip: Attribute, p: Any, decker: Decker) -> Iterator[Offer]:
    """It goes by the chip's own rating, even if that is to run lower."""
    rating = max(each.stock_persona()[chip] for each in (decker, p.decker) if each.mpcp == decker.mpcp)
    if rating and p.rules.deck_modes != Modes.OFF and chip not in (*decker.installed, *decker.subprocessor):
        stats, price = {"installed": (*decker.installed, chip)}, subprocessor_price(p.rules, rating)
        yield Offer(f"{chip}-subprocessor", f"the {titled(chip)} subprocessor", stats, price)


def hardening(p: Any, decker: Decker) -> Iterator[Offer]:
    for rating in range(decker.hardening + 1, decker.mpcp + 1):
        price = part_price(p.rules, decker.mpcp, p.rules.hardware_prices[Part.HARDENING], rating)
        yield Offer(f"hardening-{rating}", f"Hardening {rating}", {"hardening": rating}, price)


def response(p: Any, decker: Decker) -> Iterator[Offer]:
    """Its software is rated at the MPCP."""
    for level in range(decker.response + 1, min(p.rules.most_response, decker.mpcp // p.rules.mpcp_per_response) + 1):
        price = part_price(p.rules, decker.mpcp, level * p.rules.hardware_prices[Part.RESPONSE], decker.mpcp)
        yield Offer(f"response-{level}", f"Response Increase {level}", {"response": level}, price)


def utilities(utility: Utility, p: Any, decker: Decker) -> Iterator[Offer]:
    """A better one is bought whole. Attack comes at any damage level."""
    has, is_attack = getattr(decker, key(utility)), utility == Utility.ATTACK
    for rating in range(max(has, 1), decker.mpcp + 1):
        for level in Level if is_attack else [Level.M]:
            if rating > has or (is_attack and level > decker.attack_level):
                name, stats = f"{rating}{level.name if is_attack else ''}", {"attack_level": level} if is_attack else {}
                price = program_price(p.rules, program_size(utility, rating, p.rules, level), rating)
                yield Offer(
                    f"{utility}-{name.lower()}", f"{titled(utility)} {name}", stats | {key(utility): rating}, price
                )


def _more(p: Any, decker: Decker, capacity: Capacity, more: int, name: str, title: str) -> Offer:
    """Source: Matrix p. 67."""
    price = -(-more * p.rules.capacity_prices[capacity] // 100)
    return Offer(name, title, {key(capacity): getattr(decker, key(capacity)) + more}, price)


def io_speeds(p: Any, decker: Decker) -> Iterator[Offer]:
    """It is built anew, so all of it is paid for."""
    most = p.rules.io_per_mpcp * decker.mpcp
    for speed in (each for each in (*range(100, most, 100), most) if each > decker.io):
        yield Offer(
            f"io-{speed}", f"I/O speed {speed}", {"io": speed}, speed * p.rules.capacity_prices[Capacity.IO] // 100
        )


def active_memory(p: Any, decker: Decker) -> Iterator[Offer]:
    if decker.active_memory == NONE:
        return
    before, now = (sum(utility_sizes(p.rules, each)) for each in (p.decker, decker))
    lacking = min(now, p.rules.memory_per_mpcp * decker.mpcp) - decker.active_memory
    amounts = {str(each): each for each in MORE_MP if each < lacking} | {
        "for-new": min(now - before, lacking),
        "for-all": lacking,
    }
    for name, more in amounts.items():
        if more > 0:
            yield _more(p, decker, Capacity.ACTIVE_MEMORY, more, f"memory-{name}", f"{more:,} Mp more active memory")


def storage_needed(p: Any, decker: Decker) -> Iterator[Offer]:
    """It must hold the new utilities. What a sheet's own deck lacked before is not made up for."""
    if decker.storage_memory != NONE:
        before, now = (sum(utility_sizes(p.rules, each)) for each in (p.decker, decker))
        lacked = max(before - p.decker.storage_memory, 0) if decker.mpcp == p.decker.mpcp else 0
        if (more := now - decker.storage_memory - lacked) > 0:
            yield _more(p, decker, Capacity.STORAGE_MEMORY, more, "room", f"{more:,} Mp of storage for the utilities")


def storage(p: Any, decker: Decker) -> Iterator[Offer]:
    for more in MORE_MP if decker.storage_memory != NONE else ():
        yield _more(p, decker, Capacity.STORAGE_MEMORY, more, f"storage-{more}", f"{more:,} Mp more storage")


def attribute_karma(p: Any, decker: Decker, rating: int) -> int:
    """Source: SR3 p. 244."""
    training = Training.ATTRIBUTE if rating <= p.rules.attribute_limit else Training.ATTRIBUTE_OVER_LIMIT
    return rating * p.rules.karma_prices[training] // 100


def skill_karma(p: Any, decker: Decker, rating: int) -> int:
    """Source: SR3 p. 245."""
    row = Training.DECKING if p.rules.raises_decking else Training.COMPUTER
    return rating * p.rules.karma_prices[row + min((rating - 1) // decker.intelligence, 2)] // 100


def skill_limit(p: Any, decker: Decker) -> int:
    return int(p.decker.computer * p.rules.skill_limit_percent // 100)


def _racial_maximum(p: Any, decker: Decker) -> int:
    return int(p.rules.attribute_limit * p.rules.attribute_most_percent // 100)


def _attribute(name: str) -> Ware:
    return raised(name, name.title(), "attributes", _racial_maximum, attribute_karma)


def intelligence(p: Any, decker: Decker) -> Iterator[Offer]:
    """Reaction is the mean of Quickness and Intelligence. Assumed: their sum is even to start with."""
    for offer in _attribute("intelligence").offers(p, decker):
        gain = offer.stats["intelligence"] - decker.intelligence
        yield offer._replace(stats={**offer.stats, "reaction": decker.reaction + gain // 2})


WARES = (
    Ware("deck", "a new deck", "decks", decks, is_deck=True),
    *(Ware(str(each), titled(each), "chips", partial(chips, each)) for each in sorted(Attribute, reverse=True)),
    *(
        Ware(f"{each}-subprocessor", f"the {titled(each)} subprocessor", "subprocessors", partial(subprocessors, each))
        for each in Attribute
    ),
    Ware("hardening", "Hardening", "parts", hardening),
    Ware("response", "Response Increase", "parts", response),
    Ware("io", "I/O speed", "parts", io_speeds),
    *(Ware(str(each), titled(each), "programs", partial(utilities, each)) for each in Utility if each != Utility.NONE),
    Ware("memory", "active memory", "memory", active_memory),
    Ware("room", "storage for the utilities", "memory", storage_needed, is_needed=True),
    Ware("storage", "storage", "memory", storage),
    Ware("intelligence", "Intelligence", "attributes", intelligence),
    _attribute("willpower"),
    _attribute("body"),
    raised("computer", "Computer (Decking)", "skills", skill_limit, skill_karma),
)
