"""One call of a kernel. It takes and returns plain data, so it runs alike on a thread or on another machine."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.dice import tables
from simcore.dice.system import DiceSystem
from simcore.engine.compile import compiler, sources
from simcore.engine.compile.blocks import NO_VARIANT
from simcore.engine.compile.kernels import MOST_DETAILS, ORDER, SLOT_BYTES
from simcore.engine.formulas.steps import FormulaFailed
from simcore.engine.run import interrupts
from simcore.engine.run.histograms import Sparse, sparse
from simcore.support.errors import BadInput

Ints = NDArray[np.int64]

MOST_WIDTH = 1 << 14
MOST_BINS = 1 << 22


class Room(NamedTuple):
    """What one metric of one cell has to be counted in. Both are powers of two."""

    width: int = 32
    slots: int = 0

    @property
    def size(self) -> int:
        return 8 * self.width + SLOT_BYTES * self.slots

    def enlarged(self, bits: int, histograms: int) -> "Room":
        """For values with these bits: a wider histogram, which is quickest, unless it would be mostly empty memory."""
        width = 1 << bits.bit_length()
        if width <= MOST_WIDTH and width * histograms <= MOST_BINS:
            return Room(width, self.slots)
        return Room(self.width, max(4 * self.slots, 16))


@dataclass(frozen=True)
class Call:
    source: sources.KernelSource
    settings: NDArray[np.uint8]
    """A row for each cell."""
    dice: Mapping[DiceSystem, Ints | slice]
    """Which of the rows are rolled with each system of dice."""
    first: Ints
    last: Ints
    """The trials to play in each cell, or in `last` the most paths to walk."""
    seed: int | None
    """None to enumerate."""
    metrics: int
    room: Room
    """A first guess."""
    keeps_trials: bool = False
    probes: Ints | None = None
    """Paths to play in place of all of them, indexed [path, roll]: which result each roll takes, counting round."""
    formulas: Sequence[int] = ()
    """Encoded. They make the last of the `metrics`, and there are `made` of them."""
    made: int = 0
    tallies: bool = True
    """Whether the histograms are wanted."""


class Reply(NamedTuple):
    histograms: Sequence[Sparse]
    """For each metric, by position among the call's cells. A cell that could not be enumerated has none."""
    kept: Ints
    """The metrics of each trial or probe, if asked for; or when enumerating, 1 for each cell that is finished."""
    room: Room
    seconds: float
    """In the kernel, without any waiting for a worker."""
    called: int
    """A bit for each of the variant's replacements that a trial called."""


class OutOfRange(Exception):
    """A trial ended with a metric, given by its position, outside the range that can be counted."""


def play_chunk(call: Call, check: Callable[[], None] = lambda: None) -> Reply:
    """`check` may raise, to end it early. It is called first, and now and then during an enumeration."""
    check()
    if call.source.machinery != sources.MACHINERY:
        raise BadInput("A worker has another version of simcore. Install the same one on every machine.")
    kernel, count, exact = compiler.kernel(call.source), len(call.settings), call.seed is None
    settings, orders, room = np.ascontiguousarray(call.settings), np.zeros(count, ORDER), call.room
    orders["settings"], orders["first"], orders["last"] = _rows(settings), call.first, call.last
    if call.probes is not None:
        orders["probes"], sizes = call.probes.ctypes.data, call.last * (call.metrics + 1)
    else:
        sizes = np.ones(count, np.int64) if exact else (call.last - call.first) * call.metrics * call.keeps_trials
    formulas, scratch = (
        np.array(call.formulas, np.int64),
        np.zeros(MOST_DETAILS + call.metrics + len(call.formulas), np.int64),
    )
    if call.made:
        orders["formulas"], orders["scratch"] = formulas.ctypes.data, scratch[MOST_DETAILS:].ctypes.data
        orders["kept_formulas"] = 8 * call.made * call.keeps_trials
    variant, blocks = call.source.variant, NO_VARIANT
    if variant:
        blocks = variant.block.filled(compiler.kernel(variant.source).addresses[0], orders["settings"])
    orders["variant"] = _rows(blocks)
    weight = "f8" if exact else "i8"
    while True:
        dense: NDArray[Any] = np.zeros((count, call.metrics, room.width), weight)
        hashed: NDArray[Any] = np.zeros((count, call.metrics, room.slots), [("key", "i8"), ("weight", weight)])
        kept = np.zeros(sizes.sum(), np.int64)
        orders["histogram"], orders["hashed"], orders["slots"] = _rows(dense), _rows(hashed), room.slots
        orders["kept"] = kept.ctypes.data + 8 * (sizes.cumsum() - sizes) if len(kept) else 0
        began = time.perf_counter()
        with interrupts.held_back(check) as stop, _naming_the_step(variant, blocks):
            argument = stop if call.seed is None else call.seed
            for system, rows in call.dice.items():
                own, directory = orders[rows], tables.directory_of(system)
                if overflow := kernel(
                    own.ctypes.data, len(own), room.width, directory.address, directory.builder, argument
                ):
                    break
        seconds = time.perf_counter() - began
        if not overflow:
            break
        if overflow < 0:
            raise OutOfRange(~overflow)
        room = room.enlarged(overflow, count * call.metrics)
    if exact and call.probes is None:
        dense[kept == 0], hashed[kept == 0] = 0, 0
    histograms = [sparse(dense[:, each], hashed[:, each]) for each in range(call.metrics * call.tallies)]
    return Reply(histograms, kept, room, seconds, variant.block.called_in(blocks) if variant else 0)


@contextmanager
def _naming_the_step(variant: sources.VariantSource | None, blocks: Ints) -> Iterator[None]:
    """A kernel's errors hold only constants."""
    try:
        yield
    except compiler.KernelFailed as failure:
        if variant and isinstance(failure.args[0], FormulaFailed):
            failure.args[0].args = (variant.block.failed_step(blocks),)
        raise


def _rows(array: NDArray[Any]) -> Ints:
    """The address of each row."""
    return array.ctypes.data + array.strides[0] * np.arange(len(array), dtype=np.int64)
