"""The engine against hmmlearn and dynamax. Every figure is the peer's time over ours."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np

import hmmviz as hv
from benchmarks import peers
from benchmarks.timing import MUST, Outcome, Rivals, from_rest, print_table, race, ratio
from hmmviz.arrays import normalised
from hmmviz.kernels.dispatch import prepare, settle
from hmmviz.learning.starts import random_start, with_structure

SIZES = (2, 3, 4, 8, 16, 64)
LOG_MODE_WORK = 3e6  # steps × states², beyond which hmmlearn's log mode is far too slow to win
AGREEMENT = 1e-6
HEADINGS = [f"N = {n}" for n in SIZES]


def random_model(family: str, n: int) -> hv.HMM:
    rng = np.random.default_rng(n)
    emission = {
        "categorical": hv.Categorical(rng.dirichlet(np.ones(8), n)),
        "poisson": hv.Poisson(rng.uniform(2, 40, n)),
        "gaussian": hv.Gaussian(rng.uniform(-5, 5, n), rng.uniform(0.5, 2, n)),
    }[family]
    transition = 0.6 * np.eye(n) + 0.4 * rng.dirichlet(np.ones(n), n)
    return hv.HMM(rng.dirichlet(np.ones(n)), transition, emission)


def sparse_model(n: int, symbols: int) -> hv.HMM:
    """Like a tagger: most symbols belong to one state, and a third of the moves are impossible."""
    rng, model = np.random.default_rng(0), random_model("categorical", n)
    shown = (np.arange(symbols) % n == np.arange(n)[:, None]) | (rng.random((n, symbols)) < 0.3 / n)
    return model.replace(
        transition=normalised(model.transition * (np.add.outer(range(n), -np.arange(n)) % 3 != 1)),
        emission=hv.Categorical(normalised(rng.random(shown.shape) * shown)),
    )


def sampled(model: hv.HMM, steps: int, seed: int = 0) -> Any:
    values = hv.sample(model, steps, seed).observations.sequences[0]
    return values if model.emission.family == "gaussian" else values.astype(int)


def must(work: str, model: hv.HMM) -> float:
    return MUST[work] if model.emission.family == "categorical" else 2


def speed_up(
    work: str,
    model: hv.HMM,
    obs: Any,
    against: Sequence[str],
    dynamax_within: float = AGREEMENT,
    timer: Callable[[Rivals], Outcome] = race,
) -> float:
    rivals = {"hmmviz": peers.ours(work, model, obs)}
    for peer in against:
        rivals[peer] = (
            peers.dynamax(work, model, obs)
            if peer == "dynamax"
            else peers.hmmlearn(work, model, obs, peer)
        )
    seconds, answers = timer(rivals)
    for peer in against:
        within = dynamax_within if peer == "dynamax" else AGREEMENT
        np.testing.assert_allclose(
            answers[peer], answers["hmmviz"], within, 1e-9, err_msg=f"{work}, {peer}"
        )
    return min(seconds[peer] for peer in against) / seconds["hmmviz"]


def long_sequences(
    family: str, lengths: Sequence[int], sizes: Sequence[int] = SIZES
) -> Iterator[list[str]]:
    for work in peers.WORKS:
        for steps in lengths:
            row = [f"{work}, T = {steps:,}"]
            for n in sizes:
                model = random_model(family, n)
                against = ["scaling", "dynamax"] + ["log"] * (steps * n * n <= LOG_MODE_WORK)
                figure = speed_up(work, model, sampled(model, steps), against)
                row.append(ratio(figure, must(work, model)))
            yield row


def long_runs() -> Iterator[list[str]]:
    """Over five iterations, reading the input and scoring the last model still count for much."""
    models, against = [random_model("categorical", n) for n in SIZES], ["scaling", "dynamax"]
    with patch("benchmarks.peers.ITERATIONS", 50):
        ratios = [speed_up("Baum-Welch", m, sampled(m, 10**4), against) for m in models]
    yield ["Baum-Welch, T = 10,000", *(ratio(value, MUST["Baum-Welch"]) for value in ratios)]


def overfitting() -> Iterator[list[str]]:
    """With thousands of symbols, EM drives many probabilities through the smallest floats to 0.

    dynamax then drifts from hmmlearn's answer and ours, so it need only come within 1%.
    """
    compared = partial(speed_up, "Baum-Welch", against=["scaling", "dynamax"], dynamax_within=0.01)
    for n, symbols in ((3, 5000), (16, 4000)):
        table = np.random.default_rng(0).dirichlet(np.ones(symbols), n)
        dense = random_model("categorical", n).replace(emission=hv.Categorical(table))
        for name, model in (("", dense), (", zeros in A and B", sparse_model(n, symbols))):
            obs = sampled(model, 10**4)
            with patch("benchmarks.peers.ITERATIONS", 200):
                whole = compared(model, obs)
            with patch("benchmarks.peers.ITERATIONS", 20):
                late = compared(hv.baum_welch(model, obs, 200, 0).model, obs)
            figures = (ratio(value, MUST["Baum-Welch"]) for value in (whole, late))
            yield [f"N = {n}, {symbols:,} symbols{name}", *figures]


def after_a_rest() -> Iterator[list[str]]:
    rested = partial(speed_up, against=["scaling", "dynamax"], timer=from_rest)
    for family, n in (("categorical", 3), ("gaussian", 16)):
        model = random_model(family, n)
        obs = sampled(model, 10**6)
        figures = (ratio(rested(work, model, obs), must(work, model)) for work in peers.WORKS)
        yield [f"{family}, N = {n}", *figures]


def short_sequences() -> Iterator[list[str]]:
    models = [random_model("categorical", n) for n in SIZES]
    for work in peers.WORKS:
        for family in ("categorical", "poisson", "gaussian"):
            cases = [random_model(family, n) for n in SIZES]
            # Twenty steps cannot train many states: hmmlearn divides by zero there.
            figures = [
                "–"
                if work == "Baum-Welch" and model.n_states > 3 and family != "categorical"
                else ratio(speed_up(work, model, sampled(model, 20), ["scaling", "log"]), 1)
                for model in cases
            ]
            yield [f"{work}, T = 20, {family}", *figures]
    for work in ("Baum-Welch", "Likelihood"):
        many = [list(sampled(model, 40_000).reshape(2000, 20)) for model in models]
        figures = [
            ratio(speed_up(work, *case, ["scaling"]), 10) for case in zip(models, many, strict=True)
        ]
        yield [f"{work}, 2,000 sequences of 20", *figures]


def other_inputs() -> Iterator[list[str]]:
    """Sizes between the powers of two, and models that take the kernels' slower paths."""
    rng, three = np.random.default_rng(0), random_model("categorical", 3)
    zeros = normalised(rng.random((3, 6)) * (np.add.outer(range(3), range(6)) % 3 > 0))
    emissions = {
        "a third of B is 0": hv.Categorical(zeros),
        "300 symbols": hv.Categorical(rng.dirichlet(np.ones(300), 3)),
        "5,000 symbols": hv.Categorical(rng.dirichlet(np.ones(5000), 3)),
        "counts up to 1,000": hv.Poisson([2, 300, 1000]),
        "means 30 deviations apart": hv.Gaussian([0, 30, 32], [1, 1, 1]),
        "means 100 deviations apart": hv.Gaussian([0, 100, 200], [1, 1, 1]),
    }
    cases = [(f"N = {n}", random_model("categorical", n), 10**4) for n in (5, 7, 12, 20, 50)]
    for name, emission in emissions.items():
        cases += [(name, three.replace(emission=emission), steps) for steps in (10**4, 10**5)]
    for n, symbols in ((3, 8), (16, 4000)):
        name = f"zeros in A and B, N = {n}, {symbols:,} symbols"
        cases += [(name, sparse_model(n, symbols), steps) for steps in (10**4, 10**5)]
    for name, model, steps in cases:
        obs, row = sampled(model, steps), [f"{name}, T = {steps:,}"]
        for work in peers.WORKS:
            peers.ours(work, model, obs)()  # compiles
            row.append(ratio(speed_up(work, model, obs, ["scaling", "dynamax"]), must(work, model)))
        yield row


