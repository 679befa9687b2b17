"""A seeded walk over the real app. HMMVIZ_WALK sets the number of actions."""

import os
import random
from contextlib import suppress

from playwright.sync_api import TimeoutError as NotThere

from benchmarks.serving import settle
from hmmviz.model.workspace import PAGES
from tests.ui.support import UNDEFINED
from tests.walking import PASTES, SMALL_PRESETS, TEXTS, VALUES

ACTIONS = int(os.environ.get("HMMVIZ_WALK", 50))
# The page's text outside code, and its exceptions and blank pictures.
LOOK = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const code = document.querySelector('.stage pre')?.innerText ?? '';
    // With one step, ξ is only a note.
    const drawing = '.trace, .cells:not([hidden]), .contour, .shapes path,'
        + '[data-slot=xi] .letters text';
    const isBlank = (part) => part.offsetParent && !part.querySelector(drawing);
    return [document.querySelector('.stage').innerText.replace(code, ''), [
        ...all('[data-testid=stException]').map(() => 'exception'),
        ...all('.stage .figure').filter(isBlank).map((part) => `blank ${part.dataset.slot}`),
    ]];
}"""
# The driver chooses by number, and the page presses: a real click takes ten times longer.
USE = """([selector, share, text, paste]) => {
    const all = [...document.querySelectorAll(selector)].filter((e) => !e.disabled);
    const control = all[Math.floor(share * all.length)];
    const fire = (type) => control.dispatchEvent(new Event(type, { bubbles: true }));
    if (!control) return;
    if (paste) {
        const clipboardData = new DataTransfer();
        clipboardData.setData('text', text);
        return control.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    }
    if (!control.matches('input, textarea, select')) return control.click();
    control.value = control.options?.[Math.floor(share * 1e4) % control.length].value ?? text;
    ['input', 'change', 'focusout'].forEach(fire);
}"""
BUTTONS = "button[data-act]:not([data-act*=dialog], [data-act*=presenting])"


def moves(tab, rng, folder):
    page = tab.page

    def use(selector, texts=VALUES, paste=False):
        return lambda: page.evaluate(USE, [selector, rng.random(), rng.choice(texts), paste])

    def upload():
        (file := folder / "upload.csv").write_text(rng.choice(TEXTS + PASTES) or "\n", "utf-8")
        page.evaluate(USE, [".panel [data-act*=open]", 0, "", False])
        page.locator("input[type=file]").set_input_files(file)
        use_it = page.get_by_role("dialog").get_by_role("button", name="Use ")
        use_it.or_(page.locator(".refusal")).first.wait_for()
        settle(page)
        (
            use_it.nth(rng.randrange(use_it.count()))
            if use_it.count()
            else page.get_by_label("Close")
        ).click()
        with suppress(NotThere):
            page.get_by_role("dialog").wait_for(state="detached", timeout=2000)
        page.keyboard.press("Escape")

    def click_a_picture():
        if count := (figures := tab.stage.locator(".figure")).count():
            figure = figures.nth(rng.randrange(count))
            figure.scroll_into_view_if_needed()
            box = figure.bounding_box()
            page.mouse.click(
                box["x"] + box["width"] * rng.uniform(0, 0.8),
                box["y"] + box["height"] * rng.random(),
            )

    return {
        "edit": (12, use(".panel [data-cell]")),
        "resize": (4, use(".panel [data-act*=add_], .panel .remove")),
        "rename": (3, use(".panel .name")),
        "paste": (4, use(".panel [data-cell]", PASTES, True)),
        "observe": (5, use("[data-observations]", TEXTS)),
        "upload": (1, upload),
        "undo": (6, use(".panel [data-act*=undo], .panel [data-act*=redo]")),
        "preset": (6, lambda: tab.field("Preset").select_option(rng.choice(SMALL_PRESETS))),
        "page": (
            9,
            lambda: use(
                f"header a[href$='{rng.choice(list(PAGES)).removeprefix('trellis') or '/'}']"
            )(),
        ),
        "panel": (6, use(f".panel {BUTTONS}, .panel .menu select")),
        "press": (
            26,
            use(
                f".stage {BUTTONS}, .stage td[data-act], .stage "
                ".playback button, .stage form button"
            ),
        ),
        "set": (8, use(".stage :is(select, input:not([type=range]), textarea)")),
        "click": (6, click_a_picture),
        "interrupt": (4, use("[data-act*=stop]")),
    }


def test_no_traceback_undefined_number_or_blank_picture(visit, tmp_path):
    rng, tab = random.Random(int(os.environ.get("HMMVIZ_SEED", 0))), visit()
    choices, faults = moves(tab, rng, tmp_path), []
    names = rng.choices(list(choices), [weight for weight, _ in choices.values()], k=ACTIONS)
    for number, name in enumerate(names):
        choices[name][1]()
        settle(tab.page, background=False)
        text, found = tab.page.evaluate(LOOK)
        found += UNDEFINED.findall(text)
        print(number, name, tab.page.url, *found)
        faults += [(number, name, fault) for fault in found]
    assert not faults
