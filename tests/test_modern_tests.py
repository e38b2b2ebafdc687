"""Hit tests, extended tests and node searches, against twins that roll every die."""

from random import Random

import exact
import numpy as np
import pytest
from support import assert_exact, assert_simulates, estimates, scripted

import simcore

TWIN_TRIALS = 20_000


def twin(play):
    random = Random(1)

    def roll(pool):
        faces = random.choices(range(1, 7), k=max(pool, 0))
        return faces.count(5) + faces.count(6), 2 * faces.count(1) > len(faces)

    rows = [play(roll, random) for _ in range(TWIN_TRIALS)]
    return {name: np.mean([row[name] for row in rows]) for name in rows[0]}


def helped(roll, assistants, pool, skill, limit):
    rolls = [roll(pool) for _ in range(assistants)]
    if not any(glitch and not hits for hits, glitch in rolls):
        limit += sum(hits > 0 and not glitch for hits, glitch in rolls)
    return min(sum(hits for hits, _ in rolls), skill), limit


def test_teamwork_with_a_limit_and_a_second_chance():
    def play(roll, _):
        extra, limit = helped(roll, 3, 3, 2, 2)
        first, glitch = roll(4 + extra)
        hits = min(first + roll(4 + extra - first)[0], limit)
        return {"success": hits >= 4, "hits": hits, "glitch": glitch, "critical_glitch": glitch and not hits}

    settings = {"pool": 4, "threshold": 4, "limit": 2, "edge_use": "second-chance"}
    settings |= {"assistants": 3, "assistant_pool": 3, "skill": 2}
    assert_simulates("hit-test", settings, twin(play), twin_trials=TWIN_TRIALS)
    assert_simulates("hit-test", settings, estimates("hit-test", settings, method="exact"))


@pytest.mark.parametrize(
    ("settings", "against"),
    [({"opposing": 7}, exact.hits(7)), ({"opposing": 7, "threshold": 3}, exact.hits(7)), ({"threshold": 4}, {4: 1})],
)
def test_net_hits_go_negative(settings, against):
    nets = exact.joint(int.__sub__, exact.hits(9), against)
    expected = {f"net_hits={net}": chance for net, chance in nets.items()}
    expected["net_hits<0"] = sum(chance for net, chance in nets.items() if net < 0)
    expected["net_hits"] = sum(net * chance for net, chance in nets.items())
    assert_exact("hit-test", {"pool": 9} | settings, expected)


def test_net_hits_reach_the_worst_loss_that_the_settings_allow():
    assert_exact("hit-test", {"pool": 0, "threshold": 150}, {"net_hits": -150})
    assert_exact("hit-test", {"pool": 0, "opposing": 150}, {"net_hits": -50})


def test_limits_on_supplies_a_limit_and_pushing_lifts_it():
    assert scripted("hit-test", {"rules.limits": "on"}, 9)[0].hits == 6
    assert scripted("hit-test", {"rules.limits": "on", "limit": "none"}, 9)[0].hits == 9
    assert scripted("hit-test", {"limit": 3, "edge_use": "push-after"}, 9, 2, 0)[0].hits == 11


def test_extended_glitches():
    def play(roll, random):
        total = 0
        for rolls, pool in enumerate(range(6, 0, -1), 1):
            hits, glitch = roll(pool)
            total += min(hits, 3)
            total -= random.randint(1, 6) * glitch
            if glitch and (hits == 0 or total <= 0):
                return {"success": False, "rolls": rolls}
            if total >= 7:
                break
        return {"success": total >= 7, "rolls": rolls}

    settings = {"pool": 6, "threshold": 7, "limit": 3, "rules.extended_glitches": "core"}
    assert_simulates("extended-test", settings, twin(play), twin_trials=TWIN_TRIALS)


def test_a_constant_pool_with_a_deadline():
    settings = {"pool": 1, "threshold": 2, "max_rolls": 2, "rules.extended_pool": "constant"}
    assert_exact("extended-test", settings, {"success": 1 / 9, "rolls": 2})


