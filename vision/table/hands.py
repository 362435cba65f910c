"""Notices a hand by what it does, whatever its colour.

A hand differs from the table, is not light (see `shadows` and `grain`), and reaches in from the
edge of the picture. Lengths are shares of the picture's size, the square root of its area.
"""

import cv2
import numpy as np

from vision.images import enlarged
from vision.masks import Blob, area_of, blobs, closed, grown, opened
from vision.table.colour import distance2, local_range, log_picture
from vision.table.empty import NOT_TABLE, EmptyTable, TableView
from vision.table.shadows import TINT, TINT_PER_DEPTH
from vision.types import Mask, Picture, Plane

FINGER_AREA = 0.002  # of the picture
HAND_AREA = 0.012  # four fingers; a word card is about the same
EDGE = 0.016  # this near the picture's edge, a thing comes from outside
ARM_REACH = 0.21  # further in than a word card that lies across the edge
TOUCH = 0.02
FINGER_WIDTH = 0.028  # the shadow of a cable or of the camera's stand is narrower
PALM_WIDTH = 0.07
SLIGHT_DIFFERENCE = (0.08, 0.05)  # brightness and hue: under half of `TABLE_TOLERANCE`
GRAIN_HALO_PX = 3  # at half size: how far beyond a thing its edge upsets the grain
GONE_OUTLINE = 0.4  # of the step in brightness that the table's picture has there
LEAST_TABLE = 0.3  # of what is not known. With less in view, this is another table


def find_hands(table: EmptyTable, picture: Picture, known: Mask | None = None) -> Mask | None:
    """Where hands and arms are, as a bool mask of the picture's size, or None if there is none.

    `table` is made once from a picture of the same size: the empty table, or the last good frame.
    `known` is where things lie, or lay in that frame, that are no hand. A bumped camera is allowed
    for. About 400 pixels across is enough.
    """
    known = np.zeros(picture.shape[:2], bool) if known is None else known.view(bool)
    if not _may_hold_hand(table, picture, known):
        return None
    table = table.aligned_to(picture)
    return hands_in(table.view(picture, table.seen, known), known, watched=known)


def hands_in(view: TableView, known: Mask, watched: Mask) -> Mask | None:
    """The things, other than the `known`, that come in either far or as far as the `watched`."""
    differs = (view.table_cost > NOT_TABLE) & ~known
    half = np.s_[::2, ::2]
    known, in_frame = known[half], view.in_frame[half]
    hides_grain = view.grain.hidden & ~grown(known, GRAIN_HALO_PX)
    # Stripes of sun fall across an arm as they do across the table, and so pass for its grain.
    excess = np.ascontiguousarray(view.excess[half])
    tints = np.sqrt(distance2(excess, np.inf, 1))
    is_light = view.grain.shows & (tints < TINT + TINT_PER_DEPTH * abs(excess[..., 0]))
    solid = (opened(differs, 1)[half] & ~is_light) | opened(hides_grain, 2)
    if area_of(in_frame & ~known & ~solid) < LEAST_TABLE * area_of(in_frame & ~known):
        return None
    # Join an arm across a shadow that falls on it.
    solid |= differs[half] & closed(opened(solid, 3), 8, square=True)
    hands = reaching_in(opened(closed(solid, 2), 1), in_frame, watched[half])
    if hands is None:
        return None
    hands = enlarged(hands.view(np.uint8), differs).view(bool)
    return None if _has_gone(hands, differs, view) else hands


def _has_gone(thing: Mask, differs: Mask, view: TableView) -> bool:
    """A shadow or a box that has left differs too, but its outline is in the table's picture."""
    outline = grown(thing, 2) & differs & grown(view.table_cost < NOT_TABLE / 2, 1)
    greys = (cv2.cvtColor(p, cv2.COLOR_BGR2GRAY) for p in (view.table.picture, view.picture))
    before, now = (local_range(log_picture(grey))[outline].sum() for grey in greys)
    return bool(now < GONE_OUTLINE * before)


def _may_hold_hand(table: EmptyTable, picture: Picture, known: Mask) -> bool:
    """The quick test, which takes light for a thing too: does any difference reach in?"""
    known = known[::4, ::4]
    differs = distance2(table.coarse_difference(picture), *SLIGHT_DIFFERENCE) > 1
    return reaching_in(closed(differs & ~known, 2), np.ones_like(known), known) is not None


def reaching_in(solid: Mask, in_frame: Mask, watched: Mask) -> Mask | None:
    """The parts of `solid` that are shaped and placed as a hand is. All masks are of one size."""
    things = blobs(solid, FINGER_AREA * solid.size)
    if not things:
        return None
    size = solid.size**0.5
    depths = _distance_to_edge(in_frame) / size
    near_watched = grown(watched, round(TOUCH * size))
    hands = np.zeros_like(solid)
    for thing in things:
        depth = depths[thing.box][thing.mask]
        touches = near_watched[thing.box][thing.mask].any()
        large = thing.area / solid.size / HAND_AREA
        reaches_in = depth.min() < EDGE and (touches or (large > 1 and depth.max() > ARM_REACH))
        width = _width(thing) / size
        # A sleeve of the colour of a blank table hides the link with the edge.
        sleeveless = touches and large > 2 and width > PALM_WIDTH
        if (reaches_in and width > FINGER_WIDTH) or sleeveless:
            hands[thing.box] |= thing.mask
    return hands if hands.any() else None


def _distance_to_edge(mask: Mask) -> Plane:
    return cv2.distanceTransform(np.pad(mask[1:-1, 1:-1], 1).view(np.uint8), cv2.DIST_L1, 3)


def _width(thing: Blob) -> float:
    """Of the widest disc that fits in it."""
    inside = np.pad(thing.mask, 1).view(np.uint8)
    return 2 * float(cv2.distanceTransform(inside, cv2.DIST_L2, 3).max())
