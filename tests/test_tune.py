"""`tune`: its fixes against exact odds and an exhaustive search, its files, and its refusals."""

import json
import math
import tomllib
from itertools import product
from pathlib import Path
from random import Random

import exact
import pytest
from support import SIGMAS, cli, estimates

import simcore
from simcore import BadInput
from simcore.analyses.tune import knobs, ruleset_file
from simcore.house_rules.rulesets import load_ruleset
from simcore.request.question import check_question

PURE = {"candidate": "pure", "pool": "12,16"}
BANDS = """
[[section]]
scenario = "refactor"
settings = { candidate = "pure,control", pool = "12,16" }
[[section.band]]
at = { candidate = "pure" }
low = "10%"
high = "50%"
[[section]]
scenario = "ransack"
settings = { pool = 16, host = "hard" }
[[section.band]]
high = "60%"
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def chance(pool, difficulty, hit_on=5):
    return sum(p for hits, p in exact.counts(pool, (7 - hit_on) / 6).items() if hits >= difficulty)


def easier(**request):
    return simcore.tune("refactor", PURE, **{"targets": "success>=10%"} | request)


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(each, marks=pytest.mark.slow) for each in range(4, 40))])
def test_it_finds_the_fewest_and_smallest_changes_that_an_exhaustive_search_does(seed):
    random, bases = Random(seed), {"control": 6, "portal": 3, "pure": 10}
    pool, low = random.randint(9, 24), random.uniform(0.05, 0.8)
    high = min(low + random.uniform(0.05, 0.4), 1)

    def rank(difficulties):
        steps = [abs(math.asinh(new) - math.asinh(old)) for new, old in zip(difficulties, bases.values(), strict=True)]
        return sum(step > 0 for step in steps), sum(steps)

    fixes = [own for own in product(range(1, 15), repeat=3) if all(low <= chance(pool, each) <= high for each in own)]
    settings, targets = {"candidate": list(bases), "pool": pool}, [f"success>={low}", f"success<={high}"]
    result = simcore.tune("refactor", settings, targets=targets, vary={"candidate.difficulty": "1..14"})
    assert result.met == bool(fixes)
    if fixes:
        assert tuple(result.changes.get(f"candidates.{n}.difficulty", bases[n]) for n in bases) == min(fixes, key=rank)
    else:
        nearest = min(max(low - chance(pool, each), chance(pool, each) - high) for each in range(1, 15))
        assert "No fix was found" in str(result)
        assert result.fixes[0].miss >= nearest - 1e-9


def test_the_table_has_the_exact_odds_before_and_after_and_the_dice_change_last():
    result = simcore.tune("refactor", PURE, targets="success>=1%")
    assert [fix.changes for fix in result.fixes] == [{"candidates.pure.difficulty": 8}, {"hit_on": 4}]
    table = result.table
    assert list(table["estimate"]) == pytest.approx([chance(pool, own) for own in (10, 8) for pool in (12, 16)])
    assert list(zip(table["rules"], table["verdict"], table["target_low"], strict=True)) == [
        ("modern", "missed", 0.01),
        ("modern", "met", 0.01),
        *[("tuned", "met", 0.01)] * 2,
    ]
    assert chance(12, 10, hit_on=4) >= 0.01


def test_it_recovers_a_hidden_change_and_its_file_gives_the_odds_that_it_showed():
    hidden, trials = written("hidden.toml", 'base = "modern"\nconvergence = 29\nransack_hits = 2'), 50_000
    cells = {"pool": "10,14", "host.rating": "7,9,11"}
    result = simcore.tune("ransack", cells, like=hidden, out="found.toml", trials=trials, most_changes=2)
    assert result.met

    def odds(rules, seed):
        return simcore.odds("ransack", cells, rules=rules, metrics="success", trials=trials, seed=seed).table[
            "estimate"
        ]

    assert list(odds("found.toml", None)) == list(result.table.query("rules == 'tuned'")["estimate"])
    assert (odds("found.toml", 1) - odds(hidden, 2)).abs().max() <= 0.02 + SIGMAS * math.sqrt(0.5 / trials)
    file = tomllib.loads(Path("found.toml").read_text())
    assert (file["base"], file["numbers"]) == ("modern", result.changes)


def test_a_likeness_may_be_of_the_other_era():
    result = simcore.tune("datasteal", rules="modern", like="2057", vary=["ic_dice"], most_changes=1, trials=4000)
    table = result.table.query("metric == 'success'")
    assert list(table["rules"]) == ["modern", "tuned", "2057"]
    wanted = estimates("datasteal", rules="2057", metrics="success", trials=4000)["success"]
    assert list(table["target_high"][:2]) == pytest.approx([wanted + 0.02] * 2)
    assert "Across eras" in str(result)


def test_each_pattern_gets_a_niche():
    cells, metrics = {"depth": "3,5", "pool": "6,12"}, ["unnoticed", "hours"]
    request = {"niche": "pattern", "metrics": metrics, "vary": ["pattern.risk"], "most_changes": 2, "trials": 50_000}
    result = simcore.tune("node-search", cells, **request, out="niches.toml")
    assert result.met

    def leaders(rules):
        patterns = {"pattern": "sector,track-line,parallel,expanding-square"}
        table = simcore.odds("node-search", cells | patterns, rules=rules, metrics=metrics, trials=50_000, seed=1).table
        merit = table["estimate"] * table["metric"].map({"unnoticed": 1, "hours": -1})
        return set(table["pattern"][merit.groupby([table[each] for each in (*cells, "metric")]).idxmax()])

    assert "track-line" not in leaders("modern")
    assert len(leaders("niches.toml")) == 4
    assert "Its niche" in [series.name for panel in result.chart().panels for series in panel.series]


def test_a_fix_holds_against_a_player_who_changes_pattern():
    request = {"targets": "unnoticed<=12%", "vary": ["pattern.risk"], "trials": 20_000}
    quietest = {"depth": 3, "pattern": "expanding-square"}
    simcore.tune("node-search", quietest, **request, out="naive.toml")
    result = simcore.tune("node-search", {"depth": 3}, **request, play="best", out="proof.toml")
    assert result.met
    assert set(result.changes) == {"patterns.expanding-square.risk", "patterns.sector.risk"}

    def best(rules):
        return estimates("node-search", {"depth": 3}, rules=rules, play="best", trials=20_000, seed=1)["unnoticed"]

    assert best("proof.toml") <= 0.12 + SIGMAS * math.sqrt(0.12 / 20_000) < best("naive.toml")


def test_it_says_how_near_it_came():
    result = easier(targets="success=50%", vary=["candidates"], out="nearest.toml")
    misses = [max(abs(chance(pool, each) - 0.5) - 0.02 for pool in (12, 16)) for each in range(1, 21)]
    assert not result.met
    assert result.fixes[0].miss == pytest.approx(min(misses))
    assert f"The nearest misses by {100 * min(misses):.1f} points" in str(result)
    assert "which it misses by" in Path("nearest.toml").read_text()


def test_rules_that_meet_the_targets_are_left_alone():
    result = easier(targets="success<=5%", out="same.toml")
    assert (result.met, result.changes) == (True, {})
    assert tomllib.loads(Path("same.toml").read_text()).keys() == {"base", "about"}


@pytest.mark.parametrize(("target", "is_met"), [("success>=50%", True), ("success>50%", False), ("success<50%", False)])
def test_an_exact_figure_on_the_bound(target, is_met):
    settings = {"pool": 5, "candidate": "portal", "rules.hit_on": 4}
    assert chance(5, 3, hit_on=4) == 0.5
    assert (simcore.tune("refactor", settings, targets=target).changes == {}) == is_met


def test_a_drastic_change_comes_only_after_the_modest_ones_and_is_pointed_out():
    modest, drastic = (easier(targets=f"success>={low}", vary=["candidates"]) for low in ("30%", "80%"))
    assert [each.changes["candidates.pure.difficulty"] for each in (modest, drastic)] == [5, 3]
    assert ["drastic" in str(each) for each in (modest, drastic)] == [False, True]


def test_forbidding_a_cell_is_no_fix():
    request = {"targets": "success<=1%", "vary": {"candidate.least_depth": "1..10"}, "trials": 2000}
    result = simcore.tune("node-search", {"depth": "3,9"}, **request)
    assert (result.met, result.changes) == (False, {})


def test_a_drastic_change_is_pointed_out_after_a_stop_too():
    def progress(tasks):
        if any("meets the targets" in str(each["best"]) for each in tasks):
            observer.stop()

    observer = simcore.Observer(progress)
    stopped = easier(targets="success>=80%", vary=["candidates"], observer=observer)
    assert stopped.provenance["unconfirmed"]
    assert "drastic" in str(stopped)


def test_stopping_trials_at_a_cap_is_no_fix():
    result = simcore.tune("ransack", targets="success<=10%", vary={"roll_cap": "1..3"}, trials=2000)
    assert (result.met, result.changes) == (False, {})


def test_by_default_it_changes_rules_and_neither_presets_nor_caps_nor_what_was_given():
    sweep = check_question("datasteal", {"rules.ic_dice": 3}, "modern", None).sweeps[0]
    names = set(knobs.chosen([sweep], {}, far=False))
    assert {"convergence", "file_mark", "programs.stealth", "initiative_dice.hot"} <= names
    assert not [name for name in names if name.startswith(("deckers", "hosts", "tactics", "turn_cap", "ic_dice"))]
    assert list(knobs.chosen([sweep], {"host.rating": "any"}, far=False)) == ["hosts.average.rating"]


@pytest.mark.parametrize(("scenario", "rules"), [("subvert-host", "sr3"), ("datasteal", "2057"), ("host-build", None)])
def test_any_change_is_read_back_from_its_file_as_it_was_played(scenario, rules):

    sweep = check_question(scenario, {}, rules, None).sweeps[0]
    every = knobs.chosen([sweep], {}, far=True)
    changes = tuple((name, next(each for each in own.values if each != own.base)) for name, own in every.items())
    ruleset_file.write(
        Path("all.toml"), sweep.ruleset.name, 'a "b"', [(every[name], own) for name, own in changes], None
    )

    assert load_ruleset("all.toml").values == knobs.changed(sweep.ruleset, every, changes).values
    assert scenario != "subvert-host" or "operations.subvert-host.thresholds" in every


def test_a_study_passes_its_check_under_the_ruleset_that_is_written():
    written("my study/mine.toml", 'base = "modern"\nconvergence = 42')
    study = written("my study/study.toml", f'rules = "mine.toml"\n{BANDS}')
    result = simcore.tune(study, out="fixes/fixed.toml", trials=20_000, most_changes=2)
    assert result.met
    assert tomllib.loads(Path("fixes/fixed.toml").read_text())["base"] == "../my study/mine.toml"
    unfixed = BANDS.replace("[[section.band]]", 'chart = "none"\n[[section.band]]')
    simcore.report(written("again.toml", f'rules = "fixes/fixed.toml"\n{unfixed}'), check=True, trials=20_000)
    assert result.table.query("candidate == 'control'")["verdict"].eq("").all()


def test_one_screen_keeps_the_cell_that_has_a_band():
    band = '[[section.band]]\nat = { pool = 30 }\nlow = "50%"'
    section = '[[section]]\ntitle = "Pools"\nscenario = "ransack"\nmetrics = "success"\nsettings = { pool = "8..30" }'
    answer = str(simcore.tune(written("study.toml", f"{section}\n{band}"), trials=2000))
    assert answer.startswith("Unchanged, modern meets the target")
    assert "at least 50%" in answer


def test_a_study_of_two_rulesets_must_say_which():
    written("mine.toml", 'base = "modern"')
    study = written("study.toml", f'rules = ["modern", "mine.toml"]\n{BANDS.partition("high")[0]}')
    with pytest.raises(BadInput, match=r"concern modern and mine\.toml"):
        simcore.tune(study)
    result = simcore.tune(study, rules="mine.toml")
    assert list(result.table["rules"].unique()) == ["mine", "tuned"]
    assert "Left out: the bands on modern" in str(result)


def test_a_ruleset_that_a_study_does_not_name_takes_over_its_bands():
    study = written("study.toml", BANDS.partition("high")[0])
    assert (
        simcore.tune(study, rules=written("mine.toml", 'base = "modern"\ncandidates.pure.difficulty = 5')).changes == {}
    )


def test_it_is_a_section_of_an_experiment():
    section = """[[section]]
        analysis = "tune"
        scenario = "refactor"
        settings = { candidate = "pure", pool = 12 }
        targets = "success>=10%"
        vary = { candidates = "any" }
        finding = "From {success rules=modern} to {success rules=tuned}."
    """
    page = simcore.report(written("study.toml", section), format="md").read_text(encoding="utf-8")
    assert f"From {chance(12, 10):.2%} to {chance(12, 6):.1%}." in page
    assert "| candidates.pure.difficulty | 10 | 6 |" in page
    for line, message in (('out = "x.toml"', "writes only its report"), ('like = "x.py"', "never runs code")):
        with pytest.raises(BadInput, match=message):
            simcore.report(written("study.toml", section + line))


@pytest.mark.slow
def test_a_house_rules_own_number_is_tuned():
    rule = """
