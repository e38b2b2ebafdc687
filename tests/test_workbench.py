"""The workbench through its protocol: forms from the declarations, files that lose nothing, and its guards."""

import json
import re
import shlex
import tomllib
from base64 import b64decode
from collections import Counter
from contextlib import closing
from http.client import HTTPConnection
from io import BytesIO
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from browser import serving
from hypothesis import given
from hypothesis import strategies as st
from page import Page, Refused
from support import estimates

import simcore
from simcore.analyses.catalog import analyses
from simcore.analyses.odds.request import Odds
from simcore.engine.declare.eras import era_folders
from simcore.engine.declare.fields import Choice
from simcore.engine.declare.names import rules_of
from simcore.engine.declare.records import is_a
from simcore.reporting.setting_text import ruling_text
from simcore.request.catalog import scenarios
from simcore.support.progress import Observer
from simcore.workbench import protocol
from simcore.workbench.address import Address
from simcore.workbench.asking import views
from simcore.workbench.editors import rules as rules_editor
from simcore.workbench.editors import toml_files
from simcore.workbench.folder import Folder
from simcore.workbench.shelf import Item, items_in
from simcore.workbench.situation import Situation

SR3 = "#/odds/datasteal?decker=street&host=average&rules=sr3&trials=500"
VAULT = "The vault\nOrange-8/11/15/13/13/15\n4 Probe-6  # the doorman\n9 Killer-6\n"
BY_HAND = """# Ours, since the winter game.
base = "sr3"  # not 2057

[rulings]
Ties = "host"  # as Mara plays it

[[when]]  # decay
moment = "turn-ends"
set = { tally = "tally - 1" }
"""
every_scenario = pytest.mark.parametrize("scenario", scenarios(), ids=lambda each: f"{each.name}-{each.default_rules}")


@pytest.fixture
def page(tmp_path):
    (tmp_path / "work").mkdir()
    return Page(tmp_path / "work", SR3)


def success(page, settings, rules="sr3"):
    settings = {name: page.folder.root / each if "." in str(each) else each for name, each in settings.items()}
    return estimates("datasteal", settings, rules=rules, metrics="success", trials=500)["success"]


@every_scenario
def test_every_scenario_has_a_form_in_plain_words_and_the_answer_of_odds(scenario, tmp_path):
    page = Page(tmp_path, f"#/odds/{scenario.name}?rules={scenario.default_rules}&trials=200")
    shown = page.shown()
    odds = simcore.odds(scenario.name, rules=scenario.default_rules, trials=200)
    assert re.findall(r"\d[\d.,]*", shown["answer"]["text"]) == re.findall(r"\d[\d.,]*", odds.blocks()[0].text)
    controls = shown["controls"].values()
    assert 0 < sum(each["first"] for each in controls) <= 6
    names = Counter((each["group"], each["label"]) for each in controls)
    assert [name for name, count in names.items() if count > 1 or re.search(r"_|\w\.\w", name[1])] == []

    # A control that is given the value that it shows changes nothing.
    page.address = str(
        Address.of(page.address).changed({each["key"]: each["value"] for each in controls if each["first"]})
    )
    assert (
        page.shown()["answer"]["figures"]["rows"][0]["cells"][0]["text"]
        == (shown["answer"]["figures"]["rows"][0]["cells"][0]["text"])
    )


@pytest.mark.parametrize("view", [each["name"] for each in views.views()])
def test_every_view_opens_on_a_real_question(view, tmp_path):
    page = Page(tmp_path, "#/odds/system-test?rules=sr3&trials=300")
    if view in ("handout", "shop"):
        page.address = "#/odds/datasteal?rules=modern&trials=300"
    page.edit("open_view", view=view)
    shown = page.shown()
    assert "error" not in shown
    assert all("error" not in shown[name] and shown[name]["is_final"] for name in shown["cards"])
    assert shlex.split(shown["answer"]["command"])[1] == {"rulings": "sensitivity"}.get(
        view, view if view in analyses() else "odds"
    )


