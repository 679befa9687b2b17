"""The arrays in a NumPy .npz file."""

import math
from io import BytesIO

from numpy.lib import format as npy

from hmmviz.arrays import Array
from hmmviz.errors import HMMError
from hmmviz.io.files import unzipped
from hmmviz.io.models.variables import role_of
from hmmviz.limits import check_limit


def npz_variables(data: bytes) -> dict[str, Array | None]:
    """Every name, with its array if a model can use it."""
    members = {name.removesuffix(".npy"): content for name, content in unzipped(data).items()}
    if "workspace.json" in members:
        raise HMMError("This is a whole workspace, not a model. Open it as a workspace.")
    if any(name.endswith(".pkl") for name in members):
        raise HMMError("This archive holds a pickle, which could run code. Save plain arrays.")
    return {name: _array(name, x) if role_of(name) else None for name, x in members.items()}


def _array(name: str, content: bytes) -> Array:
    file = BytesIO(content)
    major, _ = npy.read_magic(file)
    shape, _, dtype = (npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0)(file)
    if dtype.kind not in "biufU":
        raise HMMError(
            f"“{name}” holds {dtype.name} values, which are never loaded. "
            "Save it as a plain array of numbers or of text."
        )
    check_limit("bytes once unpacked", math.prod(shape) * max(dtype.itemsize, 8))  # as floats
    return npy.read_array(BytesIO(content), allow_pickle=False)
