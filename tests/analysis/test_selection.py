import numpy as np
import pytest

import hmmviz as hv
from hmmviz.analysis import compare_state_counts, select_states
from tests.support import assert_printed, preset


def test_the_earthquake_table():
    """Zucchini and MacDonald, Hidden Markov Models for Time Series."""
    selection = compare_state_counts(preset("earthquakes")[1], [3, 1, 2], "poisson")
    table = selection.table
    assert_printed(-table["log_likelihood"], "391.9189 341.8787 328.5275")
    assert_printed(table["aic"], "785.8379 693.7574 679.055")
    assert_printed(table["bic"], "788.5107 707.1215 708.4561")
    assert (table.index.name, table["parameters"].tolist()) == ("states", [1, 5, 11])
    assert selection.recommended == 2
    assert "prefer 3" in selection.reason


def test_the_tail_is_scored_without_its_new_symbols():
    selection = compare_state_counts("aaabaaab" + "bz", [1], pseudocount=1)
    assert selection.table["held_out"][1] == pytest.approx(np.log(3 / 10))
    assert selection.held_out == "the last 2 of the 10 steps, skipping 1 symbol seen only there"


def test_whole_sequences_are_held_out():
    selection = compare_state_counts([list("ababab")] * 10, [1, 2], restarts=4)
    assert (selection.held_out, selection.recommended) == ("2 of the 10 sequences", 2)
    assert selection.table["held_out"][1] == pytest.approx(12 * np.log(0.5))


@pytest.mark.parametrize("obs", ["abab", "?" * 9 + "a"])
def test_too_little_to_hold_out(obs):
    assert select_states(obs, [1, 2], restarts=2)["held_out"].isna().all()


def test_collapsed_fits_are_not_recommended():
    data = np.random.default_rng(0).normal(size=80)
    data[::3] = 5
    assert compare_state_counts(data, [1, 2], "gaussian", restarts=4).recommended == 1


def test_stopping_keeps_what_was_finished():
    table = select_states("aabb" * 5, [1, 2, 3], progress=lambda done, total: done > total / 2)
    assert table.index.tolist() == [1]


@pytest.mark.parametrize("candidates", [[], [0], [1.5], 3, range(1, 10**9)])
def test_bad_candidates(candidates):
    with pytest.raises(hv.HMMError):
        select_states("abab", candidates)
