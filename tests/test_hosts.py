"""Hosts as people type them, and as simcore rolls them."""

import json
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cli, estimates

import simcore

SAMPLES = sorted(Path(__file__).with_name("hosts").iterdir())
CLINIC = {"color": "green", "security": 5, "access": 9, "control": 10, "index": 8, "files": 11, "slave": 9}
CLINIC["sheaf"] = [
    {"tally": 5, "events": ["Probe-4"]},
    {"tally": 10, "events": ["Tar Baby-5", "Passive Alert"]},
    {"tally": 16, "events": ["Killer-6", "Active Alert"]},
    {"tally": 21, "events": ["Shutdown"]},
]
STATS = "Red-9/12/13/14/15/16\n"


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")])
def test_every_form_in_every_encoding(tmp_path, sample, encoding, line_end):
    copy = tmp_path / "host, final.txt"
    copy.write_bytes(sample.read_text(encoding="utf-8").replace("\n", line_end).encode(encoding))
    assert simcore.show_host(copy).as_dict() == CLINIC


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Tar Pit-7 (Browse)", "Tar Pit-7 (Browse)"),
        ("tarbaby (Read/Write) 4", "Tar Baby-4 (Read/Write)"),
        ("Ripper (Evasion)-6", "Ripper-6 (Evasion)"),
        ("Mark-Rip-9", "Mark Rip-9 (Masking)"),
        ("Crippler (Bod) 5", "Crippler-5 (Bod)"),
        ("Acid-8 (Armor, Shifting)", "Acid-8 (Bod, Armor, Shift)"),
        ("Trace-7 with trap Blaster-4", "Trace-7 with trap Blaster-4"),
        ("Trap Probe-8 (Killer-6)", "Probe-8 with trap Killer-6"),
        ("Construct-8 (Killer-9, Probe-6)", "Construct-8 (Killer-9, Probe-6)"),
        ("Party IC (Killer-6 (Armor), Sparky-5)", "Party IC (Killer-6 (Armor), Sparky-5)"),
        ("Non-Lethal Black-8", "Non-Lethal Black IC-8"),
        ("Black ICE 8 (non-lethal)", "Non-Lethal Black IC-8"),
        ("Psychotropic Black IC-8 (Judas)", "Psychotropic Black IC-8"),
        ("Expert Blaster-9/Defense +1", "Blaster-9 (Expert Defense +1)"),
        ("Cascading Killer-4", "Killer-4 (Cascading)"),
        ("Scramble-7 attached to files", "Scramble-7 (Files)"),
        ("Data Bomb-6 on the slave subsystem", "Data Bomb-6 (Slave)"),
        ("Trace & Burn 5", "Trace and Burn-5"),
        ("Security Decker (equal)", "Security Decker (Equal)"),
    ],
)
def test_events_are_read_and_played(typed, read):
    host = f"{STATS}0 {typed}"
    assert simcore.show_host(host).sheaf == [{"tally": 0, "events": [read]}]
    assert simcore.replay("datasteal", {"host": host, "decker": "elite"}).metrics["ic_met"] >= 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (STATS + "\n4 Kiler-6", "line 3: Unknown IC or event 'kiler'. Did you mean 'killer'"),
        (STATS + "4 Killer", "line 2: 'killer' needs one rating"),
        (STATS + "4 Killer-6 (double damage)", "line 2: Unknown option"),
        (STATS + "4 Killer-6 Probe-5", "line 2: Unknown IC or event"),
        (STATS + "4 Trap Probe-6", "line 2: .* A trap hides one program"),
        (STATS + "4 Construct-6 (Killer-5", "line 2: The brackets"),
        (STATS + "4-7 Probe-5", "line 2: .* two numbers"),
        (STATS + "4 Probe-5\nGuards arrive", "line 3: Unknown IC or event"),
        (STATS + "4 Passive Alert (Killer-6 too)", "line 2: .* inside a remark"),
        (STATS + "4 Active Alert (Security Decker)", "line 2: .* inside a remark"),
        (STATS + "4 Passive Alert (+2 to all) Killer 8 (Armor)", "line 2"),
        (STATS + "19 Active Alert, 1 Security Decker", "line 2: .* comes after step 19"),
        (STATS + "Step 1: Probe-6\nStep 2: Killer-6", "numbers its steps"),
        (STATS + STATS, "line 2: The color is given twice"),
        ("Red-9/12/13/14/15/16/17\n", "line 1: There are more than five"),
        ("Red-9/12/13/14/15\n4 Probe-5", "gives no slave"),
        ("Red-99/12/13/14/15/16\n", "line 1: The security rating 99 is out of range"),
        (STATS + "".join(f"{step} Probe-5\n" for step in range(1, 99)), "line 42: .* 40 trigger steps"),
        (STATS + "4 Probe-5\n" * 99, "line 62: .* 60 programs"),
    ],
)
def test_what_is_not_understood_names_its_line(tmp_path, text, message):
    (tmp_path / "host.txt").write_text(text)
    with pytest.raises(simcore.BadInput, match=message):
        simcore.show_host(tmp_path / "host.txt")


