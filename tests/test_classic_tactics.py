"""What a classic player may choose, and that `balanced` makes no blunder."""

import exact
import numpy as np
import pytest
from support import assert_exact, estimates, idle, scripted, settings_of
from table import Table

import simcore
from simcore.both_eras import flags
from simcore.classic.characters.decker import check_build
from simcore.classic.job.tasks import LOG_OFF, PLAN, RELOCATE
from simcore.classic.run.modes import switch_mode
from simcore.classic.run.modifiers import detection_factor
from simcore.classic.tactics.moves import Move
from simcore.classic.tactics.settings import Tactics
from simcore.classic.turns import whole_run
from simcore.classic.vocabulary import Attribute, Exit, Utility
from simcore.engine.choose.choices import Choices, Menu
from simcore.engine.declare.binding import declared
from simcore.engine.declare.records import is_series
from simcore.request.question import check_question
from simcore.support.notes import idle_in

AIM = "success - 3 * dead - knocked-out"
PRESETS = {"decker": "rookie,street,pro,elite", "host": "easy,average,hard"}
QUIET = {"host.sheaf": "none", "decker.karma": 0, "file_size": 0}


def hunted(rating=8, **settings):
    """A Trace has locked on, with three turns to go."""
    table = Table(f"Trace-{rating}", **{"operations": "edit-file+graceful-logoff"} | settings)
    table.ice.attacks, table.ice.engaged, table.ice.timer = False, True, 3
    return table


def with_the_file(table):
    table.run.progress.task += 1
    return table


def test_relocate_stalls_a_trace_for_one_turn():
    table = hunted(tactics__relocate="always", tactics__relocate_odds=0, tactics__suppress=0)
    assert table.move() == (Move.PERFORM, RELOCATE)
    assert table.performs(1, 0, task=RELOCATE) == [(6, 15 - 5), (8, 7)]
    assert table.move() == (Move.PERFORM, PLAN)
    table.turn_ends()
    assert table.ice.timer == 3
    table.turn_ends()
    assert table.ice.timer == 2


@pytest.mark.parametrize(("suppress", "task"), [(0, PLAN), (1, RELOCATE)])
def test_no_trace_is_stalled_in_a_turn_that_does_not_count(suppress, task):
    table = hunted(tactics__relocate="always", tactics__relocate_odds=0, tactics__suppress=suppress)
    table.ice.engaged = False
    assert table.move() == (Move.PERFORM, task)


def test_relocate_lets_a_trace_be_suppressed_until_the_decker_jacks_out():
    table = hunted()
    table.performs(1, 0, task=RELOCATE)
    table.turn_ends()
    assert table.ice.timer == 3
    assert table.performs(0, 0, task=LOG_OFF) == [(6, 11 - 6), (8, 7 - 1)]
    table.run.exit = Exit.JACKED_OUT
    table.play(whole_run.disconnect, (4, 0))
    assert table.run.host.traced


def test_a_failed_relocate_waits_for_the_next_turn_and_none_helps_during_the_hunt():
    table = hunted(tactics__relocate="always", tactics__relocate_odds=0)
    table.performs(0, 0, task=RELOCATE)
    assert (table.ice.stalled, table.move()) == (False, (Move.PERFORM, PLAN))
    table = Table("Trace-8")
    table.performs(1, 0, task=RELOCATE)
    assert (table.ice.stalled, table.run.deck.suppressed) == (False, 0)


def test_nobody_sensible_logs_off_at_tn_17():
    assert with_the_file(hunted(12, tactics__relocate="never")).move()[0] == Move.JACK_OUT
    assert with_the_file(hunted(12, decker__relocate=8)).move() == (Move.PERFORM, RELOCATE)
    assert with_the_file(hunted(12, tactics="cautious")).move() == (Move.PERFORM, LOG_OFF)


@pytest.mark.parametrize(("account", "move"), [("none", Move.JACK_OUT), ("user", Move.PERFORM)])
def test_nobody_sensible_takes_dump_shock_when_logging_off_needs_no_test(account, move):
    table = Table(operations="edit-file+graceful-logoff", account=account, tactics__logoff_tries=0)
    assert with_the_file(table).move()[0] == move


