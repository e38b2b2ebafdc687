"""Encounters and whole expeditions in the Wild Foundation, against exact Markov chains."""

import math
import random
from collections import defaultdict
from functools import cache
from itertools import product
from types import SimpleNamespace
from typing import NamedTuple

import exact
import pytest
from modern_play import PLAIN_IN_THE_WILD as PLAIN
from support import assert_simulates, estimates, said, scripted, settings_of

import simcore
from simcore.engine.run.options import options
from simcore.engine.run.runner import Runner
from simcore.modern.expedition.state import BuildEnding
from simcore.modern.rulings.encounters import FoeKind
from simcore.request.question import check_question

PARTINGS = "won", "evaded", "retreated", "dumped", "knocked-out", "dead"
FOES = "black_ic", "berserk_button", "locker", "nojack", "technocritter", "poltergeist", "crying_ghost", "hungry_ghost"
# The rookie with short monitors, which keep the chains small: Matrix 4 boxes, Physical 5, and death beyond 8.
SMALL = PLAIN | {"decker": "rookie", "rules.monitor_boxes": 3, "rules.wound_boxes": 2}
# At depth 2: attack dice, damage, Intuition + Firewall or Data Processing, soak, boxes, and the rookie's defence.
NUMBERS = {
    "black-ic": (6, 3, 6, 6, 5, 7),
    "berserk-button": (4, 3, 6, 6, 5, 6),
    "nojack": (4, 3, 6, 6, 5, 9),
    "crying-ghost": (4, 4, 5, 5, 4, 7),
    "hungry-ghost": (4, 3, 4, 4, 4, 7),
    "technocritter": (4, 2, 5, 6, 4, 7),
}


class Fight(NamedTuple):
    edge: int
    foe: int = 0
    matrix: int = 0
    physical: int = 0
    marked: bool = False
    locked: bool = False
    berserk: bool = False
    end: str = ""


def left(damage, pool):
    return exact.joint(lambda hits: max(damage - hits, 0), exact.hits(pool)).items()


