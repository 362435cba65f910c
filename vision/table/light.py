"""Tells a change of light from a thing on the table: light varies smoothly, things have edges."""

import cv2
import numpy as np

from vision.images import enlarged, halved, inpaint_push_pull, median, wide_median
from vision.masks import area_of, grown, largest_part
from vision.table.colour import distance2
from vision.types import Colours, Mask, Plane

EDGE_STEP = 0.03  # what blurring takes off the faintest piece's edge; a soft shadow loses 0.01
EDGE_OVER_NOISE = 7.0  # in squared units, over the picture's median
LAMP_HUE = 0.13  # the most that shadow or sheen tints a spot against its surroundings
UNNOTICED = (0.045, 0.045)  # a third of what would make the table look like a piece
LEAST_OPEN = 0.2  # of the picture
A_PIECE = 0.02  # of the picture
SAME_LIGHT = (0.12, 0.07)  # brightness and hue within which an enclosed patch is table too


def light_field(difference: Colours, weights: Plane, covered: Mask) -> Colours:
    """What light alone adds to the table's colours, at a quarter of the working size.

    All three arguments are at half the working size. `difference` is the picture less the table,
    `weights` is low on the table's own edges, and `covered` is where no table is expected.
    """
    detail = difference - cv2.GaussianBlur(difference, (7, 7), 1.5)
    sharpness = distance2(detail, EDGE_STEP, EDGE_STEP) * weights
    sharp = sharpness > max(1.0, EDGE_OVER_NOISE * float(median(sharpness[::5, ::5].ravel())))
    calm = halved(grown(sharp | covered, 1).astype(np.float32)) == 0

    difference = halved(difference)
    surroundings = enlarged(wide_median(halved(difference), 17), difference)
    untinted = distance2(difference - surroundings, np.inf, LAMP_HUE) < 1
    open_table = largest_part(calm & untinted)
    if open_table.mean() < LEAST_OPEN:  # large things have tinted the surroundings
        open_table = largest_part(calm)
    if open_table.mean() < LEAST_OPEN:  # this is not the table that was learnt
        return surroundings
    field = inpaint_push_pull(difference, open_table)
    enclosed = calm & (distance2(difference - field, *SAME_LIGHT) < 1)
    if np.mean(enclosed & ~open_table) < 0.005:
        return field
    return inpaint_push_pull(difference, open_table | enclosed)


def still_lit_by(field: Colours, difference: Colours, covered: Mask) -> bool:
    """Whether an earlier field fits all but about a piece's worth of the open table."""
    misfits = distance2(halved(difference) - field, *UNNOTICED) > 1
    return area_of(misfits & ~covered[::2, ::2]) < A_PIECE * misfits.size


def faded_contrast(excess: Colours, table_print: Colours) -> Plane:
    """By what share sheen or shade has changed the contrast of a cloth's print, at each pixel."""
    shown, printed = _alternate_pixels(excess), _alternate_pixels(table_print)
    both, own = (
        halved(halved(cv2.transform(p * printed, np.ones((1, 3))))) for p in (shown, printed)
    )
    shares = np.clip(both / (own + 1e-3), -0.5, 0.5)
    # The median looks past the pieces, which hide the print altogether.
    levels = cv2.medianBlur((128.5 + 200 * shares).astype(np.uint8), 13)
    return enlarged((levels.astype(np.float32) - 128) / 200, excess)


def _alternate_pixels(colours: Colours) -> Colours:
    """A copy, since numpy is slow over a strided view of short rows."""
    return cv2.resize(colours, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_NEAREST)
