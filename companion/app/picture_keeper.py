"""Decides how long whole pictures of the table stay on disk: frames, and the observers' files."""

from contextlib import suppress
from functools import partial

from companion.app.workers import Worker
from companion.engine.history import GameHistory
from companion.engine.observer import AnyReading, ReadRequest
from companion.storage.frames import FrameLog
from companion.storage.paths import Paths


class PictureKeeper:
    def __init__(self, paths: Paths, vision: Worker, resumed: GameHistory) -> None:
        """The vision thread writes these files, so it deletes them too."""
        self._frames = FrameLog(paths.frames, resumed.games)
        self._observers_folder = paths.pieces
        self._vision = vision
        self._resumed_id = resumed.id
        self._keeps_frames = True
        self._last_swept: object = None

    def keep(self, request: ReadRequest, reading: AnyReading) -> None:
        """From the vision thread."""
        if reading.frame:
            reading.frame.pack()
        if self._keeps_frames:
            self._frames.keep(request, reading)

    def sweep(self, history: GameHistory, keeps_frames: bool) -> None:
        """A game takes the last one's place after its first round, since it may be an accident."""
        self._keeps_frames, referee = keeps_frames, history.referee
        is_playing, is_under_way = referee and not referee.result, referee and referee.round > 1
        state = (history.id, keeps_frames, bool(is_playing), bool(is_under_way))
        if state == self._last_swept:
            return
        self._last_swept = state
        if not keeps_frames or is_under_way:
            self._vision.submit(partial(self._frames.forget, history.id if keeps_frames else ""))
        if not keeps_frames and not is_playing:
            self._vision.submit(partial(self._forget_observers_files, None))
        # The files of a game from an earlier release do not bear its id.
        elif (is_under_way or not keeps_frames) and history.id != self._resumed_id:
            self._vision.submit(partial(self._forget_observers_files, history.id))

    def _forget_observers_files(self, but: str | None) -> None:
        for path in self._observers_folder.glob("*"):
            if path.name.partition(".")[0] != but:
                with suppress(OSError):
                    path.unlink()
