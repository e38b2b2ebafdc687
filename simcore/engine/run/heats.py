"""A search tries its candidates in heats, each on random streams of its own.

No heat plays the trials of any user's seed, so the luck that took a candidate through is never in its figures.
"""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, unique
from itertools import cycle

from simcore.engine.run.options import Options

_SPREADING = 0x2545F4914F6CDD1D
"""Any large odd number: it keeps the heats of neighbouring seeds apart."""


@unique
class Stream(Enum):
    """A number for each heat of one kind. Those that one question can use must differ; a change moves its figures."""

    # Any question can use these.
    PILOT = range(1)
    BEST_PLAY = range(1001, 2001)
    OTHER_PLAYS = range(2001, 2002)
    # Each of these belongs to the analysis that it starts with.
    SOLVE = range(1, 5)
    AUDIT = range(1, 2)
    SHOP = range(3001, 3101)
    SOBOL_FIRST_HALF = range(1, 9)
    SOBOL_SECOND_HALF = range(9, 17)
    TUNE_ROUGH = range(500, 518, 3)
    TUNE_CAREFUL = range(501, 518, 3)
    TUNE_FINAL = range(502, 518, 3)


def heat(options: Options, stream: Stream, number: int = 0, *, trials: int | None = None) -> Options:
    """The options for one of a stream's heats. It is as long as the answer, or has at most so many `trials`."""
    own = replace(options, seed=~(options.seed ^ (stream.value[number] * _SPREADING % 2**63)))
    return own if trials is None else replace(own, trials=min(trials, options.trials), precision=None)


def endless_heats(options: Options, stream: Stream) -> Iterator[Options]:
    """Each of a stream's heats in turn, and then the first again."""
    return (heat(options, stream, number) for number in cycle(range(len(stream.value))))