def test_where_dump_shock_is_a_knockout_a_trace_is_sat_out_and_a_long_shot_tried_once():
    assert with_the_file(hunted(12, host__color="red", tactics__relocate="never")).move()[0] == Move.WAIT
    table = with_the_file(Table(operations="edit-file+graceful-logoff", host__color="red", host__access=23))
    assert table.move() == (Move.PERFORM, LOG_OFF)
    table.performs(0, 0, task=LOG_OFF)
    assert table.move()[0] == Move.JACK_OUT


@pytest.mark.parametrize(("color", "files", "stays"), [("orange", 14, True), ("red", 14, False), ("orange", 19, False)])
def test_a_failure_is_retried_only_at_fair_odds(color, files, stays):
    table = Table(host__color=color, host__files=files)
    table.performs(0, 0)
    assert table.move() == (Move.PERFORM, PLAN if stays else LOG_OFF)


@pytest.mark.parametrize(("size", "move"), [(360, Move.WAIT), (361, Move.PERFORM)])
def test_a_hurt_icon_stays_for_a_file_that_arrives_this_turn(size, move):
    table = Table(operations="download-data+graceful-logoff", file_size=size, host__access=8)
    table.performs(1, 0)
    table.run.deck.icon_boxes = 6
    assert table.move()[0] == move


def downloading(ic="Killer-6", **settings):
    """A rookie, whose Detection Factor is too low to give up during the job, with IC about to crash."""
    table = Table(ic, 3, decker="rookie", operations="download-data+graceful-logoff", **settings)
    table.performs(1, 0)
    table.ice.boxes = 9
    return table


@pytest.mark.parametrize("size", [100, 1000])
def test_ic_that_is_crashed_while_the_last_file_arrives_is_suppressed(size):
    table = downloading(file_size=size)
    assert table.move()[0] == Move.ATTACK
    table.attacks(1, 0)
    assert (table.run.history.ic_crashed, table.run.deck.suppressed, table.run.host.tally) == (1, 1, 0)


@pytest.mark.parametrize(
    ("ic", "size", "move"),
    [("Killer-6", 100, Move.WAIT), ("Killer-6", 1000, Move.ATTACK), ("Black IC-6", 100, Move.ATTACK)],
)
def test_one_who_could_not_suppress_it_holds_fire_if_the_file_is_due(ic, size, move):
    assert downloading(ic, file_size=size, tactics__suppress=0).move()[0] == move


@pytest.mark.parametrize(
    ("ic", "access", "script", "exit"),
    [
        ("Killer-6", 8, (1, 0), Exit.LOGGED_OFF),
        ("Killer-6", 8, (0, 0), Exit.JACKED_OUT),
        ("Killer-6", 12, (1, 0), Exit.LOGGED_OFF),
        ("Black IC-6", 8, (1, 0), Exit.LOGGED_OFF),
        ("Black IC-6", 12, (), Exit.JACKED_OUT),
    ],
)
def test_a_hurt_decker_tries_a_logoff_that_costs_no_time_before_jacking_out(ic, access, script, exit):
    table = Table(ic, 3, operations="edit-file+graceful-logoff", host__access=access)
    table.run.turn.newcomers, table.run.deck.icon_boxes = False, 6
    table.play(whole_run.decker_acts, script)
    assert table.run.exit == exit


@pytest.mark.parametrize(("ic", "move"), [("", Move.SWAP_MEMORY), ("Killer-6", Move.JACK_OUT)])
def test_a_crashed_deception_is_reloaded_for_the_logoff_if_nothing_presses(ic, move):
    table = with_the_file(Table(ic, *[3] if ic else [], operations="edit-file+graceful-logoff"))
    deck = table.run.deck
    deck.utilities[Utility.DECEPTION], deck.jammed, deck.loadable = 0, *[flags.of([Utility.DECEPTION])] * 2
    assert table.move()[0] == move


