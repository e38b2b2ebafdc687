"""A chart is plain data that holds the table's numbers, and that is all that drawing it takes."""

import json
import subprocess
import sys
from dataclasses import asdict
from functools import cache

import pytest
from pictures import clashes
from pydantic import TypeAdapter

import simcore
from simcore.analyses.catalog import analyses
from simcore.reporting.chart import Axis, Chart, ChartPanel, Point, Series
from simcore.reporting.drawing.figures import draw
from simcore.reporting.drawing.files import page_svg

FEW = {"trials": 200, "method": "simulate"}
POOLS = {"pool": "2..4"}
QUESTIONS = {
    "distribution": ("odds", "tn-test", {"metrics": "successes>=2"}),
    "one answer": ("odds", "tn-test", {"metrics": "success"}),
    "curves": ("odds", "tn-test", {"settings": POOLS | {"tn": "4,5"}, "metrics": "success", **FEW}),
    "bars": ("odds", "ransack", {"settings": {"host": "easy,hard"}, "metrics": "success", **FEW}),
    "heat map": ("odds", "tn-test", {"settings": {"pool": "1..7", "tn": "2..7"}, "metrics": "success"}),
    "stacks": ("odds", "log-trace", {"settings": {"pool": "6,12"}, "metrics": "information"}),
    "spread": ("odds", "tn-test", {"settings": POOLS, "metrics": "successes.p10,successes.median,successes.p90"}),
    "open ends": ("odds", "ransack", {"settings": {"pool": "8,9"}, "metrics": "overwatch.p99", **FEW}),
    "missing": ("odds", "ransack", {"settings": {"pool": "1,12"}, "metrics": "turns if success", **FEW}),
    "one change": ("compare", "tn-test", {"vary": POOLS, "metrics": "success", **FEW}),
    "changes": ("compare", "tn-test", {"settings": {"tn": "4,5"}, "vary": POOLS, "metrics": "success", **FEW}),
    "map of changes": (
        "compare",
        "tn-test",
        {"settings": {"tn": "4,5", "needed": "1,2"}, "vary": {"pool": "2,3"}, "metrics": "success"},
    ),
    "solve": ("solve", "tn-test", {"settings": {"tn": 4}, "vary": POOLS, "targets": "80% < success < 90%"}),
    "solve two": ("solve", "tn-test", {"vary": POOLS | {"tn": "4,5"}, "maximize": "success"}),
    "tornado": ("sensitivity", "tn-test", {"metrics": "success"}),
    "playbook": ("playbook", "refactor", {"trials": 2000}),
}
NEED_LIBRARIES = {
    "shares": ("sensitivity", "tn-test", {"settings": POOLS | {"tn": "3..6"}, "global_": True, "metrics": "success"}),
    "tune": ("tune", "refactor", {"targets": "success>=90%", "vary": {"candidates": "any"}, "trials": 2000}),
    "audit": ("audit", "tn-test", {}),
    "convert": ("convert", "tests", {}),
    "shop": ("shop", "refactor", {"settings": {"decker": "rookie"}, "karma": 10}),
}
EVERY = QUESTIONS | NEED_LIBRARIES


@cache
def answer(name):
    analysis, subject, asked = EVERY[name]
    return getattr(simcore, analysis)(subject, **asked)


def points_in(chart):
    return [point for panel in chart.panels for series in panel.series for point in series.points]


def values_in(chart):
    cells = [value for panel in chart.panels if panel.heat_map for row in panel.heat_map.values for value in row]
    return cells or [point.value for point in points_in(chart)]


def test_every_analysis_with_a_chart_is_covered():
    assert {analysis for analysis, _, _ in EVERY.values()} == {name for name, own in analyses().items() if own.charts}


@pytest.mark.parametrize("name", EVERY)
def test_a_chart_is_strict_json_and_draws_the_same_from_it(name):
    chart = answer(name).chart()
    again = TypeAdapter(Chart).validate_json(json.dumps(asdict(chart), allow_nan=False), strict=True)
    assert again == chart
    assert page_svg(draw(again)) == page_svg(draw(chart))
    assert not clashes(draw(chart))
    assert not clashes(draw(chart, phone=True))


