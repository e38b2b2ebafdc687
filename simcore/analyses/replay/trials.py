"""One trial of a batch, played again in plain Python and told roll by roll."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.dice.narrating import NarratingDice
from simcore.engine.compile.definitions import is_built_in
from simcore.engine.declare.cells import most_stages
from simcore.engine.declare.fields import Choice
from simcore.engine.declare.house_dice import dice_of
from simcore.engine.declare.records import is_a
from simcore.engine.declare.sweep import Sweep
from simcore.engine.run.options import DEFAULT_TRIALS, Options, options
from simcore.engine.run.runner import Runner
from simcore.engine.stats.metrics import Measure, formulas_of, one_measure
from simcore.engine.stats.played import exact_where_due
from simcore.reporting.blocks import Block, Lead, Transcript, as_data
from simcore.reporting.name_text import is_in_a_report
from simcore.reporting.odds_text import assumptions
from simcore.support import progress
from simcore.support.notes import idle_in

TYPICAL_AMONG = 2_000
MOST_AT_ONCE = 200_000


@dataclass(frozen=True)
class Story:
    scenario: str
    rules: str
    seed: int
    trial: int | None
    """None if no trial met the conditions. Then `chosen_as` says so."""
    lines: list[str]
    metrics: dict[str, Any]
    sweeps: list[Sweep] = field(compare=False)
    chosen_as: str = field(compare=False)

    def blocks(self) -> list[Block]:
        if self.trial is None:
            return [Lead(self.chosen_as), *idle_in(self.sweeps[0].notes), *assumptions(self.sweeps)]
        return [Lead(f"{self.chosen_as}, roll by roll."), Transcript(str(self)), *assumptions(self.sweeps)]

    def __str__(self) -> str:
        idle = [note.text for note in idle_in(self.sweeps[0].notes)]
        if self.trial is None:
            return "\n".join([self.chosen_as, *idle])
        words = {name: ("yes" if v else "no") if isinstance(v, bool) else v for name, v in self.metrics.items()}
        fields, is_staged = self.sweeps[0].scenario.outcome.fields, most_stages(self.sweeps[0].cells) > 1
        result = ", ".join(
            f"{name.replace('_', ' ') if is_in_a_report() else name} {value}"
            for name, value in words.items()
            if is_staged or not fields[name].on_request
        )
        title = f"{self.scenario} under {self.rules}: trial {self.trial} of seed {self.seed}"
        chosen = [f"The best play found: {each or 'ordinary play'}" for each in self.sweeps[0].choices]
        return "\n".join([title, *idle, *chosen, "", *self.lines, "", f"Result: {result}."])

    __repr__ = __str__

    def as_data(self) -> dict[str, Any]:
        """The answer as JSON can hold it."""
        return {"blocks": as_data(self.blocks()), "trial": self.trial, "lines": self.lines, "metrics": self.metrics}


def narrate(sweep: Sweep, seed: int, trial: int, chosen_as: str = "A trial") -> Story:
    scenario, dice = sweep.scenario, NarratingDice(seed, trial, dice_of(sweep.cells[0]))
    if scenario.variant or not is_built_in(
        scenario.play
    ):  # Only the kernel has guards, against an endless loop for one.
        with Runner(scenario, sweep.cells, options()) as runner:
            runner.outcomes(0, trial, trial + 1, seed)
    out = scenario.trial(sweep.cells[0], dice)
    typed = {name: each.type(getattr(out, name)) for name, each in scenario.outcome.fields.items()}
    metrics = {name: str(value) if isinstance(value, Choice) else value for name, value in typed.items()}
    return Story(scenario.name, sweep.ruleset.name, seed, trial, dice.lines, metrics, [sweep], chosen_as)


def find_trial(sweep: Sweep, where: Sequence[Measure], typical: bool, options: Options) -> int | None:
    """The first trial that meets every condition or, if `typical`, the most ordinary of the first few that do."""
    trials: list[int] = []
    found = []
    with (
        Runner(sweep.scenario, sweep.cells, options, formulas_of(where)) as runner,
        progress.task("Searching", options.trials, "trials") as task,
    ):
        names, first = list(runner.lowest), 0
        while first < options.trials and len(trials) < (TYPICAL_AMONG if typical else 1):
            last = min(first + min(max(first, TYPICAL_AMONG), MOST_AT_ONCE), options.trials)
            values = runner.outcomes(0, first, last, options.seed)
            met = np.ones(len(values), bool)
            for condition in where:
                met &= condition.of(values[:, names.index(condition.metric)])
            trials += (first + np.flatnonzero(met)).tolist()
            found.append(values[met, : len(sweep.scenario.outcome.fields)])
            task.advance(last - first)
            first = last
    if not trials:
        return None
    return trials[_most_ordinary(sweep, np.concatenate(found))] if typical else trials[0]


def why_none(sweep: Sweep, where: Sequence[Measure], options: Options) -> str:
    """Where exact odds are cheap, they tell whether a longer search could find one."""
    wanted = " and ".join(each.name for each in where)
    together = one_measure(sweep.scenario.outcome, " and ".join(f"({each.name})" for each in where))
    with Runner(sweep.scenario, sweep.cells, options, formulas_of([together])) as runner:
        (is_exact,), played = exact_where_due(runner, replace(options, trials=DEFAULT_TRIALS))
    text = f"None of the first {options.trials:,} trials has {wanted}."
    if not is_exact:
        return f"{text} It happens less than once in {max(options.trials // 4, 1):,} trials, and perhaps never."
    (chance,) = played.estimate(together).value
    if not chance:
        return f"No trial can have {wanted}, however the dice fall."
    return f"{text} It happens about once in {1 / chance:,.0f}, so a search of more trials may find one."


def _most_ordinary(sweep: Sweep, values: NDArray[np.int64]) -> int:
    """The row nearest to the commonest value of each word or yes-or-no, and the median of each number."""
    distance = np.zeros(len(values))
    for column, metric in zip(values.T, sweep.scenario.outcome.fields.values(), strict=True):
        if metric.type is bool or is_a(metric.type, Choice):
            distance += 2 * (column != np.bincount(column).argmax())
        else:
            distance += np.abs(column - np.median(column)) / (column.std() or 1)
    return int(distance.argmin())
