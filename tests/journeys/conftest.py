"""The appliance as `umpi run` builds it, between mock pins, photo files and a fake I2C bus."""

import threading
import time
from contextlib import ExitStack

import pytest

from companion.cli.run import build_appliance
from companion.examples import example_bytes
from companion.games.catalogue import GAMES
from companion.storage.files import write_whole
from companion.storage.settings import save_settings
from companion.storage.storage import Storage
from companion.ui.controls.dialogs import GRACE_S
from companion.ui.oled import drawing as oled
from companion.web.appliance import PhonePage
from tests.fakes.gpio import mock_board
from tests.fakes.i2c import fake_panel
from tests.fakes.waiting import wait_until

PATIENCE_S = 60


class Box:
    def __init__(self, paths, panel, monkeypatch):
        self.paths, self.panel, self._monkeypatch = paths, panel, monkeypatch
        self._running = ExitStack()
        self._photos = paths.folder / "photos"
        self._photos.mkdir()
        self.lay("shape-empty")
        save_settings(paths.settings, {"camera": "./photos"}, GAMES)

    def switch_on(self):
        self.board = self._running.enter_context(mock_board())
        self._monkeypatch.setattr(
            "companion.cli.run.make_pin_factory", lambda _: self.board.factory
        )
        self.appliance = build_appliance(Storage(self.paths, GAMES), PhonePage(), self._running)
        self.loop = self.appliance.loop
        thread = threading.Thread(target=self.appliance.run)
        thread.start()
        self._running.callback(thread.join)
        self._running.callback(self.appliance.stop)

    def switch_off(self):
        self._running.close()

    def restart(self):
        self.switch_off()
        self.switch_on()

    def lay(self, photo):
        write_whole(self._photos / "table.jpg", example_bytes(photo))

    def press(self, *buttons):
        for button in buttons:
            self.board.press(button)

    def rule(self, button):
        """Reads the call first, as a player must."""
        time.sleep(GRACE_S)
        self.press(button)

    def waits_for_a_reading(self):
        wait_until(lambda: self.loop.shown.evidence, PATIENCE_S)

    def sees(self, name, *words, lives=None):
        """Waits until the pixels on the bus are those of that screen, with those words."""
        deadline, view = time.monotonic() + PATIENCE_S, None
        while time.monotonic() < deadline:
            if shown := self.loop.shown:
                view = shown.view
                text = {view.title, view.numeral, view.headline, *view.lines}
                has_lives = lives is None or (view.lives and view.lives.left == lives)
                is_right = view.name == name and text.issuperset(words) and has_lives
                if is_right and self.panel.shows(oled.draw(view)):
                    return
            time.sleep(0.02)
        pytest.fail(f"expected {name} {words}, but the screen is {view}")


@pytest.fixture
def box(paths, monkeypatch):
    monkeypatch.setattr("companion.ui.controls.dialogs.COUNTDOWN_S", 0.2)
    monkeypatch.setattr("companion.ui.controls.dialogs.CHECK_TIMEOUT_S", PATIENCE_S)
    monkeypatch.setattr("companion.app.press_guard.GUARD_S", 0)  # these players never hesitate
    with fake_panel("ssd1309") as panel:
        box = Box(paths, panel, monkeypatch)
        yield box
        box.switch_off()
