"""What surrounds every page: navigation, the model panel, dialogs and saving."""

from pathlib import Path

import streamlit as st

from hmmviz.kernels.dispatch import warm_up
from hmmviz.ui.component import mount
from hmmviz.ui.dialogs import DIALOGS
from hmmviz.ui.panel import model_panel
from hmmviz.ui.state import current_session

LOGO = Path(__file__).parent / "web" / "logo.svg"
WARM_UP_AFTER = 2.0  # seconds: compiling must not slow the first picture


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
        # After the page: its answer releases a drag's next step, which would cut the page short.
        with st.sidebar:
            mount("panel", session, html=model_panel(session))
        if session.dialog:
            DIALOGS[session.dialog](session)
    finally:
        session.save()
    warm_up(after=WARM_UP_AFTER)
