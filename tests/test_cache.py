"""The compile cache, on a copy of the package that is edited between processes."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest
from support import cli

import simcore
from simcore.analyses.tune import knobs
from simcore.engine.compile import compiler, processes
from simcore.engine.compile.sources import source_of
from simcore.engine.declare.records import packed
from simcore.engine.declare.sweep import Sweep
from simcore.request.catalog import find_scenario, scenarios, scenarios_named
from simcore.request.question import check_question
from simcore.support import store


def test_the_cache_never_serves_old_code(tmp_path):
    package = tmp_path / "simcore"
    shutil.copytree(Path(simcore.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    environment = os.environ | {"SIMCORE_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}

    def run():
        done = cli("odds", "tn-test", "pool=6", "tn=1", "--format", "json", cwd=tmp_path, env=environment)
        return json.loads(done.stdout)["rows"][1]["estimate"], "Compiling" in done.stderr

    def edit(old, new):
        rule = package / "dice" / "base.py"
        assert old in rule.read_text()
        rule.write_text(rule.read_text().replace(old, new))

    assert run() == (pytest.approx(5), True)
    assert run() == (pytest.approx(5), False)
    edit("Roll.SUCCESSES, max(pool, 0)", "Roll.SUCCESSES, max(pool, 12)")
    assert run() == (pytest.approx(10), True)
    edit("LOWEST_TN = 2", "LOWEST_TN = 4")
    assert run() == (pytest.approx(6), True)


def test_every_whole_run_shares_its_slow_parts():
    sources = [source_of(find_scenario(name), False) for name in ("datasteal", "subvert-host", "edit-security")]
    assert len({tuple(part.digest for part in each.parts) for each in sources}) == 1 < len(sources[0].parts)
    assert len({each.digest for each in sources}) == 3


def test_a_helper_compiles_what_this_process_would(tmp_path, monkeypatch):
    expected = simcore.odds("open-test").table
    source = source_of(find_scenario("open-test"), True)
    monkeypatch.setenv("SIMCORE_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(compiler, "_kernels", {})
    monkeypatch.setattr(compiler, "_compiled", None)
    with compiler.compiling_ahead([source], 2):
        assert compiler._ahead[source.digest].result()
        assert simcore.odds("open-test").table.equals(expected)
    assert len(list(tmp_path.glob("kernels/*.kernel"))) == 1


def test_a_helper_that_cannot_start_leaves_the_work_to_its_caller(monkeypatch):
    monkeypatch.setattr("sys.executable", "no-such-python")
    with closing(processes.CompilerProcesses(1)) as idle:
        assert idle.compile(b"").result() is None


def test_old_files_are_cleared_out_once_and_not_at_every_save(tmp_path):
    def left_after_saving(name):
        (old := tmp_path / "old.progress").touch()
        os.utime(old, (0, 0))
        store.save(tmp_path / name, 1, 14)
        return {each.stem for each in tmp_path.iterdir()}

    assert left_after_saving("first.progress") == {"first"}
    assert left_after_saving("second.progress") == {"first", "second", "old"}


def test_a_scenario_is_found_without_importing_the_others():
    for each in scenarios():
        assert scenarios_named(each.name) == [own for own in scenarios() if own.name == each.name]
    script = "import simcore, sys; simcore.odds('ransack', trials=9); print(*sys.modules)"
    _, modules = (subprocess.check_output([sys.executable, "-c", script], text=True) for _ in range(2))
    assert "simcore.modern.scenarios.ransack" in modules
    assert "simcore.classic" not in modules


@pytest.mark.parametrize("rules", ["2057", "modern"])
def test_a_changed_ruleset_shares_only_the_parts_that_are_unchanged(rules):
    """`under` reuses what the first sweep has bound. A sweep made afresh is its slow twin."""
    sweep = check_question("datasteal", {}, rules, None).sweeps[0]
    every = knobs.chosen([sweep], {}, far=False) | knobs.chosen([sweep], {"hosts": "any"}, far=False)
    for name, knob in list(every.items())[::3]:
        ruleset = knobs.changed(sweep.ruleset, every, ((name, knob.values[-1]),))
        with suppress(simcore.BadInput):
            afresh = Sweep(sweep.scenario, ruleset, {})
            assert packed(sweep.under(ruleset).cells[0]) == packed(afresh.cells[0]), name
