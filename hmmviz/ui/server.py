"""Start Streamlit on the app. The settings beside `app.py` keep it on loopback, and silent."""

import errno
import socket
from pathlib import Path

from streamlit.web.cli import main as streamlit

from hmmviz.errors import HMMError

LOOPBACK = "127.0.0.1"
PACKAGE = Path(__file__).parent.parent
INSTALLED = PACKAGE / "site" / "app.py"  # a wheel carries the app inside the package
APP = INSTALLED if INSTALLED.exists() else PACKAGE.parent / "app.py"


def serve(port: int | None, host: str | None, browser: bool) -> None:
    _check_address(host or LOOPBACK, port or 0)
    flags = [] if browser else ["--server.headless=true"]
    if port is not None:
        flags.append(f"--server.port={port}")
    if host:
        flags += [f"--server.address={host}", f"--server.allowedHosts={host}"]
    streamlit(["run", str(APP), *flags], prog_name="streamlit")


def _check_address(host: str, port: int) -> None:
    """Streamlit says only that a port "is not available". Without one, it finds its own."""
    if not 0 <= port < 2**16:
        raise HMMError(f"There is no port {port}. Give --port a number from 1024 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            fault = f"Port {port} is in use by another program, perhaps another hmmviz."
        elif error.errno == errno.EACCES:
            fault = f"Port {port} is reserved by the system."
        else:
            raise HMMError(
                f"Cannot serve at “{host}”. Give --host an address of this machine."
            ) from None
        raise HMMError(f"{fault} Choose another with --port, or leave --port out.") from None
