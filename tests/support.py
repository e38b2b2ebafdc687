"""What the tests share."""

import math
import re
import subprocess
import sys
from base64 import b64decode
from zipfile import ZipFile

import numpy as np
import pytest
from pypdf import PdfReader
from scripted_dice import ScriptedDice

import simcore
from simcore.engine.declare.house_dice import dice_of
from simcore.request.question import check_question
from simcore.support.notes import as_notes, idle_in

SIGMAS = 5  # A sound estimate strays this far about once in two million checks.


def estimates(scenario, settings=None, **options):
    table = simcore.odds(scenario, settings, **options).table
    return dict(zip(table["metric"], table["estimate"], strict=True))


def assert_exact(scenario, settings, expected, rules=None, tolerance=1e-8):
    found = estimates(scenario, settings, rules=rules, metrics=list(expected), method="exact")
    assert found == pytest.approx(expected, rel=tolerance, abs=1e-14)


def assert_simulates(scenario, settings, expected, rules=None, trials=400_000, twin_trials=math.inf):
    """Each estimate lies within SIGMAS standard errors. Give `twin_trials` if the expected means are simulated too."""
    result = simcore.odds(scenario, settings, rules=rules, metrics=list(expected), trials=trials, method="simulate")
    share = 1 / trials + 1 / twin_trials
    for measure, found, wanted in zip(result.measures, result.table["estimate"], expected.values(), strict=True):
        if measure.is_probability:
            variance = max(wanted * (1 - wanted), found * (1 - found))
        else:
            bars = result.distribution(measure.metric)
            variance = np.dot(bars["probability"], (bars["value"] - found) ** 2)
        # The second term allows for events so rare that their count is far from normal.
        assert abs(found - wanted) <= SIGMAS * (math.sqrt(variance * share) + share), (measure.name, found, wanted)


def sweep_of(scenario, settings=None, rules=None):
    return check_question(scenario, settings, rules, None).sweeps[0]


def settings_of(scenario, settings=None, rules=None):
    return sweep_of(scenario, settings, rules).cells[0]


def scripted(scenario, settings, *script, rules=None):
    """Play one trial on a script, which it must use up. Returns the metrics and the dice."""
    sweep = sweep_of(scenario, settings, rules)
    dice = ScriptedDice(*script, system=dice_of(sweep.cells[0]))
    out = sweep.scenario.trial(sweep.cells[0], dice)
    assert not dice.script, f"unused: {list(dice.script)}"
    return out, dice


def cli(*arguments, **options):
    command = [sys.executable, "-m", "simcore", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def all_text_in(path):
    if path.suffix == ".xlsx":
        with ZipFile(path) as book:
            return b"".join(map(book.read, book.namelist())).decode()
    if path.suffix == ".pdf":
        return "".join(page.extract_text() for page in PdfReader(path).pages)
    text = "".join(each.read_text(encoding="utf-8") for each in (path, *path.parent.glob("*-charts/*")))
    return text + "".join(b64decode(each).decode() for each in re.findall(r'base64,([^"]+)', text))


def said(notes):
    return [note.text for note in as_notes(notes)]


def idle(scenario, settings, rules=None):
    """What an answer would say has no effect."""
    sweeps = check_question(scenario, settings, rules, None).sweeps
    return said(idle_in(note for sweep in sweeps for note in sweep.notes))
