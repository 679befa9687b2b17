"""The Learn page."""

from hmmviz.scenes.learn.page import learn_scene

__all__ = ["learn_scene"]
