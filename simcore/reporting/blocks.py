"""The pieces of a page, in plain text. Each format lays them out, and escapes them, in its own way."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

CREDIT = "Made with simcore, an unofficial fan tool. Shadowrun is a trademark of its owners."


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

    @property
    def title(self) -> str:
        return " ".join(self.figure.get_suptitle().split())

    def svg(self) -> bytes:
        from simcore.reporting.canvas import encoded

        return encoded(self.figure, "svg")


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

    def outline(self) -> Iterator[tuple[str, int, Chapter | Section]]:
        """Each chapter (depth 0) and section (depth 1) in order, with an anchor. One with no title gets no heading."""
        for number, chapter in enumerate(self.chapters, 1):
            yield f"c{number}", 0, chapter
            yield from ((f"c{number}-{at}", 1, section) for at, section in enumerate(chapter.sections, 1))

    def for_reading(self) -> "Document":
        """Where the first chapter only repeats the title, its words open the document and its heading goes."""
        first, *others = self.chapters
        if first.title != self.title:
            return self
        return replace(self, blocks=[*first.blocks, *self.blocks], chapters=[Chapter("", [], first.sections), *others])

    def with_blocks(self, change: Callable[[Block], Block]) -> "Document":
        """A copy with every block changed, in reading order."""

        def changed(part: Any) -> Any:
            blocks = [change(block) for block in part.blocks]
            inner = {
                name: list(map(changed, vars(part)[name])) for name in vars(part).keys() & {"chapters", "sections"}
            }
            return replace(part, blocks=blocks, **inner)

        return changed(self)


def kind(block: Block) -> str:
    return type(block).__name__.lower()
