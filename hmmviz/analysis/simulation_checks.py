"""Ways in which the data stand out from every simulation of the model."""

from collections.abc import Iterator

import numpy as np

from hmmviz.analysis import statistics
from hmmviz.analysis.findings import Finding, named
from hmmviz.analysis.measures import Measures
from hmmviz.analysis.statistics import Statistic
from hmmviz.arrays import Floats
from hmmviz.model import Categorical, Observations
from hmmviz.model.names import listed
from hmmviz.notation import decimals

LEAST_SCORE = 4.0  # standard deviations
MARGIN = 1.15  # over the oddest simulation
MOST_COLUMNS = 8
MOST_STATES = 32


def check_against_simulations(measures: Measures) -> Iterator[Finding]:
    if measures.observed[: measures.simulations.steps].any():
        for check in (_scores, _marginal, _autocorrelation, _dwell):
            yield from check(measures)


def in_column(obs: Observations, column: int) -> str:
    if obs.width == 1:
        return ""
    return f" in column {listed([obs.columns[column]]) if obs.columns else column + 1}"


def _standardised(table: Floats, least_deviation: float) -> Floats:
    """The data count as one more simulation, so under a right model no row is special."""
    return (table - table.mean(axis=0)) / np.maximum(table.std(axis=0), least_deviation)


def _standing_out(scores: Floats) -> list[int]:
    """The columns where the data pass the most that any simulation reaches in any, worst first."""
    beyond = np.flatnonzero(scores[0] > max(LEAST_SCORE, MARGIN * scores[1:].max()))
    return sorted(beyond.tolist(), key=lambda k: -scores[0, k])


def _oddest(parts: list[Statistic], counts: bool) -> tuple[int, str, float, float] | None:
    """Which statistic stands out most and at which label, with the data's and the usual value."""
    table = np.hstack([part.table for part in parts])
    # The root of a count has a deviation of about ½ whatever its mean.
    scores = _standardised(np.sqrt(table + 0.375), 0.5) if counts else _standardised(table, 0.01)
    if not (found := _standing_out(np.abs(scores))):
        return None
    places = [(index, label) for index, part in enumerate(parts) for label in part.labels]
    return *places[found[0]], table[0, found[0]], table[1:, found[0]].mean()


def _scores(measures: Measures) -> Iterator[Finding]:
    table, obs = np.maximum(statistics.scores(measures.simulations), -1e100), measures.data
    odd = _standing_out(-_standardised(table, 1.0))
    if odd and len(odd) <= table.shape[1] / 2:
        names = [obs.names[s] if obs.names else str(s) for s in odd]
        message = (
            f"The model explains sequence{'s' * (len(odd) > 1)} {listed(names, 6)} far worse than "
            "it explains its own simulations. Check whether the source is the same."
        )
        steps = tuple((sequence, 0) for sequence in odd)
        yield Finding("odd-sequences", "warning", message, "sequences", steps=steps)
        return
    totals = table.sum(axis=1, keepdims=True)
    if _standing_out(np.abs(_standardised(totals, 1.0))):
        steps_seen = measures.observed[: measures.simulations.steps].sum()
        real, usual = -totals[0, 0] / steps_seen, -totals[1:].mean() / steps_seen
        message = (
            f"The data are {'more' if real > usual else 'less'} surprising than the model expects: "
            f"{decimals(real, 2)} nats a step, against {decimals(usual, 2)} in its simulations."
        )
        yield Finding("surprise-level", "warning", message, "surprise")


def _by_column(measures: Measures, kind: statistics.Kind) -> list[Statistic]:
    columns = range(min(measures.data.width, MOST_COLUMNS))
    return [measures.statistic(kind, column) for column in columns]


def _marginal(measures: Measures) -> Iterator[Finding]:
    parts = _by_column(measures, statistics.marginal)
    if found := _oddest(parts, counts=True):
        column, label, real, usual = found
        symbolic, total = isinstance(measures.model.emission, Categorical), parts[column].table[0]
        message = (
            f"{listed([label]) if symbolic else f'Values of {label}'}"
            f"{in_column(measures.data, column)} make{'s' * symbolic} up "
            f"{real / total.sum():.1%} of the data, but {usual / total.sum():.1%} of simulations "
            "from the model."
        )
        yield Finding("marginal", "warning", message, "marginal", column=column)


def _autocorrelation(measures: Measures) -> Iterator[Finding]:
    if found := _oddest(_by_column(measures, statistics.autocorrelation), counts=False):
        column, lag, real, usual = found
        message = (
            f"Observations{in_column(measures.data, column)} at lag {lag} are "
            f"{'more' if real > usual else 'less'} alike than the model allows: their correlation "
            f"is {decimals(real, 2)}, against {decimals(usual, 2)} in simulations."
        )
        yield Finding("autocorrelation", "warning", message, "autocorrelation", column=column)


def _dwell(measures: Measures) -> Iterator[Finding]:
    states = np.argsort(-measures.occupancy, kind="stable")[:MOST_STATES].tolist()
    parts = [measures.statistic(statistics.dwell, state) for state in states]
    if found := _oddest(parts, counts=True):
        index, length, real, usual = found
        message = (
            f"The data have about {real:.0f} visits of length {length} to "
            f"{named(measures.model, [states[index]])}, where simulations from the model have "
            f"{usual:.0f}."
        )
        yield Finding("dwell-times", "warning", message, "dwell", (states[index],))
