"""Keeps a picture of each turn's drawings, or of each round's figure, for after the game."""

import logging
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from companion.eyes.sight import Sight
from companion.home import write_whole
from companion.loop import Shown
from companion.referee.ink_it import InkItMatch
from companion.referee.match import Match
from companion.referee.play import Play
from companion.referee.shape_it import ShapeItMatch
from companion.rules import ink_it, shape_it
from companion.web import cutouts
from companion.workers import Job
from vision.pieces.results import Layout
from vision.sheets.results import SheetsReading
from vision.types import Picture

log = logging.getLogger(__name__)

VERSION = 1
MAX_BYTES = 20_000_000
_SPARE_DISK_BYTES = 50_000_000  # pictures must never be why the journal cannot be saved
_SHEET_SIDE_PX = 300
_FIGURE_SIDE_PX = 560
_MOST_SHEETS = 10


class Recaps:
    """The files. Only `path` may be called from another thread than the one that writes."""

    def __init__(self, folder: Path, max_bytes: int = MAX_BYTES) -> None:
        self._folder = folder / f"v{VERSION}"
        self._max_bytes = max_bytes

    def path(self, game_id: str, round_: int) -> Path:
        return self._folder / game_id / f"{round_:03}.jpg"

    def keep(self, game_id: str, round_: int, picture: Picture | None) -> None:
        """With no picture, drops whichever one that round had."""
        path = self.path(game_id, round_)
        try:
            path.unlink(missing_ok=True)
            if picture is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                if shutil.disk_usage(path.parent).free > _SPARE_DISK_BYTES:
                    write_whole(path, cutouts.jpeg(picture))
                    self._trim()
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
            with suppress(OSError):  # it still holds other rounds
                oldest.parent.rmdir()


class Photographer:
    """Follows the screens, on the loop's thread, and has `submit` do the work beside it."""

    def __init__(self, recaps: Recaps, submit: Callable[[Job], object]) -> None:
        self._recaps = recaps
        self._submit = submit
        self._last: Shown | None = None

    def see(self, shown: Shown) -> None:
        last, self._last = self._last, shown
        if last is None or last.play.id != shown.play.id:
            return
        game_id, match = shown.play.id, shown.play.state.match
        done, were_done = rounds_done(match), rounds_done(last.play.state.match)
        for undone in range(done + 1, were_done + 1):
            self._submit(partial(self._recaps.keep, game_id, undone, None))
        # Shape it's OK waits for no reading, so the last move may be read during the count.
        is_guessing = isinstance(match, ShapeItMatch) and match.game.phase is shape_it.Phase.GUESS
        is_newer = is_guessing and done == were_done and shown.evidence is not last.evidence
        sight, play = shown.evidence, shown.play
        if sight and (is_newer or (done > were_done and _is_of_round(sight, done))):
            self._submit(lambda: self._recaps.keep(game_id, done, _picture(play, sight)))


def rounds_done(match: Match | None) -> int:
    """Those whose drawing or moving is over."""
    if not isinstance(match, InkItMatch | ShapeItMatch):
        return 0
    return match.round - (match.game.phase in (ink_it.Phase.DRAWING, shape_it.Phase.MOVING))


def lives_lost_by_round(play: Play) -> list[int]:
    states = (*(state for state, _ in play.earlier), play.state)
    matches = [state.match for state in states if state.match]
    if not matches:
        return []
    at_start = {match.round: match.lives for match in reversed(matches)}
    last = matches[-1]
    return [at_start[n] - at_start.get(n + 1, last.lives) for n in range(1, rounds_done(last) + 1)]


def _is_of_round(sight: Sight, round_: int) -> bool:
    """A camera that has failed leaves an earlier round's picture as the last one."""
    facts = sight.facts or {}
    return round_ in (facts.get("turn"), facts.get("counts_in_round"))


def _picture(play: Play, sight: Sight) -> Picture | None:
    reading = sight.reading
    if sight.picture is None or sight.facts is None:
        return None
    if isinstance(reading, Layout):
        pieces = reading.pieces
        return cutouts.pieces_alone(sight.picture, pieces, _FIGURE_SIDE_PX) if pieces else None
    # The press that ended drawing retired the turn's sheets, so ask the state before it.
    drawing = play.earlier[-1][0].match
    if isinstance(drawing, InkItMatch) and isinstance(reading, SheetsReading):
        in_play = [sheet.drawing for sheet in drawing.sheets.in_play.values() if sheet.count]
        sheets = sorted(
            sheet.corners
            for sheet, facts in zip(reading.sheets, sight.facts["sheets"], strict=True)
            if facts["drawing"] in in_play
        )
        if sheets:
            return cutouts.sheets_in_a_row(sight.picture, sheets[:_MOST_SHEETS], _SHEET_SIDE_PX)
    return None
