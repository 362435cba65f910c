"""Finds how far the camera was bumped, as a homography between two pictures."""

from collections.abc import Sequence
from itertools import product

import cv2
import numpy as np

from vision.images import halved
from vision.types import Array, Picture

# Lengths are pixels of a relief, which is half the working size.
STILL_PX = 0.12  # about the tracking noise
AGREE_PX = 0.6
LONGEST_BUMP_PX = 24  # a twelfth of the picture
LANDMARK_REACH_PX = 14  # half the side of the patch round a piece
LEAST_CORNERS = 10
BOLD_RELIEF = 35  # standard deviation: printed cloths are over 50, wood is under 25
LINED_UP = 0.04  # share of such a relief that may stay unmatched, a moved piece included
_HALF = np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]])  # working pixels to a relief's
_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 16)


def relief(picture: Picture) -> Array:
    """Fine detail without the light, in bytes, at half size."""
    brightness = cv2.LUT(halved(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)), _LOGARITHM)
    detail = brightness - cv2.blur(brightness, (9, 9))
    return np.asarray(128 + 127 * detail / (np.abs(detail) + 0.15), np.uint8)


def find_bump(before: Array, now: Array, landmarks: Sequence[Array] = ()) -> Array | None:
    """The map from working pixels of one relief to the other's, or None if they line up.

    A checked cloth lines up with itself one square further on, so the pieces serve as landmarks.
    """
    if _unshifted(before, now):
        return None
    corners = cv2.goodFeaturesToTrack(before, 90, 0.01, 14, blockSize=5)
    if corners is None or len(corners) < LEAST_CORNERS:
        return None
    corners = corners.reshape(-1, 2)
    start, end = _track(before, now, corners, levels=0)
    if len(start) and np.median(np.linalg.norm(end - start, axis=1)) < STILL_PX:
        return None

    def error(bump: Array) -> float:
        return _error(before, now, bump)

    guesses = _guesses(before, now, landmarks)
    tracked = [_refined(before, now, corners, np.eye(3), levels=3)]
    tracked += [_refined(before, now, corners, guess, levels=1) for guess in guesses]
    best = min((np.eye(3), *(bump for bump in tracked if bump is not None)), key=error)
    if before.std() > BOLD_RELIEF and error(best) > LINED_UP * before.var():
        # Corners slide along a striped cloth, so every pixel is asked instead.
        middle = np.median(landmarks, axis=0) / 2 if landmarks else np.array(now.shape[::-1]) / 2
        spread = (_spread_out(before, now, guess, middle) for guess in (best, *guesses))
        best = min((best, *spread), key=error)
    if error(best) > 0.95 * error(np.eye(3)):
        return None
    return np.asarray(np.linalg.inv(_HALF) @ best @ _HALF)


def undo_bump(image: Array, bump: Array, border: int = cv2.BORDER_REPLICATE) -> Array:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(image, bump, image.shape[1::-1], flags=flags, borderMode=border)


