"""Notices a hand by what it does, not by its colour: it reaches in from the edge of the picture."""

import cv2
import numpy as np

from vision.masks import Blob, area_of, blobs, closed, grown, opened, shrunk
from vision.pieces.colour import distance2, local_range
from vision.pieces.table import WORKING_PIXELS, View
from vision.types import Array

FINGER_AREA = 0.002 * WORKING_PIXELS
HAND_AREA = 0.012 * WORKING_PIXELS  # four fingers; a word card is about the same
EDGE_PX = 6
ARM_REACH_PX = 105  # further than a word card that lies across the edge
SHADOW_TINT, TINT_PER_DEPTH = 0.08, 0.3  # a deeper shadow is lit more by bluish daylight
SAME_GRAIN = 0.7  # correlation. Rendered shadows give over 0.75, hands under 0.4
SOFT_EDGE = 0.6  # share of its depth crossed in three pixels: shadows 0.5, hands 0.8


def strangers(view: View, unexplained: Array) -> list[Blob]:
    """The things that unexplained pixels add up to. A shadow is no thing."""
    if area_of(unexplained) < FINGER_AREA:
        return []
    things = blobs(opened(closed(opened(unexplained, 1), 3), 2), FINGER_AREA)
    return [thing for thing in things if not (_shows_grain(view, thing) or _fades(view, thing))]


def _shows_grain(view: View, thing: Blob) -> bool:
    """The table's own grain shows through a shadow."""
    inside = shrunk(np.pad(thing.mask, 1), 4)[1:-1, 1:-1]
    if area_of(inside) < 50:
        return False
    seen, table = (
        (cv2.blur(image, (2, 2)) - cv2.blur(image, (6, 6)))[inside]
        for image in (view.colours[thing.box][..., 0], view.table_colours[thing.box][..., 0])
    )
    return bool(seen @ table > SAME_GRAIN * np.sqrt((seen @ seen) * (table @ table)))


def _fades(view: View, thing: Blob) -> bool:
    """On a blank table: a shadow, come or gone, has no colour of its own and a soft edge."""
    excess = view.excess[thing.box]
    depth = np.abs(excess[..., 0])
    tint = np.sqrt(distance2(excess, np.inf, 1))
    edge = thing.mask & ~shrunk(thing.mask, 2)
    if np.mean((tint < SHADOW_TINT + TINT_PER_DEPTH * depth)[thing.mask]) < 0.8 or not edge.any():
        return False
    steepest = cv2.dilate(local_range(depth), np.ones((7, 7), np.uint8))
    deepest = cv2.dilate(depth, np.ones((13, 13), np.uint8))
    return bool(np.median((steepest - SOFT_EDGE * deepest)[edge]) < 0)


def hands_among(things: list[Blob], in_frame: Array, pieces: Array | None = None) -> Array | None:
    """Where things come in from the edge, either far or as far as the `pieces`."""
    if not things:
        return None
    depth = cv2.distanceTransform(np.pad(in_frame[1:-1, 1:-1], 1).view(np.uint8), cv2.DIST_L1, 3)
    near_pieces = np.zeros_like(in_frame) if pieces is None else grown(pieces, 4)
    hands = np.zeros_like(in_frame)
    for thing in things:
        depths = depth[thing.box][thing.mask]
        touches = near_pieces[thing.box][thing.mask].any()
        far = thing.area > HAND_AREA and depths.max() > ARM_REACH_PX
        # A sleeve of the table's colour hides the link with the edge.
        sleeveless = touches and thing.area > 2 * HAND_AREA
        if (depths.min() < EDGE_PX and (far or touches)) or sleeveless:
            hands[thing.box] |= thing.mask
    return hands if hands.any() else None
