"""Results as CSV and as LaTeX."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from hmmviz.arrays import Array
from hmmviz.figures.formula import latex_number, latex_text
from hmmviz.model import HMM, Observations
from hmmviz.model.hmm import MATRICES
from hmmviz.notation import from_log, number
from hmmviz.teaching.solution import Solution

LATEX_ROWS = 40
LATEX_COLUMNS = 12
_FORMULA = re.compile(r"\s*(?:[=@]|[-+](?![\d.]+(?:e[-+]?\d+)?$)\s*\S)|[\t\r]", re.IGNORECASE)


def inert(cell: str) -> str:
    """Text that a spreadsheet would run gets a leading apostrophe, which marks it as text."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def results_csv(model: HMM, obs: Observations, origin: int = 0) -> bytes:
    """One row for each step of each sequence. The byte-order mark makes Excel read it as UTF-8."""
    import pandas as pd

    solutions = [Solution(model, obs.sequence(s)) for s in range(len(obs))]
    columns: dict[str, Array] = {
        "sequence": np.repeat(_texts(obs.names or map(str, range(len(obs)))), obs.lengths),
        "step": np.arange(obs.steps) - np.repeat(obs.bounds[:-1], obs.lengths) + origin,
    }
    if obs.times is not None:
        columns["time"] = _texts(obs.times.astype(str).tolist())
    if obs.width == 1:
        columns["observation"] = _texts(obs.labels)[obs.codes]
    else:
        names = obs.columns or range(1, obs.width + 1)
        columns |= {
            f"observation: {name}": values
            for name, values in zip(names, obs.values[obs.codes].T, strict=True)
        }
    if obs.true_states:
        columns["true state"] = _texts(obs.true_states.labels)[obs.true_states.codes]
    columns["viterbi"] = _texts(model.states)[
        np.concatenate([each.best.path for each in solutions])
    ]
    for table in ("gamma", "filtered", "log_alpha", "log_beta", "log_delta"):
        stacked = np.vstack(
            [
                getattr(each.best if table == "log_delta" else each.posterior, table)
                for each in solutions
            ]
        )
        columns |= {
            f"{table}: {state}": values
            for state, values in zip(model.states, stacked.T, strict=True)
        }
    return pd.DataFrame(columns).to_csv(index=False).encode("utf-8-sig")


def _texts(names: Iterable[str | None]) -> Array:
    return np.array([inert(name or "") for name in names], dtype=object)


def tables_latex(model: HMM, solution: Solution | None) -> str:
    """π, A and B, and the first steps of α, β, δ and γ."""
    tables = [
        _tabular(
            r"\pi" if matrix == "start" else letter,
            [""] if matrix == "start" else model.states,
            model.headings(matrix),
            [list(map(number, row)) for row in model.table(matrix)[:LATEX_ROWS, :LATEX_COLUMNS]],
        )
        for matrix, letter in MATRICES.items()
    ]
    if solution:
        steps = range(min(solution.obs.steps, LATEX_ROWS + 1))
        rows = [f"{t + solution.origin}: {solution.obs.shown(t)}" for t in steps]
        for table in ("alpha", "beta", "delta", "gamma"):
            logs = solution.logs(table, slice(0, LATEX_ROWS))[:, :LATEX_COLUMNS]
            tables.append(
                _tabular(
                    f"\\{table}", rows, model.states, [list(map(from_log, row)) for row in logs]
                )
            )
    return "\n\n".join(tables) + "\n"


def _tabular(
    symbol: str, rows: Sequence[str], columns: Sequence[str], cells: list[list[str]]
) -> str:
    shown = columns[:LATEX_COLUMNS]
    lines = [" & ".join([f"${symbol}$", *map(latex_text, shown)]) + r" \\ \hline"]
    lines += [
        " & ".join([latex_text(name), *(f"${latex_number(cell)}$" for cell in row)]) + r" \\"
        for name, row in zip(rows, cells, strict=False)
    ]
    if len(rows) > len(cells) or len(columns) > len(shown):
        lines.append(rf"\multicolumn{{{len(shown) + 1}}}{{l}}{{(first rows and columns only)}} \\")
    return "\n".join([rf"\begin{{tabular}}{{l|{'r' * len(shown)}}}", *lines, r"\end{tabular}"])
