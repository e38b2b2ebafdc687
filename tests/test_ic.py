"""Cybercombat and every kind of IC, on scripted dice."""

import pytest
from support import scripted
from table import Table

from simcore.classic import combat
from simcore.classic.job.tasks import CHECK_FILE, DECRYPT, DISARM, LOG_OFF
from simcore.classic.run.modifiers import decker_penalty, detection_factor, full_pool, ic_rating
from simcore.classic.run.state import Status
from simcore.classic.scenarios.runs import how_it_ended
from simcore.classic.tactics.moves import Move
from simcore.classic.turns import whole_run
from simcore.classic.vocabulary import Alert, Attribute, Exit, Subsystem, Utility


def test_bob_crashes_a_probe_and_suppresses_it():
    table = Table("Probe-6", 7, rules="sr3", hacking_pool=4, decker__attack_level="D", decker__sensor=6)
    assert table.ice.known == 3
    assert table.attacks(2, 0) == [(10, 5), (6, 6)]
    assert (table.ice.status, table.run.host.tally, full_pool(table.p, table.run)) == (Status.GONE, 0, 3)


def test_a_crash_that_is_not_suppressed_goes_on_the_tally():
    table = Table("Probe-6", tactics__suppress=0)
    table.attacks(2, 0)
    assert table.run.host.tally == 6


@pytest.mark.parametrize(("factor", "left", "tally"), [(7, 6, 0), (1, 1, 6)])
def test_suppression_needs_a_point_to_give(factor, left, tally):
    table = Table("Probe-6", detection_factor=factor, tactics__least_stealth=0)
    table.attacks(2, 0)
    assert (detection_factor(table.p, table.run), table.run.host.tally) == (left, tally)


def order_of_play(rules, ic_roll, decker_roll):
    table, order = Table("Killer-6", rules=rules), []
    table.play(whole_run.after_action, (ic_roll, decker_roll))
    while (actor := whole_run.next_actor(table.p, table.run)) != whole_run.NOBODY:
        acting = table.run.turn.decker if actor == whole_run.DECKER else table.ice.actor
        order.append(("decker" if actor == whole_run.DECKER else "IC", acting.score))
        whole_run.begin_action(table.p, table.run, acting)
    return order


def test_the_initiative_example():
    assert order_of_play("sr3", 11, 12) == [("decker", 22), ("IC", 17), ("decker", 12), ("IC", 7), ("decker", 2)]


def test_a_countdown_goes_by_score_alone():
    assert order_of_play("2057", 3, 11) == [("decker", 21), ("decker", 11), ("IC", 9), ("decker", 1)]
    assert order_of_play("sr3", 3, 11) == [("decker", 21), ("IC", 9), ("decker", 11), ("decker", 1)]


@pytest.mark.parametrize(("staging", "boxes"), [("separate", 3), ("net", 6)])
def test_the_books_killer(staging, boxes):
    table = Table("Killer-6", decker__armor=4, rules__staging=staging)
    assert table.ic_acts(3, 4, 1) == [(8, 4), (6, 2), (5, 3 if boxes == 3 else 5)]
    assert (table.run.deck.icon_boxes, table.run.deck.utilities[Utility.ARMOR], table.run.body.stun) == (boxes, 3, 0)


def test_injury_overload_shield_and_a_valid_account():
    table = Table("Killer-6", decker__shield=4, account="user")
    assert table.ic_acts(3, 2, 2, 0) == [(8, 5), (4, 8), (6, 2), (5, 3)]
    assert (table.run.deck.icon_boxes, table.run.body.stun, table.run.deck.utilities[Utility.SHIELD]) == (3, 1, 3)
    assert table.attacks(0) == [(6, 5 + 2 + 1)]


@pytest.mark.parametrize(("settings", "tests"), [({}, [(5, 5)]), ({"rules__deadly_overload": False}, [])])
def test_a_deadly_hit_that_leaves_the_icon_standing_overloads_like_a_serious_one(settings, tests):
    table = Table("Killer-6", rules="2057", **settings)
    assert table.ic_acts(2, 0, *[0] * len(tests))[2:] == tests
    assert (table.run.deck.icon_boxes, table.run.body.stun) == (6, len(tests))


def test_a_crashed_icon_is_dumped_with_dump_shock():
    table = Table("Killer-6")
    table.ic_acts(2, 0)
    table.play(whole_run.after_action, ())
    assert table.run.exit == Exit.DUMPED
    assert table.play(whole_run.disconnect, [2]) == [(5, 8)]
    assert table.run.body.stun == 3


