"""A ruleset's rulings, numbers, dice and tables as controls, and changes to any part of its file."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from simcore.engine.declare.binding import NO, YES, whole_number
from simcore.engine.declare.names import rules_of
from simcore.engine.declare.ruleset import FLAT, Ruleset, built_in, built_in_names
from simcore.house_rules.formulas import KEYS
from simcore.house_rules.rulesets import load_ruleset
from simcore.reporting.digits import typed
from simcore.reporting.name_text import setting_words, value_words
from simcore.reporting.rule_text import text_of_changes
from simcore.reporting.setting_text import reading_of, ruling_text, title_of
from simcore.support.errors import BadInput
from simcore.support.files import key, read_by_key, word
from simcore.workbench.address import Address
from simcore.workbench.controls import control
from simcore.workbench.editors import formulas, toml_files
from simcore.workbench.folder import Edit, Folder
from simcore.workbench.shelf import RULES
from simcore.workbench.situation import Situation
from simcore.workbench.wording import value_title


def own_file(situation: Situation) -> str | None:
    """The first ruleset of the question, if the page can change it."""
    name = situation.rules[0]
    return (
        name
        if any(each.name == name and each.kind == RULES for each in situation.items) and name.lower().endswith(".toml")
        else None
    )


def base_of(situation: Situation) -> str | None:
    """What the first ruleset is to be weighed against: the built-in one at the end of its bases."""
    ruleset = situation.sweep.ruleset
    return None if ruleset is built_in(ruleset.root) else ruleset.root


def _written(folder: Folder, name: str | None) -> dict[str, Any]:
    return read_by_key(folder.path(name)) if name else {}


def _base(situation: Situation, name: str | None) -> Ruleset:
    """It is known even while the file has a mistake."""
    if not name:
        return situation.sweep.ruleset
    base, beside = str(_written(situation.folder, name).get("base")), situation.folder.path(name).parent
    return load_ruleset(base, beside)


def editor(situation: Situation) -> dict[str, Any]:
    name, folder = own_file(situation), situation.folder
    told: dict[str, Any] = {"name": name, "title": value_title(situation.rules[0]), "text": name and folder.text(name)}
    fault = situation.faults.get("rules")
    told["fault"] = fault and {
        "message": _without_place(situation, fault),
        "setting": fault.setting.removeprefix("rules."),
    }
    told["changes"] = [] if fault else [vars(each) for each in text_of_changes(situation.sweep.ruleset).changes]
    with suppress(BadInput):  # Then it is no TOML, and only its text can be shown.
        base, written = _base(situation, name), _written(folder, name)
        values = {each: own for each, own in written.items() if each not in (*KEYS, *FLAT)}
        values |= {
            key(each): own
            for part in FLAT
            if isinstance(written.get(part), dict)
            for each, own in written[part].items()
        }
        told |= {
            "base": value_title(base.name),
            "entries": _entries(situation, base, values),
            "tables": _tables(base, values),
        }
        told |= formulas.editor(base, written, told["text"] or "", fault.line if fault else None)
    return told


def _without_place(situation: Situation, fault: BadInput) -> str:
    """The page marks the place itself. A formula keeps its indent, under which a pointer stands."""
    place = rf"^{re.escape(fault.file)}(, line [0-9]+)?:[ \n]"
    message = re.sub(place, "", str(fault)) if fault.file else str(fault)
    return message if message.startswith(" ") else situation.wording.prose(message)


def _shown(value: Any) -> str:
    return "+".join(map(typed, value)) if isinstance(value, list) else typed(value)


def _entries(situation: Situation, base: Ruleset, values: Mapping[str, Any]) -> list[dict[str, Any]]:
    found, era = [], base.era
    for name, was in base.values.items():
        if (field := rules_of(era).get(path := f"rules.{name}")) and not isinstance(was, dict):
            text, is_read = ruling_text(era, path), path in situation.sweep.values
            value = (
                word(_shown(values.get(name, was)))
                if field.type is not int and not field.reader
                else _shown(values.get(name, was))
            )
            found.append(
                control(field, value, base, partial(reading_of, era, path))
                | {
                    "key": name,
                    "label": title_of(era, path),
                    "group": "Dice" if field.rolls else "Rulings" if field.role == "ruling" else "Numbers",
                    "given": name in values,
                    "source": text.source if text else "",
                    "idle": ""
                    if is_read or "rules" in situation.faults
                    else "The question in hand does not depend on it.",
                }
            )
    return found


def _cells(row: Any, prefix: tuple[str, ...] = ()) -> dict[tuple[str, ...], Any]:
    if not isinstance(row, dict):
        return {prefix: row}
    return {place: own for name, each in row.items() for place, own in _cells(each, (*prefix, key(name))).items()}


def _tables(base: Ruleset, values: Mapping[str, Any]) -> list[dict[str, Any]]:
    found = []
    for name, table in ((name, own) for name, own in base.values.items() if isinstance(own, dict)):
        changed = (
            {word(row): _cells(own) for row, own in values[name].items()} if isinstance(values.get(name), dict) else {}
        )
        rows = {row: _cells(table.get(row, {})) | changed.get(row, {}) for row in dict.fromkeys([*table, *changed])}
        columns = list(dict.fromkeys(column for own in rows.values() for column in own))
        found.append(
            {
                "name": name,
                "title": title_of(base.era, f"rules.{name}"),
                "given": bool(changed),
                # A table that the rules declare has its rows fixed.
                "can_grow": columns != [()] and f"rules.{name}" not in rules_of(base.era),
                "columns": [", ".join(map(setting_words, column)) for column in columns],
                "rows": [
                    {
                        "name": row,
                        "label": value_words(row),
                        "cells": [
                            {
                                "place": [name, row, *column],
                                "value": _shown(own.get(column, "")),
                                "given": column in changed.get(row, {}),
                            }
                            for column in columns
                        ],
                    }
                    for row, own in rows.items()
                ],
            }
        )
    return found


def change(folder: Folder, address: Address, edits: Sequence[Mapping[str, Any]]) -> Edit:
    """Each has a `place` and a `value`. The first change to a built-in ruleset starts a file of one's own."""
    situation, changes, said = Situation(address, folder), [], ""
    if not (name := own_file(situation)):
        base = situation.rules[0]
        name = folder.free_name(RULES, f"my {value_title(base)}", ".toml")
        is_file = word(base) not in built_in_names()
        changes.append(
            folder.write_text(name, f"base = {json.dumps(f'../{base}' if is_file else base, ensure_ascii=False)}")
        )
        address, said = (
            address.changed({"rules": [name, *situation.rules[1:]]}),
            f"Your house rules are saved as {name}.",
        )
    ruleset = _base(situation, name)

    def apply(document: Any) -> None:
        for edit in edits:
            (formulas.put if edit["place"][0] in KEYS else partial(_put, ruleset))(
                document, edit["place"], edit["value"]
            )

    changes.append(toml_files.edited(folder, name, apply))
    # A ruling that the question sets outright would hide the change.
    overruled = {f"rules.{'.'.join(map(str, each['place']))}".replace("-", "_"): None for each in edits}
    return Edit(changes, address.with_settings(overruled), said)


