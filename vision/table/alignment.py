"""Finds how the camera has moved, as a homography between two pictures.

Pictures are compared by their reliefs: fine detail without the light, uint8, at half the size.
"""

from collections.abc import Sequence
from itertools import product
from typing import TypeAlias

import cv2
import numpy as np

from vision.images import halved
from vision.types import Array, Homography, Image, Mask, Picture, Points, Vector

Relief: TypeAlias = Array  # half the working height x half the width, uint8, 128 where flat

# Lengths are pixels of a relief.
STILL_PX = 0.12  # about the tracking noise
AGREE_PX = 0.6
LONGEST_BUMP_PX = 24  # a twelfth of the picture
LANDMARK_REACH_PX = 14  # half the side of the patch round a piece
LEAST_CORNERS = 10
BOLD_RELIEF = 35  # standard deviation: printed cloths are over 50, wood is under 25
LINED_UP = 0.04  # share of such a relief that may stay unmatched, a moved piece included
# Correlations between two reliefs.
WELL_MATCHED, MISMATCHED = 0.6, 0.25
PLAIN_RELIEF = 2.5  # the median strength of a softened relief, under which a table shows only noise
_HALF = np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]])  # working pixels to a relief's
_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 16)


def relief(picture: Picture) -> Relief:
    """Fine detail without the light, in bytes, at half size."""
    brightness = cv2.LUT(halved(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)), _LOGARITHM)
    detail = brightness - cv2.blur(brightness, (9, 9))
    return np.asarray(128 + 127 * detail / (np.abs(detail) + 0.15), np.uint8)


def find_bump(before: Relief, now: Relief, landmarks: Sequence[Vector] = ()) -> Homography | None:
    """The map from working pixels of one relief to the other's, or None if none does better.

    A checked cloth lines up with itself one square further on, so the pieces' centres serve as
    landmarks. Ask `is_mismatched` whether the two then do line up.
    """
    if _unshifted(before, now) and not is_mismatched(before, now):
        return None
    corners = cv2.goodFeaturesToTrack(before, 90, 0.01, 14, blockSize=5)
    if corners is None or len(corners) < LEAST_CORNERS:
        return None
    corners = corners.reshape(-1, 2)
    start, end = _track(before, now, corners, levels=0)
    if len(start) and np.median(np.linalg.norm(end - start, axis=1)) < STILL_PX:
        return None

    def error(bump: Homography) -> float:
        return _error(before, now, bump)

    guesses = _guesses(before, now, landmarks)
    tracked = [_refined(before, now, corners, np.eye(3), levels=3)]
    tracked += [_refined(before, now, corners, guess, levels=1) for guess in guesses]
    best = min((np.eye(3), *(bump for bump in tracked if bump is not None)), key=error)
    if _correlation(before, undo_bump(now, best)) < WELL_MATCHED:
        matched = (_refined(before, now, corners, far, levels=1) for far in _matched(before, now))
        best = min((best, *(bump for bump in matched if bump is not None)), key=error)
    if before.std() > BOLD_RELIEF and error(best) > LINED_UP * before.var():
        # Corners slide along a striped cloth, so every pixel is asked instead.
        middle = np.median(landmarks, axis=0) / 2 if landmarks else np.array(now.shape[::-1]) / 2
        spread = (_spread_out(before, now, guess, middle) for guess in (best, *guesses))
        best = min((best, *spread), key=error)
    if error(best) > 0.95 * error(np.eye(3)):
        return None
    return np.asarray(np.linalg.inv(_HALF) @ best @ _HALF)


def is_mismatched(before: Relief, now: Relief) -> bool:
    """Whether the table has a grain or a print, and that lies elsewhere in the two reliefs."""
    if _correlation(before, now) > MISMATCHED:
        return False
    strength = np.abs(_softened(before)[::3, ::3] - np.float32(127.5))
    return bool(np.median(strength) > PLAIN_RELIEF)


def undo_bump(image: Image, bump: Homography, border: int = cv2.BORDER_REPLICATE) -> Image:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(image, bump, image.shape[1::-1], flags=flags, borderMode=border)


def on_the_table(picture: Picture, camera: Homography) -> tuple[Picture, Mask]:
    """A picture in the table's pixels, and which of those it shows."""
    everywhere = np.ones(picture.shape[:2], np.uint8)
    if np.array_equal(camera, np.eye(3)):
        return picture, everywhere.view(bool)
    in_frame = undo_bump(everywhere * 255, camera, cv2.BORDER_CONSTANT) == 255
    return undo_bump(picture, camera), in_frame


