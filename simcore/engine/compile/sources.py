"""A scenario's kernel before it is compiled, in the pieces that are compiled one by one."""

import ast
import hashlib
import inspect
import pickle
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from simcore.dice import Dice, compiled
from simcore.dice.memory import Primitive
from simcore.engine.compile import kernels, manifest, translate
from simcore.engine.compile.blocks import VariantBlock
from simcore.engine.compile.definitions import Place
from simcore.engine.compile.formula_calls import no_dice
from simcore.engine.compile.seams import OpenSeams, Seams, VariantSeams
from simcore.engine.compile.writing import BLOCK, FunctionWriter
from simcore.engine.declare.records import dtype, offset
from simcore.engine.declare.replacements import Replaceable
from simcore.engine.declare.scenario import Core, Scenario
from simcore.support.remembering import remembered

_PACKAGE = Path(__file__).parents[2]
# What shapes a kernel's code or its results without being translated into it.
_SHAPING = ["dice/odds", "dice/system", "dice/tables", "engine/run/chunks"]
_SHAPING += [f"engine/compile/{name}" for name in ("compiler", "linking", "machine", "pipeline", "record_pointers")]
MACHINERY = hashlib.sha256(
    b"".join((_PACKAGE / f"{name}.py").read_text(encoding="utf-8").encode() for name in _SHAPING)
).hexdigest()


@dataclass(frozen=True)
class KernelSource:
    """It holds nothing of the user's modules, so it can go to any worker."""

    digest: str
    machinery: str
    program: bytes
    places: tuple[Place, ...]
    """The lines of a user's rule at which it can fail. A built-in one has none."""
    parts: "tuple[KernelSource, ...]" = ()
    """The kernels that it calls by their `symbol`. Each follows those that it calls itself."""
    variant: "VariantSource | None" = None
    reached: tuple[int, ...] = ()
    """The number of each rule at which a variant can step in."""
    built: manifest.Built | None = None
    """In place of a `program`, where it was compiled beforehand."""

    def symbol(self, entry: int) -> str:
        return f"simcore_{self.digest}_{entry}"

    @property
    def with_variant(self) -> "list[KernelSource]":
        """The last has all the places."""
        return [self, self.variant.source] if self.variant else [self]


class VariantSource(NamedTuple):
    """A variant's replacements, as a small kernel of their own. So an edit does not compile the scenario again."""

    source: KernelSource
    block: VariantBlock


class _Parts(NamedTuple):
    sources: tuple[KernelSource, ...]
    stand_ins: Mapping[Any, Any]
    reached: Mapping[Replaceable, None]


@lru_cache(maxsize=256)
def source_of(scenario: Scenario, exact: bool) -> KernelSource:
    """The enumerating kernel's source, or the sampling one's."""
    if listed := manifest.entry_for(scenario, exact):
        source, own = (
            replace(_built(listed.kernel), reached=tuple(listed.reached)),
            listed.variant and _built(listed.variant),
        )
    elif _is_built_in(scenario):
        source, own = remembered(manifest.key_of(scenario, exact), partial(_translated, scenario, exact))
    else:
        source, own = _translated(scenario, exact)
    if not (own and _steps_in(scenario, source.reached)):
        return source
    return replace(source, variant=VariantSource(own, VariantSeams(scenario.settings, ()).block()))


def _translated(scenario: Scenario, exact: bool) -> tuple[KernelSource, KernelSource | None]:
    """The scenario's kernel, and its variant's if it may have one."""
    metrics = tuple((field.low, field.type is bool) for field in scenario.outcome.fields.values())
    flags = tuple(at for at, (low, is_flag) in enumerate(metrics) if is_flag and low == 0)
    numbers = tuple(at for at in range(len(metrics)) if at not in flags)
    details = max(scenario.outcome.detail_words().values(), default=-1) + 1
    variant, core, counts_rolls = scenario.variant, scenario.core, scenario.counts_rolls
    is_checked = variant.has_hooks  # A hook can write anything into a run.
    if core and not _starts_with(scenario.settings, core.settings):
        raise TypeError(f"The settings of {scenario.name} must only add to those of its core.")
    parts = (
        _parts_of(core, exact, is_checked, bool(variant.house_rules))
        if core
        else _Parts((), _dice(exact, counts_rolls), {})
    )
    seams = OpenSeams(parts.reached) if variant.house_rules else Seams()
    fastest = scenario.fast_when + scenario.fastest_when if scenario.fastest_when else ()
    program = translate.translate(
        [kernels.walk_paths if exact else kernels.sample_trials],
        {
            **dict(scenario.stand_ins),
            **parts.stand_ins,
            kernels.forget: seams.forget,
            kernels.play: scenario.play,
            kernels.new_settings: scenario.settings,
            kernels.new_outcome: scenario.outcome,
            kernels.pin_fast: _pin(scenario.settings, scenario.fast_when),
            kernels.pin_fastest: _pin(scenario.settings, fastest),
            kernels.values_of: Primitive("metric_values", metrics),
            kernels.details_of: Primitive("words_of", (len(metrics), details) if details else (0, 1)),
            kernels.bits_of_numbers: Primitive("any_bits", flags),
            kernels.add_numbers_to_bins: Primitive("add_to_bins", flags),
            kernels.add_flags_to_bins: Primitive("add_flags_to_bins", numbers),
        },
        seams,
        is_checked=is_checked,
    )
    reached = tuple(each.number for each in getattr(seams, "reached", ()))
    source = replace(_source(program), parts=parts.sources, reached=reached)
    if not (isinstance(seams, OpenSeams) and (_is_built_in(scenario) or _steps_in(scenario, reached))):
        return source, None
    inside = VariantSeams.of(scenario.settings, seams.reached)
    entry = inside.entry(seams.reached, _dice_record(exact))
    stand_ins = _dice(exact, counts_rolls) | {no_dice: Primitive("record_at", (_dice_record(exact),))}
    return source, _source(translate.translate([entry], stand_ins, inside, program.places))


