"""Where a piece lies, and the pixels that it covers there."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

import cv2
import numpy as np

from vision.masks import Box, shrunk
from vision.pieces.faces import Face
from vision.pieces.poses import Pose, angle_of, placed
from vision.table.colour import Colour
from vision.types import Array, Colours, Mask, Plane, Points, Vector

PixelIndices: TypeAlias = Array  # n, int: places in the whole table, counted row by row

NUDGE_SIZES = 0.12  # the rules' twentieth of a size and two degrees, with room for our own error
NUDGE_DEGREES = 8.0


@dataclass(frozen=True)
class Tone:
    """How sheen and shade alter a face's colours where it now lies."""

    shift: Colour = field(default_factory=lambda: np.zeros(3, np.float32))
    contrast: float = 1.0

    def applied(self, colours: Colours, face: Face) -> Colours:
        matrix = np.eye(3, 4, dtype=np.float32) * self.contrast
        matrix[:, -1] = face.mean_colour * (1 - self.contrast) + self.shift
        return cv2.transform(colours, matrix)


@dataclass(frozen=True, eq=False)
class Placement:
    piece: int
    face: Face
    flipped: bool
    pose: Pose
    tone: Tone = field(default_factory=Tone)
    _footprints: dict[tuple[int, int], "Footprint"] = field(default_factory=dict, init=False)

    @property
    def centre(self) -> Vector:
        return self.pose[:, 2]

    def differs_from(self, other: "Placement") -> bool:
        """By more than a nudge."""
        if self.flipped != other.flipped:
            return True
        if self.pose is other.pose:
            return False
        if np.linalg.norm(self.centre - other.centre) > NUDGE_SIZES * self.face.size:
            return True
        if self.face.symmetry == 0:
            return False
        period = 360 / self.face.symmetry
        turn = (angle_of(self.pose) - angle_of(other.pose)) % period
        return min(turn, period - turn) > NUDGE_DEGREES

    def footprint(self, size: tuple[int, int]) -> "Footprint":
        """On a table of that width and height."""
        if size not in self._footprints:
            self._footprints[size] = Footprint(self.face, self.pose.astype(float), size)
        return self._footprints[size]

    def in_tone(self, tone: Tone) -> "Placement":
        toned = replace(self, tone=tone)
        toned._footprints.update(self._footprints)
        return toned


class Footprint:
    """A face drawn at a pose. Its images cover only its `box`."""

    def __init__(self, face: Face, pose: Pose, size: tuple[int, int]) -> None:
        self._face, self._pose, self._size = face, pose, np.array(size)
        rim = placed(face.rim, pose)
        left, top = np.clip(rim.min(axis=0) - 2, 0, self._size - 2).astype(int).tolist()
        right, bottom = np.clip(rim.max(axis=0) + 4, 2, self._size).astype(int).tolist()
        self.box: Box = np.s_[top:bottom, left:right]
        self._within_box = pose - [[0, 0, left], [0, 0, top]], (right - left, bottom - top)
        self.mask: Mask = face.drawn(face.mask.astype(np.float32), *self._within_box) > 0.5

    @cached_property
    def look(self) -> tuple[Colours, Plane]:
        """Colours, and how much a difference from them counts."""
        look = self._face.drawn(self._face.look, *self._within_box)
        return cv2.cvtColor(look, cv2.COLOR_BGRA2BGR), cv2.extractChannel(look, 3)

    @cached_property
    def plain(self) -> Mask:
        """Where the piece has no lines of its own."""
        return shrunk(self.mask, 2) & (not self._face.patterned)

    @cached_property
    def rim(self) -> PixelIndices:
        return self._pixels(self._face.rim)

    @cached_property
    def surround(self) -> PixelIndices:
        return self._pixels(self._face.surround)

    def _pixels(self, points: Points) -> PixelIndices:
        columns, rows = np.clip(placed(points, self._pose) + 0.5, 0, self._size - 1).astype(int).T
        return np.asarray(rows * self._size[0] + columns)
