import json
import re
import zlib
from base64 import b64encode, urlsafe_b64decode, urlsafe_b64encode
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest

from hmmviz.errors import HMMError
from hmmviz.io import Store, dump_workspace, from_link, load_workspace, to_link
from hmmviz.io.workspaces import store as store_module
from hmmviz.model import HMM, Categorical, Gaussian, Observations, Poisson
from hmmviz.model.workspace import Settings, Workspace

NAMES = ["<s>", "a_b & 50%", "![x](y)", "=1+1", "NA", "红"]
MODEL = HMM([1 / 3, 2 / 3], np.eye(2), Categorical(np.eye(6)[:2], NAMES), NAMES[:2])
SYMBOLS = Observations.of(
    [*NAMES, None, "NA"],
    [5, 3],
    times=np.array(list("abcdefg年")),
    true_states=Observations.of(NAMES[:2] * 4, [5, 3]),
    names=("one", "=two"),
    columns=("word",),
)
NUMBERS = Observations.of(np.array([[0.1, np.nan], [1e-300, -2]]), times=np.arange(2))
FULL = Workspace(
    MODEL,
    SYMBOLS,
    Settings(7, 0.0, 0.5, (("transition", 0, 1),)),
    truth=HMM([1], [[0.9]], Poisson([2]), end=[0.1]),
    rival=HMM([0.5, 0.5], None, Gaussian([0, 1], [1, 2]), mixture=True),
    preset="coins",
    view={"step": 3, "more": {"list": [1.5, None, "红"]}},
    set_aside=Workspace(MODEL, NUMBERS),
)


def assert_same(mine, theirs):
    assert type(mine) is type(theirs)
    if is_dataclass(mine):
        for field in fields(mine):
            assert_same(getattr(mine, field.name), getattr(theirs, field.name))
    elif isinstance(mine, np.ndarray):
        np.testing.assert_array_equal(mine, theirs, strict=True)
    else:
        assert mine == theirs


def long_workspace():
    return Workspace(MODEL, Observations.of(np.random.default_rng(0).normal(size=20_000)))


def test_the_sample_sets_every_field():
    for value in (FULL, SYMBOLS, FULL.settings):
        assert all(getattr(value, field.name) is not field.default for field in fields(value))


def test_files_and_links_round_trip():
    assert_same(load_workspace(dump_workspace(FULL)), FULL)
    assert re.fullmatch(r"[\w-]+", to_link(FULL))
    assert_same(from_link(to_link(FULL)), replace(FULL, set_aside=None))


def test_large_workspaces_have_a_file_but_no_link():
    wide = HMM([1], [[1]], Categorical(np.random.default_rng(0).dirichlet(np.ones(5000), 1)))
    for ws in (long_workspace(), Workspace(wide)):
        assert_same(load_workspace(dump_workspace(ws)), ws)
        assert to_link(ws) is None


def array(values, dtype):
    data = b64encode(np.array(values, dtype).tobytes()).decode()
    return {"type": np.dtype(dtype).str, "shape": [len(values)], "data": data}


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("version", 2),
        ("view", [1]),
        ("preset", 1),
        ("settings.max_iter", -1),
        ("settings.tol", float("nan")),
        ("settings.pseudocount", "1"),
        ("settings.fixed", [["transition", 2, 0]]),
        ("model.start", [0.5, 0.6]),
        ("observations.codes", array([7] * 8, "u1")),
        ("observations.codes", array([-1] * 8, "i4")),
        ("observations.codes", array([2**32] * 8, "i8")),
        ("observations.codes", array([0] * 8, "f8")),
        ("observations.bounds", array([0, 9, 8], "i4")),
        ("observations.values", [[]] * 7),
        ("observations.values", array([0] * 7, "f8")),
        ("observations.times", array([0] * 8, "i8") | {"type": "|O"}),
        ("observations.times", array([2**31] * 8, "u4") | {"type": "<U1"}),
        ("observations.names", [1, 2]),
        ("observations.columns", ["a", "b"]),
    ],
)
def test_everything_loaded_is_checked(path, value):
    document = json.loads(zlib.decompress(urlsafe_b64decode(to_link(FULL) + "==")))
    section, _, key = path.rpartition(".")
    (document[section] if section else document)[key] = value
    with pytest.raises(HMMError):
        from_link(urlsafe_b64encode(zlib.compress(json.dumps(document).encode())).decode())


def test_the_store_outlives_its_process_and_is_private(tmp_path, monkeypatch):
    monkeypatch.setenv("HMMVIZ_HOME", str(tmp_path / "home"))
    first, second = Store().new_id(), Store().new_id()
    Store().save(first, FULL)
    assert_same(Store(tmp_path / "home").load(first), FULL)
    assert Store().load(second) is None
    assert not any(path.stat().st_mode & 0o077 for path in tmp_path.rglob("*"))


@pytest.mark.parametrize("id", ["", "../x", "a/b", "a\n", "a\0", "x" * 300])
def test_ids_cannot_leave_the_folder(id, tmp_path):
    assert Store(tmp_path).load(id) is None
    with pytest.raises(HMMError):
        Store(tmp_path).save(id, FULL)


def test_large_observations_are_hashed_and_written_once(tmp_path, monkeypatch):
    store, ws = Store(tmp_path), long_workspace()
    store.save("a", ws)
    monkeypatch.setattr(store_module, "hashlib", None)
    store.save("a", ws.viewing(step=1))
    store.save("b", store.load("a"))
    assert_same(store.load("b"), ws.viewing(step=1))
    assert sum(path.stat().st_size > 10_000 for path in tmp_path.rglob("*.zip")) == 1


def test_a_failed_save_keeps_the_old_workspace(tmp_path, monkeypatch):
    def full_disk(handle):
        raise OSError(28, "No space left on device")

    store = Store(tmp_path)
    store.save("a", FULL)
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(HMMError, match="No space"):
        store.save("a", Workspace(MODEL))
    assert_same(store.load("a"), FULL)


def test_a_link_that_is_cut_short_or_damaged_says_so():
    token = to_link(FULL)
    cut = [token[:end] for end in (1, 40, 41, 42, 43, -1)]
    for damaged in (*cut, token[:50] + "…", token[:50] + token[54:]):
        with pytest.raises(HMMError, match=r"cut short or damaged.*Copy the whole link"):
            from_link(damaged)
