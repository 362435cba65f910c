"""Learns and follows Shape it's pieces for the referee, and remembers them over a restart."""

import logging
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from companion.engine.observer import PARTLY_HIDDEN, Reading, ReadOptions, in_widths, spot_of
from companion.games.shape_it.observations import (
    Cleared,
    FollowPieces,
    LearnPieces,
    Learnt,
    PieceOutline,
    PiecesSeen,
    SeeEmptyTable,
    SeenFoul,
    SeenPiece,
    ShapeItSeen,
    ShapeItTask,
)
from companion.games.shape_it.pieces_file import keep_pieces
from companion.storage.files import write_whole
from vision.glyphs.recogniser import Strictness, glyphs_in_layout, is_plain
from vision.pieces.results import Layout, Piece, SetUpWarning
from vision.pieces.tracker import PieceTracker, TrackerError
from vision.pieces.working_size import at_working_size, working_size
from vision.table.earlier import EarlierTable
from vision.table.photo import PhotoError, load_photo
from vision.table.problems import Problem
from vision.table.reaches import MOST_REACHES, Reach, Side, near, sides_of_moves
from vision.types import Picture

log = logging.getLogger(__name__)

_EMPTY_TABLE = "empty-table.jpg"
_OUTLINE_ERROR_SIZES = 0.03  # finer than the OLED can show

_Figures = tuple[tuple[int, ...], ...]  # for each, its pieces
_Suspicion = SeenFoul | tuple[int, ...] | int  # a foul, a letter's pieces, or a piece that moved


@dataclass(frozen=True, eq=False)
class ShapeItObserver:
    folder: Path
    game_id: str = ""
    empty_table: Picture | None = None  # at the working size, until the pieces are learnt
    set_up: str = ""
    tracker: PieceTracker | None = None
    has_gap: bool = False  # Umpi was restarted, and whole rounds may have been played meanwhile
    needs_saving: bool = False
    letters: frozenset[tuple[int, ...]] = frozenset()  # those of the last observation
    suspicions: frozenset[_Suspicion] = frozenset()  # seen once, and awaiting a second look
    reaches: tuple[Reach, ...] = ()  # whose changes have not been seen yet

    def read(
        self, picture: Picture, task: ShapeItTask, options: ReadOptions
    ) -> tuple[Reading[ShapeItSeen], Self]:
        reading, after = replace(self, game_id=options.game_id)._read(picture, task, options)
        if isinstance(reading.result, Layout):
            reading = replace(reading, outlines=tuple(p.outline for p in reading.result.pieces))
        return reading, after

    def _read(
        self, picture: Picture, task: ShapeItTask, options: ReadOptions
    ) -> tuple[Reading[ShapeItSeen], Self]:
        if isinstance(task, SeeEmptyTable):
            # The tracker is large, and is on disk in case UNDO returns to it.
            return Reading(Cleared()), type(self)(
                self.folder, self.game_id, at_working_size(picture), needs_saving=True
            )
        if isinstance(task, LearnPieces):
            return self._learn(picture, task.set_up)
        observer = self if task.set_up == self.set_up else self._restored(task.set_up)
        observer = replace(observer, reaches=(*observer.reaches, *options.reaches)[-MOST_REACHES:])
        return observer._follow(picture, task, options)

    def save(self) -> None:
        if not self.needs_saving:
            return
        try:
            self.folder.mkdir(exist_ok=True)
            if self.tracker:
                keep_pieces(self._file(_pieces_name(self.set_up)), self.tracker.to_bytes())
            elif self.empty_table is not None:
                _, jpeg = cv2.imencode(".jpg", self.empty_table, [cv2.IMWRITE_JPEG_QUALITY, 95])
                write_whole(self._file(_EMPTY_TABLE), jpeg.tobytes())
        except OSError as error:
            log.warning("The pieces will not be known after a restart: %s", error)

    def _learn(self, picture: Picture, set_up: str) -> tuple[Reading[ShapeItSeen], Self]:
        empty = self._empty_table_like(picture)
        tracker = PieceTracker(picture, empty)
        if tracker.layout.problem and empty is not None:
            tracker = PieceTracker(picture)  # the circle may have lain on the "empty" table too
        layout = tracker.layout
        if layout.problem:
            trouble = tracker.setup_problem or layout.problem
            return Reading(trouble=trouble, result=layout), replace(self, needs_saving=False)
        height = in_widths(picture.shape[0], picture)
        outlines = tuple(map(_outline, layout.pieces))
        is_odd = tracker.set_up_warning() is SetUpWarning.ODD_OUTLINE
        learnt = Learnt(set_up, height, _seen_pieces(layout, picture), outlines, is_odd)
        after = type(self)(self.folder, self.game_id, None, set_up, tracker, needs_saving=True)
        return Reading(learnt, result=layout), after

    def _follow(
        self, picture: Picture, task: FollowPieces, options: ReadOptions
    ) -> tuple[Reading[ShapeItSeen], Self]:
        lost = PiecesSeen(self.set_up, lost=True)
        if self.tracker is None:
            return Reading(lost, Problem.LOST_TRACK), self
        tracker = self.tracker.fork()
        layout = tracker.follow(picture)
        if layout.problem == Problem.HAND and options.is_urgent:
            layout = tracker.follow(picture)  # a hand that lies beside the pieces is read around
        after = replace(self, tracker=tracker, needs_saving=bool(layout.moved or layout.fouls))
        if layout.problem == Problem.CAMERA_MOVED:
            return Reading(lost, layout.problem, layout), after
        if layout.problem in (Problem.LOST_TRACK, Problem.WRONG_SIZE):
            return Reading(lost, Problem.LOST_TRACK, layout), after
        if layout.problem:
            return Reading(trouble=layout.problem, result=layout), after
        letters, faint_letters = _letters(layout, Strictness(options.letters))
        sides = _sides(self.tracker.layout, layout, self.reaches, picture)
        seen = PiecesSeen(
            self.set_up,
            counts_in_round=None if self.has_gap else task.counts_in_round,
            height=in_widths(picture.shape[0], picture),
            pieces=_seen_pieces(layout, picture),
            moved=tuple(map(int, layout.moved)),
            moved_earlier=_moved_earlier(layout, picture, options.round_start),
            fouls=tuple(SeenFoul(str(foul.kind), int(foul.piece)) for foul in layout.fouls),
            letters=letters,
            faint_letters=faint_letters,
            hidden=tuple(map(int, layout.hidden)),
            bearings=tuple((piece, side.bearing) for piece, side in sides.items()),
            arms=tuple((piece, side.colours) for piece, side in sides.items()),
        )
        suspicions: set[_Suspicion] = {*seen.fouls, *(set(seen.letters) - self.letters)}
        if task.is_at_limit or len(seen.moved) > 1:  # otherwise there cannot be a move too many
            suspicions.update(seen.moved)
        if suspicions - self.suspicions:
            # The tracker stays as it was, so that the second look makes the same comparison.
            waiting = replace(self, suspicions=self.suspicions | suspicions, needs_saving=False)
            return Reading(seen, result=layout, is_provisional=True), waiting
        hidden = (spot_of((p.x, p.y), picture) for p in layout.pieces if p.id in layout.hidden)
        reaches = tuple(dict.fromkeys(each for spot in hidden for each in near(self.reaches, spot)))
        after = replace(after, has_gap=False, letters=frozenset(seen.letters), reaches=reaches)
        trouble = PARTLY_HIDDEN if _is_partly_hidden(layout, options.is_urgent) else None
        return Reading(seen, trouble, layout), replace(after, suspicions=frozenset())

    def _empty_table_like(self, picture: Picture) -> Picture | None:
        try:
            if (empty := self.empty_table) is None:
                empty = at_working_size(load_photo(self._file(_EMPTY_TABLE)).picture)
        except PhotoError:
            return None
        return empty if empty.shape[1::-1] == working_size(*picture.shape[1::-1]) else None

    def _restored(self, set_up: str) -> Self:
        try:
            # Earlier releases did not put the game's id before the name.
            path = max(self.folder.glob(f"*{_pieces_name(set_up)}"), key=lambda p: len(p.name))
            tracker = PieceTracker.from_bytes(path.read_bytes())
        except (OSError, ValueError, TrackerError) as error:
            log.warning("The pieces are no longer known: %s", error)
            tracker = None
        return type(self)(self.folder, self.game_id, None, set_up, tracker, has_gap=True)

    def _file(self, name: str) -> Path:
        return self.folder / f"{self.game_id}.{name}"


