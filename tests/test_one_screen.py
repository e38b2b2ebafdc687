"""An answer fits a screen, and loses nothing that must be seen."""

import json
import re
import textwrap

import pytest
from click.testing import CliRunner

import simcore
from simcore.analyses.catalog import analyses
from simcore.cli import shared
from simcore.cli.main import cli
from simcore.reporting.blocks import Note
from simcore.reporting.digits import first_sentence
from simcore.request.catalog import scenarios


def printed(*words):
    return CliRunner().invoke(cli, list(words), catch_exceptions=False).stdout


def flat(text):
    return " ".join(str(text).split())


def fits(text):
    """On a screen of 80 columns, where a longer line wraps at a space."""
    return sum(len(textwrap.wrap(line, 80, break_on_hyphens=False)) or 1 for line in text.splitlines()) <= 24


@pytest.mark.parametrize("scenario", scenarios(), ids=lambda each: f"{each.name}-{each.default_rules}")
def test_every_scenario_fits_with_its_finding_and_warnings(scenario):
    result = simcore.odds(scenario.name, rules=scenario.default_rules, trials=20_000, method="simulate")
    assert fits(repr(result)), result
    assert max(map(len, re.findall("─+", repr(result)))) <= 80
    for line in (result.blocks()[0].text, *result.warning_lines(), f"{scenario.name} under {scenario.default_rules}"):
        assert line in flat(result)
    assert ".all() shows" in flat(result) or all(f"\n{name} " in repr(result) for name in result.table["metric"])
    assert all(name in repr(result.all()) for name in (*result.table["metric"], *result.rulings["ruling"]))


@pytest.mark.parametrize("rules", ["2057", "modern"])
@pytest.mark.parametrize(
    ("settings", "play", "told"),
    [
        ({}, "best", ["The best play found: ", "better may exist", "outcome=dead"]),
        ({"host": "easy+easy+average"}, "ordinary", ["host=easy+easy+average", "Where runs fail", "3 average"]),
    ],
    ids=["best-play", "linked-hosts"],
)
def test_a_long_answer_fits_by_giving_up_metrics_that_were_not_asked_for(rules, settings, play, told):
    result = simcore.odds("datasteal", settings, rules=rules, play=play, trials=10_000)
    assert fits(repr(result)), result
    assert re.search(r"^success ", repr(result), re.MULTILINE)
    for line in (result.blocks()[0].text, *result.warning_lines(), *told, "more metrics"):
        assert line in flat(result)


