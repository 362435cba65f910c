"""A passive piezo that plays short tunes."""

import logging
import queue
import threading
from collections.abc import Sequence
from typing import NamedTuple

import gpiozero

from firmware.gpio import PinError

log = logging.getLogger(__name__)


class Beep(NamedTuple):
    hertz: float  # 0 is a rest
    seconds: float


class GpioBuzzer:
    """Raises `PinError` if the pin cannot be had."""

    def __init__(self, pin: int, factory: gpiozero.Factory) -> None:
        try:
            self._piezo = gpiozero.PWMOutputDevice(pin, pin_factory=factory)
        except Exception as error:
            raise PinError(f"GPIO {pin} (buzzer) cannot be used: {error}") from error
        self._tunes: queue.SimpleQueue[list[Beep] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="buzzer", daemon=True)
        self._thread.start()

    def play(self, notes: Sequence[Beep]) -> None:
        """Returns at once. The tune cuts off the one before, so an empty one means silence."""
        self._tunes.put(list(notes))

    def close(self) -> None:
        self._tunes.put(None)
        self._thread.join()
        self._piezo.close()

    def _run(self) -> None:
        tune: list[Beep] | None = []
        while tune is not None:
            hertz, seconds = tune.pop(0) if tune else (0, None)
            self._sound(hertz)
            try:
                tune = self._tunes.get(timeout=None if seconds is None else max(seconds, 0))
            except queue.Empty:
                continue
        self._sound(0)

    def _sound(self, hertz: float) -> None:
        try:
            if hertz:
                self._piezo.frequency = hertz
                self._piezo.value = 0.5  # a square wave is the loudest
            else:
                # At a duty of 0, lgpio would go on writing the pin at the note's rate.
                self._piezo.frequency = None
                self._piezo.off()
        except Exception:  # a refused note must not leave the one before sounding for ever
            log.exception("The buzzer cannot play %s Hz", hertz)