def test_a_new_analysis_is_a_view(monkeypatch):
    class Guess(Odds):
        """Guess at the odds."""

        title = ""

    monkeypatch.setitem(analyses(), "guess", Guess)
    (view,) = (each for each in views.views() if each["name"] == "guess")
    assert (view["title"], view["about"].rstrip(".")) == ("Guess", "Guess at the odds")


@pytest.mark.parametrize("era", era_folders())
def test_every_ruling_has_a_name_a_source_and_words_for_its_readings(era):
    rulings = {path: each for path, each in rules_of(era).items() if each.role == "ruling" and path.count(".") == 1}
    assert len(rulings) > 30
    for path, field in rulings.items():
        text = ruling_text(era, path)
        assert text, path
        assert text.source, path
        if is_a(field.type, Choice):
            assert set(text.readings) == set(map(str, field.type)), path


def test_a_scenario_of_ones_own_appears_only_if_it_is_trusted(page):
    simcore.init(root := page.folder.root)
    page.address = "#/odds/my_rule.py?trials=500"
    assert "--trust" in page.shown()["error"]["message"]
    assert "my_rule.py" not in [each["value"] for each in page.shown()["form"]["scenarios"]]
    trusting = Page(root, page.address, [root / "my_rule.py"]).set(haste=6)
    assert trusting.shown()["controls"]["haste"]["kind"] == "number"
    assert trusting.estimate() == estimates(root / "my_rule.py", {"haste": 6}, trials=500)["success"]


@pytest.mark.parametrize("named", ["rules=sly.py", "rules=based.toml", "rules=sr3&rules=sly.py"])
def test_no_other_python_is_run(named, page):
    root = page.folder.root
    (root / "sly.py").write_text(f"open({str(root / 'ran')!r}, 'w')")
    (root / "based.toml").write_text('base = "sly.py"')
    page.address = f"#/odds/datasteal?{named}"
    assert "--trust" in page.shown()["error"]["message"]
    assert not (root / "ran").exists()
    with pytest.raises(Refused, match="no kind of file"):
        page.drop("more.py", b"print()")


def test_it_keeps_to_its_folder(page, tmp_path):
    (outside := tmp_path / "outside.txt").write_text(VAULT)
    (tmp_path / "outside.toml").write_text('base = "sr3"')
    (page.folder.root / "inside.toml").write_text('base = "../outside.toml"')
    (page.folder.root / "link.txt").symlink_to(outside)
    for change in ({"host": "../outside.txt"}, {"host": str(outside)}, {"host": "link.txt"}, {"rules": "inside.toml"}):
        shown = Page(page.folder.root, SR3).set(**change).shown()
        assert "outside the workbench's folder" in shown["error"]["message"]
        assert "doorman" not in json.dumps(shown)
    for op, more in {"retype": {"text": "", "was": VAULT}, "remove": {}, "rename": {"title": "New"}}.items():
        with pytest.raises(Refused, match="outside"):
            page.edit(op, name="../outside.txt", **more)
    with pytest.raises(Refused, match="outside"):
        page.edit("undo", changes=[["../new.txt", "YQ==", None]])
    page.drop("../../climber.txt", VAULT.encode())
    assert (outside.read_text(), page.text("climber.txt")) == (VAULT, VAULT)


def test_a_wrong_control_is_marked_and_the_others_stay_true(page):
    shown = page.set(host="hard", detection_factor="999", nonsense="1").shown()
    assert set(shown["form"]["faults"]) == {"detection_factor", "nonsense"}
    assert shown["form"]["faults"]["detection_factor"].startswith("Detection Factor 999 is out of range.")
    assert "answer" not in shown
    assert shown["controls"]["host.security"]["value"] == str(simcore.show_host("hard", rules="sr3").host.security)


def test_a_setting_without_effect_says_so_in_words(tmp_path):
    shown = Page(tmp_path, "#/odds/ransack?edge=5&trials=100").shown()
    assert shown["controls"]["edge"]["idle"].startswith("This changes nothing now")
    assert any("changes nothing" in each.get("text", "") for each in shown["answer"]["blocks"])


def test_figures_sharpen_in_place_and_end_as_the_commands(page):
    cards = [each["card"] for each in page.set(trials=100_000).replies("ask") if "card" in each]
    assert [each["is_final"] for each in cards] == [False] * (len(cards) - 1) + [True]
    assert len(cards) > 1
    final = estimates("datasteal", {"decker": "street", "host": "average"}, rules="sr3", trials=100_000)
    assert cards[-1]["figures"]["rows"][0]["cells"][0]["share"] == final["success"]


