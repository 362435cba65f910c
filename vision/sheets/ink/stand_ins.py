"""Marks that may only stand in for a drag. The proof is too weak for a foul, but leaves a doubt."""

import math
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from vision.sheets.ink.inks import INK_OF, Palette
from vision.sheets.ink.marks import ANGLE, Fit, Mark
from vision.sheets.ink.search import overlap
from vision.sheets.ink.smears import CRISP_ENOUGH, Trail, ink_slopes, share_within
from vision.sheets.masks import filled
from vision.sheets.results import Stamp

_PALE, _VERY_PALE = 0.8, 0.7  # of the ink's strength. Nine pressed impressions in ten have more
_FLAWLESS_EDGE = 0.98  # nine pressed impressions in ten have this too
_TOUCHING = 1.15  # a mark enlarged by this overlaps those that it touches
_MOSTLY = 0.5  # share of a mark that lies in a trail
_DEEP_OVERLAP, _SAME_ANGLE = 0.38, 0.15  # share of a mark; radians
_LEAST_GRAIN = 1.45  # change across the streaks over change along them. Pressed ink has about 1.1
_LEAST_CORE_PX = 250  # of the scan: on fewer, mottling has a direction by chance


def may_stand_in(
    fit: Fit, mark: Mark, edges: Mapping[Mark, float], trails: Sequence[Trail], palette: Palette
) -> bool:
    """A trail joins its impression, has the same ink, and thins as the stamp runs dry."""
    ink = palette.name(mark.colour)
    enlarged = mark.centre + (mark.outline - mark.centre) * _TOUCHING
    kin = [
        other
        for other in fit.without(mark).marks
        if overlap(enlarged, other.outline) > 0 and palette.name(other.colour) is ink
    ]
    if not kin or any(mark is trail.leader for trail in trails):
        return False
    strength = palette.strength(mark.colour)
    if strength < _PALE and any(share_within(mark.outline, t.outline) > _MOSTLY for t in trails):
        return True
    if ink is not INK_OF[mark.stamp] and edges[mark] < CRISP_ENOUGH:
        return True  # a bar dragged sideways leaves a square
    if mark.shape.stroke:  # a line is too thin to show streaks
        return bool(strength < _VERY_PALE) and any(_is_an_echo(mark, other) for other in kin)
    return bool(strength < _PALE) and edges[mark] < _FLAWLESS_EDGE and _has_a_grain(fit, mark)


def _is_an_echo(mark: Mark, other: Mark) -> bool:
    """The same stamp at the same angle, only a little way on."""
    if other.stamp is not mark.stamp or overlap(mark.outline, other.outline) < _DEEP_OVERLAP:
        return False
    turn = float(mark.values[ANGLE] - other.values[ANGLE])
    return (
        mark.stamp is Stamp.CIRCLE or abs(math.remainder(turn, mark.shape.symmetry)) < _SAME_ANGLE
    )


def _has_a_grain(fit: Fit, mark: Mark) -> bool:
    """Whether its ink, away from every outline, is streaked in any one direction."""
    patch, scan = fit.patch, fit.patch.scan
    core = filled(patch.to_scan(mark.outline), scan.inked.shape)
    outlines = [np.rint(patch.to_scan(each.outline)).astype(np.int32) for each in fit.marks]
    cv2.polylines(core, outlines, True, [0], 2)
    core = cv2.erode(core * scan.on_paper, np.ones((5, 5), np.uint8)) > 0
    if core.sum() < _LEAST_CORE_PX:
        return False
    slope = ink_slopes(mark, core)
    # Squaring makes opposite slopes agree. The steepest direction becomes the real axis.
    slope *= np.exp(-0.5j * np.angle((slope**2 / (abs(slope) + 1e-6)).sum()))
    along = abs(slope.imag - np.median(slope.imag)).mean()
    return bool(abs(slope.real).mean() > _LEAST_GRAIN * along)
