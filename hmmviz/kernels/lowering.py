"""Teach numba the operations of `rows.py`, as LLVM vectors with one lane for each state.

Left to vectorise loops over a few states by itself, LLVM is erratic, and up to ten times slower.
"""

import math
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
from hmmviz.kernels.bits import bits_of

DOUBLE, BIT, LANE, WHOLE = ir.DoubleType(), ir.IntType(1), ir.IntType(32), ir.IntType(64)

Pieces = list[Any]  # a row's vectors


class RowType(types.Type):
    """In pieces whose widths are powers of two: LLVM takes any other apart, and is slow."""

    def __init__(self, n: int, lanes: int) -> None:
        widths = [lanes] * n if lanes > 1 else [n & 1 << k for k in reversed(range(n.bit_length()))]
        self.vectors = [ir.VectorType(DOUBLE, width) for width in widths if width]
        super().__init__(f"Row({n}, {lanes})")


def _row_type(states: Any) -> RowType:
    return RowType(len(states), len(states.dtype))


def _vectors(states: Any) -> list[Any]:
    """The types of a row's pieces, from the value of `states`."""
    return RowType(states.type.count, states.type.element.count).vectors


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

            result = generate(builder, *map(plain, signature.args, values, strict=True))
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


@_define(rows.lanes, lambda states: types.int64, types.UniTuple)
def _lanes(builder: Any, states: Any) -> Any:
    return WHOLE(states.type.element.count)


@_define(rows.load, lambda states, table, index: _row_type(states), types.VarArg(types.Any))
def _load(builder: Any, states: Any, data: Any, index: Any) -> Pieces:
    addresses = _addresses(builder, data, index, _vectors(states))
    return [builder.load(address, align=8) for address in addresses]


@_define(rows.spread, lambda states, table, k, state: _row_type(states), types.VarArg(types.Any))
def _spread(builder: Any, states: Any, data: Any, index: Any, state: Any) -> Pieces:
    n, lanes = states.type.count, states.type.element.count
    place = builder.add(builder.mul(builder.sext(index, WHOLE), WHOLE(n)), state)
    (address,) = _addresses(builder, data, place, [ir.VectorType(DOUBLE, lanes)])
    numbers = builder.load(address, align=8)
    return [_filled(builder, numbers, vector) for vector in _vectors(states)]


@_define(rows.store, lambda table, index, row: types.none, types.VarArg(types.Any))
def _store(builder: Any, data: Any, index: Any, row: Pieces) -> None:
    addresses = _addresses(builder, data, index, [piece.type for piece in row])
    for piece, address in zip(row, addresses, strict=True):
        builder.store(piece, address, align=8)


@_define(rows.entry, lambda values, index: values.dtype, types.Array, types.Integer)
def _entry(builder: Any, data: Any, index: Any) -> Any:
    return builder.load(builder.gep(data, [builder.sext(index, WHOLE)], inbounds=True))


def _filled(builder: Any, numbers: Any, vector: Any) -> Any:
    """A piece with a float in every place, or with each model's number in its lane."""
    if numbers.type == DOUBLE:
        numbers = builder.insert_element(ir.VectorType(DOUBLE, 1)(ir.Undefined), numbers, LANE(0))
    places = [place % numbers.type.count for place in range(vector.count)]
    return builder.shuffle_vector(numbers, numbers, ir.VectorType(LANE, vector.count)(places))


def _lanewise(operation: Any, builder: Any, row: Pieces, other: Any) -> Pieces:
    """`other` is a row, or a float for every lane."""
    if not isinstance(other, list):
        other = [_filled(builder, other, piece.type) for piece in row]
    return [operation(builder, *pair) for pair in zip(row, other, strict=True)]


def _larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


