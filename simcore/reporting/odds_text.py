"""Odds as a sentence, tables shaped like the sweep, and the assumptions behind them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product
from typing import Any

import numpy as np

from simcore.both_eras.links import LinkedRun
from simcore.engine.declare.fields import Choice
from simcore.engine.declare.records import is_a
from simcore.engine.declare.sweep import Sweep, dotted, values_at
from simcore.engine.stats.estimates import Estimates, Grid
from simcore.engine.stats.intervals import Floats
from simcore.engine.stats.metrics import Measure, key_names, measures, one_measure
from simcore.engine.stats.played import Played, worst_of
from simcore.reporting import time_text
from simcore.reporting.blocks import Block, Cell, Note, Row, Table
from simcore.reporting.digits import (
    GRID_DECIMALS,
    NOT_APPLICABLE,
    capital,
    figure,
    figure_cell,
    first_sentence,
    interval,
    joined,
    settings_text,
    typed,
)
from simcore.reporting.ends_text import ends_table
from simcore.reporting.name_text import is_in_a_report, label_cell, label_of, measure_name, measure_words, setting_is
from simcore.reporting.setting_text import advice
from simcore.request.house_dice import is_house_die
from simcore.support.notes import advising, as_notes, method_and_notes

MOST_CELLS_SHOWN = 5_000
LIKELY = 0.1
UNTRACED = "success and not traced"
MOST_COLUMNS = 12
MOST_NOTES = 40


def key_measures(odds: Estimates) -> list[Measure]:
    """Those asked for, or else those that the scenario says matter most. A warning is always among them."""
    if odds.asked:
        return odds.measures
    matter = key_names(odds.scenario.outcome)
    first, *others = odds.measures
    return [first, *(each for each in others if each.name in matter or each.field.warning or each in odds.ends)]


def fewer_measures(odds: Estimates, shown: Sequence[Measure], fewest: int) -> Iterator[list[Measure]]:
    """Without ever more of those that nobody asked for, the last one first. Warnings stay."""
    kept = [*headline(odds), *odds.ends]
    spare = [each for each in reversed(shown) if not (each in kept or each.field.warning)]
    for cut in range(1, min(len(spare), len(shown) - fewest) + 1):
        yield [each for each in shown if each not in spare[:cut]]


def unshown(odds: Estimates, shown: Sequence[Measure]) -> list[str]:
    """The metrics that are missing from those `shown`, in whole or in part."""
    return list(dict.fromkeys(each.metric for each in odds.measures if each not in shown))


def others_note(odds: Estimates, whole: bool) -> list[Block]:
    """For a view of the headline alone."""
    others = unshown(odds, headline(odds))
    return [advising("", f"Other metrics to ask for: {joined(others, len(others) if whole else 5)}.")] if others else []


def headline(odds: Estimates) -> list[Measure]:
    """The measures for a view with little room: those asked for, or else the first metric's."""
    return [each for each in odds.measures if odds.asked or each.metric == odds.measures[0].metric]


def cell(measure: Measure, grid: Grid, at: tuple[Any, ...], most: int = 8) -> Cell:
    value, low, high, _ = (float(column[at]) for column in grid)
    return figure_cell(value, low, high, measure.is_probability, most)


def place(names: dict[str, list[Any]], at: tuple[Any, ...]) -> str:
    return ", ".join(setting_is(name, values[i]) for (name, values), i in zip(names.items(), at, strict=True))


def subject(odds: Estimates, what: str) -> str:
    """What a chart shows, and of which scenario and rules."""
    rules = joined([label_of(sweep.ruleset.name) for sweep in odds.sweeps])
    return f"{capital(what)} ({odds.scenario.name}; {rules} rules)"


def finding(odds: Estimates, measure: Measure | None = None) -> str:
    measure = measure or odds.measures[0]
    return f"{_odds_of(odds, measure).removesuffix('.')}{drawback(odds.runs, measure)}."


