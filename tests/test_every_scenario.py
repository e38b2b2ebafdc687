"""What holds for every scenario, without anyone listing them."""

import re

import pandas as pd
import pytest

import simcore
from simcore.analyses.replay.trials import narrate
from simcore.engine.declare.ruleset import built_in_names
from simcore.engine.run.options import options
from simcore.engine.run.runner import Runner
from simcore.house_rules.rulesets import load_ruleset
from simcore.request.catalog import scenarios
from simcore.request.question import check_question

UNDER_EACH_RULESET = [
    (each.name, rules) for each in scenarios() for rules in built_in_names() if load_ruleset(rules).era == each.era
]
every_scenario = pytest.mark.parametrize(("name", "rules"), [(each.name, each.default_rules) for each in scenarios()])


@pytest.mark.parametrize(("name", "rules"), UNDER_EACH_RULESET)
def test_a_replayed_trial_ends_as_it_did_in_the_batch(name, rules):
    sweep = check_question(name, {}, rules, None).sweeps[0]
    with Runner(sweep.scenario, sweep.cells, options()) as runner:
        batch = runner.outcomes(0, 100, 125, 7)
    for trial, row in enumerate(batch, 100):
        replay = narrate(sweep, 7, trial)
        fields = sweep.scenario.outcome.fields.values()
        assert list(map(str, replay.metrics.values())) == [str(f.type(v)) for f, v in zip(fields, row, strict=True)]
        assert replay.lines


@every_scenario
def test_any_worker_count_gives_identical_results(name, rules):
    one, three = (simcore.odds(name, rules=rules, trials=20_001, method="simulate", workers=n) for n in (1, 3))
    pd.testing.assert_frame_equal(one.table, three.table, check_exact=True)
    assert one.distribution(one.measures[0].metric)["probability"].sum() == pytest.approx(1)
    assert "Simulated: 20,001 trials" in str(one)


ONE_OF_EACH = {"pool": 1, "wait": 1, "delay": 1, "tactics.tries": 1, "host.rating": 1, "host.security": 1}
ONE_OF_EACH |= {f"rules.{name}": 1 for name in ("monitor", "most_marks", "ransack_hits", "question_minutes")}


@every_scenario
def test_a_replay_counts_one_in_the_singular(name, rules):
    usual = check_question(name, {}, rules, None).sweeps[0]
    small = [{path: one} for path, one in ONE_OF_EACH.items() if path in usual.fields and not usual.why_unused(path)]
    sweeps = [usual, *(check_question(name, each, rules, None).sweeps[0] for each in small)]
    text = "\n".join(line for sweep in sweeps for trial in range(12) for line in narrate(sweep, 7, trial).lines)
    nouns = "hit|success|box|turn|mark|failure|minute|hour|day|point"
    assert not re.findall(rf"(?<![\d-])1 (?:\w+ )?(?:dice|(?:{nouns})e?s)\b", text)


@every_scenario
def test_everything_is_described(name, rules):
    table = simcore.describe(name, rules=rules)
    assert table["meaning"].str.len().min() > 0
    assert "metric" in set(table["kind"])
