"""Finds a hand by its fingers: against the table, or where they bite into a sheet of paper.

Skins differ in how dark they are, hardly in hue, so only hue is used, and never alone: wood has
the same. Gloves and sleeves are found as anything fingered that the table has not.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import cv2
import numpy as np

from vision.sheets.colour import chroma, length
from vision.sheets.edges import EdgeMap
from vision.sheets.masks import closed, filled, grown, opened
from vision.sheets.old_paper import Paper
from vision.types import Array

_SHRINK = 2  # areas and lengths below are in pixels of the thumbnail shrunk by this
_LEAST_HAND_PX, _LEAST_PAPER_PX, _LEAST_BITE_PX = 550, 220, 60  # areas; a stamp's block has 300
_LEAST_ARM_PX, _FINGER_PX = 24, 12  # widths
_FINGER_GAP_PX = 4  # how deep the notch between two fingers is, at least
_MOST_CONTACT = 0.36  # of an outline, with the picture's rim. The floor past a table has half

# Colours are chroma against white paper, as measured on the scenes' seven skins.
_SKIN_HUES = np.radians([26, 75])  # red ink is at 15 degrees, yellow at 85
_PALEST_SKIN, _DEEPEST_SKIN = 0.06, 0.85
_WARM_PAPER = 0.16  # the most that uneven light tints a sheet
_WHITE = 0.1
_GLOVE, _BLUE_GLOVE = 0.3, 0.7  # against the table
_BLUE = np.array([-0.45, -0.89], np.float32)  # shade, and a lamp's sheen, shift colours this way


@dataclass(frozen=True)
class Hand:
    mask: Array  # over the thumbnail
    on_paper: bool  # whether it was found by the paper that it hides


@dataclass(frozen=True)
class _View:
    """The shrunken thumbnail, and masks of what lies outside the sheets that are seen whole."""

    colour: Array
    tints: Array  # against white paper
    free: Array
    calm: Array
    skin: Array
    white: Array

    @classmethod
    def of(cls, edges: EdgeMap, papers: Sequence[Paper]) -> Self:
        colour = cv2.blur(edges.colour, (3, 3))[::_SHRINK, ::_SHRINK]
        blue, green = colour[..., 0], colour[..., 1]
        brightest = blue > np.percentile(blue[::2, ::2], 99.3) - 0.03  # in blue, no skin is
        tints = chroma(colour)
        tints -= np.median(tints[brightest], axis=0)
        hue, strength = np.arctan2(tints[..., 1], tints[..., 0]), length(tints)
        skin = (hue > _SKIN_HUES[0]) & (hue < _SKIN_HUES[1])
        skin &= (strength > _PALEST_SKIN) & (strength < _DEEPEST_SKIN)
        free = _outside_whole_papers(papers, skin & (strength > 0.75 * _WARM_PAPER))
        skin &= free
        white = free & ~skin & (strength < _WHITE) & (green > green[brightest].mean() - 0.7)
        return cls(colour, tints, free, edges.calm[::_SHRINK, ::_SHRINK] > 0, skin, white)


def find_hand(edges: EdgeMap, papers: Sequence[Paper]) -> Hand | None:
    view = _View.of(edges, papers)
    if view.free.mean() < 0.2:
        return None
    bitten = next(_bitten_paper(view), None)
    outline = next(chain(_on_table(view), _on_cloth(view)), None) if bitten is None else bitten
    if outline is None:
        return None
    mask = cv2.drawContours(np.zeros_like(edges.calm), [outline * _SHRINK], 0, [1], cv2.FILLED)
    return Hand(mask, on_paper=bitten is not None)


def _outside_whole_papers(papers: Sequence[Paper], skin: Array) -> Array:
    whole, fingers = np.zeros(skin.shape, np.uint8), opened(skin.view(np.uint8), 2)
    for paper in papers:
        if paper.score > 0.55 and paper.support.min() > 0.4 and paper.support.mean() > 0.75:
            inside = filled(paper.corners / _SHRINK, skin.shape)
            covered = np.count_nonzero(inside & fingers) / max(1, cv2.countNonZero(inside))
            if paper.support.min() > 0.85 or not 0.05 < covered < 0.5:
                whole |= inside
    outside: Array = grown(whole, 2) == 0
    return outside


def _on_table(view: _View) -> Iterator[Array]:
    """Outlines with notches, or an arm's, round a colour that is not the table's."""
    against_table = view.tints - np.median(view.tints[view.free][::5], axis=0)
    off = length(against_table)
    spread = float(np.median(off[view.free][::5]))
    bluer = against_table @ _BLUE > 0.6 * off
    bare = view.skin & (off > np.maximum(2 * _PALEST_SKIN * bluer, _PALEST_SKIN + 2 * spread))
    clothed = view.free & ~view.white & (off > np.where(bluer, _BLUE_GLOVE, _GLOVE) + 3 * spread)
    step = cv2.morphologyEx(off, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))

    def distinct(mask: Array) -> Iterator[tuple[Array, float]]:
        """With an abrupt edge, which a lamp's sheen lacks; and each one's contact with the rim."""
        for outline in _shapes(mask, _LEAST_HAND_PX):
            x, y = outline.reshape(-1, 2).T
            contact = _share_on_rim(outline, mask.shape)
            if contact < _MOST_CONTACT and np.median(step[y, x] / (off[y, x] + 1e-6)) > 0.8:
                yield outline, contact

    for outline, contact in distinct(bare):
        least_notches = 1 if contact > 0.05 else 2  # closed fingers leave only the thumb's
        if _has_a_palm(outline, bare.shape) and _notches(outline) >= least_notches:
            yield outline
    for outline, contact in distinct(clothed):
        if contact and (_is_arm_shaped(outline, contact) or _notches(outline) >= 3):
            yield outline


def _has_a_palm(outline: Array, shape: tuple[int, ...]) -> bool:
    """Broader than a strip of floor, or the shadow of a lamp's pole."""
    mask = cv2.drawContours(np.zeros(shape, np.uint8), [outline], 0, [1], cv2.FILLED)
    depth = cv2.distanceTransform(np.pad(mask, 1), cv2.DIST_L2, 3)
    return bool(depth.max() > 0.8 * _FINGER_PX)


