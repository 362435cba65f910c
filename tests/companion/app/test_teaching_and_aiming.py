"""Teaching the stamps and aiming the camera, from the buttons."""

from unittest.mock import Mock

import pytest

from companion.games.ink_it.teaching import advice_in_play
from firmware.buttons import Button
from firmware.camera.virtual import VirtualCamera
from tests.companion.app.watching import screen, wait_for
from tests.observations import sheet
from vision.sheets.learning import LearnError, LearnFailure
from vision.sheets.results import Ink, Stamp

OK, NO, UNDO, MENU = Button


def test_an_ink_that_has_drifted_is_mentioned_between_turns(table, observer):
    observer.advice = advice_in_play(None, (Ink.YELLOW,))
    observer.show(*(sheet(1, x=x) for x in (0.1, 0.4, 0.7)))
    for name in ("pairing", "reveal", "drifted-ink"):
        table.press(OK)
        wait_for(table, name)
    assert table.shown.view.lines[0] == "Yellow has changed"
    table.wait(1.2)
    table.press(OK)
    assert screen(table) == "teach"


@pytest.mark.parametrize(("answer", "is_kept"), [(OK, True), (NO, False)])
def test_teaching_accepts_a_replaced_ink_only_after_asking(start_app, monkeypatch, answer, is_kept):
    refusal = LearnError(LearnFailure.WRONG_INK, "")
    refusal.stamp, refusal.kit = Stamp.SQUARE, Mock()
    monkeypatch.setattr("companion.games.ink_it.teaching.learn_kit", Mock(side_effect=refusal))
    table = start_app(VirtualCamera())
    monkeypatch.setattr(table.loop.app, "keep_kit", keep := Mock())
    table.loop.app.change_settings({"keep_frames": False})
    table.pick("Options", "Teach the stamps")
    table.press(OK)
    wait_for(table, "replaced-ink")
    table.press(answer)
    assert (keep.called, screen(table)) == (is_kept, "notice" if is_kept else "failure")


def aim(table):
    table.press(MENU)
    for label in ("Options", "Aim the camera"):
        table.press(*[MENU] * table.shown.view.items.index(label), OK)
    table.wait(0.2)
    view = table.shown.view
    table.press(OK)
    assert view.name == "aim"
    return view


def test_aiming_shows_no_picture_during_a_round_of_shape_it(start_app):
    table = start_app(VirtualCamera())
    table.press(MENU, OK, MENU, OK, OK)
    assert (screen(table), bool(aim(table).figure)) == ("clear-table", True)
    table.press(NO)
    assert (screen(table), aim(table).figure) == ("moving", None)
    table.press(OK)
    wait_for(table, "guess")
    assert aim(table).lines[0] == "No picture in a round"
    table.press(MENU)
    table.press(*[MENU] * table.shown.view.items.index("Learn pieces again"), OK)
    assert table.shown.view.lines == ("You will clear the figure, and lay a new circle.",)
    table.press(OK)
    assert aim(table).figure


def test_the_camera_can_be_aimed_during_ink_it(start_app):
    table = start_app(VirtualCamera())
    table.press(OK)
    assert aim(table).figure