def drawback(runs: Sequence[Played], measure: Measure) -> str:
    """To end a sentence on how often the job is done."""
    outcome = runs[0].scenario.outcome
    if not outcome.drawback or measure.name != "success":
        return ""
    if all(UNTRACED in run.histograms.names for run in runs):
        return _untraced(runs)
    name, phrase = outcome.drawback
    each = [
        run.estimate(one_measure(run.scenario.outcome, name)).value for run in runs if run.scenario.outcome.drawback
    ]
    chances = np.concatenate(each)
    if chances.max() < LIKELY:
        return ""
    least, most = ("over 99%" if share > 0.99 else f"{share:.0%}" for share in (chances.min(), chances.max()))
    return f"; {phrase} in {most if least == most else f'up to {chances.max():.0%}'} of runs"


def _untraced(runs: Sequence[Played]) -> str:
    """Where that was counted, as it is for a report."""
    each = [run.estimate(one_measure(run.scenario.outcome, UNTRACED)) for run in runs]
    value, low, high = (np.concatenate(part) for part in zip(*each, strict=True))
    ends = (figure(value[at], low[at], high[at], True, GRID_DECIMALS) for at in (value.argmin(), value.argmax()))
    return f"; they do so untraced {' to '.join(dict.fromkeys(ends))} of the time"


def _odds_of(odds: Estimates, measure: Measure) -> str:
    grid, label = odds.grid(measure), capital(measure.label)
    if odds.dimensions or not measure.is_clause:
        label += ":"
    unit = " of the time" if measure.is_probability else "" if measure.quantile or measure.is_spread else " on average"
    if all(run.sweep.choices for run in odds.runs):
        label = f"With the best play found, {label[:1].lower() if label[1:2].islower() else label[:1]}{label[1:]}"
    if np.isnan(grid.estimate).all():
        return f"{label} no trial met the condition."
    if odds.dimensions:
        least, most = (
            np.unravel_index(pick(grid.estimate), grid.estimate.shape) for pick in (np.nanargmin, np.nanargmax)
        )
        if grid.estimate[least] == grid.estimate[most]:
            seen = " in the trials played" if grid.trials.any() else ""
            return f"{label} {cell(measure, grid, least)}{unit}, throughout{seen}."
        low, high = (f"{cell(measure, grid, at, GRID_DECIMALS)} ({place(odds.dimensions, at)})" for at in (least, most))
        return f"{label} from {low} to {high}{'' if measure.is_probability else unit}."
    value, trials = grid.estimate.item(), grid.trials.item()
    if not trials:
        return f"{label} {cell(measure, grid, ())}{unit} (exact)."
    sure = f"95% interval: {interval(grid.low.item(), grid.high.item(), measure.is_probability)}"
    if measure.is_probability and value in (0, 1) and not measure.is_conditional:
        return f"{label} in {'all' if value else 'none'} of {trials:,} trials ({sure})."
    if np.isinf(grid.high) and len(odds.runs[0].bars(measure.metric).values) == 1:
        return f"{label} {cell(measure, grid, ())} in all of {trials:,} trials ({sure})."
    return f"{label} {cell(measure, grid, ())}{unit} ({sure})."


def tables(odds: Estimates, shown: Sequence[Measure]) -> list[Block]:
    if not odds.dimensions:
        return [_one_answer(odds, shown), *where_runs_end(odds)]
    if odds.grid(odds.measures[0]).estimate.size > MOST_CELLS_SHOWN:
        return [
            advising(f"Over {MOST_CELLS_SHOWN:,} cells are too many to show.", "Use --format csv, or result.table.")
        ]
    if len(odds.dimensions) == 1:
        return [_one_sweep(odds, shown)]
    if odds.asked and are_shares(odds.measures):
        return [_shares(odds)]
    return [
        table for each in shown for table in grids(measure_words(each), odds.dimensions, _marked(each, odds.grid(each)))
    ]


def are_shares(wanted: Sequence[Measure]) -> bool:
    """Whether these are all the words of one metric, and so add up to 100%."""
    kind = wanted[0].field.type
    return is_a(kind, Choice) and [each.name for each in wanted] == [f"{wanted[0].metric}={word}" for word in kind]


def _shares(odds: Estimates) -> Table:
    """A row for each cell, in place of a grid for each word."""
    field, names = odds.measures[0].field, list(odds.dimensions)
    columns = [_marked(measure, odds.grid(measure)).ravel() for measure in odds.measures]
    places = product(*odds.dimensions.values())
    rows = [[*map(label_cell, place), *words] for place, *words in zip(places, *columns, strict=True)]
    header = [*map(label_of, names), *map(label_of, field.type)]
    return Table(capital(field.help), header, rows, numeric=range(len(names), len(header)))


