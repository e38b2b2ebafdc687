"""Sweeps, metrics, intervals and options, through the Python interface."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import estimates

import simcore
from simcore.engine.run.runner import QUICK_PATHS, Runner
from simcore.reporting.digits import figure


def test_the_table_is_tidy():
    table = simcore.odds("tn-test", {"pool": range(1, 4), "tn": "4,5"}, rules=["2057", "sr3"]).table
    assert list(table) == ["pool", "tn", "rules", "metric", "estimate", "low", "high", "trials", "method"]
    assert len(table) == 3 * 2 * 2 * 2
    for row in table[table["metric"] == "successes"].itertuples():
        assert row.estimate == row.low == row.high == pytest.approx(row.pool * (7 - row.tn) / 6)


@pytest.mark.parametrize(
    ("text", "values"),
    [("8..12:2", [8, 10, 12]), ("3..1", [3, 2, 1]), ("1, 4..5,", [1, 4, 5]), (np.arange(2), [0, 1]), ([2.0], [2])],
)
def test_sweep_syntax(text, values):
    assert list(simcore.odds("open-test", {"Pool": text}, metrics="highest").table["pool"]) == values


def test_a_cell_gives_what_it_gives_alone():
    swept = simcore.odds("ransack", {"pool": "5..9", "host.rating": "4,8"}, trials=5000).table
    alone = simcore.odds("ransack", {"pool": 7, "host": 8}, trials=5000).table
    assert list(swept.query("pool == 7 and `host.rating` == 8")["estimate"]) == list(alone["estimate"])


def test_seeds():
    zero, again, one = (estimates("ransack", seed=seed, trials=5000) for seed in (0, 0, 1))
    assert zero == again != one
    assert zero != estimates("ransack", trials=5000)


def test_auto_is_exact_only_where_that_is_cheap():
    table = simcore.odds("extended-test", {"pool": [3, 14], "threshold": 15}, metrics="success").table
    assert list(table["method"]) == ["exact", "simulate"]
    assert list(table["trials"]) == [0, 1_000_000]


def test_an_impossible_cell_is_not_applicable():
    result = simcore.odds("node-search", {"depth": "4,5", "candidate": "pure"}, metrics="success", trials=1000)
    assert list(result.table["method"]) == ["not applicable", "simulate"]
    assert list(result.table["estimate"].isna()) == [True, False]
    assert list(result.not_applicable["depth"]) == [4]
    assert "n/a" in str(result)


def test_conditions_categories_and_quantiles():
    found = estimates("tn-test", {"pool": 10}, metrics=["successes ≥ 8", "successes==5", "successes.p90", "success=no"])
    coins = stats.binom(10, 0.5)
    expected = {"successes>=8": coins.sf(7), "successes=5": coins.pmf(5), "successes.p90": 7, "success=no": 2**-10}
    assert found == pytest.approx(expected)
    assert sum(estimates("log-trace", metrics="information").values()) == pytest.approx(1)
    assert list(estimates("log-trace", metrics="address")) == ["information=address"]


def test_a_distribution():
    rows = simcore.odds("tn-test", {"pool": "1,2"}).distribution("successes")
    assert list(rows["probability"]) == pytest.approx([0.5, 0.5, 0.25, 0.5, 0.25])
    assert list(rows["at_least"]) == pytest.approx([1, 0.5, 1, 0.75, 0.25])


def test_intervals_cover_the_truth_95_times_in_100():
    seeds, truth = 400, estimates("tn-test", {"tn": 6})
    rows = pd.concat(
        simcore.odds("tn-test", {"tn": 6}, trials=500, method="simulate", seed=s).table for s in range(seeds)
    )
    for metric, own in rows.groupby("metric"):
        covered = ((own["low"] <= truth[metric]) & (truth[metric] <= own["high"])).mean()
        assert covered == pytest.approx(0.95, abs=4 * np.sqrt(0.95 * 0.05 / seeds))


def test_never_seen_is_not_impossible():
    result = simcore.odds("tn-test", {"pool": 1, "tn": 99}, trials=1000, method="simulate")
    assert list(result.table["estimate"]) == [0, 0]
    assert (result.table["high"] >= 1 - 0.025 ** (1 / 1000)).all()
    assert "none of 1,000 trials" in str(result)


def test_precision_sizes_each_cell():
    table = simcore.odds("ransack", {"host.rating": [3, 10]}, metrics="success", precision="0.2%").table
    assert ((table["high"] - table["low"]) / 2 <= 0.002).all()
    assert table["trials"][0] * 20 < table["trials"][1] < 400_000


def test_provenance_holds_what_the_result_depends_on():
    result = simcore.odds("ransack", {"host.rating": "3,4", "rules.convergence": 30}, trials=100)
    resolved = result.provenance["resolved"]["modern"]
    assert (resolved["pool"], resolved["host.rating"], resolved["rules.convergence"]) == (14, [3, 4], 30)
    assert not {"edge", "host"} & set(resolved)
    assert "patrol_spots" in set(result.rulings["ruling"])


def test_a_setting_need_matter_in_one_cell_only():
    table = simcore.odds("hit-test", {"edge": 6, "edge_use": "none,push"}, metrics="hits").table
    assert list(table["estimate"]) == pytest.approx([4, 7.2])


@pytest.mark.parametrize(
    ("scenario", "settings", "options", "message"),
    [
        ("ransak", {}, {}, "Did you mean 'ransack'"),
        ("ransack", {"pol": 3}, {}, "Did you mean 'pool'"),
        ("ransack", {"rating": 3}, {}, "Did you mean 'host.rating'"),
        ("ransack", {"goal": "iten"}, {}, "Did you mean 'item'"),
        ("ransack", {"host": "hrad"}, {}, "Did you mean 'hard'"),
        ("ransack", {}, {"metrics": "sucess"}, "Did you mean 'success'"),
        ("ransack", {}, {"rules": "modren"}, "Did you mean 'modern'"),
        ("ransack", {}, {"rules": "sr3"}, "sr3 is a classic ruleset"),
        ("ransack", {"pool": "1..999"}, {}, "pool=151 is out of range. Use 0 to 150"),
        ("ransack", {"pool": 2.5}, {}, "not a whole number"),
        ("ransack", {"pool": True}, {}, "not a whole number"),
        ("ransack", {"pool": "8-12"}, {}, "Write a range as"),
        ("ransack", {"pool": "1..9:0"}, {}, "step of 0"),
        ("ransack", {"pool": []}, {}, "no values"),
        ("ransack", {"pool": "1..999999999"}, {}, "the limit"),
        ("system-test", {"host": "Orange-8/11/15"}, {}, "Orange-8/11/15/13/13/15"),
        ("system-test", {"host": "Purple-8/1/1/1/1/1"}, {}, "blue, green, orange, red"),
        ("ransack", {}, {"method": "exact"}, "too many ways"),
        ("ransack", {}, {"trials": 0}, "trials=0"),
        ("ransack", {}, {"trials": "1,5"}, "trials=1,5"),
        ("ransack", {}, {"trials": 10, "precision": 0.01}, "not both"),
        ("ransack", {}, {"precision": 0.1}, "such as 0.1%"),
        ("ransack", {}, {"precision": 1e-9}, "the limit"),
        ("ransack", {}, {"seed": -1}, "seed=-1"),
        ("ransack", {"rules.patrol_dice": 5, "host": 30, "sneak_pool": 300}, {}, "out of range"),
    ],
)
def test_bad_input(scenario, settings, options, message):
    with pytest.raises(simcore.BadInput, match=message):
        simcore.odds(scenario, settings, **options)


@pytest.mark.parametrize(
    ("value", "error", "percent", "text"),
    [
        (0.66512, 0.03, True, "67%"),
        (0.66512, 0.001, True, "66.5%"),
        (0.665102, 0, True, "66.51%"),
        (0.9999912, 0, True, "99.9991%"),
        (1.0, 0, True, "100%"),
        (6.32046, 0.002, False, "6.320"),
    ],
)
def test_only_supported_digits_are_printed(value, error, percent, text):
    assert figure(value, value - error, value + error, percent) == text


def test_replays_are_found():
    replay = simcore.replay("ransack", {"host": 9}, where=["converged", "actions<=5"], seed=3)
    assert replay.metrics["converged"]
    assert replay.metrics["actions"] <= 5
    assert simcore.replay("ransack", {"host": 9}, trial=replay.trial, seed=3) == replay
    assert simcore.replay("tally", {"host": "knight-9", "detection_factor": 5}, typical=True).metrics == {"tally": 8}
    impossible = simcore.replay("tally", where="tally>900", trials=5000)
    rare = simcore.replay("tn-test", {"pool": 12, "tn": 6}, where="successes>=12", trials=5000)
    assert (impossible.trial, rare.trial) == (None, None)
    assert "No trial can have tally>900" in str(impossible)
    assert "None of the first 5,000" in str(rare)


def test_hopeless_exact_odds_are_refused_before_their_paths_are_walked(monkeypatch):
    walked, in_chunks = [], Runner.in_chunks

    def watched(runner, work, *args, **kwargs):
        walked.append(work.max())
        return in_chunks(runner, work, *args, **kwargs)

    monkeypatch.setattr(Runner, "in_chunks", watched)
    with pytest.raises(simcore.BadInput, match="too many ways"):
        simcore.odds("datasteal", rules="modern", method="exact")
    assert walked == [QUICK_PATHS]
