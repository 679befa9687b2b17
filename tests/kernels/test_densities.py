import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import hmmviz as hv
from hmmviz.model import Emission


@pytest.mark.parametrize("n, models, lanes", [(1, 1, 1), (3, 2, 1), (3, 8, 4)])
@pytest.mark.parametrize("width", [1, 3])
def test_normal_densities_are_scipys_however_they_are_laid_out(every_way, n, models, lanes, width):
    rng, shape = np.random.default_rng(0), (models * n, width)
    emission = hv.Gaussian(rng.normal(0, 3, shape), rng.uniform(0.1, 9, shape))
    data = np.where(rng.random((40, width)) < 0.2, np.nan, rng.normal(0, 30, (40, width)))
    densities = stats.norm(emission.means, np.sqrt(emission.covariances)).logpdf(data[:, None])
    logs = np.nansum(densities, axis=2).T.reshape(-1, n, lanes, 40)
    highest = logs.max(axis=1, keepdims=True)
    for family in (hv.Gaussian, Emission):
        relative, peaks = np.empty((len(logs), 40, n * lanes)), np.empty((models, 40))
        family.score(emission, data, relative, peaks)
        assert_allclose(peaks, highest.reshape(models, 40), rtol=1e-13)
        assert_allclose(relative.mT.reshape(logs.shape), logs - highest, atol=1e-10)


def test_a_density_that_underflows_even_as_a_log_makes_the_data_impossible(every_way):
    model = hv.HMM([0.5, 0.5], np.eye(2), hv.Gaussian([0, 1], [1e-300, 1e-300]))
    assert hv.log_likelihood(model, np.array([0.5, 1e99])) == -np.inf


def test_poisson_probabilities_are_scipys(every_way):
    rates, counts = np.array([0, 5e-324, 0.3, 7, 1e6]), np.array([0, 1, 2, 7, 170, 171, 1e6, 1e15])
    found = hv.Poisson(rates).log_likelihoods(np.append(counts, np.nan)[:, None])
    expected = stats.poisson.logpmf(counts, rates[:, None])
    # The terms of a likely count of 10⁶ cancel, each rounded at 10⁷.
    assert_allclose(found[:, :-1], expected, rtol=1e-14, atol=1e-8)
    assert_allclose(found[:, :4], expected[:, :4], rtol=1e-14)
    assert not found[:, -1].any()


@pytest.mark.parametrize("misfit", [-1, 0.5, 2e15])
def test_what_is_not_a_count_is_refused(every_way, misfit):
    with pytest.raises(hv.HMMError, match="step 2 is not a count"):
        hv.Poisson([1]).read(hv.Observations.of(np.array([3, np.nan, misfit])))
