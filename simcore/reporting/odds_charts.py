"""Odds as a chart: a distribution, curves with bands, bars or a heat map, as the sweep's shape suggests."""

import math
import textwrap
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import Formatter, MaxNLocator

from simcore.engine.metrics import Measure, measures
from simcore.engine.odds import Grid, Odds
from simcore.errors import BadInput
from simcore.reporting.canvas import COLORS, MARKERS, MUTED, PERCENT, canvas
from simcore.reporting.digits import capital, typed
from simcore.reporting.odds_text import cell, headline, place

MOST_PANELS = 16
MOST_CURVES = 5
Dimension = tuple[str, list[Any]]


def chart(odds: Odds, chosen: Sequence[Measure] = (), kind: str = "auto") -> Figure:
    if not odds.dimensions:
        return _one_answer(odds, chosen or odds.measures)
    wanted, dimensions = list(chosen or headline(odds)), list(odds.dimensions.items())
    if len(dimensions) == 1:
        return _one_sweep(odds, wanted, dimensions[0], kind)

    # The two longest dimensions share a panel, and the longer of them runs across it, numbers before words.
    order = sorted(range(len(dimensions)), key=lambda i: (numeric(dimensions[i]), len(dimensions[i][1]), -i))
    *outer, series, across = (dimensions[i] for i in order)
    panels = list(product(wanted, product(*(range(len(values)) for _, values in outer))))
    refuse_panels(len(panels))
    if kind == "auto":
        few = len(series[1]) <= (MOST_CURVES if numeric(series) else len(COLORS))
        kind = "curves" if few and numeric(across) else "heatmap"
    height = max(2.4, 1.2 + 0.3 * min(len(series[1]), 24)) if kind == "heatmap" else 3.6
    wide = kind == "heatmap" and len(across[1]) > 6
    with canvas(_title(odds, wanted), len(panels), height, 1 if wide else 2) as (figure, axes):
        for panel, (measure, at) in zip(axes, panels, strict=True):
            grid = Grid(*(column.transpose(order)[at] for column in odds.grid(measure)))
            titles = [capital(measure.label)] * (len(wanted) > 1) + [place(dict(outer), at)] * bool(outer)
            panel.set_title(textwrap.fill(", ".join(titles), 52))
            if kind == "heatmap":
                _heat_map(panel, measure, grid, series, across, np.nanmax(odds.grid(measure).estimate))
            else:
                lines = {typed(value): Grid(*(column[i] for column in grid)) for i, value in enumerate(series[1])}
                draw_series(panel, measure, lines, across, kind)
        if kind != "heatmap":
            figure.legend(*axes[0].get_legend_handles_labels(), title=words(series[0]), loc="outside right center")
    return figure


def numeric(dimension: Dimension) -> bool:
    return all(type(value) is int for value in dimension[1])


def words(name: str) -> str:
    return capital(name.removeprefix("rules.").replace("_", " ").replace(".", " ")) if name != "tn" else "TN"


def _title(odds: Odds, shown: Sequence[Measure]) -> str:
    subject = shown[0].label if len(shown) == 1 else shown[0].field.help
    rules = "" if len(odds.runs) > 1 else f", {odds.runs[0].sweep.ruleset.name} rules"
    if len({measure.metric for measure in shown}) > 1:
        return f"{capital(odds.scenario.name.replace('-', ' '))}{rules}"
    return f"{capital(subject)} ({odds.scenario.name}{rules})"


def _one_answer(odds: Odds, wanted: Sequence[Measure]) -> Figure:
    counted = next((measure for measure in wanted if measure.field.type is int), None)
    if counted is None:
        with canvas(_title(odds, wanted), 1, 1 + 0.4 * len(wanted)) as (figure, (axes,)):
            grids = [odds.grid(measure) for measure in wanted]
            labels = [textwrap.fill(capital(measure.label), 36) for measure in wanted]
            bars = axes.barh(labels, [grid.estimate for grid in grids], color=COLORS[0])
            axes.bar_label(bars, [cell(*pair, ()) for pair in zip(wanted, grids, strict=True)], padding=4)
            axes.set(xlim=(0, 1.12), xticks=np.linspace(0, 1, 6), xlabel="Chance")
            axes.xaxis.set_major_formatter(PERCENT)
            axes.invert_yaxis()
        return figure

    (mean,) = measures(odds.outcome, [counted.metric])
    rows = odds.distribution(counted.metric)
    rows = rows[rows["at_least"] >= 1e-4]  # An exploding die's tail would flatten the rest.
    values = rows["value"].to_numpy()
    with canvas(_title(odds, [mean]), 1) as (figure, (axes,)):
        met = counted.of(values) if counted.is_probability else np.ones(len(values), bool)
        step = max(int(np.gcd.reduce(np.diff(values))), 1)
        colors = np.where(met, COLORS[0], MUTED)
        axes.bar(values, rows["probability"], 0.85 * step, color=colors, edgecolor=colors, linewidth=0.5)
        average = odds.grid(mean)
        axes.axvline(average.estimate.item(), color=COLORS[1], linestyle="--")
        marked = f"; in blue, {counted.name}: {cell(counted, odds.grid(counted), ())}" if counted.is_probability else ""
        axes.set_title(f"Average {cell(mean, average, ())} (dashed){marked}")
        axes.set(xlabel=capital(mean.label), ylabel="Chance")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.yaxis.set_major_formatter(PERCENT)
        axes.grid(axis="y")
    return figure


