"""A tuning in words: the fix, the others that would do, and each cell before and after."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from simcore.analyses.tune.goals import Case, Niche
from simcore.analyses.tune.knobs import Knob
from simcore.analyses.tune.tuning import CLOSE, MET, MISSED, Fix, PlayedCase, Tuning
from simcore.engine.declare.sweep import values_at
from simcore.engine.stats.metrics import Measure
from simcore.reporting import odds_text
from simcore.reporting.blocks import Block, Cell, Lead, Note, Prose, Table
from simcore.reporting.digits import GRID_DECIMALS, capital, figure_cell, joined, typed
from simcore.reporting.name_text import change_words, label_cell, label_of, measure_words
from simcore.reporting.screen import Glance
from simcore.support.notes import advising, method_and_notes
from simcore.support.plurals import counted

MOST_ROWS, ROWS_AT_A_GLANCE = 120, 20


def glance(result: Tuning, left_out: list[str], whole: bool) -> Glance:
    """It keeps its fixes and cells though they pass one screen, since asking for more would repeat the search."""
    most_rows = MOST_ROWS if whole else ROWS_AT_A_GLANCE
    found: list[Block] = [Lead(finding(result)), Prose(_standing(result)), *_fixes(result)]
    for before, after, other in zip(result.before, result.after, result.others, strict=True):
        found += [_niches(result, before, after, goal) for goal in after.case.goals if isinstance(goal, Niche)]
        found += [_cells(result, before, after, other, each, most_rows) for each in after.estimates.measures]
    found += method_and_notes(_method(result), *_caveats(result, left_out))
    for side in result.after if result.changes else ():
        found += odds_text.choices_found([side.sweep], "The best play found after the change")
    sweeps = [*result.sweeps, *(own.sweep for own in result.others if own)]
    if not whole:
        swept = {path for sweep in sweeps for path in sweep.axes if all(path not in each.fixed for each in sweeps)}
        return Glance(found, sweeps, swept, ["more cells"] if max(map(len, sweeps)) > most_rows else [])
    assumed = (block for sweep in sweeps for block in odds_text.assumptions([sweep], sweep.axes))
    found += odds_text.era_note(sweeps)
    found += [block for block in assumed if not (isinstance(block, Table) and block.kind == "rulings")]
    rulings = odds_text.rulings_table(sweeps)
    return Glance([*found, rulings] if rulings.rows else found)


def _from_and_to(knob: Knob, value: Any) -> tuple[str, str]:
    """A reading that is long to write has a short name."""
    names = knob.field.advice if isinstance(knob.field.advice, Mapping) and knob.field.role == "ruling" else {}
    return ("as ruled", names[value]) if value in names else (typed(knob.base), typed(value))


def changes_text(result: Tuning, fix: Fix) -> str:
    own = fix.changes.items()
    return joined([change_words(f"rules.{name}", *_from_and_to(result.knobs[name], value)) for name, value in own], 12)


def goal_text(result: Tuning) -> str:
    if result.cases[0].title:
        bands = sum(len(case.goals) for case in result.cases)
        return "the study's band" if bands == 1 else f"the study's {bands} bands"
    return joined([goal.text for goal in result.cases[0].goals], 4)


def headline(result: Tuning) -> str:
    fix = result.fixes[0]
    if fix.verdict == MISSED:
        return f"No fix was found for {goal_text(result)}."
    verb = "may just meet" if fix.verdict == CLOSE else "meet" if len(fix.changes) > 1 else "meets"
    if not fix.changes:
        return f"Unchanged, {result.base} {verb} the target, {goal_text(result)}."
    return f"{capital(counted(len(fix.changes), 'change'))} to {result.base} {verb} the target, {goal_text(result)}."


def finding(result: Tuning) -> str:
    fix, first = result.fixes[0], headline(result)
    if fix.verdict != MISSED:
        return f"{first} Change {changes_text(result, fix)}." if fix.changes else first
    if not fix.changes:
        return f"{first} Nothing tried is clearly nearer than {result.base}, which misses by {_miss(fix)}."
    return f"{first} The nearest misses by {_miss(fix)} at worst, and changes {changes_text(result, fix)}."


def about(result: Tuning, fix: Fix) -> str:
    ending = {MET: "", CLOSE: ", which it may just meet", MISSED: f", which it misses by {_miss(fix)}"}
    return f"{result.base}, tuned for {goal_text(result)}{ending[fix.verdict]}"


def _miss(fix: Fix) -> str:
    return f"{100 * fix.miss:.{1 if fix.miss >= 0.001 else 3}f}{' points' if fix.is_in_points else '%'}"


def _standing(result: Tuning) -> str:
    def met(sides: list[PlayedCase]) -> tuple[int, int]:
        asked = zip(sides, result.cases, strict=True)
        words = [word for side, case in asked for goal in case.goals for word in side.verdicts(goal) if word]
        return words.count(MET), len(words)

    (before, _), (after, every) = met(result.before), met(result.after)
    text = f"As they stand, the rules meet {before} of {counted(every, 'requirement')}"
    if result.start.verdict == MISSED:
        text += f", and miss by {_miss(result.start)} at worst"
    text += f". Changed, they meet {after}." if result.changes else "."
    if like := result.cases[0].like:
        allowed = f"{100 * result.cases[0].within:g}{' points' if like.measures[0].is_in_points else '%'}"
        gaps = [_gap(own[0], result.others[0], like.measures[0]) for own in (result.before, result.after)]
        text += f" The widest gap to {like.sweep.ruleset.name} in {like.measures[0].name} "
        text += f"goes from {gaps[0]} to {gaps[1]}" if result.changes else f"is {gaps[0]}"
        text += f"; a match allows {allowed}."
    if steady := list(dict.fromkeys(each.word or each.name for case in result.cases for each in case.steady)):
        text += f" A fix has to leave {joined(steady)} within {100 * result.cases[0].within:g} points of where "
        text += f"{'they are' if steady[1:] else 'it is'}."
    if result.is_drastic:
        text += " No modest change was enough, so this one is drastic: check that the game is still worth playing."
    return text


def _gap(side: PlayedCase, other: PlayedCase | None, measure: Measure) -> str:
    assert other
    gap = np.fmax.reduce(np.abs(side.odds([measure]).value - other.odds([measure]).value), axis=None, initial=0)
    return f"{100 * gap:.1f} points" if measure.is_in_points else f"{gap:.3g}"


def _fixes(result: Tuning) -> list[Block]:
    rows, meanings = [], {}
    for number, fix in enumerate(result.fixes, 1):
        verdict = f"misses by {_miss(fix)}" if fix.verdict == MISSED else fix.verdict
        for at, (name, value) in enumerate(fix.changes.items()):
            knob = result.knobs[name]
            rows.append(["" if at else str(number), name, *_from_and_to(knob, value), "" if at else verdict])
            meanings[knob.setting.removeprefix("rules.")] = knob.field.help
    title = "The nearest, with fewer and fewer changes" if result.fixes[0].verdict == MISSED else "The fixes"
    table = Table(title, ["fix", "change", "from", "to", "targets"], rows)
    return [table, Note(" ".join(f"{name}: {meaning}." for name, meaning in meanings.items()))] if rows else []


def _figures(side: PlayedCase, measure: Measure) -> list[Cell]:
    ends = zip(*(part[:, 0].tolist() for part in side.odds([measure])), strict=True)
    return [figure_cell(value, low, high, measure.is_probability, GRID_DECIMALS) for value, low, high in ends]


def title_of(case: Case, measure: Measure) -> str:
    return f"{case.title}: {measure.name}" if case.title else measure_words(measure)


def _cells(
    result: Tuning, before: PlayedCase, after: PlayedCase, other: PlayedCase | None, measure: Measure, most: int
) -> Table:
    axes, (low, high, verdicts) = before.estimates.dimensions, after.wanted(measure)
    columns: dict[str, Any] = {"before": _figures(before, measure), "after": _figures(after, measure)}
    columns = columns if result.changes else {measure.name: columns["before"]}
    if other and measure in other.estimates.measures:
        columns[f"under {other.sweep.ruleset.name}"] = _figures(other, measure)
    numeric = range(len(axes), len(axes) + len(columns))
    if any(verdicts):
        columns |= {"target": [_ends(measure, *own) for own in zip(low, high, strict=True)], "verdict": verdicts}
    cells = list(range(len(verdicts)))
    title = title_of(before.case, measure)
    if len(cells) > most:
        title += f" ({most} of {len(cells)} cells, misses first)"
        cells = sorted(sorted(cells, key=lambda at: (not verdicts[at], verdicts[at] == MET))[:most])
    rows = [[*map(label_cell, values_at(axes, at).values()), *(own[at] for own in columns.values())] for at in cells]
    return Table(title, [*map(label_of, axes), *columns], rows, numeric=numeric)


def _ends(measure: Measure, low: float, high: float) -> str:
    def end(value: float) -> str:
        return f"{round(100 * min(max(value, 0), 1), 2):.3g}%" if measure.is_probability else f"{round(value, 4):.4g}"

    if np.isinf(low):
        return "" if np.isinf(high) else f"at most {end(high)}"
    return f"at least {end(low)}" if np.isinf(high) else f"{end(low)} to {end(high)}"


def _niches(result: Tuning, before: PlayedCase, after: PlayedCase, niche: Niche) -> Table:
    sides = {"before": before, "after": after} if result.changes else {"its best showing": before}
    columns = [list(_lead_texts(side, niche)) for side in sides.values()]
    choices = map(label_of, before.case.sweep.axes[niche.setting])
    rows = [list(row) for row in zip(choices, *columns, after.verdicts(niche), strict=True)]
    return Table(f"Where each {niche.setting} does best against the others", [niche.setting, *sides, "niche"], rows)


def _lead_texts(side: PlayedCase, niche: Niche) -> Iterator[str]:
    for cell, measure, lead in side.best_leads(niche):
        place = values_at(side.estimates.dimensions, cell)
        where = ", ".join(f"{name}={label_of(value)}" for name, value in place.items() if name != niche.setting)
        size = f"{100 * abs(lead):.1f}{' points' if measure.is_in_points else '%'}"
        text = "the only choice" if lead == 1 else f"{'leads' if lead > 0 else 'trails'} by {size} in {measure.name}"
        yield "never allowed" if not np.isfinite(lead) else f"{text} at {where}" if where else text


def _method(result: Tuning) -> str:
    text = ""
    if result.tried:
        entries, most = counted(len(result.varied), "entry"), min(max(map(len, result.tried)), result.most_changes)
        text = f"The search played {counted(len(result.tried), 'ruleset')}, changing {entries}, up to {most} at once. "
        text += f"It does not try every set, so a {'smaller fix' if result.met else 'fix'} may exist. "
    trials = max(int(side.estimates.runs[0].trials.max()) for side in result.after)
    if not trials:
        return f"{text}The figures are exact."
    text += f"The figures come from {trials:,} trials a cell that the search never saw, seed {result.options.seed}."
    return f"{text} A target is met only if its whole interval is, allowing for all the cells."


def _caveats(result: Tuning, left_out: list[str]) -> list[Note | str]:
    lines: list[Note | str] = []
    if steady := next((each.word or each.name for case in result.cases for each in case.steady), ""):
        lines.append(advising("", f"To let {steady} move, add --free {steady}.", "method"))
    if result.fixes[0].verdict == CLOSE:
        lines.append("Too close to call: more trials may settle it.")
    elif not result.met:
        lines.append(
            advising("The targets are not met.", "Ease them, or allow more with --vary or --most-changes.", "warning")
        )
    if left_out:
        lines.append(f"Left out: {joined(left_out)}.")
    sides = [*result.after, *filter(None, result.others)]
    return [*lines, *dict.fromkeys(line for side in sides for line in odds_text.caveats(side.estimates))]
