"""How finely a student works, judged from the digits written."""

from typing import NamedTuple

import numpy as np

from hmmviz.arrays import Floats

FEWEST_DIGITS = 2  # 0.3 is 0.30, not anything from 0.25 to 0.35
MOST_BY_HAND = 10  # places; past it, a 0 is not a small number rounded
MOST_FORGIVEN = 0.02  # of a posterior probability


class Precision(NamedTuple):
    places: int
    digits: int  # significant
    units: Floats  # each cell's last place, at the precision of the table as a whole
    own_units: Floats  # the last place that each cell shows, if it shows enough to go by

    @classmethod
    def of(cls, grid: Floats) -> Precision:
        """Nobody writes trailing zeros reliably, so the longest numbers speak for the others."""
        shown = np.isfinite(grid) & (grid != 0)
        digits, powers = np.zeros(grid.shape), np.full(grid.shape, -np.inf)
        parts = [f"{value:.12e}".split("e") for value in np.abs(grid[shown]).tolist()]
        digits[shown] = [len(mantissa.rstrip("0")) - 1 for mantissa, _ in parts]
        powers[shown] = [int(power) for _, power in parts]
        own_places = digits - 1 - powers
        places = int(own_places[shown].max(initial=FEWEST_DIGITS))
        most = int(digits.max(initial=FEWEST_DIGITS))
        units = np.maximum(10.0**-places, 10.0 ** (powers + 1 - most))
        return cls(places, most, units, np.where(digits >= FEWEST_DIGITS, 10.0**-own_places, 0))

    @property
    def is_by_hand(self) -> bool:
        return self.places <= MOST_BY_HAND

    def tolerance(self, last_places: float) -> Floats:
        """So many of the table's last places, or a correct rounding to the cell's own digits."""
        return np.maximum(last_places * self.units, 0.501 * self.own_units)

    @property
    def relative(self) -> float:
        """What a few factors, each rounded to as many digits, can do to their product."""
        return 1.5 * 10.0 ** (1 - max(self.digits, 3))

    def absolute(self, likelihood: float) -> float:
        """What rounding α and β to a few places can do to a posterior, which divides by P(O)."""
        places = range(self.places if self.places > 2 else 4, 7)
        usable = [10.0**-place for place in places if likelihood > 2 * 10.0**-place]
        return min(1.5 * usable[0] / likelihood, MOST_FORGIVEN) if usable else 0.0

    def is_too_coarse(self, likelihood: float) -> bool:
        """Whether α and β to this many places would be further off than is forgiven."""
        return self.places > 2 and self.absolute(likelihood) == MOST_FORGIVEN
