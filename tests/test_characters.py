"""Characters as people have them: typed sheets, Chummer saves and Foundry exports."""

import json
import lzma
import shutil
from pathlib import Path

import pytest
from support import said, settings_of

import simcore
from simcore.both_eras.characters import files
from simcore.cli.main import cli
from simcore.reporting.blocks import Note

SAMPLES = Path(__file__).parent / "characters"
MOTH, BRICK = ((SAMPLES / name).read_text(encoding="utf-8") for name in ("moth.chum5", "brick.json"))
BARE = (
    "computer = 6\nintelligence = 6\nwillpower = 5\nbody = 4\nmpcp = 6\nbod = 4\nevasion = 4\nmasking = 4\nsensor = 4\n"
)
STREET = 'base = "street"\n'
IMPROVED = "<improvements>"


def improved(*parts):
    """The start of a save's improvements, from a kind, a subject and an amount for each."""
    tags = (
        "<improvement><improvementttype>{}</improvementttype><improvedname>{}</improvedname><val>{}</val></improvement>"
    )
    return IMPROVED + (tags * (len(parts) // 3)).format(*parts)


def implant(name, rating, extra=""):
    return f"<cyberware><name>{name}</name><rating>{rating}</rating><extra>{extra}</extra></cyberware>"


@pytest.fixture(autouse=True)
def _at_home(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES, tmp_path / "home"))


def saved(text, name="sheet.toml", encoding="utf-8"):
    Path(name).write_text(text, encoding=encoding)
    return name


def run_of(file, rules=None, **more):
    return settings_of("datasteal", {"decker": file, **more}, rules)


def assert_has(decker, expected):
    found = {name: getattr(decker, name) for name in expected}
    assert {name: "+".join(map(str, own)) if type(own) is tuple else own for name, own in found.items()} == expected


def refusal(file, rules=None):
    with pytest.raises(simcore.BadInput) as caught:
        run_of(file, rules)
    return str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_chummer_save(encoding):
    decker = run_of(saved(MOTH, "own.chum5", encoding)).decker
    assert_has(decker, {"alias": "Moth", "logic": 8, "intuition": 5, "willpower": 6, "charisma": 4, "body": 2})
    assert_has(decker, {"reaction": 3, "edge": 1, "resonance": 0, "analytical_mind": True})
    assert_has(decker, {"hacking": 3 + 1 + 2 + 1, "cybercombat": 1, "computer": 1 + 4, "software": 4, "hardware": 4})
    assert_has(decker, {"device_rating": 2, "attack": 2, "sleaze": 5, "data_processing": 3 + 1, "firewall": 3 + 1})
    assert_has(decker, {"programs": "stealth+armor+browse", "specializations": "hosts"})
    assert "leaves out Hammer" in decker.assumed
    assert decker.idle_by_kind() == {
        "details": ["+2 dice on Software"],
        "programs": ["Baby Monitor"],
        "gear": ["Implanted Deck", "Spare deck"],
        "qualities": ["Codeslinger"],
        "specializations": ["Computer (Matrix Perception)"],
    }


@pytest.mark.parametrize(
    ("old", "new", "read"),
    [
        ("<name>Overclocker", "<name>Allergy", {"data_processing": 3}),
        ("<sleaze>{Rating}+3", "<sleaze>FixedValues(4,6,7)", {"sleaze": 6}),
        ("<firewall>3</firewall>", "<firewall />", {"firewall": 3}),
        ("1</modfirewall>", "1</modfirewall><children><gear><modattack>1</modattack></gear></children>", {"attack": 3}),
        ("Software</improvedname>", "Software</improvedname><addtorating>1</addtorating>", {"software": 6}),
        ("<attack>2", "<attack>6+(1)", {"attack": 7}),
        ("<attack>2", "<attack>(3+(-1))-(-2)", {"attack": 4}),
        ("<attack>2", "<attack>0", {"attack": 0}),
        (IMPROVED, improved("Hardwire", "Cybercombat", 5), {"cybercombat": 5}),
        (IMPROVED, improved("Hardwire", "Hacking", 5), {"hacking": 7}),
        ("<cyberwares>", f"<cyberwares>{implant('Active Hardwires', 6, 'Software')}", {"software": 6}),
        (IMPROVED, improved("Activesoft", "Cybercombat", 5), {"cybercombat": 1}),
        (
            IMPROVED,
            improved("Activesoft", "Cybercombat", 5, "Skillwire", "", 4, "SkillsoftAccess", "", 6),
            {"cybercombat": 4},
        ),
        (
            "</cyberwares>\n  <gears>",
            f"{implant('Skillwires', 6)}{implant('Skilljack', 6)}</cyberwares><gears>"
            "<gear><name>Activesoft</name><rating>5</rating><extra>Cybercombat, Hacked</extra></gear>",
            {"cybercombat": 5},
        ),
    ],
)
def test_a_save_is_worked_out_as_chummer_does(old, new, read):
    assert_has(run_of(saved(MOTH.replace(old, new), "own.chum5")).decker, read)


def test_a_deck_with_other_room_for_programs_is_pointed_out():
    save = saved(MOTH.replace("<attack>", "<programlimit>5</programlimit><attack>"), "own.chum5")
    assert "room for 5 programs" in " ".join(said(run_of(save).notes()))


def test_a_technomancer_from_chummer_leaves_decks_and_programs_unused():
    p = run_of(saved(MOTH.replace("<resenabled>False", "<resenabled>True"), "own.chum5"))
    assert (p.device_rating, p.attributes, any(p.programs)) == (1, (4, 5, 8, 6), False)
    assert all(text in p.decker.idle for text in ("programs: Stealth", "gear: Kitchen-table deck 2"))


def test_a_saves_bonuses_to_monitors_and_a_living_persona():
    bonuses = improved("PhysicalCM", "", 1, "PhysicalCM", "", 1, "StunCM", "", -1, "LivingPersonaSleaze", "+2", 0)
    bonuses += improved("LivingPersonaFirewall", "+{RES}", 0, "LivingPersonaAttack", "", 1).removeprefix(IMPROVED)
    save = MOTH.replace(IMPROVED, bonuses).replace("<modfirewall>", "<matrixcmbonus>2</matrixcmbonus><modfirewall>")
    p = run_of(saved(save, "own.chum5"))
    assert (p.physical_boxes, p.stun_boxes, p.matrix_boxes) == (9 + 2, 11 - 1, 9 + 2)
    assert run_of("own.chum5", **{"rules.monitor_boxes": 10}).physical_boxes == 11 + 2
    p = run_of(saved(save.replace("<resenabled>False", "<resenabled>True"), "own.chum5"))
    assert p.attributes == (4 + 1, 5 + 2, 8, 6 + 1)


def test_sprites_and_echoes_are_not_complex_forms():
    typed = STREET + 'resonance = 5\nsprites = ["Crack 4"]\nechoes = ["Skinlink"]\ncomplex_forms = ["Editor"]'
    more = "<spirits><spirit><name>Crack 4</name></spirit></spirits><metamagics><metamagic><name>Skinlink</name>"
    more += "</metamagic></metamagics><complexforms><complexform><name>Editor</name></complexform></complexforms>"
    for text in (typed, MOTH.replace("<resenabled>False</resenabled>", f"<resenabled>True</resenabled>{more}")):
        told = " ".join(said(run_of(saved(text)).notes()))
        assert "complex forms (Editor); sprites (Crack 4); echoes (Skinlink)" in told


def test_chummers_export_as_json():
    p = run_of("moth.json")
    assert_has(p.decker, {"alias": "Moth", "logic": 8, "intuition": 5, "willpower": 6, "body": 2, "edge": 1})
    assert_has(p.decker, {"hacking": 7, "computer": 5, "software": 4, "hardware": 0, "analytical_mind": True})
    assert_has(p.decker, {"programs": "stealth", "specializations": "hosts", "device_rating": 2})
    assert (p.attributes, p.physical_boxes, p.stun_boxes, p.matrix_boxes) == ((2, 5, 4, 4), 10, 11, 9)
    assert p.decker.idle_by_kind()["details"] == ["+2 dice on Software"]
    export = Path("moth.json").read_text(encoding="utf-8").replace('"technomancer": "False"', '"technomancer": "True"')
    p = run_of(saved(export.replace("Kitchen-table deck", "Living Persona"), "own.json"))
    assert (p.technomancer, p.device_rating, p.attributes) == (True, 2, (2, 5, 4, 4))


def item(name, type, **system):
    return {"name": name, "type": type, "system": {"installed": True, **system}}


PUMP = {"rating": 2, "triggered": True, "attributeMods": {"willpower": 1}}


@pytest.mark.parametrize(
    ("added", "changes", "expected"),
    [
        (item("Lobe", "bioware", rating=3, attributeMods={"intelligence": 1}), {}, {"intelligence": 10, "reaction": 7}),
        (item("Plates", "cyberware", rating=3, attributeMods={"body": 3}), {}, {"body": 8}),
        (item("Pump", "bioware", **PUMP), {}, {"willpower": 4}),
        (item("Pump", "bioware", active=True, **PUMP), {}, {"willpower": 6}),
        (item("Fibres", "cyberware", noReactionBonus=True, attributeMods={"quickness": 4}), {}, {"reaction": 5}),
        (item("Muscle Replacement 4", "cyberware", attributeMods={"quickness": 4}), {}, {"reaction": 5}),
        (item("Muscle Augmentation", "bioware", rating=3, attributeMods={"quickness": 1}), {}, {"reaction": 7}),
        (item("Wired Reflexes", "cyberware", attributeMods={"reaction": 4}), {}, {"reaction": 5}),
        (item("Improved Body", "adept_power", level=2, attributeMods={"body": 1}), {}, {"body": 7}),
        (item("Bonus Point", "quality", attribute="willpower", attributeBonus=1), {}, {"willpower": 5}),
        (item("Bonus Point", "quality", attribute="intelligence", attributeBonus=1), {}, {"intelligence": 7}),
        (item("Rope", "gear"), {"willpower": {"base": 8, "mod": 1}}, {"willpower": 7}),
        (item("Rope", "gear"), {"willpower": {"base": 8}, "chargen": {"inProgress": False}}, {"willpower": 8}),
        (item("Gift", "quality", attribute="willpower", maximumBonus=1), {"willpower": {"base": 8}}, {"willpower": 7}),
        (item("Rope", "gear"), {"race": "human", "karma": {"total": 0}}, {"karma": 1}),
        *(
            (item(name, "cyberware", rating=4), {}, {"math_spu": 4})
            for name in ("SPU: Math", "SPU (Math)", "Math SPU-4")
        ),
        *((item(name, "program", rating=5), {}, {"spoof": 5}) for name in ("Spoof-5", "Spoof 3", "Spoof Utility R5")),
        (item("Attack-6S", "program", rating=6), {}, {"attack": 6, "attack_level": 2}),
        (item("Attack", "program", rating=6, damageLevel="D"), {}, {"attack": 6, "attack_level": 3}),
    ],
)
def test_an_actor_is_worked_out_as_foundry_does(added, changes, expected):
    actor = json.loads(BRICK)
    actor["items"].append(added)
    actor["system"] |= changes
    assert_has(run_of(saved(json.dumps(actor), "own.json")).decker, expected)


def test_a_foundry_export():
    p = run_of("brick.json")
    assert_has(p.decker, {"alias": "Brick", "body": 2 + 3, "intelligence": 6 - 1 + 2, "reaction": (4 + 7) // 2})
    assert_has(p.decker, {"computer": 7, "karma": 2 + 3 - 1, "math_spu": 2, "encephalon": 0, "willpower": 4})
    assert_has(p.decker, {"mpcp": 7, "hardening": 2, "io": 200, "response": 1, "sleaze": 6, "attack": 4, "browse": 3})
    assert (p.persona, p.hacking_pool, p.detection_factor) == ((5, 4, 6, 3), (7 + 7) // 3 + 2, 6)
    assert all(text in p.decker.assumed for text in ("taken as loaded: Browse", "taken as Moderate"))
    assert p.decker.idle_by_kind()["programs"] == ["Mirrors 2"]
    assert p.decker.idle_by_kind()["gear"] == ["uninstalled Encephalon"]
    assert run_of(saved(BRICK.replace('"current"', '"pool"'), "old.json")).decker.karma == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(
            (text, {"attack": 7, "attack_level": 3})
            for text in (
                'attack = "7D"',
                'Attack = "7 (Deadly)"',
                'attack = "7-d"\nattack_level = "Deadly"',
                'programs = "Attack–7D, Medic-4"',
                'utilities = ["Attack-D 7 (245 Mp)", "Attack 3L"]',
                '[Programs]\nattack = "7D"',
                '[[programs]]\nname = "Attack"\nrating = 7\nlevel = "D"',
            )
        ),
        ('[programs.operational]\n"Read/Write" = 3\nSleaze = 2', {"read_write": 3, "sleaze": 2}),
        ('programs = ["Read/Write (Rating 3)", "Sleaze 2 (Optimized)"]', {"read_write": 3, "sleaze": 2}),
        *(
            (f'skills = ["Computer {text}"]', {"computer": 7})
            for text in (
                *("5 (Decking 7)", "5 (Decking +2)", "5 (Decking: 7)", "5 (+2 Decking)", "5 (Decking) +2", "5+2"),
                *("(Decking) 7 (5)", "(Decking) 5 (7)", "(Decking) 7", "/ Decking 5/7", "5 - Decking 7", "5 (7)"),
                *("5 (Decking 7, Hardware 6)", "5 (spec. Decking 7)", "5 (Decking +2) (7)", '(B/R) 3", "Computer 7'),
            )
        ),
        *(
            (f'computer = "{text}"', {"computer": 5})
            for text in ("5 (Programming 7)", "5 (Programming +2)", "(Programming) 7 (5)", "5 Programming 7", "6 (-1)")
        ),
        ('computer = 5\nspecializations = ["Decking +2"]', {"computer": 7}),
        ("[computer]\nrating = 5\nspecialization = 'Decking 7'", {"computer": 7}),
        ('[skills]\nname = "Wren"\ncomputer = 5\nutilities = ["Sleaze 2"]', {"computer": 5, "sleaze": 2}),
        ('body = "3+2"\nprograms = ["Sleaze 2+1", "Attack 5S (Area 2)"]', {"body": 5, "sleaze": 3, "attack": 5}),
        ('mpcp = "9/3/4/5/6"\nhacking_pool = "+2"', {"mpcp": 9, "bod": 3, "sensor": 6, "leads": "hacking_pool=2"}),
        ("[skills]\nDecking = 7\nComputer = 5\nStealth = 2", {"computer": 7}),
        ('intelligence = "6 (8)"\nquickness = 3\nstrength = 2', {"intelligence": 8, "reaction": 5}),
        ('karma = 31\nkarma_pool = 3\ncyberware = "Datajack, Encephalon 2"', {"karma": 3, "encephalon": 2}),
        ('alias = "Wren"\nname = "Ada"\n[deck]\nname = "Own"\n"I/O Speed" = "480 Mp"', {"alias": "Wren", "io": 480}),
    ],
)
def test_a_classic_sheet_as_typed(text, expected):
    assert_has(run_of(saved(STREET + text)).decker, expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'programs = ["Exploit", "Baby Monitor", "Stealth", "Wrapper", "Armor"]',
            {"programs": "exploit+stealth+armor"},
        ),
        ('programs = ["Wrapper"]', {"programs": ""}),
        ('programs = "none"', {"programs": ""}),
        *(
            (f'skills = ["Hacking {text}"]', {"hacking": 7, "specializations": "hosts"})
            for text in (
                *("7 (Hosts +2)", "7 - Hosts +2", "7 Hosts", "7, Hosts", "7 (+2 vs. Hosts)", "7+2 (Hosts)"),
                *("(Hosts) 7 (9)", "(Hosts) 9 (7)", "- Hosts 7", "7 [spec: Hosts]"),
            )
        ),
        ("[hacking]\nrating = 7", {"hacking": 7, "device_rating": 3}),
        ('specializations = ["Computer (Hosts)", "Files +2"]', {"specializations": "files"}),
        ('skills = ["Hacking (Files) 7", "Tracking 2"]', {"hacking": 7, "specializations": "files"}),
        ('skills = "Computer 2 (Hosts 4), Cracking Group 3"', {"computer": 2, "hacking": 3, "specializations": ""}),
        ("[skills]\nelectronics = 2\nsoftware = 4", {"computer": 2, "hardware": 2, "software": 4}),
        ('[attributes]\nLOG = "5 (7)"\nBOD = 6\nagility = 2', {"logic": 7, "body": 6}),
        ('[deck]\nasdf = "1/2/3/4"\nprograms = 3', {"attack": 1, "sleaze": 2, "data_processing": 3, "firewall": 4}),
        ('qualities = ["Analytical Mind", "Insomnia"]\nsim = "Cold-Sim VR"', {"analytical_mind": True, "sim": 1}),
        ("resonance = 5\ndevice_rating = 5\nsleaze = 5", {"resonance": 5}),
    ],
)
def test_a_modern_sheet_as_typed(text, expected):
    assert_has(run_of(saved(STREET + text), "modern").decker, expected)