def _is_partly_hidden(layout: Layout, holds_up_game: bool) -> bool:
    """A hand may hide a piece that was out of view. Without one, waiting would mend nothing."""
    if layout.has_hand:
        return bool(layout.hidden or layout.out_of_view)
    return bool(layout.hidden) and not holds_up_game


def _pieces_name(set_up: str) -> str:
    # Hashed, since in a replay the name comes from somebody else's archive.
    return f"{zlib.crc32(set_up.encode()):08x}.pieces"


def _sides(
    before: Layout, now: Layout, reaches: Sequence[Reach], picture: Picture
) -> dict[int, Side]:
    """For each piece that has stirred or gone, whose arm it was, if that is clear."""
    starts, ends = ({piece.id: piece for piece in each.pieces} for each in (before, now))
    moves = {}
    for id_ in sorted(starts.keys() | ends.keys()):
        start, end = starts.get(id_) or ends[id_], ends.get(id_) or starts[id_]
        if (start.outline, id_ in starts) != (end.outline, id_ in ends):
            moves[int(id_)] = spot_of((start.x, start.y), picture), spot_of((end.x, end.y), picture)
    return sides_of_moves(reaches, moves)


def _letters(layout: Layout, strictness: Strictness) -> tuple[_Figures, _Figures]:
    """The plain ones, and the faint ones. A figure that cannot all be seen is not asked about."""
    figures = {
        tuple(int(layout.pieces[index].id) for index in glyph.members): is_plain(glyph, strictness)
        for glyph in glyphs_in_layout(layout.pieces, strictness)
    }
    seen = [each for each in figures if {*layout.hidden, *layout.out_of_view}.isdisjoint(each)]
    return tuple(f for f in seen if figures[f]), tuple(f for f in seen if not figures[f])


def _moved_earlier(layout: Layout, picture: Picture, start: Picture | None) -> tuple[int, ...]:
    if start is None or not layout.moved:
        return ()
    earlier, moved = EarlierTable(start, picture), set(layout.moved)
    return tuple(int(p.id) for p in layout.pieces if p.id in moved and earlier.showed(p.outline))


def _seen_pieces(layout: Layout, picture: Picture) -> tuple[SeenPiece, ...]:
    return tuple(
        SeenPiece(
            int(piece.id),
            spot_of(piece.on_table, picture),
            in_widths(piece.size, picture),
            round(float(piece.angle), 1),
            int(piece.symmetry),
            bool(piece.flipped),
        )
        for piece in layout.pieces
        if piece.id not in layout.out_of_view
    )


def _outline(piece: Piece) -> PieceOutline:
    edges = (
        cv2.approxPolyDP(np.array(edge, np.int32), _OUTLINE_ERROR_SIZES * piece.size, True)
        for edge in (piece.outline, *piece.holes)
    )
    return tuple(tuple((int(x), int(y)) for x, y in edge.reshape(-1, 2)) for edge in edges)
