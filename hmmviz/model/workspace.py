"""Everything that the pages share."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from hmmviz.model.freedom import Cell
from hmmviz.model.hmm import HMM
from hmmviz.model.observations import Observations

PAGES = {
    "trellis": "Trellis",
    "posteriors": "Posteriors",
    "train": "Train",
    "why_em_works": "Why EM works",
    "fit": "Fit",
    "check": "Check",
    "learn": "Learn",
}


@dataclass(frozen=True)
class Settings:
    """The arguments of `baum_welch`."""

    max_iter: int = 300
    tol: float = 1e-6
    pseudocount: float = 0.0
    fixed: tuple[Cell, ...] = ()


@dataclass(frozen=True, eq=False)
class Workspace:
    model: HMM
    observations: Observations | None = None  # they need not suit the model: pages say if not
    settings: Settings = Settings()
    truth: HMM | None = None  # the model that the observations were sampled from
    rival: HMM | None = None  # a second model, to compare with
    preset: str = ""  # the key of the preset that this began as
    view: Mapping[str, Any] = field(default_factory=dict)  # what the pages show; JSON values
    set_aside: Workspace | None = None  # the user's own workspace, while a lesson runs

    def viewing(self, **changes: Any) -> Workspace:
        """A copy with these view settings changed. None returns one to its default."""
        view = {key: value for key, value in {**self.view, **changes}.items() if value is not None}
        return replace(self, view=view)
