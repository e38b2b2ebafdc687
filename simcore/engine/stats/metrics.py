"""What users ask of a metric: a mean (`tally`), a condition (`tally>=8`), a quantile (`tally.p90`) or `tally.sd`."""

import dataclasses
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.engine.declare.binding import NO, YES
from simcore.engine.declare.fields import Better, Choice, Field
from simcore.engine.declare.records import Outcome, is_a
from simcore.engine.run.formulas import Formula
from simcore.engine.stats import leaning
from simcore.engine.stats.combining import Combination, combination, names_of, owner_of, words_of
from simcore.language import parsing
from simcore.language.tree import Name, Node, Number, Operation
from simcore.support.errors import BadInput, blaming, unknown
from simcore.support.files import key, word

_COMPARISONS: dict[str, tuple[Callable[[Any, int], Any], str]] = {
    ">=": (operator.ge, "{} or more"),
    "<=": (operator.le, "{} or less"),
    "!=": (operator.ne, "other than {}"),
    ">": (operator.gt, "more than {}"),
    "<": (operator.lt, "less than {}"),
    "=": (operator.eq, "{}"),
}
_WAYS: dict[int, Better] = {1: "higher", -1: "lower", 0: None}


@dataclass(frozen=True)
class Measure:
    """One number to estimate from one metric's histogram."""

    name: str
    metric: str
    field: Field
    label: str
    comparison: str = ""
    operand: int = 0
    quantile: float | None = None
    incidental: bool = dataclasses.field(default=False, compare=False)
    """Nobody named it, and it is not the headline, so a precision does not wait long for it."""
    is_spread: bool = False
    """The standard deviation."""
    combined: Combination | None = None
    """How its metric is made from the scenario's, if it is."""
    is_clause: bool = False
    """Its label says that something happens, so "22% of the time" can follow it."""

    @property
    def word(self) -> str:
        """The word of a Choice whose chance it is, if any."""
        return str(self.field.type(self.operand)) if self.comparison == "=" and is_a(self.field.type, Choice) else ""

    @property
    def is_in_points(self) -> bool:
        """Whether a change in it is best told in percentage points: a chance, or a sum of chances."""
        return self.is_probability or bool(self.combined and self.combined.of_chances and self.is_mean)

    @property
    def is_conditional(self) -> bool:
        return bool(self.combined and self.combined.formula.only_if is not None)

    @property
    def is_mean(self) -> bool:
        """Whether it is the average of something that every trial has, so that paired trials sharpen a difference."""
        return not (self.quantile or self.is_spread or self.is_conditional)

    @property
    def least(self) -> float:
        """What no trial can go below."""
        return self.combined.least if self.combined else self.field.low

    @property
    def most(self) -> float:
        """What no trial can go above."""
        return 1 if self.is_probability else self.combined.most if self.combined else float("inf")

    @property
    def is_probability(self) -> bool:
        return bool(self.comparison)

    @property
    def sign(self) -> int:
        """1 if more of this is good for the scenario's protagonist, -1 if less is, and 0 if it does not say."""
        return (
            0 if self.is_spread else leaning.of_metric(self.field, leaning.for_verdicts, self.comparison, self.operand)
        )

    @property
    def sought(self) -> int:
        """The same for a player who aims at it, and who may wish for a short run or a steady one."""
        return -1 if self.is_spread else leaning.of_metric(self.field, leaning.for_aims, self.comparison, self.operand)

    def of(self, values: NDArray[np.int64]) -> NDArray[Any]:
        """What each value of the metric counts for."""
        if self.comparison:
            return _COMPARISONS[self.comparison][0](values, self.operand)
        return values / self.combined.scale if self.combined else values


def formulas_of(wanted: Iterable[Measure]) -> list[Formula]:
    return [each.combined.formula for each in wanted if each.combined]


def measures(outcome: type[Outcome], names: Iterable[str]) -> list[Measure]:
    """A Choice gives one measure for each of its words. `outcome.fields` as the names means that none was named."""
    wanted = [name for name in names if not (names is outcome.fields and outcome.fields[name].on_request)]
    found = {measure.name: measure for name in wanted for measure in _read(outcome, str(name))}.values()
    return [replace(each, incidental=names is outcome.fields and place > 0) for place, each in enumerate(found)]


def typed_measures(outcome: type[Outcome], texts: Iterable[object]) -> list[Measure]:
    """As a user gives them: each text may list several, with commas."""
    return measures(outcome, [part for each in texts for part in parsing.listed(str(each))])


def key_names(outcome: type[Outcome]) -> set[str]:
    """The names of the measures that matter most: its `key_metrics`, and any that were declared since."""
    owner = next(base for base in outcome.__mro__ if "key_metrics" in vars(base))
    assert issubclass(owner, Outcome)
    try:
        named = measures(outcome, filter(str.strip, owner.key_metrics.split(",")))
    except BadInput as error:
        raise BadInput(f"In the key_metrics of {owner.__name__}: {error}") from None
    later = [name for name in outcome.fields if name not in owner.fields or not named]
    return {each.name for each in (*named, *measures(outcome, later))}


def metric_named(outcome: type[Outcome], name: str) -> str:
    if key(name) not in outcome.fields:
        raise unknown("metric", name.strip(), outcome.fields)
    return key(name)