def _is_built_in(scenario: Scenario) -> bool:
    """Whether all its code is simcore's own, just as an era declares it. Formulas are only data."""
    declared, module = getattr(scenario.play, "scenario", None), scenario.play.__module__
    is_ours = fnmatchcase(module, "simcore.*.scenarios.*")
    if not (declared and is_ours and all(each.program for each in scenario.variant.files)):
        return False
    declared = declared.under(scenario.variant)
    return scenario in (declared, declared.with_shortcut())


def _steps_in(scenario: Scenario, reached: Collection[int]) -> bool:
    return any(each.rule.number in reached for each in scenario.variant.house_rules)


def _built(built: manifest.Built) -> KernelSource:
    return KernelSource(built.digest, MACHINERY, b"", tuple(Place(*each) for each in built.places), built=built)


def _pin(settings: type, values: tuple[tuple[str, int], ...]) -> Primitive:
    return Primitive("pin", tuple((offset(settings, path), value) for path, value in values))


def _dice(exact: bool, counts_rolls: bool) -> dict[Any, Any]:
    draws = {Dice.draw: compiled.walk, Dice.enough: compiled.note_enough} if exact else {Dice.draw: compiled.sample}
    return (
        draws if counts_rolls else draws | {Dice.count: compiled.uncounted, compiled.forget_rolls: compiled.untouched}
    )


def _dice_record(exact: bool) -> Any:
    return compiled.ENUMERATING if exact else compiled.SAMPLING


def _source(program: translate.KernelProgram) -> KernelSource:
    return KernelSource(program.digest(), MACHINERY, pickle.dumps(program), tuple(program.places))


def _starts_with(settings: type, first: type) -> bool:
    return dtype(settings).descr[: len(dtype(first).descr)] == dtype(first).descr


@lru_cache(maxsize=16)
def _parts_of(core: Core, exact: bool, is_checked: bool, is_open: bool) -> _Parts:
    sources, stand_ins, seams = [], _dice(exact, counts_rolls=True), OpenSeams({}) if is_open else Seams()
    actual = {**dict.fromkeys(core.plain_settings.__mro__, core.settings), Dice: _dice_record(exact)}
    for part in core.parts:
        functions = list(dict.fromkeys(each for rule in part for each in getattr(rule, "cases", {0: rule}).values()))
        signatures = [inspect.get_annotations(each, eval_str=True) for each in functions]
        results = [each.pop("return") for each in signatures]
        entries = []
        for function, kinds, result in zip(functions, signatures, results, strict=True):
            entry = FunctionWriter(BLOCK, *kinds)
            call = entry.call(function, *entry.read((actual.get(kind, kind) for kind in kinds.values()), iter(kinds)))
            entry.lines += [f"return int({call})"] if result else [call, "return 0"]
            entries.append(entry.done())
        program = translate.translate(entries, stand_ins, seams, is_checked=is_checked)
        sources.append(_source(replace(program, is_part=True)))
        for number, function in enumerate(functions):
            caller = FunctionWriter(*signatures[number])
            call = caller.call(Primitive("call_part", (sources[-1].symbol(number),)), caller.arguments(BLOCK))
            caller.lines.append({None: call, bool: f"return {call} != 0"}.get(results[number], f"return {call}"))
            stand_ins = stand_ins | {function: caller.done()}
    return _Parts(tuple(sources), stand_ins, getattr(seams, "reached", {}))


def contents_of(source: KernelSource) -> tuple[frozenset[str], frozenset[str]]:
    """With its parts: the name of each function and field that it has, and of each part of `now`."""
    if source.built:
        return frozenset(source.built.names), frozenset(source.built.shown)
    programs = (pickle.loads(each.program) for each in (*source.parts, source))
    functions = {name: tree for each in programs for name, (tree, _) in each.functions.items()}
    fields = [node for tree in functions.values() for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    names = frozenset(each.attr for each in fields) | {name.rsplit("_", 2)[0] for name in functions}
    return names, frozenset(each.attr for each in fields if getattr(each.value, "id", "") == "now")


@lru_cache(maxsize=256)
def shown_at_moments(scenario: Scenario) -> frozenset[str]:
    """The parts of `now` that a scenario's own rules fill in for house rules."""
    return contents_of(source_of(scenario, False))[1]


@lru_cache(maxsize=256)
def names_in(scenario: Scenario) -> frozenset[str]:
    """Of every function that a scenario's kernel could call, and every field that it could read."""
    return frozenset(name for each in source_of(scenario, False).with_variant for name in contents_of(each)[0])
