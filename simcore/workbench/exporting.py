"""What the page hands to the designer as a download: a table, a report, or all of the plain files."""

import zipfile
from base64 import b64encode
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any

import simcore
from simcore.house_rules import loading
from simcore.reporting.tables import csv_text
from simcore.support.files import read_bytes
from simcore.workbench.address import Address
from simcore.workbench.asking.cards import result_of
from simcore.workbench.folder import Folder
from simcore.workbench.situation import Situation


def _download(name: str, data: bytes) -> dict[str, str]:
    return {"name": name, "data": b64encode(data).decode()}


def csv(folder: Folder, address: Address) -> dict[str, str]:
    """Without the byte-order mark, Excel misreads accents."""
    rows = result_of(folder, address).rows
    return _download(f"{address.view}-{PurePosixPath(address.scenario).stem}.csv", csv_text(rows).encode("utf-8-sig"))


def report(folder: Folder, name: str) -> dict[str, str]:
    """It is also left in the folder, where `simcore report` would put it."""
    path = simcore.report(folder.path(name), out=folder.path("reports"))
    return _download(path.name, read_bytes(path))


def editor(situation: Situation) -> dict[str, Any]:
    return {"files": [each._asdict() | {"title": each.title} for each in situation.items]}


def archive(folder: Folder, address: Address) -> dict[str, str]:
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name in (each.name for each in Situation(address, folder).items if not loading.file_of(each.name)):
            packed.writestr(name, read_bytes(folder.path(name)))
    return _download("simcore-files.zip", data.getvalue())
