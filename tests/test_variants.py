"""Replacing a rule: the scaffolds, the manual's examples against twins, and a variant wherever a ruleset goes."""

import json
import re
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import exact
import icepool
import numpy as np
import pytest
from click.testing import CliRunner
from support import assert_exact, assert_simulates, estimates, idle, said, sweep_of

import simcore
from simcore.both_eras.eras import eras
from simcore.cli.main import cli
from simcore.dice.narrating import NarratingDice, SilentDice
from simcore.engine.compile.blocks import MOST_EXTRAS, MOST_RULES
from simcore.engine.compile.kernels import MOST_DETAILS
from simcore.engine.compile.sources import source_of
from simcore.engine.declare.house_dice import dice_of
from simcore.engine.formulas.names import arguments_of
from simcore.engine.formulas.steps import MOST_ARGUMENTS
from simcore.engine.run.options import options
from simcore.engine.run.runner import Runner
from simcore.house_rules.places import moments_of, seams_of
from simcore.request.catalog import scenarios
from simcore.request.question import check_question
from simcore.request.variants import replaceable_rules

MANUAL = "".join(
    (Path(__file__).parents[1] / "docs" / page).read_text(encoding="utf-8") for page in ("variants.md", "python.md")
)
ONE_LINERS = {
    f"{name}.toml": f'base = "{base}"\n[replace]\n{line}\n'
    for name, base, line in re.findall(r"^\| ([\w-]+) \| [^|]+ \| (\w+) \| `(.*)` \|$", MANUAL, re.MULTILINE)
}
STORED = {
    each.name: each.read_text(encoding="utf-8") for each in (Path(__file__).parent / "stored/3-variants").glob("*.py")
}
"""As release 0.3.0 had its users write them."""
EXAMPLES = STORED | ONE_LINERS | dict(re.findall(r"```(?:python|toml) (\S+)\n(.*?)```", MANUAL, re.DOTALL))
RULES = replaceable_rules()
FIGHT = {"decker": "pro", "host": "hard", "tactics": "reckless"}
# Settings under which every rule that the scenario has comes up.
BUSY = {
    ("classic", "datasteal"): FIGHT,
    ("modern", "datasteal"): {"rules.limits": "on", "host.rating": 7, "decker": "pro", "tactics": "reckless"},
    ("modern", "ransack"): {"marked": False, "limit": 5},
    ("modern", "node-search"): {"limit": 5},
}
USUAL_BASE = {era.name: era.default_rules for era in eras()}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in EXAMPLES.items():
        Path(name).write_text(text, encoding="utf-8")


def in_python(sweep, trials):
    outcomes = (
        sweep.scenario.trial(sweep.cells[0], SilentDice(3, trial, dice_of(sweep.cells[0]))) for trial in range(trials)
    )
    return [[int(getattr(out, name)) for name in out.fields] for out in outcomes]


def compiled(sweep, trials):
    with Runner(sweep.scenario, sweep.cells, options()) as runner:
        return runner.outcomes(0, 0, trials, 3), runner.called


def written(body, head="", rule="tally", era="classic", name="mine.py", base=None):
    Path(name).write_text(
        f"from simcore.{era}.replaceable import *\nfrom simcore.engine import *\n"
        f"base = {base or USUAL_BASE[era]!r}\n{head}\n@replaces({rule})\n{body}\n"
    )
    return name


def test_each_era_has_a_dozen_rules_that_say_what_they_read():
    for era in USUAL_BASE:
        assert len(seams_of(era)) >= 12
        for seam in seams_of(era).values():
            assert [name for name in seam.parameters.keys() - {"rules", "dice"} if f"`{name}`" not in seam.doc] == []
    assert all(each.scenarios for each in RULES)


