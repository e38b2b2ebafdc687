"""Python for a browser, with simcore and its libraries: pared, compiled to bytecode for a quick start, and packed."""

import gzip
import json
import re
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from collections.abc import Mapping
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import simcore
from simcore.support import store
from simcore.support.errors import BadInput
from simcore.support.files import write_whole
from simcore.support.progress import notice
from simcore.support.seals import digest
from simcore.workbench.publishing import fetching

Files = dict[str, bytes]
KEEP_DAYS = 60
LIBRARIES = (
    "beautifulsoup4",
    "defusedxml",
    "jinja2",
    "lark",
    "markupsafe",
    "platformdirs",
    "soupsieve",
    "tomlkit",
    "typing_extensions",
)
"""They are plain Python, so those that are installed here will do."""
_PYODIDE = {"loader": "pyodide.mjs", "glue": "pyodide.asm.mjs", "lock": "pyodide-lock.json", "wasm": "pyodide.asm.wasm"}
_SPARE_IN_STDLIB = re.compile(
    r"(_pyrepl|unittest|xmlrpc|wsgiref|dbm|sqlite3|multiprocessing|http|pdb|bdb|pydoc|doctest|imaplib|smtplib|ftplib"
    r"|poplib|mailbox|optparse|pickletools|argparse|turtle|plistlib|_pyio|_pydatetime|cmd|modulefinder|pyclbr|socketserver|_pydecimal|profile|cProfile|pstats|trace|tracemalloc|tabnanny|wave)[./]"
    r"|encodings/(?!__init__|aliases|ascii|utf_|latin_1|cp1252|cp437|unicode_escape|raw_unicode|idna)"
)
_SPARE_IN_LIBRARIES = re.compile(
    r"(^|/)(tests|testing|f2py|fft|random|polynomial|distutils|_examples|_pyinstaller|tools)/|_tests\.|lapack_lite"
)
_SPARE_IN_SIMCORE = re.compile(
    r"(cli|lab|experiments|notebooks|workbench/(scripts|templates|serving|publishing))/|__pycache__"
)


def parts() -> Files:
    """Each packed with gzip. `site` is a bundle."""
    own, numpy = _simcore(), _unzipped(fetching.numpy().read_bytes())
    site = {
        name: data
        for name, data in (numpy | _libraries()).items()
        if name.endswith((".py", ".so", ".lark")) and not _SPARE_IN_LIBRARIES.search(name)
    }
    recipe = [
        fetching.PYODIDE,
        *(Path(__file__).with_name(name).read_bytes() for name in ("runtime.py", "precompile.mjs")),
    ]
    path = store.folder("downloads") / f"{digest(repr(recipe).encode() + bundle(site | own))}.runtime"
    if not (packed := store.load(path)):
        notice("Preparing Python for the browser.")
        store.save(path, packed := _packed(site, own), KEEP_DAYS)
    return packed


def squeezed(data: bytes) -> bytes:
    return gzip.compress(data, mtime=0)


def bundle(files: Mapping[str, bytes]) -> bytes:
    """A line with each file's name and size, and then all of them. A page unpacks that far sooner than a zip."""
    return b"".join([json.dumps({name: len(data) for name, data in files.items()}).encode(), b"\n", *files.values()])


def _packed(site: Files, own: Files) -> Files:
    with TemporaryDirectory() as name, tarfile.open(fetching.pyodide()) as package:
        runtime = {Path(each.name).name: file.read() for each in package if (file := package.extractfile(each))}
        stdlib = {
            name: data
            for name, data in _unzipped(runtime["python_stdlib.zip"]).items()
            if not _SPARE_IN_STDLIB.match(name)
        }
        folder = Path(name)
        for place, files in {"pyodide": runtime, "build/stdlib": stdlib, "build/site": site, "build/own": own}.items():
            for each, data in files.items():
                write_whole(folder / place / each, data)
        _precompile(folder)
        with zipfile.ZipFile(archive := BytesIO(), "w") as library:
            for each, data in _read(folder / "build/stdlib", without=".py").items():
                library.writestr(zipfile.ZipInfo(each), data)
        # simcore keeps its source, which users' rules are checked against.
        everything = {f"site/{each}": data for each, data in _read(folder / "build/site", without=".py").items()}
        everything |= {f"own/{each}": data for each, data in _read(folder / "build/own").items()}
    found = {part: runtime[file] for part, file in _PYODIDE.items()} | {
        "stdlib": archive.getvalue(),
        "site": bundle(everything),
    }
    return {part: squeezed(data) for part, data in found.items()}


def _precompile(folder: Path) -> None:
    command = [
        fetching.program("node"),
        str(Path(__file__).with_name("precompile.mjs")),
        str(folder / "pyodide"),
        str(folder / "build"),
    ]
    run = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if run.returncode:
        said = (run.stdout + run.stderr).strip()[-400:]
        raise BadInput(f"Node.js could not run the browser's Python. Publishing needs version 20 or later.\n{said}")


def _unzipped(data: bytes) -> Files:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        return {each.filename: archive.read(each) for each in archive.infolist() if not each.is_dir()}


def _read(folder: Path, without: str | None = None) -> Files:
    paths = sorted(
        (each for each in folder.rglob("*") if each.is_file() and each.suffix != without),
        key=lambda each: (each.suffix, each),
    )
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in paths}


def _simcore() -> Files:
    every = _read(Path(simcore.__file__).parent)
    return {f"simcore/{name}": data for name, data in every.items() if not _SPARE_IN_SIMCORE.search(name)}


def _libraries() -> Files:
    files = (each for name in LIBRARIES for each in distribution(name).files or ())
    return {
        each.as_posix(): each.read_binary()
        for each in files
        if each.suffix in (".py", ".lark") and ".." not in each.parts
    }


def licences() -> str:
    """Of all in a page that is not simcore's."""
    pyodide = (
        f"Pyodide {fetching.PYODIDE.version} is under the Mozilla Public License 2.0, at https://mozilla.org/MPL/2.0/. "
        "Its source is at https://github.com/pyodide/pyodide. It is built with Emscripten (MIT licence), "
        f"and holds Python {fetching.PYTHON}, whose licence follows."
    )
    homes = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    python = next(
        (each.read_bytes() for home in homes for each in home.glob("LICENSE*.txt")),
        b"https://docs.python.org/3/license.html",
    )
    texts = {"Pyodide": pyodide.encode(), "Python": python}
    is_licence = re.compile(r"(?i)\.dist-info/(.*/)?(licen[cs]e|copying|notice)[^/]*$").search
    texts |= {name: data for name, data in _unzipped(fetching.numpy().read_bytes()).items() if is_licence(name)}
    files = (each for name in (*LIBRARIES, "plotly") for each in distribution(name).files or ())
    texts |= {each.as_posix(): each.read_binary() for each in files if is_licence(each.as_posix())}
    return "\n\n".join(f"== {name} ==\n\n{text.decode(errors='replace')}" for name, text in texts.items())
