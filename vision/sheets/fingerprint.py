"""Tells whether two scans show the same piece of paper, by its ink.

A careful copy has nearly the outlines of the original, but no two impressions have the same grain.
Lengths and areas are in pixels of a fingerprint.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple, Self, TypeVar

import cv2
import numpy as np

from vision.masks import area_of, grown, shrunk
from vision.sheets.ink.scan import Scan
from vision.sheets.placed_stamps import (
    PlacedStamp,
    least_to_match,
    motions_between,
    share_a_place,
)
from vision.types import Array, Homography, Mask, Plane

SIDE_PX = 256
_COARSE = 4  # the first search looks at every fourth pixel
_MOST_SHIFT_PX = 28  # between two scans of one drawing, where the paper's outline is poor
_AROUND_INK_PX = 8
_WORTH_ALIGNING = 0.7  # correlation in the first search
_MOST_ALIGNED = 5  # a lone circle fits at each of the four quarter turns
_ECC_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 5e-4)
_GRAIN_SIGMA_PX = 3.0
_FAINTEST_INK = 15  # of 255
_LEAST_COMPARED_PX = 40
_CORNER_PX = 30  # area: a stamp's corner may touch the paper's edge, and lose nothing

# Correlations. In `python -m benchmarks identity`, a copy's grain gives about 0.1, and the same
# sheet's about 0.8.
_SAME_GRAIN, _LIKE_GRAIN = 0.55, 0.35
_SAME_OUTLINE, _LIKE_OUTLINE = 0.99, 0.95  # the same sheet passes the second 97 times in 100
_SAME_ROUGH_OUTLINE = 0.98
_BLURRED = 0.6  # the energy of one scan's edges, as a share of the other's
_SAME_SPOT_PX = 4
_EVEN_LIGHT = 0.8  # the dimmest paper around the ink, as a share of the brightest
_MOST_LOST, _MOST_GAINED = 0.15, 0.25  # shares of the earlier ink

K = TypeVar("K")


class Likeness(IntEnum):
    DIFFERENT = 0
    CANNOT_TELL = 1
    SAME = 2


@dataclass(frozen=True, eq=False)
class Fingerprint:
    """Both images are uint8 and `SIDE_PX` square. The sheet is stretched to fill them."""

    ink: Array  # how much light the drawing absorbs, up to 255; 0 away from it
    in_view: Mask
    to_picture: Homography
    marks: tuple[PlacedStamp, ...]
    is_clear: bool  # or a shadow's edge or a poor outline may have bent or cut its ink

    @classmethod
    def of(cls, scan: Scan, drawing: Mask, marks: Iterable[PlacedStamp]) -> Self:
        """`drawing` is the part of the scan's ink that belongs to it."""
        grey = cv2.transform(scan.absorbed, np.full((1, 3), 255 / 3))
        with_rim = grown(drawing, 2, square=True)
        ink = np.clip(grey, 0, 255).astype(np.uint8) * with_rim
        around = grown(drawing, _AROUND_INK_PX, square=True)[::2, ::2] > 0
        dim, bright = np.percentile(scan.white[around if around.any() else ...][..., 1], (3, 97))
        is_cut = area_of(with_rim > scan.on_paper) > _CORNER_PX
        return cls(
            cv2.resize(ink, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA),
            cv2.resize(scan.on_paper, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_NEAREST),
            scan.to_picture @ np.diag([ink.shape[1] / SIDE_PX, ink.shape[0] / SIDE_PX, 1]),
            tuple(marks),
            scan.fits_pad and not is_cut and bool(dim > _EVEN_LIGHT * bright),
        )

    def laid_on(self, earlier: "Fingerprint", motion: Homography) -> Self:
        """After that motion across the picture. A card, a pile or a shadow can spoil the paper's
        outline, which otherwise places it."""
        warp = np.linalg.solve(earlier.to_picture, motion @ self.to_picture)
        ink, in_view = (
            cv2.warpPerspective(each, warp, (SIDE_PX, SIDE_PX)) for each in (self.ink, self.in_view)
        )
        return replace(self, ink=ink, in_view=in_view)

    @cached_property
    def total(self) -> float:
        return cv2.sumElems(self.ink)[0]

    @cached_property
    def box(self) -> tuple[slice, slice]:
        x, y, width, height = cv2.boundingRect(grown(self.ink, _AROUND_INK_PX, square=True))
        return np.s_[y : y + height, x : x + width]

    @cached_property
    def coarse(self) -> Array:
        return _coarse(self.ink[self.box])


class _Guess(NamedTuple):
    """Where the earlier ink may lie in a new fingerprint."""

    score: float
    quarter_turns: int
    corner: tuple[int, int]  # of the earlier ink's box, in the turned and padded fingerprint


