"""Learns and follows Shape it's pieces for the referee, and remembers them over a restart."""

import logging
import zlib
from pathlib import Path

import cv2
import numpy as np

from companion.engine.observer import Reading, ReadOptions, in_widths, spot_of
from companion.engine.referee import Facts, Task
from companion.games.shape_it.referee import LEARN_PIECES, SEE_EMPTY_TABLE
from companion.storage.paths import write_whole
from vision.glyphs.recogniser import Strictness, glyphs_in_layout
from vision.pieces.results import Layout
from vision.pieces.tracker import PieceTracker, TrackerError
from vision.table.photo import PhotoError, load_photo
from vision.table.problems import Problem
from vision.types import Picture

log = logging.getLogger(__name__)

_EMPTY_TABLE = "empty-table.jpg"
_OUTLINE_ERROR_SIZES = 0.03  # finer than the OLED can show


class ShapeItObserver:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._empty: Picture | None = None
        self._tracker: PieceTracker | None = None
        self._set_up = ""
        self._has_gap = False  # nobody knows what happened since the last reading

    def look(self, picture: Picture, task: Task, options: ReadOptions) -> Reading:
        if task.job == SEE_EMPTY_TABLE:
            return self._see_empty_table(picture)
        if task.job == LEARN_PIECES:
            return self._learn(picture, task.brief["set_up"])
        return self._follow(picture, task.brief, Strictness(options.letters))

    def _see_empty_table(self, picture: Picture) -> Reading:
        self._empty = picture
        self._put_the_tracker_away()
        _, encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 95])
        self._keep(_EMPTY_TABLE, encoded.tobytes())
        return Reading({})

    def _learn(self, picture: Picture, set_up: str) -> Reading:
        self._put_the_tracker_away()
        empty = self._empty_table_like(picture)
        tracker = PieceTracker(picture, empty)
        if tracker.layout.problem and empty is not None:
            tracker = PieceTracker(picture)  # the circle may have lain on the "empty" table too
        layout = tracker.layout
        if layout.problem:
            return Reading(trouble=tracker.setup_problem or layout.problem, result=layout)
        self._set_up, self._tracker, self._has_gap = set_up, tracker, False
        self._empty = None  # the tracker has what it needs, and a frame is large
        self._keep(self._tracker_file, tracker.to_bytes())
        facts = self._facts(layout, picture, None, Strictness.OFF)
        return Reading({**facts, "outlines": _outlines(layout)}, result=layout)

    def _follow(self, picture: Picture, brief: Facts, letters: Strictness) -> Reading:
        if brief["set_up"] != self._set_up:
            self._restore(brief["set_up"])
        if self._tracker is None:
            return Reading({"set_up": self._set_up, "lost": True}, Problem.LOST_TRACK)
        self._empty = None  # UNDO may have come back from a new set-up
        layout = self._tracker.follow(picture)
        if layout.problem in (Problem.LOST_TRACK, Problem.WRONG_SIZE):
            self._has_gap = True
            return Reading({"set_up": self._set_up, "lost": True}, Problem.LOST_TRACK, layout)
        if layout.problem:
            return Reading(trouble=layout.problem, result=layout)
        if layout.moved or layout.fouls:
            self._keep(self._tracker_file, self._tracker.to_bytes())
        counts_in_round = None if self._has_gap else brief["counts_in_round"]
        self._has_gap = False
        return Reading(self._facts(layout, picture, counts_in_round, letters), result=layout)

    def _facts(
        self, layout: Layout, picture: Picture, counts_in_round: int | None, letters: Strictness
    ) -> Facts:
        return {
            "set_up": self._set_up,
            "lost": False,
            "counts_in_round": counts_in_round,
            "height": in_widths(picture.shape[0], picture),
            "pieces": [
                {
                    "id": int(piece.id),
                    "spot": list(spot_of(piece.on_table, picture)),
                    "size": in_widths(piece.size, picture),
                    "angle": round(float(piece.angle), 1),
                    "symmetry": int(piece.symmetry),
                    "flipped": bool(piece.flipped),
                }
                for piece in layout.pieces
            ],
            "moved": [int(piece) for piece in layout.moved],
            "fouls": [{"kind": str(foul.kind), "piece": int(foul.piece)} for foul in layout.fouls],
            "letters": [
                [int(layout.pieces[place].id) for place in glyph.members]
                for glyph in glyphs_in_layout(layout.pieces, letters)
            ],
        }

    @property
    def _tracker_file(self) -> str:
        # Hashed, since in a replay the name comes from somebody else's archive.
        return f"{zlib.crc32(self._set_up.encode()):08x}.pieces"

    def _empty_table_like(self, picture: Picture) -> Picture | None:
        try:
            empty = self._empty
            empty = load_photo(self._folder / _EMPTY_TABLE).picture if empty is None else empty
        except PhotoError:
            return None
        return empty if empty.shape == picture.shape else None

    def _put_the_tracker_away(self) -> None:
        """It is large, and on disk should UNDO return to it."""
        self._set_up, self._tracker = "", None

    def _restore(self, set_up: str) -> None:
        self._set_up, self._tracker, self._has_gap = set_up, None, True
        try:
            self._tracker = PieceTracker.from_bytes(
                (self._folder / self._tracker_file).read_bytes()
            )
        except (OSError, TrackerError) as error:
            log.warning("The pieces are no longer known: %s", error)

    def _keep(self, name: str, content: bytes) -> None:
        """Keeps the set-up before too, since UNDO can return to it."""
        try:
            self._folder.mkdir(exist_ok=True)
            write_whole(self._folder / name, content)
            others = set(self._folder.glob("*.pieces")) - {self._folder / self._tracker_file}
            for stale in sorted(others, key=lambda path: path.stat().st_mtime)[:-1]:
                stale.unlink()
        except OSError as error:
            log.warning("The pieces will not be known after a restart: %s", error)


def _outlines(layout: Layout) -> list[list[list[list[float]]]]:
    """For each piece its outer edge, then its holes, in whole pixels."""
    return [
        [
            cv2.approxPolyDP(np.array(edge, np.int32), _OUTLINE_ERROR_SIZES * piece.size, True)
            .reshape(-1, 2)
            .tolist()
            for edge in (piece.outline, *piece.holes)
        ]
        for piece in layout.pieces
    ]
