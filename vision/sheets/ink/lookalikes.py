"""Very even ink, as from a wet pad or a printer, looks just like a plastic counter."""

import cv2
import numpy as np

from vision.masks import blobs, grown, shrunk
from vision.sheets.colour import log_colour
from vision.sheets.ink.segmentation import Segmentation
from vision.types import Mask, Picture

_SOMETHING, _PARTLY_A_THING = 0.5, 0.08  # probabilities of the segmentation
_LEAST_AREA_PX = 30
_LONGEST = 0.35  # of the sheet's long side: no stamp is larger
_CONVEX = 0.88  # the share of its hull that a shape fills
_ONE_COLOUR = 0.12  # the standard deviation of log colour. A toy has gloss, shading or a pattern


def lookalikes(classes: Segmentation, small: Picture, in_view: Mask) -> Mask:
    """True on and round each supposed thing that is convex, all of one colour, and clear of the
    paper's edge. All are at half a scan's size."""
    found = np.zeros(classes.thing.shape, bool)
    if classes.thing.max() < _SOMETHING:
        return found
    edge = shrunk(in_view, 1, square=True) == 0
    for blob in blobs(classes.pressed + classes.trail + classes.thing > _SOMETHING, _LEAST_AREA_PX):
        box, mask = blob.box, blob.mask
        is_small = max(mask.shape) < _LONGEST * max(found.shape) and not edge[box][mask].any()
        if not is_small or classes.thing[box][mask].mean() < _PARTLY_A_THING:
            continue
        hull = cv2.convexHull(cv2.findNonZero(mask.view(np.uint8)))
        inside = log_colour(small[box])[shrunk(np.pad(mask, 2), 2)[2:-2, 2:-2]]
        is_convex = blob.area > _CONVEX * cv2.contourArea(hull)
        if is_convex and inside.size and inside.std(axis=0).mean() < _ONE_COLOUR:
            found[box] |= mask
    return grown(found, 2)
