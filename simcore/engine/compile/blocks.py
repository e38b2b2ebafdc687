"""The block of memory that an open kernel and a variant's share, one for each cell."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.dice.memory import int_at
from simcore.engine.compile.kernels import store
from simcore.engine.compile.writing import BLOCK
from simcore.engine.declare.in_force import Facts
from simcore.engine.formulas import steps
from simcore.engine.formulas.steps import FIRST_ARGUMENT

Ints = NDArray[np.int64]

ENTRY, CALLED, NUMBERS, FORMULA_NUMBERS, STEPS, CELLS, COUNTERS, STATES, TURN_NOW, *_FACTS = range(0, 96, 8)
"""Its first words: the variant's kernel; a bit for each Python rule that has been called; the addresses of the
designer's numbers, and of the formulas' numbers, steps and cells; the bytes of counters and of States; the turn."""
FACTS = dict(zip(Facts._fields, _FACTS, strict=True))
MOST_EXTRAS, MOST_RULES = 2, 24
EXTRAS = _FACTS[-1] + 8
"""Those that each rule was last given."""
MEMORY = EXTRAS + 8 * MOST_EXTRAS * MOST_RULES
"""The designer's States. The formulas' cells follow."""
NO_VARIANT = np.zeros((1, MEMORY // 8), np.int64)
_FIRST_COUNTER = 8 * steps.FIRST_COUNTER
_READS_EXTRAS = FACTS["reads_extras"]


def word_of_block(place: int) -> str:
    return f"int_at({BLOCK} + {place})"


class VariantBlock(NamedTuple):
    facts: Facts
    numbers: tuple[int, int]
    """Where those of Python rules and those of formulas start in a cell's row."""
    state_bytes: int
    counters: int = 0
    steps: bytes = b""
    cells: tuple[int, ...] = (0,) * FIRST_ARGUMENT

    @property
    def _cells_at(self) -> int:
        return (MEMORY + self.state_bytes) // 8

    def filled(self, entry: int, settings: Ints) -> Ints:
        """One for each cell, given the address of its settings. They point into this one's `steps`."""
        blocks = np.zeros((len(settings), self._cells_at + len(self.cells)), np.int64)
        words: dict[int, Any] = {
            ENTRY: entry,
            NUMBERS: settings + self.numbers[0],
            FORMULA_NUMBERS: settings + self.numbers[1],
            STEPS: np.frombuffer(self.steps, np.int64).ctypes.data,
            CELLS: blocks.ctypes.data + blocks.strides[0] * np.arange(len(blocks), dtype=np.int64) + 8 * self._cells_at,
            COUNTERS: 8 * self.counters,
            STATES: self.state_bytes,
        }
        for place, word in (words | dict(zip(FACTS.values(), self.facts, strict=True))).items():
            blocks[:, place // 8] = word
        blocks[:, self._cells_at :] = self.cells
        return blocks

    def called_in(self, blocks: Ints) -> int:
        """A bit for each house rule that has come up."""
        return int(np.bitwise_or.reduce(blocks[:, [CALLED // 8, self._cells_at + steps.CALLED]], axis=None))

    def failed_step(self, blocks: Ints) -> int:
        return int(blocks[:, self._cells_at + steps.FAULT].max())


def forget(variant_block: int) -> None:
    """Readies it for a trial. Without a variant, many threads share one that is never written to."""
    if int_at(variant_block + ENTRY) != 0:
        store(variant_block + TURN_NOW, 1)
        if int_at(variant_block + _READS_EXTRAS) != 0:
            clear(variant_block + EXTRAS, MEMORY - EXTRAS)
        clear(variant_block + MEMORY, int_at(variant_block + STATES))
        clear(int_at(variant_block + CELLS) + _FIRST_COUNTER, int_at(variant_block + COUNTERS))


def clear(start: int, size: int) -> None:
    for address in range(start, start + size, 8):
        store(address, 0)


def note_call(variant_block: int, bit: int) -> None:
    store(variant_block + CALLED, int_at(variant_block + CALLED) | bit)
