"""Designers' Python files, and the study that `simcore init` writes."""

import os

import pytest
from support import estimates

import simcore

RULE = """\
from helper import bonus
from simcore.dice import Dice
from simcore.engine import Outcome, Settings, metric, scenario, setting

class Try(Settings):
    pool: int = setting("dice", 3, 0, 30, better="higher")

class Tried(Outcome):
    hits: int = metric("hits", better="higher")

@scenario(rules="modern")
def attempt(p: Try, dice: Dice, out: Tried) -> None:
    out.hits = dice.hits(p.pool + bonus(p.pool))
"""
HELPER = "def bonus(pool):\n    return 3\n"


@pytest.fixture
def rule(tmp_path):
    (tmp_path / "helper.py").write_text(HELPER)
    (tmp_path / "rule.py").write_text(RULE)
    return tmp_path / "rule.py"


def edit(path, old, new):
    """The file keeps its time, as it may when two saves come close together."""
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_an_edit_takes_effect_at_once(rule):
    assert estimates(rule) == pytest.approx({"hits": 2})
    edit(rule.with_name("helper.py"), "3", "6")
    assert estimates(rule) == pytest.approx({"hits": 3})
    edit(rule, "p.pool + ", "p.pool * ")
    assert estimates(rule) == pytest.approx({"hits": 6})
    assert sorted(path.name for path in rule.parent.iterdir()) == ["helper.py", "rule.py"]


def test_a_house_rule_gets_every_analysis(rule):
    assert simcore.solve(rule, vary={"pool": "0..30"}, targets="hits>=5").answer == {"pool": 12}
    assert list(simcore.sensitivity(rule).table["difference"]) == pytest.approx([-1 / 3, 1 / 3])
    assert simcore.replay(rule, where="hits=5").metrics == {"hits": 5}
    assert list(simcore.odds(rule).provenance["house_rules"]) == [str(rule)]


def test_a_house_rule_is_compared_with_the_built_in_one(rule):
    table = simcore.compare("hit-test", {"pool": 9}, rules=["modern", rule]).table
    assert list(zip(table["rules"], table["metric"], strict=True)) == [("modern", "hits"), ("rule.py", "hits")]
    assert list(table["difference"]) == pytest.approx([0, 1])


LAST = "out.hits = dice.hits(p.pool + bonus(p.pool))"


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("class Try(Settings):", "class Try(Settings)", 5, "SyntaxError"),
        ("from helper", "from helpr", 1, "helpr"),
        ("p.pool + ", "p.pol + ", 13, "Did you mean 'pool'"),
        ("out.hits =", "out.hit =", 13, "Did you mean 'hits'"),
        ("dice.hits", "dice.hit", 13, "hit"),
        (LAST, "if dice.hits(9) == 9: out.hits += 1 + p.pool / 2", 13, "use //"),
        (LAST, "half = p.pool / 2\n    out.hits = half", 14, "use //"),
        (LAST, "if dice.hits(9) == 9:\n        p.pool += 1", 14, "must not change"),
        (LAST, "mine = p\n    mine.pool += 1", 14, "must not change"),
        (LAST, "while p.pool: out.hits = 1", 13, "way to end"),
        (LAST, "out.hits = 1\n    out.hits = len({str(p.pool): 1})", 14, "cannot be compiled"),
        (LAST, "if dice.hits(9) == 9:\n        out.hits = p.pol", 14, "pol"),
        (LAST, "if dice.hits(9) == 9:\n        out.hits = missing", 14, "missing"),
        (LAST, "hits = dice.hits(6)\n    out.hits = 6 // (6 - hits)", 14, "ZeroDivisionError"),
        ("from helper import bonus", "import random", 1, "the rule's dice"),
        ("from helper import bonus", "import numpy\nLUCK = numpy.random.rand()", 2, "the rule's dice"),
        ('rules="modern"', 'rules="modren"', 11, "Did you mean 'modern'"),
        ("p: Try, ", "p, ", 11, "YourSettings"),
    ],
)
def test_a_mistake_names_its_file_and_line(rule, old, new, line, message):
    edit(rule, old, new)
    with pytest.raises(simcore.BadInput, match=message) as caught:
        simcore.odds(rule, method="simulate", trials=50_000)
    assert str(caught.value).startswith(f"{rule}, line {line}:")
    assert "numba" not in str(caught.value).lower()


def test_a_mistake_in_a_helper_names_the_helper(rule):
    edit(rule.with_name("helper.py"), "3", "len({str(pool): 1})")
    with pytest.raises(simcore.BadInput, match=r"helper\.py, line 2"):
        simcore.odds(rule)


@pytest.mark.parametrize("naming", ['scenario = "rule.py"', 'scenario = "hit-test"\nrules = ["modern", "rule.py"]'])
def test_a_toml_file_never_runs_code(rule, naming):
    folder = rule.parent
    edit(rule, "class Try(", f"open({str(folder / 'ran')!r}, 'w').close()\nclass Try(")
    (folder / "study.toml").write_text(f"[[section]]\n{naming}")
    (folder / "rules.toml").write_text('base = "rule.py"')
    with pytest.raises(simcore.BadInput, match="never runs code"):
        simcore.report(folder / "study.toml", out=folder)
    with pytest.raises(simcore.BadInput, match="never runs code"):
        simcore.odds("hit-test", rules=folder / "rules.toml")
    assert not (folder / "ran").exists()
    assert "attempt under" in simcore.report(folder / "study.toml", out=folder, trust=rule).read_text(encoding="utf-8")


