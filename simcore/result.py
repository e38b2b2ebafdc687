"""What `simcore.odds` returns: the engine's answer, able to print and draw itself."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from simcore.engine.metrics import measures
from simcore.engine.odds import Odds
from simcore.engine.options import Options
from simcore.engine.run import run
from simcore.question import Question
from simcore.reporting.blocks import Block
from simcore.reporting.odds_text import odds_blocks, warning_lines

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Result(Odds):
    def blocks(self) -> list[Block]:
        """The answer in sentences and tables, for any format to lay out."""
        return odds_blocks(self)

    def warning_lines(self) -> list[str]:
        return warning_lines(self)

    def plot(
        self, file: str | PathLike[str] | None = None, *, metric: str | None = None, kind: str = "auto"
    ) -> "Figure":
        """A chart, saved to `file` if one is given (.png, .svg or .pdf).

        `kind` is 'curves', 'bars' or 'heatmap' for a sweep; 'auto' goes by its shape. One cell gives a distribution.
        """
        from simcore.reporting import canvas, odds_charts

        figure = odds_charts.chart(self, measures(self.scenario.outcome, [metric] if metric else []), kind)
        if file is not None:
            canvas.save(figure, Path(file))
        return figure

    def __repr__(self) -> str:
        from simcore.reporting.terminal import as_text

        return as_text(self.blocks())

    def _repr_html_(self) -> str:
        from simcore.reporting.html import fragment

        return fragment(self.blocks())


def answer(question: Question, options: Options) -> Result:
    outcome = question.sweeps[0].scenario.outcome
    wanted = question.asked or measures(outcome, outcome.fields)
    return Result([run(sweep, wanted, options) for sweep in question.sweeps], question.asked, options)
