"""A modern decker's options and the job's hazards, on scripted dice; rolled hosts; and that `balanced` is no fool."""

import math
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from modern_play import FIXED_HOST, PLAIN
from support import SIGMAS, scripted, settings_of

import simcore
from simcore.both_eras.endings import Ending
from simcore.dice.narrating import NarratingDice, SilentDice
from simcore.engine.declare.fields import Choice
from simcore.engine.declare.records import is_a
from simcore.engine.declare.sweep import reason_under
from simcore.engine.run.options import options
from simcore.engine.run.runner import Runner
from simcore.modern.run.state import HostState
from simcore.modern.security.host_rolling import assign_attributes, next_kind
from simcore.modern.tactics.settings import Tactics
from simcore.request.question import check_question

# The street decker, silent, against Attack 8, Data Processing 9 and Firewall 10. Rolls go defence first.
BASE = PLAIN | FIXED_HOST | {"host.ic": "killer", "tactics.bides": False, "tactics.edge_use": "none"}
FAST, SLOW = 24, 4  # On 4D6: four actions for the decker, and two.
WINS, LOSES = (1, 2), (2, 2)
FINDS = 3, 1, 0, 1  # Three hits, a hit on Edge, no net hits for Patrol, and 1 Overwatch.
SPOTTED = 0, 1, 1  # No hits, and a net hit for Patrol.
TO_THE_FILE = FAST, *WINS, *FINDS  # One action of the first turn is left.


def run(settings, *script, rules="modern"):
    """The metrics, the pools that were rolled, and the narration."""
    out, dice = scripted("datasteal", BASE | settings, *script, rules=rules)
    return out, [pool for _, pool, _ in dice.asked], dice.said


def test_the_file_takes_a_mark_of_its_own_which_adds_to_overwatch():
    out, pools, _ = run({}, *TO_THE_FILE, 4, 5, FAST, *WINS)
    assert (out.outcome, out.overwatch, pools[7:9]) == (Ending.CLEAN, 1 + 1 + 4, [17, 12])
    assert run({"rules.file_mark": False}, *TO_THE_FILE, *WINS, FAST)[0].outcome == Ending.CLEAN


def test_failing_to_mark_the_file_raises_the_alarm():
    out, _, said = run({"tactics.hack_tries": 1}, *TO_THE_FILE, *LOSES, FAST, SLOW)
    assert (out.outcome, out.alarm, "  Marks on the decker: 1" in said) == (Ending.RETREATED, True, True)


def test_silence_starts_at_the_door_and_takes_an_action():
    out, pools, _ = run({"tactics.silent_late": True}, FAST, *WINS, *FINDS, FAST, *WINS, *WINS)
    assert (out.outcome, pools[2], pools[9]) == (Ending.CLEAN, 14, 12)


def test_silence_is_dropped_once_the_decker_is_spotted():
    settings = {"tactics.drops_silence": True, "rules.turn_cap": 1}
    _, pools, said = run(settings, FAST, *LOSES, *WINS)
    assert (pools[2], pools[4], "The decker stops running silent." in said) == (12, 14 - 2, True)


def test_patrol_sees_what_is_done_in_the_open_on_a_second_visit():
    settings = {"tactics.silent": False, "visits": 2, "tactics.reboots": "when-beaten", "tactics.hack_tries": 1}
    settings |= {"rules.host_stays_alert": False, "rules.reboot_turns": 0, "host.ic": "none"}
    out, _, said = run(settings, *TO_THE_FILE, *LOSES, FAST, FAST, *WINS, *WINS, *WINS, FAST)
    assert (out.outcome, said.count("  Patrol spots the decker.")) == (Ending.NOISY, 2)


