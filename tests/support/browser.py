"""`wisdom-ledger demo` in Chromium."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)


class Demo:
    def __init__(self, page, site):
        self.page, self.site = page, site
        self.channel = page.locator("#channel-message-list")

    def become(self, viewer):
        self.page.locator("#viewer-picker").select_option(label=viewer)
        self.page.wait_for_timeout(500)

    def run(self, command, /, **options):
        page = self.page
        page.locator("#channel-composer-input").fill(f"/{command}")
        page.locator(".command-popup").get_by_text(f"/{command}", exact=True).click()
        for name, value in options.items():
            pill = page.locator(f'.command-pill[data-option="{name}"]')
            if not pill.count():
                if not (offer := page.locator(f'.command-suggestion[data-value="{name}"]')).count():
                    page.locator(".command-ghost").click()
                offer.click()
            if name == "file":
                pill.locator("input[type=file]").set_input_files(value)
            elif name in ("channel", "kind", "verdict", "sort", "status"):
                pill.locator("input").fill(value)
                page.locator(".command-suggestion", has_text=value).first.click()
            else:
                pill.locator("input").fill(str(value))
                page.wait_for_timeout(400)  # Autocomplete has to settle before the next action.
        page.locator("#send-message").click()
        expect(page.locator("#channel-composer-input")).to_be_visible(timeout=20_000)

    def paste(self, line):
        self.page.locator("#channel-composer-input").fill(line)
        self._send()

    def type(self, line):
        self.page.locator("#channel-composer-input").press_sequentially(line)
        self._send()

    def _send(self):
        expect(self.page.locator("#send-message")).to_be_enabled(timeout=20_000)
        self.page.keyboard.press("Enter")
        expect(self.page.locator("#channel-composer-input")).to_have_value("", timeout=20_000)

    def has_in_view(self, text):
        expect(self.channel.get_by_text(text).last).to_be_in_viewport(timeout=20_000)

    def press(self, label):
        self.channel.get_by_role("button", name=label, exact=True).last.click()

    def answer(self, text):
        form = self.page.locator("#modal-root")
        form.get_by_role("textbox").first.fill(text)
        form.get_by_role("button", name="Submit").click()

    def shows(self, text):
        expect(self.channel).to_contain_text(text, timeout=20_000)


@contextmanager
def open_demo(width=1280, height=800):
    command = [sys.executable, "-m", "bot", "demo", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().split()[1]
            site = [process.stdout.readline() for _ in range(2)][-1].split()[-1]
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=CHROMIUM)
                page = browser.new_page(viewport={"width": width, "height": height})
                page.goto(url)
                yield Demo(page, site)
        finally:
            process.terminate()
    assert process.returncode == 0
