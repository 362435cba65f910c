"""The model of one pressing of a stamp: its pose, size, colour, and uneven pressure."""

import math
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Self

import numpy as np

from vision.geometry import rotation
from vision.sheets.ink.patch import Patch
from vision.sheets.ink.shapes import Shape
from vision.sheets.results import Stamp
from vision.types import Array, Points

# The parameters. Sizes are log ratios to the stamp's width, height and stroke; fade is pressure
# leaning to one side; colour is an absorbance.
POSITION, ANGLE, SIZES, FADE, COLOUR = slice(0, 2), 2, slice(3, 6), slice(6, 8), slice(8, 11)
PARAMETERS = 11
_EDGE_SOFTNESS_PX = 1.0  # what the lens, the shrinking and the smoothing make of a sharp edge
_STROKE_SLACK = 0.25  # an outline's line widens with pressure far more than the stamp does
_MOST_OBLONG = 0.06  # what perspective may leave in a circle or a square
_MOST_FADE = 0.7  # from the middle of a stamp to its far side
_FADE_STIFFNESS = 0.6  # the cost of a fade of 1, in squared absorbance
_SIZE_GIVE = 0.35  # the cost of using up all the slack in one size
_LONGEST_STEP_PX = 2.5  # the slopes say nothing about an edge that is farther off


class FittedImpression:
    """One impression drawn on a patch, in the patch's pixels. It is never changed once made."""

    def __init__(self, patch: Patch, nominal: Shape, slack: float, values: Array) -> None:
        """`nominal` is the stamp, and `slack` the log ratio by which its sizes may be out."""
        self.patch, self.nominal, self.slack, self.values = patch, nominal, slack, values
        self.stamp, self.centre, self.colour = nominal.stamp, values[POSITION], values[COLOUR]
        wider, taller, bolder = map(math.exp, values[SIZES].tolist())
        sizes = nominal.width * wider, nominal.height * taller, nominal.stroke * bolder
        self.shape = Shape(self.stamp, *sizes)
        self.turn = rotation(float(values[ANGLE]))

        self.local = self.turn.T @ (patch.points - self.centre[:, None])  # in the stamp's own axes
        distance = self.shape.distance(self.local)
        self._outer, self._inner = within_edges(self.shape, distance, _EDGE_SOFTNESS_PX)
        self.cover: Array = (self._outer - self._inner) * 0.5  # N: the face's share of each pixel
        self._pressure = (values[FADE] / nominal.reach) @ self.local + 1
        self.amount: Array = self.cover * self._pressure  # N: of ink, 1 for the face's middle
        self.light: Array = np.maximum(1 - self.colour[:, None] * self.amount, 0.02)  # 3 x N
        self.stiffness = _stiffness(slack)
        self.strain = float(self.stiffness @ values**2)

    @classmethod
    def at(
        cls, patch: Patch, shape: Shape, slack: float, pose: Sequence[float], colour: Array
    ) -> Self:
        """`pose` is x, y and the angle in radians."""
        return cls(patch, shape, slack, np.array([*pose, 0, 0, 0, 0, 0, *colour], np.float32))

    @cached_property
    def area(self) -> float:
        """The pixels of the patch that the face covers."""
        return float(self.cover.sum()) + 1e-6

    @property
    def outline(self) -> Points:
        corners: Points = self.shape.corners @ self.turn.T + self.centre
        return corners

    def write_slopes(self, pixels: Array, light: Array, slopes: Array) -> None:
        """Fills `slopes` (11 x 3 x n, zeroed) with how the modelled `light` (3 x n) at some of the
        pixels changes with each parameter."""
        local, cover = self.local.take(pixels, axis=1), self.cover.take(pixels)
        step = self._pressure.take(pixels) * (0.5 / _EDGE_SOFTNESS_PX)
        more_ink = np.zeros((COLOUR.start, len(pixels)), np.float32)
        steepness = (1 - self._outer.take(pixels) ** 2) * step
        if isinstance(self._inner, np.ndarray):
            inner_steepness = (1 - self._inner.take(pixels) ** 2) * step
            steepness -= inner_steepness
            more_ink[SIZES][2] = inner_steepness * self.shape.stroke
        edge = self.shape.normals(local) * steepness
        more_ink[POSITION] = self.turn @ edge
        more_ink[ANGLE] = edge[1] * local[0] - edge[0] * local[1]
        more_ink[SIZES][:2] = edge * local
        more_ink[FADE] = local * (cover / self.nominal.reach)

        underneath = light / -self.light.take(pixels, axis=1)
        np.multiply(
            more_ink[:, None], underneath * self.colour[:, None], out=slopes[: COLOUR.start]
        )
        slopes[COLOUR].reshape(9, -1)[::4] = underneath * self.amount.take(pixels)  # the diagonal

    def moved(self, change: Array) -> "FittedImpression":
        """Takes as much of a step as keeps the impression near, and like its stamp."""
        x, y, angle = change[:3].tolist()
        travel = math.hypot(x, y) + abs(angle) * self.nominal.inradius
        step = change * min(1.0, _LONGEST_STEP_PX / max(travel, 1e-6))
        lowest, highest = _limits(self.slack)
        values = np.minimum(np.maximum(self.values + step, lowest), highest, dtype=np.float32)
        if self.stamp in (Stamp.CIRCLE, Stamp.SQUARE):
            wider, taller = values[SIZES][:2].tolist()
            oblong = max(-_MOST_OBLONG, min(_MOST_OBLONG, (wider - taller) / 2))
            values[SIZES][:2] = (wider + taller) / 2 + oblong, (wider + taller) / 2 - oblong
        return FittedImpression(self.patch, self.nominal, self.slack, values)


def within_edges(shape: Shape, distance: Array, softness: float) -> tuple[Array, Array | float]:
    """From -1 outside to 1 inside, for the outer edge and for an outline's inner one."""
    inner = np.tanh((distance + shape.stroke) / -softness) if shape.stroke else -1.0
    return np.tanh(distance / -softness), inner


@cache
def _stiffness(slack: float) -> Array:
    """What it costs, for each parameter squared, to stray from an even, true-sized impression."""
    size, stroke = _SIZE_GIVE / slack**2, _SIZE_GIVE / (slack + _STROKE_SLACK) ** 2
    return np.array([0, 0, 0, size, size, stroke, *[_FADE_STIFFNESS] * 2, 0, 0, 0], np.float32)


@cache
def _limits(slack: float) -> tuple[Array, Array]:
    highest = np.full(PARAMETERS, np.inf, np.float32)
    highest[SIZES] = slack, slack, slack + _STROKE_SLACK
    highest[FADE], highest[COLOUR] = _MOST_FADE, 1.0
    lowest = -highest
    lowest[COLOUR] = -0.08  # under a poor guess at the paper's white, ink may seem to brighten it
    return lowest, highest
