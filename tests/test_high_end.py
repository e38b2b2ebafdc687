"""The high-end operations, deck modes, subprocessors and tracing a decker home."""

import math

import exact
import pytest
from support import assert_exact, assert_simulates, estimates, said, scripted, settings_of
from table import Table

import simcore
from simcore.classic.job.tasks import LOG_OFF, LOOK_AHEAD, PLAN
from simcore.classic.run.state import Status
from simcore.classic.tactics.moves import Move
from simcore.classic.turns import whole_run
from simcore.classic.vocabulary import Alert, Attribute, Exit
from simcore.engine.choose.choices import Choices, Menu
from simcore.request.question import check_question

SHEAF = "4 Probe-4; 8 Killer-6 + Passive Alert; 12 Black IC-6; 16 Active Alert"
MODES = {"rules.deck_modes": "vr2"}


def elite(operations, **settings):
    return Table(steps=SHEAF, operations=operations, **{"decker": "elite", "rules": "sr3"} | settings)


@pytest.mark.parametrize(
    ("scenario", "settings", "script", "expected"),
    [
        ("subvert-host", {"host": "average"}, [4, 1], {"success": False, "security_lost": 0, "tally": 1}),
        ("subvert-host", {"host": "average"}, [6, 1], {"success": True, "security_lost": 2, "tally": 3}),
        ("subvert-host", {}, [20, 0], {"security_lost": 6, "tally": 6, "offline": True}),
        ("subvert-host", {"rules.operation_effects": "beyond-threshold"}, [4, 0], {"security_lost": 1}),
        ("destroy-host", {}, [6, 1], {"security_lost": 2, "tally": 6}),
        ("subvert-subsystem", {"subsystem": "files"}, [12, 1], {"subsystem_lost": 8, "tally": 6}),
        ("destroy-node", {"host": "hard"}, [10, 0], {"damage": 7, "destroyed": False}),
        ("destroy-node", {"host": "average"}, [10, 0], {"damage": 8, "destroyed": True}),
        ("destroy-node", {"hardware": "massive"}, [10, 0], {"damage": 9, "destroyed": False}),
        ("destroy-node", {"hardware": "rated", "rating": 3}, [4, 0], {"damage": 3, "destroyed": True}),
        ("edit-security", {"start_tally": 9}, [7, 2], {"tally": 9, "tally_change": 0}),
        ("edit-security", {}, [9, 1], {"tally": 0}),
        ("edit-host", {}, [3, 0, 4, 0], {"successes": 3, "hours": 120, "noticed": False}),
        ("edit-host", {}, [3, 0, 4, 1, 3, 1], {"noticed": True, "restored": False}),
        ("edit-host", {}, [3, 0, 4, 1, 3, 0], {"noticed": True, "restored": True}),
        ("edit-host", {"pool": 30, "effect": "embed"}, [25, 0], {"successes": 20, "hours": 0}),
    ],
)
@pytest.mark.parametrize("rules", ["sr3", "2057"])
def test_one_attempt(scenario, settings, script, expected, rules):
    out, _ = scripted(scenario, settings, *script, rules=rules)
    assert {name: getattr(out, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("scenario", "headline", "effects", "net"),
    [
        ("subvert-host", "weakened", "all-net", 2),
        ("destroy-host", "weakened", "beyond-threshold", 3),
        ("subvert-subsystem", "weakened", "beyond-threshold", 2),
        ("edit-host", "edited", "beyond-threshold", 2),
        ("edit-security", "edited", "all-net", 2),
    ],
)
def test_an_answer_leads_with_what_the_operation_achieves(scenario, headline, effects, net):
    """On a Blue host one net success meets the threshold, but it takes `net` to do anything."""
    settings = {"pool": 8, "utility": 10, "detection_factor": 8, "rules.operation_effects": effects}
    margins = exact.joint(int.__sub__, exact.successes(8, 6), exact.successes(6, 8))
    at_least = {least: sum(p for margin, p in margins.items() if margin >= least) for least in (1, net)}
    assert_simulates(scenario, settings, {headline: at_least[net], "success": at_least[1]})
    assert next(iter(estimates(scenario, settings, trials=100, method="simulate"))) == headline
    goal = {"goal": 5, "start_tally": 9, "host.sheaf": "none"}
    found = estimates(scenario, settings | goal | {"attempts": 9}, trials=2000)
    assert found[headline] == found["success"]


def test_destroy_node_leads_with_the_hardware():
    settings = {"decker": "pro", "host": "Green-7/10/12/11/11/12", "decker.mode": "masking"}
    # Computer and the pool against Control 12 + 2 - Burn 6, and Detection Factor 11. Half of Slave 12 destroys it.
    margins = exact.joint(int.__sub__, exact.successes(16, 8), exact.successes(7, 11))
    least = {"success": 1, "damaged": 2, "destroyed": 7}
    expected = {name: sum(p for margin, p in margins.items() if margin >= net) for name, net in least.items()}
    assert_exact("destroy-node", settings, expected)
    assert str(simcore.odds("destroy-node", settings)).startswith("The hardware is destroyed 0.26% of the time")


def test_edits_accumulate_to_their_cap():
    settings = {"goal": 20, "host.sheaf": "none", "rules.quiet_turns": "fixed"}
    out, _ = scripted("edit-host", settings, 15, 0, 1, 15, 0, 2, 0)
    assert (out.success, out.attempts, out.successes, out.hours) == (True, 2, 20, 150 + 100)


def test_taking_a_host_to_0_matches_an_exact_chain():
    def step(state):
        security, attempts = state
        if security == 0 or attempts == 3:
            yield 1, {"success": security == 0, "attempts": attempts, "security_lost": 4 - security}
            return
        net = exact.joint(lambda a, b: a - b, exact.successes(10, 5), exact.successes(security, 8))
        yield from ((p, (max(security - n // 2, 0) if n >= 2 else security, attempts + 1)) for n, p in net.items())

    settings = {"host": "Green-4/9/9/9/9/9", "host.sheaf": "none", "pool": 10, "utility": 10, "detection_factor": 8}
    settings |= {"goal": 0, "attempts": 3}
    assert_simulates("subvert-host", settings | {"decker.karma": 0}, exact.absorb((4, 0), step), "sr3-book")
    # A sweep that mixes one attempt with several gives the same as each alone.
    swept = simcore.odds("subvert-host", settings | {"attempts": "1,3"}, metrics="success", trials=5000).table
    del settings["host.sheaf"]
    alone = estimates("subvert-host", settings | {"attempts": 1}, trials=5000, method="simulate")
    assert swept["estimate"][0] == alone["success"]


def test_a_host_at_0_dumps_everyone_at_power_2():
    table = elite("destroy-host", host__security=2)
    table.performs(4, 0)
    assert (table.run.exit, table.play(whole_run.disconnect, [7]), table.run.progress.done) == (
        Exit.DUMPED,
        [(7, 2)],
        True,
    )


def test_a_subverted_subsystem_is_easier_and_at_0_unusable():
    table = elite("subvert-subsystem:files+edit-file+subvert-subsystem:files+edit-file", decker__read_write=2)
    assert table.performs(4, 0)[0] == (10, 7)
    assert table.performs(1, 0)[0] == (10, 9 - 2)
    table.performs(9, 0)
    assert table.decision()[1] == LOG_OFF
    assert not table.run.progress.done


def test_a_disabled_operation_stops_everyone():
    table = elite("edit-host:disable:graceful-logoff+edit-host:enable:graceful-logoff+edit-file")
    table.performs(4, 0, 1)
    table.run.knows.leaving = True
    assert table.decision()[0] == Move.JACK_OUT
    table.performs(4, 0, 1)
    assert table.decision()[:2] == (Move.PERFORM, LOG_OFF)
    table = Table("Security Decker", operations="edit-host:change:locate-decker", decker="elite")
    table.performs(4, 0, 1)
    assert table.ic_acts() == []


def woken(table, tally, *script):
    table.run.host.tally = tally
    table.reacts(*script)
    return [str(ice) for ice in table.run.ice if ice.status == Status.RUNNING], table.run.host.alert


def test_editing_the_sheaf():
    table = elite("edit-security:move-step:1:5")
    table.performs(4, 0)
    assert (woken(table, 4), woken(table, 5, 1)) == (([], Alert.NONE), (["Probe-4"], Alert.NONE))
    table = elite("edit-security:swap-ic:2:probe-5")
    table.performs(4, 0)
    assert woken(table, 8, 1, 1) == (["Probe-4", "Probe-5"], Alert.PASSIVE)
    table = elite("edit-security:delay-alert:passive")
    table.performs(4, 0)
    assert (woken(table, 11, 1, 1)[1], woken(table, 12, 1)[1]) == (Alert.NONE, Alert.PASSIVE)
    table = elite("edit-security:hasten-alert:passive")
    table.performs(4, 0)
    assert woken(table, 4, 1)[1] == Alert.PASSIVE


def test_swapping_ic_again_and_again_takes_no_more_room():
    table = elite("edit-security:swap-ic:2:probe-5")
    for _ in range(400):
        table.performs(4, 0, task=PLAN)
    assert woken(table, 8, 1, 1) == (["Probe-4", "Probe-5"], Alert.PASSIVE)


@pytest.mark.parametrize(
    ("rules", "edited", "shuts"), [("sr3", False, True), ("2057", False, False), ("2057", True, True)]
)
def test_the_maximum_tally_shuts_a_host_down(rules, edited, shuts):
    table = Table(rules=rules, operations="edit-security", decker="elite")
    if edited:
        table.performs(4, 0)
    assert woken(table, 39)[1] == Alert.NONE
    assert (woken(table, 45, *[9, 1] * shuts)[1] == Alert.SHUTDOWN, table.run.host.tally) == (
        shuts,
        40 if shuts else 45,
    )


def test_a_sensor_subprocessor_warns_of_the_next_step():
    table = elite(
        "edit-file", decker__subprocessor="sensor", start_tally=10, tactics__margin=3, tactics__response="ignore"
    )
    assert table.decision()[1] == LOOK_AHEAD
    table.performs(1, 0, 0, task=LOOK_AHEAD)
    assert (table.run.knows.next_step_in, table.run.knows.next_black, table.decision()[1]) == (2, True, LOG_OFF)


def test_deck_modes():
    deck = {"mpcp": 7, "bod": 6, "evasion": 4, "masking": 6, "sensor": 4, "response": 1, "mode": "bod"}
    assert settings_of("run", {"decker": deck | {"cuts": "sensor"}}, "sr3").persona == (9, 4, 6, 2)
    p = settings_of("run", {"decker": deck}, "vr2-book")
    assert (p.persona, p.setups[0].io) == ((9, 2, 3, 2), 180)
    assert settings_of("run", {"decker.mode": "masking"}, "vr2-book").persona == (6, 3, 11, 3)
    masked = [settings_of("run", {f"decker.{how}": "masking"}, "vr2-book") for how in ("mode", "subprocessor")]
    assert [p.detection_factor for p in masked] == [9, 10]


@pytest.mark.parametrize(
    ("scenario", "given"),
    [
        ("datasteal", {"decker.mode": "masking"}),
        ("datasteal", {"decker.mode": "bod", "rules.mode_percent": 20, "rules.mode_io_percent": 10}),
        ("datasteal", {"decker.mode": "masking", "decker.installed": "masking", "decker.cuts": "bod"}),
        ("datasteal", {"decker.subprocessor": "sensor", "tactics.margin": 3}),
        ("datasteal", {"decker.subprocessor": "evasion", "tactics.second_maneuver": "evade"}),
        ("datasteal", {"tactics.fight_mode": "bod", "tactics.leaving_mode": "masking"}),
        ("cybercombat", {"decker.subprocessor": "bod", "rules.hardening_per_box": 1}),
        ("destroy-node", {"decker.mode": "masking"}),
        ("trace-back", {"decker.subprocessor": "masking"}),
    ],
)
def test_under_2057_a_mode_is_accepted_and_changes_nothing(scenario, given):
    plain, with_mode = (simcore.odds(scenario, each, rules="2057", trials=2000) for each in ({}, given))
    assert with_mode.table.equals(plain.table)
    notes = said(with_mode.sweeps[0].notes)
    assert sorted(note.split()[0] for note in notes if "changes nothing" in note) == sorted(given)


@pytest.mark.parametrize("host", ["average", "easy+average"])
def test_so_is_a_mode_on_a_sheet(tmp_path, host):
    (sheet := tmp_path / "kim.toml").write_text('base = "street"\nmode = "masking"\ndetection_factor = 7')
    plain, own = (simcore.odds("datasteal", {"decker": each, "host": host}, trials=2000) for each in ("street", sheet))
    assert own.table.equals(plain.table)
    assert "decker.mode changes nothing" in " ".join(repr(own).split())


@pytest.mark.parametrize(("rules", "has_modes"), [("2057", False), ("vr2-book", True), ("sr3", True)])
def test_best_play_tries_modes_only_where_there_are_any(rules, has_modes):
    choices = Menu(check_question("datasteal", {}, rules, None).sweeps[0], {}).alternatives(Choices())
    assert [path in choices for path in ("decker.mode", "tactics.fight_mode", "tactics.leaving_mode")] == [
        has_modes
    ] * 3


@pytest.mark.parametrize(("bod", "masking", "active"), [(4, 7, Attribute.MASKING), (7, 6, Attribute.BOD)])
def test_the_largest_boost_and_then_the_highest_rating_is_active(bod, masking, active):
    deck = {"bod": bod, "masking": masking, "mode": "bod+masking", "installed": "masking+bod+sensor"}
    assert settings_of("run", {"decker": deck}, "sr3").subprocessor == active


@pytest.mark.parametrize(
    ("utility", "rating", "size", "kilonuyen"), [("root", 6, 180, 36), ("slash", 8, 640, 320), ("burn", 12, 2880, 2880)]
)
def test_size_and_price(utility, rating, size, kilonuyen):
    assert_exact("utility", {"utility": utility, "rating": rating}, {"size": size, "kilonuyen": kilonuyen})


def test_writing_a_subprocessor():
    out, dice = scripted("subprocessor", {"program": "bod", "rating": 6}, 4)
    assert (dice.asked[0][2], out.size, out.parts, out.days) == (8, 144, 1800, 9)
    assert scripted("subprocessor", {"program": "bod", "rating": 6, "persona": "new"}, 4, rules="2057")[0].days == 72


@pytest.mark.parametrize(
    ("scenario", "settings", "message"),
    [
        ("datasteal", {"decker.subprocessor": "bod+masking"} | MODES, "one subprocessor at a time"),
        ("datasteal", {"decker.subprocessor": "bod", "decker.mode": "sensor"} | MODES, "only in a mode that boosts"),
        ("datasteal", {"decker.mode": "bod+masking"} | MODES, "at most 1"),
        (
            "datasteal",
            {"tactics.maneuver": "parry", "tactics.second_maneuver": "evade"} | MODES,
            "Evasion subprocessor",
        ),
        ("edit-security", {"host": "average", "effect": "move-step", "step": 3, "to": 16}, "goes up to 15"),
        ("datasteal", {"first": "edit-security:move-step:3:16"}, "goes up to 15"),
        ("edit-security", {"host": "knight-9", "effect": "swap-ic", "step": 5}, "no step 5"),
        ("edit-security", {"effect": "swap-ic", "ic": "none"}, "must keep some IC"),
        ("edit-host", {"target": "logon"}, "only the operations that its rule lists"),
        ("edit-host", {"effect": "change", "swap_with": "edit-file"}, "within one subsystem"),
        ("edit-host", {"goal": 21}, "twice the decker's Computer"),
        ("destroy-node", {"subsystem": "files"}, "Control or a Slave"),
        ("trace-back", {"hops": 2, "redirects": 2}, "once on each grid"),
    ],
)
def test_refusals(scenario, settings, message):
    with pytest.raises(simcore.BadInput, match=message):
        settings_of(scenario, settings)


def test_tracing_back_matches_an_exact_calculation():
    def step(state):
        hop, minutes, references = state
        minutes += 5 * (hop > 0)
        # Detection Factor 7, -2 tally, -6 account, +2 a wrong log; +8 on the one redirected grid.
        tn = 1 + 8 * (hop == 1) - 2 * min(references, 3) + (40 + minutes) // 15
        for successes, p in exact.successes(14, tn).items():
            spent = minutes + math.ceil(60 / (1 + max(successes - 3, 0)))
            if successes < 3 or hop == 5:
                yield p, {"success": successes >= 3, "hops": hop + (successes >= 3), "minutes": spent}
            else:
                yield p, (hop + 1, spent, references + (successes >= 4))

    settings = {"pool": 14, "hops": 6, "delay": 40, "tally": 27, "account": "security", "wrong_logs": 1, "redirects": 1}
    expected = exact.absorb((0, 0, 0), step)
    assert_exact("trace-back", settings, expected)
    assert_simulates("trace-back", settings, expected)


def test_a_simulated_run_leaves_its_trail():
    settings = {"trail": "run", "host.sheaf": "none", "hops": 1, "rules.quiet_turns": "fixed"}
    settings["operations"] = "logon+validate-account+edit-log+graceful-logoff"
    out, dice = scripted("trace-back", settings, 9, 7, 9, 0, 9, 0, 3)
    assert dice.asked[-1][2] == 7 + 1 + 8 + 8 - 4
    assert (out.success, out.located) == (True, True)
