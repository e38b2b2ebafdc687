"""A document as GitHub's Markdown, with its charts in a folder beside it."""

import re
from collections.abc import Callable, Iterator
from html import escape
from urllib.parse import quote

from simcore.reporting.blocks import CREDIT, Block, Chart, Command, Document, Lead, Note, Table, Transcript, Verdict

# Only what could be read as markup, so that the file stays readable as plain text.
_MARKUP = re.compile(r"[\\`*\[\]<|#$~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[>+=-]|:(?=[\w+-]+:)")
_LIST = re.compile(r"^(\d+)(?=[.)](?: |$))")


def page(document: Document, place: Callable[[Chart], str]) -> str:
    """`place` gives the path of a chart's file, from the page."""
    return "\n\n".join(_parts(document, place)) + "\n"


def _parts(document: Document, place: Callable[[Chart], str]) -> Iterator[str]:
    yield f"# {_text(document.title)}"
    yield from (_block(block, place) for block in document.blocks)
    contents, body, indent = [], [], ""
    for anchor, depth, part in document.outline():
        if part.title:
            contents.append(f"{indent * depth}- [{_text(part.title)}](#{anchor})")
            body += [f'<a id="{anchor}"></a>', f"{'#' * (depth + 2)} {_text(part.title)}"]
            indent = indent if depth else "  "
        body += (_block(block, place) for block in part.blocks)
    yield from ("## Contents", "\n".join(contents), *body)
    yield f"<sub>{CREDIT}</sub>"


def _block(block: Block, place: Callable[[Chart], str]) -> str:
    match block:
        case Chart():
            return f"![{_text(block.title)}]({quote(place(block))})"
        case Table():
            rule = ["--:" if column in block.numeric else ":--" for column in range(len(block.header))]
            header, *rows = ([_text(cell) for cell in row] for row in (block.header, *block.rows))
            lines = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
            if block.aside:
                title = escape(" ".join(block.title.split()))
                return f"<details><summary>{title}</summary>\n\n{lines}\n\n</details>"
            return f"**{_text(block.title)}**\n\n{lines}" if block.title else lines
        case Command() | Transcript():
            fence = "```" + max(re.findall("`+", block.text), key=len, default="")
            return f"{fence}text\n{block.text}\n{fence}"
        case Verdict():
            return f"**{_text(block.word)}:** {_text(block.text)}"
        case Lead():
            return f"> {_text(block.text)}"
        case Note():
            return f"<sub>{_text(block.text)}</sub>"
    return _text(block.text)


def _text(text: str) -> str:
    return _LIST.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))
