"""What the network sees of a figure.

The figure is drawn inside its enclosing circle and summed over a dartboard of cells. Turning the
figure by one sector only shifts the cells round, so one drawing serves for every way up.
"""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from vision.glyphs.shapes import JOINED_GAP, Shape, links
from vision.types import Array

SECTORS = 24  # so every figure is within 7.5 degrees of one of the ways up that are tried
RING_RADII = (0.14, 0.34, 0.54, 0.73, 0.92)  # in radii of the enclosing circle
CHANNELS = 8  # four kinds of shape, then four directions of edge
PER_SECTOR = len(RING_RADII) * CHANNELS
SUMMARY_SIZE = 12
INPUT_SIZE = SECTORS * PER_SECTOR + SUMMARY_SIZE

CANVAS_PX = 48  # the thinnest strokes are still two pixels wide
RADIUS_PX = 22
OVERSAMPLING = 2
SUBPIXEL_BITS = 4
CELL_BLUR = 0.085  # in radii: neighbouring cells overlap, so a small shift is a small change
TOUCHING_GAP = 0.08  # in shape lengths


def measure(shapes: Sequence[Shape], gaps: Array) -> tuple[Array, Array]:
    """The dartboard (SECTORS x PER_SECTOR), and a summary that no turn of the figure changes."""
    kinds, px_per_unit = _draw(shapes)
    silhouette = kinds[0] + kinds[1] + kinds[2] + kinds[3]
    channels = np.concatenate([kinds, _edge_directions(silhouette)]).reshape(CHANNELS, -1)
    # The square root evens out thick and thin strokes.
    board = np.sqrt(_cells() @ channels.T).reshape(SECTORS, PER_SECTOR)
    return board, _summary(shapes, gaps, float(silhouette.sum()) / px_per_unit**2)


def turned(boards: Array, summaries: Array, figures: Array, turns: Array) -> Array:
    """A row of network input for each of `figures`, turned anticlockwise by so many sectors."""
    sectors = (np.arange(SECTORS) + turns[:, None]) % SECTORS
    cells = boards[figures[:, None], sectors].reshape(len(figures), -1)
    return np.concatenate([cells, summaries[figures]], axis=1, dtype=np.float32)


def _draw(shapes: Sequence[Shape]) -> tuple[Array, float]:
    """One plane for each kind of shape, and the scale at which they were drawn."""
    centre, radius = cv2.minEnclosingCircle(np.concatenate([s.contours[0] for s in shapes]))
    side = CANVAS_PX * OVERSAMPLING
    scale = RADIUS_PX * OVERSAMPLING / radius * 2**SUBPIXEL_BITS
    offset = (side - 1) / 2 * 2**SUBPIXEL_BITS - np.array(centre) * scale
    canvas = np.zeros((side, side, 4), np.uint8)
    # Strokes and small shapes go on top, so that the order of stamping makes no difference.
    for shape in sorted(shapes, key=lambda shape: (round(shape.likeness[0]), -shape.area)):
        contours = [(contour * scale + offset).astype(np.int32) for contour in shape.contours]
        colour = [255 * share for share in shape.likeness]
        cv2.fillPoly(canvas, contours, colour, shift=SUBPIXEL_BITS)
    small = cv2.resize(canvas, (CANVAS_PX, CANVAS_PX), interpolation=cv2.INTER_AREA)
    return np.array(cv2.split(small), np.float32) / 255, RADIUS_PX / radius


def _edge_directions(silhouette: Array) -> Array:
    """How much edge runs round the centre, towards it, and along each of the two diagonals."""
    slope = cv2.Sobel(silhouette, -1, 1, 0) + np.complex64(1j) * cv2.Sobel(silhouette, -1, 0, 1)
    slope *= _towards_centre()
    # Squaring doubles the angle, which makes the two sides of a stroke alike.
    doubled = slope * slope / (2 * np.abs(slope) + 1e-6)
    return np.maximum([doubled.real, -doubled.real, doubled.imag, -doubled.imag], 0)


def _summary(shapes: Sequence[Shape], gaps: Array, covered_area: float) -> Array:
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
    """Each cell's weights over the pixels."""
    directions = np.exp(2j * np.pi * np.arange(SECTORS) / SECTORS)
    centres = np.outer(directions, RING_RADII).reshape(-1, 1)
    weights = np.exp(-0.5 * (np.abs(_pixels().ravel() - centres) / CELL_BLUR) ** 2)
    weights[weights < 1e-4] = 0  # denormal floats would slow every product down
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)
