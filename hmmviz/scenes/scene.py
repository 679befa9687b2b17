"""A scene is HTML with named slots, and layers that fill them."""

from dataclasses import dataclass, field
from typing import Any

from hmmviz.figures.html import Html, tag
from hmmviz.figures.marks import Mark
from hmmviz.figures.theme import Spec


@dataclass
class Layer:
    """A frame or a preview overrides the base, slot by slot."""

    slots: dict[str, Html | Spec] = field(default_factory=dict)
    marks: dict[str, list[Mark]] = field(default_factory=dict)
    cells: dict[str, str] | None = None  # cells of the model panel to light up, with their colours
    label: str = ""  # of a frame, beside the slider
    value: Any = None  # of a frame, as the view stores it
    picks: list[list[Any]] = field(default_factory=list)  # clicks that jump to this frame

    def figure(self, name: str, spec: Spec, label: str, wide: bool = False, **events: Any) -> Html:
        """Put a figure in a slot, and return the slot. `label` is its text alternative."""
        self.slots[name] = spec
        return tag(
            "div.figure" + ".wide" * wide,
            data_slot=name,
            role="group",
            aria_label=label,
            tabindex=0 if "data_grid" in events else None,
            **events,
        )

    def part(self, name: str, content: Html | None = None) -> Html:
        """Put text in a slot, so that frames can replace it, and return the slot."""
        if content is not None:
            self.slots[name] = content
        return tag("div", data_slot=name)


@dataclass
class Film:
    frames: list[Layer] = field(default_factory=list)
    key: str = ""  # the view setting that remembers the frame
    at: int = 0
    seconds: float = 1.0  # for each frame, at normal speed


@dataclass
class Scene:
    html: Html
    base: Layer = field(default_factory=Layer)
    film: Film = field(default_factory=Film)
    previews: dict[str, Layer] = field(default_factory=dict)


PLAYBACK = tag("div", data_slot="playback")


def cell_id(matrix: str, row: int, column: int) -> str:
    return f"{matrix}:{row}:{column}"
