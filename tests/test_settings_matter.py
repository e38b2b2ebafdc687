"""A setting that is called unused changes nothing and is pointed out, and every ruling changes something."""

from itertools import chain, islice
from random import Random

import numpy as np
import pytest
from support import SIGMAS, idle
from varied import Case, rulesets_for, varied

import simcore
from simcore.analyses.catalog import analyses
from simcore.engine.declare.binding import children
from simcore.engine.declare.eras import era_folders
from simcore.engine.declare.fields import Choice
from simcore.engine.declare.records import is_a
from simcore.engine.declare.sweep import Sweep
from simcore.request.catalog import scenarios
from simcore.support.notes import idle_in

_RASH = {"decker": "rookie", "tactics": "reckless", "host": "easy"}
_TO_A_FILE = _RASH | {"operations": "logon+download-data+graceful-logoff", "file_size": 1000}
_TWO_VISITS = "logon+jack-out+logon+graceful-logoff"
_REMEDIES = "decrypt-file+disarm-data-bomb"
# Settings that seldom meet by chance. Each set is a starting point in every scenario that has them all.
SITUATIONS = [
    {"operations": "redirect-datatrail+logon+edit-file+jack-out+logon+locate-file+graceful-logoff", "wait": 40},
    {"operations": "logon+subvert-host+edit-host+edit-security+destroy-node", "decker": "elite", "host": "easy"},
    _TO_A_FILE | {"tactics": "cautious", "rules.upkeep": f"graceful-logoff+analyze-security+locate-slave+{_REMEDIES}"},
    _TO_A_FILE | {"host.sheaf": "0 Worm-20 (Access) + Data Bomb-12 + Tar Pit-6"},
    _TO_A_FILE | {"host.sheaf": "0 Access-12 + Trace-9 with trap Killer-8"},
    _TO_A_FILE | {"host.sheaf": "0 Black IC-9", "decker.bod": 1, "decker.body": 24, "rules.hanging_tough": "holds"},
    _TO_A_FILE | {"host.sheaf": "0 Passive Alert", "tactics": "cautious"},
    {"operations": "logon+locate-file", "decker": "elite", "decker.subprocessor": "sensor", "tactics": "cautious"},
    {"first": "validate-security", "decker": "pro", "host": "hard", "visits": 3, "tactics.break_alert": "passive"},
    {"operations": "logon+locate-file", "decker": "pro", "tactics.relocate": "always", "tactics.fight_mode": "bod"},
    {"operations": "logon+locate-file", "decker.karma": 6, "tactics.karma_odds": 75, "decker.subprocessor": "sensor"},
    {"host": "knight-9+average", "decker": "pro", "first": "validate-security", "first_on": "every"},
    {"host": "knight-9+knight-9+hard", "host.sheaf": "0 Killer-4 + Trace-5 + Passive Alert", "file_size": 100},
    {"operations": "logon", "decker": "pro", "tactics.greed": 9, "host.paydata": "4000 Mp; 3000 Mp Scramble-6"}
    | {"decker.storage_memory": "none", "decker.io": 100, "host.sheaf": "0 Shutdown"},
    {"operations": "logon+locate-file", "decker.active_memory": 300, "tactics.greed": 3},
    _RASH | {"ic": "Psychotropic Black IC-6"},
    _RASH | {"ic": "Cerebropathic Black IC-9", "decker.willpower": 2, "decker.intelligence": 3},
    _RASH | {"ic": "Construct (Probe-2, Probe-2, Killer-9) + Construct-8", "decker": "elite"},
    _RASH | {"ic": "Black IC-12", "tactics": "balanced", "host": "hard"},
    _RASH | {"ic": "Sparky-9 + Security Decker"},
    _RASH | {"ic": "Blaster-6", "host": "average"},
    _RASH | {"ic": "Killer-6 + Tar Baby-9"},
    {"buy": "transys-highlander+willpower-7", "rules.deck_modes": "matrix"},
    {"buy": "masking-subprocessor+computer", "rules.deck_modes": "matrix"},
    {"buy": "masking"},
    {"buy": "memory-for-all", "decker": "pro"},
    {"buy": "edge+intuition"},
    {"effect": "embed", "attempts": 7},
    {"effect": "delay-alert"},
    {"pool": 2, "edge_use": "push", "in_a_row": 1},
    {"visits": 3, "data_bomb": 6, "protection": 4, "spider": 8, "tactics.hides_in_host": True},
    {"visits": 3, "decker.edge": 1, "direct_connection": True, "rules.host_stays_alert": False},
    {"host": "easy+easy", "helpers": 0, "tactics.silent": False},
    {"helpers": 3, "helper_pool": 2, "rules.limits": "on", "decker.specializations": "hosts+files+ic"},
    {"tactics.greed": 3, "decker": "pro", "patrol": True},
    {"tactics.greed": 3, "decker": "pro", "host.paydata": "unpriced/protection-2+900/bomb-2"},
    {"decker.resonance": 6, "cleaner_level": 4, "visits": 1},
    {"decker": "pro+street+rookie", "searches": 2, "control_depth": 3, "pure_pattern": "sector"},
    {"decker": "street+pro", "sprites": 1},
    {"decker": "street+pro", "rules.glitch_ones": 2, "rules.extended_glitches": "core"},
    {"budget_days": 60, "decker": "rookie", "depth": 7, "pattern": "sector"},
]

