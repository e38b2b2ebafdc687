"""What a designer wants of a measure: success>=70%, 40% < success < 60%, or success=70% for the nearest."""

import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.engine.declare.records import Outcome
from simcore.engine.stats.intervals import Estimate, Floats
from simcore.engine.stats.metrics import Measure, one_measure
from simcore.engine.stats.pairing import ROUNDING
from simcore.language import parsing
from simcore.language.tree import MIRRORED, Bound
from simcore.support.errors import BadInput, about, ambiguous, blaming


@dataclass(frozen=True, eq=False)
class Target:
    """A measure between two ends, which may differ from cell to cell. An end that is not wanted is infinite."""

    text: str
    measure: Measure
    low: Any = -math.inf
    high: Any = math.inf
    doubt: Any = 0.0
    """Of the ends themselves, where they are other odds that were simulated."""

    def __str__(self) -> str:
        return self.text

    @property
    def is_point(self) -> bool:
        """It names a value to come near, and not a side to be on."""
        return bool(np.all(self.low == self.high))

    @property
    def ends(self) -> list[float]:
        return [end for end in dict.fromkeys([self.low, self.high]) if math.isfinite(end)]

    @property
    def scale(self) -> float:
        """What a miss is measured against, to set it beside another target's: certainty, or the bound itself."""
        return 1 if self.measure.is_probability else round(abs(self.ends[-1]), 9) or 1

    def only_in(self, cells: NDArray[np.bool_]) -> "Target":
        return replace(self, low=np.where(cells, self.low, -np.inf), high=np.where(cells, self.high, np.inf))

    def slack(self, value: Floats) -> Floats:
        """How far a value is inside. A point has no inside, so this is 0 at best."""
        with np.errstate(invalid="ignore"):  # An open end of an interval may meet an open end of the target.
            return np.fmin(value - self.low, self.high - value)

    def met_by(self, value: Floats) -> NDArray[np.bool_]:
        return (value >= self.low) & (value <= self.high)

    def surely_met(self, estimate: Estimate) -> NDArray[np.bool_]:
        return self.met_by(estimate.low) & self.met_by(estimate.high)

    def surely_missed(self, estimate: Estimate) -> NDArray[np.bool_]:
        return (estimate.high < self.low) | (estimate.low > self.high)


def target_of(measure: Measure, bounds: Sequence[Bound]) -> Target:
    ends, texts = {">": -math.inf, "<": math.inf}, []
    for comparison, number in bounds:
        if abs(number.value) > sys.float_info.max:
            raise BadInput("That number is too large.")
        value = float(number.value)
        if measure.is_probability and not 0 <= value <= 1:
            raise BadInput(f"{number} is no chance. Write one from 0% to 100%, with its sign.")
        if number.is_percentage and not (measure.is_probability or measure.combined):
            raise BadInput(
                f"{measure.name} is a number, and not a chance. Give a plain number, "
                f"or ask for the chance of a condition: '{measure.metric}>=3 {comparison} 50%'."
            )
        texts.append((comparison, f"{100 * value:g}%" if measure.is_probability else f"{value:g}"))
        # An exact figure that stands on the bound may come out a hair to either side.
        hair = ROUNDING * max(abs(value), 1e-6) * (1 if comparison in (">", "<=") else -1)
        ends |= dict.fromkeys(ends, value) if comparison == "=" else {comparison[0]: value + hair}
    if ends[">"] > ends["<"]:
        raise BadInput("Nothing lies between its two ends. Swap them.")
    if len(texts) > 1:
        (first, start), (last, end) = texts
        return Target(f"{start} {first.translate(MIRRORED)} {measure.name} {last} {end}", measure, *ends.values())
    gap = " " if any(sign in measure.name for sign in "<>=") else ""
    return Target(f"{measure.name}{gap}{''.join(texts[0])}", measure, *ends.values())


def read_targets(outcome: type[Outcome], text: str) -> list[Target]:
    """Several may be joined with commas, or with 'and'."""
    with about("targets"):
        return [target for part in parsing.listed(str(text)) for target in _joined(outcome, part.strip())]


def _joined(outcome: type[Outcome], text: str) -> list[Target]:
    apart, whole = [], []
    if len(parts := parsing.joined_by_and(text)) > 1:
        with suppress(BadInput):
            apart = [_target(outcome, each) for each in parts]
    if not apart:
        return [_target(outcome, text)]
    with suppress(BadInput):
        whole = [_target(outcome, text)]
    for each in whole:
        one = f"({each.measure.name}) {each.text.removeprefix(each.measure.name).strip()}"
        ways = f"For one chance, write '{one}'. For several targets, put a comma in place of 'and'."
        raise ambiguous(f"The target '{text}'", ways, text, one)
    return apart


def _target(outcome: type[Outcome], text: str) -> Target:
    """The last comparison is the target's. An earlier one may belong to a condition, as in 'tally>=8 <= 10%'."""
    last = parsing.last_bound(text)
    first = parsing.first_bound(last[0] if last else text)
    if not (found := last or first):
        advice = 'Write one such as "success>=70%" or "3<=turns<=5", in quotes, and end it with a number.'
        if "=" in text and not set(text) & set("<>%"):
            advice = f'Add the chance to aim for, as in "{text}>=70%".'
        raise BadInput(f"'{text}' is not a target. {advice}")
    with blaming(f"In the target '{text}'"):
        if last and first and {last[1].comparison[0], first[1].comparison[0]} == {"<", ">"}:
            measure = one_measure(outcome, first[0])
            # In '3 < tally < 50%' it is the chance that is under 50%.
            if measure.is_in_points or first[1].number.is_percentage or not last[1].number.is_percentage:
                return target_of(measure, [first[1], last[1]])
        return target_of(one_measure(outcome, found[0]), [found[1]])