def _is_arm_shaped(outline: Array, contact: float) -> bool:
    """Long and broad, and entering the picture end first, as a box or a card does not."""
    breadth, span = sorted(cv2.minAreaRect(outline)[1])
    return breadth > _LEAST_ARM_PX and span > 1.7 * breadth and 0.05 < contact < 0.22


def _on_cloth(view: _View) -> Iterator[Array]:
    """A patterned cloth has too many colours to stand out from, but a hand hides its pattern."""
    skin, busy = view.skin & (length(view.tints) > _WARM_PAPER), view.free & ~view.calm
    is_patterned = busy.sum() > 0.55 * view.free.sum()
    if is_patterned and skin[busy].mean() < 0.45:  # or the pattern is the grain of wood
        smooth = _shapes(opened((view.calm & skin).view(np.uint8), 3), _LEAST_HAND_PX)
        yield from (each for each in smooth if _share_on_rim(each, skin.shape) < _MOST_CONTACT)


def _bitten_paper(view: _View) -> Iterator[Array]:
    """Paper is convex, so skin within the hull of a piece of it lies on top."""
    if view.white.sum() > 0.45 * view.free.sum():
        return  # the table is white too
    pieces = _shapes(view.white, _LEAST_PAPER_PX / 10)
    paper = cv2.drawContours(np.zeros(view.white.shape, np.uint8), pieces, -1, [1], cv2.FILLED)
    large = [piece for piece in pieces if cv2.contourArea(piece) > _LEAST_PAPER_PX]
    # Fingers may cut a sheet into several pieces, so those close together are tried as one too.
    joined = _shapes(closed(paper, _FINGER_PX // 2), _LEAST_PAPER_PX) if len(pieces) < 12 else []
    hulls = [cv2.convexHull(outline) for outline in large + joined]
    yield from (hull for hull in hulls if _is_bitten(view, paper, hull))


def _is_bitten(view: _View, paper: Array, hull: Array) -> bool:
    whole = filled(hull, paper.shape)
    bite = whole & (1 - paper)
    fingers = opened(bite & view.skin, 2)  # broader than the border of a card
    if fingers.sum() < max(_LEAST_BITE_PX, 0.4 * bite.sum()) or bite.sum() > 0.7 * whole.sum():
        return False
    beside = (grown(fingers, 3) > 0) & view.white
    if not beside.any() or _colour_step(view.colour, fingers > 0, beside) < 0.12:
        return False  # only warmer light, on the same paper
    if view.skin.sum() < 0.35 * view.free.sum():
        return True
    # The table is wood, which shows between sheets too: straighter, and in its own colour.
    around = (grown(whole, _FINGER_PX) > whole) & view.skin
    unlike_wood = around.any() and _colour_step(view.tints, fingers > 0, around) > 0.07
    shore = sum(len(piece) for piece in _shapes(whole & paper, 0))
    ragged = shore > 1.15 * cv2.arcLength(hull, closed=True)
    share = fingers.sum() / whole.sum()
    return bool((unlike_wood and share > 0.08) or (ragged and share > 0.22))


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
    found, _ = cv2.findContours(hollows, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=(x, y))
    depths = (
        max(cv2.pointPolygonTest(hull, point, True) for point in hollow.reshape(-1, 2).tolist())
        for hollow in found
    )
    return sum(depth > _FINGER_GAP_PX for depth in depths)


def _share_on_rim(outline: Array, shape: tuple[int, ...]) -> float:
    points = outline.reshape(-1, 2)
    on_rim = ((points == 0) | (points == np.subtract(shape[::-1], 1))).any(axis=1)
    return int(np.sum(on_rim)) / cv2.arcLength(cv2.convexHull(outline), closed=True)
