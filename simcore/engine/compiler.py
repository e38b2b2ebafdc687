"""The source of a scenario's kernel, and its machine code, through a cache that never serves old code.

Numba's own cache misses an edit to a rule in another file, and takes half a second to start. This one is keyed on a
digest of everything that goes into a kernel, and needs only LLVM to load one.
"""

import ctypes
import hashlib
import os
import pickle
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numpy as np

from simcore import store
from simcore.dice import Dice, compiled
from simcore.dice.memory import Primitive
from simcore.engine import kernels, translate
from simcore.engine.records import offset
from simcore.engine.scenario import Scenario

KEEP_DAYS = 180
_PACKAGE = Path(__file__).parents[1]
# What shapes a kernel's code or its results without being translated into it.
MACHINERY = hashlib.sha256(
    b"".join(
        (_PACKAGE / f"{name}.py").read_text(encoding="utf-8").encode()
        for name in ("dice/odds", "dice/tables", "engine/compiler", "engine/linking", "engine/machine", "engine/chunks")
    )
).hexdigest()


@dataclass(frozen=True)
class Source:
    """A kernel before it is compiled. It holds nothing of the user's modules, so it can go to any worker."""

    digest: str
    machinery: str
    program: bytes


class MachineCode(NamedTuple):
    object_file: bytes
    entry: str
    needs_numba: bool
    """It calls something that only Numba's runtime has."""


@lru_cache(maxsize=256)
def source_of(scenario: Scenario, exact: bool) -> Source:
    """The enumerating kernel's source, or the sampling one's."""
    metrics = tuple((field.low, field.type is bool) for field in scenario.outcome.fields.values())
    usual = tuple((offset(scenario.settings, path), value) for path, value in scenario.usual)
    program = translate.translate(
        kernels.walk_paths if exact else kernels.sample_trials,
        {
            **dict(scenario.stand_ins),
            Dice.draw: compiled.walk if exact else compiled.sample,
            kernels.play: scenario.play,
            kernels.new_settings: scenario.settings,
            kernels.new_outcome: scenario.outcome,
            kernels.pin_usual: Primitive("pin", usual),
            kernels.values_of: Primitive("metric_values", metrics),
        },
    )
    return Source(program.digest(), MACHINERY, pickle.dumps(program))


class _Raised(ctypes.Structure):
    """How Numba's code hands over an exception."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int))


class Kernel:
    """Takes six whole numbers and returns one. The GIL is released while it runs."""

    def __init__(self, code: MachineCode) -> None:
        if code.needs_numba:
            from simcore.engine import linking

            linking.contexts()
        machine = llvm.Target.from_default_triple().create_target_machine(jit=True)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_file))
        self._engine.finalize_object()
        prototype = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, *[ctypes.c_int64] * 6)
        self._entry = prototype(self._engine.get_function_address(code.entry))

    def __call__(self, *arguments: int) -> int:
        result, raised = ctypes.c_int64(), ctypes.POINTER(_Raised)()
        if self._entry(ctypes.byref(result), ctypes.byref(raised), *arguments):
            kind, details, _ = pickle.loads(ctypes.string_at(raised.contents.pickled, raised.contents.size))
            raise kind(*details or ())
        return result.value


_kernels: dict[str, Kernel] = {}
_compiling = threading.Lock()


def kernel(source: Source, on_compile: Callable[[], None] = lambda: None) -> Kernel:
    """`on_compile` is called if neither memory nor the disk cache has it."""
    with _compiling:
        if source.digest not in _kernels:
            key = hashlib.sha256(repr((source.digest, MACHINERY, _toolchain())).encode()).hexdigest()
            path = store.folder("kernels") / f"{key[:32]}.kernel"
            if (code := store.load(path)) is None:
                on_compile()
                from simcore.engine import linking

                code = linking.compile_program(pickle.loads(source.program))
                store.save(path, code, KEEP_DAYS)
            _kernels[source.digest] = Kernel(MachineCode(*code))
        return _kernels[source.digest]


@cache
def _toolchain() -> Any:
    """This processor, and the compiler with its options."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    numba = find_spec("numba")
    version = Path(str(numba and numba.origin)).with_name("_version.py").read_bytes()  # Importing it is slow.
    options = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_") and "CACHE" not in item[0])
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    return processor, llvm.llvm_version_info, version, np.__version__, options
