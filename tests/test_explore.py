"""The sliders, moved as a notebook's front end moves them, and `simcore lab`."""

import importlib
import json
import sys
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner
from jupyterlab.labapp import LabApp
from support import estimates, settings_of

import simcore
from simcore.cli.main import cli
from simcore.engine.declare.records import packed
from simcore.engine.run.options import options
from simcore.lab import jupyter, labels
from simcore.lab.controls import Control
from simcore.lab.exploration import Exploration
from simcore.request.catalog import scenarios
from simcore.request.question import check_question
from simcore.support import progress, progress_bar

NOTEBOOKS = sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb"))


def estimate(explorer):
    return explorer.result.table["estimate"].item()


def test_a_slider_gives_what_odds_gives_and_redraws():
    explorer = simcore.explore("ransack", {"host.rating": 9})
    before = explorer.chart.value
    explorer.controls["pool"].slider.value = 10
    expected = simcore.odds("ransack", {"host.rating": 9, "pool": 10}, metrics="success", trials=jupyter.SLIDER_TRIALS)
    assert explorer.result.table.equals(expected.table)
    assert expected.blocks()[0].text in explorer.text.value
    assert b"<svg" in bytes(explorer.chart.value)
    assert explorer.chart.value != before


def test_a_control_follows_the_preset_until_it_is_moved():
    explorer = simcore.explore("ransack", {"decker": "rookie"})
    decker, pool = explorer.controls["decker"], explorer.controls["pool"]
    rookie = pool.slider.value
    decker.menu.value = "elite"
    assert pool.slider.value > rookie
    pool.slider.value = 5
    decker.menu.value = "rookie"
    assert explorer.result.provenance["resolved"]["modern"]["pool"] == 5
    pool.reset.click()
    assert (pool.slider.value, explorer.state.given) == (rookie, {"decker": "rookie"})


def test_the_box_takes_what_the_slider_cannot_reach():
    explorer = simcore.explore("ransack")
    pool, limit = explorer.controls["pool"], explorer.controls["limit"]
    pool.box.value = "120"
    assert pool.slider.value == 120
    limit.slider.value += 1
    assert explorer.state.given["limit"] == "1"
    limit.slider.value -= 1
    assert limit.box.value == "none"
    pool.box.value = "8..12:2"
    assert list(explorer.result.table["pool"]) == [8, 10, 12]


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [("depth", "2", "depth 5"), ("pool", "999", "out of range"), ("pool", "<b>", "pool=&lt;b&gt; is not")],
)
def test_what_cannot_be_run_is_a_message_and_can_be_undone(path, value, message):
    explorer = simcore.explore("node-search", {"candidate": "pure"})
    before = estimate(explorer)
    explorer.controls[path].box.value = value
    assert message in explorer.text.value
    assert (explorer.result, explorer.chart.layout.display) == (None, "none")
    explorer.controls[path].reset.click()
    assert (estimate(explorer), explorer.chart.layout.display) == (before, None)


def test_it_may_start_from_impossible_settings():
    assert "depth 5" in simcore.explore("node-search", {"candidate": "pure", "depth": 2}).text.value


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"edge": 5}, "edge changes nothing"), ({"host": "hard", "host.rating": 3}, "host changes nothing: every part")],
)
def test_an_ignored_setting_is_told_beside_the_answer(settings, message):
    explorer = simcore.explore("ransack", settings)
    assert message in explorer.text.value
    assert estimate(explorer) > 0.5


def test_dotted_settings_wait_to_be_named_or_added():
    explorer = simcore.explore("system-test", controls="Rules.Ties")
    assert [path for path in explorer.controls if "." in path] == ["rules.ties"]
    before = estimate(explorer)
    explorer.controls["rules.ties"].menu.value = "decker"
    assert estimate(explorer) > before
    explorer.group.value = "Host"
    explorer.more.value = "host.access"
    assert explorer.state.across == "pool"
    explorer.across.value, explorer.metric.value = "host.access", "tally"
    explorer.controls["host.access"].slider.value = 3
    assert explorer.result.provenance["settings"] == {"rules.ties": "decker", "host.access": "3"}
    assert list(explorer.result.table["metric"]) == ["tally"]
    assert b"Host access" in bytes(explorer.chart.value)


