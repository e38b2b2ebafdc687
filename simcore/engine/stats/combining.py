"""A metric that combines others, such as 'success and not traced', as steps that a kernel can count."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from simcore.engine.compile.kernels import AT_LEAST_0, COUNTED, IS_0, SIZE
from simcore.engine.declare.binding import NO, YES
from simcore.engine.declare.fields import Choice
from simcore.engine.declare.records import Outcome, is_a
from simcore.engine.run.formulas import Formula, Step
from simcore.language.tree import COMPARISONS, Name, Node, Number, Operation
from simcore.support.errors import BadInput, unknown
from simcore.support.files import key, word

MOST_WEIGHT = 4_000_000
"""Of all the terms of a sum, as whole numbers. It keeps the sum inside 64 bits."""


@dataclass(frozen=True)
class _Sum:
    """Metrics and steps, each with its weight, and a constant."""

    terms: tuple[tuple[str | int, Fraction], ...] = ()
    constant: Fraction = Fraction()
    is_condition: bool = False

    def times(self, factor: Fraction | int) -> "_Sum":
        return _Sum(tuple((part, weight * factor) for part, weight in self.terms), self.constant * factor)

    def plus(self, other: "_Sum | int") -> "_Sum":
        other = _Sum(constant=Fraction(other)) if isinstance(other, int) else other
        return _Sum(self.terms + other.terms, self.constant + other.constant)

    def opposite(self) -> "_Sum":
        turned = self.times(-1).plus(1)
        return _Sum(turned.terms, turned.constant, is_condition=True)


class Combination(NamedTuple):
    formula: Formula
    scale: int
    """The formula is in whole numbers, this many times too large."""
    least: float
    most: float
    of_chances: bool
    """It adds up nothing but yes-or-no metrics."""
    named: tuple[str, ...]
    """The plain metrics that it is made of, apart from its condition."""


def words_of(outcome: type[Outcome]) -> dict[str, dict[str, int]]:
    """For each metric that is one of some words, their numbers."""
    choices = {name: field.type for name, field in outcome.fields.items() if is_a(field.type, Choice)}
    return {name: {str(member): int(member) for member in kind} for name, kind in choices.items()}


def names_of(outcome: type[Outcome]) -> list[str]:
    return [*outcome.fields, *(each for own in words_of(outcome).values() for each in own), *outcome.details]


def owner_of(outcome: type[Outcome], name: str) -> str:
    """The metric of this name, or the one that has this word."""
    if key(name) in outcome.every_metric():
        return key(name)
    owners = [metric for metric, words in words_of(outcome).items() if word(name) in words]
    if len(owners) > 1:
        raise BadInput(f"Say which {word(name)} is meant: {' or '.join(f'{each}={word(name)}' for each in owners)}.")
    if not owners:
        raise unknown("metric", name, names_of(outcome) if len(names_of(outcome)) < 40 else outcome.fields)
    return owners[0]


def combination(outcome: type[Outcome], name: str, value: Node, condition: Node | None, is_mean: bool) -> Combination:
    """`value` counts in the trials that meet the `condition`."""
    return _Steps(outcome).whole(name, value, condition, is_mean)


class _Steps:
    def __init__(self, outcome: type[Outcome]) -> None:
        self._outcome, self._fields, self._words = outcome, outcome.every_metric(), words_of(outcome)
        self._steps: list[Step] = []
        self._sizes: dict[str | int, int] = {}
        """For each step that is a number and no condition, how many times a metric's size it can be."""
        self._named: list[str] = []
        self._gates: list[_Sum] = []
        """The conditions under which it counts."""

    def whole(self, name: str, node: Node, condition: Node | None, is_mean: bool) -> Combination:
        value, only_if = self._sum(node), None
        named = tuple(self._named)
        if condition is not None:
            self._gates.append(self._condition(condition, "if"))
        if self._gates:
            self._step(AT_LEAST_0, reduce(_Sum.plus, self._gates).plus(-len(self._gates)))
            only_if = len(self._steps) - 1
        if not value.terms:
            raise BadInput("It names no metric.")
        scale = self._step(COUNTED, value)
        formula = Formula(name, tuple(self._steps), only_if, value.is_condition and is_mean)
        of_chances = not any(self._is_number(part) for part, _ in value.terms)
        return Combination(formula, scale, self._least(value), -self._least(value.times(-1)), of_chances, named)

    def _sum(self, node: Node) -> _Sum:
        match node:
            case Number(value):
                return _Sum(constant=value)
            case Name(name):
                return self._named_by(name)
            case Operation("and" | "or" as joiner, (left, right)):
                both = self._condition(left, joiner).plus(self._condition(right, joiner))
                return self._test(AT_LEAST_0, both.plus(-2 if joiner == "and" else -1))
            case Operation("not", (inner,)):
                return self._condition(inner, "not").opposite()
            case Operation("+" | "-" as sign, (left, right)):
                return self._sum(left).plus(self._sum(right).times(1 if sign == "+" else -1))
            case Operation("*" | "/" as operator, (left, right)):
                return _product(self._sum(left), operator, self._sum(right))
            case Operation("abs", (inner,)):
                return self._size(self._sum(inner))
            case Operation(comparison, (left, right)) if comparison in COMPARISONS:
                return self._compared(self._gap(left, right), comparison)
            case Operation("if"):
                raise BadInput("'if' goes last, outside any brackets.")
            case Operation(statistic):
                raise BadInput(f"Put brackets around all that {statistic} is of, and write it last.")
        raise BadInput("A figure in braces belongs in a report's finding or claim.")

    def _named_by(self, name: str) -> _Sum:
        owner = owner_of(self._outcome, name)
        if owner == key(name) and owner in self._words:
            raise BadInput(f"{name} is one of some words. Name one, as in {name}={next(iter(self._words[owner]))}.")
        self._named.append(name)
        if owner == key(name):
            return self._metric(owner)
        return self._compared(self._metric(owner).plus(-self._words[owner][word(name)]), "=")

    def _gap(self, left: Node, right: Node) -> _Sum:
        if isinstance(left, Name) and (words := self._words.get(key(left.text))):
            shown = right.text if isinstance(right, Name) else str(right)
            if word(shown) not in words:
                raise unknown(f"value of {key(left.text)}", shown, words)
            self._named.append(f"{key(left.text)}={word(shown)}")
            return self._metric(key(left.text)).plus(-words[word(shown)])
        ours = self._sum(left)
        if ours.is_condition and isinstance(right, Name) and word(right.text) in YES + NO:
            return ours.plus(-(word(right.text) in YES))
        theirs = self._sum(right)
        for end, other in ((left, theirs), (right, ours)):
            if isinstance(end, Number) and (end.is_percentage or (other.is_condition and end.value.denominator > 1)):
                raise BadInput(f"A metric speaks of one trial, and {end} of many. A chance to aim for is a target.")
        return ours.plus(theirs.times(-1))

    def _metric(self, name: str) -> _Sum:
        if detail := self._outcome.details.get(name):
            if detail.only_if and detail.only_if[1] > 1:
                self._gates.append(self._test(AT_LEAST_0, self._metric(detail.only_if[0]).plus(-detail.only_if[1])))
            return _Sum(((name, Fraction(1, detail.per)),))
        return _Sum(((name, Fraction(1)),), is_condition=self._fields[name].type is bool)

    def _condition(self, node: Node, joiner: str) -> _Sum:
        if not (value := self._sum(node)).is_condition:
            raise BadInput(f"'{joiner}' takes a yes or no. Compare a number first, as in tally>=8.")
        return value

    def _compared(self, gap: _Sum, comparison: str) -> _Sum:
        if comparison in ("=", "!="):
            met = self._test(IS_0, gap)
        else:
            met = self._test(AT_LEAST_0, gap if comparison in (">=", "<") else gap.times(-1))
        return met.opposite() if comparison in ("<", ">", "!=") else met

    def _test(self, then: int, value: _Sum) -> _Sum:
        self._step(then, value)
        return _Sum(((len(self._steps) - 1, Fraction(1)),), is_condition=True)

    def _size(self, value: _Sum) -> _Sum:
        scale = self._step(SIZE, value)
        self._sizes[len(self._steps) - 1] = self._weight(self._steps[-1].terms) + 1
        return _Sum(((len(self._steps) - 1, Fraction(1, scale)),))

    def _step(self, then: int, value: _Sum) -> int:
        """Adds a step, in whole numbers, and returns what it was multiplied by for that."""
        scale = math.lcm(value.constant.denominator, *(weight.denominator for _, weight in value.terms))
        terms = tuple((part, int(weight * scale)) for part, weight in value.terms)
        if self._weight(terms) > MOST_WEIGHT or abs(value.constant * scale) > 2**40:
            raise BadInput("Its numbers are too large, or have too many decimals. Round them.")
        self._steps.append(Step(then, int(value.constant * scale), terms))
        return scale

    def _weight(self, terms: tuple[tuple[str | int, int], ...]) -> int:
        return sum(abs(weight) * self._sizes.get(part, 1) for part, weight in terms)

    def _least(self, value: _Sum) -> float:
        least = float(value.constant)
        for part, weight in value.terms:
            low = self._fields[part].low if isinstance(part, str) else 0
            ends = (low, math.inf) if self._is_number(part) else (0, 1)
            least += min(float(weight) * end for end in ends) if weight else 0
        return least

    def _is_number(self, part: str | int) -> bool:
        return self._fields[part].type is int if isinstance(part, str) else part in self._sizes


def _product(left: _Sum, operator: str, right: _Sum) -> _Sum:
    if operator == "*" and not left.terms:
        left, right = right, left
    if right.terms or (operator == "/" and not right.constant):
        raise BadInput("A metric can be multiplied by a number, or divided by one other than 0, and no more.")
    return left.times(right.constant if operator == "*" else 1 / right.constant)
