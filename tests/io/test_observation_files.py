import datetime
from io import BytesIO

import numpy as np
import openpyxl
import pytest

from hmmviz.errors import HMMError
from hmmviz.io import ENCODINGS, ColumnChoiceError, load_observations, read_observations


def load(text, name="data.csv", *column, **options):
    return load_observations(text.encode(), name, *column, **options)


def steps(reading):
    sequences = reading.observations.sequences
    return [np.where(sequence != sequence, None, sequence).tolist() for sequence in sequences]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("name", ["rain.csv", ""])
@pytest.mark.parametrize(
    "text",
    [
        "year,rain\n1990,1.5\n1991,\n1992,3\n",
        "\ufeffyear,rain\r\n1990,1.5\r\n1991,NA\r\n1992,3",
        "year;rain\n1990;1,5\n1991;\n1992;3\n",
        "sep=;\nyear;rain\n1990;1,5\n1991;?\n1992;3\n",
        "year\train\n1990\t1.5\n1991\t\n1992\t3\n",
        "year，rain\n1990，1.5\n1991，\n1992，3\n",
        "year  rain\n1990   1.5\n1991    NA\n1992     3\n",
        "Rain, by year\n\nyear,rain\n1990,1.5\n\n1991,\n1992,3\n\n\n",
        "Rain by year,\n,\nyear,rain\n1990,1.5\n1991,\n,\n1992,3\n,\n",
        "year,rain\nAD,mm\n1990,１．５\n1991,\n1992,3\n",
        "```csv\nyear,rain,notes\n1990,1.5,wet\n1991,,\n1992,3,\n```\n",
        "# gauge 7\nyear, rain,\n1990, 1.5,\n1991, ,\n1992, 3,\n",
        '"","year","rain"\n"1",1990,1.5\n"2",1991,NA\n"3",1992,3\n',
        ",year,rain\n0,1990,1.5\n1,1991,\n2,1992,3.0\n",
    ],
)
def test_a_series_with_years_however_it_was_saved(text, name):
    reading = load(text, name)
    assert steps(reading) == [[1.5, None, 3]]
    assert (reading.values, reading.time) == (("rain",), "year")
    assert reading.observations.times.tolist() == ["1990", "1991", "1992"]


@pytest.mark.parametrize("name", ["data.csv", ""])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("4\n\n15\n6\n", [4, None, 15, 6]),
        ("count\n4\nNA\n6\n", [4, None, 6]),
        ("NA\n4\n6\n", [None, 4, 6]),
        ("flow\n1,5\n7,25\n3\n", [1.5, 7.25, 3]),
        ("walk\nshop\nclean\nshop\n", ["walk", "shop", "clean", "shop"]),
        ("symbol\nEU\nNA\n\nEU\nNA\nEU\nNA\n", ["EU", "NA", None, "EU", "NA", "EU", "NA"]),
        ("toss\nH\nT\nH\n", ["H", "T", "H"]),
        ("1,2,3,1\n", [1, 2, 3, 1]),
    ],
)
def test_one_column_is_one_sequence(text, expected, name):
    assert steps(load(text, name)) == [expected]


def test_sequences_and_states_are_found_by_heading_and_can_be_declined():
    text = "subject,t,activity,state\nb,0,walk,Sun\na,0,shop,Rain\nb,1,walk,Rain\n"
    reading = load(text)
    assert steps(reading) == [["walk", "walk"], ["shop"]]
    assert reading.observations.names == ("b", "a")
    assert reading.observations.true_states.sequences[0].tolist() == ["Sun", "Rain"]
    bare = load(text, time="", sequence="", state="")
    assert steps(bare) == [["walk", "shop", "walk"]]
    assert bare.observations.times is bare.observations.true_states is None


def test_headings_with_two_meanings_go_by_their_cells():
    reading = load("pos,base\n10,A\n25,C\n31,A\n")
    assert (reading.time, reading.state) == ("pos", "")
    with pytest.raises(ColumnChoiceError):
        load("step,angle\n0.5,1\n0.7,2\n0.1,3\n")


