"""Expeditions with mixed teams, a plan for each kind of candidate, and several parties."""

import math
import random
from statistics import fmean

import pytest
from modern_play import PLAIN_IN_THE_WILD as PLAIN
from support import all_text_in, assert_simulates, idle, said, scripted, settings_of
from test_modern_wild import only

import simcore
from simcore.analyses.replay.trials import narrate
from simcore.engine.choose.choices import Choices, Menu
from simcore.engine.run.options import options
from simcore.engine.run.runner import Runner
from simcore.request.question import check_question

KINDS = "control", "portal", "archive", "pure"
ALONE = {"rules.team_refactors": False, "edge_use": "none"}
DEATH = 4, 24, 12, 0, 0  # A Crying Ghost goes first, and past depth 5 its hit is fatal.


def host_of(**nodes):
    return {"rules.host_nodes": dict.fromkeys(KINDS, 0) | nodes}


def pools(dice):
    return [pool for _, pool, _ in dice.asked]


def risks(dice):
    return [(pool, against) for roll, pool, against in dice.asked if roll.name == "NET_HITS"]


def test_each_kind_has_its_own_depth_and_pattern_and_the_shallowest_comes_first():
    settings = ALONE | host_of(control=1, portal=1) | {"team": 1, "control_depth": 6, "control_pattern": "sector"}
    out, dice = scripted("host-build", settings, *[0] * 5, 10, 0, 0, 14, 0, 3, 6)
    assert out.success
    assert pools(dice) == [4] * 5 + [18 + 2, 4 + 5, 4, 18 + 1 + 2, 7 + 6, 18, 18]
    assert out.days == math.ceil((5 + 6 + 1 + 4 + 2) / 24)


def test_a_team_climbs_to_replace_a_shallow_candidate_and_rolls_at_each_depth_it_enters():
    settings = ALONE | host_of(control=1, portal=1) | {"team": 1, "control_depth": 3, "rules.descent_hours": 24}
    control, down = (17, 0), (0, 0)
    out, dice = scripted("host-build", settings, 0, 0, 0, *control, *down, 10, 0, 3, 5, 0, 3, *control, 6)
    assert (out.success, out.own_paradigm, out.days) == (True, True, 3 + 2 + 2 + 1)
    assert "The team climbs to depth 3" in dice.said


@pytest.mark.parametrize(
    ("settings", "hours"),
    [({}, 6), ({"pattern": "sector"}, 4), ({"rules.pattern_times": False}, 4), ({"rules.search_hours": 3}, 5)],
)
def test_a_pattern_has_its_own_time(settings, hours):
    assert (
        scripted("node-search", {"pattern": "expanding-square", "candidate": "portal"} | settings, 10, 0)[0].hours
        == hours
    )


def test_preparation_goes_only_to_the_patterns_that_allow_it():
    settings = ALONE | host_of(portal=1, archive=1) | {"team": 2, "archive_pattern": "track-line", "prep_days": 3}
    out, dice = scripted("host-build", settings, *[0] * 5, *(0, 10, 0, 0) * 2, 3, 3)
    assert (out.days, pools(dice)[6], pools(dice)[10]) == (4, 18 + 2, 17 + 2 + 2 + 3)


def test_in_a_node_search_the_first_sheet_leads_and_each_searcher_rolls_their_own():
    settings = {"decker": "street+rookie+pro", "sprites": 1, "sprite_level": 2, "candidate": "portal"}
    _, dice = scripted("node-search", settings, 1, 1, 1, 10, 0, 0, 0, 0)
    assert pools(dice)[:4] == [10, 18, 4, 14 + 1 + 2 + 3]
    assert risks(dice) == [(12, 13), (12, 9), (12, 16), (12, 7)]


def test_the_best_at_each_task_leads_it_and_one_without_the_skill_adds_nothing():
    settings = host_of(portal=1) | {"decker": "pro+street+rookie", "decker.software": 0, "edge_use": "none"}
    out, dice = scripted("host-build", settings, *[0] * 5, 0, 9, 10, 0, 0, 0, 0, 9, 3)
    assert out.success
    assert pools(dice)[:8] == [4] * 5 + [0, 9, 13 + 2 + 5 + 2]  # The pro's deck rolls for the paradigm.
    assert pools(dice)[-3:] == [0, 9, 13 + 5]


