"""Hosts as people type them, and as simcore rolls them."""

import json
import re
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from itertools import count, pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cli, estimates, said, settings_of

import simcore
from simcore.request.question import check_question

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
    paydata = {"paydata": "45 Mp; 120 Mp worth 3000 nuyen"} if sample.name == "page.md" else {}
    assert simcore.show_host(copy).as_dict() == CLINIC | paydata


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
        ("Inferior Security Deckers", "Security Decker (Inferior)"),
        ("Ripper (bind-rip)-5", "Ripper-5 (Evasion)"),
        ("Masking-Crippler-4", "Crippler-4 (Masking)"),
        ("Scrambler-7 attached to Slave Nodes", "Scramble-7 (Slave)"),
        ("Tar Pit-7 (Spoof Utilities)", "Tar Pit-7 (Spoof)"),
        ("Trap Trace-6/Killer-8", "Trace-6 with trap Killer-8"),
        ("Trace (6) (Trap (Blaster (R5) (Armor)))", "Trace-6 with trap Blaster-5 (Armor)"),
        ("Killer-6, Expert Defense (+1)", "Killer-6 (Expert Defense +1)"),
        ("Black IC-8 (Judas)", "Psychotropic Black IC-8"),
        ("Black IC (Cerebropathic)-7", "Cerebropathic Black IC-7"),
        ("Construct (Armored), Killer-6, Trace-5", "Construct (Armor) (Killer-6, Trace-5)"),
        ("Construct-7\n  Killer-6\n  Trace-5", "Construct-7 (Killer-6, Trace-5)"),
        ("Construct (Killer-6/Trace-5)", "Construct (Killer-6, Trace-5)"),
        ("Construct-7", "Construct-7 (parts rolled)"),
        ("Construct", "Construct (parts rolled)"),
        ("Trap: Trace 9 -- Blaster 7", "Trace-9 with trap Blaster-7"),
        ("Mask Ripper 4", "Ripper-4 (Masking)"),
        ("Party IC, Killer-6, Sparky-5, Probe-4", "Party IC (Killer-6, Sparky-5, Probe-4)"),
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
        (STATS + "4 Probe-5\nKiler-6", "line 3: Unknown IC or event"),
        (STATS + "4 Probe-5\nPasive Alert", "line 3: .* Did you mean 'passive-alert'"),
        (STATS + "4 Probe-5/Killer-6", "line 2: .* a choice"),
        (STATS + "4 Construct-9, Killer-6", "line 2: .* one part, or wake beside it"),
        (STATS + "4 Party IC, Killer-6", "line 2: .* two or more members"),
        (STATS + "9 Shutdown\nShutdown Tally: 12", "line 3: .* at odds"),
        (STATS + "Host Rating: 8", "line 2: .* given twice"),
        ("Crimson\nAccess 9, Control 9\n4 Probe (Rating 5)", "gives no color"),
        ("Red-9\n4 Probe-5", "gives no subsystem ratings"),
        ("Rating 5\nIC: Patrol, Kiler", "line 2: Unknown IC 'kiler'. Did you mean 'killer'"),
        ("Rating 5\nIC: Bloodhound", "line 2: .* not modelled"),
        ("Rating 5\nIC: Killer-7", "line 2: IC has its host's rating"),
        ("Rating 5\nIC: Killer, Track, Killer", "line 2: .* listed twice"),
        ("Rating 5\nIC: Killer (x2)", "line 2: .* listed twice"),
        ("Rating 5\nFirewall +3, Attack +1", "line 2: .* would be skipped"),
        ("Rating 5\nMoss says it has patrol, then killer", "line 2: .* would be skipped"),
        ("Rating 5\nIC|Attack\nKiller|10", "line 3: .* would be skipped"),
        (STATS + "Step|Event\n1|Probe-6\n2|Killer-6", "numbers its steps"),
        ("Rating 5\nRating 6", "line 2: .* given twice"),
        ("Rating 5 (8/5/6)", "fewer than four attributes"),
        ("Attack 8, Firewall 7", "gives no rating"),
        ("Rating 5\nSpider:\nAttack 6, Sleaze 5", "line 3: .* may be the spider's"),
        ("Rating 5\nIC: Killer\n8/7/6/5 (FDSA)", "line 3: .* another order"),
        ("Rating 5\nIC: Killer\nProcedures: Most days no IC is running.", "line 3: .* patrol=false"),
        ("Rating 5\nIC: Patrol, Killer\nProcedures: Patrol only launches after an alarm.", "line 3: .* patrol=false"),
        ("Rating 5\nIC: Killer, Track\nKiller is off at night", "line 3: .* would be skipped"),
        ("Rating 5\nIC: Killer\nAlways on: Track", "line 3: .* would be skipped"),
        ("Rating 5\nIC|Qty\nKiller|2", "line 3: .* listed twice"),
        ("A reef. It is Rating 4, and launches Marker IC.", "line 1: .* a line of their own"),
        (STATS + "4 Bouncer-7, host becomes Orange-7", "line 2: .* A Bouncer is not modelled"),
        (STATS + "Two security deckers watch it.\n3 Trace-6", "line 2: .* A defender needs a step"),
        ("The ledger is 40 Mp, and a Scramble-5 sits on it.\n" + STATS, "line 1: 'Scramble-5' would be skipped"),
        (STATS + "4 Probe-5\n\nPaydata guarded by Killer-6", "line 4: 'Killer-6' would be skipped"),
        (STATS + "Usual IC: Probe, Killer\n4 Probe-5", "line 2: 'Killer' would be skipped"),
        (STATS + "Usual IC: Probe-6\n4 Probe-5", "line 2: 'Probe-6' would be skipped"),
        (STATS + "4 Killer-6 (Killer-8)", "line 2: .* A trap hides one program"),
        (STATS + "4 2x Killer-6 x3", "line 2: .* two counts"),
        (STATS + "Tally,IC,Rating,Batch\n4,Killer,6,3", "line 3: The number under 'Batch'"),
        (STATS + "#,IC,Tally\n1,Probe-6,2\n3,Killer-6,4\n2,Acid-6,8", "line 5: .* may count its IC"),
        (STATS + "Tally|IC|Count\n4|Probe-5, Killer-6|2", "line 3: .* several programs"),
        (STATS + "Tally,IC,Rating\n4,Old Guard Dog,6\n8,Probe,5", "line 3: Unknown IC"),
        (STATS + "Tally,IC,Rating\n#REF!,Killer,6\n8,Probe,5", "line 3: .* would be skipped"),
        (STATS + "# 4 Probe-5", "line 2: .* Sheaf: rolled"),
        (STATS + "<!-- 4 Probe-5 -->", "line 2: .* Sheaf: rolled"),
        (STATS + "Scramble-5\nAt night, tally 4 wakes something", "line 3: .* Sheaf: rolled"),
        (STATS + "4 Sonde\n9 Alarm", "line 2: These lines look like steps"),
        ("Rating 5\nIC: Killer\nWhen pressed it sends Black IC", "line 3: .* would be skipped"),
        ("Rating 5\nIC: Killer, Track\nSecurity Procedures: first Track, then Killer", "line 3: .* order launched"),
        ("Rating 5\nFirewall rises to 9 at night", "line 2: .* would be skipped"),
        ("Rating 5\nIC: Killer (only at night)", "line 2: 'only' would be skipped"),
        ("Rating 5\nIC: Killer (last), Track", "line 2: 'last' would be skipped"),
        ("Rating 5\nIC: Killer\nPatrol: none", "line 3: 'none' would be skipped"),
        ("Rating 5\nIC: Killer (turn 2), Track (turn 1)", "line 2: .* order launched"),
        ("Rating 5\nTurn|IC\n2|Killer\n1|Track", "line 4: .* order launched"),
        ("Rating 5\nIC: Killer,\nHellhound", "line 3: Unknown IC"),
        ("Rating 5\nNot installed:\nKiller, Track", "line 3: 'Not' would be skipped"),
        ("Rating 5\nIC: Killer, Track\nSecurity Procedures: never launches Killer", "line 3: .* would be skipped"),
        ("Rating 5\nIC: Killer\nData: 3", "'Data: 3' may be no attribute"),
        ("Rating 5\nIt has no IC", "line 2: .* IC: none"),
        ("Rating 5\nAttack 5 (7), Firewall 8", "line 2: .* given twice"),
        *(
            (f"Rating 5\nIC: Killer\nA barn\n{words}", "line 4: .* would be skipped")
            for words in (
                *("it also has a sparky", "backup: track", "track", "later acid and track", "it launches track"),
                *("FW is 9", "By day: A5 S6 D7 F8", "A5 S6 D7 F8+2"),
            )
        ),
        (STATS + "Lamps\n" * 5000, "limit of 5,000 lines"),
        (STATS + "4 " + "(" * 6000, "line 2: .* limit of 5,000 characters"),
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


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Kiosk\nWorm-4 on Files\n@3 Probe-5", "0 Worm-4; 3 Probe-5"),
        ("## Scramble 7 (Slave)\nKiosk\n@3 Probe-5", "0 Scramble-7 (Slave); 3 Probe-5"),
        ("@Scramble-7 (Access), Worm-4\n3 Probe-5", "0 Scramble-7 (Access), Worm-4; 3 Probe-5"),
        ("@3 Probe-5\n\nData Bomb-4 (Slave)\nWorm-4", "0 Data Bomb-4 (Slave), Worm-4; 3 Probe-5"),
        ("@3 Probe-5\n\n- Data Bomb-4 (Slave)", "0 Data Bomb-4 (Slave); 3 Probe-5"),
        ("@3 Probe-5\n## Always on\nWorm-4", "0 Worm-4; 3 Probe-5"),
        ("3 Probe-5\n@Worm-4", "0 Worm-4; 3 Probe-5"),
        ("@9 Shutdown\nWorm-4", "0 Worm-4; 9 Shutdown"),
        ("@9 Shutdown\nScramble-7 attached to files", "0 Scramble-7 (Files); 9 Shutdown"),
        ("@3 Probe-5\n9 Shutdown\n\n0 Killer-4", "0 Killer-4; 3 Probe-5; 9 Shutdown"),
        # These carry on the step above them.
        ("@3 Probe-5\n  Worm-4", "3 Probe-5, Worm-4"),
        ("@3 Probe-5,\nWorm-4", "3 Probe-5, Worm-4"),
        ("@| 3 | Probe-5 |\n| | Worm-4 |", "3 Probe-5, Worm-4"),
        ("@3 Probe-5\nWorm-4\n9 Shutdown", "3 Probe-5, Worm-4; 9 Shutdown"),
        ("@3 Probe-5\n  Scramble-7 attached to files", "3 Probe-5, Scramble-7 (Files)"),
        ("@3\nScramble-7 attached to files\nPassive Alert", "3 Scramble-7 (Files), Passive Alert"),
        ("@\n3\n\nProbe-5\n\nPassive Alert\n\n9\n\nShutdown", "3 Probe-5, Passive Alert; 9 Shutdown"),
        ("@3 Probe-5\n  # a remark\n  Passive Alert", "3 Probe-5, Passive Alert"),
        ("@Always loaded: Probe-5, Worm-4\n3 Killer-4", "0 Probe-5, Worm-4; 3 Killer-4"),
        ("@Shutdown Tally: 9\n3 Probe-5", "3 Probe-5; 9 Shutdown"),
        ("@3 Construct-7\n3 Killer-4\n3 Probe-5", "3 Construct-7 (parts rolled), Killer-4, Probe-5"),
        # A number and prose is a step only among the steps.
        ("@2 A bell rings\n3 Probe-5\n5 Lamps dim\n9 Killer-4\n45 Mp of payroll", "2; 3 Probe-5; 5; 9 Killer-4"),
        ("@3 Probe-5\n\n12 crates of ledgers\n\n1. Bribe the clerk\n2. Run", "3 Probe-5"),
        # One sheaf, out of order.
        ("@9 Shutdown\n6 Killer-4\n3 Probe-5", "3 Probe-5; 6 Killer-4; 9 Shutdown"),
        ("@3 Probe-5\n7 Passive\n6 Killer-4\n9 Shutdown", "3 Probe-5; 6 Killer-4; 7 Passive; 9 Shutdown"),
        ("@3 Trap Probe-5\n(Killer-4)", "3 Probe-5 with trap Killer-4"),
        ("@3 Probe-5 \u00d72\n6 2x Killer-4", "3 Probe-5, Probe-5; 6 Killer-4, Killer-4"),
        ("@3 Party IC (Killer-4 x2)", "3 Party IC (Killer-4, Killer-4)"),
        ("@Tally|Alert|IC\n3|Passive|Probe-5\n6|Passive|Killer-4", "3 Probe-5, Passive Alert; 6 Killer-4"),
        ("@Tally|IC|Rating|Options\n3|Black IC|5|non-lethal", "3 Non-Lethal Black IC-5"),
        ("@Step  IC  Step  IC\n3  Probe-5  9  Acid-4\n6  Killer-4", "3 Probe-5; 6 Killer-4; 9 Acid-4"),
        ("@Step|Tally|IC\n1|3|Probe-5\n2||Killer-4", "3 Probe-5, Killer-4"),
        ("@Host|Tally|IC|Qty\nPier|3|Probe-5|2\nPier|6|Shutdown|1", "3 Probe-5, Probe-5; 6 Shutdown"),
        ("@Tally|What wakes|Level\n3|Probe|5", "3 Probe-5"),
        ("@3 Probe-5 (Passive Alert)", "3 Probe-5, Passive Alert"),
        ("Red (9/12/13/14/15/16): 3 Probe-5 · 6 Killer-4", "3 Probe-5; 6 Killer-4"),
        ("@3 Trace-5 (Killer-4)", "3 Trace-5 with trap Killer-4"),
        ("@Usual IC: Probe, Trace\n3 Probe-5\n6 Trace-5", "3 Probe-5; 6 Trace-5"),
        ("@3 Probe-5\n6 Trace-5\n\nIC: Trace-5, Probe-5", "3 Probe-5; 6 Trace-5"),
        *(
            (f"@Tally,IC,Rating,{title}\n3,Probe,5,1\n6,Killer,4,2", "3 Probe-5; 6 Killer-4, Killer-4")
            for title in ("No.", "#", "Number", "Num", "Nr", "Amount")
        ),
        ("@Step|#|IC\n3|2|Probe-5", "3 Probe-5, Probe-5"),
        ("@No.|Tally|IC\n1|3|Probe-5\n2|6|Killer-4", "3 Probe-5; 6 Killer-4"),
        # These only look like remarks.
        ("@#1 - Tally 3: Probe-5\n#2 - Tally 6: Killer-4", "3 Probe-5; 6 Killer-4"),
        ("@# Tally 3: Probe-5\n# Trigger 6: Killer-4\n9 Shutdown", "3 Probe-5; 6 Killer-4; 9 Shutdown"),
        ("@3 Probe-5 // 6 Killer-4 (a wolf)", "3 Probe-5; 6 Killer-4"),
        ("Red-9/12/13/14/15/16 // 3 Probe-5 // 6 Killer-4 // 9 Shutdown", "3 Probe-5; 6 Killer-4; 9 Shutdown"),
        # Remarks that add nothing.
        ("@Tally 3: Probe-5\n# Tally 6: Killer-4", "3 Probe-5"),
        ("@3 Probe-5 // 3 Probe-7", "3 Probe-5"),
        ("@3 Probe-5 // 6 Killer-4 was too much", "3 Probe-5"),
        ("@3 Probe-5 (barely visible)", "3 Probe-5"),
        ("@# 3 Probe-5\nSheaf: rolled", ""),
        ("@3 Probe-5\n<!-- dropped:\n6 Killer-4 -->", "3 Probe-5"),
        ("@3 Probe-5, a two-headed spider\n\n100,000 nuyen for the lot", "3 Probe-5"),
        ("@3 Probe-5 #6 Killer-4", "3 Probe-5"),
        ("@3 Passive Alert (+2 to all subsystems, the decker is not told)", "3 Passive Alert"),
        ("@3 Trace-5 (begins a trace)\n9 Shutdown (deckers are dumped)", "3 Trace-5; 9 Shutdown"),
    ],
)
def test_each_event_is_placed_where_it_was_meant(typed, meant):
    """The @ stands for the stat line."""
    assert simcore.show_host(typed.replace("@", STATS)).sheaf == simcore.show_host(STATS + meant).sheaf


