"""A tornado chart of steps, and a bar chart of Sobol indices."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from simcore.analyses.ladders import DEAD
from simcore.analyses.sensitivity.shares import Shares
from simcore.analyses.sensitivity.steps import Steps
from simcore.analyses.sensitivity.words import base_text, ends_of, finding, rows_of, shares_finding
from simcore.engine.stats.metrics import Measure
from simcore.reporting.chart import Axis, Chart, ChartPanel, Point, Series
from simcore.reporting.chart_parts import change_axis, point
from simcore.reporting.digits import GRID_DECIMALS, signed
from simcore.reporting.name_text import label_of, measure_words, ruling_words, setting_words

MOST_SETTINGS, MOST_READINGS = 14, 10
_SIDES = THE_PLAYERS, THE_WORLDS = "What the player brings", "The host and the job"


def tornado(result: Steps, chosen: Sequence[Measure]) -> Chart:
    column = result.measures.index(chosen[0]) if chosen else 0
    measure, rows = result.measures[column], rows_of(result, column)
    if any(ruling_words(row.setting) != row.setting.removeprefix("rules.") for row in rows):
        return _reading_bars(result, column)
    ranked = list(dict.fromkeys(row.setting for row in sorted(rows, key=lambda row: -abs(row.difference))))
    moving = set(ranked) - result.idle(column)
    shown = ([name for name in ranked if name in moving] or ranked)[:MOST_SETTINGS]
    sides = {side: own for side in _SIDES if (own := [name for name in shown if _side(result, name) == side])}
    panels = [_steps_of(result, column, own, side if len(sides) > 1 else "") for side, own in sides.items()]
    kind = "ruling" if result.rulings else "stat"
    about = f"{measure_words(measure)}: what each {kind} does to {base_text(result, column)} "
    about += f"({result.sweep.scenario.name}, {result.sweep.ruleset.name} rules)"
    about += f". These are the {len(shown)} of {len(ranked)} that move it most." if len(shown) < len(ranked) else ""
    return Chart(about, "", panels) if column else Chart(finding(result), about, panels)


def _reading_bars(result: Steps, column: int) -> Chart:
    """Readings in plain words are too long to stand beside a bar, so each gets a row of its own."""
    measure, rows = result.measures[column], rows_of(result, column)
    shown = sorted(rows, key=lambda row: -abs(row.difference))[:MOST_READINGS]
    shown = [row for row in shown if row.setting not in result.idle(column)] or shown
    bars = [replace(_bar(result, measure, row, at), name="") for at, row in enumerate(shown)]
    y = Axis(names=[f"{ruling_words(row.setting)}: {ends_of(result, row)[1]}" for row in shown])
    about = f"{measure_words(measure)}: what another reading does to {base_text(result, column)}"
    about += f". These are the {len(shown)} of {len(rows)} that move it most." if len(shown) < len(rows) else ""
    panels = [ChartPanel("", change_axis(measure), y, [Series("bars", bars)])]
    return Chart(about, "", panels) if column else Chart(finding(result), about, panels)


def _side(result: Steps, setting: str) -> str:
    """Whose a stat is. All rulings are the world's."""
    top, field = setting.partition(".")[0], result.sweep.fields[setting]
    if result.rulings or top.startswith("host") or top in result.sweep.cells[0].other_side():
        return THE_WORLDS
    return THE_PLAYERS if top in ("decker", "tactics") or field.chosen or field.better == "higher" else THE_WORLDS


def _steps_of(result: Steps, column: int, shown: list[str], title: str) -> ChartPanel:
    measure, rows = result.measures[column], rows_of(result, column)
    bars = [(row, _bar(result, measure, row, shown.index(row.setting))) for row in rows if row.setting in shown]
    if result.rulings:
        series = [Series("bars", [bar for _, bar in bars])]
    else:
        less = Series("bars", [bar for row, bar in bars if row.value < row.base], "accent", "One point less")
        more = Series("bars", [bar for row, bar in bars if row.value > row.base], "main", "One point more")
        series = [each for each in (less, more) if each.points]
    named = {setting for setting, _ in result.names}
    bases = {row.setting: "" if row.setting in named else f" ({label_of(row.base)})" for row in rows}
    y = Axis(names=[setting_words(name) + bases[name] for name in shown])
    return ChartPanel(title, replace(change_axis(measure), shared="change"), y, series)


def _bar(result: Steps, measure: Measure, row: Any, place: int) -> Point:
    label = signed(row.difference, row.difference_high - row.difference, measure.is_probability, GRID_DECIMALS)
    if row.mark:
        label = DEAD if row.mark == DEAD else f"{label}, {row.mark}"
    name = result.names.get((row.setting, row.value)) or label_of(row.value)
    return point(
        place, row.difference, row.difference_low, row.difference_high, label=label, name=name, bold=bool(row.mark)
    )


def share_bars(result: Shares, chosen: Sequence[Measure]) -> Chart:
    column = result.measures.index(chosen[0]) if chosen else 0
    rows = rows_of(result, column)[:MOST_SETTINGS]
    whole = [point(at, row.estimate, row.low, row.high, label=f"{row.estimate:.0%}") for at, row in enumerate(rows)]
    alone = [point(at, row.alone, 0, min(row.alone, row.estimate)) for at, row in enumerate(rows)]
    series = [Series("bars", whole, "light", "With other settings"), Series("strips", alone, "main", "Alone")]
    x = Axis("Share of the variation (Sobol index)", "chance")
    y = Axis(names=[setting_words(row.setting) for row in rows])
    title = measure_words(result.measures[column]) if column else shares_finding(result)
    return Chart(title, "", [ChartPanel("", x, y, series)])
