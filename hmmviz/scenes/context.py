"""What a scene is built from: the workspace, and results kept from one drawing to the next."""

from collections.abc import Callable
from typing import Any

from hmmviz.errors import HMMError
from hmmviz.learning.baum_welch import Progress
from hmmviz.model import Observations
from hmmviz.model.workspace import Workspace
from hmmviz.scenes.controls import Action, act
from hmmviz.scenes.view import View
from hmmviz.teaching.solution import Solution

type Work[Result] = Callable[[Progress | None], Result]
Change = Callable[[Workspace], Workspace]


class NoObservationsError(HMMError):
    def __init__(self) -> None:
        super().__init__("There are no observations yet. Type some, or sample them from the model.")


class Unfinished(Exception):
    """A scene needs a job that is still running."""

    def __init__(self, job: str, done: int, total: int) -> None:
        self.job, self.done, self.total = job, done, total


class Memory:
    """Keeps the latest result under each name, for as long as its inputs stay the same."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any]] = {}

    def keep[Result](self, name: str, inputs: object, compute: Callable[[], Result]) -> Result:
        if name not in self._kept or self._kept[name][0] != inputs:
            self._forget(name)
            self._kept[name] = inputs, compute()
        return self._kept[name][1]

    def _forget(self, name: str) -> None:
        """With what was made from it, so that new tables can take the memory of the old ones."""
        if name in self._kept:
            _, result = self._kept.pop(name)
            for other, (inputs, _) in list(self._kept.items()):
                parts = inputs if isinstance(inputs, tuple) else (inputs,)
                if any(part is result for part in parts):
                    self._forget(other)

    def job[Result](self, name: str, inputs: object, work: Work[Result]) -> Result:
        """Like `keep`, for work that may take long. The app runs it in the background."""
        return self.keep(name, inputs, lambda: work(None))

    def later[Result](self, name: str, inputs: object, work: Work[Result]) -> Result | None:
        """Like `job`, for what the page can do without. The app first draws it with None."""
        return self.job(name, inputs, work)

    def at_rest[Result](self, compute: Callable[[], Result]) -> Result | None:
        """For what is of no use in the middle of a drag. The app has None until the drag pauses."""
        return compute()


class Context:
    def __init__(self, workspace: Workspace, memory: Memory | None = None) -> None:
        self.workspace, self.model = workspace, workspace.model
        self.memory, self.view = memory or Memory(), View(workspace.view)
        self.origin = int(self.view.flag("from_one"))
        self.offers: dict[str, Change] = {}

    def offer(self, name: str, change: Change, page: str = "") -> Action:
        """An action that makes this change, undoably, and then opens `page` if one is given."""
        self.offers[name] = change
        return act("accept", offer=name, page=page)

    def offer_result(self, name: str, change: Change) -> Action:
        """An offer worked out from this model and these observations, and refused for others."""
        basis = self.model, self.workspace.observations

        def if_current(workspace: Workspace) -> Workspace:
            if (workspace.model, workspace.observations) != basis:
                raise HMMError("That was worked out for an earlier model or earlier observations.")
            return change(workspace)

        return self.offer(name, if_current)

    @property
    def observations(self) -> Observations:
        if self.workspace.observations is None:
            raise NoObservationsError
        return self.workspace.observations

    @property
    def sequence_index(self) -> int:
        return self.view.integer("sequence", 0, len(self.observations) - 1)

    @property
    def sequence(self) -> Observations:
        obs, index = self.observations, self.sequence_index
        return self.memory.keep("sequence", (obs, index), lambda: obs.sequence(index))

    @property
    def solution(self) -> Solution:
        inputs = self.model, self.sequence, self.origin
        return self.memory.keep("solution", inputs, lambda: Solution(*inputs))
