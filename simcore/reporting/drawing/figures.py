"""A whole chart as a figure: its titles, its panels in a grid, and one key for them all."""

import math
import textwrap
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from simcore.reporting.chart import Chart, ChartPanel
from simcore.reporting.drawing import heat_maps
from simcore.reporting.drawing.files import encoded
from simcore.reporting.drawing.panels import draw_panel, name_levels
from simcore.reporting.drawing.places import rows_for
from simcore.reporting.drawing.series import has_arrows
from simcore.reporting.drawing.style import GRAY, STYLE, Room

ARROWS = "Arrows mark ends that the trials cannot bound."


class Picture(Figure):
    """A figure that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        return encoded(self, "png", dpi=100)


def draw(chart: Chart, phone: bool = False) -> Figure:
    """For a phone it has one panel across, and no small text."""
    panels = [heat_maps.long_side_down(each) for each in chart.panels] if phone else chart.panels
    alone = phone or len(panels) < 2 or any(map(heat_maps.is_wide, panels))
    # Rows' names take the width that a curve beside them would need.
    alone = alone or (len(panels) > 2 and len({each.has_rows for each in panels}) > 1)
    room = Room(phone, 1 if alone else 3 if len(panels) in (3, 6, 9) else 2)
    with rc_context(STYLE):
        figure = Picture(figsize=(room.inches, 1), layout="constrained")
        height, key = _draw_panels(figure, panels, room) if panels else (0, {})
        height += _draw_key(figure, key, chart.key_title, room) if key else 0
        _draw_titles(figure, chart, height + 0.2, room)
    return figure


def _draw_panels(figure: Figure, panels: list[ChartPanel], room: Room) -> tuple[float, dict[str, Any]]:
    """Gives their height in inches, and their entries for the key."""
    rows = rows_for(panels, room)
    tiers = [slice(first, first + room.columns) for first in range(0, len(panels), room.columns)]
    # Panels side by side have rows of the same height.
    depths = [max(each.height if each else 0 for each in rows[tier]) for tier in tiers]
    heights = [
        max(_height(each, depth, len(panels)) for each in panels[tier])
        for tier, depth in zip(tiers, depths, strict=True)
    ]
    grid = figure.add_gridspec(len(tiers), room.columns, height_ratios=depths if all(depths) else heights)
    every = [figure.add_subplot(grid[at]) for at in range(len(panels))]
    key: dict[str, Any] = {}
    for at, (axes, panel) in enumerate(zip(every, panels, strict=True)):
        key |= draw_panel(axes, panel, room, rows[at])
        if rows[at]:
            axes.set_ylim(depths[at // room.columns] + 0.02, -0.02)
    _share_scales(every, panels)
    for axes, panel in zip(every, panels, strict=True):
        name_levels(axes, panel.guides, room)
    return sum(heights), key


def _height(panel: ChartPanel, depth: float, panels: int) -> float:
    if panel.heat_map:
        return heat_maps.height_of(panel.heat_map)
    if panel.has_rows:
        return depth + 0.2 + (0.3 if panel.title else 0) + (0 if panel.x.unit == "relative" else 0.7)
    return 3.5 if panels <= 4 else 3


def _share_scales(every: list[Axes], panels: list[ChartPanel]) -> None:
    scales = [panel.value_axis.shared for panel in panels]
    limits = [axes.get_xlim() if panel.has_rows else axes.get_ylim() for axes, panel in zip(every, panels, strict=True)]
    for axes, panel, scale in zip(every, panels, scales, strict=True):
        if scale:
            ends = [end for own, other in zip(limits, scales, strict=True) if other == scale for end in own]
            (axes.set_xlim if panel.has_rows else axes.set_ylim)(min(ends), max(ends))


def _draw_key(figure: Figure, key: dict[str, Any], title: str, room: Room) -> float:
    """In one row, or else in as many columns as its longest name allows. Gives its height in inches."""
    names = [textwrap.fill(name, 44 if room.phone else 90) for name in key]
    lines = [line for name in names for line in name.splitlines()]
    letters = room.inches * (12.3 if room.phone else 11.5)
    widths = [len(line) + 6 for line in lines]
    columns = len(names) if sum(widths) <= letters else max(int(letters / max(widths, default=1)), 1)
    style: dict[str, Any] = {"columnspacing": 1.4, "handlelength": 1.6, "fontsize": room.text(10), "alignment": "left"}
    figure.legend(key.values(), names, title=title or None, loc="outside lower left", ncols=columns, **style)
    return 0.22 * (math.ceil(len(lines) / columns) + bool(title))


def _draw_titles(figure: Figure, chart: Chart, body: float, room: Room) -> None:
    """The figure grows to fit them above a `body` of so many inches, so that a long one never squeezes the panels."""
    about = chart.about
    if any(has_arrows(series) for panel in chart.panels for series in panel.series):
        about = f"{about.removesuffix('.')}. {ARROWS}" if about else ARROWS
    title = textwrap.fill(chart.title, 38 if room.phone else int(9.2 * room.inches))
    about = textwrap.fill(about, 55 if room.phone else int(13 * room.inches))
    upper = 0.14 + 0.21 * len(title.splitlines())
    height = body + upper + 0.17 * len(about.splitlines()) + 0.04
    figure.set_figheight(height)
    figure.set_layout_engine(ConstrainedLayoutEngine(rect=(0, 0, 1, body / height)))
    figure.suptitle(title, x=0.01, y=1 - 0.08 / height, ha="left", fontsize=12, fontweight="bold")
    figure.text(0.01, 1 - upper / height, about, va="top", fontsize=9.5, color=GRAY)
