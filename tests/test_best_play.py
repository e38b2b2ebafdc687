"""Best play: against exhaustive search, on fresh trials, and through every analysis."""

import json
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context

import openpyxl
import pandas as pd
import pytest
from scipy import stats
from support import cli, estimates

import simcore
from simcore.engine import setting
from simcore.engine.choose import best_play
from simcore.engine.choose.choices import Menu
from simcore.engine.choose.contest import Contest
from simcore.reporting.setting_text import advice
from simcore.request.catalog import scenarios
from simcore.request.question import check_question

# Climbing pays only with a rope, so neither pays alone. Haste has a peak that no rung of its ladder hits.
HEIST = """
from enum import auto
from simcore.dice import Dice
from simcore.engine import Choice, Outcome, Settings, metric, scenario, setting

class Way(Choice):
    DOOR = auto()
    WALL = auto()
    DRAIN = auto()

class Heist(Settings):
    pool: int = setting("dice", 9, 1, 30, better="higher")
    way: Way = setting("the way in", Way.DOOR, chosen=True, advice={"wall": "Climb the wall."})
    rope: bool = setting("a rope is carried", False, chosen=True)
    haste: int = setting("haste", 0, 0, MOST_HASTE, chosen=True, advice="Hurry by {}.")
    crew: int = setting("helpers", 0, 0, 5, chosen=True, among=())

class Haul(Outcome):
    success: bool = metric("the heist succeeds", better="higher")
    fell: bool = metric("somebody falls", better="lower")
    minutes: int = metric("minutes", better="lower")

@scenario(rules="modern", enumerable=ENUMERABLE)
def heist(p: Heist, dice: Dice, out: Haul) -> None:
    climbs = p.way == Way.WALL
    needed = 2 if climbs and p.rope else 5 if climbs or p.way == Way.DRAIN else 4
    pool = p.pool + p.crew - p.rope - abs(p.haste - 7) // 2
    out.fell = climbs and dice.hits(8) == 0
    out.success = dice.hits(pool) >= needed and not out.fell
    out.minutes = 60 - p.haste + dice.d6()
"""
BEST = {"way": "wall", "rope": True}
QUICK = {"trials": 5000}


def written(folder, most_haste, enumerable):
    path = folder / f"heist{most_haste}{enumerable}.py"
    path.write_text(HEIST.replace("MOST_HASTE", str(most_haste)).replace("ENUMERABLE", str(enumerable)))
    return path


@pytest.fixture(scope="module")
def heist(tmp_path_factory):
    return written(tmp_path_factory.mktemp("rules"), 9, False)


def choices_of(*args, **kwargs):
    return simcore.odds(*args, play="best", **QUICK | kwargs).table["choices"][0]


@pytest.mark.parametrize(("most_haste", "enumerable"), list(product([9, 40], [False, True])))
@pytest.mark.parametrize("aim", ["success", "success - 20 * fell", "minutes", "success - minutes / 100"])
@pytest.mark.full_search
def test_it_is_within_half_a_point_of_exhaustive_search(tmp_path, most_haste, enumerable, aim):
    rule, sign = written(tmp_path, most_haste, enumerable), -1 if aim == "minutes" else 1
    every = {"way": "door,wall,drain", "rope": "false,true", "haste": f"0..{most_haste}"}
    most = (sign * simcore.odds(rule, every, metrics=aim, method="exact").table["estimate"]).max()
    found = estimates(rule, choices_of(rule, aim=aim, trials=100_000), metrics=aim, method="exact")[aim]
    assert sign * found >= most - 0.005


@pytest.mark.full_search
def test_a_search_for_a_node_is_as_good_as_an_exhaustive_one():
    settings = {"decker": "pro", "candidate": "portal", "team": 4, "prep_days": 0}
    patterns = list(check_question("node-search", {}, None, None).sweeps[0].ruleset.values["patterns"])
    every = simcore.odds("node-search", settings | {"pattern": patterns, "depth": "1..10"}, metrics="unnoticed")
    found = estimates("node-search", settings, play="best", aim="unnoticed", metrics="unnoticed")
    assert found["unnoticed"] >= every.table["estimate"].max() - 0.005


def test_it_leaves_alone_what_is_given_and_what_is_no_choice(heist):
    assert choices_of(heist).items() >= BEST.items()
    assert choices_of(heist).keys() <= {"way", "rope", "haste"}
    assert "rope" not in choices_of(heist, {"way": "door"})
    table = simcore.odds(heist, {"way": "door,wall"}, play="best", metrics="success", **QUICK).table
    assert [("rope" in each, "way" in each) for each in table["choices"]] == [(False, False), (True, False)]


