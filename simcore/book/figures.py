"""Figures that an experiment quotes from its results, written in braces: {success decker=pro host=average}."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simcore.analyses.experiment import among
from simcore.analyses.result import Answer
from simcore.analyses.shop.trips import Trips
from simcore.book import baskets
from simcore.engine.stats.estimates import Estimates
from simcore.engine.stats.intervals import Estimate, Z, z_for
from simcore.engine.stats.metrics import Measure, one_measure
from simcore.engine.stats.targets import target_of
from simcore.engine.stats.verdicts import BASE
from simcore.language import parsing
from simcore.language.tree import Figure
from simcore.reporting import digits
from simcore.reporting.name_text import in_quotes, labelled, setting_words, value_words
from simcore.support.errors import BadInput, blaming, unknown
from simcore.support.files import key
from simcore.support.progress import notice

BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
NUMBERS = ["estimate", "low", "high"]
_COLUMNS = {
    None: NUMBERS,
    "change in": ["difference", "difference_low", "difference_high"],
    "match for": ["match", "match_low", "match_high"],
}


class Quotable(NamedTuple):
    result: Answer
    labels: Mapping[str, str]
    one_play: bool = False
    """It stands for ordinary and best play alike."""


Quotables = Mapping[str, Quotable]
"""By the name of the section; a section's own result is under ''."""


@dataclass(frozen=True)
class Cells:
    """The rows that a figure selects."""

    settings: pd.DataFrame
    numbers: Estimate
    measure: Measure
    percent: bool
    at: Callable[[float], Estimate]
    """The numbers with intervals of so many standard errors."""

    def sure(self) -> Estimate:
        """With intervals that all hold together."""
        count = int(np.isfinite(self.numbers.value).sum())
        return self.at(z_for(count)) if count > 1 else self.numbers


def figures_in(text: str) -> list[Figure]:
    return [parsing.figure(match[1]) for match in BRACES.finditer(text) if match[1] is not None]


def replaced(text: str, by: Callable[[Figure], str]) -> str:
    return BRACES.sub(lambda match: match[0][0] if match[1] is None else by(parsing.figure(match[1])), text)


def filled(text: str, quotables: Quotables) -> str:
    return replaced(text, lambda figure: in_words(figure, quotables))


def filled_where_meant(text: str, quotables: Quotables) -> str:
    """Plain text may have braces of its own. What is no figure stays as it was typed, and its author is told why."""

    def one(match: re.Match[str]) -> str:
        try:
            figure = parsing.figure(match[1])
            if figure.section not in quotables:
                raise unknown("section with figures", figure.section or "(this one)", filter(None, quotables))
            return in_words(figure, quotables)
        except BadInput as error:
            notice(f"{match[0]} stays as text. {error}")
            return match[0]

    return BRACES.sub(lambda match: match[0] if match[1] is None else one(match), text)


def select(figure: Figure, quotables: Quotables) -> Cells:
    result, labels, one_play = quotables[figure.section]
    filters = {name: text for name, text in figure.filters.items() if not (one_play and name == "play")}
    try:
        table, measure = _rows(result, figure)
        settings = table.iloc[:, : list(table.columns).index("metric")]
        for name in filter(None, [*filters, key(figure.setting or "")]):
            if name not in settings:
                raise unknown("swept setting", name, settings.columns)
        chosen = baskets.meant(figure, result, settings) if isinstance(result, Trips) else np.ones(len(table), bool)
        with labelled(labels):
            for name, text in filters.items():
                chosen &= among(settings[name], name, text)
        if figure.column == "change in":
            chosen &= table.get("verdict", "") != BASE
        if not chosen.any():
            raise BadInput("No row of the result has all those values. Leave one out.")
    except BadInput as error:
        raise BadInput(f"In {figure.origin or '{' + figure.text + '}'}: {error}") from None

    def numbers(table: pd.DataFrame) -> Estimate:
        return Estimate(*table.loc[chosen, _COLUMNS[figure.column]].to_numpy(float).T)

    percent = measure.is_probability and figure.column != "match for"
    return Cells(settings[chosen], numbers(table), measure, percent, lambda z: numbers(_rows(result, figure, z)[0]))