@pytest.mark.parametrize(
    ("typed", "line", "message"),
    [
        *(
            (f"Kiosk\n{codes}/12/13/14/15/16", 2, "two security codes")
            for codes in (
                *("Orange or Red-9", "Orange/Red-9", "Orange / Red-9", "Orange-Red-9", "Orange to Red-9"),
                *("Orange-7 or Red-9", "Orange 7, Red 9", "Kiosk: Orange (by day) or Red-9", "Red-7/Red-9"),
            )
        ),
        ("Red-7 or 9/12/13/14/15/16\n", 1, "not a stat line"),
        ("Red-7/9/12/13/14/15/16\n", 1, "more than five"),
        ("7/8/9/10/11/12\n@", 1, "not a stat line"),
        ("@Security Value 7", 2, "given twice"),
        ("@Files: 7", 2, "given twice"),
        ("@Access/Index/Control/Files/Slave", 2, "another order"),
        *(
            (text, line, "would be skipped")
            for words in (
                *("Killer-6", "Killer 6 at the gate", "Tarbaby (Browse) 4", "Kiosk (Scramble-5 on Files)"),
                *("Kiosk [Scramble]", "Data Bomb on the files", "Kiosk, with Black IC", "Guarded by a Probe"),
                *("Kiosk, always on Passive Alert", "Shuts down at 19", "A security decker is on call"),
                *("Security Value 7 by day", "Files 17 at night", "Kiosk (Access: 7)", "Orange-7 by day"),
            )
            for text, line in ((f"Notes\n{words}\n@", 2), (f"{words}: @", 1), (f"@3 Probe-5\n## {words}", 3))
        ),
        ("3 Killer\n@", 1, "speaks of a sheaf"),
        ("3 Killer\n@6 Probe-5", 1, "would be skipped"),
        ("@Sheaf (Scramble-5 on Files): 3 Probe-5", 2, "would be skipped"),
        ("@Sheaf (Scramble-5 on Files)\n3 Probe-5", 2, "would be skipped"),
        ("@3 Passive Alert (Active Alert at 9)", 2, "inside a remark"),
        ("@3 Active Alert (shutdown follows)", 2, "inside a remark"),
        ("@3 Active Alert (two deckers arrive)", 2, "inside a remark"),
        ("@3 Passive Alert (Files 17)", 2, "inside a remark"),
        ("@3 Probe-5 (starts a passive alert)", 2, "inside a remark"),
        ("@3 Probe-5 (begins with a killer)", 2, "inside a remark"),
        *(
            (f"@3 {step}", 2, "would be skipped")
            for step in (
                *(
                    "Killer steps out",
                    "Two Killer-6",
                    "Probe-5 or Killer-6",
                    "Killer-6 and a second Killer",
                    "Pavlov-6",
                ),
                *("Killer-6 twice", "Killer-6 in dented armor", "Scramble-5 protects the slave controls", "More IC"),
                *(
                    "Passive Alert ends",
                    "Passive Alert, then Active",
                    "A decker logs on",
                    "Probe-5 hums. It shuts down",
                ),
            )
        ),
        *((f"@3 {step}", 2, "Unknown") for step in ("Kiler", "Kiler 6", "Gray IC", "Killer-6 Armr", "Dragon-8 roars")),
        *(
            (f"@3 Probe-5\n\n{prose}", 4, "would be skipped")
            for prose in (
                *("The vault is watched by a Probe", "Staff fear the tar baby"),
                *("Files rises to 17 at night", "At night the host is Orange"),
                *("Corporate deckers drop by", "It is always on alert"),
            )
        ),
        *(
            (f"@3 {step}", 2, "would be skipped")
            for step in (
                *("Killer-1D6", "Killer-6, two of them", "Killer-6 every turn", "Killer-6 (only at night)"),
                *("Killer-6 at 8", "Killer-6, then killer 8", "Killer-6, Probe-5, all armored", "Trace-6, then dump"),
                *("Black IC-6, stun damage", "Same again", "A sysop logs on", "Host goes offline"),
            )
        ),
        *(
            (f"@3 Crippler-5\n{words}", 3, "would be skipped")
            for words in (
                *("Target: Evasion", "It is armored", "  and so is armored", "Shutdown (20)", "All its IC is armored"),
                *("The slave subsystem is rated 18", "Always|Probe-6"),
            )
        ),
        ("@Roll 1D6:\n1-2: Probe-5\n3-4: Killer-6", 3, "may be no step"),
        ("@Day:\n4 Probe-6\nNight:\n4 Killer-6", 5, "may be no step"),
        ("@4 Killer-5\n\nPaydata\n10 Scramble-6", 5, "may be no step"),
        ("@Tally|Event\n4|Killer-5\n\nPaydata|Guard\n45|Scramble-6", 6, "may be no step"),
        ("@4 Probe-5, Armored\nKiller-6", 3, "may be this program's"),
        ("@~~3 Probe-5~~\n6 Killer-4", 2, "struck out"),
        ("@3 <s>Probe-5</s>", 2, "struck out"),
        ("@3 No passive alert", 2, "denies it"),
        ("@3 Killer-6 (Expert Offense -2)", 2, "Offense or Defense"),
        ("@3 Data Bomb-6 (Active Alert)", 2, "inside a program's brackets"),
        ("@3 Probe-6 (passive)", 2, "inside a program's brackets"),
        ("@3, 6 Probe-5", 2, "two numbers"),
        ("@1: Probe-5\n2: Killer-4", 2, "numbers its steps"),
        ("@+4 Probe-5\n+5 Killer-4", 2, "their gaps"),
        ("@3\n6\nProbe-5\nKiller-4", 2, "no event under it"),
        ("@3 Probe-5\n**Passive Alert**\n6 Killer-4", 3, "has no tally"),
        ("@3 Probe-5\nPassive Alert:\n6 Passive Alert", 3, "has no tally"),
        ("@Tally|Day|Night\n3|Probe-5|Killer-4", 3, "a choice"),
        ("@Tally|IC|Page\n3|Probe|12", 3, "would be skipped"),
        ("@Tally|IC|Alert\n3|Probe-5|Yes", 3, "would be skipped"),
        ("@Same trigger table as the lobby", 2, "none is given"),
        ("Red-9/12/-/14/-/16\n", 1, "would be skipped"),
        ("Red-9/12/13/14/-/16\n", 1, "not a stat line"),
        ("Red-9/12/13/14/15/16 (+2 at night)\n", 1, "not a stat line"),
        ("Red-9\nAccess 12 (14)\nIndex 14, Files 15, Slave 16", 2, "given twice"),
        ("Host|Access|Control|Index|Files|Slave\nRed-9|12|13|14|15|16\nNight|14|15|16|17|18", 3, "given twice"),
        ("@3 Probe-5 at door #2, Passive Alert", 2, "would be skipped"),
        ("@3 Probe-5\n-- Passive Alert --\n6 Killer-4", 3, "has no tally"),
        ("@3 Probe-5\n\nThe Killer IC looks like a wolf", 4, "would be skipped"),
        ("@She says it runs probe, then killer", 2, "would be skipped"),
        ("@Tally|Event|Notes\n3|Probe-5|at night a Killer-6", 3, "would be skipped"),
        ("@3 Probe-5\nAccess IC", 3, "needs one rating"),
        ("@3 Probe-5\n\nKiller-6", 4, "in no step"),
        ("@3 Probe-5\n\nPassive Alert\n6 Killer-4", 4, "in no step"),
        ("@3 Probe-5\n\nWorm-4\n6 Killer-4", 4, "in no step"),
        ("@3 Probe-5\nWorm-4", 3, "in no step"),
        ("@3 Probe-5\nAccess 7", 3, "in no step"),
        ("@3 Probe-5\nWorm-4 attached to files\nPassive Alert", 4, "in no step"),
        ("3 Probe-5\n@Killer-6", 3, "in no step"),
        ("@3 Probe-5\n9 Killer-4\n3 Trace-5", 4, "start again"),
        ("@3 Probe-5\n9 Killer-4\n4 Trace-5\n8 Acid-4", 4, "start again"),
        ("@3 Probe-5\n9 Shutdown\n4 Trace-5", 4, "start again"),
        ("@3 Probe-5\n9 Killer-4\n\n## At night\n4 Trace-5", 6, "start again"),
    ],
)
def test_no_defender_alert_or_rating_is_lost(typed, line, message):
    with pytest.raises(simcore.BadInput, match=f"line {line}: .*{message}"):
        simcore.show_host(typed.replace("@", STATS))


