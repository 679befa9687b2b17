"""Run kernels on several cores. They release the GIL, so threads are enough."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from math import ceil
from typing import Any

CORES = os.process_cpu_count() or 1
WORTH_A_THREAD = 1_500_000  # steps × (states + 2)²: about what waking a thread costs
BLOCK = 200_000  # numbers: worth a thread, and still in the cache for a second pass

_pool = ThreadPoolExecutor(max(CORES - 1, 1), thread_name_prefix="hmmviz-kernel")
_unfinished: set[Future[Any]] = set()


def worth_splitting(n: int, steps: int) -> bool:
    return steps * (n + 2) ** 2 >= WORTH_A_THREAD


def has_idle_core() -> bool:
    return len(_unfinished) < CORES - 1


def run_all[Result](tasks: Sequence[Callable[[], Result]]) -> list[Result]:
    """The tasks' results. The caller does any that the pool has not begun, so none ever queues."""
    futures = list(map(_offered, tasks[1:]))
    for future in futures:
        _unfinished.add(future)
        future.add_done_callback(_unfinished.discard)
    results = {0: tasks[0]()}
    for k in range(len(futures), 0, -1):
        if futures[k - 1].cancel():
            results[k] = tasks[k]()
    return [results[k] if k in results else futures[k - 1].result() for k in range(len(tasks))]


def _offered[Result](task: Callable[[], Result]) -> Future[Result]:
    try:
        return _pool.submit(task)
    except RuntimeError:  # the main thread has ended, and the pool with it
        return Future()


def in_blocks(work: Callable[[slice], None], count: int, size: int, alone: bool = False) -> None:
    """Do the work on each block of `count` items; if `alone`, all on the caller's core."""
    cores = CORES if has_idle_core() and not alone else 1  # a queue would hold on to tables
    firsts = range(0, count, size)
    share = ceil(len(firsts) / cores)

    def run(k: int) -> None:
        for first in firsts[k : k + share]:
            work(slice(first, first + size))

    run_all([partial(run, k) for k in range(0, len(firsts), share)])
