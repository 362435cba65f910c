"""Takes sharp shadows out of a picture, whatever their depth and tint.

Light multiplies, so the logarithm of a picture over its reference is smooth inside a shadow and
jumps at its edge. That ratio is cut into regions at the jumps. A region is light, not a thing, if
it is no more than tinted and the table's grain shows through it. On a table without grain it must
come in from the picture's edge and lack the dark rim of a solid thing. Lengths are pixels at half
the picture's size.
"""

from typing import TypeAlias

import cv2
import numpy as np

from vision.images import enlarged, halved, median
from vision.masks import Blob, area_of, grown, opened, shrunk
from vision.table.colour import local_range, log_picture, relit
from vision.table.grain import Grain
from vision.types import Array, Colours, Image, Mask, Picture

Levels: TypeAlias = Array  # half the height x half the width x 3, uint8: log ratios, 128 for none
Light: TypeAlias = Array  # 3, float: the log ratios of blue, green and red

# Ratios are natural logarithms, kept in bytes for OpenCV's quick filters.
_LEVELS_A_UNIT = 50

JUMP = 0.1  # across two pixels. Gentler slopes are left to `light.light_field`
LEAST_REGION = 0.0015  # of the picture: a finger's shadow
LEAST_SHADOW = 0.006  # the same; a glass or a pile of pieces casts a smaller one
MOST_REGIONS = 12
MOSTLY_BARE = 0.4  # of a region; any less, and it may be the place that a piece has left
PENUMBRA_PX = 4  # how far from a shadow's edge the light may still be changing
LEAST_DEPTH = 0.15
GREATEST_DEPTH = 1.5  # on a blank table. Indoors, about a quarter of the light reaches any shadow
TINT, TINT_PER_DEPTH = 0.08, 0.45  # a deeper shadow is lit more by a second lamp or a window
RIM_PX = 3
RIM_DEPTH, MOST_RIM = 0.03, 0.17  # how much darker a rim is, and along what share of the outline
LEAST_GRAIN = 0.35  # share of a region in which the grain must show, or be hidden, to settle it


def without_sharp_shadows(picture: Picture, expected: Image, bare: Mask, grain: Grain) -> Picture:
    """The picture in the reference's light, or the very same picture if no sharp shadow differs.

    `expected` is the reference's `log_picture` at half size, and `bare` is where that surely shows
    the table. Things that lay there may be drawn into it, so that a shadow is followed over them.
    """
    ratio = log_picture(halved(picture)) - expected
    levels = cv2.addWeighted(ratio, _LEVELS_A_UNIT, ratio, 0, 128, dtype=cv2.CV_8U)
    levels = cv2.medianBlur(levels, 5)
    smooth = _largest_channel(local_range(levels)) <= JUMP * _LEVELS_A_UNIT
    regions = [r for r in _regions(smooth) if _within(r, bare).mean() > MOSTLY_BARE]
    if len(regions) < 2:
        return picture

    open_table, *others = regions
    usual = _light_of(open_table, levels)
    lit, largest_shadow = np.zeros_like(smooth), 0
    lit[open_table.box] = open_table.mask
    for region in others:
        light = _light_of(region, levels) - usual
        if np.abs(light).max() > LEAST_DEPTH:
            if _is_coloured(light) or _within(region, grain.hidden & bare).mean() > LEAST_GRAIN:
                continue
            shows = _within(region, grain.shows).mean() > LEAST_GRAIN
            if not shows and not _is_shadow_on_blank(region, light, levels):
                continue
            largest_shadow = max(largest_shadow, region.area)
        lit[region.box] |= region.mask
    if largest_shadow < LEAST_SHADOW * lit.size:
        return picture
    lit &= ~(opened(grain.hidden, 2) & bare)  # a hand of the table's colour has no sharp edge
    return _relit(picture, _light_everywhere(levels, lit), ratio) if lit.any() else picture


