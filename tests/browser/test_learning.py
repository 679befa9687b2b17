from playwright.sync_api import expect

from benchmarks.serving import settle
from hmmviz.teaching.exercises import exercise
from hmmviz.teaching.lessons import LIBRARY, parse_lesson


def test_a_whole_lesson_returns_the_workspace(visit):
    tab = visit("learn")
    tab.type("π: Sunny", "0.9")
    tab.press("3. Viterbi")
    steps = parse_lesson(LIBRARY["3-viterbi"].read_text("utf-8")).steps
    for step in steps:
        tab.shows(step.question, ".lesson")
        tab.stage.locator(".lesson").get_by_role(
            "button", name=step.choices[step.answer], exact=True
        ).click()
        tab.shows(f"Right: {step.choices[step.answer]}. {step.reveal}", ".lesson")
        tab.page.keyboard.press("PageDown")
    tab.shows("Five minutes each")
    expect(tab.field("π: Sunny")).to_have_value("0.9")


def test_an_exercise_is_marked(visit):
    task = exercise("forward", 1)
    emission, columns = (
        task.model.emission,
        [task.observations.shown(t) for t in range(task.observations.steps)],
    )
    alpha, answers = task.model.start, []
    for t, symbol in enumerate(columns):
        alpha = (alpha @ task.model.transition if t else alpha) * emission.table[
            :, emission.symbols.index(symbol)
        ]
        answers += [f"{value:.4g}" for value in alpha]
    tab = visit("learn")
    tab.press("Exercises")
    fields = tab.stage.locator("form table input")
    for k, answer in enumerate([*answers[:-1], "0.5"]):
        fields.nth(k).fill(answer)
    tab.press("Mark my answers")
    tab.shows(f"you have 0.5, and it should be {answers[-1]}")
    fields.last.fill(answers[-1])
    tab.press("Mark my answers")
    tab.shows("Every cell is right")


def test_a_wrong_forward_table_gets_its_cause(visit):
    tab = visit("learn")
    tab.press("Where is my mistake?")
    tab.field("Your table").fill("0.36 0.04\n0.0756 0.0432\n0.005292 0.01296")
    tab.press("Check my work")
    tab.shows("a maximum is taken instead of a sum")


def test_presenting_is_driven_from_the_keyboard(visit):
    tab = visit()
    tab.page.keyboard.press("p")
    expect(tab.page.locator(".panel")).to_be_hidden()
    settle(tab.page)
    tab.click_number("alpha", "0.0528")
    tab.shows("= 0.0528", ".formula")
    tab.page.keyboard.type("2637", delay=120)  # some fall between one page and the next
    tab.shows("Five minutes each")
    tab.page.keyboard.press("4")
    tab.shows("−15.2392")
    tab.page.keyboard.press("Escape")
    expect(tab.page.locator(".panel")).to_be_visible()
