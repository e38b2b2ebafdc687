"""House rules as formulas: what they mean, that they equal the same rule in Python, and how mistakes are told."""

import json
import re
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import count
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest
from generated_formulas import rulesets
from hypothesis import given, settings
from hypothesis import strategies as st
from support import estimates, idle, sweep_of

import simcore
from simcore import BadInput
from simcore.dice.narrating import SilentDice
from simcore.engine.compile import compiler, sources
from simcore.engine.declare.house_dice import dice_of
from simcore.engine.run.options import options
from simcore.engine.run.runner import Runner

_numbers = count()


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(text, base="sr3", name=None):
    path = Path(name or f"rules{next(_numbers)}.toml")
    path.write_text(f'base = "{base}"\n{text}\n' if base else text, encoding="utf-8")
    return str(path)


def replacing(rule, formula, base="sr3", above=""):
    return written(f"{above}\n[replace]\n{rule} = {json.dumps(formula, ensure_ascii=False)}", base)


def compiled(sweep, trials):
    with Runner(sweep.scenario, sweep.cells, options()) as runner:
        return runner.outcomes(0, 0, trials, 7)


def replayed(sweep, trials):
    cell, fields = sweep.cells[0], sweep.scenario.outcome.fields
    played = (sweep.scenario.trial(cell, SilentDice(7, trial, dice_of(cell))) for trial in range(trials))
    return np.array([[int(getattr(out, name)) for name in fields] for out in played])


# What a formula means

HOST = {"host": "Red-7/9/9/9/9/9", "detection_factor": 5}


def value_of(formula, above=""):
    """As the host's successes, 100 too high, which go on the tally. It is the same compiled and in a replay."""
    rules = replacing("host-roll", f"({formula}) + 100", above=above)
    (told,) = {simcore.replay("system-test", HOST, rules=rules).metrics["tally"]}
    assert estimates("system-test", HOST, rules=rules, metrics="tally") == pytest.approx({"tally": told})
    return told - 100


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("security / 4", 1),
        ("-security / 4", -2),
        ("security / 4 * 4", 4),
        ("security ÷ 2 × 2 − 1", 5),
        ("round(security / 4)", 2),
        ("round(security / 2)", 4),
        ("round(security / 3)", 2),
        ("ROUNDUP(security / 3, 0)", 3),
        ("roundup(security / -3)", -2),
        ("ceil(security / 7)", 1),
        ("rounddown(security / 4 * 4)", 7),
        ("round(max(security / 2, 1 / 3) + 1 / 4)", 4),
        ("round(security / 2 if rating > 3 else 1)", 4),
        ("security * 1.5", 10),
        ("security * 50% + rating * 0.5", 8),
        ("(security * 0.5 if yes else 1) * 2", 7),
        ("security * 0.5 > 3", 1),
        ("security mod 4 + security % 2 + mod(9, 5)", 8),
        ("max(1,2) + min(9; 8; 7)", 9),
        ("abs(detection factor - security)", 2),
        ("Detection-Factor-1", 4),
        ("3 < detection_factor < security", 1),
        ("if(and(security > 6, or(no, rating <> 9)), 1, 2)", 2),
        ("1 if no else 2 if no else 3", 3),
        ("not security", 0),
        ("located_successes + rules.located-successes", 6),
        ("10 * (ties = decker) + (rules.ties = host)", 10),
        ("turn", 1),
    ],
)
def test_what_a_formula_comes_to(formula, value):
    assert value_of(formula) == value


def test_a_designers_own_name_goes_before_simcores():
    assert value_of("rating", "[own]\nrating = 40") == 40


@pytest.mark.parametrize(
    ("formula", "mean"),
    [("d6(2)", 7), ("2D6", 7), ("d6", 3.5), ("d10(1)", 5.5), ("hits(6)", 2), ("successes(security, 4)", 3.5)],
)
def test_its_dice(formula, mean):
    found = estimates("system-test", HOST, rules=replacing("host-roll", formula), metrics="tally", method="exact")
    assert found == pytest.approx({"tally": mean})