@pytest.mark.parametrize(("account", "move"), [("user", Move.ATTACK), ("security", Move.PERFORM)])
def test_what_needs_no_test_comes_before_a_fight(account, move):
    assert Table("Killer-6", 3, account=account).move()[0] == move


def test_a_crippled_persona_leaves():
    table = Table("Marker-6", tactics__response="ignore")
    table.ic_acts(8, 0)
    assert table.move() == (Move.PERFORM, PLAN)
    table.ic_acts(4, 0)
    assert table.move() == (Move.PERFORM, LOG_OFF)


def test_a_crippled_sensor_is_no_reason_to_leave():
    table = Table("Jammer-6", tactics__response="ignore", tactics__retreat_crippled=3)
    table.ic_acts(8, 0)
    assert (table.run.deck.persona[Attribute.SENSOR], table.move()) == (2, (Move.PERFORM, PLAN))


def test_changing_mode_takes_a_complex_action_and_the_deck_goes_back_afterwards():
    table = Table("Killer-6", 3, rules="vr2-book", tactics__fight_mode="bod")
    table.run.turn.newcomers = False  # No initiative is rolled.
    assert table.play(whole_run.decker_acts, ()) == []
    assert (table.run.deck.persona, detection_factor(table.p, table.run)) == ([9, 3, 4, 3], 5)
    table.ice.evaded = 1
    assert table.play(whole_run.decker_acts, ()) == []
    assert (table.run.deck.persona, detection_factor(table.p, table.run)) == ([6, 5, 7, 6], 7)


def test_changing_mode_heals_nothing_and_turns_a_subprocessor_off():
    table = Table("Marker-6", rules="vr2-book", decker__subprocessor="masking", tactics__fight_mode="bod")
    table.ic_acts(8, 0)
    table.play(switch_mode, (), 1)
    assert (table.run.deck.persona[Attribute.MASKING], detection_factor(table.p, table.run)) == (1, 4)
    table.play(switch_mode, (), 0)
    assert (table.run.deck.persona[Attribute.MASKING], detection_factor(table.p, table.run)) == (11 - 4, 7 + 1)


def test_a_mode_for_leaving():
    settings = QUIET | {"operations": "download-data+graceful-logoff", "tactics.leaving_mode": "masking"}
    _, dice = scripted("run", settings, 1, 0, 1, 0, rules="vr2-book")
    assert [tn for _, _, tn in dice.asked[1::2]] == [7, 9]


@pytest.mark.parametrize(("tactics", "script", "success"), [("balanced", [5, 0, 1, 0], True), ("cautious", [], False)])
def test_an_opening_that_goes_badly_is_dropped(tactics, script, success):
    settings = QUIET | {"first": "validate-account", "host.control": 9, "tactics": tactics}
    settings |= {"tactics.checks_files": False}
    out, _ = scripted("datasteal", settings, 1, 0, *[0, 0] * 4, *script, 1, 0)
    assert out.success == success


def test_an_opening_is_dropped_on_an_alert():
    settings = QUIET | {"first": "validate-account", "host.sheaf": "1 Passive Alert"}
    out, dice = scripted("datasteal", settings | {"tactics.opening_alert": "passive"}, 2, 1, 5, 0, 1, 0, 1, 0)
    assert (out.success, "The decker drops Validate Account, and gets on with the job." in dice.said) == (True, True)


def test_a_datatrail_is_redirected_before_logging_on():
    p = settings_of("datasteal", {"first": "redirect-datatrail+validate-account"})
    assert ([task.name for task in p.listed()[:3]], p.openings()) == (
        ["redirect-datatrail", "logon", "validate-account"],
        [0, 2],
    )


def test_how_much_pool_is_risked():
    table = Table(hacking_pool=5, tactics__operation_percent=50)
    assert table.play(whole_run.decker_acts, (1, 0))[0] == (6 + 3, 7)
    table = Table("Killer-6", 3, hacking_pool=6, tactics__attack_percent=50, tactics__defense_percent=20)
    table.run.turn.newcomers = False
    assert table.play(whole_run.decker_acts, (0, 0)) == [(6 + 3, 5), (6 + 2, 5)]


