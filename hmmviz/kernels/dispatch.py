"""Choose how a kernel runs: as Python, or compiled for its number of states.

Importing numba takes a second and compiling several, so small inputs run as Python until they have
used enough time to be worth it. Compiled code is kept on disk.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

PYTHON_WORK = 6_000  # steps × (states + 2): a few tens of milliseconds as Python
PYTHON_SECONDS = 0.25

HELPERS: list[Callable[..., Any]] = []
KERNELS: list["Kernel"] = []
_background = ThreadPoolExecutor(1, thread_name_prefix="hmmviz-compile")


def helper(function: Function) -> Function:
    """Mark a function that kernels call."""
    HELPERS.append(function)
    return function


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
        if n not in self.compiled:
            if steps * (n + 2) <= PYTHON_WORK:
                return self._run_as_python(n, arguments)
            self.compile(n)
        return self.compiled[n]((0,) * n, *arguments)

    def _run_as_python(self, n: int, arguments: tuple[Any, ...]) -> Any:
        began = time.perf_counter()
        result = self.source(range(n), *arguments)
        self.python_seconds += time.perf_counter() - began
        if self.python_seconds > PYTHON_SECONDS:
            self.request(n)
        return result

    def compile(self, n: int) -> None:
        from hmmviz.kernels.compiler import compile_kernel

        if n not in self.compiled:
            self.compiled[n] = compile_kernel(self.source, n)

    def request(self, n: int) -> None:
        if n not in self.requested:
            self.requested[n] = _background.submit(self._compile_unless_exiting, n)

    def _compile_unless_exiting(self, n: int) -> None:
        _background.submit(int)  # raises once Python is exiting, which would wait for the queue
        self.compile(n)


def prepare(n: int) -> None:
    """Compile every kernel for n states in the background, so that a later call need not wait."""
    for kernel in KERNELS:
        kernel.request(n)


def settle() -> None:
    """Wait for whatever is being compiled in the background."""
    for kernel in KERNELS:
        for request in list(kernel.requested.values()):
            request.result()
