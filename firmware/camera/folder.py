"""A folder of photos as the camera."""

import re
import time
from collections.abc import Callable
from pathlib import Path

from firmware.camera.base import CameraError, CameraTrouble, Picture, Shot, preview_of

PHOTO_SUFFIXES = {".bmp", ".heic", ".heif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}


class PhotoFolder:
    """Shows each photo once, in name order, and holds the last until another arrives.

    A photo that does not load is a silent camera until it is mended or the next one is due.
    Closing keeps the place.
    """

    def __init__(
        self,
        path: Path,
        load: Callable[[Path], Picture],
        clock: Callable[[], float] = time.monotonic,
        seconds_each: float = 5.0,
    ) -> None:
        self._folder = path.absolute()
        self._load = load
        self._clock = clock
        self._seconds_each = seconds_each
        self._shown: set[Path] = set()
        self._current: Path | None = None
        self._next_due = 0.0
        self._loaded: tuple[object, Shot] | None = None  # with the version of the file it is from

    def open(self) -> None:
        self.capture(full=False)

    def capture(self, full: bool) -> Shot:
        shot = self._shot_of(self._due_photo())
        return shot if full else Shot(shot.preview, None)

    def remeter(self) -> None:
        """A photo's exposure is already fixed."""

    def close(self) -> None:
        self._loaded = None

    def _due_photo(self) -> Path:
        now = self._clock()
        if self._current is None or now >= self._next_due:
            waiting = self._photos() - self._shown
            if waiting:
                self._current = min(waiting, key=_name_order)
                self._shown.add(self._current)
                self._next_due = now + self._seconds_each
        if self._current is None:
            raise CameraError(CameraTrouble.ABSENT, f"there is no photo in {self._folder}")
        return self._current

    def _photos(self) -> set[Path]:
        try:
            return {
                path
                for path in self._folder.iterdir()
                if path.suffix.lower() in PHOTO_SUFFIXES and not path.name.startswith(".")
            }
        except OSError as error:
            raise CameraError(CameraTrouble.ABSENT, str(error)) from error

    def _shot_of(self, photo: Path) -> Shot:
        try:
            status = photo.stat()
            version = (photo, status.st_mtime_ns, status.st_size)
            if self._loaded is None or self._loaded[0] != version:
                self._loaded = None  # or two whole pictures are held at once
                picture = self._load(photo)
                self._loaded = (version, Shot(preview_of(picture), picture))
        except Exception as error:  # the loader's errors are its own
            raise CameraError(CameraTrouble.SILENT, f"{photo}: {error}") from error
        return self._loaded[1]


def _name_order(photo: Path) -> tuple[str, str]:
    """As a file manager sorts: 2.jpg comes before 10.jpg."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), photo.name.casefold()), photo.name
