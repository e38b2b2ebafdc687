"""A user's rule gives plain Python's answer, or is refused with its line."""

import ast
import re
import textwrap
from fractions import Fraction
from math import comb

import numpy as np
import pytest
from generated_rules import rule_text
from support import estimates

import simcore
from simcore.dice.narrating import NarratingDice
from simcore.engine.compile import linking, toolchain
from simcore.engine.compile.vetting import expressions, guards
from simcore.engine.run import crosscheck
from simcore.engine.run.options import options
from simcore.engine.run.runner import Runner
from simcore.request.question import check_question

HEAD = """\
import math
from enum import auto
from typing import Annotated
from simcore.dice import Dice
from simcore.engine import Choice, Outcome, Settings, State, metric, scenario, setting
from simcore.modern.characters.sheet import decker_setting
from simcore.modern.characters.decker import Decker
from simcore.modern.rolls.tests import opposed

class Style(Choice):
    SLOW = auto()
    FAST = auto()

class P(Settings):
    pool: int = setting("dice", 6, 0, 40)
    again: bool = setting("a second try", True)
    shift: int = setting("a modifier", -1, -4, 4)
    style: Style = setting("style", "fast")
    prizes: Annotated[tuple[int, ...], 5] = setting("prizes", "4+7", 0, 9)
    decker: Decker = decker_setting()

class Tab(State):
    owed: int

class R(Outcome):
    n: int = metric("n")
"""
RULE = '@scenario(rules="modern")\ndef rule(p: P, dice: Dice, out: R) -> None:\n    hits = dice.hits(p.pool)\n'


@pytest.fixture
def written(tmp_path):
    def write(body, above="", head=HEAD):
        text = f"{head}\n{textwrap.dedent(above)}\n{RULE}{textwrap.indent(textwrap.dedent(body), '    ')}\n"
        (tmp_path / "rule.py").write_text(text)
        return tmp_path / "rule.py"

    return write


def mean(score, pool=6):
    return float(sum(Fraction(comb(pool, k) * 2 ** (pool - k), 3**pool) * score(k) for k in range(pool + 1)))


@pytest.mark.parametrize(
    ("body", "score"),
    [
        ("out.n = hits * (p.again is True) + (p.style is Style.SLOW)", lambda k: k),
        ("match p.again:\n  case True: out.n = 10\n  case False: out.n = 1", lambda k: 10),
        ("out.n = int(16 * 2 ** (hits - 4))", lambda k: 2**k),
        ("out.n = 3 + ~(hits > 1) + p.shift", lambda k: 0 if k > 1 else 1),
        ("out.n = len(p.prizes) + p.prizes[-1] * min(p.prizes)", lambda k: 30),
        ("out.n = 5 if p.decker is None else p.decker.logic", lambda k: 5),
        ("if hits > 2: extra = hits / 2\nif hits > 3: out.n = math.ceil(extra)", lambda k: (k > 3) * ((k + 1) // 2)),
        ("told = f'{hits} hits' if hits else 'none'\ndice.say(told.upper())\nout.n = hits", lambda k: k),
        ("out.n = (hits > 1, hits) >= (1, 4)", lambda k: k >= 4),
        ("out.n = 40_000_000_000 * hits + 1", lambda k: 40_000_000_000 * k + 1),
    ],
)
def test_it_gives_what_python_gives(written, body, score):
    assert estimates(written(body), method="exact") == pytest.approx({"n": mean(score)}, rel=1e-12)


HURT = "def hurt(out):\n    out.n = 2\n    return 2"


@pytest.mark.parametrize(
    ("body", "above", "message"),
    [
        ("dice.say(f'{hurt(out)}')  #", HURT, "calls hurt, which changes out.n"),
        ("dice.hits(1, label=str(dice.d6()))  #", "", "uses the dice"),
        ("dice.say(str(SEEN.pop()))  #", "SEEN = [1]", "changes SEEN"),
        ("out.n = 6 ** (hits * 6) > 1000  #", "", "too large"),
        ("out.n = 2 ** (5 - hits)  #", "", "negative power"),
        ("if hits < 6: bonus = 5\nout.n = bonus  #", "", "no value yet"),
        ("half = hits / 2\nif hits == 6:\n  out.n = half  #", "", "use //"),
        ("out.n = bonus(hits)", "def bonus(hits):  #\n    if hits < 6:\n        return 5", "without a result"),
        ("while hits == 6:  #\n  out.n = 1", "", "way to end"),
        ("for _ in range(10**15 * (hits == 6)):  #\n  out.n = 1", "", "way to end"),
        ("out.n = (hits, 1) == [6, 1]  #", "", "cannot be compiled"),
        ("out.n = hits is True  #", "", "Use =="),
        ("out.n = p.prizes[hits // 3]  #", "", "IndexError"),
        ("if hits == 6:\n  out.n = p.decker.logic  #", "", "'none'"),
        ("out.n = opposed(dice, 300 * (hits == 6), 3, 3, label='')  #", "", "over 255 dice"),
        ("out.n = Style(hits // 3)  #", "", "none of this choice's words"),
        ("out.n = fresh().owed", "def fresh():\n    return Tab()  #", "cannot be returned"),
        ("for _ in range(2):\n  tab = Tab()\n  last = tab  #", "", "second name"),
        ("out.n = down(hits)", "def down(n):\n    return n and down(n - 1)  #", "calling itself"),
        ("global COUNT  #\nCOUNT += 1", "COUNT = 0", "cannot be compiled"),
        ("out.n = mean((hits, 2))  #", "from statistics import mean", "cannot be compiled"),
        ("assert hits < 6  #", "", "stopped itself"),
    ],
)
def test_the_rest_is_refused_with_its_line(written, body, above, message):
    """The line is the one with a #."""
    path = written(body, above)
    (line,) = (number for number, text in enumerate(path.read_text().splitlines(), 1) if "#" in text)
    with pytest.raises(simcore.BadInput, match=re.escape(message)) as caught:
        simcore.odds(path)
    assert str(caught.value).startswith(f"{path}, line {line}:")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("n: int =", "n: float =", "Declare 'n' as int"),
        ('metric("n")', 'metric("n", low=1)', "'n' below 1"),
        (
            "class Tab",
            "    @property\n    def half(self) -> int: return self.pool / 4\nclass Tab",
            "'half' comes to 1.5",
        ),
    ],
)
def test_a_declaration_that_does_not_hold_is_named(written, old, new, message):
    with pytest.raises(simcore.BadInput, match=rf"(?s)rule.py, line 2\d:.*{message}"):
        simcore.odds(written("out.n = hits", head=HEAD.replace(old, new)))


