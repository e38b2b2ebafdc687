"""What a report says of all its sections at once: the story, the changes, the headlines and the verdicts."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from simcore.book import reading_text, whose
from simcore.book.sections import Finished
from simcore.reporting.blocks import Block, Chart, Heading, Lead, Note, Playable, Prose, Table
from simcore.reporting.digits import first_sentence, joined
from simcore.reporting.links import link, unlinked
from simcore.version import __version__

CHANGES, HEADLINES = "What to change", "Main findings"
MOST_NAMED = 2
"""Of the rulings that overturn a verdict on the first screen. Its section names them all."""


def opening(finished: Mapping[str, Finished]) -> list[Block]:
    """`finished` goes by the sections' anchors."""
    told = [*_story(finished), *_changes(finished), *_headlines(finished)]
    is_full = any(each.plan.section.opening or each.plan.section.rank for each in finished.values())
    tables = [replace(each, aside=is_full) for each in _verdicts(finished) if each.rows]
    return [*told, *tables, Note(_origin(list(finished.values())))]


def _story(finished: Mapping[str, Finished]) -> Iterator[Block]:
    for anchor, each in finished.items():
        if each.plan.section.opening:
            at_rest = (
                own for chart in each.charts for own in (chart.at_rest if isinstance(chart, Playable) else [chart])
            )
            charts = [own for own in at_rest if isinstance(own, Chart)][:1]
            first = first_sentence(each.finding)
            is_title = each.plan.section.finding and any(own.title == unlinked(first) for own in charts)
            rest = each.finding.removeprefix(first) if is_title else each.finding
            yield from charts
            yield Prose(f"{rest} {_cited(each, anchor)}".strip())


def _changes(finished: Mapping[str, Finished]) -> Iterator[Block]:
    ranked = sorted((rank, anchor) for anchor, each in finished.items() if (rank := each.plan.section.rank))
    if ranked:
        yield Heading(CHANGES)
    for number, (_, anchor) in enumerate(ranked, 1):
        each = finished[anchor]
        yield Heading(each.section.title, number, anchor)
        yield from (*each.rule, Prose(each.finding), *_grounds(each, link("See the figures", anchor)))


def _headlines(finished: Mapping[str, Finished]) -> Iterator[Block]:
    own = {anchor: each for anchor, each in finished.items() if each.plan.section.headline and each.finding}
    own = {anchor: each for anchor, each in own.items() if not each.plan.section.rank}
    if own and any(each.plan.section.rank for each in finished.values()):
        yield Heading(HEADLINES)
    for anchor, each in own.items():
        yield from (Lead(f"{each.finding} {_cited(each, anchor)}"), *_grounds(each))


def _grounds(each: Finished, more: str = "") -> Iterator[Block]:
    """The verdict on its first claim, and whose rule it is."""
    for claim, verdict, _, rejudged in each.claims[:1]:
        readings = reading_text.outcome(rejudged, MOST_NAMED) if rejudged else verdict.readings
        yield replace(verdict, text=claim.text, readings=readings)
    yield from (replace(note, text=f"{note.text} {more}".strip()) for note in whose.note(each.plan.section))


def _cited(each: Finished, anchor: str) -> str:
    return link(each.section.title or "More", anchor)


def _verdicts(finished: Mapping[str, Finished]) -> list[Table]:
    cited = [(each, _cited(each, anchor)) for anchor, each in finished.items()]
    claims = [
        [own.claim.text, own.verdict.word, reading_text.in_brief(own.rejudged), section]
        for each, section in cited
        for own in each.claims
        if not own.claim.is_question
    ]
    bands = [[text, verdict.word, section] for each, section in cited for text, verdict in each.bands]
    table = Table("Verdicts", ["claim", "verdict", "under other readings", "section"], claims)
    return [
        table if any(row[2] for row in claims) else table.without_column(2),
        Table("Target bands", ["target", "verdict", "section"], bands),
    ]


def _origin(finished: Sequence[Finished]) -> str:
    answers = [each.result for each in finished if each.result]
    played = sum(each.played for each in answers)
    played += sum(own.rejudged.played for each in finished for own in each.claims if own.rejudged)
    text = f"simcore {__version__}, from {played:,} simulated trials."
    if error := max((each.widest_error() for each in answers), default=0):
        text += f" Every simulated probability is within ±{math.ceil(1e4 * error) / 100:g} points, at 95% confidence"
        apart = list(dict.fromkeys(each.imprecise_rows for each in answers if each.imprecise_rows and each.played))
        text += f", apart from {joined(apart)}." if apart else "."
    return f"{text} Each section lists its settings."
