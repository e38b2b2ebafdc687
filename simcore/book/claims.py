"""Claims and target bands: comparisons of figures, judged on their intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add, mul, sub, truediv

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simcore.book import figures
from simcore.book.figures import Cells, Quotables
from simcore.engine.stats.intervals import Estimate
from simcore.engine.stats.pairing import ROUNDING
from simcore.language import parsing
from simcore.language.tree import COMPARISONS, Figure, Node, Number, Operation, leaves
from simcore.support.errors import BadInput

_ARITHMETIC = {"+": add, "-": sub, "*": mul, "/": truediv}
Mask = NDArray[np.bool_]
Values = Callable[[Figure], Estimate]


@dataclass(frozen=True)
class Test:
    text: str
    figures: list[Figure]
    tree: Node


@dataclass(frozen=True)
class Judged:
    """Of the cases that a test covers: all, those where it surely holds, and those where it surely fails."""

    cases: int
    true: int
    false: int

    @property
    def holds(self) -> bool | None:
        """A test speaks of every case, so one sure exception refutes it."""
        return False if self.false else True if 0 < self.true == self.cases else None

    def __str__(self) -> str:
        if self.cases < 2:
            return {True: "true", False: "false", None: "too close to call" if self.cases else "not applicable"}[
                self.holds
            ]
        counts = {"true": self.true, "false": self.false, "too close to call": self.cases - self.true - self.false}
        return ", ".join(f"{word} in {count}" for word, count in counts.items() if count) + f" of {self.cases} cases"


def read_test(text: str) -> Test:
    found = figures.figures_in(text)
    try:
        tree = parsing.expression(text)
        if not found or any(figure.setting for figure in found):
            raise BadInput("It needs a figure that is a number.")
        _truth(tree, lambda _: _constant(1.0))
    except BadInput as error:
        raise BadInput(
            f"'{text}' is not a test. {error} Compare figures and numbers, "
            'as in "{success host=hard} < 0.5 * {success host=easy}".'
        ) from None
    return Test(text, found, tree)


class Cases:
    """A test's figures, with their rows paired into cases."""

    def __init__(self, test: Test, quotables: Quotables) -> None:
        self.test, self.cells = test, [figures.select(figure, quotables) for figure in test.figures]
        quoted = list(zip(test.figures, self.cells, strict=True))
        _check_units(test, test.tree, {figure.text: cells.percent for figure, cells in quoted})
        frames = [_frame(figure, cells, n) for n, (figure, cells) in enumerate(quoted)]
        cases = reduce(lambda left, right: _matched(test, left, right), frames)
        self._rows = [cases[_column(n)].to_numpy(int) for n in range(len(quoted))]

    def judged(self, numbers: Sequence[Estimate] | None = None) -> Judged:
        """On the figures as they were played, or on other `numbers` for each one's rows."""
        every = zip(self.test.figures, numbers or [each.sure() for each in self.cells], self._rows, strict=True)
        values = {figure.text: Estimate(*(part[rows] for part in _picked(figure, own))) for figure, own, rows in every}
        true, false = _truth(self.test.tree, lambda figure: values[figure.text])
        allowed = np.isfinite([each.value for each in values.values()]).all(axis=0)
        return Judged(int(allowed.sum()), int((true & allowed).sum()), int((false & allowed).sum()))


def together(judged: Sequence[Judged]) -> bool | None:
    """Whether all of a claim's tests hold."""
    parts = {each.holds for each in judged}
    return False if False in parts else None if None in parts else True


def worked(test: Test, quotables: Quotables) -> str:
    """The test with each figure's value beside it."""
    return figures.replaced(test.text, lambda each: f"{each.text} [{figures.in_words(each, quotables)}]")


