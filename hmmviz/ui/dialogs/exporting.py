"""Take the work away: as files, as a link, or as code."""

from collections.abc import Callable
from urllib.parse import urljoin

import streamlit as st

from hmmviz.errors import HMMError
from hmmviz.export.report import report
from hmmviz.export.script import WORKSPACE_FILE, script
from hmmviz.export.tables import results_csv, tables_latex
from hmmviz.inference import log_likelihood
from hmmviz.io import dump_workspace, model_to_json, to_link
from hmmviz.scenes.context import Context
from hmmviz.ui.dialogs.common import dismiss
from hmmviz.ui.session import Session


@st.dialog("Export", width="medium", on_dismiss=dismiss)
def export_dialog(session: Session) -> None:
    workspace, context = session.workspace, Context(session.workspace)
    model, solvable = workspace.model, _is_solvable(context)

    def download(
        label: str, name: str, make: Callable[[], str | bytes], about: str, enabled: bool = True
    ) -> None:
        row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
        row.download_button(label, make, name, on_click="ignore", disabled=not enabled, width=170)
        row.caption(about if enabled else "This needs observations that the model can produce.")

    download(
        "Workspace",
        WORKSPACE_FILE,
        lambda: dump_workspace(workspace),
        "Everything, in one file that Open reads.",
    )
    download("Model as JSON", "model.json", lambda: model_to_json(model), "π, A and B, exactly.")
    download(
        "Report as HTML",
        "report.html",
        lambda: report(workspace),
        "Steps and plays offline, to hand to a class.",
        solvable,
    )
    download(
        "Results as CSV",
        "results.csv",
        lambda: results_csv(model, context.observations, context.origin),
        "The path, γ, α, β and δ at every step.",
        solvable,
    )
    download(
        "Tables as LaTeX",
        "tables.tex",
        lambda: tables_latex(model, context.solution if solvable else None),
        "π, A, B, α, β, δ and γ.",
    )
    download(
        "Python script",
        "view.py",
        lambda: script(workspace, session.page),
        "Reproduces this page.",
        solvable,
    )
    st.caption("For a picture, point at it and choose SVG or PNG.")
    if token := to_link(workspace):
        st.caption("This link holds the whole workspace, and opens at this page and step:")
        page = "" if session.page == "trellis" else session.page
        st.code(urljoin(st.context.url or "", f"/{page}?link={token}"), language=None)
    else:
        st.caption("This workspace is too large for a link. Share its file instead.")


def _is_solvable(context: Context) -> bool:
    try:
        return log_likelihood(context.model, context.observations) > -float("inf")
    except HMMError:
        return False
