"""A classic deck's memory: sizes, stock decks, the first load, and Swap Memory."""

import json
import re
from pathlib import Path

import pytest
from support import said, scripted, settings_of
from table import Table

import simcore
from simcore.both_eras import flags
from simcore.classic.actions.swap_memory import swap_memory
from simcore.classic.characters.sizes import program_size
from simcore.classic.run.modifiers import detection_factor
from simcore.classic.tactics.moves import Move
from simcore.classic.vocabulary import Level, Utility
from simcore.engine import NONE

PERSON = "Computer 6, Intelligence 6, Willpower 5, Body 4\nBod 3, Evasion 4, Masking 4, Sensor 4\n"
QUIET = {"host.sheaf": "none", "decker.karma": 0, "hacking_pool": 0}


def names(utilities):
    return {str(each) for each in Utility if flags.has(utilities, each)}


def loaded(ratings):
    return {str(each) for each in Utility if ratings[each]}


@pytest.mark.parametrize(
    ("program", "rating", "level", "size"),
    [
        ("browse", 6, Level.M, 36),
        ("read-write", 6, Level.M, 72),
        ("evaluate", 5, Level.M, 50),
        ("attack", 6, Level.L, 72),
        ("attack", 6, Level.D, 180),
        ("root", 6, Level.D, 180),
        ("slash", 6, Level.M, 360),
        (Utility.BURN, 12, Level.M, 2880),
    ],
)
def test_a_size_is_the_rating_squared_times_a_multiplier(program, rating, level, size):
    assert program_size(program, rating, settings_of("datasteal").rules, level) == size


@pytest.mark.parametrize("preset", ["rookie", "street", "pro", "elite"])
def test_a_preset_could_exist(preset):
    p = settings_of("datasteal", {"decker": preset})
    decker = p.decker
    for rating in ("mpcp", "hardening", "active_memory", "io", "response"):
        assert getattr(decker, rating) == getattr(decker.deck, rating) != NONE
    assert max(decker.relocate, *decker.utilities) <= decker.mpcp
    assert sum(p.sizes) + p.file_size <= decker.storage_memory
    assert not p.load.too_large


@pytest.mark.parametrize(
    ("memory", "settings", "expected"),
    [
        (288, {"decker.armor": 0}, "sleaze deception browse read-write"),
        (291, {}, "sleaze armor deception browse"),
        (254, {}, "sleaze deception browse camo"),
        (363, {}, "sleaze deception browse read-write armor"),
        (288, {"tactics.loads_first": "sleaze+attack"}, "sleaze attack browse"),
        (180, {"tactics.loads_first": "none"}, "deception browse read-write"),
        (244, {"operations": "logon+validate-account"}, "sleaze deception validate"),
        (288, {"rules.utility_sizes.sleaze": 6}, "sleaze deception"),
    ],
)
def test_the_first_load_is_what_the_job_needs(memory, settings, expected):
    load = settings_of("datasteal", {"decker.active_memory": memory} | settings).load
    assert loaded(load.ratings) == set(expected.split())


def test_one_load_serves_linked_hosts():
    first, last = settings_of(
        "datasteal", {"host": "easy+easy", "decker.active_memory": 288, "decker.armor": 0}
    ).stages()
    assert loaded(first.load.ratings) == loaded(last.load.ratings) == {"sleaze", "deception", "browse", "read-write"}


def test_a_swap_unloads_what_is_spent_and_waits_for_the_upload():
    table = Table(operations="locate-file+edit-slave+download-data", decker__active_memory=291, decker__armor=0)
    deck = table.run.deck
    assert loaded(deck.utilities) == {"sleaze", "browse", "spoof", "read-write"}
    table.run.progress.task += 1
    table.play(swap_memory, (), Utility.DECRYPT)
    assert loaded(deck.utilities) == {"sleaze", "spoof", "read-write"}
    table.turn_ends()
    assert deck.utilities[Utility.DECRYPT] == 6
    table.play(swap_memory, (), Utility.DECEPTION)
    assert loaded(deck.utilities) == {"sleaze", "spoof", "decrypt"}  # Read/Write is needed last.


def test_the_upload_goes_at_the_io_speed():
    table = Table(operations="edit-file", decker__active_memory=180, decker__io=50)
    table.play(swap_memory, (), Utility.DECEPTION)
    table.turn_ends()
    assert (table.run.deck.transfer, loaded(table.run.deck.utilities), table.move()[0]) == (
        22,
        {"sleaze"},
        Move.WAIT,
    )
    table.turn_ends()
    assert loaded(table.run.deck.utilities) == {"sleaze", "deception"}
    assert table.move() == (Move.SWAP_MEMORY, Utility.READ_WRITE)


def test_a_deck_with_room_for_one_utility_swaps_for_each_operation():
    settings = QUIET | {"decker.active_memory": 180, "host": "knight-9"}
    out, dice = scripted("datasteal", settings, 1, 0, 5, 0, 1, 0, 1, 0, rules="sr3-book")
    assert [tn for _, _, tn in dice.asked[::2]] == [2, 2, 2, 2]  # Each with its utility.
    assert (out.success, out.turns) == (True, 5)
    assert scripted("datasteal", settings | {"rules.memory_limits": False}, 1, 0, 5, 0, 1, 0, 1, 0)[0].turns == 2


