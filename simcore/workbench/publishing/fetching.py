"""Fetches Pyodide and NumPy's WebAssembly wheel, once. npm and pip do that, from wherever they are set up to look."""

import hashlib
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from simcore.support import store
from simcore.support.errors import BadInput
from simcore.support.files import write_whole
from simcore.support.progress import notice

PYTHON = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"


class Pinned(NamedTuple):
    name: str
    version: str
    sha256: str


PYODIDE = Pinned("pyodide", "314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb")
NUMPY = Pinned("numpy", "2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc")


def check_tools() -> None:
    if not find_spec("ziglang"):
        raise BadInput('Publishing needs a linker. Where you installed simcore from, run: pip install ".[publish]"')
    program("node")


def program(name: str) -> str:
    if not (found := shutil.which(name)):
        raise BadInput(f"Publishing needs {name}, which comes with Node.js. Install that. Your readers need nothing.")
    return found


def pyodide() -> Path:
    return _kept(PYODIDE) or _fetched(PYODIDE, "npm", [program("npm"), "pack", f"pyodide@{PYODIDE.version}"])


def numpy() -> Path:
    wheel = f"--no-deps --only-binary :all: --ignore-requires-python --platform {PLATFORM} --python-version {PYTHON}"
    return _kept(NUMPY) or _fetched(
        NUMPY, "pip", [sys.executable, "-m", "pip", "download", *wheel.split(), f"numpy=={NUMPY.version}"]
    )


def _place(wanted: Pinned) -> Path:
    return store.folder("downloads") / f"{wanted.name}-{wanted.version}"


def _is_right(path: Path, wanted: Pinned) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == wanted.sha256


def _kept(wanted: Pinned) -> Path | None:
    return _place(wanted) if _is_right(_place(wanted), wanted) else None


def _fetched(wanted: Pinned, client: str, command: Sequence[str]) -> Path:
    what = f"{wanted.name} {wanted.version} for the browser"
    notice(f"Fetching {what}. This happens only once.")
    with TemporaryDirectory() as folder:
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if run.returncode:
            said = "\n    ".join(run.stderr.strip().splitlines()[-3:])
            raise BadInput(f"{client} could not fetch {what}. The first publishing needs a network.\n    {said}")
        if not (right := [each for each in Path(folder).iterdir() if _is_right(each, wanted)]):
            raise BadInput(
                f"What {client} fetched as {what} is not the file that simcore was tested with, so it is not used."
            )
        write_whole(_place(wanted), right[0].read_bytes())
    return _place(wanted)
