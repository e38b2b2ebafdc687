"""Writes the report of some experiments, or of a saved result or an HTML report that is run again."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from simcore.analyses.experiment import bundled
from simcore.analyses.reopening import opened, run_again
from simcore.book import formats
from simcore.book.chapters import compose
from simcore.book.sources import sources_digest
from simcore.engine.run.journal import resumable
from simcore.house_rules.rulesets import trusting
from simcore.reporting.blocks import Chapter, Chart, Data, Document, Playable, Section, for_a_reader
from simcore.request.arguments import File, Running, Trust, listed
from simcore.saved.packing import Pack, replacing, with_text
from simcore.saved.recipe import REPORT, Recipe, as_record
from simcore.support.errors import BadInput
from simcore.support.files import seen, watching, write_or_rescue
from simcore.support.progress import notice, observed
from simcore.support.shell import command_line

BUNDLED_NAME = "matrix-balance"
STORED = (".html", ".htm", ".json")
_Built = tuple[Document, Recipe, Mapping[str, str]]
"""A document, its recipe, and the machine's paths that it may quote, each with what to print instead."""


class Missed(Exception):
    """Some target bands were missed. The report has been written all the same, at `path`."""

    def __init__(self, path: Path, misses: list[str]) -> None:
        super().__init__("\n".join(f"Missed: {miss}" for miss in misses))
        self.path, self.misses = path, misses


@resumable()
def report(
    experiments: File | Iterable[File] | None = None,
    *,
    out: File = "reports",
    format: str = "html",
    trust: Trust = None,
    check: bool = False,
    **running: Unpack[Running],
) -> Path:
    """Run experiment files, or else the bundled ones, and write one report in the folder `out`. Returns its path.

    An HTML report or a saved result may stand in for the experiments, and is run again from what it holds.
    `format` is 'html', 'md', 'pdf' or 'xlsx'. Options given here win over those in the files. `trust` names the Python
    files that they may run. With `check`, a missed target band raises Missed, after the report is written.
    """
    files, trusted = ([Path(each) for each in listed(paths)] for paths in (experiments, trust))
    stored = [path for path in files if path.suffix.lower() in STORED]
    if stored and len(files) > 1:
        raise BadInput(f"{stored[0]} is run again by itself. Leave out the other files.")
    target = Path(out) / f"{'+'.join(path.stem for path in files)[:120] or BUNDLED_NAME}.{formats.named(format)}"
    if stored and target.resolve() == stored[0].resolve():
        target = target.with_stem(f"{target.stem}-again")
    formats.check_free(target)
    overrides = {name: value for name, value in running.items() if value is not None}
    with observed(running.get("observer")):
        built = _again(stored[0], overrides, trusted) if stored else _afresh(files, overrides, trusted)
        document, recipe, renamed = built
        if not files and target.suffix == ".md":
            document = replace(document, sources=sources_digest(bundled()[0].parent, recipe.options))
        write_or_rescue(target, partial(formats.write, _portable(document, renamed), as_record(recipe)))
    if check and document.misses:
        raise Missed(target, document.misses)
    return target


def _afresh(files: list[Path], overrides: dict[str, Any], trusted: list[Path]) -> _Built:
    folder = files[0].parent if files else Path()
    names = [path.name if path.parent == folder else str(path.absolute()) for path in files]
    with trusting(trusted), watching() as read:
        document = compose(files, overrides)
    pack = Pack({"experiments": names}, folder, read)
    recipe = Recipe.of(REPORT, pack, overrides)
    requests = [each.provenance for chapter in document.chapters for part in chapter.sections for each in part.data]
    if read.retold or with_text(requests, replacing(pack.renamed)) != with_text(requests, str):
        # Its charts are labelled with them, and only drawing them again can change that.
        notice("A setting holds a file's full path or a remark. Running again without it, to keep it private.")
        return _from_recipe(recipe, overrides, trusted=True)
    return document, recipe, pack.renamed


def _again(path: Path, overrides: dict[str, Any], trusted: list[Path]) -> _Built:
    _, recipe = opened(path)
    # It is the stored file that is trusted. A Python file here may share a name with one inside it, and nothing else.
    trust = path.resolve() in [each.resolve() for each in trusted], command_line("--trust", path)
    if recipe.analysis != REPORT:
        result = run_again(recipe, *trust, overrides)
        lead, *rest = for_a_reader(result.blocks())
        data = [Data(result.table, result.provenance)]
        section = Section(recipe.analysis.capitalize(), [lead, result.chart(), *rest], data)
        assert result.recipe is not None
        return (
            Document(path.stem, [], [Chapter(path.stem, [], [section])]),
            result.recipe,
            result.renamed,
        )
    return recipe.repacked()[0].attempted(lambda own: _from_recipe(own, own.running(overrides), *trust))


def _from_recipe(recipe: Recipe, running: dict[str, Any], trusted: bool, how_to_trust: str = "") -> _Built:
    with recipe.unpacked(trusted, how_to_trust) as folder:
        names = recipe.arguments["experiments"]
        document = compose([folder / name for name in names], running)
        pack = Pack(recipe.arguments, folder, seen())
    return document, Recipe.of(REPORT, pack, running), pack.renamed | {f"{folder}{os.sep}": ""}


def _portable(document: Document, renamed: Mapping[str, str]) -> Document:
    """The document with files called by their stored names, as in the commands that an audit suggests."""
    if not renamed:
        return document
    change = replacing(renamed)

    def reworded(section: Section) -> Section:
        data = [replace(each, table=each.table.map(with_text, change=change)) for each in section.data]
        return replace(section, title=change(section.title), data=data)

    chapters = [replace(each, sections=list(map(reworded, each.sections))) for each in document.chapters]
    return replace(document, chapters=chapters).with_blocks(
        lambda block: block if isinstance(block, Chart | Playable) else replace(block, **with_text(vars(block), change))
    )
