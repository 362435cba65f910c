"""A table screen in Chromium, with a voice that only notes what it is asked to say."""

from contextlib import contextmanager

from playwright.sync_api import expect

from firmware.buttons import Button
from tests.browser import visiting

TELEVISION = {"viewport": {"width": 1920, "height": 1080}}
UPRIGHT = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
# It never finishes a sentence, so a second one that comes without `cancel` would overlap it.
_NOTING_VOICE = """
  let isSpeaking = false;
  const note = (line) => (sessionStorage.heard = (sessionStorage.heard ?? "") + line + "\\n");
  speechSynthesis.getVoices = () => [];
  speechSynthesis.cancel = () => (isSpeaking = false);
  speechSynthesis.speak = ({ text, lang }) => {
    if (isSpeaking) note("overlap");
    if (text) note(`${lang} ${text}`);
    isSpeaking = true;
  };"""
_OVERFLOWING = """[...document.querySelectorAll(".show :is(h2, p, li, figure, .hearts)")]
  .filter((part) => {
    const box = part.getBoundingClientRect();
    const room = part.closest(".middle, .show").getBoundingClientRect();
    const isOutside = box.top < room.top - 8 || box.bottom > room.bottom + 8;
    return isOutside || box.right > innerWidth || part.scrollWidth > part.clientWidth + 8;
  })
  .map((part) => part.outerHTML)"""


def link_of(table, label="Show on a screen"):
    """The path that the OLED shows for typing."""
    table.pick(label)
    table.press(Button.MENU)
    path = table.view.lines[-1]
    table.press(Button.OK)
    return path


class TableScreen:
    def __init__(self, visitor):
        self.page, self.button = visitor.page, visitor.button
        self.show = self.page.locator(".show")

    def sees(self, view, *texts, pictures=None):
        expect(self.show).to_have_attribute("data-view", view)
        for text in texts:
            expect(self.show).to_contain_text(text)
        if pictures is not None:
            expect(self.page.locator(".gallery canvas")).to_have_count(pictures)
        assert self.page.evaluate(_OVERFLOWING) == []

    def has_illustration(self):
        picture = self.page.locator(".pictures img")
        return picture.evaluate("picture => picture.decode().then(() => picture.naturalWidth > 0)")

    @property
    def heard(self):
        return self.page.evaluate("sessionStorage.heard ?? ''").splitlines()


@contextmanager
def table_screen(browser, address, voice=_NOTING_VOICE, **device):
    with visiting(browser, "about:blank", **device or TELEVISION) as visitor:
        visitor.page.add_init_script(voice)
        visitor.page.goto(address)
        yield TableScreen(visitor)
