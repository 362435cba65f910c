"""A camera that shows what it is told to, and fails when it is told to."""

import threading

import numpy as np

from firmware.camera.base import (
    CAPTURE_TIMEOUT_S,
    CameraError,
    CameraTrouble,
    Picture,
    Shot,
    preview_of,
)


class VirtualCamera:
    """`show`, `stall`, `fail`, `hang_on_close` and `recover` may be called from any thread."""

    def __init__(
        self, picture: Picture | None = None, timeout_s: float = CAPTURE_TIMEOUT_S
    ) -> None:
        self.is_open = False
        self.captures = 0
        self.meterings = 0
        self._timeout_s = timeout_s
        self._trouble: CameraTrouble | None = None
        self._flowing = threading.Event()
        self._closable = threading.Event()
        self.recover()
        self.show(np.full((480, 640, 3), 128, np.uint8) if picture is None else picture)

    def show(self, picture: Picture) -> None:
        self._shot = Shot(preview_of(picture), picture)

    def stall(self) -> None:
        """Like a loose ribbon: calls wait for a frame, then time out."""
        self._flowing.clear()

    def fail(self, trouble: CameraTrouble) -> None:
        self._trouble = trouble

    def hang_on_close(self) -> None:
        """Like a driver stuck in the kernel: `close` does not return until `recover`."""
        self._closable.clear()

    def recover(self) -> None:
        self._trouble = None
        self._flowing.set()
        self._closable.set()

    def open(self) -> None:
        self.is_open = True
        self.remeter()

    def capture(self, full: bool) -> Shot:
        self._wait_for_frame()
        self.captures += 1
        shot = self._shot
        return shot if full else Shot(shot.preview, None)

    def remeter(self) -> None:
        self._wait_for_frame()
        self.meterings += 1

    def close(self) -> None:
        self._closable.wait()
        self.is_open = False

    def _wait_for_frame(self) -> None:
        if trouble := self._trouble:
            raise CameraError(trouble)
        if not self.is_open:
            raise CameraError(CameraTrouble.SILENT, "the camera is not open")
        if not self._flowing.wait(self._timeout_s):
            raise CameraError(CameraTrouble.SILENT, "no frame came")