@pytest.mark.parametrize(
    "title",
    [
        *("Killer Whale Research", "The Black Vault", "Black Ice Lounge", "Deep Blue", "Green and Pleasant Land"),
        *("Red Alert Security", "Mission Control 2", "Public Access 9", "Worm Farm", "Trace Elements, 2057"),
        *("The Shutdown Bar", "5 Killer Whales", "Kiosk, a Red-9 host", "Marker Street (floor 3)", "12/05/2057"),
        "~~~ Kiosk ~~~",
    ],
)
def test_a_title_is_only_a_title(title):
    plain = simcore.show_host(STATS + "3 Probe-5").as_dict()
    for typed in (f"{title}\n@3 Probe-5", f"{title} - @3 Probe-5", f"@## Notes on {title}\n3 Probe-5"):
        assert simcore.show_host(typed.replace("@", STATS)).as_dict() == plain


@pytest.mark.parametrize(
    "heading",
    [
        "Host | Security | Access | Index | Control | Files | Slave\n",
        "Access/Index/Control/File/Slave: ",
        "AICFS\n",
        "aicfs: ",
        "Kiosk (AICFS): ",
        "Order of ratings: A/I/C/F/S\n",
    ],
)
def test_a_heading_gives_the_order_of_the_ratings(heading):
    assert simcore.show_host(f"{heading}Red-9/12/14/13/15/16").as_dict() == simcore.show_host(STATS).as_dict()