def test_init_writes_a_working_study_and_overwrites_nothing(tmp_path):
    files = {path.name: path for path in simcore.init(tmp_path / "new")}
    page = simcore.report(files["study.toml"], out=tmp_path, trials=2000).read_text(encoding="utf-8")
    assert page.count("<img") == files["study.toml"].read_text().count("[[section]]")
    assert 0 < estimates(files["my_rule.py"], rules=files["my-rules.toml"], method="exact")["success"] < 1

    files["my_rule.py"].unlink()
    files["study.toml"].write_text("mine")
    with pytest.raises(simcore.BadInput, match="would overwrite"):
        simcore.init(tmp_path / "new")
    assert files["study.toml"].read_text() == "mine"
    assert not files["my_rule.py"].exists()


def test_an_index_out_of_range_on_a_rare_branch_is_caught(tmp_path):
    (tmp_path / "rare.py").write_text(
        """from typing import Annotated
from simcore.dice import Dice
from simcore.engine import Outcome, Settings, metric, scenario, setting

class P(Settings):
    prizes: Annotated[tuple[int, ...], 3] = setting("prizes", "1+2+3", 0, 9)

class Out(Outcome):
    prize: int = metric("prize")

@scenario(rules="modern")
def rare(p: P, dice: Dice, out: Out):
    out.prize = p.prizes[3 * (dice.d6(4) == 24)]
"""
    )
    with pytest.raises(simcore.BadInput, match=r"(?s)line 13.*IndexError"):
        simcore.odds(tmp_path / "rare.py")


def test_an_edit_to_a_jitted_helper_takes_effect(tmp_path):
    text = """from numba import njit
from simcore.dice import Dice
from simcore.engine import Outcome, Settings, metric, scenario, setting

class P(Settings):
    pool: int = setting("dice", 3, 0, 9)

class Out(Outcome):
    hits: int = metric("hits")

@njit
def bonus():
    return 10

@scenario(rules="modern")
def helped(p: P, dice: Dice, out: Out):
    out.hits = dice.hits(p.pool) + bonus()
"""
    for bonus in (10, 20):
        (tmp_path / "helped.py").write_text(text.replace("return 10", f"return {bonus}"))
        assert simcore.odds(tmp_path / "helped.py").table["estimate"][0] == pytest.approx(1 + bonus)


def test_an_import_that_fails_names_its_line(tmp_path):
    (tmp_path / "old.py").write_text("import math\nfrom simcore.modern.host import Landlord\n")
    with pytest.raises(simcore.BadInput, match=r"(?s)old.py, line 2.*Landlord"):
        simcore.odds(tmp_path / "old.py")


TALLY = """
from simcore.classic.replaceable import Cause, tally
from simcore.engine import Settings, State, replaces
{}
base = "2057"
@replaces(tally)
def scaled(points: int{}) -> int:
    return points * {}
"""


@pytest.mark.parametrize(
    ("line", "factor"),
    [
        ("from lib.numbers import K", "K"),
        ("import lib.numbers", "lib.numbers.K"),
        ("import lib.numbers as numbers", "numbers.K"),
        ("from lib import numbers", "numbers.K"),
        ("from lib.through import K", "K"),
    ],
)
def test_a_helper_in_a_subfolder_is_read_again_and_saved(tmp_path, line, factor):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/through.py").write_text("from .numbers import K")
    (tmp_path / "mine.py").write_text(TALLY.format(line, "", factor))
    for number in (1, 2):
        (tmp_path / "lib/numbers.py").write_text(f"K = {number}")
        result = simcore.odds("tally", rules=tmp_path / "mine.py", metrics="tally", method="exact")
        assert result.table["estimate"][0] == pytest.approx(number * 25 / 3)
    assert simcore.load(result.save(tmp_path / "r.json")).rerun(trust=True).table.equals(result.table)


def test_an_edited_rule_gets_a_search_of_its_own(tmp_path):
    from simcore.engine.run.options import options
    from simcore.lab.exploration import Exploration

    def sliders():
        return Exploration("datasteal", {}, tmp_path / "mine.py", "success", options(trials=2000), "best")

    (tmp_path / "mine.py").write_text(TALLY.format("", "", 0))
    old = (kept := sliders()).view().result.table
    (tmp_path / "mine.py").write_text(TALLY.format("", "", 1))
    new = kept.view().result.table
    assert (
        new["choices"][0] == simcore.odds("datasteal", play="best", trials=10).table["choices"][0] != old["choices"][0]
    )


def test_a_plain_default_is_taken_or_explained(tmp_path):
    def odds(declared, argument, factor):
        (tmp_path / "mine.py").write_text(TALLY.format(declared, argument, factor))
        return simcore.odds("tally", rules=tmp_path / "mine.py", metrics="tally", method="exact").table["estimate"][0]

    assert odds("class Memory(State):\n    seen: int = 0", ", memory: Memory", "(memory.seen + 1)") == pytest.approx(
        25 / 3
    )
    with pytest.raises(simcore.BadInput, match=r"(?s)line 4.*seen cannot start at 2"):
        odds("class Memory(State):\n    seen: int = 2", "", 1)
    with pytest.raises(simcore.BadInput, match=r"(?s)line 4.*give its range"):
        odds("class Own(Settings):\n    size: int = 2", "", 1)
    with pytest.raises(simcore.BadInput, match="Did you mean 'SYSTEM_TEST'"):
        odds("", "", "Cause.SYSTEM_TST")
    with pytest.raises(simcore.BadInput, match="Choose from: SYSTEM_TEST"):
        odds("", "", "Cause.RANSAK")