def _smaller(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", first, second), first, second)


def _in_place_of_zeros(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered("==", first, first.type(None)), second, first)


def _ones_above(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(
        builder.fcmp_ordered(">", first, second), first.type(1.0), first.type(0.0)
    )


def _row_result(row: Any, other: Any) -> Any:
    return row if isinstance(row, RowType) and other in (row, types.float64) else None


# This flag allows fused multiply-adds. Infinities stay exact.
_add = partial(ir.IRBuilder.fadd, flags=("contract",))
for _function, _operation in (
    (operator.add, _add),
    (operator.sub, partial(ir.IRBuilder.fsub, flags=("contract",))),
    (operator.mul, partial(ir.IRBuilder.fmul, flags=("contract",))),
    (rows.larger, _larger),
    (rows.smaller, _smaller),
    (rows.in_place_of_zeros, _in_place_of_zeros),
    (rows.ones_above, _ones_above),
):
    _define(_function, _row_result, RowType, types.Any)(partial(_lanewise, _operation))


@_define(rows.log_bound, lambda row: row, RowType)
def _log_bound(builder: Any, row: Pieces) -> Pieces:
    """From the exponent, which becomes a float when it is put in the last bits of 2⁵²."""

    def bound(piece: Any) -> Any:
        floats, wholes = piece.type, ir.VectorType(WHOLE, piece.type.count)
        exponent = builder.lshr(builder.bitcast(piece, wholes), wholes(52))
        raised = builder.bitcast(builder.or_(exponent, wholes(bits_of(2.0**52))), floats)
        log = builder.fmul(builder.fsub(raised, floats(2.0**52 + 1022)), floats(math.log(2)))
        return builder.select(builder.fcmp_ordered(">", piece, floats(0.0)), log, piece)

    return list(map(bound, row))


def _fold(name: str, operation: Any, builder: Any, row: Pieces) -> Any:
    start, flags = [DOUBLE(-0.0)] * (name == "fadd"), ("reassoc", "nnan", "nsz")

    def fold(piece: Any) -> Any:
        function = f"llvm.vector.reduce.{name}.v{piece.type.count}f64"
        return call_external(builder, function, DOUBLE, *start, piece, fastmath=flags)

    return reduce(partial(operation, builder), map(fold, row))


_define(rows.greatest, lambda row: types.float64, RowType)(partial(_fold, "fmax", _larger))


@_define(rows.over_total, lambda states, row, least: row, types.UniTuple, RowType, types.Float)
def _over_total(builder: Any, states: Any, row: Pieces, least: Any) -> Pieces:
    if states.type.element.count == 1:
        total, one = _fold("fadd", _add, builder, row), DOUBLE(1.0)
    else:
        total = reduce(partial(_add, builder), row)
        least, one = (_filled(builder, number, total.type) for number in (least, DOUBLE(1.0)))
    factor = builder.fdiv(one, _larger(builder, total, least))
    return [_filled(builder, factor, piece.type) for piece in row]


@_define(rows.peak_of, lambda states, logs: logs, types.UniTuple, RowType)
def _peak_of(builder: Any, states: Any, logs: Pieces) -> Pieces:
    if states.type.element.count == 1:
        peak = _fold("fmax", _larger, builder, logs)
    else:
        peak = reduce(partial(_larger, builder), logs)
    is_finite = builder.fcmp_ordered(">", peak, peak.type(-math.inf))
    peak = builder.select(is_finite, peak, peak.type(None))
    return [_filled(builder, peak, piece.type) for piece in logs]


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


_define(rows.plus, lambda total, term: types.float64, types.Float, types.Float)(
    partial(ir.IRBuilder.fadd, flags=("reassoc",))
)


@_define(rows.log_gamma, lambda number: types.float64, types.Float)
def _log_gamma(builder: Any, number: Any) -> Any:
    return call_external(builder, "lgamma", DOUBLE, number)


@_define(rows.likely, lambda condition: types.boolean, types.Boolean)
def _likely(builder: Any, condition: Any) -> Any:
    return call_external(builder, "llvm.expect.i1", BIT, condition, cgutils.true_bit)


@type_callable(rows.scratch)
def _scratch_type(_context: Any) -> Any:
    def typer(states: Any, rows: Any) -> Any:
        return types.float64[:, ::1] if rows == states or isinstance(rows, types.Literal) else None

    return typer


@lower_builtin(rows.scratch, types.UniTuple, types.Any)
def _scratch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    states, rows = signature.args
    n, count = (
        len(states) * len(states.dtype),
        len(states) if rows == states else rows.literal_value,
    )
    data = cgutils.alloca_once(builder, DOUBLE, size=count * n)
    data.align = 32
    shape, strides = [WHOLE(count), WHOLE(n)], [WHOLE(8 * n), WHOLE(8)]
    return array_of(context, builder, signature.return_type, data, shape, strides)


@type_callable(rows.own)
def _own_type(_context: Any) -> Any:
    return lambda states, values, lane: values.copy(layout="A" if len(states.dtype) > 1 else None)


@lower_builtin(rows.own, types.UniTuple, types.Array, types.Integer)
def _own(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Of a contiguous array."""
    lanes = len(signature.args[0].dtype)
    whole = context.make_array(signature.args[1])(context, builder, values[1])
    shape, strides = (cgutils.unpack_tuple(builder, each) for each in (whole.shape, whole.strides))
    shape[-1], strides[-1] = builder.udiv(shape[-1], WHOLE(lanes)), WHOLE(8 * lanes)
    data = builder.gep(whole.data, [values[2]], inbounds=True)
    return array_of(context, builder, signature.return_type, data, shape, strides)


def array_of(context: Any, builder: Any, kind: Any, data: Any, shape: Any, strides: Any) -> Any:
    """A numba array over memory that it does not own."""
    array, item = context.make_array(kind)(context, builder), context.get_data_type(kind.dtype)
    context.populate_array(
        array, data=builder.bitcast(data, item.as_pointer()), shape=shape, strides=strides,
        itemsize=context.get_abi_sizeof(item), meminfo=None,
    )  # fmt: skip
    return array._getvalue()
