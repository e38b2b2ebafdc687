"""Dice as data, and the options of the plain tests: against icepool, in every scenario, and as users write them."""

import re
from pathlib import Path

import icepool
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted_dice import ScriptedDice
from support import SIGMAS, assert_exact, assert_simulates, estimates, idle, scripted, settings_of
from test_dice import assert_same, shown

import simcore
from simcore.both_eras.eras import eras
from simcore.classic.tactics.odds import percent_chance
from simcore.dice import Dice
from simcore.dice.narrating import NarratingDice, SilentDice
from simcore.dice.odds import Roll, chances
from simcore.dice.system import DiceSystem
from simcore.engine.compile import compiler
from simcore.engine.compile.vetting.calls import ROLLS
from simcore.engine.declare.house_dice import dice_of
from simcore.request.catalog import scenarios
from simcore.support.errors import BadInput

# A die, the die that its top face adds, and the cap on those.
CLASSIC = [
    ("0/1/2/3/4/5/6/7", "same", "none"),
    ("1/2/3/4/5/6", "0/1/2/3/4/5", "none"),
    ("1/2/3/4/5/6", "same", 0),
    ("1/2/3/4/5/6", "same", 1),
    ("0/0/3/9/9", "0/1/4/4", 3),
    ("0/0/0/1", "same", "none"),
]
OWN_RULE = """
from simcore.dice import Dice
from simcore.engine import Outcome, Settings, metric, scenario, setting

class Duel(Settings):
    pool: int = setting("dice rolled", 5, 0, 255)
    opposing: int = setting("dice against them", 7, 0, 255)

class Result(Outcome):
    lead: int = metric("the lead", low=-255)

@scenario(rules="{}")
def duel(p: Duel, dice: Dice, out: Result) -> None:
    out.lead = {}
"""


def classic(die, again, cap):
    return {"rules.die": die, "rules.again_cap": cap} | ({} if again == "same" else {"rules.again_die": again})


def open_die(die, again, cap):
    first, later = (icepool.Die(list(map(int, each.split("/")))) for each in (die, die if again == "same" else again))
    if cap == 0:
        return first
    added = later.explode(depth=29 if cap == "none" else cap - 1)
    return first.map({first.max_outcome(): first.max_outcome() + added})


def hit_die(hit_on=5):
    return icepool.d6.map(lambda face: int(face >= hit_on))


def chance(die):
    return float(die.probability(True))


@pytest.mark.parametrize("dice", CLASSIC)
def test_classic_dice_match_icepool(dice):
    die = open_die(*dice)
    table = simcore.odds("tn-test", {"pool": 5, "needed": 2, "tn": "2..20"} | classic(*dice), metrics="success").table
    assert set(table["method"]) == {"exact"}
    assert list(table["estimate"]) == pytest.approx([chance(5 @ (die >= tn) >= 2) for tn in table["tn"]], abs=1e-12)
    assert_same(chances(Roll.HIGHEST, 3, 0, dice_of(settings_of("open-test", classic(*dice)))), die.highest(3))
    assert_simulates("open-test", {"pool": 3} | classic(*dice), {"highest": float(die.highest(3).mean())})


@pytest.mark.parametrize("hit_on", range(2, 7))
def test_edge_matches_icepool(hit_on):
    hit, settings = hit_die(hit_on), {"pool": 4, "opposing": 5, "edge": 2, "rules.hit_on": hit_on}
    exploding = icepool.Die([*(int(face >= hit_on) for face in range(1, 6)), 1 + icepool.Again], again_depth=20)
    ours = {
        "push": 6 @ exploding,
        "push-after": 4 @ hit + 2 @ exploding,
        "second-chance": (4 @ hit).map(lambda hits: hits + (4 - hits) @ hit),
    }
    for use, hits in ours.items():
        assert_exact("hit-test", settings | {"edge_use": use}, {"success": chance(hits > 5 @ hit)})


