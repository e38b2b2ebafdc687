"""Has Numba compile a whole program as one unit.

Left to itself, Numba optimizes each function and turns it into machine code together with all that it calls, and then
does so again for each caller. For a whole run that takes three times as long as doing it once.
"""

import ast
import gc
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from types import FunctionType
from typing import Any

from numba import types
from numba.core import compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, type_callable

from simcore.dice.memory import Primitive
from simcore.engine.compile import machine
from simcore.engine.compile.pipeline import Library, Pipeline, WebLibrary
from simcore.engine.compile.translate import FIRST_PLACE, KernelProgram

# A function is inlined if it is called from one place, or has few syntax nodes. In a part of a core, or a kernel with
# very many functions, that would be slow to compile: there it must also have few with all that is inlined in it.
_SMALL, _SMALL_IN_ALL, _MANY = 150, 1600, 280
_EVERYWHERE = ("llvm.", "memset", "memcpy", "memmove", "simcore_")


def contexts() -> tuple[Any, Any]:
    """Numba's typing and target contexts, with its runtime loaded."""
    cpu_target.target_context.refresh()
    return cpu_target.typing_context, cpu_target.target_context


@contextmanager
def _uncollected() -> Iterator[None]:
    """Compiling makes millions of objects that live to its end, and the collector would walk them again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _register(function: Any, helper: Callable[..., Any], *, numbered: bool) -> None:
    """Teach Numba to call a helper. An error in a `numbered` call takes that number, unless it has one already."""
    first = 1 if numbered else 0

    def typer(*arguments: Any) -> Any:
        inner = helper(*map(types.unliteral, arguments[first:])).signature
        return inner.return_type(types.int32, *inner.args) if numbered else inner.return_type(*inner.args)

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        inner = helper(*signature.args[first:])
        compiled = context.declare_function(builder.module, inner.fndesc)

        def placed(status: Any) -> Any:
            least = status.type(FIRST_PLACE)
            return builder.select(builder.icmp_signed("<", status, least), builder.add(least, arguments[0]), status)

        return machine.call(
            context, builder, compiled, inner.signature, arguments[first:], placed if numbered else None
        )

    vars(typer)["pysig"] = inspect.signature(function)
    type_callable(function)(lambda context: typer)
    lower_builtin(function, types.VarArg(types.Any))(call)


def _inlined(program: KernelProgram) -> dict[str, bool]:
    """Whether to inline each function. One that is not listed is left to LLVM."""
    inlined, sizes = dict(program.inlined), dict[str, int]()
    is_large = program.is_part or len(program.functions) > _MANY
    for name, (tree, _) in program.functions.items():
        nodes = list(ast.walk(tree))
        called = (program.numbered.get(node.id, node.id) for node in nodes if isinstance(node, ast.Name))
        sizes[name] = len(nodes) + sum(sizes[each] for each in called if inlined.get(each))
        if program.calls[name] == 1 or (len(nodes) <= _SMALL and (sizes[name] <= _SMALL_IN_ALL or not is_large)):
            inlined.setdefault(name, True)
    return inlined


@_uncollected()
@global_compiler_lock  # type: ignore[untyped-decorator]
def compile_program(program: KernelProgram) -> tuple[bytes, tuple[str, ...], bool]:
    """An object file, the symbol of each entry, and whether it needs Numba's runtime."""
    typing, target = contexts()
    helpers = [name for name in program.functions if name not in program.entries]
    library = (WebLibrary if program.web_symbols else Library)(target.codegen(), "simcore")
    add_module, internal = library.add_ir_module, list[str]()
    inlined = _inlined(program)

    def add_marked(module: Any) -> None:
        """Says whether to inline a helper before LLVM reads it: older llvmlites cannot set that afterwards."""
        if (name := module.name.partition("$")[0]) in inlined and name not in program.entries:
            for function in module.functions:
                if name in function.name and not function.is_declaration:
                    function.attributes.add("alwaysinline" if inlined[name] else "noinline")
        add_module(module)

    library.add_ir_module = add_marked

    def compiled(function: FunctionType, arguments: tuple[Any, ...], returns: Any = None) -> Any:
        flags = compiler.Flags()  # Rules allocate nothing, so reference counting stays off.
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.boundscheck = program.is_checked
        return compiler.compile_extra(typing, target, function, arguments, returns, flags, {}, library, Pipeline)

    @cache
    def helper(name: str, *arguments: Any) -> Any:
        """Compiled once for each set of argument types."""
        result = compiled(namespace[name], arguments)
        internal.append(result.fndesc.mangled_name)
        return result

    namespace: dict[str, Any] = {"__name__": __name__}
    for name, value in program.objects.items():
        namespace[name] = getattr(machine, value.name)(*value.arguments) if isinstance(value, Primitive) else value
    for tree, filename in program.functions.values():
        exec(compile(ast.Module([tree], []), filename, "exec"), namespace)
    for name in helpers:
        _register(namespace[name], partial(helper, name), numbered=False)
    for alias, name in program.numbered.items():
        parameters = ", ".join(["place", *(f"a{at}" for at, _ in enumerate(program.functions[name][0].args.args))])
        namespace[alias] = eval(f"lambda {parameters}: None")
        _register(namespace[alias], partial(helper, name), numbered=True)
    entries = [namespace[name] for name in program.entries]
    words = [(types.int64,) * each.__code__.co_argcount for each in entries]
    symbols = tuple(compiled(*each, types.int64).fndesc.mangled_name for each in zip(entries, words, strict=True))

    for name in internal:
        library.get_function(name).linkage = "internal"
    library.names = dict(zip(symbols, program.web_symbols, strict=False))
    library.finalize()
    module = library.get_function(symbols[0]).module
    needs_numba = any(each.is_declaration and not each.name.startswith(_EVERYWHERE) for each in module.functions)
    return library.object_file, symbols, needs_numba
