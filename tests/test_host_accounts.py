"""Nothing in a host's text is lost without a word, and what was understood can be written out and read back."""

import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import generated_hosts
import pytest
from generated_hosts import PRIVATE
from support import said

import simcore
from simcore.classic.readers import hosts as classic
from simcore.engine import Lookup
from simcore.house_rules.rulesets import load_ruleset
from simcore.modern.readers import hosts as modern
from simcore.request.question import check_question
from simcore.saved import migrating

STATS = "Red-9/12/13/14/15/16\n"
SEEDS = 300
ERAS = {"sr3": (classic, generated_hosts.classic), "modern": (modern, generated_hosts.modern)}
LOOKUPS = {rules: Lookup(load_ruleset(rules)) for rules in ERAS}
PIECES = {
    "sr3": "\n0 ,\n1 ,\n2 ,\n5 ,\n9 ,nothing,Scramble-4,Worm-3 on Slave,Access IC-5,Construct,Construct-7,Killer-6 x2,"
    "Superior Security Decker,Tar Pit-5 (Read/Write),Trace & Burn 4,Acid-4 (Expert Defense +1),Passive Alert,Shutdown,"
    " and ,; ,\n,\n\n,\nSheaf: none,\nShutdown Tally: 9,\nPaydata ,\n1.5 Mp , (SK), lamps dim ,Party IC ,\nAlways on: ",
    "modern": "\nIC: ,\nIC: none,Patrol,Killer,Black IC,Tar Baby, and ,; ,\n,\nFirewall 7,\nDP 6,\nASDF 5/6/7/8,"
    "\nSpider: Moss,\n40 Mp ,\nPaydata , (runs silent),\nSlaved devices: , data bomb, encrypted (Rating 3),\nTurn 1: ",
}
each_era = pytest.mark.parametrize("rules", ERAS)


def understood(host):
    return {name: value for name, value in host.items() if name not in ("name", "skipped")}


@each_era
def test_every_layout_is_read(rules):
    for seed in range(50):
        text, card, _ = ERAS[rules][1](Random(seed), plants=False)
        assert simcore.show_host(text).as_dict() == card, text


def without(card, planted):
    """IC that is planted where IC may stand is rightly read."""
    if "ic" in card:
        return card | {"ic": [each for each in card["ic"] if each.lower() != planted]}
    if all(each.lower().startswith(planted) for each in card.get("paydata", "").split("; ")):
        card = {name: own for name, own in card.items() if name != "paydata"}
    is_planted = re.compile(rf"(?i)(^| with trap ){planted}.*")
    steps = [
        step | {"events": [*filter(None, (is_planted.sub("", each) for each in step["events"]))]}
        for step in card["sheaf"]
    ]
    return card | {"sheaf": [step for step in steps if step["events"]]}


@each_era
def test_whatever_is_planted_reaches_the_card_or_is_named_or_is_refused(rules):
    read = 0
    for seed in range(SEEDS):
        text, card, planted = ERAS[rules][1](Random(seed))
        planted = planted.lower().removesuffix(" ic")
        with suppress(simcore.BadInput):
            shown = simcore.show_host(text, rules=rules)
            assert without(shown.as_dict(), planted) == card, text
            assert planted in " ".join([str(shown.as_dict()), *said(shown.host.notes())]).lower(), text
            read += 1
    assert read > SEEDS / 3  # Refusing everything would pass otherwise.


def test_a_sheaf_is_never_rolled_when_its_steps_are_hidden():
    for seed in range(200):
        random = Random(seed)
        mark = random.choice(["# {}", "// {}", "#{}", "<!-- {} -->", "## {}", "Then {}", "Notes: {}", "Old sheaf # {}"])
        step = random.choice(generated_hosts.STEPS[:3]).format(
            tally=random.randint(1, 30), event=random.choice([*generated_hosts.CLASSIC_IC, "Shutdown"]).format(5)
        )
        with suppress(simcore.BadInput):
            assert not simcore.show_host(text := STATS + mark.format(step)).host.sheaf.rolled, text


