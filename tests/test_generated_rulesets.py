"""Any ruleset is refused, or plays the same in the kernel, in the kernel with bounds checks on, and in a replay."""

import json
import os
import subprocess
import sys
from functools import cache, reduce
from operator import attrgetter, getitem
from pathlib import Path

import pytest
from generated_rulesets import Designer, posed

import simcore
from simcore.classic.run.state import Run
from simcore.dice.narrating import NarratingDice
from simcore.dice.tables import TooManyDice
from simcore.engine.declare.house_dice import dice_of
from simcore.engine.declare.records import Settings, Staged, State, dtype, laid_out, layout, offset
from simcore.engine.run.options import options
from simcore.engine.run.runner import Runner
from simcore.modern.run.state import HostState, Persona
from simcore.request.catalog import scenarios

SEED = 11
CHANGES = 12
MOST_LINES = 300_000


class NoWrapping:
    """Python and Numba both count a negative index from the end, and a kernel's end is not a short tuple's."""

    def __getitem__(self, index):
        assert isinstance(index, slice) or index >= 0, f"negative index {index}"
        return super().__getitem__(index)

    def __setitem__(self, index, value):
        assert index >= 0, f"negative index {index}"
        super().__setitem__(index, value)


class StrictTuple(NoWrapping, tuple):
    pass


class StrictList(NoWrapping, list):
    pass


@cache
def without_properties(kind):
    return type(kind.__name__, (kind,), dict.fromkeys(layout(kind).keys() - kind.fields.keys()))


def strict(value):
    """Settings as a kernel gets them, with their properties worked out, in tuples that take no negative index."""
    if isinstance(value, Settings):
        twin = object.__new__(without_properties(type(value)))
        vars(twin).update({name: strict(laid_out(value, name)) for name in {*value.fields, *layout(type(value))}})
        if isinstance(value, Staged) and value.stage_count() > 1:
            twin.stage = list(map(strict, value.stages())).__getitem__
        return twin
    return StrictTuple(map(strict, value)) if type(value) is tuple else value


UNCLEARED = {
    Run: ("sheaf.steps", "paydata_sizes", "awake", "fighters", "ice"),
    HostState: ("ic",),
    Persona: ("helper_pools",),
}


def unwrite(state):
    """A kernel leaves these as it finds them, so here a read before the first write fails."""
    for name, value in list(vars(state).items()):
        if isinstance(value, State):
            unwrite(value)
        else:
            delattr(state, name)


@pytest.fixture(autouse=True)
def strict_states(monkeypatch):
    blank = State.__init__

    def start(state):
        blank(state)
        vars(state).update({name: StrictList(each) for name, each in vars(state).items() if type(each) is list})
        for path in UNCLEARED.get(type(state), ()):
            for at, each in enumerate(items := attrgetter(path)(state)):
                if isinstance(each, State):
                    unwrite(each)
                else:
                    items[at] = None

    monkeypatch.setattr(State, "__init__", start)


class Impatient(NarratingDice):
    """A kernel cannot be stopped, so an endless loop has to show in the replay first."""

    told = 0

    def say(self, line):
        self.told += 1
        assert self.told < MOST_LINES, "the trial never ends"

    def draw(self, *roll, label=""):
        self.say(label)
        return super().draw(*roll)


def replayed(case, trials):
    """Each trial's metrics, or None if one rolls more dice than any table holds."""
    sweep, rows = posed(case), []
    cell = strict(sweep.cells[0])
    for trial in range(trials):
        out = sweep.scenario.outcome()
        try:
            sweep.scenario.play(cell, Impatient(SEED, trial, dice_of(sweep.cells[0])), out)
        except TooManyDice:
            return None
        rows.append([int(field.type(getattr(out, name))) for name, field in out.fields.items()])
        assert all(value >= field.low for value, field in zip(rows[-1], out.fields.values(), strict=True)), out
    return rows


def played(case, trials):
    """The same from the kernel, or None if it refuses."""
    sweep = posed(case)
    with Runner(sweep.scenario, sweep.cells, options()) as runner:
        try:
            return runner.outcomes(0, 0, trials, SEED).tolist()
        except simcore.BadInput:
            return None


def played_with_bounds_checks(cases, trials):
    """Numba reads the switch once, so this takes a process of its own."""
    program = (
        "import json, sys; from test_generated_rulesets import played; "
        f"json.dump([played(case, {trials}) for case in json.load(sys.stdin)], sys.stdout)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program],
        input=json.dumps(cases),
        cwd=Path(__file__).parent,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout)


def check(scenario, folder, rulesets, *, replays, trials, bounds):
    cases, batches = [Designer(scenario, seed, folder).case(CHANGES) for seed in range(rulesets)], []
    for case in cases:
        print(case, Path(case[2]).read_text(encoding="utf-8"), sep="\n")  # A failure's report ends with its ruleset.
        told, batch = replayed(case, replays), played(case, trials)
        assert batch is None or told == batch[:replays]
        batches.append(batch)
    assert batches.count(None) <= rulesets / 2
    if bounds:
        assert played_with_bounds_checks(cases, trials) == batches


def title(scenario):
    return f"{scenario.era}-{scenario.name}"


# A scenario with a shortcut is a whole run when it does not take it, and has that run's kernel to compile again.
@pytest.mark.parametrize("scenario", [each for each in scenarios() if not each.simple_when], ids=title)
def test_a_few_rulesets(scenario, tmp_path):
    """A replay checks every bound. A kernel that does has to be compiled afresh, which the slow test pays for."""
    check(scenario, tmp_path, 12 if scenario.name == "datasteal" else 2, replays=2, trials=300, bounds=False)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", scenarios(), ids=title)
def test_many_rulesets(scenario, tmp_path):
    check(scenario, tmp_path, 100, replays=5, trials=2000, bounds=True)


def test_the_strict_replay_sees_a_negative_index():
    sweep = posed(("datasteal", {}, "sr3"))
    with pytest.raises(AssertionError, match="negative index"):
        strict(sweep.cells[0]).rules.active_alert_ic[-1]
    with pytest.raises(AssertionError, match="negative index"):
        Run().ice[-1]


@pytest.mark.parametrize(("kind", "paths"), UNCLEARED.items())
def test_nothing_else_is_left_uncleared(kind, paths):
    size = sum(reduce(getitem, path.split("."), dtype(kind)).itemsize for path in paths)
    assert min(offset(kind, path) for path in paths) == offset(kind, kind.uncleared) == dtype(kind).itemsize - size


def test_a_users_state_is_cleared_whatever_it_says(tmp_path):
    (tmp_path / "rule.py").write_text(
        """
from typing import Annotated
from simcore.dice import Dice
from simcore.engine import Outcome, Settings, State, metric, scenario, setting

class Given(Settings):
    pool: int = setting("dice", 3, 1, 9)

class Notes(State):
    uncleared = "seen"
    seen: Annotated[list[int], range(500)]

class Told(Outcome):
    old: int = metric("what was there")

@scenario(rules="modern", enumerable=False)
def rule(p: Given, dice: Dice, out: Told) -> None:
    notes = Notes()
    notes.seen[dice.hits(p.pool)] += 1
    out.old = notes.seen[dice.hits(p.pool)]
"""
    )
    assert simcore.odds(tmp_path / "rule.py", metrics="old>1", trials=1000).table["estimate"].item() == 0
