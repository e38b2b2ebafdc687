"""A sensitivity analysis in words: what matters most, and what matters not at all."""

from dataclasses import replace
from typing import Any

from simcore.analyses.ladders import CLIFF, DEAD
from simcore.analyses.sensitivity import shares
from simcore.analyses.sensitivity.shares import Shares
from simcore.analyses.sensitivity.steps import Steps
from simcore.engine.stats.metrics import Measure
from simcore.engine.stats.verdicts import SAME, UNCLEAR
from simcore.reporting.blocks import Block, Lead, Note, Prose, Row, Table
from simcore.reporting.digits import (
    GRID_DECIMALS,
    capital,
    difference,
    figure,
    figure_cell,
    first_sentence,
    interval,
    joined,
    signed_cell,
    signed_interval,
    typed,
)
from simcore.reporting.name_text import change_words, measure_name, measure_words, reading_words, ruling_words
from simcore.reporting.odds_text import cut_short, mostly_failing, open_note
from simcore.reporting.screen import FEWEST_ROWS, Glance, fewer_rows, more
from simcore.support.notes import advising, method_and_notes

ROWS_ON_A_SCREEN = 6


def rows_of(result: Steps | Shares, column: int) -> list[Any]:
    return result.rows_of(result.measures[column])


def ends_of(result: Steps, row: Any) -> tuple[str, str]:
    """What a step goes from, and to."""
    name = result.names.get((row.setting, row.value))
    return ("as ruled", name) if name else (reading_words(row.setting, row.base), reading_words(row.setting, row.value))


def step_text(result: Steps, row: Any) -> str:
    setting = ruling_words(row.setting)
    if name := result.names.get((row.setting, row.value)):
        return f"{setting}, {name}"
    return change_words(row.setting, row.base, row.value)


def numbers_of(row: Any, measure: Measure) -> tuple[float, float, bool, bool]:
    return row.difference, row.difference_high - row.difference, measure.is_probability, not row.trials


def base_text(result: Steps, column: int) -> str:
    value, low, high = (part[column] for part in result.base)
    return figure(value, low, high, result.measures[column].is_probability)


def finding(result: Steps) -> str:
    measure, rows = result.measures[0], rows_of(result, 0)
    text = f"{measure_words(measure)}: {base_text(result, 0)} as things stand."
    kind = "ruling" if result.rulings else "point"
    if not (clear := [row for row in rows if row.verdict not in (SAME, UNCLEAR)]):
        return f"{text} No single {kind} makes a difference that shows."
    top = max(clear, key=lambda row: abs(row.difference))
    text += f" The {kind} that moves it most is {step_text(result, top)}: {difference(*numbers_of(top, measure))}."
    least = max(top.difference_low, -top.difference_high)
    rivals = [
        step_text(result, row)
        for row in rows
        if row.trials and row.setting != top.setting and max(-row.difference_low, row.difference_high) >= least
    ]
    return f"{text} The trials cannot rank it above {joined(rivals, 3, 'or')}." if rivals else text


def glance(result: Steps, whole: bool = False) -> Glance:
    if whole:
        return _showing(result, None)
    fewer = [*((rows, True) for rows in fewer_rows(ROWS_ON_A_SCREEN)), (FEWEST_ROWS, False)]
    return replace(_showing(result, ROWS_ON_A_SCREEN), briefer=lambda: (_showing(result, *each) for each in fewer))