def test_one_swap_with_each_action_puts_the_best_attribute_where_it_is_the_limit():
    settings = {"tactics.reconfigures": "task-first", "rules.turn_cap": 1}
    _, _, said = run(settings, 12, *WINS, 7, 0, 0, 0, 0, 1, rules="sr5-book")
    swaps = [line.partition(": ")[2] for line in said if "reconfigures" in line]
    assert swaps == ["Data Processing 5, Firewall 4.", "Data Processing 6, Sleaze 6."]
    assert "  The limit keeps 6 of 7 hits." in said


def test_a_living_persona_is_not_reconfigured():
    assert not settings_of("datasteal", {"decker.resonance": 6}, "modern").reconfigures


# The decker is spotted in turn 1, and Killer IC goes first in turn 2.
ATTACKED = 12, *WINS, *SPOTTED, SLOW, SLOW
TWO_TURNS = {"rules.turn_cap": 2, "tactics.spare_action": "wait"}


def test_full_defense_as_an_interrupt_adds_willpower_and_costs_an_action():
    settings = TWO_TURNS | {"tactics.full_defense": "danger", "tactics.patience": 0}
    out, pools, said = run(settings, *ATTACKED, 0, 0)
    assert (out.outcome, pools[-1]) == (Ending.RETREATED, 10 + 4)
    _, _, said = run(settings | {"tactics.patience": 3}, *ATTACKED, 0, 0, 0, 0, 1, 0, 0)
    assert not any("waits" in line for line in said)


def test_edge_on_defence():
    settings = TWO_TURNS | {
        "tactics.edge_use": "second-chance",
        "tactics.edge_defends": "danger",
        "tactics.patience": 0,
    }
    out, pools, _ = run(settings, *ATTACKED, 4, 1, 3)
    assert (out.edge_spent, out.outcome, pools[-1]) == (1, Ending.RETREATED, 9)


def test_edge_as_a_last_resort_saves_the_deck():
    settings = TWO_TURNS | {"tactics.edge_use": "second-chance", "tactics.edge_defends": "last-resort"}
    out, _, said = run(settings, *ATTACKED, 4, 1, 1, 1)  # 11 damage, and 10 boxes.
    assert (out.edge_spent, out.outcome, "  Matrix damage 9 of 10" in said) == (1, Ending.RETREATED, True)


@pytest.mark.parametrize(
    ("tactics", "more"), [({}, (0,)), ({"tactics.edge_kept": 3}, ()), ({"tactics.edge_reach": 40}, ())]
)
def test_edge_is_kept_back_or_not_wasted_on_long_odds(tactics, more):
    settings = {"tactics.edge_use": "second-chance", "tactics.hack_tries": 1} | tactics
    assert run(settings, FAST, 6, 2, *more)[0].edge_spent == len(more)


def test_a_limit_that_defeats_a_second_chance_is_pushed():
    settings = {"tactics.edge_use": "second-chance", "tactics.pushes_limit": True, "rules.turn_cap": 1}
    out, pools, said = run(settings, SLOW, 7, 7, 1, rules="sr5-book")
    assert (out.edge_spent, pools[-1], "  A mark on the host." in said) == (1, 3, True)


@pytest.mark.parametrize(("search", "looks"), [("each-pass", (0, 0)), ("each-turn", ())])
def test_ic_cannot_attack_a_decker_who_has_hidden(search, looks):
    settings = TWO_TURNS | {"tactics.hides_in_host": True, "rules.alert_search": search}
    out, pools, said = run(settings, 12, *WINS, *SPOTTED, FAST, SLOW, 0, 0, 1, 0, 0, 3, 4, *looks)
    assert (pools[13:15], out.overwatch, said.count("Killer IC attacks")) == ([7 + 9, 10], 2 + 1 + 1 + 3, 1)


def test_failing_to_hide_gives_the_host_a_mark():
    settings = TWO_TURNS | {"tactics.hides_in_host": True}
    _, _, said = run(settings, 12, *WINS, *SPOTTED, FAST, SLOW, 0, 0, 1, 0, 0, *LOSES, 0, 0)
    assert "  Marks on the decker: 1" in said


