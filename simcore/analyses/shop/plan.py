"""Checks a request for `shop`, and joins its sums to its words and its chart."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from simcore.analyses.result import Advice, Answer
from simcore.analyses.shop import charts, words
from simcore.analyses.shop.catalogue import Catalogue, Purse, prices_for
from simcore.analyses.shop.request import Shop
from simcore.analyses.shop.trips import DEFAULT_TRIALS, Errand, Trips
from simcore.engine.choose.best_play import BestPlay, aim_of
from simcore.engine.declare.sweep import values_at
from simcore.engine.run.options import Options
from simcore.engine.stats.metrics import Measure
from simcore.engine.stats.played import worst_of
from simcore.reporting import odds_text
from simcore.reporting.blocks import Block
from simcore.reporting.chart import Chart
from simcore.reporting.screen import Glance
from simcore.request.arguments import listed
from simcore.request.no_effect import point_out
from simcore.request.question import check_question
from simcore.support.errors import BadInput, about
from simcore.support.notes import Note, method_and_notes

MOST_CASES = 12
_FOR_ALL = "Every hacker of the team gets the purchases, and the price is for one."


class ShopResult(Trips, Answer):
    def advice(self) -> list[Advice]:
        trip, *others = self.trips
        good = [each for each in words.offered(trip).items() if words.helps(trip, each[0], self.errand.aim.sign)]
        return [Advice(f"Buy {trip.items(each)}", trip.bill(each).settings) for each, _ in good if not others]

    def glance(self, whole: bool = False) -> Glance:
        trip, *others = self.trips
        first, rest = (words.of_several(self.trips), []) if others else words.of_one(trip, self.errand.aim.sign)
        notes = self._notes()
        brief = Glance([*first, *notes], self.sweeps, left_out=["single items"] if rest else [])
        return Glance([*first, *rest, *notes], self.sweeps, briefer=lambda: [brief])

    def blocks(self) -> list[Block]:
        return [*super().blocks(), replace(odds_text.rulings_table([self.errand.prices]), title="Rulings on prices")]

    def _notes(self) -> list[Note]:
        job, trials = self.errand.job, self.trips[0].trials
        figures = f"{trials:,} paired trials that the search never saw, seed {self.options.seed}" if trials else "exact"
        method = f"These are the best found for {self.errand.aim}; better may exist. Figures: {figures}."
        if isinstance(job, BestPlay):
            method += " Each basket has a best play of its own, and the single items keep that of things as they stand."
        stopped = worst_of(*(each.paired.played[0].cut_short() for each in self.trips))
        team = [_FOR_ALL] if job.fields["decker"].linking else []
        return method_and_notes(
            method, *team, *odds_text.cut_short(stopped), *job.notes, *self.errand.prices.cells[0].notes()
        )

    def _chart(self, chosen: Sequence[Measure], kind: str) -> Chart:
        trip, *others = self.trips
        panels = [charts.spending(self.trips, self.measures.index(chosen[0]) if chosen else words.headline(trip))]
        panels += [
            panel
            for each in words.CURRENCIES
            if not others
            for panel in charts.bargains(trip, each, self.errand.aim.sign)
        ]
        return Chart(self.glance().blocks[0].text, "What the money buys", panels)  # type: ignore[union-attr]


def plan(request: Shop, folder: Path) -> Callable[[Options], ShopResult]:
    purse = Purse.of(request.nuyen, request.karma)
    question = check_question(
        request.scenario, request.settings, request.rules, request.metrics, folder, play=request.play
    )
    job, *others = question.sweeps
    if others:
        raise BadInput("A trip to the shop is under one ruleset. Give --rules once.")
    if len(job) > MOST_CASES:
        raise BadInput(
            f"Each case takes a search, and these are {len(job):,}. The limit is {MOST_CASES}: sweep fewer values."
        )
    with about("aim"):
        aim = aim_of(job.scenario.outcome, request.aim)
    only = [part for each in listed(request.only) for part in str(each).split(",") if part.strip()]
    errand = Errand(job, prices_for(job, folder), aim, purse, only)
    with about("only"):
        Catalogue(job, errand.prices, values_at(job.swept, int(job.positions[0])), purse, only)
    point_out([job], [errand.prices])

    def run(options: Options) -> ShopResult:
        options = options.by_default(DEFAULT_TRIALS)
        (played,) = replace(question, aims=(aim,) * len(question.aims)).as_played(options)
        return ShopResult(errand._replace(job=played), question.asked, options)

    return run
