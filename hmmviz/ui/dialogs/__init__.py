"""Dialogs for files, in Streamlit's own widgets."""

from hmmviz.ui.dialogs.exporting import export_dialog
from hmmviz.ui.dialogs.opening import open_dialog
from hmmviz.ui.dialogs.teaching import lesson_dialog, sheets_dialog

DIALOGS = {
    "open": open_dialog,
    "export": export_dialog,
    "lesson": lesson_dialog,
    "sheets": sheets_dialog,
}
