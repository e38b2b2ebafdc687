"""A request for odds, checked in full before anything runs."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from simcore.both_eras.characters import reading as characters
from simcore.both_eras.endings import End, ends_beyond
from simcore.engine.choose.best_play import BestPlay, aim_of, align_plays
from simcore.engine.choose.contest import Aim
from simcore.engine.declare.cells import most_stages
from simcore.engine.declare.fields import Field
from simcore.engine.declare.names import Names
from simcore.engine.declare.records import Outcome
from simcore.engine.declare.ruleset import Ruleset, built_in
from simcore.engine.declare.scenario import Scenario
from simcore.engine.declare.sweep import Sweep, dotted, spread
from simcore.engine.run.options import Options
from simcore.engine.stats.metrics import Measure, key_names, measures, typed_measures
from simcore.house_rules import loading, trying
from simcore.house_rules.rulesets import is_scenario, load_ruleset
from simcore.request import ahead, no_effect
from simcore.request.arguments import Given, Metrics, Rules, RulesetName, ScenarioName, listed
from simcore.request.catalog import find_scenario, scenarios_named
from simcore.request.unmodelled import refuse_unmodelled
from simcore.support.errors import BadInput, about, blaming, unknown
from simcore.support.files import located, word

ORDINARY, BEST = "ordinary", "best"


@dataclass(frozen=True)
class Question:
    sweeps: list[Sweep]
    """One for each ruleset."""
    outcome: type[Outcome]
    """The metrics that all of them have."""
    asked: list[Measure]
    aims: tuple[Aim, ...] = ()
    """Under best play, one for each sweep."""

    def with_play(self, play: str | None, aim: str | None) -> "Question":
        if is_best(play):
            with about("aim"):
                return replace(self, aims=tuple(aim_of(sweep.scenario.outcome, aim) for sweep in self.sweeps))
        if aim:
            raise BadInput("aim would be ignored: it says what best play is best at. Add --play best.")
        return self

    def as_played(self, options: Options, variants: int = 1) -> list[Sweep]:
        """The sweeps, under best play if that was asked for. So many `variants` in a row are to be compared."""
        best = [BestPlay(sweep, aim, options) for sweep, aim in zip(self.sweeps, self.aims, strict=False)]
        align_plays(best, variants)
        played: list[Sweep] = [*best] or self.sweeps
        for sweep in played:
            sweep.notes  # noqa: B018  # They may try out a house rule, whose mistakes are to be told before the trials.
        return played

    @property
    def wanted(self) -> list[Measure]:
        return self.asked or measures(self.outcome, self.outcome.fields)

    def one_cell(self, analysis: str, hint: str = "") -> Sweep:
        """Its only sweep, for an analysis that starts from one situation."""
        sweep, *others = self.sweeps
        if others:
            raise BadInput(f"{analysis} looks at one ruleset at a time. Give --rules once.")
        if sweep.swept:
            raise BadInput(f"{analysis} starts from one situation. Give {next(iter(sweep.swept))} one value{hint}.")
        return sweep


def is_best(play: str | None) -> bool:
    if word(play or ORDINARY) not in (ORDINARY, BEST):
        raise unknown("play", play, (ORDINARY, BEST))
    return word(play) == BEST


def scenario_named(name: ScenarioName, ruleset: Ruleset | None, folder: Path = Path()) -> Scenario:
    """A built-in scenario, or the one in a designer's Python file."""
    with about("scenario"):
        return loading.load(name, folder) if loading.file_of(name) else find_scenario(str(name), ruleset)


def check_question(
    name: ScenarioName,
    settings: Given,
    rules: Rules,
    metrics: Metrics,
    folder: Path = Path(),
    *,
    play: str | None = None,
    aim: str | None = None,
) -> Question:
    """Files that the settings and rules name are looked for in `folder`."""
    with about("rules"):
        sides = [side(name, each, folder) for each in listed(rules) or [_rules_of_character(name, settings, folder)]]
    names = [ruleset.name for _, ruleset in sides]
    if twice := [each for each in names if names.count(each) > 1]:
        raise BadInput(
            f"Two rulesets are called {twice[0]}, so their rows could not be told apart. Rename or drop one."
        )
    outcome = shared_outcome(sides)
    with about("metrics"):
        asked = typed_measures(outcome, listed(metrics))
    given = _shared_out(sides, settings or {}, folder)
    sweeps = []
    for (scenario, ruleset), own in zip(sides, given, strict=True):
        try:
            refuse_unmodelled(scenario, own)
            sweeps.append(Sweep(scenario, ruleset, own, folder))
        except BadInput as error:
            if file := _file_at_fault(error.setting, ruleset, own):
                with blaming(file), located(file):
                    raise
            error.args = (f"Under {ruleset.name}: {error}" if len(sides) > 1 else str(error),)
            raise
    no_effect.point_out(sweeps)
    for sweep in sweeps:
        key_names(sweep.scenario.outcome)  # A slip in them is told before the trials, and not after.
        trying.try_out(sweep)
    if sum(each.field.type is End for each in asked) == len(End):
        beyond = ends_beyond(max(most_stages(sweep.cells) for sweep in sweeps))
        asked = [each for each in asked if each.name not in beyond]
    ahead.note(sweeps)
    return Question(sweeps, outcome, asked).with_play(play, aim)