@cache
def encounter_chain(name, deep, edge):
    dice, power, wits, soak, boxes, defence = NUMBERS[name]

    def margins(s, pool, against):
        pool = max(pool - s.physical // 2, 0)
        for (own, other), p in exact.joint(lambda *both: both, exact.hits(pool), exact.hits(against)).items():
            again = s.edge and own <= other < pool
            for more, q in exact.hits(pool - own if again else 0).items():
                yield p * q, own + more - other, s._replace(edge=s.edge - again)

    def hurt(s, damage):
        return s._replace(physical=s.physical + damage) if deep else s._replace(matrix=s.matrix + damage)

    def jack_out(s, tries):
        for p, net, t in margins(s, 8, 6):
            if net > 0 or tries == 1:
                yield p, t._replace(end="jacked", locked=False) if net > 0 else t
            else:
                yield from ((p * q, u) for q, u in jack_out(t, 1))

    def hacker(s):
        if (s.matrix >= 2 or s.physical >= 3) and not s.berserk:
            yield from jack_out(s, 2) if s.locked else [(1, s._replace(end="retreated"))]
        elif not (s.marked or s.locked or s.berserk):
            for p, net, t in margins(s, 9, wits):
                yield p, t._replace(end="evaded") if net > 0 else t._replace(marked=True)
        else:
            for p, net, t in margins(s, 9, wits):
                if net > 0:
                    yield from ((p * q, t._replace(foe=t.foe + damage)) for damage, q in left(1 + net, soak))
                else:
                    yield p, hurt(t, -net)

    def foe(s):
        if s.berserk or (s.locked and name == "nojack"):
            yield 1, s
            return
        for net, p in exact.joint(int.__sub__, exact.hits(dice), exact.hits(defence - s.physical // 2)).items():
            damage = power + net + 2 * s.marked
            if net <= 0:
                yield p, s._replace(foe=s.foe - net)
            elif name in ("nojack", "berserk-button"):
                yield p, s._replace(locked=name == "nojack", berserk=name != "nojack")
            else:
                for (taken, q), (shock, r) in product(
                    left(damage, 6 if deep else 4), left(damage * (name == "black-ic"), 6)
                ):
                    fed = 2 * (taken > 0 and name in ("hungry-ghost", "technocritter"))
                    t = s._replace(physical=s.physical + shock, locked=name == "black-ic", foe=max(s.foe - fed, 0))
                    yield p * q * r, hurt(t, taken)

    def endings(s):
        bricked, down = s.matrix >= 4, s.physical >= 5
        shocked = s.physical <= 8 and (bricked or s.end == "jacked" or (down and s.locked))
        for more, p in left(6 * shocked, 3 if bricked else 6):
            physical = s.physical + more
            end = "dumped" if bricked else s.end.replace("jacked", "retreated") or "won"
            end = "dead" if physical > 8 else "knocked-out" if physical >= 5 else end
            still_locked = name == "nojack" and s.locked and end == "won"
            yield p, {f"outcome={end}": 1, "wounds": physical, "berserk": s.berserk, "locked": still_locked}

    @cache
    def after(s, actor):
        merged = defaultdict(float)
        for p, t in (hacker if actor == "h" else foe)(s):
            merged[t] += p
        return merged

    @cache
    def orders(own):
        def order(mine, its):
            acts = [(n, -mine, 0, "h") for n in range(math.ceil(mine / 10))]
            acts += [(n, -its, 1, "f") for n in range(math.ceil(its / 10))]
            return "".join(act[-1] for act in sorted(acts))

        four = exact.joint(lambda *faces: sum(faces), *[exact.D6] * 4)
        return exact.joint(lambda a, b: order(own + a, wits + b), four, four)

    @cache
    def step(state):
        s, order = state
        if s.end or s.foe >= boxes or s.matrix >= 4 or s.physical >= 5:
            return list(endings(s))
        if not order:
            return [(p, (s, each)) for each, p in orders(6 - s.physical // 2).items()]
        return [(p, (t, order[1:])) for t, p in after(s, order[0]).items()]

    return {f"outcome={each}": 0 for each in PARTINGS} | exact.absorb((Fight(edge), ""), step)


@pytest.mark.parametrize(
    ("foe", "deep", "edge"),
    [
        ("black-ic", False, 0),
        ("black-ic", True, 1),
        ("berserk-button", True, 0),
        ("nojack", False, 0),
        ("crying-ghost", False, 1),
        ("hungry-ghost", True, 0),
        ("technocritter", False, 0),
    ],
)
def test_small_encounters_match_the_chain(foe, deep, edge):
    settings = SMALL | {"foe": foe, "depth": 2, "decker.edge": edge, "rules.biofeedback_depth": 1 if deep else 2}
    assert_simulates("wild-encounter", settings, encounter_chain(foe, deep, edge))


def only(**shares):
    return {f"rules.encounters.{foe}": "+".join([str(shares.get(foe, 0))] * 10) for foe in FOES}


def test_the_encounter_table_mixes_the_foes():
    ic, ghost = encounter_chain("black-ic", False, 0), encounter_chain("technocritter", False, 0)
    settings = SMALL | {"depth": 2, "decker.edge": 0} | only(black_ic=1, technocritter=3)
    assert_simulates("wild-encounter", settings, {name: (ic[name] + 3 * ghost[name]) / 4 for name in ic})


@pytest.mark.parametrize("rules", ["modern", "sr5-book"])
def test_black_ic_is_most_of_what_is_met_down_to_depth_three_and_none_of_it_below(rules):
    cells = [settings_of("wild-encounter", {"depth": depth}, rules) for depth in range(1, 11)]
    shares = [p.shares[FoeKind.BLACK_IC] / p.all_shares for p in cells]
    assert min(shares[:3]) >= 1 / 2
    assert shares[3:] == [0] * 7


@pytest.mark.parametrize(("depth", "assumed"), [(3, False), (4, True)])
def test_black_ic_named_below_its_depths_is_called_an_assumption(depth, assumed):
    notes = said(settings_of("wild-encounter", {"foe": "black-ic", "depth": depth}).notes())
    assert any("Black IC is met past depth 3" in note for note in notes) == assumed


def test_all_damage_is_biofeedback_past_depth_five():
    shallow, deep = (
        estimates("wild-encounter", {"foe": "crying-ghost", "depth": depth}, trials=5000) for depth in (5, 6)
    )
    assert shallow["matrix_damage"] > 0 == deep["matrix_damage"]
    assert deep["wounds"] > shallow["wounds"]


def test_a_locker_ransoms_a_file_with_each_hit():
    # Initiative; a hit, a failed Hide, a hit, a Data Spike that crashes it.
    settings = PLAIN | {"foe": "locker", "depth": 3, "decker.edge": 0}
    out, dice = scripted("wild-encounter", settings, 4, 24, 3, 1, 2, 2, 2, 1, 0, 8, 1)
    assert (str(out.outcome), out.ransom, out.hurt) == ("won", 200, False)
    assert [pool for _, pool, _ in dice.asked][2:4] == [6, 10]


@pytest.mark.parametrize(
    ("settings", "rules"),
    [
        ({"foe": "technocritter", "depth": 3}, "modern"),  # A SINtax has Logic 1 and no Cybercombat.
        ({"foe": "locker", "rules.depth_dice": 0}, "modern"),
        ({"foe": "hungry-ghost", "depth": 4, "rules.foes.hungry_ghost.attack": -4}, "sr5-book"),
    ],
)
def test_a_foe_that_could_never_hit_does_not_attack_and_is_let_go(settings, rules):
    out, _ = scripted("wild-encounter", settings, 4, 24, rules=rules)  # Initiative is all that is rolled.
    assert (str(out.outcome), out.turns) == ("evaded", 1)


def test_nor_does_a_hacker_with_no_dice_attack():
    unarmed = {"decker.logic": 1, "decker.cybercombat": 0, "tactics": "reckless", "depth": 3}
    assert str(scripted("wild-encounter", unarmed | {"foe": "black-ic"}, 24, 4)[0].outcome) == "retreated"
    # Link-locked, and with no dice to jack out with either.
    trapped = unarmed | {"foe": "nojack", "decker.hardware": 0}
    found = estimates("wild-encounter", trapped, metrics=["timed_out", "matrix_damage"], trials=1000)
    assert found["timed_out"] > found["matrix_damage"] == 0


def test_tantrum_does_no_damage_but_doubles_wounds():
    # The hacker takes 3 boxes of backlash and is hit by Tantrum, so the next Data Spike loses two dice.
    settings = {"foe": "poltergeist", "depth": 6, "tactics": "reckless", "decker.edge": 0}
    out, dice = scripted("wild-encounter", settings, 24, 4, 4, 1, 5, 1, 0, 0, 11, 0)
    assert (str(out.outcome), out.wounds) == ("won", 3)
    assert [pool for _, pool, _ in dice.asked][2:] == [12, 13, 12, 9, 11, 12, 11, 10]


def test_what_is_unused_follows_a_foes_row_and_not_its_name():
    ghost = {"foe": "crying-ghost", "depth": 6}
    locker = settings_of("wild-encounter", ghost | {"rules.foes.crying_ghost.effect": "encrypt"})
    black = settings_of("wild-encounter", ghost | {"rules.foes.crying_ghost.biofeedback": "full"})
    assert {"rules.ransom", "rules.deep_black_ic"} <= dict(settings_of("wild-encounter", ghost).unused()).keys()
    assert "rules.ransom" not in dict(locker.unused())
    assert "rules.deep_black_ic" not in dict(black.unused())


def test_a_nojack_that_does_not_lock_leaves_nobody_locked():
    settings = {"foe": "nojack", "tactics": "reckless", "decker.edge": 0, "rules.foes.nojack.locks": False}
    out, _ = scripted("wild-encounter", settings, 4, 24, 3, 0, 0, 9, 0)
    assert (str(out.outcome), out.locked) == ("won", False)


def test_a_crying_ghost_that_is_left_alone_does_nothing():
    out, _ = scripted("wild-encounter", {"foe": "crying-ghost", "rules.ghost_provoked": False})
    assert (str(out.outcome), out.turns) == ("evaded", 0)


def test_sprites_fill_out_a_team():
    """Two Level 2 sprites roll 4 dice each, for 5 teamwork dice at most, and hide with 7."""
    helped = exact.joint(lambda hits: min(hits, 5), exact.hits(8))
    caught = sum(exact.joint(int.__gt__, exact.hits(14), exact.hits(pool))[True] for pool in (12, 7, 7))

    def step(state):
        found, rolls = state
        for extra, p in helped.items():
            for hits, q in exact.hits(7 - rolls + extra).items():
                end = {"success": found + hits >= 10, "catches": caught * (rolls + 1)}
                yield p * q, end if end["success"] or rolls == 6 else (found + hits, rolls + 1)

    settings = {"pattern": "parallel", "candidate": "portal", "sprites": 2, "sprite_level": 2, "pool": 2, "skill": 0}
    assert_simulates("node-search", settings, exact.absorb((0, 0), step))


ALONE = {"rules.team_fights": False, "rules.team_refactors": False}


def build_chain(hackers, fates, hours):
    """Two Control nodes at depth 2 that take 4 hits to find and 2 to refactor, with one point of Edge a day."""
    caught = exact.joint(int.__gt__, exact.hits(6), exact.hits(5))[True]
    away = 1 - fates["outcome=won"] - fates["outcome=evaded"] - fates["outcome=dead"]
    one = {"dead": caught * fates["outcome=dead"], "away": caught * away}
    one["stays"] = 1 - sum(one.values())
    first = sum(p for hits, p in exact.hits(4).items() if hits >= 2)
    second = sum(p * q for a, p in exact.hits(4).items() for b, q in exact.hits(4 - a).items() if a < 2 <= a + b)

    def end(outcome, hour, alive, nodes):
        return {f"outcome={outcome}": 1, "days": math.ceil(hour / 24), "deaths": hackers - alive, "nodes": nodes}

    @cache
    def step(state):
        hour, alive, held, nodes, found, rolls, spent_on, refactoring = state
        if nodes == 2:
            return [(1, end("built", hour, alive, nodes))]
        refactoring = held > 0 and (refactoring or held + nodes == 2)
        if not refactoring and alive == 0:
            return [(1, end("team-lost", hour, alive, nodes))]
        hour += 4
        if hour > hours:
            return [(1, end("out-of-time", hours, alive, nodes))]
        if refactoring:
            day, rest = hour // 24, (hour, alive, held - 1)
            rescued, spent = (0, spent_on) if spent_on == day else (second, day)
            chances = [(first, 1, spent_on), (rescued, 1, spent), (1 - first - rescued, 0, spent)]
            return [(p, (*rest, nodes + made, 0, 0, on, True)) for p, made, on in chances]
        merged = defaultdict(float)
        help_dice = exact.joint(lambda hits: min(hits, 1), exact.hits(2 * (alive - 1)))
        for (extra, p), (fate, q) in product(help_dice.items(), exact.joint(lambda *all: all, *[one] * alive).items()):
            for hits, r in exact.hits(4 - rolls + extra).items():
                if "stays" not in fate:
                    search = 0, 0, 0, 0
                elif found + hits >= 4 or rolls == 3:
                    search = held + (found + hits >= 4), nodes, 0, 0
                else:
                    search = held, nodes, found + hits, rolls + 1
                merged[hour, alive - fate.count("dead"), *search, spent_on, False] += p * q * r
        return [(p, after) for after, p in merged.items()]

    return exact.absorb((0, hackers, 0, 0, 0, 0, -1, False), step)


@pytest.mark.parametrize("hackers", [1, 2])
def test_a_reduced_build_matches_the_chain(hackers):
    settings = SMALL | only(black_ic=1) | {"depth": 2, "team": hackers, "budget_days": 3, "pattern.time": 100}
    settings |= {"pool": 3, "defense_pool": 5, "refactor_pool": 4, "edge": 1}
    settings |= {"assistant_pool": 2, "skill": 0} | ALONE if hackers > 1 else {}
    settings["rules"] = {
        "host_nodes": {"control": 2, "portal": 0, "archive": 0, "pure": 0},
        "candidates.control": {"hits": 6, "least_depth": 1, "difficulty": 2},
        "refactor_hours": 4,
    } | dict.fromkeys(("descent_hours", "light_box_hours", "physical_box_hours"), 0)
    assert_simulates("host-build", settings, build_chain(hackers, encounter_chain("black-ic", False, 0), 72))


PORTAL_ONLY = {"rules.host_nodes": {"control": 0, "archive": 0, "pure": 0}, "decker": "street"}
DESCENT = 1, 1, 1, 1, 1


def test_the_hours_of_an_expedition_add_up():
    # Caught after the search, the hacker takes 5 boxes from a Crying Ghost and leaves; the partner keeps the candidate.
    settings = PORTAL_ONLY | only(crying_ghost=1) | {"pattern": "track-line", "team": 2, "prep_days": 2}
    settings |= PLAIN | ALONE | {"rules.light_box_hours": 3, "rules.strange_paradigm_dice": 3}
    out, dice = scripted("host-build", settings, *DESCENT, 2, 10, 1, 4, 24, 2, 1, 3, 0, 3)
    assert (out.success, out.encounters, out.casualties, out.abandoned) == (True, 1, 0, 0)
    assert out.days == math.ceil((5 + 48 + 4 + 5 * 3 + 5 + 1) / 24) == 4
    assert dice.asked[6][1] == 13 + 2 + 2 + 2 + 2 - 3


@pytest.mark.parametrize(("carried", "abandoned"), [(False, 2), (True, 1)])
def test_a_lone_hacker_who_flees_loses_the_candidates_and_rolls_for_the_paradigm_again(carried, abandoned):
    settings = PLAIN | only(crying_ghost=1) | {"team": 1, "edge_use": "none", "rules.nodes_carried_out": carried}
    settings |= {"rules.host_nodes": {"control": 0, "pure": 0}, "rules.strange_paradigm_dice": 3}
    settings |= {"decker": "street", "decker.device_rating": 5}
    found, fled = (10, 0), (10, 1, 4, 24, 2, 1, 2)
    # The Archive becomes a node and the Portal does not. The hacker flees with its replacement in hand.
    script = *DESCENT, *found, *found, 3, 0, *fled, 1, 2, 3, 4, 5, *(*found,) * abandoned, *(3,) * abandoned
    out, dice = scripted("host-build", settings, *script)
    assert (out.success, out.abandoned, out.own_paradigm) == (True, abandoned, True)
    assert (dice.asked[5][1], dice.asked[23][1]) == (13 + 2 - 3, 13 + 2)


def test_nojack_holds_a_hacker_into_the_next_encounter():
    settings = PORTAL_ONLY | only(nojack=1) | {"team": 1, "tactics": "reckless", "budget_days": 1}
    locked_then_won = 4, 24, 3, 0, 0, 9, 0
    backlash_then_jacked_out = 24, 4, 9, 0, 0, 1, 6
    script = *DESCENT, 1, 1, *locked_then_won, 1, 1, *backlash_then_jacked_out
    out, dice = scripted("host-build", settings, *script)
    assert "The decker tries to jack out" in dice.said
    assert (str(out.outcome), out.encounters) == ("out-of-time", 2)


@pytest.mark.parametrize(("once", "days"), [(False, 11), (True, 6)])
def test_preparation_serves_one_search_or_all(once, days):
    settings = PORTAL_ONLY | ALONE | {"pattern": "track-line", "team": 2, "prep_days": 5, "rules.prepare_once": once}
    search = 0, 10, 0, 0
    out, _ = scripted("host-build", settings, *DESCENT, *search, 0, 2, *search, 3)
    assert (out.success, out.candidates, out.days) == (True, 2, days)


@pytest.mark.parametrize("defended", [False, True])
def test_a_caught_sprite_is_defended_or_replaced(defended):
    settings = PORTAL_ONLY | only(locker=1) | {"team": 2, "sprites": 1, "rules.sprites_defended": defended}
    hiding = (24, 4, 0, 1) if defended else ()
    out, _ = scripted("host-build", settings, *DESCENT, 0, 10, 0, 1, *hiding, 3)
    assert (out.success, out.encounters) == (True, defended)


@pytest.mark.parametrize(
    ("rulings", "resisting", "wounds"),
    [
        ({}, (0, 0), 20),
        ({"rules.deep_black_ic": "once"}, (0, 4), 12),
        ({"rules.deep_black_ic": "once", "rules.knockout_dumpshock": False, "rules.wild_ic_attack": 1}, (0,), 11),
    ],
)
def test_one_hit_by_black_ic_at_depth_six(rulings, resisting, wounds):
    out, _ = scripted("wild-encounter", PLAIN | {"foe": "black-ic", "depth": 6} | rulings, 4, 24, 3, 0, *resisting)
    assert out.wounds == wounds


def test_teammates_add_teamwork_to_a_fight_and_to_refactoring():
    # Two assistants search. The leader is caught and strikes with 13 + 5 dice, the most that Cybercombat 5 allows.
    settings = PORTAL_ONLY | only(crying_ghost=1) | {"team": 3, "tactics": "reckless"}
    fight = 24, 4, 0, 4, 3, 12, 0
    out, dice = scripted("host-build", settings, *DESCENT, 0, 0, 10, 1, *fight, 0, 0, 1, 2, 3)
    pools = [pool for _, pool, _ in dice.asked]
    assert (out.success, pools[12:15], pools[-3:]) == (True, [13, 13, 13 + 5], [13, 13, 13 + 3])


def test_edge_spent_in_a_fight_is_missing_at_the_refactoring():
    settings = PORTAL_ONLY | only(locker=1) | {"team": 1, "edge": 1, "budget_days": 1, "rules.search_hours": 17}
    settings["pattern.time"] = 100
    hidden_with_edge = 24, 4, 2, 2, 3
    out, dice = scripted("host-build", settings, *DESCENT, 10, 1, *hidden_with_edge, 2)
    assert (out.success, "  The candidate is lost." in dice.said) == (False, True)


def test_a_hacker_who_fails_to_hide_only_defends_against_a_harmless_foe():
    # The Locker's second attack takes a file, against a defence with Willpower added, and then it leaves.
    settings = {"foe": "locker", "depth": 3, "decker.edge": 0, "tactics.full_defense": "never"}
    out, dice = scripted("wild-encounter", settings, 24, 4, 3, 1, 0, 0, 3, 1)
    assert (str(out.outcome), out.ransom, dice.asked[5][1], dice.asked[7][1]) == ("evaded", 100, 11, 11 + 4)


def test_an_outmatched_hacker_who_fails_to_hide_flees():
    settings = {"foe": "crying-ghost", "depth": 9, "decker.edge": 0}  # 19 dice defend against a Data Spike of 13.
    out, _ = scripted("wild-encounter", settings, 24, 4, 3, 1, 0, 0)
    assert str(out.outcome) == "retreated"


def test_pure_nodes_are_a_wall_without_edge_or_teamwork():
    found = estimates("host-build", ALONE | {"refactor_pool": 12, "edge_use": "none", "decker": "elite"}, trials=300)
    assert found["outcome=out-of-time"] > 0.95
    assert found["bottleneck=pure"] == 1


def test_what_holds_for_every_expedition_of_generated_teams():
    pick = random.Random(3)
    for _ in range(40):
        pattern, people = pick.choice([("sector", 1), ("track-line", 2), ("parallel", 3), ("expanding-square", 1)])
        team = pick.randint(people, 8)
        settings = {
            "decker": pick.choice(["rookie", "street", "pro", "elite"]),
            "tactics": pick.choice(["cautious", "balanced", "reckless"]),
            "edge_use": pick.choice(["none", "push", "push-after", "second-chance"]),
            "pattern": pattern,
            "team": team,
            "sprites": pick.randrange(team),
            "depth": pick.randint(5, 10),
            "prep_days": pick.randint(0, 5) * (people > 1),
            "budget_days": pick.randint(1, 60),
        }
        sweep = check_question("host-build", settings, pick.choice(["modern", "sr5-book"]), None).sweeps[0]
        with Runner(sweep.scenario, sweep.cells, options()) as runner:
            run = SimpleNamespace(
                **dict(zip(sweep.scenario.outcome.fields, runner.outcomes(0, 0, 200, 1).T, strict=True))
            )
        assert (run.success == (run.outcome == BuildEnding.BUILT)).all(), settings
        assert (run.success == (run.nodes == 7)).all(), settings
        assert (run.days <= settings["budget_days"]).all(), settings
        assert (run.days[run.outcome == BuildEnding.OUT_OF_TIME] == settings["budget_days"]).all(), settings
        assert (run.nodes + run.abandoned <= run.candidates).all(), settings
        assert ((run.deaths <= run.casualties) & (run.casualties <= run.encounters)).all(), settings
        assert (run.deaths <= team - settings["sprites"]).all(), settings
        assert (run.deaths[run.outcome == BuildEnding.TEAM_LOST] > 0).all(), settings


@pytest.mark.parametrize(
    ("scenario", "settings", "message"),
    [
        ("host-build", {"depth": 4}, "No Pure candidate lies above depth 5"),
        ("host-build", {"pattern": "parallel", "team": 2}, "takes 3 searchers"),
        ("host-build", {"team": 2, "sprites": 2}, "A hacker leads"),
        ("host-build", {"agents": 1}, "Agents cannot"),
        ("node-search", {"pattern": "track-line", "agents": 1}, "Agents cannot"),
        ("host-build", {"rules.host_nodes": {"control": 0, "portal": 0, "archive": 0, "pure": 0}}, "at least one node"),
        ("wild-encounter", {"foe": "technocritter", "depth": 9}, "only at its own Depth"),
        ("wild-encounter", {"rules.encounters.locker": "1+1"}, "needs 10"),
        ("wild-encounter", only(), "nothing at depth 5"),
    ],
)
def test_refusals(scenario, settings, message):
    with pytest.raises(simcore.BadInput, match=message):
        settings_of(scenario, settings)


def test_a_berserk_hacker_reconfigures_for_attack_first():
    given = {"decker": "street", "foe": "berserk-button", "depth": 9}
    stories = (str(simcore.replay("wild-encounter", given, trial=trial)) for trial in range(30))
    after = [story.partition("is berserk")[2].partition("reconfigures: ")[2] for story in stories]
    assert {each.split()[0] for each in after if each} == {"Attack"}
