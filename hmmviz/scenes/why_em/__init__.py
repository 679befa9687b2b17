"""The Why EM works page."""

from hmmviz.scenes.why_em.page import why_em_scene

__all__ = ["why_em_scene"]
