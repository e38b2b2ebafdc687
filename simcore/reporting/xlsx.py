"""A document as a workbook: the findings, a sheet of real numbers for each section, and the provenance."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from functools import cache
from io import BytesIO
from itertools import product
from typing import Any
from zipfile import BadZipFile, ZipFile

from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_range

from simcore.engine.stats.rows import Rows
from simcore.reporting import links
from simcore.reporting.blocks import (
    CREDIT,
    Block,
    Cell,
    Chart,
    Data,
    Document,
    Heading,
    Lead,
    Note,
    Playable,
    Section,
    Table,
    Verdict,
)
from simcore.reporting.digits import MOST_DECIMALS, OPEN
from simcore.support.errors import BadInput

MOST_ROWS = 1_048_576
TEXT_COLUMNS = 8
TEXT_WIDTH = 110
"""About how many letters fit across TEXT_COLUMNS columns."""
_MARKS = b"<dc:creator>simcore<", b"<AppVersion>12.0000<"  # XlsxWriter poses as Excel 2007.
_AMOUNTS = {"type": "2_color_scale", "min_color": "#FFFFFF", "max_color": "#7DB9DE"}
_CHANGES = {
    "type": "3_color_scale",
    "min_color": "#EBA070",
    "mid_color": "#FFFFFF",
    "max_color": "#7DB9DE",
    "mid_type": "num",
    "mid_value": 0,
}


def is_ours(data: bytes) -> bool:
    """A program that saves a workbook notes the time or its own version, which tells an edited one from ours."""
    try:
        properties = b"".join(map(ZipFile(BytesIO(data)).read, ("docProps/core.xml", "docProps/app.xml")))
    except (BadZipFile, KeyError):
        return False
    times = re.findall(rb"<dcterms:(?:created|modified)[^>]*>([^<]*)", properties)
    return len(set(times)) == 1 and all(mark in properties for mark in _MARKS)


def workbook(document: Document) -> bytes:
    data, document = BytesIO(), links.without_links(document)
    book = Workbook(data, {"in_memory": True})
    book.set_properties(
        {"title": document.title, "author": "simcore", "created": datetime.combine(date.today(), time())}
    )
    style = cache(lambda **properties: book.add_format({"valign": "top"} | properties))
    findings = _Sheet(book, style, "Findings", document.title)
    findings.blocks(document.blocks)
    requests: list[list[Any]] = []
    for anchor, _, part in document.outline():
        if not isinstance(part, Section):
            findings.row += 1
            if part.title:
                findings.text(part.title, bold=True, font_size=13)
            findings.blocks(part.blocks)
            continue
        if not part.title and not part.data:
            findings.blocks(part.blocks)
            continue
        name = _sheet_name(anchor, part.title)
        findings.link(name, part.title)
        findings.blocks([block for block in part.blocks if isinstance(block, Lead | Verdict)])
        sheet = _Sheet(book, style, name, part.title)
        sheet.blocks(part.blocks)
        for each in part.data:
            sheet.data(each)
            requests += ([name, *row] for row in _flattened(each.provenance))
    findings.row += 1
    findings.blocks([Note(CREDIT)])
    provenance = _Sheet(book, style, "Provenance", "Everything that the numbers depend on")
    first = provenance.grid(["sheet", "part", "name", "value"], requests)
    provenance.sheet.autofilter(first - 1, 0, first + len(requests) - 1, 3)
    provenance.sheet.freeze_panes(first, 0)
    book.close()
    return data.getvalue()


def _sheet_name(anchor: str, title: str) -> str:
    """Excel allows 31 UTF-16 units and few signs. The number keeps names apart."""
    words = re.sub(r"[\[\]:*?/\\'\x00-\x1f\U00010000-\U0010ffff]", "", title).split()
    return " ".join([anchor[1:].replace("-", "."), *words])[:31].strip()


def _flattened(provenance: dict[str, Any], part: str = "request") -> Iterator[list[Any]]:
    for name, value in provenance.items():
        if isinstance(value, dict):
            yield from _flattened(value, name if part == "request" else f"{part}: {name}")
        elif value is not None:
            yield [part, name, json.dumps(value, ensure_ascii=False) if isinstance(value, list | tuple) else value]


def _number(cell: Cell) -> tuple[float, str] | str:
    """Its value, and a format that prints it as the report does. A bound such as '>99.9%' is its own format."""
    if cell.value is None or not cell.text:
        return cell.text
    unit = "%" if cell.is_chance else "f"
    for places, sign in product(range(MOST_DECIMALS + 1), ("", "+")):
        if f"{cell.value:{sign},.{places}{unit}}" == cell.text:
            pattern = f"#,##0{'.' if places else ''}{'0' * places}{unit.strip('f')}"
            return cell.value, f"{sign}{pattern};-{pattern}"
    return cell.value, f'"{cell.text}";"{cell.text}"'


def _aligned(right: bool, column: int) -> dict[str, Any]:
    """The indent keeps words clear of a number on their left."""
    return {"align": "right"} if right else {"align": "left", "indent": min(column, 1)}


class _Sheet:
    """Written from the top down. Text goes in through `write_string` alone, so it is never a formula or a link."""

    def __init__(self, book: Any, style: Any, name: str, title: str) -> None:
        self.sheet, self._style, self.row = book.add_worksheet(name), style, 0
        self._widths: dict[int, int] = {}
        self.sheet.hide_gridlines(2)
        self.sheet.fit_to_pages(1, 0)
        self.sheet.set_column(0, 40, 13)
        self.text(title, bold=True, font_size=15)

    def text(self, text: str, font_size: int = 11, **style: Any) -> None:
        cell = self._style(text_wrap=True, font_size=font_size, **style)
        self.sheet.merge_range(self.row, 0, self.row, TEXT_COLUMNS - 1, "", cell)
        self.sheet.write_string(self.row, 0, text, cell)
        # Excel does not fit a row's height to merged cells.
        self.sheet.set_row(self.row, 1.36 * font_size * math.ceil((len(text) + 1) * font_size / 11 / TEXT_WIDTH) + 3)
        self.row += 1

    def link(self, sheet: str, text: str) -> None:
        self.sheet.write_url(self.row, 0, f"internal:{quote_sheetname(sheet)}!A1")
        self.text(text, bold=True, font_color="#00609A", underline=True)

    def blocks(self, blocks: Sequence[Block]) -> None:
        for block in blocks:
            if (
                isinstance(block, Table) and block.kind == "rule change"
            ):  # Sentences, which no column is wide enough for.
                for rule, *sides in block.lines[1:]:
                    self.text(rule, bold=True)
                    for name, text in zip(block.header[1:], sides, strict=True):
                        self.text(f"{name}: {text}")
            elif isinstance(block, Table):
                self._table(block)
            elif isinstance(block, Verdict):
                self.text(f"{block.word}: {block.in_full}")
            elif isinstance(block, Heading):
                self.row += 1
                self.text(f"{block.number}. {block.text}" if block.number else block.text, 13, bold=True)
            elif not isinstance(block, Chart | Playable):
                size, color = (9, "#4D5964") if isinstance(block, Note) else (11, "#14202B")
                for line in block.text.splitlines():
                    self.text(line, size, font_color=color)

    def data(self, data: Data) -> None:
        header = [str(name) for name in data.table]
        rows = [list(row.values()) for row in Rows.of(data.table).records(OPEN)]
        # Each metric has a scale of its own, so its rows are kept together.
        metrics: dict[Any, list[list[Any]]] = {}
        for row in rows:
            metrics.setdefault(row[header.index("metric")] if "metric" in header else None, []).append(row)
        first = self.grid(header, [row for own in metrics.values() for row in own], "The numbers in full")
        if rows and not self.sheet.autofilter_area:
            self.sheet.autofilter(first - 1, 0, first + len(rows) - 1, len(header) - 1)
        for own in metrics.values():
            for name, scale in (("estimate", _AMOUNTS), ("difference", _CHANGES)):
                if name in header:
                    self._shade(first, len(own), [header.index(name)], scale)
            first += len(own)

    def grid(self, header: list[str], rows: list[list[Any]], title: str = "", numeric: Sequence[int] = ()) -> int:
        """Returns the first row under the header. A pair in a cell is a number and its format."""
        self.row += 1
        if title:
            self.text(title, bold=True)
        if self.row + len(rows) >= MOST_ROWS:
            raise BadInput(f"A sheet holds {MOST_ROWS:,} rows, and '{self.sheet.name}' needs more. Use --format html.")
        for column, name in enumerate(header):
            right = column in numeric or any(type(row[column]) in (int, float) for row in rows[:1])
            style = self._style(bold=True, bottom=1, bg_color="#E3E8EC", **_aligned(right, column))
            self._cell(self.row, column, name, style)
        first = self.row + 1
        for at, row in enumerate(rows, first):
            for column, value in enumerate(row):
                right = column in numeric or type(value) in (int, float)
                self._cell(at, column, value, self._style(**_aligned(right, column)))
        self.row = first + len(rows) + 1
        return first

    def _table(self, table: Table) -> None:
        rows = [[_number(each) if isinstance(each, Cell) else each for each in row] for row in table.rows]
        first = self.grid(table.header, rows, table.title, table.numeric)
        chances = [at for at in table.numeric if all(getattr(row[at], "is_chance", False) for row in table.rows)]
        self._shade(first, len(rows), chances, _AMOUNTS)

    def _shade(self, first: int, count: int, columns: list[int], scale: dict[str, Any]) -> None:
        if count > 1 and columns:
            ranges = [xl_range(first, column, first + count - 1, column) for column in columns]
            self.sheet.conditional_format(ranges[0], scale | {"multi_range": " ".join(ranges)})

    def _cell(self, row: int, column: int, value: Any, style: Any) -> None:
        if isinstance(value, tuple):
            self.sheet.write_number(
                row, column, value[0], self._style(num_format=value[1], **_aligned(column > 0, column))
            )
        elif isinstance(value, bool):
            self.sheet.write_boolean(row, column, value)
        elif isinstance(value, int | float) and abs(value) < 1e15:  # Excel would round a longer seed.
            digits = "0" if isinstance(value, int) else "0.0E+00" if 0 < abs(value) < 1e-4 else "0.0000"
            self.sheet.write_number(row, column, value, self._style(num_format=digits))
        elif value is not None:
            self.sheet.write_string(row, column, str(value), style)
            if (width := min(len(str(value)) + 3, 40)) > self._widths.get(column, 13):
                self._widths[column] = width
                self.sheet.set_column(column, column, width)