def add_row(folder: Folder, address: Address, table: str, like: str, title: str) -> Edit:
    """A new row starts as a copy, since it needs every column."""
    rows = Situation(address, folder).sweep.ruleset.values[table]
    if not (name := "-".join(re.findall(r"[^\W_]+", word(title)))) or name in rows:
        raise BadInput("Give the new row a name that no other has.")
    return change(folder, address, [{"place": [table, name], "value": rows[like]}])


def _put(base: Ruleset, document: Any, place: list[str], value: Any) -> None:
    """What is as the base has it is not written."""
    was: Any = base.values
    for name in place:
        was = (
            next((own for each, own in was.items() if key(each) == key(name)), None) if isinstance(was, dict) else None
        )
    value = _as_written(value, was)
    value = None if value in ("", None) or (was is not None and word(_shown(value)) == word(_shown(was))) else value
    if len(place) == 1:
        field = rules_of(base.era).get(f"rules.{place[0]}")
        homes = [each for each in FLAT if key(place[0]) in map(key, document.get(toml_files.spelt(document, each), ()))]
        is_bare = key(place[0]) in map(key, document)
        place = (
            place
            if is_bare
            else [next(iter(homes), "rulings" if field and field.role == "ruling" else "numbers"), *place]
        )
    toml_files.put(document, place, value)


def _as_written(value: Any, was: Any) -> Any:
    """A control gives text, and the file has numbers, lists, and true and false."""
    if not isinstance(value, str):
        return value
    if isinstance(was, list):
        return (
            []
            if word(value) == "none"
            else [_as_written(each, None) for each in re.split("[+,]", value) if each.strip()] or None
        )
    if isinstance(was, bool) and word(value) in YES + NO:
        return word(value) in YES
    return number if (number := whole_number(value)) is not None else value.strip()
