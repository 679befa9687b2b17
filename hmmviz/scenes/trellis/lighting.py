"""Where the terms of a formula are on the trellis."""

from collections.abc import Iterable

from hmmviz.figures import marks
from hmmviz.figures.formula import term_colour
from hmmviz.figures.lattice import HEADER, Trellis
from hmmviz.figures.marks import Mark
from hmmviz.teaching.expression import Arithmetic, terms

Node = tuple[int, int]  # a step and a state


class Lighting:
    """Marks in terms of steps and states. Whatever is outside the picture is left out."""

    def __init__(self, trellis: Trellis) -> None:
        self.trellis, self.radius = trellis, trellis.node_size / 2
        self._row = {state: row for row, state in enumerate(trellis.rows)}

    def places(self, nodes: Iterable[Node]) -> list[Node]:
        timeline = self.trellis.timeline
        return [(t, self._row[i]) for t, i in nodes if i in self._row and t in timeline]

    def ring(self, node: Node, tone: str) -> Mark:
        return marks.rings(self.places([node]), self.radius + 1, tone)

    def route(
        self, nodes: Iterable[Node], tone: str, width: float = 5, arrow: bool = False
    ) -> Mark:
        thinning = 1.0 if self.trellis.is_numbered and len(self.trellis.rows) <= 5 else 0.5
        return marks.route(self.places(nodes), tone, self.radius + 3, width * thinning, arrow)

    def of(self, arithmetic: Arithmetic, with_edges: bool = True) -> list[Mark]:
        result = arithmetic.result.source
        assert result is not None
        lit = []
        for term in terms(arithmetic.expression):
            if term.source is None:
                continue
            (table, index), tone = term.source, term_colour(term)
            if table in ("alpha", "beta", "delta"):
                lit.append(self.ring((index[0], index[1]), tone))
            elif table == "transition" and result.index and with_edges:
                t = result.index[0] - (result.table != "beta")
                lit.append(self.route([(t, index[0]), (t + 1, index[1])], tone))
            elif table == "emitted" and self.trellis.timeline.shown:
                t = index[0]
                under = [(t - 0.2, HEADER + 0.17), (t + 0.2, HEADER + 0.17)]
                lit.append(
                    marks.route(under if t in self.trellis.timeline else [], marks.INK, width=2.5)
                )
        if result.index:
            lit.append(self.ring((result.index[0], result.index[1]), marks.INK))
        return lit
