"""What every camera offers, and the ways it can fail."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol, TypeAlias

import cv2
from numpy.typing import NDArray

Picture: TypeAlias = NDArray[Any]  # height x width x 3, uint8, BGR

PREVIEW_WIDTH_PX = 320  # enough to see a hand move, and cheap five times a second
CAPTURE_TIMEOUT_S = 2.0  # twenty frames missed in a row is no hiccup


class CameraTrouble(StrEnum):
    ABSENT = "absent"
    BUSY = "busy"  # another program holds it
    SILENT = "silent"  # it was found, but no picture comes
    DRIVER = "driver"  # its library does not load
    MEMORY = "memory"  # there is no room for its buffers
    FAILED = "failed"  # for any other reason, which the error's message gives


class CameraError(Exception):
    """`trouble` is for the screen; the message holds the detail, for the log."""

    def __init__(self, trouble: CameraTrouble, detail: str = "") -> None:
        super().__init__(detail or f"the camera's trouble is: {trouble}")
        self.trouble = trouble


@dataclass(frozen=True, eq=False)
class Shot:
    """One exposure: a small preview and, when it was asked for, the full picture.

    Treat both as read-only: a camera may hand out the same array twice.
    """

    preview: Picture
    picture: Picture | None


class Camera(Protocol):
    """Every call blocks, and all come from one thread.

    Any failure is a `CameraError`, after which the caller closes the camera and later opens it
    again. The caller paces the captures.
    """

    def open(self) -> None:
        """Start the camera and meter the scene."""

    def capture(self, full: bool) -> Shot:
        """Return a shot exposed after this call, or time out."""

    def remeter(self) -> None:
        """Set focus, colour and exposure for the scene as it is now, and lock them."""

    def close(self) -> None:
        """Let go of the camera. Harmless when it is not open."""


def preview_size(width: int, height: int) -> tuple[int, int]:
    """The preview's width and height. Both are even, as YUV 4:2:0 needs."""
    return PREVIEW_WIDTH_PX, 2 * max(1, round(height * PREVIEW_WIDTH_PX / width / 2))


def preview_of(picture: Picture) -> Picture:
    height, width = picture.shape[:2]
    return cv2.resize(picture, preview_size(width, height), interpolation=cv2.INTER_AREA)