def places(figure: Figure, cells: Cells, result: Estimates) -> list[tuple[int, int]]:
    """For each of a figure's rows, its run and its position in that run's sweep."""
    rows_to_a_cell = len(result.measures) if figure.column else 1
    return [divmod(int(row) // rows_to_a_cell, len(result.sweeps[0])) for row in cells.settings.index]


def _rows(result: Answer, figure: Figure, z: float = Z) -> tuple[pd.DataFrame, Measure]:
    metric = figure.metric
    if isinstance(result, Estimates):  # Any metric can be read from its histograms, asked for or not.
        measure = one_measure(result.outcome, metric)
        if not figure.column:
            return result.estimates([measure], z).frame(), measure
        metric = measure.name
    if _COLUMNS[figure.column][0] not in result.table:
        raise BadInput(f"This result has no '{figure.column}' figures. Those go with compare, sensitivity or convert.")
    return result.quoted(metric, z)


def ranked(figure: Figure, numbers: Estimate) -> Estimate:
    """The numbers, turned so that what the figure picks is highest."""
    value, low, high = numbers
    if figure.pick == "lowest":
        return Estimate(-value, -high, -low)
    return magnitude(numbers) if figure.pick == "largest" else numbers


def magnitude(numbers: Estimate) -> Estimate:
    value, low, high = numbers
    return Estimate(np.abs(value), np.maximum(np.maximum(low, -high), 0), np.maximum(-low, high))


def in_words(figure: Figure, quotables: Quotables) -> str:
    """One cell's figure, the range of several, or the value of a setting at the cell picked."""
    if isinstance(result := quotables[figure.section].result, Trips) and (name := key(figure.metric)) in baskets.BILL:
        bills = select(figure._replace(metric=result.measures[0].name), quotables).settings
        return baskets.bill_words(result, name, bills[name])
    cells = select(figure, quotables)
    if figure.setting and not np.isnan(cells.numbers.value).all():
        with labelled(quotables[figure.section].labels):
            return _place(figure, cells)
    return range_of(figure, cells, cells.numbers)


def range_of(figure: Figure, cells: Cells, numbers: Estimate) -> str:
    """A figure that is a number, if its rows had these `numbers`."""
    value, cells = numbers.value, replace(cells, numbers=numbers)
    if np.isnan(value).all():
        return digits.NOT_APPLICABLE
    if figure.pick:
        return _number(figure, cells, int(np.nanargmax(ranked(figure, numbers).value)))
    ends = dict.fromkeys(_number(figure, cells, int(pick(value))) for pick in (np.nanargmin, np.nanargmax))
    return " to ".join(ends)


def _number(figure: Figure, cells: Cells, at: int) -> str:
    value, low, high = (float(part[at]) for part in cells.numbers)
    if figure.column == "match for":
        return f"{low:g}" + (f" to {high:g}" if high > low else "")
    if figure.column:
        return digits.signed(value, (high - low) / 2, cells.percent, digits.GRID_DECIMALS) + (
            " points" if cells.percent else ""
        )
    rare = cells.percent and value < 0.001
    return digits.figure(value, low, high, cells.percent, 3 if rare else 1 if value > 1 else digits.GRID_DECIMALS)


def _place(figure: Figure, cells: Cells) -> str:
    """All the values that the trials cannot tell apart are named."""
    name, sure = key(figure.setting), cells.sure()
    words: Callable[[Any], str] = setting_words if name == "setting" else value_words
    values = np.array([words(value) for value in cells.settings[name]], object)
    if figure.pick:
        score = ranked(figure, sure)
        order = np.argsort(-score.value, kind="stable")
        return _either(list(values[order][score.high[order] >= np.nanmax(score.low)]), in_quotes)
    if len(set(values)) < len(values):
        raise BadInput(f"In {{{figure.text}}}: more than {name} varies. Give each other swept setting one value.")
    assert figure.bound
    with blaming(f"In {{{figure.text}}}"):
        # A change may be below 0, and a match is no chance at all.
        plain = replace(cells.measure, comparison="")
        number = figure.bound.number._replace(is_percentage=False)
        if cells.percent and abs(number.value) > 1:
            raise BadInput(f"{number} is no chance. Write it with its % sign.")
        # As two bounds, so that an exact figure may be a hair off.
        signs = (">=", "<=") if figure.bound.comparison == "=" else (figure.bound.comparison,)
        target = target_of(plain, [figure.bound._replace(comparison=each, number=number) for each in signs])
    possible, met = ~target.surely_missed(sure) & np.isfinite(sure.value), target.surely_met(sure)
    found = []
    for at in range(len(values))[:: 1 if figure.end == "first" else -1]:
        if possible[at]:
            found.append(values[at])
        if met[at]:
            return _either(found)
    return _either([*found, "none of those tried"])


def _either(names: list[str], set_apart: Callable[[str], str] = str) -> str:
    names = list(dict.fromkeys(names))
    return digits.joined([*map(set_apart, names)] if len(names) > 1 else names, 4, "or")
