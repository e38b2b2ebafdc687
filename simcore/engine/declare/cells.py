"""A sweep's cells, without a Python call for each.

A check or a derived value seldom reads every swept setting. Watching what it does read shows which cells must give the
same answer, so it is called once for each such group: 100 times, not 100,000, if it reads only a pool of 1..100.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import product
from typing import Any, Generic, NamedTuple, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from simcore.engine.declare.binding import assemble
from simcore.engine.declare.reads import watching
from simcore.engine.declare.records import Settings, Staged, laid_out, packed, packed_value, row_layout
from simcore.support.errors import Impossible

T = TypeVar("T")
Ints = NDArray[np.int64]


class Varying(NamedTuple):
    """A top-level setting that is swept, or has swept parts."""

    values: list[Any]
    of_cell: Ints
    """Which of them each cell has."""


class Answers(NamedTuple, Generic[T]):
    distinct: list[T]
    """One for each group of cells, in the order of their first cells."""
    of_cell: Ints


class Cells(Sequence[Settings]):
    """Each cell is put together when it is asked for."""

    def __init__(self, kind: type[Settings], constant: dict[str, Any], varying: dict[str, Varying], size: int) -> None:
        self._kind, self._constant, self._varying, self._size = kind, constant, varying, size
        self._reads: set[str] = set()
        self._watched = watching(kind, varying, self._reads.add) if varying else kind
        self._groups: dict[frozenset[str], tuple[list[Settings | Impossible], Ints]] = {}
        self._always: set[str] = set()  # What defaults read, and so anything may depend on.
        self._stages: dict[tuple[Staged, int], tuple[Staged, set[str]]] = {}  # Each with what making it read.

    def __len__(self) -> int:
        return self._size

    @overload
    def __getitem__(self, index: int) -> Settings: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Settings]: ...
    def __getitem__(self, index: int | slice) -> Any:
        chosen = range(self._size)[index]
        return self._cell(self._kind, chosen) if isinstance(chosen, int) else [self[each] for each in chosen]

    def __iter__(self) -> Iterator[Settings]:
        return (self._cell(self._kind, index) for index in range(self._size))

    def only(self, kept: Ints) -> "Cells":
        varying = {name: Varying(each.values, each.of_cell[kept]) for name, each in self._varying.items()}
        return Cells(self._kind, self._constant, varying, len(kept))

    def ask(self, question: Callable[[Any], T]) -> Answers[T | Impossible]:
        """A function's answer for every cell. An Impossible that it raises is an answer too."""
        names = frozenset(self._always)
        while True:
            cells, of_cell = self._grouped(names)
            self._reads.clear()
            answers = [cell if isinstance(cell, Impossible) else _answer(question, cell) for cell in cells]
            if self._reads | self._always <= names:
                return Answers(answers, of_cell)
            names |= self._reads | self._always

    def distinct(self, question: Callable[[Any], T]) -> list[T]:
        return [answer for answer in self.ask(question).distinct if not isinstance(answer, Impossible)]

    def rows(self, chosen: Ints) -> NDArray[np.uint8]:
        """Some cells as a kernel reads them."""
        first, columns = self._columns
        rows = np.tile(first, (len(chosen), 1))
        for start, table, of_cell in columns:
            rows[:, start : start + table.shape[1]] = table[of_cell[chosen]]
        return rows

    def feed(self, digest: Callable[[Any], None]) -> None:
        """Pass all that `rows` is made from to a hash function."""
        first, columns = self._columns
        digest(first.data)
        for start, table, of_cell in columns:
            for part in (np.array([start, *table.shape]), table, of_cell):
                digest(part.data)

    @cached_property
    def _columns(self) -> tuple[NDArray[np.uint8], list[tuple[int, NDArray[np.uint8], Ints]]]:
        """The first cell, and for each field that differs between cells: its place, its values, and who has which."""
        start, first, columns = 0, [], []
        stages = most_stages(self)
        for place, (name, kind) in product(range(stages), row_layout(self._kind).items()):
            if name in self._constant and stages == 1:
                first.append(packed_value(self._constant[name], kind))
            else:
                question = partial(laid_out, name=name) if stages == 1 else partial(self._staged, place, name)
                values, of_cell = self.ask(question)
                for refusal in (each for each in values if isinstance(each, Impossible)):
                    raise refusal
                each = [packed_value(value, kind) for value in values]
                first.append(each[0])
                if len(set(each)) > 1:
                    columns.append((start, np.frombuffer(b"".join(each), np.uint8).reshape(len(each), -1), of_cell))
            start += len(first[-1])
        self._stages.clear()
        return np.frombuffer(b"".join(first), np.uint8), columns

    def _staged(self, place: int, name: str, cell: Staged) -> Any:
        """A cell with fewer stages than others fills its row with its last. A stage is slow to make, and is kept."""
        if (cell, place) not in self._stages:
            before = set(self._reads)
            self._reads.clear()
            self._stages[cell, place] = cell.stage(min(place, cell.stage_count() - 1)), set(self._reads)
            self._reads |= before
        stage, reads = self._stages[cell, place]
        self._reads |= reads
        return laid_out(stage, name)

    def _cell(self, kind: type[Settings], index: int) -> Settings:
        own = {name: each.values[each.of_cell[index]] for name, each in self._varying.items()}
        return assemble(kind, self._constant | own)

    def _grouped(self, names: frozenset[str]) -> tuple[list[Settings | Impossible], Ints]:
        """A cell to stand for each combination of these settings, and which one stands for each cell."""
        if names not in self._groups:
            keys = np.zeros(self._size, np.int64)
            for name, (values, of_cell) in self._varying.items():
                keys = keys * len(values) + of_cell if name in names else keys
                if keys.max() > 2 * self._size:  # These cells are not a whole grid.
                    keys = np.unique(keys, return_inverse=True)[1]
            firsts = np.full(keys.max() + 1, -1)
            firsts[keys[::-1]] = np.arange(self._size)[::-1]
            present = firsts >= 0
            self._reads.clear()
            cells = [_answer(lambda index: self._cell(self._watched, index), each) for each in firsts[present].tolist()]
            self._always |= self._reads
            self._groups[names] = cells, (present.cumsum() - 1)[keys]
        return self._groups[names]


