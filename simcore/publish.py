"""Writes the report of some experiments."""

from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from simcore.api import File, Running
from simcore.chapters import compose
from simcore.errors import BadInput, unknown
from simcore.files import word, write_whole
from simcore.question import listed
from simcore.reporting import html

FORMATS = ("html",)
BUNDLED_NAME = "matrix-balance"


def report(
    experiments: File | Iterable[File] | None = None,
    *,
    out: File = "reports",
    format: str = "html",
    trust: File | Iterable[File] | None = None,
    **running: Unpack[Running],
) -> Path:
    """Run experiment files, or else the bundled ones, and write one offline report in the folder `out`.

    Options given here win over those in the files. `trust` names the Python files that they may run.
    Returns the report's path.
    """
    if word(format) not in FORMATS:
        raise unknown("report format", format, FORMATS)
    files = [Path(each) for each in listed(experiments)]
    target = Path(out) / f"{'+'.join(path.stem for path in files)[:120] or BUNDLED_NAME}.html"
    _refuse_to_overwrite(target)
    overrides = {name: value for name, value in running.items() if value is not None}
    write_whole(target, html.page(compose(files, overrides, [Path(each) for each in listed(trust)])).encode())
    return target


def _refuse_to_overwrite(target: Path) -> None:
    try:
        with target.open("rb") as file:
            ours = html.SIGNATURE.encode() in file.read(1000)
    except FileNotFoundError:
        return
    except OSError as error:
        raise BadInput(f"Cannot write {target}: {error.strerror}.") from None
    if not ours:
        raise BadInput(f"{target} exists and is not a simcore report. Move it, or choose another folder with --out.")