@pytest.mark.parametrize(
    "typed",
    [
        '@{| class="wikitable"\n! Step !! IC\n|-\n| 4 || [[Probe IC|Probe]]-6\n|-\n| 9 || Passive, Killer-7\n|}',
        "[code]@[*]4 Probe&ndash;6\n[*]9 [b]Killer-7[/b], Alert: Passive[/code]",
        '@Trigger,Event,Rating,Notes\n4,Probe,6,"a gull, grey"\n9,Killer,7,\n,Passive Alert,,',
        "@Step;Tally;IC;IC rating;Alert\n1;4;Probe;6;none\n2;9;Killer;7;Passive",
        "@#\tEvent\tTally\n1\tProbe-6\t4\n2\tKiller-7\t9\n3\tPassive Alert\t",
        "@^ Tally ^ Alert ^ Type ^ IC ^\n| 4-8 | - | Reactive White | Probe-6 |\n| 9+ | Passive | White | Killer-7 |",
        "@Tally   Event     Tally   Event\n4       Probe-6   9       Killer-7, Passive Alert",
        "@Tally,IC,Rating,Alert\n4.0,Probe,6.0,\n9.0,Killer,7.0,Passive",
        "@4,Probe,6\n9,Killer,7,Passive",
        "@Step 1 (Tally 4): Probe-6\nStep 2 (Tally 9): Killer-7 -> Passive Alert",
        "@o Security Tally 4: Probe-6\n▪ At a tally of 9, Killer-7 and Passive Alert",
        "@Tally 0-3: nothing\nTally 4-8: Probe-6\n9 points: Killer-7, Passive Alert",
        "@At 4 successes: Probe-6\n9 successes: Killer-7, Passive Alert",
        "@[4] Probe-6\n[9] Killer-7\nPassive Alert: 9",
        "@sheaf:\n- tally: 4\n  event: Probe-6\n- tally: 9\n  event: Killer-7, Passive Alert",
        "@No Alert\n4 Probe-6\nPassive Alert\n9 Killer-7, Passive Alert",
        "@  4 Probe-6\nPassive Alert\n  9 Killer-7, Passive Alert",
        "Pier #9: @4 Probe-6\n9 Passive Alert, Killer-7\n\nThe Killer IC looks like a stevedore.",
    ],
)
def test_tables_and_markup_give_the_same_sheaf(typed):
    meant = simcore.show_host(STATS + "4 Probe-6\n9 Killer-7, Passive Alert")
    assert simcore.show_host(typed.replace("@", STATS)).as_dict() == meant.as_dict()


