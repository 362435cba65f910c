from contextlib import closing

import pytest

from firmware.buzzer import Beep, GpioBuzzer
from firmware.gpio import PinError, PinFactory, make_pin_factory
from tests.fakes.gpio import mock_board, stub_pin_library
from tests.fakes.waiting import wait_until


@pytest.fixture
def board():
    with mock_board() as board:
        yield board


def test_a_tune_plays_its_notes_and_rests_and_ends_in_silence(board):
    pin, pitches = board.pin("buzzer"), []
    with closing(GpioBuzzer(12, board.factory)) as buzzer:
        pin._set_frequency = pitches.append
        buzzer.play([Beep(2093, 0.01), Beep(0, 0.01), Beep(3136, 0.01)])
        wait_until(lambda: len(pin.states) == 5)
        assert [change.state for change in pin.states] == [0, 0.5, 0, 0.5, 0]
        assert [pitch for pitch in pitches if pitch] == [2093, 3136]


def test_a_new_tune_cuts_off_the_last_and_closing_silences_it(board):
    pin = board.pin("buzzer")
    with closing(GpioBuzzer(12, board.factory)) as buzzer:
        buzzer.play([Beep(440, 600)])
        wait_until(lambda: (pin.frequency, pin.state) == (440, 0.5))
        buzzer.play([Beep(880, 600)])
        wait_until(lambda: pin.frequency == 880)
    assert pin.state == 0


@pytest.mark.parametrize("kind", PinFactory)
def test_the_real_factories_make_a_square_wave_and_leave_a_silent_pin_low_and_idle(kind):
    with stub_pin_library(kind) as wires, closing(make_pin_factory(kind)) as factory:
        with closing(GpioBuzzer(12, factory)) as buzzer:
            buzzer.play([Beep(2093, 600)])
            wait_until(lambda: wires.tones.get(12) == (2093, 50))
            buzzer.play([])
            wait_until(lambda: not wires.tones and wires.level(12) == 0)
        assert not wires.tones


def test_an_impossible_pin_is_named(board):
    with pytest.raises(PinError, match=r"GPIO 99 \(buzzer\)"):
        GpioBuzzer(99, board.factory)
