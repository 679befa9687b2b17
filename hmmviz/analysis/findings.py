"""What a check reports."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from hmmviz.model import HMM
from hmmviz.model.names import listed

Severity = Literal["error", "warning", "note"]
Picture = Literal[
    "diagram",
    "emissions",
    "occupancy",
    "surprise",
    "sequences",
    "dwell",
    "marginal",
    "autocorrelation",
    "residuals",
]


class Fix(NamedTuple):
    """A cure: another model, a pseudocount to train with, or a number of steps to sample."""

    label: str
    model: HMM | None = None
    pseudocount: float | None = None
    sample_steps: int | None = None


class Finding(NamedTuple):
    kind: str
    severity: Severity
    message: str  # plain text
    picture: Picture
    states: tuple[int, ...] = ()  # indices
    steps: tuple[tuple[int, int], ...] = ()  # (sequence, step)
    fix: Fix | None = None
    column: int = 0  # of the observations, for the picture


def by_severity(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: get_args(Severity).index(finding.severity))


def named(model: HMM, states: Iterable[int]) -> str:
    """ "state “Sunny”" or "states “Sunny”, “Rainy”"."""
    names = [model.states[i] for i in states]
    return f"state{'s' * (len(names) > 1)} {listed(names, 6)}"
