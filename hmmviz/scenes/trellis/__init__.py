"""The Trellis page."""

from hmmviz.scenes.trellis.page import trellis_scene

__all__ = ["trellis_scene"]
