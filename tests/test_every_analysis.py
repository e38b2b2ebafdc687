"""An analysis declares itself once. These hold for any that is added."""

import inspect
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest
from support import all_text_in

import simcore
from simcore.analyses.catalog import analyses
from simcore.analyses.experiment import Section
from simcore.cli.main import cli


@pytest.mark.parametrize("name", analyses())
def test_python_the_command_line_and_experiments_take_its_arguments(name):
    analysis, command = analyses()[name], cli.commands[name]
    arguments = analysis.arguments()
    assert list(inspect.signature(getattr(simcore, name)).parameters) == [
        *(a.name for a in arguments),
        *analysis.running,
        "trust",
    ]
    assert {each.flag for each in arguments if each.flag} <= {flag for own in command.params for flag in own.opts}
    assert {each.key for each in arguments} <= Section.model_fields.keys()
    assert analysis.examples
    for example in analysis.examples:
        assert isinstance(command.make_context(name, shlex.split(example)), click.Context)


def test_analyses_that_share_a_key_take_the_same_kind_of_value():
    kinds = {
        (each.key, each.takes) for own in analyses().values() for each in own.arguments() if each.key != "scenario"
    }
    assert len(kinds) == len(dict(kinds))


def test_help_imports_nothing_slow():
    program = "import sys, simcore.cli.main; print(*{'numpy', 'pandas', 'numba', 'pydantic'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "\n"


SECTIONS = {
    "odds": 'scenario = "tn-test"\nsettings = { pool = "2,3" }\nfinding = "{success pool=2}"\ncontrols = "pool"',
    "compare": 'scenario = "tn-test"\nvary = { pool = [2, 3] }\nmetrics = "success and successes < 2"',
    "solve": 'scenario = "tn-test"\nvary = { pool = "1..6" }\ntargets = "40% < success < 90%"',
    "sensitivity": 'scenario = "tn-test"\n[[section]]\nanalysis = "sensitivity"\nscenario = "tn-test"\nglobal = true',
    "playbook": 'scenario = "refactor"',
    "tune": 'scenario = "refactor"\ntargets = "success>=90%"\nvary = { candidates = "any" }',
    "shop": 'scenario = "refactor"\nsettings = { decker = "rookie" }\nkarma = 10',
    "audit": 'scenario = "tn-test"',
    "convert": 'table = "tests"',
    "replay": 'scenario = "tn-test"',
}


@pytest.mark.parametrize("format", ["html", "pdf", "xlsx"])
def test_each_is_run_drawn_and_written(tmp_path, format):
    """This is also the quick test of the oldest libraries."""
    study = "".join(f'[[section]]\nanalysis = "{name}"\n{SECTIONS[name]}\n' for name in analyses())
    (tmp_path / "all.toml").write_text(study)
    assert "75.0%" in all_text_in(simcore.report(tmp_path / "all.toml", out=tmp_path, format=format, trials=2000))


def test_a_character_is_read():
    assert "Hacking" in str(simcore.show_decker(Path(__file__).parent / "characters/moth.chum5"))
