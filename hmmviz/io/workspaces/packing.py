"""Arrays inside JSON: a type, a shape, and bytes that the container keeps in its own way."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from hmmviz.arrays import Array
from hmmviz.errors import HMMError
from hmmviz.limits import check_limit

type Keep = Callable[[Array], str]  # keeps an array's bytes, and gives their key
type Fetch = Callable[[str], bytes]

_PLAIN_TYPE = re.compile(r"[<>|](?:[biufU]\d+|[Mm]8\[\w+\])")


def packed(array: Array, keep: Keep) -> Any:
    if array.dtype.kind in "OT":
        return array.tolist()
    return {"type": array.dtype.str, "shape": list(array.shape), "data": keep(array)}


def unpacked(entry: Any, fetch: Fetch) -> Array:
    if isinstance(entry, list):
        return np.fromiter(entry, dtype=object, count=len(entry))
    require(_PLAIN_TYPE.fullmatch(entry["type"]), "an array has an unknown type")
    array = np.frombuffer(fetch(entry["data"]), entry["type"]).reshape(entry["shape"])
    check_limit("steps × states", array.size)
    if array.dtype.kind == "U":
        points = array.ravel().view(array.dtype.str[0] + "u4")
        rare = points[points >= 0xD800]
        require(((rare > 0xDFFF) & (rare <= 0x10FFFF)).all(), "some labels are not text")
    return array


def require(condition: object, fault: str) -> None:
    if not condition:
        raise HMMError(f"This workspace is damaged: {fault}.")
