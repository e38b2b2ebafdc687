"""Odds that a reader can play with: every view of them, worked out beforehand, so that a page only has to show one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from simcore.engine.stats.estimates import Estimates
from simcore.engine.stats.metrics import Measure
from simcore.reporting import view_charts
from simcore.reporting.blocks import Block, Cell, Control, Note, Panel, Playable, Reading, Table
from simcore.reporting.digits import GRID_DECIMALS, NOT_APPLICABLE, figure, interval, typed
from simcore.reporting.name_text import (
    case_words,
    label_cell,
    label_of,
    measure_name,
    measure_words,
    setting_words,
    value_words,
)
from simcore.reporting.odds_text import cell

Row = tuple[str, int, Mapping[str, int]]
"""A bar's label, its measure, and the values that it holds whatever the reader picks."""


def playable(odds: Estimates, extra: Sequence[Measure], start: Mapping[str, int], remarks: Sequence[str]) -> Playable:
    """`start` has the position of each control's first value, and `remarks` something to say of each cell, or ''."""
    dimensions = odds.dimensions
    controls = [
        Control(name, setting_words(name), [*map(typed, dimensions[name])], [*map(value_words, dimensions[name])], at)
        for name, at in start.items()
    ]
    layout = _layout(odds, list(start))
    cells = np.arange(len(remarks)).reshape([len(values) for values in dimensions.values()])
    views = []
    for picked in product(*(range(len(each.values)) for each in controls)):
        choice = dict(zip(start, picked, strict=True))
        rows = (row for _, _, own in layout for row in own)
        places = ((measure, tuple({**choice, **held}[name] for name in dimensions)) for _, measure, held in rows)
        views.append([measure * cells.size + int(cells[at]) for measure, at in places])
    return Playable(
        controls,
        [Panel(title, [label for label, _, _ in rows], control) for title, control, rows in layout],
        [reading for each in odds.measures for reading in _readings(odds, each, remarks)],
        views,
        replace(cell_table(odds, [*odds.measures, *extra]), title="Every case", aside=True),
        f"{measure_words(odds.measures[0])}, if one choice changes." if len(start) == len(dimensions) else "",
    )


def _layout(odds: Estimates, controls: list[str]) -> list[tuple[str, str, list[Row]]]:
    """A sweep with no control is shown whole. With none, the answer is followed by each control's other values."""
    dimensions, names = odds.dimensions, [measure_words(each) for each in odds.measures]
    if free := {name: values for name, values in dimensions.items() if name not in controls}:
        places = [dict(zip(free, at, strict=True)) for at in np.ndindex(*map(len, free.values()))]
        labels = [", ".join(value_words(free[name][at]) for name, at in place.items()) for place in places]
        by = ", ".join(map(setting_words, free))
        return [
            (f"{by}: {title}", "", [(label, number, place) for label, place in zip(labels, places, strict=True)])
            for number, title in enumerate(names)
        ]
    others: list[tuple[str, str, list[Row]]] = [
        (
            setting_words(name),
            name,
            [(value_words(value), 0, {name: at}) for at, value in enumerate(dimensions[name])],
        )
        for name in controls
    ]
    return [("", "", [(title, number, {}) for number, title in enumerate(names)]), *others]


def _readings(odds: Estimates, measure: Measure, remarks: Sequence[str]) -> list[Reading]:
    """A measure keeps one scale in every view, so that a bar moves only when its figure does."""
    grid, percent = odds.grid(measure).reshaped(-1), measure.is_probability
    sizes = np.abs(np.concatenate(grid[:3]))
    scale = 1 if percent else sizes[np.isfinite(sizes)].max(initial=0) or 1
    found = []
    for value, low, high, trials, remark in zip(*(each.tolist() for each in grid), remarks, strict=True):
        sure = "" if math.isnan(value) else interval(low, high, percent) if trials else "exact"
        # A bar has no sign: the figure beside it does.
        ends = np.nan_to_num(np.array([value, low, high]) * math.copysign(1, value) / scale).clip(0, 1).round(4)
        length, *whisker = ends.tolist()
        found.append(Reading(figure(value, low, high, percent), sure, length, min(whisker), max(whisker), remark))
    return found


def cell_table(odds: Estimates, wanted: Sequence[Measure]) -> Table:
    """A row for each cell, and a column for each measure."""
    names, grids = list(odds.dimensions), [odds.grid(each).reshaped(-1) for each in wanted]
    rows: list[list[str | Cell]] = [
        [*map(label_cell, place), *(cell(*pair, (at,), GRID_DECIMALS) for pair in zip(wanted, grids, strict=True))]
        for at, place in enumerate(product(*odds.dimensions.values()))
    ]
    header = [*map(label_of, names), *map(measure_name, wanted)]
    return Table("", header, rows, numeric=range(len(names), len(header)))


def at_rest(view: Playable, odds: Estimates, title: str) -> list[Block]:
    """The first view, for a page without scripts."""
    choice: dict[str, Any] = {each.name: odds.dimensions[each.name][each.start] for each in view.controls}
    blocks: list[Block] = []
    for panel, bars in view.first():
        rows = [[label, own.figure, own.interval or NOT_APPLICABLE] for label, own in bars]
        if not panel.control:
            blocks.append(Table(panel.title, ["", "estimate", "95% interval"], rows, numeric=(1, 2)))
    case = "; ".join(case_words({name: value}) for name, value in choice.items())
    note = " ".join([f"Shown for {case}.", *view.remarks(view.start), "The HTML report lets its reader choose others."])
    return [
        Note(note),
        *blocks,
        view_charts.chart(view, title or odds.scenario.name, f"{view.caption} {case}".strip()),
    ]
