"""Moves a rectangle's sides on to the paper's edges, which the full picture shows more finely."""

from functools import cache
from typing import Any

import cv2
import numpy as np

from vision.images import strongest_channel
from vision.sheets.paper.rectangles import corners_of
from vision.types import Array, Picture, Quad, Vector

_ALONG = np.linspace(0.1, 0.9, 32)  # where a side is sampled: corners may be round or curled
_STEPS = 6  # to either side of the estimate
_CLEAR_EDGE = 0.06  # log brightness in a step: above this, a stronger edge is no more convincing
_PAST_PAPER = 0.15  # log brightness: more than the blur of the paper's own edge takes away
_NO_MAP: Any = None  # for `cv2.remap`, whose first map then holds both x and y


def snap_to_edges(picture: Picture, corners: Quad, reach_px: float) -> Quad:
    """Each side becomes the line, within that reach, along which the picture changes most.

    Summing along the whole side (a local Radon transform) finds an edge too faint for any pixel.
    """
    at_start, at_end, paths, nearness = _lines_tried()
    lines = []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        step = _outwards(start, end) * reach_px / _STEPS
        strengths = _edge_strengths(picture, start, end, step)
        best = (strengths.take(paths).sum(axis=1) * nearness + nearness).argmax()
        start, end = start + at_start[best] * step, end + at_end[best] * step
        normal = _outwards(start, end)
        lines.append([*normal, normal @ start])
    return corners_of(np.array(lines))


def edge_strength(picture: Picture, corners: Quad, reach_px: float) -> float:
    """The mean, over the four sides, of the strongest edge that runs within that reach of each."""
    sides = zip(corners, np.roll(corners, -1, axis=0), strict=True)
    strips = (_edge_strengths(picture, a, b, _outwards(a, b) * reach_px / _STEPS) for a, b in sides)
    return float(np.mean([strip.mean(axis=1).max() for strip in strips]))


@cache
def _lines_tried() -> tuple[Array, Array, Array, Array]:
    """For each: its two ends in steps, its places in a flattened strip, and its prior weight."""
    offsets = np.arange(-_STEPS, _STEPS + 1)
    at_start, at_end = (grid.reshape(-1, 1) for grid in np.meshgrid(offsets, offsets))
    rows = np.rint(_STEPS + at_start + (at_end - at_start) * _ALONG).astype(int)
    nearness = np.exp(-(at_start**2 + at_end**2)[:, 0] / (4 * _STEPS**2))
    return at_start, at_end, rows * len(_ALONG) + np.arange(len(_ALONG)), nearness


def _edge_strengths(picture: Picture, start: Vector, end: Vector, step: Vector) -> Array:
    """Steps across the side x samples along it: how sharply the picture changes, going out."""
    across = np.arange(-_STEPS - 1, _STEPS + 2)[:, None, None] * step
    points = (start + _ALONG[:, None] * (end - start) + across).astype(np.float32)
    strip = cv2.remap(picture, points, _NO_MAP, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    levels = np.log(cv2.blur(strip.astype(np.float32), (3, 1)) + 16)
    # Paper is seldom darker than what lies beyond it, and its own shadow never is.
    darkening = strongest_channel(levels[:-2] - levels[2:])
    strengths = np.log1p(np.maximum(darkening, -darkening / 2) / _CLEAR_EDGE)
    # An edge that has something darker than the paper just inside it is the cloth's own.
    lost = strongest_channel(np.maximum.accumulate(levels) - levels)[:-3]
    strengths[1:] *= lost < _PAST_PAPER
    return np.asarray(strengths)


def _outwards(start: Vector, end: Vector) -> Vector:
    dx, dy = end - start
    return np.asarray(np.array([dy, -dx]) / max(np.hypot(dx, dy), 1e-6))
