"""The Streamlit component that hosts the model panel or the stage. `exchange` fills both."""

import secrets
from typing import Any

import streamlit as st

from hmmviz.figures.theme import PALETTE
from hmmviz.ui.exchange import PATH, SESSIONS
from hmmviz.ui.routes import PREFIX
from hmmviz.ui.session import Session

_LOADER = f"""
const host = import(new URL("{PREFIX}/ui/host.js", location.origin));
export default (component) => void host.then(({{ update }}) => update(component));
"""


@st.cache_resource(show_spinner=False)
def _component() -> Any:
    return st.components.v2.component("hmmviz", js=_LOADER, isolate_styles=False)


def mount(kind: str, session: Session) -> None:
    SESSIONS[session.secret] = session
    data = {"kind": kind, "path": PATH, "secret": session.secret, "palette": PALETTE}
    # The browser hears of a run only if the data have changed.
    _component()(key=kind, data=data | {"run": secrets.token_hex(4)}, on_rerun_change=lambda: None)
