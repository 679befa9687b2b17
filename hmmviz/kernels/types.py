"""Parameter types of kernels: contiguous arrays, annotated with dtype, rank and writability."""

from typing import Annotated, Any, get_args

import numpy as np

from hmmviz.arrays import Array

In1 = Annotated[Array, "float64", 1, False]
In2 = Annotated[Array, "float64", 2, False]
In3 = Annotated[Array, "float64", 3, False]
In4 = Annotated[Array, "float64", 4, False]
Out1 = Annotated[Array, "float64", 1, True]
Out2 = Annotated[Array, "float64", 2, True]
Out3 = Annotated[Array, "float64", 3, True]
Out4 = Annotated[Array, "float64", 4, True]
Flags1 = Annotated[Array, "bool", 1, False]
OutFlags = Annotated[Array, "bool", 1, True]
Indices = Annotated[Array, "int32", 1, False]
OutIndices = Annotated[Array, "int32", 1, True]


def dtype_of(annotation: Any) -> np.dtype[Any] | None:
    """None for a parameter that is not an array."""
    return np.dtype(details[1]) if (details := get_args(annotation)) else None
