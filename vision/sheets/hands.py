"""Finds a hand by its fingers: against the table, or where they bite into a sheet of paper.

Skins differ in how dark they are, hardly in hue, so only hue is used, and never alone: wood has
the same. Gloves and sleeves are found as anything fingered that the table has not.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from vision.sheets.colour import chroma, length
from vision.sheets.edges import EdgeMap
from vision.sheets.masks import closed, filled, grown, opened
from vision.sheets.paper import Paper
from vision.types import Array

_SHRINK = 2  # areas and depths below are in pixels of the thumbnail shrunk by this
_SKIN_HUES = np.radians([26, 75])  # against white paper. Red ink is at 15 degrees, yellow at 85
_SKIN_CHROMAS = (0.06, 0.85)
_LEAST_HAND_PX, _LEAST_PAPER_PX, _LEAST_BITE_PX = 550, 220, 60
_LEAST_ARM_PX = 24
_FINGER_GAP_PX = 4  # how deep the notch between two fingers is, at least
_MOST_CONTACT = 0.36  # of an outline, with the picture's rim. The floor past a table has half
_BLUE = np.array([-0.45, -0.89], np.float32)  # shade, and a lamp's sheen, shift colours this way


@dataclass(frozen=True)
class Hand:
    mask: Array  # over the thumbnail
    on_paper: bool  # whether it was found by the paper that it hides


def find_hand(edges: EdgeMap, papers: Sequence[Paper]) -> Hand | None:
    colour = cv2.blur(edges.colour, (3, 3))[::_SHRINK, ::_SHRINK]
    tints, light = chroma(colour), colour[..., 1]
    free = _outside_whole_papers(papers, light.shape)
    if free.mean() < 0.2:
        return None

    brightest = (
        colour[..., 0] > np.percentile(colour[::2, ::2, 0], 99.3) - 0.03
    )  # no skin is, in blue
    against_white = tints - np.median(tints[brightest], axis=0)
    skin = _is_skin_hued(against_white) & free
    white = (length(against_white) < 0.1) & (light > light[brightest].mean() - 0.7) & free & ~skin
    table_is_white = white.sum() > 0.45 * free.sum()
    bitten = None if table_is_white else next(_bitten_paper(white, skin, colour), None)
    calm = edges.calm[::_SHRINK, ::_SHRINK] > 0
    tanned = skin & (length(against_white) > 0.16)  # or a sheet in warmer light would pass
    others = chain(_fingered(tints, free, skin, white), _smooth_on_cloth(calm, free, tanned))
    outline = next(others, None) if bitten is None else bitten
    if outline is None:
        return None
    mask = cv2.drawContours(np.zeros_like(edges.calm), [outline * _SHRINK], 0, [1], cv2.FILLED)
    return Hand(mask, on_paper=bitten is not None)


def _outside_whole_papers(papers: Sequence[Paper], shape: tuple[int, ...]) -> Array:
    whole = np.zeros(shape, np.uint8)
    for paper in papers:
        if paper.score > 0.55 and paper.support.min() > 0.5 and paper.support.mean() > 0.8:
            whole |= filled(paper.corners / _SHRINK, shape)
    outside: Array = grown(whole, 2) == 0
    return outside


def _fingered(tints: Array, free: Array, skin: Array, white: Array) -> Iterator[Array]:
    """Outlines with notches, round a colour that is not the table's."""
    against_table = tints - np.median(tints[free][::5], axis=0)
    off = length(against_table)
    spread = float(np.median(off[free][::5]))
    bluer = against_table @ _BLUE > 0.6 * off
    bare_hand = skin & (off > np.maximum(0.12 * bluer, 0.06 + 2 * spread))
    glove = free & ~white & (off > np.where(bluer, 0.7, 0.3) + 3 * spread)
    step = cv2.morphologyEx(off, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    for mask, notches, must_enter in ((bare_hand, 2, False), (glove, 3, True)):
        for outline in _shapes(mask, _LEAST_HAND_PX):
            x, y = outline.reshape(-1, 2).T
            abrupt = np.median(step[y, x] / (off[y, x] + 1e-6)) > 0.8  # a lamp's sheen fades out
            contact = _share_on_rim(outline, mask.shape)
            placed = contact < _MOST_CONTACT and (contact > 0 or not must_enter)
            closed_fingers = contact > 0.05 and not must_enter
            sleeve = must_enter and _is_arm_shaped(outline, contact)
            if abrupt and placed and (sleeve or _notches(outline) >= notches - closed_fingers):
                yield outline


def _is_arm_shaped(outline: Array, contact: float) -> bool:
    """Long and broad, and entering the picture end first, as a box or a card does not."""
    breadth, span = sorted(cv2.minAreaRect(outline)[1])
    return breadth > _LEAST_ARM_PX and span > 1.7 * breadth and 0.05 < contact < 0.22


def _smooth_on_cloth(calm: Array, free: Array, skin: Array) -> Iterator[Array]:
    """A patterned cloth has too many colours to stand out from, but a hand hides its pattern."""
    if calm[free].mean() < 0.45 and skin[free & ~calm].mean() < 0.45:
        smooth = _shapes(opened((calm & skin).view(np.uint8), 3), _LEAST_HAND_PX)
        yield from (each for each in smooth if _share_on_rim(each, calm.shape) < _MOST_CONTACT)


def _is_skin_hued(against_white: Array) -> Array:
    hue, strength = np.arctan2(against_white[..., 1], against_white[..., 0]), length(against_white)
    verdict: Array = (hue > _SKIN_HUES[0]) & (hue < _SKIN_HUES[1])
    return verdict & (strength > _SKIN_CHROMAS[0]) & (strength < _SKIN_CHROMAS[1])


def _bitten_paper(white: Array, skin: Array, colour: Array) -> Iterator[Array]:
    """Paper is convex, so skin within the hull of a piece of it lies on top."""
    pieces = _shapes(white, _LEAST_PAPER_PX / 10)
    paper = cv2.drawContours(np.zeros(white.shape, np.uint8), pieces, -1, [1], cv2.FILLED)
    # Fingers may cut a sheet into several pieces, so those close together are tried as one too.
    joined = _shapes(closed(paper, 6), _LEAST_PAPER_PX) if len(pieces) < 12 else []
    for outline in [piece for piece in pieces if cv2.contourArea(piece) > _LEAST_PAPER_PX] + joined:
        hull = cv2.convexHull(outline)
        whole = filled(hull, white.shape)
        bite = whole & (1 - paper)
        fingers = opened(bite & skin, 1)
        if fingers.sum() < max(_LEAST_BITE_PX, 0.4 * bite.sum()) or bite.sum() > 0.7 * whole.sum():
            continue
        beside = (grown(fingers, 3) > 0) & white
        around = (grown(whole, 12) > whole) & skin
        if not beside.any() or _colour_step(colour, fingers > 0, beside) < 0.12:
            continue  # only warmer light, on the same paper
        # Wood shows in the corners between overlapping sheets too, and all round them.
        on_wood = around.sum() > 7 * cv2.arcLength(hull, closed=True)
        shore = sum(len(piece) for piece in _shapes(whole & paper, 0))
        ragged = shore > 1.15 * cv2.arcLength(hull, True) and fingers.sum() > 0.18 * whole.sum()
        if not on_wood or ragged or _colour_step(colour, fingers > 0, around) > 0.08:
            yield hull


def _colour_step(colour: Array, one: Array, other: Array) -> float:
    return float(abs(np.median(colour[one], axis=0) - np.median(colour[other], axis=0)).max())


def _shapes(mask: Array, least_area_px: float) -> list[Array]:
    solid = opened(mask.view(np.uint8), 1)
    outlines, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return [outline for outline in outlines if cv2.contourArea(outline) > least_area_px]


def _notches(outline: Array) -> int:
    """How many deep hollows an outline has."""
    hull = cv2.convexHull(outline)
    x, y, width, height = cv2.boundingRect(outline)
    hollows = filled(hull - (x, y), (height, width))
    cv2.drawContours(hollows, [outline], 0, [0], cv2.FILLED, offset=(-x, -y))
    depths = (
        max(cv2.pointPolygonTest(hull, (px + x, py + y), True) for px, py in points.tolist())
        for hollow in cv2.findContours(hollows, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        for points in [hollow.reshape(-1, 2)]
    )
    return sum(depth > _FINGER_GAP_PX for depth in depths)


def _share_on_rim(outline: Array, shape: tuple[int, ...]) -> float:
    points = outline.reshape(-1, 2)
    on_rim = ((points == 0) | (points == np.subtract(shape[::-1], 1))).any(axis=1)
    return int(np.sum(on_rim)) / cv2.arcLength(cv2.convexHull(outline), closed=True)
