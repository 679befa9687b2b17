"""Where is my mistake? A table typed or pasted, checked against the workspace."""

from hmmviz.figures.html import Content, tag
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context
from hmmviz.scenes.learn.marked import marked_table, verdict
from hmmviz.scenes.trouble import attempt
from hmmviz.teaching.marking import TABLES, check_work

AFTER_TRAINING = ("start", "transition", "emission")


def mistakes_part(context: Context) -> Content:
    table, text = (
        context.view.choice("work_table", TABLES),
        str(context.view.mapping("work").get("text", "")),
    )
    form = tag(
        "form.stack",
        tag(
            "textarea",
            "\n" + text,
            name="text",
            rows=5,
            aria_label="Your table",
            spellcheck="false",
            placeholder="0.36    0.04\n0.0804  0.0528\n…",
        ),
        ui.row(
            tag("button.primary", "Check my work"),
            ui.hint("Either way round; raw, scaled or in logs; rounded; or only the first rows."),
        ),
        data_act=ui.act("view", key="work"),
    )

    def body() -> Content:
        obs = context.observations if table in AFTER_TRAINING else context.sequence
        model, fixed, origin = context.model, context.workspace.settings.fixed, context.origin
        marking = context.memory.job(
            "Marking",
            (model, obs, table, text, fixed, origin),
            lambda _: check_work(model, obs, table, text, fixed=fixed, origin=origin),
        )
        return verdict(marking), marked_table(marking)

    return [
        ui.row(
            ui.menu_field("Table", TABLES, table, ui.act("view", key="work_table")),
            ui.hint("First put your problem's π, A, B and observations in the model panel."),
        ),
        form,
        attempt(body) if text.strip() else None,
    ]
