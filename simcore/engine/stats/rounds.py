"""Plays all the cells of a question in growing rounds, so that its observer soon has a figure for each."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

from simcore.engine.declare.sweep import Sweep
from simcore.engine.run.options import Options
from simcore.engine.run.runner import BLOCK, Runner
from simcore.engine.stats.estimates import Estimates
from simcore.engine.stats.metrics import Measure, formulas_of
from simcore.engine.stats.played import PlayedSweep, affordable, exact_where_due, play_on, trials_due
from simcore.support import progress

GROWTH = 4
"""So each round halves the error."""
WORTH_A_ROUND = 1024 * BLOCK


def round_ends(trials: int) -> Iterator[int]:
    """The trials that a cell has after each round. Rounds cost a little, so they are few unless they are watched."""
    end = BLOCK if progress.wants_figures() else WORTH_A_ROUND
    while end < trials:
        yield end
        end *= GROWTH
    yield trials


def show_so_far(answer: Callable[[], Estimates]) -> None:
    """Gives the observer the rows that the answer would have if it stopped here."""

    def figures() -> dict[str, Any]:
        so_far = answer()
        return {"scenario": so_far.scenario.name, "rows": so_far.rows.records()}

    progress.show_figures(figures)


def run_in_rounds(
    sweeps: Sequence[Sweep],
    measures: Sequence[Measure],
    options: Options,
    answer: Callable[[list[PlayedSweep]], Estimates],
) -> list[PlayedSweep]:
    with ExitStack() as stack:
        runners, runs, due = [], [], []
        for sweep in sweeps:
            runners.append(stack.enter_context(Runner(sweep.scenario, sweep.cells, options, formulas_of(measures))))
            exact, played = exact_where_due(runners[-1], options)
            runs.append(played.of(sweep))
            due.append(affordable(trials_due(runners[-1], ~exact, measures, options)))
        with progress.task(sweeps[0].scenario.name, int(np.concatenate(due).sum()), "trials") as task:
            for end in round_ends(int(np.concatenate(due).max())):
                runs = [
                    play_on(runner, run, np.minimum(trials, end), options.seed).of(run.sweep)
                    for runner, run, trials in zip(runners, runs, due, strict=True)
                ]
                task.best = _in_brief(runs, measures[0]) if end >= WORTH_A_ROUND else ""
                show_so_far(partial(answer, runs))
    return runs


def _in_brief(runs: Sequence[PlayedSweep], measure: Measure) -> str:
    values = np.concatenate([run.estimate(measure).value for run in runs])
    ends = (format(each.reduce(values), ".1%" if measure.is_probability else ",.2f") for each in (np.fmin, np.fmax))
    return f"{measure.name} {' to '.join(dict.fromkeys(ends))}"
