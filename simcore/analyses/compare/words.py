"""A comparison in words: what each variant changes, and whom it helps and hurts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from simcore.analyses.compare.comparison import Comparison
from simcore.engine.declare.sweep import values_at
from simcore.engine.stats.metrics import Measure
from simcore.engine.stats.verdicts import BASE, BETTER, HIGHER, LOWER, SAME, UNCLEAR, WORSE
from simcore.reporting import odds_text
from simcore.reporting.blocks import Block, Cell, Lead, Note, Prose, Row, Table
from simcore.reporting.digits import (
    GRID_DECIMALS,
    difference,
    figure_cell,
    joined,
    settings_text,
    signed_cell,
    signed_interval,
)
from simcore.reporting.name_text import label_of, measure_name, measure_words
from simcore.reporting.screen import FEWEST_ROWS, Glance, is_too_wide, more
from simcore.support.notes import method_and_notes
from simcore.support.plurals import counted

MOST_SENTENCES = 8
_DIFFERENCE = "difference", "95% interval", "verdict"
_VERBS = {BETTER: "helps", WORSE: "hurts", HIGHER: "is higher", LOWER: "is lower"}


def glance(result: Comparison, whole: bool = False) -> Glance:
    measures = result.measures if whole else odds_text.key_measures(result)
    is_pair = not result.cases and len(result.variants) == 2
    fewer = [*odds_text.fewer_measures(result, measures, FEWEST_ROWS)] if is_pair else []
    return replace(_showing(result, measures, whole), briefer=lambda: (_showing(result, each) for each in fewer))


def _showing(result: Comparison, shown: Sequence[Measure], whole: bool = False) -> Glance:
    """Only a single pair has room for more than the headline, and so for all that is to be `shown`."""
    told = range(1, min(len(result.variants), MOST_SENTENCES + 1))
    first, *others = (finding(result, variant) for variant in told)
    if result.cases:
        shown, left_out = odds_text.headline(result), []
        body = [*_sweep_tables(result, shown), *odds_text.others_note(result, whole)]
    elif others and not whole:
        shown, others, left_out = odds_text.headline(result), [], ["a table for each variant"]
        body = [variants_table(result, each) for each in shown]
    else:
        body, left_out = [*(tables := _one_case(result, shown))], more(len(odds_text.unshown(result, shown)), "metric")
        if not whole and any(map(is_too_wide, tables)):  # The verdict stands in for the interval.
            body, left_out = [each.without_column(-2) for each in tables], [*left_out, "the intervals"]
    errors = result.error[..., [*map(result.measures.index, shown)]]
    notes: list[Note | str] = [*odds_text.mostly_failing(result.runs, shown), *odds_text.open_note(errors)]
    notes += [*odds_text.imprecise(result), *odds_text.caveats(result)]
    blocks = [Lead(first), *map(Prose, others), *body, *method_and_notes(method(result, whole), *notes)]
    return Glance(blocks, result.sweeps, result.dimensions, left_out)


def name(result: Comparison, variant: int) -> str:
    own = result.variants[variant].items()
    return ", ".join(
        label_of(value) if path == "rules" else f"{label_of(path)}={label_of(value)}" for path, value in own
    )


def change(result: Comparison, at: tuple[int, int, int]) -> Cell:
    """A difference for a grid. One that may be luck is in brackets."""
    cell = signed_cell(result.difference[at], result.error[at], result.measures[at[2]].is_probability, GRID_DECIMALS)
    return replace(cell, text=f"({cell})") if result.verdict[at] == UNCLEAR else cell


def _value(result: Comparison, at: tuple[int, int, int], most: int = 8) -> Cell:
    value, low, high = (part[at] for part in result.values)
    return figure_cell(value, low, high, result.measures[at[2]].is_probability, most)


def finding(result: Comparison, variant: int) -> str:
    measure, verdicts = result.measures[0], result.verdict[variant, :, 0]
    ours, base, subject = name(result, variant), name(result, 0), measure_words(measure)
    agreed = result.agreed[variant, :, 0]
    if agreed.all():
        elsewhere = {
            each.metric: 0
            for each, own in zip(result.measures, result.verdict[variant].T, strict=True)
            if set(own) & set(_VERBS)
        }
        text = f"{subject}: {ours} against {base} makes no difference."
        if (verdicts != SAME).any():
            text = f"{subject}: the trials cannot tell {ours} from {base}. None of them differed, but others might."
        return text + (f" It does change {joined(list(elsewhere))}." if elsewhere else "")
    if not result.cases:
        at = variant, 0, 0
        if np.isnan(result.difference[at]):
            return f"{ours} and {base} cannot be compared: the rules forbid one of them."
        gap = difference(result.difference[at], result.error[at], measure.is_probability, result.known[at[:2]])
        text = f"{subject}: {_value(result, at)} with {ours}, against {_value(result, (0, 0, 0))} with {base}"
        text += f"{odds_text.drawback(result.runs, measure)}."
        if verdicts[0] == UNCLEAR:
            return f"{text} The trials cannot tell these apart: {gap}."
        plays = [choices for sweep in result.sweeps for choices in sweep.choices]
        differs = len(plays) == len(result.variants) and plays[variant] != plays[0]
        return f"{text} That is {verdicts[0]}: {gap}{', partly through playing in another way' if differs else ''}."
    parts = []
    for verdict, verb in _VERBS.items():
        if len(cases := np.flatnonzero(verdicts == verdict)):
            most = int(cases[np.abs(result.difference[variant, cases, 0]).argmax()])
            size = f"{change(result, (variant, most, 0))}{' points' if measure.is_probability else ''}"
            parts.append(f"{verb} in {len(cases):,} (most at {settings_text(values_at(result.cases, most))}: {size})")
    parts += [f"changes nothing in {count:,}" for count in [(verdicts == SAME).sum()] if count]
    text = f"{subject}: of {counted(int(np.isfinite(result.difference[variant, :, 0]).sum()), 'case')}"
    text += (
        f", {ours} against {base} {joined(parts)}." if parts else f", {ours} against {base} shows no clear difference."
    )
    unclear = (verdicts == UNCLEAR).sum()
    alike = "".join(f"; in {count:,} no trial differed" for count in [(agreed & (verdicts == UNCLEAR)).sum()] if count)
    return text + (f" The trials cannot tell these apart in {unclear:,}{alike}." if unclear else "")


def _outcome(result: Comparison, variant: int, measure: Measure) -> list[str | Cell]:
    """A variant's odds in the only case, and how they differ from the base's."""
    at = variant, 0, result.measures.index(measure)
    numbers = result.difference[at], result.error[at], measure.is_probability
    return [
        _value(result, at),
        signed_cell(*numbers),
        signed_interval(*numbers, result.known[at[:2]]),
        result.verdict[at],
    ]


def _one_case(result: Comparison, shown: Sequence[Measure]) -> list[Table]:
    return [
        Table(
            "",
            ["metric", name(result, 0), name(result, variant), *_DIFFERENCE],
            [[measure_name(each), _outcome(result, 0, each)[0], *_outcome(result, variant, each)] for each in shown],
            numeric=range(1, 5),
        )
        for variant in range(1, len(result.variants))
    ]


def variants_table(result: Comparison, measure: Measure) -> Table:
    rows: list[Row] = [[name(result, 0), _outcome(result, 0, measure)[0], "", "", BASE]]
    rows += [[name(result, each), *_outcome(result, each, measure)] for each in range(1, len(result.variants))]
    return Table("", ["with", measure_name(measure), *_DIFFERENCE], rows, numeric=range(1, 4))


def _sweep_tables(result: Comparison, shown: Sequence[Measure]) -> list[Block]:
    if result.difference[..., 0].size > odds_text.MOST_CELLS_SHOWN:
        return odds_text.tables(result, shown)
    variants, cases, _ = result.difference.shape
    tables: list[Block] = []
    for measure in shown:
        title, column = measure_words(measure), result.measures.index(measure)
        places = [[(variant, case, column) for case in range(cases)] for variant in range(variants)]
        odds = [[_value(result, at, GRID_DECIMALS) for at in own] for own in places]
        changes = [[change(result, at) for at in own] for own in places]
        if len(result.cases) == 1:
            ((path, values),) = result.cases.items()
            header, columns = [name(result, 0)], odds[:1]
            for variant in range(1, variants):
                header += [name(result, variant), "difference"]
                columns += [odds[variant], changes[variant]]
            tables.append(odds_text.matrix(title, path, values, header, zip(*columns, strict=True)))
            continue
        for variant in range(1, variants):
            words = np.array([_beside(result, *each) for each in zip(odds[variant], places[variant], strict=True)])
            words = words.reshape([len(values) for values in result.cases.values()])
            about = f"{title}: with {name(result, variant)}, and the difference from {name(result, 0)}"
            tables += odds_text.grids(about, result.cases, words)
    return tables


def _beside(result: Comparison, odds: Cell, at: tuple[int, int, int]) -> Cell:
    moved = "±0" if result.verdict[at] == SAME else change(result, at)
    return odds if odds.value is None else replace(odds, text=f"{odds} {moved}")


def method(result: Comparison, whole: bool = False) -> str:
    text = "Differences between chances are in percentage points. "
    sided = whole and any(each.sign for each in result.measures)
    if sided:
        text += "Better and worse are from the side of whoever makes the attempt. "
    trials = np.concatenate([run.trials for run in result.runs])
    if not trials.any():
        return f"{text}Exact: every way that the dice can fall is counted."
    up_to = "up to " if trials.min() < trials.max() else ""
    text += f"Simulated: {up_to}{trials.max():,} paired trials, seed {result.options.seed}."
    if result.comparisons > 1:
        text += f" Verdicts allow for {result.comparisons:,} comparisons of each metric."
    return text + (" A difference in brackets may be luck." if result.cases else "")
