import numpy as np
import pandas as pd
import pytest

import hmmviz as hv
from benchmarks.marking import BUGS, Student, false_alarms
from hmmviz.teaching.marking import TABLES, check_work
from tests.support import FAMILIES, coin_model, preset, random_case

WEATHER, WALK = preset("weather")
ALPHA = np.array([[0.36, 0.04], [0.0804, 0.0528], [0.00774, 0.0279]])
SKEWED = hv.HMM(
    [0.2, 0.5, 0.3],
    [[0.5, 0.4, 0.1], [0.1, 0.6, 0.3], [0.45, 0.15, 0.4]],
    hv.Categorical([[0.6, 0.3, 0.1], [0.15, 0.5, 0.35], [0.2, 0.1, 0.7]]),
)
STEPS = [0, 2, 1, 1, 0]
LONG = [0, 1] * 600


def mark(table, values, **options):
    return check_work(WEATHER, WALK, table, values, **options)


def engine_tables(model, obs, fixed=()):
    posterior, best = hv.forward_backward(model, obs), hv.viterbi(model, obs)
    after = hv.baum_welch(model, obs, max_iter=1, fixed=fixed).model
    return {
        "alpha": np.exp(posterior.log_alpha),
        "beta": np.exp(posterior.log_beta),
        "delta": np.exp(best.log_delta),
        "path": best.path,
        "gamma": posterior.gamma,
        "xi": np.array([posterior.xi(t) for t in range(len(best.path) - 1)]),
        "start": after.start,
        "transition": after.outgoing,
        "emission": after.emission.table,
    }


@pytest.mark.parametrize("shape", ["plain", "end", "mixture"])
@pytest.mark.parametrize("family", FAMILIES)
def test_the_engine_is_marked_right_and_a_slip_is_found(family, shape):
    for seed in range(3):
        model, [steps] = random_case(seed, family, [5], shape=shape)
        fixed = [("transition", 0, 0)] * (seed == 2)
        for table, values in engine_tables(model, steps, fixed).items():
            assert check_work(model, steps, table, values, fixed=fixed).correct, table
            if seed == 0 and table != "path":
                slipped, cell = values.copy(), np.unravel_index(values.argmax(), values.shape)
                slipped[cell] = slipped[cell] * 0.6 + 0.0123456789
                marking = check_work(model, steps, table, slipped)
                assert marking.first_error == cell and marking.arithmetic, table


@pytest.mark.parametrize(
    ("table", "bug"), [(table, bug) for table in TABLES for bug in BUGS[table] if table != "path"]
)
def test_the_cause_is_named(table, bug):
    marking = check_work(SKEWED, STEPS, table, getattr(Student(SKEWED, STEPS, bug), table)())
    assert not marking.correct and bug in marking.causes
    assert ("Several" in marking.diagnosis) == (len(marking.causes) > 1)


@pytest.mark.parametrize("digits", [4, 3])
def test_rounding_carried_from_step_to_step_is_right(digits):
    assert false_alarms(f"{digits} significant digits, carried", 4)[0] == 0


@pytest.mark.parametrize("table", ["gamma", "xi", "emission"])
def test_four_decimal_places_are_right_even_where_the_likelihood_is_small(table):
    steps = [0, 2, 0, 2, 1, 0, 2]
    values = getattr(Student(SKEWED, steps, "", lambda x: round(x + 1e-12, 4)), table)()
    marking = check_work(SKEWED, steps, table, values)
    assert marking.correct and "keep four significant digits" in marking.diagnosis
    values.flat[0] += 0.002
    assert not check_work(SKEWED, steps, table, values).correct


def test_a_slip_is_told_from_what_it_carries():
    marking = mark("alpha", [[0.36, 0.04], [0.0904, 0.0528], [0.00844, 0.0394]], origin=1)
    assert marking.status.tolist() == [["right", "right"], ["new", "right"], ["carried", "new"]]
    assert (marking.first_error, marking.first_cell, marking.causes) == ((1, 0), (1, 0), ())
    assert "step 2, for Sunny: you have 0.0904, and it should be 0.0804" in marking.diagnosis
    assert "None of the usual" in marking.diagnosis
    assert np.exp(marking.arithmetic.result.log_value) == pytest.approx(0.0804)


def test_beta_is_checked_from_its_end():
    assert mark("beta", [[0.9, 0.9], [0.22, 0.43], [1, 1]]).first_error == (1, 1)
    for part in ([[0.22, 0.34], [1, 1]], [[1, 1], [0.22, 0.34]]):
        assert mark("beta", part).status[:, 0].tolist() == ["blank", "right", "right"]


@pytest.mark.parametrize("factor", [1, -1, 1 / np.log(2), -1 / np.log(10)])
def test_logs_are_marked_in_their_own_scale(factor):
    logs = (np.log(ALPHA) * factor).round(3)
    assert mark("alpha", logs.T).correct
    logs[2, 1] += 0.2
    marking = mark("alpha", logs)
    assert marking.first_error == (2, 1)
    np.testing.assert_allclose(marking.expected, np.log(ALPHA) * factor)


def test_the_common_scalings():
    tables = engine_tables(SKEWED, STEPS)
    alpha, beta = tables["alpha"], tables["beta"]
    sums = alpha.sum(axis=1, keepdims=True)
    for phrase, table, values in [
        ("sum to 1", "alpha", alpha / sums),
        ("largest", "delta", tables["delta"] / tables["delta"].max(axis=1, keepdims=True)),
        ("Bishop", "beta", beta * sums / sums[-1]),
        ("Rabiner", "beta", beta * np.vstack([[1], sums[:-1]]) / sums[-1]),
    ]:
        marking = check_work(SKEWED, STEPS, table, values.round(4))
        assert marking.correct and phrase in marking.reading