def test_the_list_gives_the_scenarios_that_go_through_each_rule():
    done = CliRunner().invoke(cli, ["variant", "list", "--rules", "sr3", "--format", "json"])
    rows = {each["name"]: each for each in json.loads(done.output)["rows"]}
    assert rows["log-trace-tn"]["scenarios"] == ["log-trace", "trace-back"]
    assert {"datasteal", "tally", "system-test", "subvert-host"} <= set(rows["tally"]["scenarios"])
    assert "overwatch" not in rows


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: f"{rule.era}-{rule.name}")
def test_a_scaffold_differs_from_its_base_in_no_trial(rule):
    base, scenario = USUAL_BASE[rule.era], rule.scenarios[0]
    simcore.new_variant(rule.name, "same.py", rules=base)
    settings = BUSY.get((rule.era, scenario))
    assert in_python(sweep_of(scenario, settings, "same.py"), 15) == in_python(sweep_of(scenario, settings, base), 15)


QUICK = {("classic", "datasteal"), ("classic", "log-trace"), ("modern", "datasteal"), ("modern", "node-search")}


@pytest.mark.parametrize(
    ("era", "scenario"),
    [
        pytest.param(*case, marks=() if case in QUICK and "datasteal" not in case else pytest.mark.slow)
        for case in sorted({(rule.era, scenario) for rule in RULES for scenario in rule.scenarios})
    ],
)
def test_nor_do_all_the_scaffolds_together_when_compiled(era, scenario):
    # Where it is replaced, a look without a limit is two draws in place of one. The next test has that.
    names = [each for each in seams_of(era) if (era, each) != ("modern", "ic-roll") or scenario == "datasteal"]
    simcore.new_variant("+".join(names), "same.py", rules=USUAL_BASE[era])
    settings = BUSY.get((era, scenario))
    found, called = compiled(sweep_of(scenario, settings, "same.py"), 20_000)
    assert np.array_equal(found, compiled(sweep_of(scenario, settings, USUAL_BASE[era]), 20_000)[0])
    if (era, scenario) in QUICK:
        listed = [each.name for each in RULES if each.era == era and scenario in each.scenarios and each.name in names]
        assert [name for at, name in enumerate(names) if called >> at & 1] == listed


def test_a_look_that_is_rolled_side_by_side_has_the_same_odds():
    plain = estimates("node-search", metrics="caught, catches", trials=400_000)
    same = simcore.new_variant("ic-roll", "same.toml", rules="modern")
    assert_simulates("node-search", {}, plain, rules=same, twin_trials=400_000)


@pytest.mark.parametrize(
    "name", [each.removesuffix(".py") for each in sorted(STORED) if each.replace(".py", ".toml") in EXAMPLES]
)
def test_each_formula_in_the_manual_plays_as_the_same_rule_in_python(name):
    settings = {} if "modern" in STORED[f"{name}.py"] else FIGHT | {"tactics.suppress": 0}
    formula, python, plain = (
        sweep_of("datasteal", settings, each)
        for each in (f"{name}.toml", f"{name}.py", "2057" if settings else "modern")
    )
    assert (compiled(formula, 5000)[0] == compiled(python, 5000)[0]).all()
    assert (compiled(formula, 5000)[0] != compiled(plain, 5000)[0]).any()


def test_the_manuals_table_of_formulas_can_be_read():
    assert [len(simcore.show_variant(name).changes) for name in ONE_LINERS] == [1] * 9


def test_the_net_tally_against_icepool():
    def successes(pool, tn):
        return pool @ (icepool.d6.explode(depth=4) >= tn)

    # Orange-8/11/15/13/13/15, on which the host rolls the subsystem's rating.
    total = sum((successes(rating, 6) - successes(8, rating - 6)).clip(0) for rating in (11, 13))
    expected = {"tally": float(total.mean()), "tally>=3": float((total >= 3).mean())}
    assert_exact("tally", {"subsystems": "access+files"}, expected, rules="net-tally.py")


