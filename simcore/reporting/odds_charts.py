"""Odds as a chart: a distribution, curves with bands, bars or a heat map, as the sweep's shape suggests."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from simcore.engine.stats.estimates import Estimates, Grid
from simcore.engine.stats.metrics import Measure, measures
from simcore.reporting import outcome_charts
from simcore.reporting.chart import Axis, Chart, ChartPanel, Color, Guide, Series
from simcore.reporting.chart_parts import (
    NEEDS_TWO_SWEEPS,
    named_axis,
    numeric,
    odds_heat_map,
    point,
    refuse_panels,
    sweep_panel,
)
from simcore.reporting.digits import capital
from simcore.reporting.name_text import case_words, measure_words, setting_words, value_words
from simcore.reporting.odds_text import cell, finding, headline, subject
from simcore.support.errors import BadInput

MOST_NUMBERED_CURVES, MOST_NAMED_CURVES = 5, 8
LEAST_TAIL = 1e-4  # An exploding die's tail would flatten the rest.


def chart(odds: Estimates, chosen: Sequence[Measure] = (), kind: str = "auto") -> Chart:
    if not odds.dimensions:
        every = chosen or odds.measures
        counted = [measure for measure in every if measure.field.type is int and not measure.combined]
        return _distribution(odds, counted[0]) if counted else _one_answer(odds, every)
    wanted = chosen or headline(odds)
    if kind == "auto" and outcome_charts.is_stack(odds, wanted):
        return outcome_charts.stacked(odds, wanted)
    if kind == "auto" and outcome_charts.is_spread(odds, wanted):
        return outcome_charts.spread(odds, wanted)
    return _one_sweep(odds, wanted, kind) if len(odds.dimensions) == 1 else _more_sweeps(odds, wanted, kind)


def _titled(odds: Estimates, shown: Sequence[Measure], panels: list[ChartPanel], key_title: str = "") -> Chart:
    names = ". ".join(map(measure_words, shown[:4])) + (". …" if len(shown) > 4 else "")
    return Chart(finding(odds, shown[0]), subject(odds, names), panels, key_title)


def _one_answer(odds: Estimates, wanted: Sequence[Measure]) -> Chart:
    bars = [
        point(at, odds.grid(each).estimate.item(), label=cell(each, odds.grid(each), ()), color=_color(each))
        for at, each in enumerate(wanted)
    ]
    x = Axis("Chance", "chance", limits=[0.0, 1.0]) if all(each.is_probability for each in wanted) else Axis()
    y = Axis(names=[measure_words(each) for each in wanted])
    return _titled(odds, wanted, [ChartPanel("", x, y, [Series("bars", bars)])])


def _color(measure: Measure) -> Color | None:
    """Among the ways that a trial can end, the bad ones stand out."""
    return "accent" if measure.word and measure.sought < 0 else None


def _distribution(odds: Estimates, measure: Measure) -> Chart:
    _, values, weights = odds.runs[0].bars(measure.metric)
    chances = weights / weights.sum()
    shown = chances[::-1].cumsum()[::-1] >= LEAST_TAIL
    met = measure.of(values) if measure.is_probability else np.ones(len(values), bool)
    bars = [point(values[at], chances[at], color=None if met[at] else "muted") for at in np.flatnonzero(shown)]
    (mean,) = measures(odds.outcome, [measure.metric])
    average = odds.grid(mean)
    title = f"Average {cell(mean, average, ())} (dashed)"
    if measure.is_probability:
        title += f"; in blue, {measure.name}: {cell(measure, odds.grid(measure), ())}"
    x, y = Axis(capital(mean.label), "whole"), Axis("Chance", "chance")
    panel = ChartPanel(title, x, y, [Series("bars", bars)], [Guide("x", average.estimate.item(), "accent")])
    return Chart(finding(odds, measure), subject(odds, measure_words(mean)), [panel])


def _one_sweep(odds: Estimates, wanted: Sequence[Measure], kind: str) -> Chart:
    """Probabilities share a panel; each average has its own."""
    if kind == "heatmap":
        raise BadInput(NEEDS_TWO_SWEEPS)
    (across,) = odds.dimensions.items()
    panels = [
        sweep_panel("", each, [("", odds.grid(each))], across, kind) for each in wanted if not each.is_probability
    ]
    if chances := [each for each in wanted if each.is_probability]:
        lines = [(measure_words(each) if len(wanted) > 1 else "", odds.grid(each)) for each in chances]
        panels.insert(0, sweep_panel("", chances[0], lines, across, kind))
    return _titled(odds, wanted, panels)


def _more_sweeps(odds: Estimates, wanted: Sequence[Measure], kind: str) -> Chart:
    """The two longest dimensions share a panel, and the longer of them runs across it, numbers before words."""
    dimensions = list(odds.dimensions.items())
    order = sorted(range(len(dimensions)), key=lambda i: (numeric(dimensions[i]), len(dimensions[i][1]), -i))
    *outer, inner, across = (dimensions[i] for i in order)
    cases = list(product(*(range(len(values)) for _, values in outer)))
    refuse_panels(len(wanted) * len(cases))
    if kind == "auto":
        few = len(inner[1]) <= (MOST_NUMBERED_CURVES if numeric(inner) else MOST_NAMED_CURVES)
        kind = "curves" if few and numeric(across) else "bars" if few and inner[0] == "rules" else "heatmap"
    panels = []
    for measure, at in product(wanted, cases):
        whole = odds.grid(measure)
        grid = Grid._make(column.transpose(order)[at] for column in whole)
        case = case_words({name: values[i] for (name, values), i in zip(outer, at, strict=True)})
        title = "; ".join(filter(None, [measure_words(measure) if len(wanted) > 1 else "", case]))
        if kind == "heatmap":
            shaded = odds_heat_map(measure, grid, np.nan_to_num(whole.estimate).max())
            panels.append(ChartPanel(title, named_axis(across), named_axis(inner), heat_map=shaded))
        else:
            lines = [(value_words(own), Grid._make(column[i] for column in grid)) for i, own in enumerate(inner[1])]
            panel = sweep_panel(title, measure, lines, across, kind)
            panels.append(replace(panel, y=replace(panel.y, shared=measure.name)))
    return _titled(odds, wanted, panels, "" if kind == "heatmap" else setting_words(inner[0]))
