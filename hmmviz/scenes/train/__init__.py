"""The Train page."""

from hmmviz.scenes.train.page import train_scene

__all__ = ["train_scene"]
