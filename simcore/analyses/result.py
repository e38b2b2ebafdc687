"""What every analysis's result can do. Matplotlib is slow to import, so a result imports it only to draw."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from simcore.engine.declare.sweep import Sweep
from simcore.engine.stats.intervals import Z
from simcore.engine.stats.metrics import Measure
from simcore.engine.stats.rows import Tabular
from simcore.reporting.blocks import Block, Lead, Note
from simcore.reporting.chart import Chart
from simcore.reporting.screen import Glance, one_screen
from simcore.saved.results import Shown
from simcore.support.errors import unknown
from simcore.support.files import word

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_UNCONFIRMED = "Unconfirmed, since the search was stopped: "
_STOPPED = Note(
    "This is the best that was found before the stop, on few trials. What the search had not reached is left as it "
    "was, so a full search may well do better.",
    "warning",
)


class Advice(NamedTuple):
    """What an answer recommends, in a form that can be applied as it stands."""

    action: str
    """Such as 'Play this way'."""
    settings: Mapping[str, Any]
    rules: Mapping[tuple[str, ...], Any] = {}
    """Entries of the ruleset, each by the keys that lead to it."""


class Answer(Tabular, Shown):
    """A result that has been run, and so can draw itself too."""

    charts: ClassVar[tuple[str, ...]] = ("auto",)
    imprecise_rows: ClassVar[str] = ""
    """Those that `widest_error` leaves out, in words."""
    is_unconfirmed = False
    """Its search was stopped."""

    if TYPE_CHECKING:

        @property
        def played(self) -> int: ...
        @property
        def measures(self) -> list[Measure]: ...
        @property
        def sweeps(self) -> Sequence[Sweep]: ...

    @abstractmethod
    def glance(self, whole: bool = False) -> Glance:
        """Its words: what an answer on one screen cannot do without, or else the `whole` of them."""

    def blocks(self) -> list[Block]:
        return self._marked(self.glance(whole=True).with_assumptions())

    def screen(self, how: str = ".all()") -> list[Block]:
        """`how` is what the user types to see the rest."""
        return self._marked(one_screen(self.glance(), how))

    def _marked(self, blocks: list[Block]) -> list[Block]:
        lead, *rest = blocks
        if self.is_unconfirmed and isinstance(lead, Lead):
            return [Lead(_UNCONFIRMED + lead.text), _STOPPED, *rest]
        return blocks

    def advice(self) -> list[Advice]:
        """The best comes first."""
        return []

    def warning_lines(self) -> list[str]:
        """What a reader of the bare table must not miss."""
        notes = (each for each in self._marked(self.glance().blocks) if isinstance(each, Note))
        return [each.text for each in notes if each.kind in ("no effect", "warning", "assumption")]

    @abstractmethod
    def _chart(self, chosen: Sequence[Measure], kind: str) -> Chart: ...

    def _chosen(self, metric: str) -> list[Measure]:
        if found := [each for each in self.measures if metric in (each.name, each.metric)]:
            return found
        raise unknown("metric of this result", metric, [each.name for each in self.measures])

    def quoted(self, metric: str, z: float = Z) -> tuple["pd.DataFrame", Measure]:
        """One metric's rows, for an experiment to quote, with intervals of `z` standard errors."""
        known = {word(each.name): each for each in self.measures}
        if word(metric) not in known:
            raise unknown("metric of this section", metric, [each.name for each in self.measures])
        table = self.table if z == Z else self.rows_at(z).frame()
        return table[table["metric"] == known[word(metric)].name], known[word(metric)]

    def widest_error(self) -> float:
        """The farthest that any of its probabilities is from an end of its interval."""
        return widest_in(self.table, self.measures)

    def chart(self, metric: str | None = None, kind: str = "auto") -> Chart:
        """What `plot` draws, as plain data.

        `kind` is 'curves', 'bars' or 'heatmap' for a sweep; 'auto' goes by the result's shape.
        """
        if kind not in self.charts:
            raise unknown("kind of chart", kind, self.charts)
        chart = self._chart(self._chosen(metric) if metric else [], kind)
        return replace(chart, title=_UNCONFIRMED + chart.title) if self.is_unconfirmed else chart

    def as_data(self) -> dict[str, Any]:
        return super().as_data() | {"chart": asdict(self.chart())}

    def plot(
        self, file: str | PathLike[str] | None = None, *, metric: str | None = None, kind: str = "auto"
    ) -> "Figure":
        """Its `chart` as a figure, saved to any `file` (.png, .svg or .pdf). It replaces only an unedited chart."""
        from simcore.reporting.drawing import figures, files

        figure = figures.draw(self.chart(metric, kind))
        if file is not None:
            files.save(figure, Path(file))
        return figure


@dataclass(frozen=True)
class Words:
    """A result with no figures."""

    told: list[Block]
    sweeps: list[Sweep]

    def blocks(self) -> list[Block]:
        return self.told


def widest_in(table: "pd.DataFrame", measures: Sequence[Measure]) -> float:
    rows = table[table["metric"].isin([each.name for each in measures if each.is_probability])]
    errors = [(rows[end] - rows["estimate"]).abs().to_numpy(float) for end in ("low", "high")]
    return float(np.fmax.reduce(np.concatenate(errors), initial=0))