def test_what_is_given_outright_holds_for_every_sheet_and_the_last_sheet_fills_the_team():
    p = settings_of("host-build", {"decker": "pro+rookie", "team": 4, "defense_pool": 7, "decker2.logic": 5})
    assert [(each.defense_pool, each.refactor_pool) for each in p.stages()] == [(7, 18), (7, 10)]
    assert any("4 hackers and 2 sheets" in note for note in said(p.notes()))


def test_a_caught_hacker_fights_with_their_own_sheet_and_each_helper_with_theirs():
    settings = ALONE | host_of(portal=1) | only(crying_ghost=1) | {"decker": "pro+street+rookie", "tactics": "reckless"}
    fight = 24, 4, 0, 1, 1, 12, 0
    _, dice = scripted("host-build", settings, *[0] * 5, 0, 0, 10, 0, 1, *fight, 0, 3)
    assert pools(dice)[13:16] == [17, 9, 13 + 2]


def test_the_next_best_takes_over_from_the_dead():
    settings = PLAIN | ALONE | host_of(portal=1) | only(crying_ghost=1) | {"decker": "street+rookie", "depth": 6}
    out, dice = scripted("host-build", settings | {"edge": 0}, *[0] * 6, 0, 4, 1, *DEATH, 0, 6, 0, 3)
    assert (out.success, out.deaths, pools(dice)[-3], pools(dice)[-1]) == (True, 1, 9 + 2 - 1, 9)


def test_with_no_programmer_left_the_team_is_lost_at_once():
    settings = PLAIN | ALONE | host_of(portal=1) | only(crying_ghost=1) | {"decker": "street+rookie", "depth": 6}
    settings |= {"edge": 0, "decker2.software": 0, "pattern": "sector"}
    assert str(scripted("host-build", settings, *[0] * 6, 0, 4, 1, *DEATH, 0)[0].outcome) == "team-lost"


def test_parties_work_side_by_side_and_roll_in_the_order_of_their_clocks():
    settings = ALONE | host_of(portal=1, archive=1) | {"decker": "pro+street", "searches": 2}
    settings |= {"archive_pattern": "sector", "rules.search_hours": 24}
    # The Archive's rolls end at hours 29 and 53, and the Portal's at 41.
    out, dice = scripted("host-build", settings, *[0] * 10, 5, 0, 10, 0, 5, 0, 3, 3)
    assert risks(dice) == [(12, 13), (9, 16), (12, 13)]
    assert (out.success, out.days) == (True, 3)


def test_a_deserted_party_loses_only_what_it_holds():
    settings = PLAIN | ALONE | host_of(portal=1, archive=1) | only(crying_ghost=1)
    settings |= {"decker": "pro+street", "searches": 2, "depth": 6, "edge": 0}
    out, _ = scripted("host-build", settings, *[0] * 12, 10, 0, 10, 1, *DEATH, 10, 0, 3, 3)
    assert (out.success, out.abandoned, out.candidates, out.deaths) == (True, 1, 3, 1)


def test_a_team_splits_no_further_than_its_patterns_allow():
    settings = {"team": 7, "sprites": 2, "searches": 3, "pattern": "parallel"}
    lines = simcore.replay("host-build", settings).lines
    assert lines[:2] == [
        "Party 1: searcher 1, searcher 3, searcher 5, sprite 7",
        "Party 2: searcher 2, searcher 4, sprite 6",
    ]
    assert "searches changes nothing" in idle("host-build", {"searches": 2, "pattern": "parallel"})[0]


# The twin's hackers, read off their sheets: Logic + Computer or Software + hot sim, the two skills, and Logic + Sleaze.
STREET, ROOKIE, PRO = (
    {"sector": (14, 6), "expanding-square": (13, 5), "sneak": 13},
    {"sector": (10, 4), "expanding-square": (9, 3), "sneak": 9},
    {"sector": (18, 8), "expanding-square": (18, 8), "sneak": 16},
)
SPRITE = {"sector": (6, 0), "expanding-square": (0, 0), "sneak": 9}  # of Level 3
PATTERNS = {"sector": (7, 1, 4), "expanding-square": (4, 0, 6)}  # risk, bonus and hours
PLANS = {"control": (3, "sector"), "portal": (5, "expanding-square"), "archive": (5, "sector")}
PLANS |= {"pure": (7, "expanding-square")}


