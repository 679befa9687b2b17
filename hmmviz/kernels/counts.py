"""From a table of probabilities to logs, and from counts back to probabilities.

On tables of a few cells, NumPy's calls for these would take as long as a sweep of 10,000 steps.
"""

from hmmviz.kernels.dispatch import Kernel
from hmmviz.kernels.elementary import logarithm
from hmmviz.kernels.rows import entry
from hmmviz.kernels.types import Flags1, In1, In2, In3, Indices, Out1, Out2


@Kernel
def column_logs(table: In2, columns: Indices, logs: Out2) -> None:
    """The logs of these columns. A negative column has logs of 0."""
    for i in range(len(table)):
        given, row = table[i], logs[i]
        for k in range(len(columns)):
            row[k] = entry(given, columns[k]) if columns[k] >= 0 else 1.0
        for k in range(len(columns)):  # apart, so that it is vectorised
            row[k] = logarithm(row[k])


@Kernel
def add_to_columns(weights: In3, columns: Indices, counts: Out2) -> None:
    """Add R×K×N weights to an R·N×M table, each value's to its column unless that is negative."""
    n = weights.shape[2]
    for model in range(len(weights)):
        for k in range(len(columns)):
            if columns[k] >= 0:
                for i in range(n):
                    counts[model * n + i, columns[k]] += weights[model, k, i]


@Kernel
def share_out(
    counts: In1, free: Flags1, pseudocount: float, width: int, lanes: int, cells: Out1
) -> None:
    """Share what the free cells of each row hold by their counts. All three tables are flat.

    `free` is for one model, and repeats. The others have `lanes` models side by side.
    """
    for index in range(len(cells) // width):
        group, lane = divmod(index, lanes)
        first, is_free = group * width * lanes + lane, free[group * width % len(free) :]
        row, seen = cells[first::lanes], counts[first::lanes]
        total = held = fixed = 0.0
        for j in range(width):
            if is_free[j]:
                total += seen[j] + pseudocount
                held += row[j]
            else:
                fixed += row[j]
        share = held if fixed else 1.0  # not 1 less the fixed: that would round a tiny share to 0
        for j in range(width):
            if is_free[j] and total > 0.0:
                row[j] = (seen[j] + pseudocount) / total * share
