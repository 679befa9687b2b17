"""Buttons, switches and messages. Each control names an action of `ui/actions`."""

from collections.abc import Mapping
from typing import Any

from hmmviz.figures.html import Content, Html, tag

Action = dict[str, Any]


def act(name: str, /, **details: Any) -> Action:
    return {"do": name, **details}


def viewing(**changes: Any) -> Action:
    return act("view", changes=changes)


def button(label: Content, action: Action, kind: str = "", **attributes: Any) -> Html:
    return tag(f"button.{kind}" if kind else "button", label, data_act=action, **attributes)


def toggle(label: str, pressed: bool, action: Action, **attributes: Any) -> Html:
    return button(label, action, aria_pressed=str(pressed).lower(), **attributes)


def choice(key: str, options: Mapping[str, str], current: str, label: str, kind: str = "") -> Html:
    """A switch for one view setting."""
    buttons = (
        toggle(text, value == current, viewing(**{key: value})) for value, text in options.items()
    )
    return tag(f"div.choice.{kind}", buttons, role="group", aria_label=label)


def tabs(key: str, options: Mapping[str, str], current: str) -> Html:
    return choice(key, options, current, "Show", "tabs")


def select(options: Mapping[str, str], current: str, action: Action, **attributes: Any) -> Html:
    items = (
        tag("option", text, value=value, selected=value == current)
        for value, text in options.items()
    )
    return tag("select", items, data_act=action, **attributes)


def menu_field(label: str, options: Mapping[str, str], current: str, action: Action) -> Html:
    return tag("label", label, select(options, current, action, aria_label=label))


def number_field(label: str, value: float, action: Action) -> Html:
    return tag(
        "label", label, tag("input", value=f"{value:.10g}", inputmode="decimal", data_act=action)
    )


def menu(label: str, *content: Content) -> Html:
    return tag("details.menu", tag("summary", label), tag("div.stack", content), data_key=label)


def row(*children: Content, **attributes: Any) -> Html:
    return tag("div.row", children, **attributes)


def at_end(*children: Content) -> Html:
    return tag("div.row.end", children)


def stack(*children: Content, kind: str = "", **attributes: Any) -> Html:
    return tag(f"div.stack.{kind}", children, **attributes)


def split(main: Content, side: Content, width: str = "300px", key: str = "split") -> Html:
    return tag("div.split", stack(main), stack(side), style=f"--side:{width}", data_key=key)


def heading(title: str, *controls: Content) -> Html:
    return tag("div.row.live", tag("h1", title), at_end(controls), data_key="heading")


def hint(*text: Content) -> Html:
    return tag("p.hint", text)


def prompt(*text: Content) -> Html:
    """A hint about something that needs the server, which an offline report leaves out."""
    return tag("span.hint.online", text)


def stat(
    label: Content, value: Content, after: Content = None, action: Action | None = None
) -> Html:
    content = (label, " ", tag("b", value), after and (" ", after))
    return button(content, action, "stat") if action else tag("span.stat", content)


def stats(*items: Content) -> Html:
    return tag("div.row.stats", items, data_key="stats")


def message(text: Content, *buttons: Content, kind: str = "note", **attributes: Any) -> Html:
    role = "alert" if kind == "error" else None
    return tag(f"div.row.message.{kind}", tag("p", text), buttons, **{"role": role} | attributes)


def key(label: str, tone: str) -> Html:
    return tag("span.key", tag("i", style=f"--tone:{tone}"), label)


def ramp(label: str = "") -> Html:
    return tag("span.key", label, " 0", tag("i.ramp"), "1")


def copy_button(label: str, text: str) -> Html:
    return tag("button.quiet", label, data_copy=text)
