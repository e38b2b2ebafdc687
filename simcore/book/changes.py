"""A recommendation is a ruleset: its wording and its figures both come from the one that a section plays."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from simcore.analyses.result import Answer
from simcore.book import figures
from simcore.book.figures import Quotables
from simcore.engine.choose.choices import Choices, Menu
from simcore.engine.declare.ruleset import Ruleset, built_in
from simcore.engine.declare.sweep import Sweep, used_values, values_at
from simcore.engine.stats.estimates import Estimates
from simcore.house_rules.rulesets import is_scenario, load_ruleset
from simcore.language.tree import Figure
from simcore.reporting.blocks import Block, Note, Section, Table, Transcript
from simcore.reporting.rule_text import starts_from, text_of_changes
from simcore.support.errors import BadInput, about

BEFORE, AFTER = "Before", "After"
NO_CHOICES = Note("The player has nothing to choose here, so best play gives the same figures.")


def sides(change: str, folder: Path) -> list[str]:
    """The rulesets to play: the built-in one that the change starts from, and then the change."""
    with about("change"):
        if is_scenario(change, folder):
            raise BadInput(f"{change} is a scenario, and a change has to be a ruleset.")
        ruleset = load_ruleset(change, folder)
        if not (base := starts_from(ruleset)) or not text_of_changes(ruleset).changes:
            raise BadInput(f"{change} changes no rule. Name a ruleset file that has a base, and says what differs.")
    return [base.name, change]


def has_choices(sweeps: Sequence[Sweep]) -> bool:
    menus = (Menu(sweep, values_at(sweep.swept, at)) for sweep in sweeps for at in sweep.positions.tolist())
    return any(any(menu.alternatives(Choices()).values()) for menu in menus)


def labels(before: Ruleset, after: Ruleset) -> dict[str, str]:
    return {before.name: BEFORE, after.name: AFTER}


def rule_blocks(ruleset: Ruleset) -> list[Block]:
    """Each old rule beside the new one."""
    told = text_of_changes(ruleset)
    rows = [[each.title, _in_a_cell(each.old), _in_a_cell(each.new)] for each in told.changes]
    code = [Transcript(each.code) for each in told.changes if each.code]
    counts = [Note(told.counts)] if told.counts else []
    return [Table("", ["Rule", BEFORE, AFTER], rows, kind="rule change"), *code, *counts]


def _in_a_cell(rule: str) -> str:
    """A bare number or word is no sentence."""
    return rule if " " in rule else rule.removesuffix(".")


def without_file_notes(section: Section, recommended: Sequence[Ruleset]) -> Section:
    """An answer says what each file of house rules does. Of a recommended one, the report shows the rule itself."""
    files = tuple(f"{file.name} " for ruleset in recommended for file in ruleset.variant.files)
    kept = [each for each in section.blocks if not (isinstance(each, Note) and each.text.startswith(files))]
    return replace(section, blocks=kept)


def check_it_matters(result: Estimates) -> None:
    """Its runs come in pairs, one for each play."""
    after = result.runs[-1].sweep
    if after.ruleset.variant.house_rules:
        return
    played = [(run.sweep.impossible.keys(), list(map(used_values, run.sweep.cells))) for run in result.runs]
    if played[::2] == played[1::2]:
        raise BadInput(
            f"With these settings, {after.ruleset.name} makes no difference to {after.scenario.name}, so the figures "
            "would say nothing of it. Play a scenario that uses what it changes, and set none of that yourself."
        )


def check_quotes(change: Ruleset, quoted: Sequence[Figure], quotables: Quotables) -> None:
    """Figures from other sections have to come from the same change, or from rules that nobody has changed."""
    for figure in (each for each in quoted if each.section):
        for sweep in _sweeps_of(figure, quotables[figure.section].result, quotables):
            own = [path for path in (*sweep.fixed, *sweep.swept) if path.startswith("rules.")]
            is_same = sweep.ruleset.root == change.root and _wording(sweep.ruleset) == _wording(change)
            if own or not (is_same or sweep.ruleset is built_in(sweep.ruleset.root)):
                raise BadInput(
                    f"This section recommends {change.name}, but {{{figure.text}}} comes from other rules: "
                    f"{f'its section sets {own[0]}' if own else sweep.ruleset.name}. "
                    "Quote a section with the same change, or one that plays a built-in ruleset as it is."
                )


def _wording(ruleset: Ruleset) -> object:
    return text_of_changes(ruleset).changes


def _sweeps_of(figure: Figure, result: Answer, quotables: Quotables) -> Sequence[Sweep]:
    if not isinstance(result, Estimates):
        raise BadInput(
            f"{{{figure.text}}} comes from an analysis that may play other rules than this section recommends. "
            "Move it to the section's text, or quote an odds or compare section."
        )
    runs = {run for run, _ in figures.places(figure, figures.select(figure, quotables), result)}
    return [result.runs[run].sweep for run in sorted(runs | {0} if figure.column else runs)]