def test_unclear_columns_are_asked_for():
    text = "date,x,y\n2020-01-01,1.5,2\n2020-01-02,,4\n"
    for column in (None, "z"):
        with pytest.raises(ColumnChoiceError) as caught:
            load(text, "data.csv", column)
        assert caught.value.columns == ("date", "x", "y")
    assert steps(load(text, "data.csv", ["y", "x"])) == [[[2, 1.5], [4, None]]]
    assert steps(load(text, "data.csv", 2)) == [[2, 4]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('t,x\n1,"1,120"\n2,963\n', [1120, 963]),
        ("t;x\n1;1.120,5\n2;963\n", [1120.5, 963]),
        ("t;x\n1;1 120\n2;−9\n", [1120, -9]),
        ("t,x\n1,007\n2,7\n", ["007", "7"]),
    ],
)
def test_spellings_of_numbers(text, expected):
    assert steps(load(text)) == [expected]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t,x\n1,5\n\n2,abc\n3,4\n", "Line 4: “abc” under “x” is not a number"),
        ("t,x\n1,oops\n2,3\n3,4\n", "Line 2: “oops”"),
        ("x\noops\n3\n4\n", "Line 2: “oops”"),
        ("t,x\n1,5\n2,inf\n3,4\n", "Line 3: “inf”"),
        ("t,x\n1,5\n2,3,1\n3,4\n", "Line 3 has more than"),
        ("t,x\n1,5\n2,3,1,1,1\n3,4\n", "Line 3 has more than"),
        ('t,x\n1,5\n2,6\n3,"4\n4,1\n', "Line 4 opens a quote"),
        ("t\tx\n1\t963\n2\t1,120\n", "Line 3: “1,120” .* decimals or thousands"),
        ("year,x\n1990,1\n1991,2\nTotal,3\n", "Line 4: “Total”"),
        ("subject,x\na,1\na,1\n,2\n", "Line 4.* names no sequence"),
        ("month,x\nJan,1\nFeb,2\nTotal,3\n", "Line 4: “Total” looks like a total"),
        ("subject,x\na,1\na,2\nSum,3\n", "Line 4: “Sum” looks like a total"),
        ("year,x\n1990,\n1991,\n", "“x” is empty"),
        ("year,count\n", "no observations"),
        (" \n", "empty"),
    ],
)
def test_refusals_name_the_line_and_the_cause(text, message):
    with pytest.raises(HMMError, match=message):
        load(text)


@pytest.mark.parametrize("codec", ["gb18030", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_until_it_is_named(codec):
    data = "t,x\n1,红\n2,白\n".encode(codec)
    with pytest.raises(HMMError, match="`encoding`"):
        load_observations(data, "a.csv")
    assert steps(load_observations(data, "a.csv", encoding=codec)) == [["红", "白"]]


def test_offered_encodings_exist():
    for codec in ENCODINGS.values():
        assert steps(load_observations("a b".encode(codec), "", encoding=codec)) == [["a", "b"]]
    with pytest.raises(HMMError, match="not a text encoding"):
        load("a b", encoding="zip")


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("HHT\nTH\n", {}, [list("HHT"), list("TH")]),
        ("0110\n0011\n", {}, [list("0110"), list("0011")]),
        ("walk shop\nshop walk\n", {}, [["walk", "shop"], ["shop", "walk"]]),
        ("a,b,a\nb,b,a\n", {}, [list("aba"), list("bba")]),
        ("1.5 2 ?\n3 4\n", {}, [[1.5, 2, None], [3, 4]]),
        ("walkshop", {"symbols": ["walk", "shop"]}, [["walk", "shop"]]),
        ("HHT", {"symbols": ["walk", "shop"]}, [list("HHT")]),
        ("to be", {"symbols": list("tobe ")}, [list("to be")]),
        ("to be\n", {"by": "character"}, [list("to be")]),
        ("红 白\n", {"by": "character"}, [list("红 白")]),
        ("e\u0301é", {}, [["é", "é"]]),
        ("to be\nor\n", {"by": "word"}, [["to", "be"], ["or"]]),
    ],
)
def test_plain_text(text, options, expected):
    assert steps(load(text, "notes.txt", **options)) == expected


