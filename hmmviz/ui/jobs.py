"""Long work, in the background, so that the page stays live and the work can be stopped."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from hmmviz.scenes.context import Memory, Unfinished, Work

PATIENCE = 0.3  # seconds that a drawing waits for a job before it shows progress


class Job:
    """It starts when it is first waited for, and only once the job that it replaces has ended."""

    def __init__(
        self, inputs: object, work: Work[Any], is_live: Callable[[], bool], earlier: Job | None
    ) -> None:
        self.inputs, self.work, self.is_live = inputs, work, is_live
        self.done = self.total = 0  # until it reports, which work that cannot be stopped never does
        self.stopping = self.was_stopped = self.dropped = self.begun = False
        self.future: Future[Any] = Future()
        self.turn: threading.Lock = earlier.turn if earlier else threading.Lock()

    def wait(self, seconds: float) -> bool:
        if not self.begun:
            self.begun = True
            threading.Thread(target=self._run, name="hmmviz-job").start()
        return bool(wait([self.future], seconds).done)

    def _run(self) -> None:
        with self.turn:
            try:
                if not self.dropped:
                    self.future.set_result(self.work(self._progress))
            except Exception as error:
                self.future.set_exception(error)

    def _progress(self, done: int, total: int) -> bool:
        self.done, self.total, self.was_stopped = done, total, self.stopping
        if not self.is_live():
            self.dropped = True
        return self.was_stopped or self.dropped


class SessionMemory(Memory):
    def __init__(self, is_live: Callable[[], bool]) -> None:
        """`is_live` says whether the tab is still there. If not, its jobs are dropped."""
        super().__init__()
        self.is_live = is_live
        self.jobs: dict[str, Job] = {}
        self.begin_drawing()

    def begin_drawing(self, mid_gesture: bool = False) -> None:
        self.mid_gesture = mid_gesture
        self.waiting = False  # whether it lacks something that is on its way
        self.cut_short: list[str] = []  # the jobs behind it that the user stopped

    def job[Result](self, name: str, inputs: object, work: Work[Result]) -> Result:
        job = self._current(name, inputs, work)
        if not job.wait(PATIENCE) or job.dropped:
            self.waiting = True
            raise Unfinished(name, job.done, job.total)
        if job.was_stopped:
            self.cut_short.append(name)
        return job.future.result()

    def later[Result](self, name: str, inputs: object, work: Work[Result]) -> Result | None:
        known = self.jobs.get(name)
        job = self._current(name, inputs, work)
        if job is known and job.wait(PATIENCE) and not job.dropped:
            return job.future.result()
        self.waiting = True
        return None

    def at_rest[Result](self, compute: Callable[[], Result]) -> Result | None:
        self.waiting |= self.mid_gesture
        return None if self.mid_gesture else compute()

    def _current(self, name: str, inputs: object, work: Work[Any]) -> Job:
        job = self.jobs.get(name)
        if job is None or job.dropped or job.inputs != inputs:
            if job:
                job.dropped = True
            job = self.jobs[name] = Job(inputs, work, self.is_live, job)
        return job
