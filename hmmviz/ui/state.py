"""The session of the tab being drawn."""

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from hmmviz.io import Store
from hmmviz.ui.exchange import SESSIONS
from hmmviz.ui.session import Session


def current_session() -> Session:
    if "session" not in st.session_state:
        for other in list(SESSIONS.values()):
            other.rest_if_gone()
        run = get_script_run_ctx()
        assert run is not None
        is_live = runtime.get_instance().is_active_session
        session = st.session_state["session"] = Session(run.session_id, Store(), is_live)
        session.open(st.query_params.get("w", ""), st.query_params.get("link", ""))
    return st.session_state["session"]
