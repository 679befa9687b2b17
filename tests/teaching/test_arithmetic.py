"""Every expression, evaluated by itself in high precision, equals the engine's table."""

from itertools import product

import mpmath
import numpy as np
import pytest

import hmmviz as hv
from hmmviz.arrays import log_normalised
from hmmviz.learning.em_step import EM
from hmmviz.teaching.arithmetic import Explainer
from hmmviz.teaching.counting import Counting
from hmmviz.teaching.expression import MOST_TERMS, Source, Term
from hmmviz.teaching.solution import SCALES, Solution
from tests.support import FAMILIES, random_case, random_model, random_steps

SHAPES = ("plain", "end", "mixture")


def evaluate(node):
    if isinstance(node, Term):
        return mpmath.exp(float(node.log_value)) * (-1 if node.negative else 1)
    parts = [evaluate(part) for part in node.parts]
    if node.kind == "ratio":
        return parts[0] / parts[1]
    assert node.kind == "product" or len(parts) <= MOST_TERMS + 2
    return {"sum": mpmath.fsum, "product": mpmath.fprod, "max": max}[node.kind](parts)


def assert_gives(arithmetic, value, floor=0):
    for node in filter(None, (arithmetic.result, arithmetic.expression)):
        assert abs(evaluate(node) - value) <= 1e-8 * abs(value) + floor, arithmetic


def check_explainer(model, steps, times, states):
    posterior, best = hv.forward_backward(model, steps), hv.viterbi(model, steps)
    raw = {"alpha": posterior.log_alpha, "beta": posterior.log_beta, "delta": best.log_delta}
    for scale in SCALES:
        explain = Explainer(Solution(model, model.observe(steps)), scale).explain
        assert_gives(explain(Source("likelihood")), mpmath.exp(posterior.log_likelihood))
        assert_gives(explain(Source("best")), mpmath.exp(best.log_probability))
        for t, i in product(times, states):
            for table, logs in raw.items():
                row = log_normalised(logs[t]) if scale == "normalised" else logs[t]
                assert_gives(explain(Source(table, (t, i))), mpmath.exp(row[i]))
            assert_gives(explain(Source("gamma", (t, i))), posterior.gamma[t, i], 1e-300)
            for j in states if t < len(steps) - 1 else ():
                assert_gives(explain(Source("xi", (t, i, j))), posterior.xi(t)[i, j], 1e-300)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("family", FAMILIES)
def test_cells_of_short_sequences(family, shape):
    for seed, length in enumerate([1, 2, 4, 4]):
        model, [steps] = random_case(seed, family, [length], (0.0, 1e-200), shape)
        check_explainer(model, steps, range(length), range(model.n_states))


@pytest.mark.parametrize("family", FAMILIES)
def test_cells_far_into_a_long_sequence_with_many_states(family):
    rng = np.random.default_rng(1)
    model = random_model(rng, family, 11, (1e-30,), end=family == "poisson")
    check_explainer(model, random_steps(rng, model, 5000), [0, 3777, 4998, 4999], [0, 6, 10])


def random_locks(rng, model):
    cells = [
        (matrix, *index)
        for matrix in ("start", "transition", "emission")
        for index in np.ndindex(model.table(matrix).shape)
    ]
    return cells, [cell for cell in cells if rng.random() < 0.15]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("family", FAMILIES)
def test_re_estimated_entries(family, shape):
    rng, worked = np.random.default_rng(2), set()
    for seed, lengths in enumerate([[1], [4], [40], [3, 1, 25], [1, 1], [9, 300]] * 2):
        model, sequences = random_case(seed, family, lengths, shape=shape)
        cells, locks = random_locks(rng, model)
        fixed, pseudocount = locks * (seed >= 6), rng.choice([0, 0.5])
        after = hv.baum_welch(model, sequences, 1, 0, fixed, pseudocount).model
        em, shown = EM(model, model.observe(sequences), fixed, pseudocount), len(lengths) - 1
        counting = Counting(em, model, shown, first=int(rng.integers(lengths[shown])), origin=1)
        for matrix, row, column in cells:
            arithmetic = counting.explain((matrix, row, column))
            assert_gives(arithmetic, after.table(matrix)[row, column], 1e-12)
            worked |= {matrix} if arithmetic.expression else set()
    assert worked == {"start", "transition", "emission"}