def test_a_blaster_burns_the_mpcp():
    table = Table("Blaster-7")
    assert table.ic_acts(2, 0, 5)[-1] == (7, 12)
    assert table.run.history.deck_damage == 2


def test_a_sparky_burns_the_decker_too():
    table = Table("Sparky-7")
    assert table.ic_acts(2, 0, 2, 0)[-2:] == [(7, 14), (4, 3)]
    assert (table.run.history.deck_damage, table.run.body.wounds) == (1, 6)


def test_the_books_black_ic():
    table = Table("Black IC-10", host__color="red", decker__hardening=1)
    assert table.ic_acts(2, 6, 2) == [(8, 3), (6, 5), (4, 9)]
    assert (table.run.deck.icon_boxes, table.run.body.wounds) == (1, 6)


def test_black_ic_holds_a_crashed_icon_and_burns_the_deck_of_a_decker_who_goes_down():
    table = Table("Black IC-8")
    table.ic_acts(2, 0, 4)
    table.play(whole_run.after_action, (3, 3))
    assert (table.run.exit, table.decision()[0]) == (Exit.NOT_YET, Move.JACK_OUT)
    assert table.ic_acts(2, 0, 2) == [(8, 4), (4, 6), (20, 12)]
    assert (table.run.exit, table.run.body.wounds, table.run.history.deck_damage) == (Exit.COLLAPSED, 13, 1)


@pytest.mark.parametrize(
    ("settings", "most_survived"),
    [({}, 14), ({"decker__body": 7}, 17), ({"rules__overflow_boxes": 0}, 10), ({"rules__overflow_boxes": 2}, 12)],
)
def test_a_decker_dies_when_the_overflow_exceeds_body(settings, most_survived):
    def ending(boxes):
        table = Table(**settings)
        table.play(combat.harm, (), boxes, False)
        return str(how_it_ended(table.p, table.run))

    assert [ending(boxes) for boxes in (10, most_survived, most_survived + 1)] == ["knocked-out", "knocked-out", "dead"]


def test_all_black_ic_gains_on_a_crashed_icon_whoever_crashed_it():
    table = Table("Black IC-8, Non-Lethal Black-6, Killer-7")
    table.ic_acts(1, 6, 4)
    assert [ic_rating(table.p, table.run, ice) for ice in table.run.ice[:3]] == [8, 6, 7]
    table.ic_acts(2, 0, index=2)
    assert [ic_rating(table.p, table.run, ice) for ice in table.run.ice[:3]] == [10, 8, 7]
    assert table.ic_acts(1, 4) == [(8, 4), (4, 10 - 4)]


@pytest.mark.parametrize(
    ("crashes_first", "stops", "outcome"), [(False, True, "clean"), (True, True, "retreated"), (True, False, "clean")]
)
def test_a_file_that_has_arrived_is_kept_when_the_icon_crashes(crashes_first, stops, outcome):
    table = Table("Black IC-8", operations="download-data+graceful-logoff", rules__crash_stops_transfer=stops)
    table.performs(1, 0)
    events = [table.turn_ends, lambda: table.ic_acts(2, 0, 4)]
    for event in reversed(events) if crashes_first else events:
        event()
    assert table.decision()[0] == Move.JACK_OUT
    table.play(whole_run.jack_out, [1, 0])
    table.play(whole_run.disconnect, [5])
    assert str(how_it_ended(table.p, table.run)) == outcome


