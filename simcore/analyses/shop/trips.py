"""A trip to the shop: what its search found, played again on fresh trials beside buying nothing."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from simcore.analyses.shop.catalogue import NOTHING, Basket, Catalogue, Purse
from simcore.analyses.shop.search import BasketSearch
from simcore.both_eras.shopping import Bill
from simcore.engine.choose.best_play import BestPlay, ordinary_of
from simcore.engine.choose.choices import Choices
from simcore.engine.choose.contest import Aim
from simcore.engine.declare.sweep import Sweep, values_at
from simcore.engine.run.options import Options
from simcore.engine.stats.estimates import provenance_of
from simcore.engine.stats.intervals import z_for
from simcore.engine.stats.metrics import Measure, first_metric
from simcore.engine.stats.pairing import pair_groups
from simcore.engine.stats.rows import Rows, Tabular, objects
from simcore.engine.stats.verdicts import BASE, verdicts
from simcore.reporting.digits import capital, joined

DEFAULT_TRIALS = 100_000
BASKET, CHEAPER, SINGLE, AS_IT_IS = "basket", "for less", "single item", "nothing"


class Errand(NamedTuple):
    job: Sweep
    """Under best play, a BestPlay."""
    prices: Sweep
    aim: Aim
    purse: Purse
    only: Collection[str] = ()


class Trip:
    def __init__(
        self,
        errand: Errand,
        situation: Mapping[str, Any],
        measures: Sequence[Measure],
        options: Options,
        effort: int | None = None,
    ) -> None:
        """The aim is the first of the `measures`."""
        job, self.situation, self.measures = errand.job, situation, measures
        ordinary = ordinary_of(job)
        choices = job.best_in(situation) if isinstance(job, BestPlay) else Choices()
        self.catalogue = Catalogue(ordinary, errand.prices, {**situation, **choices}, errand.purse, errand.only)
        search = BasketSearch(self.catalogue, errand.aim, options, effort)
        self.found = found = search.found()
        kinds = {BASKET: [found.best, *found.without.values()], SINGLE: found.singles, CHEAPER: found.cheaper}
        self.kinds = {NOTHING: AS_IT_IS}
        for kind, baskets in kinds.items():
            self.kinds |= {each: kind for each in baskets if each not in self.kinds}
        self.choices = dict.fromkeys(self.kinds, choices)
        if isinstance(job, BestPlay):  # A search for each of the others would take minutes.
            self.choices |= {each: job.best_in({**situation, **self.bill(each).settings}) for each in kinds[BASKET]}
        cells = [ordinary.cell({**situation, **self.bill(each).settings, **own}) for each, own in self.choices.items()]
        self._contrasts = [(0, at) for at in range(1, len(cells))]
        self._contrasts += [(self.place(each), self.place(found.best)) for each in found.without.values()]
        self.sure = z_for(max(len(self._contrasts), 1))
        """Standard errors from which a difference is not luck, among so many."""
        self.paired = pair_groups(ordinary.scenario, [cells], self._contrasts, measures, options)
        self.trials, self.played = int(self.paired.trials[0]), self.paired.total + search.played
        scores = np.nan_to_num(errand.aim.sign * self.paired.estimates.value[:, 0, 0], nan=-np.inf)
        self.ranked = sorted(self.kinds, key=lambda each: (-scores[self.place(each)], *self._price(each)))
        """The best first, and the cheapest of equals."""

    def place(self, basket: Basket) -> int:
        """Its column among those that were played."""
        return list(self.kinds).index(basket)

    def bill(self, basket: Basket) -> Bill:
        return self.catalogue.bill(basket)

    def _price(self, basket: Basket) -> tuple[int, int]:
        return self.bill(basket).nuyen, self.bill(basket).karma

    def items(self, basket: Basket) -> str:
        return joined([each.title for each in self.bill(basket).offers.values()], 99) or "nothing"

    def gain(self, basket: Basket, over: Basket, z: float) -> tuple[Any, Any]:
        """In each measure, and its error."""
        if basket == over:
            return np.zeros(len(self.measures)), np.zeros(len(self.measures))
        at = self._contrasts.index((self.place(over), self.place(basket)))
        return self.paired.difference[at, 0], self.paired.error(z)[at, 0]

    def records(self, z: float) -> list[dict[str, Any]]:
        """With intervals of `z` standard errors. A difference is from buying nothing."""
        estimates, found = self.paired.estimates_at(z), []
        for basket in self.ranked:
            change, error = self.gain(basket, NOTHING, z)
            margin = self.gain(basket, NOTHING, self.sure)[1]
            words, bill = verdicts(change, margin, not self.trials, self.measures), self.bill(basket)
            told = {
                "kind": self.kinds[basket],
                "items": capital(self.items(basket)),
                "buy": "+".join(basket.values()) or "none",
                "purchases": Choices(bill.settings),
                "nuyen": bill.nuyen,
                "karma": bill.karma,
            }
            for at, measure in enumerate(self.measures):
                value, low, high = (float(each[self.place(basket), 0, at]) for each in estimates)
                found.append(
                    told
                    | {
                        "choices": self.choices[basket],
                        "metric": measure.name,
                        "estimate": value,
                        "low": low,
                        "high": high,
                    }
                    | {"trials": self.trials, "method": "simulate" if self.trials else "exact"}
                    | {
                        "difference": change[at],
                        "difference_low": change[at] - error[at],
                        "difference_high": change[at] + error[at],
                    }
                    | {"verdict": words[at] if basket else BASE}
                )
        return found


class Trips(Tabular):
    """One for each cell."""

    def __init__(self, errand: Errand, asked: Sequence[Measure], options: Options) -> None:
        job, aim, outcome = errand.job, errand.aim.measure, errand.job.scenario.outcome
        shown = asked or first_metric(outcome)[:1]
        self.errand, self.options, self.sweeps = errand, options, [job]
        self.measures = list({each.name: each for each in (aim, *shown)}.values())
        self.trips = [Trip(errand, values_at(job.swept, at), self.measures, options) for at in job.positions.tolist()]
        self.played = job.searched + sum(each.played for each in self.trips)
        self.provenance = provenance_of([job], self.measures, options) | {"analysis": "shop"} | errand.purse._asdict()
        prices = {path: own for path, own in errand.prices.values.items() if path.startswith("rules.")}
        self.provenance["resolved"] = {job.ruleset.name: job.values | prices}

    def rows_at(self, z: float) -> Rows:
        job = self.errand.job
        records = [
            values_at(job.axes, at) | {"rules": job.ruleset.name} | each
            for at, trip in zip(job.positions.tolist(), self.trips, strict=True)
            for each in trip.records(z)
        ]
        names = [name for name in records[0] if name != "choices" or isinstance(job, BestPlay)]
        columns = {name: [each[name] for each in records] for name in names}
        return Rows({name: objects(own) if name in ("purchases", "choices") else own for name, own in columns.items()})