def test_a_cancelled_question_just_ends(tmp_path):
    observer, kinds = Observer(), []
    for line in protocol.replies(Folder(tmp_path), {"op": "ask", "address": "#/odds/ransack?trials=1e10"}, observer):
        kinds += json.loads(line)
        if "card" in kinds:
            observer.cancel()
    assert kinds == ["form", "cards", "card"]


@given(st.lists(st.tuples(st.sampled_from(["host", "decker.sleaze", "title"]), st.text(min_size=1)), max_size=4))
def test_an_address_holds_any_text(pairs):
    address = Address("odds", "my folder/rule.py:one", tuple(pairs))
    assert Address.of(str(address)) == address


def test_a_change_of_era_takes_along_what_it_can_and_names_the_rest(page):
    done = page.set(**{"decker": "pro", "decker.sleaze": 9}).edit("switch", scenario="datasteal", rules=["modern"])
    assert Address.of(page.address).settings["decker"] == "pro"
    done = page.set(**{"host.rating": 9}).edit("switch", scenario="datasteal", rules=["sr3"])
    assert done["said"] == "Left behind: Host Rating."
    assert "error" not in page.shown()


def test_a_pin_weighs_each_change_and_an_edit_to_a_file(page):
    page.edit("paste", kind="hosts", text=VAULT)
    page.edit("open_view", view="odds")
    page.edit("pin", sentence=page.sentence())
    before = page.estimate()
    page.edit("retype", name="hosts/the-vault.txt", text=VAULT.replace("15/13/13/15", "9/9/9/9"), was=VAULT)
    edited = page.estimate()
    rows = page.set(decker="pro").shown()["pinned"]["blocks"][0]["rows"]
    assert [(row[0], row[1]["value"]) for row in rows] == [
        ("As pinned", before),
        ("Decker: Pro", success(page, {"decker": "pro", "host": VAULT})),
        ("The vault, as edited", edited),
        ("All the changes together", page.estimate()),
    ]
    assert before < edited


def test_rules_are_changed_in_place_with_every_remark_and_undone_byte_for_byte(page):
    (path := page.folder.root / "ours.toml").write_bytes(original := BY_HAND.replace("\n", "\r\n").encode("cp1252"))
    edits = [
        {"place": ["ties"], "value": "decker-always"},
        {"place": ["hosts", "average", "security"], "value": "5"},
        {"place": ["replace", "tally"], "value": "points - 1"},
        {"place": ["when", 0], "value": None},
    ]
    done = page.set(rules="ours.toml").edit("change_rules", edits=edits)
    written = tomllib.loads(text := page.text("ours.toml"))
    assert (written["hosts"]["average"], written["replace"]) == ({"security": 5}, {"tally": "points - 1"})
    assert (written["rulings"]["Ties"], written.get("when")) == ("decker-always", None)
    assert all(remark in text for remark in re.findall("#.*", BY_HAND))
    assert path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n")
    assert page.estimate() == success(page, {}, path)
    page.edit("undo", changes=done["changes"])
    assert path.read_bytes() == original


def test_an_edit_made_outside_is_never_written_over(page):
    done = page.edit("paste", kind="hosts", text=VAULT)
    (path := page.folder.root / "hosts/the-vault.txt").write_text(theirs := f"{VAULT}14 Blaster-7\n")
    with pytest.raises(Refused, match="changed elsewhere"):
        page.edit("undo", changes=done["changes"])
    page.edit("retype", name="hosts/the-vault.txt", text=(ours := VAULT.replace("Probe-6", "Probe-9")), was=VAULT)
    assert (path.read_text(), page.text("hosts/the-vault-mine.txt")) == (theirs, ours)
    assert "the-vault-mine.txt" in page.address

    page.edit("remember")
    (latest := page.folder.root / "latest-question.toml").write_text(
        mine := latest.read_text().replace("street", "pro", 1)
    )
    assert "decker=pro" in page.call("start")["address"]
    page.set(decker="elite").edit("remember")
    assert latest.read_text().startswith(mine.strip())
    assert "decker=elite" in page.call("start")["address"]


