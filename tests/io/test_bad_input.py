"""Any input works or raises HMMError, and nothing small unpacks to something huge."""

import subprocess
import sys
import zipfile
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from io import BytesIO

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat

from hmmviz import io
from hmmviz.errors import HMMError
from hmmviz.limits import LIMITS
from hmmviz.model import HMM, Categorical, Gaussian, Observations, Poisson
from hmmviz.model.workspace import Workspace

quick = settings(max_examples=120, derandomize=True, deadline=None, database=None)

MODEL = HMM([0.5, 0.5], np.eye(2), Categorical(np.eye(2), "ab"))
WORKSPACE = Workspace(MODEL, Observations.of(list("abba"), times=np.array(list("wxyz"))))
PIECES = [
    *"\n\n\n\t\t,,,;; \r\"'[]()#>$=/%-|&?.01ab红，²",
    *["0.5", "1,5", "1,000", "1e999", "1e308", "NA", "nan", "year", "state", "id", "word", "end"],
    *["1,2\n", "a\tb\n", "0.5 0.5\n", "A = ", "pi = ", "B = ", "[1]", "...", "\n\n"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
splices = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 3), st.binary(max_size=3) | texts.map(str.encode)),
    max_size=3,
)


def saved(write):
    file = BytesIO()
    write(file)
    return file.getvalue()


def spliced(data, changes):
    for share, removed, added in changes:
        place = int(share * len(data))
        data = data[:place] + added + data[place + removed :]
    return data


def workbook(**cells):
    book = openpyxl.Workbook()
    for place, value in cells.items():
        book.active[place] = value
    return saved(book.save)


ARRAYS = {"pi": [0.5, 0.5], "A": np.eye(2), "B": np.eye(2)}
MODEL_FILES = [
    io.model_to_json(MODEL).encode(),
    b"pi = [.5 .5]\nA = [1 0; 0 1]\nB = [1 0; 0 1]",
    saved(lambda file: np.savez(file, **ARRAYS)),
    saved(lambda file: savemat(file, ARRAYS)),
    saved(lambda file: savemat(file, ARRAYS, do_compression=True)),
]
DATA_FILES = [
    b"id,year,x,state\na,1990,1.5,u\na,1991,2,v\nb,1990,3,u\n",
    b">one\nACGT\n>two\nGG\n",
    b"the\tDET\ndog\tNOUN\n\nit\tPRON\n",
    workbook(A1="x", A2=1, A3=2),
]


@quick
@given(
    texts.map(str.encode) | st.builds(spliced, st.sampled_from(DATA_FILES), splices),
    st.sampled_from(["", "a.csv", "a.tsv", "a.fa", "a.conll"]),
    st.sampled_from([None, None, 0, [0, 1]]),
    st.sampled_from([{}, {}, {"by": "word"}, {"by": "character"}, {"symbols": ["a", "0.5"]}]),
)
def test_observations(data, name, column, options):
    try:
        obs = io.load_observations(data, name, column, **options).observations
    except HMMError:
        return
    assert io.load_workspace(io.dump_workspace(Workspace(MODEL, obs))).observations.steps


@quick
@given(
    texts | splices.map(lambda x: spliced(b",0,1\n0,1,0\n1,.5,.5", x).decode("latin-1")),
    st.sampled_from([MODEL.emission, Poisson([1, 2]), Gaussian([0, 1], [1, 1])]),
    st.sampled_from(["start", "transition", "emission"]),
    st.sampled_from([None, "rescale", "transpose"]),
)
def test_matrices(text, emission, matrix, repair):
    with suppress(HMMError):
        io.parse_matrix(text)
        io.pasted(MODEL.replace(emission=emission), matrix, text, repair)


@quick
@given(st.sampled_from(MODEL_FILES), splices)
def test_model_files(data, changes):
    with suppress(HMMError):
        io.load_model(spliced(data, changes), "")


@quick
@given(splices)
def test_workspace_files_and_links(changes):
    token = io.to_link(WORKSPACE)
    document = spliced(zlib.decompress(urlsafe_b64decode(token + "==")), changes)
    for load, data in [
        (io.load_workspace, spliced(io.dump_workspace(WORKSPACE), changes)),
        (io.from_link, spliced(token.encode(), changes).decode("latin-1")),
        (io.from_link, urlsafe_b64encode(zlib.compress(document)).decode()),
    ]:
        with suppress(HMMError):
            load(data)


def test_archives_are_measured_before_they_are_unpacked(monkeypatch):
    zeros = np.zeros(200_000, dtype=int)
    long = Workspace(MODEL, Observations.of(zeros))
    files = [
        (io.load_model, saved(lambda file: np.savez_compressed(file, A=zeros))),
        (io.load_model, saved(lambda file: savemat(file, {"A": zeros}, do_compression=True))),
        (io.load_observations, workbook(**{f"A{i}": str(i) * 30_000 for i in range(1, 9)})),
        (lambda data, name: io.load_workspace(data), io.dump_workspace(long)),
    ]
    monkeypatch.setitem(LIMITS, "bytes once unpacked", 100_000)
    for load, data in files:
        assert len(data) < 10_000
        with pytest.raises(HMMError, match="once unpacked"):
            load(data, "")


def test_declared_shapes_are_not_trusted():
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    file = BytesIO()
    with zipfile.ZipFile(file, "w") as archive, archive.open("A.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, header)
    with pytest.raises(HMMError, match="Too many"):
        io.load_model(file.getvalue(), "a.npz")
    with pytest.raises(HMMError, match="Too many"):
        io.load_observations(workbook(XFD1=1, A1000000=1), "a.xlsx")
    with pytest.raises(HMMError, match="unpacks"):
        io.from_link(urlsafe_b64encode(zlib.compress(b" " * 5_000_000)).decode())


def test_importing_is_light():
    code = "import sys, hmmviz.io; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "scipy", "openpyxl", "hmmlearn"} & set(modules)
