"""A trip to the shop in words: the best basket, others, and what single items give for their price."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from simcore.analyses.shop.catalogue import NOTHING, Basket
from simcore.analyses.shop.trips import Trip
from simcore.both_eras.shopping import price_words
from simcore.engine.stats.intervals import Z
from simcore.reporting.blocks import Block, Cell, Lead, Prose, Row, Table
from simcore.reporting.digits import GRID_DECIMALS, capital, figure_cell, joined, signed_cell
from simcore.reporting.name_text import case_words, measure_name, measure_words

CURRENCIES = "nuyen", "karma"


class Bargain(NamedTuple):
    basket: Basket
    price: int
    gain: float
    """For the aim, whichever way that runs."""
    error: float
    unit: int
    """The sum that gains are told for. It is no more than the cheapest item costs, so no gain is blown up."""

    @property
    def units(self) -> float:
        return self.price / self.unit

    def per(self, currency: str) -> str:
        return f"for each {self.unit:,} nuyen" if currency == "nuyen" else "for each point of Karma"


def headline(trip: Trip) -> int:
    """The place of the first measure after the aim, if there is one."""
    return min(1, len(trip.measures) - 1)


def odds(trip: Trip, basket: Basket, at: int) -> Cell:
    value, low, high = (each[trip.place(basket), 0, at] for each in trip.paired.estimates)
    return figure_cell(value, low, high, trip.measures[at].is_probability, GRID_DECIMALS)


def helps(trip: Trip, basket: Basket, sign: int) -> bool:
    gain, error = trip.gain(basket, NOTHING, trip.sure)
    return bool(sign * gain[0] > error[0])


def finding(trip: Trip, sign: int) -> str:
    best, purse, at = trip.ranked[0], price_words(trip.catalogue.purse), headline(trip)
    now = f"{measure_words(trip.measures[at])}: {odds(trip, NOTHING, at)}"
    if not helps(trip, best, sign):
        return f"Nothing was found for {purse} that clearly helps. {now}."
    after = f"{measure_words(trip.measures[at])}: {odds(trip, best, at)}, against {odds(trip, NOTHING, at)} now"
    return f"For {price_words(trip.bill(best))}, buy {trip.items(best)}. {after}."


def bargains(trip: Trip, currency: str, sign: int) -> list[Bargain]:
    """Those that clearly help, the best for its price first."""
    prices = {each: getattr(trip.bill(each), currency) for each in trip.found.singles if helps(trip, each, sign)}
    prices, found = {each: price for each, price in prices.items() if price}, []
    for basket, price in prices.items():
        gain, error = trip.gain(basket, NOTHING, Z)
        unit = 10 ** int(math.log10(min(prices.values()))) if currency == "nuyen" else 1
        found.append(Bargain(basket, price, sign * gain[0], error[0], unit))
    return sorted(found, key=lambda each: -each.gain / each.units)


def _baskets(title: str, named: Sequence[tuple[str, Trip, Basket]]) -> Table:
    measures = named[0][1].measures
    shown = list(dict.fromkeys([headline(named[0][1]), 0]))
    rows: list[Row] = [
        [
            name,
            capital(trip.items(basket)),
            *(Cell(f"{each:,}", each) for each in (trip.bill(basket).nuyen, trip.bill(basket).karma)),
            *(odds(trip, basket, at) for at in shown),
        ]
        for name, trip, basket in named
    ]
    header = [
        "basket",
        "what to buy",
        "nuyen",
        "Karma",
        *("aim" if shown[1:] and not at else measure_name(measures[at]) for at in shown),
    ]
    return Table(title, header, rows, numeric=range(2, len(header)))


def offered(trip: Trip) -> dict[Basket, str]:
    """The best, and the best without each of its main wares."""
    names = {trip.ranked[0]: "Best"}
    for basket in (each for each in trip.ranked if each and each not in names):
        if lacks := [trip.catalogue.wares[ware].title for ware, own in trip.found.without.items() if own == basket]:
            names[basket] = f"Without {joined(lacks, last='or')}"
    return names


def _singles(trip: Trip, currency: str, sign: int) -> list[Block]:
    if not (found := bargains(trip, currency, sign)):
        return []
    in_points = trip.measures[0].is_in_points
    rows: list[Row] = [
        [
            capital(trip.items(each.basket)),
            Cell(f"{each.price:,}", each.price),
            odds(trip, each.basket, headline(trip)),
            signed_cell(each.gain, each.error, in_points, GRID_DECIMALS),
            signed_cell(each.gain / each.units, each.error / each.units, in_points, GRID_DECIMALS),
        ]
        for each in found
    ]
    price = "nuyen" if currency == "nuyen" else "Karma"
    header = [
        "item",
        price,
        measure_name(trip.measures[headline(trip)]),
        "gain in the aim",
        found[0].per(currency),
    ]
    return [Table(f"One item for {price}, the best value first", header, rows, numeric=range(1, 5))]


def of_one(trip: Trip, sign: int) -> tuple[list[Block], list[Block]]:
    """What must be seen, and the rest."""
    first: list[Block] = [Lead(finding(trip, sign))]
    if helps(trip, trip.ranked[0], sign):
        first.append(
            _baskets("", [(name, trip, each) for each, name in (offered(trip) | {NOTHING: "As things stand"}).items()])
        )
    rest = [block for currency in CURRENCIES for block in _singles(trip, currency, sign)]
    if useless := [
        trip.catalogue.wares[ware].title for each in trip.found.singles if not helps(trip, each, sign) for ware in each
    ]:
        rest.append(Prose(f"No clear gain when bought alone: {joined(useless, 99)}."))
    return first, rest


def of_several(trips: Sequence[Trip]) -> list[Block]:
    at = headline(trips[0])
    ends = sorted((odds(each, each.ranked[0], at) for each in trips), key=lambda each: each.value or 0)
    lead = f"{measure_words(trips[0].measures[at])}: from {ends[0]} to {ends[-1]}, with the best basket for each case."
    return [Lead(lead), _baskets("", [(case_words(each.situation), each, each.ranked[0]) for each in trips])]
