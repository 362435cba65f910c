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
    """Give the loop `sound` as an output, and `connect` before it runs.

    It keeps trying, because a box without buttons cannot even be switched off, and the cause may
    pass: the doctor or another program has the pins for a moment.
    """

    def __init__(self, pins: Pins, open_pins: Callable[[], gpiozero.Factory]) -> None:
        self._pins = pins
        self._open_pins = open_pins
        self._factory: gpiozero.Factory | None = None
        self._devices = ExitStack()
        self._trouble = ""
        self._closing = threading.Event()
        self._buzzer: GpioBuzzer | None = None
        self._thread: threading.Thread | None = None

    def connect(self, loop: Loop) -> None:
        if not self._try(loop):
            notice = Question(loop.app, faults.no_buttons_view)
            loop.app.screens.open(notice)
            retry = partial(self._keep_trying, loop, notice)
            self._thread = threading.Thread(target=retry, name="wiring", daemon=True)
            self._thread.start()

    def sound(self, shown: Shown) -> None:
        if shown.tune and self._buzzer:
            self._buzzer.play(shown.tune)

    def close(self) -> None:
        self._closing.set()
        if self._thread:
            self._thread.join()
        self._devices.close()

    def _keep_trying(self, loop: Loop, notice: Question) -> None:
        while not self._closing.wait(RETRY_S):
            if self._try(loop):
                log.info("The buttons work now")
                loop.post(partial(loop.app.screens.close, notice))
                return

    def _try(self, loop: Loop) -> bool:
        keep = self._devices.enter_context
        try:
            self._factory = self._factory or keep(closing(self._open_pins()))
            on_press = partial(loop.press, by_hand=True)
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
        self._buzzer = buzzer