def test_a_chain_of_pasted_hosts_fits_with_all_that_was_skipped(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "abc":
        text = f"The lobby of tower {name} is a greenhouse full of glass orchids.\nGreen-6/9/10/9/10/9\n5 Killer-6\n"
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
    result = simcore.odds("datasteal", {"host": "a.txt+b.txt+c.txt"}, trials=2000)
    assert fits(repr(result)), result
    for line in (result.blocks()[0].text, "Where runs fail", "tower a", "tower b", "tower c"):
        assert line in flat(result)


def test_a_long_answer_keeps_a_warning_metric():
    result = simcore.odds("datasteal", {"host": "easy+average", "rules.turn_cap": 2}, rules="modern", trials=1000)
    assert re.search(r"^timed_out ", repr(result), re.MULTILINE)


def test_the_flag_and_the_other_formats_have_the_rest(tmp_path):
    words = "odds", "datasteal", "--rules", "modern", "--trials", "1000"
    brief = printed(*words, "--save", str(tmp_path / "r.json"))
    assert fits(brief)
    assert "--all shows 10 more metrics" in brief
    assert "ic_launched" not in brief
    for whole in (
        *(printed(*words, more) for more in ("--all", "--format=json")),
        simcore.load(tmp_path / "r.json").all(),
    ):
        assert "ic_launched" in str(whole)
        assert "host_convergence" in str(whole)
    assert len(json.loads(printed(*words, "--format=json"))["rows"]) == printed(*words, "--format=csv").count("\n") - 1


def test_what_was_asked_for_stays_however_long():
    metrics = [f"overwatch>={score}" for score in range(30)]
    given = {"noise": 0, "host.rating": 4, "rules.file_mark": "false"}
    text = flat(simcore.odds("datasteal", given, rules="modern", metrics=metrics, trials=1000))
    assert all(f" {each} " in text for each in metrics)
    assert all(f"{name}={value}" in text for name, value in given.items())


def test_a_warning_metric_stays():
    text = flat(simcore.odds("datasteal", {"rules.turn_cap": 2}, rules="modern", trials=1000))
    assert "timed_out" in text
    assert "stopped at the turn cap in up to" in text


def test_a_house_rule_declares_its_key_metrics(tmp_path):
    simcore.init(tmp_path)
    rule = tmp_path / "my_rule.py"
    source, heading = rule.read_text(encoding="utf-8"), "class GrabResult(Outcome):\n"
    assert "spotted" in repr(simcore.odds(rule, trials=1000))
    rule.write_text(source.replace(heading, f'{heading}    key_metrics = "overwatch"\n'), encoding="utf-8")
    result = simcore.odds(rule, trials=1000)
    assert re.findall(r"^(success|spotted|overwatch) ", repr(result), re.MULTILINE) == ["success", "overwatch"]
    rule.write_text(source.replace(heading, f'{heading}    key_metrics = "overwach"\n'), encoding="utf-8")
    with pytest.raises(simcore.BadInput, match=r"key_metrics of GrabResult.*'overwatch'"):
        simcore.odds(rule)


@pytest.mark.parametrize(
    ("rating", "metric", "is_told"),
    [(12, "turns", True), (12, "turns.p90", True), (3, "turns", False), (12, "turns if success", False)],
)
def test_an_average_over_failures_says_so(rating, metric, is_told):
    asked = {"metrics": metric, "trials": 2000}
    results = [
        simcore.odds("ransack", {"host.rating": rating}, **asked),
        simcore.compare("ransack", {"host.rating": rating}, vary={"pool": "14,15"}, **asked),
        simcore.sensitivity("ransack", {"host.rating": rating}, **asked),
    ]
    for result in results:
        assert (f'Try "{metric} if success"' in flat(result)) == is_told == ("Most trials fail" in flat(result.all()))


def test_a_grid_of_differences_has_the_odds_and_is_cut_to_fit():
    result = simcore.compare("tn-test", {"pool": "2,3", "tn": "2..13"}, vary={"needed": "1,2"}, metrics="success")
    # Two dice against 4: one success is 3 in 4, and two are 1 in 4.
    assert re.search(r"^2 .* 25\.0% -50\.00? ", repr(result), re.MULTILINE)
    assert max(map(len, re.findall("─+", repr(result)))) <= 80
    headings = re.findall(r"^pool \\ tn(.*)", repr(result), re.MULTILINE)
    assert " ".join(headings).split() == [str(tn) for tn in range(2, 14)]


@pytest.mark.parametrize(
    "words",
    [
        "compare ransack host=hard --vary pool=8..14",
        "compare ransack --rules modern --rules sr5-book",
        "solve ransack host=hard --vary pool=10..40 --target success>=70%",
        "sensitivity ransack host=hard",
    ],
)
def test_other_analyses_fit(words):
    brief, whole = (printed(*words.split(), "--trials", "2000", *more) for more in ([], ["--all"]))
    assert fits(brief), brief
    assert "--all shows" in brief
    assert not fits(whole)


TEN_HOSTS = "host=easy+easy+average+easy+easy+average+easy+easy+easy+hard decker=pro"
LONG_ANSWERS = {
    "odds": [
        f"datasteal {TEN_HOSTS}",
        f"datasteal {TEN_HOSTS} --rules modern --play best",
        "datasteal --rules 2057 --rules modern",
    ],
    "compare": ["datasteal --rules 2057 --rules modern", "datasteal --vary decker=street,pro --play best"],
    "playbook": ["datasteal decker=pro host=hard --rules sr3", "datasteal --rules modern"],
    "sensitivity": ["datasteal", "datasteal --rulings", "datasteal --rules modern --rulings"],
    "solve": ["datasteal --rules modern --vary decker.logic=1..12 --target success>=60% --play best"],
    "convert": ["tests pool=6", "hosts host=average --rules sr3"],
    "shop": ["refactor decker=rookie --karma 40"],
}
LISTS = {"audit", "replay", "tune"}
"""Every line of these was asked for."""


def test_every_analysis_is_tried_for_its_length():
    assert LONG_ANSWERS.keys() | LISTS == analyses().keys()


@pytest.mark.parametrize("words", [f"{name} {each}" for name, own in LONG_ANSWERS.items() for each in own])
def test_a_long_answer_fits_and_counts_each_assumption_that_it_leaves_out(words, monkeypatch):
    results = []
    monkeypatch.setattr(shared, "emit", lambda run, *_: results.append(run()))
    printed(*words.split(), "--trials", "2000")
    (result,) = results
    brief = flat(result)
    assert fits(repr(result)), result
    assert max(map(len, re.findall("─+", repr(result))), default=0) <= 80
    assert brief.startswith(result.blocks()[0].text)
    assert ".all() shows" in brief
    unsaid = [line for line in result.warning_lines() if line not in brief]
    assumed = [each.text for each in result.blocks() if isinstance(each, Note) and each.kind == "assumption"]
    assert all(line in assumed and line in flat(result.all()) for line in unsaid)
    counted = re.search(r"(\d+) more assumption", brief)
    lacks_eras = "Across eras" in flat(result.all()) and "Across eras" not in brief
    assert len(unsaid) + lacks_eras == (int(counted[1]) if counted else 0)


def test_tune_shows_every_fix_and_cell_without_a_second_search():
    result = simcore.tune("ransack", {"pool": "14..22", "host": "hard"}, targets="success>=80%", trials=4000)
    assert len(result.fixes) > 1
    assert all(name in repr(result) for fix in result.fixes for name in fix.changes)
    assert re.findall(r"^(\d\d) .* met$", repr(result), re.MULTILINE) == [str(pool) for pool in range(14, 23)]


def test_a_long_chain_keeps_the_hosts_where_most_runs_fail():
    result = simcore.odds("datasteal", dict(each.split("=") for each in TEN_HOSTS.split()), trials=2000)
    assert re.search(r"^10 +hard +5\d%", repr(result), re.MULTILINE)
    assert "host2=" not in repr(result)
    assert len(re.findall(r"^\d+ +(easy|average|hard)", repr(result.all()), re.MULTILINE)) == 10


def test_a_playbook_without_its_table_still_says_what_each_choice_gains():
    result = simcore.playbook("datasteal", {"rules.deck_modes": "vr2"}, trials=5000)
    assert re.search(r"^1\. Run the deck in Masking mode\. \(\+4\d\)$", repr(result), re.MULTILINE)
    assert "What dropping each choice costs" in repr(result.all())


@pytest.mark.parametrize(
    "first",
    ["Mr. Johnson pays 3.5 times.", "Street vs. Hard is 25%!", "J. Smith, e.g. Rating 5, says no.", "Is it 50%?"],
)
def test_a_title_is_a_whole_sentence(first):
    assert first_sentence(f"{first} It goes on.") == first_sentence(first) == first


def test_a_band_outside_the_sweep_is_told_in_its_own_words(tmp_path):
    simcore.init(tmp_path)
    study = tmp_path / "study.toml"
    study.write_text(
        study.read_text(encoding="utf-8").replace("8..20:2", "6..14:2").replace("pool=16", "pool=14"), encoding="utf-8"
    )
    with pytest.raises(simcore.BadInput, match=r"the band with at = \{ pool = 16, host = easy \}") as caught:
        simcore.report(study, out=tmp_path, trials=100)
    assert '"success"' not in str(caught.value)