def test_brute_force_rebounds_in_silence_or_alerts_the_host_without_showing_the_decker():
    settings = {"tactics.brute_force": "always", "rules.turn_cap": 1}
    out, pools, said = run(settings, SLOW, 5, 2, 3, 1)
    assert (out.alarm, out.overwatch, pools[1:5], "  Matrix damage 5 of 10" in said) == (
        False,
        8,
        [17, 11, 17, 9],
        True,
    )
    out, pools, said = run(settings | TWO_TURNS, SLOW, *WINS, SLOW, FAST, 0, 0, 0, 1, 1, 0, 0, 0, 0)
    assert (out.alarm, "Killer IC attacks" in said, "  The host spots the decker." in said) == (True, True, True)
    assert said.index("  The host spots the decker.") < said.index("Killer IC attacks")


@pytest.mark.parametrize(("forcing", "pools"), [("file", [12, 11, 9]), ("after-alarm", [12, 12, 9])])
def test_brute_force_may_wait_for_the_file_or_for_an_alarm(forcing, pools):
    # The first try at the file's mark ties. Hack on the Fly has 12 dice, Brute Force 11, and a retry 2 fewer.
    settings = TWO_TURNS | {"tactics.brute_force": forcing, "host.ic": "none"}
    _, rolled, _ = run(settings, *TO_THE_FILE, *LOSES, SLOW, *LOSES)
    assert [rolled[at] for at in (2, 8, 11)] == pools


REBOOTS = {"visits": 2, "tactics.reboots": "when-beaten", "tactics.patience": 0}


def test_a_reboot_clears_marks_overwatch_and_failures_but_visits_run_out():
    settings = REBOOTS | {"rules.host_stays_alert": False}
    out, pools, said = run(settings, FAST, 5, 0, FAST, 4, 0)
    assert (out.outcome, out.turns, out.overwatch, out.ic_launched, pools[5]) == (Ending.RETREATED, 3, 5, 0, 12)
    assert said.count("  Marks on the decker: 1") == 2


@pytest.mark.parametrize(("reboots", "retry"), [("when-marked", ()), ("when-beaten", LOSES)])
def test_a_decker_may_reboot_at_the_first_mark_on_them(reboots, retry):
    _, _, said = run({"visits": 2, "tactics.reboots": reboots, "rules.turn_cap": 1}, FAST, *LOSES, *retry)
    assert (said[-1], "  Marks on the decker: 2" in said) == ("The decker reboots, to try again.", bool(retry))


def test_a_host_that_stays_alert_launches_ic_while_the_decker_is_away():
    out, _, _ = run(REBOOTS | {"host.ic": "killer+probe"}, FAST, 5, 0, FAST, SLOW, SLOW)
    assert (out.outcome, out.ic_launched) == (Ending.RETREATED, 2)


@pytest.mark.parametrize(("kept", "again"), [(True, ()), (False, FINDS)])
def test_a_file_once_found_may_stay_found(kept, again):
    settings = REBOOTS | {"rules.host_stays_alert": False, "rules.ransack_kept": kept, "tactics.hack_tries": 1}
    rest = (*WINS, FAST, *WINS) if again else (*WINS, *WINS, FAST)
    out, _, _ = run(settings, *TO_THE_FILE, *LOSES, FAST, SLOW, FAST, *WINS, *again, *rest)
    assert out.outcome == Ending.NOISY


@pytest.mark.parametrize(("stays_alert", "again"), [(True, ()), (False, (FAST, 5, 0))])
def test_a_wary_decker_does_not_return_to_an_alert_host(stays_alert, again):
    settings = REBOOTS | {"tactics.reboots": "when-quiet", "rules.host_stays_alert": stays_alert}
    assert run(settings, FAST, 5, 0, *again)[0].turns == (1 if stays_alert else 3)


