"""Values as Python source. Names go through repr, so that they stay text whatever they hold."""

import textwrap
from collections.abc import Iterable

from hmmviz.arrays import Array

WIDTH = 96
EXACT, READABLE = 15, 10  # significant digits


def names(variable: str, values: Iterable[str]) -> str:
    return f"{variable} = {list(values)!r}"


def array(variable: str, values: Array, digits: int = READABLE) -> str:
    line = f"{variable} = np.array({_nested(values, digits)})"
    if len(line) <= WIDTH:
        return line
    rows = [_nested(row, digits) + "," for row in values]
    lines = rows if values.ndim > 1 else [" ".join(rows)]
    body = [textwrap.fill(x, WIDTH, initial_indent="    ", subsequent_indent="    ") for x in lines]
    return "\n".join([f"{variable} = np.array([", *body, "])"])


def _nested(values: Array, digits: int) -> str:
    if values.ndim:
        return f"[{', '.join(_nested(part, digits) for part in values)}]"
    if values.dtype.kind != "f":
        return str(values)
    return "np.nan" if values != values else repr(float(f"{values:.{digits}g}"))
