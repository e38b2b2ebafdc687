"""`variant new` writes a rule as it stands, and `variant show` tells what a ruleset changes."""

import re
from pathlib import Path

import pytest
from support import cli, estimates

import simcore
from simcore.engine.declare.ruleset import built_in_names
from simcore.engine.formulas.names import arguments_of
from simcore.house_rules.places import moment_names, seams_of, text_of
from simcore.reporting.name_text import labelled
from simcore.reporting.setting_text import title_of

ERAS = [("classic", "sr3"), ("modern", "modern")]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("era", "base"), ERAS)
def test_new_formulas_for_every_rule_and_moment_change_no_trial(era, base):
    path = simcore.new_variant("+".join([*seams_of(era), *moment_names(era)]), "all.toml", rules=base)
    given = {"decker": "pro", "host": "hard"} | ({"rules.limits": "on"} if era == "modern" else {})
    assert estimates("datasteal", given, rules=path, trials=3000) == estimates(
        "datasteal", given, rules=base, trials=3000
    )
    assert len(simcore.show_variant(path).changes) == len(seams_of(era)) + len(moment_names(era))


def test_a_new_formula_is_the_rule_itself_where_that_is_one_line():
    text = simcore.new_variant("target-number", "tn.toml").read_text(encoding="utf-8")
    assert 'target-number = "rating - utility + modifier"' in text
    assert "color: the host's colour (blue, green, orange, red)" in text


def test_a_new_moment_in_python_changes_no_trial():
    path = simcore.new_variant("test-fails+tally", "mine.py")
    assert estimates("system-test", rules=path) == pytest.approx(estimates("system-test"))


@pytest.mark.parametrize(
    "seam", [each for era, _ in ERAS for each in seams_of(era).values()], ids=lambda each: each.name
)
def test_every_rule_has_its_words_and_its_source(seam):
    assert text_of(seam).keys() | {"turn"} == {"gives", "old", *arguments_of(seam)}
    assert seam.source


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (
            '[replace]\nhost-roll = "security / 4"',
            "are the Security Value divided by 4 (round down). No dice are rolled.",
        ),
        (
            '[replace]\nhost-roll = "roundup(security / 4) + d6"',
            "are (the Security Value divided by 4, rounded up) plus D6.",
        ),
        ('[replace]\ninjury = "min(boxes - (1 - 2), 3)"', "is the boxes filled minus (1 minus 2), but at most 3."),
        (
            '[replace]\nic-acts = "actions = 0 or not (menace = white and turn < 3)"',
            "is 0 or it is not so that (the IC's class is White and the turn is less than 3).",
        ),
        ("[replace]\nic-acts = false", "allows: never."),
        (
            '[replace]\npool-refresh = "IF(moment = turn, full, left)"',
            "are the full pool if the occasion is Turn, and otherwise the dice that are left.",
        ),
        (
            '[own]\ndecay = 2\n[[when]]\nmoment = "ic-crashes"\n'
            'if = "not traced"\nset = { tally = "tally - decay", karma = 1 }',
            "When the decker crashes IC, if it is not so that the decker is traced: "
            "the security tally falls by 2 (decay); then the Karma Pool becomes 1.",
        ),
        (
            'ties = "host"',
            "Test\nOld rule: The decker, with at least one success.\nNew rule: The host.\nSource of the old rule: VR2",
        ),
        ("[colors.red]\nleast_gap = 1", "Host colours: Red, Least gap\nOld rule: 2.\nNew rule: 1."),
    ],
)
def test_how_a_change_is_told(text, told):
    Path("mine.toml").write_text(f'base = "sr3"\n{text}')
    shown = str(simcore.show_variant("mine.toml"))
    assert shown.startswith("mine makes 1 change to sr3.")
    assert told in shown


def test_a_rule_that_is_changed_again_has_the_earlier_one_as_its_old_rule():
    Path("first.toml").write_text('base = "sr3"\n[replace]\ntally = "1"')
    Path("second.toml").write_text('base = "first.toml"\n[replace]\ntally = "usual + 1"')
    first, second = simcore.show_variant("second.toml").changes
    assert (first.source, second.old) == ("the primer, the 2057 page.", first.new)


def test_python_is_told_by_its_docstring_and_its_lines():
    Path("mine.py").write_text(
        'from simcore.classic.replaceable import tally\nfrom simcore.engine import replaces\nbase = "sr3"\n'
        '@replaces(tally)\ndef half(points):\n    """Only half goes on the tally."""\n    return points // 2\n'
    )
    done = cli("variant", "show", "mine.py")
    assert (
        "New rule: Only half goes on the tally.\n"
        "Source of the old rule: the primer, the 2057 page.\n    return points // 2" in done.stdout
    )


@pytest.mark.parametrize("name", built_in_names())
def test_a_built_in_ruleset_is_told_against_its_base(name):
    assert bool(simcore.show_variant(name).changes) == (name not in ("sr3", "modern"))


def told(formula):
    Path("told.toml").write_text(f'base = "modern"\n[replace]\nfinding-one-item = "{formula}"')
    return simcore.show_variant("told.toml").changes[0].new


def test_a_sum_that_starts_with_a_comparison_keeps_its_brackets():
    assert re.search(r"3 times \(\(1 if [^()]*, or else 0\) plus 2\)", told("3 * ((rating > 3) + 2)"))
    assert re.search(r"3 times \(1 if [^()]*, or else 0\) plus 2", told("3 * (rating > 3) + 2"))


@pytest.mark.parametrize("formula", ["2 if {}team_refactors else 3", "3 + {}team_refactors"])
def test_a_ruling_is_told_the_same_by_its_full_name(formula):
    assert told(formula.format("rules.")) == told(formula.format(""))


def test_the_labels_of_one_report_stay_in_it():
    with labelled({"browse": "Secret"}):
        assert "Secret" in title_of("modern", "rules.programs.browse")
    assert "Secret" not in title_of("modern", "rules.programs.browse")
