from random import Random

import pytest

from companion.ui.access import BOX, Role, Viewer
from firmware.buttons import Button, Press

OK, NO, UNDO, MENU = Button
ONE, ANOTHER = Viewer(Role.PHONE, "one"), Viewer(Role.PHONE, "another")


def by_hand(table, *buttons, apart_s, viewer=BOX):
    for button in buttons:
        table.now += apart_s
        table.loop.press(Press(button), by_hand=True, viewer=viewer)
        table.loop.step()
    return table.shown.view


@pytest.fixture
def table(start_app):
    """In the first turn of Ink It, with no camera."""
    table = start_app()
    table.press(OK)
    table.wait(1)
    return table


@pytest.mark.parametrize(
    ("apart_s", "screen"), [(0.1, "pairing"), (0.5, "pairing"), (0.7, "countdown")]
)
def test_a_double_ok_skips_no_phase(table, apart_s, screen):
    assert by_hand(table, OK, OK, apart_s=apart_s).name == screen


@pytest.mark.parametrize(("second", "errors"), [(ONE, "2"), (ANOTHER, "1")])
def test_two_nos_are_two_errors_from_one_player_and_one_from_two_phones(table, second, errors):
    table.press(OK, OK)
    table.wait(4)
    by_hand(table, NO, apart_s=0.4, viewer=ONE)
    assert by_hand(table, NO, apart_s=0.4, viewer=second).numeral == errors


def test_a_phones_second_no_counts_even_if_its_screen_has_not_caught_up(table):
    table.press(OK, OK)
    table.wait(4)
    serial = table.shown.serial
    for viewer in (ONE, ONE, ANOTHER):
        table.loop.press(Press(NO), serial, True, viewer)
        table.loop.step()
    assert table.shown.view.numeral == "2"


def test_game_over_is_not_dismissed_by_the_no_after_the_last_life(table):
    for errors in (3, 0):
        table.press(OK, OK)
        table.wait(4)
        table.press(*[NO] * errors, *[OK] * bool(errors))
    assert by_hand(table, NO, NO, apart_s=0.3).headline == "Game over"


def test_a_double_tap_on_a_menus_line_is_one_answer(start_app):
    table = start_app()
    table.press(NO)
    table.wait(1)
    for _ in range(2):
        table.loop.pick(0, table.shown.serial, ONE)
        table.loop.step()
        table.now += 0.3
    assert table.shown.view.name == "how-many"


@pytest.mark.parametrize("seed", range(4))
def test_doubling_every_press_of_whole_games_changes_only_the_declared_repeats(start_app, seed):
    rng, table, ends = Random(seed), start_app(), 0
    for _ in range(300):
        (button,) = rng.choices(list(Button), (12, 2, 1, 1))
        view = by_hand(table, button, apart_s=4)
        before = table.shown.history, view
        if button not in view.repeats:
            after = by_hand(table, button, apart_s=rng.uniform(0.05, 0.5))
            assert (table.shown.history, after) == before
        table.wait(3.2 * (view.name == "countdown"))
        ends += view.name == "end"
    assert ends


def test_a_press_made_as_the_screen_changes_by_itself_is_dropped(table):
    table.press(OK, OK)
    table.wait(3.2)
    assert by_hand(table, OK, apart_s=0.1).name == "reveal"


def test_a_slip_can_be_undone_at_once_but_a_double_undo_is_one(table):
    assert by_hand(table, OK, UNDO, UNDO, apart_s=0.2).name == "drawing"


def test_menus_stay_quick(table):
    assert by_hand(table, MENU, OK, MENU, MENU, UNDO, MENU, OK, apart_s=0.05).title == "Turn 3/5"
