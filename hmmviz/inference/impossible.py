"""Say where and why observations have probability 0."""

import numpy as np

from hmmviz.errors import ImpossibleSequenceError
from hmmviz.inference.evidence import Evidence
from hmmviz.inference.sweeps import forward_only
from hmmviz.kernels.wide import to_logs
from hmmviz.model import HMM
from hmmviz.model.batch import Batch
from hmmviz.model.names import listed


def impossibility(model: HMM, evidence: Evidence) -> ImpossibleSequenceError:
    obs, batch = evidence.obs, Batch.of([model])
    forward = forward_only(batch, evidence, obs.steps, obs.bounds)
    sequence = int(np.argmin(forward.totals[0]))
    steps = slice(obs.bounds[sequence], obs.bounds[sequence + 1])
    reachable = to_logs(forward.tables[0, 0, steps]) > -np.inf
    emitting = evidence.log_weight(steps) > -np.inf
    alive = (reachable & emitting).any(axis=1)
    step = len(emitting) - 1 if alive.all() else int(alive.argmin())
    place, value = obs.place(steps.start + step), listed([obs.shown(steps.start + step)])
    candidates = reachable[step] & emitting[step] if alive.all() else reachable[step]
    states = listed([model.states[i] for i in np.flatnonzero(candidates)])
    if alive.all() and model.closing[candidates].any():
        reason = "even its logarithm is beyond the range of floats"
    elif alive.all():
        reason = f"the sequence ends there, in {states}, whose end probability is 0"
    elif not emitting[step].any():
        reason = f"no state emits {value}"
    elif not states:
        reason = "the model has to end before it"
    else:
        reason = f"the model can only be in {states} there, which cannot emit {value}"
    message = f"These observations have probability 0 from {place}: {reason}."
    return ImpossibleSequenceError(message, step, sequence)
