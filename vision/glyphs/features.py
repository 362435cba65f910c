"""What the networks see of a figure.

The figure is drawn inside its enclosing circle and summed over a dartboard of cells. Turning the
figure by one sector only shifts the cells round, so one drawing serves for every way up.
"""

from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

import cv2
import numpy as np

from vision.glyphs.shapes import JOINED_GAP, Gaps, GlyphPart, links
from vision.masks import closed
from vision.types import Array, Image, Plane, Points, Vector

Dartboard: TypeAlias = Array  # SECTORS x (rings x channels), float32: see `_dartboard`

SECTORS = 24  # so every figure is within 7.5 degrees of one of the ways up that are tried
RING_RADII = (0.14, 0.34, 0.54, 0.73, 0.92)  # in radii of the enclosing circle

CANVAS_PX = 48  # the thinnest strokes are still two pixels wide
RADIUS_PX = 22
OVERSAMPLING = 2
SUBPIXEL_BITS = 4
CELL_BLUR = 0.085  # in radii: neighbouring cells overlap, so a small shift is a small change
SEAM_PX = 2  # on the oversampled canvas: gaps up to twice this wide are closed in a silhouette
TOUCHING_GAP = 0.08  # in shape lengths


def measure_strokes(shapes: Sequence[GlyphPart], gaps: Gaps) -> tuple[Dartboard, Array]:
    """A dartboard of each kind of shape and of edges, and a summary that no turn changes."""
    kinds, px_per_unit = _draw_kinds(shapes)
    silhouette = kinds[0] + kinds[1] + kinds[2] + kinds[3]
    summary = _summary(shapes, gaps, float(silhouette.sum()) / px_per_unit**2)
    return _dartboard(kinds, silhouette), summary


def measure_silhouette(shapes: Sequence[Sequence[Points]]) -> tuple[Dartboard, Array]:
    """A dartboard of what is covered, of its bays and of its edges. The summary is empty.

    Each shape is given as its outline, then its holes.
    """
    outlines = np.concatenate([contours[0] for contours in shapes], dtype=np.float32)
    scale, offset = _onto_canvas(outlines)
    covered, hull = np.zeros((2, CANVAS_PX * OVERSAMPLING, CANVAS_PX * OVERSAMPLING), np.uint8)
    for contours in shapes:
        polygons = [(contour * scale + offset).astype(np.int32) for contour in contours]
        cv2.fillPoly(covered, polygons, [255], shift=SUBPIXEL_BITS)
    corners = (cv2.convexHull(outlines) * scale + offset).astype(np.int32)
    cv2.fillConvexPoly(hull, corners, [255], shift=SUBPIXEL_BITS)
    covered = closed(covered, SEAM_PX)
    planes = _planes(cv2.merge([covered, cv2.subtract(hull, covered)]))
    return _dartboard(planes, planes[0]), np.zeros(0, np.float32)


def turned(boards: Array, summaries: Array, figures: Array, turns: Array) -> Array:
    """A row of network input for each of `figures`, turned anticlockwise by so many sectors."""
    sectors = (np.arange(SECTORS) + turns[:, None]) % SECTORS
    cells = boards[figures[:, None], sectors].reshape(len(figures), -1)
    return np.concatenate([cells, summaries[figures]], axis=1, dtype=np.float32)


def _dartboard(planes: Array, silhouette: Plane) -> Dartboard:
    """SECTORS rows, each with every ring's share of each plane and of four directions of edge."""
    channels = np.concatenate([planes, _edge_directions(silhouette)]).reshape(-1, CANVAS_PX**2)
    # The square root evens out thick and thin strokes.
    return np.asarray(np.sqrt(_cells() @ channels.T).reshape(SECTORS, -1))


def _onto_canvas(points: Points) -> tuple[float, Vector]:
    """The scale and offset that put the enclosing circle on the canvas, in its subpixels."""
    centre, radius = cv2.minEnclosingCircle(points)
    scale = RADIUS_PX * OVERSAMPLING / radius * 2**SUBPIXEL_BITS
    return scale, (CANVAS_PX * OVERSAMPLING - 1) / 2 * 2**SUBPIXEL_BITS - np.array(centre) * scale


def _planes(canvas: Image) -> Array:
    small = cv2.resize(canvas, (CANVAS_PX, CANVAS_PX), interpolation=cv2.INTER_AREA)
    return np.asarray(np.array(cv2.split(small), np.float32) / 255)


def _draw_kinds(shapes: Sequence[GlyphPart]) -> tuple[Array, float]:
    """One plane for each kind of shape, and their pixels to one of the shapes' units."""
    scale, offset = _onto_canvas(np.concatenate([shape.contours[0] for shape in shapes]))
    side = CANVAS_PX * OVERSAMPLING
    canvas = np.zeros((side, side, 4), np.uint8)
    # Strokes and small shapes go on top, so that the order of stamping makes no difference.
    for shape in sorted(shapes, key=lambda shape: (round(shape.likeness[0]), -shape.area)):
        contours = [(contour * scale + offset).astype(np.int32) for contour in shape.contours]
        colour = [255 * share for share in shape.likeness]
        cv2.fillPoly(canvas, contours, colour, shift=SUBPIXEL_BITS)
    return _planes(canvas), scale / OVERSAMPLING / 2**SUBPIXEL_BITS


def _edge_directions(silhouette: Plane) -> Array:
    """How much edge runs round the centre, towards it, and along each of the two diagonals."""
    slope = cv2.Sobel(silhouette, -1, 1, 0) + np.complex64(1j) * cv2.Sobel(silhouette, -1, 0, 1)
    slope *= _towards_centre()
    # Squaring doubles the angle, which makes the two sides of a stroke alike.
    doubled = slope * slope / (2 * np.abs(slope) + 1e-6)
    return np.maximum([doubled.real, -doubled.real, doubled.imag, -doubled.imag], 0)


def _summary(shapes: Sequence[GlyphPart], gaps: Gaps, covered_area: float) -> Array:
    count = len(shapes)
    neighbours = ((gaps < TOUCHING_GAP).sum(axis=1) - 1).tolist()
    areas, widths = [s.area for s in shapes], [s.width for s in shapes]
    kinds = [max(shares) for shares in zip(*(s.likeness for s in shapes), strict=True)]
    return np.array(
        [
            count / 4,
            2 / count,
            *kinds,
            min(areas) / max(areas),
            min(widths) / max(widths),
            2 * (1 - covered_area / sum(areas)),
            links(gaps)[-1][0] / JOINED_GAP,
            sum(neighbours) / count / 2,
            sum(touched <= 1 for touched in neighbours) / 3,
        ],
        np.float32,
    )


@cache
def _pixels() -> Array:
    """Where each pixel lies from the centre, in radii, as a complex number."""
    steps = (np.arange(CANVAS_PX) - (CANVAS_PX - 1) / 2) / RADIUS_PX
    return np.asarray(steps + 1j * steps[:, None], np.complex64)


@cache
def _towards_centre() -> Array:
    """Multiplying a direction by this measures it from the radius instead of from the x axis."""
    return np.asarray(_pixels().conj() / np.abs(_pixels()))


@cache
def _cells() -> Array:
    """A row for each cell of the dartboard: its weights over the canvas's pixels."""
    directions = np.exp(2j * np.pi * np.arange(SECTORS) / SECTORS)
    centres = np.outer(directions, RING_RADII).reshape(-1, 1)
    weights = np.exp(-0.5 * (np.abs(_pixels().ravel() - centres) / CELL_BLUR) ** 2)
    weights[weights < 1e-4] = 0  # denormal floats would slow every product down
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)
