"""How much hmmviz takes on. Each limit is checked before the memory is taken."""

from numbers import Integral

from hmmviz.errors import HMMError

LIMITS = {
    "states": 512,
    "symbols": 200_000,
    "columns of measurements": 64,
    "steps": 50_000_000,
    "steps × states": 100_000_000,
    "states × symbols": 30_000_000,
    "bytes in a file": 64 * 2**20,
    "bytes once unpacked": 512 * 2**20,
    "iterations": 1_000_000,
    "restarts": 1_000,
    "paths": 10_000,
}


def check_limit(what: str, amount: int) -> None:
    if amount > LIMITS[what]:
        raise HMMError(f"Too many {what}: {amount:,}. The limit is {LIMITS[what]:,}.")


def check_count(what: str, count: object, least: int = 0) -> None:
    """Refuse an argument that is not a whole number from `least` up to the limit."""
    if not isinstance(count, (int, Integral)) or int(count) < least:
        raise HMMError(f"The number of {what} must be a whole number from {least}, not {count!r}.")
    check_limit(what, int(count))
