"""Checks a request for `solve`, and joins its sums to its words and its chart."""

from collections.abc import Callable, Sequence
from pathlib import Path

from simcore.analyses.result import Advice, Answer, widest_in
from simcore.analyses.solve import charts, words
from simcore.analyses.solve.request import Solve
from simcore.analyses.solve.solution import ANSWER, Solution, SolveGoal
from simcore.engine.declare.sweep import values_at
from simcore.engine.run.options import Options
from simcore.engine.stats.metrics import Measure, one_measure
from simcore.engine.stats.targets import read_targets
from simcore.reporting.chart import Chart
from simcore.reporting.digits import settings_text
from simcore.reporting.screen import Glance
from simcore.request.arguments import listed
from simcore.request.question import check_question, with_varied
from simcore.support.errors import BadInput


class SolveResult(Solution, Answer):
    charts = Solve.charts
    imprecise_rows = "the candidates that a search sets aside"

    def widest_error(self) -> float:
        return widest_in(self.table[self.table["verdict"] == ANSWER], self.measures)

    def advice(self) -> list[Advice]:
        found = [
            values_at(self.cases, case) | self.candidate(winner)
            for case, winner in enumerate(self.winners)
            if winner is not None
        ]
        return [Advice(f"Use {settings_text(each)}", each) for each in found]

    def glance(self, whole: bool = False) -> Glance:
        return words.glance(self, whole)

    def _chart(self, chosen: Sequence[Measure], kind: str) -> Chart:
        return charts.chart(self, chosen, kind)


def plan(request: Solve, folder: Path) -> Callable[[Options], SolveResult]:
    given, varied = with_varied(request.settings, request.vary, folder)
    question = check_question(
        request.scenario, given, request.rules, request.metrics, folder, play=request.play, aim=request.aim
    )
    if not (varied := varied or list(question.sweeps[0].axes)):
        raise BadInput("Say which values to try, such as --vary pool=1..30.")
    maximize, minimize = request.maximize, request.minimize
    if maximize and minimize:
        raise BadInput(f'Give maximize or minimize, not both. Make one a target, such as --target "{minimize}<=10%".')
    objective = maximize or minimize
    targets = [each for text in listed(request.targets) for each in read_targets(question.outcome, text)]
    points = [target for target in targets if target.is_point]
    if points and objective:
        raise BadInput(
            f"{points[0]} asks for the nearest candidate, so it cannot go with the most or least of {objective}. "
            'Give a band instead, such as "65% < success < 75%".'
        )
    goal = SolveGoal(
        [target for target in targets if not target.is_point],
        one_measure(question.outcome, objective) if objective else None,
        -1 if minimize else 1,
        points,
    )
    if not goal.measures:
        raise BadInput('Say what to aim for: --target "success>=70%", or --maximize or --minimize with a metric.')
    return lambda options: SolveResult(
        question.as_played(options), question.outcome, question.asked, varied, goal, options
    )
