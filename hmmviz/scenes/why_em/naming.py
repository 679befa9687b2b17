"""Names for parameters, in the model's own terms."""

from hmmviz.model import HMM, Categorical
from hmmviz.model.freedom import Cell
from hmmviz.model.names import visible

COINS = {("start", 0, 0): "weight", ("emission", 0, 0): "p", ("emission", 1, 0): "q"}


def is_coins(model: HMM) -> bool:
    return (
        model.mixture
        and isinstance(model.emission, Categorical)
        and model.emission.table.shape == (2, 2)
    )


def short_name(model: HMM, cell: Cell) -> str:
    return COINS[cell] if is_coins(model) else _formal(model, cell)


def full_name(model: HMM, cell: Cell) -> str:
    return f"{COINS[cell]} = {_formal(model, cell)}" if is_coins(model) else _formal(model, cell)


def _formal(model: HMM, cell: Cell) -> str:
    matrix, row, column = cell
    state, heading = visible(model.states[row]), visible(model.headings(matrix)[column])
    if matrix == "emission":
        return (
            f"b({heading} | {state})"
            if isinstance(model.emission, Categorical)
            else f"{heading} of {state}"
        )
    return f"π({heading})" if matrix == "start" else f"a({state}→{heading})"
