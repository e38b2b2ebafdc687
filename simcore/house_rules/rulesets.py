"""Users' rulesets: a TOML or Python file that names its base, and says only what differs."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from simcore.both_eras.eras import era_named, eras
from simcore.engine.declare.ruleset import Ruleset, built_in, built_in_names, derived
from simcore.house_rules import formulas, loading, variants
from simcore.support.errors import BadInput, unknown
from simcore.support.files import read_by_key, word
from simcore.support.shell import command_line

MOST_BASES = 20

_trusted = ContextVar("trusted", default=frozenset[Path]())


@contextmanager
def trusting(files: Iterable[str | os.PathLike[str]]) -> Iterator[None]:
    """Meanwhile a TOML file may name these Python files."""
    outer = _trusted.set(_trusted.get() | {Path(each).resolve() for each in files})
    try:
        yield
    finally:
        _trusted.reset(outer)


def trusted_by(*named: Any) -> list[str]:
    """The Python files among the names, or lists of names, that a caller gives. To name one is to trust it."""
    names = (name for each in named for name in (each if isinstance(each, list | tuple | set) else [each]))
    return [file for name in names if (file := loading.file_of(name))]


def refuse_untrusted(name: object, folder: Path) -> None:
    """A TOML file is safe to take from anybody, so only the person who runs it can let it reach a Python file."""
    if (file := loading.file_of(name)) and (folder / file).resolve() not in _trusted.get():
        trust = command_line("--trust", folder / file)
        raise BadInput(f"{file} is Python, and a TOML file never runs code. If you trust it, add: {trust}")


def is_scenario(name: object, folder: Path) -> bool:
    """Whether what is named among the rulesets is a Python file with a scenario of its own."""
    return bool((file := loading.file_of(name)) and loading.read(folder / file).scenarios)


def _no_such(name: object) -> BadInput:
    edition = re.fullmatch(r"(?:sr|shadowrun)?-?([1-6])(?:th|rd|nd|st)?-?(?:e|a|w|edition)?|(anarchy)", word(name))
    advice = {number: text for era in eras() for number, text in era.editions.items()}
    if edition and (text := advice.get(edition[1] or edition[2])):
        return BadInput(f"There is no ruleset {name}. {text}")
    return unknown("ruleset", name, built_in_names())


def load_ruleset(name: str | int | os.PathLike[str], folder: Path = Path(), above: tuple[Path, ...] = ()) -> Ruleset:
    """A built-in ruleset by name, or a file relative to `folder`."""
    if word(name) in built_in_names():
        return built_in(word(name))
    path = folder / str(name)
    if not path.suffix and not os.path.isfile(path):
        raise _no_such(name)
    if path.resolve() in above:
        raise BadInput(f"The ruleset {path} is its own base. Its chain of bases must end at a built-in ruleset.")
    if len(above) >= MOST_BASES:
        raise BadInput(f"The ruleset {above[0]} has more than {MOST_BASES} bases, the limit.")
    if is_scenario(name, folder):
        raise BadInput(f"{name} is a scenario and not a ruleset. Name it in place of the scenario.")
    if loading.file_of(name):
        file = loading.read(path)
        base = load_ruleset(variants.base_of(file, path), path.parent, (*above, path.resolve()))
        return variants.on_top_of(base, file, path)
    data = read_by_key(path)
    if "base" not in data:
        raise BadInput(f'{path} names no base. Start it with a line such as: base = "modern"')
    refuse_untrusted(named := str(data.pop("base")), path.parent)
    base = load_ruleset(named, path.parent, (*above, path.resolve()))
    ruleset = derived(path, data, formulas.on_top_of(base, path, data))
    if (hosts := era_named(ruleset.era).hosts) and hosts.read_those_in:
        hosts.read_those_in(ruleset)
    return ruleset
