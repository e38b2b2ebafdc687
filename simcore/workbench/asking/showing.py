"""A result as the page shows it: its sentence, its chart, its figures and notes, and what can be done with it."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from simcore.analyses.replay.trials import Story
from simcore.analyses.result import Answer
from simcore.engine.stats.estimates import Estimates
from simcore.engine.stats.metrics import Measure, typed_measures
from simcore.reporting import odds_text
from simcore.reporting.blocks import Block, Lead, Note, Table, as_data, is_folded
from simcore.reporting.chart import Chart
from simcore.reporting.digits import interval, joined
from simcore.reporting.name_text import measure_words
from simcore.support.errors import BadInput
from simcore.workbench.address import Address
from simcore.workbench.situation import Situation
from simcore.workbench.wording import value_title

ENDINGS = "outcome"
_FAILS = {"not success": "the attempt fails"}


def card(situation: Situation, blocks: Sequence[Block], chart: Chart | None = None) -> dict[str, Any]:
    """The first block is the finding. Small print is set apart, to be folded away."""
    lead, *rest = as_data(blocks)
    folded = list(map(is_folded, blocks[1:]))
    return situation.wording.data(
        {
            "text": lead["text"],
            "blocks": [each for each, folds in zip(rest, folded, strict=True) if not folds],
            "small_print": [each for each, folds in zip(rest, folded, strict=True) if folds],
            "chart": chart and asdict(chart),
        }
    )


def answer(situation: Situation, address: Address, result: Any) -> dict[str, Any]:
    """That of any analysis."""
    blocks = list(result.blocks())
    if not isinstance(result, Answer):
        return card(situation, blocks)
    more: dict[str, Any] = {"advice": [_advice(situation, address, *each) for each in result.advice()]}
    if address.analysis.name() == "odds" and isinstance(result, Estimates) and result.dimensions.keys() <= {"rules"}:
        blocks.remove(next(each for each in blocks if isinstance(each, Table)))
        more["figures"] = figures(situation, address, result)
    try:
        has_endings = "figures" in more and any(each.metric == ENDINGS for each in result.measures)
        return card(situation, blocks, result.chart(ENDINGS if has_endings else None)) | more
    except BadInput as error:  # Too many panels, say. The figures still stand.
        return card(situation, [*blocks, Note(str(error))]) | more


def story(situation: Situation, address: Address, run: Story) -> dict[str, Any]:
    lead, *rest = run.blocks()
    if run.trial is not None and (where := address.every("where")):
        conditions = typed_measures(situation.outcome, where)
        clauses = [each.label if each.is_clause else _FAILS.get(each.name, each.label) for each in conditions]
        lead = Lead(f"{'A typical' if address.last('typical') else 'The first'} run in which {joined(clauses)}.")
    return card(situation, [lead, *rest])


def _advice(situation: Situation, address: Address, action: str, settings: Any, rules: Any) -> dict[str, Any]:
    after = address.seen_as("odds").with_settings({name: own for name, own in settings.items() if name != "rules"})
    if "rules" in settings:
        names = [sweep.ruleset.name for sweep in situation.sweeps]
        after = after.changed({"rules": situation.rules[names.index(settings["rules"])]})
    if address.view == "playbook":
        after = after.changed({"play": None})  # A search would choose anew whatever the playbook left as it was.
    edits = [{"place": place, "value": value} for place, value in rules.items()]
    return {"label": situation.wording.prose(action), "address": str(after), "edits": edits}


def figures(situation: Situation, address: Address, odds: Estimates) -> dict[str, Any]:
    """A row for each measure of one situation, and a column for each ruleset. A chance leads to such a run."""
    matter, rules = odds_text.key_measures(odds), address.every("rules") or situation.rules

    def cell(measure: Measure, column: int) -> dict[str, Any]:
        grid = odds.grid(measure).reshaped(-1)
        own, is_chance = odds_text.cell(measure, grid, (column,)), measure.is_probability
        run = address.seen_as("replay", rules=rules[column], where=measure.name, typical=True)
        return {
            "text": own.text,
            "interval": interval(grid.low[column], grid.high[column], is_chance) if grid.trials[column] else "exact",
            "share": own.value if is_chance else None,
            "run": str(run) if is_chance and own.value and not measure.is_conditional else None,
        }

    rows = [
        {
            "label": measure_words(each),
            "metric": each.name,
            "is_ending": each.metric in (ENDINGS, "ends"),
            "matters": each in matter,
            "cells": [cell(each, column) for column in range(len(odds.runs))],
        }
        for each in odds.measures
        if each not in odds.details
    ]
    return {"columns": [value_title(each) for each in rules], "rows": rows}
