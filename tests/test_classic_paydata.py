"""Staying for paydata in a classic run, and reading it from a host."""

import pytest
from support import estimates, idle, scripted, settings_of
from table import Table

import simcore
from simcore.classic.actions import paydata
from simcore.classic.job.tasks import CHECK_FILE, COPY_PAYDATA, DECRYPT, LOCATE_PAYDATA, LOG_OFF
from simcore.classic.run.state import Status
from simcore.classic.security.suppression import will_suppress
from simcore.classic.tactics.moves import Move
from simcore.classic.vocabulary import Alert, Subsystem
from simcore.request.question import check_question

STATS = "Green-5/8/9/8/9/8\n4 Probe-5\n\n"
QUIET = {"host": "knight-9", "host.sheaf": "none", "decker.karma": 0, "hacking_pool": 0, "tactics.greed": 20}
JOB, WIN = (1, 0, 5, 0, 1, 0), (1, 0)


def after_the_job(files="rolled", ic="", *wake, **settings):
    settings = {"tactics__greed": 20, "host__paydata": files, "operations": "edit-file+graceful-logoff"} | settings
    table = Table(ic, *wake, **settings)
    table.run.progress.task += 1
    table.move()
    return table


def at_a_file(files, found=1, **settings):
    table = after_the_job(files, **settings)
    table.performs(found, 0, task=LOCATE_PAYDATA)
    assert table.move()[0] == Move.TURN_TO_PAYDATA
    table.play(paydata.turn_to_file, ())
    table.reacts()
    return table


def test_the_matrix_books_example():
    """A Green host rolls 5 for three points. Two successes find two, whose rolls of 6 and 12 make 90 and 180 Mp."""
    table = after_the_job(host__color="green")
    assert table.move() == (Move.PERFORM, LOCATE_PAYDATA)
    assert table.performs(3, 1, 5, 6, 12, task=LOCATE_PAYDATA) == [(6, 13 - 5), (8, 7), (2, 6), (2, 6), (2, 6)]
    assert (table.run.paydata.files, table.run.paydata.located, table.run.paydata_sizes[:2]) == (3, 2, [90, 180])
    assert not table.run.knows.found_all_paydata


@pytest.mark.parametrize(
    ("color", "dice", "files", "size"),
    [("blue", 1, 3, 140), ("green", 2, 2, 105), ("orange", 2, 4, 70), ("red", 2, 6, 35)],
)
def test_each_colour_has_its_row(color, dice, files, size):
    table = after_the_job(host__color=color)
    assert table.performs(1, 0, 4, 7, task=LOCATE_PAYDATA)[2] == (dice, 6)
    assert (table.run.paydata.files, table.run.paydata_sizes[0]) == (files, size)


def test_a_won_tie_finds_nothing():
    table = after_the_job()
    table.performs(1, 1, task=LOCATE_PAYDATA)
    assert (table.run.paydata.located, table.run.knows.failures) == (0, 1)


@pytest.mark.parametrize(
    ("guards", "script", "met"), [(True, (2, 7), ["Scramble-8"]), (True, (1,), []), (False, (), [])]
)
def test_a_rolled_file_rolls_its_guard(guards, script, met):
    table = after_the_job(rules__paydata_guards=guards)
    table.performs(1, 0, 4, 7, task=LOCATE_PAYDATA)
    table.play(paydata.turn_to_file, script)
    assert [str(each) for each in table.run.ice[: table.run.ice_count]] == met


@pytest.mark.parametrize(
    ("settings", "script", "haul"),
    [
        ({"host.paydata": "60 Mp; 30 Mp 8000 nuyen"}, (2, 0, *WIN, *WIN), 13_000),
        ({"host.paydata": "60 Mp; 30 Mp 8000 nuyen", "tactics.greed": 1}, (2, 0, *WIN), 8000),
        ({"host.paydata": "60 Mp; 30 Mp 8000 nuyen"}, (*WIN, *WIN, *WIN, *WIN), 13_000),
        ({"host.paydata": "60 Mp", "rules.paydata_nuyen": 700}, (*WIN, *WIN), 700),
        ({"host.paydata": "none"}, WIN, 0),
        ({"host.paydata": "60 Mp", "tactics.greed": 0}, (), 0),
        # Storage holds 2,000 Mp, of which the utilities that may be needed take 795, and the job's file 100.
        ({"host.paydata": "1106 Mp 9000 nuyen; 1105 Mp"}, (2, 0, *WIN), 5000),
        ({"decker.storage_memory": 895}, (), 0),
    ],
)
def test_the_haul(settings, script, haul):
    out, _ = scripted("datasteal", QUIET | settings, *JOB, *script, *WIN)
    assert (out.success, out.haul) == (True, haul)