def recognise(now: Fingerprint, known: Mapping[K, Fingerprint]) -> tuple[K | None, Likeness]:
    """The known sheet that is most like this one. A sheet that has gained ink is still itself."""
    inks = [np.pad(np.rot90(now.ink, turns), _MOST_SHIFT_PX) for turns in range(4)]
    coarse = [_coarse(ink) for ink in inks]
    guesses = [(guess, key) for key in known for guess in _guesses(known[key], coarse)]
    guesses.sort(key=lambda pair: -pair[0].score)
    best: tuple[K | None, Likeness] = (None, Likeness.DIFFERENT)
    for guess, key in guesses[:_MOST_ALIGNED]:
        likeness = _likeness(now, known[key], inks[guess.quarter_turns], guess)
        best = (key, likeness) if likeness > best[1] else best
        if likeness is Likeness.SAME:
            return best
    for key, earlier in known.items():
        for likeness in _likenesses_by_impressions(now, earlier):
            best = (key, likeness) if likeness > best[1] else best
            if likeness is Likeness.SAME:
                return best
    return best


def _likenesses_by_impressions(now: Fingerprint, earlier: Fingerprint) -> Iterator[Likeness]:
    """As they lie, if an impression has kept its place, and then in each way that they match."""
    if share_a_place(now.marks, earlier.marks):
        yield _likeness_in_place(now.laid_on(earlier, np.eye(3)), earlier)
    are_clear = now.is_clear and earlier.is_clear
    for motion in motions_between(now.marks, earlier.marks):
        yield _likeness_in_place(now.laid_on(earlier, motion), earlier)
        if not are_clear and len(now.marks) >= least_to_match(len(earlier.marks)):
            yield Likeness.CANNOT_TELL


def _likeness_in_place(now: Fingerprint, earlier: Fingerprint) -> Likeness:
    top, left = (side.start + _MOST_SHIFT_PX for side in earlier.box)
    return _likeness(now, earlier, np.pad(now.ink, _MOST_SHIFT_PX), _Guess(1, 0, (left, top)))


def _coarse(ink: Array) -> Array:
    return cv2.pyrDown(cv2.pyrDown(ink))