PIECES = ["Killer", "Probe", "Trap ", " with trap ", "Construct", "Party IC", "Expert ", "Offense +2", "Passive Alert"]
PIECES += [*"()-,/+;|·#:\n\t é²٣", " and ", "6", "0", "999999999999", "Red-9", "Access", "Sheaf", "Security Decker"]
PIECES += [" lamps dim ", "Construct-7", "Killer-6", " (Armor)", "Rating 5", "IC: ", "Firewall", "Tar Baby", "Patrol"]
PIECES += ["Tally|IC|Rating\n", "Step,Event,Step,Event\n", "Turn;IC\n", '"', "\0", " x2", "No Alert"]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES), max_size=12).map("".join),
    st.sampled_from(["", STATS, STATS + "4 ", "Rating 5\n"]),
)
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


def test_a_remark_in_a_sheaf_ends_with_its_line():
    typed = settings_of("run", {"host.sheaf": "4 Probe-6 # weak\n# later:\n8 Killer-6"}).host.sheaf
    assert [step.tally for step in typed.steps] == [0, 4, 8]
    assert [program.name for program in typed.programs] == ["Probe", "Killer"]


@pytest.mark.parametrize(
    "typed",
    [
        "Red-9/12/13/14",
        "Files matter most here, ahead of access, control, index and slave.\nRed-9/12/13/14/14/14",
        "Red-9\n14 Slave, 14 Files, 14 Index, 13 Control, 12 Access",
        "Slave;Files;Index;Control;Access;Security Value;Security Code;Host\n14;14;14;13;12;9;Red;Killer Whale Labs",
        "Sec: Red (9), Acc 12, Ctrl 13, Idx 14, Files 14, Slv 14",
        "Security Level:;Red;;\nValue:;9;;\nACIFS:;12/13/14/14/14",
        "Red-9\n|Access|12|A gate|\nControl 13 - a throne\nIndex Subsystem: 14\nFiles 14: shelves\nSlave 14",
        "Red-9 (behind a noodle bar)\n12/13/14/14/14",
        "code: red\nsecurity_value: 9\nratings: {files: 14, slave: 14, access: 12, control: 13, index: 14}",
        "Red-9/12/13/14/14/14. It keeps the books.\nHost Rating: 9\nAccess: 12\nTreat it as a Red-9 host.",
        "Security\nIndex\nFiles\nSlave\nAccess\nControl\nRed-9\n14\n14\n14\n12\n13",
    ],
)
def test_more_ways_to_give_the_ratings(typed):
    assert simcore.show_host(typed + "\n").as_dict() == simcore.show_host("Red-9/12/13/14/14/14").as_dict()