def test_a_result_outside_the_rules_range_is_the_nearest_end():
    assert estimates("system-test", HOST, rules=replacing("host-roll", "-3"), metrics="tally") == {"tally": 0}


def test_usual_is_rolled_once_and_only_if_it_is_reached():
    assert value_of("usual - usual") == 0
    lines = simcore.replay("system-test", HOST, rules=replacing("host-roll", "usual if no else 1")).lines
    assert "".join(lines).count("[") == 1


def test_usual_is_the_bases_rule_through_formulas_and_python():
    first = replacing("host-roll", "security")
    second = replacing("host-roll", "usual + usual + 1", base=first)
    Path("third.py").write_text(
        "from simcore.classic.replaceable import host_roll\nfrom simcore.engine import replaces\n"
        f'base = "{second}"\n@replaces(host_roll)\ndef more(rules, dice, security, rating, detection_factor):\n'
        "    return 2 * host_roll(rules, dice, security, rating, detection_factor)\n"
    )
    fourth = replacing("host-roll", "usual + 3", base="third.py")
    for rules, tally in ((second, 15), ("third.py", 30), (fourth, 33)):
        assert estimates("system-test", HOST, rules=rules, metrics="tally", trust="third.py") == pytest.approx(
            {"tally": tally}
        )
        assert simcore.replay("system-test", HOST, rules=rules, trust="third.py").metrics["tally"] == tally


def test_a_file_that_calls_a_rule_without_its_newer_arguments_passes_them_on():
    free = replacing("marks", "before if why = sleaze else usual", "modern")
    Path("old.py").write_text(
        "from simcore.modern.replaceable import marks\nfrom simcore.engine import replaces\n"
        f'base = "{free}"\n@replaces(marks)\ndef same(rules, before):\n    return marks(rules, before)\n'
    )
    own, old, plain = (compiled(sweep_of("datasteal", rules=each), 3000) for each in (free, "old.py", "modern"))
    assert (own == old).all()
    assert (own != plain).any()


# The same as Python


def twins(seed, base, scenario, given):
    toml, python = rulesets(seed, base)
    return (
        sweep_of(scenario, given, written(text, None, f"twin{seed}.{kind}"))
        for text, kind in ((toml, "toml"), (python, "py"))
    )


GENERATED = [
    ("sr3", "datasteal", {}),
    ("sr3", "datasteal", {"decker": "pro", "host": "average+hard"}),
    ("sr3", "system-test", {}),
    ("modern", "datasteal", {"visits": 2, "tactics.reboots": "when-beaten"}),
    ("modern", "ransack", {"marked": False}),
    ("modern", "host-build", {}),
]


def check_twins(seeds, base, scenario, given, compiles_python):
    for seed in seeds:
        formulas, python = twins(seed, base, scenario, given)
        trials = 4 if scenario == "host-build" else 12
        found = compiled(formulas, 3000)
        assert (found[:trials] == replayed(formulas, trials)).all(), seed
        assert (found[:trials] == replayed(python, trials)).all(), seed
        if compiles_python:
            assert (found == compiled(python, 3000)).all(), seed
        if scenario == "datasteal":
            check_sound(dict(zip(formulas.scenario.outcome.fields, found.T, strict=True)))


def check_sound(runs):
    assert (runs["success"] == (runs["outcome"] < 2)).all()
    assert (runs["hurt"] >= np.isin(runs["outcome"], (4, 5))).all()
    assert (runs["rolls"] == runs["player_rolls"] + runs["gm_rolls"]).all()
    assert (runs.get("peak_tally", 0) >= np.minimum(runs.get("tally", 0), 1)).all()


@pytest.mark.parametrize(("base", "scenario", "given"), GENERATED)
def test_generated_formulas_give_what_python_gives(base, scenario, given):
    check_twins(range(8), base, scenario, given, compiles_python=False)
    if scenario not in ("datasteal", "host-build"):  # Each would be a whole run compiled for this test alone.
        check_twins([8], base, scenario, given, compiles_python=True)


