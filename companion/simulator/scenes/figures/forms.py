"""What kind of shape an outline is, and which way up it rests.

Points are complex numbers with y down, so multiplying by a `turn` of length 1 turns clockwise.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Points: TypeAlias = NDArray[Any]


class Kind(Enum):
    ROUND = auto()
    SQUARE = auto()
    TRIANGLE = auto()
    BAR = auto()
    ARC = auto()
    ELBOW = auto()
    RING = auto()
    DOME = auto()  # a half disc
    OVAL = auto()
    ZIGZAG = auto()
    LUMP = auto()  # anything else: a star, a heart, a trapezium


COMPACT = frozenset({Kind.ROUND, Kind.SQUARE, Kind.TRIANGLE, Kind.DOME, Kind.OVAL, Kind.LUMP})


@dataclass(frozen=True, eq=False)
class Form:
    """A stamp or piece at rest: lying along x with its peak up, and its box centred on 0."""

    index: int  # among the outlines that the kit was made from
    kind: Kind
    outline: Points
    holes: tuple[Points, ...]
    width: float
    height: float
    centroid: complex
    resting_turn: complex  # what brought the given outline to rest
    spine: tuple[complex, complex, complex]  # an arc's or elbow's left end, peak and right end

    @property
    def size(self) -> float:
        return math.sqrt(self.width * self.height)


def turn_of(degrees: float) -> complex:
    return cmath.rect(1, math.radians(degrees))


def as_rows(points: Points) -> Points:
    """Complex points as rows of x, y."""
    return points.astype(np.complex128).view(np.float64).reshape(-1, 2)


def form_of(index: int, contours: Sequence[ArrayLike], kind: Kind | None = None) -> Form:
    rows = [np.ascontiguousarray(contour, np.float32).reshape(-1, 2) for contour in contours]
    kind = kind or _kind(rows[0], has_holes=len(rows) > 1)
    outline, *holes = (contour.view(np.complex64)[:, 0].astype(complex) for contour in rows)
    moments = [cv2.moments(contour) for contour in rows]
    area, x, y = (
        2 * moments[0][m] - sum(each[m] for each in moments) for m in ("m00", "m10", "m01")
    )
    centroid = complex(x, y) / area
    spine = _spine(rows[0]) if kind in (Kind.ARC, Kind.ELBOW) else (centroid,) * 3
    turn = _resting_turn(kind, rows[0], spine)
    left, top = as_rows(outline * turn).min(axis=0)
    right, bottom = as_rows(outline * turn).max(axis=0)
    middle = complex(left + right, top + bottom) / 2
    start, peak, end = (point * turn - middle for point in spine)
    return Form(
        index=index,
        kind=kind,
        outline=outline * turn - middle,
        holes=tuple(hole * turn - middle for hole in holes),
        width=float(right - left),
        height=float(bottom - top),
        centroid=centroid * turn - middle,
        resting_turn=turn,
        spine=(start, peak, end),
    )


def _kind(outline: Points, has_holes: bool) -> Kind:
    """A triangle fills 0.5 of its tightest box, an ellipse 0.79 and a rectangle all of it."""
    if has_holes:
        return Kind.RING
    short, long = sorted(cv2.minAreaRect(outline)[1])
    area = cv2.contourArea(outline)
    elongation, boxiness = long / short, area / (short * long)
    corners = len(cv2.approxPolyDP(outline, 0.012 * long, closed=True))
    if area < 0.8 * cv2.contourArea(cv2.convexHull(outline)):
        hollows = sum(depth > 0.08 * long for depth, *_ in _hollows(outline))
        if hollows == 1:
            return Kind.ELBOW if corners <= 6 else Kind.ARC
        return Kind.ZIGZAG if elongation > 1.8 else Kind.LUMP
    if boxiness < 0.58:
        return Kind.TRIANGLE
    if elongation > 2.4 and boxiness > 0.83:
        return Kind.BAR
    if boxiness > 0.92:
        return Kind.SQUARE
    if corners <= 5:
        return Kind.LUMP
    if elongation < 1.3:
        fills_its_circle = area > 0.72 * math.pi * cv2.minEnclosingCircle(outline)[1] ** 2
        return Kind.ROUND if fills_its_circle else Kind.LUMP
    longest_side = np.linalg.norm(outline - np.roll(outline, 1, axis=0), axis=1).max()
    return Kind.DOME if longest_side > 0.9 * long else Kind.OVAL


def _hollows(outline: Points) -> list[tuple[float, complex, complex, complex]]:
    """Each bay in the outline: its depth, one side of its mouth, its deepest point, the other."""
    points = outline.view(np.complex64)[:, 0].astype(complex)
    hull = sorted(map(int, cv2.convexHull(outline, returnPoints=False).ravel()))
    bays = []
    for first, last in zip(hull, [*hull[1:], hull[0] + len(points)], strict=True):
        shore = points.take(np.arange(first, last + 1), mode="wrap")
        mouth = shore[-1] - shore[0]
        if len(shore) > 2 and mouth:
            depths = np.abs(((shore - shore[0]) / mouth).imag) * abs(mouth)
            bays.append((float(depths.max()), shore[0], shore[depths.argmax()], shore[-1]))
    return bays


def _spine(outline: Points) -> tuple[complex, complex, complex]:
    """The inner edge's ends and peak, each moved half a thickness into the piece."""
    _, start, peak, end = max(_hollows(outline), key=lambda bay: bay[0])
    if ((peak - start) / (end - start)).imag > 0:
        start, end = end, start
    half_thickness = 1.15 * cv2.contourArea(outline) / cv2.arcLength(outline, closed=True)
    mouth = (start + end) / 2
    start, peak, end = (
        complex(point + half_thickness * (point - mouth) / abs(point - mouth))
        for point in (start, peak, end)
    )
    return start, peak, end


def _resting_turn(kind: Kind, outline: Points, spine: Sequence[complex]) -> complex:
    if kind in (Kind.ARC, Kind.ELBOW):
        along = spine[2] - spine[0]
    elif kind is Kind.TRIANGLE:
        a, b, c = (complex(*xy) for xy in cv2.minEnclosingTriangle(outline)[1].reshape(3, 2))
        peak, left, right = min(
            [(a, b, c), (b, c, a), (c, a, b)],
            key=lambda corners: abs(abs(corners[1] - corners[0]) - abs(corners[2] - corners[0])),
        )
        along = right - left if ((peak - left) / (right - left)).imag < 0 else left - right
    else:
        middle, (width, height), degrees = cv2.minAreaRect(outline)
        along = turn_of(degrees if width >= height else degrees + 90)
        moments = cv2.moments(outline)
        heavy_side = complex(moments["m10"], moments["m01"]) / moments["m00"] - complex(*middle)
        along = along if (heavy_side / along).imag >= 0 else -along
    return abs(along) / along
