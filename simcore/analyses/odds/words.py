"""Odds in words, with every metric or only those that matter most."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from simcore.both_eras.endings import FAILURES
from simcore.engine.stats.estimates import Estimates
from simcore.engine.stats.metrics import Measure
from simcore.reporting import odds_text, time_text
from simcore.reporting.blocks import Lead, Table
from simcore.reporting.screen import FEWEST_ROWS, Glance, fewer_rows, more
from simcore.support.notes import advising


def glance(odds: Estimates, whole: bool = False) -> Glance:
    shown = odds.measures if whole else odds_text.key_measures(odds)
    return replace(_showing(odds, shown, whole), briefer=lambda: _briefer(odds, shown))


def _showing(odds: Estimates, shown: Sequence[Measure], whole: bool = False) -> Glance:
    left_out, others = more(len(odds_text.unshown(odds, shown)), "metric"), []
    if len(odds.dimensions) > 1:  # A grid has room for one number in each cell.
        shown, left_out, others = odds_text.headline(odds), [], odds_text.others_note(odds, whole)
    tables = [*odds_text.tables(odds, shown), *time_text.tables(odds)]
    if whole and odds.outcome.details and not (odds.asked or odds.dimensions):
        others = [advising("", "Ask for the metric minutes to see where the time goes.", "method")]
    blocks = [Lead(odds_text.finding(odds)), *tables, *others, *odds_text.notes(odds, shown)]
    return Glance(blocks, odds.sweeps, odds.dimensions, left_out)


def _briefer(odds: Estimates, shown: Sequence[Measure]) -> Iterator[Glance]:
    """It gives up the metrics that nobody asked for, and then the hosts of a chain where the fewest runs fail."""
    if odds.dimensions.keys() - {"rules"}:
        return
    if odds.ends and not (odds.asked or odds.dimensions):  # The table of where runs fail has these, host by host.
        shown = [each for each in shown if each.name not in [f"outcome={way}" for way in FAILURES]]
    ladder = [shown, *odds_text.fewer_measures(odds, shown, FEWEST_ROWS if odds.dimensions else 1)]
    *longer, briefest = (_showing(odds, each) for each in ladder)
    yield from (*longer, briefest)
    if odds.dimensions:
        return
    if sum(each not in odds.ends for each in ladder[-1]) == 1:  # The finding says all that this row does.
        row = next(each for each in briefest.blocks if isinstance(each, Table))
        yield (briefest := replace(briefest, blocks=[each for each in briefest.blocks if each is not row]))
    yield from _fewer_hosts(odds, briefest)


def _fewer_hosts(odds: Estimates, glance: Glance) -> Iterator[Glance]:
    for table in odds_text.where_runs_end(odds):
        for most in fewer_rows(len(table.rows)):
            blocks = [odds_text.where_runs_end(odds, most)[0] if each == table else each for each in glance.blocks]
            yield replace(glance, blocks=blocks, left_out=[*more(len(table.rows) - most, "host"), *glance.left_out])
