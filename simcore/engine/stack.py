"""Records on a kernel's stack, where the compiler can keep their fields in registers and counts no references."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.extending import intrinsic

from simcore.dice.memory import emit_add
from simcore.engine.records import Outcome, dtype

_WORD = ir.IntType(64)


def blank_record(layout: np.dtype[Any]) -> Any:
    """A function for kernels that returns a record of zeros."""
    record, uncleared = from_dtype(layout), layout.metadata and layout.metadata["uncleared"]
    cleared = record.offset(uncleared) if uncleared else layout.itemsize

    def blank(typing: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            words = cgutils.alloca_once(builder, ir.ArrayType(_WORD, layout.itemsize // 8))
            cgutils.memset(builder, words, context.get_constant(types.intp, cleared), 0)
            return builder.bitcast(words, context.get_value_type(record))

        return record(), emit

    return intrinsic(blank)


def metric_values(outcome: type[Outcome]) -> Any:
    """A function for kernels that returns a trial's metrics as a tuple, each counted from its lowest value."""
    result = types.UniTuple(types.int64, len(outcome.fields))

    def values(typing: Any, record: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            first = builder.bitcast(args[0], _WORD.as_pointer())
            each = []
            for position, field in enumerate(outcome.fields.values()):
                value = builder.load(builder.gep(first, [_WORD(position)]))
                if field.type is bool:
                    value = builder.zext(builder.icmp_signed("!=", value, _WORD(0)), _WORD)
                each.append(builder.sub(value, _WORD(field.low)))
            return context.make_tuple(builder, result, each)

        return result(record), emit

    return intrinsic(values)


def pin(settings: type, values: Mapping[str, int]) -> Any:
    """A function for kernels that says whether a record holds these values, given by dotted name.

    It also writes them in, so that wherever the answer is yes, the compiler knows them as constants.
    """

    def offset(inside: Any, path: str) -> int:
        name, _, rest = path.partition(".")
        inner, start = inside.fields[name][:2]
        return start + (offset(inner, rest) if rest else 0)

    def holds(typing: Any, record: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            first, same = builder.bitcast(args[0], _WORD.as_pointer()), ir.IntType(1)(bool(values))
            for path, value in values.items():
                field = builder.gep(first, [_WORD(offset(dtype(settings), path) // 8)])
                same = builder.and_(same, builder.icmp_signed("==", builder.load(field), _WORD(int(value))))
                builder.store(_WORD(int(value)), field)
            return same

        return types.boolean(record), emit

    return intrinsic(holds)


def _load_record(typing: Any, record: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        source = builder.inttoptr(args[1], args[0].type)
        cgutils.raw_memcpy(builder, args[0], source, context.get_constant(types.intp, record.size), 1)
        return context.get_dummy_value()

    return types.none(record, types.int64), emit


# Numba does not unroll a loop over a long tuple, so these two do it themselves.
def _any_bits(typing: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return reduce(builder.or_, cgutils.unpack_tuple(builder, args[0]))

    return types.int64(values), emit


def _add_to_bins(typing: Any, first_row: Any, row_bytes: Any, values: Any, weight: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        for row, value in enumerate(cgutils.unpack_tuple(builder, args[2])):
            start = builder.add(args[0], builder.mul(args[1], _WORD(row)))
            emit_add(builder, builder.add(start, builder.shl(value, _WORD(3))), args[3])
        return context.get_dummy_value()

    return types.none(types.int64, types.int64, values, weight), emit


any_bits = intrinsic(_any_bits)
add_to_bins = intrinsic(_add_to_bins)
load_record = intrinsic(_load_record)
