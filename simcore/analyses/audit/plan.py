"""Checks a request for `audit`, and joins its sums to its words and its chart."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from simcore.analyses.audit import charts, words
from simcore.analyses.audit.request import Audit
from simcore.analyses.audit.search import AuditedScenario, AuditSearch
from simcore.analyses.result import Answer
from simcore.analyses.shop.catalogue import Purse, prices_for
from simcore.analyses.shop.trips import Errand
from simcore.both_eras import shopping
from simcore.engine.choose.best_play import aim_of
from simcore.engine.run.options import Options
from simcore.engine.stats.intervals import Z
from simcore.engine.stats.metrics import Measure
from simcore.engine.stats.rows import Rows
from simcore.house_rules.rulesets import is_scenario, load_ruleset
from simcore.house_rules.trying import is_untouched
from simcore.reporting.chart import Chart
from simcore.reporting.screen import Glance
from simcore.request.arguments import listed
from simcore.request.catalog import scenarios
from simcore.request.no_effect import point_out
from simcore.request.question import check_question, is_best
from simcore.support.errors import BadInput
from simcore.support.shell import command_line

if TYPE_CHECKING:
    import pandas as pd

SHOPS_IN = "datasteal"


class AuditResult(AuditSearch, Answer):
    def __init__(self, audited: Sequence[AuditedScenario], plays_best: bool, options: Options) -> None:
        super().__init__(audited, plays_best, options)
        self.table["finding"] = [words.sentence(finding) for finding in self.findings]

    def rows_at(self, z: float) -> Rows:
        return Rows.of(self.table)

    def quoted(self, metric: str, z: float = Z) -> tuple["pd.DataFrame", Measure]:
        raise BadInput("An audit has no figures to quote. Ask for the odds in another section.")

    def glance(self, whole: bool = False) -> Glance:
        return Glance(words.blocks(self))

    def _chart(self, chosen: Sequence[Measure], kind: str) -> Chart:
        return charts.chart(self, chosen)


def plan(request: Audit, folder: Path) -> Callable[[Options], AuditResult]:
    audited, named, plays_best = [], listed(request.scenarios), is_best(request.play)
    purse, has_purse = Purse.of(request.nuyen, request.karma), (request.nuyen, request.karma) != (None, None)
    if request.settings and not named:
        raise BadInput(f"{next(iter(request.settings))} is a setting of some scenario. Name the scenario to audit.")
    for each in listed(request.rules) or [None]:
        if is_scenario(each, folder):
            raise BadInput(f"{each} is a scenario and not a ruleset. Use: {command_line('simcore', 'audit', each)}")
        era = None if each is None else load_ruleset(each, folder).era
        # A price list is no game to find faults in. What its wares are worth is found by shopping.
        games = [own for own in scenarios() if era in (None, own.era) and own.name != shopping.SCENARIO]
        everything = [(own.name, each or own.default_rules) for own in games]
        for name, ruleset in [(name, each) for name in named] or everything:
            sweep = check_question(name, request.settings, ruleset, None, folder, play=request.play).one_cell(
                "An audit"
            )
            if not named and is_untouched(sweep, plays_best=plays_best):
                continue
            built_in = ruleset is None or not (folder / str(ruleset)).is_file()
            typed = sweep.ruleset.name if built_in else str(folder / str(ruleset))
            aim, shops = (
                aim_of(sweep.scenario.outcome, request.aim),
                sweep.scenario.name == SHOPS_IN or (named and has_purse),
            )
            errand = Errand(sweep, prices_for(sweep, folder), aim, purse) if shops else None
            audited.append(AuditedScenario(sweep, typed, aim, errand))
    if not audited:
        raise BadInput("With its usual settings, no scenario calls these house rules. Name one, with its settings.")
    point_out([each.sweep for each in audited], [each.errand.prices for each in audited if each.errand])
    return lambda options: AuditResult(audited, plays_best, options)
