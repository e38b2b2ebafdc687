"""The answers in cases.toml: by simulation always, and exactly where a scenario can be enumerated."""

import tomllib
from pathlib import Path

import pytest
from support import assert_exact, assert_simulates

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text())["case"]
OPEN_ENDED = {"extended-test", "ransack", "node-search"}


def name(case):
    return case["scenario"]


@pytest.mark.parametrize("case", CASES, ids=name)
def test_simulated(case):
    assert_simulates(case["scenario"], case["settings"], case["expect"], case["rules"], trials=4_000_000)


@pytest.mark.parametrize("case", [case for case in CASES if case["scenario"] not in OPEN_ENDED], ids=name)
def test_exact(case):
    assert_exact(case["scenario"], case["settings"], case["expect"], case["rules"])