def test_a_named_preset_settles_all_its_parts():
    def open_in(settings):
        return set(Menu(check_question("datasteal", settings, "sr3", None).sweeps[0], {}).open)

    assert {"tactics.tries", "tactics.response"} <= open_in({"decker": "pro"})
    assert open_in({}) - open_in({"tactics.tries": 3}) == {"tactics.tries"}
    assert not any(path.startswith("tactics") for path in open_in({"tactics": "cautious"}))
    assert not any(path.startswith(("host", "rules", "decker.mpcp", "operations")) for path in open_in({}))


@pytest.mark.parametrize("scenario", scenarios(), ids=lambda each: f"{each.era}-{each.name}")
def test_its_choices_give_the_same_odds_as_settings(scenario):
    ask = {"rules": scenario.default_rules, "trials": 2000}
    table = simcore.odds(scenario.name, play="best", **ask).table
    again = simcore.odds(scenario.name, table["choices"][0], **ask).table
    pd.testing.assert_frame_equal(table.drop(columns="choices"), again)


def test_the_search_never_sees_the_trials_of_the_answer(heist, monkeypatch):
    seeds, start = [], Contest.__init__
    best_play._searches.clear()

    def watched(contest, scenario, cells, aim, options):
        seeds.append(options.seed)
        start(contest, scenario, cells, aim, options)

    monkeypatch.setattr(Contest, "__init__", watched)
    choices_of(heist, seed=7)
    assert len(set(seeds)) == len(seeds) > 0
    assert max(seeds) < 0  # No user's seed is.


@pytest.mark.slow
def test_its_intervals_cover_the_odds_of_its_choices(heist):
    """The search has many near-equal rivals to be lucky with, so a figure taken from it would be too high."""
    missed, seeds = 0, range(150)
    for seed in seeds:
        (row,) = simcore.odds(heist, play="best", metrics="success", trials=300, seed=seed).table.itertuples()
        missed += not row.low <= estimates(heist, row.choices, method="exact")["success"] <= row.high
    assert missed <= stats.binom.isf(1e-4, len(seeds), 0.05)


def test_one_seed_gives_one_answer_anywhere():
    ask = {"rules": "modern", "play": "best", **QUICK}
    expected = simcore.odds("datasteal", workers=1, **ask).table
    pd.testing.assert_frame_equal(simcore.odds("datasteal", workers=3, **ask).table, expected)
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        pd.testing.assert_frame_equal(simcore.odds("datasteal", executor=executor, **ask).table, expected)


