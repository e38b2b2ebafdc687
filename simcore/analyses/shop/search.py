"""Looks for the best baskets, in the contests that best play uses.

It plays every change to one basket, packs the purse from what those did, and races the guesses. The winner is the next
basket to start from. No figure of the search is reported.
"""

import math
from collections.abc import Collection, Iterable
from random import Random
from typing import NamedTuple

import numpy as np

from simcore.analyses.shop.catalogue import NOTHING, Basket, Catalogue, Purse
from simcore.analyses.shop.packing import Effects, Move, guesses
from simcore.engine.choose import best_play
from simcore.engine.choose.contest import Aim, Contest
from simcore.engine.choose.racing import FEWEST_TRIALS, NEGLIGIBLE
from simcore.engine.run.heats import Stream, endless_heats
from simcore.engine.run.options import Options
from simcore.support import progress

ROUNDS, MOST_DECKS, MOST_ALTERNATIVES, DRAWS, CARRIED_OVER = 4, 3, 3, 8, 6
MOST_TRIALS = 100_000
"""For one basket in one contest."""
# As shares of the trials that best play's search has.
SURVEY, RACE, FINAL, TRIMMING, SIDE_RACE = 0.2, 0.15, 0.5, 0.1, 0.05
SMALLER_PURSES = 0, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4


class Found(NamedTuple):
    best: Basket
    without: dict[str, Basket]
    """For each of the wares that it would miss most, the best basket that has none of it."""
    cheaper: list[Basket]
    singles: list[Basket]
    """For each ware that the job can use, the offer that gives most for its price."""


