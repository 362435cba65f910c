import random
import time
from contextlib import closing

import pytest

from firmware.buttons import LOOK_S, Button, Contact, GpioButtons, Press
from firmware.gpio import PinError, PinFactory, make_pin_factory
from firmware.pins import Pins
from tests.fakes.clock import FakeClock
from tests.fakes.gpio import mock_board, stub_pin_library
from tests.fakes.waiting import wait_until

OK, NO, UNDO, MENU = Button


def presses_from(button, edges_ms, down=False):
    """Toggle a contact at each time, looking at it every millisecond. Returns (when, held)."""
    contact = Contact(button, down)
    presses = []
    for now_ms in range(max(edges_ms, default=0) + 4000):
        down ^= now_ms in edges_ms
        if press := contact.observe(down, now_ms / 1000):
            presses.append((round(now_ms, -1), press.held))
    return presses


@pytest.mark.parametrize(
    ("button", "edges_ms", "expected"),
    [
        (OK, [100, 200], [(100, False)]),
        (OK, [100, 102, 103, 200, 204, 207], [(100, False)]),
        (OK, [100], [(100, False)]),
        (NO, [100, 160, 220, 280], [(100, False), (220, False)]),
        (UNDO, [100, 1000, 1010, 5000], [(100, False)]),
        (MENU, [100, 200], [(240, False)]),
        (MENU, [100, 102, 103, 190, 194, 200], [(240, False)]),
        (MENU, [100, 3000], [(3040, False)]),
        (MENU, [100, 9000], [(3100, True)]),
        (MENU, [100, 1500, 1510], [(3100, True)]),
        (MENU, [100, 2000, 2500, 4500], [(2040, False), (4540, False)]),
    ],
)
def test_one_action_a_press(button, edges_ms, expected):
    assert presses_from(button, edges_ms) == expected


@pytest.mark.parametrize("button", Button)
def test_a_button_stuck_from_the_start_does_nothing_until_it_is_freed(button):
    assert presses_from(button, [], down=True) == []
    assert len(presses_from(button, [5000, 6000, 6100], down=True)) == 1


@pytest.mark.parametrize("button", [OK, MENU])
def test_random_chatter_never_adds_or_loses_a_press(button):
    chance = random.Random(7)
    edges_ms, now_ms = set(), 0
    for _ in range(2 * 60):
        now_ms += chance.randint(80, 300)
        edges_ms.update(chance.sample(range(now_ms, now_ms + 20), chance.choice([1, 3, 7])))
    assert len(presses_from(button, edges_ms)) == 60


@pytest.fixture
def board():
    with mock_board() as board:
        yield board


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def presses(board, clock):
    presses = []
    with closing(GpioButtons(Pins(), board.factory, presses.append, clock)):
        yield presses


def test_each_pin_is_its_button(board):
    presses = []
    with closing(GpioButtons(Pins(), board.factory, presses.append)):
        for button in (OK, OK, NO, UNDO, MENU):
            board.press(button)
        wait_until(lambda: len(presses) == 5)
    assert presses == [Press(OK), Press(OK), Press(NO), Press(UNDO), Press(MENU)]


def test_a_bouncing_pin_is_one_press(board, presses):
    for _ in range(5):
        board.pin(OK).drive_low()
        board.pin(OK).drive_high()
    assert presses == [Press(OK)]


def test_holding_menu_is_one_hold_and_no_press(board, clock, presses):
    board.pin(MENU).drive_low()
    clock.advance(3)
    wait_until(lambda: presses)
    board.pin(MENU).drive_high()
    clock.advance(1)
    board.pin(OK).drive_low()
    time.sleep(3 * LOOK_S)
    assert presses == [Press(MENU, held=True), Press(OK)]


def test_a_press_whose_edge_is_lost_still_counts(board, presses):
    board.pin(NO).edges = "none"
    board.pin(NO).drive_low()
    assert wait_until(lambda: presses) == [Press(NO)]


def test_a_lost_release_never_becomes_a_power_off(board, clock, presses):
    board.pin(MENU).edges = "falling"
    board.pin(MENU).drive_low()
    board.pin(MENU).drive_high()
    wait_until(lambda: clock.advance(5) or presses)
    assert presses == [Press(MENU)]


def test_a_stuck_button_leaves_the_others_alive(board):
    presses = []
    board.pin(NO).drive_high = board.pin(NO).drive_low  # shorted: the pull-up cannot lift it
    with closing(GpioButtons(Pins(), board.factory, presses.append)) as buttons:
        board.press(OK)
        assert buttons.down() == [NO]
    assert presses == [Press(OK)]


def test_the_buttons_outlive_a_handler_that_raises(board, caplog):
    presses = []

    def handle(press):
        presses.append(press.button)
        raise RuntimeError("a fault in the handler")

    with closing(GpioButtons(Pins(), board.factory, handle)):
        for count, button in enumerate((MENU, OK, MENU), start=1):
            board.press(button)
            wait_until(lambda count=count: len(presses) == count)
    assert presses == [MENU, OK, MENU]
    assert "a fault in the handler" in caplog.text


@pytest.mark.parametrize("pins", [Pins(menu=17), Pins(menu=99)])
def test_an_impossible_pin_is_named_and_the_others_are_given_back(board, pins):
    with pytest.raises(PinError, match=rf"GPIO {pins.menu} \(MENU\)"):
        GpioButtons(pins, board.factory, print)
    GpioButtons(Pins(), board.factory, print).close()


@pytest.mark.parametrize("kind", PinFactory)
def test_the_real_factories_pull_up_debounce_and_report(kind):
    presses = []
    with stub_pin_library(kind) as wires, closing(make_pin_factory(kind)) as factory:
        assert type(factory).__module__ == f"gpiozero.pins.{kind}"
        with closing(GpioButtons(Pins(), factory, presses.append)):
            assert wires.pulled_up == {17, 27, 22, 23}
            assert wires.bounce_s == dict.fromkeys(wires.pulled_up, 0.02)
            wires.drive(22, 0)
        assert wires.callbacks == {}
    assert presses == [Press(UNDO)]


@pytest.mark.parametrize("kind", PinFactory)
def test_a_pin_held_by_another_program_is_named(kind):
    with stub_pin_library(kind) as wires, closing(make_pin_factory(kind)) as factory:
        wires.busy.add(27)
        with pytest.raises(PinError, match=r"GPIO 27 \(NO\).*busy"):
            GpioButtons(Pins(), factory, print)


def test_rpi_gpio_without_edge_detection_is_named():
    with stub_pin_library("rpigpio") as wires:
        wires.detects_edges = False
        with pytest.raises(PinError, match="edge detection"):
            GpioButtons(Pins(), make_pin_factory(PinFactory.RPIGPIO), print)
