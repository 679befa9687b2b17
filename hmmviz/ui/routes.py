"""The app's own routes: actions, and scripts and styles, so that it needs no network."""

from pathlib import Path

from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from hmmviz.figures.files import PLOTLY_JS, WEB
from hmmviz.ui.exchange import PATH, exchange

FOLDERS = {"figures": WEB, "ui": Path(__file__).parent / "web", "plotly": PLOTLY_JS.parent}

# The path changes with the files, so a browser never mixes an old script with a new one.
_NEWEST = max(file.stat().st_mtime for folder in FOLDERS.values() for file in folder.iterdir())
PREFIX = f"/hmmviz/{int(_NEWEST)}"


def routes() -> list[BaseRoute]:
    files = (
        Mount(f"{PREFIX}/{name}", StaticFiles(directory=folder)) for name, folder in FOLDERS.items()
    )
    return [Route(PATH, exchange, methods=["POST"]), *files]