@pytest.mark.slow
@pytest.mark.parametrize(("base", "scenario", "given"), GENERATED)
def test_many_generated_formulas(base, scenario, given):
    check_twins(range(100, 250), base, scenario, given, compiles_python=False)
    check_twins(range(250, 260), base, scenario, given, compiles_python=True)


# Mistakes


@pytest.mark.parametrize(
    ("formula", "at", "message"),
    [
        ("max(points - sucesses, 0)", "sucesses", "Did you mean 'successes'? Here a formula can use cause, points,"),
        ("1 if cause = prob else 0", "prob", "Did you mean 'probe'? The words for it are system-test, host-check,"),
        ("1 if cause = probe or crash else 0", "crash", "Compare the two, as in: cause = crash"),
        ("1 if cause = ties else 0", "ties", "cannot be compared"),
        ("mx(points, 1)", "mx", "Did you mean 'max'"),
        ("points(2)", "points", "To multiply, write *."),
        ("min(points)", "min", "Write it as min(one, another)."),
        ("points if successes", "if", "Say what it is otherwise"),
        ("points + * 2", "*", "out of place"),
        ("points * 1,5", ",", "out of place"),
        ("__import__('os')", "'os", "out of place"),
        ("d1000(2)", "d1000", "from 2 to 100 sides"),
    ],
)
def test_a_mistake_gets_its_line_its_place_and_what_was_meant(formula, at, message):
    with pytest.raises(BadInput, match=re.escape(message)) as caught:
        simcore.odds(
            "system-test",
            rules=written(f'# tally = "1"\n[replace]\nhost-roll = "1"\ntally = "{formula}"'),
        )
    where, shown, pointer, _ = str(caught.value).split("\n")
    assert (caught.value.line, where[-8:], shown.strip()) == (5, " line 5:", formula)
    assert shown[pointer.index("^") :].startswith(at)


WHEN = '[[when]]\nmoment = "turn-ends"\nsay = "if = set"\n\n[[when]]\n'


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ('[replace]\ntaly = "1"', 3, "Did you mean 'tally'"),
        ('[replace]\noverwatch = "1"', 3, "is a modern rule"),
        ('[replace]\ntarget-number = "d6(1)"', 3, "cannot roll dice"),
        ('[replace]\ntally = "1"\nTally = "2"', 3, "replaced twice"),
        ('[replace]\ntally = ""', 3, "ends too soon"),
        ('[replace]\ntally = "max(1, 2"', 3, "not closed"),
        ('[replace]\ntally = "points.p90"', 3, "one trial"),
        ('replace = "tally"', 2, r"Write a line \[replace\]"),
        ("[own]\nties = 1", 3, "has a 'ties' already"),
        ("[own]\ndecay = 1.5", 3, "whole number"),
        ("[own]\ndecay = { value = 9, most = 5 }", 3, "0 to 5"),
        ('counters = ["tally"]', 2, "already"),
        ("[own]\ntally = 2", 3, "already"),
        ('[replace]\ncounters = ["a"]', 3, "Move this line up"),
        ('[replace]\ndecker-pool = "pool - 25%"', 3, "Say what it is 25% of"),
        ('[replace]\nic-acts = "turn = 1 or 2"', 3, "turn = 1 or turn = 2"),
        (WHEN + 'moment = "turn-ends"\nset = { tally = "+1" }', 8, r'write "tally \+1"'),
        (WHEN + 'moment = "turn-ends"\nset = { tally = -1 }', 8, 'write "tally -1"'),
        (WHEN + 'moment = "turn-ends"\nset = { tally = "tally = tally + 1" }', 8, "only the new value"),
        ('counters = ["2nd"]', 2, "cannot be a name"),
        (WHEN + 'moment = "turn-end"', 7, "Did you mean 'turn-ends'"),
        (WHEN + 'set = { tally = "1" }', 6, "Give it a moment"),
        (WHEN + 'moment = "turn-ends"', 6, "Say what it does"),
        (WHEN + 'moment = "turn-ends"\nsett = 1', 8, "Did you mean 'set'"),
        (WHEN + 'moment = "turn-ends"\nset = { taly = "1" }', 8, "Did you mean 'tally'"),
        (WHEN + 'moment = "turn-ends"\nset = { turn = "1" }', 8, "can be read, but not set"),
        (
            WHEN + 'moment = "turn-ends"\nif = "rating > 1"\nset = { tally = 0 }',
            8,
            "only at ic-wakes, ic-hits, ic-crashes",
        ),
        (WHEN + 'moment = "turn-ends"\n[when.set]\npool = 1\ntally = "usual"', 10, "Unknown name 'usual'"),
    ],
)
def test_a_mistake_in_the_file_gets_its_line(text, line, message):
    with pytest.raises(BadInput, match=message) as caught:
        simcore.odds("system-test", rules=written(text))
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("formula", "at", "message"),
    [
        ("6 / (points - 3)", "/", "divides by 0"),
        ("round(1 + 6 / (points - 3))", "/", "divides by 0"),
        ("d6(points * 100)", "d6", "over 255 dice"),
        ("points * 999999999 * 999999999", "* 999999999\n", "more than can be counted"),
    ],
)
def test_what_fails_in_a_trial_is_told_at_its_place(formula, at, message):
    with pytest.raises(BadInput, match=f"In one trial this .*{message}") as caught:
        simcore.odds("system-test", rules=replacing("tally", formula))
    _, shown, pointer, _ = str(caught.value).split("\n")
    assert f"{shown}\n"[pointer.index("^") :].startswith(at)