TWO_DOORS = """
from simcore.dice import Dice
from simcore.engine import Outcome, Settings, metric, scenario, setting

class Doors(Settings):
    outer: bool = setting("the outer door is opened", False, chosen=True)
    inner: bool = setting("the inner door is opened", False, chosen=True)
    prize: int = setting("what lies behind both", 1, 0, 9)

    def unused(self):
        if not self.outer:
            yield "inner", "the outer door is shut"
        if not (self.outer and self.inner):
            yield "prize", "a door is shut"

class Haul(Outcome):
    score: int = metric("score", better="higher")

@scenario(rules="modern")
def doors(p: Doors, dice: Dice, out: Haul) -> None:
    out.score = dice.d6() + (0 if p.outer else 20) + (p.prize if p.outer and p.inner else 0)
"""

every_scenario = pytest.mark.parametrize("scenario", scenarios(), ids=lambda each: f"{each.era}-{each.name}")


def is_quick(case):
    """Cells beyond a scenario's shortcut need a whole run compiled for that scenario alone."""
    return not case.scenario.simple_when or case.scenario.simple_when(case.cell)


def cases_of(scenario, allowed):
    """The defaults and each situation, and then variations on them without end."""
    random, usual = Random(f"{scenario.name} {scenario.default_rules}"), Case(scenario, scenario.default_rules, {})
    fitting = [each for each in SITUATIONS if each.keys() <= usual.sweep.fields.keys()]
    fitting = [each for each in fitting if (case := usual.plus(each)) and allowed(case)]
    yield usual
    yield from map(usual.plus, fitting)
    while True:
        start = Case(scenario, random.choice(rulesets_for(scenario)), {})
        if fitting and random.random() < 0.5:
            start = start.plus(random.choice(fitting)) or start
        yield varied(start, random, allowed)


