"""The audit finds faults that nobody told it about, and only those."""

import json
import shlex

import pytest
from support import cli

import simcore

RULE = """
from simcore.dice import Dice
from simcore.engine import Outcome, Settings, metric, scenario, setting

class Try(Settings):
    skill: int = setting("dice", 8, 0, 30, better="higher")
    charm: int = setting("more dice", 4, 0, 30, better="higher")

class Tried(Outcome):
    success: bool = metric("it works", better="higher")

@scenario(rules="modern")
def attempt(p: Try, dice: Dice, out: Tried) -> None:
    out.success = dice.hits(POOL) >= 4
"""


def found(*args, **options):
    table = simcore.audit(*args, **options).table
    return set(zip(table["kind"], table["setting"], table["value"], strict=True))


def test_tn_6_and_7_are_a_dead_point():
    assert ("dead point", "detection_factor", "6") in found("system-test", rules="2057")
    assert ("dead point", "tn", "6") in found("tn-test", method="simulate")


def test_the_pure_wall_is_found_until_it_is_mended(tmp_path):
    wall = "near-impossible", "candidate", "pure"
    assert wall in found("refactor", rules="modern", trials=5000)
    (tmp_path / "fix.toml").write_text('base = "modern"\n[candidates.pure]\ndifficulty = 6')
    assert wall not in found("refactor", rules=tmp_path / "fix.toml", trials=5000)


@pytest.mark.parametrize(("bonus", "faulty"), [(1, True), (6, False)])
def test_a_planted_pattern_is_reported_until_it_is_mended(tmp_path, bonus, faulty):
    row = f'risk = 10, skill = "computer", bonus = {bonus}, people = 1, prep_days = 0'
    (tmp_path / "house rules.toml").write_text(f'base = "modern"\n[patterns]\nblunder = {{ {row} }}')
    settings = {"decker": "none", "depth": 5, "prep_days": 0}
    result = simcore.audit("node-search", settings, rules=tmp_path / "house rules.toml", trials=10_000, seed=5)
    rows = [row for row in result.table.itertuples() if row.kind == "dominated" and "blunder" in row.value]
    assert len(rows) == faulty
    for row in rows:
        again = json.loads(cli(*shlex.split(row.command)[1:], "--format", "json").stdout)["rows"]
        (same,) = (each for each in again if (each["pattern"], each["metric"]) == ("blunder", row.metric))
        assert (same["estimate"], same["difference"]) == (row.estimate, row.difference)


@pytest.mark.parametrize(
    ("pool", "faults"),
    [
        ("p.skill + p.charm", set()),
        ("p.skill + p.charm - 2 * (p.skill >= 10)", {("backfire", "skill", "9")}),
        ("p.skill + p.charm + 6 * (p.skill >= 9)", {("cliff", "skill", "8")}),
        ("p.skill + min(p.charm, 6)", {("dead point", "charm", "6")}),
        ("p.skill + 4", {("idle stat", "charm", "0")}),
    ],
)
def test_each_kind_of_fault_in_a_stat(tmp_path, pool, faults):
    (tmp_path / "rule.py").write_text(RULE.replace("POOL", pool))
    assert found(tmp_path / "rule.py", method="simulate") == faults


def test_an_opponents_upgrade_is_meant_to_hurt(tmp_path):
    rule = RULE.replace("POOL", "8 + p.skill - p.charm")
    (tmp_path / "rule.py").write_text(rule)
    assert {fault[:2] for fault in found(tmp_path / "rule.py")} == {("backfire", "charm")}
    (tmp_path / "rule.py").write_text(
        rule.replace("\nclass Tried", "    def other_side(self): return ('charm',)\nclass Tried")
    )
    assert not found(tmp_path / "rule.py")


def test_noise_makes_no_findings(tmp_path):
    """Every point shifts the stream and nothing else, so each step looks like a change and is none."""
    noise = "    for _ in range(p.skill + p.charm):\n        dice.d6()\n    out.success"
    (tmp_path / "rule.py").write_text(RULE.replace("POOL", "11").replace("    out.success", noise))
    assert not any(found(tmp_path / "rule.py", method="simulate", trials=1000, seed=seed) for seed in range(20))
