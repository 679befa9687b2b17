"""From formula to code: each algorithm as a few lines of NumPy, with a model filled in."""

from hmmviz.teaching.snippets.compose import ALGORITHMS, FORMS, snippet

__all__ = ["ALGORITHMS", "FORMS", "snippet"]
