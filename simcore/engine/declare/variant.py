"""What designers' files add to a ruleset: house rules, in formulas or in Python, and kinds of IC."""

import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import count, groupby
from operator import or_
from typing import Any, Generic, NamedTuple, TypeVar

from simcore.engine.declare.in_force import Facts
from simcore.engine.declare.replacements import (
    TURN,
    Answer,
    HouseRule,
    Replaceable,
    Replacement,
    declared_in,
    in_simcore,
)
from simcore.engine.declare.seams import Hook, Seam
from simcore.support.errors import BadInput

MOST_HOUSE_RULES = 62
Thing = TypeVar("Thing")


class NewKind(NamedTuple):
    code: int
    name: str
    module: str
    """Of its description's class, which tells its era."""


@dataclass(frozen=True, eq=False)
class VariantFile:
    name: str
    digest: str
    house_rules: tuple[HouseRule, ...]
    kinds: tuple[NewKind, ...] = ()
    program: Any = None
    """For a file of formulas: their steps, and those of all its bases."""


@dataclass(frozen=True)
class Variant:
    files: tuple[VariantFile, ...] = ()
    """Each builds on those before it."""

    def __bool__(self) -> bool:
        return bool(self.files)

    @property
    def house_rules(self) -> tuple[HouseRule, ...]:
        return tuple(each for file in self.files for each in file.house_rules)

    @property
    def in_python(self) -> list[Replacement]:
        return [each for each in self.house_rules if isinstance(each, Replacement)]

    @property
    def program(self) -> Any:
        return next((file.program for file in reversed(self.files) if file.program), None)

    def check_size(self, file: object) -> None:
        """Each house rule takes a bit of one word. `file` is the last of them, for the message."""
        if len(self.house_rules) > MOST_HOUSE_RULES:
            raise BadInput(f"{file} and its bases have over {MOST_HOUSE_RULES} house rules, the limit.")

    def bit_of(self, rule: HouseRule) -> int:
        """The one that notes that it has come up. Python's count up, since a kernel has theirs written in."""
        if isinstance(rule, Replacement):
            return self.in_python.index(rule)
        return (
            MOST_HOUSE_RULES - 1 - [each for each in self.house_rules if not isinstance(each, Replacement)].index(rule)
        )

    def layers(self) -> list[dict[Any, int]]:
        """The formulas of files that follow each other, each with its bit."""
        runs = (files for has_formulas, files in self._runs() if has_formulas)
        return [{each: self.bit_of(each) for file in files for each in file.house_rules} for files in runs]

    def answers(self, of_layer: Callable[[int], Sequence[Answer]] | None = None) -> tuple[Answer, ...]:
        """In order. `of_layer` may give those of each layer of formulas."""
        found, layers = list[Answer](), count()
        for has_formulas, files in self._runs():
            if has_formulas:
                found += (of_layer or self.program.answers.__getitem__)(next(layers))
            else:
                found += [each for file in files for each in file.house_rules if isinstance(each, Replacement)]
        return tuple(found)

    def _runs(self) -> Iterator[tuple[bool, Iterator[VariantFile]]]:
        return groupby(self.files, lambda file: bool(file.program))

    @cached_property
    def facts(self) -> Facts:
        def bits(places: Iterator[int]) -> int:
            return reduce(or_, (1 << place for place in places), 0)

        replacing = [each for each in self.house_rules if isinstance(each.rule, Seam | Hook)]
        needs_turn = any(each.takes(TURN) and TURN not in each.rule.parameters for each in replacing)
        return Facts(
            bits(each.rule.number for each in replacing),
            bits(each.rule.number for each in replacing if any(map(each.takes, each.rule.extras))),
            bits(int(each.kind) for each in self.at_moments) | needs_turn,  # The first moment tells them the turn.
        )

    @property
    def at_moments(self) -> list[HouseRule]:
        return [each for each in self.house_rules if not isinstance(each.rule, Seam | Hook)]

    @property
    def has_hooks(self) -> bool:
        return any(isinstance(each.rule, Hook) for each in self.house_rules)

    def sets(self, *names: str) -> bool:
        """Whether a rule at some moment may change any of these parts of a trial's state."""
        return any(not each.sets.isdisjoint(names) for each in self.at_moments)

    @property
    def kinds(self) -> dict[int, str]:
        return {each.code: each.name for file in self.files for each in file.kinds}

    def records(self, base: type) -> list[Any]:
        """The classes of this sort that the designer has declared and uses."""
        own = (kind for each in self.in_python for kind in each.own.values())
        return list(dict.fromkeys(kind for kind in own if issubclass(kind, base)))

    def may_read(self, path: str) -> bool:
        """A setting, by its last name. Only hooks see the settings: a rule has just `rules`, and its own numbers."""
        name, is_ruling = path.rpartition(".")[2], path.startswith("rules.")
        return any(name in each.mentions for each in self.house_rules if is_ruling or isinstance(each.rule, Hook))

    def lost(self) -> Iterator[tuple[str, str]]:
        """Each ruling or number that only a replaced rule read, with that rule's name."""
        for rule in dict.fromkeys(each.rule for each in self.house_rules):
            yield from ((path, rule.name) for path in getattr(rule, "uses", ()) if not self.may_read(path))

    def reads(self, rule: Replaceable, name: str) -> bool:
        return any(name in each.mentions for each in self.house_rules if each.rule is rule)


class Kinds(Generic[Thing]):
    """Kinds of IC, by a number for kernels that depends neither on what else there is, nor on the order of imports."""

    def __init__(self) -> None:
        self._built_in: dict[int, Thing] = {}
        self._all: dict[int, Thing] = {}

    def declare(self, name: str, thing: Thing) -> int:
        """For the function that a rule's file calls to declare one."""
        module = sys._getframe(2).f_globals
        if in_simcore(module):
            self._built_in[code := zlib.crc32(name.encode())] = thing
        else:  # Two designers may mean different things by one name.
            code = zlib.crc32(repr(thing).encode())
            declared_in(module).append(NewKind(code, name, type(thing).__module__))
        self._all[code] = thing
        return code

    def __getitem__(self, code: int) -> Thing:
        return self._all[code]

    def under(self, variant: Variant) -> dict[int, Thing]:
        """Those that a ruleset can name."""
        return self._built_in | {code: self._all[code] for code in variant.kinds}
