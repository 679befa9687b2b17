"""The numeric matrices in a MATLAB .mat file (-v6 or -v7).

scipy.io.loadmat unpacks without limit, and a damaged file can crash the interpreter, and with it
everyone's session. So the little of the format that a model needs is read here.
"""

import math
import struct
import zlib
from collections.abc import Iterator

import numpy as np

from hmmviz.arrays import Array
from hmmviz.errors import HMMError
from hmmviz.io.files import inflated_size
from hmmviz.io.models.variables import role_of
from hmmviz.limits import LIMITS, check_limit

_HEADER, _MATRIX, _COMPRESSED = 128, 14, 15
_NUMERIC_CLASSES, _COMPLEX = range(6, 16), 0x800
_TYPES = dict(zip((1, 2, 3, 4, 5, 6, 7, 9, 12, 13), "bBhHiIfdqQ", strict=True))


def mat_variables(data: bytes) -> dict[str, Array | None]:
    """Every numeric matrix's name, with its values if a model can use them."""
    order = {b"\x00\x01IM": "<", b"\x01\x00MI": ">"}.get(data[_HEADER - 4 : _HEADER])
    if order is None:
        raise HMMError("Save this .mat file again with: save('model.mat', 'TRANS', 'EMIS', '-v7')")
    variables: dict[str, Array | None] = {}
    unpacked, most = 0, LIMITS["bytes once unpacked"]
    for kind, content in _elements(memoryview(data)[_HEADER:], order):
        if kind == _COMPRESSED:
            unpacked += inflated_size(content, most - unpacked)
            check_limit("bytes once unpacked", unpacked)
            kind, content = next(_elements(memoryview(zlib.decompress(content)), order))
        if kind == _MATRIX:
            variables |= _variable(content, order)
    return variables


def _variable(content: memoryview, order: str) -> dict[str, Array | None]:
    fields = _elements(content, order)
    (flags,) = struct.unpack_from(order + "I", next(fields)[1])
    if flags & 0xFF not in _NUMERIC_CLASSES or flags & _COMPLEX:
        return {}
    shape = np.frombuffer(next(fields)[1][:128], order + "i").tolist()
    name = bytes(next(fields)[1][:64]).decode()
    if not role_of(name):
        return {name: None}
    check_limit("bytes once unpacked", 8 * math.prod(map(abs, shape)))  # as floats
    kind, values = next(fields)
    array = np.frombuffer(values, order + _TYPES[kind], math.prod(map(abs, shape)))
    return {name: array.reshape(shape, order="F")}


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    while len(data) >= 8:
        kind, size = struct.unpack_from(order + "II", data)
        if kind == 0:
            return
        if kind >> 16:  # up to four bytes are kept inside the tag
            yield kind & 0xFFFF, data[4 : 4 + (kind >> 16)]
            data = data[8:]
        else:
            yield kind, data[8 : 8 + size]
            data = data[8 + size + (0 if kind == _COMPRESSED else -size % 8) :]
