"""The player draws parts of a figure itself, and redraws only what changed. Neither may show."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from benchmarks.serving import settle

# Has Plotly draw the whole figure that its Save button would be given, in the same place.
BY_PLOTLY = """async (plot) => {
    let figure;
    Plotly.downloadImage = (given) => (figure = given);
    plot.querySelector('.save button').click();
    const { font, xaxis, margin, height } = plot.querySelector('.js-plotly-plot').layout;
    const whole = document.createElement('div');
    plot.replaceChildren(whole, plot.querySelector('.marks'));
    const layout = { ...figure.layout, font, xaxis, margin, height };
    await Plotly.newPlot(whole, figure.data, layout, { staticPlot: true });
}"""


def pixels(locator):
    return np.array(Image.open(BytesIO(locator.screenshot())).convert("RGB"), dtype=int)


def share_unlike_plotly(plot, levels):
    ours = pixels(plot)
    plot.evaluate(BY_PLOTLY)
    # Where a row begins between two pixels, Plotly blurs its edge.
    near, theirs = [np.roll(ours, rows, axis=0) for rows in (-1, 0, 1)], pixels(plot)
    return ((theirs < np.min(near, 0) - levels) | (theirs > np.max(near, 0) + levels)).mean()


@pytest.mark.parametrize("preset", ["weather", "casino", "phage_lambda"])
def test_heatmaps_look_as_plotly_draws_them(visit, preset):
    tab = visit("posteriors")
    tab.choose("Preset", preset)
    plots = tab.page.locator(".plot:has(.cells:not([hidden]))").element_handles()
    assert len(plots) >= 3
    for plot in plots:
        assert share_unlike_plotly(plot, levels=2) < 0.0005
        assert plot.query_selector(".hm image")


@pytest.mark.parametrize(
    ("page", "preset"),
    [
        ("", "boxes_training"),
        ("", "casino"),
        ("why_em_works", "three_coins"),
        ("train", "boxes_training"),
        ("check", "ice_cream"),
    ],
)
def test_live_traces_and_shapes_look_as_plotly_draws_them(visit, page, preset):
    tab = visit(page)
    tab.choose("Preset", preset)
    tab.page.locator('[data-cell="transition:0:0"]').press("Shift+ArrowDown")  # which moves axes
    settle(tab.page)
    if page == "why_em_works":
        tab.field("Position").fill("7")  # with earlier bounds, which fade
    plots = tab.page.locator(".plot:has(.traces *, .shapes *)").element_handles()
    assert plots
    for plot in plots:
        assert share_unlike_plotly(plot, levels=24) < 0.0001  # curved edges are smoothed unalike
        assert plot.query_selector(".scatterlayer .trace, .shapelayer path")


@pytest.mark.parametrize(("page", "slot"), [("train", "gamma"), ("why_em_works", "climb")])
def test_going_back_to_a_frame_leaves_nothing_of_later_ones(visit, page, slot):
    tab = visit(page)
    tab.choose("Preset", "ice_cream")
    figure, seen = tab.page.locator(f"[data-slot={slot}]"), []
    for position in ("3", "13", "3"):
        tab.field("Position").fill(position)
        seen.append(pixels(figure))
    assert (seen[0] != seen[1]).any()
    assert (seen[0] == seen[2]).all()


def test_a_frame_of_training_has_its_own_arrows(visit):
    tab = visit()
    tab.choose("Preset", "boxes_training")
    arrows = tab.page.locator("[data-slot=diagram] .shapes")
    untrained = arrows.inner_html()
    tab.go("Train")
    assert arrows.inner_html() != untrained
    tab.field("Position").fill("0")
    assert arrows.inner_html() == untrained
