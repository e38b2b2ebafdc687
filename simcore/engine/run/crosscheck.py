"""Checks a user's kernel against plain Python, trial by trial, before it gives any answer.

Vetting is what keeps the two alike. This is for whatever vetting cannot see, such as a fault in the compiler.
"""

import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from simcore.dice import Dice
from simcore.dice.compiled import ENDLESS, MOST_ROLLS
from simcore.dice.narrating import SilentDice
from simcore.dice.system import DiceSystem
from simcore.dice.tables import outcomes
from simcore.engine.declare.house_dice import dice_of
from simcore.engine.declare.records import Settings
from simcore.engine.declare.scenario import Scenario
from simcore.engine.run.failures import place_of

Ints = NDArray[np.int64]

MOST_CELLS = 8
# The kernel plays this many in all. Python plays the first few, and those at each metric's extremes.
SEARCHED, COMPARED = 8_192, 96


class _PathDice(Dice):
    """Takes the results that a probe lists."""

    def __init__(self, path: Ints, system: DiceSystem) -> None:
        self._choices, self._system, self._enough = iter(path.tolist()), system, 0

    def enough(self, result: int) -> None:
        self._enough = result

    def draw(self, roll: int, dice: int, other: int, *, label: str = "") -> int:
        results = outcomes(roll, dice, other, self._system).results
        if self._enough:
            results, self._enough = results[: results.searchsorted(self._enough) + 1], 0
        return int(results[next(self._choices) % len(results)])


def random_paths(count: int) -> Ints:
    """Not with NumPy's generators, which would add a megabyte to a published page."""
    words = np.frombuffer(random.Random(0).randbytes(8 * count * MOST_ROLLS), "<i8")
    return words.reshape(count, MOST_ROLLS) & (2**62 - 1)


def on_trials(scenario: Scenario, cells: Sequence[Settings], played: Callable[[int, int, int, int], Ints]) -> None:
    for cell, share in _spread(cells):
        found = played(cell, 0, SEARCHED // share, 0)[:, : len(scenario.outcome.fields)]
        for trial in _telling(found, share):
            _compare(scenario, cells[cell], SilentDice(0, trial, dice_of(cells[cell])), found[trial])


def on_paths(scenario: Scenario, cells: Sequence[Settings], probed: Callable[[int, Ints], Ints]) -> None:
    """Every result of a roll is as likely as any other here, so rare branches are well covered."""
    for cell, share in _spread(cells):
        paths = random_paths(SEARCHED // 8 // share)
        found = probed(cell, paths)
        whole = found[:, -1] < ENDLESS
        for path in _telling(found := found[whole, :-1], share):
            _compare(scenario, cells[cell], _PathDice(paths[whole][path], dice_of(cells[cell])), found[path])


def _spread(cells: Sequence[Settings]) -> Iterator[tuple[int, int]]:
    """Some cells from first to last, each with their number."""
    chosen = np.unique(np.linspace(0, len(cells) - 1, min(len(cells), MOST_CELLS)).round().astype(int))
    return ((cell, len(chosen)) for cell in chosen.tolist())


def _telling(found: Ints, share: int) -> list[int]:
    if not len(found):
        return []
    return np.unique([*found.argmin(axis=0), *found.argmax(axis=0), *range(len(found))[: COMPARED // share]]).tolist()


def _compare(scenario: Scenario, cell: Settings, dice: Dice, compiled: Ints) -> None:
    out = scenario.trial(cell, dice)
    for (name, field), theirs in zip(scenario.outcome.fields.items(), compiled.tolist(), strict=True):
        ours = getattr(out, name)
        if (bool(ours) if field.type is bool else ours) != theirs:
            raise place_of(scenario).refusal(
                f"This rule does not compile to what Python does: one trial ends with {name} = {ours} in Python, and "
                f"{theirs} when compiled. Write it in a plainer way, and please report it."
            )
