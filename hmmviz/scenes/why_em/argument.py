"""The argument for EM, with one iteration's numbers in it."""

import math
from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from hmmviz.figures import marks
from hmmviz.figures.html import Content, Html, tag
from hmmviz.figures.tables import plain_row, plain_table, probability
from hmmviz.inference import score_path
from hmmviz.inference.evidence import Evidence
from hmmviz.learning.bound import Bound, Expectation
from hmmviz.learning.climb import Rung
from hmmviz.learning.em_step import EM, table_counts
from hmmviz.model import HMM
from hmmviz.model.batch import Batch
from hmmviz.model.hmm import MATRICES
from hmmviz.model.names import visible
from hmmviz.notation import decimals, from_log, number
from hmmviz.scenes import controls as ui
from hmmviz.teaching.solution import Solution

NOW, NEXT = Markup("θ<sup>t</sup>"), Markup("θ<sup>t+1</sup>")
MOST_CELLS = 6


def maths(template: str, *values: Content) -> Html:
    """`template` is ours, and may hold markup and {now} or {next}; the values stay text."""
    return tag("span.maths", Markup(template).format(*values, now=NOW, next=NEXT))


def origin(expectation: Expectation, candidate: HMM, bound: Bound) -> Html:
    ratio = "P(O, z | θ) / w(z)"
    entropy = bound.current_log_likelihood - bound.q_current
    steps = [
        (
            "1. Multiply and divide",
            maths(f"ℓ(θ) = log Σ<sub>z</sub> P(O, z | θ) = log Σ<sub>z</sub> w(z) · {ratio}"),
            ui.hint(
                "z is a path, and w(z) its posterior under ",
                NOW,
                ". ",
                _likeliest_path(expectation, candidate),
            ),
        ),
        (
            "2. See an expectation",
            maths(
                f"= log E<sub>w</sub>[{ratio}] = log {{}} = <b>{{}}</b>",
                from_log(bound.log_likelihood),
                decimals(bound.log_likelihood),
            ),
            None,
        ),
        (
            "3. Jensen's inequality",
            maths(
                f"≥ E<sub>w</sub>[log({ratio})] = Q(θ | {{now}}) + "
                f"entropy of w = {{}} + {{}} = <b>{{}}</b>",
                *map(decimals, (bound.q, entropy, bound.bound)),
            ),
            ui.hint(
                "The log of a mean is at least the mean of the logs. At ",
                NOW,
                " every ratio is P(O), so the two are equal.",
            ),
        ),
    ]
    return tag(
        "div.steps",
        ((tag("h3", name), ui.stack(formula, note, kind="tight")) for name, formula, note in steps),
    )


def _likeliest_path(expectation: Expectation, candidate: HMM) -> str:
    obs = expectation.obs.sequence(0)
    now = Solution(expectation.model, obs)
    posterior = now.best.log_probability - now.posterior.log_likelihood
    joint = score_path(candidate, Evidence.of(candidate, obs), now.best.path).log_probability
    which = " of the first sequence" * (len(expectation.obs) > 1)
    return (
        f"For the likeliest path{which}, the term is {from_log(posterior)} × "
        f"({from_log(joint)} / {from_log(posterior)})."
    )


def _block(name: Content, value: float, note: str = "", tone: str = "") -> Html:
    parts = name, tag("b", decimals(value)), note and tag("span.hint", note)
    return tag("span.block", parts, style=f"--tone:{tone}" if tone else None)


def _link(sign: str, reason: Content = None) -> Html:
    return tag("span", tag("b", sign), reason and tag("span.hint", reason))


