"""Choose how a kernel runs: compiled for its number of states, or as Python until it has been.

Compiling takes seconds, once for each installation, so small inputs do not wait for it. They run as
Python, and have it done by another process once they have used enough time to be worth it, or once
they hold back compiled ones.
"""

import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from hashlib import sha256
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np

from hmmviz.kernels.types import dtype_of

PYTHON_WORK = 6_000  # steps × (states + 2): a few tens of milliseconds as Python
PYTHON_SECONDS = 0.25
LANES = 4  # models side by side, in the kernels that allow it (see `rows.py`)

# Taken on import, so that it is of the code in memory even if the files are upgraded later.
_SOURCES = sorted(Path(__file__).parent.glob("*.py"))
EDITION = sha256(b"".join(map(Path.read_bytes, _SOURCES))).hexdigest()[:16]

HELPERS: list[tuple[Callable[..., Any], bool]] = []
KERNELS: list[Kernel] = []
_python_seconds: dict[int, float] = defaultdict(float)  # by number of states
_background = ThreadPoolExecutor(1, thread_name_prefix="hmmviz-compile")
_compiling = threading.Lock()
if hasattr(os, "register_at_fork"):  # or a child could begin with the compiler locked for ever
    os.register_at_fork(
        before=_compiling.acquire,
        after_in_parent=_compiling.release,
        after_in_child=_compiling.release,
    )


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a function that kernels call."""
    HELPERS.append((function, False))
    return function


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a helper that is the body of a hot loop."""
    HELPERS.append((function, True))
    return function


class Kernel:
    """A loop, whose annotations give its compiled types (see `types.py`).

    If the first parameter is `states`, call it with their number. It gets that many tuples, each as
    long as there are lanes. Lengths are part of a tuple's type, so it is compiled for those sizes.
    Compiled, it always returns a float, and must not raise.
    """

    def __init__(self, source: Callable[..., Any], lanes: int = 1) -> None:
        self.source, self.lanes, parameters = source, lanes, signature(source).parameters
        self.by_states = "states" in parameters
        dtypes = [dtype_of(parameter.annotation) for parameter in parameters.values()]
        self.expected = [(*dtypes, np.ndarray, is_long) for is_long in (False, True)]
        self.compiled: dict[int, list[Callable[..., float]]] = {}  # for short and long inputs
        self.sought: set[int] = set()
        self.requested: dict[int, Future[None]] = {}
        self.in_lanes = {lanes: self}
        KERNELS.append(self)

    def __call__(self, *arguments: Any, steps: int) -> Any:
        n = arguments[0] if self.by_states else 0
        is_long = steps * (n + 2) > PYTHON_WORK  # others keep the GIL, which is slow to get back
        if n not in self.compiled:
            if is_long:
                self.compile(n)
            elif n in self.sought or not self._load(n):
                return self._run_as_python(n, arguments)
        return self.compiled[n][1 if is_long else 0](*arguments)

    @np.errstate(over="ignore")  # as compiled code does
    def _source_for(self, n: int, *arguments: Any) -> Any:
        states = [range(self.lanes)] * n
        return self.source(states, *arguments[1:]) if n else self.source(*arguments)

    def _run_as_python(self, n: int, arguments: tuple[Any, ...]) -> Any:
        began = time.perf_counter()
        result = self._source_for(n, *arguments)
        _python_seconds[n] += time.perf_counter() - began
        if _python_seconds[n] > PYTHON_SECONDS:
            self.request(n)
        elif _holds_others_back(n):
            self.request(n, even_if_exiting=True)  # or it would hold back each later process too
        if n in self.requested:
            time.sleep(1e-5)  # NumPy lets go of the GIL too briefly for the request to ever get it
        return result

    def compile(self, n: int) -> None:
        n *= self.by_states
        if n in self.compiled or self._load(n):
            return
        with _compiling:
            from hmmviz.kernels import compiler, machine_code

            if compiler.is_disabled():
                self.compiled[n] = [partial(self._source_for, n)] * 2
            elif n not in self.compiled:  # by another thread, meanwhile
                code = compiler.compile_kernel(self.source, n, self.lanes)
                machine_code.keep(self._file_name(n), code)
                self.compiled[n] = machine_code.link(code, self.expected)

    def _load(self, n: int) -> bool:
        from hmmviz.kernels import machine_code

        if code := machine_code.kept(self._file_name(n)):
            self.compiled[n] = machine_code.link(code, self.expected)
        self.sought.add(n)
        return bool(code)

    def _file_name(self, n: int) -> str:
        return f"{EDITION}-{self.source.__name__}-{n}-{self.lanes}"

    def request(self, n: int, even_if_exiting: bool = False) -> None:
        if n not in self.requested:
            with suppress(RuntimeError):  # the main thread has ended, and `_background` with it
                self.requested[n] = _background.submit(self._fetch, n, even_if_exiting)

    def _fetch(self, n: int, even_if_exiting: bool) -> None:
        from hmmviz.kernels.other_process import compile_elsewhere

        n *= self.by_states
        if n in self.compiled or self._load(n):
            return
        if not even_if_exiting:
            _background.submit(int)  # raises once Python is exiting, which would wait for the queue
        compile_elsewhere(self.source, n, self.lanes)
        self.compile(n)  # which only loads it, unless that failed


def side_by_side(source: Callable[..., Any]) -> Kernel:
    """A kernel whose `in_lanes[LANES]` takes that many models at once."""
    kernel = Kernel(source)
    kernel.in_lanes[LANES] = Kernel(source, LANES)
    return kernel


def _holds_others_back(n: int) -> bool:
    """Whether a compiler is loaded, and a kernel for n states takes turns with compiled ones."""
    has_compiler = "hmmviz.kernels.compiler" in sys.modules or any(k.requested for k in KERNELS)
    return has_compiler and (n <= 1 or any(n in kernel.compiled for kernel in KERNELS))


def prepare(n: int) -> None:
    """Compile what one model of n states needs in the background, so that no call need wait."""
    for kernel in KERNELS:
        if kernel.lanes == 1:
            kernel.request(n)


def settle() -> None:
    """Wait for whatever is being compiled in the background."""
    for kernel in KERNELS:
        for request in list(kernel.requested.values()):
            request.result()