PIECES = [
    *"()+-*/%,;=<>.{}'",
    " if ",
    " else ",
    " and ",
    "not ",
    " mod ",
    "points",
    "usual",
    "cause",
    "probe",
    "rules.",
    "ties",
]
PIECES += ["max(", "round(", "if(", "d6(", "2d6", "hits(", "0", "1", "2.5", "1e9", "50%", "é", "\n"]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=12))
def test_any_text_is_a_formula_or_is_refused_in_words(text):
    with suppress(BadInput, UnicodeEncodeError):
        assert str(simcore.show_variant(replacing("tally", text))).count("New rule") == 1


@pytest.mark.parametrize("formula", ["1+" * 240 + "1", "(" * 200 + "1" + ")" * 200, "1+" * 100_000, "not " * 120 + "1"])
def test_a_formula_without_end_is_refused(formula):
    with pytest.raises(BadInput, match=r"too long|500 characters"):
        estimates("system-test", rules=replacing("tally", formula), metrics="tally")


def test_a_formula_of_nothing_but_signs_is_played():
    assert estimates("system-test", rules=replacing("tally", "-" * 499 + "1"), metrics="tally") == {"tally": 0}


def test_bases_that_double_their_steps_are_refused():
    rules = "sr3"
    for _ in range(18):
        rules = replacing("tally", "usual + usual + usual", base=rules)
    with pytest.raises(BadInput, match="too long"):
        simcore.odds("system-test", rules=rules)


# They are data

DECAY = """counters = ["failures"]
[own]
decay = 1
[[when]]
moment = "test-fails"
set = { failures = "failures + 1" }
[[when]]
moment = "turn-ends"
if = "failures = 0"
set = { tally = "tally - decay" }
say = "A clean turn: the <tally> falls."
[[when]]
moment = "turn-ends"
set = { failures = "0" }
"""


def test_an_edit_or_another_file_compiles_nothing(monkeypatch):
    first = written(DECAY, name="decay.toml")
    before = estimates("datasteal", rules=first, trials=2000)
    monkeypatch.setattr(compiler, "_compiled", None)
    edited = written('[own]\na = 1\nb = 2\n[replace]\nic-acts = "d6 > a + located_successes"', name="decay.toml")
    for rules in (edited, replacing("tally", "turn", base=edited)):
        assert estimates("datasteal", rules=rules, trials=2000) != before
        assert not sources.source_of(sweep_of("datasteal", rules=rules).scenario, False).with_variant[-1].places


