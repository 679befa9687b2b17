"""Every picture, for the app, notebooks and exports alike. These names give Plotly figures."""

from hmmviz.figures.public import (
    climb,
    gamma,
    likelihood_curve,
    restarts,
    state_diagram,
    trellis,
    xi,
)

__all__ = ["climb", "gamma", "likelihood_curve", "restarts", "state_diagram", "trellis", "xi"]
