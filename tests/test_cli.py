"""The command line, as a user runs it."""

import json
import signal
import subprocess
import sys
import time

import pytest
from support import cli


def test_one_answer():
    output = cli("odds", "system-test", "pool=6", "utility=4", "host=Orange-8/11/15/13/13/15", "--rules", "sr3").stdout
    assert output.startswith("The operation succeeds 47.75% of the time (exact).")
    assert "ties" in output


def test_two_sweeps_print_as_a_grid_and_draw(tmp_path):
    output = cli("odds", "tn-test", "pool=1..2", "tn=4..5", "--plot", tmp_path / "grid.png").stdout
    assert ["2", "75.0%", "55.6%"] in [line.split() for line in output.splitlines()]
    assert (tmp_path / "grid.png").read_bytes().startswith(b"\x89PNG")


def test_data_formats():
    request = "odds", "node-search", "depth=2,3", "--metric", "success", "--trials", "1e3", "--seed", "0", "--format"
    data = json.loads(cli(*request, "json").stdout)
    assert (data["format_version"], data["seed"], data["resolved"]["modern"]["pool"]) == (1, 0, 12)
    assert [row["estimate"] is None for row in data["rows"]] == [True, False]
    assert cli(*request, "csv").stdout.splitlines()[0] == "depth,rules,metric,estimate,low,high,trials,method"


def test_list_describe_and_replay():
    assert "node-search" in cli("list").stdout
    assert "rules.patrol_spots" in cli("describe", "ransack").stdout
    assert "trial 3 of seed 2057" in cli("replay", "ransack", "--trial", 3).stdout


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("odd ransack", "Did you mean 'odds'"),
        ("odds node-search candidate=pure depth=2", "depth 5"),
        ("odds ransack pool 6", "name=value"),
        ("odds ransack pool=6 pool=7", "set twice"),
        ("odds ransack --trails 5", "--trials"),
        ("odds ransack --plot chart.docx", ".png"),
        ("replay ransack pool=1..3", "one value"),
        ("report missing.toml", "Cannot read"),
    ],
)
def test_bad_input_exits_with_2(command, message):
    done = cli(*command.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_ctrl_c_stops_the_run():
    import os
    import pty
    import termios

    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command = [sys.executable, "-m", "simcore", "odds", "ransack", "--trials", "1e12"]
    with subprocess.Popen(command, stderr=terminal, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)) as process:
        os.close(terminal)
        try:
            while b"trials" not in os.read(screen, 1000):
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60) == 130
        finally:
            process.kill()
