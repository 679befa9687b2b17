"""Questions about observations under a fixed model."""

from hmmviz.inference.forward_backward import Posterior, forward_backward
from hmmviz.inference.likelihood import log_likelihood, log_likelihoods
from hmmviz.inference.sampling import Sample, sample
from hmmviz.inference.top_paths import top_paths
from hmmviz.inference.viterbi import BestPath, Path, score_path, viterbi

__all__ = [
    "BestPath",
    "Path",
    "Posterior",
    "Sample",
    "forward_backward",
    "log_likelihood",
    "log_likelihoods",
    "sample",
    "score_path",
    "top_paths",
    "viterbi",
]
