"""Choose how a kernel runs: as Python, or compiled for its number of states.

Importing numba takes a second and compiling several, so small inputs run as Python until they have
used enough time to be worth it. Compiled code is kept on disk.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from inspect import signature
from typing import Any, TypeVar

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

PYTHON_WORK = 6_000  # steps × (states + 2): a few tens of milliseconds as Python
PYTHON_SECONDS = 0.25

HELPERS: list[tuple[Callable[..., Any], bool]] = []
KERNELS: list["Kernel"] = []
_background = ThreadPoolExecutor(1, thread_name_prefix="hmmviz-compile")


def helper(function: Function) -> Function:
    """Mark a function that kernels call."""
    HELPERS.append((function, False))
    return function


def inlined(function: Function) -> Function:
    """Mark a helper that is the body of a hot loop."""
    HELPERS.append((function, True))
    return function


class Kernel:
    """A loop, whose parameters' annotations give their compiled types (see `types.py`).

    If the first is `states`, call it with their number. It gets a tuple of that length, which is
    part of a tuple's type, so the loop is compiled for that many states.
    """

    def __init__(self, source: Callable[..., Any]) -> None:
        self.source = source
        self.by_states = "states" in signature(source).parameters
        self.compiled: dict[int, Callable[..., Any]] = {}
        self.requested: dict[int, Future[None]] = {}
        self.python_seconds = 0.0
        KERNELS.append(self)

    def __call__(self, *arguments: Any, steps: int) -> Any:
        n = arguments[0] if self.by_states else 0
        if n not in self.compiled:
            if steps * (n + 2) <= PYTHON_WORK:
                return self._run_as_python(n, arguments)
            self.compile(n)
        return self.compiled[n]((0,) * n, *arguments[1:]) if n else self.compiled[0](*arguments)

    @np.errstate(over="ignore")  # as compiled code does
    def _run_as_python(self, n: int, arguments: tuple[Any, ...]) -> Any:
        began = time.perf_counter()
        result = self.source(range(n), *arguments[1:]) if n else self.source(*arguments)
        self.python_seconds += time.perf_counter() - began
        # Those for one state, or for any number, are small, and worth it once numba is loaded.
        if self.python_seconds > PYTHON_SECONDS or (n <= 1 and _is_loaded()):
            self.request(n)
        return result

    def compile(self, n: int) -> None:
        from hmmviz.kernels.compiler import compile_kernel

        n *= self.by_states
        if n not in self.compiled:
            self.compiled[n] = compile_kernel(self.source, n)

    def request(self, n: int) -> None:
        if n not in self.requested:
            self.requested[n] = _background.submit(self._compile_unless_exiting, n)

    def _compile_unless_exiting(self, n: int) -> None:
        _background.submit(int)  # raises once Python is exiting, which would wait for the queue
        self.compile(n)


def _is_loaded() -> bool:
    return any(kernel.compiled for kernel in KERNELS)


def prepare(n: int) -> None:
    """Compile every kernel for n states in the background, so that a later call need not wait."""
    for kernel in KERNELS:
        kernel.request(n)


def settle() -> None:
    """Wait for whatever is being compiled in the background."""
    for kernel in KERNELS:
        for request in list(kernel.requested.values()):
            request.result()
