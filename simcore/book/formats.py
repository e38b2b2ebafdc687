"""Puts a document on disk in one format, whole or not at all, and never over a file that simcore did not write."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from simcore.errors import BadInput, unknown
from simcore.files import refuse_to_overwrite, word, write_whole
from simcore.reporting import html, markdown, pdf
from simcore.reporting.blocks import Chart, Document

FORMATS = ("html", "md", "pdf", "xlsx")
_SEAL = re.compile(rb"%?<!-- simcore ([0-9a-f]{16}) -->\s*\Z")


def named(format: str) -> str:
    """A format that this installation can write."""
    name = {"markdown": "md"}.get(word(format), word(format))
    if name not in FORMATS:
        raise unknown("report format", format, FORMATS)
    if name == "pdf":
        pdf.check_installed()
    return name


def check_free(target: Path) -> None:
    ours = _is_sealed
    if target.suffix == ".xlsx":
        from simcore.reporting.xlsx import is_ours as ours
    refuse_to_overwrite(target, ours, "a simcore report", "choose another folder with --out")
    for folder in (_chart_folder(target) if target.suffix == ".md" else target.parent, *target.parents):
        if folder.exists() and not folder.is_dir():
            raise BadInput(f"Cannot write {target}: {folder} is not a folder. Choose another with --out.")


def write(document: Document, record: dict[str, Any], target: Path) -> None:
    """The format is the target's suffix. `record` is what it takes to run the report again."""
    document = document.for_reading()
    if target.suffix == ".md":
        _write_markdown(document, target)
    elif target.suffix == ".xlsx":
        from simcore.reporting.xlsx import workbook

        _put(target, workbook(document))
    elif target.suffix == ".pdf":
        _put(target, _sealed(pdf.pages(document) + b"\n", b"%"))
    else:
        _put(target, _sealed(f"{html.page(document, record)}\n".encode()))


def _put(target: Path, data: bytes) -> None:
    check_free(target)  # Again, because a build can take minutes.
    write_whole(target, data)


def _digest(data: bytes) -> str:
    """Line ends do not count, because Git may change them."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _sealed(data: bytes, comment: bytes = b"") -> bytes:
    """With a digest in a closing comment, by which a report that somebody has edited is known, and kept."""
    return data + comment + f"<!-- simcore {_digest(data)} -->\n".encode()


def _is_sealed(data: bytes) -> bool:
    seal = _SEAL.search(data, max(len(data) - 100, 0))
    return seal is not None and seal[1].decode() == _digest(data[: seal.start()])


def _chart_folder(target: Path) -> Path:
    return target.with_name(f"{target.stem}-charts")


def _write_markdown(document: Document, target: Path) -> None:
    """A chart is named by its digest, so the old page keeps its charts until the new page has replaced it."""
    folder, charts = _chart_folder(target), dict[Path, bytes]()

    def place(chart: Chart) -> str:
        svg = chart.svg()
        path = folder / f"chart-{_digest(svg)}.svg"
        charts[path] = svg
        return f"{folder.name}/{path.name}"

    page = _sealed(f"{markdown.page(document, place)}\n".encode())
    before = _own_charts(folder)
    for path in charts.keys() - before:
        refuse_to_overwrite(path, lambda _: False, "a simcore chart", "choose another folder with --out")
    try:
        for path in charts.keys() - before:
            write_whole(path, charts[path])
        _put(target, page)
    finally:
        replaced = target.is_file() and target.read_bytes() == page
        for path in _own_charts(folder) - (charts.keys() if replaced else before):
            path.unlink()
        with suppress(OSError):
            folder.rmdir()  # Only if it is empty.


def _own_charts(folder: Path) -> set[Path]:
    found = filter(Path.is_file, folder.glob("chart-*.svg"))
    return {path for path in found if path.stem == f"chart-{_digest(path.read_bytes())}"}
