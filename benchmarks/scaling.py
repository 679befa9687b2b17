"""Time and memory at the limits, each case in its own process under a memory cap."""

import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import hmmviz as hv
from benchmarks.timing import print_table
from hmmviz.arrays import normalised
from hmmviz.io import load_observations

CAP = 8 * 2**30


def inference(states: int, symbols: int, steps: int) -> None:
    rng = np.random.default_rng(0)
    start, transition, emission = (
        normalised(rng.random(s)) for s in (states, (states, states), (states, symbols))
    )
    model, obs = (
        hv.HMM(start, transition, hv.Categorical(emission)),
        rng.integers(symbols, size=steps),
    )
    hv.forward_backward(model, obs)
    hv.viterbi(model, obs)
    hv.baum_welch(model, obs, max_iter=1)


def reading(megabytes: int) -> None:
    rows = "".join(f"{k % 9973},{k % 97 / 8}\n" for k in range(10_000)).encode()
    load_observations(b"note,value\n" + rows * (megabytes * 2**20 // len(rows)), "data.csv")


def measured(work, small: tuple[int, ...], large: tuple[int, ...]) -> list[str]:
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    seconds = []
    # First runs compile, and wait for a virtual machine's host to hand over the memory.
    for arguments in (small, small, large, large):
        began = time.perf_counter()
        work(*arguments)
        seconds.append(time.perf_counter() - began)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return [f"{seconds[3]:.1f} s", f"{seconds[3] / seconds[1]:.0f}×", f"{peak:.1f} GB"]


CASES = {
    "4 states, 2.5×10⁷ steps": (inference, (4, 8, 2_500_000), (4, 8, 25_000_000)),
    "256 states, 390,000 steps": (inference, (256, 8, 39_000), (256, 8, 390_000)),
    "100,000 symbols, 16 states, 10⁶ steps": (inference, (16, 10**4, 10**5), (16, 10**5, 10**6)),
    "The same, cutting only the steps": (inference, (16, 10**5, 10**5), (16, 10**5, 10**6)),
    "The same, cutting only the symbols": (inference, (16, 10**4, 10**6), (16, 10**5, 10**6)),
    "Reading a 50 MB CSV": (reading, (5,), (50,)),
}


def main() -> None:
    rows = []
    for name, case in CASES.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            rows.append([name, *process.submit(measured, *case).result()])
    print_table(
        "At the limits, under an 8 GB cap",
        ["", "time", "against a tenth of it", "peak memory"],
        rows,
    )


if __name__ == "__main__":
    main()
