"""Compare, solve, sensitivity and the conversion tables, against exact answers."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import SIGMAS, cli, estimates

import simcore
from simcore.engine.stats.intervals import Z
from simcore.reporting.blocks import Lead


def reaches(pool, tn, needed=1):
    sixes, rest = divmod(max(tn, 2) - 1, 6)
    return stats.binom.sf(needed - 1, pool, (6 - rest) / 6 ** (sixes + 1))


def half_width(rows, name="difference"):
    return (rows[f"{name}_high"] - rows[f"{name}_low"]) / 2


@pytest.mark.parametrize("options", [{"method": "exact"}, {"method": "simulate", "trials": 50_000}])
def test_differences_agree_with_exact_answers(options):
    result = simcore.compare("tn-test", {"tn": "3..8"}, vary={"pool": [4, 5, 2]}, metrics="success", **options)
    for row in result.table.itertuples():
        truth = reaches(row.pool, row.tn) - reaches(4, row.tn)
        assert abs(row.difference - truth) <= SIGMAS / Z * (row.difference_high - row.difference) + 1e-12
        assert row.verdict == {4: "base", 5: "better", 2: "worse"}[row.pool]


@pytest.mark.parametrize("tn", [6, 14])
def test_intervals_of_differences_cover_the_truth_95_times_in_100(tn):
    seeds, request = 200, {"vary": {"detection_factor": [5, 6]}, "metrics": ["success", "tally"]}
    settings = {"host.access": tn + 6}
    truth = simcore.compare("system-test", settings, **request).table["difference"][2:]
    tables = [
        simcore.compare("system-test", settings, **request, trials=2000, method="simulate", seed=seed).table[2:]
        for seed in range(seeds)
    ]
    covered = np.mean([(own["difference_low"] <= truth) & (truth <= own["difference_high"]) for own in tables], axis=0)
    assert covered == pytest.approx([0.95, 0.95], abs=3 * np.sqrt(0.95 * 0.05 / seeds))


def test_pairing_cuts_the_variance_of_one_more_die():
    settings = {"host.rating": 6, "rules.ransack_opposition": "rating"}
    table = simcore.compare("ransack", settings, vary={"pool": "12,13"}, metrics="success", trials=200_000).table
    apart = (((table["high"] - table["low"]) / 2) ** 2).sum()
    assert apart / half_width(table)[1] ** 2 >= 2.5


def test_a_comparison_has_the_estimates_of_odds_on_any_number_of_workers():
    settings = {"depth": "4..6", "candidate": "control,pure"}
    odds = simcore.odds("node-search", settings | {"pool": "8,9"}, trials=20_001).table
    one, three = (
        simcore.compare("node-search", settings, vary={"pool": "8,9"}, trials=20_001, workers=n) for n in (1, 3)
    )
    pd.testing.assert_frame_equal(one.table, three.table, check_exact=True)
    pd.testing.assert_frame_equal(one.table[list(odds)], odds, check_exact=True)
    assert set(one.table.query("depth == 4 and candidate == 'pure'")["verdict"]) == {"not applicable"}


def test_a_change_that_does_nothing_gives_exactly_0(tmp_path):
    (tmp_path / "idle.toml").write_text('base = "modern"\n[numbers]\nitem_hits = 9\ndepth_per_die = 2')
    result = simcore.compare("ransack", rules=["modern", tmp_path / "idle.toml"], trials=5000)
    assert not result.table[["difference", "difference_low", "difference_high"]].to_numpy().any()
    assert "makes no difference" in str(result)


def test_a_difference_that_no_trial_showed_is_not_ruled_out():
    row = simcore.compare("tn-test", {"tn": "60,61", "pool": 1}, trials=1000, method="simulate").table.iloc[2]
    assert row["difference_low"] < row["difference"] == 0 < row["difference_high"]


def test_luck_is_not_called_a_difference(tmp_path):
    (tmp_path / "coins.py").write_text(COINS)
    request = {"vary": {"skip": "0,1"}, "trials": 1000, "method": "simulate"}
    assert "cannot tell these apart" in str(simcore.compare(tmp_path / "coins.py", **request))
    # Of 20 cells, one or more stray beyond their own intervals in most sweeps. A verdict may do so in 1 sweep of 20.
    seeds = 100
    sweeps = [simcore.compare(tmp_path / "coins.py", {"before": "0..19"}, **request, seed=s) for s in range(seeds)]
    fooled = sum(not {"better", "worse"}.isdisjoint(each.table["verdict"]) for each in sweeps)
    assert fooled <= stats.binom.isf(0.001, seeds, 0.05)


COINS = """
from simcore.dice import Dice
from simcore.engine import Outcome, Settings, metric, scenario, setting

