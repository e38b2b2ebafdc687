"""Checks a request for `odds`, and joins its sums to its words and its chart."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from simcore.analyses.odds import words
from simcore.analyses.odds.request import Odds
from simcore.analyses.result import Answer
from simcore.both_eras.endings import WholeRunResult
from simcore.both_eras.table_time import TIME_METRICS
from simcore.engine.declare.cells import most_stages
from simcore.engine.run.options import Options
from simcore.engine.stats.estimates import Estimates
from simcore.engine.stats.metrics import Measure, measures
from simcore.engine.stats.rounds import run_in_rounds
from simcore.reporting import odds_charts
from simcore.reporting.chart import Chart
from simcore.reporting.odds_text import UNTRACED
from simcore.reporting.screen import Glance
from simcore.request.question import Question, check_question


class Result(Estimates, Answer):
    charts = Odds.charts
    shows_ends = True

    def glance(self, whole: bool = False) -> Glance:
        return words.glance(self, whole)

    def _chosen(self, metric: str) -> list[Measure]:
        return measures(self.outcome, [metric])

    def _chart(self, chosen: Sequence[Measure], kind: str) -> Chart:
        return odds_charts.chart(self, chosen, kind)


def answer(question: Question, options: Options, besides: Sequence[Measure] = ()) -> Result:
    """It counts the measures `besides` too, without showing them."""
    details = _details(question)
    result = partial(Result, outcome=question.outcome, asked=question.asked, options=options, details=details)
    counted = [*question.wanted, *details, *besides]
    return result(run_in_rounds(question.as_played(options), counted, options, result))


def _details(question: Question) -> list[Measure]:
    """Of one situation: where the time goes, for whoever asks about time, or else the tally on leaving linked hosts."""
    details, hosts = question.outcome.details, max(most_stages(sweep.cells) for sweep in question.sweeps)
    if question.sweeps[0].swept or (len(question.sweeps) > 1 and not question.asked):
        return []
    names = [name for name, each in details.items() if not each.only_if or (hosts > 1 and each.only_if[1] <= hosts)]
    if not question.asked:
        return measures(question.outcome, [name for name in names if details[name].series == "host_heat"])
    return measures(question.outcome, names if any(each.name in TIME_METRICS for each in question.asked) else [])


def plan(request: Odds, folder: Path, with_untraced: bool = False) -> Callable[[Options], Result]:
    """`with_untraced`, a whole run's first sentence gives getting away untraced beside success."""
    question = check_question(
        request.scenario, request.settings, request.rules, request.metrics, folder, play=request.play, aim=request.aim
    )
    is_run = all(issubclass(sweep.scenario.outcome, WholeRunResult) for sweep in question.sweeps)
    besides = measures(question.outcome, [UNTRACED]) if with_untraced and is_run else []
    return lambda options: answer(question, options, besides)
