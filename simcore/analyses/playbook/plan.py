"""Checks a request for `playbook`, and joins its sums to its words and its chart."""

from collections.abc import Callable, Sequence
from pathlib import Path

from simcore.analyses.playbook import charts, words
from simcore.analyses.playbook.request import Playbook
from simcore.analyses.playbook.strategy import DEFAULT_TRIALS, Strategy
from simcore.analyses.result import Advice, Answer
from simcore.engine.choose.best_play import BestPlay
from simcore.engine.run.options import Options
from simcore.engine.stats.metrics import Measure
from simcore.reporting.chart import Chart
from simcore.reporting.screen import Glance
from simcore.request.question import BEST, check_question


class PlaybookResult(Strategy, Answer):
    def advice(self) -> list[Advice]:
        return [Advice("Play this way", self.choices)] if self.choices else []

    def glance(self, whole: bool = False) -> Glance:
        return words.glance(self)

    def _chart(self, chosen: Sequence[Measure], kind: str) -> Chart:
        return charts.chart(self, chosen)


def plan(request: Playbook, folder: Path) -> Callable[[Options], PlaybookResult]:
    question = check_question(
        request.scenario, request.settings, request.rules, request.metrics, folder, play=BEST, aim=request.aim
    )
    sweep = question.one_cell("A playbook", ", or use odds with --play best")
    (aim,) = question.aims

    def run(options: Options) -> PlaybookResult:
        options = options.by_default(DEFAULT_TRIALS)
        return PlaybookResult(BestPlay(sweep, aim, options), question.asked, options)

    return run
