"""From a table of probabilities to logs, and from counts back to probabilities.

On tables of a few cells, NumPy's calls for these would take as long as a sweep of 10,000 steps.
"""

import numpy as np

from hmmviz.kernels.dispatch import Kernel
from hmmviz.kernels.elementary import logarithm
from hmmviz.kernels.rows import entry, likely, plus
from hmmviz.kernels.types import Flags1, In1, In2, In3, Indices, Out1, Out2


@Kernel
def column_logs(table: In2, columns: Indices, logs: Out2) -> None:
    """The logs of these columns. A negative column has logs of 0."""
    for i in range(len(table)):
        given, row = table[i], logs[i]
        for k in range(len(columns)):
            row[k] = entry(given, columns[k]) if likely(columns[k] >= 0) else 1.0
        for k in range(len(columns)):  # apart, so that it is vectorised
            row[k] = logarithm(row[k])


@Kernel
def add_to_columns(weights: In3, columns: Indices, counts: Out2) -> None:
    """Add R×K×N weights to an R·N×M table, each value's to its column unless that is negative."""
    n = weights.shape[2]
    for state in range(len(counts)):
        given, row = weights[state // n, :, state % n], counts[state]
        for k in range(len(columns)):
            if columns[k] >= 0:
                row[np.uint32(columns[k])] += given[k]


@Kernel
def share_out(
    old: In1, counts: In1, free: Flags1, pseudocount: float, width: int, lanes: int, new: Out1
) -> None:
    """Share what the free cells of each row hold by their counts. All the tables are flat.

    `free` is for one model, and repeats. The others have `lanes` models side by side.
    """
    for index in range(len(old) // width):
        group, lane = divmod(index, lanes)
        first, is_free = group * width * lanes + lane, free[group * width % len(free) :]
        total, held, fixed, all_free = 0.0, 0.0, 0.0, True
        for j in range(width):
            total = plus(total, (entry(counts, first + j * lanes) + pseudocount) * is_free[j])
            all_free &= is_free[j]
        for j in range(0 if all_free else width):
            cell = entry(old, first + j * lanes)
            held, fixed = plus(held, cell * is_free[j]), plus(fixed, cell - cell * is_free[j])
        share = held if fixed else 1.0  # not 1 less the fixed: that would round a tiny share to 0
        for j in range(width):
            place, is_new = np.uint64(first + j * lanes), is_free[j] & (total > 0.0)
            count, cell = counts[place], old[place]
            new[place] = (count + pseudocount) / total * share if is_new else cell
