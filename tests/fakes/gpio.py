"""Pins for the real gpiozero: its own mock pins, and stubs of lgpio and RPi.GPIO."""

import time
from contextlib import contextmanager
from types import SimpleNamespace
from unittest import mock

from gpiozero.pins.mock import MockFactory, MockPWMPin

from firmware.buttons import RELEASED_S
from firmware.pins import Pins
from tests.fakes.modules import standing_in

PI_4, PI_5 = 0xC03111, 0xC04170  # board revisions
# Labels by chip number, as a Pi 5 has them with the kernels of mid-2026.
PI_5_CHIPS = {
    11: "gpio-brcmstb@107d508500",
    12: "gpio-brcmstb@107d508520",
    13: "gpio-brcmstb@107d517c00",
    14: "gpio-brcmstb@107d517c20",
    15: "pinctrl-rp1",
}


class MockBoard:
    """Buttons and buzzer on the default pins. Give `factory` to the drivers."""

    def __init__(self):
        self.factory = MockFactory(pin_class=MockPWMPin)

    def pin(self, name):
        return self.factory.pin(getattr(Pins(), name))

    def press(self, button, seconds=0):
        """Push and let go, then wait until the next press can be told from a bounce."""
        self.pin(button).drive_low()
        time.sleep(seconds)
        self.pin(button).drive_high()
        time.sleep(2 * RELEASED_S)


@contextmanager
def mock_board():
    board = MockBoard()
    try:
        yield board
    finally:
        board.factory.close()
        board.factory.reset()


class Wires:
    """What both stubs share: levels, edge callbacks and tones, by BCM number."""

    def __init__(self):
        self.levels = {}
        self.callbacks = {}
        self.pulled_up = set()
        self.bounce_s = {}
        self.tones = {}  # hertz and duty in percent, for each pin that a thread keeps writing
        self.busy = set()

    def level(self, pin):
        return self.levels.get(pin, int(pin in self.pulled_up))

    def drive(self, pin, level):
        self.levels[pin] = level
        self.callbacks[pin](level)


class LgpioError(Exception):
    pass


class StubLgpio(Wires):
    SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
    IS_OUTPUT = 2
    error = LgpioError

    def __init__(self):
        super().__init__()
        self.chips = PI_5_CHIPS
        self.open_chips = []
        self._modes = {}

    def gpiochip_open(self, chip):
        if chip not in self.chips:
            raise LgpioError("can not open gpiochip")
        self.open_chips.append(chip)
        return chip

    def gpio_get_chip_info(self, handle):
        return [0, 54, f"gpiochip{handle}", self.chips[handle]]

    def gpiochip_close(self, handle):
        self.open_chips.remove(handle)
        self.callbacks.clear()

    def gpio_claim_input(self, handle, pin, flags=0):
        if pin in self.busy:
            raise LgpioError("GPIO busy")
        self._modes[pin] = flags
        (self.pulled_up.add if flags & self.SET_PULL_UP else self.pulled_up.discard)(pin)

    def gpio_claim_alert(self, handle, pin, edges, flags):
        assert edges == self.BOTH_EDGES
        self.gpio_claim_input(handle, pin, flags)

    def gpio_claim_output(self, handle, pin):
        self._modes[pin] = self.IS_OUTPUT

    def gpio_free(self, handle, pin):
        del self._modes[pin]

    def gpio_get_mode(self, handle, pin):
        return self._modes[pin]

    def gpio_read(self, handle, pin):
        return self.level(pin)

    def gpio_set_debounce_micros(self, handle, pin, microseconds):
        self.bounce_s[pin] = microseconds / 1e6

    def callback(self, handle, pin, edges, function):
        self.callbacks[pin] = lambda level: function(0, pin, level, time.monotonic_ns())
        return SimpleNamespace(cancel=lambda: self.callbacks.pop(pin))

    def tx_pwm(self, handle, pin, hertz, duty):
        """The real one goes on writing the pin at any duty, and leaves it as it is at 0 Hz."""
        if hertz:
            self.tones[pin] = (hertz, duty)
        else:
            self.levels[pin] = int(self.tones.pop(pin)[1] > 0)

    def gpio_write(self, handle, pin, level):
        self.levels[pin] = int(level)


class StubRpiGpio(Wires):
    OUT, IN, BCM, SERIAL, SPI, I2C, HARD_PWM, UNKNOWN = 0, 1, 11, 40, 41, 42, 43, -1
    PUD_OFF, PUD_DOWN, PUD_UP, RISING, FALLING, BOTH = 20, 21, 22, 31, 32, 33

    def __init__(self):
        super().__init__()
        self.detects_edges = True
        self._functions = {}
        self.setmode = self.setwarnings = self.cleanup = mock.Mock()
        self.input, self.output = self.level, self.levels.__setitem__
        self.gpio_function = self._functions.get

    def setup(self, pin, function, pull=PUD_OFF):
        if pin in self.busy:
            raise RuntimeError("GPIO busy")
        self._functions[pin] = function
        (self.pulled_up.add if pull == self.PUD_UP else self.pulled_up.discard)(pin)

    def add_event_detect(self, pin, edges, callback, bouncetime):
        if not self.detects_edges:
            raise RuntimeError("Failed to add edge detection")
        assert edges == self.BOTH
        self.bounce_s[pin] = bouncetime / 1000
        self.callbacks[pin] = lambda level: callback(pin)

    def remove_event_detect(self, pin):
        self.callbacks.pop(pin, None)

    def PWM(self, pin, hertz):  # noqa: N802
        def change(hertz=None, duty=None):
            before = self.tones.get(pin, (0, 0))
            self.tones[pin] = (hertz or before[0], before[1] if duty is None else duty)

        return SimpleNamespace(
            start=lambda duty: change(hertz, duty),
            stop=lambda: self.tones.pop(pin),
            ChangeFrequency=change,
            ChangeDutyCycle=lambda duty: change(duty=duty),
        )


@contextmanager
def stub_pin_library(kind):
    """Make `make_pin_factory(kind)` work: lgpio as on a Pi 5, RPi.GPIO as on a Pi 4."""
    from gpiozero.pins.local import LocalPiFactory

    if kind == "lgpio":
        stub, revision = StubLgpio(), PI_5
        modules = {"lgpio": stub}
    else:
        stub, revision = StubRpiGpio(), PI_4
        modules = {"RPi": SimpleNamespace(GPIO=stub), "RPi.GPIO": stub}
    with (
        standing_in(modules, forgetting=[f"gpiozero.pins.{kind}"]),
        mock.patch("gpiozero.pins.local.get_pi_revision", return_value=revision),
        mock.patch.dict(LocalPiFactory.pins, clear=True),
    ):
        yield stub
