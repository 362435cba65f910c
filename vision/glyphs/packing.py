"""Whether pieces are packed edge to edge, as only a player who means it lays them."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.glyphs.shapes import GlyphPart
from vision.types import Array

SEAM_WIDTH = 0.1  # in shape lengths: real pieces are learnt without their pale edges
SEAM_DEGREES = 12  # between two sides that lie together
# Tangram figures have 0.15 to 0.6 of their edges in seams. Aimless heaps have less, or overlap.
LEAST_SEAMS = 0.12
MOST_OVERLAP = 0.05  # of the figure's area
_CANVAS_PX = 160


def is_packed(shapes: Sequence[GlyphPart]) -> bool:
    return _seam_share(shapes) > LEAST_SEAMS and _overlap(shapes) < MOST_OVERLAP


def _seam_share(shapes: Sequence[GlyphPart]) -> float:
    """The share of the shapes' edges that face a side of another shape."""
    points = np.concatenate([shape.edge for shape in shapes])
    headings = np.concatenate([_headings(shape) for shape in shapes])
    owners = np.repeat(np.arange(len(shapes)), [len(shape.edge) for shape in shapes])
    near = np.abs(points[:, None] - points) < SEAM_WIDTH * np.mean([s.length for s in shapes])
    one, other = np.nonzero(near & (owners[:, None] != owners))
    facing = np.cos(headings[one] - headings[other]) < -np.cos(np.radians(SEAM_DEGREES))
    return len(np.unique(one[facing])) / len(points)


def _headings(shape: GlyphPart) -> Array:
    """In radians, along the edge, the same way round for every shape."""
    sense = np.sign(cv2.contourArea(shape.contours[0], oriented=True))
    return np.asarray(np.angle(sense * (np.roll(shape.edge, -1) - np.roll(shape.edge, 1))))


def _overlap(shapes: Sequence[GlyphPart]) -> float:
    """The share of the figure that lies under two shapes or more, hairlines apart."""
    corners = np.concatenate([shape.contours[0] for shape in shapes])
    origin, scale = corners.min(axis=0), (_CANVAS_PX - 1) / np.ptp(corners, axis=0).max()
    depth = np.zeros((_CANVAS_PX, _CANVAS_PX), np.uint8)
    for shape in shapes:
        polygons = [((contour - origin) * scale).astype(np.int32) for contour in shape.contours]
        depth[cv2.fillPoly(np.zeros_like(depth), polygons, [1]) > 0] += 1
    doubled = cv2.erode((depth > 1).view(np.uint8), np.ones((3, 3), np.uint8))
    return np.count_nonzero(doubled) / np.count_nonzero(depth)
