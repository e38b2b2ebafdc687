"""The few machine-level operations that kernels need and Numba does not offer."""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def inlined(always: bool) -> Callable[[Function], Function]:
    """Overrule the compiler's own choice: a function is always copied into its callers, or left for it to call."""

    def mark(function: Function) -> Function:
        vars(function)["inlined"] = always
        return function

    return mark


def _reader(stored: Any, returned: Any) -> Any:
    def read(typing: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pointer = builder.inttoptr(args[0], context.get_value_type(stored).as_pointer())
            return context.cast(builder, builder.load(pointer), stored, returned)

        return returned(types.int64), emit

    return intrinsic(read)


def emit_add(builder: Any, address: Any, amount: Any) -> None:
    pointer = builder.inttoptr(address, amount.type.as_pointer())
    add = builder.add if isinstance(amount.type, ir.IntType) else builder.fadd
    builder.store(add(builder.load(pointer), amount), pointer)


def _add_at(typing: Any, address: Any, amount: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        emit_add(builder, *args)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64), emit


def _call_at(typing: Any, address: Any, argument: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        function = ir.FunctionType(ir.IntType(64), [ir.IntType(64)])
        return builder.call(builder.inttoptr(args[0], function.as_pointer()), [args[1]])

    return types.int64(types.int64, types.int64), emit


def _rarely(typing: Any, condition: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bit = ir.IntType(1)
        expect = cgutils.get_or_insert_function(builder.module, ir.FunctionType(bit, [bit, bit]), "llvm.expect.i1")
        return builder.call(expect, [args[0], bit(0)])

    return types.boolean(types.boolean), emit


byte_at = _reader(types.uint8, types.int64)
int_at = _reader(types.int64, types.int64)
float_at = _reader(types.float64, types.float64)
add_at = intrinsic(_add_at)
call_at = intrinsic(_call_at)
rarely = intrinsic(_rarely)  # Tells the compiler to keep a branch out of the hot path.
