import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from hmmviz import HMMError
from hmmviz.model.rows import with_cell
from tests.support import random_rows, seeds


@settings(max_examples=200)
@given(seeds, st.integers(2, 5))
def test_typing_a_row_ends_in_exactly_that_row(seed, size):
    row, wanted = random_rows(np.random.default_rng(seed), 2, size, (0.0, 1e-300))
    for column, value in enumerate(wanted):
        row = with_cell(row, column, value, typed=range(column))
        assert row.sum() == pytest.approx(1, abs=1e-12)
        assert row.min() >= 0
    assert row.tolist() == wanted.tolist()


@pytest.mark.parametrize(
    ("row", "value", "typed", "locked", "expected"),
    [
        ([0.4, 0.2, 0.4, 0], 0.7, [], [], [0.7, 0.1, 0.2, 0]),
        ([1, 0, 0], 0.5, [], [], [0.5, 0.25, 0.25]),
        ([0.5, 0.5, 0], 0.2, [1], [], [0.2, 0.5, 0.3]),
        ([0.2, 0.5, 0.3], 0.7, [1], [], [0.7, 0.3, 0]),
        ([0.2, 0.5, 0.3], 0.4, [], [1], [0.4, 0.5, 0.1]),
    ],
)
def test_who_absorbs_the_difference(row, value, typed, locked, expected):
    assert_allclose(with_cell(np.array(row, dtype=float), 0, value, typed, locked), expected)


@pytest.mark.parametrize(("value", "locked"), [(1.1, []), (np.nan, []), (0.6, [1]), (0.1, [1, 2])])
def test_refusals(value, locked):
    with pytest.raises(HMMError):
        with_cell(np.array([0.2, 0.5, 0.3]), 0, value, locked=locked)
