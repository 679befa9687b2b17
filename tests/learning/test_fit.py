import numpy as np
import pytest
from numpy.testing import assert_allclose

import hmmviz as hv
from hmmviz.learning.labelled import with_unknown
from hmmviz.learning.starts import STRUCTURES
from tests.support import FAMILIES, assert_printed, preset, random_case


def test_every_seed_finds_the_best_three_states_for_the_earthquakes():
    _, counts = preset("earthquakes")
    for seed in range(20):
        assert hv.fit(counts, 3, "poisson", seed=seed).log_likelihood > -328.5275 - 0.1


def test_the_nile_switches_once_in_1899():
    _, flow = preset("nile")
    model = hv.fit(flow, 2, "gaussian").model
    assert_printed([hv.log_likelihood(model, flow), *model.emission.means], "-629.804 850.8 1097.2")
    switches = np.flatnonzero(np.diff(hv.viterbi(model, flow).path)) + 1
    assert (1871 + switches).tolist() == [1899]


@pytest.mark.parametrize("structure", STRUCTURES)
@pytest.mark.parametrize("family", FAMILIES)
def test_runs_trained_together_are_those_trained_alone(family, structure):
    model, sequences = random_case(0, family, [40, 1, 30])
    options = {"covariance": "full" if family == "full" else "diagonal", "structure": structure}
    result = hv.fit(sequences, 2, model.emission.family, 4, max_iter=8, pseudocount=0.1, **options)
    assert result.log_likelihood == pytest.approx(hv.log_likelihood(result.model, sequences))
    assert result.model.mixture == (structure == "mixture")
    for run in result.runs:
        alone = hv.baum_welch(run.models[0], sequences, max_iter=8, pseudocount=0.1)
        assert_allclose(alone.objectives, run.objectives)


@pytest.mark.parametrize("family", ["categorical", "poisson", "gaussian"])
@pytest.mark.parametrize("obs", [[3], [0, 0, 0], [2, None, 5]])
def test_next_to_no_data(family, obs):
    assert np.isfinite(hv.fit(obs, 3, family, restarts=3).log_likelihood)


def test_progress_can_stop_it():
    result = hv.fit("0010111", 2, tol=0, progress=lambda *_: True)
    assert {run.stop_reason for run in result.runs} == {"stopped"}


def test_labelled_sequences_are_counted():
    model = hv.fit_labelled("aab\nbb", "XXY\nYX")
    assert model.states == ("X", "Y")
    assert_allclose(model.start, [0.5, 0.5])
    assert_allclose(model.transition, [[0.5, 0.5], [1, 0]])
    assert_allclose(model.emission.probabilities, [[2 / 3, 1 / 3], [0, 1]])
    assert_allclose(hv.fit_labelled("aab\nbb", "XXY\nYX", 1).transition[1], [2 / 3, 1 / 3])


def test_new_symbols_go_to_the_states_that_show_rare_ones():
    model = hv.fit_labelled("the cat the dog", "D N D N", 0.01, unknown="other")
    assert hv.viterbi(model, with_unknown(model.observe(["yak"] * 2), model, "other")).path[1] == 1


@pytest.mark.parametrize("labels", [None, "XY", "X?Y"])
def test_labels_must_cover_every_step(labels):
    with pytest.raises(hv.HMMError):
        hv.fit_labelled("aab", labels)
