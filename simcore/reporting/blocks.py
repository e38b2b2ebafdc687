"""The pieces of a page, in plain text. Each format lays them out, and escapes them, in its own way."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import groupby
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from simcore.reporting.chart import Chart as Chart
from simcore.support.notes import Note as Note

if TYPE_CHECKING:
    import pandas as pd

CREDIT = "Made with simcore, an unofficial fan tool. Shadowrun is a trademark of its owners."
FIGURES = "The figures"


@dataclass(frozen=True)
class Lead:
    """The finding, in a sentence."""

    text: str


@dataclass(frozen=True)
class Prose:
    text: str


@dataclass(frozen=True)
class Heading:
    """Among the blocks that open a report."""

    text: str
    number: int = 0
    """That of a ranked change."""
    anchor: str = ""
    """Of the section that has the evidence."""


@dataclass(frozen=True)
class Command:
    """A line to type, which must not be wrapped."""

    text: str


@dataclass(frozen=True)
class Transcript:
    """Lines whose breaks and indents matter, such as a replay."""

    text: str


@dataclass(frozen=True)
class Cell:
    """A number in a table, and how it is printed."""

    text: str
    value: float | None
    """None where the rules forbid it."""
    is_chance: bool = False

    def __str__(self) -> str:
        return self.text


Row = Sequence[str | Cell]


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: Sequence[Row]
    numeric: Sequence[int] = ()
    """The columns that hold numbers."""
    aside: bool = False
    """Reference matter, which a page may fold away."""
    anchors: Sequence[str] = ()
    """A name for each row, such as 'ERA.ties', for links to lead to."""
    kind: Literal["figures", "rulings", "steps of rulings", "choices", "rule change", "card"] = "figures"

    @property
    def lines(self) -> list[list[str]]:
        """The header and the rows, as they are printed."""
        return [self.header, *([*map(str, row)] for row in self.rows)]

    def with_columns(self, columns: Sequence[int]) -> "Table":
        rows = [[row[column] for column in columns] for row in self.rows]
        numeric = [at for at, column in enumerate(columns) if column in self.numeric]
        return replace(self, header=[self.header[column] for column in columns], rows=rows, numeric=numeric)

    def without_column(self, column: int) -> "Table":
        every = range(len(self.header))
        return self.with_columns([each for each in every if each != every[column]])


@dataclass(frozen=True)
class Verdict:
    """A claim or a target band, and what the numbers say of it."""

    holds: bool | None
    """None where the intervals cannot tell."""
    word: str
    """Such as 'Met', 'Missed', 'Confirmed' or 'Refuted'."""
    text: str
    readings: str = ""
    """What became of it under the other readings of the rules, if it was judged under them."""
    is_firm: bool | None = None
    """True if it stands under all of those, and False if some overturn it."""

    @property
    def in_full(self) -> str:
        return f"{self.text} {self.readings}".strip()


class Control(NamedTuple):
    name: str
    label: str
    values: list[str]
    """As they are typed, which is how a link gives them."""
    words: list[str]
    start: int


class Panel(NamedTuple):
    title: str
    labels: list[str]
    control: str
    """The one whose values its bars are, if any."""


class Reading(NamedTuple):
    figure: str
    interval: str
    length: float
    """Of its bar, as a share of the longest possible; and so for the ends of its interval."""
    low: float
    high: float
    remark: str


@dataclass(frozen=True)
class Playable:
    """Panels of bars that change with the reader's choices."""

    controls: list[Control]
    panels: list[Panel]
    readings: list[Reading]
    views: list[list[int]]
    """For each choice, with the last control changing fastest, which reading each bar shows."""
    every_case: Table
    caption: str
    """What the controls' own panels show."""
    at_rest: Sequence["Block"] = ()
    """What stands for it in the formats without scripts."""

    @property
    def start(self) -> int:
        view = 0
        for each in self.controls:
            view = view * len(each.values) + each.start
        return view

    def first(self) -> list[tuple[Panel, list[tuple[str, Reading]]]]:
        shown = iter(self.views[self.start])
        return [(panel, [(label, self.readings[next(shown)]) for label in panel.labels]) for panel in self.panels]

    def remarks(self, view: int) -> list[str]:
        """Those on the cells of the first panel."""
        own = (self.readings[each].remark for each in self.views[view][: len(self.panels[0].labels)])
        return list(dict.fromkeys(filter(None, own)))


