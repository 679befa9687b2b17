"""The part of a long sequence that a page shows, and the overview that moves it."""

from hmmviz.figures import marks
from hmmviz.figures.html import Html, tag
from hmmviz.figures.strips import overview
from hmmviz.figures.timeline import BINS, Timeline
from hmmviz.scenes.context import Context
from hmmviz.scenes.controls import act, button, viewing
from hmmviz.scenes.scene import Layer

ALL = 10**9


class Window:
    """Kept in the view under `key`. It starts `usual` steps wide, and is at most `most`."""

    def __init__(
        self,
        context: Context,
        key: str,
        left: int,
        usual: int = ALL,
        most: int = ALL,
        bins: int = BINS,
    ) -> None:
        self.context, self.key, self.steps = context, key, context.sequence.steps
        self.most = min(most, self.steps)
        begin, stop = context.view.numbers(key, 2) or (0, usual)
        span = self._fitted(begin, stop - begin)
        self.timeline = Timeline(context.sequence, span, context.origin, left, bins)

    def _fitted(self, begin: float, size: float) -> tuple[int, int]:
        width = min(max(round(size), 1), self.most)
        first = min(max(round(begin), 0), self.steps - width)
        return first, first + width

    def navigator(self, base: Layer) -> Html | None:
        """The overview with its buttons, unless every step can be read without it."""
        timeline, context = self.timeline, self.context
        if timeline.size == self.steps <= 10:
            return None
        whole = Timeline(context.sequence, origin=context.origin, left=timeline.left, bins=250)
        solution = context.solution
        picture = context.memory.keep(
            "overview",
            (solution, timeline.left),
            lambda: overview(solution.posterior.gamma, context.model.states, whole),
        )
        first, last = timeline.borders[[0, -1]]
        base.marks["overview"] = [
            *(
                marks.box(x, None, "", "shade")
                for x in ((-0.5, first), (last, self.steps - 0.5))
                if x[0] < x[1]
            ),
            marks.box((first, last), None, marks.INK),
        ]
        slot = base.figure(
            "overview",
            picture,
            "Overview of the whole sequence. Drag to move the window, and scroll to zoom.",
            data_act=act("view", key=self.key),
            data_window={
                "window": [timeline.begin, timeline.stop],
                "steps": self.steps,
                "most": self.most,
            },
        )
        return tag("div.stack.tight", slot, data_key="navigator")

    def buttons(self) -> Html | None:
        timeline = self.timeline
        if timeline.size == self.steps <= 10:
            return None
        begin, size = timeline.begin, timeline.size
        narrower, wider = (
            (10 if 10 < size <= 24 else size // 2),
            (10 if 4 <= size < 10 else size * 2),
        )
        moves = {
            ("‹", "Earlier steps"): (begin - max(size - 1, 1), size),
            ("›", "Later steps"): (begin + max(size - 1, 1), size),
            ("−", "Zoom out"): (begin - (wider - size) / 2, wider),
            ("+", "Zoom in"): (begin + (size - narrower) / 2, narrower),
        }
        spans = {name: self._fitted(*move) for name, move in moves.items()}
        buttons = [
            button(
                sign,
                viewing(**{self.key: span}),
                aria_label=name,
                title=name,
                disabled=span == (begin, timeline.stop),
            )
            for (sign, name), span in spans.items()
        ]
        shown = f"{timeline.name(begin)}–{timeline.name(timeline.stop - 1)}"
        return tag("div.row", tag("span.hint", shown), tag("div.choice", buttons))