@pytest.mark.parametrize(("hit_on", "glitch_on"), [(5, 2), (4, 2), (2, 1), (6, 5), (3, 0)])
@pytest.mark.parametrize(("ruling", "percent", "ones"), [("over-half", 50, 4), ("half", 50, 3), ("half", 25, 2)])
def test_glitches_match_icepool(hit_on, glitch_on, ruling, percent, ones):
    both = 6 @ icepool.d6.map(lambda face: icepool.Vector([int(face >= hit_on), int(face <= glitch_on)]))
    rules = {"hit_on": hit_on, "glitch_on": glitch_on, "glitch": ruling, "glitch_percent": percent}
    expected = {
        "glitch": chance(both.map(lambda roll: roll[1] >= ones, star=False)),
        "critical_glitch": chance(both.map(lambda roll: roll[1] >= ones and roll[0] == 0, star=False)),
    }
    assert_exact("hit-test", {"pool": 6, "rules": rules}, expected)


@pytest.mark.parametrize("how", [{"method": "exact"}, {"method": "simulate", "trials": 5000}])
def test_a_sweep_of_dice_gives_each_cell_its_own_and_compiles_nothing(how, monkeypatch):
    options, dice = how | {"metrics": "successes"}, [f"d{sides}" for sides in range(2, 14)]
    used, kernel = set(), compiler.kernel
    monkeypatch.setattr(compiler, "kernel", lambda source, *rest: used.add(source.digest) or kernel(source, *rest))
    table = simcore.odds("tn-test", {"pool": [3, 9], "rules.die": dice}, **options).table
    for pool, die, estimate in table[["pool", "rules.die", "estimate"]].itertuples(index=False):
        assert estimate == estimates("tn-test", {"pool": pool, "rules.die": die}, **options)["successes"]
    assert len(used) == 1


ROLLING = [each for each in scenarios() if each.name != "price"]


@pytest.mark.parametrize("scenario", ROLLING, ids=lambda each: f"{each.era}-{each.name}")
def test_every_scenario_takes_its_eras_dice_and_replays_them(scenario):
    house = {"rules.die": "0/90", "rules.again_cap": 0} if scenario.era == "classic" else {"rules.hit_on": 2}
    lines = "\n".join(simcore.replay(scenario.name, house, rules=scenario.default_rules).lines)
    if scenario.era == "classic":
        assert set(" ".join(re.findall(r"dice \[(.*?)\]", lines)).split()) == {"0", "90"}
    else:
        rolls = re.findall(r"\[([0-9 ]*)\] = ([0-9]+) hit", lines)
        assert rolls
        assert all(sum(face != "1" for face in faces.split()) == int(hits) for faces, hits in rolls)


def test_two_dice_are_compared_on_the_same_trials(tmp_path):
    (easy := tmp_path / "easy.toml").write_text('base = "modern"\nhit_on = 4\n', encoding="utf-8")
    trials, gain = 20_000, chance(6 @ hit_die(4) >= 3) - chance(6 @ hit_die() >= 3)
    options = {"rules": ["modern", easy], "metrics": "success", "method": "simulate", "trials": trials}
    _, row = simcore.compare("hit-test", {"pool": 6, "threshold": 3}, **options).table.to_dict("records")
    error = np.sqrt(gain * (1 - gain) / trials)  # Paired, no trial gets worse.
    assert row["difference"] == pytest.approx(gain, abs=SIGMAS * error)
    assert row["difference_high"] - row["difference_low"] == pytest.approx(2 * 1.96 * error, rel=0.05)


def test_a_users_rule_rolls_the_house_dice(tmp_path):
    (path := tmp_path / "new.py").write_text(OWN_RULE.format("modern", "dice.margin(p.pool, p.opposing)"), "utf-8")
    lead = 5 @ hit_die(3) - 7 @ hit_die(3)
    for check in (assert_exact, assert_simulates):
        check(str(path), {"rules.hit_on": 3}, {"lead": float(lead.mean()), "lead<0": chance(lead < 0)})
        check(str(path), {"pool": 255, "opposing": 249}, {"lead": 2})  # Its draws pass what a guide's byte holds.
    assert "makes no roll that it applies to" in idle(str(path), {"rules.glitch_on": 2})[0]
    (path := tmp_path / "old.py").write_text(OWN_RULE.format("sr3", "dice.successes(p.pool, 5) + dice.d6()"), "utf-8")
    assert_exact(str(path), {"rules.die": "d10"}, {"lead": 5 * 0.6 + 3.5})