def test_a_classic_sheet_in_markdown():
    p = run_of("sable.md")
    assert_has(p.decker, {"alias": "Sable", "intelligence": 7, "willpower": 5, "body": 3, "reaction": 5, "karma": 2})
    assert_has(p.decker, {"computer": 8, "math_spu": 2, "mpcp": 8, "hardening": 4, "response": 2, "io": 360})
    assert_has(p.decker, {"attack": 7, "attack_level": 2, "sleaze": 6, "read_write": 5, "browse": 4, "armor": 0})
    assert (p.persona, p.hacking_pool) == ((6, 5, 7, 4), 8)
    assert p.decker.idle_by_kind()["details"] == ["line 29"]
    assert "PSST" not in str(simcore.show_decker("sable.md"))


def test_a_sheet_from_a_spreadsheet():
    decker = run_of(saved("Stat,Value\n" + BARE.replace(" = ", ",").replace("\n", ".0\n"), "own.csv")).decker
    assert_has(decker, {"computer": 6, "willpower": 5, "sensor": 4, "idle": ""})


def test_a_modern_stat_block_in_plain_text():
    p = run_of("kit.txt")
    assert_has(p.decker, {"alias": "Kit", "body": 3, "reaction": 4, "willpower": 5, "logic": 7, "intuition": 6})
    assert_has(p.decker, {"charisma": 2, "edge": 1, "hacking": 6, "hardware": 4, "electronic_warfare": 3, "sim": 1})
    assert_has(p.decker, {"programs": "exploit+stealth", "specializations": "hosts", "analytical_mind": True})
    assert (p.device_rating, p.attributes) == (3, (3, 6, 5, 4))
    assert "PSST" not in str(simcore.show_decker("kit.txt"))


