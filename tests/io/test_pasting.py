import numpy as np
import pandas as pd
import pytest

from hmmviz.errors import HMMError, RowSumError
from hmmviz.io import parse_matrix, pasted
from hmmviz.model import HMM, Categorical, Gaussian, Poisson

ROWS = [[0.75, 0.25], [0.5, 0.5]]
B = Categorical([[0.5, 0.3, 0.2], [0.1, 0.1, 0.8]], "xyz")
MODEL = HMM([0.9, 0.1], [[0.8, 0.2], [0.1, 0.9]], B, ["Hot", "Cold"])


@pytest.mark.parametrize(
    "text",
    [
        "0.75\t0.25\r\n0.5\t0.5\r\n",
        "\t0,75\t0,25\t\n\t0,5\t0,5\t\n",
        "0.75,0.25\n\n0.5,0.5",
        "0,75;0,25\n0,5;0,5",
        "0,75 0,25\n0,5 0,5",
        "3/4 1/4\n1 / 2 50%",
        "[[0.75 0.25]\n [0.5  0.5 ]]",
        "array([[7.5e-01, 2.5e-01],\n       [5.0e-01, 5.0e-01]], dtype=float32)",
        "A = np.array([[.75, .25],  # from hot\n  [.5, .5]])",
        "[[np.float64(0.75), np.float64(0.25)], [np.float64(0.5), np.float64(0.5)]]",
        "((0.75, 0.25), (0.5, 0.5))",
        "A = [3/4, ...\n 1/4; % first\n .5 .5];",
        "[0.75 0.25\n 0.5 0.5]",
        "0.75 0.25; 0.5 0.5",
        "A =\n\n    0.7500    0.2500\n    0.5000    0.5000\n",
        "     [,1] [,2]\n[1,] 0.75 0.25\n[2,] 0.50 0.50",
        "\\begin{pmatrix}\n0.75 & 0.25 \\\\\n0.5 & 0.5\n\\end{pmatrix}",
    ],
)
def test_notations_without_labels(text):
    frame = parse_matrix(text)
    assert frame.to_numpy().tolist() == ROWS
    assert isinstance(frame.index, pd.RangeIndex)
    assert isinstance(frame.columns, pd.RangeIndex)


@pytest.mark.parametrize(
    "text",
    [
        "\tx\ty\nHot\t.75\t.25\nCold\t.5\t.5",
        '"";"x";"y"\n"Hot";0,75;0,25\n"Cold";0,5;0,5',
        ",x,y,\nHot,.75,.25,\nCold,.5,.5,",
        "; x; y\nHot; 0,75; 0,25\nCold; 0,5; 0,5",
        "Emissions\n\nstate,x,y\nHot,.75,.25\nCold,.5,.5",
        "      symbols\nstates    x    y\n  Hot  0.75 0.25\n  Cold 0.50 0.50",
        "         x     y\nHot   0.75  0.25\nCold  0.50  0.50",
        "          x     y\nstate\nHot    0.75  0.25\nCold   0.50  0.50",
        ",x,y\nHot,.75,.25\nCold,.5,.5\nTotal,1.25,.75",
        ",x,y,Row sum\nHot,.75,.25,1\nCold,.5,.5,100%",
        "\tx\ty\tTOTAL\nHot\t.75\t.25\t1\nCold\t.5\t.5\t1\nTOTAL\t1.25\t.75\t",
        "| | x | y |\n|---|---|---|\n| Hot | .75 | .25 |\n| Cold | .5 | .5 |",
    ],
)
def test_notations_with_labels(text):
    frame = parse_matrix(text)
    assert frame.to_numpy().tolist() == ROWS
    assert (list(frame.index), list(frame.columns)) == (["Hot", "Cold"], ["x", "y"])


def test_a_name_like_a_total_stays_where_the_rows_need_it():
    assert parse_matrix(",Part,Total\nPart,.5,.5\nTotal,.5,.5").shape == (2, 2)


def test_a_label_on_two_lines_keeps_its_words_apart():
    assert list(parse_matrix('"very\nhot",.5,.5\ncold,1,0').index) == ["very hot", "cold"]


def test_numbers_as_labels():
    frame = pd.DataFrame(ROWS, index=["1", "2"], columns=["1", "2"])
    for text in (str(frame), frame.to_csv()):
        assert parse_matrix(text).equals(frame)


def test_long_rows_that_numpy_and_r_wrap():
    rows = np.arange(60).reshape(2, 30) / 64
    assert np.array_equal(parse_matrix(str(rows)), rows)
    assert np.array_equal(parse_matrix(repr(rows[0])), rows[:1])
    assert parse_matrix("[1] 0.1 0.2\n[3] 0.7").shape == (1, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no numbers"),
        ("0.5 0.5\n1", "Line 2 has a row of 1"),
        ("0.5 0.5\n0.2 0.3 0.5", "Line 2 has a row of 3"),
        ("0.5 oops\n0.5 0.5", "Line 1: “oops”"),
        ("0.5 0.5\noops 0.5", "Line 2: “oops”"),
        ("1\t\n0.5\t0.5", "Line 1 has an empty cell"),
        ("[[0.1 ... 0.2]]", "cut short"),
        ("[[0.5, 0.5], [1, 0", "brackets"),
        ("[1 0; 0.5 0.5]'", "not a number|row of"),
        ("np.array([[1, 0], [0.5, 0.5]]).T", "not a number|row of"),
        (",x,y\nHot,.75,.25\nCold,.5,.5\nTotal,1,1", "row “Total” is named like a total"),
        ("1/0 1", "“1/0”"),
        ("matrix(c(.7, .3, .4, .6), 2)", "by column"),
    ],
)
def test_what_is_not_certain_is_refused(text, message):
    with pytest.raises(HMMError, match=message):
        parse_matrix(text)


