"""Runs experiments into a document."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simcore.analyses import experiment
from simcore.analyses.replay.trials import Story
from simcore.analyses.result import Answer, Words
from simcore.book import cards, changes, figures, labelling, leading, overview, plain_names, rulings, sections, verdicts
from simcore.book.rejudging import Rejudge
from simcore.book.sections import Finished, Planned, prose
from simcore.engine.declare.sweep import Sweep
from simcore.engine.run.options import Options, options
from simcore.house_rules import loading
from simcore.house_rules.rulesets import refuse_untrusted, trusting
from simcore.reporting import links
from simcore.reporting.blocks import Chapter, Document, Section, anchor
from simcore.reporting.name_text import labelled
from simcore.request.ahead import compiled_ahead, noting_sweeps
from simcore.request.arguments import listed
from simcore.support.errors import BadInput, blaming, unknown
from simcore.support.files import located, word
from simcore.support.progress import notice, task

_NO_SIZE: dict[str, Any] = {"trials": None, "precision": None}
USUAL_TITLE = "Matrix balance report"


def compose(files: Sequence[Path], overrides: dict[str, Any]) -> Document:
    """With no files, the bundled experiments. `overrides` are options for running, which win over the files'."""
    # Every file is read and checked first, so that a slip in the last does not waste the run of the first.
    studies = [(path, experiment.read_experiment(path)) for path in files or experiment.bundled()]
    cover = studies.pop(0)[1] if len(studies) > 1 and not studies[0][1].section else None
    with trusting(experiment.bundled()[0].parent.rglob("*.py")):  # They are part of simcore.
        coming: list[tuple[Sweep, Options]] = []
        plans = [list(_planned(path, study, overrides, coming)) for path, study in studies]
        _check_names([plan for own in plans for plan in own])
        leading.check([plan for own in plans for plan in own])
        titles = [study.title or path.stem for path, study in studies]
        with compiled_ahead(coming):
            finished, named = _finished(titles, plans)

    every = {anchor(chapter, at): each for chapter, own in enumerate(finished, 1) for at, each in enumerate(own, 1)}
    parts = [part for _, study in studies for part in (study, *study.section)]
    labels = {name: label for part in parts for name, label in part.own_labels().items()}
    sweeps = [sweep for each in every.values() for sweep in each.sweeps]
    recommended = [own for each in every.values() if (own := each.plan.checked.change)]
    used = rulings.Rulings(sweeps, labels, [each.name for each in recommended])
    tables = used.blocks() if len(every) > 1 else []

    def laid_out(each: Finished) -> Section:
        own = changes.without_file_notes(each.section, recommended)
        return sections.tidied(used.linked_from(own, each.sweeps) if tables else used.kept_in(own, each.sweeps))

    chapters = [
        Chapter(title, prose(figures.filled_where_meant(study.text, named)), list(map(laid_out, own)))
        for title, (_, study), own in zip(titles, studies, finished, strict=True)
    ]
    # A section of the author's own keeps its name.
    name = "" if any(each.section.name == cards.NAME for each in every.values()) else cards.NAME
    for heading, blocks, called in ((cards.TITLE, cards.blocks(sweeps), name), (rulings.TITLE, tables, "")):
        if blocks and len(studies) > 1:
            chapters.append(Chapter(heading, blocks, [], called))
        elif blocks:
            chapters[0].sections.append(Section(heading, blocks, name=called))
    misses = [miss for each in every.values() for miss in each.misses]
    title = (cover and cover.title) or (titles[0] if len(titles) == 1 else USUAL_TITLE)
    opening = prose(figures.filled_where_meant(cover.text if cover else "", named))
    document = Document(title, [*opening, *overview.opening(every)], chapters, misses)
    for slip in links.broken(document):
        notice(slip)
    return document