@pytest.mark.parametrize(
    "text",
    [
        '[skills]\ncomputer = 6\nplayer = "PSST, PSST"\ncontacts = ["PSST"]\n[gear]\n"GM notes" = "PSST"',
        'name = "Wren (player: PSST)"\ngear = ["Rope (notes: PSST)", "Notes: PSST", "Player PSST"]',
        'gear = "Rope, Contacts: PSST, PSST"\n[[programs]]\nname = "Spoof"\nrating = 3\ndescription = "PSST"',
        '[unused]\nskills = ["player PSST", "background PSST"]\n[deck.notes]\nPSST = 3',
    ],
)
def test_private_entries_are_never_printed(text):
    assert "PSST" not in str(simcore.show_decker(saved(STREET + text))) + " ".join(said(run_of("sheet.toml").notes()))


def test_a_stat_that_has_slipped_among_the_notes_is_pointed_out():
    assert "skipped with them: Sleaze." in run_of(saved(STREET + '[notes]\nold = "PSST"\nsleaze = 2')).decker.assumed


def test_a_rating_with_a_plus_sign_replaces_the_bases_and_says_so():
    decker = run_of(saved(STREET + 'response = "+1"')).decker
    assert (decker.response, decker.assumed) == (1, "Response +1 is taken as a rating, and not added to the base's.")


