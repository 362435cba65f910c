"""Guesses the bare table from a picture with things on it, when nobody showed it."""

from itertools import product

import cv2
import numpy as np

from vision.images import enlarged, halved, inpaint_push_pull, wide_median
from vision.masks import area_of, blobs, grown, opened
from vision.table.colour import ColourList, distance2, local_range, to_colours, to_picture
from vision.table.empty import EmptyTable
from vision.types import Array, Colours, Image, Mask, Picture, Plane

COLOUR_STEP = np.array([0.06, 0.035, 0.035], np.float32)  # about a third of the table's tolerance
TILES = 7  # each way
WIDESPREAD = 0.45  # share of the tiles. Seven pieces of one colour reach about a quarter of them
SHADOW_TINT = 0.3  # for each unit of its depth
LEAST_SKIN = 0.2  # of an arm, whose sleeve may be grey
# At a quarter of the working size.
STEP = (0.13, 0.09)  # brightness and hue across three pixels: more than any soft shadow
FAINT_HUE = 0.05  # skin on wood differs by about twice this
BLEND_PX = 9  # a cloth's print and a wood's grain are narrower than half of this
LEAST_OPEN = 0.2  # of the picture. With less, the cloth's own checks have cut it up
# At the working size.
BLOCK_PX, COPIES = 24, 5
REPEAT_PX = 80  # how far a cloth lies flat enough to repeat itself
PATCH_SEARCH_PX = 110


def table_by_colour(picture: Picture) -> EmptyTable:
    """The picture with each colour replaced by the nearest one that is found all over it."""
    colours = to_colours(picture)
    things = _large_things(colours, STEP)
    light = _broad(colours, things)
    open_table = enlarged(things.view(np.uint8), colours) == 0
    unlit = colours - enlarged(light, colours)
    guess = colours - _stray(unlit, _widespread(unlit, open_table))
    return EmptyTable(to_picture(guess), seen=np.zeros(picture.shape[:2], bool))


