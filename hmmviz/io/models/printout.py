"""A whole model as text: assignments, R's print-out, or NumPy print-outs in order."""

import re
from typing import Any

import numpy as np

from hmmviz.errors import HMMError
from hmmviz.io.matrix import Matrix, read_matrix
from hmmviz.io.models.variables import role_of
from hmmviz.io.tokeniser import tokenise
from hmmviz.model.names import listed

_NAME = re.compile(
    r"^ *(?:\$hmm)?\$([\w.$]+) *$|(?:^|(?<=;))[ \t>]*([^\W\d][\w.]*)[ \t]*(?:=|<-|:)", re.MULTILINE
)
_QUOTED = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
_ORDER = ("start", "transition", "emission")


def printed_variables(text: str) -> dict[str, Any]:
    text = re.sub(r"^[ \t]*[%#].*", "", text, flags=re.MULTILINE)
    variables: dict[str, Any] = {}
    matrices: dict[str, Matrix] = {}
    for name, (begin, stop) in (_named(text) or _in_order(text)).items():
        role, block = role_of(name), text[begin:stop]
        if role in ("states", "symbols"):
            variables[name] = _names(block)
        elif role:
            matrices[name] = read_matrix(_literal(block), text.count("\n", 0, begin) + 1)
        else:
            variables[name] = None
    return _matched(variables, matrices)


def _named(text: str) -> dict[str, tuple[int, int]]:
    marks = list(_NAME.finditer(text))
    stops = [mark.start() for mark in marks[1:]] + [len(text)]
    return {m[1] or m[2]: (m.end(), stop) for m, stop in zip(marks, stops, strict=False)}


def _in_order(text: str) -> dict[str, tuple[int, int]]:
    spans, depth, begin = [], 0, 0
    for bracket in re.finditer(r"[\[\]]", text):
        begin = begin if depth else bracket.start()
        depth += 1 if bracket[0] == "[" else -1
        if depth == 0:
            spans.append((begin, bracket.end()))
    if len(spans) != len(_ORDER):
        raise HMMError(
            "A model needs three arrays: π, A and B, in that order or by name, as in "
            "A = [0.7 0.3; 0.4 0.6]. To bring in a single matrix, paste it into the editor."
        )
    return dict(zip(_ORDER, spans, strict=True))


def _literal(block: str) -> str:
    """An assigned literal, without the statements that follow it."""
    if not re.match(r" *[\w.(]*\[", block):
        return block
    depth = 0
    for bracket in re.finditer(r"[\[\]]('|\)?\.T\b)?", block):
        depth += 1 if bracket[0] == "[" else -1
        if depth == 0:
            rest = block[bracket.end() :].partition("\n")[0]
            # Arithmetic on it is kept, to be refused: it would change the numbers.
            return block[: bracket.end()] + (rest if re.match(r"[ )]*[-+*/.]", rest) else "")
    return block


def _names(block: str) -> list[str]:
    quoted = [double or single for double, single in _QUOTED.findall(block)]
    return quoted or [cell for row in tokenise(block) for cell in row.cells]


def _matched(variables: dict[str, Any], matrices: dict[str, Matrix]) -> dict[str, Any]:
    """The variables with the matrices' numbers, their labelled axes all in one order."""
    known = {role_of(name): names for name, names in variables.items() if names}
    for name, (numbers, *labels) in matrices.items():
        columns = {"start": "states", "transition": "states", "emission": "symbols"}
        for axis, kind in enumerate(("states", columns.get(role_of(name) or ""))):
            if kind and (mine := labels[axis]):
                if kind not in known:
                    variables[kind] = known[kind] = list(mine)
                if sorted(mine) != sorted(known[kind]):
                    raise HMMError(
                        f"“{name}” has {listed(mine)}, but the {kind} are {listed(known[kind])}."
                    )
                places = {label: place for place, label in enumerate(mine)}
                numbers = np.take(numbers, [places[label] for label in known[kind]], axis)
        variables[name] = numbers
    return variables