def test_prose_is_listed_on_the_card_and_beside_the_answer_but_not_saved(tmp_path):
    (path := tmp_path / "kiosk.txt").write_text(f"{STATS}3 Probe-5 sniffs about.\n\nThe owner hides a debt.")
    assert str(simcore.show_host(path)).endswith("line 2: sniffs about\n# Skipped on line 4: The owner hides a debt")
    answer = simcore.odds("tally", {"host": path}, trials=100)
    assert "“sniffs about”, “The owner hides a debt”" in " ".join(repr(answer).split())
    assert "debt" not in answer.save(tmp_path / "saved.json").read_text()


def test_every_line_that_is_refused_is_reported_at_once():
    with pytest.raises(simcore.BadInput) as refusal:
        simcore.show_host(f"{STATS}3 Kiler-6\n6 Probe-5\n9 Killer\n\nThey say that a Sparky lives here")
    assert re.findall(r"line (\d)", str(refusal.value)) == ["2", "4", "6"]


def test_a_stored_page_runs_again_whatever_its_prose_names(tmp_path):
    """Release 0.1.0 stored a host file whole, and took any line above the ratings for a title."""
    (path := tmp_path / "kiosk.txt").write_text(STATS)
    answer = simcore.odds("tally", {"host": path}, trials=100)
    record = json.loads(answer.save(tmp_path / "new.json").read_text())
    files, record["recipe"]["version"] = record["recipe"]["files"], "0.1.0"
    record["recipe"]["files"] = {name: f"The ~~late~~ owner lost a deck to a Blaster.\n{files[name]}" for name in files}
    (tmp_path / "old.json").write_text(json.dumps(record))
    assert list(simcore.load(tmp_path / "old.json").rerun().table["estimate"]) == list(answer.table["estimate"])


