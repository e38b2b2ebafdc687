"""What became of a claim under the other readings of the rules, in words."""

from collections.abc import Sequence

from simcore.book import figures
from simcore.book.claims import Cases
from simcore.book.rejudging import Rejudged
from simcore.book.replaying import OtherReading
from simcore.reporting.digits import joined
from simcore.reporting.links import link
from simcore.reporting.setting_text import reading_of, title_of
from simcore.support.plurals import counted

NOT_TRIED = "With no verdict under these rules, no other reading of them was tried."
MOST_UNSURE = 3
"""Of the rulings that a verdict names as too close to call. Its working has them all."""


def outcome(found: Rejudged, most: int | None = None) -> str:
    """It names the `most` rulings that overturn the claim, or else all."""
    count, overturning, unsure = len(found.verdicts), found.those(False), found.those(None)
    if not count:
        return "It rests on no ruling that has another reading."
    if found.is_firm:
        every = {1: "the one other reading", 2: "both other readings"}.get(count, f"all {count} other readings")
        return f"This verdict holds under {every} of the rules."
    firm = found.those(True)
    told = [f"This verdict holds under {len(firm)} of {count} other readings of the rules."] if firm else []
    if overturning:
        subject = str(len(overturning)) if told else _other_readings(overturning)
        told.append(f"It is overturned by {subject}: {_named(found, overturning, most)}.")
    if unsure:
        subject = str(len(unsure)) if told else _other_readings(unsure)
        named = _named(found, unsure, min(most or MOST_UNSURE, MOST_UNSURE))
        told.append(f"It is too close to call under {subject}: {named}.")
    return " ".join(told)


def _other_readings(readings: Sequence[OtherReading]) -> str:
    return "another reading of the rules" if len(readings) == 1 else f"{len(readings)} other readings of the rules"


def in_brief(found: Rejudged | None) -> str:
    if found is None:
        return ""
    if overturning := found.those(False):
        return f"Overturned by {len(overturning)} of {len(found.verdicts)}"
    return f"Unsure under {len(found.those(None))} of {len(found.verdicts)}" if found.those(None) else "Holds"


def working(found: Rejudged, tests: Sequence[Cases]) -> str:
    rulings = len({each[:2] for each in found.verdicts})
    lines = (
        [f"It was judged again under other readings of {counted(rulings, 'ruling')}, one at a time."] if rulings else []
    )
    if found.has_best_play and rulings:
        lines.append(
            "Best play kept the choices that it found under the usual reading, and tried any that a reading adds. It "
            "searched again, briefly, only where that could have saved the verdict, so a trick that pays under "
            "another reading alone may have been missed."
        )
    for reading in found.those(False):
        quoted = (
            (figure.text, figures.range_of(figure, cells, numbers))
            for test, own in zip(tests, found.numbers[reading], strict=True)
            for figure, cells, numbers in zip(test.test.figures, test.cells, own, strict=True)
        )
        values = list(dict(quoted).values())
        lines.append(f"{_named(found, [reading])} makes its figures about {joined(values, len(values))}.")
    if len({each[:2] for each in found.those(None)}) > MOST_UNSURE:
        lines.append(f"Too close to call: {_named(found, found.those(None))}.")
    if found.forbidden:
        lines.append(f"Left out, since they forbid what it tests: {_named(found, found.forbidden)}.")
    for title, own in (("Left as this claim sets them", found.held), ("With no other reading to try", found.untried)):
        if own:
            lines.append(f"{title}: {'; '.join(title_of(*each) for each in own)}.")
    return " ".join(lines)


def _named(found: Rejudged, readings: Sequence[OtherReading], most: int | None = None) -> str:
    by_ruling: dict[tuple[str, str], list[str]] = {}
    for each in readings:
        words = found.names[each] or reading_of(*each)
        by_ruling.setdefault((each.era, each.path), []).append(words)
    told = [f"{_ruling(found, *ruling)} ({' / '.join(own)})" for ruling, own in by_ruling.items()]
    shown, more = told[:most], len(told[most:]) if most else 0
    shown += [counted(more, "more ruling")] if more else []
    return "; ".join(shown) if len(shown) < 2 else f"{'; '.join(shown[:-1])}; and {shown[-1]}"


def _ruling(found: Rejudged, era: str, path: str) -> str:
    title = title_of(era, path)
    return link(title, era + path.removeprefix("rules")) if (era, path) in found.listed else title
