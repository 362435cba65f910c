"""Notices an arm in the set-up picture, when there is no empty table to compare it with."""

import cv2
import numpy as np

from vision.images import halved, inpaint_push_pull, median, wide_median
from vision.masks import area_of, blobs, closed, filled, grown, opened
from vision.table.colour import distance2, local_range, to_colours
from vision.table.empty import NOT_TABLE, TableView
from vision.table.hands import reaching_in
from vision.types import Colours, Mask, Picture

# Colours are in `vision.table.colour`'s units, and lengths in pixels at a quarter of the size.
OTHER_HUE = 0.06  # skin on wood differs by about twice this
MOST_TINTED = 0.4  # of the picture. With more, the cloth is of two colours and hue tells nothing
SHARP_STEP = (0.2, 0.035)  # brightness and hue across three pixels: light changes more gradually
OUTLINED = 0.55  # the share of an arm's rim, at least, that shows such a step
DEEPEST_SHADOW = 0.9
SHADOW_TINT = 0.3  # for each unit of darkening, as when only the sky lights it
SKIN = 0.25  # the share of an arm, at least, that cannot be a shadow
BLEND_PX = 5  # wider than a wood's grain
BESIDE_PX = 4

_QUARTER = np.s_[2::4, 2::4]


def has_arm(setup: Picture, view: TableView, pieces: Mask, is_complete: bool) -> bool:
    """`view` is the picture against the guessed table, and `pieces` a bool mask of its size.

    Other things reach in too, such as the camera's stand or a box, so an arm counts only where it
    can do harm: when it comes among the pieces, or a piece is missing.
    """
    colours = wide_median(halved(halved(to_colours(setup))), BLEND_PX)
    # Skin on wood passes for light in the guessed table, but is not of the table's usual hue.
    tinted = distance2(colours - median(colours.reshape(-1, 3)), np.inf, OTHER_HUE) > 1
    tinted &= tinted.mean() < MOST_TINTED
    unlike_table = view.table_cost[_QUARTER] > NOT_TABLE
    pieces = grown(pieces[_QUARTER], 1)
    solid = _outlined(unlike_table & ~pieces, colours) | _outlined(tinted & ~pieces, colours)
    arms = reaching_in(solid, np.ones_like(solid), watched=np.zeros_like(solid))
    if arms is None or (is_complete and not (arms & grown(_hull(pieces), BESIDE_PX)).any()):
        return False
    return not _may_be_shadow(colours, arms, pieces)


def _outlined(patches: Mask, colours: Colours) -> Mask:
    """Those that have a sharp outline, which glare and soft shadows lack."""
    steps = grown(distance2(local_range(colours), *SHARP_STEP) > 1, 1)
    kept = np.zeros_like(patches)
    for patch in blobs(opened(closed(patches, 1), 2)):
        whole = np.zeros_like(patches)
        whole[patch.box] = patch.mask
        rim = grown(whole, 1) & ~whole
        if area_of(rim & steps) > OUTLINED * area_of(rim):
            kept |= whole
    return kept


def _hull(mask: Mask) -> Mask:
    corners = cv2.convexHull(cv2.findNonZero(mask.view(np.uint8)))
    return filled(corners.reshape(-1, 2), mask.shape).view(bool)


def _may_be_shadow(colours: Colours, arms: Mask, pieces: Mask) -> bool:
    """Whether it is the table around it, made darker and perhaps bluer, but not redder."""
    excess = colours - inpaint_push_pull(colours, ~grown(arms | pieces, 2))
    darkening, reddening = -excess[..., 0], excess[..., 1]
    tint = np.sqrt(distance2(excess, np.inf, 1))
    shadow_like = (darkening > 0) & (darkening < DEEPEST_SHADOW) & (reddening < OTHER_HUE)
    shadow_like &= tint < OTHER_HUE + SHADOW_TINT * darkening
    return area_of(arms & ~shadow_like) < SKIN * area_of(arms)
