"""The author's own title and descriptions, from the words that a host's reader left. Only a handout shows them."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from simcore.both_eras.readers.accounts import NOT_PLAYED, HostReading, Unread
from simcore.both_eras.readers.markup import LINKS_AND_TAGS
from simcore.both_eras.readers.pages import is_title
from simcore.support.files import one_line

LONGEST_TITLE = 60
FEWEST_WORDS = 2
"""Less than this, beside ratings that were read, is a label and no description."""
_ON_A_CARD = re.compile(rf"{NOT_PLAYED}|# Skipped on line |# .*(: host card|, seed [0-9]+)$")


class OwnWords(NamedTuple):
    title: str = ""
    paragraphs: Sequence[str] = ()
    by_tally: Sequence[tuple[int, str]] = ()
    """What is said in the steps of a sheaf."""


def own_words(reading: HostReading | None) -> OwnWords:
    if not reading:
        return OwnWords()
    read = reading.taken
    unread = [each for each in reading.unread if not _is_set_aside(each)]
    by_tally = [(each.tally, one_line(each.words)) for each in unread if each.tally is not None]
    others = [each for each in unread if each.tally is None]
    title = _title(others[0], read) if others and others[0].line.number <= min(read, default=0) else None
    if title is not None:
        first, *others = others
        others = [each for each in others if each.line.number != first.line.number or first.line.number in read]
    numbers = [each.number for each in reading.lines]
    return OwnWords(title or "", list(_paragraphs(others, read, numbers)), by_tally)


def _is_set_aside(each: Unread) -> bool:
    """A step behind a #, the head of a table, and what simcore wrote on a card that was saved."""
    raw = each.line.raw
    is_step = each.line.is_remark and each.words[:1].isdecimal() and each.line.number > 1
    is_header = len(re.findall(r"[|\t]", raw)) > 2 and not re.search("[0-9]", raw) and each.tally is None
    return is_step or is_header or bool(_ON_A_CARD.match(raw))


def _title(first: Unread, read: set[int]) -> str | None:
    """Empty if it is only a label, and None if it is prose."""
    words = one_line(first.words).rstrip(":") if first.line.number in read else _as_text(first.line.raw)
    words = re.sub(r"(?i)^(title|name|(matrix )?host)(: *|$)", "", words)
    is_short = len(words) <= LONGEST_TITLE and not words.endswith(".")
    return words if is_short and (first.line.is_heading or first.line.number == 1 or is_title(words)) else None


def _paragraphs(unread: list[Unread], read: set[int], numbers: list[int]) -> Iterator[str]:
    """A line comes whole, since the pieces around its ratings would make no sense."""
    lines = {}
    for line, own in groupby(unread, lambda each: each.line._replace(text="")):
        if line.number not in read or sum(len(each.words.split()) for each in own) >= FEWEST_WORDS:
            lines[line.number] = line
    below, paragraph = dict(pairwise(numbers)), ""
    for number, line in lines.items():
        text = _as_text(line.raw)
        is_heading = (line.is_heading and not line.is_remark) or text.endswith(":")
        if is_heading and below.get(number) not in lines:  # It heads what the card has.
            continue
        if paragraph and not (paragraph.endswith(":") or (number - 1 in lines and re.match(r"\s*[a-z]", line.raw))):
            yield paragraph
            paragraph = ""
        paragraph = f"{paragraph} {text.rstrip(':') + ':' if is_heading else text}".strip()
    if paragraph:
        yield paragraph


def _as_text(raw: str) -> str:
    """Without the marks of Markdown, a wiki or a forum, and with the author's own punctuation."""
    text = LINKS_AND_TAGS.sub("", re.sub(r"\[([^][]*)\]\([^\s()]*\)", r"\1", re.sub(r"<br ?/?>", " ", raw)))
    text = re.sub(r"\*\*|__|`|^(?:[\s#>*•/]|[+-](?![0-9]))+", "", html.unescape(text))
    text = re.sub(r"(?<!\w)[*_]([^*_]+)[*_](?!\w)", r"\1", text)
    return one_line(" · ".join(filter(str.strip, re.split(r"[|\t]", text))))
