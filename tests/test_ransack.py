"""Ransacking, against Jynx's example and an exact Markov chain."""

import exact
import pytest
from support import assert_simulates, estimates, scripted

JYNX = {"pool": 20, "host.rating": 5}


def test_jynx_finds_the_paper_with_her_second_edge_roll():
    out, dice = scripted("ransack", JYNX | {"goal": "item"}, 7, 0, 1, 0, 4)
    assert (out.success, out.actions, out.overwatch, out.spotted) == (True, 1, 4, False)
    assert [pool for _, pool, _ in dice.asked] == [20, 3, 3, 10, 1]


def test_jynx_finds_the_rest_in_her_second_turn():
    out, dice = scripted("ransack", JYNX, 7, 0, 4, 9, 0, 2)
    assert (out.success, out.actions, out.overwatch) == (True, 2, 6)
    assert "7 of 15 hits" in dice.said[2]


def chain(pool, rating, opposing=0, edge=None, patrol="net-hits", ends=False, limit=99, patrol_limit=99, start=0):
    progress = exact.joint(lambda a, b: max(min(a, limit) - b, 0), exact.hits(pool), exact.hits(opposing))

    def scan(own, sneak, d6):
        own = min(own, patrol_limit)
        return own > sneak, d6 + {"net-hits": max(own - sneak, 0), "all-hits": own, "none": 0}[patrol]

    scans = exact.joint(scan, exact.hits(2 * rating), exact.hits(12), exact.D6)

    def step(state):
        found, overwatch, spotted, actions = state
        for gain, p in progress.items():
            rolls = (found + gain) // 3 - found // 3
            done = 1 if found + gain >= 3 * rating else 0 if edge is None else 1 - (2 / 3) ** (edge * rolls)
            for (spots, rise), q in scans.items():
                after = found + gain, overwatch + rise, spotted or spots, actions + 1
                end = {"overwatch": after[1], "spotted": after[2], "actions": after[3], "converged": after[1] >= 40}
                yield p * q * done, end | {"success": 1}
                if done < 1:
                    yield p * q * (1 - done), end | {"success": 0} if after[1] >= 40 or (ends and spots) else after

    return exact.absorb((0, start, False, 0), step)


@pytest.mark.parametrize(
    ("settings", "oracle"),
    [
        ({"rules.ransack_opposition": "twice-rating", "overwatch": 20}, {"opposing": 6, "start": 20}),
        ({"rules.patrol_overwatch": "all-hits", "overwatch": 25}, {"patrol": "all-hits", "start": 25}),
        ({"rules.patrol_overwatch": "none", "goal": "item", "edge": 1}, {"patrol": "none", "edge": 1}),
        ({"rules.patrol_spots": "ends"}, {"ends": True}),
        ({"rules.limits": "on", "limit": 2, "rules.host_data_processing": 0}, {"limit": 2, "patrol_limit": 3}),
    ],
)
def test_each_ruling_matches_the_chain(settings, oracle):
    assert_simulates("ransack", {"pool": 6, "host.rating": 3} | settings, chain(6, 3, **oracle))


def test_a_device_has_no_patrol_or_overwatch_and_is_faster():
    out, _ = scripted("ransack", {"target": "device", "host": 2, "passes": 2}, 2, 2, 2)
    assert (out.success, out.actions, out.turns, out.overwatch) == (True, 3, 2, 0)
    assert_simulates("ransack", {"target": "device", "host": 1, "pool": 1}, {"actions": 9, "success": 1})


def test_a_hopeless_ransack_of_a_device_ends():
    assert estimates("ransack", {"target": "device", "pool": 0}, trials=10)["timed_out"] == 1


def test_without_patrol_nobody_is_spotted():
    out, _ = scripted("ransack", {"patrol": False, "host": 1, "overwatch": 38}, 3, 2)
    assert (out.success, out.converged, out.spotted) == (True, True, False)


def test_hacking_for_the_mark_matches_a_chain():
    def step(state):
        pool, overwatch, tries = state
        for (won, against), p in exact.joint(lambda a, b: (a > b, b), exact.hits(pool), exact.hits(5)).items():
            after = overwatch + against
            if won and after < 40:
                # Entering takes an action, and one Ransack of 150 dice finishes the job.
                end = {"success": 1, "overwatch": after + 3.5, "turns": (tries + 2) // 2 + 1, "spotted": tries > 0}
                yield p, end
            elif after >= 40 or pool <= 2:
                yield p, {"success": 0, "overwatch": after, "turns": tries // 2 + 1, "spotted": tries > 0 or not won}
            else:
                yield p, (pool - 2, after, tries + 1)

    settings = {"marked": False, "hack_pool": 7, "host": 1, "pool": 150, "patrol": False, "overwatch": 34}
    assert_simulates("ransack", settings, exact.absorb((7, 34, 0), step))


def test_jynx_uses_cleaner_between_her_actions():
    settings = JYNX | {"cleaner_level": 6, "clean_at": 1}
    out, dice = scripted("ransack", settings, 7, 0, 4, 3, 1, 9, 0, 2)
    assert (out.success, out.overwatch, out.fading) == (True, 3, 3)
    assert [pool for _, pool, _ in dice.asked][3:6] == [12, 11, 19]  # Three boxes of fading cost her a die.


def test_cleaner_matches_a_chain():
    def step(state):
        found, overwatch, stun, physical, cleaning = state
        hurt, fading = stun // 3 + physical // 3, {"fading": stun + physical}
        if not cleaning:
            for (gain, rise), p in exact.joint(lambda *both: both, exact.hits(5 - hurt), exact.D6).items():
                done, score = found + gain >= 6, overwatch + rise
                end = fading | {"success": done, "overwatch": score}
                yield p, end if done or score >= 12 else (found + gain, score, stun, physical, True)
        elif overwatch < 4 or max(stun, physical) + 3 >= 7:
            yield 1, (found, overwatch, stun, physical, False)
        else:
            rolls = exact.joint(lambda a, b: (min(a, 2), max(3 - b, 0)), exact.hits(4 - hurt), exact.hits(2))
            for (hits, boxes), p in rolls.items():
                yield p, (found, overwatch - hits, stun + boxes * (hits <= 1), physical + boxes * (hits > 1), False)

    settings = {"pool": 5, "host": 2, "patrol": False, "rules.convergence": 12, "rules.cleaner_fading": 1}
    settings |= {"cleaner_level": 2, "clean_at": 4, "resonance": 1, "cleaner_pool": 4, "fading_pool": 2, "boxes": 7}
    assert_simulates("ransack", settings, exact.absorb((0, 0, 0, 0, False), step))


def test_a_house_rule_sets_the_hits_that_earn_a_roll_of_edge(tmp_path):
    (rules := tmp_path / "by-rating.toml").write_text('base = "modern"\n[replace]\nfinding-one-item = "rating"')
    ask = {"settings": {"goal": "item", "host.rating": 7}, "metrics": "actions", "trials": 2000, "method": "simulate"}
    same = estimates("ransack", **ask | {"settings": ask["settings"] | {"rules.item_hits": 7}})
    assert estimates("ransack", rules=rules, **ask) == same != estimates("ransack", **ask)