def _one_answer(odds: Estimates, shown: Sequence[Measure]) -> Table:
    rows: list[Row] = []
    for measure in (each for each in shown if each not in odds.ends):
        grid = odds.grid(measure)
        sure = interval(grid.low.item(), grid.high.item(), measure.is_probability) if grid.trials else "exact"
        rows.append(
            [
                measure_name(measure),
                cell(measure, grid, ()),
                sure,
                "" if measure.label == measure.name and measure.combined else measure.label,
            ]
        )
    return Table("", ["metric", "estimate", "95% interval", "meaning"], rows, numeric=(1, 2))


def where_runs_end(odds: Estimates, most: int | None = None) -> list[Table]:
    """On the `most` hosts where most of them do, or else on all."""
    if not (odds.ends and isinstance(run := odds.sweeps[0].cells[0], LinkedRun)):
        return []
    shares = {end.name: cell(end, odds.grid(end), ()) for end in odds.ends}
    more = {
        f"{heat} on leaving": [time_text.figure(odds, f"host{at + 1}_{heat}") for at in range(len(run.hosts()))]
        for heat in (time_text.heat_of(odds) if odds.details else ())
    }
    return [ends_table(run.hosts(), shares, most, more)]


def _marked(measure: Measure, grid: Grid) -> Any:
    """Every cell in words. Where methods are mixed, a star marks the exact ones."""
    words = np.empty(grid.estimate.shape, object)
    mixed = grid.trials.any()
    for at in np.ndindex(words.shape):
        own = cell(measure, grid, at, GRID_DECIMALS)
        words[at] = replace(own, text=f"{own}*") if mixed and not grid.trials[at] and own.value is not None else own
    return words


def matrix(title: str, corner: str, rows: list[Any], columns: list[Any], words: Any) -> Table:
    body = [[label_cell(row), *line] for row, line in zip(rows, words, strict=True)]
    return Table(title, [corner, *map(label_of, columns)], body, numeric=range(1, len(columns) + 1))


def _one_sweep(odds: Estimates, shown: Sequence[Measure]) -> Table:
    ((name, values),) = odds.dimensions.items()
    words = np.array([_marked(measure, odds.grid(measure)) for measure in shown])
    metrics = [measure_name(measure) for measure in shown]
    if len(metrics) > max(len(values), 6):
        return matrix("", f"metric \\ {name}", metrics, values, words)
    return matrix("", label_of(name), values, metrics, words.T)


def grids(title: str, dimensions: dict[str, list[Any]], words: Any) -> list[Table]:
    """The last two dimensions as a grid, for each combination of the others."""
    *outer, down, across = dimensions.items()
    if len(across[1]) > max(MOST_COLUMNS, len(down[1])):
        down, across, words = across, down, words.swapaxes(-1, -2)
    return [
        matrix(
            title + (f" ({place(dict(outer), at)})" if outer else ""),
            f"{label_of(down[0])} \\ {label_of(across[0])}",
            down[1],
            across[1],
            words[at],
        )
        for at in product(*(range(len(values)) for _, values in outer))
    ]


def notes(odds: Estimates, shown: Sequence[Measure]) -> list[Block]:
    shown = [each for each in shown if each not in odds.ends]
    failing = mostly_failing(odds.runs, shown)
    return [*method_and_notes(_method(odds), *failing, *open_ends(odds, shown), *imprecise(odds), *caveats(odds))]


def mostly_failing(runs: Sequence[Played], shown: Sequence[Measure], cells: Any = slice(None)) -> list[Note]:
    """A trial that fails often stops early, so a cost such as time looks lower than it is for those who succeed."""
    fields = [run.scenario.outcome.fields.get("success") for run in runs]
    costs = [each for each in shown if not (each.is_in_points or each.is_conditional) and each.sign <= 0]
    costs = [each for each in costs if any(_varies(run, each.metric) for run in runs)]
    if not (costs and all(field and field.type is bool for field in fields)):
        return []
    wins = np.concatenate([run.estimate(measures(run.scenario.outcome, ["success"])[0]).value[cells] for run in runs])
    if not (failing := wins < 0.5).any():
        return []
    where = _cells(failing) if len(wins) > 1 else " (99% or more)" if wins[0] < 0.01 else f" ({1 - wins[0]:.0%})"
    names = joined([f"“{own}”" if (own := label_of(each.name)) != each.name else own for each in costs], 4)
    return [advising(f"Most trials fail{where}, and failures count in {names}.", f'Try "{costs[0].name} if success".')]


