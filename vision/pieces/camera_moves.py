"""On a blank table only the pieces show that the camera has moved: they all move as one."""

import cv2
import numpy as np

from vision.geometry import transform
from vision.pieces.memory import Memory
from vision.types import Homography, Points

AS_ONE = 5  # so many pieces must keep their places among each other
WITH_TILT = 6  # a homography has eight freedoms, so that it fits five places almost anyhow
ROUGHLY_PX = 14  # how far perspective takes a piece from where an affine map puts it
EXACTLY_PX = 3.5
SPREAD_OUT = 2.2  # the pieces' mean distance from their middle, in sizes: a figure has less
HALF_TURN = 0.15  # of the picture's width: how far from opposite its old place a piece may lie


def camera_from_pieces(before: Memory, after: Memory, moved: tuple[int, ...]) -> Homography | None:
    """Where the camera must be, if that explains two or more of the moves in place of a player."""
    pieces = after.placements
    if len(moved) < 2 or len(pieces) < AS_ONE:
        return None
    start = np.array([before.last_seen[placement.piece].centre for placement in pieces])
    end = np.array([placement.centre for placement in pieces])
    affine, inliers = cv2.estimateAffine2D(start, end, ransacReprojThreshold=ROUGHLY_PX)
    if affine is None or not 0.7 < np.linalg.det(affine[:, :2]) < 1.4:
        return None
    agreed = inliers.ravel() == 1
    if agreed.sum() < AS_ONE or np.isin([p.piece for p in pieces], moved)[agreed].sum() < 2:
        return None

    start, end, bump = start[agreed], end[agreed], np.vstack([affine, [0, 0, 1]])
    spread = np.linalg.norm(start - start.mean(axis=0), axis=1).mean()
    if spread < SPREAD_OUT * np.mean([placement.face.size for placement in pieces]):
        # Players do slide a whole figure, but not round the middle of the picture.
        size = np.array(before.table.seen.shape[::-1])
        if np.abs(start + end - size).max() > HALF_TURN * size[0] or np.trace(affine) > -1.8:
            return None
    elif len(start) >= WITH_TILT and (tilted := cv2.findHomography(start, end)[0]) is not None:
        bump = tilted
    return np.asarray(after.camera @ bump) if _misfit_px(bump, start, end) < EXACTLY_PX else None


def _misfit_px(bump: Homography, start: Points, end: Points) -> float:
    return float(np.linalg.norm(transform(bump, start) - end, axis=1).max())