def twin(pick, team, searches):
    """One expedition, hour by hour and die by die. What catches a searcher is counted, and does nothing."""

    def hits(pool):
        return sum(pick.random() < 1 / 3 for _ in range(pool))

    def together(people, pattern, bonus, lost):
        leader, *others = sorted(people, key=lambda each: (each is SPRITE, -each[pattern][0]))
        pool, skill = leader[pattern]
        return hits(pool + bonus - lost + min(sum(hits(each[pattern][0]) for each in others), skill + bonus))

    def search(party, kind):
        """Yields the hours until each of its rolls."""
        people, (depth, pattern) = party["people"], PLANS[kind]
        risk, bonus, hours = PATTERNS[pattern]
        bonus += math.ceil(depth / 3)
        needed = {"control": 20 - depth, "pure": 30 - depth}.get(kind, 10)
        wait, party["depth"] = abs(depth - party["depth"]), depth
        for roll in range(max(each[pattern][0] for each in people) + bonus):
            yield wait + hours
            wait, needed = 0, needed - together(people, pattern, bonus, roll)
            seen["encounters"] += sum(hits(risk + depth) > hits(each["sneak"]) for each in people)
            if needed <= 0:
                break
        (held if needed <= 0 else wanted).append(kind)
        seen["candidates"] += needed <= 0

    def give_out_work():
        """To whoever has been free the longest."""
        wanted.sort(key=KINDS.index)
        for party in sorted(parties, key=lambda each: each["due"]):
            if wanted and not party["search"]:
                party["search"] = search(party, wanted.pop(0))
                party["due"] = hour + next(party["search"])

    hour, depth, seen = 0, 0, {"encounters": 0, "candidates": 0}
    wanted = ["control"] * 3 + ["portal", "archive"] + ["pure"] * 2
    while wanted:
        held, count = [], min(searches, len(wanted))
        parties = [{"people": team[at::count], "depth": depth, "due": hour, "search": None} for at in range(count)]
        give_out_work()
        while any(party["search"] for party in parties):
            hour += 1
            for party in (each for each in parties if each["search"] and each["due"] == hour):
                party["due"] += (wait := next(party["search"], 0))
                if not wait:
                    party["search"] = None
                    give_out_work()
        depth = max(party["depth"] for party in parties)
        hour = max(party["due"] + depth - party["depth"] for party in parties) + len(held)
        hackers, difficulty = [each for each in team if each is not SPRITE], {"control": 6, "pure": 10}
        wanted = [kind for kind in held if together(hackers, "expanding-square", 0, 0) < difficulty.get(kind, 3)]
    return seen | {"days": math.ceil(hour / 24)}


@pytest.mark.parametrize("searches", [1, 3])
def test_a_mixed_team_with_plans_matches_the_twin(searches):
    pick, trials = random.Random(searches), 1500
    runs = [twin(pick, [STREET, ROOKIE, PRO, SPRITE], searches) for _ in range(trials)]
    settings = only(crying_ghost=1) | {"rules.ghost_provoked": False, "edge_use": "none", "searches": searches}
    settings |= {"decker": "street+rookie+pro", "sprites": 1, "sprite_level": 3, "budget_days": 1000}
    for kind, (depth, pattern) in PLANS.items():
        settings |= {f"{kind}_depth": depth, f"{kind}_pattern": pattern}
    expected = {name: fmean(run[name] for run in runs) for name in runs[0]}
    assert_simulates("host-build", settings, expected, trials=20_000, twin_trials=trials)


def test_naming_one_sheet_three_times_changes_no_trial():
    one, three = (
        simcore.odds("host-build", {"decker": each}, trials=2000) for each in ("street", "street+street+street")
    )
    assert one.table.equals(three.table)


