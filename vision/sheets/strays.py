"""Inked shapes on paper whose edge was not found: it is curled, covered, or out of the picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.sheets import quads
from vision.sheets.colour import SAME_PAPER, chroma, length
from vision.sheets.edges import EdgeMap
from vision.sheets.masks import filled, grown, opened
from vision.sheets.old_paper import Paper
from vision.types import Array

_BOLD_INK = 0.3  # chroma against the paper's
_AREAS_PX = (80, 4000)  # of one shape in the thumbnail
_MOST_SHAPES = 80
_MOST_GROUPS = 3


def around_stray_ink(edges: EdgeMap, sheets: Sequence[Paper]) -> list[Paper]:
    """A guess at the paper round each group of shapes that lies outside the known sheets."""
    brightest = edges.brightness > np.percentile(edges.brightness[::4, ::4], 80)
    if not brightest.any():
        return []
    tints = chroma(edges.colour)
    off_white = length(tints - np.median(tints[brightest][::16], axis=0))
    white = (off_white < SAME_PAPER) & (edges.brightness > edges.brightness[brightest].mean() - 0.5)
    known = np.zeros(white.shape, np.uint8)
    for sheet in sheets:
        known |= filled(sheet.corners, known.shape)

    bold = opened((off_white > _BOLD_INK).view(np.uint8), 1)
    outlines = cv2.findContours(bold, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    sized = [o for o in outlines if _AREAS_PX[0] < cv2.contourArea(o) < _AREAS_PX[1]]
    shapes = [o for o in sized[:_MOST_SHAPES] if _is_stray(o, bold, white, known)]
    if not shapes:
        return []
    reach = round(float(np.median([np.sqrt(cv2.contourArea(shape)) for shape in shapes])))
    near = grown(cv2.drawContours(np.zeros_like(known), shapes, -1, [1], cv2.FILLED), 2 * reach)
    _, labels = cv2.connectedComponents(near)
    groups: dict[int, list[Array]] = {}
    for shape in shapes:
        groups.setdefault(int(labels[shape[0, 0, 1], shape[0, 0, 0]]), []).append(shape)
    # One shape on its own may be a token, unless it lies right beside a sheet.
    beside = grown(known, 2 * reach)
    likely = [
        g for g in groups.values() if len(g) > 2 or beside[g[0][:, 0, 1], g[0][:, 0, 0]].any()
    ]
    return [_paper_round(group, reach) for group in likely[:_MOST_GROUPS]]


def _is_stray(outline: Array, bold: Array, white: Array, known: Array) -> bool:
    """Convex, coloured right through, and with white all round: no pad, card or stamp is."""
    if cv2.contourArea(outline) < 0.85 * cv2.contourArea(cv2.convexHull(outline)):
        return False
    inside = filled(cv2.convexHull(outline), white.shape)
    around = grown(inside, 5) > grown(inside, 2)
    within = inside > 0
    return bool(
        known[within].mean() < 0.3 and bold[within].mean() > 0.965 and white[around].mean() > 0.7
    )


def _paper_round(shapes: list[Array], margin_px: int) -> Paper:
    centre, sides, angle = cv2.minAreaRect(np.concatenate(shapes))
    corners = cv2.boxPoints((centre, [side + 1.2 * margin_px for side in sides], angle))
    clockwise = corners if quads.area(corners) > 0 else corners[::-1].copy()
    return Paper(clockwise, support=np.zeros(4), score=0.0)