def test_a_sheet_built_on_sheets():
    Path("party/own").mkdir(parents=True)
    saved(BARE + 'quickness = 4\nhacking_pool = 7\nname = "Wren"\ngear = ["Rope"]', "party/wren.toml")
    saved("Base: ../wren.toml\nUtilities: Sleaze 5", "party/own/spring.md")
    saved('base = "party/own/spring.md"\nintelligence = 12', "summer.toml")
    p = run_of("summer.toml")
    assert (p.decker.sleaze, p.decker.reaction, p.hacking_pool, p.decker.idle) == (5, 8, 7 + 2, "gear: Rope")

    result = simcore.odds("datasteal", {"decker": "summer.toml"}, metrics="success", trials=200)
    result.save("result.json")
    shutil.rmtree("party")
    again = simcore.load("result.json").rerun()
    again.save("again.json")
    assert again.table.equals(result.table)
    assert simcore.load("again.json").rerun().table.equals(result.table)


def test_a_base_may_be_an_export_or_half_a_sheet():
    p = run_of(saved('base = "moth.chum5"\nsleaze = 7'))
    assert (p.decker.logic, p.attributes) == (8, (2, 7, 4, 4))
    assert run_of(saved('base = "moth.chum5"\nresonance = 3')).attributes == (4, 5, 8, 6)
    saved(BARE.replace("body = 4", ""), "half.toml")
    assert run_of(saved('base = "half.toml"\nbody = 2')).decker.body == 2


