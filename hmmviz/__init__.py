"""Hidden Markov models, exact and fast. Importing this loads neither Streamlit nor Plotly."""

from hmmviz import figures
from hmmviz.analysis import compare, diagnose, select_states
from hmmviz.errors import HMMError, ImpossibleSequenceError
from hmmviz.inference import forward_backward, log_likelihood, sample, top_paths, viterbi
from hmmviz.io import (
    from_hmmlearn,
    parse_matrix,
    read_model,
    read_observations,
    to_hmmlearn,
    write_model,
)
from hmmviz.launch import explore
from hmmviz.learning import baum_welch, em_bound, fit, fit_labelled
from hmmviz.model import HMM, Categorical, Gaussian, Observations, Poisson
from hmmviz.teaching.marking import check_work

__all__ = [
    "HMM",
    "Categorical",
    "Gaussian",
    "HMMError",
    "ImpossibleSequenceError",
    "Observations",
    "Poisson",
    "baum_welch",
    "check_work",
    "compare",
    "diagnose",
    "em_bound",
    "explore",
    "figures",
    "fit",
    "fit_labelled",
    "forward_backward",
    "from_hmmlearn",
    "log_likelihood",
    "parse_matrix",
    "read_model",
    "read_observations",
    "sample",
    "select_states",
    "to_hmmlearn",
    "top_paths",
    "viterbi",
    "write_model",
]
