"""Files, links and pasted text, to and from observations, models and workspaces.

This is on the app's start-up path, so pandas and openpyxl are imported only where they are used.
"""

from hmmviz.io.files import ENCODINGS
from hmmviz.io.matrix import parse_matrix
from hmmviz.io.models.estimators import from_hmmlearn, to_hmmlearn
from hmmviz.io.models.native import model_to_json, write_model
from hmmviz.io.models.reader import load_model, read_model
from hmmviz.io.observations.reader import load_observations, read_observations
from hmmviz.io.observations.reading import ColumnChoiceError, Reading
from hmmviz.io.paste import pasted
from hmmviz.io.workspaces.archive import dump_workspace, load_workspace
from hmmviz.io.workspaces.link import from_link, to_link
from hmmviz.io.workspaces.store import Store

__all__ = [
    "ENCODINGS",
    "ColumnChoiceError",
    "Reading",
    "Store",
    "dump_workspace",
    "from_hmmlearn",
    "from_link",
    "load_model",
    "load_observations",
    "load_workspace",
    "model_to_json",
    "parse_matrix",
    "pasted",
    "read_model",
    "read_observations",
    "to_hmmlearn",
    "to_link",
    "write_model",
]
