"""Finding parameters from observations."""

from hmmviz.learning.baum_welch import Training, baum_welch
from hmmviz.learning.bound import Bound, em_bound
from hmmviz.learning.labelled import fit_labelled
from hmmviz.learning.restarts import Fit, fit

__all__ = ["Bound", "Fit", "Training", "baum_welch", "em_bound", "fit", "fit_labelled"]
