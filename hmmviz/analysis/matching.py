"""States have no inherent order, so two models are lined up before they are compared."""

import numpy as np

from hmmviz.arrays import Floats, Ints
from hmmviz.model import HMM, Categorical, Emission, Gaussian
from hmmviz.model.emissions.numeric import Numeric

TIE_BREAK = 1e-6


def match_states(reference: HMM, other: HMM) -> HMM:
    """`other` with its states in the order of their partners in `reference`; spare ones last."""
    return lined_up(reference, other)[0]


def lined_up(reference: HMM, other: HMM) -> tuple[HMM, Ints]:
    """`match_states`, and for each of its states the partner in `reference`, or −1."""
    from scipy.optimize import linear_sum_assignment

    costs = TIE_BREAK * np.abs(_traits(reference)[:, None] - _traits(other)).sum(axis=2)
    if comparable(reference.emission, other.emission):
        costs += 1 - reference.emission.overlaps(other.emission)
    partners, order = linear_sum_assignment(costs)
    spare = np.setdiff1d(np.arange(other.n_states), order)
    return other.reordered(np.append(order, spare)), np.append(partners, np.full(len(spare), -1))


def _traits(model: HMM) -> Floats:
    """What is left to go by when emissions are all alike, or all far apart."""
    centres = model.emission.centres
    rank = (centres[:, None] > centres).mean(axis=1)
    rows = model.transition
    return np.column_stack([10 * rank, model.start, rows.diagonal(), rows.mean(axis=0)])


def comparable(first: Emission, second: Emission) -> bool:
    widths = {emission.width for emission in (first, second) if isinstance(emission, Numeric)}
    return first.family == second.family and len(widths) <= 1


def distance(reference: HMM, other: HMM) -> float:
    """The largest difference between matched parameters; ∞ if the sizes or families differ.

    Means, rates and standard deviations are measured in the two states' standard deviation.
    """
    if reference.n_states != other.n_states or not comparable(reference.emission, other.emission):
        return np.inf
    other = match_states(reference, other)
    ends = [0.0 if model.end is None else model.end for model in (reference, other)]
    gaps = [
        other.start - reference.start,
        other.transition - reference.transition,
        ends[1] - ends[0],
        *_emission_gaps(reference.emission, other.emission),
    ]
    return float(max(np.abs(gap).max() for gap in gaps))


def _emission_gaps(first: Emission, second: Emission) -> list[Floats]:
    if isinstance(first, Categorical) and isinstance(second, Categorical):
        symbols = tuple(dict.fromkeys(first.symbols + second.symbols))
        return [over_symbols(second, symbols) - over_symbols(first, symbols)]
    assert isinstance(first, Numeric) and isinstance(second, Numeric)
    (mean, spread), (other_mean, other_spread) = first.moments, second.moments
    unit = np.where(spread + other_spread > 0, (spread + other_spread) / 2, 1.0)
    gaps = [(other_mean - mean) / unit, (other_spread - spread) / unit]
    if isinstance(first, Gaussian) and isinstance(second, Gaussian):
        gaps.append(_correlations(second) - _correlations(first))
    return gaps


def over_symbols(emission: Categorical, symbols: tuple[str, ...]) -> Floats:
    """B with a column for each of these symbols, of zeros for one that it lacks."""
    padded = np.pad(emission.probabilities, [(0, 0), (0, 1)])
    return padded[:, [emission.alphabet.exact.get(symbol, -1) for symbol in symbols]]


def _correlations(emission: Gaussian) -> Floats:
    spread = emission.moments[1]
    return emission.matrices / (spread[:, :, None] * spread[:, None])
