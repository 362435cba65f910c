"""Turns the network's maps into regions of paper, each with the rectangle that fits it best.

Where the network is in two minds (is that line a shadow, or the seam between two sheets?), a low
threshold gives one region and a high one gives two. So the map is cut at three levels, which nest
as a component tree, and the cut is kept that makes the best rectangles of the pad's shape.

Everything here is in pixels of the network's input.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.masks import area_of, blobs, closed, grown, opened
from vision.sheets.paper.network import CORE_INSET_PX, PaperMaps
from vision.sheets.paper.rectangles import aspect_error, fit_rectangle, size_of, true_aspect
from vision.types import Array, Mask, Quad

_LOOSE, _EVEN, _STRICT = 0.2, 0.5, 0.8  # the three levels: probabilities
_EDGE_WIDTH_PX = 2.2  # across which the core's probability goes from 0 to 1
_COVERED, _EDGE_REACH_PX = 0.1, 3
_LEAST_AREA_PX, _LEAST_BLANK_PX = 40, 300
_NECK_PX, _FOLD_PX = 2, 6  # half the width
_LOST_INK_PX = 40  # area: most of a small impression
_MOST_PARTS = 24  # of one cut: bounds the time spent on noise
_ASPECT_SPREAD = 0.25  # log ratio
_GOOD_FIT = 0.88
_RAGGED = 0.6  # the share of a rectangle's perimeter that a mere fragment follows
_PREFER_PARTS = 1.15  # four sheets in a tight grid have the pad's shape too


@dataclass(frozen=True, eq=False)
class Region:
    mask: Mask  # bool, of the whole map
    corners: Quad
    seen: Array  # for each side, the share of it that the region's outline follows
    fit: float  # from 0 to 1: how much of a rectangle of the pad's shape that outline is
    ink_share: float  # of the region's area
    confidence: float  # the network's mean probability over the region
    is_cut: bool  # by the picture's edge
    is_covered: bool  # something lies across its outline
    has_usual_size: bool = False  # that of the other sheets on the table
    parts: tuple["Region", ...] = ()  # what a higher level would have made of it

    @property
    def size(self) -> float:
        return size_of(self.corners)

    @property
    def is_all_seen(self) -> bool:
        return not (self.is_cut or self.is_covered)

    @property
    def merit(self) -> float:
        """Its area, counted for much less where the fit is poor."""
        return self.size**2 * self.fit**4


def find_regions(maps: PaperMaps, pad_aspect: float | None) -> list[Region]:
    ink, covered = _ink_and_covered(maps)
    # An impression lies on one sheet, so it joins what a fold or a shadow divides.
    loose = (maps.core > _LOOSE) | ink
    even = maps.core > _EVEN
    strict = opened(maps.core > _STRICT, _NECK_PX)  # a seam may be faint in places

    def fitted(mask: Mask, level: float) -> Region:
        return _fitted(mask, level, ink, covered, maps, pad_aspect)

    def better(whole: Region, parts: list[Region]) -> list[Region]:
        bonus = _PREFER_PARTS if len(parts) > 1 else 1
        parts_win = bonus * sum(part.merit for part in parts) > whole.merit
        if parts_win and not _lose_ink(parts, ink & whole.mask):
            return parts
        return [replace(whole, parts=tuple(parts))]

    def divided(mask: Mask) -> list[Region]:
        whole, parts = fitted(mask, _EVEN), _parts_of(mask & strict, ink)
        if whole.fit > _GOOD_FIT and len(parts) < 2:
            return [whole]
        return better(whole, [fitted(part, _STRICT) for part in parts])

    regions = []
    for mask in _parts_of(loose, ink):
        parts = [region for part in _parts_of(mask & even, ink) for region in divided(part)]
        if len(parts) == 1 and parts[0].fit > _GOOD_FIT and parts[0].size ** 2 > area_of(mask):
            regions += parts  # the usual case, which needs no more fitting
        elif parts or (ink & mask).any():
            regions += better(fitted(closed(mask, 2 * _NECK_PX), _LOOSE), parts)
    return regions


def joined(maps: PaperMaps, regions: Sequence[Region], pad_aspect: float | None) -> list[Region]:
    """The wholes that those regions make, where only folds or shadows divide them."""
    if len(regions) < 2:
        return []
    groups = blobs(closed(np.any([each.mask for each in regions], axis=0), _FOLD_PX))
    ink, covered = _ink_and_covered(maps)
    wholes = []
    for group in groups:
        mask = np.zeros_like(ink)
        mask[group.box] = group.mask
        if len(parts := tuple(each for each in regions if (each.mask & mask).any())) > 1:
            whole = _fitted(mask, _EVEN, ink, covered, maps, pad_aspect)
            wholes.append(replace(whole, parts=parts))
    return wholes


def _ink_and_covered(maps: PaperMaps) -> tuple[Mask, Mask]:
    """The core goes on under what lies on a sheet, where the paper does not."""
    covered = grown(opened(maps.core - maps.paper > _COVERED, 1), _EDGE_REACH_PX)
    return np.asarray((maps.ink > 0.5) & (maps.paper > 0.5)), covered


def _parts_of(mask: Mask, ink: Mask) -> list[Mask]:
    """An island in another part's hole is a part of its own, and of no other."""
    found = [
        blob
        for blob in blobs(mask, _LEAST_AREA_PX)[:_MOST_PARTS]
        if blob.area > _LEAST_BLANK_PX or (ink[blob.box] & blob.mask).any()
    ]
    owners = np.zeros(mask.shape, np.uint8)
    for number, blob in enumerate(found, 1):
        owners[blob.box][blob.mask] = number
    parts = (owners == number for number in range(1, len(found) + 1))
    return [part for part in parts if part.any()]


def _lose_ink(parts: list[Region], ink: Mask) -> bool:
    left = ink.view(np.uint8).copy()
    for part in (part for part in parts if part.seen.mean() > _RAGGED):
        cv2.fillConvexPoly(left, np.rint(part.corners).astype(np.int32), [0])
    return area_of(left) > _LOST_INK_PX


def _fitted(
    mask: Mask, level: float, ink: Mask, covered: Mask, maps: PaperMaps, pad_aspect: float | None
) -> Region:
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    outline = np.asarray(max(contours, key=len), np.int32).reshape(-1, 2)[::-1]
    height, width = mask.shape
    in_frame = ((outline > 0) & (outline < (width - 1, height - 1))).all(axis=1)
    is_under = covered[outline[:, 1], outline[:, 0]]
    is_edge = np.asarray(in_frame & ~is_under)
    margin_px = CORE_INSET_PX + 0.5 + (level - _EVEN) * _EDGE_WIDTH_PX
    inked = cv2.findNonZero((ink & mask).view(np.uint8))
    own_ink = np.zeros((0, 2)) if inked is None else inked.reshape(-1, 2)
    rectangle = fit_rectangle(outline.astype(np.float32), is_edge, margin_px, pad_aspect, own_ink)

    error = aspect_error(true_aspect(rectangle.corners, (width, height)), pad_aspect)
    pad_shaped = math.exp(-((error / _ASPECT_SPREAD) ** 2) / 2)
    clear_of_ink = 1 - ink[outline[:, 1], outline[:, 0]].mean()
    return Region(
        mask,
        rectangle.corners,
        rectangle.seen,
        fit=float(rectangle.seen.mean() * pad_shaped * clear_of_ink),
        ink_share=len(own_ink) / area_of(mask),
        confidence=cv2.mean(maps.core, (mask & ~covered).view(np.uint8))[0],
        is_cut=not in_frame.all(),
        is_covered=bool(is_under.mean() > 0.1),
    )
