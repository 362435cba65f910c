"""Watches the camera, and has the table read once it is still."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from companion.app.clipping import is_clipped
from companion.app.observers import Observers
from companion.app.settling import Settling
from companion.app.workers import Worker
from companion.engine.frame import Frame
from companion.engine.observer import AnyReading, Failure, Reading, ReadRequest
from companion.storage.log import CAMERA_MARK
from firmware.camera.base import Camera, CameraError, CameraTrouble
from vision.table.problems import Problem
from vision.table.reaches import MOST_REACHES, Reach
from vision.types import Picture

log = logging.getLogger(__name__)

FRAME_PERIOD_S = 0.2
_REOPEN_S = 3.0
_URGENT_PATIENCE_S = 2.0  # a press waits this long for the table to be still, and no longer
_RETRY_S = 3.0  # after a reading that failed, if nothing else has the table read again
_RETRIES = 6  # enough for the tracker to decide that an unknown thing is no hand
_STALE_S = 15.0  # after a reading as slow as this, the table has probably changed
_REMETER_S = 20.0  # metering takes seconds, and cannot mend a room that is simply dark
_RETRY_CLIPPED_S = 120.0
_METERING_MAY_MEND = (Problem.DARK, Problem.GLARE, Problem.BLUR)


@dataclass(frozen=True, eq=False)
class PendingReading:
    """A reading that waits for the loop to accept or drop it."""

    request: ReadRequest
    reading: AnyReading
    observers: Observers  # as they will be if it is accepted


class Listener(Protocol):
    """Called from the camera's and vision's threads."""

    def on_preview(self, preview: Picture) -> None: ...

    def on_camera(self, trouble: CameraTrouble | None) -> None: ...

    def on_proposal(self, proposal: PendingReading) -> None:
        """It must lead to one call of `CameraWatcher.settle`."""


class CameraWatcher:
    """The camera's thread calls `step`. The loop sets `request`, and settles each proposal."""

    def __init__(
        self,
        camera: Camera | None,
        observers: Observers,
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
        self._reaches: tuple[Reach, ...] = ()  # that no observer has been told of yet
        self._is_open = False
        self._open_at = 0.0
        self._metered_at = 0.0
        self._current: ReadRequest | None = None
        self._requested_at = 0.0
        self._is_answered = False
        self._has_open_proposal = False  # until it is settled, the observers' state is not known
        self._read_at = 0.0
        self._retries = 0
        self._last_trouble: str | None = None
        self._may_pass = False  # what the last reading found
        self._is_clipped = self._needs_metering = False
        self._last_logged = ""

    def step(self) -> None:
        if self._camera is None or (not self._is_open and self._clock() < self._open_at):
            return
        try:
            if not self._is_open:
                self._open(self._camera)
            self._take_request(self._camera)
            self._watch(self._camera)
            self._log_once(logging.INFO, "working")
        except CameraError as error:
            self._log_once(logging.WARNING, f"{error.trouble}: {error}")
            self._listener.on_camera(error.trouble)  # before closing, which can hang
            self.close()
            self._open_at = self._clock() + _REOPEN_S

    def close(self) -> None:
        self._is_open = False
        if self._camera:
            self._camera.close()

    def settle(self, proposal: PendingReading, is_accepted: bool) -> None:
        """The observers remember a reading only if the loop has accepted it."""
        if is_accepted and proposal.observers is not self._observers:
            self._reaches = ()
        if is_accepted:
            self.remember(proposal)
            self._settling.was_clear = proposal.reading.trouble is None
        if is_accepted and proposal.reading.is_provisional:
            self._is_answered = False
        self._has_open_proposal = False

    def remember(self, accepted: PendingReading) -> None:
        if accepted.observers is not self._observers:
            self._observers = accepted.observers
            self._vision.submit(accepted.observers.save)

    def read_upload(
        self, picture: Picture, request: ReadRequest, deliver: Callable[[PendingReading], None]
    ) -> None:
        """Reads a phone's picture. Vision's thread calls `deliver`."""
        self._vision.submit(lambda: deliver(self._read(picture, request)))

    def _log_once(self, level: int, state: str) -> None:
        """The doctor reads the last of these lines, since it cannot open a camera in use."""
        if state != self._last_logged:
            self._last_logged = state
            log.log(level, "%s%s", CAMERA_MARK, state)

    def _open(self, camera: Camera) -> None:
        camera.open()
        self._is_open, self._metered_at, self._settling = True, self._clock(), Settling()
        self._listener.on_camera(None)

    def _take_request(self, camera: Camera) -> None:
        request = self.request
        is_new = request is not self._current
        is_due = self._clock() - self._metered_at > _REMETER_S
        if (
            self._needs_metering
            or (is_new and request and request.task.METERS_FIRST)
            or (is_due and request and self._last_trouble in _METERING_MAY_MEND)
        ):
            camera.remeter()
            self._needs_metering = False
            self._metered_at, self._last_trouble, self._is_answered = self._clock(), None, False
        if is_new:
            self._current, self._requested_at, self._is_answered = request, self._clock(), False

    def _watch(self, camera: Camera) -> None:
        shot = camera.capture(full=self._should_read())
        self._settling.watch(shot.preview, self._clock())
        self._listener.on_preview(shot.preview)
        picture, request = shot.picture, self._current
        # Asked again, because this very shot may show a hand coming in.
        if picture is not None and request and self._should_read():
            is_retry = self._is_answered and not self._settling.has_changed()
            self._retries = self._retries + 1 if is_retry else 0
            self._is_answered, self._has_open_proposal, self._read_at = True, True, self._clock()
            self._settling.mark_read(self._read_at)
            self._reaches = (*self._reaches, *self._settling.reaches)[-MOST_REACHES:]
            self._settling.reaches.clear()
            self._vision.submit(partial(self._propose, picture, request, self._reaches))

    def _propose(self, picture: Picture, request: ReadRequest, reaches: tuple[Reach, ...]) -> None:
        """Faint ink vanishes from clipped paper, so that reading gives way to a better picture.

        If the next is clipped too, metering cannot mend it, and it is taken as it is.
        """
        self._observers = self._observers.ready_for(request.task)  # frees its memory first
        proposal = self._read(picture, request, reaches)
        if proposal.reading.outlines is not None:
            was_clipped = self._is_clipped
            self._is_clipped = is_clipped(picture, proposal.reading.outlines)
            is_due = self._clock() - self._metered_at > _RETRY_CLIPPED_S
            if self._is_clipped and (is_due or not was_clipped):
                self._needs_metering, self._has_open_proposal = True, False
                return
        self._listener.on_proposal(proposal)

    def _should_read(self) -> bool:
        request, now = self._current, self._clock()
        if request is None or self._has_open_proposal or not self._vision.is_idle:
            return False
        if self._needs_metering:
            return False
        if request.options.is_urgent:
            has_waited = now - self._requested_at > _URGENT_PATIENCE_S
            return not self._is_answered and (has_waited or self._settling.is_still(now))
        may_retry = self._retries < _RETRIES and now - self._read_at > _RETRY_S
        is_wanted = not self._is_answered or (may_retry and self._may_pass)
        return self._settling.is_still(now) and (is_wanted or self._settling.has_changed())

    def _read(
        self, picture: Picture, request: ReadRequest, reaches: tuple[Reach, ...] = ()
    ) -> PendingReading:
        began, before = self._clock(), self._observers
        try:
            options = replace(request.options, reaches=reaches)
            reading, after = before.read(picture, request.task, options)
        except Exception:  # one bad reading must not end the game
            log.exception("A reading failed")
            reading, after = Reading(trouble=Failure.CRASHED), before
        if self._clock() - began > _STALE_S:
            reading, after = Reading(trouble=Failure.SLOW), before
        self._last_trouble = reading.trouble
        self._may_pass = reading.may_pass or reading.trouble is not None
        return PendingReading(request, replace(reading, frame=Frame(picture)), after)
