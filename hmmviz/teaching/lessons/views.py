"""The view settings that a lesson may set. A test holds this list to what the pages read."""

from hmmviz.model.hmm import MATRICES

_BY_PAGE = {
    "any": "from_one presenting sequence lesson lesson_step prediction form",
    "model panel": "locking sample_steps symbol_search",
    "trellis": "table scale stepping panel pick paths own steps",
    "posteriors": "posterior_panel window",
    "train": "pace iteration entry train_code",
    "why_em_works": "em_picture em_panel em_row along rung candidate guess across up launch",
    "fit": "fit_panel family covariance structure states most_states restarts seed run asked "
    "smoothing refine",
    "check": "check_panel picture column dwell_state all_findings",
    "learn": "learn_panel exercise variant answers worked work work_table",
}
_FRAMES = [
    f"frame_{table}_{stepping}"
    for table in ("alpha", "beta", "delta", "both")
    for stepping in ("cell", "column")
]
_PAGING = [f"{matrix}_{axis}" for matrix in MATRICES for axis in ("rows", "columns")]

VIEW_KEYS = frozenset([*" ".join(_BY_PAGE.values()).split(), *_FRAMES, *_PAGING])
