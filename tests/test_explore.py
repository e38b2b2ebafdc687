"""The workbench as a notebook's widget, and `simcore lab`."""

import importlib
import json
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from jupyterlab.labapp import LabApp
from page import Page

import simcore
from simcore.cli.main import cli
from simcore.lab import jupyter
from simcore.support import progress, progress_bar

NOTEBOOKS = sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb"))


def page_of(panel):
    return Page(Path(), panel.address)


def test_its_result_is_what_odds_gives_for_the_question_as_it_stands():
    panel = simcore.explore("ransack", {"host.rating": 9}, seed=3, metric="actions<=4")
    panel.address = page_of(panel).set(pool=10).address
    expected = simcore.odds("ransack", {"host.rating": 9, "pool": 10}, metrics="actions<=4", trials=4000, seed=3)
    assert panel.result.table.astype(str).equals(expected.table.astype(str))


def test_it_may_start_from_impossible_settings():
    panel = simcore.explore("node-search", {"candidate": "pure", "depth": 2})
    assert "depth 5" in page_of(panel).shown()["error"]["message"]
    assert panel.result is None


def test_named_controls_come_first_and_the_chart_runs_across_a_setting():
    shown = page_of(simcore.explore("system-test", controls="Rules.Ties", across="host.access")).shown()
    assert [key for key, each in shown["controls"].items() if each["first"] and "." in key] == [
        "host.access",
        "rules.ties",
    ]
    assert shown["chart"]["chart"]["panels"][0]["x"]["title"] == shown["controls"]["host.access"]["label"]
    assert "across=pool" in simcore.explore("system-test").address


def test_two_eras_share_their_controls():
    controls = page_of(simcore.explore("datasteal", rules=["2057", "modern"])).shown(held=True)["controls"]
    assert all(controls[key]["first"] and controls[key]["can_be_axis"] for key in ("decker", "host", "tactics"))
    assert not controls["host.rating"]["can_be_axis"]


def test_a_house_rule_and_a_ruleset_of_ones_own_may_lie_anywhere(tmp_path):
    simcore.init(tmp_path)
    panel = simcore.explore(tmp_path / "my_rule.py", rules=tmp_path / "my-rules.toml")
    before = panel.result.table["estimate"].item()
    panel.address = page_of(panel).set(haste=6).address
    assert panel.result.table["estimate"].item() > before
    assert list(panel.result.table["rules"]) == ["my-rules"]
    (tmp_path / "my_rule.py").write_text("def broken(")
    assert panel.result is None


def test_a_sweep_and_a_typed_host_are_taken_as_odds_takes_them():
    settings = {"host": "Orange-8/11/15/13/13/15\n4 Probe-6, Passive Alert", "decker.sleaze": range(4, 9, 2)}
    expected = simcore.odds("datasteal", settings, metrics="success", trials=200)
    assert list(simcore.explore("datasteal", settings, trials=200).result.table["estimate"]) == list(
        expected.table["estimate"]
    )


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
