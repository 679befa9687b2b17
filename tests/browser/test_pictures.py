"""The player draws parts of a figure itself, and redraws only what changed. Neither may show."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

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


@pytest.mark.parametrize("preset", ["weather", "casino", "phage_lambda"])
def test_heatmaps_look_as_plotly_draws_them(visit, preset):
    tab = visit("posteriors")
    tab.choose("Preset", preset)
    plots = tab.page.locator(".plot:has(.cells path)").element_handles()
    assert len(plots) >= 3
    for plot in plots:
        ours = pixels(plot)
        plot.evaluate(BY_PLOTLY)
        assert plot.query_selector(".hm image")
        # Where a row begins between two pixels, Plotly blurs its edge.
        near, theirs = [np.roll(ours, rows, axis=0) for rows in (-1, 0, 1)], pixels(plot)
        is_off = (theirs < np.min(near, axis=0) - 2) | (theirs > np.max(near, axis=0) + 2)
        assert is_off.mean() < 0.0005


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
