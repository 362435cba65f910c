"""Rough guesses at sheets whose sides give no straight segments to start from."""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.sheets.colour import chroma, length
from vision.sheets.edges import BRIDGE_PX, EdgeMap
from vision.sheets.quads import SHORTEST_SIDE_PX
from vision.types import Array

# Masks are worked on at half the thumbnail's size. Lengths are in pixels of that.
_SHRINK = 2
_PALEST_WITHIN_PX = 64
_MOST_SHADES = (0.2, 0.5)  # log units below the palest: short of pale wood, and of dark wood
_MOST_TINT = 0.1  # chroma against the palest
_OVER_A_STRIPE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (17, 17))
_OVER_A_CHECK = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9))
_LARGEST_DRAWING_PX = 44
_SMALLEST_CALM_PX = 25
_LONGEST_SIDE = 0.6  # of the view
_LEAST_FILLED = 0.75  # of the box round a patch or a frame
_FAINTEST_FRAME = 0.06  # log brightness
_MOST_BOXES = 24  # of each kind


def pale_boxes(edges: EdgeMap) -> list[Array]:
    """Wood grain and stripes break a sheet's outline up, but leave it a broad pale patch."""
    shrunk = np.ascontiguousarray(edges.colour[::_SHRINK, ::_SHRINK])
    unlined = cv2.morphologyEx(shrunk, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    darker = _palest_nearby(unlined) - unlined
    masks = (
        (length(chroma(darker)) < _MOST_TINT).view(np.uint8),  # which a shadow does not disturb
        *(cv2.inRange(darker, np.full(3, -np.inf), np.full(3, most)) for most in _MOST_SHADES),
    )
    patches = (cv2.morphologyEx(_filled_in(m), cv2.MORPH_OPEN, _OVER_A_STRIPE) for m in masks)
    return [box for mask in patches for box in _boxes(mask, _SHRINK)][:_MOST_BOXES]


def calm_boxes(edges: EdgeMap) -> list[Array]:
    """On a cloth as white as the paper, only a sheet is a calm place wider than the pattern.

    On a plain table, a sheet full of ink is an island in the calm.
    """
    broad = cv2.morphologyEx(edges.calm[::_SHRINK, ::_SHRINK], cv2.MORPH_OPEN, _OVER_A_CHECK)
    boxes = []
    for mask, outwards in ((broad, 1), (cv2.bitwise_not(broad), -1)):
        for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            centre, sides, angle = cv2.minAreaRect(outline)
            if min(sides) > _SMALLEST_CALM_PX and max(sides) < _LONGEST_SIDE * max(mask.shape):
                sides = [side + 2 * outwards * (BRIDGE_PX + 1) / _SHRINK for side in sides]
                boxes.append(_SHRINK * cv2.boxPoints((centre, sides, angle)))
    return boxes[:_MOST_BOXES]


def frame_boxes(edges: EdgeMap) -> list[Array]:
    """On a table as white as the paper, a printed frame is a thin dark line that closes."""
    lines = cv2.morphologyEx(edges.brightness, cv2.MORPH_BLACKHAT, np.ones((5, 5), np.uint8))
    return list(_boxes((lines > _FAINTEST_FRAME).view(np.uint8), 1))[:_MOST_BOXES]


def _palest_nearby(colour: Array) -> Array:
    coarse = cv2.blur(colour, (3, 3))[::4, ::4]
    palest = cv2.dilate(coarse, np.ones((_PALEST_WITHIN_PX // 4 + 1,) * 2, np.uint8))
    return cv2.resize(cv2.blur(palest, (5, 5)), colour.shape[1::-1])


def _filled_in(pale: Array) -> Array:
    """Without the holes that drawings leave."""
    outlines, family = cv2.findContours(pale, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return pale
    holes = [outlines[index] for index in np.flatnonzero(family[0, :, 3] >= 0).tolist()]
    drawings = [hole for hole in holes if max(cv2.boundingRect(hole)[2:]) < _LARGEST_DRAWING_PX]
    return cv2.drawContours(pale.copy(), drawings, -1, [255], cv2.FILLED)


def _boxes(mask: Array, zoom: int) -> Iterator[Array]:
    """Round each part of a mask that is about a rectangle, enlarged to the thumbnail's size."""
    for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        area = cv2.contourArea(outline)
        if area > (SHORTEST_SIDE_PX / zoom) ** 2:
            box = cv2.minAreaRect(outline)
            breadth, span = sorted(box[1])
            if span < _LONGEST_SIDE * max(mask.shape) and area > _LEAST_FILLED * breadth * span:
                yield zoom * cv2.boxPoints(box)