def test_the_slow_patrol_against_an_exact_chain():
    seen = exact.joint(lambda patrol, sneak: patrol > sneak, exact.hits(12), exact.hits(12))[True]
    going, unseen = {0: 1.0}, 0.0
    for turn in range(1, 80):
        after = defaultdict(float)
        for found, chance in going.items():
            for hits, own in exact.hits(14).items():
                after[found + hits] += chance * own * (1 - seen * (turn % 3 == 0))
        going = {found: chance for found, chance in after.items() if found < 18}
        unseen += sum(after.values()) - sum(going.values())
    settings = {
        "host.rating": 6,
        "rules.ransack_hits": 3,
        "rules.convergence": 1000,
        "rules.ransack_opposition": "none",
    }
    assert_simulates("ransack", settings, {"spotted": 1 - unseen}, rules="slow-patrol.py")


def told(file, settings, trials=60):
    sweep = sweep_of("datasteal", settings, file)
    for trial in range(trials):
        out = sweep.scenario.trial(sweep.cells[0], dice := NarratingDice(1, trial))
        yield "\n".join(dice.lines), out


def test_the_fixed_tn_is_what_an_unhurt_decker_rolls_against():
    logons = [
        re.search(r"Decker: .* at TN (\d+)", text)[1] for text, _ in told("fixed-tn.py", {"host.color": "green"}, 5)
    ]
    assert set(logons) == {"4"}
    assert "host.color" in sweep_of("system-test", {}, "fixed-tn.py").values


def test_ic_acts_once_a_turn():
    def most_attacks(rules):
        stories = told(rules, {"host.sheaf": "0 Killer-12"})
        return max(turn.count("Killer-12 attacks") for text, _ in stories for turn in text.split("\nTurn "))

    assert most_attacks("once-a-turn.py") == 1 < most_attacks("2057")


def test_a_pool_that_refreshes_once_is_spent_once_and_never_waited_for():
    for text, out in told("once-a-system.py", {"host.sheaf": "none", "hacking_pool": 6}):
        inside = text.partition("Success")[2]
        assert sum(map(int, re.findall(r"pool \+(\d+)", inside))) <= 6
        assert not out.timed_out


def test_with_no_overwatch_nothing_converges():
    found = estimates("datasteal", {"rules.convergence": 1}, rules="no-overwatch.py", trials=20_000)
    assert (found["overwatch"], found["converged"]) == (0, 0)


def test_a_state_starts_afresh_in_each_trial_and_on_each_path():
    body = (
        "def count(dice, cause, points, successes, memory: Memory):\n"
        "    memory.tests += 1\n"
        "    return memory.tests * 10 + tally(dice, cause, 0, 0)"
    )
    file = written(body, "class Memory(State):\n    tests: int")
    for method in ("exact", "simulate"):
        found = estimates("tally", {"subsystems": "access+files"}, rules=file, method=method)
        assert found == pytest.approx({"tally": 30})


def test_the_first_crash_is_free_in_a_kernel_as_in_python():
    sweep = sweep_of("datasteal", FIGHT | {"tactics.suppress": 0}, "first-crash.py")
    assert compiled(sweep, 100)[0].tolist() == in_python(sweep, 100)
    assert in_python(sweep, 100) != in_python(sweep_of("datasteal", FIGHT | {"tactics.suppress": 0}, "2057"), 100)


def test_a_file_builds_on_another_and_its_numbers_are_swept():
    numbers = 'class Own(Settings):\n    extra: int = setting("more", 1, 0, 9)'
    written("def flat(own: Own): return own.extra", numbers, name="flat.py")
    double = "def twice(dice, cause, points, successes): return 2 * tally(dice, cause, points, successes)"
    file = written(double, base="flat.py")
    result = simcore.odds("tally", {"subsystems": "access", "rules.extra": "1..3"}, rules=file)
    assert result.table["estimate"].tolist() == pytest.approx([2, 4, 6])
    assert set(result.provenance["house_rules"]) == {"flat.py", "mine.py"}
    assert "return tally(dice, cause" in simcore.new_variant("tally", "more/next.py", rules=file).read_text()
    assert 'base = "../mine.py"' in Path("more/next.py").read_text()


