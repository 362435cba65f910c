"""Connects the buttons and the buzzer to the loop, as soon as their pins can be had."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial

import gpiozero

from companion.app.loop import Loop, Shown
from companion.ui.controls.dialogs import Question
from companion.ui.screens import faults
from firmware.buttons import GpioButtons
from firmware.buzzer import GpioBuzzer
from firmware.gpio import PinError
from firmware.pins import Pins

log = logging.getLogger(__name__)

RETRY_S = 3.0


class Wiring:
    """Make it before the loop runs.

    It keeps trying, because a box without buttons cannot even be switched off, and the cause may
    pass: the doctor or another program has the pins for a moment.
    """

    def __init__(self, loop: Loop, pins: Pins, open_pins: Callable[[], gpiozero.Factory]) -> None:
        self._loop = loop
        self._pins = pins
        self._open_pins = open_pins
        self._factory: gpiozero.Factory | None = None
        self._devices = ExitStack()
        self._trouble = ""
        self._closing = threading.Event()
        self._notice = Question(loop.app, faults.no_buttons_view)
        self._thread = threading.Thread(target=self._keep_trying, name="wiring", daemon=True)
        if not self._connect():
            loop.app.open(self._notice)
            self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join()
        self._devices.close()

    def _keep_trying(self) -> None:
        while not self._closing.wait(RETRY_S):
            if self._connect():
                log.info("The buttons work now")
                self._loop.post(partial(self._loop.app.close, self._notice))
                return

    def _connect(self) -> bool:
        keep = self._devices.enter_context
        try:
            self._factory = self._factory or keep(closing(self._open_pins()))
            on_press = partial(self._loop.press, by_hand=True)
            keep(closing(GpioButtons(self._pins, self._factory, on_press)))
        except PinError as error:
            if str(error) != self._trouble:
                log.error("No buttons: %s", error)
            self._trouble = str(error)
            return False
        self._connect_buzzer()
        return True

    def _connect_buzzer(self) -> None:
        try:
            buzzer = GpioBuzzer(self._pins.buzzer, self._factory)
        except PinError as error:
            log.error("No buzzer: %s", error)
            return
        self._devices.callback(buzzer.close)
        self._loop.post(partial(self._loop.outputs.append, partial(_sound, buzzer)))


def _sound(buzzer: GpioBuzzer, shown: Shown) -> None:
    if shown.tune:
        buzzer.play(shown.tune)
