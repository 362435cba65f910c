"""Whether the camera is too high for the stamps to be told apart."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.sheets import quads
from vision.sheets.colour import chroma, length, log_colour
from vision.sheets.edges import EdgeMap
from vision.sheets.ink.scan import Scan
from vision.sheets.kit import Kit
from vision.sheets.old_paper import Paper, find_papers
from vision.sheets.paper import found
from vision.sheets.results import Sheet
from vision.table.quality import thumbnail
from vision.types import Picture

_SMALLEST_STAMP_PX = 14  # the root of its area. Overlapping impressions are lost below this
_ZOOM = 4
_INKED_SHARES = (0.01, 0.3)  # of a tiny sheet. A stamp's own block shows more colour than this


def is_too_far(picture: Picture, sheets: Sequence[Sheet], kit: Kit | None) -> bool:
    if not sheets:
        return _shows_tiny_sheets(picture, kit)
    if kit:
        papers = [math.sqrt(quads.area(np.array(sheet.corners))) for sheet in sheets]
        largest = max(shape.size for shape in kit.shapes.values()) * max(papers)
    else:
        outlines = [np.array(i.outline, np.float32) for s in sheets for i in s.impressions]
        largest = max((math.sqrt(cv2.contourArea(o)) for o in outlines), default=math.inf)
    return largest < _SMALLEST_STAMP_PX


def _shows_tiny_sheets(picture: Picture, kit: Kit | None) -> bool:
    """Looks closely at the most colourful specks, for sheets too small for the usual search."""
    tints = chroma(log_colour(thumbnail(picture)))
    specks = cv2.blur(length(tints - cv2.blur(tints, (9, 9))) ** 2, (15, 15))
    _, most, _, spot = cv2.minMaxLoc(specks)
    if most < 0.003:
        return False
    side = round(1.33 * min(picture.shape[:2]) / _ZOOM)
    x, y = (round(at * max(picture.shape[:2]) / max(specks.shape)) for at in spot)
    close_up = thumbnail(cv2.getRectSubPix(picture, (side, side), (x, y)))
    papers = find_papers(EdgeMap.of(close_up), kit.pad if kit else None)
    return any(_is_tiny_sheet(close_up, paper) for paper in papers[:4])


def _is_tiny_sheet(close_up: Picture, paper: Paper) -> bool:
    if paper.score < 0.7 or paper.size > 0.8 * _ZOOM * quads.SHORTEST_SIDE_PX:
        return False
    scan = Scan.of(close_up, found.Paper(paper.corners, aspect=1))
    is_white = length(chroma(np.log(scan.white.mean(axis=(0, 1))))) < 0.35
    middle = scan.inked[32:-32, 32:-32].sum() > 0.7 * scan.inked.sum()  # unlike a cloth's checks
    return bool(is_white and middle and _INKED_SHARES[0] < scan.inked.mean() < _INKED_SHARES[1])
