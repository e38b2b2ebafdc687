"""From what was understood of a sheet to a decker, and to the text that a saved result holds."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from simcore.both_eras.characters.entries import LONGEST_ENTRY, tidy, title_of
from simcore.both_eras.characters.sheet import CharacterSheet, Formula
from simcore.both_eras.characters.vocabulary import ASSUMPTIONS, DETAILS
from simcore.engine import Lookup, Settings, stat
from simcore.engine.declare.binding import assemble, bind, plain, whole_number
from simcore.engine.declare.fields import REQUIRED
from simcore.engine.declare.reads import parts_read
from simcore.support.errors import BadInput, unknown
from simcore.support.files import word


class _Build(Settings):
    """What a formula reads."""

    decker: Settings
    rules: Settings


def as_toml(sheet: CharacterSheet, lookup: Lookup) -> str:
    """It reads as the same decker, and holds nothing but numbers, simcore's own words and the name of a base."""
    kept = {"base": sheet.values["base"]} if "base" in sheet.values else {}
    for name, field in sheet.fields.items():
        with suppress(BadInput):  # Unless a setting replaces it, the sheet is refused.
            if name in sheet.values:
                value = sheet.values[name]
                kept[name] = value if _is_bonus(value) else plain(field, bind(field, name, value, {}, lookup))
    names = {f"{text}.": name for name, text in ASSUMPTIONS.items()}
    kept |= {"assumed": list({names[each]: None for each in sheet.assumed.values()})} if sheet.assumed else {}
    lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in kept.items()]
    counts = [f'"{kind}" = {len(things)}' for kind, things in sheet.idle.items() if things]
    return "\n".join([*lines, "[unused]", *counts])


def row_of(sheet: CharacterSheet, name: str, lookup: Lookup) -> dict[str, Any]:
    """As a ruleset would hold the decker. If there are `problems` by then, they are all that the file has."""
    row, leads = _preset(sheet, lookup) | {"name": name}, dict[str, tuple[int, str]]()
    for values in sheet.layers:
        figures = {own: formula for own, formula in sheet.figures(row | values).items() if own in values}
        for own in (each for each in values if each in sheet.fields and each not in figures):
            if _is_bonus(values[own]) and whole_number(sheet.rating_in(row, own)):
                text = f"{title_of(own)} {values[own]} is taken as a rating, and not added to the base's."
                sheet.assumed[text] = text
            row[own] = values[own]
        for own, formula in figures.items():
            leads[own] = _lead(sheet, own, values[own], formula, row, lookup)
    sheet.complete(row, lookup.given)
    build, unread = _build(sheet, row, lookup)
    sheet.problems += [problem for own, problem in unread.items() if f"decker.{own}" not in lookup.given]
    if sheet.problems:
        # By itself an illegal build is left to the scenario, since a setting may mend it.
        sheet.problems += sheet.illegal(build, unread)
    assumed = sheet.assumed | {note: note for _, note in leads.values() if note}
    return {own: value for own, value in row.items() if own in sheet.decker.fields} | {
        "alias": sheet.values.get("alias") or sheet.values.get("name", ""),
        "stated": "\n".join(
            ["file", *sorted({own for values in sheet.layers for own in values if own in sheet.fields})]
        ),
        "idle": "\n".join(f"{kind}: {thing}" for kind, things in sheet.idle.items() for thing in things),
        "assumed": "\n".join(assumed),
        "assumed_in_public": " ".join(dict.fromkeys(assumed.values())),
        "leads": " ".join(f"{own}={lead}" for own, (lead, _) in leads.items() if lead),
    }


def _is_bonus(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[+-][0-9]{1,2}", value))


def _preset(sheet: CharacterSheet, lookup: Lookup) -> dict[str, Any]:
    presets, base = lookup.ruleset.values["deckers"], sheet.layers[0].get("base")
    if base is not None and word(base) not in presets:
        sheet.problems.append(str(unknown("base", tidy(base), presets)))
        base = next(iter(presets))  # So that all it would have given is not reported missing.
    return {} if base is None else dict(presets[word(base)])


def _lead(
    sheet: CharacterSheet, name: str, stated: Any, formula: Formula, row: dict[str, Any], lookup: Lookup
) -> tuple[int, str]:
    """A figure on the sheet is kept as its lead over the formula, so that it still follows the stats. With its note."""
    build, unread = _build(sheet, row, lookup)
    title, by_the_rules = title_of(name).replace("Boxes", "monitor"), formula(build)
    is_known = parts_read(build, ["decker"], [formula]).isdisjoint(f"decker.{each}" for each in unread)
    try:
        figure = by_the_rules + int(stated) if _is_bonus(stated) else bind(sheet.fields[name], name, stated, {}, lookup)
    except BadInput as error:
        sheet.problems.append(tidy(error, LONGEST_ENTRY))
        return 0, ""
    if not is_known:
        sheet.leave(DETAILS, f"{title} {stated}, since the sheet lacks what it is worked out from")
    if not is_known or figure == by_the_rules:
        return 0, ""
    return figure - by_the_rules, f"The sheet's {title} of {figure} is used, where the rules work out {by_the_rules}."


def _build(sheet: CharacterSheet, row: Mapping[str, Any], lookup: Lookup) -> tuple[_Build, dict[str, str]]:
    """The decker as far as the row can be read, and why each other field cannot be. Those hold stand-ins."""
    values: dict[str, Any] = {}
    decker, unread = assemble(sheet.decker, dict.fromkeys(sheet.decker.fields)), {}
    decker.__dict__ = values
    for name, field in sheet.decker.fields.items():
        path = f"decker.{name}"
        try:
            if name not in row and callable(field.default):
                values[name] = field.default(decker)
            else:
                values[name] = bind(field, path, row.get(name, field.default), {}, lookup)
        except BadInput as error:
            unread[name] = tidy(error, LONGEST_ENTRY)
            stand_in = field.low if field.type is int else "none" if callable(field.default) else field.default
            assert stand_in is not REQUIRED
            values[name] = bind(replace(field, reader=None), path, stand_in, {}, lookup)
    rules = bind(replace(stat(""), type=sheet.rules), "rules", {}, {}, lookup)
    return assemble(_Build, {"decker": decker, "rules": rules}), unread
