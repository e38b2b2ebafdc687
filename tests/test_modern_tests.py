"""Hit tests, extended tests and node searches, against twins that roll every die."""

from random import Random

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


def test_limits_on_supplies_a_limit_and_pushing_lifts_it():
    assert scripted("hit-test", {"rules.limits": "on"}, 9)[0].hits == 6
    assert scripted("hit-test", {"rules.limits": "on", "limit": "none"}, 9)[0].hits == 9
    assert scripted("hit-test", {"limit": 3, "edge_use": "push-after"}, 9, 2)[0].hits == 11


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
        pool, total, rolls, catches = 4 + bonus + (depth + 2) // 3 + days, 0, 0, 0
        while total < needed and pool > rolls:
            extra, cap = helped(roll, team - 1, 5 - rolls * shrink, 2 + days, limit or 99)
            total += min(roll(pool - rolls + extra)[0], cap)
            catches += sum(roll(risk + depth)[0] > roll(20)[0] for _ in range(team))
            rolls += 1
        found = total >= needed
        return {
            "success": found,
            "catches": catches,
            "unnoticed": found and not catches,
            "hours": 4 * rolls + 24 * days,
        }

    settings = {"pool": 4, "defense_pool": 20, "pattern": pattern, "team": team, "prep_days": days}
    settings |= {"candidate": candidate, "depth": depth, "limit": limit or "none"}
    if team > 1:
        settings |= {"assistant_pool": 5, "skill": 2, "rules.assistant_pools": "shrinks" if shrink else "constant"}
    assert_simulates("node-search", settings, twin(play), twin_trials=TWIN_TRIALS)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"candidate": "pure", "depth": 2}, "No Pure candidate lies above depth 5"),
        ({"pattern": "parallel", "team": 2}, "takes 3 searchers"),
        ({"prep_days": 1}, "0 days of preparation"),
        ({"pattern": "track-line", "prep_days": 6}, "5 days of preparation"),
    ],
)
def test_impossible_searches(settings, reason):
    with pytest.raises(simcore.Impossible, match=reason):
        simcore.odds("node-search", settings)
