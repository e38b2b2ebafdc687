"""The form for a situation: the job, the rules, and a control for everything that the scenario declares."""

from functools import partial
from typing import Any

from simcore.both_eras.endings import WholeRunResult
from simcore.engine import Lookup
from simcore.engine.declare import links
from simcore.engine.declare.binding import children, resolved
from simcore.engine.declare.fields import REQUIRED, Field
from simcore.engine.declare.ruleset import built_in, built_in_names
from simcore.engine.declare.sweep import Sweep
from simcore.engine.stats.metrics import Measure, measures
from simcore.reporting.digits import capital, typed
from simcore.reporting.name_text import measure_words, setting_words, value_words
from simcore.request.catalog import scenarios, scenarios_named
from simcore.workbench.address import key_of
from simcore.workbench.controls import choices, control
from simcore.workbench.shelf import DECKERS, HOSTS, RULES, SCENARIOS, Item
from simcore.workbench.situation import Situation
from simcore.workbench.wording import value_title

MOST_AT_FIRST = 6
THE_JOB = "The job"


def form(situation: Situation) -> dict[str, Any]:
    return {
        "scenarios": _scenarios(situation),
        "summary": situation.sweep.scenario.summary,
        "rules": situation.rules,
        "rulesets": _rulesets(situation),
        "beside": _other_era(situation),
        "metrics": _metrics(situation),
        "can_choose": any(field.chosen for field in situation.fields.values()),
        "controls": _controls(situation),
        "faults": {name: situation.wording.prose(str(error)) for name, error in situation.faults.items()},
    }


def _scenarios(situation: Situation) -> list[dict[str, str]]:
    groups = {each.name: "Whole runs" for each in scenarios() if issubclass(each.outcome, WholeRunResult)}
    groups |= {each.name: f"{capital(each.era)} rules" for each in scenarios() if each.name not in groups}
    own = [each.name for each in situation.items if each.kind == SCENARIOS]
    groups |= dict.fromkeys(own, "Your own")
    return [each | {"group": groups[each["value"]]} for each in choices(groups, value_title)]


def _rulesets(situation: Situation) -> list[dict[str, str]]:
    suited = [each.era for each in scenarios_named(situation.sweep.scenario.name)] or [situation.sweep.ruleset.era]
    names = [name for era in suited for name in built_in_names() if built_in(name).era == era]
    own = [each.name for each in situation.items if each.kind == RULES and each.era in (None, *suited)]
    return [
        *(each | {"group": f"{capital(built_in(each['value']).era)} rules"} for each in choices(names, value_words)),
        *(each | {"group": "Your own"} for each in choices(own, value_title)),
    ]


def _other_era(situation: Situation) -> str | None:
    """The ruleset to set beside these, if another era has the same job."""
    shown = {sweep.ruleset.era for sweep in situation.sweeps}
    twins = (each for each in scenarios_named(situation.sweep.scenario.name) if each.era not in shown)
    return next((each.default_rules for each in twins), None)


def _metrics(situation: Situation) -> list[dict[str, Any]]:
    outcome = situation.outcome
    every = measures(outcome, [name for name, each in outcome.fields.items() if not (each.warning or each.on_request)])
    return [
        {"value": each.name, "label": measure_words(each), "is_chance": each.is_probability, "target": _target(each)}
        for each in every
    ]


def _target(measure: Measure) -> str:
    """For the designer to start from. It points the way that a player would want."""
    wants_more = measure.sought > 0 if measure.sought else measure.is_probability
    return measure.name + (">=" if wants_more else "<=") + ("50%" if measure.is_probability else "10")


def values_in(sweep: Sweep) -> dict[str, str]:
    """Of its first cell, whether or not they matter."""
    cell = sweep.cells[0]
    return {
        path: typed(own) for top, each in cell.fields.items() for path, own in resolved(each, top, getattr(cell, top))
    }


def is_settable(field: Field) -> bool:
    """As a whole, and not only part by part."""
    return bool(field.table) or not children(field)


