"""The pieces of a page, in plain text. Each format lays them out, and escapes them, in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    numeric: Sequence[int] = ()
    """The columns that hold numbers."""
    aside: bool = False
    """Reference matter, which a page may fold away."""


@dataclass(frozen=True)
class Chart:
    figure: "Figure"


Block = Lead | Prose | Note | Command | Table | Chart


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]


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
