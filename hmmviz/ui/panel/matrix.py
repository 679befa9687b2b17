"""The editor of one of π, A and B. Large ones are shown a page at a time."""

import math
from collections.abc import Sequence

from hmmviz.arrays import Bools
from hmmviz.figures.html import Content, Html, tag
from hmmviz.figures.tables import state_name, tint
from hmmviz.figures.theme import tone, width_of
from hmmviz.model import HMM, Categorical
from hmmviz.model.edits import holds_probabilities
from hmmviz.model.hmm import MATRICES
from hmmviz.model.names import visible
from hmmviz.scenes import controls as ui
from hmmviz.scenes.scene import cell_id
from hmmviz.scenes.view import View

ROWS = 12
COLUMNS = {"start": 12, "transition": 12, "emission": 30}
TITLES = {"start": "start", "transition": "moves, from row to column", "emission": "emissions"}


class MatrixEditor:
    def __init__(
        self, model: HMM, matrix: str, locked: Bools, view: View, columns: Sequence[str] = ()
    ) -> None:
        self.columns = columns
        self.model, self.matrix, self.locked, self.view = model, matrix, locked, view
        self.table, self.names = model.table(matrix), model.headings(matrix)
        self.locking, self.letter = view.flag("locking"), MATRICES[matrix]
        self.has_symbols = matrix == "emission" and isinstance(model.emission, Categorical)
        self.pagers: list[Content] = []

    def html(self) -> Html:
        rows = self._page("rows", list(range(len(self.table))), ROWS)
        columns = self._page("columns", self._matching(), COLUMNS[self.matrix])
        corner = tag("td")
        head = tag("tr", corner, (tag("th", self._heading(j), scope="col") for j in columns))
        body = (
            tag("tr", self._row_name(i), (tag("td", self._cell(i, j)) for j in columns))
            for i in rows
        )
        longest = max((len(_shown(self.table[i, j])) for i in rows for j in columns), default=0)
        label = min(max(width_of(self.model.states, 10) + 22, 44), 84)
        table = tag(
            "table.editor",
            tag("thead", head),
            tag("tbody", body),
            style=f"--label:{label}px;--columns:{len(columns)};--cell:{7 * longest + 5}px",
        )
        notes = [ui.hint("No symbol matches.")] if not columns else [self._column_names()]
        paging = ui.row(self._search(), self.pagers) if self.pagers or self._is_searchable else None
        return tag(
            "section", self._title(), paging, tag("div.scroll", table), notes, data_key=self.matrix
        )

    def _column_names(self) -> Html | None:
        """Which column of the data each mean and variance is for."""
        names = ", ".join(f"{d + 1} is {visible(name)}" for d, name in enumerate(self.columns))
        return (
            ui.hint(f"Column {names}.")
            if self.matrix == "emission" and len(self.columns) > 1
            else None
        )

    def _title(self) -> Html:
        tied = self.matrix == "transition" and self.model.mixture
        title = tag(
            "h2",
            self.letter,
            " ",
            tag("span.hint", "a mixture: every row is π" if tied else TITLES[self.matrix]),
        )
        extra = None
        if self.locking:
            extra = ui.toggle(
                f"Lock all of {self.letter}",
                bool(self.locked.all()),
                ui.act("lock", matrix=self.matrix),
            )
        elif self.matrix == "start":
            extra = ui.button(
                "+ state", ui.act("add_state", place="start"), "quiet", aria_label="Add a state"
            )
        elif self.has_symbols:
            extra = ui.button(
                "+ symbol",
                ui.act("add_symbol", place="emission"),
                "quiet",
                aria_label="Add a symbol",
            )
        return ui.row(title, ui.at_end(extra))

    @property
    def _is_searchable(self) -> bool:
        return self.has_symbols and len(self.names) > COLUMNS["emission"]

    def _matching(self) -> list[int]:
        wanted = self.view.text("symbol_search").casefold() if self._is_searchable else ""
        if not wanted:
            return list(range(len(self.names)))
        found = [j for j, name in enumerate(self.names) if wanted in name.casefold()]
        return sorted(found, key=lambda j: len(self.names[j]))

    def _search(self) -> Html | None:
        if not self._is_searchable:
            return None
        action = ui.act("view", key="symbol_search", changes={"emission_columns": None})
        text = self.view.text("symbol_search")
        return tag(
            "input.search",
            type="search",
            value=text,
            placeholder="Find a symbol",
            aria_label="Find a symbol",
            data_act=action,
        )

    def _page(self, axis: str, items: list[int], size: int) -> list[int]:
        if len(items) <= size:
            return items
        key, last = f"{self.matrix}_{axis}", math.ceil(len(items) / size) - 1
        page = self.view.integer(key, 0, last)
        buttons = (
            ui.button(
                sign,
                ui.viewing(**{key: page + by}),
                disabled=not 0 <= page + by <= last,
                aria_label=f"{word} {axis} of {self.letter}",
            )
            for sign, word, by in (("‹", "Earlier", -1), ("›", "Later", 1))
        )
        self.pagers.append(
            ui.row(
                tag("span.hint", f"{axis} {page + 1:,} of {last + 1:,}"), tag("div.choice", buttons)
            )
        )
        return items[page * size : (page + 1) * size]

    def _heading(self, column: int) -> Content:
        name, kind = self.names[column], "state" if self.matrix == "start" else "symbol"
        if self.matrix != "start" and not self.has_symbols:
            return visible(name, 10)
        rename = ui.act(f"rename_{kind}", index=column, place=self.matrix)
        remove = ui.act(f"remove_{kind}", index=column, place=self.matrix)
        return [
            tag(
                "input.name",
                value=name,
                data_act=rename,
                aria_label=f"Name of {kind} {column + 1}",
                title="space" if name == " " else name,
                style=f"--tone:{tone(column)}" if kind == "state" else None,
                spellcheck="false",
            ),
            ui.button(
                "×",
                remove,
                "remove",
                tabindex=-1,
                title="Remove (Alt+Delete)",
                aria_label=f"Remove {kind} {visible(name)}",
            ),
        ]

    def _row_name(self, row: int) -> Html:
        if self.matrix == "start":
            return tag("td")
        name = state_name(self.model.states, row, 10)
        if self.locking:
            label = f"Lock {self.letter}: row {self.model.states[row]}"
            name = ui.toggle(
                name,
                bool(self.locked[row].all()),
                ui.act("lock", matrix=self.matrix, row=row),
                aria_label=label,
            )
        return tag("th", name, scope="row")

    def _cell(self, row: int, column: int) -> Html:
        value, is_probability = (
            float(self.table[row, column]),
            holds_probabilities(self.model, self.matrix),
        )
        state, heading = self.model.states[row], visible(self.names[column], 60)
        link = " to " if self.matrix == "transition" else " emits " if self.has_symbols else " "
        name = f"{self.letter}: {heading if self.matrix == 'start' else state + link + heading}"
        locked = bool(self.locked[row, column])
        look = {"style": tint(value if is_probability else 0), "data_locked": locked}
        if self.locking:
            action = ui.act("lock", matrix=self.matrix, row=row, column=column)
            return ui.toggle(_shown(value), locked, action, aria_label=f"Lock {name}", **look)
        return tag(
            "input",
            value=_shown(value),
            title=f"{value:.15g}",
            aria_label=name,
            inputmode="decimal",
            autocomplete="off",
            data_cell=cell_id(self.matrix, row, column),
            data_range=[0, 1] if is_probability else None,
            **look,
        )


def _shown(value: float) -> str:
    """Four digits, or more where that would round a value to 1 or drop its units."""
    if 0.9999 < value < 1:
        return f"{value:.{min(15, 1 - math.floor(math.log10(1 - value)))}g}"
    return f"{value:.0f}" if 1000 <= abs(value) < 1e8 else f"{value:.4g}".replace("e-0", "e-")
