"""Keeps a picture of each turn's drawings, or of each round's figure, for after the game."""

import logging
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path

from companion.app.loop import Shown
from companion.app.workers import Job
from companion.engine.history import GameHistory, GameState
from companion.engine.observer import AnyReading
from companion.storage.files import write_whole
from companion.ui import cutouts
from vision.types import Picture

log = logging.getLogger(__name__)

VERSION = 1
MAX_BYTES = 20_000_000
_SPARE_DISK_BYTES = 50_000_000  # pictures must never be why the journal cannot be saved


class Recaps:
    """The files. One thread writes them, and any may look for them."""

    def __init__(self, folder: Path, max_bytes: int = MAX_BYTES) -> None:
        self._folder = folder / f"v{VERSION}"
        self._max_bytes = max_bytes
        self.changes = 0  # a page fetches an album afresh when this changes
        self.on_change: Callable[[], None] = lambda: None

    def path(self, game_id: str, round_: int) -> Path:
        return self._folder / game_id / f"{round_:03}.jpg"

    def captions_path(self, game_id: str) -> Path:
        return self._folder / game_id / "captions.json"

    def has_pictures(self, game_id: str) -> bool:
        return any((self._folder / game_id).glob("*.jpg"))

    def note_change(self) -> None:
        self.changes += 1
        self.on_change()

    def keep(self, game_id: str, round_: int, picture: Picture) -> None:
        path = self.path(game_id, round_)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if shutil.disk_usage(path.parent).free > _SPARE_DISK_BYTES:
                write_whole(path, cutouts.jpeg(picture))
                self._trim()
                self.note_change()
        except OSError as error:
            log.warning("A recap picture was not kept: %s", error)

    def forget(self, game_id: str) -> None:
        shutil.rmtree(self._folder / game_id, ignore_errors=True)

    def _trim(self) -> None:
        files = {path: path.stat() for path in self._folder.glob("*/*.jpg")}
        excess = sum(file.st_size for file in files.values()) - self._max_bytes
        for oldest in sorted(files, key=lambda path: files[path].st_mtime_ns):
            if excess <= 0:
                break
            excess -= files[oldest].st_size
            oldest.unlink()
            with suppress(OSError):  # it still holds other rounds, or captions
                oldest.parent.rmdir()


class RecapRecorder:
    """Notices each round's end on the loop's thread, and gives the slow work to `submit`."""

    def __init__(self, recaps: Recaps, submit: Callable[[Job], object]) -> None:
        self._recaps = recaps
        self._submit = submit
        self._last: Shown | None = None

    def see(self, shown: Shown) -> None:
        last, self._last = self._last, shown
        if last is None or last.history.id != shown.history.id:
            return
        history, reading, progress = shown.history, shown.evidence, shown.history.progress
        done, were_done = _rounds_done(history), _rounds_done(last.history)
        if reading is None or progress is None:
            return
        # A camera that has failed leaves an earlier round's picture as the last one.
        pictured = history.game.recap.round_of(reading.observation)
        is_newer = progress.awaits_picture and reading is not last.evidence
        if (done > were_done and pictured == done) or (done == were_done and is_newer):
            before_the_press = history.earlier[-1][0]
            self._submit(partial(self._keep_picture, history, before_the_press, done, reading))
        # A phone's photo is kept at once: after a restart, no camera would take it again.
        is_photo = progress.takes_photo and shown.camera_trouble and pictured == done + 1
        if is_photo and (history is not last.history or reading is not last.evidence):
            self._submit(partial(self._keep_picture, history, history.state, done + 1, reading))

    def _keep_picture(
        self, history: GameHistory, state: GameState, round_: int, reading: AnyReading
    ) -> None:
        try:
            if (picture := history.game.recap.picture(state.referee, reading)) is not None:
                self._recaps.keep(history.id, round_, picture)
        except Exception:  # nothing reads this job's result, so the error must be logged here
            log.exception("Round %s's recap picture could not be cut out", round_)


def lives_lost_by_round(history: GameHistory) -> list[int]:
    states = (*(state for state, _ in history.earlier), history.state)
    referees = [state.referee for state in states if state.referee]
    at_start = {referee.round: referee.lives for referee in reversed(referees)}
    rounds = range(1, _rounds_done(history) + 1)
    lives = [referees[-1].lives]  # at the start of each round, from the last one backwards
    for round_ in range(rounds[-1] + 1 if rounds else 0, 0, -1):
        lives.append(at_start.get(round_, lives[-1]))  # the players may have skipped a round
    return [before - after for before, after in pairwise(reversed(lives[1:]))]


def _rounds_done(history: GameHistory) -> int:
    """Even of a game that the players have left."""
    state = history.state
    return history.game.progress(state.referee).rounds_done if state.referee else 0
