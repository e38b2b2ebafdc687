"""A document as a PDF, typeset by Typst from templates/book.typ."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from simcore.errors import BadInput
from simcore.reporting.appendix import with_appendix
from simcore.reporting.blocks import CREDIT, Block, Chart, Document, Table, kind

LONG = 15
"""With more headings than this, the contents get a page of their own."""


def check_installed() -> None:
    if find_spec("typst") is None:
        raise BadInput('PDF needs the pdf extra. Install it with: pip install "simcore[pdf]". Or use --format html.')


def pages(document: Document) -> bytes:
    import matplotlib
    import typst

    document = with_appendix(document)
    body: list[dict[str, Any]] = []
    for _, depth, part in document.outline():
        body += [{"kind": "heading", "depth": depth, "text": part.title}] if part.title else []
        body += map(_plain, part.blocks)
    book = {
        "title": document.title,
        "front": [_plain(block) for block in document.blocks],
        "body": body,
        "long": len(list(document.outline())) > LONG,
        "flat": not document.chapters[0].title,
        "credit": CREDIT,
    }
    return typst.compile(
        str(Path(__file__).parent / "templates" / "book.typ"),
        # The charts' typeface comes with Matplotlib, so every machine has it.
        font_paths=[str(Path(matplotlib.get_data_path(), "fonts", "ttf"))],
        sys_inputs={"book": json.dumps(book, default=list)},
    )


def _plain(block: Block) -> dict[str, Any]:
    if isinstance(block, Chart):
        width, height = block.figure.get_size_inches()
        return {"kind": "chart", "title": block.title, "svg": block.svg().decode(), "aspect": width / height}
    plain = {"kind": kind(block)} | vars(block)
    if isinstance(block, Table):
        columns = zip(block.header, *block.rows, strict=True)
        plain["widest"] = [max(" ".join(column).split(), key=len, default="") for column in columns]
    return plain
