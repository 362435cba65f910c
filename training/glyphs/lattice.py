"""Redraws a silhouette in squares and half squares, as chunky pieces look when tidily laid.

It is many times quicker than packing a set of pieces.
"""

import math
from random import Random

import cv2
import numpy as np

from samples.figures.packing import likeness
from vision.types import Mask, Points

CELLS_COVERED = (7, 16)  # a tangram covers 8 squares, or 16 whose diagonal is its square's side
_CELLS, _CELL_PX = 12, 6  # along each side of the lattice, and of a cell
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
_TILES = (_SQUARE[:0], _SQUARE, *(np.delete(_SQUARE, corner, axis=0) for corner in range(4)))
_HALF = np.tri(_CELL_PX, k=-1) + np.eye(_CELL_PX) / 2  # without the top right corner
_TILE_PIXELS = np.array(
    [0 * _HALF, 0 * _HALF + 1, *(np.rot90(_HALF, 1 - corner) for corner in range(4))], np.float32
).reshape(len(_TILES), -1)


def tiled(silhouette: Mask, rng: Random, tries: int) -> tuple[list[Points], float]:
    """The tiles on the best of some lattices, in the uint8 mask's pixels, and their `likeness`."""
    moments = cv2.moments(silhouette)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    usual_pitch = math.sqrt(moments["m00"] / rng.uniform(*CELLS_COVERED))
    fits = []
    for _ in range(tries):
        zoom = _CELL_PX / usual_pitch * rng.uniform(0.9, 1.1)
        to_lattice = cv2.getRotationMatrix2D((0, 0), rng.choice((0, 0, 45)), zoom)
        middle = [(_CELLS / 2 + rng.random()) * _CELL_PX for _ in "xy"]
        to_lattice[:, 2] = middle - to_lattice[:, :2] @ centre
        drawn = cv2.warpAffine(silhouette, to_lattice, (_CELLS * _CELL_PX,) * 2)
        cells = drawn.reshape(_CELLS, _CELL_PX, _CELLS, _CELL_PX).swapaxes(1, 2)
        errors = cells.reshape(_CELLS**2, -1) @ (1 - 2 * _TILE_PIXELS.T) + _TILE_PIXELS.sum(axis=1)
        error = errors.min(axis=1).sum() / drawn.sum()
        fits.append((error, errors.argmin(axis=1), drawn, to_lattice))
    _, tiles, drawn, to_lattice = min(fits, key=lambda fit: fit[0])

    cells = _TILE_PIXELS[tiles].reshape(_CELLS, _CELLS, _CELL_PX, _CELL_PX).swapaxes(1, 2)
    covered = (cells.reshape(drawn.shape) > 0).astype(np.uint8)
    back = cv2.invertAffineTransform(to_lattice)
    polygons = [
        (_TILES[tiles[cell]] + divmod(cell, _CELLS)[::-1]) * _CELL_PX @ back[:, :2].T + back[:, 2]
        for cell in np.flatnonzero(tiles).tolist()
    ]
    return polygons, likeness(covered, drawn)