@pytest.mark.parametrize(
    ("ic", "event", "script", "unhurt", "decker_hurt", "ic_hurt"),
    [
        ("Trace-7", Table.ic_acts, [1, 1], [4, 7], [4, 9], [5, 7]),
        ("Acid-7", Table.ic_acts, [1, 1], [4, 7], [4, 9], [5, 7]),
        ("Bind-Rip-7", Table.ic_acts, [1, 1], [4, 7], [4, 9], [5, 7]),
        ("Probe-7", Table.performs, [0, 0, 0], [7, 7, 7], [9, 7, 7], [7, 7, 8]),
        ("Worm-7", Table.performs, [0, 0, 0], [7, 7, 12], [9, 7, 12], [7, 7, 13]),
        ("Tar Pit-7", Table.performs, [0, 0, 1, 0, 0], [7, 7, 6, 7, 12], [9, 7, 6, 9, 12], [7, 7, 7, 7, 13]),
        ("Scramble-7", lambda t, *dice: t.performs(*dice, task=DECRYPT), [0, 0, 0], [7, 7, 6], [9, 7, 6], [7, 7, 7]),
        # Resisting damage is never harder: not with Bod, Body or Willpower, nor for IC.
        ("Sparky-9", Table.ic_acts, [2, 0, 0, 4], [4, 4, 14, 5], [4, 4, 14, 5], [5, 4, 15, 5]),
        ("Killer-9", Table.ic_acts, [1, 2, 1], [4, 4, 3], [4, 4, 3], [5, 4, 3]),
        ("Killer-9", Table.attacks, [1, 8], [5, 6], [7, 6], [5, 6]),
    ],
)
def test_injury_raises_every_tn_but_those_to_resist_damage(ic, event, script, unhurt, decker_hurt, ic_hurt):
    def tns(stun, boxes):
        table = Table(ic)
        table.run.body.stun, table.ice.boxes = stun, boxes
        return [tn for _, tn in event(table, *script)]

    assert (tns(0, 0), tns(3, 0), tns(0, 1)) == (unhurt, decker_hurt, ic_hurt)


def test_injury_hides_a_shutdown():
    table = Table("Shutdown", 9, 1)
    table.run.body.stun = 3
    assert table.turn_ends(0) == [(6, 8 + 2)]


@pytest.mark.parametrize(
    ("ruling", "script", "exit"),
    [
        ("holds", [0], Exit.NOT_YET),
        ("holds", [1, 0], Exit.JACKED_OUT),
        ("jolt", [1], Exit.JACKED_OUT),
        ("jolt", [0, 0], Exit.JACKED_OUT),
    ],
)
def test_hanging_tough(ruling, script, exit):
    table = Table("Non-Lethal Black-8", rules__hanging_tough=ruling)
    assert table.ic_acts(1, 6, 4)[-1] == (5, 4)
    assert (table.run.body.stun, table.run.body.wounds) == (1, 0)
    assert table.play(whole_run.jack_out, script)[0] == (5, 9)
    assert table.run.exit == exit


def test_psychotropic_ic_conditions_at_each_hit_or_on_leaving():
    table = Table("Psychotropic-8")
    assert table.ic_acts(1, 6, 2, 0)[-1] == (5, 10)
    assert table.run.body.conditioned
    table = Table("Psychotropic-8", rules="2057")
    table.ic_acts(1, 6, 2)
    table.run.exit = Exit.LOGGED_OFF
    assert (table.run.body.stun, table.play(whole_run.disconnect, [0])) == (2, [(5, 8 + 1)])
    assert table.run.body.conditioned


@pytest.mark.parametrize(("ruling", "tn"), [("mind", 7), ("mpcp", 9)])
def test_cerebropathic_ic_leaves_stress_where_other_black_ic_burns_the_deck(ruling, tn):
    decker = {"decker__willpower": 3, "decker__intelligence": 7, "decker__mpcp": 9}
    table = Table("Cerebropathic-8", rules__stress_tn=ruling, **decker)
    assert table.ic_acts(2, 6, 0, 5)[-1] == (16, tn)
    assert (table.run.body.stun, table.run.body.stress, table.run.history.deck_damage) == (10, 5, 0)


@pytest.mark.parametrize(("ruling", "rating"), [("highest-part", 9), ("half-total", 7)])
def test_a_construct_with_no_rating_takes_one_from_its_parts(ruling, rating):
    table = Table("Construct (Killer-9, Probe-4), Sparky-12", rules__construct_rating=ruling)
    assert [ice.rating for ice in table.run.ice[: table.run.ice_count]] == [rating, 9, 4, 12]


@pytest.mark.parametrize(("table_name", "part"), [("proactive-gray", "Sparky"), ("proactive-white", "Scout")])
def test_a_construct_with_no_parts_rolls_them_and_the_sheaf_goes_on(table_name, part):
    table = Table("Construct-6", 10, 9, steps="5 Trace-4", rules__construct_table=table_name)
    table.run.host.tally = 5
    table.reacts(0)
    met = [(ice.type.name, ice.rating, ice.icon) for ice in table.run.ice[: table.run.ice_count]]
    assert met == [("Construct", 6, 0), (part, 6, 0), (part, 6, 0), ("Trace", 4, 3)]