@cache
def hosts_that_are_read(rules):
    (reader, generate), pieces = ERAS[rules], PIECES[rules].split(",")
    start = STATS if reader is classic else "Rating 5\n"
    texts = [generate(Random(seed)).text for seed in range(150)]
    texts += [start + "".join(Random(seed).choices(pieces, k=1 + seed % 7)) for seed in range(2500)]
    readings = [reader.host_reading(text, LOOKUPS[rules]) for text in texts]
    sound = [each.values for each in readings if each.values and all(line.status != "in doubt" for line in each.lines)]
    return list({repr(understood(each)): each for each in sound}.values())


@each_era
def test_a_host_that_is_written_out_reads_back_the_same(rules):
    reader, hosts = ERAS[rules][0], hosts_that_are_read(rules)
    assert len(hosts) > 150
    for host in hosts:
        lines, one_line = reader.written(host), reader.written(host, one_line=True)
        assert not re.search(r"[\n,;+]", re.sub(r"\([^()]*\)", "", one_line))
        for text in (lines, one_line):
            again = reader.read_host(text, LOOKUPS[rules])
            assert understood(again) == understood(host), text
            assert PRIVATE not in text
            assert not again["skipped"], text


@each_era
def test_a_card_and_a_line_read_back_as_settings(rules):
    reader, hosts = ERAS[rules][0], hosts_that_are_read(rules)[::12]
    for host in hosts:
        card = simcore.show_host(host["name"] + "\n", rules=rules)
        again = simcore.show_host(str(card), rules=rules)
        assert (again.as_dict(), again.host.not_played) == (card.as_dict(), card.host.not_played), card
        line = reader.written(host, one_line=True)
        swept = check_question("datasteal", {"host": f"{line},easy+{line}"}, rules, None).sweeps[0]
        assert [[each.name for each in cell.hosts()] for cell in swept.cells] == [[line], ["easy", line]]


def test_a_sheaf_that_is_written_out_reads_back_the_same():
    texts = [host["name"].removeprefix(STATS.strip()) for host in hosts_that_are_read("sr3")]
    sheaves = []
    for text in (*texts, "Rolled", "NONE", f"9 Killer-6 {PRIVATE}; 12 Active Alert (SK) # {PRIVATE}\n4 Probe-5"):
        with suppress(simcore.BadInput):
            sheaves.append(classic.read_sheaf(text, LOOKUPS["sr3"]))
    assert len(sheaves) > 50
    assert sheaves[-1]["written"] == "4 Probe-5 · 9 Killer-6 · 12 Active Alert · Not played: Knowbot"
    for sheaf in sheaves:
        again = classic.read_sheaf(sheaf["written"], LOOKUPS["sr3"])
        assert understood(again) == understood(sheaf), sheaf["name"]


@pytest.mark.parametrize(
    ("typed", "not_played"),
    [
        ("@4 Probe-5\nPaydata: none", []),
        ("@4 Probe-5 (a knowbot wakes)", ["Knowbot"]),
        ("SK Prime Annex\n@4 Probe-5", []),
        ("Guard host (runs silent)\nRating 6", ["running silent"]),
        ("Rating 6\nSpiders: one contractor, by phone", ["spider"]),
        ("Rating 6\nDecker on call: Moss (Rating 4)", ["spider"]),
        ("Rating 6\nSpiders: none", []),
        ("Rating 6\nThe ledger is encrypted (Rating 5), and has a data bomb", ["file protection", "data bomb"]),
        ("Rating 6\nThe yard is protected by dogs", []),
    ],
)
def test_what_is_not_played_is_named_beside_the_answer(typed, not_played):
    host = simcore.show_host(typed.replace("@", STATS)).host
    assert host.not_played.splitlines() == not_played
    assert all(each in next(host.notes()).text for each in not_played)
    if "@" in typed:
        assert [(each.name, each.step) for each in host.sheaf.programs] == [("Probe", 1)]


