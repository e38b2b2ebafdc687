"""A designer's Python file: loads it afresh after every edit, and turns its mistakes into a file and a line."""

import ast
import builtins
import hashlib
import linecache
import re
import sys
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType
from typing import Any

from simcore.engine.compile.definitions import Place
from simcore.engine.compile.vetting import declarations
from simcore.engine.declare.origin import Origin
from simcore.engine.declare.records import Misdeclared, Outcome, Settings, is_a
from simcore.engine.declare.replacements import declared_in
from simcore.engine.declare.ruleset import built_in_names
from simcore.engine.declare.scenario import Scenario
from simcore.support.errors import BadInput, unknown
from simcore.support.files import read_text, word

_NAME = re.compile(r"(.+\.py)(?::([\w-]+))?", re.IGNORECASE)
_RANDOM = {"random", "secrets", "urandom", "uuid", "rvs", "default_rng"}

_loaded: dict[Path, "LoadedFile"] = {}
_files: set[str] = set()
_allowed = ContextVar[Collection[Path] | None]("allowed", default=None)


@contextmanager
def running_only(files: Collection[Path]) -> Iterator[None]:
    """Meanwhile no Python is loaded but these files, by resolved path, and what they import."""
    outer = _allowed.set(files)
    try:
        yield
    finally:
        _allowed.reset(outer)


def file_of(name: object) -> str | None:
    """The file in 'my_rule.py' or 'my_rule.py:scenario', or None if the name is not a house rule's."""
    match = _NAME.fullmatch(str(name).strip())
    return match[1] if match else None


def read(path: Path) -> "LoadedFile":
    path = path.resolve()
    if (allowed := _allowed.get()) is not None and path not in allowed:
        raise BadInput(f"{path.name} is Python, which runs only if simcore is started with --trust and its name.")
    if path not in _loaded or _loaded[path].is_stale():
        _loaded[path] = LoadedFile(path)
    return _loaded[path]


def load(name: object, folder: Path) -> Scenario:
    file = str(file_of(name))
    loaded, wanted = read(folder / file), str(name).strip()[len(file) + 1 :]
    found = loaded.scenarios
    if loaded.declared and not found:
        raise BadInput(f"{file} is a ruleset and not a scenario. Name a scenario, and add --rules {file}.")
    if not found:
        raise BadInput(f'{file} has no scenario. Put @scenario(rules="modern") above the function that plays a trial.')
    if loaded.declared:
        raise BadInput(f"{file} has a scenario, and also replaces rules or adds IC. Move those to a file for --rules.")
    if not wanted and len(found) > 1:
        raise BadInput(f"{file} has several scenarios. Name one: {' or '.join(f'{file}:{each}' for each in found)}.")
    if wanted and word(wanted) not in found:
        raise unknown(f"scenario in {file}", wanted, found)
    chosen = found[word(wanted)] if wanted else next(iter(found.values()))
    vars(chosen.play)["origin"] = Origin(str(name).strip(), loaded.digest)
    return chosen