def test_a_scramble_destroys_only_its_own_file():
    table = at_a_file("10 Mp Scramble-6; 20 Mp", found=2)
    assert table.move() == (Move.PERFORM, DECRYPT)
    table.performs(0, 0, 1, task=DECRYPT, subsystem=Subsystem.FILES)
    assert (table.move()[0], table.run.progress.done, table.run.ice[0].status) == (
        Move.TURN_TO_PAYDATA,
        True,
        Status.GONE,
    )


def test_a_file_that_cannot_be_decrypted_is_left_for_the_next():
    table = at_a_file("10 Mp Scramble-6; 20 Mp", found=2, tactics__tries=1)
    table.performs(0, 0, 0, task=DECRYPT, subsystem=Subsystem.FILES)
    assert table.move()[0] == Move.SKIP_PAYDATA


def test_after_one_data_bomb_each_file_is_checked():
    table = at_a_file("10 Mp Data Bomb-4; 20 Mp", found=2, rules__bomb_level="L")
    assert table.move() == (Move.PERFORM, COPY_PAYDATA)
    table.performs(1, 0, 2, task=COPY_PAYDATA)
    table.turn_ends()
    table.play(paydata.turn_to_file, ())
    assert table.move() == (Move.PERFORM, CHECK_FILE)


@pytest.mark.parametrize(("rules", "haul"), [("sr3-book", 2500), ("vr2-book", 0)])
def test_half_a_file(rules, haul):
    table = at_a_file("720 Mp", rules=rules)
    table.performs(1, 0, task=COPY_PAYDATA)
    table.turn_ends()
    assert (paydata.haul(table.p, table.run), table.move()[0]) == (haul, Move.WAIT)


@pytest.mark.parametrize(
    ("until", "alert", "ic", "stays"),
    [
        ("alert", Alert.PASSIVE, "", False),
        ("pursuit", Alert.PASSIVE, "", True),
        ("pursuit", Alert.NONE, "Killer-6", False),
        ("retreat", Alert.NONE, "Killer-6", True),
        ("retreat", Alert.ACTIVE, "", False),
    ],
)
def test_when_to_stop(until, alert, ic, stays):
    table = after_the_job("rolled", ic, *([3] if ic else []), tactics__greed_until=until)
    table.run.knows.alert = alert
    assert (table.move() != (Move.PERFORM, LOG_OFF)) == stays


def test_stealth_is_not_given_away_while_more_files_are_wanted():
    for greed, suppressed in ((1, True), (2, False)):
        table = at_a_file("10 Mp", tactics__greed=greed, tactics__least_stealth=7)
        table.performs(1, 0, task=COPY_PAYDATA)
        table.move()
        assert will_suppress(table.p, table.run, True) == suppressed


def test_only_a_decker_who_gets_out_has_a_haul():
    settings = {"decker": "pro", "tactics": "reckless", "tactics.greed": 9}
    settings |= {"tactics.greed_until": "retreat", "rules.dumped_keeps_file": False}
    metrics = ["haul > 0 and success", "haul > 0 and not success"]
    carried, lost = estimates("datasteal", settings, metrics=metrics, trials=3000).values()
    assert carried > 0 == lost


def test_on_linked_hosts_the_paydata_is_the_last_ones():
    settings = {"host": "easy+easy", "host2.paydata": "720 Mp 6000 nuyen", "host2.sheaf": "0 Shutdown"}
    settings |= {"decker": "pro", "decker.io": 72, "host2.security": 8, "tactics": "reckless", "tactics.greed": 1}
    hauls = simcore.odds("datasteal", settings, rules="sr3", metrics="haul", trials=2000).distribution("haul")
    assert {5400, 6000} <= set(hauls["value"]) <= set(range(0, 6001, 600))  # A tenth arrives in each turn.


