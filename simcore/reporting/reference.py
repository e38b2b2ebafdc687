"""What there is to run and to set, read from the scenarios' own declarations."""

from pathlib import Path
from typing import Any, NamedTuple

from simcore.engine.declare.binding import accepted, children, declared, resolved
from simcore.engine.declare.fields import Choice, Field
from simcore.engine.declare.records import Settings, is_a
from simcore.engine.declare.ruleset import Ruleset, built_in, built_in_names
from simcore.engine.declare.scenario import Scenario
from simcore.engine.declare.sweep import Sweep
from simcore.reporting.blocks import Block, Lead, Note, Table
from simcore.reporting.digits import typed
from simcore.request.arguments import RulesetName, ScenarioName
from simcore.request.catalog import scenarios
from simcore.request.question import side

_KINDS = {"setting": "Settings", "ruling": "Rulings", "number": "Numbers from the sources", "metric": "Metrics"}
MOST_CELLS = 4
"""The largest table of numbers that a summary spells out."""
WIDEST_DEFAULT = 16
LONGEST_VALUES = 200


class Entry(NamedTuple):
    kind: str
    name: str
    default: str
    values: str
    meaning: str


def scenario_table() -> Table:
    rows = [[each.name, each.era, each.default_rules, each.summary] for each in scenarios()]
    return Table("Scenarios", ["scenario", "era", "rules", "summary"], rows)


def ruleset_table() -> Table:
    rulesets = map(built_in, built_in_names())
    return Table("Rulesets", ["rules", "era", "follows"], [[each.name, each.era, each.about] for each in rulesets])


def entries(scenario: Scenario, ruleset: Ruleset, whole: bool = True) -> list[Entry]:
    """Everything that can be set or asked for. Unless `whole`, each of the ruleset's tables is one entry."""
    fields, cell = scenario.settings.fields, Sweep(scenario, ruleset, {}).cells[0]
    defaults = {path: _typed(value) for top in fields for path, value in resolved(fields[top], top, getattr(cell, top))}
    found = []
    for path, field in declared(fields):
        entry = Entry(_kind(path, field), path, defaults.get(path, ""), _values(field, ruleset), _meaning(field))
        if not path.startswith("rules.") or (whole and path in defaults):
            found.append(entry)
            found += _extras(path, fields, ruleset)
        elif not whole and path.count(".") == 1:
            found.append(_summary(entry, field, defaults))
    for metric, field in scenario.outcome.fields.items():
        values = accepted(field) if is_a(field.type, Choice) else "yes or no" if field.type is bool else "a number"
        values = values if len(values) < LONGEST_VALUES else f"{values[:LONGEST_VALUES].rpartition(', ')[0]}, …"
        found.append(Entry("metric", metric, "", values, field.help))
    # Each linked host has the details that the second has.
    for metric, detail in scenario.outcome.details.items():
        if not detail.only_if or detail.only_if[1] == 2:
            found.append(
                Entry(
                    "metric",
                    metric,
                    "",
                    "a number",
                    detail.field.help + ("; and so for any host" if detail.only_if else ""),
                )
            )
    return found


def _extras(path: str, fields: dict[str, Field], ruleset: Ruleset) -> list[Entry]:
    """What else can be given for a link of a chain. They follow its last part."""
    name, _, part = path.partition(".")
    field = fields[name]
    if not field.linking or part != list(children(field))[-1]:
        return []
    extras = field.linking.extras.items()
    return [
        Entry("setting", f"{name}.{each}", "", "" if own.table else accepted(own), own.help) for each, own in extras
    ]


def field_table(name: ScenarioName, rules: RulesetName | None) -> Table:
    scenario, ruleset = side(name, rules, Path())
    rows = list(map(list, entries(scenario, ruleset)))
    return Table(f"{scenario.name} under {ruleset.name}", list(Entry._fields), rows)


def description(name: ScenarioName, rules: RulesetName | None, whole: bool = False) -> list[Block]:
    scenario, ruleset = side(name, rules, Path())
    found = entries(scenario, ruleset, whole)
    blocks: list[Block] = [Lead(f"{scenario.name} under {ruleset.name}. {scenario.summary}")]
    for kind, title in _KINDS.items():
        rows = [_row(each, whole) for each in found if each.kind == kind]
        if kind == "metric":
            blocks.append(Table(title, ["name", "meaning"], [[name, meaning] for name, _, meaning in rows]))
        elif rows:
            blocks.append(Table(title, ["name", "default", "meaning"], rows))
    if aim := getattr(scenario.outcome, "usual_aim", ""):
        blocks.append(Note(f"Best play aims by default at: {aim}"))
    if not whole and any(each.name.startswith("rules.") for each in found):
        blocks.append(Note("--all lists every cell of the ruleset's tables, and the range of each number."))
    return blocks


def _row(entry: Entry, whole: bool) -> list[str]:
    """One wide column for all that is long, so that a terminal wraps few lines."""
    ranged = entry.values and (whole or entry.kind != "number")
    meaning = f"{entry.meaning} [{entry.values}]" if ranged else entry.meaning
    if len(entry.default) <= WIDEST_DEFAULT:
        return [entry.name, entry.default, meaning]
    # Spaces change nothing when the list is typed, and let it wrap.
    return [entry.name, "…", f"{meaning}. Default: {entry.default.replace('+', ' + ')}"]


def _summary(entry: Entry, field: Field, defaults: dict[str, str]) -> Entry:
    """A ruling in full. A table of the sources' numbers by its size and its rows, unless it is small."""
    parts, prefix = children(field), f"{entry.name}."
    cells = {path.removeprefix(prefix): value for path, value in defaults.items() if path.startswith(prefix)}
    if not parts:
        size = entry.default.count("+") + 1
        return entry._replace(default=f"{size} items") if entry.kind == "number" and size > MOST_CELLS else entry
    entry = entry._replace(
        name=f"{prefix}*", values=accepted(next(iter(parts.values()))) if cells.keys() == parts.keys() else ""
    )
    if entry.kind == "ruling" or len(cells) <= MOST_CELLS:
        return entry._replace(default=", ".join(f"{name} {value}" for name, value in cells.items()))
    return entry._replace(default=f"{len(cells)} cells", meaning=f"{entry.meaning or 'a table'}: {', '.join(parts)}")


def _kind(path: str, field: Field) -> str:
    return "ruling" if field.role == "ruling" else "number" if path.startswith("rules.") else "setting"


def _typed(value: Any) -> str:
    return f"{len(value)} items" if isinstance(value, list) else typed(value)


def _values(field: Field, ruleset: Ruleset) -> str:
    if field.table:
        return ", ".join(ruleset.values[field.table])
    return "" if is_a(field.type, Settings) else accepted(field)


def _meaning(field: Field) -> str:
    return field.help + (" (an assumption)" if field.assumed else "")
