import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose

from hmmviz.kernels import compiler, dispatch, machine_code, other_process
from hmmviz.kernels.counts import column_logs, share_out
from hmmviz.kernels.peaks import subtract_peaks
from tests.kernels.test_dispatch import answers

TABLE, COLUMNS = np.array([[0.5, 0.25]]), np.array([1, 0], dtype=np.int32)
LONG = 10**9


@pytest.fixture
def fresh_kernel(monkeypatch, tmp_path):
    """Makes `column_logs` as a new process would find it, with a cache of its own."""
    dispatch.settle()
    monkeypatch.setenv("HMMVIZ_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(dispatch, "KERNELS", [])
    monkeypatch.setattr(other_process, "compile_elsewhere", lambda *_: None)  # it has the old cache
    return lambda: dispatch.Kernel(column_logs.source)


def runs_compiled(kernel, steps):
    logs = np.empty((1, 2))
    kernel(TABLE, COLUMNS, logs, steps=steps)
    compiled = bool(kernel.compiled)
    assert_allclose(np.exp(logs), [[0.25, 0.5]])
    for request in kernel.requested.values():
        request.result()
    return compiled


NEW_PROCESS = """
import sys, numpy as np
from hmmviz.kernels.dispatch import KERNELS
from tests.kernels.test_dispatch import answers
for kernel in KERNELS:
    kernel.compile(3)
np.savez(sys.argv[1], *answers())
print("numba" in sys.modules)
"""


def test_a_new_process_runs_the_kernels_without_numba(tmp_path):
    for kernel in dispatch.KERNELS:
        kernel.compile(3)
    command = [sys.executable, "-c", NEW_PROCESS, tmp_path / "found.npz"]
    assert subprocess.check_output(command, text=True).strip() == "False"
    with np.load(command[-1]) as found:
        for theirs, ours in zip(found.values(), answers(), strict=True):
            assert_allclose(theirs, ours, rtol=1e-11, atol=1e-300)


def test_the_first_small_call_uses_what_an_earlier_process_compiled(fresh_kernel):
    assert runs_compiled(fresh_kernel(), LONG)
    kernel = fresh_kernel()
    assert runs_compiled(kernel, 2)
    assert not kernel.requested


def test_a_small_kernel_is_compiled_once_another_for_as_many_states_is(fresh_kernel, monkeypatch):
    monkeypatch.setattr(dispatch, "_python_seconds", {2: 0.0})
    small, other = (dispatch.Kernel(subtract_peaks.source) for _ in range(2))
    arguments = 2, np.zeros((1, 2, 1)), np.empty((1, 1, 2)), np.empty((1, 1))
    with patch.object(small, "request") as request:
        small(*arguments, steps=1)
        request.assert_not_called()
        other.compile(2)
        small(*arguments, steps=1)
        request.assert_called_once_with(2, even_if_exiting=True)


BUSY_PROGRAM = """
import sys, hmmviz as hv
from hmmviz.kernels.delta import fill_delta
sys.executable = sys.argv[1]
model = hv.HMM([1], [[1]], hv.Categorical([[1]]))
while not fill_delta.compiled:
    hv.viterbi(model, [0] * 20)
print("numba" in sys.modules)
"""


@pytest.mark.parametrize(("python", "loads_numba"), [(sys.executable, False), ("missing", True)])
def test_another_process_compiles_for_a_busy_loop(fresh_kernel, python, loads_numba):
    command = [sys.executable, "-c", BUSY_PROGRAM, python]
    assert subprocess.check_output(command, text=True, timeout=120).strip() == str(loads_numba)


SHORT_PROGRAM = """
import numpy as np
from hmmviz.kernels import counts, distinct
codes, table = np.zeros(1, np.int32), np.ones((1, 1))
distinct.tally(codes, codes.copy(), steps=10**9)
counts.add_to_columns(table[None], codes, table.copy(), steps=1)
counts.column_logs(table, codes, table.copy(), steps=1)
"""


def test_a_program_that_has_waited_for_one_kernel_leaves_all_it_used_compiled(fresh_kernel):
    subprocess.run([sys.executable, "-c", SHORT_PROGRAM], check=True)
    assert fresh_kernel()._load(0)


def test_changed_source_or_another_processor_does_not_get_old_code(fresh_kernel, monkeypatch):
    fresh_kernel().compile(0)
    assert fresh_kernel()._load(0)
    with monkeypatch.context() as patch:
        patch.setattr(dispatch, "EDITION", "later")
        assert not fresh_kernel()._load(0)
    monkeypatch.setattr(machine_code, "_processor", lambda: ("another", ""))
    assert not fresh_kernel()._load(0)


@pytest.mark.parametrize("length", [0, 200])
def test_a_file_cut_short_is_compiled_again(fresh_kernel, tmp_path, length):
    fresh_kernel().compile(0)
    (file,) = tmp_path.glob("cache/*/*")
    os.truncate(file, length)
    assert runs_compiled(fresh_kernel(), LONG)
    assert fresh_kernel()._load(0)


def test_kernels_compile_with_nowhere_to_keep_them(fresh_kernel, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder would be")
    assert runs_compiled(fresh_kernel(), LONG)


def test_threads_that_need_one_kernel_compile_it_once(fresh_kernel):
    kernel = fresh_kernel()
    with patch.object(compiler, "compile_kernel", wraps=compiler.compile_kernel) as compile_kernel:
        list(ThreadPoolExecutor(4).map(kernel.compile, [0] * 4))
    assert compile_kernel.call_count == 1


def test_with_numba_switched_off_long_inputs_run_as_python(fresh_kernel, monkeypatch):
    monkeypatch.setattr("numba.config.DISABLE_JIT", True)
    logs = np.empty((1, 2))
    fresh_kernel()(TABLE, COLUMNS, logs, steps=LONG)
    assert_allclose(np.exp(logs), [[0.25, 0.5]])


def read_only(array):
    array.setflags(write=False)
    return array


@pytest.mark.parametrize(
    ("place", "wrong"),
    [
        (0, [1.0, 3.0]),
        (0, np.array([1, 3])),
        (0, np.array([1.0, 3.0], dtype=np.dtype(float).newbyteorder())),
        (0, np.array([[1.0, 3.0]])),
        (0, np.array([1.0, 0.0, 3.0])[::2]),
        (3, "0"),
        (4, 2.5),
        (6, read_only(np.zeros(2))),
    ],
)
def test_compiled_code_refuses_what_it_was_not_compiled_for(place, wrong):
    tables = np.full(2, 0.5), np.array([1.0, 3.0]), np.ones(2, bool)
    arguments = [*tables, 0, np.int32(2), 1, np.empty(2)]
    share_out(*arguments, steps=LONG)
    assert arguments[-1].tolist() == [0.25, 0.75]
    with pytest.raises(TypeError):
        share_out(*arguments[:-1], steps=LONG)
    arguments[place] = wrong
    with pytest.raises(TypeError):
        share_out(*arguments, steps=LONG)
