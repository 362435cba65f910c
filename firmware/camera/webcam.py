"""A USB webcam or a video file as the camera, through OpenCV."""

import os
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from firmware.camera.base import (
    CAPTURE_TIMEOUT_S,
    CameraError,
    CameraTrouble,
    Picture,
    Shot,
    preview_of,
)

WANTED_SIZE_PX = (1920, 1080)  # the webcam picks the nearest size that it has
SETTLE_FRAMES = 30  # a second or two
LOCK_FRAMES = 6  # a control takes a few frames to apply
LOCK_JUMP_LEVELS = 10  # of 255: well above noise in the mean colour, well below a wrong exposure
# Each automatic control, with Video4Linux's values for on and off.
AUTOMATICS = (
    (cv2.CAP_PROP_AUTOFOCUS, 1, 0),
    (cv2.CAP_PROP_AUTO_WB, 1, 0),
    (cv2.CAP_PROP_AUTO_EXPOSURE, 3, 1),
)
USUAL_FRAMES_PER_S = 25.0  # for a file that states no rate


class Webcam:
    def __init__(self, index: int) -> None:
        self._index = index
        self._video = cv2.VideoCapture()

    def open(self) -> None:
        # OpenCV offers no property for this, and would wait ten seconds for a frame.
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", f"{CAPTURE_TIMEOUT_S:.0f}")
        if not self._video.open(self._index):
            usable = os.access(f"/dev/video{self._index}", os.R_OK | os.W_OK)
            trouble = CameraTrouble.BUSY if usable else CameraTrouble.ABSENT
            raise CameraError(trouble, f"webcam {self._index} does not open")
        self._video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # fits in USB 2
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE_PX[0])
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE_PX[1])
        self._video.set(cv2.CAP_PROP_BUFFERSIZE, 1)
        self.remeter()

    def capture(self, full: bool) -> Shot:
        picture = self._frame_after(2)  # one waits in the buffer, and one may be under way
        return Shot(preview_of(picture), picture if full else None)

    def remeter(self) -> None:
        for control, on, _ in AUTOMATICS:
            self._video.set(control, on)
        settled = cv2.mean(self._frame_after(SETTLE_FRAMES))
        for control, on, off in AUTOMATICS:
            self._video.set(control, off)
            # Many webcams jump to an old manual value instead of holding the automatic one.
            jump = np.subtract(cv2.mean(self._frame_after(LOCK_FRAMES)), settled)
            if np.abs(jump).max() > LOCK_JUMP_LEVELS:
                self._video.set(control, on)
                settled = cv2.mean(self._frame_after(SETTLE_FRAMES))

    def close(self) -> None:
        self._video.release()

    def _frame_after(self, skipped: int) -> Picture:
        try:
            if all(self._video.grab() for _ in range(skipped + 1)):
                decoded, picture = self._video.retrieve()
                if decoded:
                    return picture
        except cv2.error as error:
            raise CameraError(CameraTrouble.SILENT, str(error)) from error
        raise CameraError(CameraTrouble.SILENT, f"webcam {self._index} sends no picture")


class VideoFile:
    """Plays in real time from the moment it is opened, then holds its last frame."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._path = path.absolute()
        self._clock = clock
        self._video = cv2.VideoCapture()
        self._frame: Picture | None = None
        self._next_frame_at = 0.0

    def open(self) -> None:
        if not os.access(self._path, os.R_OK):
            raise CameraError(CameraTrouble.ABSENT, f"there is no readable video at {self._path}")
        self._video.open(str(self._path))
        self._next_frame_at = self._clock()
        self.capture(full=False)

    def capture(self, full: bool) -> Shot:
        now = self._clock()
        while self._video.isOpened() and self._next_frame_at <= now:
            decoded, frame = self._video.read()
            if not decoded:
                break
            self._frame = frame
            frames_per_s = self._video.get(cv2.CAP_PROP_FPS)
            self._next_frame_at += 1 / (frames_per_s if frames_per_s > 0 else USUAL_FRAMES_PER_S)
        if self._frame is None:
            raise CameraError(CameraTrouble.SILENT, f"{self._path} does not play as a video")
        return Shot(preview_of(self._frame), self._frame if full else None)

    def remeter(self) -> None:
        """A recording's exposure is already fixed."""

    def close(self) -> None:
        self._video.release()
        self._frame = None
