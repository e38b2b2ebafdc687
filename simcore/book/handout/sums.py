"""Plays all that a handout tells. Each figure is the one that `odds` or `playbook` would give."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from simcore.analyses.playbook.strategy import Strategy
from simcore.book.handout import ways
from simcore.both_eras.endings import FAILURES
from simcore.engine.choose.best_play import BestPlay
from simcore.engine.choose.contest import Aim
from simcore.engine.declare.sweep import Sweep
from simcore.engine.run.options import Options
from simcore.engine.stats.metrics import Measure, measures
from simcore.engine.stats.played import Played, play_cells, run
from simcore.reporting.odds_text import UNTRACED

USUAL_TRIALS = 100_000
HEADLINES = ("success", UNTRACED, "alarm", "traced", "hurt", "dead", "turns", "rolls")
HEAT = ("tally", "overwatch")
"""What each era's host counts against the decker."""


class Figure(NamedTuple):
    value: float
    low: float
    high: float
    is_probability: bool


class Sums:
    def __init__(self, sweep: Sweep, aim: Aim, options: Options) -> None:
        self.sweep, self.options = sweep, options.by_default(USUAL_TRIALS)
        self.heat = next(name for name in HEAT if name in sweep.scenario.outcome.fields)
        wanted = self._measures([*HEADLINES, "outcome", "ends"])
        success, best = wanted[:1], BestPlay(sweep, aim, self.options)
        by_ending = self._measures(
            f"{number} if outcome={ending}" for number in ("turns", self.heat) for ending in FAILURES
        )
        self.ordinary = run(sweep, wanted + by_ending, self.options)
        self.best = run(best, wanted, self.options)
        self.strategy = Strategy(best, success, self.options)
        self.ways = ways.find(sweep, self._places_to_change(), wanted[:2], self.options)
        self.adjusted = {
            direction: play_cells(sweep.scenario, [way.cell], wanted, self.options)
            for direction, way in self.ways.items()
        }

    def figure(self, played: Played, metric: str) -> Figure:
        (measure,) = self._measures([metric])
        value, low, high = (float(part[0]) for part in played.estimate(measure))
        return Figure(value, low, high, measure.is_probability)

    def _places_to_change(self) -> list[int]:
        """The host with the job, and that on which most runs fail."""
        p: Any = self.sweep.cells[0]
        failures = [
            sum(self.figure(self.ordinary, f"ends=host{place + 1}-{way}").value for way in FAILURES)
            for place in range(p.stage_count())
        ]
        return sorted({failures.index(max(failures)), len(failures) - 1})

    def _measures(self, names: Iterable[str]) -> list[Measure]:
        return measures(self.sweep.scenario.outcome, list(names))
