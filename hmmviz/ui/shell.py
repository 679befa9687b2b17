"""What surrounds every page: navigation, the model panel and dialogs."""

from pathlib import Path

import streamlit as st

from hmmviz.ui.component import mount
from hmmviz.ui.dialogs import DIALOGS
from hmmviz.ui.session import Draw
from hmmviz.ui.state import current_session

LOGO = Path(__file__).parent / "web" / "logo.svg"


def run(pages: dict[str, st.Page]) -> None:
    st.set_page_config(layout="wide", initial_sidebar_state=372, page_icon=LOGO.read_text())
    session = current_session()
    page = st.navigation(list(pages.values()), position="top")
    with session.lock:
        destination, session.destination = session.destination, ""
        if pages.get(destination, page) is not page:
            st.switch_page(pages[destination])
        session.page = next(name for name, each in pages.items() if each is page)
        session.shown_dialog = session.dialog
        page.run()
    with st.sidebar:
        mount("panel", session)
    if session.dialog:
        DIALOGS[session.dialog](session)


def show(draw: Draw) -> None:
    """Make this the page's scene."""
    session = current_session()
    session.draw = draw
    mount("stage", session)
