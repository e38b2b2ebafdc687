"""Whatever an analysis recommends is applied as it is given, and has to give the figure that it promised."""

import json
import shlex
import tomllib
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats
from support import SIGMAS, cli, estimates

import simcore
from simcore.analyses.tune import ruleset_file
from simcore.engine.declare.records import packed
from simcore.request.catalog import scenarios
from simcore.request.question import check_question

MODERN = {"rules": "modern", "trials": 20_000}
SHORTER = {"targets": "rolls<=22", "vary": ["ic_dice", "hot_sim_dice"], "rules": "modern", "trials": 60_000}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def promised(table, **where):
    for column, value in where.items():
        table = table[table[column] == value]
    return dict(zip(table["metric"], table["estimate"], strict=True))


def test_solve_finds_the_first_inside_a_band():
    result = simcore.solve("tn-test", {"tn": 6}, vary={"pool": "1..12"}, targets="40% < success < 60%")
    assert result.answer == {"pool": 3}
    assert estimates("tn-test", {"tn": 6} | result.answer)["success"] == pytest.approx(1 - (5 / 6) ** 3)


@pytest.mark.parametrize("play", ["ordinary", "best"])
def test_solve(play):
    result = simcore.solve("datasteal", vary={"decker.logic": "5..8"}, maximize="success", play=play, **MODERN)
    (row,) = result.table.query("verdict == 'answer'").to_dict("records")
    settings = result.answer | row.get("choices", {})
    assert estimates("datasteal", settings, metrics="success", **MODERN) == {"success": row["estimate"]}


def test_compare_under_best_play():
    table = simcore.compare("datasteal", vary={"noise": [0, 3]}, metrics="success", play="best", **MODERN).table
    for row in table.itertuples():
        settings = {"noise": row.noise} | row.choices
        assert estimates("datasteal", settings, metrics="success", **MODERN) == {"success": row.estimate}


def test_playbook_and_each_row_of_its_csv():
    done = cli("playbook", "node-search", "depth=4", "--metric", "hours", "--trials", 20_000, "--format", "csv")
    best, _, *dropped = pd.read_csv(StringIO(done.stdout)).query("metric == 'unnoticed'").itertuples()
    choices = {row.setting: row.value for row in dropped}
    assert {row.played for row in dropped} == {"best play without this choice"}
    for row in (best, *dropped):
        settings = {"depth": 4} | {path: value for path, value in choices.items() if path != row.setting}
        found = estimates("node-search", settings, metrics="unnoticed", trials=20_000)
        assert found["unnoticed"] == pytest.approx(row.estimate)


@pytest.mark.parametrize("rulings", [False, True])
def test_sensitivity(rulings):
    def success(settings, trials=MODERN["trials"]):
        return estimates("datasteal", settings, metrics="success", **MODERN | {"trials": trials})["success"]

    for row in list(simcore.sensitivity("datasteal", rulings=rulings, **MODERN).table.itertuples())[:6]:
        step = {row.setting: row.value}
        assert row.difference == pytest.approx(success(step, row.trials) - success({}, row.trials), abs=1e-12)
        assert row.estimate == pytest.approx(success({}) + row.difference, abs=1e-12)
        assert row.low <= success(step) <= row.high


def test_audit():
    table = simcore.audit("refactor").table
    assert len(table)
    for row in table.head(3).itertuples():
        rows = json.loads(cli(*shlex.split(row.command)[1:], "--format", "json").stdout)["rows"]
        assert pytest.approx(row.estimate) in [each["estimate"] for each in rows if each["metric"] == row.metric]


def test_convert_with_a_pool_for_each_era():
    table = simcore.convert("tests", {"classic.pool": "4,6", "modern.pool": "8,12", "tn": "5,8"}).table
    assert list(table["match_pool"]) == [8, 8, 12, 12]
    for row in table.itertuples():
        assert estimates("tn-test", {"pool": row.pool, "tn": row.tn})["success"] == row.estimate
        assert estimates("hit-test", {"pool": row.match_pool, "threshold": row.match})["success"] == row.match_estimate