def test_a_house_rule_and_a_ruleset_of_ones_own(tmp_path):
    simcore.init(tmp_path)
    explorer = simcore.explore(tmp_path / "my_rule.py", rules=tmp_path / "my-rules.toml")
    before = estimate(explorer)
    explorer.controls["haste"].slider.value = 6
    assert estimate(explorer) > before
    assert list(explorer.result.table["rules"]) == ["my-rules"]
    (tmp_path / "my_rule.py").write_text("def broken(")
    explorer.controls["haste"].slider.value = 5
    assert "my_rule.py, line 1" in explorer.text.value


def test_two_eras_share_their_controls():
    state = Exploration("datasteal", None, ["2057", "modern"], None, options())
    assert state.top_level() == ["decker", "host", "tactics", "visits"]
    assert state.words("host") == ["easy", "average", "hard"]


@pytest.mark.parametrize("scenario", scenarios(), ids=lambda each: f"{each.name}-{each.default_rules}")
def test_every_scenarios_controls_show_its_defaults(scenario):
    state = Exploration(scenario.name, None, scenario.default_rules, None, options())
    assert state.axis_among(state.top_level())
    for path in state.top_level():
        control = Control(path, state, lambda *_: None)
        control.show()
        assert (control.menu or control.box).value, path
        if control.slider and control.box.value != "none":
            assert control.slider.value == int(control.box.value)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"controls": "host.acess"}, "Did you mean 'host.access'"),
        ({"metric": "taly"}, "Did you mean 'tally'"),
        ({"across": "subsystems"}, "cannot run across"),
    ],
)
def test_a_slip_in_the_call_is_bad_input(arguments, message):
    with pytest.raises(simcore.BadInput, match=message):
        simcore.explore("tally", **arguments)


def test_five_notebooks_are_kept_without_outputs():
    assert len(NOTEBOOKS) == 5
    for path in NOTEBOOKS:
        assert not any(cell.get("outputs") for cell in json.loads(path.read_bytes())["cells"]), path.name


def test_lab_opens_copies_and_keeps_edits(tmp_path, monkeypatch):
    launches = []
    monkeypatch.setattr(LabApp, "launch_instance", launches.append)
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "simcore-notebooks"
    first, second, *_ = (folder / path.name for path in NOTEBOOKS)

    CliRunner().invoke(cli, ["lab", "--no-browser"], catch_exceptions=False)
    assert launches == [[f"--ServerApp.root_dir={folder}", "--no-browser", str(first)]]
    first.write_text("my edits")
    second.unlink()
    CliRunner().invoke(cli, ["lab", folder.name], catch_exceptions=False)
    assert (first.read_text(), second.read_bytes()) == ("my edits", NOTEBOOKS[1].read_bytes())
    with pytest.raises(simcore.BadInput, match="Cannot write"):
        jupyter.open_lab([str(first)])


@pytest.mark.parametrize(
    "words",
    [["--no-browser", "mine"], ["mine", "--no-browser"], ["--port", "8890", "mine"], ["--port=8890", "-y", "mine"]],
)
def test_lab_finds_its_folder_among_the_options(words, tmp_path, monkeypatch):
    launches = []
    monkeypatch.setattr(LabApp, "launch_instance", launches.append)
    monkeypatch.chdir(tmp_path)
    CliRunner().invoke(cli, ["lab", *words], catch_exceptions=False)
    assert launches[0][1:-1] == [each for each in words if each != "mine"]
    assert [each.name for each in tmp_path.iterdir()] == ["mine"]


def test_a_lab_that_cannot_start_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(LabApp, "launch_instance", lambda words: sys.exit(1))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        jupyter.open_lab(["--port=none"])
    with pytest.raises(simcore.BadInput, match="one folder"):
        jupyter.open_lab(["my", "notebooks"])
    assert not list(tmp_path.iterdir())


def test_undo_goes_back_to_the_notebooks_value_and_an_empty_box_to_the_presets():
    explorer = simcore.explore("ransack", {"pool": 9})
    pool = explorer.controls["pool"]
    assert pool.reset.layout.visibility == "hidden"
    pool.slider.value = 20
    pool.reset.click()
    assert (pool.box.value, explorer.state.given) == ("9", {"pool": 9})
    pool.box.value = ""
    assert (pool.box.value, explorer.state.given, pool.reset.layout.visibility) == ("14", {}, "visible")


