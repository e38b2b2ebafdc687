"""Which cards each view has."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from simcore.analyses.catalog import analyses
from simcore.analyses.convert.plan import is_about
from simcore.analyses.sensitivity.steps import DEFAULT_TRIALS as STEP_TRIALS
from simcore.engine.declare.binding import whole_number
from simcore.engine.declare.records import is_series
from simcore.engine.run.options import options
from simcore.reporting.chart import Guide
from simcore.reporting.chart_parts import with_guides
from simcore.support.errors import unknown
from simcore.workbench.address import Address
from simcore.workbench.asking import axes, pins, rulings, showing, views
from simcore.workbench.asking.cards import Card, cells_in
from simcore.workbench.editors.rules import base_of
from simcore.workbench.shelf import DECKERS, HOSTS
from simcore.workbench.situation import Situation

CHART_TRIALS, PRESET_TRIALS = 100_000, 20_000
"""For each point of a chart, and each pairing of presets, unless the address says otherwise."""
STEPS = 100
"""About as many as a whole run has stats, or other readings."""
MOST_AXES = 2


def cards(situation: Situation) -> Iterator[Card]:
    """The first has the answer's sentence."""
    address = question_of(situation)
    if address.view not in (known := [*analyses(), *views.OWN]):
        raise unknown("view", address.view, known)
    if address.view == "rulings":
        asked = address.seen_as("sensitivity", rulings=True)
        yield Card("answer", asked, partial(rulings.card, situation), STEPS, STEP_TRIALS)
    elif address.view == "sensitivity":
        yield replace(_card(situation, "answer", address), cells=STEPS, usual_trials=STEP_TRIALS)
    elif address.view == "replay":
        yield Card("answer", address, partial(showing.story, situation, address))
    else:
        yield _card(situation, "answer", address if address.view in analyses() else address.seen_as("odds"))
    if address.view == "odds" and address.every("across"):
        yield _across(situation, address)
    if address.view == "odds" and (pin := pins.pinned(situation.folder)):
        yield pins.card(situation, address, pin)
    if address.view == "replay":
        yield _card(situation, "endings", address.seen_as("odds", metrics=None))
    if address.view == "rules" and (base := base_of(situation)):
        yield _over_the_presets(situation, address, base)
    if address.view == "handout":
        yield Card(
            "handout", address.seen_as("playbook"), lambda html: {"html": html}, work=partial(_handout, situation)
        )


def question_of(situation: Situation) -> Address:
    """Where rulesets stand side by side, a view that takes one takes the first."""
    address = situation.address
    if address.analysis.one_ruleset or address.view in ("rulings", "handout"):
        address = address.changed({"rules": address.every("rules")[:1]})
        address = address.with_settings({path: None for path in address.settings if path not in situation.sweep.fields})
    if address.view == "convert" and not is_about(address.last("table") or "hosts", address.scenario):
        address = address.with_settings(dict.fromkeys(address.settings))  # They are those of another job.
    # What is to be varied has its values from there.
    return address.with_settings({each.partition("=")[0]: None for each in address.every("vary")})


def _card(situation: Situation, name: str, question: Address) -> Card:
    cells = cells_in(situation) * axes.POINTS ** len(question.every("vary"))
    return Card(name, question, partial(showing.answer, situation, question), cells)


def _with_trials(question: Address, trials: int) -> Address:
    is_given = question.last("trials") or question.last("precision") or question.last("method") == "exact"
    return question if is_given else question.changed({"trials": trials})


def _across(situation: Situation, address: Address) -> Card:
    across = address.every("across")[-MOST_AXES:]
    question = address.with_settings({path: axes.points(situation, path) for path in across})
    question = _with_trials(question.changed({"across": None, "metrics": situation.headline}), CHART_TRIALS)

    def show(result: Any) -> dict[str, Any]:
        chart, now = result.chart(), whole_number(axes.value_now(situation, across[0]))
        if len(result.axes) == 1 and now is not None and all(each.x.unit == "whole" for each in chart.panels):
            chart = with_guides(chart, [Guide("x", now, "muted", dashed=False)])
        return showing.card(situation, result.blocks(), chart)

    return Card("chart", question, show, cells_in(situation) * axes.POINTS ** len(across))


def _over_the_presets(situation: Situation, address: Address, base: str) -> Card:
    """Whom a ruleset helps and hurts, against its base. Changes to one decker or host would blur that."""
    sweep = situation.sweep
    presets = {
        path: list(sweep.ruleset.values[field.table])
        for path, field in sweep.scenario.settings.fields.items()
        if field.table in (DECKERS, HOSTS) and not is_series(field.type) and not sweep.why_unused(path)
    }
    own = {path: None for path in address.settings if sweep.fields.top(path) in (*presets, "rules")}
    question = address.seen_as("compare", rules=[base, situation.rules[0]], metrics=situation.headline)
    question = _with_trials(question.with_settings(own | presets), PRESET_TRIALS)
    return replace(_card(situation, "presets", question), cells=2 * 4 ** len(presets))


def _handout(situation: Situation, address: Address) -> str:
    from simcore.book.handout.publish import as_html  # Its templates are slow to import.

    words = {name: address.last(name) for name in ("rules", "aim", "title", "text")}
    return as_html(address.scenario, address.settings, situation.folder.root, options(**address.running()), **words)