def test_a_decker_seen_in_the_open_need_not_wait_for_ic_to_know_it():
    settings = {"tactics.silent": False, "tactics.expects_alarm": True, "tactics.patience": 0}
    out, _, _ = run(settings, FAST, *WINS, 0, 0, 1)
    assert (out.outcome, out.turns) == (Ending.RETREATED, 1)


def test_a_decker_leaves_when_the_turn_has_too_few_actions_left_for_the_job():
    settings = {"tactics.leaves_in_time": True, "tactics.patience": 0}
    out, _, _ = run(settings, 12, *WINS, *FINDS, 12, *LOSES, *WINS, *WINS, SLOW, SLOW, 0, 0)
    assert out.success  # The mark and the copy fit in the two actions left.
    out, _, _ = run(settings, 12, *WINS, *FINDS, SLOW, *LOSES)
    assert (out.outcome, out.ic_launched) == (Ending.RETREATED, 0)


def test_a_decker_stays_away_from_long_odds_and_does_not_face_ic_that_outmatches_them():
    assert run({"tactics.least_share": 90}, FAST)[0].outcome == Ending.RETREATED  # 12 dice against 14.
    assert run({"tactics.outmatched_by": 4}, FAST, *LOSES)[0].turns == 1  # 14 dice against 10.


def test_cracking_a_file_is_an_attack():
    out, pools, said = run({"protection": 3, "rules.turn_cap": 2}, *TO_THE_FILE, *WINS, FAST, 3, 1, 2, 3, 0, *WINS, 0)
    assert (out.outcome, out.overwatch, pools[10:14]) == (Ending.NOISY, 3 + 3 + 2, [6, 12, 6, 10])
    assert "  Matrix damage 2 of 10" in said


BOMB = {"data_bomb": 2, "tactics.checks_file": True, "rules.file_mark": False}


def test_a_data_bomb_is_found_and_disarmed():
    out, pools, _ = run(BOMB, *TO_THE_FILE, 1, FAST, *WINS, *WINS)
    assert (out.outcome, out.overwatch, pools[7], pools[9:11]) == (Ending.CLEAN, 2, 11, [4, 10])


@pytest.mark.parametrize("missed", [(0, FAST), (1, FAST, *LOSES)])
def test_a_data_bomb_goes_off_at_a_copy_or_a_failure_to_disarm_it(missed):
    out, _, said = run(BOMB, *TO_THE_FILE, *missed, 7, 4, 0, *WINS, 0)
    assert (out.outcome, "  Matrix damage 3 of 10" in said) == (Ending.NOISY, True)
    out, _, _ = run(BOMB | {"rules.bomb_destroys_file": True}, *TO_THE_FILE, *missed, 7, 4, 0)
    assert out.outcome == Ending.RETREATED


def test_a_decker_who_cannot_disarm_a_bomb_takes_a_small_one_and_leaves_a_large_one():
    unskilled = BOMB | {"decker.software": 0}
    out, _, said = run(unskilled | {"data_bomb": 1}, *TO_THE_FILE, 3, 2, FAST, 4, 0, *WINS, 0)
    assert (out.outcome, "The decker looks the file over" in said) == (Ending.NOISY, False)
    for worse in ({"data_bomb": 6}, {"data_bomb": 1, "rules.bomb_destroys_file": True}):
        assert run(unskilled | worse, *TO_THE_FILE, 1, FAST)[0].outcome == Ending.RETREATED


def test_noise_costs_dice_on_actions_but_not_on_defence():
    _, pools, _ = run(TWO_TURNS | {"noise": 3, "tactics.patience": 0}, *ATTACKED, 0, 0)
    assert (pools[2], pools[3], pools[-1]) == (12 - 3, 13 - 3, 10)


def test_a_direct_connection_faces_only_the_device():
    _, pools, _ = run({"direct_connection": True, "slave_rating": 2}, *TO_THE_FILE, *WINS, FAST, *WINS)
    assert (pools[1], pools[7]) == (4, 17)


