"""Inputs on which scaled recursions fail, against arithmetic that cannot underflow."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import hmmviz as hv
from hmmviz.arrays import normalised
from hmmviz.inference import score_path
from hmmviz.inference.evidence import MANY_SYMBOLS
from hmmviz.kernels.plain_runs import MOST_HELD
from hmmviz.learning.bound import Expectation
from tests.support import FAMILIES, high_precision, random_case, random_model, random_rows, seeds

RARE = (0.0, 1e-300, 1e-270, 1e-205, 1e-170, 1e-125, 1e-65, 1e-28)


def assert_exact(model, steps, rtol=1e-8):
    exact, posterior = high_precision(model, steps), hv.forward_backward(model, steps)
    assert hv.log_likelihood(model, steps) == pytest.approx(exact.log_likelihood, rel=1e-11)
    assert_allclose(posterior.log_alpha, exact.log_alpha, rtol=1e-11, atol=1e-9)
    assert_allclose(posterior.log_beta, exact.log_beta, rtol=1e-11, atol=1e-9)
    counts = Expectation(model, model.observe(steps)).counts
    occupancy = np.zeros_like(counts.occupancy[0])
    np.add.at(occupancy, posterior.observations.codes, exact.gamma)
    for found, expected in [
        (posterior.gamma, exact.gamma),
        (np.exp(posterior.log_xi_at(np.arange(len(steps) - 1))), exact.xi),
        (counts.start[0], exact.gamma[0]),
        (counts.outgoing[0, :, : model.n_states], exact.xi.sum(axis=0)),
        (counts.occupancy[0], occupancy),
    ]:
        assert_allclose(found, expected, rtol=rtol, atol=1e-300)


@given(seeds, st.sampled_from(("categorical", *FAMILIES)))
def test_nearly_deterministic_models(every_way, seed, family):
    model, (steps,) = random_case(seed, family, [14], RARE)
    assert_exact(model, steps)


@given(seeds, st.sampled_from(FAMILIES[1:]), st.sampled_from([5, 30, 300]))
def test_far_outliers(every_way, seed, family, factor):
    model, (steps,) = random_case(seed, family, [10], RARE)
    steps[[0, 3, 4, 9]] *= factor
    assert_exact(model, steps, rtol=1e-6)


def test_a_state_that_fades_and_revives(every_way):
    emission = hv.Categorical([[0.9, 0.1], [0.1, 0.9]])
    model = hv.HMM([1, 0], [[0.99, 0.01], [0, 1]], emission)
    assert_exact(model, np.repeat([0.0, 1, 0], [50, 400, 900])[:, None])


@pytest.mark.parametrize("family", FAMILIES)
def test_long_sparse_sequences(family):
    model, (steps,) = random_case(3, family, [600], RARE, "plain")
    assert_exact(model, steps)


def test_an_outlier_beyond_all_states_leaves_the_other_steps_alone():
    model = hv.HMM([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], hv.Gaussian([0, 1], [1, 1]))
    near, far = (hv.forward_backward(model, [0.1, x, 0.3, -1]).gamma for x in (1e3, 1e12))
    assert_allclose(far, near, rtol=1e-12)


def test_an_outlier_that_only_a_ruled_out_state_could_explain(every_way):
    model = hv.HMM([1, 0], [[0.5, 0.5], [0, 1]], hv.Gaussian([0, 1e12], [1, 1]))
    assert hv.forward_backward(model, [1e12, 0]).gamma[0].tolist() == [1, 0]


@given(seeds, st.floats(15, 48))
def test_states_so_far_apart_that_their_shares_are_barely_floats(every_way, seed, gap):
    rng = np.random.default_rng(seed)
    model = random_model(rng, "gaussian", 3, RARE)
    model = model.replace(emission=hv.Gaussian([0, gap, gap * rng.uniform(1, 2)], [1, 1, 1]))
    assert_exact(model, hv.sample(model, 20, seed).observations.sequences[0][:, None])


@pytest.mark.parametrize("move", [0.1, 1e-14, 1e-28])
def test_a_weight_that_underflows_amid_ordinary_steps(every_way, move):
    """What is seen at steps 17 and 18 makes β lopsided, or low, at step 12."""
    transition = [[1 - move, move], [move, 1 - move]]
    for later, log_weight in product([[0, 0], [0, 1], [1, 0]], range(-880, -560, 30)):
        gap = np.sqrt(-2 * log_weight)
        model = hv.HMM(transition[0], transition, hv.Gaussian([0, gap], [1, 1]))
        steps = np.full((20, 1), np.nan)
        steps[[12, 17, 18], 0] = gap * np.array([1, *later])
        assert_exact(model, steps)


def test_a_state_that_its_symbol_gives_away_is_never_more_than_certain():
    emission = hv.Categorical([[0.3, 0, 0.7], [0, 0.6, 0.4]])
    model = hv.HMM([0.5, 0.5], [[0.7, 0.3], [0.2, 0.8]], emission)
    assert hv.forward_backward(model, hv.sample(model, 5000, 0).observations).gamma.max() == 1


@settings(max_examples=20)
@given(seeds, st.sampled_from([1e-3, 1e-28, 1e-55]))
def test_many_symbols_with_chances_down_to_the_least_float(run_kernels, seed, move):
    """Their weights come straight from B, with no logs."""
    run_kernels("compiled" if seed % 8 else "python")
    rng = np.random.default_rng(seed)
    table = random_rows(rng, 3, MANY_SYMBOLS + 10, (0.0, 5e-324, 3e-322, 1e-315, 1e-250, 1e-40))
    table[:, 0], table[:, 1] = rng.integers(1, 99, 3) * 5e-324, rng.choice([0.2, 9.0], 3)
    table = normalised(table)
    table[0, ~table.any(axis=0)] = 5e-324  # so that every symbol is possible
    model = random_model(rng, "categorical", 3, [move], end=seed % 3 == 0)
    model = model.replace(emission=hv.Categorical(table))
    steps = np.append(rng.permutation(table.shape[1]), [np.nan] + [0] * 3 + [1] * 8)
    steps = rng.permutation(steps)[:, None]
    assert_exact(model, steps)
    evidence, best = hv.forward_backward(model, steps).evidence, hv.viterbi(model, steps)
    assert evidence.log_weights.max() > 0
    scored = score_path(model, evidence, best.path)
    assert scored.log_probability == pytest.approx(best.log_probability, rel=1e-12)


@pytest.mark.parametrize("length", [1, 3])
def test_many_symbols_of_which_the_first_is_all_but_impossible(every_way, length):
    table = np.full((2, MANY_SYMBOLS), 1 / (MANY_SYMBOLS - 1))
    table[:, -1] = [7 * 5e-324, 1e-9]
    model = hv.HMM([1, 0], [[0.9, 0.1], [0.2, 0.8]], hv.Categorical(table))
    assert_exact(model, np.array([[MANY_SYMBOLS - 1], [0], [1]])[:length])


@given(seeds, st.sampled_from([(), (1e-35,), (1e-110, 1e-55), (1e-200, 1e-140)]))
def test_zeros_in_both_tables_beside_chances_that_could_underflow(every_way, seed, tiny):
    rng = np.random.default_rng(seed)
    model = source = random_model(rng, "categorical", 3, (0.0, 0.0, *tiny))
    for name in ("transition", "emission"):  # so that the steps include the unlikely ones
        source = source.with_table(name, normalised(1.0 * (model.table(name) > 0)))
    assert_exact(model, hv.sample(source, 26, seed).observations.sequences[0].astype(int)[:, None])


def test_exact_zeros_are_not_taken_for_low_rows(every_way):
    model = hv.HMM([0.5, 0.5], [[0, 1], [0.5, 0.5]], hv.Categorical([[0.5, 0.5], [0, 1]]))
    forward = hv.forward_backward(model, "1 0 1 1 0 1 0 1").sweeps.forward
    assert (forward.table == 0).sum() == 3
    assert not np.signbit(forward.lifts[0, 1:]).any()


@pytest.mark.parametrize(("move", "chance"), [(1e-110, 1e-250), (1e-250, 1e-110)])
def test_a_zero_that_is_an_underflow_among_exact_ones(every_way, move, chance):
    """Only state 2 shows the last symbol, and the one way there is by the move and the chance."""
    transition = [[0, 1, move], [0, 1, 0], [0, 0, 1]]
    emission = hv.Categorical([[chance, 1, 0], [1, 0, 0], [0, 0, 1]])
    assert_exact(hv.HMM([0.5, 0.5, 0], transition, emission), np.array([[0], [2]]))


@pytest.mark.parametrize("n", [3, 6, 17])
def test_late_iterations_whose_chances_decay_to_nothing(n):
    """Each of these sizes adds up ξ in blocks of its own length."""
    rng = np.random.default_rng(n)
    model = random_model(rng, "categorical", n, ())
    model = model.replace(emission=hv.Categorical(rng.dirichlet(np.ones(2 * MANY_SYMBOLS), n)))
    steps = hv.sample(model, 160, 0).observations.sequences[0].astype(int)[:, None]
    models = hv.baum_welch(model, steps, 400, 0).models
    late = next(m for m in models if ((m.emission.table > 0) & (m.emission.table < 1e-280)).any())
    assert_exact(late, steps)


def test_more_states_than_a_run_holds_sums_for(run_kernels):
    run_kernels("python")
    model = random_model(np.random.default_rng(0), "categorical", MOST_HELD + 1)
    assert_exact(model, np.arange(18)[:, None] % 3)


def test_small_entries_that_are_still_accurate_need_no_repair(every_way):
    emission = hv.Categorical([[0.5, 0.5], [1e-200, 1]])
    model = hv.HMM([0.5, 0.5], [[1, 1e-150], [0.5, 0.5]], emission)
    steps = np.array([[0], [1], [0], [0], [1]])
    forward = hv.forward_backward(model, steps).sweeps.forward
    assert forward.table.min() < 1e-140
    assert not np.signbit(forward.lifts[0, 1:]).any()
    assert_exact(model, steps)


def test_gamma_keeps_its_total_where_no_row_is_ever_lifted():
    emission = hv.Categorical([[0.5, 0.5], [0.5, 0.5], [0.5, 0.5]])
    transition = normalised(np.eye(3) + 1e-6 * np.arange(9).reshape(3, 3))
    gamma = hv.forward_backward(hv.HMM([1, 0, 0], transition, emission), np.zeros(10**6, int)).gamma
    assert_allclose(gamma.sum(axis=1), 1, rtol=1e-13)