Block = Verdict | Heading | Lead | Prose | Note | Command | Transcript | Table | Chart | Playable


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
    name: str = ""


@dataclass(frozen=True)
class Chapter:
    title: str
    blocks: list[Block]
    sections: list[Section]
    name: str = ""


@dataclass(frozen=True)
class Document:
    title: str
    blocks: list[Block]
    chapters: list[Chapter]
    misses: list[str] = field(default_factory=list)
    """A sentence for each target band that was missed."""
    sources: str = ""
    """For the bundled book, a digest of what it was built from."""

    def outline(self) -> Iterator[tuple[str, int, Chapter | Section]]:
        """Each chapter (depth 0) and section (depth 1) in order, with an anchor. One with no title gets no heading."""
        for number, chapter in enumerate(self.chapters, 1):
            yield anchor(number), 0, chapter
            yield from ((anchor(number, at), 1, section) for at, section in enumerate(chapter.sections, 1))

    def for_reading(self) -> "Document":
        """Where the first chapter only repeats the title, its words open the document and its heading goes."""
        first, *others = self.chapters
        if first.title != self.title:
            return self
        return replace(self, blocks=[*first.blocks, *self.blocks], chapters=[Chapter("", [], first.sections), *others])

    def with_blocks(self, change: Callable[[Block], Block]) -> "Document":
        """A copy with every block changed, in reading order."""
        return self._with(lambda block: [change(block)])

    def at_rest(self) -> "Document":
        """For a format without scripts."""
        return self._with(lambda block: block.at_rest if isinstance(block, Playable) else [block])

    def _with(self, change: Callable[[Block], Sequence[Block]]) -> "Document":
        def changed(part: Any) -> Any:
            blocks = [each for block in part.blocks for each in change(block)]
            inner = {
                name: list(map(changed, vars(part)[name])) for name in vars(part).keys() & {"chapters", "sections"}
            }
            return replace(part, blocks=blocks, **inner)

        return changed(self)


def with_tables_together(blocks: Sequence[Block]) -> Iterator[Block | list[Table]]:
    """Tables of figures that fold away side by side come as one list, so that a page needs one fold for them all."""
    for folds, own in groupby(blocks, lambda each: isinstance(each, Table) and each.aside and not each.anchors):
        run = list(own)
        if folds and len(run) > 1:
            yield [each for each in run if isinstance(each, Table)]
        else:
            yield from run


def anchor(chapter: int, section: int = 0) -> str:
    return f"c{chapter}-{section}" if section else f"c{chapter}"


def kind(block: Block | list[Table]) -> str:
    return type(block).__name__.lower()


def discreetly(blocks: Sequence[Block]) -> list[Block]:
    """Without the words that they quote from a user's files."""
    return [each.discreet() if isinstance(each, Note) else each for each in blocks]


def for_a_reader(blocks: Sequence[Block]) -> list[Block]:
    """Without commands and advice on what to ask next: a report may be all that its reader has."""
    shorter = (
        Note(each.without_advice(), each.kind) if isinstance(each, Note) else each for each in discreetly(blocks)
    )
    return [each for each in shorter if not isinstance(each, Command) and (not isinstance(each, Note) or each.text)]


def is_folded(block: Block) -> bool:
    return bool(block.aside if isinstance(block, Table) else isinstance(block, Note) and block.fold)


def as_data(blocks: Sequence[Block]) -> list[dict[str, Any]]:
    """As JSON can hold them."""
    return json.loads(json.dumps([{"type": kind(block)} | asdict(block) for block in blocks], default=list))
