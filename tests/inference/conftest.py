import pytest


@pytest.fixture(params=["python", "compiled", "threads", "stretches"])
def every_way(request, run_kernels):
    run_kernels(request.param)