def _unshifted(before: Array, now: Array) -> bool:
    """The quick test: in each quarter, a pixel's shift either way fits equally badly."""
    height, width = (length // 2 - 1 for length in before.shape)

    def error(top: int, left: int, down: int, across: int) -> float:
        quarter = before[top:, left:][:height, :width]
        return cv2.norm(quarter, now[top + down :, left + across :][:height, :width], cv2.NORM_L1)

    for top, left in product((1, height + 1), (1, width + 1)):
        here = error(top, left, 0, 0)
        for down, across in ((0, 1), (1, 0)):
            ahead, behind = error(top, left, down, across), error(top, left, -down, -across)
            if abs(ahead - behind) >= 2 * STILL_PX * (max(ahead, behind) - here):
                return False
    return True


def _track(before: Array, now: Array, corners: Array, levels: int) -> tuple[Array, Array]:
    ends, found, _ = cv2.calcOpticalFlowPyrLK(
        before, now, corners, corners.copy(), winSize=(13, 13), maxLevel=levels
    )
    kept = found.ravel() == 1
    return corners[kept], ends.reshape(-1, 2)[kept]


def _guesses(before: Array, now: Array, landmarks: Sequence[Array]) -> list[Array]:
    """Rough bumps, from where the patch round each landmark is found again."""
    margin = LANDMARK_REACH_PX + LONGEST_BUMP_PX
    before, now = (np.pad(image, margin, constant_values=128) for image in (before, now))
    starts, ends = [], []
    for landmark in landmarks:
        centre = np.clip(landmark / 2, 0, np.array(now.shape[::-1]) - 2 * margin - 1)
        x, y = (centre + margin).astype(int)
        reach = LANDMARK_REACH_PX
        patch = before[y - reach : y + reach + 1, x - reach : x + reach + 1]
        area = now[y - margin : y + margin + 1, x - margin : x + margin + 1]
        *_, place = cv2.minMaxLoc(cv2.matchTemplate(area, patch, cv2.TM_CCOEFF_NORMED))
        starts.append(centre)
        ends.append(centre + place - LONGEST_BUMP_PX)
    if len(starts) < 2:
        return []
    turn, _ = cv2.estimateAffinePartial2D(np.array(starts), np.array(ends), ransacReprojThreshold=2)
    shift = np.eye(3)
    shift[:2, 2] = np.median(np.subtract(ends, starts), axis=0)
    return [shift] if turn is None else [shift, np.vstack([turn, [0, 0, 1]])]


def _refined(before: Array, now: Array, corners: Array, bump: Array, levels: int) -> Array | None:
    size = np.array(before.shape[::-1])
    for pyramid in (levels, 0):
        start, end = _track(before, undo_bump(now, bump), corners, pyramid)
        if len(start) < LEAST_CORNERS:
            return None
        step, agreed = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=AGREE_PX)
        if step is None or agreed.sum() < LEAST_CORNERS:
            return None
        step = np.vstack([step, [0, 0, 1]])
        spread = start[agreed.ravel() == 1].std(axis=0) / size
        if spread.min() > 0.17 and agreed.sum() > 3 * LEAST_CORNERS:  # enough to show a tilt
            tilted, _ = cv2.findHomography(start, end, cv2.RANSAC, AGREE_PX)
            step = step if tilted is None else tilted
        bump = bump @ step
    frame = np.array([[[0, 0], [1, 0], [1, 1], [0, 1]]], float) * size
    travel = np.linalg.norm(cv2.perspectiveTransform(frame, bump) - frame, axis=2).max()
    # Most corners must agree, or the "bump" is one piece sliding over a blank table.
    followed = agreed.sum() > 0.4 * len(corners) or spread.min() > 0.17
    return bump if followed and travel < 1.5 * LONGEST_BUMP_PX else None


def _spread_out(before: Array, now: Array, bump: Array, middle: Array) -> Array:
    """Lines up a small area first, where the guess cannot be a whole stripe out, then more."""
    rows, columns = np.indices(before.shape)
    distance = np.hypot(columns - middle[0], rows - middle[1])
    criteria = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 6, 1e-3)
    warp: Array = bump.astype(np.float32)
    for radius in (55, 110, np.inf):
        area = (distance < radius).view(np.uint8)
        try:
            _, warp = cv2.findTransformECC(
                before, now, warp, cv2.MOTION_HOMOGRAPHY, criteria, area, 3
            )
        except cv2.error:  # its way of saying that the two do not match
            return bump
    return warp.astype(float)


def _error(before: Array, now: Array, bump: Array) -> float:
    """The mean squared difference between the reliefs, both softened as warping softens one."""
    inner = np.s_[8:-8, 8:-8]
    before, now = (cv2.blur(image, (3, 3))[inner] for image in (before, undo_bump(now, bump)))
    return cv2.norm(before, now, cv2.NORM_L2SQR) / float(before.size)