def _showing(result: Steps, most: int | None, names_idle: bool = True) -> Glance:
    """The `most` largest steps, or else all."""
    whole = most is None
    found: list[Block] = [Lead(finding(result))]
    left_out = 0
    marked = {
        mark: [step_text(result, row) for row in rows_of(result, 0) if row.mark == mark] for mark in (CLIFF, DEAD)
    }
    if text := " ".join(f"{capital(mark)}s: {joined(steps, 5)}." for mark, steps in marked.items() if steps):
        found.append(Prose(text))
    for column, measure in enumerate(result.measures):
        body, rows = list[Row](), rows_of(result, column)
        idle = result.idle(column)
        moving = [row for row in rows if row.setting not in idle]
        largest = sorted(moving, key=lambda row: -abs(row.difference))[:most]
        left_out += len(moving) - len(largest)
        for row in (each for each in moving if any(each is own for own in largest)):
            numbers = numbers_of(row, measure)
            value = figure_cell(row.estimate, row.low, row.high, measure.is_probability)
            step = [ruling_words(row.setting), *ends_of(result, row)]
            verdict = DEAD if row.mark == DEAD else ", ".join(filter(None, [row.verdict, row.mark]))
            body.append([*step, value, signed_cell(*numbers[:3]), signed_interval(*numbers), verdict])
        kind = "ruling" if result.rulings else "stat"
        header = [kind, "from", "to", measure_name(measure), "difference", "95% interval", "verdict"]
        title = f"{measure_words(measure)}: {base_text(result, column)}" if len(result.measures) > 1 else ""
        table = Table(title, header, body, range(3, 6), kind="steps of rulings" if result.rulings else "figures")
        if body:  # Readings have long names, and at a glance the verdict stands in for the interval.
            found.append(table.without_column(-2) if result.rulings and not whole else table)
        if idle and names_idle:
            names = joined(sorted(map(ruling_words, idle)), len(idle) if whole else 4)
            fewest = min(row.trials for row in rows if row.setting in idle)
            seen = f" in any of {fewest:,} trials, though a rarer trial might differ" if fewest else ""
            found.append(Note(f"No step of these changed {measure.name}{seen}: {names}.", "method"))
    method = "Exact: every way that the dice can fall is counted."
    if trials := int(result.paired.trials[0]):
        fewest = int(result.paired.pairs.min())
        span = f"{trials:,}" if fewest == trials else f"{fewest:,} to {trials:,}"
        method = f"Simulated: {span} paired trials a step, seed {result.options.seed}."
        method += f" Verdicts allow for {len(rows_of(result, 0))} comparisons."
    notes = method_and_notes(
        f"Differences between chances are in percentage points. {method}",
        *mostly_failing(result.paired.played, result.measures, [0]),
        *open_note(result.paired.error()),
        *caveats(result),
    )
    rest = more(left_out, "step")
    if not names_idle and any(map(result.idle, range(len(result.measures)))):
        rest.append("what changed nothing")
    return Glance([*found, *notes], result.sweeps, (), rest)


def caveats(result: Steps) -> list[Note | str]:
    steps: dict[str, list[str]] = {}
    for step, why in result.forbidden.items():
        steps.setdefault(first_sentence(why).removesuffix("."), []).append(step)
    forbidden = [Note(f"Not tried, {joined(own, len(own))}: {why}.", "method") for why, own in steps.items()]
    names = ", ".join(map(ruling_words, result.untried))
    text = f"Not tried, for want of another reading: {names}."
    untried = [advising(text, "To try your own, use compare.", "method")] if names else []
    if aside := ", ".join(map(ruling_words, result.beside_the_point)):
        untried.append(Note(f"Not tried, since they move only other metrics: {aside}.", "assumption"))
    return [*cut_short(result.cut_short), *result.sweep.notes, *forbidden, *untried]


def shares_finding(result: Shares) -> str:
    label, (top, second, *_) = measure_words(result.measures[0]), rows_of(result, 0)
    if not result.varies:
        return f"{label}: it {'did not vary in the trials' if result.played else 'does not vary'} over these ranges."
    if top.high - top.low == 1:
        return f"{label}: the trials are too few to tell what makes it vary over these ranges."
    text = f"{label}: {top.setting} matters most, with a hand in {top.estimate:.0%} of its variation over these ranges"
    if second.high >= top.low:
        return f"{text}, but cannot be told apart from {second.setting} ({second.estimate:.0%})."
    return f"{text}. Next is {second.setting}, with {second.estimate:.0%}."


def shares_glance(result: Shares) -> Glance:
    found: list[Block] = [Lead(shares_finding(result))]
    for measure in result.measures:
        rows: list[Row] = [
            [
                row.setting,
                _span(result.ranges[row.setting]),
                *_share_cells(row.estimate, row.low, row.high),
                *_share_cells(row.alone, row.alone_low, row.alone_high),
            ]
            for row in result.rows_of(measure)
        ]
        header = ["setting", "range", "in all", "95% interval", "alone", "95% interval"]
        title = measure_words(measure) if len(result.measures) > 1 else ""
        found.append(Table(title, header, rows, numeric=range(2, 6)))
    method = (
        "Sobol indices, with every value in a range as likely as the next. 'In all' counts a setting's interplay with "
        f"others, so that column may pass 100%. {shares.REPEATS} designs of {result.points} points, "
        f"{f'{result.played:,} trials in all' if result.played else 'exact odds'}, seed {result.options.seed}."
    )
    notes = method_and_notes(method, *cut_short(result.cut_short), *result.sweep.notes)
    return Glance([*found, *notes], result.sweeps, result.ranges)


def _share_cells(value: float, low: float, high: float) -> Row:
    return [figure_cell(value, low, high, True, GRID_DECIMALS), interval(low, high, True)]


def _span(values: list[Any]) -> str:
    whole = type(values[0]) is int and len(values) > 2 and values == list(range(values[0], values[0] + len(values)))
    return f"{values[0]}..{values[-1]}" if whole else typed(values)
