"""The one style of all charts, and saving them."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from simcore.errors import unknown
from simcore.files import write_whole

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLORS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
MARKERS = "osD^vP*X"
MUTED = "#C5CED6"
PERCENT = FuncFormatter(lambda share, _: f"{100 * share:.6g}%")
POINTS = FuncFormatter(lambda share, _: f"{100 * share:+.6g}" if abs(share) > 1e-12 else "0")
FORMATS = ("png", "svg", "pdf")
WIDTH = 8.0
_STYLE: Any = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#6B7680",
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "grid.color": "#E3E8EC",
    "legend.frameon": False,
    "text.parse_math": False,  # A dollar sign in a user's label is a dollar sign.
    "svg.hashsalt": "simcore",
}


class Picture(Figure):
    """A figure that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        return encoded(self, "png", dpi=100)


@contextmanager
def canvas(title: str, panels: int, height: float = 3.6, columns: int = 2) -> Iterator[tuple[Figure, list[Axes]]]:
    """A titled figure of panels, each `height` inches high."""
    columns = min(panels, columns)
    rows = -(-panels // columns)
    with rc_context(_STYLE):
        figure = Picture(figsize=(WIDTH * (1.25 if columns > 1 else 1), rows * height + 0.6), layout="constrained")
        figure.suptitle(textwrap.fill(title, 76), x=0.01, ha="left", fontsize=12, fontweight="bold")
        yield figure, [figure.add_subplot(rows, columns, panel + 1) for panel in range(panels)]


def encoded(figure: Figure, format: str, dpi: int = 150) -> bytes:
    data = BytesIO()
    with rc_context(_STYLE):
        figure.savefig(data, format=format, dpi=dpi, metadata={"Date": None} if format == "svg" else None)
    return data.getvalue()


def format_of(path: Path) -> str:
    format = path.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise unknown("kind of chart file", path.suffix or path.name, [f".{each}" for each in FORMATS])
    return format


def save(figure: Figure, path: Path) -> None:
    write_whole(path, encoded(figure, format_of(path)))
