"""Follows Shape it pieces from picture to picture. The way in to this package."""

from copy import copy
from dataclasses import replace

import cv2
import numpy as np

from vision.geometry import transform
from vision.pieces.arrangement import Layer
from vision.pieces.camera_moves import camera_from_pieces
from vision.pieces.learning import learn, warning_about
from vision.pieces.memory import Memory, Visibility
from vision.pieces.patience import Patience
from vision.pieces.placement import Placement
from vision.pieces.poses import angle_of, placed
from vision.pieces.reading import PiecesReading, read
from vision.pieces.results import Layout, Piece, SetUpWarning
from vision.pieces.sighting import Sighting
from vision.pieces.storage import Saved, TrackerError, decode, encode
from vision.pieces.working_size import at_working_size
from vision.table.colour import to_picture
from vision.table.problems import Problem
from vision.table.vetting import Vetting
from vision.types import Outline, Picture, Points

__all__ = ["PieceTracker", "TrackerError"]


class PieceTracker:
    """Learns the pieces from `setup`, where they lie apart. `empty` is the table without them."""

    def __init__(self, setup: Picture, empty: Picture | None = None) -> None:
        small = at_working_size(setup)
        self._vetting = Vetting()
        problem, memory = self._vetting.problem(setup, small), None
        if problem is None:
            learnt = learn(
                small, None if empty is None else at_working_size(empty, small.shape[1::-1])
            )
            if learnt.hand:
                problem = Problem.HAND
            elif learnt.placements:
                everywhere = np.ones(small.shape[:2], bool)
                memory = Memory.of_picture(
                    learnt.table, small, everywhere, camera=np.eye(3), placements=learnt.placements
                )
        self._start(Saved((setup.shape[1], setup.shape[0]), problem, memory))

    def _start(self, saved: Saved) -> None:
        self._size, self.setup_problem, self._memory = saved.size, saved.setup_problem, saved.memory
        self._patience = Patience()
        self.layout = (
            Layout(_pieces(self._memory, self._size, unmoved={}))
            if self._memory
            else Layout(problem=Problem.NO_SET_UP)
        )

    def set_up_warning(self) -> SetUpWarning | None:
        """Why the pieces just learnt may be wrong. They are followed all the same."""
        return warning_about(self._memory.scene) if self._memory else None

    def fork(self) -> "PieceTracker":
        """A tracker that goes on from here and leaves this one as it is. No picture is copied."""
        fork = copy(self)
        fork._vetting, fork._patience = copy(self._vetting), copy(self._patience)
        return fork

    def to_bytes(self) -> bytes:
        return encode(Saved(self._size, self.setup_problem, self._memory))

    @classmethod
    def from_bytes(cls, data: bytes) -> "PieceTracker":
        """Raises TrackerError if the data is damaged or from a newer Umpi."""
        tracker = cls.__new__(cls)
        tracker._vetting = Vetting()
        tracker._start(decode(data))
        return tracker

    def follow(self, picture: Picture) -> Layout:
        """What has changed since the last picture that had no problem."""
        if self._memory is not None:
            self.layout = self._followed(self._memory, picture)
        return self.layout

    def _followed(self, memory: Memory, picture: Picture) -> Layout:
        if picture.shape[1::-1] != self._size:
            return Layout(self.layout.pieces, problem=Problem.WRONG_SIZE)
        small = at_working_size(picture)
        if problem := self._vetting.problem(picture, small):
            return Layout(self.layout.pieces, problem=problem)
        reading = self._read(small, memory)
        if isinstance(reading, Problem):
            return Layout(self.layout.pieces, problem=reading)
        self._memory = after = reading.memory
        unmoved = {
            piece.id: piece
            for piece in self.layout.pieces
            if after.last_seen[piece.id] is memory.last_seen[piece.id]
            and after.camera is memory.camera
        }
        hidden, out_of_view = (
            tuple(piece for piece in sorted(after.last_seen) if after.visibility(piece) is state)
            for state in (Visibility.HIDDEN, Visibility.OUT_OF_VIEW)
        )
        pieces = _pieces(after, self._size, unmoved)
        recalled = _painted(after) if hidden or after.had_hand else None
        return Layout(
            pieces,
            reading.moved,
            reading.fouls,
            None,
            hidden,
            out_of_view,
            after.had_hand,
            recalled,
        )

    def _read(self, picture: Picture, memory: Memory) -> PiecesReading | Problem:
        sighting = Sighting.of(picture, memory)
        if sighting.is_misaligned:
            return Problem.CAMERA_MOVED
        if (hand := sighting.arm()) is None:
            reading = read(sighting)
            if (camera := camera_from_pieces(memory, reading.memory, reading.moved)) is not None:
                again = Sighting.of(picture, memory, camera)
                if not again.is_misaligned:
                    sighting, reading = again, read(again)
            hand = reading.hand
        if hand is not None:
            if self._patience.waits_for(hand, sighting):
                return Problem.HAND
            reading = read(sighting.around(hand))
        if any(sighting.is_dazzled(memory.last_seen[foul.piece]) for foul in reading.fouls):
            return Problem.GLARE
        if reading.lost_track and self._patience.waits_for_lost_piece():
            return Problem.LOST_TRACK
        if hand is None:
            self._patience = Patience()
        return reading


def _painted(memory: Memory) -> Picture:
    """Each piece as it was last seen, in the camera's view."""
    colours = np.zeros_like(memory.view.excess)
    for placement in (*memory.absent, *memory.placements):
        footprint = Layer(placement, memory.view).footprint
        np.copyto(colours[footprint.box], footprint.look[0], where=footprint.mask[..., None])
    return cv2.warpPerspective(to_picture(colours), memory.camera, colours.shape[1::-1])


def _pieces(memory: Memory, size: tuple[int, int], unmoved: dict[int, Piece]) -> tuple[Piece, ...]:
    """A hidden piece is listed where it was last seen."""
    lost = [placement for placement in memory.absent if placement.piece in memory.hidden]
    placements = sorted((*memory.placements, *lost), key=lambda placement: placement.piece)
    pieces = []
    for placement in placements:
        piece = unmoved.get(placement.piece) or _piece(placement, memory, size)
        layer = memory.scene.layer(placement.piece)
        pieces.append(replace(piece, under=memory.scene.lying_on(layer) if layer else ()))
    return tuple(pieces)


def _piece(placement: Placement, memory: Memory, size: tuple[int, int]) -> Piece:
    scale = np.array(size) / memory.table.seen.shape[::-1]

    def in_picture(points: Points) -> Outline:
        seen = transform(memory.camera, placed(points, placement.pose))
        return tuple(map(tuple, ((seen + 0.5) * scale - 0.5).tolist()))

    face = placement.face
    ((x, y),) = in_picture(np.zeros((1, 2)))
    table_x, table_y = ((placement.centre + 0.5) * scale - 0.5).tolist()
    outline, *holes = map(in_picture, face.outlines)
    return Piece(
        id=placement.piece,
        x=x,
        y=y,
        on_table=(table_x, table_y),
        size=face.size * float(np.sqrt(abs(np.linalg.det(placement.pose[:, :2])) * scale.prod())),
        angle=angle_of(placement.pose),
        symmetry=face.symmetry,
        flipped=placement.flipped,
        under=(),
        outline=outline,
        holes=tuple(holes),
    )
