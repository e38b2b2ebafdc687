"""Limits, damaged caches, interrupted runs, executors, and extreme or garbled input."""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from extremes import extreme_cells
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cli

import simcore
from simcore.dice.narrating import NarratingDice
from simcore.dice.tables import TooManyDice
from simcore.engine.declare.house_dice import dice_of
from simcore.engine.declare.records import packed
from simcore.engine.run import journal, runner
from simcore.request.catalog import scenarios
from simcore.request.question import check_question

EXACT = "odds", "tn-test", "pool=6", "tn=4", "--metric", "successes", "--format", "json"


def answer(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["rows"][0]["estimate"]


def caching_in(folder):
    return os.environ | {"SIMCORE_CACHE_DIR": str(folder)}


def test_two_first_runs_at_once_and_then_a_damaged_cache(tmp_path):
    with ThreadPoolExecutor(2) as pool:
        both = list(pool.map(lambda _: cli(*EXACT, env=caching_in(tmp_path)), range(2)))
    assert [answer(done) for done in both] == pytest.approx([3, 3])
    (kernel,) = tmp_path.glob("kernels/*")
    data = bytearray(kernel.read_bytes())
    data[len(data) // 2] ^= 1
    kernel.write_bytes(data)
    done = cli(*EXACT, env=caching_in(tmp_path))
    assert (answer(done), "Compiling" in done.stderr) == (pytest.approx(3), True)


def test_nothing_needs_to_be_writable(tmp_path):
    package = shutil.copytree(
        Path(simcore.__file__).parent, tmp_path / "simcore", ignore=shutil.ignore_patterns("__py*")
    )
    (tmp_path / "file").touch()  # Nothing can be made under a file, even by root.
    before = set(package.rglob("*"))
    done = cli(*EXACT, cwd=tmp_path, env=caching_in(tmp_path / "file") | {"PYTHONDONTWRITEBYTECODE": "1"})
    assert (answer(done), set(package.rglob("*"))) == (pytest.approx(3), before)


@pytest.mark.parametrize(
    "command",
    [
        "odds hit-test pool=1000000000",
        "odds ransack host.rating=1000000000",
        "odds tn-test pool=0..999999999",
        "odds log-trace delay=0..99999 tally=0..999 pool=0..99",
        "odds tn-test --trials 1e30",
        "odds ransack pool=1..100 --trials 1e12",
        "odds tally subsystems=" + "+".join(["files"] * 5000),
        "odds ransack --rules {huge}",
        "host show {huge}",
        "odds ransack --rules {nested}",
    ],
)
def test_input_past_a_limit_is_refused_within_caps_on_memory_and_time(tmp_path, command):
    resource = pytest.importorskip("resource")
    huge = tmp_path / "huge.toml"
    with huge.open("wb") as file:
        file.truncate(50 * 2**30)
    for level in range(30):
        (tmp_path / f"{level}.toml").write_text(f'base = "{level + 1}.toml"')

    def caps():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    done = cli(*command.format(huge=huge, nested=tmp_path / "0.toml").split(), preexec_fn=caps)
    assert (done.returncode, "Traceback" in done.stderr, "Compiling" in done.stderr) == (2, False, False)


@settings(max_examples=500)
@given(st.text("0123456789.,:-+ e_–…%()", max_size=12))
def test_a_setting_is_refused_or_read_as_it_looks(text):
    with suppress(simcore.BadInput):
        read = {cell.pool for cell in check_question("tn-test", {"pool": text}, None, None).sweeps[0].cells}
        expected = set()
        for part in filter(str.strip, text.replace("…", "..").replace("...", "..").replace("–", "-").split(",")):
            span, _, step = part.partition(":")
            first, _, last = span.partition("..")
            first, last, step = int(first), int(last or first), int(step or 1)
            expected |= set(range(first, last + 1, step) if first <= last else range(first, last - 1, -step))
        assert read == expected


@pytest.mark.parametrize(
    ("name", "rules", "sweep"),
    [
        ("ransack", "modern", {"decker": "none,pro", "host.rating": "2..4", "goal": "item,everything", "pool": "3,9"}),
        ("node-search", "sr5-book", {"pattern": "sector,parallel", "depth": "2..6", "decker": "rookie,elite"}),
        ("datasteal", "sr3", {"decker.sleaze": "6..9", "host": "easy,knight-9", "decker.mode": "none,masking"}),
        (
            "log-trace",
            "sr3",
            {"right_logs": "0..4", "wrong_logs": "0..2", "tally": "3,30", "rules.log_tally_step": "2,5"},
        ),
    ],
)
def test_cells_built_in_bulk_are_those_built_one_by_one(name, rules, sweep):
    whole = check_question(name, sweep, rules, None).sweeps[0]
    assert [row.tobytes() for row in whole.cells.rows(np.arange(len(whole.cells)))] == list(map(packed, whole.cells))
    combinations = pd.MultiIndex.from_product(whole.swept.values())
    single = check_question(name, {}, rules, None).sweeps[0]
    forbidden = [
        at for at, values in enumerate(combinations) if not single.changed(dict(zip(sweep, values, strict=True)))
    ]
    assert list(whole.impossible) == forbidden


@pytest.mark.parametrize("scenario", scenarios(), ids=lambda each: f"{each.name}-{each.default_rules}")
def test_extreme_settings_stay_in_bounds_in_plain_python(scenario):
    played = 0
    for cell in extreme_cells(scenario, 6, quick=True):
        with suppress(TooManyDice):
            dice = NarratingDice(0, played, dice_of(cell))
            dice.hush(True)
            scenario.play(cell, dice, scenario.outcome())
            played += 1
    assert played


class Killed(Exception):
    pass


@pytest.fixture
def flaky(tmp_path, monkeypatch):
    """Saves progress after every chunk, and counts the trials played; past `until` of them, the run dies."""
    state, play = {"played": 0, "until": 0}, runner.play_chunk

    def counted(call, stop):
        if state["until"] and state["played"] > state["until"]:
            raise Killed
        state["played"] += int((call.last - call.first).sum())
        return play(call, stop)

    monkeypatch.setattr(runner, "play_chunk", counted)
    monkeypatch.setattr(runner, "CHUNK_SECONDS", (3e-4, 3e-4))
    monkeypatch.setattr(journal, "EVERY_SECONDS", 0)
    monkeypatch.setattr(journal, "THRIFT", 0)
    monkeypatch.setattr(
        journal.store,
        "folder",
        lambda kind, real=journal.store.folder: tmp_path if kind == "unfinished" else real(kind),
    )
    return state


@pytest.mark.parametrize("analysis", [simcore.odds, simcore.compare])
def test_a_run_that_died_resumes_unless_its_rules_changed(analysis, flaky, tmp_path):
    rules = tmp_path / "mine.toml"

    def run(convergence, until=0):
        rules.write_text(f'base = "modern"\n[numbers]\nconvergence = {convergence}')
        flaky.update(played=0, until=until)
        return analysis("ransack", {"pool": "5..9"}, rules=["modern", rules], trials=20_000, workers=1).table

    expected, changed = run(30), run(31)
    assert not list(tmp_path.glob("*.progress"))
    with pytest.raises(Killed):
        run(30, until=170_000)
    pd.testing.assert_frame_equal(run(30), expected, check_exact=True)
    assert flaky["played"] < 100_000
    with pytest.raises(Killed):
        run(30, until=170_000)
    pd.testing.assert_frame_equal(run(31), changed, check_exact=True)
    assert flaky["played"] >= 100_000


SAVING_OFTEN = "from simcore import cli, engine; import simcore.cli.main, simcore.engine.run.journal; "
SAVING_OFTEN += "engine.run.journal.EVERY_SECONDS = 0; cli.main.main()"


def test_a_killed_process_resumes(tmp_path):
    command = [sys.executable, "-c", SAVING_OFTEN, "odds", "ransack", "pool=5..14", "--trials", "3e6", "--workers", "1"]
    command += ["--metric", "overwatch", "--format", "csv"]
    with subprocess.Popen(command, env=caching_in(tmp_path), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not list(tmp_path.glob("unfinished/*.progress")):
            time.sleep(0.05)
        process.kill()
    resumed = subprocess.run(command, env=caching_in(tmp_path), capture_output=True, text=True)
    assert "Resuming" in resumed.stderr
    whole = simcore.odds("ransack", {"pool": "5..14"}, metrics="overwatch", trials=3e6).table
    assert resumed.stdout == whole.to_csv(index=False, lineterminator="\n")


def test_any_executor_gives_the_local_result():
    request = {"scenario": "extended-test", "settings": {"pool": "3,14"}, "trials": 50_000}
    with ProcessPoolExecutor(2, get_context("spawn")) as processes, ThreadPoolExecutor(3) as threads:
        for analysis in (simcore.odds, simcore.compare):
            for executor in (processes, threads):
                pd.testing.assert_frame_equal(
                    analysis(**request, executor=executor).table, analysis(**request).table, check_exact=True
                )


SCHEDULER = """
import asyncio, sys
from distributed import Scheduler
class Missing:
    def find_spec(name, *_):
        if name == "simcore" and sys.argv[1] == "without":
            raise ModuleNotFoundError(name=name)
sys.meta_path.insert(0, Missing)
async def serve():
    async with Scheduler(host="127.0.0.1", port=0, dashboard=False, dashboard_address="127.0.0.1:0") as scheduler:
        print(scheduler.address, flush=True)
        while not scheduler.tasks:
            await asyncio.sleep(0.05)
asyncio.run(serve())
"""
"""It stops as soon as it is given work."""


@pytest.mark.parametrize(("simcore_is", "message"), [("without", "has no simcore"), ("with", "stopped answering")])
def test_a_scheduler_that_lacks_simcore_or_stops_is_named_in_a_line(simcore_is, message):
    command = [sys.executable, "-c", SCHEDULER, simcore_is]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as scheduler:
        try:
            done = cli("odds", "tn-test", "--cluster", scheduler.stdout.readline().strip(), timeout=120)
        finally:
            scheduler.kill()
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert message in done.stderr.splitlines()[-1]


@pytest.mark.slow
def test_a_cluster_runs_a_house_rule_and_survives_a_killed_worker(tmp_path):
    simcore.init(tmp_path)
    command = [
        sys.executable,
        "-m",
        "simcore",
        "odds",
        "my_rule.py",
        "haste=0..5",
        "--trials",
        "4e6",
        "--format",
        "csv",
    ]
    command += ["--method", "simulate"]
    # The workers have neither the rule's file nor its kernel.
    options = {"host": "127.0.0.1", "dashboard_address": None, "env": {"SIMCORE_CACHE_DIR": str(tmp_path / "far")}}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
        subprocess.Popen(
            [*command, "--cluster", cluster.scheduler_address], cwd=tmp_path, stdout=subprocess.PIPE, text=True
        ) as run,
    ):
        busy = []
        while not busy and run.poll() is None:
            time.sleep(0.02)
            finished = sum(prefix.state_counts["memory"] for prefix in cluster.scheduler.task_prefixes.values())
            busy = [worker for worker, tasks in client.processing().items() if tasks and finished > 3]
        os.kill(next(nanny.pid for nanny in cluster.workers.values() if nanny.worker_address == busy[0]), 9)
        far = run.communicate(timeout=300)[0]
    assert far == subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout != ""
