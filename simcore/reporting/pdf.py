"""A document as a PDF, typeset by Typst from templates/book.typ."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any

from simcore.reporting import links
from simcore.reporting.blocks import (
    CREDIT,
    FIGURES,
    Block,
    Chart,
    Document,
    Heading,
    Lead,
    Note,
    Prose,
    Section,
    Table,
    Transcript,
    Verdict,
    is_folded,
    kind,
)
from simcore.support.errors import BadInput
from simcore.support.files import key

LONG = 15
"""With more headings than this, each chapter starts a page."""
MOST_STUCK = 4
MOST_COLUMNS = 13
LONG_WORD = 30
"""From this length a word may break after a plus sign or a comma, as a list of IC has to."""


def check_installed() -> None:
    if find_spec("typst") is None:
        raise BadInput('PDF needs the pdf extra. In the simcore folder, run: pip install ".[pdf]"')


def pages(document: Document) -> bytes:
    body: list[dict[str, Any]] = []
    appendix: list[list[dict[str, Any]]] = []
    known = links.targets(document)
    for anchor, depth, part in document.outline():
        # Paper cannot fold anything away, so a section's reference matter goes to the back.
        folded = [each for each in part.blocks if is_folded(each) and isinstance(part, Section)]
        body += _part(part.title, anchor, depth, [each for each in part.blocks if each not in folded])
        if folded:
            name, there = f"A{len(appendix) + 1}", f"appendix.{anchor}"
            known[key(there)] = there
            _keep_with_the_next(body)
            body += _laid_out([Note(f"Assumptions and figures: {links.link(f'{name}, in the appendix', there)}.")])
            title, *rest = _laid_out([Lead(f"{links.link(name, anchor)}. {part.title}"), *folded])
            appendix.append([title | {"anchor": there}, *rest])
    front = [each for each in document.blocks if not is_folded(each)]
    if summaries := [each for each in document.blocks if is_folded(each)]:
        appendix.insert(0, _laid_out(summaries))
    if appendix:
        body += chain(_part("Appendix", "appendix", 0, []), *appendix)
    book = {
        "title": document.title,
        "front": [_linked(each, known) for each in _front(front)],
        "body": [_linked(each, known) for each in body],
        "long": len(list(document.outline())) > LONG,
        "flat": not document.chapters[0].title,
        "credit": CREDIT,
        "long_word": LONG_WORD,
    }
    return typeset("book.typ", book)


def typeset(template: str, content: dict[str, Any]) -> bytes:
    import matplotlib
    import typst

    return typst.compile(
        str(Path(__file__).parent / "templates" / template),
        # The charts' typeface comes with Matplotlib, so every machine has it.
        font_paths=[str(Path(matplotlib.get_data_path(), "fonts", "ttf"))],
        sys_inputs={"content": json.dumps(content, default=list)},
    )


def _front(blocks: list[Block]) -> Iterator[dict[str, Any]]:
    """A numbered change stays on one page, down to its last line, which says whose rule it is."""
    is_in_change = False
    for block in blocks:
        ends = isinstance(block, Note) and block.kind == "whose"
        is_in_change = (is_in_change or (isinstance(block, Heading) and bool(block.number))) and not ends
        yield plain(block) | {"sticky": is_in_change or isinstance(block, Lead | Verdict)}


def _keep_with_the_next(parts: list[dict[str, Any]]) -> None:
    """So that a section's closing notes never get a page to themselves."""
    for each in reversed(parts):
        each["sticky"] = each["kind"] != "transcript"
        if each["kind"] != "note":
            return


def _linked(part: dict[str, Any], known: Mapping[str, str]) -> dict[str, Any]:
    if part["kind"] == "table":
        return part | {"rows": [[list(links.spans(text, known)) for text in row] for row in part["rows"]]}
    if part["kind"] == "verdict":
        part = part | {"readings": list(links.spans(part["readings"], known))}
    if part["kind"] in ("lead", "prose", "note", "verdict"):
        return part | {"text": list(links.spans(part["text"], known))}
    return part


def _part(title: str, anchor: str, depth: int, blocks: list[Block]) -> list[dict[str, Any]]:
    return [{"kind": "heading", "depth": depth, "text": title, "anchor": anchor}, *_laid_out(blocks)]


def _laid_out(blocks: list[Block]) -> list[dict[str, Any]]:
    """The words that lead up to a finding, a chart or a table are `sticky`: they stay on its page."""
    blocks = [each for block in blocks for each in (_sliced(block) if isinstance(block, Table) else [block])]
    parts = [plain(block) for block in blocks]
    first = next((at for at, block in enumerate(blocks) if isinstance(block, Chart | Table | Transcript)), 0)
    for at, each in enumerate(parts):
        leads = any(isinstance(block, Lead) for block in blocks[at : at + 2])
        each["sticky"] = leads or (at < first <= MOST_STUCK)
    return parts


def _sliced(table: Table) -> list[Block]:
    """A table too wide to read on a page, as several that each repeat its first column."""
    others = range(1, len(table.header))
    count = max(math.ceil(len(others) / MOST_COLUMNS), 1)
    slices = ([0, *others[len(others) * at // count : len(others) * (at + 1) // count]] for at in range(count))
    first, *later = map(table.with_columns, slices)
    return [first, *(replace(each, title="", anchors=()) for each in later)]


def plain(block: Block) -> dict[str, Any]:
    if isinstance(block, Chart):
        from simcore.reporting.drawing import figures, files

        figure = figures.draw(block)
        width, height = figure.get_size_inches()
        return {
            "kind": "chart",
            "title": block.title,
            "svg": files.page_svg(figure).decode(),
            "inches": width,
            "aspect": width / height,
        }
    if isinstance(block, Heading):
        return vars(block) | {"kind": "change" if block.number else "subtitle"}
    if isinstance(block, Note) and block.kind == "no effect":
        block = Prose(block.text)
    told = vars(block) | {"kind": kind(block)} | ({"fold": block.fold} if isinstance(block, Note) else {})
    if isinstance(block, Table) and block.kind in ("rule change", "card"):
        return told | {"kind": block.kind, "rows": block.lines[1:]}
    if isinstance(block, Table):
        columns = [[*map(links.unlinked, column)] for column in zip(*block.lines, strict=True)]
        told["title"], told["rows"] = block.title or (FIGURES if block.aside else ""), block.lines[1:]
        told["widest"] = [max(_unbreakable(" ".join(column)), key=len, default="") for column in columns]
        told["wrapped"] = [
            sum(max(len(cell) - len(widest), 0) for cell in column) ** 0.7
            for column, widest in zip(columns, told["widest"], strict=True)
        ]
    return told


def _unbreakable(text: str) -> Iterator[str]:
    for word in text.split():
        pieces = re.split("(?<=[+,])", word) if len(word) >= LONG_WORD else [word]
        yield from (part for each in pieces for part in re.split("(?<=[a-z]{4}-)(?=[a-z]{2})", each))