@pytest.mark.parametrize(
    ("start", "prose", "mention"),
    [
        (STATS + "4 Probe-5", "In the lobby a killer waits", "Killer"),
        (STATS + "4 Probe-5", "Add 2 to each rating by night", "2, Rating"),
        (STATS + "4 Probe-5", "# 12 Blaster-8", "12, Blaster-8"),
        (STATS + "4 Probe-5", "3 crates of ledgers", "3"),
        (STATS + "4 Probe-5", "9 Party IC-7 (Killer-4, Acid-3)", "Rating 7"),
        ("Rating 5\nIC: Killer", "TRACK WAITS OUTSIDE", "Track"),
        ("Rating 5\nIC: Killer", "the owner turns on track", "Track"),
        ("Rating 5\nIC: Patrol", "Turn 6: Track", "6"),
    ],
)
def test_a_mention_is_named_however_much_prose_comes_first(start, prose, mention):
    text = "Lamps dim\n" * 9 + f"{start}\n\n{prose}"
    assert next(simcore.show_host(text).host.notes()).text.endswith(f"It mentions {mention}.")


def test_each_line_has_its_account():
    text = f"Kiosk\n{STATS}\nTally|IC\n4|Probe-5 hums\n8|Kiler-6\n# later\n12|Shutdown\n\n40 Mp (Worm-3)"
    reading = classic.host_reading(text, LOOKUPS["sr3"])
    assert [line[:3] for line in reading.lines] == [
        (1, "skipped", "It is prose."),
        (2, "read", ""),
        (4, "read", ""),
        (5, "read", "Some of it is prose."),
        (6, "in doubt", "Unknown IC or event 'kiler'. Did you mean 'killer'?"),
        (7, "skipped", "It is a remark."),
        (8, "read", ""),
        (10, "read", ""),
    ]
    assert json.loads(json.dumps(reading.lines))[3][3] == "hums"
    with pytest.raises(
        simcore.BadInput, match=r"^host, line 6: Unknown IC or event 'kiler'\. Did you mean 'killer'\?$"
    ):
        reading.checked()


@pytest.mark.parametrize(
    ("rules", "text", "written"),
    [
        ("sr3", f"A Blaster ate him.\n{STATS}4 Probe-5 (starts a passive alert)", f"{STATS}4 Probe-5\n"),
        ("modern", "Rating 5\nIC: Killer\nIt may send Sparky", "Rating 5\nIC: Killer\n"),
    ],
)
def test_old_text_gives_its_host_without_what_is_in_doubt(rules, text, written):
    with pytest.raises(simcore.BadInput):
        simcore.show_host(text)
    files = {Path("host.txt"): text, Path("other.txt"): "A letter"}
    assert migrating.understood({}, files, Path()).files == files | {Path("host.txt"): written}


@pytest.mark.parametrize(
    ("rules", "settings"),
    [
        ("sr3", {"host": f"{PRIVATE}: Red-9/12/13/14/15/16; 4 Active Alert (SK)"}),
        ("sr3", {"host.sheaf": f"4 Active Alert (SK of {PRIVATE})"}),
        ("modern", {"host": f"{PRIVATE} host (runs silent): Rating 5"}),
    ],
)
def test_a_note_has_a_public_form_without_the_authors_words(rules, settings):
    notes = [
        each for each in check_question("datasteal", settings, rules, None).sweeps[0].notes if PRIVATE in each.text
    ]
    assert notes
    assert all(each.public and PRIVATE not in each.public for each in notes)


def test_a_stored_host_may_be_too_long_for_the_name_of_a_file(tmp_path):
    typed = "Rating 6 # " + "語" * 100
    assert typed in migrating.understood({"settings": {"host": typed}}, {}, tmp_path).values
