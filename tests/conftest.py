import math

import pytest
from hypothesis import HealthCheck, settings

from hmmviz.inference import stretches
from hmmviz.kernels import dispatch, threads

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def run_kernels(monkeypatch):
    """Make the kernels run as "python", "compiled", on "threads", or in tiny "stretches"."""

    def choose(way):
        dispatch.settle()
        monkeypatch.undo()
        monkeypatch.setattr(dispatch, "PYTHON_WORK", math.inf if way == "python" else -1)
        monkeypatch.setattr(threads, "WORTH_A_THREAD", 0 if way == "threads" else math.inf)
        monkeypatch.setattr(threads, "CORES", max(threads.CORES, 2))
        if way == "stretches":
            for name, value in {"LARGE": 0, "CELLS": 0, "SHORTEST": 1}.items():
                monkeypatch.setattr(stretches, name, value)
        if way == "python":
            for kernel in dispatch.KERNELS:
                monkeypatch.setattr(kernel, "compiled", {})
                monkeypatch.setattr(kernel, "_load", lambda n: False)
                monkeypatch.setattr(kernel, "request", lambda n, **_: None)

    return choose


@pytest.fixture(params=["python", "compiled", "threads"])
def every_way(request, run_kernels):
    run_kernels(request.param)
