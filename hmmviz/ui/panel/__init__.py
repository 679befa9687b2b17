"""The model panel, as HTML. `web/editor.js` makes it live."""

from hmmviz.ui.panel.layout import model_panel

__all__ = ["model_panel"]
