"""Whether a sheet has changed between two frames of a fixed camera, whatever the light does."""

from dataclasses import replace

import cv2
import numpy as np

from vision.images import median
from vision.masks import area_of
from vision.sheets.colour import chroma, length
from vision.sheets.paper.found import Paper
from vision.sheets.paper.rectangles import size_of
from vision.sheets.survey import Survey
from vision.table.colour import log_picture
from vision.types import Array, Colours

_SAME_PLACE = 0.03  # of a sheet's size, at every corner
_SAME_SHEET = 0.6  # the share of a paper's area that lies on another's place
_MINIATURE_PX = 96
_CHANGED_PX = 6  # of a miniature: a short stroke of a pen
_COLOUR_CHANGE, _LINE_CHANGE = 0.07, 0.06  # log units, above the noise
_SLIDE_PX = 20  # of a miniature: how far a bumped table or camera may shift a sheet
_SAME_INK, _SAME_PAPER = 0.5, 0.8  # the share of each that must have its colour still
_SHADOW_TINT, _INK_TINT = 0.2, 0.3  # log chroma


def quarter_turns_between(paper: Paper, earlier: Paper) -> int | None:
    """How their corners' numbering differs, or None if they do not lie in the same place."""
    gaps = [length(np.roll(paper.corners, -n, axis=0) - earlier.corners).max() for n in range(4)]
    return int(np.argmin(gaps)) if min(gaps) < _SAME_PLACE * size_of(paper.corners) else None


def lies_at(paper: Paper, other: Paper) -> bool:
    shared, _ = cv2.intersectConvexConvex(paper.corners, other.corners)
    return shared > _SAME_SHEET * size_of(paper.corners) ** 2


def miniature_of(survey: Survey, paper: Paper) -> Colours:
    """The paper's place, small, flat and in log colours: cheap to take again and compare."""
    # The very rim is left out: it flickers with the least shake.
    box = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * (_MINIATURE_PX + 3) - 2
    corners = (paper.corners + 0.5) * len(survey.small) / len(survey.picture) - 0.5
    flatten = cv2.getPerspectiveTransform(corners.astype(np.float32), box)
    size = (_MINIATURE_PX, _MINIATURE_PX)
    return log_picture(
        cv2.warpPerspective(survey.small, flatten, size, borderMode=cv2.BORDER_REPLICATE)
    )


def look_alike(miniature: Colours, earlier: Colours) -> bool:
    """A lamp or a flicker band changes brightness smoothly, and colour all over; ink does not."""
    change = cv2.GaussianBlur(miniature - earlier, (3, 3), 0.8)
    recoloured = length(_tints(cv2.blur(change, (3, 3))))
    lined = abs(change[..., 1] - cv2.blur(change[..., 1], (7, 7)))
    changed = recoloured > _COLOUR_CHANGE + 3 * median(recoloured[::3, ::3].ravel())
    changed |= lined > _LINE_CHANGE + 4 * median(lined[::3, ::3].ravel())
    return bool(changed.sum() < _CHANGED_PX)


def found_by_its_ink(survey: Survey, paper: Paper, earlier: Colours) -> Paper | None:
    """That paper, slid to where its ink lies now, if that is near. `earlier` is its miniature."""
    before = _tints(earlier)
    inked = length(before) > _INK_TINT
    near = np.pad(_tints(miniature_of(survey, paper)), [(_SLIDE_PX,) * 2] * 2 + [(0, 0)])
    _, _, best, _ = cv2.minMaxLoc(cv2.matchTemplate(near, before, cv2.TM_SQDIFF))
    sides = paper.corners[[1, 3]] - paper.corners[0]
    slide = np.subtract(best, _SLIDE_PX) / _MINIATURE_PX @ sides
    slid = replace(paper, corners=paper.corners + slide.astype(np.float32))
    errors = length(_tints(miniature_of(survey, slid)) - before)
    agrees = errors < np.maximum(length(before) / 2, _SHADOW_TINT)
    shares = ((inked, _SAME_INK), (~inked, _SAME_PAPER))
    is_there = all(area_of(agrees & part) > share * area_of(part) for part, share in shares)
    return slid if is_there else None


def _tints(miniature: Colours) -> Array:
    """Against its usual colour."""
    tints = chroma(miniature)
    return np.asarray(tints - median(tints[::3, ::3].reshape(-1, 2)))
