"""Searches scenarios for faults: a quick look at many cells, then fresh trials for whatever looked wrong."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from simcore.analyses.audit import dominant, dominated, purchases, upgrades, walls
from simcore.analyses.audit.findings import DOMINATED, KINDS, Finding, Survey, Suspect
from simcore.analyses.shop.trips import Errand
from simcore.engine.choose.best_play import ordinary_of
from simcore.engine.choose.choices import Menu
from simcore.engine.choose.contest import Aim
from simcore.engine.declare.origin import origin
from simcore.engine.declare.sweep import Sweep
from simcore.engine.run.options import DEFAULT_SEED, Options
from simcore.engine.stats.estimates import provenance_of
from simcore.engine.stats.intervals import z_for
from simcore.reporting.digits import typed
from simcore.support import progress
from simcore.support.plurals import counted
from simcore.support.shell import command_line

DEFAULT_TRIALS = 50_000
SEARCH = "audit"
COLUMNS = [
    *("kind", "scenario", "setting", "value", "against", "situation", "rules", "metric", "estimate", "low", "high"),
    *("trials", "method", "difference", "difference_low", "difference_high", "command"),
]


class AuditedScenario(NamedTuple):
    sweep: Sweep
    """It has one cell."""
    rules: str
    """Its ruleset, as a command would name it."""
    aim: Aim
    errand: Errand | None = None


class AuditSearch:
    def __init__(self, audited: Sequence[AuditedScenario], plays_best: bool, options: Options) -> None:
        self.options = options.by_default(DEFAULT_TRIALS)
        self.surveys: list[Survey]
        suspects: list[Suspect]
        found: list[list[Finding]]
        if progress.is_winding_up() and (so_far := progress.best_so_far(SEARCH, None)):
            self.surveys, suspects, found = map(list, so_far)
            for survey in self.surveys:
                survey.thorough = self.options
        else:
            self.surveys, suspects, found = [], [], []
            self._search(audited, plays_best, suspects, found)
        self.sweeps = sweeps = [survey.sweep for survey in self.surveys]
        self._typed = {sweep: each.rules for sweep, each in zip(sweeps, audited, strict=False)}
        self.cells = sum(survey.cells for survey in self.surveys)
        # Only the fresh trials can make a finding, so only their comparisons need allowing for.
        self.comparisons = sum(suspect.comparisons for suspect in suspects)
        with progress.task("Confirming", len(suspects), "suspects") as task:
            for suspect in suspects[len(found) :]:
                found.append(list(suspect.confirm(z_for(self.comparisons))))
                task.best = counted(sum(map(len, found)), "finding")
                task.advance()
        self._tabulate([each for own in found for each in own])

    def _search(
        self, audited: Sequence[AuditedScenario], plays_best: bool, suspects: list[Suspect], found: list[list[Finding]]
    ) -> None:
        """`found` will hold the findings for each suspect. A stopped audit goes on from both lists as they stand."""
        with progress.task("Searching", len(audited), "scenarios") as task:
            for own in audited:
                self.surveys.append(survey := Survey(own.sweep, own.aim, plays_best, self.options))
                for kind in (walls, dominant, dominated, upgrades):
                    suspects += list(kind.suspects(survey))
                    task.found(SEARCH, (self.surveys, suspects, found), counted(len(suspects), "suspect"))
                suspects += purchases.suspects(survey, own.errand)
                task.advance()

    def _tabulate(self, found: list[Finding]) -> None:
        sweeps = self.sweeps
        whole = {(each.sweep, each.kind) for each in found if not each.setting}
        found = [each for each in found if not each.setting or (each.sweep, each.kind) not in whole]
        self.findings = sorted(found, key=lambda each: KINDS.index(each.kind))
        self.measures = list({each.measure.name: each.measure for each in found}.values())
        self.played = sum(survey.played + survey.searched for survey in self.surveys)
        self.table = pd.DataFrame([self._row(each) for each in self.findings], columns=COLUMNS)
        requests = [provenance_of([sweep], [], self.options) for sweep in sweeps]
        resolved: dict[str, dict[str, Any]] = {}
        for each in requests:
            resolved.setdefault(each["rules"][0], {})[each["scenario"]] = each["resolved"][each["rules"][0]]
        self.provenance = {
            **{
                name: requests[0][name]
                for name in ("format_version", "version", "settings", "method", "trials", "precision", "seed")
            },
            **sweeps[0].how_played(),
            "analysis": "audit",
            "scenarios": list(dict.fromkeys(each["scenario"] for each in requests)),
            "rules": list(resolved),
            "resolved": resolved,
        }

    def _row(self, finding: Finding) -> list[Any]:
        return [
            finding.kind,
            finding.sweep.scenario.name,
            finding.setting,
            _listed(finding.values),
            None if finding.against is None else typed(finding.labels[finding.against]),
            " ".join(_settings(finding.situation)),
            finding.sweep.ruleset.name,
            finding.measure.name,
            *(part[finding.at] for part in finding.evidence),
            finding.trials,
            "simulate" if finding.trials else "exact",
            *(finding.difference + side * finding.error for side in (0, -1, 1)),
            self.command(finding),
        ]

    def command(self, finding: Finding) -> str:
        """What to type to see a finding's evidence again: to the last digit, or for purchases from a longer search."""
        sweep, path, own = finding.sweep, finding.setting, origin(finding.sweep.scenario)
        settings, varying = sweep.fixed | finding.situation, list[str]()
        if errand := finding.errand:
            varying = ["--nuyen", str(errand.purse.nuyen), "--karma", str(errand.purse.karma)]
            varying += ["--aim", errand.aim.as_typed(), *(["--play", "best"] if sweep.choices else [])]
        elif finding.rival_plays:
            without, best = finding.rival_plays
            default = Menu(ordinary_of(sweep), finding.situation | without).defaults[path]
            settings |= without
            varying = ["--vary", f"{path}={_listed([default, best[path]])}", "--metric", finding.measure.name]
        elif finding.against is None:
            settings |= sweep.held(finding.situation)
        else:
            settings |= sweep.held(finding.situation | {path: finding.labels[finding.at]})
            settings.pop(path, None)
            others = finding.values if finding.kind == DOMINATED else [finding.labels[finding.at]]
            varying = ["--vary", f"{path}={_listed([finding.labels[finding.against], *others])}"]
        words = ["shop" if errand else "compare" if varying else "odds", own.name if own else sweep.scenario.name]
        words += [*_settings(settings), *varying, "--rules", self._typed[sweep]]
        if finding.trials:
            words += ["--method", "simulate"] if sweep.scenario.enumerable else []
            words += ["--trials", str(finding.trials)]
            words += [] if self.options.seed == DEFAULT_SEED else ["--seed", str(self.options.seed)]
        return command_line("simcore", *words)


def _settings(values: Mapping[str, Any]) -> list[str]:
    return [f"{path}={typed(value)}" for path, value in values.items()]


def _listed(values: Sequence[Any]) -> str:
    """In full, however many."""
    return ",".join(map(typed, values))
