"""When the table is read, and what happens when it cannot be."""

import numpy as np
import pytest

from firmware.buttons import Button
from firmware.camera.base import CameraTrouble
from tests.companion.app.watching import screen, wait_for
from tests.observations import sheet

OK, NO, UNDO, MENU = Button


def test_a_still_table_is_read_once_and_a_moving_one_not_at_all(table, observer):
    table.wait(20)
    assert observer.looks == 1
    for _ in range(20):
        observer.show()
        table.wait(0.2)
    assert observer.looks == 1


def test_a_reading_begun_before_an_undo_is_dropped(table, observer):
    def undo_meanwhile():
        observer.while_looking = lambda: None
        table.press(UNDO)

    for name in ("review", "pairing"):
        table.press(OK)
        wait_for(table, name)
    table.wait(1)
    observer.show(sheet(3))
    observer.while_looking, looks = undo_meanwhile, observer.looks
    while observer.looks == looks:
        table.wait(0.2)
    assert (screen(table), table.shown.history.referee.in_play) == ("review", [])


@pytest.mark.parametrize("fault", ["raises", "runs long"])
def test_a_bad_reading_is_dropped_and_the_game_is_not(table, observer, fault):
    def misbehave():
        observer.while_looking = lambda: None
        if fault == "raises":
            raise ZeroDivisionError
        table.now += 30

    observer.while_looking = misbehave
    observer.show(sheet(6))
    while observer.while_looking is misbehave:
        table.wait(0.2)
    assert table.shown.view.lines[-1] == ("Cannot read" if fault == "raises" else "Too slow")
    wait_for(table, "call-over-limit")


@pytest.mark.parametrize(
    ("trouble", "named"),
    [
        (CameraTrouble.ABSENT, "No camera"),
        (CameraTrouble.BUSY, "Camera busy"),
        (CameraTrouble.SILENT, "Camera silent"),
        (CameraTrouble.DRIVER, "Camera driver"),
    ],
)
def test_a_dead_camera_is_named_play_goes_on_and_it_returns(table, observer, trouble, named):
    observer.camera.fail(trouble)
    table.wait(0.4)
    assert table.shown.view.lines[-1] == named
    table.press(OK, OK)
    table.wait(3.2)
    table.press(OK)
    assert table.shown.view.numeral == "4"
    observer.camera.recover()
    observer.show(sheet(7))
    wait_for(table, "call-over-limit")


def test_darkness_has_the_camera_meter_again(table, observer):
    observer.show(trouble="dark")
    table.wait(25)
    assert (table.shown.view.lines[-1], observer.camera.meterings) == ("Too dark", 2)


def test_a_phone_photo_stands_in_for_the_camera(start_app, observer):
    table = start_app(None)
    picture = np.zeros((8, 8, 3), np.uint8)
    too_early = table.loop.read_upload(picture)
    table.press(OK)
    observer.show(sheet(6))
    table.loop.read_upload(picture)
    table.wait(0.2)
    assert (too_early.result(0), screen(table)) == (None, "call-over-limit")


def test_a_camera_hiccup_in_set_up_does_not_give_the_camera_up(start_app, observer):
    table = start_app(observer.camera)
    observer.camera.fail(CameraTrouble.SILENT)
    table.wait(1)
    table.press(MENU, OK, MENU, OK, OK, OK, OK)
    assert (screen(table), table.shown.history.referee.stage) == ("failure", "clear-table")
