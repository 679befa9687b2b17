import numpy as np
import pytest
from numpy.testing import assert_allclose

import hmmviz as hv
from hmmviz.arrays import log
from hmmviz.kernels.counts import column_logs
from hmmviz.kernels.elementary import exponential
from hmmviz.kernels.peaks import subtract_peaks
from hmmviz.kernels.threads import BLOCK, run_all
from tests.support import FAMILIES, random_model, random_steps


def answers():
    for seed, family in enumerate(FAMILIES * 2):
        rng = np.random.default_rng(seed)
        model = random_model(rng, family, 3, (1e-300, 1e-100), end=seed >= 5)
        sequences = [random_steps(rng, model, length) for length in (31, 1, 8)]
        posterior, best = hv.forward_backward(model, sequences[0]), hv.viterbi(model, sequences[0])
        yield from (posterior.gamma, posterior.log_beta, best.path, best.log_delta, best.ties)
        yield hv.baum_welch(model, sequences, max_iter=1).model.outgoing
        yield hv.log_likelihood(model, sequences)
        assert (posterior.filtered_path() == posterior.filtered.argmax(axis=1)).all()
        assert (posterior.smoothed_path() == posterior.gamma.argmax(axis=1)).all()
        yield hv.sample(model, 20, seed).path


@pytest.mark.parametrize("way", ["compiled", "threads"])
def test_every_way_of_running_agrees_with_python(run_kernels, way):
    run_kernels("python")
    expected = list(answers())
    assert not subtract_peaks.compiled
    run_kernels(way)
    for found, value in zip(answers(), expected, strict=True):
        assert_allclose(found, value, rtol=1e-11, atol=1e-300)
    assert 3 in subtract_peaks.compiled


def test_nested_tasks_finish_in_order():
    def inner(k):
        return lambda: run_all([lambda: k, lambda: -k])

    assert run_all([inner(k) for k in range(9)]) == [[k, -k] for k in range(9)]


def test_the_long_exponential_is_numpys_to_rounding():
    logs = -np.append(
        np.random.default_rng(0).uniform(0, 707, 10**5), [0, 1e-300, 1e-9, 800, np.inf]
    )
    assert_allclose(exponential(logs), np.exp(logs), rtol=5e-16, atol=0)


def test_logs_are_numpys_to_rounding(every_way):
    rng = np.random.default_rng(0)
    edges = [0, 5e-324, 2.0**-1022, 0.5, 0.5**0.5, 1 - 2.0**-53, 1]
    table = np.concatenate([rng.random(2000), np.exp(-rng.uniform(0, 744, 2000)), edges])[None]
    logs = np.empty_like(table)
    column_logs(table, np.arange(table.size, dtype=np.int32), logs, steps=table.size)
    assert_allclose(logs, log(table), rtol=3e-16, atol=0)


@pytest.mark.parametrize("family", ["gaussian", "full"])
def test_data_scored_in_blocks_give_the_sum_of_their_parts(family):
    rng = np.random.default_rng(0)
    model = random_model(rng, family, 3)
    steps = hv.sample(model, BLOCK + 1000, seed=0).observations.sequences[0]
    parts = np.array_split(steps, 8)
    expected = sum(hv.log_likelihood(model, part) for part in parts)
    assert hv.log_likelihood(model, parts) == pytest.approx(expected, rel=1e-12)
