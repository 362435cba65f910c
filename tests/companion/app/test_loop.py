"""The loop itself: the disk, presses, undo and rest."""

import random

import pytest

from companion.app.loop import DIM_AFTER_S, SLEEP_AFTER_S, Loop
from companion.app.workers import InlineWorker
from companion.games.catalogue import GAMES
from companion.storage.settings import load_settings
from companion.storage.storage import Storage
from firmware.buttons import Button, Press
from firmware.display.base import Brightness
from tests.companion.app.watching import screen

OK, NO, UNDO, MENU = Button


def test_the_screen_waits_for_the_disk_and_the_next_press_does_not(paths):
    class SlowDisk(list):
        submit = list.append

    storage, disk = Storage(paths, GAMES), SlowDisk()
    loop = Loop(storage, None, disk=disk, vision=InlineWorker(), clock=lambda: 0, power_off=None)
    loop.step()
    presses = [loop.press(Press(OK)) for _ in range(2)]
    loop.step()
    assert all(press.result(0) for press in presses)
    assert loop.shown.view.name == "start"
    for job in disk:
        job()
    loop.step()
    assert loop.shown.view.name == "pairing"
    assert storage.journal.last_history(GAMES).referee.game.phase == "pairing"
    storage.journal.close()


def test_a_press_on_an_outdated_screen_is_refused(table):
    serial = table.shown.serial
    presses = [table.loop.press(Press(MENU), serial) for _ in range(2)]
    table.loop.step()
    assert [press.result(0) for press in presses] == [True, False]


def test_the_idle_screen_dims_then_sleeps_and_the_waking_press_does_nothing_else(start_app):
    table = start_app()
    for idle_s, brightness in ((DIM_AFTER_S, Brightness.DIM), (SLEEP_AFTER_S, Brightness.OFF)):
        table.now = idle_s
        table.loop.step()
        assert table.shown.brightness is brightness
    table.press(OK)
    assert (table.shown.brightness, screen(table)) == (Brightness.FULL, "which-game")


def test_holding_menu_says_goodbye_then_powers_off(table):
    table.loop.press(Press(MENU, held=True))
    table.loop.step()
    assert (screen(table), table.is_powered) == ("goodbye", True)
    table.wait(1)
    assert not table.is_powered


def test_undo_goes_back_through_a_new_game_into_the_last(start_app):
    table = start_app()
    table.press(OK, OK, MENU, UNDO, OK, OK)
    assert screen(table) == "drawing"
    table.press(UNDO)
    assert screen(table) == "start"
    table = start_app()
    table.press(UNDO)
    assert screen(table) == "pairing"


def test_declining_to_resume_can_be_undone(start_app):
    start_app().press(OK, OK)
    table = start_app()
    assert screen(table) == "resume"
    table.press(NO, NO)  # the second closes the greeting
    assert screen(table) == "start"
    table.press(UNDO)
    assert screen(table) == "pairing"


def test_the_start_screen_keeps_its_choices_over_a_restart(start_app):
    start_app().press(MENU, MENU, OK, MENU, MENU, OK)
    assert start_app().shown.view.lines == ("6 players, no decoy",)


def test_the_display_driver_can_be_chosen_blind(start_app, paths):
    table = start_app()
    table.press(MENU, UNDO, OK, UNDO, OK, MENU)
    assert len([note for note in table.shown.tune if note.hertz]) == 2
    table.press(OK)
    assert load_settings(paths.settings, GAMES).display == "ssd1306"


@pytest.mark.parametrize("seed", range(4))
def test_random_presses_never_break_it_and_a_restart_agrees(start_app, caplog, seed):
    rng, table = random.Random(seed), start_app()
    for _ in range(400):
        table.press(*rng.choices(list(Button), (5, 2, 1, 2)))
        table.wait(rng.choice((0, 0, 3.2)))
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []
    assert start_app().shown.history.state == table.shown.history.state