class LoadedFile:
    """A file as it was when read, with the user's modules that it imports. Python's own import would keep old ones."""

    def __init__(self, path: Path) -> None:
        self.texts: dict[Path, str] = {}
        self._modules: dict[Path, ModuleType] = {}
        self._folders: dict[Path, ModuleType] = {}
        self._folder = path.parent
        self.names = vars(self._module(path))
        self.declared = [each for module in reversed(self._modules.values()) for each in declared_in(vars(module))]
        """Its replacements and kinds of IC, after those of what it imports."""
        declared = (getattr(value, "scenario", None) for value in self.names.values())
        self.scenarios = {
            each.name: _checked(each)
            for each in declared
            if isinstance(each, Scenario) and each.play.__code__.co_filename == str(path)
        }
        self.digest = hashlib.sha256("\0".join(self.texts.values()).encode()).hexdigest()

    def is_stale(self) -> bool:
        return any(not path.is_file() or read_text(path) != text for path, text in self.texts.items())

    def _module(self, path: Path) -> ModuleType:
        if path not in self._modules:
            text = self.texts[path] = read_text(path)
            _files.add(str(path))
            # The compiler reads a rule's source from here. Without a time, the entry is never refreshed from disk.
            linecache.cache[str(path)] = len(text), None, f"{text}\n".splitlines(keepends=True), str(path)
            tree = ast.parse(text, str(path))
            _refuse_other_chance(tree, path)
            module = self._modules[path] = ModuleType(f"simcore_house_rule_{self._dotted(path)}")
            vars(module).update(__file__=str(path), __builtins__=vars(builtins) | {"__import__": self._import})
            sys.modules[module.__name__] = module
            exec(compile(tree, str(path), "exec"), vars(module))
        return self._modules[path]

    def _dotted(self, path: Path) -> str:
        inside = path.relative_to(self._folder) if path.is_relative_to(self._folder) else Path(path.name)
        return "__".join(inside.with_suffix("").parts)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, names: Any = (), level: int = 0
    ) -> ModuleType:
        """Takes the arguments of `__import__`."""
        parts = [part for part in name.split(".") if part]
        if level:
            folders = [Path(globals["__file__"]).parents[level - 1]]
        elif parts[0] == "simcore" or parts[0] in sys.stdlib_module_names:
            folders = []
        else:  # A notebook also finds what is in its own folder.
            folders = [self._folder, *(Path.cwd() for each in sys.path if Path(each).resolve() == Path.cwd())]
        for folder in folders:
            inside = [each for each in names or () if _source(folder.joinpath(*parts, each))]
            if inside or _source(folder.joinpath(*parts)):
                found = [self._package(folder, [*parts, each]) for each in inside] or [self._package(folder, parts)]
                return found[0][len(parts) if names else 1]
        return builtins.__import__(name, globals, locals, names, level)

    def _package(self, folder: Path, parts: list[str]) -> list[ModuleType]:
        """The modules from a folder down to one inside it, each an attribute of the one before."""
        chain = [self._folders.setdefault(folder, ModuleType(folder.name))]
        for part in parts:
            folder /= part
            source = _source(folder)
            chain.append(self._module(source) if source else self._folders.setdefault(folder, ModuleType(part)))
            vars(chain[-2]).setdefault(part, chain[-1])
        return chain


def _source(place: Path) -> Path | None:
    return next(filter(Path.is_file, [place / "__init__.py", place.with_name(f"{place.name}.py")]), None)


def _refuse_other_chance(tree: ast.Module, path: Path) -> None:
    for node in ast.walk(tree):
        match node:
            case ast.alias(name=name) | ast.ImportFrom(module=str(name)) | ast.Attribute(attr=name):
                if _RANDOM & set(name.split(".")):
                    raise Place(str(path), node.lineno).refusal(
                        f"Roll with the rule's dice, such as dice.total(1, 20), and not with '{name}'. "
                        "Seeds, replays and exact odds see only those."
                    )


def _checked(scenario: Scenario) -> Scenario:
    place = Place.of(scenario.play)
    if not (is_a(scenario.settings, Settings) and is_a(scenario.outcome, Outcome) and scenario.outcome.fields):
        raise place.refusal("Write it as (p: YourSettings, dice: Dice, out: YourOutcome), with at least one metric.")
    if word(scenario.default_rules) not in built_in_names():
        raise place.refusal(str(unknown("built-in ruleset", scenario.default_rules, built_in_names())))
    declarations.check(scenario.settings)
    declarations.check(scenario.outcome)
    return scenario


@contextmanager
def explained() -> Iterator[None]:
    """Reports an error that comes from a user's file as BadInput. Any other is simcore's own, and goes on."""
    try:
        yield
    except BadInput:
        raise
    except Exception as error:
        lines = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        lines += [(str(error.filename), error.lineno)] if isinstance(error, SyntaxError) else []
        if not (own := [Place(file, line or 1) for file, line in lines if file in _files]):
            raise
        raise own[-1].refusal(_in_words(error)) from None


def _in_words(error: Exception) -> str:
    if isinstance(error, AttributeError) and hasattr(error.obj, "fields"):
        return str(unknown("name", error.name, [name for name in dir(error.obj) if not name.startswith("_")]))
    if isinstance(error, Misdeclared):
        return str(error)
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
