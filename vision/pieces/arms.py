"""Notices an arm in the set-up picture, when there is no empty table to compare it with."""

import numpy as np

from vision.images import halved, inpaint_push_pull, median, wide_median
from vision.masks import area_of, blobs, closed, grown, opened
from vision.table.colour import distance2, local_range, to_colours
from vision.table.empty import NOT_TABLE, View
from vision.table.hands import reaching_in
from vision.types import Colours, Mask, Picture

# Colours are in `vision.table.colour`'s units, and lengths in pixels at a quarter of the size.
OTHER_HUE = 0.06  # skin on wood differs by about twice this
SHARP_HUE = 0.03  # across three pixels: a lamp tints the table far more gradually
OUTLINED = 0.6  # the share of an arm's rim, at least, that shows such a step
DEEPEST_SHADOW = 0.9
SHADOW_HUE = (0.06, 0.3)  # a shadow's tint: at its faintest, and more for each unit of darkening
SKIN = 0.25  # the share of an arm, at least, that cannot be a shadow
BLEND_PX = 5  # wider than a wood's grain
BESIDE_PX = 5

_QUARTER = np.s_[2::4, 2::4]


def has_arm(setup: Picture, view: View, pieces: Mask, is_complete: bool) -> bool:
    """`view` is the picture against the guessed table, and `pieces` a bool mask of its size.

    Other things reach in too, such as the camera's stand or a box, so an arm counts only where it
    can do harm: when it is beside a piece, or a piece is missing.
    """
    colours = wide_median(halved(halved(to_colours(setup))), BLEND_PX)
    pieces = grown(pieces[_QUARTER], 1)
    solid = (view.table_cost[_QUARTER] > NOT_TABLE) | _of_another_hue(colours, pieces)
    solid = opened(closed(solid & ~pieces, 1), 2)
    arms = reaching_in(solid, np.ones_like(solid), watched=np.zeros_like(solid))
    if arms is None or (is_complete and not (arms & grown(pieces, BESIDE_PX)).any()):
        return False
    return not _may_be_shadow(colours, arms, pieces)


def _of_another_hue(colours: Colours, pieces: Mask) -> Mask:
    """Skin on wood passes for light in the guessed table, but has a sharp outline."""
    usual = median(colours[~pieces]) if not pieces.all() else np.zeros(3, np.float32)
    tinted = distance2(colours - usual, np.inf, OTHER_HUE) > 1
    steps = grown(distance2(local_range(colours), np.inf, SHARP_HUE) > 1, 1)
    found = np.zeros_like(tinted)
    for patch in blobs(opened(tinted & ~pieces, 1)):
        whole = np.zeros_like(tinted)
        whole[patch.box] = patch.mask
        rim = grown(whole, 1) & ~whole
        if area_of(rim & steps) > OUTLINED * area_of(rim):
            found |= whole
    return found


def _may_be_shadow(colours: Colours, arms: Mask, pieces: Mask) -> bool:
    """Whether it is the table around it, made darker."""
    excess = colours - inpaint_push_pull(colours, ~grown(arms | pieces, 2))
    darkening = -excess[..., 0]
    tint = np.sqrt(distance2(excess, np.inf, 1))
    shadow_like = (darkening > 0) & (darkening < DEEPEST_SHADOW)
    shadow_like &= tint < SHADOW_HUE[0] + SHADOW_HUE[1] * darkening
    return area_of(arms & ~shadow_like) < SKIN * area_of(arms)
