"""Open observations, a model or a workspace, with a preview of what was understood."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
import streamlit as st

from hmmviz.errors import HMMError
from hmmviz.io import (
    ENCODINGS,
    ColumnChoiceError,
    Reading,
    load_model,
    load_observations,
    load_workspace,
)
from hmmviz.model import HMM, Categorical, Observations
from hmmviz.model.names import listed
from hmmviz.notation import counted, number
from hmmviz.scenes import changes
from hmmviz.scenes.fit.options import FAMILIES
from hmmviz.ui.dialogs.common import dismiss, finish, refuse
from hmmviz.ui.session import Session

MODEL_SUFFIXES = (".json", ".npz", ".mat", ".m", ".pkl", ".pickle", ".joblib")
ROLES = {"time": "Time labels", "sequence": "Sequence", "state": "True state"}
SPLITS = {None: "As typed", "character": "By character", "word": "By word"}
PREVIEWED = 200


@st.dialog("Open", width="large", on_dismiss=dismiss)
def open_dialog(session: Session) -> None:
    left, right = st.columns(2)
    file = left.file_uploader(
        "Observations, a model or a workspace",
        help=(
            "Observations: text, CSV, TSV, xlsx, FASTA, token–tag. Models: "
            "JSON, npz, mat, R and MATLAB text."
        ),
    )
    text = right.text_area("Or paste, then press Ctrl+Enter", height=96, disabled=file is not None)
    if file is None and not text.strip():
        return
    data, name, source = (
        (file.getvalue(), file.name, file.file_id) if file else (text.encode(), "", str(hash(text)))
    )
    suffix = PurePath(name).suffix.lower()
    try:
        if suffix == ".hmmviz":
            workspace = session.memory.keep("upload", source, lambda: load_workspace(data))
            _describe(workspace.model)
            if st.button("Open this workspace", type="primary"):
                finish(session, changes.with_file(session.workspace, workspace))
        elif suffix in MODEL_SUFFIXES or _is_model_text(session, data, name, source):
            _model(session, session.memory.keep("upload", source, lambda: load_model(data, name)))
        else:
            _observations(session, data, name, source)
    except HMMError as error:
        refuse(error)


def _is_model_text(session: Session, data: bytes, name: str, source: str) -> bool:
    """Plain text can hold either. If it reads as a model, that is offered first."""

    def reads() -> bool:
        try:
            return len(data) < 10**6 and bool(load_model(data, name))
        except HMMError:
            return False

    if PurePath(name).suffix.lower() not in ("", ".txt"):
        return False
    kinds, usual = ["Observations", "A model"], int(session.memory.keep("sniffed", source, reads))
    return st.radio("This holds", kinds, usual, key=f"kind {source}", horizontal=True) == kinds[1]


def _describe(model: HMM) -> None:
    emission = model.emission
    emits = (
        f"the symbols {listed(emission.symbols, 8)}"
        if isinstance(emission, Categorical)
        else FAMILIES[emission.family].lower()
    )
    st.text(f"{counted(model.n_states, 'state')} ({listed(model.states, 8)}), emitting {emits}.")
    for column, (name, frame) in zip(st.columns(3), model.to_frames().items(), strict=True):
        column.caption(name)
        column.dataframe(frame.loc[:, ~frame.columns.duplicated()].iloc[:6, :12].map(number))


def _model(session: Session, model: HMM) -> None:
    _describe(model)
    workspace, buttons = session.workspace, st.container(horizontal=True)
    if buttons.button("Use this model", type="primary"):
        finish(session, changes.with_new_model(workspace, model))
    if buttons.button("Compare it with the current model"):
        finish(session, replace(workspace, rival=model).viewing(check_panel="rivals"), "check")


def _observations(session: Session, data: bytes, name: str, source: str) -> None:
    emission = session.workspace.model.emission
    options: dict[str, Any] = {
        "symbols": emission.symbols if isinstance(emission, Categorical) else None
    }

    def read() -> Reading | HMMError:
        try:
            return load_observations(data, name, **options)
        except HMMError as error:
            return error

    settings = st.container(horizontal=True)
    encoding = settings.selectbox("Encoding", list(ENCODINGS), key=f"encoding {source}", width=170)
    options["encoding"] = ENCODINGS[encoding]
    if sheet := st.session_state.get(f"sheet {source}"):
        options["sheet"] = sheet
    # The reader's own choices come first, and fill the controls that can overrule them.
    usual = dict(options)
    first = session.memory.keep("first reading", (source, usual), read)
    if sheets := getattr(first, "sheets", ()):
        settings.selectbox(
            "Sheet", sheets, None, key=f"sheet {source}", placeholder="The first", width=150
        )
    if isinstance(first, Reading | ColumnChoiceError) and first.columns:
        options |= _column_choices(settings, first, f"{source} {sheet} {encoding}")
    elif by := settings.selectbox(
        "Split text", list(SPLITS), format_func=SPLITS.__getitem__, key=f"by {source}", width=150
    ):
        options["by"] = by
    reading = first if options == usual else session.memory.keep("reading", (source, options), read)
    if isinstance(reading, HMMError):
        raise reading.with_traceback(None)
    _preview(reading)
    _offer(session, reading.observations)


def _column_choices(row: Any, first: Reading | ColumnChoiceError, key: str) -> dict[str, Any]:
    """The choices that differ from what the reader made by itself."""
    usual: dict[str, Any] = {"column": list(getattr(first, "values", ()))} | {
        role: getattr(first, role, "") for role in ROLES
    }
    chosen: dict[str, Any] = {
        "column": row.multiselect("Values", first.columns, usual["column"], key=f"values {key}")
    }
    names = ["", *first.columns]
    for role, label in ROLES.items():
        chosen[role] = row.selectbox(
            label,
            names,
            names.index(usual[role]),
            lambda name: name or "None",
            f"{role} {key}",
            width=150,
        )
    if chosen == usual:
        return {}
    return chosen | {role: "" for role in ROLES if chosen[role] in chosen["column"]}


def _preview(reading: Reading) -> None:
    obs = reading.observations
    steps = range(min(obs.steps, PREVIEWED))
    absent = (
        np.isnan(obs.values).all(axis=1)
        if obs.is_numeric
        else np.array([name is None for name in obs.values])
    )
    facts = [
        counted(obs.steps, "step"),
        counted(len(obs), "sequence"),
        f"{obs.counts[absent].sum():,} missing",
    ]
    facts.append(
        counted(obs.width, "column") + " of numbers"
        if obs.is_numeric
        else counted(len(obs.alphabet), "symbol")
    )
    st.text(f"{reading.format}: {', '.join(facts)}.")
    places = [obs.locate(t) for t in steps]
    table: dict[str, list[Any]] = {
        "sequence": [obs.names[s] if obs.names else str(s) for s, _ in places],
        "step": [str(t) for _, t in places],
    }
    if obs.times is not None:
        table["time"] = obs.times[: len(steps)].tolist()
    table["observation"] = [obs.shown(t) for t in steps]
    if obs.true_states:
        table["true state"] = [obs.true_states.shown(t) for t in steps]
    st.dataframe(table, height=178, hide_index=True)


def _offer(session: Session, obs: Observations) -> None:
    workspace = changes.with_observations(session.workspace, obs)
    misfit = changes.misfit(workspace)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    keep = row.button("Use with the current model", type="secondary" if misfit else "primary")
    families = list(FAMILIES)
    build = row.button("Use with a new model", type="primary" if misfit else "secondary")
    family = row.selectbox(
        "of",
        families,
        families.index(changes.likely_family(obs)),
        FAMILIES.__getitem__,
        width=230,
        label_visibility="collapsed",
    )
    if misfit:
        st.text(f"They do not suit the current model: {misfit}")
    if keep or build:
        finish(session, changes.with_starter(workspace, family) if build else workspace)