def test_a_toml_ruleset_builds_on_one_only_with_trust():
    Path("slower.toml").write_text('base = "slow-patrol.py"\npatrol_turns = 5')
    with pytest.raises(simcore.BadInput, match=r"--trust slow-patrol\.py"):
        simcore.odds("ransack", rules="slower.toml")
    found = estimates("ransack", rules="slower.toml", trust="slow-patrol.py", trials=5000)
    assert found == estimates("ransack", {"rules.patrol_turns": 5}, rules="slow-patrol.py", trials=5000)
    assert CliRunner().invoke(cli, ["describe", "ransack", "--rules", "slower.toml"]).exit_code
    done = CliRunner().invoke(cli, ["describe", "ransack", "--rules", "slower.toml", "--trust", "slow-patrol.py"])
    assert "rules.patrol_turns" in done.output


def test_a_saved_result_holds_the_file_and_its_base_and_runs_them_only_with_trust():
    Path("rules").mkdir()
    Path("rules/few.toml").write_text('base = "modern"\nransack_hits = 2')
    Path("work").mkdir()
    text = EXAMPLES["slow-patrol.py"].replace('"modern"', '"../rules/few.toml"')
    Path("work/mine.py").write_text(f"{text}\nopen('ran', 'a').write('x')  # A private remark")
    result = simcore.odds("ransack", rules="work/mine.py", trials=2000)
    result.save("saved.json")
    assert "private" not in Path("saved.json").read_text()
    for path in ("ran", "rules/few.toml", "work/mine.py"):
        Path(path).unlink()
    simcore.load("saved.json").save("copy.json")
    with pytest.raises(simcore.BadInput, match="trust=True"):
        simcore.load("copy.json").rerun()
    assert not Path("ran").exists()
    assert simcore.load("copy.json").rerun(trust=True).table.equals(result.table)


def test_a_report_runs_it_with_trust():
    Path("study.toml").write_text(
        '[[section]]\nanalysis = "compare"\nscenario = "ransack"\nrules = ["modern", "slow-patrol.py"]'
    )
    with pytest.raises(simcore.BadInput, match="--trust"):
        simcore.report("study.toml")
    page = simcore.report("study.toml", trust="slow-patrol.py", trials=2000, format="md")
    assert "replaces the rule for patrol-looks" in page.read_text(encoding="utf-8")


def test_best_play_a_notebooks_panel_and_other_processes_play_by_it():
    asked = {"rules": "net-tally.py", "metrics": "tally", "trials": 5000}
    here = simcore.odds("datasteal", **asked).table
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert simcore.odds("datasteal", **asked, executor=pool).table.equals(here)
    best = simcore.odds("datasteal", **asked, play="best").table
    assert simcore.odds("datasteal", best["choices"][0], **asked).table["estimate"][0] == best["estimate"][0]
    panel = simcore.explore("ransack", rules="slow-patrol.py", controls="rules.patrol_turns", metric="spotted")
    assert panel.result.provenance["resolved"]["slow-patrol.py"]["rules.patrol_turns"] == 3


def test_no_other_ruleset_is_affected():
    before = in_python(sweep_of("datasteal", {}, "2057"), 20)
    Path("calm.py").write_text(
        "from simcore.classic.hooks import ACTS\nfrom simcore.classic.ic.killer import KILLER\nbase = '2057'\n"
        "@ACTS.of(KILLER)\ndef rests(dice): dice.say('It rests.')"
    )
    assert any("It rests." in text for text, _ in told("calm.py", {"host.sheaf": "0 Killer-6"}, 3))
    assert any("Karma drained" in text for text, _ in told("leech.py", {"host.sheaf": "0 Leech-6"}, 3))
    assert in_python(sweep_of("datasteal", {}, "net-tally.py"), 20) != before
    assert in_python(sweep_of("datasteal", {}, "2057"), 20) == before
    assert not any("It rests." in text for text, _ in told("2057", {"host.sheaf": "0 Killer-6"}, 3))
    with pytest.raises(simcore.BadInput, match=r"(?i)leech"):
        sweep_of("datasteal", {"host.sheaf": "0 Leech-6"}, "2057")
    sweep_of("datasteal", {}, "siren.py")
    Path("other.toml").write_text('base = "modern"\nic.killer.effect = "wail"')
    with pytest.raises(simcore.BadInput, match="Unknown effect 'wail'"):
        sweep_of("datasteal", {}, "other.toml")