def _check_units(test: Test, node: Node, is_chance: dict[str, bool]) -> None:
    match node:
        case Operation("and" | "or" | "not", parts):
            for part in parts:
                _check_units(test, part, is_chance)
        case Operation(_, sides) if own := [each for each in leaves(node) if isinstance(each, Figure)]:
            is_ratio = any(isinstance(each, Operation) and each.operator == "/" for each in sides)
            for number in (each for each in sides if isinstance(each, Number) and not is_ratio):
                chances = [is_chance[each.text] for each in own]
                if all(chances) and abs(number.value) > 1 and not number.is_percentage:
                    raise BadInput(f"In '{test.text}', {number} is no chance. Write {number}%, with its sign.")
                if number.is_percentage and not any(chances):
                    raise BadInput(f"In '{test.text}', {own[0].metric} is not a chance. Leave out the % sign.")


def _column(number: int) -> str:
    return f"row {number}"


def _picked(figure: Figure, numbers: Estimate) -> Estimate:
    if not figure.pick:
        return numbers
    top = Estimate(*(np.fmax.reduce(part, keepdims=True) for part in figures.ranked(figure, numbers)))
    return figures.ranked(figure, top)


def _frame(figure: Figure, cells: Cells, number: int) -> pd.DataFrame:
    """The number of each of its rows, with the settings that tell them apart."""
    if figure.pick:
        return pd.DataFrame({_column(number): [0]})
    settings = cells.settings.astype(str).reset_index(drop=True)
    return settings.loc[:, settings.nunique() > 1].assign(**{_column(number): settings.index})


def _matched(test: Test, left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    """Like is compared with like: a setting that both figures leave open has the same value in both."""
    shared = [name for name in left.columns if name in right]
    for name in shared:
        if set(left[name]) != set(right[name]):
            raise BadInput(f"In '{test.text}', two figures have different lists of {name}. Give one a single value.")
    return left.merge(right, on=shared) if shared else left.merge(right, how="cross")


def _truth(node: Node, values: Values) -> tuple[Mask, Mask]:
    """The cases in which it surely holds, and those in which it surely fails."""
    match node:
        case Operation("not", (inner,)):
            true, false = _truth(inner, values)
            return false, true
        case Operation("and" | "or" as joiner, (left, right)):
            (true, false), (also_true, also_false) = _truth(left, values), _truth(right, values)
            return (true & also_true, false | also_false) if joiner == "and" else (true | also_true, false & also_false)
        case Operation("=", sides):
            return _truth(Operation("and", (Operation(">=", sides), Operation("<=", sides))), values)
        case Operation("!=", sides):
            return _truth(Operation("not", (Operation("=", sides),)), values)
        case Operation(comparison, sides) if comparison in COMPARISONS:
            _, low, high = _value(Operation("-", sides if comparison[0] == ">" else sides[::-1]), values)
            # Two exact figures that are equal may come out a hair apart.
            return (low >= -ROUNDING, high < -ROUNDING) if "=" in comparison else (low > ROUNDING, high <= ROUNDING)
    raise BadInput("It compares nothing.")


def _constant(number: float) -> Estimate:
    return Estimate(*np.full((3, 1), number))


def _value(node: Node, values: Values) -> Estimate:
    """Interval arithmetic, which holds however the figures' errors go together."""
    match node:
        case Number(number):
            return _constant(float(number))
        case Figure():
            return values(node)
        case Operation("abs", (inner,)):
            return figures.magnitude(_value(inner, values))
        case Operation(operator, (left, right)) if operator in _ARITHMETIC:
            apply, ours, theirs = _ARITHMETIC[operator], _value(left, values), _value(right, values)
            # Two open ends, or an open end times 0, make no number. The other corners and the value bound the result.
            with np.errstate(invalid="ignore", divide="ignore"):
                value = apply(ours.value, theirs.value)
                corners = [value, *(apply(one, other) for one in ours[1:] for other in theirs[1:])]
            boundless = (operator == "/") & (theirs.low <= 0) & (theirs.high >= 0)
            low, high = np.fmin.reduce(corners), np.fmax.reduce(corners)
            return Estimate(value, np.where(boundless, -np.inf, low), np.where(boundless, np.inf, high))
    raise BadInput("Only numbers and figures in braces can be added up or compared.")