@pytest.mark.parametrize(
    "text",
    [
        VAULT,
        "Orange-8/11/15/13/13/15\n\n| Tally | Event |\n|---|---|\n| 4 | Probe-6 |\n| 9 | Killer-6 |\n",
        "Orange-8/11/15/13/13/15; 4 Probe-6; 9 Killer-6\nKeep this line.",
    ],
)
def test_a_sheaf_is_edited_as_a_list_however_it_is_laid_out(text, page):
    page.edit("paste", kind="hosts", text=text)
    for was, tally, events in ((4, "12", "trace 7, passive alert"), (None, "2", "Probe-3"), (9, None, "")):
        page.edit("change_step", name=page.shown(held=True)["editor"]["name"], was=was, tally=tally, events=events)
    editor = page.shown(held=True)["editor"]
    assert [tuple(each.values()) for each in editor["card"]["sheaf"]] == [
        (2, "Probe-3"),
        (12, "Trace-7, Passive Alert"),
    ]
    assert page.estimate() == success(page, {"host": "Orange-8/11/15/13/13/15\n2 Probe-3\n12 Trace-7, Passive Alert"})
    with pytest.raises(Refused, match="Did you mean 'killer'"):
        page.edit("change_step", name=editor["name"], was=2, tally="2", events="Kiler-3")
    everything = "".join(each.read_text() for each in page.folder.root.glob("hosts/*"))
    assert all(words in everything for words in re.findall("the doorman|Keep this line", text))


def test_a_file_that_another_needs_stays_and_a_removed_one_can_be_found(page):
    page.edit("paste", kind="hosts", text=VAULT)
    page.edit("add_to_report", address=str(Address.of(page.address).seen_as("odds")))
    with pytest.raises(Refused, match="My report uses The vault"):
        page.edit("remove", name="hosts/the-vault.txt")
    page.edit("move_section", name="my-report.toml", section=0, to=None)
    page.edit("remove", name="hosts/the-vault.txt")
    assert page.text(".removed/the-vault.txt") == VAULT
    assert "error" not in page.shown()


def test_what_is_dropped_and_is_nothing_leaves_nothing(page):
    with pytest.raises(Refused, match="is no host, character, ruleset or report"):
        page.drop("shopping.txt", b"Milk\nBread")
    assert not list(page.folder.root.iterdir())


def test_a_collected_report_is_an_experiment_with_the_same_figures(page, monkeypatch):
    page.set(**{"rules.ties": "host", "metrics": "success"}).edit("add_to_report")
    page.edit("reword_report", name="my-report.toml", section=0, part="text", text='He said "no".\nTwice.')
    monkeypatch.chdir(page.folder.root)
    report = simcore.report("my-report.toml", format="md").read_text("utf-8")
    assert re.search(r"[\d.]+%", page.sentence())[0] in report
    assert "Twice." in report


@pytest.fixture(scope="module")
def launch(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("guarded")) as address:
        yield urlsplit(address)


def request(launch, path, body=None, **headers):
    with closing(HTTPConnection(launch.hostname, launch.port, timeout=60)) as connection:
        connection.request("POST" if body else "GET", path, body, headers)
        response = connection.getresponse()
        return response.status, response.getheader("set-cookie", "").partition(";")[0]


def test_the_server_answers_only_its_own_page(launch):
    token, start = f"Bearer {launch.query.removeprefix('token=')}", '{"op": "start"}'
    assert launch.hostname == "127.0.0.1"
    status, cookie = request(launch, f"/?{launch.query}")
    assert (status, request(launch, "/", Cookie=cookie)[0]) == (200, 200)
    assert request(launch, "/api", start, Authorization=token, Origin=f"http://{launch.netloc}")[0] == 200
    refused = [
        request(launch, "/"),
        request(launch, "/?token=guess"),
        request(launch, "/scripts/main.js"),
        request(launch, "/api", start),
        request(launch, "/api", start, Cookie=cookie),
        request(launch, "/api", start, Authorization=token, Origin="http://elsewhere.example"),
        request(launch, "/api", start, Authorization=token, Origin="null"),
    ]
    assert refused == [(403, "")] * len(refused)
    assert request(launch, f"/?{launch.query}", Host="elsewhere.example")[0] == 400
    assert request(launch, "/api", "[]", Authorization=token)[0] == 400
    assert request(launch, "/scripts/../protocol.py", Cookie=cookie)[0] == 404