@pytest.mark.parametrize(
    ("text", "name"),
    [("count\n", "a.csv"), ("Rain (mm)", "a.csv"), ("rain\twind\n", "a.tsv"), ("value\n", "a.txt")],
)
def test_headings_alone_are_not_a_sequence_unless_that_is_asked_for(text, name):
    with pytest.raises(HMMError, match=r"no observations below the headings.*`by`"):
        load(text, name)
    assert steps(load(text, name, by="character")) == [list(text.strip())]


def test_headings_alone_are_not_a_step():
    with pytest.raises(HMMError, match="no observations below"):
        load_observations(workbook(Flows=[["flow"]]), "a.xlsx")
    with pytest.raises(HMMError, match="no observations below"):
        load("x", "a.csv", "x")


@pytest.mark.parametrize(
    ("text", "symbols"), [("H,T,H", ()), ("HTH", ()), ("abab", ()), ("a,b,c", ()), ("cab", "abc")]
)
def test_one_line_of_a_table_can_be_a_sequence(text, symbols):
    assert steps(load(text, symbols=list(symbols))) == [list(text.replace(",", ""))]


def test_times_in_full_width_digits():
    assert steps(load("t,x\n０,5\n1,7\n2,6\n")) == [[5, 7, 6]]


def test_pasted_years_need_no_heading():
    reading = load("".join(f"{1990 + t},{t % 3}\n" for t in range(7)), "")
    assert steps(reading) == [[0, 1, 2, 0, 1, 2, 0]]


def test_fasta():
    reading = load(">one a comment\nACg\ntN\n\n>two\nGG\n", "")
    assert steps(reading) == [[*"ACGT", None], list("GG")]
    assert reading.observations.names == ("one", "two")
    with pytest.raises(HMMError, match="Line 5: “7”"):
        load(">one\nAC\n>two\nGG\nG7\n", "a.fa")
    with pytest.raises(HMMError, match=r"Line 1: .* no sequence"):
        load(">one\n>two\nGG\n", "a.fa")


@pytest.mark.parametrize("header", ["", "word\ttag\n"])
@pytest.mark.parametrize("gap", ["\t", " "])
def test_tokens_and_tags(header, gap):
    text = header + 'NA\tNOUN\n"\tPUNCT\n#\tSYM\n\n\n12\tNUM\ndogs\tNOUN\n'
    reading = load(text.replace("\t", gap), "corpus.tsv")
    assert steps(reading) == [["NA", '"', "#"], ["12", "dogs"]]
    assert reading.observations.true_states.sequences[1].tolist() == ["NUM", "NOUN"]


def test_conllu():
    rest = "\t_" * 6
    text = f"# text = du\n1-2\tdu\t_\t_{rest}\n1\tde\tde\tADP{rest}\n2\tle\tle\tDET{rest}\n"
    reading = load(text, "a.conllu")
    assert steps(reading) == [["de", "le"]]
    assert reading.observations.true_states.alphabet == ("ADP", "DET")


def test_workbooks():
    days = [datetime.datetime(2020, 1, day) for day in (1, 2, 3)]
    rows = [["Flows"], [], ["date", "flow"], *zip(days, [1.125, None, 3], strict=True)]
    data = workbook(Notes=[["See the next sheet"]], Flows=rows, Wide=[["a", "b"], [5, 2], [3, 4]])
    reading = load_observations(data, "a.xlsx")
    assert steps(reading) == [[1.125, None, 3]]
    assert reading.observations.times[0] == "2020-01-01"
    with pytest.raises(ColumnChoiceError) as caught:
        load_observations(data, "a.xlsx", sheet="Wide")
    assert caught.value.sheets == reading.sheets == ("Notes", "Flows", "Wide")
    with pytest.raises(HMMError, match="no sheet"):
        load_observations(data, "a.xlsx", sheet="Other")


def test_awkward_names_stay_as_typed():
    names = ["<s>", "a_b & 50%", "![x](y)", "=1+1", "NA", "红"]
    text = "t,symbol\n" + "".join(f"{t},{name}\n" for t, name in enumerate(names))
    assert steps(load(text)) == [names]


def test_paths(tmp_path):
    values = np.random.default_rng(0).normal(size=1000)
    np.savetxt(tmp_path / "a.txt", values)
    assert np.array_equal(read_observations(tmp_path / "a.txt").sequences[0], values)
    with pytest.raises(HMMError, match="Cannot read"):
        read_observations(tmp_path / "absent.csv")
