"""Compile a kernel with numba, cached on disk. No fast-math flag is set."""

import inspect
import threading
from collections.abc import Callable
from typing import Any, get_args

import numba
from numba import types
from numba.extending import lower_builtin, register_jitable, type_callable

from hmmviz.kernels.dispatch import HELPERS, scratch

# Kernels allocate nothing, so reference counting (_nrt) is off and a view of a row is free.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
SCALARS = {int: types.int64, bool: types.boolean, float: types.float64}

_lock = threading.Lock()


def compile_kernel(source: Callable[..., Any], size: int) -> Callable[..., Any]:
    """`source` compiled for `size` states, or for any number if `size` is 0."""
    states = types.UniTuple(types.int64, size) if size else types.float64[::1]
    _, *parameters = inspect.signature(source).parameters.values()
    signature = (states, *(_numba_type(parameter.annotation) for parameter in parameters))
    with _lock:
        while HELPERS:
            register_jitable(forceinline=True, **OPTIONS)(HELPERS.pop())
        return numba.njit(signature, cache=True, nogil=True, **OPTIONS)(source)


def _numba_type(annotation: Any) -> Any:
    if annotation in SCALARS:
        return SCALARS[annotation]
    _, dtype, rank, writable = get_args(annotation)
    return types.Array(getattr(types, dtype), rank, "C", readonly=not writable)


@type_callable(scratch)
def _type_scratch(_context: Any) -> Any:
    return lambda states, rows: types.float64[:, ::1]


@lower_builtin(scratch, types.Any, types.Integer)
def _scratch_on_the_stack(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    length = context.get_function(len, types.intp(signature.args[0]))
    n, rows = length(builder, arguments[:1]), arguments[1]
    itemsize = context.get_constant(types.intp, 8)
    array = context.make_array(signature.return_type)(context, builder)
    data = builder.alloca(context.get_value_type(types.float64), size=builder.mul(rows, n))
    data.align = 32
    strides = [builder.mul(n, itemsize), itemsize]
    context.populate_array(
        array, data=data, shape=[rows, n], strides=strides, itemsize=itemsize, meminfo=None
    )
    return array._getvalue()
