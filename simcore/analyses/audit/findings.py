"""What an audit reports, and the situations that it searches."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from simcore.analyses.ladders import CLIFF, DEAD
from simcore.analyses.shop.trips import Errand
from simcore.engine.choose.best_play import BestPlay
from simcore.engine.choose.choices import Choices, named_values
from simcore.engine.choose.contest import Aim
from simcore.engine.declare.fields import Choice
from simcore.engine.declare.records import is_a, is_series
from simcore.engine.declare.sweep import Sweep, used_values
from simcore.engine.run.heats import Stream, heat
from simcore.engine.run.options import Options
from simcore.engine.stats.intervals import Estimate
from simcore.engine.stats.metrics import Measure, measures
from simcore.engine.stats.played import Played, worst_of

IMPOSSIBLE, CERTAIN, DOMINATED, BACKFIRE, IDLE = "near-impossible", "near-certain", "dominated", "backfire", "idle stat"
DOMINANT, MUST_BUY, NEVER_BOUGHT = "dominant", "must-buy", "never bought"
KINDS = IMPOSSIBLE, DOMINANT, MUST_BUY, DOMINATED, NEVER_BOUGHT, BACKFIRE, DEAD, IDLE, CLIFF, CERTAIN
QUICK_TRIALS = 1_000
SEARCH_TRIALS = 100_000
"""An audit searches many situations for best play. A finding names its choices, and holds for those."""
MOST_OPTIONS = 12
MOST_COMBINATIONS = 24
Situation = dict[str, Any]


@dataclass(frozen=True)
class Finding:
    kind: str
    sweep: Sweep
    setting: str
    """What is at fault; empty if it is the whole scenario."""
    values: list[Any]
    """The options that are dominated, the task, or the lower end of each step."""
    situation: Situation
    """Where the evidence comes from."""
    situations: int
    """How many situations it was judged in."""
    measure: Measure
    labels: list[Any]
    evidence: Estimate
    """The measure for each of `labels`."""
    at: int
    """The label that shows the fault best."""
    trials: int
    against: int | None = None
    """The label that `at` is compared with; `difference` is `at` less that."""
    difference: float = float("nan")
    error: float = float("nan")
    shown_in: int = 0
    """The situations in which a near-impossible task is under 1%, or a dominant choice is most of the gap."""
    best_help: tuple[Situation, Estimate] | None = None
    """For a task that is near-impossible, the one choice that helps most."""
    rival_plays: tuple[Choices, Choices] | None = None
    """For a dominant choice, best play without it and with it."""
    errand: Errand | None = None
    """For purchases, the trip to the shop that shows it."""


class Suspect(NamedTuple):
    """Something that a quick look turned up. `confirm` judges it on fresh trials, at a width in standard errors."""

    comparisons: int
    confirm: Callable[[float], Iterable[Finding]]


class Survey:
    """One scenario's presets and choices, read from its declaration. What the user set outright stays as it is."""

    def __init__(self, ordinary: Sweep, aim: Aim, plays_best: bool, thorough: Options) -> None:
        self.ordinary, self.aim, self.thorough = ordinary, aim, thorough
        self.quick = heat(thorough, Stream.AUDIT, trials=QUICK_TRIALS)
        self.player = cache(lambda: BestPlay(ordinary, aim, thorough, SEARCH_TRIALS))
        self.sweep = sweep = self.player() if plays_best else ordinary
        self.played = self.cells = 0
        self.cut_short = worst_of()
        outcome = sweep.scenario.outcome
        self.measures = measures(outcome, outcome.fields)
        self.judged = [measure for measure in self.measures if measure.sign]
        """The measures that say which way is better. The first is the headline."""
        # A row that the player picks, such as a tactic, is judged whole.
        picked = tuple(f"{path}." for path, field in sweep.fields.items() if field.chosen)
        fields = {path: field for path, field in sweep.fields.items() if not path.startswith(picked)}
        free = {path: field for path, field in fields.items() if not (path in sweep.fixed or path.startswith("rules."))}
        self.stats = [path for path, field in fields.items() if field.better and not field.chosen]
        self.theirs = {path for path in sweep.fields if path.partition(".")[0] in sweep.cells[0].other_side()}
        chosen = (path for path, field in free.items() if field.chosen and path not in self.theirs)
        self.choices = {path: options for path in chosen if len(options := self._options(path)) > 1}
        given = {path: field for path, field in free.items() if "." not in path and not field.chosen}
        self.presets = {
            path: self._options(path) for path, field in given.items() if field.table and not is_series(field.type)
        }
        self.tasks = {path: self._options(path) for path, field in given.items() if is_a(field.type, Choice)}
        """These are changed one at a time, while the presets are tried in every combination."""
        while len(self.presets) > 2 and math.prod(map(len, self.presets.values())) > MOST_COMBINATIONS:
            self.tasks.update([self.presets.popitem()])

    @property
    def searched(self) -> int:
        return self.player().searched if self.player.cache_info().currsize else 0

    def _options(self, path: str) -> list[Any]:
        field = self.sweep.fields[path]
        if field.type is not int:
            return named_values(field, self.sweep.ruleset)
        default = self.ordinary.values.get(path)
        middle = default if type(default) is int else field.low
        return sorted(sorted(range(field.low, field.high + 1), key=lambda value: abs(value - middle))[:MOST_OPTIONS])

    def every_preset(self, task: Situation | None = None) -> list[Situation]:
        combinations = (dict(zip(self.presets, values, strict=True)) for values in product(*self.presets.values()))
        return self.distinct((task or {}) | each for each in combinations)

    def one_at_a_time(self, axes: dict[str, list[Any]]) -> list[Situation]:
        return [{path: value} for path, values in axes.items() for value in values]

    def distinct(self, situations: Iterable[Situation]) -> list[Situation]:
        """Those that the rules allow and that differ in something that matters, less what does not matter."""
        seen: dict[str, Situation] = {}
        for situation in situations:
            if cell := self.ordinary.changed(situation):
                used = used_values(cell)
                seen.setdefault(repr(used), {path: value for path, value in situation.items() if path in used})
        return list(seen.values())

    def upgrade(self, path: str) -> int:
        """Which way a stat goes to help the protagonist: 1 or -1."""
        return 1 if (self.sweep.fields[path].better == "higher") != (path in self.theirs) else -1

    def offers(self, situation: Situation, path: str) -> bool:
        """Whether a choice matters there. A decker's does not, where no decker is named."""
        return path in used_values(self.ordinary.cell(situation))

    def count(self, played: Played) -> None:
        self.cells += len(played.trials)
        self.played += int(played.trials.sum())
        self.cut_short = worst_of(self.cut_short, played.cut_short())