def test_bad_bases():
    saved('base = "sheet.toml"', "other.toml")
    assert "sheet.toml is built on other.toml is built on sheet.toml" in refusal(saved('base = "other.toml"'))
    assert "Cannot read gone.toml" in refusal(saved('base = "gone.toml"'))
    saved(STREET + "slease = 3", "other.toml")
    assert "In other.toml: Unknown key 'slease'" in refusal(saved('base = "other.toml"'))
    assert "moth.chum5 is a modern" in refusal(saved('base = "moth.chum5"\nmpcp = 6'))


def test_a_sheet_as_release_0_3_stored_it():
    text = STREET + 'name = "Wren"\nattack = 4\nattack_level = "S"\nhacking_pool = 9\nassumed = ["Mine, PSST."]\n'
    p = run_of(
        saved(text + '[unused]\n"programs" = ["Sleaze 2", "a second Attack 3"]\n"complex forms" = ["A"]', "a.json")
    )
    assert (p.decker.attack, p.decker.sleaze, p.hacking_pool) == (4, 6, 9)
    assert ["PSST" in note.text for note in p.decker.notes()] == [True, False]
    assert not any("PSST" in note.public for note in p.decker.notes())


def test_a_sheets_own_derived_figures_are_used_and_still_follow_the_stats():
    file = saved(BARE + "hacking_pool = 7\ndetection_factor = 2")
    p, smarter = run_of(file), run_of(file, **{"decker.intelligence": 9, "decker.sleaze": 2})
    assert (p.hacking_pool, p.detection_factor, smarter.hacking_pool, smarter.detection_factor) == (7, 2, 8, 3)
    assert p.decker.assumed == "The sheet's Hacking Pool of 7 is used, where the rules work out 4."
    assert run_of(file, hacking_pool=1).hacking_pool == 1