def test_convert_claims_no_match_where_both_sides_always_succeed():
    result = simcore.convert("hosts", {"decker": "pro", "host": "easy"}, trials=2000)
    assert list(result.table["verdict"]) == ["cannot tell"]
    assert repr(result).startswith("These odds cannot tell one host.rating from another")


def test_tune_shortens_a_run_without_making_it_fail():
    result = simcore.tune("datasteal", out="fix.toml", **SHORTER)
    before, after = promised(result.table, rules="modern"), promised(result.table, rules="tuned")
    assert result.met
    assert estimates("datasteal", rules="fix.toml", metrics=list(after), trials=60_000) == after
    assert after["rolls"] <= 22
    assert max(abs(after[name] - before[name]) for name in ("success", "outcome=dead")) <= 0.02


def test_tune_lets_go_of_what_is_set_free_or_named_and_still_shows_it():
    for more in ({"free": "success, dead"}, {"targets": "rolls<=22, success>=10%, dead<=50%"}):
        result = simcore.tune("datasteal", **SHORTER | {"vary": ["ic_dice"]} | more)
        assert result.met
        assert result.provenance["steady"] == []
        assert {"success", "outcome=dead"} <= promised(result.table, rules="tuned").keys()
    with pytest.raises(simcore.BadInput, match="holds nothing steady in ransack"):
        simcore.tune("ransack", targets="turns<=2", free="success")


def test_tune_writes_the_rulings_and_dice_that_its_fix_rests_on():
    given = {"rules.ransack_opposition": "rating", "rules.hit_on": 4}
    result = simcore.tune("ransack", {"pool": 14} | given, targets="success<=20%", vary="convergence", out="t.toml")
    found = estimates("ransack", {"pool": 14}, rules="t.toml", metrics="success", trials=200_000)
    assert found == promised(result.table, rules="tuned")
    assert found["success"] <= 0.2


@pytest.mark.parametrize("scenario", scenarios(), ids=lambda each: f"{each.era}-{each.name}")
def test_any_rule_that_is_set_outright_is_read_back_from_the_file(scenario):
    usual = check_question(scenario.name, {}, scenario.default_rules, None).sweeps[0]
    given = {path: own for path, own in usual.values.items() if path.startswith("rules.") and "upkeep" not in path}
    given = {path: own for path, own in given.items() if type(own) is not list}
    sweep = check_question(scenario.name, given, scenario.default_rules, None).sweeps[0]
    ruleset_file.write(Path("all.toml"), sweep.ruleset.name, "", [], sweep)
    assert packed(check_question(scenario.name, {}, "all.toml", None).sweeps[0].cells[0]) == packed(sweep.cells[0])


def test_tune_gets_back_the_odds_of_the_rules_as_written():
    ask = {"rules": "modern", "like": "modern", "vary": ["ransack_hits", "convergence"], "out": "back.toml"}
    assert simcore.tune("ransack", {"pool": 10, "rules.ransack_opposition": "rating"}, **ask).met
    assert tomllib.loads(Path("back.toml").read_text())["rulings"] == {"ransack_opposition": "rating"}
    ours, theirs = (estimates("ransack", {"pool": 10}, rules=each)["success"] for each in ("back.toml", "modern"))
    assert abs(ours - theirs) <= 0.02


def test_a_fix_is_never_replaced_by_nothing(capsys):
    ask = {"scenario": "refactor", "settings": {"candidate": "pure"}, "vary": "candidates", "out": "fix.toml"}
    simcore.tune(targets="success>=10%", **ask)
    fix = Path("fix.toml").read_bytes()
    for no_fix in ("success>100%", "success>=0%"):
        result = simcore.tune(targets=no_fix, **ask)
        assert "fix.toml stays as it was" in capsys.readouterr().err
        with pytest.raises(simcore.BadInput, match="holds an earlier fix"):
            result.write("fix.toml")
        assert Path("fix.toml").read_bytes() == fix
    simcore.tune(targets="success>=30%", **ask)
    assert "This replaces the earlier fix.toml" in capsys.readouterr().err


