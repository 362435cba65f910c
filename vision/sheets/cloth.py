"""A few checks of a tablecloth can pass for a sheet of squares. But paper hides the pattern."""

import cv2
import numpy as np

from vision.sheets import quads
from vision.sheets.colour import SAME_PAPER, chroma, length
from vision.sheets.edges import EdgeMap, look_up
from vision.types import Array

_RIM_PX = 4  # this far inside its outline, a sheet is nearly all bare
_ALONG = np.linspace(0.04, 0.96, 40, dtype=np.float32)
_LEAST_CONTRAST = 0.5 * SAME_PAPER  # chroma, along a side. The palest checks have twice this
_LEAST_CHECKED_SIDES = 3  # the edge of a shadow crosses only two
_REACH = 0.5  # how far round the quad to look, in lengths of its side
_STEPS = np.linspace(-_REACH, 1 + _REACH, 61, dtype=np.float32)
_GRID = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(1, -1, 2)
_INSIDE = abs(_GRID[0] - 0.5).max(axis=1) < 0.49
_SHARES = np.linspace(0.05, 0.95, 19)
_MOST_MISMATCH = 0.3  # of the pattern's range of colour. Whole checks leave 0.2 by chance


def is_bare_cloth(edges: EdgeMap, quad: Array) -> bool:
    return _has_a_checked_rim(edges, quad) and _matches_its_surroundings(edges, quad)


def _has_a_checked_rim(edges: EdgeMap, quad: Array) -> bool:
    points, outwards = quads.along_sides(quad, _ALONG)
    tints = np.sort(chroma(look_up(edges.colour, points - _RIM_PX * outwards)), axis=1)
    fifth = len(_ALONG) // 5
    contrasts = length(tints[:, -1 - fifth] - tints[:, fifth])
    return bool((contrasts > _LEAST_CONTRAST).sum() >= _LEAST_CHECKED_SIDES)


def _matches_its_surroundings(edges: EdgeMap, quad: Array) -> bool:
    """Whether they hold the same colours, in the same amounts."""
    to_view = cv2.getPerspectiveTransform(quads.UNIT_SQUARE, quad.astype(np.float32))
    points = cv2.perspectiveTransform(_GRID, to_view)
    in_view = ((points[0] >= 0) & (points[0] < edges.size)).all(axis=1)
    inside, around = in_view & _INSIDE, in_view & ~_INSIDE
    if not inside.any() or not around.any():
        return False
    tints = chroma(look_up(edges.colour, points)[0])
    own, others = (np.quantile(tints[part], _SHARES, axis=0) for part in (inside, around))
    return bool(length(own - others).mean() < _MOST_MISMATCH * length(others[-1] - others[0]))