def test_tally_that_ic_adds_as_it_wakes_fires_steps_before_anyone_acts():
    Path("bell.py").write_text(
        "from simcore.classic.hooks import WAKES\nfrom simcore.classic.ic_programs import Menace, kind\n"
        "base = '2057'\nBELL = kind('Bell', Menace.WHITE, sensed=False, at_the_door=True)\n"
        "@WAKES.of(BELL)\ndef rings(run): run.host.tally += 5"
    )
    ((text, _),) = told("bell.py", {"host.sheaf": "0 Bell-6; 5 Passive Alert"}, 1)
    assert text.index("Passive Alert!") < text.index("Logon")


def test_an_edit_compiles_only_the_file():
    def digests(rules):
        return [part.digest for part in source_of(sweep_of("datasteal", {}, rules).scenario, False).with_variant]

    run, own = digests("net-tally.py")
    Path("net-tally.py").write_text(EXAMPLES["net-tally.py"].replace(", 0)", ", 1)"))
    assert run == digests("net-tally.py")[0] == digests("fixed-tn.py")[0] == digests("decay.toml")[0]
    assert own != digests("net-tally.py")[1]


@pytest.mark.parametrize(
    ("file", "settings"),
    [("siren.py", {}), pytest.param("leech.py", {"host.sheaf": "0 Leech-6"}, marks=pytest.mark.slow)],
)
def test_new_ic_plays_in_a_kernel_as_in_python(file, settings):
    sweep = sweep_of("datasteal", settings, file)
    found, called = compiled(sweep, 200)
    assert (found.tolist(), called) == (in_python(sweep, 200), 1)


def test_boxes_that_an_effect_fills_itself_cost_dice():
    def pools(boxes):
        Path("sting.py").write_text(EXAMPLES["siren.py"].replace("me.traced = True", f"me.physical = {boxes}"))
        return [re.findall(r"(\d+) dice", text) for text, _ in told("sting.py", {"tactics": "reckless"}, 30)]

    assert pools(1) == pools(2) != pools(3)


def test_a_replacement_that_is_never_called_is_pointed_out():
    never = "never calls the house rule of"
    assert idle("tn-test", {}, ["2057", "net-tally.py"]) == [f"tn-test {never} net-tally.py for tally."]
    unused = f"ransack {never} slow-patrol.py for patrol-looks."
    assert idle("ransack", {"patrol": False}, ["modern", "slow-patrol.py"]) == [f"With these settings, {unused}"]
    best = simcore.odds("ransack", {"patrol": False}, rules="slow-patrol.py", play="best", trials=100)
    assert f"With ordinary play and with the best found, {unused}" in said(best.sweeps[0].notes)
    assert not idle("ransack", {}, "slow-patrol.py")


def test_an_idle_part_of_a_ruleset_is_pointed_out():
    Path("d8.toml").write_text('base = "net-tally.py"\ndie = "d8"')
    result = simcore.odds("tn-test", rules="d8.toml", trust="net-tally.py")
    assert "tn-test never calls the house rule of d8 for tally." in said(result.sweeps[0].notes)


def test_a_ruling_that_only_the_replaced_rule_read_is_no_longer_listed():
    file = written("def one(): return 1", rule="successes_to_win")
    sweep = sweep_of("system-test", {"rules.ties": "decker"}, file)
    assert "rules.ties" not in sweep.values
    assert any("rules.ties changes nothing" in note for note in said(sweep.notes))


