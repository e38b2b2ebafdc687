"""The compile cache, on a copy of the package that is edited between processes."""

import json
import os
import shutil
from pathlib import Path

import pytest
from support import cli

import simcore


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
