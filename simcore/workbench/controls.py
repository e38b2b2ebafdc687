"""A setting as a control: what it is called, what it takes, and what it is now."""

from collections.abc import Callable, Iterable
from typing import Any

from simcore.engine.choose.choices import named_values
from simcore.engine.declare.binding import unset_word, whole_number
from simcore.engine.declare.fields import Choice, Field
from simcore.engine.declare.records import is_a, is_series, series
from simcore.engine.declare.ruleset import Ruleset
from simcore.reporting.digits import capital, typed

LEAST_TOP = 20
"""A slider reaches this, or twice its value. Its box takes any number."""


def choices(values: Iterable[Any], label: Callable[[Any], str]) -> list[dict[str, str]]:
    return [{"value": typed(each), "label": label(each)} for each in values]


def control(field: Field, value: str, ruleset: Ruleset, label: Callable[[Any], str]) -> dict[str, Any]:
    """`label` gives the words for one of its values."""
    told = {"value": value, "help": f"{capital(field.help)}." if field.help else "", "assumed": field.assumed}
    if field.type is bool:
        return told | {"kind": "switch"}
    if field.type is int and not field.reader:
        top = max(LEAST_TOP, field.low + LEAST_TOP, 2 * (whole_number(value) or 0))
        ends = {"low": field.low, "top": min(field.high, top), "unset": unset_word(field) if field.optional else ""}
        return told | {"kind": "number"} | ends
    if words := named_values(field, ruleset):
        return told | {"kind": "menu", "choices": choices(words, label)}
    if words := _words_of_list(field, ruleset):
        return told | {"kind": "list", "choices": choices(words, label)}
    return told | {"kind": "text"}


def _words_of_list(field: Field, ruleset: Ruleset) -> list[Any]:
    if not is_series(field.type) or field.reader or field.each:
        return []
    item = series(field.type)[0]
    return list(ruleset.values[field.table] if field.table else item if is_a(item, Choice) else ())