def test_labels_are_matched_by_name():
    model = pasted(MODEL, "transition", ",Hot,cold\nCold,.3,.7\nHot,.6,.4")
    assert model.transition.tolist() == [[0.6, 0.4], [0.3, 0.7]]
    for text in (",z,x,y\nCold,1,0,0\nHot,.5,.4,.1", ",Cold,Hot\nz,1,.5\nx,0,.4\ny,0,.1"):
        model = pasted(MODEL, "emission", text)
        assert model.emission == Categorical([[0.4, 0.1, 0.5], [0, 0, 1]], "xyz")
    for text in ("Cold Hot\n0.3 0.7", "Cold 0.3\nHot 0.7\ndtype: float64", "0.7\n0.3"):
        assert pasted(MODEL, "start", text).start.tolist() == [0.7, 0.3]


def test_another_size_resizes_the_model():
    model = pasted(MODEL, "transition", "1 0 0\n0 1 0\n0 0 1")
    assert model.states[:2] == MODEL.states
    assert np.array_equal(model.transition, np.eye(3))
    assert np.allclose(model.emission.table[2], 1 / 3)
    model = pasted(MODEL, "start", "Mild Cold Hot\n.2 .3 .5")
    assert (model.states, model.start.tolist()) == (("Hot", "Cold", "Mild"), [0.5, 0.3, 0.2])
    assert pasted(MODEL, "transition", ",a,b\na,1,0\nb,0,1").states == ("a", "b")
    assert pasted(MODEL, "emission", "H T\n.5 .5\n1 0").emission.symbols == ("H", "T")
    assert len(pasted(MODEL, "emission", "1 0 0 0\n0 0 0 1").emission.symbols) == 4


@pytest.mark.parametrize(
    ("matrix", "text", "message"),
    [
        ("transition", ",Hot,Clod\nHot,1,0\nClod,0,1", "Clod"),
        ("transition", ",a,b\nHot,1,0\nCold,0,1", "its columns are"),
        ("transition", "1 0 0\n0 1 0", "2×3"),
        ("emission", "x y zz\n1 0 0\n0 1 0", "no symbol “zz”"),
        ("emission", "1 0 0", "one state"),
        ("start", "a b\n.5 .5", "“a”, “b”"),
        ("start", "1 0\n0 1", "one row"),
        ("transition", "1.1 -.1\n.5 .5", "A, row Hot"),
        ("transition", "nan 1\n.5 .5", "Line 1: “nan”"),
    ],
)
def test_misfits_are_named(matrix, text, message):
    with pytest.raises(HMMError, match=message):
        pasted(MODEL, matrix, text)


def test_a_row_that_does_not_sum_to_one_can_be_rescaled():
    with pytest.raises(RowSumError, match=r"A, row Hot, sums to 1\.01") as caught:
        pasted(MODEL, "transition", ".67 .34\n.5 .5")
    assert not caught.value.transposed
    model = pasted(MODEL, "transition", ".67 .34\n.5 .5", "rescale")
    assert model.transition[0] == pytest.approx([67 / 101, 34 / 101])


def test_columns_that_sum_to_one_can_be_transposed():
    with pytest.raises(RowSumError) as caught:
        pasted(MODEL, "transition", "[[.7, .4], [.3, .6]]")
    assert caught.value.transposed
    model = pasted(MODEL, "transition", "[[.7, .4], [.3, .6]]", "transpose")
    assert model.transition.tolist() == [[0.7, 0.3], [0.4, 0.6]]


def test_end_states_and_mixtures():
    ending = pasted(MODEL, "transition", ",Hot,Cold,end\nHot,.5,.4,.1\nCold,0,.8,.2")
    assert ending.end.tolist() == [0.1, 0.2]
    assert pasted(ending, "transition", ".9 0\n.4 .4").end.tolist() == [0.1, 0.2]
    mixture = MODEL.replace(mixture=True)
    assert pasted(mixture, "transition", ".3 .7\n.3 .7").start.tolist() == [0.3, 0.7]
    assert not pasted(mixture, "transition", "1 0\n0 1").mixture


def test_numeric_families():
    counts = MODEL.replace(emission=Poisson([1, 2]))
    assert pasted(counts, "emission", "[15.4 26]").emission == Poisson([15.4, 26])
    levels = MODEL.replace(emission=Gaussian([0, 1], [1, 1]))
    assert pasted(levels, "emission", "variance mean\n4 -1\n9 7").emission == Gaussian(
        [-1, 7], [4, 9]
    )
    with pytest.raises(HMMError, match="“sd”"):
        pasted(levels, "emission", "mean sd\n0 1\n1 1")


@pytest.mark.parametrize("separator", "\t,;")
def test_awkward_names_stay_as_typed(separator):
    names = ["<s>", "a_b & 50%", "![x](y)", "=1+1", "NA", "红"]
    frame = pd.DataFrame(np.eye(6), index=names, columns=names)
    assert pasted(MODEL, "transition", frame.to_csv(sep=separator)).states == tuple(names)
