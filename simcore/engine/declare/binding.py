"""From what users and rulesets write to checked Settings, and back to plain values."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar, get_args

from simcore.engine.declare import links
from simcore.engine.declare.fields import NONE, REQUIRED, Choice, Field, Linking
from simcore.engine.declare.records import Settings, is_a, is_series, series
from simcore.engine.declare.ruleset import Lookup
from simcore.support import numerals
from simcore.support.errors import BadInput, unknown
from simcore.support.files import key, word

SettingsT = TypeVar("SettingsT", bound=Settings)
YES, NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


def or_word(field: Field, name: str) -> Any:
    """A number that may be written as a word instead, such as 'body'. The word reaches the rule as NONE."""
    return replace(field, optional=True, default=name)


def unset_word(field: Field) -> str:
    return field.default if field.type is int and str(field.default).isalpha() else "none"


def children(field: Field) -> dict[str, Field]:
    """The parts of a field that can be set one by one, such as the `rating` of a `host`."""
    if field.reader and not field.table:  # Written as one piece of text.
        return {}
    if is_a(field.type, Settings):
        return {name: inner for name, inner in field.type.fields.items() if inner.type is not str}
    if is_series(field.type):
        return {key(member): _item(field) for member in series(field.type)[2] or ()}
    return {}


def _item(field: Field) -> Field:
    return replace(field, type=series(field.type)[0], reader=field.each, each=None)


def declared(fields: Mapping[str, Field], prefix: str = "") -> Iterator[tuple[str, Field]]:
    """Everything that can be set, by its dotted name."""
    for name, field in fields.items():
        if prefix + name != "rules":
            yield prefix + name, field
        yield from declared(children(field), f"{prefix}{name}.")


def bind(field: Field, path: str, written: Any, given: Mapping[str, Any], lookup: Lookup) -> Any:
    """The value of one field. What is `given` outright, by dotted name, wins over what was `written` elsewhere."""
    try:
        return _bound(field, path, written, given, lookup)
    except BadInput as error:  # As `about` would, which costs too much for each part of each cell.
        error.setting = error.setting or path
        raise


def _bound(field: Field, path: str, written: Any, given: Mapping[str, Any], lookup: Lookup) -> Any:
    value = given.get(path, written)
    if type(value) is int and field.type is int and not field.reader and field.low <= value <= field.high:
        return value  # As nearly all are.
    if field.linking:
        return _chain(field, field.linking, path, value, given, lookup)
    if path == "rules":
        value = {name: lookup.ruleset.values[name] for name in field.type.fields if name in lookup.ruleset.values}
    if value is REQUIRED:
        raise BadInput(f"{path} is missing: {field.help}.")
    if field.optional and field.type is not int and word(value) == "none":
        for name, part in declared(children(field), f"{path}."):  # They go unused, but a slip in one is still told.
            if name in given:
                bind(part, name, given[name], {}, lookup)
        return None
    if field.reader and isinstance(value, Mapping) and getattr(field.type, "only_as_text", False):
        raise BadInput(f"{path} is written as a table. Write it as text: {field.help}.")
    if isinstance(value, list) and hasattr(field.type, "from_list"):
        value = str(value)
    if (
        isinstance(value, str | Path | int)
        and not isinstance(value, Choice)
        and (field.reader or (field.table and not is_series(field.type)))
    ):
        parts = frozenset(name for name in given if name.startswith(f"{path}."))
        value = _looked_up(field, path, str(value), replace(lookup, given=parts))
    if is_a(field.type, Settings):
        return _record(field.type, path, value, given, lookup)
    if is_series(field.type):
        return _series(field, path, value, given, lookup)
    return _scalar(field, path, value)


def assemble(kind: type[SettingsT], values: dict[str, Any]) -> SettingsT:
    """Settings from bound values. Those left out have defaults that depend on the others."""
    settings = kind.__new__(kind)
    settings.__dict__ = values
    if len(values) < len(kind.fields):
        for name, field in kind.fields.items():
            if name not in values:
                values[name] = field.default(settings)
    return settings


def _chain(field: Field, linking: Linking, path: str, value: Any, given: Mapping[str, Any], lookup: Lookup) -> Any:
    written = list(islice(links.split(field, value, lookup), linking.most + 1)) if isinstance(value, str) else [value]
    if len(written) > linking.most:
        raise BadInput(f"{path} has too many joined with +. {linking.limit}")
    if len(written) > 1 and not all(written):
        raise BadInput(f"{path}={value} has a + with nothing on one side of it.")
    while (after := links.link_name(path, len(written))) in given:
        written.append(given[after])
    one, given, bound = replace(field, linking=None), {**given, path: written[0]}, []
    for place, each in enumerate(written):
        link = bind(one, name := links.link_name(path, place), each, given, lookup)
        if link is None and len(written) > 1:
            raise BadInput(f"{name} cannot be none beside others. Leave it out.")
        own = links.extras_in(field, name, given)
        if extras := {part: bind(inner, f"{name}.{part}", REQUIRED, given, lookup) for part, inner in own}:
            link = links.with_extras(linking.apply(link, extras) if linking.apply else link, extras)
        bound.append(link)
    return links.joined(bound)


def _looked_up(field: Field, path: str, text: str, lookup: Lookup) -> Any:
    rows = lookup.ruleset.values[field.table] if field.table else {}
    if word(text) in rows:
        return {"name": word(text)} | rows[word(text)]
    reading = field.reader, text, lookup.given
    if field.reader and reading not in lookup.readings:
        lookup.readings[reading] = field.reader(text, lookup)
    if (read := lookup.readings.get(reading)) is None:
        raise unknown(path, text, rows) if rows else BadInput(f"{path}={text} is not understood: {field.help}.")
    return read


def _parts(path: str, value: Any, known: Mapping[str, Field]) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise BadInput(f"{path}={value} is not understood. It has the parts: {', '.join(known)}.")
    parts = {key(name): part for name, part in value.items()}
    for name in parts:
        if name not in known:
            raise unknown(f"part of {path}", name, known)
    return parts


def _record(kind: type[Settings], path: str, value: Any, given: Mapping[str, Any], lookup: Lookup) -> Settings:
    parts = _parts(path, value, kind.fields)
    touched = {each[len(path) + 1 :].partition(".")[0] for each in given if each.startswith(f"{path}.")}
    values = {}
    for name, field in kind.fields.items():
        written, own = parts.get(name, field.default), f"{path}.{name}"
        if callable(written) and own not in given:
            continue
        if name in touched:
            values[name] = bind(field, own, written, given, lookup)
        elif (last := lookup.parts.get((kind, own))) and last[0] is written:
            values[name] = last[1]
        else:
            values[name] = bind(field, own, written, given, lookup)
            lookup.parts[kind, own] = written, values[name]
    dropped = {name for name in kind.superseded(values) if f"{path}.{name}" not in given}
    return assemble(kind, {name: value for name, value in values.items() if name not in dropped})


def _series(field: Field, path: str, value: Any, given: Mapping[str, Any], lookup: Lookup) -> tuple[Any, ...]:
    _, capacity, index = series(field.type)
    if index:
        items = children(field)
        parts = _parts(path, value, items)
        return tuple(bind(items[name], f"{path}.{name}", parts.get(name, REQUIRED), given, lookup) for name in items)
    value = str(value) if field.each and type(value) is int else value  # Its reader may take a bare number.
    entries = value if not isinstance(value, str) else [] if word(value) == "none" else value.split("+")
    if not isinstance(entries, list | tuple):
        raise BadInput(f"{path}={value} is not a list. Join its items with +.")
    if len(entries) > capacity:
        raise BadInput(f"{path} has {len(entries):,} items. The limit is {capacity}.")
    if isinstance(get_args(field.type)[1], range) and len(entries) < capacity:
        raise BadInput(f"{path} has {len(entries)} items, and needs {capacity}.")
    return tuple(bind(_item(field), path, entry, {}, lookup) for entry in entries)


def _scalar(field: Field, path: str, value: Any) -> Any:
    if field.type is str:
        return str(value)
    text = word(value)
    if field.type is bool:
        if text not in YES + NO:
            raise BadInput(f"{path}={value} is not understood. Use true or false.")
        return text in YES
    if is_a(field.type, Choice):
        words = {str(member): member for member in field.type}
        if text not in words:
            raise unknown(f"value of {path}", value, words)
        return words[text]
    if field.optional and text == unset_word(field):
        return NONE
    number = numerals.grouped(path, value, field.low, field.high) or whole_number(value)
    if number is None:
        hint = " Write a range as 8..20." if re.fullmatch(r"\d+-\d+", text) else ""
        raise BadInput(f"{path}={value} is not a whole number. Use {accepted(field)}.{hint}")
    if not field.low <= number <= field.high:
        raise BadInput(f"{path}={value} is out of range. Use {accepted(field)}.")
    return number


def whole_number(value: Any) -> int | None:
    if isinstance(value, float):
        return int(value) if abs(value) < 2**53 and value.is_integer() else None
    text = word(value)
    return int(text) if re.fullmatch(r"[+-]?[0-9]{1,20}", text) else None


def accepted(field: Field) -> str:
    """The values that a field takes, in words."""
    if is_series(field.type):
        item, _, index = series(field.type)
        each = "names" if is_a(item, Settings) else accepted(_item(field))
        return f"for each of {', '.join(map(str, index))}: {each}" if index else f"{each}, joined with +"
    if is_a(field.type, Choice):
        return ", ".join(map(str, field.type))
    if field.type is bool:
        return "true or false"
    return f"{field.low} to {field.high}" + (f", or {unset_word(field)}" if field.optional else "")


def plain(field: Field, value: Any) -> Any:
    """A bound value as a user would write it."""
    if value is None or (field.optional and value == NONE):
        return unset_word(field)
    if isinstance(value, Settings):
        return getattr(value, "name", None) or {
            name: plain(inner, getattr(value, name)) for name, inner in children(field).items()
        }
    if is_series(field.type):
        index = series(field.type)[2]
        items = [plain(_item(field), each) for each in value]
        if index:
            return dict(zip(map(str, index), items, strict=True))
        return items if any(isinstance(each, dict) for each in items) else "+".join(map(str, items)) or "none"
    return str(value) if isinstance(value, Choice) else value


def resolved(field: Field, path: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Every plain value in a bound one, by its dotted name."""
    if field.linking:
        yield from _resolved_chain(field, path, value)
        return
    parts = children(field) if value is not None else {}
    if not parts or getattr(value, "name", None):
        yield path, plain(field, value)
    for position, (name, inner) in enumerate(parts.items()):
        part = value[position] if is_series(field.type) else getattr(value, name)
        yield from resolved(inner, f"{path}.{name}", part)


def _resolved_chain(field: Field, path: str, value: Settings) -> Iterator[tuple[str, Any]]:
    one, chain, found = replace(field, linking=None), links.links_of(value), dict[str, Any]()
    for place, link in enumerate(chain):
        found.update(resolved(one, name := links.link_name(path, place), link))
        for part, own in links.extras_of(link).items():
            found[f"{name}.{part}"] = plain(links.extra_field(field, part) or one, own)
    if len(chain) > 1:
        found[path] = "+".join(str(plain(one, link)) for link in chain)
    yield from found.items()
