"""Guesses at good baskets, by adding up what each offer did by itself in one that was played."""

from collections.abc import Collection, Iterable, Iterator
from itertools import product
from random import Random
from typing import NamedTuple

from simcore.analyses.shop.catalogue import Basket, Catalogue, Purse

RUNNERS_UP = 2


class Move(NamedTuple):
    """From that basket, to another offer of one ware or to none."""

    offer: str | None
    gain: float = 0
    error: float = 0
    nuyen: int = 0
    karma: int = 0


class Effects(NamedTuple):
    anchor: Basket
    moves: dict[str, list[Move]]
    """For each ware, with the one that leaves it as it is."""


class _Packed(NamedTuple):
    cost: int
    gain: float
    offers: tuple[tuple[str, str | None], ...]


def guesses(
    catalogue: Catalogue, effects: Effects, purse: Purse, without: Collection[str], draws: int, random: Random
) -> Iterator[Basket]:
    """All but the first draw shake each gain by its error, so that close calls go both ways."""
    bill = catalogue.bill(effects.anchor)
    moves = {
        ware: [each for each in own if ware not in without or not each.offer] for ware, own in effects.moves.items()
    }
    in_karma = {ware for ware, own in moves.items() if any(each.karma for each in own)}
    for draw in range(draws):
        fronts = []
        for currency, wares in (("nuyen", moves.keys() - in_karma), ("karma", in_karma)):
            options = [
                [
                    _Packed(
                        getattr(each, currency),
                        random.gauss(each.gain, each.error if draw else 0),
                        ((ware, each.offer),),
                    )
                    for each in own
                ]
                for ware, own in moves.items()
                if ware in wares and own
            ]
            fronts.append(_best_within(options, getattr(purse, currency) - getattr(bill, currency))[-RUNNERS_UP:])
        for money, karma in product(*fronts):
            basket = catalogue.made(effects.anchor.plus(dict((*money.offers, *karma.offers))))
            if basket is not None and catalogue.affords(basket, purse) and basket.keys().isdisjoint(without):
                yield basket


def _best_within(options: list[list[_Packed]], limit: int) -> list[_Packed]:
    """One from each list. Returns the best for each cost, the dearest and best last."""
    front, refunds = [_Packed(0, 0, ())], sum(min(each.cost for each in own) for own in options)
    for own in options:
        refunds -= min(each.cost for each in own)
        front = _unbeaten(
            _Packed(old.cost + new.cost, old.gain + new.gain, old.offers + new.offers)
            for old, new in product(front, _unbeaten(own))
            if old.cost + new.cost + refunds <= limit
        )
    return front


def _unbeaten(every: Iterable[_Packed]) -> list[_Packed]:
    kept: list[_Packed] = []
    for each in sorted(every, key=lambda each: (each.cost, -each.gain)):
        if not kept or each.gain > kept[-1].gain:
            kept.append(each)
    return kept
