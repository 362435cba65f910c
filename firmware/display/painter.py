"""Feeds a display from its own thread, so that nobody waits for I2C."""

import logging
import threading
import time
from collections.abc import Callable

from PIL import Image

from firmware.display.base import Brightness, Display, DisplayError

log = logging.getLogger(__name__)

FIRST_RETRY_S = 0.05  # a glitch is mended before anybody sees it
# The longest back-off, and how often a still frame is shown again to learn that the panel is there.
REFRESH_S = 2.0
STOP_TIMEOUT_S = 3.0


class Painter:
    """Shows the newest frame, and keeps trying until the display takes it.

    `trouble` says why the last attempt failed, or is None. `busy_since` is the clock's time at
    which the attempt under way began, or None: an old one means that the bus hangs.
    """

    def __init__(self, display: Display, clock: Callable[[], float] = time.monotonic) -> None:
        self.trouble: str | None = None
        self.busy_since: float | None = None
        self._display = display
        self._clock = clock
        self._frame: tuple[Image.Image, Brightness] | None = None
        self._stopping = False
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._run, name="painter", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def paint(self, image: Image.Image, brightness: Brightness) -> None:
        """Return at once. A frame that has not been shown yet is dropped for this one."""
        self._frame = (image.copy(), brightness)
        self._wake.set()

    def stop(self) -> None:
        """Show the last frame, close the display and end the thread."""
        self._stopping = True
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(STOP_TIMEOUT_S)

    def _run(self) -> None:
        retry_s = FIRST_RETRY_S
        last_round = False
        while not last_round:
            if self.trouble is None:
                retry_s = FIRST_RETRY_S
                self._wake.wait(REFRESH_S)
            else:
                self._wake.wait(retry_s)
                retry_s = min(2 * retry_s, REFRESH_S)
            self._wake.clear()
            last_round = self._stopping
            if frame := self._frame:
                self._show(*frame)
        self._display.close()

    def _show(self, image: Image.Image, brightness: Brightness) -> None:
        self.busy_since = self._clock()
        try:
            self._display.show(image, brightness)
        except Exception as error:  # one bad frame must not end all drawing
            trouble = str(error) or repr(error)
            if trouble != self.trouble:
                unexpected = not isinstance(error, DisplayError)
                log.warning("The display failed: %s", trouble, exc_info=unexpected)
            self.trouble = trouble
        else:
            self.trouble = None
        finally:
            self.busy_since = None