@pytest.mark.parametrize(
    "text",
    [
        STATS + "| 11 | Killer-8 | Passive Alert |",
        STATS + "11 Passive Alert: Killer-8",
        STATS + "11 Killer-8 / Passive Alert\n# 12 Blaster-8\n// 2 deckers died here",
        STATS + "11\nKiller-8\nPassive Alert",
        "Security | Access | Index | Control | Files | Slave\nRed-9 | 12 | 14 | 13 | 15 | 16\n11,Killer-8,Passive",
    ],
)
def test_more_ways_to_type_a_step(text):
    assert simcore.show_host(text).as_dict() == simcore.show_host(STATS + "11 Killer-8, Passive Alert").as_dict()


def test_a_guard_with_no_tally_is_there_from_the_start():
    sheaf = simcore.show_host(STATS + "9 Shutdown\nScramble-7 attached to files").sheaf
    assert sheaf[0] == {"tally": 0, "events": ["Scramble-7 (Files)"]}


PIECES = ["Killer", "Probe", "Trap ", " with trap ", "Construct", "Party IC", "Expert ", "Offense +2", "Passive Alert"]
PIECES += [*"()-,/+;|·#:\n\t é²٣", " and ", "6", "0", "999999999999", "Red-9", "Access", "Sheaf", "Security Decker"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.sampled_from(["", STATS, STATS + "4 "]))
def test_any_text_is_refused_or_gives_a_card_that_reads_back(text, start):
    with suppress(simcore.BadInput):
        card = simcore.show_host(start + text + "\n")
        try:
            again = simcore.show_host(str(card))
        except simcore.BadInput as error:
            raise AssertionError(str(card)) from error
        assert again.as_dict() == card.as_dict()


@pytest.mark.parametrize("rules", ["2057", "sr3"])
@pytest.mark.parametrize(("color", "gaps"), [("blue", {5, 6, 7}), ("red", {2, 3, 4})])
def test_rolled_hosts_follow_the_tables_and_read_back(rules, color, gaps):
    seen, ratings = Counter(), set()
    for seed in range(25):
        card = simcore.roll_host(color, "easy", rules=rules, seed=seed)
        assert simcore.show_host(str(card), rules=rules).as_dict() == card.as_dict()
        seen.update(b - a for a, b in pairwise([0, *(step["tally"] for step in card.sheaf if step["tally"])]))
        events = [event for step in card.sheaf for event in step["events"] if "Alert" in event or event == "Shutdown"]
        assert events == ["Passive Alert", "Active Alert", "Shutdown"]
        ratings |= {("security", card.host.security), *(("subsystem", rating) for rating in card.host.ratings)}
    assert set(seen) == gaps
    assert all(abs(count - seen.total() / 3) < 5 * (seen.total() * 2 / 9) ** 0.5 for count in seen.values())
    assert ratings == {("security", n) for n in (4, 5, 6)} | {("subsystem", n) for n in (8, 9, 10)}


def test_the_commands(tmp_path):
    (tmp_path / "mine.txt").write_text(cli("host", "roll", "--color", "Orange", "--difficulty", "average").stdout)
    assert json.loads(cli("host", "show", tmp_path / "mine.txt", "--format", "json").stdout)["color"] == "orange"
    assert cli("host", "show", tmp_path / "gone.txt").returncode == 2


def test_a_file_serves_single_tests_too():
    assert estimates("tally", {"host": SAMPLES[0]}) == estimates("tally", {"host": "Green-5/9/10/8/11/9"})