def one_measure(outcome: type[Outcome], text: str) -> Measure:
    first, *others = measures(outcome, [text])
    if others:
        raise BadInput(f"'{text}' has a chance for each of its words. Name one, such as {first.name}.")
    return first


def _read(outcome: type[Outcome], text: str) -> list[Measure]:
    if word(text) in map(word, names_of(outcome)):  # Most answers never have to load the parser.
        return _named(outcome, text)
    with blaming(f"In '{text.strip()}'"):
        return _measures(outcome, parsing.expression(text, names_of(outcome)), parsing.tidied(text).lower())


def _measures(outcome: type[Outcome], node: Node, text: str) -> list[Measure]:
    match None if "(" in text else node:  # One that is written like a combination keeps its text for a name.
        case Name(name):
            return _named(outcome, name)
        case Operation(comparison, (Name(name), Name() | Number() as operand)) if comparison in _COMPARISONS:
            if (
                key(name) in outcome.fields
                and "." not in text
                and (found := _condition(outcome, key(name), comparison, operand))
            ):
                return [found]
        case Operation(statistic, (Name(name),)) if statistic.startswith(".") and key(name) in outcome.fields:
            return [_statistic(outcome, key(name), statistic[1:])]
    head, is_conditional, condition = text.partition(" if ")
    if is_conditional and (words := words_of(outcome).get(key(head))):
        return measures(outcome, [f"{key(head)}={each} if {condition}" for each in words])
    return [_combined(outcome, node, text)]


def _named(outcome: type[Outcome], name: str) -> list[Measure]:
    owner = owner_of(outcome, name)
    field = outcome.every_metric()[owner]
    if owner not in outcome.fields:
        return [replace(_combined(outcome, Name(owner), owner), label=field.help)]
    if is_a(field.type, Choice):
        words = words_of(outcome)[owner] if owner == key(name) else [name]
        return list(filter(None, (_condition(outcome, owner, "=", Name(each)) for each in words)))
    return [
        Measure(owner, owner, field, field.help, "=" if field.type is bool else "", 1, is_clause=field.type is bool)
    ]


def _condition(outcome: type[Outcome], name: str, comparison: str, node: Name | Number) -> Measure | None:
    """A metric against one of its own values. None for any other comparison."""
    field = outcome.fields[name]
    if field.type is int:
        if isinstance(node, Name) or node.is_percentage or node.value.denominator > 1 or abs(node.value) > 2**62:
            return None
        shown = str(value := int(node.value))
        clause = field.if_any if (comparison, value) in ((">", 0), (">=", 1)) else ""
    else:
        shown = word(node.text) if isinstance(node, Name) else str(node)
        known = words_of(outcome).get(name) or dict.fromkeys(YES, 1) | dict.fromkeys(NO, 0)
        if shown not in known:
            return None
        value = known[shown]
        clause = field.phrases.get(value, "") if comparison == "=" else ""
    label = clause or f"{field.help} ({_COMPARISONS[comparison][1].format(shown)})"
    return Measure(f"{name}{comparison}{shown}", name, field, label, comparison, value, is_clause=bool(clause))


def quantile_words(share: float) -> str:
    return "median" if share == 0.5 else f"percentile {100 * share:g}"


def _statistic(outcome: type[Outcome], name: str, statistic: str) -> Measure:
    field = outcome.fields[name]
    if field.type is not int:
        raise BadInput("It has no meaning. A quantile or an sd needs a metric that is a number.")
    share = _share(statistic)
    label = f"{field.help}, {quantile_words(share) if share else 'standard deviation'}"
    return Measure(f"{name}.{statistic}", name, field, label, quantile=share, is_spread=statistic == "sd")


def _combined(outcome: type[Outcome], node: Node, name: str) -> Measure:
    """A statistic may stand outside its condition or inside it: (turns if success).sd, or turns.sd if success."""
    statistic, condition = "", None
    for _ in range(2):
        match node:
            case Operation("if", (inner, only_if)) if condition is None:
                node, condition = inner, only_if
            case Operation(dotted, (inner,)) if dotted.startswith(".") and not statistic:
                node, statistic = inner, dotted[1:]
    made = combination(outcome, name, node, condition, is_mean=not statistic)
    field = Field(
        "metric",
        "",
        type=bool if made.formula.is_chance else int,
        better=_WAYS[leaning.of_formula(made.formula, outcome.every_metric(), leaning.for_verdicts)],
        sought=_WAYS[leaning.of_formula(made.formula, outcome.every_metric(), leaning.for_aims)] or {},
    )
    comparison, share = "=" if made.formula.is_chance else "", _share(statistic)
    return Measure(name, name, field, name, comparison, 1, share, is_spread=statistic == "sd", combined=made)


def _share(statistic: str) -> float | None:
    if statistic in ("", "sd"):
        return None
    if not (percent := 50 if statistic == "median" else float(statistic[1:])):
        raise BadInput("It has no meaning. A quantile is from p1 to p99.")
    return percent / 100


def first_metric(outcome: type[Outcome]) -> list[Measure]:
    """Its measures, which lead an answer when none is asked for."""
    return measures(outcome, list(outcome.fields)[:1])
