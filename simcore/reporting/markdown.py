"""A document as GitHub's Markdown, with its charts in a folder beside it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from html import escape
from urllib.parse import quote

from simcore.reporting import links
from simcore.reporting.blocks import (
    CREDIT,
    FIGURES,
    Block,
    Chart,
    Command,
    Document,
    Heading,
    Lead,
    Note,
    Playable,
    Table,
    Transcript,
    Verdict,
    with_tables_together,
)

# Only what could be read as markup, so that the file stays readable as plain text.
_MARKUP = re.compile(r"[\\`*\[\]<|#$~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[>+=-]|:(?=[\w+-]+:)")
_LIST = re.compile(r"^(\d+)(?=[.)](?: |$))")


def page(document: Document, place: Callable[[Chart], str]) -> str:
    """`place` gives the path of a chart's file, from the page."""
    return "\n\n".join(_parts(document, place)) + "\n"


def _parts(document: Document, place: Callable[[Chart], str]) -> Iterator[str]:
    known = links.targets(document)
    yield f"# {_text(document.title)}"
    yield from (_block(block, place, known) for block in document.blocks)
    contents, body, indent = [], [], ""
    for anchor, depth, part in document.outline():
        if part.title:
            contents.append(f"{indent * depth}- [{_text(part.title)}](#{anchor})")
            body += [f'<a id="{anchor}"></a>', f"{'#' * (depth + 2)} {_text(part.title)}"]
            indent = indent if depth else "  "
        body += (_block(block, place, known) for block in with_tables_together(part.blocks))
    yield from ("## Contents", "\n".join(contents), *body)
    yield f"<sub>{CREDIT}</sub>"
    if document.sources:
        yield f"<!-- built from {document.sources} -->"


def _block(block: Block | list[Table], place: Callable[[Chart], str], known: Mapping[str, str]) -> str:
    assert not isinstance(block, Playable)
    match block:
        case list():
            tables = (replace(each, aside=False) for each in block)
            return _folded(FIGURES, "\n\n".join(_block(each, place, known) for each in tables))
        case Chart():
            return f"![{_text(block.title)}]({quote(place(block))})"
        case Table():
            rule = ["--:" if column in block.numeric else ":--" for column in range(len(block.header))]
            header, *rows = ([_linked(cell, known) for cell in row] for row in block.lines)
            for row, anchor in zip(rows, block.anchors, strict=False):
                row[0] = f'<a id="{anchor}"></a>{row[0]}'
            lines = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
            if block.aside:
                return _folded(block.title or FIGURES, lines)
            return f"**{_text(block.title)}**\n\n{lines}" if block.title else lines
        case Command() | Transcript():
            fence = "```" + max(re.findall("`+", block.text), key=len, default="")
            return f"{fence}text\n{block.text}\n{fence}"
        case Verdict():
            return f"**{_text(block.word)}:** {_linked(block.in_full, known)}"
        case Heading(number=0):
            return f"## {_text(block.text)}"
        case Heading():
            return f"### {block.number}. {_text(block.text)}"
        case Lead():
            return f"> {_linked(block.text, known)}"
        case Note(kind="no effect"):
            return f"**{_text(block.text)}**"
        case Note():
            text = _linked(block.text, known)
            return _folded(block.fold, text) if block.fold else f"<sub>{text}</sub>"
    return _linked(block.text, known)


def _folded(title: str, body: str) -> str:
    return f"<details><summary>{escape(' '.join(title.split()))}</summary>\n\n{body}\n\n</details>"


def _linked(text: str, known: Mapping[str, str]) -> str:
    parts: list[str] = []
    for words, anchor, _ in links.spans(" ".join(text.split()), known):
        if anchor:
            parts[-1] = re.sub("!$", r"\\!", parts[-1])  # Or it would be a picture.
        parts.append(f"[{_escaped(words)}](#{anchor})" if anchor else _escaped(words))
    return "".join(parts)


def _text(text: str) -> str:
    return _escaped(" ".join(text.split()))


def _escaped(text: str) -> str:
    return _LIST.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", text))