def _unshifted(before: Relief, now: Relief) -> bool:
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


def _track(before: Relief, now: Relief, corners: Points, levels: int) -> tuple[Points, Points]:
    ends, found, _ = cv2.calcOpticalFlowPyrLK(
        before, now, corners, corners.copy(), winSize=(13, 13), maxLevel=levels
    )
    kept = found.ravel() == 1
    return corners[kept], ends.reshape(-1, 2)[kept]


def _guesses(before: Relief, now: Relief, landmarks: Sequence[Vector]) -> list[Homography]:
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


def _matched(before: Relief, now: Relief) -> list[Homography]:
    """Rough maps for a move of any size: a half turn, and what matched ORB features suggest."""
    height, width = before.shape
    maps = [np.array([[-1.0, 0, width - 1], [0, -1, height - 1], [0, 0, 1]])]
    finder = cv2.ORB.create(700, nlevels=3, edgeThreshold=12, patchSize=21, fastThreshold=8)
    everywhere = np.ones_like(before)
    (old, old_looks), (new, new_looks) = (
        finder.detectAndCompute(each, everywhere) for each in (before, now)
    )
    if min(len(old), len(new)) < LEAST_CORNERS:
        return maps
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_looks, new_looks)
    start = np.array([old[pair.queryIdx].pt for pair in pairs])
    end = np.array([new[pair.trainIdx].pt for pair in pairs])
    if len(pairs) >= LEAST_CORNERS:
        turn, _ = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=4)
        maps += [] if turn is None else [np.vstack([turn, [0, 0, 1]])]
    return maps


def _refined(
    before: Relief, now: Relief, corners: Points, bump: Homography, levels: int
) -> Homography | None:
    """Follows the corners from a rough map to an exact one, if enough of them agree on it."""
    size = np.array(before.shape[::-1])
    for pyramid in (levels, min(levels, 1), 0):
        start, end = _track(before, undo_bump(now, bump), corners, pyramid)
        if len(start) < LEAST_CORNERS:
            return None
        step, agreed = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=AGREE_PX)
        if step is None:
            return None
        step = np.vstack([step, [0, 0, 1]])
        tilted, with_tilt = cv2.findHomography(start, end, cv2.RANSAC, AGREE_PX, maxIters=300)
        # A tilt has twice the freedoms, so it needs many corners, from all over the picture.
        is_many = tilted is not None and with_tilt.sum() > 2.5 * LEAST_CORNERS
        if is_many and _is_widespread(start[with_tilt.ravel() == 1] / size):
            step, agreed = tilted, with_tilt
        if agreed.sum() < LEAST_CORNERS:
            return None
        bump = bump @ step
    # Most corners must agree, or the "bump" is one piece sliding over a blank table.
    agreeing = start[agreed.ravel() == 1]
    followed = len(agreeing) > 0.4 * len(corners) or _is_widespread(agreeing / size)
    return bump if followed and 0.5 < np.linalg.det(bump[:2, :2] / bump[2, 2]) < 2 else None


def _is_widespread(shares: Points) -> bool:
    """Of points given as shares of the picture's width and height. Evenly spread ones have 0.29."""
    return bool(shares.std(axis=0).min() > 0.17)


def _spread_out(before: Relief, now: Relief, bump: Homography, middle: Vector) -> Homography:
    """Lines up a small area first, where the guess cannot be a whole stripe out, then more."""
    rows, columns = np.indices(before.shape)
    distance = np.hypot(columns - middle[0], rows - middle[1])
    criteria = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 6, 1e-3)
    warp: Homography = bump.astype(np.float32)
    for radius in (55, 110, np.inf):
        area = (distance < radius).view(np.uint8)
        try:
            _, warp = cv2.findTransformECC(
                before, now, warp, cv2.MOTION_HOMOGRAPHY, criteria, area, 3
            )
        except cv2.error:  # its way of saying that the two do not match
            return bump
    return warp.astype(float)


def _error(before: Relief, now: Relief, bump: Homography) -> float:
    """The mean squared difference between the reliefs, both softened as warping softens one."""
    before, now = _softened(before), _softened(undo_bump(now, bump))
    return cv2.norm(before, now, cv2.NORM_L2SQR) / float(before.size)


def _correlation(before: Relief, now: Relief) -> float:
    """Of their signs, so that a few bold pieces cannot outvote the table's grain."""
    before, now = (_softened(each)[::2, ::2] > 127 for each in (before, now))
    return 2 * float(np.mean(before == now)) - 1


def _softened(relief: Relief) -> Relief:
    return cv2.blur(relief, (3, 3))[8:-8, 8:-8]
