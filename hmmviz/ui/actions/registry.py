from collections.abc import Callable

from hmmviz.errors import HMMError

ACTIONS: dict[str, Callable[..., None]] = {}


def action[Function: Callable[..., None]](function: Function) -> Function:
    ACTIONS[function.__name__] = function
    return function


def still_there(index: int, count: int) -> int:
    """A quick second click can name a row or a column that the first one removed."""
    if not 0 <= index < count:
        raise HMMError("That row or column is no longer there.")
    return index