def test_an_own_number_is_set_swept_and_tuned():
    rules = written(DECAY, name="decay.toml")
    swept = simcore.odds("datasteal", {"rules.decay": "0..3"}, rules=rules, metrics="success", trials=20_000)
    chances = list(swept.table["estimate"])
    assert chances[0] == estimates("datasteal", rules="sr3", trials=20_000)["success"]
    assert chances == sorted(set(chances))
    target = f"success>={(chances[1] + chances[2]) / 2:.2f}"
    tuned = simcore.tune("datasteal", rules=rules, targets=target, vary=["decay"], trials=20_000, out="tuned.toml")
    assert tuned.changes == {"decay": 2}
    assert estimates("datasteal", rules="tuned.toml", trials=20_000)["success"] == chances[2]


def test_a_rulesets_number_that_only_a_formula_reads_can_be_swept():
    rules = replacing("host-roll", "monitor")
    table = simcore.odds("system-test", {"rules.monitor": "8,9"}, rules=rules, metrics="tally").table
    assert list(table["estimate"]) == pytest.approx([8, 9])
    assert not idle("system-test", {"rules.monitor": 8}, rules)


def test_best_play_is_searched_for_under_the_formulas():
    fair = replacing("search-risk", "40 if risk > 4 else 0", "modern")
    plain, changed = (simcore.odds("node-search", rules=each, play="best", trials=4000) for each in ("modern", fair))
    assert changed.table.set_index("metric").estimate["caught"] == 0
    assert changed.table["choices"][0] != plain.table["choices"][0]


def test_another_process_needs_neither_the_file_nor_trust():
    rules = replacing("overwatch", "points + d6(1) - turn", "modern")
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert estimates("ransack", rules=rules, trials=9000, executor=executor) == estimates(
            "ransack", rules=rules, trials=9000
        )


def test_a_saved_result_and_a_report_hold_them_and_run_without_trust():
    result = simcore.odds("datasteal", rules=written(DECAY, name="decay.toml"), trials=2000)
    result.save("result.json")
    Path("study.toml").write_text(
        '[[section]]\nanalysis = "replay"\nscenario = "datasteal"\nrules = "decay.toml"\nwhere = "success and turns>3"'
    )
    assert "the &lt;tally&gt; falls" in simcore.report("study.toml").read_text(encoding="utf-8")
    Path("decay.toml").unlink()
    assert simcore.load("result.json").rerun().table.equals(result.table)


def test_what_never_comes_up_or_is_missing_is_pointed_out():
    rules = written('[own]\nspare = 1\n[[when]]\nmoment = "test-fails"\nif = "tally > 99"\nset = { karma = 1 }')
    told = " ".join(idle("system-test", {"rules.spare": 2}, rules))
    assert "rules.spare changes nothing: no house rule reads it." in told
    assert "for test-fails (line 4)." in told
    assert "system-test has no karma." in told


def test_karma_from_a_house_rule_makes_its_tactics_matter():
    rules = written('[[when]]\nmoment = "enters-host"\nset = { karma = 3 }')
    given = {"decker.karma": 0, "tactics.karma_rerolls": 0}
    assert idle("datasteal", given, "sr3")
    assert not idle("datasteal", given, rules)


def test_a_ruleset_has_forty_counters_and_forty_numbers_and_no_more():
    def with_names(counters, numbers):
        own = "".join(f"n{each} = 1\n" for each in range(numbers))
        return written(f"counters = {json.dumps([f'c{each}' for each in range(counters)])}\n[own]\n{own}")

    assert simcore.show_variant(with_names(40, 40))
    for counts in ((41, 0), (0, 41)):
        with pytest.raises(BadInput, match="over 40"):
            simcore.show_variant(with_names(*counts))
