"""Whether a model makes sense, how it differs from another, and how many states it needs."""

from hmmviz.analysis.chain import impossible_steps
from hmmviz.analysis.decoding import Confusion, confusion, decode_all, path_accuracy
from hmmviz.analysis.examination import Examination, diagnose
from hmmviz.analysis.findings import Finding, Fix
from hmmviz.analysis.forecast import Forecast
from hmmviz.analysis.matching import distance, match_states
from hmmviz.analysis.measures import SequenceScores, Surprise
from hmmviz.analysis.repairs import smoothed
from hmmviz.analysis.selection import Selection, compare_state_counts, select_states
from hmmviz.analysis.side_by_side import SideBySide, compare
from hmmviz.analysis.statistics import Comparison
from hmmviz.analysis.traps import training_traps

__all__ = [
    "Comparison",
    "Confusion",
    "Examination",
    "Finding",
    "Fix",
    "Forecast",
    "Selection",
    "SequenceScores",
    "SideBySide",
    "Surprise",
    "compare",
    "compare_state_counts",
    "confusion",
    "decode_all",
    "diagnose",
    "distance",
    "impossible_steps",
    "match_states",
    "path_accuracy",
    "select_states",
    "smoothed",
    "training_traps",
]
