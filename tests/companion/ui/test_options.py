"""What a guest cannot spoil: the owner's options, and the display's driver."""

import pytest

from companion.games.catalogue import GAMES
from companion.storage.settings import SettingError, Settings, load_settings, save_settings
from companion.ui.controls.lock import FREE_TRIES, GIVE_UP_S, WAIT_S
from companion.ui.controls.preparation import ScreenStep
from firmware.buttons import Button

OK, NO, UNDO, MENU = Button
CODE = (MENU, OK, NO, NO, UNDO)


@pytest.fixture
def locked(start_app, paths):
    save_settings(paths.settings, {"lock_code": 41223}, GAMES)
    return start_app()


def test_the_lock_outlasts_a_restart_and_its_code_removes_it(start_app, paths):
    table = start_app()
    table.pick("Options", "Lock the options")
    table.press(*CODE, *CODE)
    assert load_settings(paths.settings, GAMES).lock_code == 41223
    table = start_app()
    table.pick("Options")
    assert table.shown.view.items == ("English", "Unlock")
    table.press(MENU, OK, *CODE)
    table.press(*[MENU] * table.shown.view.items.index("Remove the lock"), OK)
    start_again = start_app()
    start_again.pick("Options")
    assert "Screen test" in start_again.shown.view.items


def test_a_code_that_is_not_repeated_locks_nothing(start_app, paths):
    table = start_app()
    table.pick("Options", "Lock the options")
    table.press(*CODE, *[OK] * 5)
    assert (table.shown.view.headline, load_settings(paths.settings, GAMES).lock_code) == (
        "Not locked",
        0,
    )


def test_guessing_is_slowed(locked):
    for _ in range(FREE_TRIES):
        locked.pick("Options", "Unlock")
        locked.press(*[OK] * 5)
        assert locked.shown.view.headline == "Wrong code"
        locked.press(OK)
    locked.pick("Options", "Unlock")
    assert locked.shown.view.headline == "Too many tries"
    locked.press(OK)
    locked.now += WAIT_S
    locked.pick("Options", "Unlock")
    locked.press(*CODE)
    assert "Screen test" in locked.shown.view.items


def test_waiting_leaves_the_code_screen(locked):
    locked.pick("Options", "Unlock")
    locked.wait(GIVE_UP_S + 1)
    assert locked.shown.view.name == "start"


@pytest.mark.parametrize("code", [1234, 12345, -1, "11111"])
def test_a_code_that_the_buttons_cannot_make_is_refused(code):
    with pytest.raises(SettingError, match="lock_code"):
        Settings().changed({"lock_code": code})


@pytest.mark.parametrize("way_out", [[NO], [UNDO], []], ids=["no", "undo", "waiting"])
def test_a_display_driver_that_is_not_confirmed_goes_back(start_app, paths, way_out):
    table = start_app()
    table.pick("Options", "Screen test")
    table.press(MENU)
    assert table.shown.settings.display == "ssd1306"
    assert load_settings(paths.settings, GAMES).display == "ssd1309"
    table.press(*way_out)
    table.wait(0 if way_out else ScreenStep.TRIAL_S + 1)
    assert table.shown.settings.display == load_settings(paths.settings, GAMES).display == "ssd1309"