def blocks(bound: Bound, step: Bound) -> Html:
    total = tag(
        "div.row.chain",
        _block(maths("ℓ({now})"), bound.current_log_likelihood, "constant"),
        _link("−"),
        _block(maths("Q({now} | {now})"), bound.q_current, "constant"),
        _link("+"),
        _block(maths("Q(θ | {now})"), bound.q, "moves with θ", marks.SECOND),
        _link("="),
        _block(maths("bound(θ)"), bound.bound, "so only Q matters"),
    )
    chain = tag(
        "div.row.chain",
        _block(maths("ℓ({next})"), step.log_likelihood),
        _link("≥", "Jensen"),
        _block(maths("bound({next})"), step.bound),
        _link("≥", "the M-step"),
        _block(maths("bound({now})"), step.current_log_likelihood),
        _link("=", ("they touch at ", NOW)),
        _block(maths("ℓ({now})"), step.current_log_likelihood),
    )
    return ui.stack(total, chain)


def gains(rungs: Sequence[Rung], current: int) -> Html:
    rows = []
    for t, rung in enumerate(rungs):
        rise, gap = max(rung.step.q - rung.step.q_current, 0), rung.step.gap
        bar = tag("span.bar", style=f"--share:{100 * rise / (rise + gap or 1):.0f}%")
        cells = f"{t} → {t + 1}", *map(probability, (rise + gap, rise, gap)), bar
        rows.append(plain_row(*cells, aria_current="true" if t == current else None))
    return plain_table(["iteration", "gain in ℓ", "= rise in Q", "+ KL term", "Q's share"], rows)


def parts(expectation: Expectation, em: EM, row: tuple[str, int] | None) -> Html:
    """Q's blocks, each at its own maximum, and how one row gets there."""
    model = expectation.model
    best = em.maximise(Batch.of([model]), expectation.counts)
    now, then = expectation.blocks(Batch.of([model])), expectation.blocks(best)
    rows = [
        plain_row(f"{MATRICES[name]} part", decimals(now[name][0]), decimals(then[name][0]))
        for name in now
    ]
    totals = "Q", decimals(expectation.q_current), decimals(expectation.q(best)[0])
    rows.append(tag("tr.total", (tag("td", cell) for cell in totals)))
    table = plain_table(["", ("at ", NOW), "at its maximum"], rows)
    note = ui.hint(
        "No parameter is in two parts, so each is maximised by itself. Here "
        "all parameters move, whichever axis is drawn."
    )
    return ui.split([table, note], row and _lagrange(expectation, em, *row), "62%")


def _lagrange(expectation: Expectation, em: EM, matrix: str, row: int) -> Html:
    model = expectation.model
    free = np.flatnonzero(np.atleast_2d(getattr(em.free, matrix))[row])
    counts = table_counts(model, em.data, expectation.counts, matrix)[row]
    share, total = float(model.table(matrix)[row, free].sum()), float(counts[free].sum())
    if not total:
        return ui.hint("This row has no expected count, so it keeps its values.")
    more, multiplier = " + …" * (len(free) > MOST_CELLS), total / share
    shown = [
        (number(counts[k]), visible(model.headings(matrix)[k]), counts[k] / multiplier)
        for k in free[:MOST_CELLS]
    ]
    objective = Markup(" + ").join(
        Markup("{} log x<sub>{}</sub>").format(n, name) for n, name, _ in shown
    )
    results = Markup(", ").join(
        Markup("x<sub>{}</sub> = {} / {} = <b>{}</b>").format(
            name, n, number(multiplier), probability(x)
        )
        for n, name, x in shown
    )
    return ui.stack(
        maths("Maximise {}{} + λ({} − Σ x).", objective, more, number(share)),
        maths(
            "Each derivative is 0 where count / x = λ. As Σ x = {}, λ = {}.",
            number(share),
            number(multiplier),
        ),
        maths("{}", results),
        ui.hint("So the new row is the expected counts, normalised."),
        kind="tight",
    )


def readings(bound: Bound) -> Html:
    gap = decimals(bound.gap) if math.isfinite(bound.gap) else "∞"
    return ui.stats(
        ui.stat("bound", decimals(bound.bound)),
        ui.stat("ℓ", decimals(bound.log_likelihood)),
        ui.stat("gap", gap),
    )