def _one_sweep(odds: Odds, wanted: list[Measure], across: Dimension, kind: str) -> Figure:
    """Probabilities share a panel; each average has its own."""
    if kind == "heatmap":
        raise BadInput("A heat map needs two swept settings. Sweep another, or draw curves or bars.")
    chances = [measure for measure in wanted if measure.is_probability]
    panels = [chances] * bool(chances) + [[measure] for measure in wanted if not measure.is_probability]
    with canvas(_title(odds, wanted), len(panels)) as (figure, axes):
        for panel, shown in zip(axes, panels, strict=True):
            lines = {capital(measure.label): odds.grid(measure) for measure in shown}
            draw_series(
                panel, shown[0], lines, across, kind if kind != "auto" else "curves" if numeric(across) else "bars"
            )
        if chances and len(wanted) > 1:
            figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower left", ncols=2)
    return figure


def draw_series(axes: Axes, measure: Measure, lines: dict[str, Grid], across: Dimension, kind: str) -> None:
    name, values = across
    on_scale = kind == "curves" and numeric(across)
    x = np.array(values) if on_scale else np.arange(len(values))
    order = x.argsort()
    many = colormaps["viridis"](np.linspace(0, 0.9, len(lines)))
    for i, (label, grid) in enumerate(lines.items()):
        value, low, high, _ = (column[order] for column in grid)
        color = COLORS[i] if len(lines) <= len(COLORS) else many[i]
        if kind == "curves":
            marker = MARKERS[i % len(MARKERS)] if len(x) <= 30 else ""
            axes.plot(x[order], value, color=color, marker=marker, markersize=4, label=label, clip_on=False)
            axes.fill_between(x[order], low, high, color=color, alpha=0.2, linewidth=0)
        else:
            width, error = 0.8 / len(lines), np.maximum([value - low, high - value], 0)
            axes.bar(x + width * (i + 0.5) - 0.4, value, width * 0.92, yerr=error, color=color, label=label)
    if on_scale:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    else:
        ticks(axes, values)
    axes.set(
        xlabel=words(name), ylabel="Chance" if measure.is_probability else textwrap.fill(capital(measure.label), 36)
    )
    axes.set_ylim(bottom=min(axes.dataLim.y0, 0))
    if measure.is_probability:
        axes.set_ylim(top=1 if axes.dataLim.y1 > 0.5 else None)
        axes.yaxis.set_major_formatter(PERCENT)
    axes.grid(axis="y")


def ticks(axes: Axes, values: list[Any]) -> None:
    every = math.ceil(len(values) / 24)
    labels = [typed(value) for value in values[::every]]
    crowded = len(labels) * max(map(len, labels)) > 50 and max(map(len, labels)) > 3
    axes.set_xticks(range(0, len(values), every), labels, rotation=30 * crowded, ha="right" if crowded else "center")


def _heat_map(axes: Axes, measure: Measure, grid: Grid, down: Dimension, across: Dimension, highest: float) -> None:
    top = 1 if measure.is_probability and highest > 0.5 else highest or 1
    scale = Normalize(min(np.nan_to_num(grid.estimate).min(), 0), top)
    most = 0 if measure.is_probability and top == 1 else 1
    format = PERCENT if measure.is_probability else None
    draw_heat_map(axes, grid.estimate, down, across, "Blues", scale, lambda at: cell(measure, grid, at, most), format)


def draw_heat_map(
    axes: Axes,
    values: Any,
    down: Dimension,
    across: Dimension,
    colors: str,
    scale: Normalize,
    label: Callable[[tuple[int, ...]], str],
    format: Formatter | None = None,
) -> None:
    """Each cell carries its label or, where they are too many, a colour bar stands beside them."""
    shades = colormaps[colors].with_extremes(bad="#EEEEEE")
    image = axes.imshow(values, cmap=shades, norm=scale, aspect="auto", interpolation="nearest")
    rows, columns = values.shape
    axes.set(xlabel=words(across[0]), ylabel=words(down[0]))
    ticks(axes, across[1])
    every = math.ceil(rows / 24)
    axes.set_yticks(range(0, rows, every), [typed(value) for value in down[1][::every]])
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    if columns > 16 or rows > 24:
        axes.figure.colorbar(image, ax=axes, format=format)
        return
    for at in np.ndindex(rows, columns):
        dark = np.dot(shades(scale(values[at]))[:3], (0.3, 0.59, 0.11)) < 0.5
        axes.text(at[1], at[0], label(at), ha="center", va="center", fontsize=8.5, color="white" if dark else "#14202B")


def refuse_panels(count: int) -> None:
    if count > MOST_PANELS:
        raise BadInput(f"This chart needs {count} panels; the limit is {MOST_PANELS}. Sweep or ask for less.")
