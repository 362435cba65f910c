"""The faces of the stamps, as geometry. A face lies with its centroid at the origin."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from vision.sheets.results import Stamp
from vision.types import Array, Points


@dataclass(frozen=True)
class Shape:
    stamp: Stamp
    width: float  # a triangle's base, a rectangle's long side
    height: float
    stroke: float = 0.0  # the width of the line of an outline stamp; 0 for a solid one

    def scaled(self, factor: float) -> Self:
        width, height, stroke = (factor * size for size in (self.width, self.height, self.stroke))
        return replace(self, width=width, height=height, stroke=stroke)

    @property
    def area(self) -> float:
        """Within the outer edge."""
        share = {Stamp.CIRCLE: math.pi / 4, Stamp.TRIANGLE: 0.5}.get(self.stamp, 1.0)
        return share * self.width * self.height

    @property
    def inked_area(self) -> float:
        if not self.stroke:
            return self.area
        if self.stamp is Stamp.RECTANGLE:
            inner = (self.width - 2 * self.stroke) * max(0.0, self.height - 2 * self.stroke)
            return self.area - inner
        return self.area * (1 - max(0.0, 1 - self.stroke / self.inradius) ** 2)

    @property
    def size(self) -> float:
        return math.sqrt(self.area)

    @cached_property
    def reach(self) -> float:
        """From the centroid to the farthest point."""
        return float(np.hypot(*self.corners.T).max())

    @property
    def inradius(self) -> float:
        if self.stamp is Stamp.TRIANGLE:
            return 2 * self.area / (self.width + 2 * math.hypot(self.width / 2, self.height))
        return min(self.width, self.height) / 2

    @property
    def symmetry(self) -> float:
        """The least turn, in radians, after which the face looks the same; 0 for any turn."""
        if self.stamp is Stamp.TRIANGLE:
            equilateral = abs(self.height / self.width - math.sqrt(3) / 2) < 0.06
            return math.tau / (3 if equilateral else 1)
        return {Stamp.CIRCLE: 0.0, Stamp.SQUARE: math.pi / 2, Stamp.RECTANGLE: math.pi}[self.stamp]

    @cached_property
    def corners(self) -> Points:
        """The outer edge as a polygon, clockwise on the screen."""
        polygon: Array = _UNIT_CORNERS[self.stamp] * np.array([self.width, self.height], np.float32)
        return polygon

    def distance(self, points: Array) -> Array:
        """How far each of 2 x N points is outside the edge: N lengths, negative inside.

        Corners stay sharp: the distance is to the farthest of the sides' lines.
        """
        if self.stamp is Stamp.CIRCLE:
            squares = points * points
            oblong = self.height / self.width
            from_centre = np.sqrt(squares[0] * oblong + squares[1] / oblong + 1e-6)
            return np.asarray(from_centre - math.sqrt(self.width * self.height) / 2)
        normals, offsets = self._sides
        return np.asarray(np.maximum.reduce(normals @ points - offsets))

    def normals(self, points: Array) -> Array:
        """For 2 x N points, the 2 x N outward unit normals of the nearest edge."""
        if self.stamp is Stamp.CIRCLE:
            return np.asarray(points / np.sqrt(points[0] ** 2 + points[1] ** 2 + 1e-6))
        normals, offsets = self._sides
        beyond = normals @ points - offsets
        return np.asarray(normals.T @ (beyond == np.maximum.reduce(beyond)).astype(np.float32))

    @cached_property
    def _sides(self) -> tuple[Array, Array]:
        """Each side's outward normal (sides x 2) and its distance from the centroid (sides x 1)."""
        w, h = self.width, self.height
        if self.stamp is Stamp.TRIANGLE:
            x, y = h / math.hypot(w / 2, h), w / 2 / math.hypot(w / 2, h)
            lines = [(0.0, 1.0, h / 3), (x, -y, 2 * h * y / 3), (-x, -y, 2 * h * y / 3)]
        else:
            lines = [(1, 0, w / 2), (-1, 0, w / 2), (0, 1, h / 2), (0, -1, h / 2)]
        table = np.array(lines, np.float32)
        return np.ascontiguousarray(table[:, :2]), table[:, 2:]


_ROUND = np.linspace(0, math.tau, 32, endpoint=False)
_BOX = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]], np.float32)
_UNIT_CORNERS: dict[Stamp, Array] = {
    Stamp.CIRCLE: np.stack([np.cos(_ROUND), np.sin(_ROUND)], axis=1).astype(np.float32) / 2,
    Stamp.SQUARE: _BOX,
    Stamp.RECTANGLE: _BOX,
    Stamp.TRIANGLE: np.array([[0, -2 / 3], [0.5, 1 / 3], [-0.5, 1 / 3]], np.float32),
}
