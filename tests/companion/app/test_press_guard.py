import pytest

from firmware.buttons import Button, Press

OK, NO, UNDO, MENU = Button


def by_hand(table, *buttons, apart_s):
    for button in buttons:
        table.now += apart_s
        table.loop.press(Press(button), by_hand=True)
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


def test_two_nos_together_cost_one_life_and_a_dropped_one_does_not_delay_the_next(table):
    table.press(OK, OK)
    table.wait(4)
    assert by_hand(table, NO, NO, apart_s=0.4).numeral == "1"
    assert by_hand(table, NO, apart_s=0.4).numeral == "2"


def test_a_press_made_as_the_screen_changes_by_itself_is_dropped(table):
    table.press(OK, OK)
    table.wait(3.2)
    assert by_hand(table, OK, apart_s=0.1).name == "reveal"


def test_a_slip_can_be_undone_at_once_but_a_double_undo_is_one(table):
    assert by_hand(table, OK, UNDO, UNDO, apart_s=0.2).name == "drawing"


def test_menus_stay_quick(table):
    assert by_hand(table, MENU, OK, MENU, MENU, UNDO, MENU, OK, apart_s=0.05).title == "Turn 3/5"
