"""The page's views under their headings. Each analysis is one, and its own options come from its declaration."""

from typing import Any

from simcore.analyses.catalog import analyses
from simcore.analyses.convert.plan import is_about
from simcore.analyses.declaring import Argument, Takes
from simcore.analyses.shop.catalogue import Purse
from simcore.engine.declare.binding import whole_number
from simcore.reporting.digits import capital, typed
from simcore.workbench.address import Address, key_of, own_options
from simcore.workbench.asking import axes
from simcore.workbench.situation import Situation

HEADINGS = "Ask", "Understand", "Bring", "Change rules", "Aim", "Pass on"
OWN = {
    "rulings": ("Understand", "Rulings"),
    "hosts": ("Bring", "Hosts"),
    "deckers": ("Bring", "Deckers"),
    "rules": ("Change rules", "House rules"),
    "report": ("Pass on", "Report"),
    "handout": ("Pass on", "Handout"),
    "files": ("Pass on", "Files"),
}
_LEADING = "odds", "compare", "replay", "playbook", "sensitivity", "solve", "tune", "shop"
_KINDS = {"TARGET": "target", "CONDITION": "condition", "METRIC": "metric", "RULESET": "ruleset", "SETTING": "setting"}


def views() -> list[dict[str, Any]]:
    every = {name: analyses()[name] for name in dict.fromkeys([*_LEADING, *analyses()])}
    found: list[dict[str, Any]] = [
        {
            "name": name,
            "heading": each.heading,
            "title": each.title or capital(name),
            "about": each.summary(),
            "options": list(map(_option, own_options(each))),
            "waits": each.heading == "Aim" and not each.sharpens,
            "shows_odds": name == "odds",
            "always_aims": each.always_aims,
            "takes_metrics": any(own.key == "metrics" for own in each.arguments()),
        }
        for name, each in every.items()
    ]
    found += [
        {
            "name": name,
            "heading": heading,
            "title": title,
            "about": "",
            "options": [],
            "waits": False,
            "shows_odds": name != "rulings",
            "always_aims": name == "handout",
            "takes_metrics": False,
        }
        for name, (heading, title) in OWN.items()
    ]
    return sorted(found, key=lambda each: (*HEADINGS, each["heading"]).index(each["heading"]))


def _option(argument: Argument) -> dict[str, Any]:
    words = argument.metavar.strip("[]").split("|")
    kind = {Takes.SWITCH: "switch", Takes.SETTINGS: "values"}.get(argument.takes) or _KINDS.get(argument.metavar)
    return {
        "key": argument.key,
        "label": argument.label or capital(argument.key.replace("_", " ")),
        "kind": kind or ("menu" if words[1:] else "text"),
        "choices": [{"value": each, "label": capital(each)} for each in words if words[1:]],
    }


def opening(situation: Situation, view: str) -> Address:
    """With options that make a real question of it, for the designer to change."""
    address, outcome = situation.address.seen_as(view), situation.outcome
    chance = next(
        (name for name, each in outcome.fields.items() if each.type is bool and each.better == "higher"), None
    )
    target = f"{chance}>=60%" if chance else f"{next(iter(outcome.fields))}<=5"
    if view == "replay":
        return address.changed({"where": f"not {chance}", "typical": True} if chance else {})
    if view == "convert" and is_about("tests", address.scenario):
        return address.changed({"table": "tests"})
    if view == "shop":
        has_none = "decker" in situation.fields and situation.sweep.values.get("decker", "none") == "none"
        return address.changed(Purse()._asdict() | ({"decker": "street"} if has_none else {}))
    if view == "tune":
        return address.changed({"targets": target})
    if view in ("compare", "solve") and (stat := axes.first_stat(situation)):
        if view == "compare" and len(situation.sweeps) > 1:
            return address
        vary = values_to_try(situation, stat, view)
        return address.changed({"vary": vary, "targets": target if view == "solve" else None})
    return address


def values_to_try(situation: Situation, path: str, view: str) -> str:
    """A comparison starts from the value in use. In a search the hardest come first, as the first to pass wins."""
    points, now = axes.points(situation, path), axes.value_now(situation, path)
    if view == "compare" and path not in situation.sweep.swept:
        others = [each for each in map(typed, points) if each != now]
        higher = [each for each in others if (whole_number(each) or 0) > (whole_number(now) or 0)]
        points = [now, *((higher[:1] or others[-1:]) if isinstance(points, range) else others)]
    elif isinstance(points, range) and situation.sweep.fields[path].better == "lower":
        points = points[::-1]
    values = Address().with_settings({path: points}).every(key_of(path))
    return f"{path}={','.join(values)}"
