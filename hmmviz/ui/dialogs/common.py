"""What the dialogs share. Users' text never goes where Streamlit would read it as Markdown."""

import streamlit as st

from hmmviz.errors import HMMError
from hmmviz.figures.html import tag
from hmmviz.model.workspace import Workspace
from hmmviz.ui.session import Session
from hmmviz.ui.state import current_session


def dismiss() -> None:
    session = current_session()
    session.dialog = session.shown_dialog = ""


def finish(session: Session, workspace: Workspace, page: str = "") -> None:
    with session.lock:
        session.commit(workspace)
        session.dialog, session.destination = "", page
    st.rerun()


def refuse(error: HMMError) -> None:
    st.html(tag("div.refusal", str(error), role="alert"))