def test_charts_are_described_without_the_large_libraries():
    program = f"""
import sys
sys.modules.update(matplotlib=None, pandas=None, scipy=None)
import simcore
for analysis, subject, asked in {list(QUESTIONS.values())}:
    assert getattr(simcore, analysis)(subject, **asked).chart().panels
"""
    answer("playbook")  # Compiling takes Numba, which looks for SciPy.
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


@pytest.mark.parametrize(
    ("name", "column"),
    [
        *((name, "estimate") for name in ("one answer", "curves", "bars", "heat map", "stacks", "solve", "solve two")),
        ("tornado", "difference"),
        ("convert", "match"),
    ],
)
def test_its_values_are_the_tables(name, column):
    result = answer(name)
    assert sorted(values_in(result.chart())) == sorted(result.table[column].dropna())


@pytest.mark.parametrize("name", ["one change", "changes", "map of changes"])
def test_a_comparison_shows_the_tables_differences(name):
    result = answer(name)
    assert sorted(values_in(result.chart())) == sorted(result.table.query("pool > 2")["difference"])


def test_each_point_has_the_place_and_the_interval_of_its_row():
    result = answer("curves")
    (panel,) = result.chart().panels
    shown = {
        (each.place, int(own.name)): (each.value, each.low, each.high) for own in panel.series for each in own.points
    }
    assert shown == {(row.pool, row.tn): (row.estimate, row.low, row.high) for row in result.table.itertuples()}


def test_each_cell_of_a_heat_map_is_under_its_names():
    result = answer("heat map")
    (panel,) = result.chart().panels
    for row in result.table.itertuples():
        assert (
            panel.heat_map.values[panel.y.names.index(str(row.tn))][panel.x.names.index(str(row.pool))] == row.estimate
        )


def test_a_distribution_has_the_chance_of_each_value():
    result = answer("distribution")
    rows, bars = result.distribution("successes"), points_in(result.chart())
    assert {bar.place: bar.value for bar in bars} == pytest.approx(
        dict(zip(rows["value"], rows["probability"], strict=True))
    )
    assert [bar.place for bar in bars if bar.color == "muted"] == [0, 1]


def test_the_other_charts_hold_their_tables_numbers():
    curve, band = answer("spread").chart().panels[0].series
    ends = [(wide.low, middle.value, wide.high) for middle, wide in zip(curve.points, band.points, strict=True)]
    assert [each for own in ends for each in own] == answer("spread").table["estimate"].tolist()
    whole, _ = answer("shares").chart().panels[0].series
    assert [each.value for each in whole.points] == answer("shares").table["estimate"].tolist()
    playbook = answer("playbook")
    assert values_in(playbook.chart()) == [-row.difference for row in playbook.rows_of(playbook.aim.measure)[1:]]
    assert set(answer("tune").table["estimate"]) <= set(values_in(answer("tune").chart()))
    assert set(answer("audit").table["estimate"]) & set(values_in(answer("audit").chart()))


def test_it_says_what_is_missing_or_open():
    assert [point.value is None for point in points_in(answer("missing").chart())] == [True, False]
    assert [point.high for point in points_in(answer("open ends").chart())] == ["open", "open"]


def test_a_solve_marks_its_targets_and_its_answer():
    (panel,) = answer("solve").chart().panels
    assert [guide.at for guide in panel.guides] == pytest.approx([0.8, 0.9])
    assert [point.place for point in panel.series[0].points if point.ringed] == [3]
    (panel,) = answer("solve two").chart().panels
    assert [[frame == "thick" for frame in row] for row in panel.heat_map.frames] == [[0, 0], [0, 0], [1, 0]]


def test_a_chart_with_nothing_or_very_much_in_it_is_still_drawn():
    names = [f"Case {row}" for row in range(500)]
    dots = Series("dots", [Point(row, row) for row in range(500)])
    nothing = Series("bars", [Point(0, None, label="n/a")])
    for panels in (
        [],
        [ChartPanel("", Axis(), Axis(names=names), [dots])],
        [ChartPanel("", Axis(), Axis(names=["One"]), [nothing])],
    ):
        for phone in (False, True):
            figure = draw(Chart("A title", "", panels), phone)
            assert not clashes(figure)
            assert figure.get_figheight() < 20
