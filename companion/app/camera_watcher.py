"""Watches the camera, and has the table read once it is still."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

from companion.app.settling import Settling
from companion.app.workers import Worker
from companion.engine.observer import Failure, Observer, Reading, ReadOptions
from companion.engine.referee import Task
from firmware.camera.base import Camera, CameraError, CameraTrouble
from vision.table.problems import Problem
from vision.types import Picture

log = logging.getLogger(__name__)

FRAME_PERIOD_S = 0.2
_REOPEN_S = 3.0
_URGENT_PATIENCE_S = 2.0  # a press waits this long for the table to be still, and no longer
_RETRY_S = 3.0  # after a reading that failed, if nothing else has the table read again
_RETRIES = 6  # the tracker accepts a thing left on the table once it has seen it stay
_STALE_S = 15.0  # a reading that took longer describes a table that is gone
_REMETER_S = 20.0  # metering takes seconds, and cannot mend a room that is simply dark
_METERING_MAY_MEND = (Problem.DARK, Problem.GLARE, Problem.BLUR)


@dataclass(frozen=True, eq=False)
class ReadRequest:
    """Compared by identity: a sight answers the one order that it was taken for."""

    task: Task
    options: ReadOptions
    game_id: str
    is_urgent: bool  # a press is waiting for it


class Listener(Protocol):
    """Called from the camera's and vision's threads."""

    def on_preview(self, preview: Picture) -> None: ...

    def on_camera(self, trouble: CameraTrouble | None) -> None: ...

    def on_reading(self, request: ReadRequest, reading: Reading) -> None: ...


class CameraWatcher:
    """`step` is the camera thread's whole work. The loop only sets `order`."""

    def __init__(
        self,
        camera: Camera | None,
        observers: Observer,
        vision: Worker,
        clock: Callable[[], float],
        listener: Listener,
    ) -> None:
        self.request: ReadRequest | None = None
        self._camera = camera
        self._observers = observers
        self._vision = vision
        self._clock = clock
        self._listener = listener
        self._settling = Settling()
        self._is_open = False
        self._open_at = 0.0
        self._metered_at = 0.0
        self._current: ReadRequest | None = None
        self._requested_at = 0.0
        self._is_answered = False
        self._read_at = 0.0
        self._retries = 0
        self._last_trouble: str | None = None

    def step(self) -> None:
        if self._camera is None or (not self._is_open and self._clock() < self._open_at):
            return
        try:
            if not self._is_open:
                self._open(self._camera)
            self._take_request(self._camera)
            self._watch(self._camera)
        except CameraError as error:
            log.log(logging.WARNING if self._is_open else logging.DEBUG, "Camera: %s", error)
            self._listener.on_camera(error.trouble)  # first, since closing can hang
            self.close()
            self._open_at = self._clock() + _REOPEN_S

    def close(self) -> None:
        self._is_open = False
        if self._camera:
            self._camera.close()

    def read(
        self,
        picture: Picture,
        request: ReadRequest,
        deliver: Callable[[ReadRequest, Reading], None],
    ) -> None:
        """Has a picture read beside the loop. `deliver` is called from vision's thread."""
        self._vision.submit(lambda: deliver(request, self._look(picture, request)))

    def _open(self, camera: Camera) -> None:
        camera.open()
        self._is_open, self._metered_at, self._settling = True, self._clock(), Settling()
        self._listener.on_camera(None)

    def _take_request(self, camera: Camera) -> None:
        request = self.request
        is_new = request is not self._current
        is_due = self._clock() - self._metered_at > _REMETER_S
        if (is_new and request and request.task.remeter) or (
            is_due and request and self._last_trouble in _METERING_MAY_MEND
        ):
            camera.remeter()
            self._metered_at, self._last_trouble, self._is_answered = self._clock(), None, False
        if is_new:
            self._current, self._requested_at, self._is_answered = request, self._clock(), False

    def _watch(self, camera: Camera) -> None:
        shot = camera.capture(full=self._should_read())
        self._settling.watch(shot.preview, self._clock())
        self._listener.on_preview(shot.preview)
        # Asked again, because this very shot may show a hand coming in.
        if shot.picture is not None and self._current and self._should_read():
            is_retry = self._is_answered and not self._settling.has_news()
            self._retries = self._retries + 1 if is_retry else 0
            self._is_answered, self._read_at = True, self._clock()
            self._settling.mark_read(self._read_at)
            self.read(shot.picture, self._current, self._listener.on_reading)

    def _should_read(self) -> bool:
        request, now = self._current, self._clock()
        if request is None or not self._vision.is_idle:
            return False
        if request.is_urgent:
            has_waited = now - self._requested_at > _URGENT_PATIENCE_S
            return not self._is_answered and (has_waited or self._settling.is_still(now))
        may_retry = self._retries < _RETRIES and now - self._read_at > _RETRY_S
        is_wanted = not self._is_answered or (may_retry and self._last_trouble is not None)
        return self._settling.is_still(now) and (is_wanted or self._settling.has_news())

    def _look(self, picture: Picture, request: ReadRequest) -> Reading:
        began = self._clock()
        try:
            reading = self._observers.look(picture, request.task, request.options)
        except Exception:  # one bad reading must not end the game
            log.exception("A reading failed")
            reading = Reading(trouble=Failure.CRASHED)
        if self._clock() - began > _STALE_S:
            reading = Reading(trouble=Failure.SLOW)
        self._last_trouble = reading.trouble
        return replace(reading, picture=picture)
