"""Picks the camera that a setting names."""

import os
import re
import time
from collections.abc import Callable
from pathlib import Path

from firmware.camera.base import Camera, Picture
from firmware.camera.folder import PhotoFolder
from firmware.camera.picamera import PiCamera
from firmware.camera.webcam import VideoFile, Webcam


def camera_named(
    name: str,
    mains_hz: int,
    folder: Path,
    load: Callable[[Path], Picture],
    clock: Callable[[], float] = time.monotonic,
) -> Camera | None:
    """`name` is "pi", "webcam", "webcam:N", "none", or a path, taken from `folder`.

    Opens nothing. A path with no suffix is a folder of photos even before it exists.
    """
    if name.lower() == "none":
        return None
    if name.lower() == "pi":
        return PiCamera(mains_hz)
    if webcam := re.fullmatch(r"webcam(?:\s*:\s*(\d{1,3}))?", name.lower()):
        return Webcam(int(webcam[1] or 0))
    path = folder / os.path.expanduser(name)  # noqa: PTH111 - Path's raises on an unknown user
    if os.path.isdir(path) or not path.suffix:  # noqa: PTH112 - Path's raises without rights
        return PhotoFolder(path, load, clock)
    return VideoFile(path, clock)
