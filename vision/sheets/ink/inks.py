"""The four inks. A colour here is an absorbance: the share of B, G and R that ink takes away."""

import math
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from vision.sheets.results import Ink, Stamp
from vision.types import Array

Absorbance: TypeAlias = tuple[float, float, float]

INKS = tuple(Ink)
INK_OF = {
    Stamp.CIRCLE: Ink.RED,
    Stamp.SQUARE: Ink.BLUE,
    Stamp.TRIANGLE: Ink.GREEN,
    Stamp.RECTANGLE: Ink.YELLOW,
}
STAMP_OF = {ink: stamp for stamp, ink in INK_OF.items()}
# What the colours' names usually mean, for when no kit has been taught.
USUAL_INKS: Mapping[Ink, Absorbance] = {
    Ink.RED: (0.65, 0.7, 0.15),
    Ink.BLUE: (0.25, 0.55, 0.75),
    Ink.GREEN: (0.65, 0.35, 0.68),
    Ink.YELLOW: (0.8, 0.18, 0.04),
}
ALIKE_DEGREES = 20  # inks nearer in hue than this cannot be told apart in every light
# Shadows and dull paper add grey to a colour, so little of it is kept: enough to tell black ink.
_MOSTLY_TINT = (np.eye(3) - 0.85 / 3).astype(np.float32)


def tint(absorbance: Array) -> Array:
    """Absorbances (3, or 3 x N) without their grey part. Its direction is the hue."""
    return np.asarray(absorbance - absorbance.mean(axis=0))


def hue(absorbance: Array) -> Array:
    """A unit vector for each colour (3, or 3 x N), the same however faint an impression is."""
    direction = _MOSTLY_TINT @ absorbance
    unit: Array = direction / (np.sqrt((direction * direction).sum(axis=0)) + 1e-6)
    return unit


def degrees_between(one: Array, other: Array) -> float:
    """How far apart two colours' hues are. A box's inks are 45 degrees or more apart."""
    return math.degrees(math.acos(max(-1.0, min(1.0, float(hue(one) @ hue(other))))))


class Palette:
    """Names colours after the ink that is nearest in hue."""

    def __init__(self, inks: Mapping[Ink, Absorbance]) -> None:
        self.colours = {ink: np.array(inks[ink], np.float32) for ink in Ink}
        self._hues = np.stack([hue(colour) for colour in self.colours.values()]) @ _MOSTLY_TINT

    def nearest(self, absorbances: Array) -> Array:
        """For 3 x N absorbances, the position of each one's ink in `INKS`."""
        return np.asarray((self._hues @ absorbances).argmax(axis=0))

    def name(self, absorbance: Array, rather: Ink | None = None) -> Ink:
        """The nearest ink, or `rather` if two pads are so alike that it could be either."""
        nearest = INKS[int(self.nearest(absorbance))]
        if rather is None or rather is nearest:
            return nearest
        alike = degrees_between(self.colours[rather], self.colours[nearest]) < ALIKE_DEGREES
        return rather if alike else nearest