def test_an_operation_that_needs_no_test_needs_no_utility():
    table = Table(operations="locate-file+edit-file", decker__active_memory=180, account="security")
    table.run.progress.task += 1
    assert table.move()[0] == Move.PERFORM


def test_a_crashed_utility_takes_no_room():
    table = Table("Tar Baby-9", operations="edit-file", decker__active_memory=180)
    table.performs(0, 0, 1, 0)
    table.play(swap_memory, (), Utility.DECEPTION)
    assert (names(table.run.deck.jammed), loaded(table.run.deck.utilities)) == ({"read-write"}, {"sleaze"})


def test_sleaze_counts_only_while_it_is_loaded():
    table = Table(operations="edit-file", decker__active_memory=72, tactics__loads_first="none")
    assert detection_factor(table.p, table.run) == table.p.first_detection_factor() == 4


def test_what_cannot_fit_is_never_run_and_the_answer_says_so():
    table = Table(operations="edit-file", decker__active_memory=150)
    assert table.move()[0] == Move.PERFORM
    assert table.performs(0, 0)[0] == (6, 13)
    assert any(each.startswith("Read/Write is never run") for each in said(table.p.notes()))
    one_attempt = settings_of("destroy-host", {"decker.burn": 12})
    assert any("cannot hold both" in each for each in said(one_attempt.notes()))


def test_memory_that_holds_everything_changes_no_trial():
    settings = {"decker.active_memory": "961,none", "tactics.greed": 2}
    limited, endless = simcore.odds("datasteal", settings, metrics="rolls", trials=2000).table["estimate"]
    assert limited == endless


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("a.txt", "Cyberdeck: Renraku Kraftwerk-8", (8, 1000, 2000, 360)),
        ("a.txt", "Deck: Sony CTY-360-D", (5, 300, 600, 200)),
        ("a.txt", "Cyberdeck: Excalibur (I/O 400, Active Memory 1,200 Mp)", (12, 1200, 5000, 400)),
        ("a.txt", "Gear: CMT Avatar, Fairlight Excalibur", (7, 700, 1400, 300)),
        ("a.txt", "MPCP 6\nGear: CMT Avatar", (6, NONE, NONE, 100)),
        ("a.txt", "Cyberdeck: Scuffed-8 (MPCP 8), Memory 700/1400 Mp", (8, 700, 1400, 100)),
        ("a.txt", "MPCP 6, Active Memory 400 Mp, Storage 900 Mp", (6, 400, 900, 100)),
        ("a.toml", 'base = "street"\ndeck = "Transys Highlander"', (9, 1500, 2500, 400)),
        ("a.toml", 'base = "street"\n[deck]\nmodel = "slimcase 10"\nmemory = 800', (10, 800, 2500, 480)),
    ],
)
def test_a_sheet_gives_memory_or_a_stock_deck(tmp_path, file, text, expected):
    (sheet := tmp_path / file).write_text(PERSON + text if file.endswith("txt") else text)
    p = settings_of("datasteal", {"decker": str(sheet)})
    assert (p.decker.mpcp, p.decker.active_memory, p.decker.storage_memory, p.decker.io) == expected
    assert any("has no limit" in each for each in said(p.notes())) == (expected[1] == NONE)


def test_an_export_gives_memory_or_a_stock_deck(tmp_path):
    text = (Path(__file__).parent / "characters" / "brick.json").read_text(encoding="utf-8")
    for old, new, memory in [
        ('"ioSpeed": 200', '"ioSpeed": 200, "activeMemory": 600', 600),
        ("Scuffed deck", "CMT Avatar", 700),
        ("Scuffed deck", "Old deck", NONE),
    ]:
        (file := tmp_path / f"{memory}.json").write_text(json.dumps(json.loads(text.replace(old, new))))
        decker = settings_of("datasteal", {"decker": str(file)}).decker
        assert (decker.active_memory, decker.io) == (memory, 200)


def test_a_ruleset_changes_a_stock_deck_and_the_presets_on_it(tmp_path):
    (rules := tmp_path / "small.toml").write_text('base = "sr3"\n[decks.renraku-kraftwerk-8]\nactive_memory = 300')
    assert settings_of("datasteal", {}, str(rules)).load.memory == 300
    with pytest.raises(simcore.BadInput, match="Unknown stock deck"):
        settings_of("datasteal", {"decker.deck": "toaster"})


def test_the_logs_know_nothing_of_a_sleaze_that_was_never_loaded():
    told = str(simcore.replay("trace-back", {"trail": "run", "decker": "street", "decker.active_memory": 100}))
    assert "No room for Sleaze" in told
    assert set(re.findall(r"Detection Factor (\d+)", told)) == {"4"}
    assert "Detection Factor" in told.partition("Log 1")[2]
