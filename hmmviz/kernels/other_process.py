"""Have another process compile a kernel into the cache.

In a thread, the compiler and the program would take turns at the GIL, and slow each other.
"""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any


def compile_elsewhere(source: Callable[..., Any], n: int, lanes: int) -> None:
    """Returns once that is done or has failed. For one thread at a time."""
    if getattr(sys, "frozen", False):  # then `sys.executable` is the user's program
        return
    with suppress(OSError):
        process = _process()
        assert process.stdin and process.stdout
        process.stdin.write(f"{source.__module__} {source.__name__} {n} {lanes}\n".encode())
        process.stdout.readline()


@cache
def _process() -> subprocess.Popen[bytes]:
    """It ends when this process does, as its input then closes."""
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # so that Ctrl-C at a prompt does not end it
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    )


def serve() -> None:
    for line in sys.stdin:
        module, name, n, lanes = line.split()
        getattr(import_module(module), name).in_lanes[int(lanes)].compile(int(n))
        print(flush=True)
