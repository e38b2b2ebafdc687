"""One section of an experiment: checked, run, and laid out with its finding, verdicts and chart."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from simcore.analyses import catalog, experiment
from simcore.analyses.odds import plan as odds
from simcore.analyses.replay.trials import Story
from simcore.analyses.result import Answer, Words
from simcore.analyses.shop.trips import Trips
from simcore.book import changes, controls, figures, plain_names, plays, quoted, verdicts, whose
from simcore.book.rejudging import Rejudge
from simcore.engine.declare.records import Settings
from simcore.engine.declare.ruleset import Ruleset
from simcore.engine.declare.sweep import Sweep
from simcore.engine.run.options import Options, fraction
from simcore.engine.stats.estimates import Estimates
from simcore.reporting.blocks import Block, Chart, Data, Lead, Note, Prose, Section, Table, Verdict, for_a_reader
from simcore.reporting.chart import Guide
from simcore.reporting.chart_parts import with_guides
from simcore.reporting.digits import first_sentence, joined
from simcore.reporting.links import unlinked
from simcore.reporting.name_text import labelled, step_words
from simcore.reporting.odds_text import subject
from simcore.request.arguments import Rules, listed
from simcore.request.question import BEST, ORDINARY, check_question
from simcore.support.errors import BadInput, unknown
from simcore.support.files import key
from simcore.support.notes import idle_in
from simcore.support.progress import notice

Run = Callable[[Options], Answer | Story | Words]
_STEP = re.compile(r"(?:^|[;\n])\s*([0-9]+) +([^;\n]+)")


class Checked(NamedTuple):
    run: Run
    labels: dict[str, str]
    """Those that a growing list or a change brings."""
    controls: dict[str, int]
    """The position of each one's first value."""
    change: Ruleset | None = None
    """The one that it recommends, as it will be played."""
    one_play: bool = False
    """Whether a change leaves its player nothing to choose."""


@dataclass(frozen=True, eq=False)
class Planned:
    where: str
    section: experiment.Section
    checked: Checked
    options: Options
    labels: dict[str, str]
    tables: str
    sweeps: Sequence[Sweep]
    spared: list[experiment.Claim] = field(default_factory=list)
    """Claims of a headline in an older file, which quote what cannot be judged under other readings."""

    def rejudges(self, claim: experiment.Claim) -> bool:
        return self.section.is_rejudged(claim) and claim not in self.spared

    def quotable(self, result: Answer) -> figures.Quotable:
        return figures.Quotable(result, self.labels, self.checked.one_play)


@dataclass(frozen=True)
class Finished:
    plan: Planned
    section: Section
    result: Answer | None
    sweeps: Sequence[Sweep]
    finding: str
    charts: list[Block]
    rule: list[Block]
    """The rule before and after its change."""
    claims: list[verdicts.OnClaim]
    bands: list[tuple[str, Verdict]]
    misses: list[str]


def checked(section: experiment.Section, rules: Rules, folder: Path) -> Checked:
    """All that can be known of a section before it is run."""
    if section.is_prose:
        return Checked(lambda options: Words([], []), {}, {})
    settings, labels = section.grown()
    request: Any = section.request(settings=settings, rules=rules)
    run: Run
    change, one_play = None, False
    if section.change:
        request = replace(request, rules=changes.sides(section.change, folder), aim=None)
        before, after = sweeps = check_question(
            request.scenario, settings, request.rules, request.metrics, folder
        ).sweeps
        change, one_play = after.ruleset, not changes.has_choices(sweeps)
        labels = labels | changes.labels(before.ruleset, change)
        if not one_play:
            request = replace(request, play=",".join(plays.PLAYS), aim=vars(section)["aim"])
    if section.analysis == "odds" and plays.is_both(request.play):
        ordinary, best = replace(request, play=ORDINARY, aim=None), replace(request, play=BEST)
        run = plays.both(odds.plan(ordinary, folder, with_untraced=True), odds.plan(best, folder, with_untraced=True))
    elif section.analysis == "odds":
        run = odds.plan(request, folder, with_untraced=True)
    else:
        run = catalog.plan(request, folder)
    start = controls.checked(section.controls, request, folder) if section.controls else {}
    return Checked(run, labels, start, change, one_play)