def test_the_books_trace():
    settings = {"host__color": "red", "host__security": 6, "jackpoint": "legal", "decker__camo": 4}
    table = Table("Trace-8", operations="edit-file+edit-file", **settings)
    table.run.history.redirects = 2
    assert table.ic_acts(4, 1) == [(6, 5), (5, 8)]
    assert table.ice.timer == 4
    assert table.performs(0, 0, task=LOG_OFF)[0] == (6, 11 - 6 + 8)
    for _ in range(4):
        assert not table.run.host.traced
        table.turn_ends()
    assert (table.run.host.traced, table.run.exit) == (True, Exit.NOT_YET)
    table.performs(0, 2)
    assert table.run.host.tally == 3


@pytest.mark.parametrize(("name", "script", "burnt"), [("Trace and Dump-6", [], 0), ("Trace and Burn-6", [2], 1)])
def test_traces_that_dump_and_burn(name, script, burnt):
    table = Table(name, rules="2057")
    assert table.ic_acts(6) == [(8, 5 - 6 + 3)]
    assert table.turn_ends(*script) == [(3, 12)] * burnt
    assert (table.run.exit, table.run.history.deck_damage) == (Exit.DUMPED, burnt)


@pytest.mark.parametrize(
    ("exit", "trail_dice", "script", "traced"),
    [
        (Exit.JACKED_OUT, 1, [4, 4], True),
        (Exit.JACKED_OUT, 1, [3, 4], False),
        (Exit.JACKED_OUT, 0, [4], False),
        (Exit.LOGGED_OFF, 1, [], False),
    ],
)
def test_jacking_out_leaves_the_trail_open(exit, trail_dice, script, traced):
    table = Table("Trace-6", rules="2057", rules__trail_dice=trail_dice)
    table.ic_acts(3)
    table.run.exit = exit
    table.play(whole_run.disconnect, script)
    assert table.run.host.traced == traced


@pytest.mark.parametrize(("reading", "is_found"), [("net", False), ("one-test", True)])
def test_one_won_test_may_be_enough_to_locate_a_file(reading, is_found):
    table = Table(operations="locate-file", rules__interrogations=reading)
    first = table.run.progress.task
    table.performs(2, 1)
    assert (table.run.progress.task > first) == is_found


def test_a_probe_adds_to_the_tally():
    table = Table("Probe-5")
    assert table.performs(3, 1, 2) == [(6, 7), (8, 7), (5, 7)]
    assert table.run.host.tally == 3


def test_access_ic_is_fooled_or_shuts_the_door():
    assert Table("Access-8", 2, 1).ice.status == Status.GONE
    assert Table("Access-8", account="user").ice.status == Status.GONE
    table = Table("Access-8", 1, 2)
    table.run.knows.leaving = True
    assert (table.run.host.alert, table.decision()[0]) == (Alert.PASSIVE, Move.JACK_OUT)


def test_a_barrier_is_sleazed_or_crashed():
    assert Table("Barrier-8", 2, 1).ice.status == Status.GONE
    table = Table("Barrier-8", 0, 0, tactics="reckless")
    assert table.decision()[0] == Move.ATTACK
    table.attacks(2, 0)
    assert table.decision()[0] == Move.PERFORM


def test_scramble_is_decrypted_or_destroys_the_data():
    table = Table("Scramble-7")
    assert table.decision() == (Move.PERFORM, DECRYPT, Subsystem.FILES)
    assert table.performs(0, 0, 0, task=DECRYPT) == [(6, 7), (8, 7), (7, 6)]
    table.performs(1, 0, task=DECRYPT)
    assert (table.ice.status, table.run.progress.data_lost, table.run.host.tally) == (Status.GONE, False, 0)
    table = Table("Scramble-7")
    table.performs(0, 0, 1, task=DECRYPT)
    assert table.run.progress.data_lost


def test_an_account_that_is_permitted_to_decrypt_needs_no_test(tmp_path):
    (tmp_path / "mine.toml").write_text('base = "sr3"\n[operations.decrypt-file]\npermitted = "user"')
    table = Table("Scramble-7", rules=tmp_path / "mine.toml", account="user")
    assert (table.performs(task=DECRYPT), table.ice.status) == ([], Status.GONE)