def _controls(situation: Situation) -> list[dict[str, Any]]:
    given, wording = situation.address.settings, situation.wording
    values = {sweep: values_in(sweep) for sweep in situation.sweeps}
    fields = situation.fields | _extras(situation.sweep)
    found = []
    for path, field in ((path, field) for path, field in fields.items() if is_settable(field)):
        sides = [sweep for sweep in situation.sweeps if path in sweep.fields]
        own = {sweep.ruleset.name: values[sweep].get(path, "") for sweep in sides}
        value = ",".join(each) if isinstance(each := given.get(path), list) else each or next(iter(own.values()))
        idle = [sweep.why_unused(path) for sweep in sides]
        is_apart = path not in given and (len(set(own.values())) > 1 or len(sides) < len(values))
        told = control(field, value, sides[0].ruleset, partial(wording.value, path)) | {
            "key": key_of(path),
            "label": wording.titles.get(path) or setting_words(path),
            "group": _group(path, fields),
            "given": path in given,
            "idle": wording.prose(f"This changes nothing now: {idle[0]}.") if all(idle) else "",
            "apart": "; ".join(f"{value_title(name)}: {value_title(each)}" for name, each in own.items() if is_apart),
            "can_be_axis": len(sides) == len(values),
        }
        if field.table in (HOSTS, DECKERS) and field.reader:
            told |= _from_the_shelf(situation, path, field, told)
        found.append(told)
    first = _at_first(situation, [each for each in found if not each["idle"] and each["can_be_axis"]])
    return [each | {"first": each["key"] in first or each["given"]} for each in found if not _is_link(each, situation)]


def _extras(sweep: Sweep) -> dict[str, Field]:
    """What can be given for a host besides its parts, such as a shift of all its trigger steps."""
    linked = {name: field.linking for name, field in sweep.scenario.settings.fields.items() if field.linking}
    paths = (f"{name}.{extra}" for name, own in linked.items() for extra in own.extras if "N" not in extra)
    return {path: sweep.fields[path] for path in paths}


def _is_link(told: dict[str, Any], situation: Situation) -> bool:
    """Such as host2, which the control of the whole chain shows."""
    return "." not in told["key"] and situation.sweep.fields.top(told["key"]) != told["key"] and not told["given"]


def _from_the_shelf(situation: Situation, path: str, field: Field, told: dict[str, Any]) -> dict[str, Any]:
    """A host or a decker may also be a file."""
    eras = {sweep.ruleset.era for sweep in situation.sweeps}
    files: list[Item] = [each for each in situation.items if each.kind == field.table and each.era in (None, *eras)]
    lookup = Lookup(situation.sweep.ruleset, situation.folder.root)
    chain = list(links.split(field, told["value"], lookup)) if field.linking else [told["value"]]
    own = choices([each.name for each in files], value_title)
    known = {each["value"] for each in (*told["choices"], *own)}
    own += choices([each for each in dict.fromkeys(chain) if each not in known], value_title)
    return {
        "kind": "shelf",
        "shelf": field.table,
        "choices": [*told["choices"], *(each | {"group": "Your own"} for each in own)],
        "chain": chain,
        "most": field.linking.most if field.linking else 1,
    }


def _at_first(situation: Situation, in_use: list[dict[str, Any]]) -> set[str]:
    """The presets, and then the stats that a scenario declares first. A preset with one number brings that."""
    fields = {key_of(path): field for path, field in situation.fields.items()}
    in_use = [each for each in in_use if each["kind"] != "number" or each["value"] != each["unset"]]
    tops = [each["key"] for each in in_use if "." not in each["key"].removeprefix("settings.")]
    presets = [name for name in tops if fields[name].table in (HOSTS, DECKERS)]
    needed = [[part for part, own in children(fields[name]).items() if own.default is REQUIRED] for name in presets]
    parts = [f"{name}.{own[0]}" for name, own in zip(presets, needed, strict=True) if len(own) == 1]
    others = sorted((name for name in tops if name not in presets), key=lambda name: not _matters(fields[name]))
    asked = [*situation.address.every("controls"), *situation.address.every("across")]
    return {*[*presets, *parts, *others][:MOST_AT_FIRST], *map(key_of, asked)}


def _matters(field: Field) -> bool:
    return bool(field.better or field.chosen)


def _group(path: str, fields: dict[str, Field]) -> str:
    top, *rest = path.split(".")
    if top == "rules":
        role = fields[path].role if path in fields else ""
        return "Dice" if fields[path].rolls else "Rulings" if role == "ruling" else "Tables" if rest[1:] else "Numbers"
    has_own = top in fields and (len(children(fields[top])) > 1 or fields[top].table in (HOSTS, DECKERS))
    return setting_words(top) if has_own or top not in fields else THE_JOB
