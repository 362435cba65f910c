"""Small operations on masks (arrays of 0 and 1) and polygons that several steps share."""

from typing import Any

import cv2
import numpy as np

from vision.types import Array

_MARGIN = 0.2  # where a frame may be printed, as a share of the side
_NO_MAP: Any = None  # for `cv2.remap`, whose first map then holds both x and y


def transform(homography: Array, points: Array) -> Array:
    return cv2.perspectiveTransform(points.astype(np.float32)[None], homography).reshape(-1, 2)


def filled(outline: Array, shape: tuple[int, ...]) -> Array:
    """A mask of a convex polygon."""
    return cv2.fillConvexPoly(np.zeros(shape, np.uint8), np.rint(outline).astype(np.int32), [1])


def grown(mask: Array, radius_px: int) -> Array:
    return cv2.dilate(mask, np.ones((2 * radius_px + 1,) * 2, np.uint8))


def opened(mask: Array, radius_px: int) -> Array:
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((2 * radius_px + 1,) * 2, np.uint8))


def closed(mask: Array, radius_px: int) -> Array:
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((2 * radius_px + 1,) * 2, np.uint8))


def ruled_lines(mask: Array, least_share: float) -> Array:
    """Where thin lines of a mask run along the margins, as a printed frame does."""
    lines = []
    for axis in (1, 0):
        long = (mask.mean(axis=axis) > least_share).astype(np.uint8)
        margin = round(_MARGIN * len(long))
        long[margin:-margin] = 0
        lines.append(grown(long[None], 2)[0] > 0)
    ruled: Array = lines[0][:, None] | lines[1][None]
    return ruled


def look_up(image: Array, points: Array) -> Array:
    """The pixels nearest to an array of points of any shape."""
    return _sample(image, points, cv2.INTER_NEAREST)


def _sample(image: Array, points: Array, method: int) -> Array:
    rows = np.ascontiguousarray(points, np.float32).reshape(len(points), -1, 2)
    values = cv2.remap(image, rows, _NO_MAP, method, borderMode=cv2.BORDER_REPLICATE)
    return np.reshape(values, points.shape[:-1] + image.shape[2:])
