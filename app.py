"""The app. Start it with `hmmviz`, or with `streamlit run app.py`."""

import streamlit as st

from hmmviz.model.workspace import PAGES
from hmmviz.ui import shell
from hmmviz.ui.routes import routes


def main() -> None:
    shell.run({name: st.Page(f"pages/{name}.py", title=title) for name, title in PAGES.items()})


app = st.App(main, routes=routes())
