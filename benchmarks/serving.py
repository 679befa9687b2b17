"""A server on loopback and a Chromium to drive it, for benchmarks and for browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

HMMVIZ = (sys.executable, "-m", "hmmviz.cli", "--no-browser", "--port")
ROOT = Path(__file__).parent.parent
SCREEN = {"width": 1366, "height": 768}
SETTLED = """(unfinished) => !document.querySelector(unfinished)
    && document.querySelector('.stage .scene > *, .stage .message')
    && document.querySelector('.panel .editor')
    && document.querySelector('[data-test-script-state=notRunning]')"""


class Server(NamedTuple):
    url: str
    port: int
    pid: int


@contextmanager
def serving(
    home: Path, command: Sequence[str] = HMMVIZ, port: int = 0, cwd: Path = ROOT, **environment: str
) -> Iterator[Server]:
    """`command` takes the port as its last argument. Its output goes to server.log in `home`."""
    if not port:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
    home.mkdir(parents=True, exist_ok=True)
    variables = os.environ | {"HMMVIZ_HOME": str(home)} | environment
    with (home / "server.log").open("a") as log:
        process = subprocess.Popen(
            [*command, str(port)], cwd=cwd, env=variables, stdout=log, stderr=log
        )
    try:
        while not _is_listening(port):
            if process.poll() is not None:
                raise RuntimeError((home / "server.log").read_text())
            time.sleep(0.02)
        yield Server(f"http://127.0.0.1:{port}/", port, process.pid)
    finally:
        process.kill()
        process.wait()


def _is_listening(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


@contextmanager
def chromium() -> Iterator[Browser]:
    """The one on PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def settle(page: Page, background: bool = True) -> None:
    """Wait until the app has answered everything and, if `background`, finished its jobs."""
    unfinished = "body[data-busy]" + ", .stage:not([aria-busy=false])" * background
    for _ in range(2):  # one answer can set off another run, as a change of page does
        page.wait_for_function(SETTLED, arg=unfinished, timeout=120_000)
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 10)))")
