"""Opening the app from Python."""

import atexit
import socket
import subprocess
import sys
import time
import webbrowser
from contextlib import suppress
from functools import cache
from typing import Any

from hmmviz.errors import HMMError
from hmmviz.inference.sampling import sample_sequences
from hmmviz.io import Store, from_hmmlearn
from hmmviz.model import HMM, Observations, ObservationsLike
from hmmviz.model.workspace import Workspace

LOOPBACK = "127.0.0.1"
START_SECONDS = 60


def explore(model: HMM | Any, obs: ObservationsLike | None = None, *, browser: bool = True) -> str:
    """Open the app on a model or a fitted hmmlearn estimator, and return its address.

    In a notebook, the app runs for as long as the kernel. A script waits at its end until Ctrl+C.
    """
    model = model if isinstance(model, HMM) else from_hmmlearn(model)
    store = Store()
    id = store.new_id()
    store.save(id, workspace_with(model, None if obs is None else model.observe(obs)))
    server, port = _server()
    if server.poll() is not None:
        _server.cache_clear()
        server, port = _server()
    address = f"http://{LOOPBACK}:{port}/?w={id}"
    if browser:
        webbrowser.open(address)
    return address


def workspace_with(model: HMM, obs: Observations | None) -> Workspace:
    """With no observations, a few are sampled, so that there is a picture to open on."""
    if obs is None:
        return Workspace(model, sample_sequences(model, 20, seed=0), truth=model)
    model.emission.read(obs)
    return Workspace(model, obs)


@cache
def _server() -> tuple[subprocess.Popen[bytes], int]:
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "hmmviz.cli", "--port", str(port), "--no-browser"]
    server = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((LOOPBACK, port), timeout=1):
            atexit.register(_close, server, port)
            return server, port
        time.sleep(0.1)
    server.kill()
    raise HMMError("The app did not start. Run `hmmviz` in a terminal to see why.")


def _close(server: subprocess.Popen[bytes], port: int) -> None:
    if not (hasattr(sys, "ps1") or "ipykernel" in sys.modules) and server.poll() is None:
        print(f"hmmviz is running on port {port}. Press Ctrl+C to stop it.", file=sys.stderr)
        with suppress(KeyboardInterrupt):
            server.wait()
    server.terminate()
