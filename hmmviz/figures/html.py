"""HTML in which everything is text unless it was built here."""

from collections.abc import Iterable
from html import escape
from typing import Any

import orjson
from markupsafe import Markup

Html = Markup
type Content = str | Iterable[Content] | None


def tag(name: str, /, *children: Content, **attributes: Any) -> Html:
    """An element. `name` may end in classes, as in "div.row.wide"; data_x becomes data-x."""
    element, *classes = name.split(".")
    opening = f'{element} class="{" ".join(classes)}"' if classes else element
    for key, value in attributes.items():
        if value is not None and value is not False:
            text = (
                ""
                if value is True
                else value
                if isinstance(value, str)
                else to_json(value).decode()
            )
            opening += f' {key.replace("_", "-")}="{escape(text)}"'
    closing = "" if element in ("input", "br") else f"</{element}>"
    return Markup(f"<{opening}>{_written(children)}{closing}")


def joined(*children: Content) -> Html:
    return Markup(_written(children))


def to_json(value: object) -> bytes:
    """NaN and infinities become null, which Plotly draws as a gap."""
    return orjson.dumps(
        value, default=lambda array: array.tolist(), option=orjson.OPT_SERIALIZE_NUMPY
    )


def _written(content: Content) -> str:
    if isinstance(content, str):
        return str(content) if isinstance(content, Markup) else escape(content, quote=False)
    return "".join(map(_written, content)) if content else ""
