"""Runs experiments into a document."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcore import conversion, experiment, house_rules, plans
from simcore.engine.options import Options, options
from simcore.engine.progress import notice
from simcore.errors import BadInput
from simcore.files import word
from simcore.question import listed
from simcore.reporting.blocks import Block, Chapter, Chart, Data, Document, Note, Prose, Section
from simcore.result import Answer
from simcore.version import __version__

_NO_SIZE: dict[str, Any] = {"trials": None, "precision": None}
_ANALYSES: dict[str, Callable[..., Callable[[Options], Answer]]] = {
    each.__name__: each
    for each in (plans.odds, plans.compare, plans.solve, plans.sensitivity, plans.audit, conversion.convert)
}
BUNDLED_TITLE = "Matrix balance report"


@dataclass(frozen=True)
class _Planned:
    where: str
    section: experiment.Section
    run: Callable[[Options], Answer]
    options: Options


def compose(files: Sequence[Path], overrides: dict[str, Any], trusted: Sequence[Path]) -> Document:
    """With no files, the bundled experiments. `overrides` are options for running, which win over the files'."""
    # Every file is read and checked first, so that a slip in the last does not waste the run of the first.
    studies = [(path, experiment.read_experiment(path)) for path in files or experiment.bundled()]
    planned = [list(_planned(path, study, overrides, trusted)) for path, study in studies]
    chapters, trials = [], 0
    for (path, study), plan in zip(studies, planned, strict=True):
        notice(f"Running {study.title or path.stem}")
        sections = [_run(each) for each in plan]
        trials += sum(played for _, played in sections)
        chapters.append(Chapter(study.title or path.stem, _prose(study.text), [section for section, _ in sections]))
    title = BUNDLED_TITLE if len(files) != 1 else chapters[0].title
    origin = Note(
        f"simcore {__version__}, from {trials:,} simulated trials. Each section lists its settings and rulings."
    )
    return Document(title, [origin], chapters)


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        with house_rules.explained():
            yield
    except BadInput as error:
        raise BadInput(f"{where}: {error}") from None


def _planned(
    path: Path, study: experiment.Experiment, overrides: dict[str, Any], trusted: Sequence[Path]
) -> Iterator[_Planned]:
    for number, section in enumerate(study.section, 1):
        where = f"{path}, section {number}"
        with _blaming(where):
            rules = section.rules or study.rules
            _refuse_code([*listed(section.scenario), *listed(rules)], path.parent, trusted)
            run = _ANALYSES[section.analysis](**section.arguments(), rules=rules, folder=path.parent)
            yield _Planned(where, section, run, _layered(study.options(), section.options(), overrides))


def _refuse_code(names: list[str], folder: Path, trusted: Sequence[Path]) -> None:
    """A TOML file is safe to take from anybody, so only the person who runs it can let it reach a Python file."""
    for file in filter(None, map(house_rules.file_of, names)):
        if (folder / file).resolve() not in [each.resolve() for each in trusted]:
            raise BadInput(
                f"{file} is Python, and a TOML file never runs code. If you trust it, add: --trust {folder / file}"
            )


def _layered(*layers: dict[str, Any]) -> Options:
    """Later layers win, and trials and precision replace each other. An exact section takes neither."""
    chosen: dict[str, Any] = {}
    for layer in layers:
        options(**layer)
        chosen |= (_NO_SIZE if layer.keys() & _NO_SIZE.keys() else {}) | layer
    return options(**chosen | (_NO_SIZE if word(chosen.get("method")) == "exact" else {}))


def _run(plan: _Planned) -> tuple[Section, int]:
    """A finished section, and the trials that it took."""
    section = plan.section
    with _blaming(plan.where):
        result = plan.run(plan.options)
        lead, *rest = result.blocks()
        chart = [] if section.chart == "none" else [Chart(result.plot(kind=section.chart))]
    blocks = [*_prose(section.text), lead, *chart, *rest]
    title = section.title or ", ".join(listed(section.scenario)) or section.analysis
    return Section(title, blocks, [Data(result.table, result.provenance)]), result.played


def _prose(text: str) -> list[Block]:
    return [Prose(paragraph) for paragraph in re.split(r"\n\s*\n", text.strip()) if paragraph]