from simcore.engine import Settings, replaces, setting
from simcore.modern.replaceable import search_risk

base = "modern"

class Own(Settings):
    growth: int = setting("dice of risk for each roll made", 1, 0, 9)

@replaces(search_risk)
def rising(risk: int, depth: int, rolls: int, team: int, own: Own) -> int:
    return risk + depth + own.growth * rolls
"""
    wanted = estimates("node-search", {"rules.growth": 3}, rules=written("rising.py", rule))["unnoticed"]
    request = {"targets": f"unnoticed={wanted}", "within": "0.5%", "vary": ["growth"], "out": "fix.toml"}
    assert simcore.tune("node-search", rules="rising.py", **request).changes == {"growth": 3}
    assert estimates("node-search", rules="fix.toml", trust="rising.py")["unnoticed"] == wanted
    assert "growth" in knobs.chosen(check_question("node-search", {}, "rising.py", None).sweeps, {}, far=False)


def test_a_study_runs_no_python():
    written("rule.py", "open('ran', 'w')")
    with pytest.raises(BadInput, match="never runs code"):
        simcore.tune(written("study.toml", f'rules = "rule.py"\n{BANDS}'))
    assert not Path("ran").exists()


def test_a_saved_result_runs_again_and_writes_no_ruleset():
    easier(vary=["candidates"], out="fix.toml").save("saved.json")
    Path("fix.toml").unlink()
    record = json.loads(Path("saved.json").read_text())
    assert "out" not in record["recipe"]["arguments"]
    record["recipe"]["arguments"]["out"] = "fix.toml"
    assert simcore.load(written("edited.json", json.dumps(record))).rerun().changes == {"candidates.pure.difficulty": 6}
    assert not Path("fix.toml").exists()


def test_it_replaces_only_its_own_unedited_file_and_never_its_base():
    easier(out="fix.toml")
    easier(targets="success>=30%", out="fix.toml")
    text = Path("fix.toml").read_text()
    assert "difficulty = 5" in text
    with pytest.raises(BadInput, match="builds on"):
        easier(rules=written("above.toml", 'base = "fix.toml"'), out="fix.toml")
    with pytest.raises(BadInput, match="has been edited"):
        easier(out=written("fix.toml", edited := text.replace("= 5", "= 4")))
    assert Path("fix.toml").read_text() == edited


def test_the_command_line_takes_a_bare_name_to_vary():
    words = ["refactor", "candidate=pure", "--target", "success>=10%", "--vary", "candidates", "--out", "fix.toml"]
    done = cli("tune", *words, "--format", "json")
    assert json.loads(done.stdout)["changes"] == {"candidates.pure.difficulty": 6}
    assert "Ruleset written to fix.toml" in done.stderr


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"targets": None}, "Say what to aim for"),
        ({"rules": ["modern", "sr5-book"]}, "changes one ruleset"),
        ({"vary": ["candidate.dificulty"]}, "Did you mean"),
        ({"vary": ["convergence"]}, "do not read it"),
        ({"vary": ["edge"]}, "use simcore solve"),
        ({"vary": ["pool"]}, "among the settings"),
        ({"vary": ["usual_limit"]}, "limits are off"),
        ({"vary": ["candidate.difficulty=0..5"]}, "out of range"),
        ({"within": "1%"}, "would be ignored"),
        ({"within": 2, "like": "sr5-book"}, "with its sign"),
        ({"niche": "candidate"}, "two or more"),
        ({"niche": "pool"}, "things to be best at"),
        ({"most_changes": 0}, "not allowed"),
        ({"out": "fix.txt"}, "ends in .toml"),
    ],
)
def test_bad_requests_are_refused(request_, message):
    with pytest.raises(BadInput, match=message):
        easier(**request_)


def test_a_fix_that_could_not_be_written_is_refused_before_the_search(tmp_path):
    told, given = [], {"rules.further_upkeep": "relocate+logon"}
    observer = simcore.Observer(told.append)
    with pytest.raises(simcore.BadInput, match="no ruleset can hold"):
        simcore.tune("cybercombat", given, targets="success>=1%", out=tmp_path / "fix.toml", observer=observer)
    assert not told
