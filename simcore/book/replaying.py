"""Plays the cells that a claim quotes again, under other readings of the rulings that they rest on."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from simcore.analyses.sensitivity import readings
from simcore.engine.choose.best_play import CLEAR_GAIN, CLEARLY, SEARCH_TRIALS, BestPlay, ordinary_of
from simcore.engine.choose.choices import Choices, Menu
from simcore.engine.choose.racing import Effort, Racing
from simcore.engine.choose.search import PlaySearch
from simcore.engine.declare.records import Settings
from simcore.engine.declare.sweep import Sweep, values_at
from simcore.engine.run.options import Options
from simcore.engine.stats.intervals import Floats
from simcore.engine.stats.metrics import Measure
from simcore.engine.stats.pairing import Paired, pair_groups
from simcore.support.errors import BadInput

_EFFORT = Effort(SEARCH_TRIALS // 10, CLEARLY, CLEAR_GAIN, detours=0)
NEW_CHOICE_ROUNDS, NEW_CHOICE_TRIALS = 3, 15_000


class OtherReading(NamedTuple):
    era: str
    path: str
    value: Any


class Replayed(NamedTuple):
    """Where a cell's trials under a reading are, beside the same trials under the usual one."""

    paired: Paired
    column: int
    group: int


@dataclass(eq=False)
class QuotedCell:
    """One cell of a section's sweep, and all that has been played of it since."""

    sweep: Sweep
    index: int
    options: Options
    trials: int
    """Those that its section played; 0 if it is exact."""
    searched: set[OtherReading] = field(default_factory=set)
    _offered: set[OtherReading] = field(default_factory=set)
    _plays: dict[OtherReading, Choices] = field(default_factory=dict)
    _variants: dict[OtherReading, Settings | None] = field(default_factory=dict)
    _replayed: dict[tuple[OtherReading, Measure], tuple[int, Replayed]] = field(default_factory=dict)

    @cached_property
    def usual(self) -> Settings:
        return self.sweep.cells[self.index]

    @property
    def is_best_play(self) -> bool:
        return isinstance(self.sweep, BestPlay)

    @property
    def _ordinary(self) -> Sweep:
        return ordinary_of(self.sweep)

    @cached_property
    def _situation(self) -> dict[str, Any]:
        return values_at(self.sweep.swept, int(self.sweep.positions[self.index]))

    @property
    def _play(self) -> Choices:
        return Choices(self.sweep.choices[self.index] if self.is_best_play else {})

    @cached_property
    def rulings(self) -> dict[str, readings.OtherValues]:
        alone = copy(self._ordinary)
        alone.cells = [self.usual]
        return readings.of_rulings(alone)

    def is_touched_by(self, reading: OtherReading) -> bool:
        own = self.rulings.get(reading.path)
        return reading.era == self.sweep.ruleset.era and own is not None and own.base != reading.value

    def is_forbidden_by(self, reading: OtherReading) -> bool:
        return self.is_touched_by(reading) and self.variant(reading) is None

    def variant(self, reading: OtherReading) -> Settings | None:
        """None if the reading forbids the cell. Its player plays as before, as far as the reading lets them."""
        if reading not in self._variants:
            play, cell = self._play, self._with(reading, self._play)
            if cell is None and play and self._with(reading, {}):
                cell = self._with(reading, play := self._menu(reading).allowed(play))
            self._plays[reading], self._variants[reading] = play, cell
        return self._variants[reading]

    def _with(self, reading: OtherReading, play: Mapping[str, Any]) -> Settings | None:
        try:
            return self._ordinary.cell({**self._situation, reading.path: reading.value, **play})
        except BadInput:
            return None

    def _menu(self, reading: OtherReading) -> Menu:
        return Menu(self._ordinary, {**self._situation, reading.path: reading.value})

    @cached_property
    def _usual_changes(self) -> set[Choices]:
        menu = Menu(self._ordinary, self._situation)
        return {
            self._play.change_to(each) for each in chain(*menu.alternatives(self._play).values()) if menu.cell(each)
        }

    def try_new_choices(self, reading: OtherReading) -> int:
        """Its player takes up what the reading newly offers, if that is clearly better. Returns the trials taken."""
        if not isinstance(self.sweep, BestPlay) or type(reading.value) is int or reading in self._offered:
            return 0
        self._offered.add(reading)
        if not (self.is_touched_by(reading) and self.variant(reading)):
            return 0
        menu, play = self._menu(reading), self._plays[reading]
        racing = Racing(self._ordinary, menu.situation, self.sweep.aim, _EFFORT, self.options)
        for _ in range(NEW_CHOICE_ROUNDS):
            rivals = chain(*menu.alternatives(play).values())
            new = [each for each in rivals if play.change_to(each) not in self._usual_changes and menu.cell(each)]
            if not (new and (winners := racing.race(play, new, NEW_CHOICE_TRIALS))):
                break
            play = winners[0].choices
        self._take_up(reading, play)
        return racing.played

    def search(self, reading: OtherReading) -> int:
        """Its player looks briefly for any clearly better way to play under a reading. Returns the trials taken."""
        assert isinstance(self.sweep, BestPlay)
        self.searched.add(reading)
        search = PlaySearch(self._ordinary, self._menu(reading).situation, self.sweep.aim, _EFFORT, self.options)
        self._take_up(reading, search.best(self._plays[reading], (self, reading)))
        return search.played

    def _take_up(self, reading: OtherReading, play: Choices) -> None:
        if play != self._plays[reading]:
            self._plays[reading], self._variants[reading] = play, self._with(reading, play)
            self._replayed = {own: each for own, each in self._replayed.items() if own[0] != reading}

    def within(self, trials: int) -> int:
        """The trials that it plays in a round of so many. One that was exact is worked out as its section was."""
        return min(trials, self.trials) if self.trials else self.options.trials

    def lacks(self, reading: OtherReading, measure: Measure, trials: int) -> bool:
        if not self.is_touched_by(reading) or self.variant(reading) is None:
            return False
        return self._replayed.get((reading, measure), (0,))[0] < self.within(trials)

    def keep(self, reading: OtherReading, measure: Measure, trials: int, replayed: Replayed) -> None:
        self._replayed[reading, measure] = trials, replayed

    def replayed(self, reading: OtherReading, measure: Measure) -> Replayed | None:
        return self._replayed.get((reading, measure), (0, None))[1]