def table_by_repeats(picture: Picture) -> EmptyTable:
    """For a printed cloth: each block replaced by the median of its best copies nearby."""
    colours = to_colours(picture)
    light = enlarged(_broad(colours, _large_things(colours, STEP)), colours)
    weave, guess = colours - light, light.copy()
    shades = np.ascontiguousarray(weave[..., 0])
    for top, left in product(*(range(0, length, BLOCK_PX) for length in shades.shape)):
        block = _widened(np.s_[top : top + BLOCK_PX, left : left + BLOCK_PX], 0, shades)
        inner, outer = _widened(block, BLOCK_PX // 2, shades), _widened(block, REPEAT_PX, shades)
        error = cv2.matchTemplate(shades[outer], shades[inner], cv2.TM_SQDIFF)
        own = (inner[1].start - outer[1].start, inner[0].start - outer[0].start)
        cv2.circle(error, own, BLOCK_PX, [np.inf], cv2.FILLED)
        copies = []
        for _ in range(COPIES):
            x, y = cv2.minMaxLoc(np.minimum(error, 1e9))[2]
            cv2.circle(error, (x, y), BLOCK_PX, [np.inf], cv2.FILLED)
            height, width = shades[block].shape
            copies.append(weave[top + y - own[1] :, left + x - own[0] :][:height, :width])
        guess[block] += np.median(copies, axis=0)
    return EmptyTable(to_picture(guess), seen=np.zeros(shades.shape, bool))


def may_be_shadow(thing: Mask, excess: Colours) -> bool:
    """A guessed table has no grain to show through a shadow, so only its colour can tell."""
    darkening, reddening = -excess[..., 0], excess[..., 1]
    is_grey = np.sqrt(distance2(excess, np.inf, 1)) < FAINT_HUE + SHADOW_TINT * darkening
    is_shade = (darkening > 0) & (reddening < FAINT_HUE) & is_grey
    return area_of(thing & ~is_shade) < LEAST_SKIN * area_of(thing)


def faint_things(picture: Picture) -> Mask:
    """At a quarter of the size: what differs in hue and is no darker, as pale skin on wood does.

    Such things get into the guessed table, where they pass for light.
    """
    colours = to_colours(picture)
    things = _large_things(colours, (np.inf, FAINT_HUE))
    excess = halved(halved(colours)) - _broad(colours, things)
    return opened(
        things & (distance2(excess, np.inf, FAINT_HUE) > 1) & (excess[..., 0] > -STEP[0]), 1
    )


def _large_things(colours: Colours, step: tuple[float, float]) -> Mask:
    """What a sharp step cuts off from the open table, at a quarter of the size.

    The open table is the smooth region that spreads furthest. What lies along the picture's edge
    and does not reach in, as a floor or a broad shadow does, is no thing.
    """
    blended = wide_median(halved(halved(colours)), BLEND_PX)
    smooth = distance2(local_range(blended), *step) <= 1
    _, regions, stats, _ = cv2.connectedComponentsWithStats(smooth.view(np.uint8), connectivity=4)
    extents = stats[1:, cv2.CC_STAT_WIDTH] * stats[1:, cv2.CC_STAT_HEIGHT]
    open_table = regions == 1 + extents.argmax() if len(extents) else smooth
    things = np.zeros_like(smooth)
    inner = np.pad(np.ones_like(smooth)[1:-1, 1:-1], 1)
    depths = cv2.distanceTransform(inner.view(np.uint8), cv2.DIST_L1, 3)
    for part in blobs(~open_table) if open_table.mean() > LEAST_OPEN else ():
        depth = depths[part.box][part.mask]
        if area_of(depth == 0) < 1.5 * depth.max():
            things[part.box] |= part.mask
    return things


def _broad(colours: Colours, things: Mask) -> Colours:
    """At a quarter of the size, with a cloth's checks blended and the pieces left out."""
    small = halved(halved(colours))
    small[things] = inpaint_push_pull(small, ~grown(things, 1), 2)[things]
    return wide_median(cv2.GaussianBlur(small, (0, 0), 1.5), 29)


def _binned(colours: Colours) -> tuple[ColourList, Array]:
    """The distinct colours after rounding, and which of them each pixel has."""
    steps = np.clip(np.rint(colours / COLOUR_STEP), -63, 63).astype(np.int32)
    codes = (steps + 64) @ np.array([1, 128, 128**2], np.int32)
    _, first, bins = np.unique(codes.ravel(), return_index=True, return_inverse=True)
    return steps.reshape(-1, 3)[first] * COLOUR_STEP, bins.reshape(codes.shape)


def _widespread(colours: Colours, open_table: Mask) -> ColourList:
    """A list of the colours that occur all over the open table."""
    shades, bins = _binned(colours)
    bins[~open_table] = len(shades)
    tiles = [t for band in np.array_split(bins, TILES) for t in np.array_split(band, TILES, axis=1)]
    counts = np.array([np.bincount(tile.ravel(), minlength=len(shades) + 1) for tile in tiles])
    is_open = counts[:, -1] <= max(counts[:, -1].min(), 0.8 * bins.size / len(tiles))
    spread = np.mean(counts[is_open, :-1] > 3, axis=0)
    return np.asarray(shades[spread >= min(WIDESPREAD, spread.max())])


def _stray(colours: Colours, common: ColourList) -> Colours:
    """How far each pixel's colour lies from the nearest common one."""
    shades, bins = _binned(colours)
    these, those = shades / COLOUR_STEP, common / COLOUR_STEP
    nearest = common[np.argmin((those**2).sum(axis=1) - 2 * these @ those.T, axis=1)]
    return np.asarray((shades - nearest)[bins], np.float32)


def table_around(picture: Picture, covered: Mask) -> EmptyTable:
    """The picture with each covered spot patched from a like part of the table nearby."""
    hidden = grown(covered, 4)
    colours = to_colours(picture)
    broad = inpaint_push_pull(halved(halved(colours)), ~grown(hidden, 2)[2::4, 2::4], 3)
    broad = enlarged(broad, colours)
    grain = np.where(hidden[..., None], 0, colours - broad)
    patched = picture.copy()
    for spot in blobs(hidden):
        patch = _like_patch(grain, hidden, spot.box) + broad[spot.box]
        patched[spot.box][spot.mask] = to_picture(patch)[spot.mask]
    return EmptyTable(patched, ~hidden)


def _like_patch(grain: Colours, hidden: Mask, box: tuple[slice, slice]) -> Colours:
    """The grain of the uncovered place whose surroundings best match the box's."""
    inner, outer = _widened(box, 10, hidden), _widened(box, PATCH_SEARCH_PX, hidden)
    known = (~hidden[inner]).astype(np.float32)
    area, sample = grain[outer][..., 0], grain[inner][..., 0]
    error: Plane = cv2.matchTemplate(area**2, known, cv2.TM_CCORR)
    error -= 2 * cv2.matchTemplate(area, sample, cv2.TM_CCORR)
    error += cv2.matchTemplate(hidden[outer].astype(np.float32), np.ones_like(known), cv2.TM_CCORR)
    x, y = cv2.minMaxLoc(error)[2]
    top = outer[0].start + y + box[0].start - inner[0].start
    left = outer[1].start + x + box[1].start - inner[1].start
    height, width = hidden[box].shape
    return grain[top : top + height, left : left + width]


def _widened(box: tuple[slice, slice], margin: int, image: Image) -> tuple[slice, slice]:
    rows, columns = (
        slice(max(0, side.start - margin), min(limit, side.stop + margin))
        for side, limit in zip(box, image.shape, strict=True)
    )
    return rows, columns
