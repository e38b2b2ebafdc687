"""Compiles a kernel around a scenario's rule, through a disk cache that never serves old code.

Numba keys its cache on one function's file, so it misses an edit to a rule in another. Here the kernel's name, which
is part of that key, carries a digest of everything that goes into it.
"""

import ast
import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.core import event
from numba.extending import overload

from simcore.dice import Dice, compiled, memory
from simcore.engine import kernels, stack, translate
from simcore.engine.scenario import Scenario

Kernel = Callable[[int, int, int, int, int, int], int]

# Rules allocate nothing, so they need no reference counting.
_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True}
# A function of up to this many syntax nodes is always inlined, and so is one that is called from a single place.
_SMALL = 150
# What shapes machine code without being translated.
_MACHINERY = b"".join(
    Path(str(path)).read_bytes() for path in (memory.__file__, stack.__file__, translate.__file__, __file__)
)

_kernels: dict[tuple[Scenario, bool], Kernel] = {}
_by_digest: dict[str, Kernel] = {}
_compiling = threading.Lock()


def kernel(scenario: Scenario, *, exact: bool, on_compile: Callable[[], None]) -> Kernel:
    """The sampling or the enumerating kernel. `on_compile` is called if neither memory nor the disk cache has it."""
    with _compiling:
        if (scenario, exact) not in _kernels:
            with event.install_listener("numba:compile", _Notice(on_compile)):
                _kernels[scenario, exact] = _compiled(scenario, exact)
        return _kernels[scenario, exact]


class _Notice(event.Listener):  # type: ignore[misc]
    def __init__(self, announce: Callable[[], None]) -> None:
        self._pending = [announce]

    def on_start(self, _: Any) -> None:
        if self._pending:
            self._pending.pop()()

    def on_end(self, _: Any) -> None:
        pass


def _compiled(scenario: Scenario, exact: bool) -> Kernel:
    program = translate.translate(
        kernels.walk_paths if exact else kernels.sample_trials,
        {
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
        dispatcher = numba.njit(nogil=True, **_OPTIONS)(_linked(program, digest))
        with suppress(RuntimeError):  # No folder is writable, so every process compiles.
            dispatcher.enable_caching()
        _by_digest[digest] = dispatcher.compile(numba.int64(*[numba.int64] * 6))
    return _by_digest[digest]


def _linked(program: translate.Program, digest: str) -> FunctionType:
    """The program's entry point, with all that it calls made known to Numba."""
    namespace: dict[str, Any] = {"__name__": kernels.__name__}
    for name, value in program.objects.items():
        namespace[name] = stack.blank_record(value) if isinstance(value, np.dtype) else value
    # Callees first: a default argument may name one.
    for name, (tree, filename) in reversed(program.functions.items()):
        exec(compile(ast.Module([tree], []), filename, "exec"), namespace)
        # Cached kernels share one symbol table when they are loaded, so helpers need the digest too.
        namespace[name].__qualname__ = f"{name}{digest}"
    entry, *helpers = program.functions
    for name in helpers:
        small = sum(1 for _ in ast.walk(program.functions[name][0])) <= _SMALL
        _register(namespace[name], program.inlined.get(name, small or program.calls[name] == 1))
    function: FunctionType = namespace[entry]
    return function


def _register(function: FunctionType, inline: bool) -> None:
    # Unlike a jitted function, an overload is not compiled again for each constant that it is called with.
    options = _OPTIONS | {"forceinline": inline, "no_cpython_wrapper": True}
    overload(function, jit_options=options, strict=False)(lambda *args, **kwargs: function)
