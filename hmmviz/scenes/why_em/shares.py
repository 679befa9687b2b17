"""A mixture's soft assignments."""

from hmmviz.figures.html import Html, tag
from hmmviz.figures.tables import probability, state_name
from hmmviz.figures.theme import tone
from hmmviz.model import HMM, Observations
from hmmviz.model.names import visible
from hmmviz.scenes import controls as ui
from hmmviz.teaching.solution import Solution

MOST_BARS = 40


def shares(model: HMM, obs: Observations) -> Html:
    """How each observation is shared out between the states."""
    gamma = Solution(model, obs).posterior.gamma[:MOST_BARS]
    bars = []
    for t, tops in enumerate(100 * gamma.cumsum(axis=1)):
        stops = ",".join(f"{tone(i)} 0 {top:.1f}%" for i, top in enumerate(tops))
        bars.append(
            tag(
                "span",
                tag("i", style=f"background:linear-gradient(0deg,{stops})"),
                visible(obs.shown(t, 2), 4),
            )
        )
    chances = {visible(obs.shown(t)): probability(gamma[t, 0]) for t in range(len(gamma))}
    listed = (
        ", ".join(f"{value} for {name}" for name, value in chances.items())
        if len(chances) <= 4
        else "the lowest band"
    )
    return ui.stack(
        tag("div.shares", bars),
        ui.hint("Soft assignments. The chance of ", state_name(model.states, 0), f" is {listed}."),
        kind="tight",
    )