def test_an_answer_names_what_plays_no_part_and_what_is_missing():
    file = saved(BARE + 'karma = 1\nprograms = ["Deception 4", "Sleaze 4", "Read/Write 3", "Medic 4"]')
    told = " ".join(str(simcore.odds("datasteal", {"decker": file, "host.sheaf": "none"}, trials=10)).split())
    assert "lacks a utility that this job calls for: Browse, for Locate File." in told
    assert "playing no part: programs (Medic 4)." in told
    assert "Karma Pool is an assumption" not in told
    assert "Defuse" in str(simcore.show_decker(file, {"host.sheaf": "0 Data Bomb-4 (Files)"}))
    assert "Baby Monitor" in " ".join(said(settings_of("ransack", {"decker": "moth.chum5"}).notes()))
    assert "Hardware, for Jack Out" in str(simcore.show_decker(saved(STREET + "logic = 6\nhardware = 0")))


def test_a_long_list_is_cut_short_but_for_what_names_a_stat():
    gear = [*(f"Box {count}" for count in range(8)), "Booster (+2 Intelligence)"]
    (note,) = run_of(saved(STREET + f"gear = {gear}")).decker.notes()
    assert "Box 5, Booster (+2 Intelligence), and 2 more). 'simcore decker show' lists them all." in note.text
    assert note.public == "On the sheet, but playing no part: gear (9 things)."