Wanted = Mapping[QuotedCell, Sequence[Measure]]


def replay(wanted: Wanted, others: Iterable[OtherReading], trials: int) -> int:
    """Brings each cell up to so many trials under each reading that touches it. Returns the trials taken."""
    others, total = list(others), 0
    batches: dict[tuple[Any, ...], dict[QuotedCell, list[OtherReading]]] = {}
    for cell, measures in wanted.items():
        if own := [each for each in others if any(cell.lacks(each, measure, trials) for measure in measures)]:
            batches.setdefault((id(cell.sweep), cell.within(trials), bool(cell.trials), *measures), {})[cell] = own
    for batch in batches.values():
        first, width = next(iter(batch)), max(map(len, batch.values()))
        measures, count = wanted[first], first.within(trials)
        groups = [[cell.usual, *map(cell.variant, own), *[None] * (width - len(own))] for cell, own in batch.items()]
        options = replace(first.options, trials=count, precision=None, method="simulate" if first.trials else "auto")
        paired = pair_groups(first.sweep.scenario, groups, [(0, 1 + n) for n in range(width)], measures, options)
        total += paired.total
        for group, (cell, own) in enumerate(batch.items()):
            for column, reading in enumerate(own, 1):
                for measure in measures:
                    cell.keep(reading, measure, count, Replayed(paired, column, group))
    return total


class Intervals:
    """Reads replayed cells, and works out each batch's intervals only once."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, float], tuple[Paired, Floats, Floats]] = {}

    def of(self, replayed: Replayed, measure: Measure, z: float) -> tuple[Floats, Floats]:
        """Its value, low and high; and the same for its shift from the usual reading."""
        paired, column, group = replayed
        if (id(paired), z) not in self._known:
            self._known[id(paired), z] = paired, np.array(paired.estimates_at(z)), paired.error(z)
        _, estimates, errors = self._known[id(paired), z]
        at = list(paired.measures).index(measure)
        shift, error = paired.difference[column - 1, group, at], errors[column - 1, group, at]
        return estimates[:, column, group, at], np.array([shift, shift - error, shift + error])