def test_a_tar_baby_crashes_its_utility_until_it_is_reloaded():
    assert Table("Tar Baby-7 (Browse)").performs(0, 0) == [(6, 7), (8, 7)]
    table = Table("Tar Baby-7 (Read/Write)")
    assert table.performs(0, 0, 2, 1)[2:] == [(7, 6), (6, 7)]
    assert (table.ice.status, table.run.deck.utilities[Utility.READ_WRITE], table.run.host.tally) == (Status.GONE, 0, 0)
    assert table.decision()[:2] == (Move.SWAP_MEMORY, Utility.READ_WRITE)
    table.play(whole_run.swap_memory, (), Utility.READ_WRITE)
    assert table.run.deck.transfer == 72
    table.turn_ends()
    assert table.run.deck.utilities[Utility.READ_WRITE] == 6


def test_a_tar_pit_ruins_it():
    table = Table("Tar Pit-7")
    assert table.performs(0, 0, 2, 1, 1)[-1] == (7, 12)
    assert (table.run.history.utilities_lost, table.decision()[0]) == (1, Move.PERFORM)
    assert table.performs(0, 0)[0] == (6, 13)


def test_a_scout_probes_and_then_guides_other_ic():
    table = Table("Scout-3, Killer-6")
    assert table.performs(0, 0, 1)[-1] == (3, 7)
    table.run.host.alert = Alert.PASSIVE
    table.turn_ends()
    assert table.ice.attacks
    table.ic_acts(5)
    assert (table.run.deck.icon_boxes, table.ic_acts(0, index=1), table.ic_acts(0, index=1)) == (0, [(11, 4)], [(8, 4)])


def test_a_crippler_stops_at_1_and_lowers_detection_factor():
    table = Table("Marker-6")
    assert table.ic_acts(5, 1) == [(8, 4), (7, 6)]
    assert (table.run.deck.persona[Attribute.MASKING], detection_factor(table.p, table.run)) == (5, 6)
    table.ic_acts(8, 0)
    table.ic_acts(8, 0)
    assert table.run.deck.persona[Attribute.MASKING] == 1


def test_a_ripper_does_lasting_damage():
    table = Table("Ripper-6 (Evasion)")
    table.ic_acts(8, 0)
    table.ic_acts(2, 0, 2)
    assert (table.run.deck.persona[Attribute.EVASION], table.run.history.deck_damage) == (0, 1)
    table = Table("Ripper-6 (Evasion)", rules="2057")
    table.ic_acts(2, 0, 2)
    assert (table.run.deck.persona[Attribute.EVASION], table.run.history.deck_damage) == (4, 2)


def test_a_data_bomb_goes_off_on_access_unless_disarmed():
    table = Table("Data Bomb-7", rules="2057", tactics__suppress=0, rules__simsense_overload=False)
    table.performs(0, 0)
    assert table.performs(1, 0, 0)[-1] == (6, 2)
    assert (table.run.deck.icon_boxes, table.run.host.tally) == (2, 7)
    table = Table("Data Bomb-7", tactics__checks_files=True)
    assert table.decision()[1] == CHECK_FILE
    table.performs(1, 0, task=CHECK_FILE)
    assert table.decision()[1] == DISARM
    assert table.performs(1, 0, task=DISARM)[0] == (6, 8)
    table.performs(1, 0)
    assert (table.run.deck.icon_boxes, table.run.host.tally) == (0, 0)


def test_a_worm_infects_the_deck():
    table = Table("Worm-6")
    assert table.performs(0, 0, 1)[-1] == (6, 12)
    assert table.performs(0, 0)[0] == (6, 9)


def test_a_trap_springs_when_its_carrier_crashes():
    table = Table("Trap Probe-6 (Killer-7)")
    assert table.run.ice[1].status == Status.WAITING
    table.attacks(2, 0)
    assert table.reacts(0) == [(6, 7)]
    assert (table.run.ice[1].status, table.run.history.ic_met) == (Status.RUNNING, 2)


def test_a_construct_is_one_icon():
    table = Table("Construct-8 (Killer-9, Probe-6)", tactics__suppress=0)
    table.ic_acts(0, index=1)
    assert table.decision()[:2] == (Move.ATTACK, 0)
    table.attacks(1, 2)
    assert table.ic_acts(0, index=1) == [(8, 4 + 2)]
    table.attacks(2, 0)
    assert [ice.status for ice in table.run.ice[:3]] == [Status.GONE] * 3
    assert (table.run.host.tally, table.run.history.ic_met, table.run.history.ic_crashed) == (8, 1, 1)


