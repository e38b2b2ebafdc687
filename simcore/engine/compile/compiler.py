"""A kernel's machine code, through a cache that never serves old code.

Numba's own cache misses an edit to a rule in another file, and takes half a second to start. This one is keyed on a
digest of everything that goes into a kernel, and needs only LLVM to load one.
"""

import ctypes
import hashlib
import pickle
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from simcore.dice import Dice
from simcore.engine.compile import translate
from simcore.engine.compile.processes import CompilerProcesses
from simcore.engine.compile.sources import MACHINERY, KernelSource, source_of
from simcore.engine.compile.toolchain import failures_reported, llvm, toolchain
from simcore.engine.declare.fields import metric, setting
from simcore.engine.declare.records import Outcome, Settings
from simcore.engine.declare.scenario import scenario
from simcore.support import store

KEEP_DAYS = 180


class MachineCode(NamedTuple):
    object_file: bytes
    entries: tuple[str, ...]
    needs_numba: bool
    """It calls something that only Numba's runtime has."""


class KernelFailed(Exception):
    """Holds the error that a kernel raised, and its position among the source's `places`, or -1."""


class NotCompiled(Exception):
    """Numba works, and has refused a user's rule. Holds its report."""


class _Raised(ctypes.Structure):
    """How Numba's code hands over an exception."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int))


class Kernel:
    """Takes six whole numbers and returns one, with the GIL released. A part is only called by other kernels."""

    def __init__(self, addresses: list[int], holder: object) -> None:
        """`holder` keeps its machine code in memory."""
        prototype = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, *[ctypes.c_int64] * 6)
        self.addresses, self._entry, self._holder = addresses, prototype(addresses[0]), holder

    @classmethod
    def of(cls, code: MachineCode) -> "Kernel":
        if code.needs_numba:
            from simcore.engine.compile import linking

            linking.contexts()
        machine = llvm.Target.from_default_triple().create_target_machine(jit=True)
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_file))
        engine.finalize_object()
        return cls([engine.get_function_address(each) for each in code.entries], engine)

    @classmethod
    def in_library(cls, file: str, symbol: str) -> "Kernel":
        library = ctypes.CDLL(file)
        return cls([ctypes.cast(library[symbol], ctypes.c_void_p).value or 0], library)

    def __call__(self, *arguments: int) -> int:
        result, raised = ctypes.c_int64(), ctypes.POINTER(_Raised)()
        if status := self._entry(ctypes.byref(result), ctypes.byref(raised), *arguments):
            kind, details, _ = pickle.loads(ctypes.string_at(raised.contents.pickled, raised.contents.size))
            raise KernelFailed(kind(*details or ()), status - translate.FIRST_PLACE)
        return result.value


_kernels: dict[str, Kernel] = {}
_ahead: dict[str, Future[Any]] = {}
_elsewhere: list[CompilerProcesses] = []
_loading, _compiling = threading.Lock(), threading.Lock()


def cached(source: KernelSource) -> Kernel | None:
    """From memory or from the disk cache, without waiting for any compile."""
    if source.digest not in _kernels and source.built:
        _kernels[source.digest] = Kernel.in_library(source.built.library, source.symbol(0))
    elif source.digest not in _kernels:
        with failures_reported():
            if all((codes := _stored(source)).values()):
                _load(source, codes)
    return _kernels.get(source.digest)


def kernel(source: KernelSource, cores: int = 1) -> Kernel:
    if ready := cached(source):
        return ready
    with _compiling, failures_reported(NotCompiled):
        codes = _stored(source)  # Another thread may have compiled some of it meanwhile.
        if missing := [each for each in (*source.parts, source) if codes.get(each.digest, True) is None]:
            # Another process takes a moment to start, so the largest is done here. Then they work from opposite ends.
            largest, *others = sorted(missing, key=lambda each: len(each.program), reverse=True)
            with compiling_ahead([replace(each, parts=(), variant=None) for each in others], cores):
                codes |= {each.digest: _compiled_somewhere(each) for each in (largest, *reversed(others))}
        _load(source, codes)
    return _kernels[source.digest]


def _stored(source: KernelSource) -> dict[str, Any]:
    """For each piece that is not in memory, what the disk cache has, or None."""
    return {each.digest: store.load(_path(each)) for each in (*source.parts, source) if each.digest not in _kernels}


def _load(source: KernelSource, codes: dict[str, Any]) -> None:
    with _loading:
        for each in (*source.parts, source):
            if each.digest not in _kernels:
                loaded = Kernel.of(MachineCode(*codes[each.digest]))
                for number, address in enumerate(loaded.addresses):
                    llvm.add_symbol(each.symbol(number), address)
                _kernels[each.digest] = loaded  # Last, since other threads look there without the lock.


@contextmanager
def compiling_ahead(sources: Iterable[KernelSource], cores: int) -> Iterator[None]:
    """Meanwhile idle cores compile those that the cache lacks, in order."""
    with failures_reported():
        pieces = {
            piece.digest: piece for each in sources for piece in (*each.parts, *each.with_variant) if not each.built
        }
        wanted = [each for digest, each in pieces.items() if digest not in _ahead and not _path(each).exists()]
    with closing(CompilerProcesses(cores - 1)) as idle:
        try:
            for each in wanted if cores > 1 else ():
                _ahead[each.digest] = idle.compile(each.program)
                _ahead[each.digest].add_done_callback(partial(_keep, each))
            yield
        finally:
            for each in wanted:
                _ahead.pop(each.digest, None)


@contextmanager
def compiling_elsewhere() -> Iterator[None]:
    """Meanwhile another process does all the compiling, which here would hold up every other thread."""
    with closing(CompilerProcesses(1)) as other:
        _elsewhere.append(other)
        try:
            yield
        finally:
            _elsewhere.remove(other)


def fill_cache(source: KernelSource) -> None:
    """For another process to load."""
    for each in (*source.parts, *source.with_variant):
        if not _path(each).exists():
            _compiled_somewhere(each)


def _keep(source: KernelSource, job: Future[Any]) -> None:
    if not job.cancelled() and job.result():
        store.save(_path(source), job.result(), KEEP_DAYS)


def _compiled_somewhere(source: KernelSource) -> tuple[Any, ...]:
    job = _ahead.get(source.digest)
    if job is None or job.cancel() or not (code := job.result()):
        code = (_elsewhere and _elsewhere[0].compile(source.program).result()) or _compiled(source)
        store.save(_path(source), code, KEEP_DAYS)
    return code


def _path(source: KernelSource) -> Path:
    key = hashlib.sha256(repr((source.digest, MACHINERY, toolchain())).encode()).hexdigest()
    return store.folder("kernels") / f"{key[:32]}.kernel"


class _Sides(Settings):
    sides: int = setting("sides", 6)


class _Face(Outcome):
    face: int = metric("face")


@scenario(rules="")
def _one_die(p: _Sides, dice: Dice, out: _Face) -> None:
    out.face = dice.total(1, p.sides)


def _compiled(source: KernelSource) -> tuple[Any, ...]:
    from simcore.engine.compile import linking

    try:
        return linking.compile_program(pickle.loads(source.program))
    except Exception as error:
        if not source.places:
            raise
        # A user's rule is to blame only if the same loop compiles around a rule that is known to be sound.
        linking.compile_program(pickle.loads(source_of(vars(_one_die)["scenario"], False).program))
        raise NotCompiled(str(error)) from error
