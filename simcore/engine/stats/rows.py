"""A result's figures, column by column. It becomes a DataFrame only when somebody asks for one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.engine.stats.intervals import Z
from simcore.engine.stats.metrics import Measure

if TYPE_CHECKING:
    import pandas as pd


class Repeating(NamedTuple):
    """A column of a few values, which a large sweep has a million times."""

    values: Sequence[Any]
    places: NDArray[np.int64]


Column = NDArray[Any] | Repeating | list[Any]


def objects(values: Sequence[Any]) -> NDArray[Any]:
    """A column that keeps each value as it is, whatever the others are."""
    return np.fromiter(values, object, len(values))


@dataclass(frozen=True)
class Rows:
    columns: dict[str, Column]

    @classmethod
    def of(cls, frame: "pd.DataFrame") -> "Rows":
        return cls({str(name): column.to_numpy() for name, column in frame.items()})

    @classmethod
    def labelled(
        cls, names: Sequence[str], labels: Sequence[Sequence[Any]], column: Callable[[Sequence[Any]], Column] = list
    ) -> "Rows":
        """The columns that say what each row is about, from a tuple for each row."""
        return cls(dict(zip(names, map(column, zip(*labels, strict=True)), strict=True)))

    def __or__(self, more: dict[str, Column]) -> "Rows":
        return Rows(self.columns | more)

    def __getitem__(self, name: str) -> list[Any]:
        """As Python's own values."""
        column = self.columns[name]
        if isinstance(column, Repeating):
            return objects(column.values)[column.places].tolist()
        return column if isinstance(column, list) else column.tolist()

    def __iter__(self) -> Iterator[Any]:
        """Each row, with an attribute for each column."""
        for row in zip(*map(self.__getitem__, self.columns), strict=True):
            yield SimpleNamespace(**dict(zip(self.columns, row, strict=True)))

    def in_order(self, order: NDArray[np.int64]) -> "Rows":
        def taken(column: Column) -> Column:
            if isinstance(column, Repeating):
                return column._replace(places=column.places[order])
            return [column[at] for at in order.tolist()] if isinstance(column, list) else column[order]

        return Rows({name: taken(column) for name, column in self.columns.items()})

    def finite(self, name: str, open_end: str | None = None) -> list[Any]:
        """With None for what is missing. JSON and spreadsheets have no infinity either, for an interval's open end."""
        return [
            each if not isinstance(each, float) or math.isfinite(each) else None if math.isnan(each) else open_end
            for each in self[name]
        ]

    def records(self, open_end: str | None = None) -> list[dict[str, Any]]:
        rows = zip(*(self.finite(name, open_end) for name in self.columns), strict=True)
        return [dict(zip(self.columns, row, strict=True)) for row in rows]

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        def laid_out(column: Column) -> Any:
            return pd.Index(column.values)[column.places] if isinstance(column, Repeating) else column

        return pd.DataFrame({name: laid_out(column) for name, column in self.columns.items()})


class Tabular(ABC):
    """Anything whose figures make a table."""

    @abstractmethod
    def rows_at(self, z: float) -> Rows:
        """With intervals of `z` standard errors."""

    @cached_property
    def rows(self) -> Rows:
        return self.rows_at(Z)

    @cached_property
    def table(self) -> "pd.DataFrame":
        return self.rows.frame()

    def rows_of(self, measure: Measure) -> list[Any]:
        return [row for row in self.rows if row.metric == measure.name]