def test_minus_one_is_a_number_where_the_range_has_it(written):
    table = simcore.odds(written("out.n = 4 + p.shift"), {"shift": "-2..0"}).table
    assert (list(table["shift"]), list(table["estimate"])) == ([-2, -1, 0], pytest.approx([2, 3, 4]))


def test_a_replay_of_an_endless_trial_ends(written):
    with pytest.raises(simcore.BadInput, match="way to end"):
        simcore.replay(written("while hits >= 0: pass"), trial=3)


def test_a_wide_metric_is_counted_value_by_value(written):
    path = written("out.n = 25_000 * hits + 1_000_003 * dice.total(1, 250)")
    swept = simcore.odds(path, {"pool": "1..40"}).table
    assert list(swept["estimate"]) == pytest.approx([25_000 * pool / 3 + 1_000_003 * 125.5 for pool in range(1, 41)])
    sweep = check_question(path, {}, None, None).sweeps[0]
    with Runner(sweep.scenario, sweep.cells, options()) as runner:
        values, counts = np.unique(runner.outcomes(0, 0, 50_000, 1), return_counts=True)
        bars = runner.sample(np.array([50_000]), 1).bars(0)
    assert (list(bars.values), list(bars.weights)) == (list(values), list(counts))


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_a_kernel_that_differs_from_python_gives_no_answer(written, monkeypatch, method):
    monkeypatch.setitem(expressions._GUARDED, ast.Mult, guards.remainder)  # Stands for a fault in the compiler.
    with pytest.raises(simcore.BadInput, match="does not compile to what Python does"):
        simcore.odds(written("if hits == 6: out.n = hits * 7"), method=method)


def test_a_broken_compiler_is_not_blamed_on_the_rule(written, monkeypatch, tmp_path):
    def broken():
        raise AttributeError("no typed pointers")

    monkeypatch.setenv("SIMCORE_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(linking, "contexts", broken)
    with pytest.raises(toolchain.ToolchainFailed, match=r"(?s)not at fault.*no typed pointers.*numba 0\.\d"):
        simcore.odds(written("out.n = hits + 77"))


def in_python(scenario, cell, trial):
    out = scenario.outcome()
    scenario.play(cell, NarratingDice(5, trial), out)
    return [out.x, out.y, bool(out.flag)]


def fuzzed(seeds, folder, monkeypatch):
    """The share of generated rules that gave an answer. The product's own check is off, so vetting stands alone."""
    monkeypatch.setattr(crosscheck, "on_trials", lambda *_: None)
    answered = 0
    for seed in seeds:
        (path := folder / f"rule{seed}.py").write_text(rule_text(seed))
        try:
            sweep = check_question(path, {"on": "true,false", "n": "-2,3"}, None, None).sweeps[0]
            with Runner(sweep.scenario, sweep.cells, options()) as runner:
                found = [runner.outcomes(cell, 0, 25, 5).tolist() for cell in range(4)]
        except simcore.BadInput as refusal:
            assert re.match(rf"{re.escape(str(path))}, line \d+:", str(refusal)), seed  # noqa: PT017
            assert "cannot be compiled" not in str(refusal), (seed, str(refusal))  # noqa: PT017
            continue
        assert found == [[in_python(sweep.scenario, cell, trial) for trial in range(25)] for cell in sweep.cells], seed
        answered += 1
    return answered / len(seeds)


def test_generated_rules(tmp_path, monkeypatch):
    assert fuzzed(range(4), tmp_path, monkeypatch) > 0.5


@pytest.mark.slow
@pytest.mark.parametrize("first", range(100, 700, 50))
def test_many_generated_rules(first, tmp_path, monkeypatch):
    assert fuzzed(range(first, first + 50), tmp_path, monkeypatch) > 0.5