@pytest.mark.parametrize(("reset", "rolls", "tally"), [("logoff", [], 0), ("timed", [1] * 6, 3), ("never", [], 9)])
def test_a_second_visit_takes_up_the_job_with_the_tally_that_is_left(reset, rolls, tally):
    settings = QUIET | {"visits": 2, "host.sheaf": "9 Passive Alert", "tactics.break_alert": "passive"}
    # Logon; the file is found, noisily; logoff. Then a logon, the download and a logoff.
    script = 1, 0, 12, 7, 1, 0, *rolls, 1, 0, 1, 0, 1, 0
    out, _ = scripted("datasteal", settings | {"rules.tally_reset": reset, "start_tally": 2}, *script)
    assert (str(out.outcome), out.tally) == ("noisy", tally)


def test_a_transfer_that_was_cut_short_starts_again():
    table = Table(operations="download-data+graceful-logoff", file_size=900, visits=2)
    table.performs(1, 0)
    table.play(whole_run.take_up_again, ())
    whole_run.boot_deck(table.p, table.run)
    assert (table.run.progress.task, table.run.deck.transfer, table.run.knows.must_log_on) == (PLAN, 0, True)


def test_visits_are_no_more_than_the_job_allows():
    settings = QUIET | {"visits": 2, "tactics.tries": 1, "rules.tally_reset": "never"}
    assert str(scripted("datasteal", settings, 0, 0, 0, 0)[0].outcome) == "retreated"


def test_a_subsystem_that_does_not_oppose_only_adds_to_the_tally():
    unopposed = {"rules.subsystem_opposes": False}
    expected = {"success": 1 - exact.successes(8, 5)[0], "net_successes": 8 / 3, "tally": 11 / 6}
    assert_exact("system-test", unopposed, expected)
    out, _ = scripted("subvert-host", unopposed, 4, 5, rules="2057")
    assert (out.security_lost, out.tally) == (2, 5 + 2)
    out, _ = scripted("datasteal", QUIET | unopposed, 1, 3, 5, 3, 1, 3, 1, 3)
    assert (out.success, out.tally) == (True, 12)


@pytest.mark.parametrize(
    ("settings", "script"), [({"rules.host_dice": "security"}, [1, 3]), ({"rules.host_checks": "turn"}, [3, 1])]
)
def test_a_roll_of_the_security_value_always_opposes(settings, script):
    settings |= {"operations": "logon", "rules.subsystem_opposes": False, "tactics.tries": 1}
    assert not scripted("run", settings | {"host.sheaf": "none", "decker.karma": 0}, *script)[0].success


def test_rows_and_sheets_from_before_the_new_columns_take_none_of_them(tmp_path):
    tactics = {"response": "fight", "retreat_alert": "active", "crashes_watchers": False, "checks_files": False}
    tactics |= {"flees_black": True, "flees_trace": False, "defense_percent": 25, "suppress": 3, "least_stealth": 6}
    tactics |= {"retreat_boxes": 6, "tries": 8, "logoff_tries": 4}
    row = "\n".join(f"{name} = '{value}'" for name, value in tactics.items())
    (tmp_path / "old.toml").write_text(f'base = "2057"\n[tactics.mine]\n{row}')
    with_karma, without = (
        estimates("datasteal", {"tactics": "mine", "decker.karma": karma}, rules=tmp_path / "old.toml", trials=2000)
        for karma in (6, 0)
    )
    assert with_karma == without


def test_a_preset_on_a_smaller_deck_is_not_refused_for_its_relocate():
    lowered = ("mpcp", "masking", "sleaze", "attack", "deception", "browse", "read_write", "analyze", "decrypt")
    decker = settings_of("datasteal", {"decker": "elite"}).decker
    decker = decker.changed(**dict.fromkeys((*lowered, "defuse", "spoof", "validate", "root", "slash", "burn"), 11))
    check_build(settings_of("datasteal").rules, decker.changed(response=2, bod=6))
    assert (decker.relocate, decker.utilities[Utility.RELOCATE]) == (12, 11)