def test_a_square_table_may_lie_either_way_unless_its_labels_say():
    assert "a column a step" in check_work(WEATHER, "walk shop", "alpha", ALPHA[:2].T).reading
    labelled = pd.DataFrame(ALPHA[:2].T, columns=WEATHER.states)
    assert not check_work(WEATHER, "walk shop", "alpha", labelled).correct


@pytest.mark.parametrize(
    "values",
    [
        "0.36 0.04\n0.0804 0.0528\n0.00774 0.0279",
        "t,Rainy,Sunny\n1,0.04,0.36\n2,0.0528,0.0804",
        "[[0.36, 0.0804, nan], [0.04, nan, nan]]",
        "0.36\t0.04\n0.0804\t",
        str(pd.DataFrame(ALPHA, columns=WEATHER.states)),
        [0.36, 0.04],
        [[0.36, 0.04], [0.0804]],
        [["9/25", " "], [None, "0.053"]],
        pd.DataFrame(ALPHA, dtype="Float64").mask(ALPHA < 0.05),
    ],
)
def test_forms_of_input(values):
    assert mark("alpha", values).correct


def test_pasted_logs_may_hold_minus_infinity():
    model, obs = preset("left_to_right")
    assert check_work(model, obs, "delta", str(hv.viterbi(model, obs).log_delta)).correct


def test_shapes_of_xi():
    xi = engine_tables(SKEWED, STEPS)["xi"].copy()
    for values in (xi.reshape(4, 9), xi.reshape(4, 9).T, xi.reshape(12, 3), xi[0], str(xi)):
        assert check_work(SKEWED, STEPS, "xi", values).correct
    xi[2, 1, 0] += 0.1
    marking = check_work(SKEWED, STEPS, "xi", xi)
    assert (marking.first_error, marking.first_cell) == ((2, 1, 0), (2, 3))


@pytest.mark.parametrize(
    "path",
    ["Sunny Rainy Rainy", "sunny → rainy -> rainy", "[0 1 1]", "122", "['Sunny', 'Rainy', '?']",
     "SunnyRainyRainy", [1, 2, 2], [0.0, np.nan, 1.0], [["Sunny", None, "Rainy"]], ["Sunny"]],
)  # fmt: skip
def test_forms_of_a_path(path):
    assert mark("path", path).correct


def test_a_path_without_a_backtrace():
    marking = mark("path", "Sunny Sunny Rainy")
    assert marking.first_error == (1,) and "no_backtrace" in marking.causes
    assert marking.expected.tolist() == [["Sunny", "Rainy", "Rainy"]]
    assert mark("path", "Sunny Sunny Sunny").status.tolist() == [["right", "carried", "new"]]


def test_any_tied_path_is_right_but_not_a_mixture_of_them():
    model = hv.HMM([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], hv.Categorical([[1], [1]]), "AB")
    paths = ["AAA", "BBB", "B ? B", "B ? ?", "ABB", "A ? B"]
    verdicts = [check_work(model, "000", "path", path).correct for path in paths]
    assert verdicts == [True] * 4 + [False] * 2


@pytest.mark.parametrize("table", ["alpha", "beta", "gamma", "path"])
def test_underflow(table):
    with np.errstate(all="ignore"):
        values = getattr(Student(coin_model(), LONG), table)()
    marking = check_work(coin_model(), LONG, table, values)
    assert not marking.correct and "underflow" in marking.causes
    assert "should be 0." not in marking.diagnosis or table in ("gamma", "path")


def test_a_long_table_in_logs_is_right():
    logs = hv.forward_backward(coin_model(), LONG).log_alpha
    assert check_work(coin_model(), LONG, "alpha", logs).correct
    assert check_work(coin_model(), LONG, "alpha", logs.astype(np.float32)).correct


def test_a_step_of_training_on_several_sequences():
    model, obs = preset("two_coins")
    fixed = ["start", "transition"]
    assert check_work(model, obs, "emission", [[0.71, 0.29], [0.58, 0.42]], fixed=fixed).correct


@pytest.mark.parametrize(
    ("obs", "table", "values", "message"),
    [
        ("010", "psi", [[1]], "Choose one of"),
        ("010", "alpha", np.ones((4, 4)), "4×4.*3×2"),
        ("010", "alpha", [["x", 1]], "not a number"),
        ("010", "alpha", [[None, None]], "empty"),
        ("010", "alpha", [], "empty"),
        ("010", "path", "0 1 0 1", "4 states"),
        ("010", "path", "0 2 7", "Use the state names"),
        ("0", "xi", [[1]], "two steps"),
        ("01\n10", "alpha", [[1]], "one sequence"),
        ("0" * 2001, "alpha", [[1]], "up to 2,000 steps"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_refusals(obs, table, values, message):
    with pytest.raises(hv.HMMError, match=message):
        check_work(coin_model(), obs, table, values)


def test_impossible_observations_are_refused_with_the_reason():
    model = hv.HMM([1, 0], [[0.5, 0.5], [0, 1]], hv.Categorical(np.eye(2)))
    with pytest.raises(hv.ImpossibleSequenceError):
        check_work(model, "010", "gamma", [[1, 0]])


@pytest.mark.parametrize("value", [0.3, 0.5, 1.0])
def test_one_cell_is_no_evidence_for_an_odd_reading(value):
    marking = check_work(WEATHER, WALK, "alpha", [[value, np.nan], *[[np.nan] * 2] * 2])
    assert "it should be 0.36" in marking.diagnosis and not marking.causes


def test_work_may_stop_in_the_middle_of_a_row():
    marking = check_work(WEATHER, WALK, "alpha", "0.36 0.04\n0.0804")
    assert marking.correct and "3 cells still blank" in marking.diagnosis
