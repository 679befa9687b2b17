"""Hidden Markov models, exact and fast. Importing this loads neither Streamlit nor Plotly."""

from hmmviz.errors import HMMError, ImpossibleSequenceError
from hmmviz.inference import forward_backward, log_likelihood, sample, top_paths, viterbi
from hmmviz.learning import baum_welch, em_bound, fit, fit_labelled
from hmmviz.model import HMM, Categorical, Gaussian, Observations, Poisson

__all__ = [
    "HMM",
    "Categorical",
    "Gaussian",
    "HMMError",
    "ImpossibleSequenceError",
    "Observations",
    "Poisson",
    "baum_welch",
    "em_bound",
    "fit",
    "fit_labelled",
    "forward_backward",
    "log_likelihood",
    "sample",
    "top_paths",
    "viterbi",
]