def _varies(run: Played, metric: str) -> bool:
    """Within some cell."""
    return len(run.bars(metric).values) > len(run.trials)


def open_ends(odds: Estimates, shown: Sequence[Measure]) -> list[Note]:
    highs = {each.name: np.isinf(odds.grid(each).high) for each in shown if not each.is_probability}
    names = [name + _cells(own) for name, own in highs.items() if own.any()]
    text = f"No upper bound for {joined(names)}: too few trials varied to rule out rare larger values."
    return [Note(text, "method")] if names else []


def open_note(errors: Floats) -> list[Note]:
    text = "An interval is open where too few trials varied to rule out rare larger values."
    return [Note(text, "method")] if np.isinf(errors).any() else []


def _cells(chosen: Any) -> str:
    return "" if chosen.all() else f" (in {chosen.sum():,} of {chosen.size:,} cells)"


def imprecise(odds: Estimates) -> list[str]:
    """The averages that are not known as closely as was asked."""
    precision, missed = odds.options.precision, {}
    for each in odds.measures if precision else ():
        value, low, high, trials = odds.grid(each)
        loose = (trials > 0) & ((high - low) / 2 > (precision or 0) * np.abs(value))
        if loose.any() and not (each.is_probability or each.quantile):
            missed[each.name + _cells(loose)] = each.incidental
    text = f"Not known to ±{100 * (precision or 0):g}%: {joined(list(missed))}."
    if any(missed.values()):
        text += " A rare average gets all the trials that it takes only if you name it as a metric."
    return [f"{text} No number of trials is enough for one that is 0 or never varies."] if missed else []


def era_note(sweeps: Sequence[Sweep], whole: bool = True) -> list[Block]:
    """How like is matched with like, if the rulesets are of different eras."""
    if len({sweep.ruleset.era for sweep in sweeps}) <= 1:
        return []
    presets = [
        path
        for path, field in sweeps[0].fields.items()
        if field.table and field.role == "setting" and all(path in s.fields for s in sweeps)
    ]
    text = "Across eras only the shared metrics are shown."
    if presets:
        text += f" Presets ({joined(presets)}) are matched by their place in each game's own scale, never by raw dice."
    if whole or any(path not in presets for sweep in sweeps for path in (*sweep.fixed, *sweep.swept)):
        text += " A number given outright is read in each era's own terms, by those eras that have it."
    elif presets:
        text = "Across eras, presets are matched by their place in each game's own scale."
    return [Note(text, "assumption")]


def caveats(odds: Estimates) -> list[Note]:
    """Trials cut short, and why cells are not applicable."""
    lines: list[Note | str] = []
    lines += cut_short(worst_of(*(run.cut_short() for run in odds.runs)))
    lines += [
        f"{each.name} is {NOT_APPLICABLE} where no trial met its condition."
        for each in odds.measures
        if each.is_conditional
        and each not in odds.ends
        and any(np.isnan(run.estimate(each).value).any() for run in odds.runs)
    ]
    said = list(dict.fromkeys(note for run in odds.runs for note in run.sweep.notes))
    lines += said[:MOST_NOTES]
    if len(said) > MOST_NOTES:
        lines.append(f"And {len(said) - MOST_NOTES:,} more such notes. Ask about fewer cases to see them.")
    reasons = dict.fromkeys(why_not(reason) for run in odds.runs for reason in run.sweep.impossible.values())
    return as_notes([*lines, *islice(reasons, 6)])


def why_not(refusal: str) -> str:
    """Of a cell that the rules forbid. In a sweep there is nothing to mend, so what follows the reason is left out."""
    return f"{NOT_APPLICABLE}: {first_sentence(refusal).removesuffix('.')}."


