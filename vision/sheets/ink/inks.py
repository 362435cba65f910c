"""The four inks. A colour here is an absorbance: the share of B, G and R that ink takes away."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from vision.sheets.results import Ink, Stamp
from vision.types import Array

Absorbance: TypeAlias = tuple[float, float, float]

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


def tint(absorbance: Array) -> Array:
    """Absorbances (the first axis) without their grey part. Its direction is the hue."""
    coloured: Array = absorbance - absorbance.mean(axis=0)
    return coloured


class Palette:
    """Names colours by hue, which stays the same however faint an impression is."""

    def __init__(self, inks: Mapping[Ink, Absorbance]) -> None:
        self.colours = {ink: np.array(inks[ink], np.float32) for ink in Ink}
        tints = tint(np.stack(list(self.colours.values()), axis=1))
        self._hues = (tints / np.linalg.norm(tints, axis=0)).T

    def nearest(self, absorbances: Array) -> Array:
        """For 3 x N absorbances, the position of each one's ink in `Ink`."""
        positions: Array = (self._hues @ absorbances).argmax(axis=0)
        return positions

    def strength(self, colour: Array) -> float:
        """How much of its ink a colour holds: 1 for a firm impression."""
        return float(colour.sum() / self.colours[self.name(colour)].sum())

    def name(self, absorbance: Array) -> Ink:
        return list(Ink)[int(self.nearest(absorbance))]

    def degrees_off_shade(self, ink: Ink, absorbance: Array) -> float:
        """Unlike hue, this tells brown from yellow and pink from red."""
        own = self.colours[ink]
        cosine = own @ absorbance / (np.linalg.norm(own) * np.linalg.norm(absorbance) + 1e-6)
        return float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))

    def degrees_from(self, ink: Ink, absorbance: Array) -> float:
        hue = tint(absorbance) / max(float(np.linalg.norm(tint(absorbance))), 1e-6)
        return float(np.degrees(np.arccos(np.clip(self._hues[list(Ink).index(ink)] @ hue, -1, 1))))
