"""Whether a sheet has changed between two frames of a fixed camera, whatever the light does."""

import cv2
import numpy as np

from vision.sheets.colour import chroma, length
from vision.sheets.ink.scan import Scan
from vision.sheets.paper.found import Paper
from vision.sheets.paper.rectangles import size_of
from vision.sheets.survey import Survey
from vision.table.colour import log_picture
from vision.types import Colours

_SAME_PLACE = 0.03  # of a sheet's size, at every corner
_MINIATURE_PX = 96
_CHANGED_PX = 6  # of a miniature: a short stroke of a pen
_COLOUR_CHANGE, _LINE_CHANGE = 0.07, 0.06  # log units, above the noise
_NEW_INK = 0.12  # absorbance: the faintest second impression on bare paper is twice this
_NEW_INK_PX = 25  # of a scan at half size


def quarter_turns_between(paper: Paper, earlier: Paper) -> int | None:
    """How their corners' numbering differs, or None if they do not lie in the same place."""
    gaps = [length(np.roll(paper.corners, -n, axis=0) - earlier.corners).max() for n in range(4)]
    return int(np.argmin(gaps)) if min(gaps) < _SAME_PLACE * size_of(paper.corners) else None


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
    tints = chroma(cv2.blur(change, (3, 3)))
    recoloured = length(tints - np.median(tints[::3, ::3], axis=(0, 1)))
    lined = abs(change[..., 1] - cv2.blur(change[..., 1], (7, 7)))
    changed = recoloured > _COLOUR_CHANGE + 3 * np.median(recoloured[::3, ::3])
    changed |= lined > _LINE_CHANGE + 4 * np.median(lined[::3, ::3])
    return bool(changed.sum() < _CHANGED_PX)


def ink_of(scan: Scan) -> Colours:
    """Absorbances at half a scan's size: dearer than a miniature, but the same under a shadow."""
    return cv2.pyrDown(scan.absorbed * scan.on_paper[..., None])


def is_same_ink(ink: Colours, earlier: Colours, quarter_turns: int) -> bool:
    ink = cv2.resize(np.rot90(ink, quarter_turns), earlier.shape[1::-1])
    square = np.ones((3, 3), np.uint8)  # allows for a pixel's error in either outline
    added, lost = ink - cv2.dilate(earlier, square), earlier - cv2.dilate(ink, square)
    return bool((np.maximum(added, lost).max(axis=2) > _NEW_INK).sum() < _NEW_INK_PX)