class Assorted(list[Settings]):
    """Cells that make no grid, and are few enough to be packed just once."""

    @cached_property
    def every_row(self) -> NDArray[np.uint8]:
        return rows_of(list(self), np.arange(len(self)))


def _answer(question: Callable[[Any], T], about: Any) -> T | Impossible:
    try:
        return question(about)
    except Impossible as refusal:
        return refusal.with_traceback(None)


def most_stages(cells: Sequence[Settings]) -> int:
    return max(distinct_of(cells, lambda cell: cell.stage_count() if isinstance(cell, Staged) else 1), default=1)


def distinct_of(cells: Sequence[Settings], question: Callable[[Any], T]) -> list[T]:
    return cells.distinct(question) if isinstance(cells, Cells) else [question(cell) for cell in cells]


def answers_of(cells: Sequence[Settings], question: Callable[[Any], T]) -> Answers[Any]:
    """For a question that raises nothing."""
    if isinstance(cells, Cells):
        return cells.ask(question)
    return Answers([question(cell) for cell in cells], np.arange(len(cells)))


def rows_of(cells: Sequence[Settings], chosen: Ints) -> NDArray[np.uint8]:
    if isinstance(cells, Cells):
        return cells.rows(chosen)
    if isinstance(cells, Assorted):
        return cells.every_row[chosen]
    rows = [packed(cells[each]) for each in chosen.tolist()]
    width = max(map(len, rows), default=0)  # Some may have more stages than others.
    return np.frombuffer(b"".join([row.ljust(width, b"\0") for row in rows]), np.uint8).reshape(len(chosen), -1)
