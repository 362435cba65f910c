"""Impressions and pieces as plain geometry: what each one is like, and which ones are joined."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np

from vision.types import Array, Outline, Points

Gaps: TypeAlias = Array  # n x n, float: between each two of n shapes, in shape lengths

# Gaps are measured in shape lengths (the mean of the two shapes'), so no size is ever assumed.
JOINED_GAP = 0.25  # sloppy strokes miss each other by up to about this much
FAR_GAP = 0.5  # gaps are capped here, which spares measuring shapes that lie far apart
EDGE_POINTS = 48  # along an outline; they measure a gap to about 0.03 lengths
OUTLINE_TOLERANCE = 0.01  # of a shape's length: finer detail is the camera's noise

_EDGE_STEPS = np.arange(EDGE_POINTS) / EDGE_POINTS


@dataclass(frozen=True)
class GlyphPart:
    contours: tuple[Points, ...]  # the outline, then any holes
    edge: Array  # points evenly spaced along the outline, as complex numbers
    centre: complex
    length: float  # across its enclosing circle
    width: float  # the short side of its tightest box
    area: float
    # How far it is a stroke (bar, arc, ring), round, square or pointed. The four add up to 1.
    likeness: tuple[float, float, float, float]


def describe(outline: Outline, holes: Sequence[Outline] = ()) -> GlyphPart | None:
    """Measure one impression or piece. An outline that encloses nothing gives None."""
    if len(outline) < 3:
        return None
    points: Points = np.array(outline, np.float32)
    (x, y), radius = cv2.minEnclosingCircle(points)
    points = cv2.approxPolyDP(points, OUTLINE_TOLERANCE * 2 * radius, closed=True)[:, 0]
    openings = [np.array(hole, np.float32) for hole in holes if len(hole) >= 3]
    area = cv2.contourArea(points) - sum(cv2.contourArea(hole) for hole in openings)
    if area <= 0:
        return None
    width, span = sorted(cv2.minAreaRect(points)[1])
    likeness = _likeness(
        elongation=span / width,
        solidity=area / cv2.contourArea(cv2.convexHull(points)),
        boxiness=area / (span * width),
    )
    edge = _evenly_along(points)
    return GlyphPart((points, *openings), edge, complex(x, y), 2 * radius, width, area, likeness)


def gaps_between(shapes: Sequence[GlyphPart]) -> Gaps:
    """The gap between each two shapes, in shape lengths: about 0 where they touch or overlap."""
    gaps = np.zeros((len(shapes), len(shapes)))
    for (i, one), (j, other) in itertools.combinations(enumerate(shapes), 2):
        gaps[i, j] = gaps[j, i] = _gap(one, other)
    return gaps


def links(gaps: Gaps) -> list[tuple[float, int, int]]:
    """The narrowest gaps that tie all the shapes together, narrowest first (Kruskal's tree)."""
    group_of = list(range(len(gaps)))
    pairs = itertools.combinations(range(len(gaps)), 2)
    tree = []
    for gap, i, j in sorted((float(gaps[i, j]), i, j) for i, j in pairs):
        kept, merged = group_of[i], group_of[j]
        if kept != merged:
            group_of = [kept if group == merged else group for group in group_of]
            tree.append((gap, i, j))
    return tree


def groups(count: int, joins: Sequence[tuple[float, int, int]]) -> list[list[int]]:
    """The sets of shapes that hang together by these links."""
    group_of = list(range(count))
    for _, i, j in joins:
        kept, merged = group_of[i], group_of[j]
        group_of = [kept if group == merged else group for group in group_of]
    return [[i for i in range(count) if group_of[i] == group] for group in sorted(set(group_of))]


def _likeness(
    elongation: float, solidity: float, boxiness: float
) -> tuple[float, float, float, float]:
    """A triangle fills 0.5 of its box, an ellipse 0.79 and a rectangle all of it."""
    hollow = _ramp(solidity, 0.85, 0.7)
    pointed = _ramp(boxiness, 0.7, 0.56) * (1 - hollow)
    stroke = max(hollow, _ramp(elongation, 1.5, 2.4)) * (1 - pointed)
    blunt = 1 - pointed - stroke
    square = blunt * _ramp(boxiness, 0.82, 0.92)
    return stroke, blunt - square, square, pointed


def _ramp(value: float, zero_at: float, one_at: float) -> float:
    return min(1.0, max(0.0, (value - zero_at) / (one_at - zero_at)))


def _evenly_along(points: Points) -> Array:
    corners = np.concatenate([points, points[:1]]).view(np.complex64)[:, 0]
    travelled = np.zeros(len(corners))
    travelled[1:] = np.abs(corners[1:] - corners[:-1]).cumsum()
    return np.asarray(np.interp(_EDGE_STEPS * travelled[-1], travelled, corners), np.complex64)


def _gap(one: GlyphPart, other: GlyphPart) -> float:
    length = (one.length + other.length) / 2
    if abs(one.centre - other.centre) > (1 + FAR_GAP) * length:
        return FAR_GAP
    if _starts_inside(one, other) or _starts_inside(other, one):
        return 0.0
    nearest = float(np.abs(one.edge[:, None] - other.edge).min())
    return min(nearest / length, FAR_GAP)


def _starts_inside(one: GlyphPart, other: GlyphPart) -> bool:
    """Edges tell nothing of a shape that lies wholly on another, but any one point does."""
    x, y = one.contours[0][0].tolist()
    return cv2.pointPolygonTest(other.contours[0], (x, y), measureDist=False) > 0
