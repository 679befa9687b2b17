"""Teach numba the operations of `rows.py`, as LLVM vectors with one lane for each state.

Left to vectorise loops over a few states by itself, LLVM is erratic, and up to ten times slower.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from itertools import accumulate
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from hmmviz.kernels import rows

DOUBLE, BIT, LANE, WHOLE = ir.DoubleType(), ir.IntType(1), ir.IntType(32), ir.IntType(64)

Pieces = list[Any]  # a row's vectors


class RowType(types.Type):
    """In pieces that fill their registers: shuffling lanes into a part of one is slow."""

    def __init__(self, n: int) -> None:
        widths = [width for width in (n - n % 4, n & 2, n & 1) if width]
        self.vectors = [ir.VectorType(DOUBLE, width) for width in widths]
        super().__init__(f"Row({n})")


@register_model(RowType)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: RowType) -> None:
        super().__init__(manager, row, ir.LiteralStructType(row.vectors))


def _define(function: Any, typer: Any, *pattern: Any) -> Callable[[Any], Any]:
    """Register the result type, and the code, which has rows as pieces and arrays as pointers."""

    def register(generate: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def plain(kind: Any, value: Any) -> Any:
                if isinstance(kind, RowType):
                    return cgutils.unpack_tuple(builder, value, len(kind.vectors))
                if isinstance(kind, types.Array):
                    return context.make_array(kind)(context, builder, value).data
                return value

            result = generate(builder, *map(plain, signature.args, values))
            if isinstance(signature.return_type, RowType):
                return cgutils.pack_struct(builder, result)
            return context.get_dummy_value() if signature.return_type == types.none else result

        type_callable(function)(lambda _context: typer)
        lower_builtin(function, *pattern)(lower)
        return generate

    return register


def call_external(builder: Any, name: str, result: Any, *arguments: Any, **flags: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, name), arguments, **flags
    )


def _firsts(vectors: list[Any]) -> list[int]:
    """The state at which each piece begins, and then their number."""
    return [0, *accumulate(vector.count for vector in vectors)]


def _addresses(builder: Any, data: Any, index: Any, vectors: list[Any]) -> list[Any]:
    *firsts, n = _firsts(vectors)
    row = builder.gep(data, [builder.mul(builder.sext(index, WHOLE), WHOLE(n))], inbounds=True)
    return [
        builder.bitcast(builder.gep(row, [WHOLE(first)], inbounds=True), vector.as_pointer())
        for first, vector in zip(firsts, vectors, strict=True)
    ]


@_define(rows.load, lambda states, table, index: RowType(len(states)), types.VarArg(types.Any))
def _load(builder: Any, states: Any, data: Any, index: Any) -> Pieces:
    addresses = _addresses(builder, data, index, RowType(states.type.count).vectors)
    return [builder.load(address, align=8) for address in addresses]


@_define(rows.store, lambda table, index, row: types.none, types.VarArg(types.Any))
def _store(builder: Any, data: Any, index: Any, row: Pieces) -> None:
    addresses = _addresses(builder, data, index, [piece.type for piece in row])
    for piece, address in zip(row, addresses, strict=True):
        builder.store(piece, address, align=8)


@_define(rows.entry, lambda values, index: values.dtype, types.Array, types.Integer)
def _entry(builder: Any, data: Any, index: Any) -> Any:
    return builder.load(builder.gep(data, [builder.sext(index, WHOLE)], inbounds=True))


def _spread(builder: Any, value: Any, like: Any) -> Any:
    first = builder.insert_element(like.type(ir.Undefined), value, LANE(0))
    return builder.shuffle_vector(first, first, ir.VectorType(LANE, like.type.count)(None))


def _lanewise(operation: Any, builder: Any, row: Pieces, other: Any) -> Pieces:
    """`other` is a row, or a float for every lane."""
    others = other if isinstance(other, list) else [_spread(builder, other, like) for like in row]
    return [operation(builder, *pair) for pair in zip(row, others, strict=True)]


def _larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


def _row_result(row: Any, other: Any) -> Any:
    return row if isinstance(row, RowType) and other in (row, types.float64) else None


# This flag allows fused multiply-adds. Infinities stay exact.
_add = partial(ir.IRBuilder.fadd, flags=("contract",))
for _function, _operation in (
    (operator.add, _add),
    (operator.sub, partial(ir.IRBuilder.fsub, flags=("contract",))),
    (operator.mul, partial(ir.IRBuilder.fmul, flags=("contract",))),
    (rows.larger, _larger),
):
    _define(_function, _row_result, RowType, types.Any)(partial(_lanewise, _operation))


def _fold(name: str, operation: Any, builder: Any, row: Pieces) -> Any:
    start, flags = [DOUBLE(-0.0)] * (name == "fadd"), ("reassoc", "nnan", "nsz")

    def fold(piece: Any) -> Any:
        function = f"llvm.vector.reduce.{name}.v{piece.type.count}f64"
        return call_external(builder, function, DOUBLE, *start, piece, fastmath=flags)

    return reduce(partial(operation, builder), map(fold, row))


_define(rows.total, lambda row: types.float64, RowType)(partial(_fold, "fadd", _add))
_define(rows.greatest, lambda row: types.float64, RowType)(partial(_fold, "fmax", _larger))


def _compare(builder: Any, row: Pieces, relation: str, other: Any) -> Any:
    """An integer, of at least 64 bits, with one for each state."""
    *firsts, n = _firsts([piece.type for piece in row])
    bits = ir.IntType(64 * (n // 64 + 1))(0)
    held = _lanewise(lambda _, a, b: builder.fcmp_ordered(relation, a, b), builder, row, other)
    for first, lanes in zip(firsts, held, strict=True):
        packed = builder.zext(builder.bitcast(lanes, ir.IntType(lanes.type.count)), bits.type)
        bits = builder.or_(bits, builder.shl(packed, bits.type(first)))
    return bits


@_define(rows.all_above, lambda row, threshold: types.boolean, RowType, types.Float)
def _all_above(builder: Any, row: Pieces, threshold: Any) -> Any:
    return cgutils.is_null(builder, _compare(builder, row, "<=", threshold))


@_define(rows.bits_below, lambda row, other: types.int64, RowType, RowType)
def _bits_below(builder: Any, row: Pieces, other: Pieces) -> Any:
    return builder.trunc(_compare(builder, row, "<", other), WHOLE)


@_define(rows.first_at_least, lambda row, threshold: types.int64, RowType, types.Float)
def _first_at_least(builder: Any, row: Pieces, threshold: Any) -> Any:
    bits, n = _compare(builder, row, ">=", threshold), sum(piece.type.count for piece in row)
    ending = builder.or_(bits, bits.type(1 << n - 1))  # so that the result is always a state
    return builder.trunc(builder.cttz(ending, cgutils.true_bit), WHOLE)


@_define(rows.likely, lambda condition: types.boolean, types.Boolean)
def _likely(builder: Any, condition: Any) -> Any:
    return call_external(builder, "llvm.expect.i1", BIT, condition, cgutils.true_bit)


@type_callable(rows.scratch)
def _scratch_type(_context: Any) -> Any:
    return lambda states, rows: types.float64[:, ::1] if isinstance(rows, types.Literal) else None


@lower_builtin(rows.scratch, types.UniTuple, types.IntegerLiteral)
def _scratch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    n, count = len(signature.args[0]), signature.args[1].literal_value
    data = cgutils.alloca_once(builder, DOUBLE, size=count * n)
    data.align = 32
    array = context.make_array(signature.return_type)(context, builder)
    shape, strides = [WHOLE(count), WHOLE(n)], [WHOLE(8 * n), WHOLE(8)]
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=WHOLE(8), meminfo=None
    )
    return array._getvalue()
