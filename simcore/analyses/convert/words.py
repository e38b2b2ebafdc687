"""A conversion table in words."""

from typing import Any

from simcore.analyses.convert.matching import FLAT, Matching
from simcore.engine.stats.verdicts import UNCLEAR
from simcore.reporting import odds_text
from simcore.reporting.blocks import Cell, Lead, Note, Row, Table
from simcore.reporting.digits import (
    GRID_DECIMALS,
    figure_cell,
    joined,
    settings_text,
    signed_cell,
    typed,
)
from simcore.reporting.name_text import label_cell, setting_name
from simcore.reporting.screen import Glance
from simcore.support.notes import method_and_notes

CLOSE = 0.05
_FLAT = f"on both sides they are within {100 * FLAT:g} points of 0% or 100%"


def match_text(row: dict[str, Any]) -> str:
    """The closest value, or all that the trials cannot tell from it."""
    if row["verdict"] == UNCLEAR:
        return UNCLEAR
    return str(row["match"]) if row["match_low"] == row["match_high"] else f"{row['match_low']}..{row['match_high']}"


def gap_text(result: Matching, row: dict[str, Any], most: int = 1) -> Cell:
    error = (row["difference_high"] - row["difference_low"]) / 2
    return signed_cell(row["difference"], error, result.ours.measures[0].is_probability, most)


def title(result: Matching) -> str:
    ours, theirs = result.sweeps
    text = f"The {theirs.ruleset.name} {setting_name(result.setting)} with the closest {result.measures[0].name}"
    return f"{text} to {ours.scenario.name} under {ours.ruleset.name}"


def finding(result: Matching) -> str:
    every: list[Any] = result.table.to_dict("records")
    rows = [row for row in every if row["verdict"] != UNCLEAR]
    setting = setting_name(result.setting)
    if not rows:
        return f"These odds cannot tell one {setting} from another: {_FLAT}."
    flat = f" In {len(every) - len(rows)} more the odds cannot tell one {setting} from another: {_FLAT}."
    return _matches(result, rows) + (flat if len(rows) < len(every) else "")


def _matches(result: Matching, rows: list[Any]) -> str:
    worst = max(rows, key=lambda row: abs(row["difference"]))
    chance = result.ours.measures[0].is_probability
    gap = gap_text(result, worst).text.lstrip("+-")
    gap += "" if not chance else " point" if gap == "1" else " points"
    about, surely = ("about ", "surely ") if result.played else ("", "")
    if len(result.table) == 1:
        return f"{title(result)} is {match_text(worst)}, which is {about}{gap} away."
    near = sum(max(-row["difference_low"], row["difference_high"]) <= CLOSE for row in rows)
    close = f"{near} of {len(rows)} matches are {surely}within {100 * CLOSE:g} points; " if chance else ""
    where = settings_text({path: worst[path] for path in result.ours.dimensions})
    return f"{title(result)}: {close}the loosest is {gap} away ({where})."


def glance(result: Matching) -> Glance:
    measure, rows = result.ours.measures[0], list[Row]()
    records: list[Any] = result.table.to_dict("records")
    for row in records:
        ours, theirs = (
            figure_cell(own["estimate"], own["low"], own["high"], measure.is_probability, GRID_DECIMALS)
            for own in (row, result.offer(row))
        )
        rows.append(
            [
                *(label_cell(row[path]) for path in result.ours.axes),
                ours,
                *(typed(row[f"match_{path}"]) for path in result.apart),
                Cell(match_text(row), row["match"] if row["match_low"] == row["match_high"] else None),
                theirs,
                gap_text(result, row),
            ]
        )
    header = [
        *result.ours.axes,
        result.sweeps[0].ruleset.name,
        *(f"modern {path}" for path in result.apart),
        result.setting,
        result.sweeps[1].ruleset.name,
        "difference",
    ]
    table = Table("", header, rows, numeric=range(len(result.ours.axes), len(header)))
    method = (
        f"Simulated: {result.played:,} trials in all, seed {result.ours.options.seed}." if result.played else "Exact."
    )
    method += " Differences between chances are in percentage points."
    if any(row["verdict"] != UNCLEAR and row["match_low"] != row["match_high"] for row in records):
        method += " A range is values that match equally well, as far as can be told."
    notes = method_and_notes(method, *caveats(result))
    varying = [*result.ours.axes, *result.theirs.axes]
    return Glance([Lead(finding(result)), table, *notes], result.sweeps, varying)


def caveats(result: Matching) -> list[Note | str]:
    sides = result.ours, result.theirs
    lines: list[Note | str] = [line for own in sides for line in odds_text.caveats(own)]
    lines += [line for own in sides for line in odds_text.imprecise(own)]
    values, table = result.theirs.axes[result.setting], result.table
    loose = (table["difference_low"] > CLOSE) | (table["difference_high"] < -CLOSE)
    at_ends = table[loose & (table["match_low"] == table["match_high"])]["match"].tolist()
    if ends := joined([str(end) for end in (min(values), max(values)) if end in at_ends]):
        lines.append(f"A loose match at {result.setting}={ends} is the end of the scale: nothing on it comes closer.")
    return lines
