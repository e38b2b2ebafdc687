"""What there is to run and to set, read from the scenarios' own declarations."""

from typing import Any

from simcore.catalog import era_of, scenarios
from simcore.engine.binding import accepted, declared, resolved
from simcore.engine.fields import Choice, Field
from simcore.engine.records import Settings, is_a
from simcore.engine.ruleset import Ruleset, built_in_names, load_ruleset
from simcore.engine.scenario import Scenario
from simcore.engine.sweep import Sweep
from simcore.question import RulesetName, ScenarioName, scenario_named
from simcore.reporting.blocks import Block, Lead, Table

_KINDS = {"setting": "Settings", "ruling": "Rulings", "number": "Numbers from the sources", "metric": "Metrics"}


def scenario_table() -> Table:
    rows = [[each.name, era_of(each), each.default_rules, each.summary] for each in scenarios()]
    return Table("Scenarios", ["scenario", "era", "rules", "summary"], rows)


def ruleset_table() -> Table:
    rulesets = map(load_ruleset, built_in_names())
    return Table("Rulesets", ["rules", "era", "follows"], [[each.name, each.era, each.about] for each in rulesets])


def field_table(name: ScenarioName, rules: RulesetName | None) -> Table:
    scenario, ruleset = _chosen(name, rules)
    fields, cell = scenario.settings.fields, Sweep(scenario, ruleset, {}).cells[0]
    defaults = {path: value for top in fields for path, value in resolved(fields[top], top, getattr(cell, top))}
    rows = [
        [_kind(path, field), path, str(_typed(defaults.get(path, ""))), _values(field, ruleset), _meaning(field)]
        for path, field in declared(fields)
        if path in defaults or not path.startswith("rules.")
    ]
    for metric, field in scenario.outcome.fields.items():
        values = accepted(field) if is_a(field.type, Choice) else "yes or no" if field.type is bool else "a number"
        rows.append(["metric", metric, "", values, field.help])
    return Table(f"{scenario.name} under {ruleset.name}", ["kind", "name", "default", "values", "meaning"], rows)


def description(name: ScenarioName, rules: RulesetName | None) -> list[Block]:
    table = field_table(name, rules)
    blocks: list[Block] = [Lead(f"{table.title}. {_chosen(name, rules)[0].summary}")]
    for kind, title in _KINDS.items():
        columns = [1, 3, 4] if kind == "metric" else [1, 2, 3, 4]
        if rows := [[row[column] for column in columns] for row in table.rows if row[0] == kind]:
            blocks.append(Table(title, [table.header[column] for column in columns], rows))
    return blocks


def _chosen(name: ScenarioName, rules: RulesetName | None) -> tuple[Scenario, Ruleset]:
    ruleset = None if rules is None else load_ruleset(rules)
    scenario = scenario_named(name, ruleset)
    return scenario, ruleset or load_ruleset(scenario.default_rules)


def _kind(path: str, field: Field) -> str:
    return "ruling" if field.role == "ruling" else "number" if path.startswith("rules.") else "setting"


def _typed(value: Any) -> Any:
    return (
        str(value).lower() if isinstance(value, bool) else f"{len(value)} items" if isinstance(value, list) else value
    )


def _values(field: Field, ruleset: Ruleset) -> str:
    if field.table:
        return ", ".join(ruleset.values[field.table])
    return "" if is_a(field.type, Settings) else accepted(field)


def _meaning(field: Field) -> str:
    return field.help + (" (an assumption)" if field.assumed else "")