class Coins(Settings):
    before: int = setting("rolls thrown away", 0, 0, 200)
    skip: int = setting("more of them", 0, 0, 1)

class Toss(Outcome):
    heads: bool = metric("heads", better="higher")

@scenario(rules="modern")
def coins(p: Coins, dice: Dice, out: Toss) -> None:
    for _ in range(p.before + p.skip):
        dice.d6()
    out.heads = dice.d6() > 3
"""


def test_a_sweep_shows_whom_a_change_helps_and_hurts(tmp_path):
    text = 'base = "modern"\n[rulings]\nransack_opposition = "rating"\n[numbers]\nransack_hits = 2'
    (tmp_path / "fix.toml").write_text(text)
    rules, settings = ["modern", tmp_path / "fix.toml"], {"host.rating": 9, "pool": "12,40"}
    result = simcore.compare("ransack", settings, rules=rules, metrics="actions", trials=20_000)
    assert "helps in 1 (most at pool=40" in " ".join(str(result).split())
    assert list(result.table["verdict"]) == ["base", "base", "worse", "better"]


def test_precision_covers_the_differences():
    table = simcore.compare("ransack", {"host": 9}, vary={"pool": "12,16"}, metrics="success", precision="0.5%").table
    assert 0.002 < half_width(table)[1] <= 0.005


def test_eras_are_compared_on_their_shared_metrics():
    result = simcore.compare(
        "datasteal", {"decker": "pro", "rules.ties": "decker"}, rules=["2057", "modern"], trials=5000
    )
    table = result.table.set_index(["rules", "metric"])
    modern = estimates("datasteal", {"decker": "pro"}, rules="modern", trials=5000)
    assert dict(table.loc["modern", "estimate"]).items() < modern.items()
    assert list(table.loc["modern", "difference"]) == pytest.approx(
        list(table.loc["modern", "estimate"] - table.loc["2057", "estimate"])
    )
    assert result.provenance["resolved"]["2057"]["rules.ties"] == "decker"
    assert "matched by their place" in " ".join(str(result).split())


@pytest.mark.parametrize("options", [{}, {"method": "simulate", "trials": 200_000}])
@pytest.mark.parametrize(
    ("settings", "request_", "answer"),
    [
        ({"tn": 6}, {"vary": {"pool": "1..30"}, "targets": "success>=70%"}, {"pool": 7}),
        ({"tn": 6}, {"vary": {"pool": "30..1"}, "targets": "success ≥ 0.7"}, {"pool": 30}),
        ({"tn": 6}, {"vary": {"pool": "1..30"}, "targets": ["success>=70%", "successes>=3 <= 5%"]}, None),
        ({}, {"vary": {"pool": "1..30"}, "maximize": "successes=0"}, {"pool": 1}),
        ({"tn": 5}, {"vary": {"pool": "1..30"}, "maximize": "successes=1", "targets": "successes>0.9"}, {"pool": 3}),
        ({"tn": 9}, {"vary": {"pool": "1..30"}, "targets": "successes=2 >= 26%"}, {"pool": 13}),
        ({}, {"vary": {"tn": "9..2", "pool": "1..4"}, "targets": "success>=75.1%"}, {"tn": 5, "pool": 4}),
        ({}, {"vary": {"tn": "2..7"}, "minimize": "success"}, {"tn": 6}),
    ],
)
def test_solve_finds_the_exact_answer(settings, request_, answer, options):
    result = simcore.solve("tn-test", settings, **request_, **options)
    assert result.answer == result.provenance["answer"] == answer
    assert str(result).startswith("Nothing tried meets") == (answer is None)


def test_a_target_met_exactly_is_met_and_one_too_close_says_so():
    request = {"vary": {"pool": "1..9:2"}, "targets": "successes>=3 >= 50%"}
    assert simcore.solve("tn-test", **request).answer == {"pool": 5}
    assert (
        "Too close to a target to call: pool=5"
        in simcore.solve("tn-test", **request, method="simulate").warning_lines()[0]
    )


def test_near_ties_are_grouped():
    table = simcore.solve("tn-test", vary={"tn": "5..7"}, minimize="success", method="simulate").table
    assert list(table["verdict"]) == ["beaten", "answer", "near-tie"]


def test_each_case_of_a_sweep_has_its_own_answer():
    answer = simcore.solve("tn-test", {"tn": "4,6,30"}, vary={"pool": "1..20"}, targets="success>=80%").answer
    assert answer == [{"tn": 4, "answer": {"pool": 3}}, {"tn": 6, "answer": {"pool": 9}}, {"tn": 30, "answer": None}]


@pytest.mark.parametrize("aim", [{"targets": "success>=70%"}, {"maximize": "success"}, {"minimize": "overwatch"}])
def test_solve_takes_a_quarter_of_a_full_sweep_at_most(aim):
    vary = {"pool": "5..24", "host.rating": "3..12"}
    result = simcore.solve("ransack", vary=vary, **aim)
    assert result.played <= 200 * 1_000_000 / 4
    (leader,) = result.table.query("verdict == 'answer'").itertuples()
    assert (leader.trials, leader.estimate) == (1_000_000, estimates("ransack", result.answer)[leader.metric])


def test_steps_are_ranked_and_marked():
    table = simcore.sensitivity("tn-test", {"pool": 4, "tn": 6}).table
    assert list(dict.fromkeys(table["setting"])) == ["needed", "tn", "pool"]
    for row in table.itertuples():
        truth = reaches(**{"pool": 4, "tn": 6} | {row.setting: row.value}) - reaches(4, 6)
        assert row.difference == pytest.approx(truth)
    marks = {(row.setting, row.value): row.mark for row in table.itertuples() if row.mark}
    assert marks == {("tn", 7): "dead point", ("tn", 5): "cliff"}


def test_rulings_are_ranked():
    table = simcore.sensitivity("system-test", rulings=True).table
    assert set(zip(table["setting"], table["value"], strict=True)) == {
        ("rules.ties", "decker"),
        ("rules.ties", "decker-always"),
        ("rules.host_dice", "security"),
        ("rules.subsystem_opposes", False),
    }
    for row in table.itertuples():
        assert row.estimate == pytest.approx(estimates("system-test", {row.setting: row.value})["success"])
    assert table["setting"][0] == table["setting"][table["difference"].abs().idxmax()]


def test_sobol_indices_agree_with_the_whole_grid():
    grid = np.array([[reaches(pool, tn) for tn in range(2, 10)] for pool in range(1, 9)])
    table = simcore.sensitivity("tn-test", {"pool": "1..8", "tn": "2..9"}, global_=True).table.set_index("setting")
    for name, axis in (("pool", 0), ("tn", 1)):
        row = table.loc[name]
        assert abs(row["estimate"] - grid.var(axis=axis).mean() / grid.var()) <= row["high"] - row["low"] < 0.05
        assert abs(row["alone"] - grid.mean(axis=1 - axis).var() / grid.var()) <= row["alone_high"] - row["alone_low"]


def test_each_tn_gets_the_closest_threshold():
    table = simcore.convert("tests").table
    assert len(table) == 44
    for row in table.itertuples():
        gaps = stats.binom.sf(np.arange(12), row.pool, 1 / 3) - reaches(row.pool, row.tn)
        assert (row.match, row.difference) == (1 + np.abs(gaps).argmin(), pytest.approx(gaps[np.abs(gaps).argmin()]))


def test_each_host_gets_the_closest_rating():
    (row,) = simcore.convert("hosts", {"decker": "pro", "host": "average"}, trials=5000).table.itertuples()
    ours = estimates("datasteal", {"decker": "pro", "host": "average"}, trials=5000)["success"]
    theirs = simcore.odds(
        "datasteal", {"decker": "pro", "host": "1..16"}, rules="modern", metrics="success", trials=5000
    )
    assert (row.estimate, row.match) == (ours, 1 + (theirs.table["estimate"] - ours).abs().argmin())


EVERY_KIND = {
    "compare": lambda: simcore.compare("tn-test", {"pool": "4,5"}),
    "compare, one sweep": lambda: simcore.compare("tn-test", {"tn": "2..9"}, vary={"pool": "4..6"}),
    "compare, two sweeps": lambda: simcore.compare("tn-test", {"tn": "2..9", "needed": "1,2"}, vary={"pool": "4,5"}),
    "solve": lambda: simcore.solve("tn-test", vary={"pool": "1..9"}, targets="success>=90%"),
    "solve, two settings": lambda: simcore.solve("tn-test", vary={"pool": "1..9", "tn": "2..9"}, maximize="success"),
    "solve, by case": lambda: simcore.solve("tn-test", {"tn": "4,20"}, vary={"pool": "1..9"}, targets="success>90%"),
    "sensitivity": lambda: simcore.sensitivity("system-test"),
    "rulings": lambda: simcore.sensitivity("system-test", rulings=True),
    "global": lambda: simcore.sensitivity("tn-test", global_=True),
    "audit": lambda: simcore.audit("tn-test"),
    "convert": lambda: simcore.convert("tests", {"pool": 6, "tn": "5..8"}),
}


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_every_result_is_the_same_kind_of_thing(kind):
    result = EVERY_KIND[kind]()
    assert {"rules", "metric", "estimate", "low", "high", "trials", "method"} <= set(result.table)
    assert {"format_version", "version", "seed", "analysis", "resolved"} <= set(
        json.loads(json.dumps(result.provenance))
    )
    assert isinstance(result.blocks()[0], Lead)
    assert repr(result).split()[0] == result.blocks()[0].text.split()[0]
    assert result._repr_html_().count("<strong>") == 1
    assert result.warning_lines() == []
    assert result.plot()._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("analysis", "settings", "request_", "message"),
    [
        ("compare", {}, {}, "Say what to compare"),
        ("compare", {"pool": "1,2", "tn": "3,4"}, {}, "--vary"),
        ("compare", {"pool": 3}, {"vary": {"pool": "4,5"}}, "set twice"),
        ("solve", {}, {"targets": "success>=5%"}, "--vary pool"),
        ("solve", {"pool": "1..9"}, {}, "what to aim for"),
        ("solve", {"pool": "1..9"}, {"targets": "success>=70"}, "0% to 100%"),
        ("solve", {"pool": "1..9"}, {"targets": "successes>=70%"}, "is a number"),
        ("solve", {"pool": "1..9"}, {"targets": "success"}, "in quotes"),
        ("solve", {"pool": "1..9"}, {"targets": "success>=lots"}, "end it with a number"),
        ("solve", {"pool": "1..9"}, {"maximize": "success", "minimize": "successes"}, "not both"),
        ("sensitivity", {"pool": "1..9"}, {}, "--global"),
        ("sensitivity", {"pool": "1..9"}, {"global_": True}, "two or more"),
        ("sensitivity", {"pool": "1..999", "tn": "2..4"}, {"global_": True}, "out of range"),
        ("sensitivity", {}, {"rulings": True}, "no ruling"),
        ("sensitivity", {}, {"rules": ["2057", "sr3"]}, "one ruleset"),
    ],
)
def test_bad_input(analysis, settings, request_, message):
    with pytest.raises(simcore.BadInput, match=message):
        getattr(simcore, analysis)("tn-test", settings, **request_)


def test_the_commands_print_json():
    solved = cli("solve", "tn-test", "tn=6", "--vary", "pool=1..30", "--target", "success>=70%", "--format", "json")
    assert json.loads(solved.stdout)["answer"] == {"pool": 7}
    compared = json.loads(cli("compare", "system-test", "--rules", "2057", "--rules", "sr3", "--format", "json").stdout)
    first, second = (row for row in compared["rows"] if row["metric"] == "success")
    assert second["difference"] == pytest.approx(second["estimate"] - first["estimate"])


def test_a_ruling_that_is_a_row_takes_the_other_rulesets_reading():
    result = simcore.sensitivity("attack", rulings=True, metrics="boxes")
    assert "1/3/6/10" in result.table.to_csv()
    assert "1/2/3/6" not in result.table.to_csv()


@pytest.mark.parametrize(("prefixed", "values"), [("modern.threshold", "1..8"), ("classic.tn", "4..5")])
def test_convert_takes_the_eras_name_before_a_setting_that_only_it_has(prefixed, values):
    bare = simcore.convert("tests", {prefixed.partition(".")[2]: values})
    assert simcore.convert("tests", {prefixed: values}).table.equals(bare.table)


def test_the_advice_for_a_mistyped_target_is_a_target():
    with pytest.raises(simcore.BadInput, match='such as "success>=70%"'):
        simcore.solve("hit-test", vary={"pool": "1..3"}, targets="success!=70%")


def test_a_target_past_all_numbers_is_refused_in_words():
    with pytest.raises(simcore.BadInput, match="too large"):
        simcore.solve("hit-test", vary={"pool": "1..3"}, targets=f"hits>={'9' * 400}")


def test_convert_does_not_take_a_setting_for_the_name_of_a_ruleset(tmp_path):
    (file := tmp_path / "rules.toml").write_text('base = "sr3"')
    own, plain = (
        simcore.convert("tests", {"pool": 6, "rules.hit_on": 4}, rules=[each, "modern"]).table for each in (file, "sr3")
    )
    assert own.select_dtypes("number").equals(plain.select_dtypes("number"))