@pytest.mark.parametrize("rules", ["vr2-book", "sr3"])
def test_best_play_keeps_a_named_subprocessor_running(rules):
    menu = Menu(check_question("datasteal", {"decker.subprocessor": "bod"}, rules, None).sweeps[0], {})
    rivals = [each for own in menu.alternatives(Choices()).values() for each in own]
    cells = [cell for each in rivals if (cell := menu.cell(each))]
    assert len(cells) > 50
    assert {setup.subprocessor for cell in cells for setup in cell.setups} == {Attribute.BOD}


@pytest.mark.parametrize("setting", [{"decker.validate": 1}, {"decker.slash": "0,4"}, {"rules.deck_modes": "matrix"}])
def test_under_best_play_a_setting_that_only_a_choice_would_use_is_not_called_idle(setting):
    assert [text.split()[0] for text in idle("datasteal", setting)] == list(setting)
    (sweep,) = simcore.odds("datasteal", setting | {"host": "easy", "decker.spoof": 1}, play="best", trials=100).sweeps
    assert [note.text.split()[0] for note in idle_in(sweep.notes)] == ["decker.spoof"]


@pytest.mark.parametrize(("setting", "noted"), [({}, 0), ({"account": "user"}, 1), ({"first": "validate-security"}, 1)])
def test_results_say_that_what_an_account_may_do_is_assumed(setting, noted):
    assert (
        sum("permitted" in note.text for note in check_question("datasteal", setting, None, None).sweeps[0].notes)
        == noted
    )


def test_every_choice_has_advice():
    fields = dict(declared(type(settings_of("datasteal")).fields))
    assert all(fields[f"tactics.{name}"].chosen for name in Tactics.fields if name != "name")
    assert [path for path, field in fields.items() if field.chosen and not field.advice] == ["tactics"]


def aims(settings, rules, trials):
    return simcore.odds("datasteal", PRESETS | settings, rules=rules, metrics=[AIM], trials=trials).table


def values_of(field, rungs):
    if is_series(field.type):
        return ["none", "sleaze+attack+armor"]
    if field.type is not int:
        return [False, True] if field.type is bool else list(map(str, field.type))
    spread = np.linspace if (field.low, field.high) == (0, 100) else np.geomspace
    ladder = spread(1, field.high - field.low + 1, rungs).round().astype(int) + field.low - 1
    return [*dict.fromkeys(ladder.tolist()), *["none"] * field.optional]


def largest_gain(rules, rungs, trials):
    """Over the presets, from any one change to a tactic that can matter."""
    usual, gains = aims({}, rules, trials)["estimate"].mean(), {}
    sweep = check_question("datasteal", PRESETS, rules, None).sweeps[0]
    for name, field in Tactics.fields.items():
        if field.chosen and name != "second_maneuver" and not sweep.why_unused(path := f"tactics.{name}"):
            means = aims({path: values_of(field, rungs)}, rules, trials).groupby(path, sort=False)["estimate"].mean()
            gains[f"{path}={means.idxmax()}"] = means.max() - usual
    assert len(gains) > 25
    return max((gain, change) for change, gain in gains.items())


@pytest.mark.parametrize("rules", ["2057", "sr3"])
def test_no_single_change_gains_balanced_three_points(rules):
    assert largest_gain(rules, 6, 1000) < (0.03,)


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["2057", "sr3"])
def test_nor_on_a_finer_ladder_with_more_trials(rules):
    assert largest_gain(rules, 21, 10_000) < (0.03,)


@pytest.mark.parametrize("rules", ["vr2-book", "sr3"])
def test_balanced_does_no_worse_with_a_sensor_subprocessor(rules):
    table = aims({"decker.subprocessor": "none,sensor"}, rules, 2000)
    without, with_one = (
        table[table["decker.subprocessor"] == each]["estimate"].to_numpy() for each in ("none", "sensor")
    )
    assert (with_one >= without).all()


@pytest.mark.parametrize("permits", [True, False])
def test_whether_an_account_skips_tests_is_a_ruling(permits):
    settings = {"account": "security", "operations": "logon+edit-file", "rules.account_permits": permits}
    assert ("Host against Detection Factor" in str(simcore.replay("run", settings))) != permits