def test_a_dice_pool_is_no_skill():
    text = "Base: street\nDice Pools: Combat 7, Hacking 9"
    assert run_of(saved(text, "own.txt"), "2057").hacking_pool == 9
    assert run_of("own.txt", "modern").decker.hacking == 6


def test_every_problem_is_reported_at_once():
    text = BARE.replace("body = 4\n", "").replace("willpower = 5", 'willpower = "high"')
    text += 'attack = 7S\nslease = 3\nbrowse = 9\nresponse = 3\nwibble = 1\nprograms = ["Decript 4", "Spoof", "Bod 3"]'
    first, *lines = refusal(saved(text)).splitlines()
    wanted = ["not valid TOML", "'sleaze'", "'wibble'", "'decrypt'", "'Spoof' needs one rating", "bod is given twice"]
    wanted += ["willpower=high", "body is missing", "Lower Attack and Browse to 6", "Response Increase 1 at most"]
    assert first == f"sheet.toml has {len(wanted)} problems:"
    assert all(text in line for text, line in zip(wanted, lines, strict=True)), lines
    assert len(refusal(saved(BARE + "browse = 9\nresponse = 3")).splitlines()) == 2


def test_a_setting_may_supply_or_mend_what_a_file_has_wrong():
    file = saved(BARE.replace("body = 4", "sleaze = 8"))
    assert run_of(file, **{"decker.body": 3, "decker.mpcp": 8}).decker.body == 3
    assert run_of(saved(BARE.replace("body = 4", "hacking_pool = 7")), **{"decker.body": 3}).hacking_pool == 7
    assert len(run_of("moth.chum5", **{"decker.device_rating": 3}).decker.programs) == 4