def culprits(case, played, changes, allowed, singly):
    """Those of these changes that alter a trial. They are tried together, and by halves if that shows anything."""
    if len(changes) <= 1 or not singly:
        changed = case.plus_most_of(changes, allowed)
        if changed is case or np.array_equal(changed.play(len(played)), played):
            return []
        if len(changes) == 1:
            return changes
    halves = changes[: len(changes) // 2], changes[len(changes) // 2 :]
    return [each for half in halves for each in culprits(case, played, half, allowed, singly)]


def assert_unused_settings_change_no_trial(scenario, cells, trials, allowed=bool, *, singly=False):
    random, faults = Random(1), {}
    for case in islice(cases_of(scenario, allowed), cells):
        if changes := case.others([path for path in case.unused() if path not in faults], random):
            for path, value in culprits(case, case.play(trials), list(changes.items()), allowed, singly):
                faults[path] = f"{path}={value} is called unused, but changes: {case}"
    assert not faults, "\n".join(faults.values())


@every_scenario
def test_unused_settings_change_no_trial(scenario):
    # A shortcut leaves nearly all of a run's settings unused, and few to vary.
    assert_unused_settings_change_no_trial(scenario, 3 if scenario.simple_when else 24, 300, is_quick)


@pytest.mark.slow
@every_scenario
def test_nor_in_many_more_cells_or_one_at_a_time(scenario):
    assert_unused_settings_change_no_trial(scenario, 200, 1000)
    assert_unused_settings_change_no_trial(scenario, 12, 300, singly=True)


@every_scenario
def test_a_sweep_calls_unused_just_what_all_its_cells_do(scenario):
    usual = Case(scenario, scenario.default_rules, {})
    fields = usual.sweep.fields
    words = [path for path, field in fields.items() if is_a(field.type, Choice) and "." not in path]
    for path in words[:2] + [path for path in ("host.color",) if path in fields]:
        values = list(map(str, fields[path].type))
        sweep = Sweep(scenario, usual.sweep.ruleset, {path: values})
        each = [set(case.unused()) for value in values if (case := usual.plus({path: value}))]
        assert set(filter(sweep.why_unused, fields)) == set.intersection(*each), path


def moves_a_number(before, after):
    """Some metric's mean differs by more than chance, so the dice have not merely been dealt in another order."""
    change = (after - before).astype(float)
    return (np.abs(change.sum(0)) > SIGMAS * np.sqrt((change**2).sum(0))).any()


def rulings_of(scenario):
    """A table of rulings counts row by row."""
    fields = Case(scenario, scenario.default_rules, {}).sweep.fields
    return [path for path, field in fields.items() if field.role == "ruling" and not children(field)]


# These move what can be bought, and not its price: a purchase, and a value that takes it off the shelf.
ON_OFFER = {
    ("classic", "rules.chips_run_lower"): ("sr3", "masking-8-for-sensor", False),
    ("classic", "rules.decks_have_persona"): ("sr3", "transys-highlander-bod", False),
    ("classic", "rules.skill_limit_percent"): ("sr3", "computer-12", 150),
    ("classic", "rules.attribute_most_percent"): ("sr3", "intelligence-8", 100),
    ("modern", "rules.attribute_limit"): ("modern", "intuition-6", 5),
    ("modern", "rules.edge_limit"): ("modern", "edge-6", 5),
}


@pytest.mark.parametrize(("era", "ruling"), ON_OFFER)
def test_a_ruling_on_what_is_for_sale_moves_that(era, ruling):
    rules, buy, value = ON_OFFER[era, ruling]
    assert len(simcore.odds("price", {"decker": "street", "buy": buy}, rules=rules).table)
    with pytest.raises(simcore.Impossible, match="offer to this decker"):
        simcore.odds("price", {"decker": "street", "buy": buy, ruling: value}, rules=rules)


@pytest.mark.parametrize("era", list(era_folders()))
def test_every_ruling_moves_a_number(era):
    own = sorted((each for each in scenarios() if each.era == era), key=lambda each: bool(each.simple_when))
    rulings = {scenario: rulings_of(scenario) for scenario in own}
    for scenario in (each for each in own if each.simple_when):  # A shortcut mutes most of the rulings that it shares.
        rulings[scenario] = [path for path in rulings[scenario] if sum(path in each for each in rulings.values()) == 1]
    cases = {scenario: cases_of(scenario, is_quick) for scenario in rulings}
    idle, random, trials = set(chain(*rulings.values())), Random(era), 1000
    idle -= {ruling for own_era, ruling in ON_OFFER if own_era == era}
    assert idle
    for scenario in list(rulings) * 200:
        if idle.isdisjoint(rulings[scenario]):
            continue
        case = next(cases[scenario])
        wanted = idle.difference(case.unused())
        changes = case.others([path for path in rulings[scenario] if path in wanted], random)
        before = case.play(trials) if changes else None
        for path, value in changes.items():
            changed = case.plus({path: value})
            if changed and is_quick(changed) and moves_a_number(before, changed.play(trials)):
                idle.remove(path)
    assert not idle, f"No case was found in which these move a number. Mend each, or add to SITUATIONS: {sorted(idle)}"


@every_scenario
def test_whatever_is_called_unused_is_pointed_out_once_and_nothing_else_is(scenario):
    usual = Case(scenario, scenario.default_rules, {})
    case = usual.plus_most_of(list(usual.others(usual.unused(), Random(2)).items()), is_quick)
    pointed_out = [text.split()[0] for text in idle(scenario.name, case.changes, scenario.default_rules)]
    assert pointed_out == [path for path in case.changes if path in case.unused()]


@pytest.mark.parametrize(
    ("scenario", "rules", "settings", "muted"),
    [
        ("run", None, {"operations": _TWO_VISITS, "rules.tally_reset": "never"}, {"wait": 40}),
        ("run", None, {"operations": _TWO_VISITS}, {"rules.away_minutes": 10}),
        ("datasteal", None, {}, {"decker.spoof": 3}),
        ("datasteal", None, {}, {"host.slave": 3}),
        ("datasteal", None, {"host": "knight-9"}, {"rules.ripping": "at-zero"}),
        ("system-test", None, {}, {"host.slave": 3}),
        ("subvert-host", None, {}, {"tactics": "cautious"}),
        pytest.param("trace-back", None, {"trail": "run"}, {"tally": 5}, marks=pytest.mark.slow),
        ("tn-test", None, {}, {"opposing_tn": 5}),
        ("tn-test", None, {"rules.again_cap": 0}, {"rules.again_die": "d8"}),
        ("tn-test", None, {}, {"rules.colors.red.least_gap": 1}),
        ("open-test", None, {"opposing": 3}, {"rating": 5}),
        ("extended-test", None, {}, {"assistant_pool": 5}),
        ("ransack", None, {}, {"edge": 3}),
        ("ransack", None, {}, {"rules.search_hours": 3}),
        ("ransack", None, {}, {"rules.glitch_on": 2}),
        ("ransack", None, {}, {"decker.logic": 3}),
        ("datasteal", "modern", {"direct_connection": True}, {"noise": 2}),
        ("datasteal", "modern", {}, {"tactics.hides": False}),
        ("datasteal", "modern", {"decker.resonance": 5}, {"decker.agent_dice": 5}),
        ("datasteal", "modern", {}, {"decker.software": 5}),
        ("leads", None, {"decker": "pro"}, {"decker.firewall": 5}),
        ("leads", None, {"decker": "pro", "pool": 9}, {"decker.computer": 5}),
        ("leads", None, {"decker": "pro"}, {"decker.edge": 5}),
        ("leads", None, {}, {"edge_below": 5}),
        ("dossier", None, {"subject": "object"}, {"target_pool": 5}),
        ("wild-encounter", None, {}, {"decker.sim": "cold"}),
        ("wild-encounter", None, {"depth": 6}, {"rules.foes.black_ic.dice": 3}),
        ("wild-encounter", None, {"foe": "locker"}, {"rules.munge_boxes": 1}),
    ],
)
def test_a_setting_with_no_effect_is_accepted_and_pointed_out(scenario, rules, settings, muted):
    plain, given = (simcore.odds(scenario, settings | more, rules=rules, trials=1000) for more in ({}, muted))
    assert given.table.equals(plain.table)
    assert not idle_in(plain.sweeps[0].notes)
    assert " ".join(repr(given).split()).count(f"{next(iter(muted))} changes nothing") == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rules.search_hour": 3}, "Unknown ransack setting"),
        ({"rules.hosts": 3}, "Unknown ransack setting"),
        ({"rules.search_hours": "soon"}, "not a whole number"),
        ({"rules.search_hours": "0,1"}, "out of range"),
        ({"decker.logic": 99}, "out of range"),
    ],
)
def test_a_slip_is_an_error_even_where_the_setting_could_not_matter(settings, message):
    with pytest.raises(simcore.BadInput, match=message):
        simcore.odds("ransack", settings)


