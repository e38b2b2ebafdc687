"""Plays rival ways of playing on the same trials, and says what each gains over the first."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simcore.engine.declare.records import Settings
from simcore.engine.declare.scenario import Scenario
from simcore.engine.run.chunks import Reply
from simcore.engine.run.options import Options
from simcore.engine.run.runner import Chunk, Ints, Runner
from simcore.engine.stats.intervals import Floats
from simcore.engine.stats.metrics import Measure, formulas_of
from simcore.engine.stats.played import Played

EXACT_PATHS = 5_000


class Aim(NamedTuple):
    measure: Measure
    sign: int
    """1 for the most of it, and -1 for the least."""

    def __str__(self) -> str:
        return f"the {self.as_typed()}"

    def as_typed(self) -> str:
        return f"{'highest' if self.sign > 0 else 'lowest'} {self.measure.name}"


class Standing(NamedTuple):
    """For each rival; the first stands at 0."""

    gain: Floats
    error: Floats
    """One standard error."""
    scale: float
    """How much the aim varies from trial to trial, which is what a gain is large or small against."""


class Contest:
    """Rivals drop out between heats. Those that stay keep their trials, and add to them."""

    def __init__(self, scenario: Scenario, cells: Sequence[Settings], aim: Aim, options: Options) -> None:
        self._runner = Runner(scenario, cells, options, formulas_of([aim.measure]))
        self._aim, self._seed = aim, options.seed
        self.rivals = np.arange(len(cells))
        self._values = np.zeros((len(cells), 0), np.int64)
        self.played = 0

    def __enter__(self) -> "Contest":
        return self

    def __exit__(self, *failure: object) -> None:
        self._runner.__exit__(*failure)

    def exactly(self) -> Standing | None:
        """The standing with no trials at all, if that is cheap."""
        if not self._runner.scenario.enumerable:
            return None
        finished, histograms = self._runner.enumerate(EXACT_PATHS)
        if not finished.all():
            return None
        played = Played(self._runner.scenario, histograms, np.zeros(len(finished), np.int64))
        score = _worst_if_missing(self._aim.sign * played.estimate(self._aim.measure).value)
        return Standing(score - score[0], np.zeros(len(score)), 1e-6 * (float(np.abs(score).max()) or 1))

    def keep(self, chosen: Sequence[int] | Ints) -> None:
        """`chosen` are places in the last standing. The first always stays."""
        kept = np.union1d([0], chosen).astype(int)
        self.rivals, self._values = self.rivals[kept], self._values[kept]

    def play(self, trials: int) -> Standing:
        """Bring every rival up to so many trials."""
        runner, done = self._runner, self._values.shape[1]
        column, more = list(runner.lowest).index(self._aim.measure.metric), trials - done

        def add(total: Ints, chunk: Chunk, reply: Reply) -> None:
            start = self.rivals.searchsorted(chunk.cells[0]) * more + chunk.first[0] - done
            total[start : start + chunk.work] = reply.kept[column :: len(runner.lowest)]

        work = np.zeros(len(runner.cells), np.int64)
        work[self.rivals] = trials
        values = runner.in_chunks(
            work,
            runner.player(self._seed, keeps_trials=True, tallies=False),
            np.zeros(len(self.rivals) * more, np.int64),
            add,
            lambda: repr((runner.digest(self._seed), self._aim.measure.name)),
            after=done,
            keeps_trials=True,
        )
        self.played += len(values)
        by_rival = values.reshape(len(self.rivals), -1) + runner.lowest[self._aim.measure.metric]
        self._values = np.concatenate([self._values, by_rival], axis=1)
        scores = _worst_if_missing(self._aim.sign * _scores(self._aim.measure, self._values))
        gains = scores - scores[0]
        scale = float(scores[0].std()) or float(np.abs(gains).max()) or 1
        return Standing(gains.mean(axis=1), gains.std(axis=1) / trials**0.5, scale)


def _scores(measure: Measure, values: Ints) -> Floats:
    """A number for each rival and trial, whose average is the measure and whose spread gives its error."""
    scores = measure.of(values).astype(float)
    if measure.is_mean:
        return scores
    counted = values != measure.combined.formula.absent if measure.combined else np.ones(values.shape, bool)
    share = np.maximum(counted.mean(axis=1, keepdims=True), 1e-12)

    def mean(of: Floats) -> Floats:
        return (of * counted).mean(axis=1, keepdims=True) / share

    if measure.is_spread:
        squares = np.square(scores - mean(scores))
        deviation = np.maximum(np.sqrt(mean(squares)), 1e-12)
        scores = (deviation + squares / deviation) / 2
    return np.where(
        counted.any(axis=1, keepdims=True), mean(scores) + (scores - mean(scores)) * counted / share, np.nan
    )


def _worst_if_missing(score: Floats) -> Floats:
    """A way of playing that never meets the aim's condition is behind all that do."""
    known = score[~np.isnan(score)]
    return np.nan_to_num(score, nan=known.min() - np.abs(known).max() - 1 if known.size else 0)
