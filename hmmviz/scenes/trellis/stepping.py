"""The recursions cell by cell or column by column, as frames that play in the browser."""

from hmmviz.figures import marks
from hmmviz.figures.html import Html, tag
from hmmviz.figures.marks import Mark
from hmmviz.figures.tables import state_name
from hmmviz.model.names import visible
from hmmviz.scenes.controls import hint, stack
from hmmviz.scenes.explanation import explanation, lit_cells
from hmmviz.scenes.scene import Layer
from hmmviz.scenes.trellis.lighting import Lighting, Node
from hmmviz.teaching.arithmetic import Explainer
from hmmviz.teaching.expression import Source
from hmmviz.teaching.solution import LETTERS

MOST_EXPLAINED = 4  # formulas in one frame


class Stepper:
    """Frames for one table, or for α and δ in step. A table's slot has the table's name."""

    def __init__(self, lighting: Lighting, explainer: Explainer, tables: list[str]) -> None:
        self.lighting, self.explainer, self.tables = lighting, explainer, tables
        self.solution, self.timeline = explainer.solution, lighting.trellis.timeline
        self.backwards = tables == ["beta"]
        self.pointers: list[Mark] = []

    def frames(self, by: str) -> list[Layer]:
        steps = range(self.timeline.begin, self.timeline.stop)[:: -1 if self.backwards else 1]
        columns = [[(t, i) for i in self.lighting.trellis.rows] for t in steps]
        groups = columns if by == "column" else [[node] for column in columns for node in column]
        frames = [
            self._filling(group, [node for later in groups[k + 1 :] for node in later])
            for k, group in enumerate(groups)
        ]
        if self.timeline.stop == self.solution.obs.steps and not self.backwards:
            frames.append(self._closing())
        if "delta" in self.tables:
            frames += [self._backtrace(t) for t in reversed(steps)]
        for index, frame in enumerate(frames):
            frame.value = index
        return frames

    def _filling(self, nodes: list[Node], pending: list[Node]) -> Layer:
        t, lighting = nodes[0][0], self.lighting
        name = (
            f"{' and '.join(LETTERS[table] for table in self.tables)}, step {self.timeline.name(t)}"
        )
        state = f", {visible(self.solution.model.states[nodes[0][1]])}" * (len(nodes) == 1)
        frame, formulas = Layer(label=name + state), list[Html]()
        frame.cells = {}
        ahead = t, t + self.timeline.size * (-1 if self.backwards else 1)
        veil = marks.veil(ahead, (-0.5, len(lighting.trellis.rows) - 0.5), lighting.radius + 2)
        for table in self.tables:
            lit = [veil, marks.blanks(lighting.places(pending), lighting.radius + 1)]
            solved = [self.explainer.explain(Source(table, node)) for node in nodes]
            for arithmetic in solved:
                lit += lighting.of(arithmetic)
                frame.cells |= lit_cells(arithmetic, self.solution)
            if table == "delta":
                self.pointers += [self._pointer(node) for node in nodes if node[0] > 0]
                lit += self.pointers
            frame.marks[table] = lit
            frame.picks += [[table, *node] for node in nodes]
            formulas += map(explanation, solved[: MOST_EXPLAINED // len(self.tables)])
        frame.slots["explanation"] = stack(formulas)
        return frame

    def _pointer(self, node: Node) -> Mark:
        t, state = node
        possible = self.solution.best.relative_delta[t, state] > -float("inf")
        origin = (t - 1, self.solution.best.back_pointer(t, state))
        return self.lighting.route([node, origin] if possible else [], marks.INK, 2, arrow=True)

    def _closing(self) -> Layer:
        names = {"alpha": "likelihood", "delta": "best"}
        solved = {table: self.explainer.explain(Source(names[table])) for table in self.tables}
        lit = {table: self.lighting.of(arithmetic) for table, arithmetic in solved.items()}
        if "delta" in lit:
            lit["delta"] += self.pointers
        text = stack(map(explanation, solved.values()))
        return Layer({"explanation": text}, lit, {}, "The last column")

    def _backtrace(self, t: int) -> Layer:
        path, lighting = self.solution.best.path, self.lighting
        nodes = [(step, int(path[step])) for step in range(self.timeline.stop - 1, t - 1, -1)]
        lit = [*self.pointers, lighting.route(nodes, marks.ACCENT, 5, arrow=True)]
        lit += [lighting.ring(node, marks.ACCENT) for node in nodes]
        label = f"Backtrace, step {self.timeline.name(t)}"
        return Layer({"explanation": self._reason(t)}, {"delta": lit}, {}, label)

    def _reason(self, t: int) -> Html:
        states, path = self.solution.model.states, self.solution.best.path
        here = state_name(states, path[t])
        if t == len(path) - 1:
            return stack(
                tag("p", "The best path ends in ", here, "."), hint("Now follow the arrows back.")
            )
        later, step = state_name(states, path[t + 1]), self.timeline.name(t + 1)
        return stack(
            tag("p", "The back-pointer ψ of ", later, f" at step {step} leads to ", here, "."),
            hint("Each arrow remembers which candidate won, so nothing is computed again."),
        )
