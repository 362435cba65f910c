"""Umpi's recent log, kept with its data: the system's own may not outlast a power cut."""

import logging
import os
import queue
import re
from contextlib import suppress
from logging.handlers import QueueHandler, QueueListener, RotatingFileHandler
from pathlib import Path

from companion.storage.paths import Paths

MAX_FILE_BYTES = 200_000  # there are two: this one and the one before
CAMERA_MARK = "Camera: "  # then "working", or the trouble's name, a colon and its cause
_FORMAT = "%(asctime)s %(levelname)s %(message)s"


class LogFile:
    """Collects the process's log from now on. Once started, a thread of its own writes it."""

    def __init__(self, paths: Paths) -> None:
        lines: queue.SimpleQueue[logging.LogRecord] = queue.SimpleQueue()
        self._file = _SyncedFile(paths.log, "a", MAX_FILE_BYTES, 1, "utf-8", True, "replace")
        self._file.setFormatter(logging.Formatter(_FORMAT))
        self._collector = QueueHandler(lines)
        self._collector.addFilter(self._is_new)
        self._last_line = ""
        self._writer = QueueListener(lines, self._file)
        self._is_started = False
        logging.getLogger().addHandler(self._collector)

    def _is_new(self, record: logging.LogRecord) -> bool:
        """A line that repeats for hours would wear the card, and push all others out."""
        last, self._last_line = self._last_line, record.getMessage()
        return last != self._last_line

    def start(self) -> None:
        self._is_started = True
        self._writer.start()

    def close(self) -> None:
        logging.getLogger().removeHandler(self._collector)
        if self._is_started:
            self._writer.stop()
        with suppress(OSError):
            self._file.close()


class _SyncedFile(RotatingFileHandler):
    def flush(self) -> None:
        super().flush()
        if self.stream:
            os.fsync(self.stream.fileno())

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """On a full disk the line is still in the system's log."""


def recent_log(paths: Paths) -> str:
    """The oldest line first."""
    text = ""
    for path in (Path(f"{paths.log}.1"), paths.log):
        with suppress(OSError):
            text += path.read_text("utf-8", "replace")
    return text


def last_camera_state(paths: Paths) -> str:
    """What last followed `CAMERA_MARK`, or nothing."""
    states = re.findall(rf"^\S+ \S+ [A-Z]+ {CAMERA_MARK}(.*)", recent_log(paths), re.MULTILINE)
    return str(states[-1]) if states else ""