def _file_at_fault(setting: str, ruleset: Ruleset, given: Mapping[str, Any]) -> Path | None:
    """A ruleset's values are checked only when a scenario takes them, long after its file was read."""
    first, name, *_ = [*setting.split("."), ""]
    is_given = any(f"{setting}.".startswith(f"{path}.") for path, _ in dotted(given))
    return ruleset.changed_in.get(name) if first == "rules" and not is_given else None


def _rules_of_character(name: ScenarioName, settings: Given, folder: Path) -> str | None:
    """Where no ruleset is named and both eras have the scenario, the era of the decker's file picks one."""
    deckers = next((value for path, value in dotted(settings or {}) if path == "decker"), "")
    first = folder / str((spread("decker", deckers, folder) or [deckers])[0])
    choices = {each.era: each.default_rules for each in scenarios_named(name)}
    if len(choices) > 1 and first.suffix and os.path.isfile(first):
        return choices.get(characters.era_of(first) or "")
    return None


def side(name: ScenarioName, rules: RulesetName | None, folder: Path) -> tuple[Scenario, Ruleset]:
    """A scenario's file among the rulesets stands in for the scenario, under the ruleset that the file names."""
    if is_scenario(rules, folder) and (file := loading.file_of(rules)):
        scenario_named(name, None, folder)
        scenario = loading.load(rules, folder)
        label = Path(file).name + str(rules).strip()[len(file) :]
        return scenario, replace(built_in(scenario.default_rules), name=label)
    ruleset = None if rules is None else load_ruleset(rules, folder)
    scenario = scenario_named(name, ruleset, folder)
    ruleset = ruleset or built_in(scenario.default_rules)
    return scenario.under(ruleset.variant), ruleset


def shared_outcome(sides: list[tuple[Scenario, Ruleset]]) -> type[Outcome]:
    (first, ruleset), *others = sides
    if all(scenario.outcome is first.outcome for scenario, _ in others):
        return first.outcome

    def alike(mine: Field, theirs: Field | None, same_era: bool) -> bool:
        # Across eras, one name may stand for two things.
        return mine == theirs or (
            same_era and theirs is not None and (mine.type, mine.low) == (theirs.type, theirs.low)
        )

    shared: type[Outcome] = type("Shared", (Outcome,), {})
    shared.fields = {
        name: field
        for name, field in first.outcome.fields.items()
        if all(alike(field, each.outcome.fields.get(name), rules.era == ruleset.era) for each, rules in others)
    }
    shared.details = {
        name: detail
        for name, detail in first.outcome.details.items()
        if all(each.outcome.details.get(name) == detail for each, _ in others)
    }
    if all(field.warning for field in shared.fields.values()):
        raise BadInput(f"{' and '.join(rules.name for _, rules in sides)} have no metric in common. Run them apart.")
    return shared


def _shared_out(sides: list[tuple[Scenario, Ruleset]], settings: Mapping[str, Any], folder: Path) -> list[Any]:
    """Each side's settings. A single value that only some of them know goes to those alone."""
    if len({scenario for scenario, _ in sides}) == 1:
        return [settings] * len(sides)
    known = [Names(scenario) for scenario, _ in sides]
    given = list(dotted(settings))
    optional = {path for path, value in given if any(path in own for own in known) and not spread(path, value, folder)}
    return [{path: value for path, value in given if path in own or path not in optional} for own in known]


def with_varied(settings: Given, vary: Given, folder: Path) -> tuple[dict[str, Any], list[str]]:
    """The settings with the varied ones last, each as a list, and the names of those."""
    given, varied = list(dotted(settings or {})), list(dotted(vary or {}))
    names = [path for path, _ in given + varied]
    if twice := [path for path in names if names.count(path) > 1]:
        raise BadInput(f"{twice[0]} is set twice. Give all its values in one place, such as --vary {twice[0]}=a,b.")
    return dict(given) | {path: spread(path, value, folder) or [value] for path, value in varied}, list(dict(varied))
