"""Has Numba compile a whole program as one unit.

Left to itself, Numba optimizes each function and turns it into machine code together with all that it calls, and then
does so again for each caller. For a whole run that takes three times as long as doing it once.
"""

import ast
import inspect
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np
from numba import types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.extending import lower_builtin, type_callable

from simcore.engine import stack
from simcore.engine.translate import Program

# A function of up to this many syntax nodes is always inlined, and so is one that is called from a single place.
_SMALL = 150


def define(program: Program, name: str, namespace: dict[str, Any]) -> FunctionType:
    tree, filename = program.functions[name]
    exec(compile(ast.Module([tree], []), filename, "exec"), namespace)
    return namespace[name]


def pipeline(program: Program, namespace: dict[str, Any], on_compile: Callable[[], None]) -> type:
    """A Numba pipeline for the program's entry point. It is only made use of when the cache has no kernel."""

    class WholeProgram(compiler.Compiler):  # type: ignore[misc]
        def __init__(self, typing: Any, target: Any, _: Any, *rest: Any) -> None:
            on_compile()
            library = _Library(target.codegen(), "simcore")
            library.enable_object_caching()
            for name, value in program.objects.items():
                namespace[name] = stack.blank_record(value) if isinstance(value, np.dtype) else value
            for name, (tree, _file) in list(program.functions.items())[1:]:
                small = sum(1 for _ in ast.walk(tree)) <= _SMALL
                inline = program.inlined.get(name, True if small or program.calls[name] == 1 else None)
                _register(define(program, name, namespace), inline, typing, target, library)
            super().__init__(typing, target, library, *rest)

    return WholeProgram


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.helpers: dict[str, bool | None] = {}

    def finalize(self) -> None:
        for name, inline in self.helpers.items():
            function = self.get_function(name)
            # Cached kernels share one symbol table once loaded, where two helpers of one name would be confused.
            function.linkage = "internal"
            if inline is not None:
                function.add_function_attribute("alwaysinline" if inline else "noinline")
        super().finalize()


def _register(function: FunctionType, inline: bool | None, typing: Any, target: Any, library: _Library) -> None:
    """Teach Numba to call a helper, which it compiles into `library` once for each set of argument types."""

    @cache
    def compiled(*arguments: Any) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        result = compiler.compile_extra(typing, target, function, arguments, None, flags, {}, library=library)
        library.helpers[result.fndesc.mangled_name] = inline
        return result

    def typer(*arguments: Any) -> Any:
        return compiled(*map(types.unliteral, arguments)).signature

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.call_internal(builder, compiled(*signature.args).fndesc, signature, arguments)

    vars(typer)["pysig"] = inspect.signature(function)
    type_callable(function)(lambda context: typer)
    lower_builtin(function, types.VarArg(types.Any))(call)