@pytest.mark.parametrize(
    ("body", "head", "rule", "message"),
    [
        ("def f(point): return point", "", "tally", "Did you mean 'points'"),
        ("def f(points):\n    if points: return 1", "", "tally", "without a result"),
        ("def f(points): return points / 2", "", "tally", "whole number"),
        ("def f(points): return 1", "def g(points): return 2", "tally", "Nothing calls this function"),
        ("def f(points): return 1", "@replaces(tally)\ndef g(): return 2", "tally", "second function"),
        ("def f(points): return 1", "ties = 'decker'", "tally", "Nothing reads ties"),
        ("def f(points): return 1", "change = {'ties': 'decker'}", "tally", "Nothing reads change"),
        ("def f(points): return 1", "", "'tally'", "simcore variant list"),
        ("def f(): return 1", "from simcore.modern.replaceable import overwatch", "overwatch", "not a classic rule"),
        ("def f(rules): return rules.turn_cap", "", "host_roll", "turn_cap"),
        ("def f(own: N): return 1", "class N(Settings):\n    ties: int = setting('', 1, 0, 9)", "tally", "already"),
        ("def f(own: N): return 1", "class N(Settings):\n    n: int", "tally", "with its default"),
        ("def f(m: M):\n    m.n += 1\n    return 4", "class M(State):\n    n: int", "target_number", "not change it"),
        ("def f(points):\n    return 5000 * points", "", "tally", r"(?s)line 7.*from -1000 to 1000"),
        ("def f(points):\n    return 6 // points", "", "tally", r"(?s)line 7.*ZeroDivisionError"),
    ],
)
def test_a_mistake_is_reported_with_its_line(body, head, rule, message):
    with pytest.raises(simcore.BadInput, match=message) as caught:
        simcore.odds("tally", {"subsystems": "access"}, rules=written(body, head, rule), method="simulate")
    assert "mine.py, line" in str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("base = '2057'\ndef tally(points): return 0", "changes no rule"),
        (EXAMPLES["net-tally.py"].replace('base = "2057"', ""), "names no base"),
        (EXAMPLES["net-tally.py"].replace('"2057"', '"mine.py"'), "its own base"),
        (EXAMPLES["net-tally.py"].replace('"2057"', "str(2057)"), "Write the base as it stands"),
    ],
)
def test_a_file_that_is_no_ruleset_is_refused(text, message):
    Path("mine.py").write_text(text)
    with pytest.raises(simcore.BadInput, match=message):
        simcore.odds("tally", rules="mine.py")


def test_a_scaffold_overwrites_nothing():
    with pytest.raises(simcore.BadInput, match="overwrite"):
        simcore.new_variant("tally", "net-tally.py")
    assert Path("net-tally.py").read_text(encoding="utf-8") == EXAMPLES["net-tally.py"]


def test_a_suppressed_crash_goes_through_the_rule_once_though_it_is_released_at_the_next_host():
    body = "def f(cause, points): return points + 2 if cause == Cause.CRASH else 0"
    settings = {"decker": "elite", "host": "easy+easy", "host.sheaf": "0 Killer-1", "host2.sheaf": "none"}
    settings |= {"rules.moving_suppression": "released", "tactics.suppress": 1}
    stories = list(told(written(body), settings))
    assert any("Suppression ends" in text for text, _ in stories)
    assert all(out.tally == 3 * out.ic_crashed for _, out in stories if out.last_host == 2)


@pytest.mark.parametrize(
    "scenario", ["subvert-host", "subvert-subsystem", "destroy-node", "edit-host", "edit-security"]
)
def test_a_win_with_fewer_successes_than_the_host_does_not_mend_the_host(scenario):
    file = written("def f(): return 0", rule="successes_to_win", base="sr3")
    sweep = sweep_of(scenario, {"host": "hard", "detection_factor": 2}, file)
    assert min(map(min, in_python(sweep, 30))) == 0


