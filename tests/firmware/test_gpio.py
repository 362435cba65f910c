from contextlib import closing

import pytest

from firmware.gpio import PinError, PinFactory, make_pin_factory
from tests.fakes.gpio import PI_5_CHIPS, stub_pin_library
from tests.fakes.modules import standing_in


@pytest.mark.parametrize(
    ("chips", "header"),
    [
        (PI_5_CHIPS, 15),
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        ({0: "pinctrl-rp1", 4: "pinctrl-rp1", 10: "gpio-brcmstb@107d508500"}, 0),
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "ftdi-cbus", 1: "pinctrl-bcm2835"}, 1),
    ],
)
def test_the_header_is_found_by_its_label_and_no_other_chip_is_held(chips, header):
    with stub_pin_library("lgpio") as wires:
        wires.chips = chips
        with closing(make_pin_factory(PinFactory.LGPIO)):
            assert wires.open_chips == [header]


@pytest.mark.parametrize(
    ("chips", "cause"), [({}, "no /dev/gpiochip"), ({0: "INT34C5:00"}, "header: INT34C5:00")]
)
def test_a_machine_with_no_header_is_told_what_it_has(chips, cause):
    with stub_pin_library("lgpio") as wires:
        wires.chips = chips
        with pytest.raises(PinError, match=cause):
            make_pin_factory(PinFactory.LGPIO)


def test_no_other_factory_is_tried_when_lgpio_fails():
    with (
        stub_pin_library("rpigpio"),
        standing_in({"lgpio": None}),
        pytest.raises(PinError, match="lgpio does not start"),
    ):
        make_pin_factory(PinFactory.LGPIO)