def _guesses(earlier: Fingerprint, coarse: list[Array]) -> Iterator[_Guess]:
    if not earlier.total:
        return
    top, left = (side.start // _COARSE for side in earlier.box)
    height, width = np.add(earlier.coarse.shape, 2 * _MOST_SHIFT_PX // _COARSE)
    for turns, ink in enumerate(coarse):
        near = ink[top : top + height, left : left + width]
        scores = cv2.matchTemplate(near, earlier.coarse, cv2.TM_CCOEFF_NORMED)
        _, score, _, (x, y) = cv2.minMaxLoc(scores)
        if score > _WORTH_ALIGNING:
            yield _Guess(score, turns, (_COARSE * (left + x), _COARSE * (top + y)))


def _likeness(now: Fingerprint, earlier: Fingerprint, turned: Array, guess: _Guess) -> Likeness:
    before = earlier.ink[earlier.box]
    if (warp := _aligned(before, turned, guess.corner)) is None:
        return Likeness.DIFFERENT
    turned_view = np.pad(np.rot90(now.in_view, guess.quarter_turns), _MOST_SHIFT_PX)
    after, in_view = (
        cv2.warpAffine(each, warp, before.shape[::-1]) for each in (turned, turned_view)
    )
    in_both = shrunk(in_view & earlier.in_view[earlier.box], 2, square=True) > 0
    inks = before.astype(np.float32), after.astype(np.float32)
    outline, grain = _correlations(*inks, in_both)

    # An affine warp can lay any lone stamp on any other, so its place on the paper counts too.
    middle = np.divide(before.shape[::-1], 2)
    unmoved = middle + [side.start + _MOST_SHIFT_PX for side in earlier.box[::-1]]
    is_at_same_spot = np.hypot(*(warp @ (*unmoved, 1) - middle)) < _SAME_SPOT_PX
    has_no_more_ink = now.total < (1 + _MOST_GAINED) * earlier.total
    has_same_outline = outline > _SAME_OUTLINE and is_at_same_spot and has_no_more_ink
    if grain > (_LIKE_GRAIN if has_same_outline else _SAME_GRAIN):
        return Likeness.SAME
    is_alike = grain > _LIKE_GRAIN and outline > _LIKE_OUTLINE
    may_be_same = has_same_outline or is_alike or _differ_by_blur(*inks, in_both)
    return Likeness.CANNOT_TELL if may_be_same else Likeness.DIFFERENT


def _differ_by_blur(before: Plane, after: Plane, in_view: Mask) -> bool:
    """A shaken camera smears the grain away, so that its absence proves nothing."""
    rough = [cv2.GaussianBlur(ink, (0, 0), _GRAIN_SIGMA_PX)[in_view] for ink in (before, after)]
    if not in_view.any() or _correlation(*rough) < _SAME_ROUGH_OUTLINE:
        return False
    slopes = [
        np.array(np.gradient(ink))[:, in_view] / ink[in_view].sum() for ink in (before, after)
    ]
    # How much steeper one's edges are than the other's, in the two directions that differ most.
    energy, other = (each @ each.T for each in slopes)
    ratios = np.linalg.eigvals(np.linalg.pinv(energy) @ other).real
    return bool(ratios.min() < _BLURRED or ratios.max() > 1 / _BLURRED)


def _aligned(before: Array, turned: Array, corner: tuple[int, int]) -> Array | None:
    """The affine warp that lays `turned` on `before`, by ECC (Evangelidis and Psarakis, 2008)."""
    left, top = (max(0, at - _AROUND_INK_PX) for at in corner)
    height, width = np.add(before.shape, 2 * _AROUND_INK_PX)
    near = turned[top : top + height, left : left + width]
    warp: Array = np.array([[1, 0, left - corner[0]], [0, 1, top - corner[1]]], np.float32)
    own = grown(before, 2, square=True)  # ink that has been added elsewhere must not pull
    try:
        for blur_px in (9, 3):
            _, warp = cv2.findTransformECC(
                near, before, warp, cv2.MOTION_AFFINE, _ECC_STOP, own, blur_px
            )
    except cv2.error:  # OpenCV's way of saying that they do not converge
        return None
    warp[:, 2] -= warp[:, :2] @ (left, top)
    return warp


def _correlations(before: Plane, after: Plane, in_view: Mask) -> tuple[float, float]:
    """Of the outlines, and of the grain. Both are 0 if much of the earlier ink has gone."""
    smooth_before, smooth_after = (cv2.GaussianBlur(each, (0, 0), 1) for each in (before, after))
    boldest = cv2.dilate(smooth_before, np.ones((7, 7), np.uint8))
    inked = (smooth_before > np.maximum(0.55 * boldest, _FAINTEST_INK)) & in_view
    if area_of(inked) < _LEAST_COMPARED_PX:
        return 0, 0
    ratios = smooth_after[inked] / smooth_before[inked]
    gain = float(np.median(ratios))  # another light makes ink a little paler or darker
    if np.mean(ratios < 0.5 * max(gain, 0.8)) > _MOST_LOST:
        return 0, 0
    around = grown(inked, 3) & in_view
    outline = _correlation(smooth_before[around], smooth_after[around])

    after = after / gain
    stamped_over = cv2.blur(after - before - 0.3 * boldest, (5, 5)) > _FAINTEST_INK / 3
    inside = shrunk(inked, 1, square=True) & ~grown(stamped_over, 2)
    if area_of(inside) < _LEAST_COMPARED_PX:
        return outline, 0
    silhouette = np.clip(((before + after) / 2 / (boldest + 1) - 0.1) / 0.45, 0, 1)
    return outline, _correlation(*_grains((before, after), silhouette, inside))


def _grains(inks: tuple[Plane, Plane], silhouette: Plane, inside: Mask) -> Array:
    """2 x N: the fine detail of each at the pixels `inside`, less what the outline explains.

    Ink fades towards every edge alike, and an outline stamp is all edge. So blurred copies of the
    silhouette are regressed out.
    """
    weights = inside.astype(np.float32)
    spread = cv2.GaussianBlur(weights, (0, 0), _GRAIN_SIGMA_PX)[inside]

    def detail(plane: Plane, sigma_px: float) -> Array:
        plane = cv2.GaussianBlur(plane, (0, 0), sigma_px)
        nearby = cv2.GaussianBlur(plane * weights, (0, 0), _GRAIN_SIGMA_PX)[inside] / spread
        return np.asarray(plane[inside] - nearby)

    edges = np.column_stack([detail(silhouette, sigma_px) for sigma_px in (0.7, 1.3, 2.4)])
    grains = np.column_stack([detail(ink, 0.6) for ink in inks])
    grains -= edges @ np.linalg.lstsq(edges, grains, rcond=None)[0]
    # Squashed, so that the few strong edges where two impressions overlap do not decide.
    return np.asarray(np.tanh(grains / (1.5 * np.median(abs(grains)) + 1e-3)).T)


def _correlation(one: Array, other: Array) -> float:
    one, other = one - one.mean(), other - other.mean()
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-6))
