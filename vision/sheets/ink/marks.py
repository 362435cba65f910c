"""The model of one pressing of a stamp, and the least-squares fit of several to a patch.

Each mark lets a share of the light through, and where marks overlap the shares multiply.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from typing import Self

import numpy as np

from vision.sheets.ink.patch import Patch, discounted
from vision.sheets.ink.shapes import Shape, rotation
from vision.sheets.results import Stamp
from vision.types import Array

# A mark's parameters. Sizes are log ratios to its stamp's; fade is pressure leaning to one side.
POSITION, ANGLE, SIZES, FADE, COLOUR = slice(0, 2), 2, slice(3, 6), slice(6, 8), slice(8, 11)
_PARAMETERS = 11
EDGE_SOFTNESS_PX = 1.0  # what the lens, the shrinking and the smoothing make of a sharp edge
_STROKE_SLACK = 0.25  # an outline's line widens with pressure far more than the stamp does
_MOST_OBLONG = 0.06  # what perspective may leave in a circle or a square
_MOST_FADE = 0.7  # from the middle of a stamp to its far side
_FADE_STIFFNESS = 0.6  # the cost of a fade of 1, in squared absorbance
_SIZE_GIVE = 0.35  # the cost of using up all the slack in one size
_LONGEST_STEP_PX = 2.5  # the slopes say nothing about an edge that is farther off


@dataclass(frozen=True, eq=False)
class Mark:
    patch: Patch
    nominal: Shape  # the stamp, in pixels of the patch
    slack: float  # by what log ratio this mark's sizes may differ from the stamp's
    values: Array

    @classmethod
    def at(
        cls, patch: Patch, shape: Shape, slack: float, pose: Sequence[float], colour: Array
    ) -> Self:
        """`pose` is x, y and angle."""
        return cls(patch, shape, slack, np.array([*pose, 0, 0, 0, 0, 0, *colour], np.float32))

    @property
    def stamp(self) -> Stamp:
        return self.nominal.stamp

    @property
    def centre(self) -> Array:
        return self.values[POSITION]

    @property
    def colour(self) -> Array:
        return self.values[COLOUR]

    @cached_property
    def shape(self) -> Shape:
        wider, taller, bolder = map(math.exp, self.values[SIZES].tolist())
        stamp = self.nominal
        return Shape(self.stamp, stamp.width * wider, stamp.height * taller, stamp.stroke * bolder)

    @cached_property
    def turn(self) -> Array:
        return rotation(float(self.values[ANGLE]))

    @property
    def outline(self) -> Array:
        corners: Array = self.shape.corners @ self.turn.T + self.centre
        return corners

    @cached_property
    def _geometry(self) -> tuple[Array, Array, Array, Array | float]:
        """Each pixel's place in the stamp's own axes, the edge's normal there, and how far it is
        within the outer and the inner edge, from -1 to 1."""
        local = self.turn.T @ (self.patch.points - self.centre[:, None])
        distance, normal = self.shape.distance(local)
        return (local, normal, *within_edges(self.shape, distance, EDGE_SOFTNESS_PX))

    @cached_property
    def cover(self) -> Array:
        """How much of each pixel the stamp's face covers."""
        _, _, outer, inner = self._geometry
        return (outer - inner) / 2

    @cached_property
    def _pressure(self) -> Array:
        pressure: Array = 1 + (self.values[FADE] / self.nominal.reach) @ self._geometry[0]
        return pressure

    @cached_property
    def light(self) -> Array:
        """The share that this mark alone lets through, 3 x N."""
        share: Array = np.maximum(1 - self.colour[:, None] * (self.cover * self._pressure), 0.02)
        return share

    @cached_property
    def stiffness(self) -> Array:
        """What it costs, for each parameter squared, to stray from an even, true-sized mark."""
        size, stroke = _SIZE_GIVE / self.slack**2, _SIZE_GIVE / (self.slack + _STROKE_SLACK) ** 2
        return np.array([0, 0, 0, size, size, stroke, *[_FADE_STIFFNESS] * 2, 0, 0, 0], np.float32)

    def slopes(self, pixels: Array, light: Array) -> Array:
        """How the modelled `light` at some pixels changes with each parameter: 11 x 3 x N."""
        all_local, all_normal, all_outer, all_inner = self._geometry
        local, normal = all_local.take(pixels, axis=1), all_normal.take(pixels, axis=1)
        cover, pressure = self.cover[pixels], self._pressure[pixels]
        at_edge = pressure / (2 * EDGE_SOFTNESS_PX)
        inner_edge = (1 - all_inner[pixels] ** 2) * at_edge if self.shape.stroke else 0.0  # type: ignore[index]
        edge = normal * ((1 - all_outer[pixels] ** 2) * at_edge - inner_edge)

        more_ink = np.empty((COLOUR.start, len(pixels)), np.float32)
        more_ink[POSITION] = self.turn @ edge
        more_ink[ANGLE] = edge[1] * local[0] - edge[0] * local[1]
        more_ink[SIZES][:2] = edge * local
        more_ink[SIZES][2] = inner_edge * self.shape.stroke
        more_ink[FADE] = local * (cover / self.nominal.reach)

        under = light / -self.light.take(pixels, axis=1)
        slopes = np.zeros((_PARAMETERS, 3, len(pixels)), np.float32)
        np.multiply(more_ink[:, None], under * self.colour[:, None], out=slopes[: COLOUR.start])
        slopes[range(COLOUR.start, COLOUR.stop), range(3)] = under * (cover * pressure)
        return slopes

    def moved(self, change: Array) -> "Mark":
        """Takes as much of a step as keeps the mark near, and like its stamp."""
        travel = math.hypot(*change[POSITION]) + abs(change[ANGLE]) * self.nominal.inradius
        step = change * min(1.0, _LONGEST_STEP_PX / max(travel, 1e-6))
        lowest, highest = _limits(self.slack)
        values = np.minimum(np.maximum(self.values + step, lowest), highest, dtype=np.float32)
        if self.stamp in (Stamp.CIRCLE, Stamp.SQUARE):
            wider, taller = values[SIZES][:2].tolist()
            oblong = max(-_MOST_OBLONG, min(_MOST_OBLONG, (wider - taller) / 2))
            values[SIZES][:2] = (wider + taller) / 2 + oblong, (wider + taller) / 2 - oblong
        return Mark(self.patch, self.nominal, self.slack, values)


