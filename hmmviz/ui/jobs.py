"""Long work, in the background, so that the page stays live and the work can be stopped."""

import threading
import time
from concurrent.futures import Future, wait
from typing import Any

from hmmviz.scenes.context import Memory, Result, Unfinished, Work

PATIENCE = 0.3  # seconds that a drawing waits for a job before it shows progress
FORGOTTEN = 120.0  # seconds after which a job that nobody asks about is dropped


class Job:
    def __init__(self, inputs: object, work: Work[Any]) -> None:
        self.inputs, self.work = inputs, work
        self.done, self.total = 0, 1
        self.stopping = self.dropped = self.begun = False
        self.asked = time.monotonic()
        self.future: Future[Any] = Future()

    def wait(self, seconds: float) -> bool:
        self.asked = time.monotonic()
        if not self.begun:
            self.begun = True
            threading.Thread(target=self._run, name="hmmviz-job").start()
        return bool(wait([self.future], seconds).done)

    def _run(self) -> None:
        try:
            self.future.set_result(self.work(self._progress))
        except Exception as error:
            self.future.set_exception(error)

    def _progress(self, done: int, total: int) -> bool:
        self.done, self.total = done, total
        self.dropped |= time.monotonic() - self.asked > FORGOTTEN
        return self.stopping or self.dropped or not threading.main_thread().is_alive()


class SessionMemory(Memory):
    def __init__(self) -> None:
        super().__init__()
        self.jobs: dict[str, Job] = {}
        self.waiting = False  # whether the latest drawing lacked something that is on its way

    def job(self, name: str, inputs: object, work: Work[Result]) -> Result:
        job = self._current(name, inputs, work)
        if not job.wait(PATIENCE):
            self.waiting = True
            raise Unfinished(name, job.done, job.total)
        return job.future.result()

    def later(self, name: str, inputs: object, work: Work[Result]) -> Result | None:
        known = self.jobs.get(name)
        job = self._current(name, inputs, work)
        if job is known and job.wait(PATIENCE):
            return job.future.result()
        self.waiting = True
        return None

    def _current(self, name: str, inputs: object, work: Work[Any]) -> Job:
        job = self.jobs.get(name)
        if job is None or job.dropped or job.inputs != inputs:
            if job:
                job.dropped = True
            job = self.jobs[name] = Job(inputs, work)
        return job