NAMES = {"Tar Baby": "Tar Baby", "tar-pit": "Tar Pit", "PROBE": "Probe", "Black ICE": "Black IC", "killer ic": "Killer"}
OPTIONS = {"Armoured": "Armor", "shifting": "Shift", "Expert Offense +2": "Expert Offense +2"}
FORMS = (
    "{name}-{rating} ({option})",
    "{option} {name} {rating}",
    "{name} [{option}] ({rating})",
    "{name}–{rating}/{option}",
)
ROWS = "{} {}", "| {} | {} |", "- **Step {}:** {}", "{:03}\t{}", "{}\n{}"
PROSE = "", " drifts out of the fog", ". Somewhere a dog barks", " (it wears a paper mask)"
programs = st.tuples(*map(st.sampled_from, (list(NAMES), range(1, 13), list(OPTIONS), FORMS)))
steps = st.tuples(st.lists(programs, min_size=1, max_size=3), st.sampled_from(PROSE))


@settings(max_examples=50)
@given(st.lists(steps, min_size=1, max_size=4), st.sampled_from(ROWS), st.sampled_from([", ", " and ", " + "]))
def test_a_sheaf_is_the_same_however_it_is_written(sheaf, row, joint):
    lines, meant = [], []
    for tally, (own, prose) in zip(count(4, 4), sheaf, strict=False):
        typed = (form.format(name=name, rating=rating, option=option) for name, rating, option, form in own)
        lines.append(row.format(tally, joint.join(typed) + prose))
        events = [f"{NAMES[name]}-{rating} ({OPTIONS[option]})" for name, rating, option, _ in own]
        meant.append({"tally": tally, "events": events})
    card = simcore.show_host(STATS + "\n".join(lines))
    assert card.sheaf == simcore.show_host(str(card)).sheaf == meant
    assert len(card.skipped) == sum(bool(prose) for _, prose in sheaf)


