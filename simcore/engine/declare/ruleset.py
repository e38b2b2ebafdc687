"""Rulesets: TOML files of rulings, numbers and tables. A file names its base and lists only what differs."""

import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from simcore.engine.declare.eras import era_folders
from simcore.engine.declare.variant import Variant
from simcore.support.errors import BadInput, about, blaming, unknown
from simcore.support.files import key, located, merged, word

FORMAT_VERSION = 1
FLAT = ("rulings", "numbers")
"""A file sorts its single values under these headings, which are no part of their names."""


@dataclass(frozen=True, eq=False)
class Ruleset:
    name: str
    era: str
    about: str
    values: dict[str, Any]
    """Rulings, numbers and tables, in one namespace."""
    root: str
    """The built-in ruleset at the end of its chain of bases."""
    optional_columns: tuple[str, ...] = ()
    """A new row of a table need not have these, though all the built-in rows do."""
    variant: Variant = field(default_factory=Variant)
    base: "Ruleset | None" = None
    """For a built-in one, any that it builds on."""
    changed_in: dict[str, Path] = field(default_factory=dict)
    """For each of its values that differs from its root's, the last file that changed it."""


@dataclass(frozen=True)
class Lookup:
    """Where names are looked up: presets in the ruleset, and files in a folder."""

    ruleset: Ruleset
    folder: Path = Path()
    readings: dict[tuple[Any, ...], Any] = field(default_factory=dict, compare=False)
    """What each reader made of each text, so that a sweep reads a file once and not for every cell."""
    parts: dict[tuple[type, str], tuple[Any, Any]] = field(default_factory=dict, compare=False)
    """Each part of a record as it was last written, and as it was bound. Cells that differ in one share the others."""
    given: frozenset[str] = frozenset()
    """The dotted names of the parts that the request sets outright, which a file therefore need not have."""


@cache
def _built_in_files() -> dict[str, Path]:
    return {path.stem: path for folder in era_folders().values() for path in folder.glob("rulesets/*.toml")}


def built_in_names() -> list[str]:
    return sorted(_built_in_files())


def built_in(name: str | int) -> Ruleset:
    return _built_in(word(name))


@cache
def _built_in(name: str) -> Ruleset:
    path = _built_in_files()[name]
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    if "base" in data:
        base = _built_in(data.pop("base"))
        return replace(derived(path, data, base), root=name, base=base, changed_in={})
    optional = tuple(data.pop("optional_columns", ()))
    return Ruleset(name, path.parents[1].name, data.pop("about"), _flattened(data), name, optional)


def derived(path: Path, data: dict[str, Any], base: Ruleset) -> Ruleset:
    """A base with the changes that the file at `path` lists."""
    told = str(data.pop("about", f"{base.name} with changes"))
    with blaming(path), located(path):
        if data.pop("format_version", FORMAT_VERSION) != FORMAT_VERSION:
            raise BadInput(f"This release reads format_version {FORMAT_VERSION} only. Upgrade simcore.")
        values = dict(base.values)
        for name, value in _flattened(data).items():
            with about(name):
                if name not in values:
                    raise unknown("ruling, number or table", name, [*values, *FLAT])
                is_table = isinstance(values[name], dict)
                values[name] = _table(name, values[name], value, base.optional_columns) if is_table else value
    shadows = _built_in_files().get(word(path.stem), path) != path
    changed_in = base.changed_in | dict.fromkeys(_flattened(data), path)
    return replace(base, name=path.name if shadows else path.stem, about=told, values=values, changed_in=changed_in)


def _flattened(data: dict[str, Any]) -> dict[str, Any]:
    flat = {name: value for name, value in data.items() if name not in FLAT}
    for section in FLAT:
        flat |= {key(name): value for name, value in _section(section, data.get(section, {})).items()}
    return flat


def _section(name: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadInput(f"'{name}' must be a [{name}] section, not {value!r}.")
    return value


def _table(name: str, base: dict[str, Any], changes: Any, optional: tuple[str, ...]) -> dict[str, Any]:
    """A table with rows changed or added. A misspelt row must not pass for a new one, so a new row is complete."""
    rows = dict(base)
    columns = [set(row) for row in base.values() if isinstance(row, dict)]
    for title, change in _section(name, changes).items():
        row = word(title)
        if not columns:
            if row not in base:
                raise unknown(f"row of [{name}]", title, base)
            rows[row] = change
            continue
        rows[row] = merged(base.get(row, {}), _section(f"{name}.{title}", change))
        if missing := sorted(set.intersection(*columns) - {*rows[row], *optional}):
            raise BadInput(f"{unknown(f'row of [{name}]', title, base)} A new row needs: {', '.join(missing)}.")
    return rows
