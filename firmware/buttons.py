"""The four buttons, wired between their pins and ground."""

import logging
import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import gpiozero

from firmware.gpio import PinError
from firmware.pins import Pins

log = logging.getLogger(__name__)

HOLD_S = 3.0
DRIVER_BOUNCE_S = 0.02  # lgpio drops anything shorter, which is what keeps spikes out
RELEASED_S = 0.04  # contacts chatter for under 20 ms; the quickest double press leaves about 60
LOOK_S = 0.02  # between two looks at the pins, which catch lost edges and time the hold


class Button(StrEnum):
    OK = "ok"
    NO = "no"
    UNDO = "undo"
    MENU = "menu"


@dataclass(frozen=True)
class Press:
    button: Button
    held: bool = False


class Contact:
    """Turns one switch's chattering level into one `Press` for each press.

    MENU acts at release, since until then it may become a hold. The others act as they go down.
    A switch that is down from the start does nothing until it has been released.
    """

    def __init__(self, button: Button, down: bool) -> None:
        self.button = button
        self.down = down
        self._up_since = -math.inf
        self._undecided_since: float | None = None  # MENU is down, and not yet a press or a hold

    def observe(self, down: bool, now: float) -> Press | None:
        """Take the level at time `now`, whether or not it has changed."""
        released = not self.down and now - self._up_since >= RELEASED_S
        press = None
        if self._undecided_since is not None:
            held = down and now - self._undecided_since >= HOLD_S
            if released or held:
                press = Press(self.button, held=not released)
                self._undecided_since = None
        if down and released:
            if self.button is Button.MENU:
                self._undecided_since = now
            else:
                press = Press(self.button)
        if self.down and not down:
            self._up_since = now
        self.down = down
        return press


class _Switch:
    """One pin. Edges make it quick even when Python is busy; looking mends a lost edge."""

    def __init__(
        self, button: Button, device: Any, report: Callable[[Contact, bool], None]
    ) -> None:
        self._device = device
        self._report = report
        self._contact = Contact(button, device.is_active)
        self._disagreed = False
        device.pin.bounce = DRIVER_BOUNCE_S
        device.pin.edges = "both"
        device.pin.when_changed = self._on_edge

    def _on_edge(self, _ticks: float, level: int) -> None:
        self._report(self._contact, not level)

    def look(self) -> None:
        down = self._device.is_active
        disagrees = down != self._contact.down
        if not disagrees or self._disagreed:  # once may be a spike, or an edge still on its way
            self._report(self._contact, down)
        self._disagreed = disagrees and not self._disagreed

    def mute(self) -> None:
        self._device.pin.when_changed = None


class GpioButtons:
    """Calls `on_press` from a driver's thread, so it should only put the press on a queue.

    Raises `PinError` if a pin cannot be had.
    """

    def __init__(
        self,
        pins: Pins,
        factory: gpiozero.Factory,
        on_press: Callable[[Press], object],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._on_press = on_press
        self._clock = clock
        self._lock = threading.RLock()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="buttons", daemon=True)
        self._devices: list[Any] = []
        self._switches: list[_Switch] = []
        for button in Button:
            pin = getattr(pins, button)
            try:
                factory.pin(pin)  # a device that fails to claim its pin would keep it reserved
                self._devices.append(gpiozero.InputDevice(pin, pull_up=True, pin_factory=factory))
                self._switches.append(_Switch(button, self._devices[-1], self._report))
            except Exception as error:
                self.close()
                raise PinError(f"GPIO {pin} ({button.name}) cannot be used: {error}") from error
        self._thread.start()

    def down(self) -> list[Button]:
        """The buttons that are down right now."""
        return [b for b, device in zip(Button, self._devices, strict=True) if device.is_active]

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join()
        while self._switches:
            self._switches.pop().mute()
        while self._devices:
            self._devices.pop().close()

    def _watch(self) -> None:
        complained = False
        while not self._closing.wait(LOOK_S):
            for switch in self._switches:
                try:
                    with self._lock:
                        switch.look()
                except Exception:
                    if not complained:
                        log.exception("A button's pin cannot be read")
                    complained = True

    def _report(self, contact: Contact, down: bool) -> None:
        with self._lock:
            press = contact.observe(down, self._clock())
            if press is None or self._closing.is_set():
                return
            try:
                self._on_press(press)
            except Exception:  # it would kill lgpio's one callback thread, and every button
                log.exception("Handling %s failed", press)
