"""What surrounds every page: navigation, the model panel, dialogs and saving."""

from pathlib import Path

import streamlit as st

from hmmviz.kernels.dispatch import PYTHON_WORK, prepare
from hmmviz.model.workspace import Workspace
from hmmviz.ui.component import mount
from hmmviz.ui.dialogs import DIALOGS
from hmmviz.ui.panel import model_panel
from hmmviz.ui.state import current_session

LOGO = Path(__file__).parent / "web" / "logo.svg"
MOST_STATES_AHEAD = 16


def run(pages: dict[str, st.Page]) -> None:
    st.set_page_config(layout="wide", initial_sidebar_state=372, page_icon=LOGO.read_text())
    session = current_session()
    page = st.navigation(list(pages.values()), position="top")
    session.page = next(name for name, each in pages.items() if each is page)
    destination, session.destination = session.destination, ""
    try:
        if destination in pages and destination != session.page:
            st.switch_page(pages[destination])
        page.run()
        with st.sidebar:
            mount("panel", session, html=model_panel(session))
        if session.dialog:
            DIALOGS[session.dialog](session)
    finally:
        session.save()
    _look_ahead(session.workspace)


def _look_ahead(workspace: Workspace) -> None:
    """Where the data need compiled kernels, have them ready for one state more and one fewer."""
    n, obs = workspace.model.n_states, workspace.observations
    if obs and obs.steps * (n + 3) > PYTHON_WORK and n <= MOST_STATES_AHEAD:
        for size in (n, n + 1, max(n - 1, 1)):
            prepare(size)