def test_other_controls_stay_true_while_one_is_wrong():
    explorer = simcore.explore("ransack", controls="host.rating")
    pool, rating = explorer.controls["pool"], explorer.controls["host.rating"]
    scale = pool.slider.max
    pool.box.value = "999"
    explorer.controls["host"].menu.value = "hard"
    assert rating.slider.value == settings_of("ransack", {"host": "hard"}).host.rating
    assert (explorer.state.refused, pool.box.value, pool.slider.max) == (["pool"], "999", scale)


def test_a_sliders_range_grows_only_while_a_typed_value_needs_it():
    pool = simcore.explore("ransack").controls["pool"]
    top = pool.slider.value = pool.slider.max
    assert pool.slider.max == top
    pool.box.value = "100"
    assert pool.slider.max == 100
    pool.box.value = "12"
    assert (pool.slider.value, pool.slider.max) == (12, top)


def test_a_control_shows_each_rulesets_value():
    explorer = simcore.explore("system-test", rules=["2057", "sr3"], controls="rules.host_dice")
    dice = explorer.controls["rules.host_dice"]
    assert (dice.menu.value, dice.remark.value) == ("", "<small>2057: subsystem; sr3: security</small>")
    dice.menu.value = "subsystem"
    assert (dice.remark.value, explorer.state.given) == ("", {"rules.host_dice": "subsystem"})


@pytest.mark.parametrize(
    "text", ["4 Probe-6, Passive Alert", "4 Probe-6 + Passive Alert", "4  Probe-6, Passive Alert\r\n\r\n"]
)
def test_a_comma_in_a_sheaf_starts_no_sweep(text):
    state = Exploration("datasteal", None, "2057", None, options())
    typed, plain = ({"host.sheaf": each} for each in (state.read("host.sheaf", text), "4 Probe-6 + Passive Alert"))
    assert len(check_question("datasteal", typed, None, None).sweeps[0]) == 1
    assert packed(settings_of("datasteal", typed)) == packed(settings_of("datasteal", plain))
    assert state.read("host", " easy, hard ") == "easy, hard"


def test_a_chain_of_hosts_brings_controls_for_each():
    explorer = simcore.explore("datasteal", rules="modern", trials=200)
    explorer.controls["host"].box.value = "easy+hard"
    explorer.group.value = "Host 2"
    explorer.more.value = "host2.rating"
    explorer.controls["host2.rating"].slider.value = 4
    expected = estimates("datasteal", {"host": "easy+hard", "host2.rating": 4}, rules="modern", trials=200)
    assert estimate(explorer) == expected["success"]


@pytest.mark.parametrize("scenario", scenarios(), ids=lambda each: f"{each.name}-{each.default_rules}")
def test_no_two_controls_of_a_group_share_a_label(scenario):
    fields = Exploration(scenario.name, None, scenario.default_rules, None, options()).fields
    names = Counter((labels.group_of(path, fields), labels.label_of(path, fields)) for path in fields)
    assert [name for name, count in names.items() if count > 1 or "_" in name[1] or "." in name[1]] == []


def test_without_the_extra_it_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr(jupyter, "find_spec", lambda name: None)
    for start in (lambda: jupyter.open_lab([str(tmp_path)]), lambda: simcore.explore("ransack")):
        with pytest.raises(simcore.BadInput, match=r'pip install "\.\[lab\]"'):
            start()
    assert not list(tmp_path.iterdir())


def test_a_script_that_imports_a_notebooks_kernel_gets_no_notebook_bar(monkeypatch, capsys):
    importlib.import_module("ipykernel")
    monkeypatch.setattr(progress_bar, "DELAY", -1)
    with progress.task("Trials", 1, "trials") as task:
        task.advance()
    assert capsys.readouterr() == ("", "")


def test_a_modern_hosts_rating_has_a_slider_unasked():
    paths = Exploration("datasteal", None, "modern", None, options()).top_level()
    assert [path for path in paths if "." in path] == ["host.rating"]
