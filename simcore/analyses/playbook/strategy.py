"""One situation's best play, weighed against ordinary play and choice by choice."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simcore.analyses.choice_worth import FIRST_DROPPED, weigh
from simcore.engine.choose.best_play import BestPlay
from simcore.engine.choose.choices import Menu
from simcore.engine.run.options import Options
from simcore.engine.stats.estimates import provenance_of
from simcore.engine.stats.intervals import z_for
from simcore.engine.stats.metrics import Measure, first_metric, measures
from simcore.engine.stats.rows import Rows, Tabular, objects
from simcore.engine.stats.verdicts import BASE, verdicts
from simcore.reporting.setting_text import advice

DEFAULT_TRIALS = 200_000
WAYS = ["best play", "ordinary play"]
WITHOUT = "best play without this choice"


class Strategy(Tabular):
    def __init__(self, sweep: BestPlay, asked: Sequence[Measure], options: Options) -> None:
        self.sweep, self.sweeps, self.options, self.aim = sweep, [sweep], options, sweep.aim
        (self.choices,), self.defaults = sweep.choices, Menu(sweep.ordinary, {}).defaults
        outcome = sweep.scenario.outcome
        parts = self.aim.measure.combined.named if self.aim.measure.combined else ()
        shown = asked or [first_metric(outcome)[0], *measures(outcome, parts)]
        self.measures = list({each.name: each for each in (self.aim.measure, *shown)}.values())
        """The aim comes first."""
        self.paired = weigh(sweep.ordinary, {}, self.choices, self.choices, self.measures, options)
        self.played, self.cut_short = self.paired.total + sweep.searched, self.paired.played[0].cut_short()
        losses = self.aim.sign * self.paired.difference[FIRST_DROPPED - 1 :, 0, 0]
        self._order = [*range(FIRST_DROPPED), *(FIRST_DROPPED + np.argsort(losses, kind="stable"))]
        self.provenance = provenance_of([sweep], self.measures, options) | {
            "analysis": "playbook",
            "choices": self.choices,
        }

    def rows_at(self, z: float) -> Rows:
        """With intervals of `z` standard errors. A difference is from best play."""
        paired, trials, none = self.paired, int(self.paired.trials[0]), np.zeros((1, len(self.measures)))
        change, error, margin = (
            np.concatenate([none, each[:, 0]])
            for each in (paired.difference, paired.error(z), paired.error(z_for(len(paired.contrasts))))
        )
        words = verdicts(change, margin, not trials, self.measures)
        words[0] = BASE
        ways: list[tuple[str, str, Any, str]] = [(way, way, None, "") for way in WAYS]
        ways += [(WITHOUT, path, own, advice(self.sweep.fields[path], own)) for path, own in self.choices.items()]
        labels = [(*ways[at], self.sweep.ruleset.name, each.name) for at in self._order for each in self.measures]
        names = "played", "setting", "value", "advice", "rules", "metric"
        value, low, high = (part[self._order, 0].ravel() for part in paired.estimates_at(z))
        change, error = change[self._order].ravel(), error[self._order].ravel()
        return Rows.labelled(names, labels, objects) | {
            "estimate": value,
            "low": low,
            "high": high,
            "trials": [trials] * len(labels),
            "method": ["simulate" if trials else "exact"] * len(labels),
            "difference": change,
            "difference_low": change - error,
            "difference_high": change + error,
            "verdict": words[self._order].ravel(),
        }
