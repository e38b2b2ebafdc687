"""The compiler's second target: libraries of WebAssembly, and the manifest by which a browser finds its kernels."""

import hashlib
import json
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import wait
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from simcore.engine.compile import manifest
from simcore.engine.compile.compiler import KEEP_DAYS
from simcore.engine.compile.processes import CompilerProcesses
from simcore.engine.compile.sources import MACHINERY, KernelSource, contents_of, source_of
from simcore.engine.compile.toolchain import failures_reported, toolchain
from simcore.engine.declare.scenario import Scenario
from simcore.support import progress, store
from simcore.support.seals import digest

_LINKING = "--experimental-pic -shared --import-memory -Bsymbolic --unresolved-symbols=import-dynamic --strip-all"


def built(wanted: Iterable[tuple[Scenario, bool]], cores: int, moved: Callable[[str], str]) -> dict[str, bytes]:
    """The files for `manifest.use`. `moved` gives the path that a user's Python file will have there."""
    sources = {}
    with progress.task("Reading the rules", len(wanted := list(wanted)), "kernels") as task:
        for scenario, exact in wanted:
            sources[manifest.key_of(scenario, exact)] = source_of(scenario, exact)
            task.advance()
    # Kernels that share parts share a library, so that a browser loads only what a question needs.
    libraries: dict[str, dict[str, KernelSource]] = {}
    for each in (kernel for source in sources.values() for kernel in source.with_variant):
        name = digest(repr([part.digest for part in each.parts] or each.digest).encode())
        libraries.setdefault(f"{name}.so", {})[each.digest] = each
    pieces = {
        piece.digest: piece for own in libraries.values() for each in own.values() for piece in (*each.parts, each)
    }
    objects = _compiled(list(pieces.values()), cores)
    kernels = {
        each.digest: (name, [(moved(file), line) for file, line in each.places], *map(sorted, contents_of(each)))
        for name, own in libraries.items()
        for each in own.values()
    }
    entries = {
        key: (each.digest, each.reached, each.variant and each.variant.source.digest) for key, each in sources.items()
    }
    files = {name: _linked(list(own.values()), objects) for name, own in libraries.items()}
    return files | {manifest.FILE: json.dumps({"entries": entries, "kernels": kernels}).encode()}


def _path(*key: object) -> Path:
    return (
        store.folder("kernels")
        / f"{hashlib.sha256(repr((key, MACHINERY, toolchain())).encode()).hexdigest()[:32]}.wasm"
    )


def _for_the_web(source: KernelSource) -> bytes:
    program = pickle.loads(source.program)
    return pickle.dumps(replace(program, web_symbols=tuple(map(source.symbol, range(len(program.entries))))))


def _compiled(pieces: Sequence[KernelSource], cores: int) -> dict[str, bytes]:
    objects = {each.digest: store.load(_path(each.digest)) for each in pieces}
    if not (missing := [each for each in pieces if not objects[each.digest]]):
        return objects
    progress.notice("Compiling for the browser. This happens only once, and takes some minutes.")
    with closing(CompilerProcesses(cores)) as others, progress.task("Compiling", len(missing), "kernels") as task:
        for each, job in [(each, others.compile(_for_the_web(each))) for each in missing]:
            while not wait([job], 0.1).done:
                progress.check_in()
            with failures_reported():
                objects[each.digest] = (job.result() or _compiled_here(each))[0]
            store.save(_path(each.digest), objects[each.digest], KEEP_DAYS)
            task.advance()
    return objects


def _compiled_here(source: KernelSource) -> tuple[bytes, ...]:
    """To see why another process has failed."""
    from simcore.engine.compile import linking

    return linking.compile_program(pickle.loads(_for_the_web(source)))[:1]


def _linked(kernels: list[KernelSource], objects: dict[str, bytes]) -> bytes:
    digests = list(dict.fromkeys(piece.digest for each in kernels for piece in (*each.parts, each)))
    if library := store.load(path := _path(digests, _LINKING)):
        return library
    with TemporaryDirectory() as folder, failures_reported():
        for each in digests:
            Path(folder, f"{each[:16]}.o").write_bytes(objects[each])
        given = [*(f"--export={each.symbol(0)}" for each in kernels), *(f"{each[:16]}.o" for each in digests)]
        linker = [sys.executable, "-m", "ziglang", "wasm-ld", *_LINKING.split()]
        subprocess.run([*linker, *given, "-o", "kernels.so"], cwd=folder, check=True, capture_output=True)
        store.save(path, library := Path(folder, "kernels.so").read_bytes(), KEEP_DAYS)
    return library
