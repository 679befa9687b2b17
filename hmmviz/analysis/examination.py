"""Does this model make sense, and does it fit?"""

from functools import cached_property

from hmmviz.analysis.findings import Finding, by_severity
from hmmviz.analysis.fit_checks import check_fit
from hmmviz.analysis.measures import Measures
from hmmviz.analysis.model_checks import check_model
from hmmviz.model import HMM, ObservationsLike


class Examination(Measures):
    """The findings, and the measures behind them."""

    @cached_property
    def findings(self) -> list[Finding]:
        of_the_fit = () if self.obs is None else check_fit(self)
        return by_severity([*check_model(self.model), *of_the_fit])


def diagnose(model: HMM, obs: ObservationsLike | None = None) -> list[Finding]:
    """What is wrong with the model, most severe first. A sound one gets only notes, if anything."""
    return Examination(model, obs).findings