class BasketSearch:
    def __init__(self, catalogue: Catalogue, aim: Aim, options: Options, effort: int | None = None) -> None:
        self._effort = min(effort or best_play.SEARCH_TRIALS, best_play.SEARCH_TRIALS)
        self._catalogue, self._aim, self._random = catalogue, aim, Random(options.seed)
        self._heats = endless_heats(options, Stream.SHOP)
        self._effects: dict[Basket, Effects] = {}
        self.played, self._scale = 0, 0.0

    def found(self) -> Found:
        purse, leaders = self._catalogue.purse, [NOTHING]
        name = "shop", self._catalogue.job, repr(self._catalogue.given)
        if progress.is_winding_up():
            return progress.best_so_far(name, Found(NOTHING, {}, [], []))

        def note(found: Found) -> Found:
            offers = self._catalogue.bill(found.best).offers.values()
            task.found(name, found, ", ".join(each.title for each in offers) or "buy nothing")
            return found

        with progress.task("Shopping", ROUNDS + 3, "rounds") as task:
            bargains = self._bargains(singles := self._survey(NOTHING, 2 * SURVEY))
            note(Found(NOTHING, {}, [], bargains))
            for start in self._starts(singles):
                self._survey(start)
            task.advance()
            for _ in range(ROUNDS):
                leaders = self._raced([*leaders, *self._guesses(purse)], RACE)[:CARRIED_OVER]
                note(Found(leaders[0], {}, [], bargains))
                self._survey(next((each for each in leaders[:3] if each not in self._effects), leaders[0]))
                task.advance()
            best = self._trimmed(self._raced([*leaders, *self._guesses(purse)], FINAL)[0])
            note(Found(best, {}, [], bargains))
            losses = {
                ware: min(each.gain for each in own if not each.offer) for ware, own in self._survey(best).moves.items()
            }
            missed = sorted(best, key=lambda ware: losses.get(ware, -math.inf))[:MOST_ALTERNATIVES]
            without = {ware: self._trimmed(self._best_for(purse, RACE, [ware])) for ware in missed}
            task.advance()
            currency = purse.currency
            smaller = (purse._replace(**{currency: int(each * getattr(purse, currency))}) for each in SMALLER_PURSES)
            cheaper = [self._best_for(each, SIDE_RACE) for each in smaller]
            return note(Found(best, without, cheaper, bargains))

    def _starts(self, singles: Effects) -> list[Basket]:
        """Some new decks; and a little more of everything, since two points may do what neither does alone."""
        catalogue, by_price = self._catalogue, dict[int, Basket]()
        for deck in (name for name, each in catalogue.wares.items() if each.is_deck):
            for move in sorted(
                (each for each in singles.moves.get(deck, ()) if each.offer), key=lambda each: each.gain
            ):
                by_price[move.nuyen] = Basket({deck: move.offer})
        decks = [by_price[price] for price in sorted(by_price, reverse=True)]
        least = {ware: next((each.offer for each in own if each.offer), None) for ware, own in singles.moves.items()}
        more = NOTHING
        for ware, offer in ((ware, offer) for ware, offer in least.items() if not catalogue.wares[ware].is_deck):
            more = catalogue.made(more.plus({ware: offer})) or more
        return [*decks[:MOST_DECKS], more]

    def _guesses(self, purse: Purse, without: Collection[str] = (), draws: int = DRAWS) -> list[Basket]:
        """From each survey, on the deck that it had. The newest give the most."""
        catalogue, found = self._catalogue, list[Basket]()
        for age, effects in enumerate(reversed(self._effects.values())):
            decks = {ware: own for ware, own in effects.moves.items() if catalogue.wares[ware].is_deck}
            on_this_deck = effects._replace(
                moves={ware: own for ware, own in effects.moves.items() if ware not in decks}
            )
            found += guesses(
                catalogue, on_this_deck, purse, without, draws if age < 2 else draws // 4 + 1, self._random
            )
        return found

    def _best_for(self, purse: Purse, share: float, without: Collection[str] = ()) -> Basket:
        return self._raced([NOTHING, *self._guesses(purse, without, DRAWS // 2)], share)[0]

    def _contest(self, baskets: Iterable[Basket]) -> tuple[list[Basket], Contest]:
        every, job = list(dict.fromkeys(baskets)), self._catalogue.job
        allowed, cells = job.cells_with(list(map(self._catalogue.settings, every)))
        return [every[at] for at in allowed], Contest(job.scenario, cells, self._aim, next(self._heats))

    def _against(self, first: Basket, others: Iterable[Basket], share: float) -> dict[Basket, tuple[float, float]]:
        """What each gains over the first, and the error of that."""
        every, contest = self._contest([first, *others])
        with contest:
            now = contest.exactly() or contest.play(self._trials(share if every[1:] else 0, len(every)))
        self.played, self._scale = self.played + contest.played, now.scale
        return dict(zip(every, zip(now.gain.tolist(), now.error.tolist(), strict=True), strict=True))

    def _survey(self, anchor: Basket, share: float = SURVEY) -> Effects:
        catalogue = self._catalogue
        if anchor not in self._effects:
            others, before = list(catalogue.others(anchor)), catalogue.bill(anchor)
            gains, moves = self._against(anchor, (each for *_, each in others), share), dict[str, list[Move]]()
            for ware, offer, other in (each for each in others if each[2] in gains):
                bill = catalogue.bill(other)
                move = Move(offer, *gains[other], bill.nuyen - before.nuyen, bill.karma - before.karma)
                moves.setdefault(ware.name, [Move(anchor.get(ware.name))]).append(move)
            self._effects[anchor] = Effects(anchor, moves)
        return self._effects[anchor]

    def _raced(self, baskets: Iterable[Basket], share: float) -> list[Basket]:
        """The best first. Each heat keeps a third of them, and of two that do alike the cheaper is ahead."""
        every, contest = self._contest(baskets)
        heats, order = math.ceil(math.log(len(every), 3)), [0]
        thrift = NEGLIGIBLE * np.array([self._share_spent(each) for each in every])
        with contest:
            exact, trials = contest.exactly(), 0
            for _ in range(min(heats, 1) if exact else heats):
                trials += self._trials(share / heats, len(contest.rivals))
                now = exact or contest.play(trials)
                ranks = np.argsort(thrift[contest.rivals] * now.scale - now.gain, kind="stable")
                order = [*contest.rivals[ranks].tolist(), *order]
                contest.keep(ranks[: len(ranks) // 3 + 1])
        self.played += contest.played
        return [every[at] for at in dict.fromkeys(order)]

    def _share_spent(self, basket: Basket) -> float:
        bill, purse = self._catalogue.bill(basket), self._catalogue.purse
        return bill.nuyen / (purse.nuyen or 1) + bill.karma / (purse.karma or 1)

    def _trimmed(self, basket: Basket) -> Basket:
        """Without whatever does nothing for the aim."""
        catalogue, kept = self._catalogue, basket
        for _ in basket:
            smaller = [other for ware in kept if (other := catalogue.made(kept.without([ware]))) is not None]
            gains = self._against(basket, smaller, TRIMMING)
            spare = [each for each in smaller if gains.get(each, [-math.inf])[0] >= -NEGLIGIBLE * self._scale]
            if not spare:
                break
            kept = min(spare, key=self._share_spent)
        return kept

    def _bargains(self, singles: Effects) -> list[Basket]:
        def value(move: Move) -> float:
            return (move.gain - 2 * move.error) / (move.nuyen or move.karma or 1) if move.gain > 2 * move.error else 0

        best = (
            Basket({ware: max((each for each in own if each.offer), key=lambda each: (value(each), each.gain)).offer})
            for ware, own in singles.moves.items()
        )
        return [each for each in best if self._catalogue.affords(each)]

    def _trials(self, share: float, baskets: int) -> int:
        return min(max(int(share * self._effort / baskets), FEWEST_TRIALS), MOST_TRIALS)
