"""For teachers: their own lessons, and printable exercises."""

import streamlit as st

from hmmviz.errors import HMMError
from hmmviz.export.sheets import MOST_VARIANTS, exercise_sheets
from hmmviz.io.files import decoded
from hmmviz.notation import counted
from hmmviz.teaching.exercises import KINDS
from hmmviz.teaching.lessons import LIBRARY, parse_lesson, started
from hmmviz.ui.dialogs.common import dismiss, finish, refuse
from hmmviz.ui.session import Session


@st.dialog("Your own lesson", width="medium", on_dismiss=dismiss)
def lesson_dialog(session: Session) -> None:
    st.write(
        "A lesson is a TOML file. Copy one of ours, change it in any editor, and load it here."
    )
    row = st.container(horizontal=True, vertical_alignment="bottom")
    path = LIBRARY[row.selectbox("Lesson to copy", list(LIBRARY))]
    row.download_button("Download", path.read_bytes, path.name, on_click="ignore")
    if file := st.file_uploader("Lesson to load", max_upload_size=1):
        try:
            text = decoded(file.getvalue(), None, "Save it as UTF-8.")
            lesson = parse_lesson(text)
        except HMMError as error:
            refuse(error)
            return
        st.text(f"{lesson.title}: {counted(len(lesson.steps), 'step')}.")
        if st.button("Start this lesson", type="primary"):
            finish(session, started(session.workspace, text), lesson.steps[0].before.page)


@st.dialog("Printable sheets", width="medium", on_dismiss=dismiss)
def sheets_dialog(session: Session) -> None:
    context = session.context()
    kinds = st.multiselect(
        "Exercises", list(KINDS), [context.view.choice("exercise", KINDS)], KINDS.__getitem__
    )
    row = st.container(horizontal=True)
    count = row.number_input("Variants", 1, MOST_VARIANTS, 10)
    first = row.number_input("Starting from variant", 1, 10**6, 1)
    st.caption(
        "A variant's number gives the same exercise in the app, where students can have it marked."
    )
    row = st.container(horizontal=True)
    for label, part in (("Questions", "questions"), ("Worked key", "key")):

        def make(part: str = part) -> str:
            return getattr(exercise_sheets(kinds, count, first, context.origin), part)

        row.download_button(label, make, f"{part}.html", on_click="ignore", disabled=not kinds)
