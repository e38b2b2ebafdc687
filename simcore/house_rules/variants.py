"""A designer's Python file as a ruleset: checks what it declares, and lays that over its base."""

import ast
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from simcore.engine.compile.definitions import Place, definition, is_built_in
from simcore.engine.compile.vetting import declarations
from simcore.engine.compile.vetting.functions import vetted_replacement
from simcore.engine.declare.binding import plain
from simcore.engine.declare.fields import REQUIRED, Choice
from simcore.engine.declare.moments import Moments
from simcore.engine.declare.records import Settings, State, is_a
from simcore.engine.declare.replacements import Replacement
from simcore.engine.declare.ruleset import Ruleset, derived
from simcore.engine.declare.variant import NewKind, Variant, VariantFile
from simcore.house_rules.loading import LoadedFile
from simcore.support.errors import BadInput, unknown
from simcore.support.files import key


def base_of(file: LoadedFile, path: Path) -> str:
    if not file.declared:
        raise BadInput(
            f"{path} changes no rule. Put @replaces(NAME) or @when(...) above a function, or @scenario(...) above one "
            "that plays a whole trial. 'simcore variant new' writes a file to start from."
        )
    if not isinstance(base := file.names.get("base"), str | int):
        raise BadInput(f'{path} names no base. Add a line such as: base = "2057"')
    return str(base)


def on_top_of(base: Ruleset, file: LoadedFile, path: Path) -> Ruleset:
    own = _checked(file, path.name, base.era)
    variant = Variant((*base.variant.files, own))
    variant.check_size(path)
    _refuse_idle(file, base)
    values = dict(base.values)
    for record in Variant((own,)).records(Settings):
        for name, field in record.fields.items():
            if name in values:
                message = f"The ruleset has a '{name}' already. Give yours another name."
                raise Place.of_field(record, name).refusal(message)
            values[name] = plain(field, field.default)
    changes = file.names.get("changes", {})
    if not isinstance(changes, dict):
        raise BadInput(f'{path}: changes must be a dict, such as changes = {{"ties": "decker"}}.')
    data = {key(name): _as_toml(value) for name, value in changes.items()}
    return replace(derived(path, data, replace(base, values=values, variant=variant)), name=path.name)


def _as_toml(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(name): _as_toml(each) for name, each in value.items()}
    return str(value) if isinstance(value, Choice) else value


@lru_cache(maxsize=64)
def _checked(file: LoadedFile, name: str, era: str) -> VariantFile:
    replacements = [each for each in file.declared if isinstance(each, Replacement)]
    kinds = [each for each in file.declared if isinstance(each, NewKind)]
    for kind in kinds:
        if kind.module.split(".")[1] != era:
            raise BadInput(f"In {name}, {kind.name} is not {era} IC, and the base is a {era} ruleset. Change the base.")
    for at, replacement in enumerate(replacements):
        place, rule = Place.of(replacement.function), replacement.rule
        if rule.module.split(".")[1] != era:
            raise place.refusal(
                f"This {rule.name} is not a {era} rule, and the base is a {era} ruleset. Change either."
            )
        if isinstance(rule, Moments):
            _check_now(replacement, rule)
        elif any((each.rule, each.kind) == (rule, replacement.kind) for each in replacements[:at]):
            raise place.refusal(f"This is the second function for {rule.name}. Keep one.")
        _check_own(replacement)
        vetted_replacement(replacement)
    return VariantFile(name, file.digest, tuple(replacements), tuple(kinds))


def _check_now(replacement: Replacement, moments: Moments) -> None:
    written = definition(replacement.function)
    for node in ast.walk(written.tree):
        match node:
            case ast.Attribute(ast.Name("now"), name) if name in moments.now.fields:
                if not moments.has(name, replacement.kind):
                    raise Place(written.file, node.lineno).refusal(f"There is no {name} at {replacement.kind}.")
                if isinstance(node.ctx, ast.Store) and not moments.limits(name):
                    raise Place(written.file, node.lineno).refusal(f"{name} can be read, but not set.")


def _check_own(replacement: Replacement) -> None:
    for name, record in replacement.own.items():
        if not (is_a(record, Settings) or is_a(record, State)) or is_built_in(record):
            rule = replacement.rule
            raise Place.of(replacement.function).refusal(
                f"{unknown(f'argument of {rule.name}', name, rule.parameters)} "
                "Any other needs a Settings or State class of your own as its type."
            )
        declarations.check(record)
        for each, field in record.fields.items() if is_a(record, Settings) else ():
            is_plain = field.type in (int, bool) or is_a(field.type, Choice)
            if not is_plain or field.default is REQUIRED or callable(field.default) or each != key(each):
                raise Place.of_field(record, each).refusal(
                    "Declare a number, a yes or no, or a Choice, in lower case and with its default, as in: "
                    'every: int = setting("turns between two looks", 3, 1, 10)'
                )


def _refuse_idle(file: LoadedFile, base: Ruleset) -> None:
    """A function with no @replaces, or a change that is not in `changes`, would do nothing without a word."""
    path, text = next(iter(file.texts.items()))
    tree = ast.parse(text)
    named = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and not node.decorator_list and node.name not in named:
            raise Place(str(path), node.lineno).refusal(
                "Nothing calls this function. Put @replaces(NAME) above it, or remove it."
            )
        match node:
            case ast.Assign([ast.Name("base")], value) if not isinstance(value, ast.Constant):
                raise Place(str(path), node.lineno).refusal(
                    'Write the base as it stands, such as base = "../mine.toml", so that it can be saved with a result.'
                )
            case ast.Assign([ast.Name(name)], value) if name not in (*named, "base", "changes", "about") and (
                key(name) in base.values or isinstance(value, ast.Dict)
            ):
                raise Place(str(path), node.lineno).refusal(
                    f'Nothing reads {name}. To change the base, write a line such as: changes = {{"turn_cap": 50}}'
                )
