"""Compile a kernel with numba. No flag that assumes away infinities is set."""

import inspect
from collections.abc import Callable, Sized
from typing import Any, get_args

import llvmlite.binding as llvm
import numba
from numba import types
from numba.extending import register_jitable

from hmmviz.kernels.dispatch import HELPERS
from hmmviz.kernels.entry import entry_module
from hmmviz.kernels.machine_code import this_processor
from hmmviz.kernels.types import dtype_of

# Kernels allocate nothing, so reference counting (_nrt) is off and a view of a row is free.
OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "_nrt": False,
    "fastmath": {"contract"},
    "no_cfunc_wrapper": True,
}
SCALARS = {int: types.int64, bool: types.boolean, float: types.float64}


def is_disabled() -> bool:
    """By NUMBA_DISABLE_JIT, with which people debug their own code."""
    return bool(numba.config.DISABLE_JIT)


def compile_kernel(source: Callable[..., Any], n: int, lanes: int) -> bytes:
    """An object file of `source` for n states, of `lanes` models side by side."""
    states = types.UniTuple(types.UniTuple(types.int64, lanes), n)
    parameters = inspect.signature(source).parameters.values()
    signature = tuple(_numba_type(parameter.annotation, states) for parameter in parameters)
    while HELPERS:
        helper, inline = HELPERS.pop()
        register_jitable(forceinline=inline, **OPTIONS)(helper)
    # With the flags of an inlined helper, or numba would compile one that both call twice.
    dispatcher = numba.njit(signature, forceinline=True, no_cpython_wrapper=True, **OPTIONS)(source)
    compiled = dispatcher.overloads[signature]
    module = llvm.parse_assembly(compiled.library.get_llvm_str())
    entry = entry_module(compiled.target_context, compiled.fndesc)
    module.link_in(llvm.parse_assembly(str(entry)))
    return this_processor().emit_object(module)


def _numba_type(annotation: Any, states: Any) -> Any:
    if annotation is Sized:
        return states
    if annotation in SCALARS:
        return SCALARS[annotation]
    *_, rank, writable = get_args(annotation)
    return types.Array(numba.from_dtype(dtype_of(annotation)), rank, "C", readonly=not writable)
