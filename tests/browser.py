"""The system's Chromium, and a visitor who uses the page as a person would."""

import os
import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from companion.ui.controls.dialogs import GRACE_S
from tests.served import LOOPBACK

PATIENCE_MS = 90_000
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
# Whatever can be touched and is under 44 px either way. A switch is touched by its whole label.
_SMALL_TARGETS = """[...document.querySelectorAll("a, button, select, input, textarea")]
  .map((control) => (control.type === "checkbox" ? control.closest("label") : control))
  .filter((target) => target.offsetWidth && Math.min(target.offsetWidth, target.offsetHeight) < 44)
  .map((target) => target.outerHTML)"""


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("No chromium on PATH. On Debian: apt install chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path) as opened,
    ):
        yield opened


@contextmanager
def visiting(browser, address, locale="en-GB", **device):
    """Fails on a script's error, a breach of the security policy, or a call to another host."""
    with browser.new_context(locale=locale, reduced_motion="reduce", **device) as context:
        context.set_default_timeout(PATIENCE_MS)
        page, faults = context.new_page(), []

        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: f"//{LOOPBACK}:" in sent.url or faults.append(sent.url))
        page.goto(address)
        yield Visitor(page)
        assert faults == []


class Visitor:
    def __init__(self, page):
        self.page = page
        self.play_tab = page.locator(".play")
        self.words = page.locator(".screen")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def play(self, label):
        """On the virtual table, without the lessons."""
        self.button(label).click()
        self.button(re.compile("We know the rules|Nous connaissons les règles")).click()

    def sees(self, view, *texts):
        expect(self.play_tab).to_have_attribute("data-view", view)
        for text in texts:
            expect(self.words).to_contain_text(text)

    def press(self, name, then=None):
        screen = self.play_tab.get_attribute("data-screen")
        self.page.locator(f"[data-button={name}]").click()
        expect(self.play_tab).not_to_have_attribute("data-screen", screen)
        if then:
            self.sees(then)

    def uphold(self, then):
        self.page.wait_for_timeout(1000 * GRACE_S)  # a sooner OK is ignored, on purpose
        self.press("ok", then)

    def sees_picture(self, selector):
        picture = self.page.locator(selector)
        expect(picture).to_be_visible()
        expect(picture).not_to_have_js_property("naturalWidth", 0)

    @contextmanager
    def asked(self, words, agrees=True):
        """What is done inside must raise that question."""
        questions = []

        def answer(dialog):
            questions.append(dialog.message)
            (dialog.accept if agrees else dialog.dismiss)()

        self.page.once("dialog", answer)
        yield
        assert [words in question for question in questions] == [True]

    def small_targets(self):
        return self.page.evaluate(_SMALL_TARGETS)

    def fits_its_window(self):
        widths = "[...document.querySelectorAll('html, main')].map((part) => part.scrollWidth)"
        return max(self.page.evaluate(widths)) <= self.page.viewport_size["width"]
