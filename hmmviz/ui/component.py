"""The Streamlit component that hosts both the model panel and the stage."""

from typing import Any

import streamlit as st

from hmmviz.figures.html import to_json
from hmmviz.figures.theme import PALETTE
from hmmviz.ui.actions import perform
from hmmviz.ui.assets import PREFIX
from hmmviz.ui.session import Session

_LOADER = f"""
const host = import(new URL("{PREFIX}/ui/host.js", location.origin));
export default (component) => void host.then(({{ update }}) => update(component));
"""


@st.cache_resource(show_spinner=False)
def _component() -> Any:
    return st.components.v2.component("hmmviz", js=_LOADER, isolate_styles=False)


def mount(kind: str, session: Session, **data: Any) -> None:
    """Show the "panel" or the "stage". Its actions are performed before the next drawing."""

    def receive() -> None:
        batch = st.session_state.get(kind, {}).get("actions")
        if batch and batch["id"] != session.handled.get(kind):  # a slow batch is sent again
            session.handled[kind] = batch["id"]
            for action in batch["actions"]:
                perform(session, action, kind)

    payload = {"kind": kind, "handled": session.handled, "palette": PALETTE, **data}
    _component()(key=kind, data=to_json(payload), on_actions_change=receive)
