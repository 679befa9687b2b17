from playwright.sync_api import expect

from benchmarks.serving import settle


def test_edit_type_change_page_and_play(visit):
    tab = visit()
    tab.shows("P(O) 0.03564")
    tab.type("A: Sunny to Rainy", "1/2")
    expect(tab.field("A: Sunny to Sunny")).to_have_value("0.5")
    expect(tab.field("A: Rainy to Sunny")).to_be_focused()
    tab.type("Observations", "Walk, clean")
    tab.shows("P(O) 0.1216")  # (.36×.5 + .04×.4)×.1 + (.36×.5 + .04×.6)×.5
    tab.go("Posteriors")
    tab.shows("0.8388", "[data-slot=gamma]")  # .102 / .1216
    tab.choose("Preset", "boxes_training")
    tab.go("Train")
    tab.page.keyboard.press("Home")
    tab.shows("−13.4900")
    tab.field("Play").click()
    tab.shows("Iteration 3")
    tab.field("Position").fill("6")
    tab.shows("−12.8290")
    tab.shows("0.6582", ".matrix")
    tab.press("Adopt this iteration")
    expect(tab.field("π: 盒3")).to_have_value("0.6582")


def test_arrow_keys_dragging_and_undo(visit):
    tab = visit()
    cell = tab.field("π: Sunny")
    cell.press("ArrowUp")
    expect(tab.field("π: Rainy")).to_have_value("0.39")
    box = cell.bounding_box()
    tab.page.mouse.move(box["x"] + 10, box["y"] + 10)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + 88, box["y"] + 10, steps=6)
    tab.shows("P(O) 0.0522")  # π(Sunny) = 1, and the button is still down
    tab.page.mouse.up()
    settle(tab.page)
    tab.page.keyboard.press("Control+z")
    expect(cell).to_have_value("0.61")


def test_clicked_numbers_explain_themselves(visit):
    tab = visit()
    tab.click_number("alpha", "0.0804")
    tab.shows("(0.36×0.7 + 0.04×0.4) × 0.3 = 0.0804", ".formula")
    expect(tab.field("A: Rainy to Sunny")).to_have_css(
        "box-shadow", "rgb(0, 114, 178) 0px 0px 0px 2.5px"
    )
    tab.press("log")
    tab.shows("logsumexp", ".formula")
    tab.press("raw")
    tab.choose("Preset", "boxes")
    tab.go("Posteriors")
    tab.click_number("xi", "0.1605")
    tab.shows("= 0.1605", ".formula")
    tab.page.locator("[data-slot=gamma] svg text", has_text="0.1965").hover(force=True)
    tab.shows("0.09860.07100.02690.1965", "[data-slot=step]")
    tab.go("Train")
    tab.stage.locator(".matrix").nth(1).locator("td[data-act]").first.click()
    tab.shows("0.0986 + 0.1605 / 0.1965 + 0.3273 = 0.4945", ".formula")
    expect(tab.stage.locator("[data-slot=xi] .marks .box")).to_have_count(1)


def test_stepping_needs_no_server(visit):
    tab = visit()
    tab.press("Viterbi δ")
    tab.press("Step by cell")
    tab.page.context.set_offline(True)
    for _ in range(3):
        tab.page.keyboard.press("ArrowRight")
    tab.shows("= 0.0432candidates 0.108, 0.024", ".formula")
    tab.shows("ψ = Sunny")
    tab.page.keyboard.press("End")
    tab.shows("Backtrace, step 0")


def test_a_long_sequence_pans_and_zooms_and_training_stops(visit):
    tab = visit()
    tab.choose("Preset", "phage_lambda")
    tab.page.locator("[data-slot=overview]").click()
    expect(tab.stage.locator("[data-key=legend]")).not_to_contain_text("0–9")
    tab.go("Posteriors")
    tab.press("Zoom in")
    tab.shows("12,126–36,376")
    tab.choose("Preset", "english_letters")
    tab.go("Train")
    tab.stage.get_by_text("Settings").click()
    tab.type("Stop at a gain below", "0")
    tab.field("Most iterations").fill("1000000")
    tab.page.keyboard.press("Enter")
    tab.shows("of at most 1,000,000")
    tab.press("Stop")
    tab.shows("You stopped it")
