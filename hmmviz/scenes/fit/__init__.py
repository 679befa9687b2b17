"""The Fit page."""

from hmmviz.scenes.fit.page import fit_scene

__all__ = ["fit_scene"]
