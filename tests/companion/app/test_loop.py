import random
from unittest.mock import Mock

import numpy as np
import pytest

from companion.app.loop import DIM_AFTER_S, SLEEP_AFTER_S, Loop
from companion.app.workers import InlineWorker
from companion.games.catalogue import GAMES
from companion.storage.settings import load_settings
from companion.storage.storage import Storage
from firmware.buttons import Button, Press
from firmware.camera.base import CameraTrouble
from firmware.camera.virtual import VirtualCamera
from firmware.display.base import Brightness
from tests.observations import sheet
from vision.sheets.learning import LearnError, LearnFailure
from vision.sheets.results import Ink, Stamp

OK, NO, UNDO, MENU = Button


@pytest.fixture
def table(start_app, observer):
    """In the first turn of Ink It."""
    table = start_app(observer.camera)
    table.press(OK)
    table.wait(1)
    return table


def screen(table):
    return table.shown.view.name


def wait_for(table, name):
    for _ in range(25):
        if screen(table) == name:
            return
        table.wait(0.2)
    assert screen(table) == name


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


def test_a_still_table_is_read_once_and_a_moving_one_not_at_all(table, observer):
    table.wait(20)
    assert observer.looks == 1
    for _ in range(20):
        observer.show()
        table.wait(0.2)
    assert observer.looks == 1


def test_a_call_chirps_and_ignores_ok_for_a_second(table, observer):
    tunes = []
    table.loop.outputs.append(lambda shown: tunes.append(shown.tune))
    observer.show(sheet(6))
    wait_for(table, "call-over-limit")
    table.wait(0.8)
    table.press(OK)
    assert table.shown.view.headline == "6 > 5"
    assert len([tune for tune in tunes if tune]) == 1
    table.wait(0.4)
    table.press(OK)
    assert screen(table) == "drawing"


def test_a_call_that_arose_behind_the_menu_still_gets_its_second(table, observer):
    table.press(MENU)
    observer.show(sheet(6))
    table.wait(5)
    table.press(NO, OK)
    assert screen(table) == "call-over-limit"


def test_the_ok_that_ends_drawing_looks_first(table, observer):
    observer.show(sheet(6))
    table.press(OK)
    assert screen(table) == "checking"
    table.press(OK, OK)
    wait_for(table, "call-over-limit")
    assert table.shown.history.referee.game.phase == "drawing"


def test_a_failed_check_says_why_and_the_next_ok_goes_on(table, observer):
    observer.show(trouble="hand")
    table.press(OK)
    wait_for(table, "failure")
    assert table.shown.view.headline == "Hand in view"
    table.press(OK)
    assert screen(table) == "pairing"


def test_an_unsure_count_is_a_quiet_question_mark(table, observer):
    observer.show(sheet(6, sure=False, least_count=5), sheet(2, x=0.6))
    table.wait(2)
    assert table.shown.view.lines[1:] == ("Sheets 2/3", "? 2")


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
    assert load_settings(paths.settings).display == "ssd1306"


@pytest.mark.parametrize("seed", range(4))
def test_random_presses_never_break_it_and_a_restart_agrees(start_app, caplog, seed):
    rng, table = random.Random(seed), start_app()
    for _ in range(400):
        table.press(*rng.choices(list(Button), (5, 2, 1, 2)))
        table.wait(rng.choice((0, 0, 3.2)))
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []
    assert start_app().shown.history.state == table.shown.history.state


def test_a_call_that_a_slow_disk_keeps_off_the_screen_cannot_be_upheld(
    table, observer, monkeypatch
):
    waiting = []
    monkeypatch.setattr(table.loop.app._disk, "submit", waiting.append)
    observer.show(sheet(6))
    table.wait(4)
    table.press(OK)
    for job in waiting:
        job()
    table.loop.step()
    assert screen(table) == "call-over-limit"


def test_each_failed_check_says_why(table, observer):
    for _ in range(2):
        observer.show(trouble="hand")
        table.press(OK)
        wait_for(table, "failure")
        observer.show()
        wait_for(table, "drawing")


def test_two_overrules_of_one_kind_offer_to_drop_it_for_this_game(table, observer):
    def show_foul(picture):
        observer.show(sheet(2, picture=picture, wrong_inks=1))
        table.wait(2)
        return screen(table)

    for picture, then in ((1, "drawing"), (2, "drop-call")):
        assert show_foul(picture) == "call-wrong-ink"
        table.press(NO)
        assert screen(table) == then
    table.press(OK)
    assert show_foul(3) == "drawing"
    table.pick("Abandon the game")
    table.press(OK)
    assert show_foul(4) == "call-wrong-ink"


def test_the_level_of_refereeing_applies_at_once_and_undo_leaves_it(table, observer):
    observer.show(sheet(6))
    wait_for(table, "call-over-limit")
    table.press(NO)
    table.loop.app.change_settings({"refereeing": "score"})
    table.wait(0.2)
    looks = observer.looks
    table.press(UNDO, OK)
    table.wait(2)
    assert (screen(table), observer.looks) == ("pairing", looks)


def test_a_new_turn_names_its_card(table):
    table.pick("Go to another turn", "Turn 4: card 2")
    assert (table.shown.view.title, table.shown.view.lines[-1]) == ("Turn 4/5", "Card 2 on top")


def test_an_ink_that_has_drifted_is_mentioned_between_turns(table, observer):
    observer.drifted_inks = (Ink.YELLOW,)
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
    monkeypatch.setattr("companion.app.preparation.learn_kit", Mock(side_effect=refusal))
    table = start_app(VirtualCamera())
    monkeypatch.setattr(table.loop.app, "keep_kit", keep := Mock())
    table.loop.app.change_settings({"keep_frames": False})
    table.pick("Options", "Teach the stamps")
    table.press(OK)
    wait_for(table, "replaced-ink")
    table.press(answer)
    assert (keep.called, screen(table)) == (is_kept, "notice" if is_kept else "failure")


def test_a_camera_hiccup_in_set_up_does_not_give_the_camera_up(start_app, observer):
    table = start_app(observer.camera)
    observer.camera.fail(CameraTrouble.SILENT)
    table.wait(1)
    table.press(MENU, OK, MENU, OK, OK, OK, OK)
    assert (screen(table), table.shown.history.referee.stage) == ("failure", "clear-table")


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
    assert aim(table).figure


def test_the_camera_can_be_aimed_during_ink_it(start_app):
    table = start_app(VirtualCamera())
    table.press(OK)
    assert aim(table).figure