def test_a_trial_at_the_cap_is_counted_and_shown():
    settings = {"pool": 1, "threshold": 5000, "rules.extended_pool": "constant"}
    assert estimates("extended-test", settings, trials=100)["timed_out"] == 1
    assert "stopped at the roll cap" in str(simcore.odds("extended-test", settings, metrics="success", trials=100))


@pytest.mark.parametrize(
    ("pattern", "risk", "bonus", "team", "days", "candidate", "depth", "needed", "limit", "shrink"),
    [
        ("sector", 7, 1, 1, 0, "portal", 10, 10, None, False),
        ("track-line", 12, 2, 2, 3, "pure", 7, 23, None, False),
        ("parallel", 9, 3, 4, 5, "control", 4, 16, 3, False),
        ("expanding-square", 4, 0, 2, 0, "archive", 6, 10, None, True),
    ],
)
def test_node_searches_match_the_twin(pattern, risk, bonus, team, days, candidate, depth, needed, limit, shrink):
    def play(roll, _):
        skill = 2 + bonus + (depth + 2) // 3 + days
        pool, total, rolls, catches = 2 + skill, 0, 0, 0
        while total < needed and pool > rolls:
            extra, cap = helped(roll, team - 1, 5 - rolls * shrink, skill, limit or 99)
            total += min(roll(pool - rolls + extra)[0], cap)
            catches += sum(roll(risk + depth)[0] > roll(20)[0] for _ in range(team))
            rolls += 1
        found = total >= needed
        return {
            "success": found,
            "catches": catches,
            "unnoticed": found and not catches,
            "hours": (6 if pattern == "expanding-square" else 4) * rolls + 24 * days,
        }

    settings = {"pool": 4, "defense_pool": 20, "pattern": pattern, "team": team, "prep_days": days}
    settings |= {"candidate": candidate, "depth": depth, "limit": limit or "none"}
    if team > 1:
        settings |= {"assistant_pool": 5, "skill": 2, "rules.assistant_pools": "shrinks" if shrink else "constant"}
    assert_simulates("node-search", settings, twin(play), twin_trials=TWIN_TRIALS)


@pytest.mark.parametrize(
    ("settings", "leader"),
    [
        # (Logic + skill + hot sim + pattern + depth + days) + (the cap on teamwork dice)
        ({"pattern": "expanding-square", "depth": 6}, (8 + 8 + 2 + 0 + 2) + (8 + 0 + 2)),
        ({"pattern": "sector", "depth": 7}, (8 + 8 + 2 + 1 + 3) + (8 + 1 + 3)),
        ({"pattern": "track-line", "prep_days": 4}, (8 + 7 + 2 + 2 + 2 + 4) + (7 + 2 + 2 + 4)),
        ({"pattern": "parallel", "prep_days": 4, "rules.preparation": "dice"}, (8 + 8 + 2 + 3 + 2 + 4) + (8 + 3 + 2)),
    ],
)
def test_the_bonus_is_skill_and_so_lifts_the_cap_on_teamwork(settings, leader):
    settings = settings | {"decker": "pro", "team": 3, "candidate": "portal"}
    _, dice = scripted("node-search", settings, 15, 15, 10, 0, 0, 0)
    assistant = 17 if settings["pattern"] == "track-line" else 18
    assert [pool for _, pool, _ in dice.asked][:3] == [assistant, assistant, leader]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"candidate": "pure", "depth": 2}, "No Pure candidate lies above depth 5"),
        ({"pattern": "parallel", "team": 2}, "takes 3 searchers"),
        ({"prep_days": 1}, "0 days of preparation"),
        ({"pattern": "track-line", "prep_days": 6}, "5 days of preparation"),
        (
            {"pool": 150, "assistant_pool": 150, "team": 2, "skill": 24, "pattern.bonus": 30, "pattern.prep_days": 30}
            | {"prep_days": 30},
            r"298 dice.*\[patterns.sector\]",
        ),
    ],
)
def test_impossible_searches(settings, reason):
    with pytest.raises(simcore.Impossible, match=reason):
        simcore.odds("node-search", settings)