def test_by_default_paydata_changes_nothing():
    plain, listed = (
        simcore.odds("datasteal", more, trials=1000).table for more in ({}, {"host.paydata": "9 Mp Data Bomb-9"})
    )
    assert plain.equals(listed)
    assert idle("datasteal", {"host.paydata": "none"})
    assert idle("cybercombat", {"tactics.greed": 2})


def test_paydata_is_no_operation_of_the_job():
    with pytest.raises(simcore.BadInput, match=r"tactics\.greed"):
        settings_of("run", {"operations": "logon+locate-paydata"})


@pytest.mark.parametrize(
    ("typed", "files"),
    [
        (
            "Paydata\n60 Mp, protected by Scramble-6\n30 Mp (Data Bomb-4)",
            "60 Mp guarded by Scramble-6; 30 Mp guarded by Data Bomb-4",
        ),
        ("Paydata protected by Scramble-6", "Scramble-6"),
        ("Pay data:\n\n- Wages, Scramble-5\n- Plans (Worm-3)", "Scramble-5; Worm-3"),
        ("File|Size|Guard\nWages|2,500 Mp|Scramble-4", "2500 Mp guarded by Scramble-4"),
        ("Wages (50 Mp), which are\nbehind a scramble-4", "50 Mp guarded by Scramble-4"),
        ("## Paydata\n- 45 Mp of bills\n- 45 Mp of scans, worth 3,000 nuyen", "45 Mp; 45 Mp worth 3000 nuyen"),
        ("Paydata: plans (80 Mp, ¥12,000), wages (20 Mp, 5k nuyen)", "80 Mp worth 12000 nuyen; 20 Mp worth 5000 nuyen"),
        ("Paydata: none", "none"),
        ("There is paydata for the taking", "rolled"),
    ],
)
def test_a_pasted_hosts_paydata_is_read_and_reads_back(typed, files):
    card = simcore.show_host(STATS + typed)
    assert (card.host.paydata.name, card.host.not_played) == (files, "")
    assert [each.name for each in card.host.sheaf.programs] == ["Probe"]
    assert simcore.show_host(str(card)).as_dict() == card.as_dict()


@pytest.mark.parametrize("files", ["60 Mp of secrets", "Killer-6", "0 Mp", "; ".join(["5 Mp"] * 21), "5 Mp Worm-99"])
def test_a_setting_that_is_not_paydata_is_refused(files):
    with pytest.raises(simcore.BadInput):
        settings_of("datasteal", {"host.paydata": files})


def test_a_listed_file_that_fits_is_found_though_no_rolled_one_would_fit():
    settings = QUIET | {"host.paydata": "1 Mp 8000 nuyen", "decker.storage_memory": 896}
    out, _ = scripted("datasteal", settings, *JOB, *WIN, *WIN, *WIN)
    assert out.haul == 8000


def test_a_file_from_a_host_on_the_way_takes_storage():
    def room(size):
        on_the_way = {"host.operations": "download-data+locate-access-node", "host.file_size": size}
        return settings_of("datasteal", {"decker": "pro", "host": "easy+easy"} | on_the_way).stage(1).free_storage

    assert room(100) - room(3000) == 2900


@pytest.mark.parametrize("reading", ["net", "all"])
def test_only_net_successes_find_paydata_however_interrogations_are_read(reading):
    table = after_the_job("10 Mp; 20 Mp; 30 Mp", rules__interrogations=reading)
    table.performs(3, 2, task=LOCATE_PAYDATA)
    assert table.run.paydata.located == 1


@pytest.mark.parametrize("size", ["", "60 Mp"])
@pytest.mark.parametrize("price", ["", "8000 nuyen"])
@pytest.mark.parametrize("guards", ["Scramble-6", "Scramble", "Scramble-6 Data Bomb-4", "Data Bomb Scramble"])
def test_paydata_as_it_is_shown_is_the_same_paydata_when_typed_in(size, price, guards):
    first = settings_of("datasteal", {"host.paydata": f"{size} {price} {guards}; 10 Mp"}).host.paydata
    (again,) = check_question("datasteal", {"host.paydata": first.name}, None, None).sweeps[0].cells
    assert repr(again.host.paydata) == repr(first)
    assert len(first.files) == 2