@pytest.mark.parametrize(
    ("file", "rules", "message"),
    [
        (
            "moth.chum5",
            "sr3",
            "moth.chum5 is a modern (SR5) character, but sr3 is a classic ruleset. Use --rules modern",
        ),
        ("brick.json", "modern", "brick.json is a classic (SR2 or SR3) character, but modern is a modern ruleset"),
        ("sheet.toml", "modern", "Use --rules 2057"),
    ],
)
def test_a_character_of_the_other_era(file, rules, message):
    saved(BARE)
    assert message in refusal(file, rules)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MOTH[:900], "not a whole Chummer save"),
        ('<!DOCTYPE character [<!ENTITY a "aa">]><character>&a;</character>', "declares a document type"),
        ("<html></html>", "no Chummer save"),
        (MOTH.replace("Cyberdecks", "Commlinks"), "no cyberdeck"),
        (MOTH.replace("newskills", "skills"), "save it again"),
        (MOTH.replace("{Rating}+3", "{Rating}*3"), "is not understood"),
        (MOTH.replace(">SR5<", ">SR4<"), "character for SR4"),
        ("<character>" + "<a/>" * files.MOST_TAGS, "the limit"),
        (BRICK[:200], "not valid JSON"),
        (f"```json\n{BRICK}```", "other text before an export"),
        ('{"characters": {"character": [{}, {}]}}', "holds 2 characters"),
        ('{"system": {"attributes": {}}}', "not an actor of Foundry's sr2e"),
        (BRICK.replace('"base": 6', '"base": "six"'), "not laid out as"),
        (BRICK.replace('"mpcp": 7', '"mpcp": 0').replace('"mpcp": 3', '"mpcp": 0'), "no cyberdeck"),
        (STREET + "#" * 1_000_000, "larger than the limit"),
        (STREET + f"gear = {list(range(3000))}", "more than 2,000 things"),
        (STREET + "[programs]\nsleaze = -1", "out of range"),
        ("\n", "is empty"),
        (STREET + 'computer = "6.5"', "needs one rating"),
        (STREET + 'logic = 6\nhacking = "6 (8)"', "needs one rating"),
        (STREET + 'computer = "6-1"', "needs one rating"),
        (STREET + 'computer = "5+1 (8)"', "needs one rating"),
        (STREET + 'decking = "+2"', "no Computer rating to add to"),
        (STREET + 'body = "4 (6 in armor)"', "not a whole number"),
        (STREET + "body = 4\nbody = 5", "gives body twice"),
        ("Base: street\nSlease 4", "Did you mean 'sleaze'"),
        ("Base: street\nSleaze 4 at night", "not a whole number"),
        ("Base: street\nSleaze 4\n## Spare deck\nSleaze 3", "sleaze is given twice"),
        ("Orange-7/12/14/11/13/12\n4 Probe-6", "Nothing in it reads as"),
        (STREET + 'attack = "7X"', "'x' in 'Attack 7X' is not understood"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_files(text, message):
    assert message in refusal(saved(text, "character.txt"))


@pytest.mark.parametrize("name", ["big.chum5", "big.chum5lz", "brick.json", "sheet.toml"])
def test_what_is_stored_runs_again_and_holds_nothing_private(name):
    Path("big.chum5lz").write_bytes(lzma.compress(MOTH.encode(), lzma.FORMAT_ALONE))
    saved(MOTH.replace("PICTURE", "PSST" * 1_000_000), "big.chum5")
    saved(STREET + 'hacking_pool = 9\nplayer = "PSST"\ngear = [{ name = "Rope", notes = "PSST" }]\n[notes]\na = "PSST"')
    result = simcore.odds("datasteal", {"decker": name}, metrics="success", trials=200)
    stored = result.save("result.json").read_text(encoding="utf-8")
    Path(name).unlink()
    again = simcore.load("result.json").rerun()
    assert "PSST" not in stored
    assert len(stored) < 100_000
    assert again.table.equals(result.table)
    told = [block.discreet().text for block in result.blocks() if isinstance(block, Note)]
    assert told == [block.text for block in again.blocks() if isinstance(block, Note)]
    assert again.blocks()[0] == result.blocks()[0]


def test_a_large_save_is_parsed_once_and_again_when_it_changes(monkeypatch):
    parsed, parse = [], files._xml
    monkeypatch.setattr(files, "_xml", lambda *given: parsed.append(1) or parse(*given))
    text = MOTH.replace("PICTURE", "A" * 100_000)
    run_of(saved(text, "big.chum5"), **{"decker.logic": "1..12"})
    assert len(parsed) == 1
    assert run_of(saved(text.replace(">8<", ">10<"), "big.chum5")).decker.logic == 10


def test_the_command_shows_derived_values(capsys):
    cli.main(["decker", "show", "brick.json"], standalone_mode=False)
    assert "Hacking Pool 6, Detection Factor 6, Initiative 7+2D6" in capsys.readouterr().out
    cli.main(["decker", "show", "moth.chum5", "--format", "json"], standalone_mode=False)
    card = json.loads(capsys.readouterr().out)
    assert (card["dice pools"]["Hack on the Fly"], card["derived"]["Initiative"]) == (8 + 7 + 2 + 2, "9+4D6")


@pytest.mark.parametrize(
    ("marked", "plain", "rules"),
    [
        ("| Skills | Hacking 3<br>Computer 2 |", "| Skills | Hacking 3, Computer 2 |", "modern"),
        ("| Programs | Exploit<br/>Stealth |", "| Programs | Exploit, Stealth |", "modern"),
        ("Willpower&nbsp;3", "Willpower 3", "2057"),
        ("Body 2<br />\nWillpower 3", "Body 2\nWillpower 3", "2057"),
    ],
)
def test_a_sheet_from_a_wiki_may_have_line_breaks_and_entities(marked, plain, rules):
    def card(text):
        Path("wiki.md").write_text(f"Base: pro\n{text}\n")
        return str(simcore.show_decker("wiki.md", rules=rules))

    assert card(marked) == card(plain)


def test_a_rating_of_0_may_be_written_as_a_table():
    Path("soft.toml").write_text('base = "pro"\nhardening = { rating = 0 }')
    assert settings_of("datasteal", {"decker": "soft.toml"}).decker.hardening == 0


def test_a_null_character_in_a_base_is_refused_in_words():
    Path("odd.toml").write_text(r'base = "a\u0000b.toml"')
    with pytest.raises(simcore.BadInput, match="null character"):
        simcore.show_decker("odd.toml")
    with pytest.raises(simcore.BadInput, match="null character"):
        simcore.show_variant("odd.toml")
