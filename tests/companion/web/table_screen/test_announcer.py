import pytest

from companion.games.catalogue import GAMES
from companion.web.announcer import Announcer
from companion.web.illustrations import names_in
from firmware.buttons import Button
from tests.gallery import every_view
from tests.observations import sheet

OK, NO, UNDO, MENU = Button


@pytest.fixture
def table(start_app, observer):
    table, announcer = start_app(observer.camera), Announcer()
    table.said = {}

    def listen(shown):
        if speech := announcer.speech_for(shown):
            table.said[speech.number] = speech.text

    table.outputs.append(listen)
    table.press(OK)
    return table


def test_a_screen_that_comes_back_is_silent_but_each_call_is_spoken(table, observer):
    table.press(MENU, NO)
    observer.show(sheet(6, 0.1), sheet(6, 0.6))
    table.wait(2)
    table.press(MENU, NO, NO)
    table.wait(2)
    table.press(NO, NO)
    call = "Too many stamps. I count 6, and the limit is 5."
    assert table.shown.view.name == "drawing"
    assert list(table.said.values()) == ["Turn 1: 5 stamps at most. Pick a captain.", call, call]


def test_a_count_down_that_is_undone_is_spoken_afresh(table):
    table.loop.app.change_settings({"refereeing": "score"})
    table.wait(0.2)
    table.press(OK, OK, UNDO, OK)
    table.wait(2.2)
    assert list(table.said.values())[2:] == ["3", "3", "2", "1"]


def test_every_lesson_has_a_picture():
    drawn = {name for game in GAMES.values() for name in names_in(game.illustrations)}
    lessons = {view.lesson for view in every_view("en") if view.name == "lesson"}
    assert lessons - drawn == set() != lessons
