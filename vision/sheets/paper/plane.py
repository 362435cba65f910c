"""All the sheets lie on one table, and those of the pad are rectangles of one size on it.

A sheet's four corners are eight numbers, each a few pixels out. Once the table's tilt and the pad's
size are known, only three of them are free: where the sheet lies, and how it is turned.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.geometry import transform
from vision.sheets.paper.rectangles import camera_rays
from vision.types import Array, Quad

_USUAL_TILT = 0.2  # radians: a stand looks straight down, and a phone nearly so
_USUAL_ERROR = 0.01  # of a side's direction in radians, or of its place in sizes of the sheet
_TILT_STEPS = (0.2, 0.05, 0.0125)  # each search is round the best of the one before
_TILT_GRID = np.array(list(itertools.product(range(-4, 5), repeat=2)))
_LEAST_SHEETS = 3
_CURL = 0.02  # of a side. Paper curls and lenses distort, so a smaller error is left alone
# Log ratios. Paper that is farther out is not of the pad.
_LENS_ERROR, _MOST_SIZE_ERROR = 0.08, 0.16


@dataclass(frozen=True)
class TablePlane:
    picture_size: tuple[int, int]
    turn: Array  # 3 x 3: from the camera's axes to those of one that looks straight down
    sides: tuple[float, float] | None  # a sheet's shorter and longer, if several have shown them

    @classmethod
    def under(
        cls, outlines: Sequence[Quad], picture_size: tuple[int, int], pad_aspect: float | None
    ) -> Self:
        """The tilt at which the outlines are most nearly rectangles of one size."""
        if not outlines:
            return cls(picture_size, np.eye(3), None)
        rays, tilt = camera_rays(np.stack(outlines), picture_size), np.zeros(2)
        for step in _TILT_STEPS:
            tilts = tilt + step * _TILT_GRID
            turns = _turns(tilts)
            costs = _misfits(_flattened(rays, turns[:, None]), pad_aspect)
            best = (costs + 2 * np.log1p((tilts**2).sum(axis=1) / _USUAL_TILT**2)).argmin()
            tilt, turn = tilts[best], turns[best]
        short, long = np.median(np.sort(_side_pairs(_flattened(rays, turn))), axis=0).tolist()
        return cls(picture_size, turn, (short, long) if len(outlines) >= _LEAST_SHEETS else None)

    def aspect_of(self, corners: Quad) -> float:
        """On the table: the side from corner 0 to 1, over the side from 1 to 2."""
        first, second = _side_pairs(self._flatten(corners))
        return float(first / second)

    def rectangles_for(self, corners: Quad) -> list[Quad]:
        """The pad's rectangle, laid on each pair of neighbouring sides in each one's direction.

        There are none for an outline that fits the pad already, or is no such sheet.
        """
        if self.sides is None:
            return []
        flat = self._flatten(corners)
        lengths, steps = _side_pairs(flat), np.roll(flat, -1) - flat
        sides = np.array(self.sides)[lengths.argsort().argsort()]
        excess = np.log(lengths / sides)
        # A lens shrinks a whole sheet near the picture's edge. A wrong side spoils one length.
        if _CURL < abs(common := excess[abs(excess).argmin()]) < _LENS_ERROR:
            sides *= np.exp(common)
        errors = [*abs(abs(steps) - np.tile(sides, 2)), np.ptp(abs(flat[:2] - flat[2:]))]
        if max(errors) < _CURL * sides[0] or abs(excess).max() > _MOST_SIZE_ERROR:
            return []
        box = np.array([0, 1, 1, 0]) * sides[0] + 1j * np.array([0, 0, 1, 1]) * sides[1]
        turns = steps / abs(steps) / 1j ** np.arange(4)
        laid = [flat[n] + (box - box[n]) * turns[side] for n in range(4) for side in (n - 1, n)]
        homography = cv2.getPerspectiveTransform(_points(flat), corners)
        return [transform(homography, _points(each)) for each in laid]

    def _flatten(self, corners: Quad) -> Array:
        return _flattened(camera_rays(corners, self.picture_size), self.turn)


def _points(flat: Array) -> Quad:
    return np.asarray(np.c_[flat.real, flat.imag], np.float32)


def _turns(tilts: Array) -> Array:
    """From N x 2 tilts to N x 3 x 3 rotations, by Cayley's formula."""
    half = np.zeros((len(tilts), 3, 3))
    half[:, 2, :2] = tilts[:, ::-1] * (0.5, -0.5)
    half[:, :2, 2] = -half[:, 2, :2]
    return np.asarray(
        np.eye(3) + 2 * (half @ half - half) / (1 + (tilts**2).sum(axis=1) / 4)[:, None, None]
    )


def _flattened(rays: Array, turn: Array) -> Array:
    """Where rays (... x 3) meet the table, as complex numbers in about pixels."""
    x, y, z = np.moveaxis(rays @ np.swapaxes(turn, -1, -2), -1, 0)
    return np.asarray((x + 1j * y) * rays[..., 2] / np.maximum(z, 1))


def _side_pairs(flat: Array) -> Array:
    """... x 2: the mean length of each pair of opposite sides."""
    lengths = abs(np.roll(flat, -1, axis=-1) - flat)
    return np.asarray((lengths[..., :2] + lengths[..., 2:]) / 2)


def _misfits(flat: Array, pad_aspect: float | None) -> Array:
    """From tilts x sheets x 4 corners to a cost for each tilt. A poor side counts for little."""
    steps = np.roll(flat, -1, axis=-1) - flat
    errors = [np.angle(np.roll(steps, -1, axis=-1) / steps / 1j)]
    sides = np.log(np.sort(_side_pairs(flat)))
    errors.append(sides - np.median(sides, axis=1, keepdims=True))
    if pad_aspect:
        errors.append(np.diff(sides) - np.log(pad_aspect))
    return np.asarray(np.log1p((np.dstack(errors) / _USUAL_ERROR) ** 2).sum(axis=(1, 2)))
