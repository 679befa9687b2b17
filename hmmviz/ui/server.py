"""Start Streamlit on the app. The settings beside `app.py` keep it on loopback, and silent."""

from pathlib import Path

from streamlit.web.cli import main as streamlit

PACKAGE = Path(__file__).parent.parent
INSTALLED = PACKAGE / "site" / "app.py"  # a wheel carries the app inside the package
APP = INSTALLED if INSTALLED.exists() else PACKAGE.parent / "app.py"


def serve(port: int | None, host: str | None, browser: bool) -> None:
    flags = [] if browser else ["--server.headless=true"]
    if port is not None:
        flags.append(f"--server.port={port}")
    if host:
        flags += [f"--server.address={host}", f"--server.allowedHosts={host}"]
    streamlit(["run", str(APP), *flags], prog_name="streamlit")