def test_a_search_that_was_cut_short_resumes(heist, monkeypatch):
    from simcore.engine.run import journal, runner

    calls, play = [], runner.play_chunk
    monkeypatch.setattr(journal, "EVERY_SECONDS", 0)
    monkeypatch.setattr(runner, "play_chunk", lambda call, stop: calls.append(call.seed) or play(call, stop))
    expected = simcore.odds(heist, play="best", **QUICK).table
    searching = sum(seed < 0 for seed in calls)
    best_play._searches.clear()
    with monkeypatch.context() as patch:
        patch.setattr(best_play.BestPlay, "_use_choices", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            simcore.odds(heist, play="best", **QUICK)
    calls.clear()
    best_play._searches.clear()
    pd.testing.assert_frame_equal(simcore.odds(heist, play="best", **QUICK).table, expected)
    assert searching > 0 == sum(seed < 0 for seed in calls)


def test_every_analysis_plays_best(heist):
    ask = {"play": "best", "metrics": "success", "trials": 20_000}
    best = estimates(heist, **ask)["success"]
    assert best > estimates(heist, metrics="success")["success"] + 0.3
    assert simcore.compare(heist, vary={"pool": "9,12"}, **ask).table["estimate"][0] == best
    assert simcore.solve(heist, vary={"pool": "3..15:3"}, targets="success>=70%", **ask).answer == {"pool": 9}
    assert simcore.sensitivity(heist, **ask).provenance["base"] == {"success": best}
    shares = simcore.sensitivity(heist, {"pool": "8..12", "crew": "0..1"}, global_=True, play="best", trials=100)
    assert shares.provenance["play"] == "best"
    assert "way=wall" in str(simcore.replay(heist, play="best", where="fell"))
    assert simcore.explore(heist, play="best").result.table["choices"][0].items() >= BEST.items()
    hosts = simcore.convert("hosts", {"decker": "pro", "host": "easy", "host.rating": "3,4"}, play="best", trials=1000)
    assert hosts.theirs.provenance["play"] == hosts.provenance["play"] == "best"


def test_a_notebooks_panel_switches_to_best_play(heist):
    panel = simcore.explore(heist)
    before = panel.result.table["estimate"][0]
    panel.address += "&play=best"
    assert panel.result.table["estimate"][0] > before + 0.3
    assert panel.result.table["choices"][0]["way"] == "wall"


def test_a_sensitivity_analysis_adapts_only_for_a_clear_gain(heist):
    sweep = check_question(heist, {}, None, None).with_play("best", "success - 8 * fell")
    (sweep,) = sweep.as_played(simcore.engine.run.options.options(trials=50_000))
    assert str(sweep.cells[0].way) == "wall"
    far, near = sweep.adapted([{"pool": 25}, {"pool": 8}])
    assert str(far.way) != "wall"
    assert near.haste == sweep.cells[0].haste


@pytest.mark.parametrize(("value", "told"), [(0, "Never."), (1, "Try 1 time."), (2, "Try 2 times.")])
def test_advice_fits_its_value(value, told):
    assert advice(setting("tries", 0, 0, 9, advice={"0": "Never.", "{}": "Try {} time{s}."}), value) == told


def test_a_playbook_shows_each_metric_that_its_aim_names(heist):
    aim = "success - 2 * (not success and fell)"
    assert list(dict.fromkeys(simcore.playbook(heist, aim=aim).table["metric"])) == [aim, "success", "fell"]


def test_a_playbook_ranks_its_choices_by_what_dropping_them_costs(heist, tmp_path):
    result = simcore.playbook(heist)
    table = result.table.set_index("setting")
    assert list(table.index) == ["best play", "ordinary play", "rope", "way", "haste"]
    assert list(table["advice"][2:]) == [
        "A rope is carried: yes.",
        "Climb the wall.",
        f"Hurry by {result.choices['haste']}.",
    ]
    for path in result.choices:
        exact = [
            estimates(heist, each, method="exact")["success"]
            for each in (result.choices, result.choices.without([path]))
        ]
        row = table.loc[path]
        assert abs(row["difference"] - (exact[1] - exact[0])) < 2.6 * (row["difference_high"] - row["difference"])
    assert "with the best play found" in repr(result)
    result.plot(tmp_path / "gap.png")
    assert simcore.playbook("tn-test").plot()
    assert "nothing to choose" in repr(simcore.playbook("tn-test"))


@pytest.mark.parametrize("play", ["ordinary", "best"])
def test_an_audit_reports_a_dominant_strategy(heist, play):
    table = simcore.audit(heist, {"rope": True, "haste": 6}, play=play).table
    (row,) = table[table["kind"] == "dominant"].itertuples()
    assert (row.setting, row.value) == ("way", "wall")
    again = json.loads(cli(*row.command.split()[1:], "--format", "json").stdout)["rows"][-1]
    assert (again["estimate"], again["difference"]) == (row.estimate, row.difference)
    assert "dominant" not in set(simcore.audit(heist, {"pool": 30}).table["kind"])


def test_choices_reach_every_format(heist, tmp_path):
    words = ["odds", heist, "pool=9,10", "--play", "best", "--metric", "success", "--trials", "5000", "--format"]
    saved = json.loads(cli(*words, "json", "--save", tmp_path / "best.json").stdout)
    assert (saved["play"], saved["aim"]) == ("best", "success")
    assert saved["rows"][0]["choices"].items() >= BEST.items()
    assert "way=wall rope=true" in cli(*words, "csv").stdout
    opened = simcore.load(tmp_path / "best.json")
    pd.testing.assert_frame_equal(opened.rerun(trust=True).table, opened.table, check_dtype=False)
    sections = [
        f'[[section]]\nscenario = "{heist.as_posix()}"\n{keys}\n' for keys in ('play = "best"', 'analysis = "playbook"')
    ]
    (tmp_path / "study.toml").write_text("trials = 5000\n" + "".join(sections))
    for format in ("html", "md", "xlsx"):
        path = simcore.report(tmp_path / "study.toml", out=tmp_path, format=format, trust=heist)
    cells = [str(cell) for sheet in openpyxl.load_workbook(path) for row in sheet.values for cell in row]
    assert any(cell.startswith("way=wall rope=true") for cell in cells)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        ({"play": "bets"}, "Did you mean 'best'"),
        ({"aim": "success"}, "Add --play best"),
        ({"play": "best", "aim": "turns.p90"}, "too coarse"),
        ({"play": "best", "aim": "glory"}, "Unknown metric"),
    ],
)
def test_mistakes_are_named(ask, message):
    with pytest.raises(simcore.BadInput, match=message):
        simcore.odds("ransack", **ask)


@pytest.mark.parametrize(("aim", "haste"), [("minutes if success", 9), ("minutes.sd", None)])
def test_it_aims_at_a_conditional_average_or_a_spread(heist, aim, haste):
    assert choices_of(heist, aim=aim).get("haste") == haste
