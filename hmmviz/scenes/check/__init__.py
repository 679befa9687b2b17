"""The Check page."""

from hmmviz.scenes.check.page import check_scene

__all__ = ["check_scene"]
