"""Each analysis joined to its words and its chart. Matplotlib is imported only to draw."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from simcore.analysis.audit import Audit
from simcore.analysis.comparison import Comparison
from simcore.analysis.matching import Matching
from simcore.analysis.sensitivity import Sensitivity
from simcore.analysis.shares import Shares
from simcore.analysis.solution import Solution
from simcore.engine.metrics import Measure
from simcore.engine.options import Options
from simcore.engine.sweep import Sweep
from simcore.reporting import audit_text, comparison_text, matching_text, odds_text, sensitivity_text, solution_text
from simcore.reporting.blocks import Block
from simcore.result import SWEEP_CHARTS, Answer

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class CompareResult(Comparison, Answer):
    charts = (*SWEEP_CHARTS, "sides")

    def blocks(self) -> list[Block]:
        return comparison_text.blocks(self)

    def warning_lines(self) -> list[str]:
        return odds_text.warning_lines(self)

    def _chart(self, chosen: Sequence[Measure], kind: str) -> "Figure":
        from simcore.reporting import comparison_charts, odds_charts

        return odds_charts.chart(self, chosen) if kind == "sides" else comparison_charts.chart(self, chosen, kind)


class SolveResult(Solution, Answer):
    charts = SWEEP_CHARTS

    def blocks(self) -> list[Block]:
        return solution_text.blocks(self)

    def warning_lines(self) -> list[str]:
        return solution_text.warning_lines(self)

    def _chart(self, chosen: Sequence[Measure], kind: str) -> "Figure":
        from simcore.reporting import solution_charts

        return solution_charts.chart(self, chosen, kind)


class SensitivityResult(Sensitivity, Answer):
    def blocks(self) -> list[Block]:
        return sensitivity_text.blocks(self)

    def warning_lines(self) -> list[str]:
        return sensitivity_text.warning_lines(self)

    def _chart(self, chosen: Sequence[Measure], kind: str) -> "Figure":
        from simcore.reporting import sensitivity_charts

        return sensitivity_charts.tornado(self, chosen)


class SharesResult(Shares, Answer):
    def blocks(self) -> list[Block]:
        return sensitivity_text.shares_blocks(self)

    def warning_lines(self) -> list[str]:
        return sensitivity_text.shares_warning_lines(self)

    def _chart(self, chosen: Sequence[Measure], kind: str) -> "Figure":
        from simcore.reporting import sensitivity_charts

        return sensitivity_charts.share_bars(self, chosen)


class AuditResult(Audit, Answer):
    def __init__(self, sweeps: Mapping[Sweep, str], options: Options) -> None:
        super().__init__(sweeps, options)
        self.table["finding"] = [audit_text.sentence(finding) for finding in self.findings]

    def blocks(self) -> list[Block]:
        return audit_text.blocks(self)

    def warning_lines(self) -> list[str]:
        return audit_text.warning_lines(self)

    def _chart(self, chosen: Sequence[Measure], kind: str) -> "Figure":
        from simcore.reporting import audit_charts

        return audit_charts.chart(self, chosen)


class ConvertResult(Matching, Answer):
    def blocks(self) -> list[Block]:
        return matching_text.blocks(self)

    def warning_lines(self) -> list[str]:
        return matching_text.warning_lines(self)

    def _chart(self, chosen: Sequence[Measure], kind: str) -> "Figure":
        from simcore.reporting import matching_charts

        return matching_charts.chart(self)