def test_a_rule_that_the_scenario_never_reads_can_be_swept():
    result = simcore.compare("ransack", vary={"rules.search_hours": [1, 2]}, trials=1000)
    assert "rules.search_hours changes nothing: ransack does not depend on it." in " ".join(repr(result).split())


def test_among_several_rulesets_the_note_says_under_which():
    (note,) = idle("datasteal", {"decker.mode": "bod"}, ["2057", "sr3"])
    assert note.startswith("Under 2057, decker.mode changes nothing")
    (note,) = set(idle("datasteal", {"decker.spoof": 3}, ["2057", "sr3"]))
    assert note.startswith("decker.spoof changes nothing")


def test_a_setting_that_takes_two_choices_to_wake_is_not_called_idle_under_best_play(tmp_path):
    (file := tmp_path / "doors.py").write_text(TWO_DOORS)
    assert idle(file, {"prize": 5})
    assert not idle_in(simcore.odds(file, {"prize": 5}, play="best").sweeps[0].notes)


def test_sensitivity_over_ranges_calls_idle_only_what_is_so_in_all_of_them():
    ranges = {"goal": "item,everything", "edge": "2..4", "hack_pool": "8..10"}
    result = simcore.sensitivity("ransack", ranges, global_=True, trials=20)
    assert [note.text.split()[0] for note in idle_in(result.sweep.notes)] == ["hack_pool"]


@pytest.mark.parametrize("name", analyses())
def test_every_analysis_points_one_out(name):
    own = {
        "compare": {"vary": {"pool": [2, 3]}},
        "solve": {"vary": {"pool": "1..6"}, "targets": "success>=50%"},
        "tune": {"targets": "success>=90%", "vary": {"candidates": "any"}},
    }
    subject = "tests" if name == "convert" else "refactor"
    given = {"modern.rules.search_hours" if name == "convert" else "rules.search_hours": 3}
    given |= {"decker": "rookie"} if name == "shop" else {}
    result = getattr(simcore, name)(subject, given, **own.get(name, {}))
    assert " ".join(repr(result).split()).count("rules.search_hours changes nothing") == 1