def cut_short(shares: dict[str, float]) -> list[str]:
    percent = partial(np.format_float_positional, precision=2, fractional=False, trim="-")
    return [
        f"{capital(label)} in up to {percent(100 * share)}% of trials. Those trials are counted as they stood."
        for label, share in shares.items()
    ]


def _method(odds: Estimates) -> str:
    trials = np.concatenate([run.trials for run in odds.runs])
    if not trials.any():
        return "Exact: every way that the dice can fall is counted."
    least, most = trials[trials > 0].min(), trials.max()
    text = f"Simulated: {least:,}{f' to {most:,}' if most > least else ''} trials"
    text += f"{' a cell' if odds.dimensions else ''}, seed {odds.options.seed}."
    grids = [odds.grid(each) for each in odds.measures if each.is_probability and not each.is_conditional]
    if odds.dimensions and grids:
        error = max(np.nanmax(np.maximum(grid.high - grid.estimate, grid.estimate - grid.low)) for grid in grids)
        text += f" Percentages are within ±{100 * error:.2g} points, at 95% confidence."
    return text + ("" if trials.all() else " Cells marked * are exact.")


def assumptions(sweeps: Sequence[Sweep], varying: Collection[str] = ()) -> list[Block]:
    """The settings that were not swept, any of the sources' numbers that were changed, and the rulings."""
    blocks: list[Block] = []
    for sweep in sweeps:
        shown = settings_text({path: sweep.values[path] for path in stated(sweep, varying)})
        blocks.append(Note(settings_line(sweep.scenario.name, sweep.ruleset.name, shown), "settings"))
    table = rulings_table(sweeps)
    return [*choices_found(sweeps), *blocks, *([table] if table.rows else [])]


def stated(sweep: Sweep, varying: Collection[str]) -> list[str]:
    return [
        path
        for path in sweep.values
        if path not in varying
        and ("." not in path or path in sweep.fixed or path in sweep.swept or is_house_die(sweep, path))
    ]


def settings_line(scenario: str, rules: str, settings: str) -> str:
    return f"{scenario} under {rules}{': ' if settings else ''}{settings}."


def choices_found(sweeps: Sequence[Sweep], title: str = "The best play found") -> list[Block]:
    rows = [
        [
            *([label_of(sweep.ruleset.name)] if len(sweeps) > 1 else []),
            *map(label_of, values_at(sweep.axes, position).values()),
            _play_words(sweep, choices),
        ]
        for sweep in sweeps
        for position, choices in zip(sweep.positions.tolist(), sweep.choices, strict=False)
    ]
    if len(rows) <= 1:
        return [Note(f"{title}: {row[-1].removesuffix('.')}.", "method") for row in rows]
    header = [*(["rules"] if len(sweeps) > 1 else []), *sweeps[0].axes, "choices"]
    return [Table(title, list(map(label_of, header)), rows[:MOST_CELLS_SHOWN], aside=True, kind="choices")]


def _play_words(sweep: Sweep, choices: Mapping[str, Any]) -> str:
    """As settings to type, except for a report's reader."""
    sentences = (advice(sweep.fields[path], value) for path, value in choices.items())
    return (" ".join(sentences) if is_in_a_report() else str(choices)) or "ordinary play"


def rulings_table(sweeps: Sequence[Sweep], overridden: bool = True) -> Table:
    """Without `overridden`, a ruling that a sweep sets for itself stands as its ruleset has it."""
    rulings: dict[str, dict[str, str]] = {}
    meanings = {}
    for sweep in sweeps:
        for path, value in sweep.values.items():
            field = sweep.fields[path]
            if field.role == "ruling":
                name = path.removeprefix("rules.")
                if not overridden and path in sweep.fixed | sweep.swept:
                    value = dict(dotted(sweep.ruleset.values)).get(name, value)
                rulings.setdefault(name, {})[sweep.ruleset.name] = typed(value)
                meanings[name] = field.help + (" (an assumption)" if field.assumed else "")
    names = list(dict.fromkeys(sweep.ruleset.name for sweep in sweeps))
    rows = [[name, *(values.get(rules, "") for rules in names), meanings[name]] for name, values in rulings.items()]
    return Table("Rulings that this depends on", ["ruling", *names, "meaning"], rows, aside=True, kind="rulings")