def _within(region: Blob, image: Image) -> Array:
    return np.asarray(image[region.box][region.mask])


def _largest_channel(image: Image) -> Image:
    blue, green, red = cv2.split(image)
    return cv2.max(cv2.max(blue, green), red)


def _regions(smooth: Mask) -> list[Blob]:
    """The largest connected parts, largest first."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(smooth.view(np.uint8), connectivity=4)
    regions = []
    for label in 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA])[:MOST_REGIONS]:
        left, top, width, height, area = stats[label].tolist()
        if area >= LEAST_REGION * smooth.size:
            box = np.s_[top : top + height, left : left + width]
            regions.append(Blob(box, labels[box] == label))
    return regions


def _light_of(region: Blob, levels: Levels) -> Light:
    """The median ratio of blue, green and red."""
    stride = max(1, round((region.area / 400) ** 0.5))
    sample = levels[region.box][::stride, ::stride][region.mask[::stride, ::stride]]
    return median(sample if len(sample) else _within(region, levels)) / _LEVELS_A_UNIT


def _is_coloured(light: Light) -> bool:
    """More than a shadow is: the grain shows through a glass of juice too."""
    return bool(np.abs(light - light.mean()).max() > TINT + TINT_PER_DEPTH * abs(light.mean()))


def _is_shadow_on_blank(region: Blob, light: Light, levels: Levels) -> bool:
    """`light` is the region's against the open table's: negative for a shadow that has come."""
    if abs(light.mean()) > GREATEST_DEPTH:
        return False
    inside = np.zeros(levels.shape[:2], bool)
    inside[region.box] = region.mask
    if area_of(inside[2:-2, 2:-2]) == region.area:
        return False
    # A shadow is deepest in its middle. An arm is round, so it is darkest at its sides.
    middle = shrunk(inside, RIM_PX)
    if area_of(middle) < 0.1 * region.area:
        middle = shrunk(inside, 1)
    depths = levels[..., 1] * np.float32(np.sign(light.mean()) / _LEVELS_A_UNIT)
    window = (4 * RIM_PX + 1,) * 2
    total, count = (cv2.blur(each, window) for each in (depths * middle, middle.astype(np.float32)))
    rim = grown(inside, 1) & ~middle & (count > 1e-3)
    deeper = depths[rim] - total[rim] / count[rim] > RIM_DEPTH
    return bool(rim.any() and deeper.mean() < MOST_RIM)


def _light_everywhere(levels: Levels, lit: Mask) -> Levels:
    """Each pixel takes the nearest known light, which carries an edge straight on over a piece."""
    _, nearest = cv2.distanceTransformWithLabels(
        (~lit).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    places = np.flatnonzero(lit).take(np.asarray(nearest, np.int32) - 1)
    return np.asarray(levels.reshape(-1, 3).take(places, axis=0))


def _relit(picture: Picture, levels: Levels, ratio: Colours) -> Picture:
    """Near a shadow's edge, the light is whatever the picture shows between its two sides."""
    reach = np.ones((2 * PENUMBRA_PX + 1,) * 2, np.uint8)
    darkest, light, brightest = (
        (each.astype(np.float32) - 128) / _LEVELS_A_UNIT
        for each in (cv2.erode(levels, reach), levels, cv2.dilate(levels, reach))
    )
    span = brightest - darkest
    ones = np.ones((1, 3))
    span2 = cv2.transform(span * span, ones)
    share = np.clip(cv2.transform((ratio - darkest) * span, ones) / (span2 + 1e-6), 0, 1)
    between = darkest + span * cv2.merge([share] * 3)
    misfit2 = cv2.transform(np.square(ratio - between), ones)
    penumbra = (span2 > 3 * LEAST_DEPTH**2) & (misfit2 < 3 * JUMP**2)
    smooth_light = cv2.copyTo(between, penumbra.view(np.uint8), cv2.blur(light, (3, 3)))
    return relit(picture, enlarged(smooth_light, picture))