def finish(
    plan: Planned, ran: Answer | Story | Words, named: figures.Quotables, metrics: Sequence[str], rejudge: Rejudge
) -> Finished:
    """`named` holds the results that it may quote, and `metrics` are all that the report quotes of its own."""
    section, result = plan.section, ran if isinstance(ran, Answer) else None
    quotables = {**named, "": plan.quotable(result)} if result else named
    extra = quoted.unasked(result, metrics) if result else []
    rule: list[Block] = []
    if (change := plan.checked.change) and isinstance(result, Estimates):
        changes.check_it_matters(result)
        changes.check_quotes(change, verdicts.quoted_in(section), quotables)
        rule = changes.rule_blocks(result.runs[-1].sweep.ruleset)
    with labelled(plan.labels):
        blocks = _without_quotations(ran)
        idle = idle_in(blocks)
        lead, rest = blocks[:1], [each for each in blocks[1:] if each not in idle]
        if finding := figures.filled(section.finding, quotables):
            found_nothing = isinstance(ran, Story) and ran.trial is None
            lead = [Lead(finding), *lead] if found_nothing else [Lead(finding)]
        heading = first_sentence(unlinked(finding))
        chart: list[Block] = []
        if plan.checked.controls and isinstance(result, Estimates):
            chart = [controls.playable(result, extra, plan.checked.controls, section.title or heading)]
            rest = [each for each in rest if not isinstance(each, Table) or each.aside]
        elif result:
            rest = quoted.in_tables(result, extra, rest)
            if section.chart != "none":
                chart = [_chart(result, section, heading)]
    judged = [verdicts.on_claim(each, quotables, rejudge if plan.rejudges(each) else None) for each in section.claim]
    checked = [verdicts.on_band(band, quotables) for band in section.band]
    bands = [(band.wording(), verdict) for band, (verdict, _) in zip(section.band, checked, strict=True)]
    decided = [*(each.verdict for each in judged), *(verdict for _, verdict in bands)]
    body = [_folded(each) for each in rest] if plan.tables == "folded" else rest
    if change and plan.checked.one_play:
        body = [*body, changes.NO_CHOICES]
    if section.leads and judged and judged[0].is_shaky:
        first = judged[0].verdict
        notice(f"{plan.where} leads the report, but see its verdict. {first.word}: {unlinked(first.in_full)}")
    with labelled({name: label for each in quotables.values() for name, label in each.labels.items()}):
        working = [plain_names.reworded(note) for each in judged for note in each.notes]
    blocks = [*rule, *lead, *whose.note(section), *idle, *decided, *chart, *body, *working]
    title = section.title or ", ".join(listed(section.scenario)) or ("" if section.is_prose else section.analysis)
    data = [Data(quoted.in_data(result, extra), result.provenance)] if result else []
    return Finished(
        plan,
        Section(title, blocks, data, section.name),
        result,
        [*ran.sweeps, ran.errand.prices] if isinstance(ran, Trips) else ran.sweeps,
        "".join(each.text for each in lead if isinstance(each, Lead)),
        chart,
        rule,
        judged,
        bands,
        [f"{title}: {unlinked(verdict.text)}" for verdict, fails in checked if fails],
    )


def _without_quotations(ran: Answer | Story | Words) -> list[Block]:
    """The author is told what their files held besides. Their readers are not."""
    blocks = ran.blocks()
    for note in (each for each in blocks if isinstance(each, Note) and each.public):
        notice(note.text)
    return [plain_names.reworded(each) for each in for_a_reader(blocks)]


def prose(text: str) -> list[Block]:
    return [Prose(paragraph) for paragraph in re.split(r"\n\s*\n", text.strip()) if paragraph]


def _chart(result: Answer, section: experiment.Section, title: str) -> Chart:
    chart = result.chart(kind=section.chart)
    if section.change and isinstance(result, Estimates):
        chart = replace(chart, about=chart.about.replace(subject(result, ""), ", before and after the change"))
    if section.marks:
        if any(panel.has_rows for panel in chart.panels):
            raise BadInput('marks are levels on a chart of curves or upright bars. Add chart = "curves" or "bars".')
        levels = _levels(section.marks, result.sweeps)
        chart = with_guides(chart, [Guide("y", level, "accent", name) for level, name in levels.items()])
    return replace(chart, title=title or chart.title)


def _levels(marks: dict[str, str] | str, sweeps: Sequence[Sweep]) -> dict[float, str]:
    """Levels given outright, or read from a setting that is a list of steps."""
    if isinstance(marks, dict):
        return {fraction("A level in marks", level): name for level, name in marks.items()}
    values = list(dict.fromkeys(_written(cell, marks) for sweep in sweeps for cell in sweep.cells))
    steps = _STEP.findall(values[0]) if len(values) == 1 else []
    if not steps:
        raise BadInput(
            f"marks needs one list of steps, but {marks} is {joined(values, 3)}. "
            'Use one host with a written sheaf, or give the levels: marks = { 8 = "Passive Alert" }.'
        )
    return {float(level): f"{level}: {step_words(name)}" for level, name in steps}


def _written(cell: Settings, path: str) -> str:
    """A setting as it was written. Only declared fields can be reached."""
    value: Any = cell
    for name in key(path).split("."):
        known = value.fields if isinstance(value, Settings) else {}
        if name not in known:
            raise BadInput(f"In marks = '{path}': {unknown('setting', name, known)}")
        value = getattr(value, name)
    return str(getattr(value, "name", value))


def _folded(block: Block) -> Block:
    return replace(block, aside=True) if isinstance(block, Table) else block


def _stands_apart(*notes: Note) -> bool:
    return any(each.kind in ("no effect", "whose") for each in notes)


def tidied(section: Section) -> Section:
    """Small print that stands together makes one paragraph. So does each fold, and all folds come last."""
    found: list[Block] = []
    tables: list[Block] = []
    folds: dict[str, list[Note]] = {}
    for block in section.blocks:
        if isinstance(block, Note) and block.fold:
            folds.setdefault(block.fold, []).append(block)
        elif isinstance(block, Table) and block.aside:
            tables.append(block)
        elif found and isinstance(block, Note) and isinstance(found[-1], Note) and not _stands_apart(block, found[-1]):
            found[-1] = Note(f"{found[-1].text} {block.text}")
        else:
            found.append(block)
    notes = (Note(" ".join(each.text for each in own), own[0].kind) for own in folds.values())
    return replace(section, blocks=[*found, *tables, *notes])
