"""What pictures need of a long sequence at every edit. NumPy is slow along rows this short."""

from collections.abc import Sized

from hmmviz.kernels.dispatch import Kernel
from hmmviz.kernels.rows import first_at_least, greatest, larger, load, store
from hmmviz.kernels.types import In1, In2, Indices, Out1, Out2, OutIndices


@Kernel
def largest_products(
    states: Sized, table: In2, weights: In2, rows: Indices, least: float, path: OutIndices
) -> None:
    """Where each row of wide numbers × weights is largest; −1 if that is below `least`."""
    for t in range(len(table)):
        products = larger(load(states, table, t), 0.0) * load(states, weights, rows[t])
        top = greatest(products)
        path[t] = first_at_least(products, top) if top >= least else -1


@Kernel
def sum_runs(states: Sized, table: In2, edges: Indices, sums: Out2) -> None:
    """Add up the rows between neighbouring edges."""
    for run in range(len(sums)):
        total = load(states, table, edges[run])
        for t in range(edges[run] + 1, edges[run + 1]):
            total = total + load(states, table, t)
        store(sums, run, total)


@Kernel
def count_runs(path: Indices, edges: Indices, counts: Out2) -> None:
    """Count each state between neighbouring edges. State −1 goes in column 0.

    One state at a time: that is vectorised, where each addition to a tally waits for the last.
    """
    for run in range(len(counts)):
        states = path[edges[run] : edges[run + 1]]
        for column in range(counts.shape[1]):
            count = 0
            for k in range(len(states)):
                count += states[k] == column - 1
            counts[run, column] = count


@Kernel
def log_scales(peaks: In1, rows: Indices, lifts: In1, backwards: bool, scales: Out1) -> None:
    """What turns each row of a sweep into log α or log β: its peaks so far, less its lifts."""
    total = 0.0
    for k in range(len(rows)):
        t = len(rows) - 1 - k if backwards else k
        seen = t + 1 if backwards else t
        total += (peaks[rows[seen]] if seen < len(rows) else 0.0) - lifts[t]
        scales[t] = total
