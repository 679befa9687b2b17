from playwright.sync_api import expect

from benchmarks.serving import settle

expect.set_options(timeout=30_000)


class Tab:
    def __init__(self, page, url):
        self.page, self.stage = page, page.locator(".stage")
        page.goto(url)
        if url.startswith("http"):
            settle(page)

    def field(self, name):
        return self.page.get_by_label(name, exact=True)

    def type(self, name, text):
        self.field(name).fill(text)
        self.page.keyboard.press("Tab")
        settle(self.page)

    def choose(self, name, value):
        self.field(name).select_option(value)
        settle(self.page)

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()
        settle(self.page)

    def go(self, title):
        self.page.get_by_role("link", name=title, exact=True).click()
        expect(self.page).to_have_title(title)
        settle(self.page)

    def shows(self, text, part=""):
        expect(self.stage.locator(part).first if part else self.stage).to_contain_text(text)

    def click_number(self, slot, number):
        self.page.locator(f"[data-slot={slot}] svg text", has_text=number).first.click(force=True)

    def upload(self, path, button):
        self.page.get_by_role("button", name="Open…").first.click()
        self.page.locator("input[type=file]").set_input_files(path)
        self.press(button)
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def download(self, button, folder):
        with self.page.expect_download() as waiting:
            self.page.get_by_role("button", name=button).click()
        waiting.value.save_as(path := folder / waiting.value.suggested_filename)
        return path