def underflowing() -> Iterator[list[str]]:
    """Each state holds for a long stretch, so those left behind fall far below 10⁻³⁰⁸."""
    for work in peers.WORKS:
        row = [work]
        for n in SIZES:
            model = with_structure(
                random_model("categorical", n), "left-to-right", stay=1 - n / 10_000
            )
            row.append(ratio(speed_up(work, model, sampled(model, 10_000), ["log"]), 3))
        yield row


def restarts() -> Iterator[list[str]]:
    for family in ("categorical", "poisson", "gaussian"):
        steps = sampled(random_model(family, 3), 2000)
        obs = hv.Observations.of(steps)
        pooled = type(random_model(family, 3).emission).pooled(obs)
        starts = [
            random_start(pooled, obs, 3, "full", rng) for rng in np.random.default_rng(0).spawn(32)
        ]
        hv.fit(steps, 3, family, max_iter=1)  # compiles
        seconds, answers = race(
            {
                "hmmviz": lambda: hv.fit(steps, 3, family, 32, 0, 50, 0).log_likelihood,  # noqa: B023
                "hmmlearn": lambda: max(
                    peers.estimator(start, "scaling", 50).fit(steps[:, None]).score(steps[:, None])  # noqa: B023
                    for start in starts  # noqa: B023
                ),
            }
        )
        np.testing.assert_allclose(answers["hmmlearn"], answers["hmmviz"], 1e-6)
        yield [family, ratio(seconds["hmmlearn"] / seconds["hmmviz"], 10)]


def main() -> None:
    for n in SIZES:
        prepare(n)
    settle()
    headings = ["", *HEADINGS]
    for family in ("categorical", "poisson", "gaussian"):
        title = f"{family.title()}, against the faster peer"
        print_table(title, headings, long_sequences(family, (10**4, 10**5, 10**6)))
    print_table("Categorical, 50 iterations, against the faster peer", headings, long_runs())
    print_table("Other inputs, against the faster peer", ["", *peers.WORKS], other_inputs())
    print_table(
        "Long runs of Baum-Welch on large alphabets, T = 10,000, against the faster peer",
        ["", "the first 200 iterations", "the next 20"],
        overfitting(),
    )
    title = "One call after a rest, T = 1,000,000, against the faster peer"
    print_table(title, ["", *peers.WORKS], after_a_rest())
    print_table("Short sequences, against hmmlearn", headings, short_sequences())
    print_table("Left to right, T = 10,000, against hmmlearn's log mode", headings, underflowing())
    print_table(
        "`fit`: 32 restarts of 50 iterations, N = 3, T = 2,000",
        ["", "against hmmlearn's scaling mode"],
        restarts(),
    )


if __name__ == "__main__":
    main()
