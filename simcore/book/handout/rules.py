"""The few rules that a handout's odds depend on, and any house rules."""

from dataclasses import replace

from simcore.both_eras.eras import hosts_of
from simcore.engine.declare.sweep import Sweep, dotted
from simcore.reporting.blocks import Block, Note, Prose, Transcript
from simcore.reporting.rule_text import text_of_changes

_ON_THE_CARDS = ("hosts.", "deckers.")


def usual_rules(sweep: Sweep) -> list[Block]:
    """Without those that a house rule takes the place of."""
    replaced = {each.rule.name for each in sweep.ruleset.variant.house_rules}
    rules = hosts_of(sweep.ruleset.era).key_rules(sweep.cells[0])
    return [Prose(rule.text) for rule in rules if rule.replaceable not in replaced]


def house_rules(sweep: Sweep) -> list[Block]:
    """Those of the ruleset's file, and any ruling or number that was given outright."""
    values = {name: value for name, value in dotted(sweep.ruleset.values) if not name.startswith(_ON_THE_CARDS)}
    values |= {
        path.removeprefix("rules."): sweep.values.get(path, value)
        for path, value in sweep.fixed.items()
        if path.startswith("rules.")
    }
    text = text_of_changes(replace(sweep.ruleset, name="This run", values=values))
    told: list[Block] = [Prose(text.lead)] if text.changes else []
    for change in text.changes:
        told += [Prose(f"{change.title} — {change.new}"), *([Transcript(change.code)] if change.code else [])]
        told += [Note(f"The old rule: {change.old}")] if change.source else []
    return told