def test_tune_under_best_play():
    ask = {"play": "best", "trials": 20_000}
    result = simcore.tune("node-search", {"depth": 3}, targets="unnoticed<=13%", vary="pattern.risk", **ask)
    assert result.met
    after = promised(result.table, rules="tuned")
    assert estimates("node-search", {"depth": 3}, rules=result.write("a.toml"), metrics=list(after), **ask) == after


# These rules throw away one die, so their odds are those of their base, and their trials are not.
SAME_ODDS = """
from simcore.{era}.replaceable import initiative
from simcore.dice import Dice
from simcore.engine import replaces

base = "{base}"

@replaces(initiative)
def wasteful(dice: Dice, is_decker: bool, base: int, count: int) -> int:
    dice.d6()
    return initiative(dice, is_decker, base, count)
"""
UNSEEN = [
    ("modern", {"decker": "street", "host": 8, "protection": 3}),
    ("modern", {"decker": "pro", "host": 11}),
    ("sr3", {"decker": "street", "host": "Red-9/14/14/15/13/14"}),
    ("2057", {"decker": "rookie", "host": "Green-6/9/10/9/10/9"}),
]


def wrong_calls(base, settings, seeds):
    Path("same.py").write_text(SAME_ODDS.format(era="modern" if base == "modern" else "classic", base=base))
    ask = {"rules": [base, "same.py"], "play": "best", "metrics": "success", "trials": 10_000}
    verdicts = [simcore.compare("datasteal", settings, seed=seed, **ask).table["verdict"][1] for seed in seeds]
    return sum(each in ("better", "worse") for each in verdicts)


@pytest.mark.slow
def test_the_luck_of_two_searches_is_not_called_a_difference():
    """A short search misses far more than users' do, so this is the harder case."""
    assert wrong_calls(*UNSEEN[0], range(20)) <= stats.binom.isf(1e-3, 20, 0.05)


@pytest.mark.slow
@pytest.mark.full_search
def test_nor_is_it_on_several_pairings_with_a_whole_search():
    wrong = [wrong_calls(*each, range(20)) for each in UNSEEN]
    print(wrong)
    assert sum(wrong) <= stats.binom.isf(1e-3, 20 * len(UNSEEN), 0.05)


@pytest.mark.full_search
def test_best_play_finds_the_higher_peak_whatever_the_trials():
    """Only three changes together reach it."""
    pairing, aim = {"decker": "street", "host": "hard"}, "success - 3 * dead - knocked-out"
    peak = {"tactics.silent": False, "tactics.patience": 1, "tactics.outmatched_by": "none", "tactics.hack_tries": 1}

    def score(choices):
        return estimates("datasteal", pairing | choices, rules="modern", metrics=aim, trials=400_000)[aim]

    for seed in range(1, 5):
        table = simcore.odds("datasteal", pairing, rules="modern", play="best", aim=aim, seed=seed, trials=10).table
        assert score(table["choices"][0]) >= score(peak) - SIGMAS * (2 * 0.3 / 400_000) ** 0.5


def test_a_player_who_aims_at_death_avoids_it():
    best, ordinary = (
        estimates("datasteal", metrics="dead", **MODERN, **how)["outcome=dead"]
        for how in ({"play": "best", "aim": "dead"}, {})
    )
    assert best < ordinary


DECAY = """
from simcore.classic.replaceable import tally
from simcore.dice import Dice
from simcore.engine import replaces

base = "sr3"

@replaces(tally)
def lenient(dice: Dice, points: int) -> int:
    return points - 1 if points > 0 and dice.total(1, 40) == 1 else points
"""


@pytest.mark.slow
@pytest.mark.full_search
def test_a_small_change_is_not_credited_with_a_switch_between_two_equal_plays():
    """Here one play does the job three times as often as another, and pays for it in wounds and traces."""
    Path("lenient.py").write_text(DECAY)
    ask = {"rules": ["sr3", "lenient.py"], "play": "best", "metrics": "success", "trials": 20_000}
    for seed in range(6):
        table = simcore.compare("datasteal", {"decker": "street", "host": "hard"}, seed=seed, **ask).table
        assert table["choices"][0] == table["choices"][1]