def test_a_port_in_use_is_told(launch, tmp_path):
    with pytest.raises(simcore.BadInput, match=f"Port {launch.port} cannot be used"):
        simcore.app(tmp_path, port=launch.port, browser=False)


@pytest.mark.parametrize(
    ("name", "text", "slip"),
    [("house.toml", 'base = "sr3"\n', 'base = "sr3"\n[rulings'), ("bank.txt", VAULT, "Orange-8/11/15/13/13/")],
)
def test_a_slip_in_a_dropped_file_leaves_its_editor_open(page, name, text, slip):
    page.drop(name, text.encode())
    page.edit("retype", name=name, text=slip, was=text)
    editor = page.shown()["editor"]
    assert (editor["name"], editor["text"].strip()) == (name, slip)


def test_a_ruleset_is_one_again_when_its_base_is_mended(page):
    (page.folder.root / "child.toml").write_text('base = "parent.toml"')
    (parent := page.folder.root / "parent.toml").write_text('base = "sr3"\n[rulings')
    items_in(page.folder)
    parent.write_text('base = "sr3"')
    assert Item("child.toml", "rules", "classic") in items_in(page.folder)


def test_every_host_is_exported_whatever_its_name(page):
    page.drop("aztech.pyramid.txt", VAULT.encode())
    assert "aztech.pyramid.txt" in ZipFile(BytesIO(b64decode(page.call("export")["data"]))).namelist()


@pytest.mark.parametrize(("setting", "value"), [("host", "average,{}+easy"), ("vary", "host={},average")])
def test_a_renamed_file_is_followed_into_a_sweep(page, setting, value):
    (page.folder.root / "vault.txt").write_text(VAULT)
    page.set(**{setting: value.format("vault.txt")}).edit("rename", name="vault.txt", title="Bank")
    assert Address.of(page.address).last(setting) == value.format("bank.txt")


def test_a_new_target_points_the_way_that_a_player_wants(page):
    targets = {each["value"]: each["target"] for each in page.shown()["form"]["metrics"]}
    assert [targets[each] for each in ("success", "traced", "tally")] == ["success>=50%", "traced<=50%", "tally<=10"]


@pytest.mark.parametrize("separator", ["\x85", "\u2028", "\u2029"])
def test_a_pasted_line_separator_leaves_a_file_readable(page, separator):
    page.folder.write_text("notes.toml", 'title = "Old"')
    toml_files.edited(page.folder, "notes.toml", lambda own: toml_files.put(own, ["title"], f"one{separator}two"))
    toml_files.edited(page.folder, "notes.toml", lambda own: toml_files.put(own, ["about"], "More"))
    assert tomllib.loads(page.text("notes.toml"))["title"].split() == ["one", "two"]


def test_a_row_of_ones_own_may_hold_none(page):
    page.edit("add_row", table="operations", like="jack-out", title="mine")
    page.edit("change_rules", edits=[{"place": ["operations", "mine", "utility"], "value": "none"}])
    assert tomllib.loads(page.text("rules/my-sr3.toml"))["operations"]["mine"]["utility"] == "none"


def test_a_built_in_ruleset_can_be_changed_however_it_is_spelt(page):
    page.set(rules="SR3").edit("change_rules", edits=[{"place": ["attribute_limit"], "value": "7"}])
    assert tomllib.loads(page.text("rules/my-sr3.toml"))["base"].lower() == "sr3"


def test_a_row_is_offered_only_where_a_table_can_take_one(page):
    tables = rules_editor.editor(Situation(Address.of(page.address), page.folder))["tables"]
    growing = {each["name"] for each in tables if each["can_grow"]}
    assert {"operations", "hosts", "ic"} <= growing
    assert not growing & {"colors", "paydata", "ic_tables", "ic_ratings", "prices"}
