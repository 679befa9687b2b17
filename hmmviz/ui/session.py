"""One browser tab's workspace, with its undo history and its place on disk."""

import os
import secrets
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from hmmviz.errors import HMMError
from hmmviz.io import Store, from_link
from hmmviz.model import Observations
from hmmviz.model.workspace import Workspace
from hmmviz.scenes.changes import opened
from hmmviz.scenes.context import Change, Context
from hmmviz.scenes.controls import Action
from hmmviz.scenes.scene import Scene
from hmmviz.teaching.presets import PRESETS
from hmmviz.ui.jobs import SessionMemory

UNDO_DEPTH = 100

Draw = Callable[[Context], Scene]

# Each stored workspace has one session that may write it. Any other works on a copy.
_writers: dict[str, str] = {}
_writers_lock = threading.Lock()


class Problem(NamedTuple):
    """An input that was refused, shown at `place`: a part of the model panel, or the "stage"."""

    place: str
    message: str
    cures: tuple[tuple[str, Action], ...] = ()
    kind: str = "error"  # or "warning", if it was taken but did more than the user may expect


class Typed(NamedTuple):
    """The observations as the user wrote them, for as long as `obs` are the current ones."""

    text: str
    obs: Observations | None
    error: HMMError | None = None  # why the text could not replace them


class Session:
    draw: Draw  # the current page

    def __init__(self, name: str, store: Store, is_live: Callable[[str], bool]) -> None:
        """`is_live` says whether the session of that name still has a tab."""
        self.is_live, self.secret = is_live, secrets.token_hex(16)
        self.lock = threading.RLock()  # Streamlit's runs and the browser's actions take turns
        self.name, self.store, self.id = name, store, store.new_id()
        self.workspace = self._saved = PRESETS["weather"].workspace
        self.past: deque[Workspace] = deque(maxlen=UNDO_DEPTH)
        self.future: list[Workspace] = []
        self.memory = SessionMemory(partial(is_live, name))
        self.offers: dict[str, Change] = {}
        self.scenes: dict[str, Scene] = {}  # the last good one of each page
        self.handled: object = None  # the id of the last batch of actions
        self.problem: Problem | None = None
        self.typed: Typed | None = None
        self.run: tuple[str, int, list[int]] = ("", 0, [])  # the cells of a row just typed
        self.gesture: object = None
        self.page = self.destination = self.dialog = self.shown_dialog = ""
        self.unsaved = ""  # why the last save failed

    def open(self, id: str, link: str) -> None:
        """Start from the URL's workspace or link, or else from what the command line gave."""
        try:
            if stored := self.store.load(id):
                self.workspace = stored
                with _writers_lock:
                    if _writers.get(self.id) == self.name:
                        del _writers[self.id]
                    if id in _writers and self.is_live(_writers[id]):
                        self.id = self.store.new_id()
                    else:
                        self.id, self._saved, _writers[id] = id, stored, self.name
            elif link:
                self.workspace = from_link(link)
            elif id:
                raise HMMError(
                    "This server has no workspace at that address, so this is a new one."
                )
            else:
                self.workspace = (
                    self.store.load(os.environ.get("HMMVIZ_OPEN", "")) or self.workspace
                )
        except HMMError as error:
            self.problem = Problem("stage", str(error))

    def first_example(self, preset: str) -> None:
        """Open a page on its own example, if the user has not begun anything of their own."""
        untouched = PRESETS["weather"].workspace
        current = self.workspace.model, self.workspace.observations
        if (
            current[0] is untouched.model
            and current[1] is untouched.observations
            and not (self.past or self.future)
        ):
            self.commit(opened(self.workspace, PRESETS[preset].workspace))

    def save(self) -> None:
        with self.lock:
            if self.workspace is self._saved:
                return
            self._claim_id()
            try:
                self.store.save(self.id, self.workspace)
                self._saved, self.unsaved = self.workspace, ""
            except HMMError as error:
                self.unsaved = str(error)

    def _claim_id(self) -> None:
        with _writers_lock:
            if _writers.setdefault(self.id, self.name) != self.name:
                self.id = self.store.new_id()
                _writers[self.id] = self.name

    @property
    def address(self) -> str:
        """The id for the URL. An untouched first example is not stored, and has none."""
        if self.workspace is not self._saved:
            self._claim_id()
        return self.id if self.id in _writers else ""

    def rest_if_gone(self) -> None:
        """Let go of all that can be worked out again, should the tab come back after all.

        Streamlit keeps a closed tab's session for minutes, so each reload would add its tables.
        """
        if not self.is_live(self.name) and self.lock.acquire(blocking=False):
            self.memory, self.scenes = SessionMemory(self.memory.is_live), {}
            self.lock.release()

    def context(self) -> Context:
        return Context(self.workspace, self.memory)

    def look(self, **changes: object) -> None:
        """Change the view, which is not worth an undo."""
        self.workspace = self.workspace.viewing(**changes)

    def commit(self, workspace: Workspace, gesture: object = None) -> None:
        """Make a change. Those of one gesture, such as a drag, are undone together."""
        if gesture is None or gesture != self.gesture:
            self.past.append(self.workspace)
        self.workspace, self.gesture = workspace, gesture
        self.future.clear()
        self.run = ("", 0, [])

    def travel(self, backwards: bool) -> None:
        source, target = (self.past, self.future) if backwards else (self.future, self.past)
        if source:
            target.append(self.workspace)
            presenting = self.workspace.view.get("presenting")
            self.workspace = source.pop().viewing(presenting=presenting)
            self.gesture, self.typed, self.run = None, None, ("", 0, [])

    @property
    def current_text(self) -> Typed | None:
        return self.typed if self.typed and self.typed.obs is self.workspace.observations else None
