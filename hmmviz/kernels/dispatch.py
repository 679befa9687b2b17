"""Choose how a kernel runs: as Python, compiled for any number of states, or compiled for one.

Importing numba and compiling take seconds, so small inputs run as Python until they have used
enough time to be worth it. All three ways do the same arithmetic in the same order.
"""

import threading
import time
from collections.abc import Callable, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import numpy as np

from hmmviz.arrays import Floats

Function = TypeVar("Function", bound=Callable[..., Any])

ANY_SIZE = 0
LARGEST_FIXED_SIZE = 64
PYTHON_WORK = 40_000  # steps × states²: some tens of milliseconds as Python
PYTHON_SECONDS = 0.25

HELPERS: list[Callable[..., Any]] = []
KERNELS: list["Kernel"] = []
_background = ThreadPoolExecutor(1, thread_name_prefix="hmmviz-compile")


def helper(function: Function) -> Function:
    """Mark a function that kernels call."""
    HELPERS.append(function)
    return function


def scratch(states: Sized, rows: int) -> Floats:
    """An uninitialised rows × N array. Compiled, it is on the stack and can live in registers."""
    return np.empty((rows, len(states)))


class Kernel:
    """A loop whose first parameter, `states`, is there for its length.

    A tuple's length is part of its type, so passing one compiles the loop for that many states.
    The other parameters' annotations give their compiled types (see `types.py`).
    """

    def __init__(self, source: Callable[..., Any]) -> None:
        self.source = source
        self.compiled: dict[int, Callable[..., Any]] = {}
        self.requested: dict[int, Future[None]] = {}
        self.python_seconds = 0.0
        KERNELS.append(self)

    def __call__(self, n: int, steps: int, *arguments: Any) -> Any:
        size = n if n <= LARGEST_FIXED_SIZE else ANY_SIZE
        if size not in self.compiled:
            if ANY_SIZE in self.compiled:
                if steps * n * n > PYTHON_WORK:
                    self.request(size)
                size = ANY_SIZE
            elif steps * (n + 2) ** 2 <= PYTHON_WORK:
                return self._run_as_python(n, size, arguments)
            else:
                self.compile(size)
        return self.compiled[size]((0,) * n if size else np.empty(n), *arguments)

    def _run_as_python(self, n: int, size: int, arguments: tuple[Any, ...]) -> Any:
        began = time.perf_counter()
        result = self.source(range(n), *arguments)
        self.python_seconds += time.perf_counter() - began
        if self.python_seconds > PYTHON_SECONDS:
            self.request(size)
        return result

    def compile(self, size: int) -> None:
        from hmmviz.kernels.compiler import compile_kernel

        self.compiled[size] = compile_kernel(self.source, size)

    def request(self, size: int) -> None:
        if size not in self.requested:
            self.requested[size] = _background.submit(self.compile, size)


@cache
def warm_up(after: float) -> None:
    """Once, compile for any number of states in the background, so that no later call waits."""

    def request_all() -> None:
        for kernel in KERNELS:
            kernel.request(ANY_SIZE)

    timer = threading.Timer(after, request_all)
    timer.daemon = True
    timer.start()


def settle() -> None:
    """Wait for whatever is being compiled in the background."""
    for kernel in KERNELS:
        for request in list(kernel.requested.values()):
            request.result()