def test_nor_does_it_set_a_search_back():
    file = written("def f(): return 0", rule="successes_to_win", base="sr3")
    gathered = [
        int(count)
        for text, _ in told(file, {"host.sheaf": "none", "detection_factor": 2}, 10)
        for count in re.findall(r"(-?\d+) of \d+ successes gathered", text)
    ]
    assert min(gathered) == 0


def test_the_decker_weighs_their_odds_by_the_successes_that_a_win_takes():
    file = written("def f(): return 40", rule="successes_to_win")
    assert all("gives up: 0% for a success" in text for text, _ in told(file, {"host.sheaf": "none"}, 3))


@pytest.mark.parametrize("most", [1, 5])
def test_probe_marks_the_decker_as_often_as_the_rule_allows(most):
    file = written(f"def f(before): return min(before + 1, {most})", rule="marks", era="modern")
    settings = {"host.rating": 8, "host.ic": "probe", "decker": "pro", "tactics": "reckless"}
    stories = [text for text, _ in told(file, settings)]
    assert max(int(marks) for text in stories for marks in re.findall(r"Marks on the decker: (\d+)", text)) == most
    assert not any("Probe IC attacks" in text.partition(f"Marks on the decker: {most}")[2] for text in stories)


def test_who_wins_is_not_asked_of_a_test_that_nobody_opposes():
    file = written("def f(margin): return margin + 50", rule="who_wins", era="modern")
    stories = [text for text, _ in told(file, {"data_bomb": 1, "decker.computer": 1, "tactics.edge_use": "none"}, 150)]
    assert any("Nothing shows" in text for text in stories)
    assert in_python(sweep_of("hit-test", {"opposing": 0}, file), 5) == in_python(
        sweep_of("hit-test", {"opposing": 0}, "modern"), 5
    )


def test_with_no_initiative_nobody_acts_in_an_encounter():
    file = written("def f(): return 0", rule="initiative", era="modern")
    sweep = sweep_of("wild-encounter", {"rules.turn_cap": 3, "rules.ghost_provoked": True}, file)
    assert all(sweep.scenario.trial(sweep.cells[0], SilentDice(1, trial)).timed_out for trial in range(10))


@pytest.mark.slow
def test_a_word_in_a_rule_does_not_make_a_setting_of_that_name_matter():
    assert idle("trace-back", {"trail": "run", "tally": 20}, "first-crash.py")[0].startswith("tally changes nothing")
    file = written("def f(dice, security): return dice.successes(security, 4)", rule="host_roll")
    assert "host.security" in sweep_of("system-test", {}, file).values


def test_a_number_of_the_files_own_that_nothing_reads_is_pointed_out():
    numbers = 'class Own(Settings):\n    a: int = setting("", 1, 0, 9)\n    b: int = setting("", 1, 0, 9)'
    file = written("def f(own: Own): return own.a", numbers)
    assert idle("tally", {"rules.b": "1,2"}, file) == ["rules.b changes nothing: no house rule reads it."]
    numbers += "\n    @property\n    def both(self) -> int: return self.a + self.b"
    assert "rules.b" in sweep_of("tally", {}, written("def f(own: Own): return own.both", numbers)).values


def test_a_metric_that_a_rule_drives_out_of_range_points_to_the_file():
    file = written("def f(): return -1000", rule="who_wins", era="modern")
    with pytest.raises(simcore.BadInput, match=r"'net_hits' below.*house rules in mine\.py"):
        simcore.odds("hit-test", {"opposing": 6}, rules=file, method="simulate")


def test_a_host_keeps_the_files_own_ic_when_it_is_pasted_or_saved():
    Path("host.txt").write_text(text := "Rating 5\nIC: Killer\nSiren\n")
    asked = {"rules": "siren.py", "metrics": "traced", "trials": 2000}
    result = simcore.odds("datasteal", {"host": "host.txt", "tactics": "reckless"}, **asked)
    pasted = simcore.odds("datasteal", {"host": text, "tactics": "reckless"}, **asked)
    again = simcore.load(result.save("saved.json")).rerun(trust=True)
    assert 0 < result.table["estimate"][0] == pasted.table["estimate"][0] == again.table["estimate"][0]


