from unittest.mock import Mock

from companion.games.catalogue import GAMES
from companion.storage.settings import load_settings, save_settings
from firmware.buttons import Button
from firmware.gpio import PinError
from tests.fakes.waiting import wait_until

OK, NO, UNDO, MENU = Button


def to_reveal(box, review=None):
    box.press(OK)
    if review:
        box.sees("review", review)
        box.press(OK)
    box.sees("pairing")
    box.press(OK)
    box.sees("reveal", "0")


def test_a_whole_game_with_a_call_an_overrule_an_undo_and_a_restart(box):
    box.switch_on()
    box.sees("start", "Ink It!", "4 players, no decoy")
    box.press(MENU, UNDO, OK, OK)
    box.sees("teach")
    box.lay("ink-stamps")
    box.press(OK)
    box.sees("notice", "Stamps learnt")
    box.press(OK, OK)
    box.sees("drawing", "Turn 1/5", "5", "Pick a captain", lives=4)

    box.lay("ink-turn-1")
    box.sees("call-over-limit", "6 > 5")
    box.rule(OK)
    box.sees("drawing", "Redo: 5 at most", lives=4)
    box.lay("ink-turn-1-redone")
    box.sees("drawing", "Sheets 3/3", "Stamps 3 5 4")
    to_reveal(box)
    box.press(NO, NO, NO)
    box.sees("reveal", "3", lives=1)
    box.press(UNDO)
    box.sees("reveal", "2", lives=2)
    box.press(OK)

    box.sees("drawing", "Turn 2/5", "4", "Next captain", "Card 4 on top")
    to_reveal(box, "Checked 0 of 3")  # with last turn's five stamps in view, and never called
    box.press(OK)

    box.sees("drawing", "Turn 3/5")
    box.lay("ink-turn-3")
    box.sees("call-over-limit", "4 > 3")
    box.press(NO)
    box.sees("drawing", "Turn 3/5", "Stamps 2 3 4")
    box.restart()
    box.sees("resume")
    box.press(OK)
    box.sees("drawing", "Turn 3/5", "Stamps 2 3 4", lives=2)
    to_reveal(box)
    box.press(OK)

    for turn, counts in ((4, "Stamps 2 2 2"), (5, "Stamps 1 1 1")):
        box.sees("drawing", f"Turn {turn}/5")
        box.lay(f"ink-turn-{turn}")
        box.sees("drawing", f"Turn {turn}/5", counts)
        to_reveal(box)
        box.press(OK)
    box.sees("end", "You won!", "2 errors")
    box.press(OK)
    box.sees("start", "4 players, 2 decoys")


def test_the_first_start_in_french(box, paths):
    save_settings(paths.settings, {"first_start_done": False}, GAMES)
    box.switch_on()
    box.sees("language")
    box.press(MENU, OK)
    box.sees("self-test", "Caméra trouvée")
    box.press(OK)
    for button in Button:
        box.press(button)
        box.sees("buttons", button.name)
    box.press(OK)
    box.sees("aim")
    box.press(OK, OK)
    box.sees("teach")
    box.lay("ink-turn-2")
    box.press(OK)
    box.sees("failure")
    assert not paths.kit.exists()
    box.lay("ink-stamps")
    box.press(OK)
    box.sees("notice", "Tampons appris")
    box.press(OK)
    box.sees("which-game", "Bonjour\N{NO-BREAK SPACE}! Quel jeu\N{NO-BREAK SPACE}?")
    assert paths.kit.exists()
    assert load_settings(paths.settings, GAMES).first_start_done


def test_with_no_kit_it_counts_and_then_offers_to_keep_the_stamps(box, paths):
    box.switch_on()
    box.press(OK)
    box.waits_for_a_reading()

    def counts():
        return sorted(sheet.count for sheet in box.loop.shown.history.referee.in_view)

    for photo, expected in (("stamps", [4]), ("turn-2", [2, 3, 4]), ("turn-1-redone", [3, 4, 5])):
        box.lay(f"ink-{photo}")
        wait_until(lambda expected=expected: counts() == expected, 60)
    to_reveal(box)
    box.press(OK)
    box.sees("keep-stamps")
    box.rule(OK)
    box.sees("drawing", "Turn 2/5")
    assert paths.kit.exists()


def test_buttons_that_cannot_be_opened_are_named_on_the_screen(box, monkeypatch):
    monkeypatch.setattr("companion.app.wiring.GpioButtons", Mock(side_effect=PinError("busy")))
    box.switch_on()
    box.sees("notice", "No buttons")


def test_the_game_goes_on_while_the_display_is_unplugged(box):
    box.switch_on()
    box.sees("start")
    box.panel.unplug()
    box.press(OK)
    box.panel.plug()
    box.sees("drawing", "Turn 1/5")