def test_each_cell_of_a_sweep_over_teams_and_plans_ends_as_its_replay_does():
    settings = {"decker": "rookie,street+rookie+pro", "control_depth": "none,3", "searches": 3, "depth": 7}
    settings |= {"pure_pattern": "sector", "budget_days": 12}
    sweep = check_question("host-build", settings, "sr5-book", None).sweeps[0]
    with Runner(sweep.scenario, sweep.cells, options()) as runner:
        for cell, (decker, depth) in enumerate((a, b) for a in sweep.swept["decker"] for b in ("none", 3)):
            alone = check_question(
                "host-build", settings | {"decker": decker, "control_depth": depth}, "sr5-book", None
            )
            for trial, row in enumerate(runner.outcomes(cell, 0, 3, 7)):
                fields = sweep.scenario.outcome.fields.values()
                replayed = narrate(alone.sweeps[0], 7, trial).metrics.values()
                assert list(map(str, replayed)) == [str(each.type(v)) for each, v in zip(fields, row, strict=True)]


def test_best_play_searches_each_kinds_plan_unless_one_is_given_for_all():
    def menu(**given):
        return Menu(check_question("host-build", given, None, None).sweeps[0], {})

    assert {"searches", "control_depth", "pure_pattern"} <= menu().alternatives(Choices()).keys()
    assert {"control_depth", "pure_pattern"} & menu(depth=7).open.keys() == {"pure_pattern"}
    assert {"control_depth", "pure_pattern"} & menu(pattern="sector").open.keys() == {"control_depth"}
    assert menu().in_effect(Choices(control_depth=3, pure_depth=5)) == {"control_depth": 3}


def test_a_stat_is_unused_by_the_name_of_its_own_sheet():
    given = {"decker": "pro+street", "decker2.hacking": 3, "decker2.computer": 3, "decker3.logic": 3}
    assert [note.split()[0] for note in idle("host-build", given)] == [*given][1:]
    assert "decker2.computer" not in str(idle("host-build", given | {"pure_pattern": "sector"}))


def test_a_teams_sheets_are_saved_with_a_result_without_their_private_words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, logic in (("wren", 7), ("moss", 5)):
        (tmp_path / f"{name}.toml").write_text(f'# Hushword\nbase = "street"\nlogic = {logic}\nnotes = "Hushword"\n')
    result = simcore.odds("host-build", {"decker": "wren.toml+street+moss.toml"}, trials=500)
    result.save(saved := tmp_path / "team.json")
    for sheet in tmp_path.glob("*.toml"):
        sheet.unlink()
    assert "Hushword" not in all_text_in(saved)
    assert simcore.load(saved).rerun().table.equals(result.table)


@pytest.mark.parametrize(
    ("scenario", "settings", "message"),
    [
        ("host-build", {"pure_depth": 4}, "Use pure_depth=5 or more"),
        ("host-build", {"depth": 3, "pure_depth": 5}, "No Archive candidate lies above depth 5"),
        ("host-build", {"decker": "pro+street", "pure_pattern": "parallel"}, "takes 3 searchers"),
        ("host-build", {"decker": "pro+street+street", "team": 2}, "names 3 hackers"),
        ("host-build", {"decker": "+".join(["pro"] * 11)}, "at most 10 sheets"),
        ("host-build", {"decker": "pro+pro", "sprites": 29}, "limit is 30"),
        ("host-build", {"decker": "pro+pro", "decker.software": 0, "decker2.software": 0}, "software skill"),
        ("host-build", {"decker": "pro+pro", "decker2.device_rating": 1}, "For decker2: A deck runs"),
        ("wild-encounter", {"decker": "pro+street"}, "Only host-build and node-search"),
        ("node-search", {"decker": "none+pro"}, "cannot be none"),
        ("node-search", {"decker": "pro+pro", "decker.software": 0, "pattern": "expanding-square"}, "software skill"),
    ],
)
def test_refusals(scenario, settings, message):
    with pytest.raises(simcore.BadInput, match=message):
        settings_of(scenario, settings)


def test_a_team_goes_down_for_a_candidate_that_a_ruleset_puts_deeper():
    def days(settings):
        return list(simcore.odds("host-build", settings, metrics="days", trials=500).table["estimate"])

    deeper = {"rules.candidates.pure.least_depth": 7}
    assert days(deeper) == days({"pure_depth": 7}) != days({})
    assert days(deeper | {"depth": 8}) == days({"depth": 8})
