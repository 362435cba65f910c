"""Points and polygons on the table: millimetres, x to the right, y downwards."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Point: TypeAlias = tuple[float, float]
Polygon: TypeAlias = tuple[Point, ...]
Points: TypeAlias = Sequence[Point] | Array
Colour: TypeAlias = tuple[float, float, float]  # blue, green, red, from 0 to 255


@dataclass(frozen=True)
class Pose:
    x: float = 0
    y: float = 0
    angle: float = 0  # degrees clockwise

    @property
    def point(self) -> Point:
        return self.x, self.y

    @property
    def matrix(self) -> Array:
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return np.array([[cos, -sin, self.x], [sin, cos, self.y], [0, 0, 1]])

    def apply(self, points: Points) -> Array:
        """From a thing's own coordinates to those of what it lies on."""
        return transform(self.matrix, points)

    def undo(self, points: Points) -> Array:
        return transform(np.linalg.inv(self.matrix), points)

    def carrying(self, inner: "Pose") -> "Pose":
        """Where a pose ends up that was given in this one's coordinates."""
        x, y = self.apply([inner.point])[0].tolist()
        return Pose(x, y, self.angle + inner.angle)

    def shifted(self, x: float, y: float, angle: float = 0) -> "Pose":
        return Pose(self.x + x, self.y + y, self.angle + angle)


ORIGIN = Pose()


def transform(matrix: Array, points: Points) -> Array:
    return np.asarray(cv2.perspectiveTransform(np.array([points], np.float64), matrix)[0])


def polygon(points: Iterable[Any]) -> Polygon:
    return tuple((float(x), float(y)) for x, y in points)


def polar(length: float, degrees: float) -> Point:
    return length * math.cos(math.radians(degrees)), length * math.sin(math.radians(degrees))


def box(width: float, height: float) -> Polygon:
    """Clockwise from the top left, around the origin."""
    x, y = width / 2, height / 2
    return (-x, -y), (x, -y), (x, y), (-x, y)


def regular(radius: float, sides: int = 48) -> Polygon:
    """A regular polygon that points up; by default, as good as a circle."""
    return tuple(polar(radius, 360 * side / sides - 90) for side in range(sides))


def rounded_box(width: float, height: float, radius: float) -> Polygon:
    return polygon(
        np.add(corner, polar(radius, 180 + 90 * quarter + degrees))
        for quarter, corner in enumerate(box(width - 2 * radius, height - 2 * radius))
        for degrees in range(0, 91, 15)
    )


def heart(width: float) -> Polygon:
    turn = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    y = -13 * np.cos(turn) + 5 * np.cos(2 * turn) + 2 * np.cos(3 * turn) + np.cos(4 * turn)
    return polygon(np.column_stack([16 * np.sin(turn) ** 3, y]) * width / 32)


def area_and_centroid(outline: Points, holes: Iterable[Points] = ()) -> tuple[float, Point]:
    total = np.zeros(3)
    for index, ring in enumerate([outline, *holes]):
        moments = cv2.moments(np.array(ring, np.float32))
        total += np.array([moments["m00"], moments["m10"], moments["m01"]]) * (-1 if index else 1)
    return float(total[0]), (float(total[1] / total[0]), float(total[2] / total[0]))


def depth_inside(outline: Points, point: Point) -> float:
    """How far inside the outline a point lies; negative outside."""
    return cv2.pointPolygonTest(np.array(outline, np.float32), point, measureDist=True)


def hulls_meet(one: Points, other: Points) -> bool:
    hulls = [cv2.convexHull(np.array(points, np.float32)) for points in (one, other)]
    return cv2.intersectConvexConvex(hulls[0], hulls[1])[0] > 0
