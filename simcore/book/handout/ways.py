"""Finds a change to a host that makes the run easier, and one that makes it harder."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from simcore.both_eras.eras import hosts_of
from simcore.engine.declare.links import link_name
from simcore.engine.declare.records import Settings
from simcore.engine.declare.sweep import Sweep
from simcore.engine.run.options import Options
from simcore.engine.stats.intervals import Floats, z_for
from simcore.engine.stats.metrics import Measure
from simcore.engine.stats.pairing import pair_groups

SEARCH_TRIALS = 10_000
WANTED = 0.15
"""A change that players would feel, and that leaves it the same adventure."""
LEAST = 0.02
EASIER, HARDER = 1, -1


class Way(NamedTuple):
    place: int
    words: str
    cell: Settings


def find(sweep: Sweep, places: Sequence[int], goals: Sequence[Measure], options: Options) -> dict[int, Way]:
    """By direction. A later goal decides where the first cannot move, as when nearly every run succeeds."""
    ways = list(every_way(sweep, places))
    if not ways:
        return {}
    cells, contrasts = [sweep.cells[0], *(way.cell for way in ways)], [(0, 1 + at) for at in range(len(ways))]
    few = replace(options, trials=min(options.trials, SEARCH_TRIALS), trials_given=True, precision=None)
    paired = pair_groups(sweep.scenario, [cells], contrasts, goals, few)
    change, margin = paired.difference[:, 0], paired.error(z_for(len(ways)))[:, 0]
    now = paired.estimates.value[0, 0]
    chosen = {EASIER: _nearest(change, margin, 1 - now), HARDER: _nearest(-change, margin, now)}
    return {direction: ways[at] for direction, at in chosen.items() if at is not None}


def _nearest(gain: Floats, margin: Floats, room: Floats) -> int | None:
    """Gains are indexed [way, goal]. A way that clearly works against any goal is no use."""
    is_sound = (gain >= -margin).all(axis=1)
    for goal in range(gain.shape[1]):
        if (clear := is_sound & (gain[:, goal] > np.maximum(margin[:, goal], LEAST))).any():
            return int(np.argmin(np.where(clear, np.abs(gain[:, goal] - min(WANTED, room[goal] / 2)), np.inf)))
    return None


def every_way(sweep: Sweep, places: Sequence[int]) -> Iterator[Way]:
    p: Any = sweep.cells[0]
    for place in places:
        stage = p.stages()[place]
        for words, changes in hosts_of(sweep.ruleset.era).adjustments(stage):
            # What guards a lone host is a setting of the run.
            settings = {
                name if name in p.fields and not p.is_linked() else f"{link_name('host', place)}.{name}": value
                for name, value in changes.items()
            }
            fields = [(sweep.fields[path], value) for path, value in settings.items()]
            is_in_range = all(type(value) is bool or field.low <= value <= field.high for field, value in fields)
            if is_in_range and (cell := sweep.changed(settings)):
                yield Way(place, words, cell)
