"""How calls and checks meet the buttons."""

from firmware.buttons import Button
from tests.companion.app.watching import screen, wait_for
from tests.observations import sheet

OK, NO, UNDO, MENU = Button


def test_a_call_chirps_and_ignores_ok_for_a_second(table, observer):
    tunes = []
    table.outputs.append(lambda shown: tunes.append(shown.tune))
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


def test_a_doubtful_count_within_the_limit_is_shown_as_it_is(table, observer):
    observer.show(sheet(5, least_count=4), sheet(2, x=0.6))
    table.wait(2)
    assert table.shown.view.lines[1:] == ("Sheets 2/3", "Stamps 5 2")


def test_a_call_that_a_slow_disk_keeps_off_the_screen_cannot_be_upheld(
    table, observer, monkeypatch
):
    waiting = []
    monkeypatch.setattr(table.loop.app.disk._worker, "submit", waiting.append)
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
    table.pick("Back to start screen")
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