def test_a_conversion_takes_a_rule_that_comes_up_only_under_its_settings():
    file = written("def f(): return 0", rule="limit", era="modern")
    table = simcore.convert("tests", {"pool": 6, "limit": 3}, rules=file).table
    assert len(table) == 11


@pytest.mark.parametrize(
    ("file", "settings"),
    [
        ("slow-patrol.py", {"host": "3+4+5", "rules.patrol_turns": 2, "rules.hit_on": 4}),
        ("first-crash.py", {"host": "easy+average", "decker": "pro", "rules.die": "d8", "tactics.suppress": 0}),
    ],
)
def test_linked_hosts_with_house_dice_play_by_it_in_a_kernel_as_in_python(file, settings):
    sweep = sweep_of("datasteal", settings, file)
    assert compiled(sweep, 60)[0].tolist() == in_python(sweep, 60)


def test_the_decker_does_not_wait_for_dice_that_the_rule_takes_back_before_they_act():
    file = written("def f(moment, full): return 2 if moment == Moment.ACTION else full", rule="pool_refresh")
    assert not any(out.timed_out for _, out in told(file, {"host.sheaf": "none", "rules.turn_cap": 30}, 3))


def test_a_replaced_rule_takes_its_rulings_with_it_and_shows_in_a_replay():
    assert "rules.pool_refresh" not in sweep_of("datasteal", {}, "once-a-system.py").values
    sweep = sweep_of("log-trace", {}, written("def f(): return 9", rule="log_trace_tn"))
    assert ("rules.log_precautions" in sweep.values, "rules.log_minutes" in sweep.values) == (False, True)
    sweep.scenario.trial(sweep.cells[0], dice := NarratingDice(1, 0))
    assert dice.lines[0] == "TN 9: Detection Factor 6, house rule +3"
    sweep = sweep_of("destroy-host", {}, "fixed-tn.py")
    sweep.scenario.trial(sweep.cells[0], dice := NarratingDice(1, 0))
    assert dice.lines[1].endswith("operation +6, house rule +4")


def test_a_rule_of_the_other_era_is_told_where_it_belongs():
    with pytest.raises(simcore.BadInput, match=r"overwatch is a modern rule.*--rules modern"):
        simcore.new_variant("overwatch", "mine.py", rules="2057")


def test_a_trial_does_not_see_the_arguments_that_the_last_one_gave_a_rule():
    Path("left-out.py").write_text("""from simcore.engine import replaces
from simcore.modern.replaceable import limit, who_wins
base = "modern"
@replaces(who_wins)
def many_hits_count_more(margin: int, hits: int) -> int:
    return margin + (1 if hits >= 3 else 0)
@replaces(limit)
def follows_ties(hits: int, most: int) -> int:
    return min(hits, most + who_wins(0, True))
""")
    given = {"pool": 12, "limit": 3, "opposing": 6}
    sweep = check_question("hit-test", given, "left-out.py", None).sweeps[0]
    assert compiled(sweep, 300)[0].tolist() == in_python(sweep, 300)


@pytest.mark.parametrize("era", eras(), ids=lambda each: each.name)
def test_every_rules_arguments_fit_the_memory_that_is_kept_for_them(era):
    for rule in seams_of(era.name).values():
        assert len(rule.extras) <= MOST_EXTRAS
        assert not rule.extras or rule.number < MOST_RULES
    for rule in (*seams_of(era.name).values(), moments_of(era.name)):
        assert len(arguments_of(rule)) <= MOST_ARGUMENTS
    for scenario in scenarios():
        assert max(scenario.outcome.detail_words().values(), default=0) < MOST_DETAILS
