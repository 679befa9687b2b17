"""Inference on short sequences, against a sum over every path."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import logsumexp, softmax

import hmmviz as hv
from hmmviz.inference import log_likelihoods, score_path
from tests.support import FAMILIES, all_paths, random_case, random_model, random_steps, seeds

families, lengths = st.sampled_from(FAMILIES), st.integers(1, 5)


@given(seeds, families, lengths)
def test_posteriors(every_way, seed, family, length):
    model, (steps,) = random_case(seed, family, [length])
    paths, logs = all_paths(model, steps)
    visits, shares = np.eye(model.n_states)[paths], softmax(logs)
    posterior = hv.forward_backward(model, steps)
    assert posterior.log_likelihood == pytest.approx(logsumexp(logs))
    assert_allclose(posterior.gamma, np.einsum("p,pti->ti", shares, visits), rtol=1e-9)
    assert_allclose(posterior.filtered, softmax(posterior.log_alpha, axis=1), rtol=1e-9)
    for t in range(length - 1):
        xi = np.einsum("p,pi,pj->ij", shares, visits[:, t], visits[:, t + 1])
        assert_allclose(posterior.xi(t), xi, rtol=1e-9)


@given(seeds, families, lengths)
def test_top_paths_list_every_possible_path_in_order(every_way, seed, family, length):
    model, (steps,) = random_case(seed, family, [length])
    scores = {tuple(p): s for p, s in zip(*all_paths(model, steps), strict=True) if s > -np.inf}
    best, ranked = hv.viterbi(model, steps), sorted(scores.values(), reverse=True)
    for k in (4, 300):
        found = hv.top_paths(model, steps, k)
        assert len({tuple(one.path) for one in found}) == len(found)
        assert_allclose([one.log_probability for one in found], ranked[:k], atol=1e-9)
        assert_allclose([scores[tuple(one.path)] for one in found], ranked[:k], atol=1e-9)
        assert found[0].states == best.states
    assert score_path(model, best.evidence, best.path).log_probability == pytest.approx(ranked[0])
    last = best.path[-1]
    assert best.log_delta[-1, last] + np.log(model.closing[last]) == pytest.approx(ranked[0])


@given(seeds, lengths)
def test_ties_are_counted_and_go_to_the_lowest_state(every_way, seed, length):
    rng = np.random.default_rng(seed)
    rows = rng.permuted(np.tile([0.4, 0.4, 0.2], (7, 1)), axis=1)
    model = hv.HMM(rows[0], rows[1:4], hv.Categorical(rows[4:]))
    steps = random_steps(rng, model, length)
    paths, logs = all_paths(model, steps)
    tied = paths[logs > logs.max() - 1e-9].tolist()
    best = hv.viterbi(model, steps)
    assert best.ties == len(tied)
    assert best.path.tolist() == min(tied, key=lambda path: path[::-1])


@given(seeds, families)
def test_sequences_are_scored_apart(every_way, seed, family):
    model, sequences = random_case(seed, family, [3, 1, 2, 4])
    each = [logsumexp(all_paths(model, steps)[1]) for steps in sequences]
    assert_allclose(log_likelihoods(model, sequences), each, atol=1e-10)
    assert hv.log_likelihood(model, sequences) == pytest.approx(sum(each))


@settings(max_examples=150)
@given(seeds, st.booleans())
def test_impossible_sequences_name_their_first_impossible_step(seed, end):
    rng = np.random.default_rng(seed)
    model = random_model(rng, "categorical", 2, (0.0,), end)
    steps = random_steps(rng, model, 4)
    if all_paths(model, steps)[1].max() > -np.inf:
        return
    assert hv.log_likelihood(model, steps) == -np.inf
    alive, first = model.start > 0, 3
    for t, (value,) in enumerate(steps):
        alive &= np.isnan(value) or model.emission.probabilities[:, int(value)] > 0
        if not alive.any():
            first = t
            break
        alive = alive @ model.transition > 0
    for call in (hv.viterbi, hv.forward_backward, hv.baum_welch):
        with pytest.raises(hv.ImpossibleSequenceError) as caught:
            call(model, steps)
        assert caught.value.step == first