@cache
def _limits(slack: float) -> tuple[Array, Array]:
    highest = np.full(_PARAMETERS, np.inf, np.float32)
    highest[SIZES] = slack, slack, slack + _STROKE_SLACK
    highest[FADE], highest[COLOUR] = _MOST_FADE, 1.0
    lowest = -highest
    lowest[COLOUR] = -0.08  # under a poor guess at the paper's white, ink may seem to brighten it
    return lowest, highest


def within_edges(shape: Shape, distance: Array, softness: float) -> tuple[Array, Array | float]:
    """From -1 outside to 1 inside, for the outer edge and for an outline's inner one."""
    inner = np.tanh((distance + shape.stroke) / -softness) if shape.stroke else -1.0
    return np.tanh(distance / -softness), inner


@dataclass(frozen=True, eq=False)
class Fit:
    """Some marks, and how well they explain a patch."""

    patch: Patch
    marks: tuple[Mark, ...] = ()

    @cached_property
    def light(self) -> Array:
        lights = [mark.light for mark in self.marks]
        return reduce(np.multiply, lights) if lights else np.ones_like(self.patch.light)

    @cached_property
    def residual(self) -> Array:
        """Positive where there is more ink than the marks account for."""
        return discounted(self.light - self.patch.light, self.patch.doubt)

    @cached_property
    def cost(self) -> float:
        strain = sum(float(mark.stiffness @ mark.values**2) for mark in self.marks)
        return float(np.vdot(self.residual, self.residual)) + strain

    def plus(self, mark: Mark) -> "Fit":
        return Fit(self.patch, (*self.marks, mark))

    def without(self, *marks: Mark) -> "Fit":
        return Fit(self.patch, tuple(mark for mark in self.marks if mark not in marks))

    def touching(self, mark: Mark, least_share: float = 0.04) -> list[int]:
        """The positions of the marks that overlap one, at most the four that do so most."""
        shares = [
            float(mark.cover @ other.cover) / (min(mark.cover.sum(), other.cover.sum()) + 1)
            for other in self.marks
        ]
        return [int(i) for i in np.argsort(shares)[::-1][:5] if shares[i] > least_share]

    def refined(self, free: Sequence[int], steps: int, enough: float) -> "Fit":
        """Levenberg-Marquardt on the `free` marks, until a step gains less than `enough`."""
        fit, damping = self, 0.01
        for _ in range(steps if free else 0):
            curvature, downhill = fit._normal_equations(free)
            for _attempt in range(2):
                damped = curvature + np.diag(damping * curvature.diagonal() + 0.02)
                changes = np.linalg.solve(damped, downhill).reshape(-1, _PARAMETERS)
                marks = list(fit.marks)
                for index, change in zip(free, changes, strict=True):
                    marks[index] = marks[index].moved(change)
                trial = Fit(self.patch, tuple(marks))
                if trial.cost < fit.cost:
                    break
                damping = 0.5 + damping
            gain = fit.cost - trial.cost
            fit, damping = trial if gain > 0 else fit, damping / 3
            if gain < enough:
                break
        return fit

    def _normal_equations(self, free: Sequence[int]) -> tuple[Array, Array]:
        marks = [self.marks[index] for index in free]
        pixels = np.flatnonzero(sum(mark.cover for mark in marks) > np.float32(0.04))
        light = self.light.take(pixels, axis=1)
        slopes = np.concatenate([mark.slopes(pixels, light) for mark in marks])
        if self.patch.doubt is not None:
            slopes = discounted(slopes, self.patch.doubt.take(pixels, axis=1))
        jacobian = slopes.reshape(len(slopes), -1)
        stiffness = np.concatenate([mark.stiffness for mark in marks])
        values = np.concatenate([mark.values for mark in marks])
        downhill = -jacobian @ self.residual.take(pixels, axis=1).ravel() - stiffness * values
        return jacobian @ jacobian.T + np.diag(stiffness), downhill