@pytest.mark.parametrize(
    "typed",
    [
        "Fish market\nRating 4, Attack 5, Sleaze 4, Data Processing 7, Firewall 6\nIC: Patrol, Tar Baby, Black",
        "Fish market (Rating 4)\nASDF: 5/4/7/6\nInstalled IC:\n1. Patrol IC\n2. Tar Baby\n3. Black IC (a shark)",
        "| Host | Rating | FW | DP | Sleaze | Attack |\n|-|-|\n| Market | 4 | 6 | 7 | 4 | 5 |\nPatrol, tarbaby, black",
        "Rating 4\n6 Firewall\n7 Data Processing\n4 Sleaze\n5 Attack\nIC\tPatrol • Tar Baby • Black",
        'Name,Rating,Attack,Sleaze,DP,Firewall,IC\nMarket,4,5,4,7,6,"Patrol, Tar Baby, Black"',
        "Stall #4, Rating 4 (5/4/7/6)\nTurn|IC|Notes\nAlways|Patrol IC|A cat\n1|Tar Baby|\n2|Black IC|A shark (white)",
        "It has a Rating 4 host with Attack 5, Sleaze 4, DP 7 and Firewall 6.\nRunning IC: Patrol\n"
        "Reserve IC (8 dice [5]):\nTurn 1: Tar Baby\nBlack IC - a shark\n\nThe Patrol IC looks like a cat.\n"
        "Slaved devices: scales (Rating 2)",
        "Rating 4 (5/4/7/6)\nIC in launch order: Patrol\nOn alert: Tar Baby, Black",
        "Rating 4 (5/4/7/6)\nIC response:\n1st turn: Patrol\n2nd turn: Tar Baby\n3rd turn: Black IC",
        "Type|Rating|Attack|Sleaze|DP|Firewall|IC Tray|\n-|-|\nData|4|5|4|7|6|Patrol, Tar Baby, Black",
        "Type\tRating\tAttack\tSleaze\tDP\tFirewall\nData\t4\t5\t4\t7\t6\nIC Tray: Patrol, Tar Baby, Black",
        "Type Rating Firewall Attack Sleaze DP\nData 4 6 5 4 7\nIC in this order: Patrol, Tar Baby, Black",
        "Host Rating: 4\nFirewall Attack Sleaze DP\n6 5 4 7\nAlways on: Patrol IC\nTurn 1: Tar Baby\nTurn 2: Black",
        "Market host (R4)\nFDSA: 6/7/4/5\nAlways running: Patrol\nWhen alerted: Tar Baby, Black",
        "Data host, Rating 4 // Attack 5 // Sleaze 4 // DP 7 // Firewall 6\nIC: Patrol // Tar Baby // Black",
        "rating: 4\nattributes: {firewall: 6, attack: 5, sleaze: 4, data_processing: 7}\nic: [patrol, tar_baby, black]",
        "Rating Attack Sleaze Data Proc. Firewall\n4 5 4 7 6\nIC: Patrol, Tar Baby and Black\nSpiders: none\n"
        "Security Procedures: Patrol IC never sleeps. The host answers an alarm with\nTar Baby and then Black IC.",
    ],
)
def test_a_modern_block_is_the_host_that_settings_would_give(tmp_path, typed):
    (path := tmp_path / "market.txt").write_text(typed)
    given = {"rating": 4, "attack": 5, "sleaze": 4, "data_processing": 7, "firewall": 6}
    card = simcore.show_host(path)
    assert card.as_dict() == given | {"ic": ["Patrol", "Tar Baby", "Black"]}
    assert (
        simcore.show_host(
            simcore.odds("datasteal", {"host": path}, rules="modern", trials=10).recipe.files.popitem()[1]
        ).as_dict()
        == card.as_dict()
    )
    ways = path, {name: given[name] for name in given if name != "sleaze"} | {"ic": "tar-baby+black"}
    read, set_out = (simcore.replay("datasteal", {"host": host}, rules="modern") for host in ways)
    assert read.metrics == set_out.metrics


@pytest.mark.parametrize(
    ("typed", "meant"), [("Crash\nRating 5", "Rating 5"), ("Rating 5\nIC:\nNone", "Rating 5, IC: none")]
)
def test_a_word_alone_is_a_list_of_ic_only_in_its_place(typed, meant):
    assert simcore.show_host(typed).as_dict() == simcore.show_host(meant + "\n").as_dict()


def test_what_a_modern_block_leaves_open_is_said():
    notes = said(check_question("datasteal", {"host": "Rating 2\nIC: Killer, Track"}, "modern", None).sweeps[0].notes)
    assert [any(words in note for note in notes) for words in ("no Patrol", "never launches Track")] == [True, True]


@pytest.mark.parametrize(("typed", "rules"), [(STATS, "modern"), ("Rating 5\nIC: Patrol", "sr3")])
def test_a_host_of_the_other_era_is_told_where_it_belongs(typed, rules):
    with pytest.raises(simcore.BadInput, match="--rules"):
        simcore.show_host(typed, rules=rules)


def test_rolled_modern_hosts_follow_the_book_and_read_back():
    hosts = [simcore.roll_host(rating=5, seed=seed) for seed in range(12)]
    for card in hosts:
        rating, *attributes, ic = card.as_dict().values()
        assert (rating, sorted(attributes), ic[0], len(set(ic))) == (5, [5, 6, 7, 8], "Patrol", 5)
        assert simcore.show_host(str(card)).as_dict() == card.as_dict()
    assert len({card.host.firewall for card in hosts}) > 1
    assert simcore.roll_host(difficulty="hard", rules="modern").host.rating == 10
    with pytest.raises(simcore.BadInput, match="no colour"):
        simcore.roll_host("red", rules="modern")


@pytest.mark.parametrize("tally", [0, 5])
def test_access_ic_may_be_the_first_step(tally):
    card = simcore.show_host(f"{STATS}{tally} Access IC-5\n9 Killer-7\n")
    assert simcore.show_host(str(card)).as_dict() == card.as_dict()


def test_presets_need_no_parser():
    code = "import sys, simcore; simcore.show_host('hard'); assert 'lark' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
