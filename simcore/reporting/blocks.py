"""The pieces of a page, in plain text. Each format lays them out, and escapes them, in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Lead:
    """The finding, in a sentence."""

    text: str


@dataclass(frozen=True)
class Prose:
    text: str


@dataclass(frozen=True)
class Note:
    """Small print."""

    text: str


@dataclass(frozen=True)
class Command:
    """A line to type, which must not be wrapped."""

    text: str


@dataclass(frozen=True)
class Transcript:
    """Lines whose breaks and indents matter, such as a replay."""

    text: str


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    numeric: Sequence[int] = ()
    """The columns that hold numbers."""
    aside: bool = False
    """Reference matter, which a page may fold away."""


@dataclass(frozen=True)
class Verdict:
    """A claim or a target band, and what the numbers say of it."""

    holds: bool | None
    """None where the intervals cannot tell."""
    word: str
    """Such as 'Met', 'Missed', 'Confirmed' or 'Refuted'."""
    text: str


@dataclass(frozen=True)
class Chart:
    figure: "Figure"


Block = Verdict | Lead | Prose | Note | Command | Transcript | Table | Chart


@dataclass(frozen=True)
class Data:
    """The numbers behind a section."""

    table: "pd.DataFrame"
    provenance: dict[str, Any]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]
    data: list[Data] = field(default_factory=list)


@dataclass(frozen=True)
class Chapter:
    title: str
    blocks: list[Block]
    sections: list[Section]


@dataclass(frozen=True)
class Document:
    title: str
    blocks: list[Block]
    chapters: list[Chapter]
    misses: list[str] = field(default_factory=list)
    """A sentence for each target band that was missed."""
