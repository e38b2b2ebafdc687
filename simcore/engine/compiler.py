"""Compiles a kernel around a scenario's rule, through a disk cache that never serves old code.

Numba keys its cache on one function's file, so it misses an edit to a rule in another. Here the kernel's name, which
is part of that key, carries a digest of everything that goes into it.
"""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np

from simcore.dice import Dice, compiled, memory
from simcore.engine import kernels, linking, stack, translate
from simcore.engine.scenario import Scenario

Kernel = Callable[[int, int, int, int, int, int], int]

# What shapes machine code without being translated.
_MACHINERY = b"".join(
    Path(str(path)).read_bytes()
    for path in (memory.__file__, stack.__file__, linking.__file__, translate.__file__, __file__)
)

_kernels: dict[tuple[Scenario, bool], Kernel] = {}
_by_digest: dict[str, Kernel] = {}
_compiling = threading.Lock()


def kernel(scenario: Scenario, *, exact: bool, on_compile: Callable[[], None]) -> Kernel:
    """The sampling or the enumerating kernel. `on_compile` is called if neither memory nor the disk cache has it."""
    with _compiling:
        if (scenario, exact) not in _kernels:
            _kernels[scenario, exact] = _compiled(scenario, exact, on_compile)
        return _kernels[scenario, exact]


def _compiled(scenario: Scenario, exact: bool, on_compile: Callable[[], None]) -> Kernel:
    program = translate.translate(
        kernels.walk_paths if exact else kernels.sample_trials,
        {
            **dict(scenario.stand_ins),
            Dice.draw: compiled.walk if exact else compiled.sample,
            kernels.play: scenario.play,
            kernels.new_settings: scenario.settings,
            kernels.new_outcome: scenario.outcome,
            kernels.pin_usual: stack.pin(scenario.settings, dict(scenario.usual)),
            kernels.values_of: stack.metric_values(scenario.outcome),
        },
    )
    metrics = [(field.low, field.type is bool) for field in scenario.outcome.fields.values()]
    flags = numba.config.BOUNDSCHECK, repr(numba.config.OPT), np.__version__
    digest = hashlib.sha256(repr((program.digest(), metrics, scenario.usual, flags)).encode() + _MACHINERY).hexdigest()[
        :24
    ]
    if digest not in _by_digest:
        namespace: dict[str, Any] = {"__name__": kernels.__name__}
        entry = linking.define(program, next(iter(program.functions)), namespace)
        entry.__qualname__ += digest
        pipeline = linking.pipeline(program, namespace, on_compile)
        # Rules allocate nothing, so they need no reference counting.
        dispatcher = numba.njit(entry, nogil=True, _nrt=False, no_cfunc_wrapper=True, pipeline_class=pipeline)
        with suppress(RuntimeError):  # No folder is writable, so every process compiles.
            dispatcher.enable_caching()
        _by_digest[digest] = dispatcher.compile(numba.int64(*[numba.int64] * 6))
    return _by_digest[digest]
