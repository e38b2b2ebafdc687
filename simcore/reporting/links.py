"""Links inside a report, written [like this](#name). Words that lead nowhere in it stay as they were typed."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple
from urllib.parse import parse_qsl

from simcore.reporting.blocks import Block, Document, Lead, Note, Playable, Prose, Table, Verdict
from simcore.support.files import key

Worded = Lead | Prose | Note | Verdict
LINK = re.compile(r"\[(?P<words>[^\[\]]+)\]\(#(?P<name>[\w.-]+)(?P<choice>\?[^()\[\]]*)?\)")


class Span(NamedTuple):
    words: str
    anchor: str = ""
    choice: str = ""
    """For a section with controls, such as '?decker=pro'."""


def link(words: str, name: str) -> str:
    return f"[{words.replace('[', '(').replace(']', ')')}](#{name})"


def targets(document: Document) -> dict[str, str]:
    """The anchor of each name that a link may give. A ruling that one era alone has also goes by 'rules.NAME'."""
    parts = list(document.outline())
    rows = [name for _, _, part in parts for each in part.blocks if isinstance(each, Table) for name in each.anchors]
    eras = Counter(name.partition(".")[2] for name in rows)
    known = (
        {anchor: anchor for anchor, _, _ in parts}
        | {part.name: anchor for anchor, _, part in parts if part.name}
        | {f"rules.{ruling}": name for name in rows if eras[ruling := name.partition(".")[2]] == 1}
        | {name: name for name in rows}
    )
    return {key(name): anchor for name, anchor in known.items()}


def spans(text: str, known: Mapping[str, str]) -> Iterator[Span]:
    done = 0
    for match in LINK.finditer(text):
        if anchor := known.get(key(match["name"])):
            yield Span(text[done : match.start()])
            yield Span(match["words"], anchor, match["choice"] or "")
            done = match.end()
    yield Span(text[done:])


def broken(document: Document) -> list[str]:
    """A sentence for each link that leads nowhere, or to a choice that is not on offer."""
    known, parts = targets(document), {anchor: part for anchor, _, part in document.outline()}
    blocks = (block for part in [document, *parts.values()] for block in part.blocks)
    found = []
    for match in (each for block in blocks if isinstance(block, Worded) for each in LINK.finditer(block.text)):
        name = key(match["name"])
        if name not in known:
            found.append(f"{match[0]} stays as text. {_advice(name, known)}")
            continue
        there = parts[known[name]].blocks if known[name] in parts else []
        controls = [control for each in there if isinstance(each, Playable) for control in each.controls]
        offered = {(key(each.name), key(value)) for each in controls for value in each.values}
        wrong = [pair for pair in parse_qsl((match["choice"] or "")[1:]) if tuple(map(key, pair)) not in offered]
        found += [f"In {match[0]}, no control offers {'='.join(pair)}." for pair in wrong]
    return list(dict.fromkeys(found))


def _advice(name: str, known: Mapping[str, str]) -> str:
    if name.startswith("rules.") and (eras := [each for each in known if each.endswith(name.removeprefix("rules"))]):
        return f"Both eras have that ruling, so write {' or '.join(eras)}."
    if nearest := get_close_matches(name, known, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return "No section has that name, and the report lists no such ruling."


def unlinked(text: str) -> str:
    return LINK.sub(r"\g<words>", text)


def without_links(document: Document) -> Document:
    """For a format in which they cannot be followed."""
    known = targets(document)

    def words(text: str) -> str:
        return "".join(each.words for each in spans(text, known))

    def plain(block: Block) -> Block:
        if isinstance(block, Table):
            return replace(
                block, rows=[[words(own) if isinstance(own, str) else own for own in row] for row in block.rows]
            )
        if isinstance(block, Verdict):
            block = replace(block, readings=words(block.readings))
        return replace(block, text=words(block.text)) if isinstance(block, Worded) else block

    return document.with_blocks(plain)
