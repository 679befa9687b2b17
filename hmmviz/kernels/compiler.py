"""Compile a kernel with numba, cached on disk. No flag that assumes away infinities is set."""

import inspect
import threading
from collections.abc import Callable, Sized
from typing import Any, get_args

import numba
import numpy as np
from numba import types
from numba.extending import register_jitable

from hmmviz.kernels import lowering  # noqa: F401 (it registers the row operations)
from hmmviz.kernels.dispatch import HELPERS

# Kernels allocate nothing, so reference counting (_nrt) is off and a view of a row is free.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "fastmath": {"contract"}}
SCALARS = {int: types.int64, bool: types.boolean, float: types.float64}

_lock = threading.Lock()

# Once glibc has seen so large a block freed, it stops returning smaller ones to the system. Each
# call would otherwise fault its tables in afresh, which can take four times as long as its sums.
np.empty(30 * 2**20, dtype=np.uint8)


def compile_kernel(source: Callable[..., Any], size: int) -> Callable[..., Any]:
    """`source` compiled for `size` states."""
    parameters = inspect.signature(source).parameters.values()
    signature = tuple(_numba_type(parameter.annotation, size) for parameter in parameters)
    with _lock:
        while HELPERS:
            helper, inline = HELPERS.pop()
            register_jitable(forceinline=inline, **OPTIONS)(helper)
        return numba.njit(signature, cache=True, nogil=True, **OPTIONS)(source)


def _numba_type(annotation: Any, size: int) -> Any:
    if annotation is Sized:
        return types.UniTuple(types.int64, size)
    if annotation in SCALARS:
        return SCALARS[annotation]
    _, dtype, rank, writable = get_args(annotation)
    return types.Array(getattr(types, dtype), rank, "C", readonly=not writable)
