"""Answers and errors are data that a page can be sent, made with no more than a browser has."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import simcore
from simcore.analyses.catalog import analyses

QUESTIONS = {
    "odds": "odds ransack pool=10,14 host.rating=4,6",
    "compare": "compare datasteal --rules 2057 --rules modern --metric success --metric turns.p90",
    "solve": "solve ransack --vary pool=6..20 --target success>=70%",
    "replay": "replay datasteal --where dumped",
    "playbook": "playbook refactor",
    "sensitivity": "sensitivity ransack --rulings",
}
ANSWERS = {
    "odds": lambda: simcore.odds("node-search", {"team": 2, "sprites": [0, 2]}, metrics="hours if success", trials=500),
    "compare": lambda: simcore.compare("ransack", vary={"pool": [1, 2]}, trials=500),
    "solve": lambda: simcore.solve("tn-test", vary={"pool": "1..6"}, targets="success>=70%"),
    "replay": lambda: simcore.replay("ransack"),
    "playbook": lambda: simcore.playbook("refactor"),
    "sensitivity": lambda: simcore.sensitivity("tn-test"),
    "tune": lambda: simcore.tune("refactor", targets="success>=90%", vary=["candidates"]),
    "audit": lambda: simcore.audit("tn-test"),
    "convert": lambda: simcore.convert("tests"),
    "shop": lambda: simcore.shop("refactor", {"decker": "rookie"}, karma=10),
}
AS_IN_A_BROWSER = """
import sys, threading

def no_threads(self):
    raise RuntimeError("can't start new thread")

sys.modules.update(dict.fromkeys(["pandas", "scipy", "matplotlib"]))
threading.Thread.start = no_threads
"""
COMMANDS = """
import sys
from simcore.cli.main import cli

for line in sys.argv[1:]:
    cli.main(line.split(), standalone_mode=False)
"""


def printed(program, *arguments, folder):
    folder.mkdir()
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("name", analyses())
def test_every_answer_is_strict_json(name):
    data = ANSWERS[name]().as_data()
    assert json.loads(json.dumps(data, allow_nan=False))["blocks"][0]["type"] == "lead"
    assert ("chart" in data) == bool(analyses()[name].charts)


def test_a_cell_has_its_value_and_a_note_its_kind():
    data = simcore.odds("tn-test", {"pool": [1, 2], "tn": 4}, metrics="success").as_data()
    table = next(each for each in data["blocks"] if each["type"] == "table")
    assert table["rows"][1][1] == {"text": "75.0%", "value": pytest.approx(0.75), "is_chance": True}
    assert {each["kind"] for each in data["blocks"] if each["type"] == "note"} == {"method", "settings"}


def test_a_setting_with_no_effect_is_pointed_out_right_under_the_finding():
    data = simcore.odds("ransack", {"rules.search_hours": 3}, trials=500).as_data()
    assert data["blocks"][1]["kind"] == data["screen"][1]["kind"] == "no effect"


def test_commands_print_the_same_with_no_pandas_scipy_matplotlib_or_threads(tmp_path):
    asked = [f"{line} --trials 2000" for line in QUESTIONS.values()]
    lines = [*asked, *(f"{line} --format json" for line in asked if "replay" not in line), "describe datasteal"]
    lines += ["odds ransack --trials 500 --save odds.json", "handout --rules modern --trials 2000"]
    bare, full = tmp_path / "bare", tmp_path / "full"
    assert printed(AS_IN_A_BROWSER + COMMANDS, *lines, folder=bare) == printed(COMMANDS, *lines, folder=full)
    made = [each.relative_to(full) for each in full.rglob("*.*")]
    assert {each.suffix for each in made} == {".json", ".html"}
    assert all((bare / each).read_bytes() == (full / each).read_bytes() for each in made)


def test_answers_are_data_with_no_pandas_scipy_matplotlib_or_threads(tmp_path):
    names = list(QUESTIONS)
    program = f"""
sys.modules["pytest"] = __import__("unittest.mock").mock.MagicMock()
sys.path.insert(0, {str(Path(__file__).parent)!r})
from test_plain_data import ANSWERS, json
print(json.dumps([ANSWERS[name]().as_data() for name in {names}]))
"""
    bare = json.loads(printed(AS_IN_A_BROWSER + program, folder=tmp_path / "bare"))
    assert bare == json.loads(json.dumps([ANSWERS[name]().as_data() for name in names]))


def refusal(ask, *arguments, **named):
    with pytest.raises(simcore.BadInput) as caught:
        ask(*arguments, **named)
    data = caught.value.as_data()
    assert data.pop("message") == str(caught.value)
    return json.loads(json.dumps(data))


@pytest.mark.parametrize(
    ("named", "setting"),
    [
        ({"settings": {"pool": "many"}}, "pool"),
        ({"settings": {"pool": 9999}}, "pool"),
        ({"settings": {"host.rating": "3..x"}}, "host.rating"),
        ({"settings": {"rules.ties": "nobody"}}, "rules.ties"),
        ({"settings": {"poool": 3}}, "poool"),
        ({"settings": {"host": "no-such-host"}}, "host"),
        ({"metrics": "success +"}, "metrics"),
        ({"rules": "no-such-rules"}, "rules"),
        ({"trials": "many"}, "trials"),
        ({"seed": "lucky"}, "seed"),
        ({"play": "best", "aim": "fame"}, "aim"),
    ],
)
def test_an_error_names_its_setting(named, setting):
    assert refusal(simcore.odds, "ransack", **named) == {"setting": setting, "file": None, "line": None}


def test_an_error_in_a_target_names_the_targets():
    assert refusal(simcore.solve, "ransack", vary={"pool": "1..3"}, targets="success")["setting"] == "targets"


SECTION = '[[section]]\nscenario = "ransack"\n'


@pytest.mark.parametrize(
    ("name", "text", "setting", "line"),
    [
        ("rules.toml", 'base = "modern"\n\nconvergence = = 3\n', None, 3),
        ("rules.toml", 'base = "modern"\n\n\nconvergence = "soon"\n', "rules.convergence", 4),
        ("study.toml", f'{SECTION}\n{SECTION}settings = {{ pool = "many" }}\n', "pool", 6),
        ("study.toml", f'{SECTION}\n{SECTION}\nmetrics = "fame"\n', "metrics", 7),
        ("host.txt", "Orange-8/11/15/13/13/15\n\n3 Probe-6\n7 Kiler-8\n", "host", 4),
        ("wren.toml", 'edition = "sr3"\n\ncomputer = = 6\n', "decker", 3),
    ],
)
def test_an_error_in_a_file_names_its_line(tmp_path, name, text, setting, line):
    (path := tmp_path / name).write_text(text)
    ask = {
        "rules.toml": lambda: simcore.odds("ransack", rules=path),
        "study.toml": lambda: simcore.report(path, out=tmp_path),
        "host.txt": lambda: simcore.odds("datasteal", {"host": path}),
        "wren.toml": lambda: simcore.odds("datasteal", {"decker": path}),
    }[name]
    found = refusal(ask)
    assert (Path(found["file"]), found["line"]) == (path, line)
    assert setting in (None, found["setting"])
