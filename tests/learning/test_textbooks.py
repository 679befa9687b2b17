"""Figures as their sources print them."""

import numpy as np
import pytest

import hmmviz as hv
from hmmviz.analysis import confusion
from tests.support import assert_printed, preset


def test_weather():
    model, obs = preset("weather")
    assert_printed(np.exp(hv.forward_backward(model, obs).log_alpha[-1]), "0.00774 0.0279")
    paths = hv.top_paths(model, obs, 3)
    assert paths[0].states == ("Sunny", "Rainy", "Rainy")
    assert_printed(np.exp([one.log_probability for one in paths]), "0.01296 0.01134 0.005292")


def test_boxes():
    """After a Chinese lecture course on EM and Baum-Welch."""
    model, obs = preset("boxes")
    posterior = hv.forward_backward(model, obs)
    assert_printed(posterior.gamma[1], "0.3273 0.3928 0.2799")
    assert_printed(posterior.xi(0)[2], "0.1656 0.1325 0.1884")
    assert_printed(hv.baum_welch(model, obs, 1).model.transition[0], "0.4945 0.2826 0.2229")
    run = hv.baum_welch(*preset("boxes_training"), 6)
    assert_printed(run.log_likelihoods[[0, 1, 6]], "-13.4900 -12.9261 -12.8290")


def test_li_hang():
    """Li Hang, Statistical Learning Methods, examples 10.2 and 10.3."""
    model, obs = preset("li_hang_boxes")
    assert_printed(np.exp(hv.log_likelihood(model, obs)), "0.13022")
    assert_printed(np.exp(hv.viterbi(model, obs).log_delta[-1]), "0.00756 0.01008 0.0147")


def test_ice_cream():
    """Eisner, An Interactive Spreadsheet for Teaching the Forward-Backward Algorithm (2002)."""
    run = hv.baum_welch(*preset("ice_cream"), 10, 0)
    assert_printed(np.exp(-run.log_likelihoods[[0, 1, 10]] / 34), "3.39295 2.94661 2.82708")
    assert_printed(run.models[1].end, "0.015299 0.042325")


def test_casino():
    """Durbin, Eddy, Krogh and Mitchison, Biological Sequence Analysis (1998)."""
    model, obs = preset("casino")
    assert_printed(hv.log_likelihood(model, obs), "-516.927712")
    assert confusion(model, obs).accuracy == pytest.approx(273 / 300)


def test_tree_rings():
    """Stamp, A Revealing Introduction to Hidden Markov Models."""
    model, obs = preset("tree_rings")
    assert hv.viterbi(model, obs).path.tolist() == [1, 1, 1, 0]
    assert hv.forward_backward(model, obs).gamma.argmax(axis=1).tolist() == [1, 0, 1, 0]


def test_two_coins():
    """Do and Batzoglou, What is the expectation maximization algorithm? (2008)."""
    run = hv.baum_welch(*preset("two_coins"), fixed=["start", "transition"])
    assert_printed(run.models[1].emission.table[:, 0], "0.71 0.58")
    assert_printed(run.model.emission.table[:, 0], "0.80 0.52")


def test_three_coins():
    """After a Chinese lecture course on EM and Baum-Welch."""
    model, obs = preset("three_coins")
    candidate = model.replace(start=[0.5, 0.5]).with_table(
        "emission", np.array([[0.6, 0.4], [0.2, 0.8]])
    )
    bound = hv.em_bound(model, candidate, obs)
    assert_printed([bound.q_current, bound.bound, bound.gap], "-27.8509 -21.9126 7.1306")
    after = hv.baum_welch(model, obs, 1).model
    assert_printed([after.start[0], *after.emission.table[:, 0]], "0.3354 0.2793 0.5756")


def test_earthquakes():
    """Zucchini and MacDonald, Hidden Markov Models for Time Series."""
    start = hv.HMM([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], hv.Poisson([10, 30]))
    run = hv.baum_welch(start, preset("earthquakes")[1], 50, 0)
    assert_printed(-run.log_likelihoods[[0, 1, 2, 50]], "413.27542 343.76023 343.13618 341.87870")
    assert_printed(run.model.emission.rates, "15.421 26.018")