@given(st.integers(-2, 255), st.integers(-2, 255), st.integers(2, 6), st.integers(0, 10**6))
def test_a_margin_held_at_0_is_the_net_hits(pool, opposing, hit_on, trial):
    one, other, larger = (SilentDice(3, trial, DiceSystem(hit_on=hit_on)) for _ in range(3))
    margin = one.margin(pool, opposing)
    assert max(margin, 0) == other.net_hits(pool, opposing)
    assert larger.margin(min(pool + 1, 255), opposing) >= margin


def test_a_margin_is_scripted_with_its_sign():
    assert ScriptedDice(-3).margin(2, 3) == -3
    with pytest.raises(ValueError, match="-4 cannot come"):
        ScriptedDice(-4).margin(2, 3)


@given(st.integers(0, 12), st.integers(1, 20), st.integers(2, 6), st.integers(0, 5), st.integers(0, 10**6))
def test_modern_faces_fit_their_results(pool, other, hit_on, glitch_on, trial):
    def count(faces):
        return sum(face >= hit_on for face in faces)

    dice = NarratingDice(1, trial, DiceSystem(hit_on=hit_on, glitch_on=(glitch_on := glitch_on % hit_on)))
    hits = dice.hits(pool)
    glitch, sixes = dice.ones_among(pool - hits, 2), dice.sixes_among(hits)
    margin, exploded = dice.margin(pool, other), dice.exploding_hits(pool)
    (first,), (ours, theirs), (chains,) = map(shown, dice.lines)
    assert (count(first), sum(face <= glitch_on for face in first) >= 2, first.count(6)) == (hits, glitch, sixes)
    assert count(ours) - count(theirs) == margin
    assert dice.lines[1].endswith(f": {margin} net")
    assert sum(total // 6 + (total % 6 >= hit_on) for total in chains) == exploded


@pytest.mark.parametrize("house", CLASSIC)
def test_classic_faces_fit_their_results_and_the_die(house):
    system, possible = dice_of(settings_of("tn-test", classic(*house))), set(open_die(*house).outcomes())
    for trial in range(60):
        dice, tn = NarratingDice(1, trial, system), 2 + trial % 15
        successes, highest = dice.successes(6, tn), dice.highest(4)
        (test,), (open_test,) = map(shown, dice.lines)
        assert (sum(face >= tn for face in test), max(open_test)) == (successes, highest)
        assert {*test, *open_test} <= possible


@pytest.mark.parametrize("house", [*CLASSIC, ("4/5/6", "same", 0)])
def test_a_decker_reckons_with_the_house_die(house):
    known, die = settings_of("datasteal", classic(*house)).die_odds, open_die(*house)
    for tn in (2, 4, 7, 13):
        assert -1.001 < percent_chance(known, 5, tn, 2) - 100 * chance(5 @ (die >= tn) >= 2) < 0.01


@pytest.mark.parametrize("written", ['"1/2/3/4"', '"D4"', '" 1d4 "', '"4 / 3 / 2 / 1"', '"1, 2, 3, 4"', "[1, 2, 3, 4]"])
def test_a_die_as_users_write_it(written, tmp_path):
    (path := tmp_path / "mine.toml").write_text(f'base = "sr3"\n[numbers]\ndie = {written}\n', encoding="utf-8")
    assert dice_of(settings_of("tn-test", rules=path)) == DiceSystem((1, 2, 3, 4), (1, 2, 3, 4))


@pytest.mark.parametrize(
    ("scenario", "settings", "message"),
    [
        ("tn-test", {"rules.die": "6/6/6"}, "two different faces"),
        ("tn-test", {"rules.die": 8}, "write d8"),
        ("tn-test", {"rules.die": "0,1,2"}, "with slashes"),
        ("tn-test", {"rules.die": "-1/0/1"}, "not understood"),
        ("tn-test", {"rules.die": "d9999"}, "at most 100 faces"),
        ("tn-test", {"rules.die": "1/6/6/6/6/6"}, "again_cap"),
        ("tn-test", {"rules.again_die": "none"}, "again_cap to 0"),
        ("tn-test", {"rules.hit_on": 4}, "hit_on"),
        ("hit-test", {"rules.hit_on": 7}, "2 to 6"),
        ("hit-test", {"rules.hit_on": 3, "rules.glitch_on": 3}, "cannot both hit"),
        ("hit-test", {"buy_hits": True, "edge_use": "push"}, "needs a roll"),
    ],
)
def test_dice_that_cannot_work_are_refused(scenario, settings, message):
    with pytest.raises(BadInput, match=message):
        simcore.odds(scenario, settings)


def test_dice_change_nothing_for_bought_hits():
    assert "no dice are rolled" in idle("hit-test", {"buy_hits": True, "rules.hit_on": 4})[0]


def test_bought_hits():
    assert_exact("hit-test", {"pool": 15, "buy_hits": True}, {"hits": 3, "glitch": 0})
    assert_exact("hit-test", {"pool": 15, "buy_hits": True, "limit": 4, "rules.dice_per_bought_hit": 3}, {"hits": 4})
    # Pools of 9, 8, 7 and 6 buy 2, 2, 1 and 1.
    assert_exact("extended-test", {"pool": 9, "threshold": 6, "buy_hits": True}, {"success": 1, "rolls": 4})


@pytest.mark.parametrize(
    ("settings", "once"),
    [
        ({}, 9 @ hit_die() >= 2),
        ({"limit": 3}, 9 @ hit_die() >= 2),
        ({"opposing": 3}, 9 @ hit_die() - 3 @ hit_die() >= 2),
        ({"opposing": 3, "limit": 3}, (9 @ hit_die()).clip(0, 3) - 3 @ hit_die() >= 2),
        ({"opposing": 3, "buy_hits": True}, 3 @ hit_die() == 0),
        ({"assistants": 1, "assistant_pool": 2}, (9 + 2 @ hit_die()) @ hit_die() >= 2),
    ],
)
def test_modern_tests_in_a_row(settings, once):
    for check in (assert_exact, assert_simulates):
        check("hit-test", {"pool": 9, "threshold": 2, "in_a_row": 4} | settings, {"success": chance(once) ** 4})


def test_a_long_row_is_still_exact():
    assert_exact("tn-test", {"pool": 12, "needed": 3, "in_a_row": 20}, {"success": (1 - 79 / 4096) ** 20})


@pytest.mark.parametrize(("karma", "tests"), [(0, 1), (1, 1), (2, 1), (3, 1), (1, 3), (4, 3)])
def test_karma_rerolls_match_icepool(karma, tests):
    die = icepool.d8 >= 6

    def passes(left, karma, successes, cost):
        if successes >= 3:
            return (5 @ die).map(lambda rolled: passes(left - 1, karma, rolled, 1)) if left > 1 else True
        if cost > karma:
            return False
        return ((5 - successes) @ die).map(lambda more: passes(left, karma - cost, successes + more, cost + 1))

    settings = {"pool": 5, "tn": 6, "needed": 3, "karma": karma, "in_a_row": tests, "rules.die": "d8"}
    for check in (assert_exact, assert_simulates):
        check("tn-test", settings, {"success": chance(passes(tests + 1, karma, 3, 1))})


def test_a_reroll_takes_only_the_failed_dice():
    out, dice = scripted("tn-test", {"pool": 4, "needed": 3, "karma": 3}, 1, 1, 2)
    assert (out.successes, [pool for _, pool, _ in dice.asked]) == (4, [4, 3, 2])


def test_the_manual_lists_all_that_a_rule_may_ask_of_the_dice():
    page = (Path(__file__).parents[1] / "docs/python.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"^\| `dice\.(\w+)\(", page, re.MULTILINE)) == sorted(ROLLS)


def test_every_roll_is_plain_or_follows_the_house_dice():
    following = {name for era in eras() for field in era.dice.fields.values() for name in field.rolls}
    assert following <= vars(Dice).keys()
    assert set(ROLLS) - following == {"d6", "total", "say", "hush"}
