"""Where the player's scripts and styles are."""

from importlib.metadata import distribution
from pathlib import Path

WEB = Path(__file__).parent / "web"
PLOTLY_JS = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))