def test_a_spider_comes_after_the_alarm_and_strikes_with_the_hosts_attack():
    settings = TWO_TURNS | {"host.ic": "none", "spider": 5, "rules.spider_turns": 0, "tactics.patience": 0}
    out, pools, said = run(settings, *ATTACKED, 2, 1, 2)
    assert (out.ic_launched, pools[-3], "  Matrix damage 7 of 10" in said) == (0, 10, True)


def test_a_specialization_adds_two_dice_to_its_own_tests():
    _, pools, _ = run({"decker.specializations": "files+matrix-search"}, *TO_THE_FILE, *WINS, FAST, *WINS)
    assert [pools[at] for at in (2, 3, 8, 11)] == [12, 13 + 2, 12 + 2, 12]
    _, pools, _ = run({"decker.specializations": "hosts+edit-file"}, *TO_THE_FILE, *WINS, FAST, *WINS)
    assert [pools[at] for at in (2, 3, 8, 11)] == [12 + 2, 13, 12, 12 + 2]


def test_helpers_add_their_hits_up_to_the_skill():
    _, pools, _ = run({"helpers": 2, "rules.turn_cap": 1}, 12, 1, 4, 5, 2, 1, 0, *FINDS)
    assert pools[2:8] == [8, 8, 12 + 6, 8, 8, 13 + 1]


def hosts(settings, trials=6000):
    p = settings_of("datasteal", settings, "modern")
    for trial in range(trials):
        dice, host = SilentDice(5, trial), HostState()
        assign_attributes(p, dice, host)
        yield tuple(host.attributes), tuple(p.ic[next_kind(p, dice, host)].name for _ in range(2))


def assert_shares(drawn, expected):
    counts = Counter(drawn)
    total = counts.total()
    assert counts.keys() == expected.keys()
    for each, share in expected.items():
        assert abs(counts[each] - total * share) <= SIGMAS * math.sqrt(total * share * (1 - share)), each


def test_every_order_of_a_hosts_attributes_is_as_likely_and_its_ic_follows_the_table():
    arrays, orders = zip(*hosts({"rules.ic_table": "killer+probe+killer+black"}), strict=True)
    assert_shares(arrays, dict.fromkeys(permutations(range(7, 11)), 1 / 24))
    killer, probe, black = "Killer IC", "Probe IC", "Black IC"
    expected = {(killer, probe): 1 / 4, (killer, black): 1 / 4, (probe, killer): 1 / 6, (black, killer): 1 / 6}
    assert_shares(orders, expected | {(probe, black): 1 / 12, (black, probe): 1 / 12})


def test_a_hosts_own_attribute_wins_over_the_rulings_and_the_rest_share_what_is_left():
    arrays, _ = zip(*hosts({"host.firewall": 10, "rules.host_firewall": 0, "rules.host_attack": 0}, 500), strict=True)
    assert_shares(arrays, {(7, 8, 9, 10): 1 / 2, (7, 9, 8, 10): 1 / 2})


def test_a_rolled_host_is_told_once_and_noted():
    p, dice = settings_of("datasteal", rules="modern"), NarratingDice(1, 0)
    assign_attributes(p, dice, HostState())
    assert [line.startswith("The host has Attack") for line in dice.lines] == [True]
    assert len(list(p.notes())) == 2
    assert not list(settings_of("datasteal", FIXED_HOST | {"host.ic": "killer"}, "modern").notes())


