"""Leads, questions, dossiers and the Foundation's single rolls, against the examples and plain sums."""

import random

import exact
import pytest
from support import assert_exact, estimates, scripted, settings_of

import simcore


def mean(distribution, of):
    return sum(p * of(value) for value, p in distribution.items())


def after_second_chance(pool, wanted):
    result = dict.fromkeys(range(pool + 1), 0.0)
    for first, p in exact.hits(pool).items():
        for more, q in exact.hits(pool - first if first < wanted else 0).items():
            result[first + more] += p * q
    return result


def test_jynx_collects_four_leads():
    out, _ = scripted("leads", {"pool": 20, "difficulty": 5}, 8)
    assert (out.success, out.facts, out.obscurity, out.minutes) == (True, 4, 5, 720)


def test_malta_spends_edge_and_has_an_hour_to_spare():
    settings = {"pool": 14, "difficulty": 3, "browse": True, "analytical_mind": True, "deadline": 240}
    out, dice = scripted("leads", settings | {"hits_on_time": 1, "edge_use": "second-chance", "edge_below": 4}, 3, 3)
    assert (out.success, out.facts, out.minutes, out.edge_spent) == (True, 3, 180, True)
    assert [pool for _, pool, _ in dice.asked] == [14, 11]


def test_jynx_finds_the_mitsuhama_decker_in_twenty_minutes():
    out, _ = scripted("dossier", {"pool": 20, "target_pool": 17, "traits": "aaa-protected+fairlight"}, 4, 8)
    assert (out.success, out.difficulty, out.minutes) == (True, 6, 20)


def test_a_dossier_that_cannot_fail_takes_an_hour_for_each_hit_short():
    out, _ = scripted("dossier", {"concealment": 2, "rules.dossier_can_fail": False}, 4, 3)
    assert (out.success, out.minutes) == (True, 30 + 3 * 60)


def test_a_deadline_takes_hits_and_edge():
    hits = after_second_chance(12, 5)  # Difficulty 2, and three hours off the six that Browse leaves.
    settings = {"pool": 12, "difficulty": 2, "browse": True, "deadline": 200, "edge_use": "second-chance"}
    expected = {
        "success": mean(hits, lambda h: h >= 5),
        "facts": mean(hits, lambda h: max(h - 4, 0)),
        "edge_spent": mean(exact.hits(12), lambda h: h < 5),
    }
    assert_exact("leads", settings, expected)


@pytest.mark.parametrize(
    ("rulings", "facts", "minutes"),
    [
        ({}, 5, 60),
        ({"rules.first_lead": "paid"}, 4, 60),
        ({"rules.speedups": "multiply"}, 6, 60),
        ({"rules.least_time": "zero"}, 4, 0),
        ({"limit": 3}, 1, 120),
    ],
)
def test_no_hit_is_spent_on_time_once_it_saves_nothing(rulings, facts, minutes):
    settings = {"difficulty": 1, "hits_on_time": 9, "browse": True, "analytical_mind": True}
    out, _ = scripted("leads", settings | rulings, 8)
    assert (out.facts, out.minutes) == (facts, minutes)


def test_speedups_may_be_kept_to_leads():
    settings = {"decker": "pro", "difficulty": 3}
    minutes = [scripted("question", settings | {"rules.quick_inquiries": each}, 3)[0].minutes for each in (True, False)]
    assert minutes == [20, 60]


def test_a_question_with_browse_and_a_deadline():
    def minutes(hits):
        return max(30 - 10 * (hits - 4), 10) if hits >= 4 else 30 + 60 * (4 - hits)

    expected = {"minutes": mean(exact.hits(9), minutes), "success": mean(exact.hits(9), lambda h: minutes(h) <= 90)}
    assert_exact("question", {"pool": 9, "difficulty": 4, "browse": True, "deadline": 90}, expected)


@pytest.mark.parametrize(
    ("settings", "free_hits"),
    [
        ({"traits": "sinless+dragons+aaa-protected+foreign+elven-country+erased+fairlight"}, 11),
        ({"target_resonance": 9, "concealment": 1}, 4),
        ({"target_depth": 5}, 0),
        ({"subject": "object", "traits": "dragons+aaa-protected+erased+foreign"}, 8),
        ({"subject": "object", "traits": "magical+fourth-world+not-famous+private-collector"}, 5),
    ],
)
def test_concealment(settings, free_hits):
    resisting = 0 if "subject" in settings else 8
    margins = exact.joint(lambda own, other: own - other - free_hits, exact.hits(24), exact.hits(resisting))
    expected = {
        "success": mean(margins, lambda net: net >= 0),
        "minutes": mean(margins, lambda net: max(30 - 5 * max(net, 0), 5)),
    }
    assert_exact("dossier", settings | {"pool": 24}, expected)


def test_the_paradigm_and_refactoring():
    assert_exact("paradigm", {"pool": 6, "depth": 5}, {"success": 13 / 729})
    for candidate, needed in {"control": 6, "portal": 3, "archive": 3, "pure": 10}.items():
        chance = mean(after_second_chance(14, needed), lambda hits, needed=needed: hits >= needed)
        assert_exact("refactor", {"pool": 14, "candidate": candidate, "edge_use": "second-chance"}, {"success": chance})


def test_edge_after_the_roll_is_kept_when_it_is_not_needed_or_cannot_help():
    assert not scripted("refactor", {"edge_use": "push-after"}, 6)[0].edge_spent
    assert not scripted("refactor", {"edge_use": "second-chance", "limit": 4}, 5)[0].edge_spent
    assert scripted("refactor", {"edge_use": "push-after", "limit": 4}, 5, 1)[0].success
    assert scripted("refactor", {"edge_use": "push"}, 6, 2, 1)[0].hits == 7


def test_more_dice_never_hurt_and_harder_leads_never_help():
    pick = random.Random(5)
    for _ in range(15):
        settings = {"pool": pick.randint(0, 25), "difficulty": pick.randint(1, 4), "hits_on_time": pick.randint(0, 4)}
        settings |= {"browse": pick.random() < 0.5, "edge_use": pick.choice(["none", "second-chance"])}
        base, more, harder = (
            estimates("leads", settings | change, method="exact")["success"]
            for change in ({}, {"pool": settings["pool"] + 1}, {"difficulty": settings["difficulty"] + 1})
        )
        assert harder - 1e-12 <= base <= more + 1e-12, settings


@pytest.mark.parametrize(
    ("scenario", "settings", "message"),
    [
        ("leads", {"deadline": 30}, "60 minutes at the least"),
        ("dossier", {"traits": "magical"}, "no trait magical"),
        ("dossier", {"traits": "erased+erased"}, "twice"),
        ("dossier", {"target_depth": 7, "target_resonance": 7}, "both a technomancer and an AI"),
        ("paradigm", {"depth": 11}, "1 to 10"),
        ("refactor", {"edge_use": "push", "edge": 0}, "but edge=0"),
    ],
)
def test_refusals(scenario, settings, message):
    with pytest.raises(simcore.BadInput, match=message):
        settings_of(scenario, settings)
