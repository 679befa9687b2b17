"""Teach numba the operations of `rows.py`, as LLVM vectors with one lane for each state.

Left to vectorise loops over a few states by itself, LLVM is erratic, and up to ten times slower.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from hmmviz.kernels import rows

DOUBLE, LANE, WHOLE = ir.DoubleType(), ir.IntType(32), ir.IntType(64)


class RowType(types.Type):
    def __init__(self, n: int) -> None:
        self.n, self.vector = n, ir.VectorType(DOUBLE, n)
        super().__init__(f"Row({n})")


@register_model(RowType)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: RowType) -> None:
        super().__init__(manager, row, row.vector)


def _define(function: Any, typer: Any, *pattern: Any) -> Callable[[Any], Any]:
    """Register the result type, and the code, which gets arrays as pointers to their data."""

    def register(generate: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            plain = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            result = generate(builder, *plain)
            return context.get_dummy_value() if signature.return_type == types.none else result

        type_callable(function)(lambda _context: typer)
        lower_builtin(function, *pattern)(lower)
        return generate

    return register


def _spread(builder: Any, value: Any, like: Any) -> Any:
    """A row as it is, or a float in every lane."""
    if value.type == like.type:
        return value
    first = builder.insert_element(like.type(ir.Undefined), value, LANE(0))
    return builder.shuffle_vector(first, first, ir.VectorType(LANE, like.type.count)(None))


def _row_result(row: Any, other: Any) -> Any:
    return row if isinstance(row, RowType) and other in (row, types.float64) else None


def _address(builder: Any, data: Any, index: Any, vector: Any) -> Any:
    offset = builder.mul(builder.sext(index, WHOLE), WHOLE(vector.count))
    return builder.bitcast(builder.gep(data, [offset], inbounds=True), vector.as_pointer())


@_define(rows.load, lambda states, table, index: RowType(len(states)), types.VarArg(types.Any))
def _load(builder: Any, states: Any, data: Any, index: Any) -> Any:
    vector = ir.VectorType(DOUBLE, states.type.count)
    return builder.load(_address(builder, data, index, vector), align=8)


@_define(rows.store, lambda table, index, row: types.none, types.VarArg(types.Any))
def _store(builder: Any, data: Any, index: Any, row: Any) -> None:
    builder.store(row, _address(builder, data, index, row.type), align=8)


# These flags allow fused multiply-adds and other orders of summing. Infinities stay exact.
@_define(operator.add, _row_result, RowType, types.Any)
def _add(builder: Any, row: Any, other: Any) -> Any:
    return builder.fadd(row, _spread(builder, other, row), flags=("contract", "reassoc", "nsz"))


@_define(operator.mul, _row_result, RowType, types.Any)
def _multiply(builder: Any, row: Any, other: Any) -> Any:
    return builder.fmul(row, _spread(builder, other, row), flags=("contract",))


@_define(rows.larger, _row_result, RowType, types.Any)
def _larger(builder: Any, row: Any, other: Any) -> Any:
    other = _spread(builder, other, row)
    return builder.select(builder.fcmp_ordered(">", row, other), row, other)


def _reduce(operation: str, builder: Any, row: Any) -> Any:
    arguments = [DOUBLE(-0.0), row] if operation == "fadd" else [row]
    kind = ir.FunctionType(DOUBLE, [argument.type for argument in arguments])
    name = f"llvm.vector.reduce.{operation}.v{row.type.count}f64"
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, arguments, fastmath=("reassoc", "nnan", "nsz"))


for _function, _operation in ((rows.total, "fadd"), (rows.least, "fmin"), (rows.greatest, "fmax")):
    _define(_function, lambda row: types.float64, RowType)(partial(_reduce, _operation))


@_define(rows.first_at_least, lambda row, threshold: types.int64, RowType, types.Float)
def _first_at_least(builder: Any, row: Any, threshold: Any) -> Any:
    n = row.type.count
    reached = builder.fcmp_ordered(">=", row, _spread(builder, threshold, row))
    bits = builder.zext(builder.bitcast(reached, ir.IntType(n)), ir.IntType(64 * (n // 64 + 1)))
    ending = builder.or_(bits, bits.type(1 << n - 1))  # so that the result is always a state
    return builder.trunc(builder.cttz(ending, cgutils.true_bit), WHOLE)


@type_callable(rows.scratch)
def _scratch_type(_context: Any) -> Any:
    return lambda states, rows: types.float64[:, ::1]


@lower_builtin(rows.scratch, types.UniTuple, types.Integer)
def _scratch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    n, count = len(signature.args[0]), values[1]
    data = builder.alloca(DOUBLE, size=builder.mul(count, WHOLE(n)))
    data.align = 32
    array = context.make_array(signature.return_type)(context, builder)
    shape, strides = [count, WHOLE(n)], [WHOLE(8 * n), WHOLE(8)]
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=WHOLE(8), meminfo=None
    )
    return array._getvalue()
