"""Two processor instructions that Numba has no spelling for. Each takes an array, and acts on its start."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

LANES = 16
"""float32 numbers in one cache line."""

_intrinsic: Callable[[Any], Any] = intrinsic


@_intrinsic
def add_line(typing: Any, total: Any, row: Any) -> Any:
    """`total[:LANES] += row[:LANES]`, at once. Numba's own loop would add the numbers one by one."""

    def emit(context: Any, builder: Any, signature: Any, arrays: Any) -> None:
        line = ir.VectorType(ir.FloatType(), LANES)
        target, source = _starts(context, builder, signature, arrays, line)
        both = (builder.load(address, typ=line, align=4) for address in (target, source))
        builder.store(builder.fadd(*both), target, align=4)

    return numba.void(total, row), emit


@_intrinsic
def prefetch(typing: Any, array: Any) -> Any:
    """Start fetching it from memory, without waiting for it."""

    def emit(context: Any, builder: Any, signature: Any, arrays: Any) -> None:
        (address,) = _starts(context, builder, signature, arrays, ir.IntType(8))
        hints = [ir.IntType(32)(hint) for hint in (0, 3, 1)]  # To read, to keep, as data.
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(hint.type for hint in hints)])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind), [address, *hints])

    return numba.void(array), emit


def _starts(context: Any, builder: Any, signature: Any, arrays: Any, pointee: Any) -> list[Any]:
    return [
        builder.bitcast(context.make_array(kind)(context, builder, array).data, pointee.as_pointer())
        for kind, array in zip(signature.args, arrays, strict=True)
    ]