def _finished(titles: list[str], plans: list[list[Planned]]) -> tuple[list[list[Finished]], figures.Quotables]:
    """A section is worded as soon as all that it quotes has run, so that a slip in it shows early."""
    quotes = {plan: verdicts.quoted_in(plan.section) for own in plans for plan in own}
    named: dict[str, figures.Quotable] = {}
    waiting: list[tuple[Planned, Answer | Story | Words]] = []
    finished: dict[Planned, Finished] = {}
    rejudge = Rejudge()

    def finish(plan: Planned, ran: Answer | Story | Words) -> None:
        ours = [each for each in quotes[plan] if not each.section]
        ours += [each for own in quotes.values() for each in own if each.section and each.section == plan.section.name]
        with blaming(plan.where), loading.explained():
            finished[plan] = sections.finish(plan, ran, named, [each.metric for each in ours], rejudge)

    with task("Report", sum(map(len, plans)), "sections") as report:
        for number, (title, own) in enumerate(zip(titles, plans, strict=True), 1):
            notice(f"Running {title}" + (f" ({number} of {len(plans)})" if len(plans) > 1 else ""))
            for plan in own:
                with blaming(plan.where), loading.explained():
                    ran = plan.checked.run(plan.options)
                if plan.section.name and isinstance(ran, Answer):
                    named[plan.section.name] = plan.quotable(ran)
                held, waiting = [*waiting, (plan, ran)], []
                for each, result in held:
                    if all(figure.section in ("", *named) for figure in quotes[each]):
                        finish(each, result)
                    else:
                        waiting.append((each, result))
                report.advance()

    def with_text(plan: Planned, done: Finished) -> Finished:
        own = {"": plan.quotable(done.result)} if done.result else {}
        text = prose(figures.filled_where_meant(plan.section.text, named | own))
        return replace(done, section=replace(done.section, blocks=[*text, *done.section.blocks]))

    return [[with_text(plan, finished[plan]) for plan in own] for own in plans], named


def _planned(
    path: Path, study: experiment.Experiment, overrides: dict[str, Any], coming: list[tuple[Sweep, Options]]
) -> Iterator[Planned]:
    """`coming` gains what its sections will play."""
    if not study.section:
        raise BadInput(f"{path} has no [[section]]. Add one, or name this file first of several, as their cover.")
    first = len(coming)
    for number, section in enumerate(study.section, 1):
        where = f"{path}, section {number}"
        with blaming(where), located(path, number), loading.explained():
            rules = section.change or section.rules or study.rules
            for name in (*listed(section.scenario), *listed(rules), *listed(vars(section)["like"])):
                refuse_untrusted(name, path.parent)
            labels = study.own_labels() | section.own_labels()
            with labelled(labels), noting_sweeps() as sweeps:
                checked = sections.checked(section, rules, path.parent)
            layers = [study.options(), section.options(), overrides]
            if not section.has_figures:
                # A replay's trials only say how far to search, so a quick build still tells the same story.
                layers = [{"seed": layer.get("seed")} for layer in layers if "seed" in layer]
                if section.trials:
                    layers.append({"trials": section.trials})
            tables = section.tables or study.tables or "open"
            how = _layered(*layers)
            coming += [(sweep, how) for sweep in sweeps]
            labelling.check(where, section.own_labels(), sweeps)
            # A change's two sides always go by the same words, whatever the file calls their rulesets elsewhere.
            own = labels | checked.labels if section.change else checked.labels | labels
            yield Planned(where, section, checked, how, plain_names.labels(sweeps) | own, tables, sweeps)
    labelling.check(path, study.own_labels(), [sweep for sweep, _ in coming[first:]])


def _check_names(plans: list[Planned]) -> None:
    names: list[str] = []
    quotable = [plan.section.name for plan in plans if plan.section.name and plan.section.has_figures]
    for plan in plans:
        with blaming(plan.where):
            section = plan.section
            if section.name in names:
                raise BadInput(f"An earlier section also has name = '{section.name}'. Give this one another.")
            if section.name:
                names.append(section.name)
            for figure in verdicts.quoted_in(section):
                if figure.section and figure.section not in quotable:
                    raise BadInput(f"In {{{figure.text}}}: {unknown('section with figures', figure.section, quotable)}")
                if not figure.section and not section.has_figures:
                    raise BadInput(
                        f"This section has no figures of its own. Name another, and write {{NAME:{figure.text}}}."
                    )


def _layered(*layers: dict[str, Any]) -> Options:
    """Later layers win, and trials and precision replace each other. An exact section takes neither."""
    chosen: dict[str, Any] = {}
    for layer in layers:
        options(**layer)
        chosen |= (_NO_SIZE if layer.keys() & _NO_SIZE.keys() else {}) | layer
    return options(**chosen | (_NO_SIZE if word(chosen.get("method")) == "exact" else {}))