def test_a_ruleset_may_give_a_host_its_own_and_tactics_without_the_options(tmp_path):
    (tmp_path / "mine.toml").write_text(
        'base = "modern"\n[hosts]\nbank = { rating = 6, firewall = 12, ic = ["black", "track"] }\n[tactics.mine]\n'
        'silent = true\nedge_use = "second-chance"\npatience = 3\ndamage_borne = 50\nhack_tries = 2\nleast_dice = 4\n'
        'bides = true\nspare_action = "defend"\nhides = true'
    )
    mine = simcore.odds("datasteal", {"host": "bank", "tactics": "mine"}, rules=tmp_path / "mine.toml", trials=2000)
    same = PLAIN | {"host": 6, "host.firewall": 12, "host.ic": "black+track"}
    assert list(mine.table["estimate"]) == list(
        simcore.odds("datasteal", same, rules="modern", trials=2000).table["estimate"]
    )
    assert settings_of("ransack", {"host": "bank", "marked": False}, tmp_path / "mine.toml").defense_pool == 18


def test_a_scenario_that_rolls_no_host_reads_its_attributes_as_numbers():
    rules = settings_of("ransack").rules
    assert (rules.host_data_processing, rules.host_firewall) == (2, 3)


@pytest.mark.parametrize(("ic", "lead", "stays"), [("black", 4, False), ("black", 5, True), ("killer", 4, True)])
def test_a_decker_does_not_stay_for_biofeedback_at_a_smaller_lead(ic, lead, stays):
    # 14 dice against 10. The IC misses, and one who stays ransacks and is missed again.
    settings = TWO_TURNS | {"host.ic": f"{ic}+sparky", "tactics.deadly_lead": lead}
    out, _, _ = run(settings, *ATTACKED, 0, 0, *((0, 0, 1, 0, 0) if stays else ()))
    assert out.outcome == (Ending.TIMED_OUT if stays else Ending.RETREATED)


DECKERS = "rookie", "street", "pro", "elite"
PRESETS = {
    "datasteal": [{"decker": decker, "host": host} for decker in DECKERS for host in ("easy", "average", "hard")],
    "wild-encounter": [{"decker": decker, "depth": depth} for decker in DECKERS for depth in (2, 5, 8)],
}


def values_of(field, thorough):
    if field.type is bool or is_a(field.type, Choice):
        return [False, True] if field.type is bool else list(map(str, field.type))
    rungs = {*range(21), *range(25, 101, 5)} if thorough else set()
    among = range(10) if callable(field.among) else field.among  # Greed's depend on the greed so far.
    return {field.low, field.high, *among, *(each for each in rungs if field.low <= each <= field.high)}


def largest_gain(scenario, rules, trials, thorough):
    """Of any one change to `balanced`, on the usual aim, averaged over the presets."""
    sweep = check_question(scenario, {}, rules, None).sweeps[0]
    endings = list(map(str, sweep.scenario.outcome.fields["outcome"].type))

    def aim(change):
        cells = [sweep.cell(each | change) for each in PRESETS[scenario]]
        with Runner(sweep.scenario, cells, options(workers=1)) as runner:
            played = np.concatenate([runner.outcomes(at, 0, trials, 3) for at in range(len(cells))])
        success, ending = played[:, 0], played[:, 1]
        return np.mean(success - 3 * (ending == endings.index("dead")) - (ending == endings.index("knocked-out")))

    unused, usual = dict(sweep.cells[0].unused()), aim({})
    fields = {f"tactics.{name}": field for name, field in Tactics.fields.items() if field.chosen}
    open_fields = {path: field for path, field in fields.items() if not reason_under(path, unused)}
    changes = [(path, value) for path, field in open_fields.items() for value in values_of(field, thorough)]
    return max((aim({path: value}) - usual, f"{path}={value}") for path, value in changes)


@pytest.mark.parametrize("rules", ["modern", "sr5-book"])
@pytest.mark.parametrize("scenario", PRESETS)
@pytest.mark.parametrize(("trials", "thorough"), [(3000, False), pytest.param(30_000, True, marks=pytest.mark.slow)])
def test_no_single_change_gains_balanced_three_points(scenario, rules, trials, thorough):
    gain, change = largest_gain(scenario, rules, trials, thorough)
    print(f"{change} gains {gain:.2%}")
    assert gain <= 0.03
