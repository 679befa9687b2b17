import statistics
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

import hmmviz as hv
from hmmviz.figures import theme
from hmmviz.figures.formula import arithmetic_latex
from hmmviz.figures.moves import moves_in
from hmmviz.figures.timeline import Timeline
from hmmviz.notation import decimals, from_log, number
from hmmviz.teaching.arithmetic import Explainer
from hmmviz.teaching.expression import Source
from hmmviz.teaching.solution import Solution
from tests.support import preset, random_model


def test_importing_loads_nothing_heavy():
    code = (
        "import sys, hmmviz; print({'streamlit', 'plotly', 'numba', "
        "'pandas', 'scipy'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_binned_heatmaps_are_exact_means(every_way):
    model, obs = preset("weather")[0], hv.sample(preset("weather")[0], 4000, seed=0).observations
    posterior = hv.forward_backward(model, obs)
    xi = np.array([posterior.xi(t).ravel() for t in range(3990)])
    assert_allclose(
        hv.figures.gamma(model, obs).data[0].z,
        posterior.gamma.reshape(400, 10, 2).mean(axis=1).T,
        atol=6e-5,
    )
    assert_allclose(
        np.array(hv.figures.xi(model, obs).data[0].z)[:, :-1],
        xi.reshape(399, 10, 4).mean(axis=1).T,
        atol=6e-5,
    )


def test_the_other_figures_hold_their_numbers():
    model, obs = preset("weather")
    assert hv.figures.trellis(model, obs, "beta").data[-1].text[2:4] == ("0.22", "0.34")
    assert {"0.7", "0.4", "Sunny"} <= set(hv.figures.state_diagram(model).data[-1].text)
    training = hv.baum_welch(model, obs, max_iter=3, tol=0)
    assert_allclose(hv.figures.likelihood_curve(training).data[0].y, training.log_likelihoods)
    with pytest.raises(hv.HMMError, match="table is"):
        hv.figures.trellis(model, obs, "gamma")


def test_latex_of_a_cell():
    latex = arithmetic_latex(
        Explainer(Solution(*preset("weather"))).explain(Source("alpha", (1, 0)))
    )
    assert latex.startswith(
        r"\alpha_{1}(\text{Sunny}) = (\alpha_{0}(\text{Sunny})\,a(\text{Sunny}\to\text{Sunny})"
    )
    assert latex.endswith(r"(0.36\times0.7 + 0.04\times0.4) \times 0.3 = 0.0804")


def test_notation():
    assert [number(x) for x in (0.0804, 1097.15, 3.1e-7, -2.5, 0.99999e-9)] == [
        "0.0804",
        "1097",
        "3.1×10⁻⁷",
        "−2.5",
        "1×10⁻⁹",
    ]
    assert (from_log(-1017.40216, 2), from_log(-np.inf), decimals(-1e-9)) == (
        "1.4×10⁻⁴⁴²",
        "0",
        "0.0000",
    )


def test_bins_hold_the_mean_and_the_commonest_state(every_way):
    rng = np.random.default_rng(0)
    table, path = rng.random((100, 3)), rng.integers(-1, 3, 100)
    timeline = Timeline(hv.Observations.of(np.zeros(100)), (10, 94), bins=12)
    assert np.allclose(timeline.mean(table), table[10:94].reshape(12, 7, 3).mean(axis=1))
    commonest = [min(statistics.multimode(run)) for run in path[10:94].reshape(12, 7)]
    assert timeline.commonest(path).tolist() == commonest


@pytest.mark.parametrize("swaps", [{}, theme.DARK])
def test_text_in_pictures_has_the_contrast_that_wcag_asks(swaps):
    def luminance(colour):
        shade = np.frombuffer(bytes.fromhex(swaps.get(colour, colour)[1:]), np.uint8) / 255
        linear = np.where(shade <= 0.04045, shade / 12.92, ((shade + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722]

    pairs = [(theme.INK, shade) for shade in theme.MAGNITUDE]
    pairs += [(tone, theme.PAPER) for tone in (theme.MUTED, theme.ACCENT, theme.SECOND)]
    for pair in pairs:
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


@pytest.mark.parametrize("n", [5, 20])
@pytest.mark.parametrize("steps", [30, 150])
def test_with_many_pairs_the_most_used_are_shown(run_kernels, n, steps):
    run_kernels("python")
    model = random_model(np.random.default_rng(n), "categorical", n)
    posterior = hv.forward_backward(model, hv.sample(model, steps, seed=0).observations)
    xi = np.array([posterior.xi(t) for t in range(steps - 1)])
    timeline = Timeline(posterior.observations, bins=60)
    moves = moves_in(posterior, timeline)
    i, j = np.array(moves.pairs).T
    assert_allclose(np.sort(xi.sum(axis=0)[i, j]), np.sort(xi.sum(axis=0), axis=None)[-12:])
    means = [run.mean(axis=0) for run in np.split(xi[:, i, j], timeline.edges[1:-1])[:-1]]
    assert_allclose(moves.shares[:-1], means)


def test_a_steady_axis_holds_its_values_and_stays_through_a_small_change():
    assert theme.steady([-13.1, -np.inf, -4.2]) == theme.steady([-13.6, -4.5]) == [-14, -4]
    assert theme.steady([0.5, 0.5]) == [0.5, 0.5]
