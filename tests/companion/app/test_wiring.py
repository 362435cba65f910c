from contextlib import closing
from unittest.mock import Mock

import pytest

from companion.app.wiring import Wiring
from companion.ui import sounds
from firmware.gpio import MOST_CHIPS, PinFactory, make_pin_factory
from firmware.pins import Pins
from tests.fakes.gpio import PI_5_CHIPS, stub_pin_library
from tests.fakes.waiting import wait_until


@pytest.mark.parametrize("fault", ["a pin is busy", "the chip does not open"])
def test_buttons_that_cannot_be_had_at_first_come_by_themselves(
    start_app, monkeypatch, caplog, fault
):
    monkeypatch.setattr("companion.app.wiring.RETRY_S", 0.01)
    table, pins = start_app(), Pins()

    def sees(name):
        wait_until(lambda: table.loop.step() or table.shown.view.name == name)

    with stub_pin_library("lgpio") as wires:
        wires.busy = {pins.undo} if fault == "a pin is busy" else set()
        wires.chips = PI_5_CHIPS if wires.busy else {}
        wires.gpiochip_open = Mock(wraps=wires.gpiochip_open)
        wires.gpio_claim_input = Mock(wraps=wires.gpio_claim_input)
        attempts = wires.gpio_claim_input if wires.busy else wires.gpiochip_open
        with closing(Wiring(pins, lambda: make_pin_factory(PinFactory.LGPIO))) as wiring:
            table.outputs.append(wiring.sound)
            wiring.connect(table.loop)
            sees("notice")
            assert table.shown.view.headline == "No buttons"
            wait_until(lambda: attempts.call_count > (30 if wires.busy else 5 * MOST_CHIPS))
            wires.busy, wires.chips = set(), PI_5_CHIPS
            sees("start")
            table.now += 1  # the players read the screen first
            table.loop.app.speaker.tune = sounds.CHIRP
            wires.drive(pins.ok, 0)
            sees("drawing")
            wait_until(lambda: wires.tones.get(pins.buzzer, [0])[0] in dict(sounds.CHIRP))
    assert caplog.text.count("No buttons") == 1
