"""A dragged stamp leaves one impression and a paler trail, streaked along the drag."""

import math
from collections.abc import Mapping

import cv2
import numpy as np

from vision.sheets.inks import Palette
from vision.sheets.marks import Fit, Mark
from vision.sheets.scan import Scan, grown
from vision.types import Array

_CRISP_EDGE = 0.85  # a mark as well outlined as this is no part of a trail
_FAINTEST_TRAIL = 0.05  # absorbance
_LEAST_AREA = 0.25  # of the stamp's
_LEAST_STREAKINESS = 0.45  # 0 for a blot, 1 for perfect stripes
_MOST_ASKEW = math.radians(35)  # between the streaks and the way from the impression to the trail


def find_trails(
    scan: Scan, fit: Fit, edges: Mapping[Mark, float], palette: Palette
) -> tuple[list[Array], list[Mark]]:
    """The trails' outlines in the scan, and the marks that were only pieces of a trail."""
    patch = fit.patch
    trails: list[Array] = []
    dragged: list[Mark] = []
    for mark in sorted(fit.marks, key=lambda m: -edges[m] * float(m.colour.sum())):
        if mark in dragged:
            continue
        ink = palette.name(mark.colour)
        doubtful = [
            other
            for other in fit.marks
            if other is not mark
            and edges[other] < min(_CRISP_EDGE, edges[mark])
            and palette.name(other.colour) is ink
            and other.colour.sum() < mark.colour.sum()
        ]
        trail = _trail_of(mark, fit.without(*doubtful), palette)
        if trail is None:
            continue
        outline = cv2.convexHull(patch.to_scan(np.argwhere(trail)[:, ::-1]).astype(np.float32))
        if _is_streaked(scan, mark, trail):
            trails.append(outline)
            inside = trail.ravel()[patch.used] + mark.cover
            dragged += [m for m in doubtful if m.cover @ inside > 0.5 * m.cover.sum()]
    return trails, dragged


def _trail_of(mark: Mark, fit: Fit, palette: Palette) -> Array | None:
    """The largest stretch of unexplained ink of a mark's colour that touches it."""
    patch, hue = fit.patch, mark.colour / np.linalg.norm(mark.colour)
    bare = fit.light.min(axis=0) > 0.93
    left = bare & (hue @ fit.residual > _FAINTEST_TRAIL)
    left &= palette.nearest(fit.residual) == palette.nearest(mark.colour)
    if left.sum() < _LEAST_AREA * mark.shape.area:
        return None
    square = np.ones((3, 3), np.uint8)
    mask = cv2.morphologyEx(patch.image(left).astype(np.uint8), cv2.MORPH_CLOSE, square)
    count, labels = cv2.connectedComponents(cv2.morphologyEx(mask, cv2.MORPH_OPEN, square))
    beside = grown((patch.image(mark.cover) > 0.5).view(np.uint8), 3) > 0
    areas = np.bincount(labels.ravel()) * (np.bincount(labels[beside], minlength=count) > 3)
    areas[0] = 0
    if areas.max() < _LEAST_AREA * mark.shape.area:
        return None
    trail: Array = (labels == areas.argmax()).view(np.uint8)
    return trail


def _is_streaked(scan: Scan, mark: Mark, trail: Array) -> bool:
    patch = mark.patch
    away = np.argwhere(trail)[:, ::-1].mean(axis=0) - mark.centre
    core = np.argwhere(cv2.erode(trail, np.ones((3, 3), np.uint8)))[:, ::-1]
    if len(core) < 12:
        return False
    ink = cv2.GaussianBlur(scan.absorbed @ mark.colour, (3, 3), 0.8)
    x, y = np.clip(np.rint(patch.to_scan(core)), 0, np.subtract(ink.shape[::-1], 1)).astype(int).T
    slope = cv2.Sobel(ink, -1, 1, 0)[y, x] + 1j * cv2.Sobel(ink, -1, 0, 1)[y, x]
    # Squaring doubles the angle, so that a streak's two flanks agree instead of cancelling.
    votes = slope**2 / (abs(slope) + 1e-6)
    across = votes.sum() / (abs(votes).sum() + 1e-6)
    askew = abs(np.angle(-across / complex(*away) ** 2)) / 2 if away.any() else math.pi
    return bool(abs(across) > _LEAST_STREAKINESS and askew < _MOST_ASKEW)