@pytest.mark.parametrize(
    ("ic", "attacking", "attacked"),
    [
        ("Killer-6", (8, 4), [(6, 5), (8, 6)]),
        ("Killer-6 (Armor)", (8, 4), [(6, 5), (8, 4)]),
        ("Killer-6 (Shield)", (8, 4), [(6, 7), (8, 6)]),
        ("Killer-6 (Shift)", (8, 4), [(6, 7), (8, 6)]),
        ("Killer-6 (Expert Offense +2)", (10, 4), [(6, 5), (6, 6)]),
        ("Killer-6 (Expert Defense +3)", (5, 4), [(6, 5), (11, 6)]),
        ("Party IC (Killer-6, Acid-4, Probe-4)", (8, 6), [(6, 8), (8, 6)]),
    ],
)
def test_options(ic, attacking, attacked):
    table = Table(ic)
    assert (table.ic_acts(0), table.attacks(1, 0)) == ([attacking], attacked)


def test_cascading_ic_grows_to_its_colours_cap():
    table = Table("Cascading Killer-8", decker__armor=0)
    assert [table.ic_acts(0)[0][0] for _ in range(6)] == [8, 9, 10, 11, 12, 12]
    assert [table.ic_acts(1, 6)[1][1] for _ in range(2)] == [8, 9]


def test_a_security_decker_locates_then_attacks_and_adds_no_tally():
    table = Table("Security Decker (superior)", tactics__suppress=0, decker__attack_level="D")
    assert table.ic_acts(1) == [(6, 7)]
    assert table.ic_acts(1, 6) == [(10, 4), (6, 5)]
    assert table.attacks(1, 0) == [(6, 5), (7, 2)]
    assert (table.run.history.ic_crashed, table.run.host.tally) == (1, 0)


def test_maneuvers():
    def maneuvered(*script, **settings):
        table = Table("Killer-6", **settings)
        asked = table.play(combat.maneuver, script, table.ice, 0)
        return table, asked

    table, asked = maneuvered(3, 1, tactics__maneuver="parry")
    assert (asked, table.ic_acts(0), table.ic_acts(0)) == ([(5, 5), (8, 5)], [(8, 6)], [(8, 4)])
    assert maneuvered(3, 1, tactics__maneuver="position")[0].attacks(0) == [(6, 3)]
    assert maneuvered(0, 1, tactics__maneuver="position")[0].ic_acts(0) == [(8, 3)]
    table, _ = maneuvered(4, 1, tactics__maneuver="evade")
    table.performs(0, 1)
    table.turn_ends()
    assert table.ice.evaded == 1
    both = {"tactics__maneuver": "parry", "tactics__second_maneuver": "position", "decker__subprocessor": "evasion"}
    table, _ = maneuvered(4, 1, **both)
    assert (table.ice.handicap, table.ice.opening) == (2, 1)


def test_the_bod_subprocessor_hides_injury():
    plain, hardened = Table(), Table(decker__subprocessor="bod")
    plain.run.deck.icon_boxes = hardened.run.deck.icon_boxes = 4
    assert (decker_penalty(plain.p, plain.run), decker_penalty(hardened.p, hardened.run)) == (2, 1)


def test_a_whole_duel():
    # Sensor is not rolled. Initiative: the IC, the decker. Then a Serious hit, staged up, that is not resisted.
    out, _ = scripted("cybercombat", {}, 3, 18, 2, 0, rules="sr3")
    assert (out.success, out.ic_crashed, out.turns, out.rolls) == (True, 1, 1, 4)


def test_clocks_start_with_the_next_turn():
    table = Table("Trace-6", rules="2057", rules__clocks_start="next-turn")
    table.ic_acts(8)
    table.turn_ends()
    assert not table.run.host.traced
    table.turn_ends()
    assert table.run.host.traced


def test_where_a_source_is_harsher_or_kinder_than_its_book():
    table = Table("Tar Pit-7", rules="2057")
    table.performs(0, 0, 2, 1)
    assert table.run.history.utilities_lost == 1
    assert Table("Blaster-6", rules="sr3").ic_acts(1, 0, 1)[-1] == (5, 2)
    assert Table(decker__reaction=3).p.reaction == 7


def test_a_scramble_on_the_index_stops_a_search():
    assert Table("Scramble-7 (Index)", operations="locate-file").decision() == (
        Move.PERFORM,
        DECRYPT,
        Subsystem.INDEX,
    )


def test_locate_ic_finds_only_what_is_awake():
    table = Table("Trap Probe-6 (Killer-6)", operations="locate-ic")
    table.performs(1, 0, 0)
    assert [ice.known for ice in table.run.ice[:2]] == [3, 0]
