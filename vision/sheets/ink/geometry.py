"""Small operations on points and convex outlines."""

from typing import Any

import cv2
import numpy as np

from vision.types import Array, Homography, Points

_NO_MAP: Any = None  # for `cv2.remap`, whose first map then holds both x and y


def transform(homography: Homography, points: Points) -> Points:
    return cv2.perspectiveTransform(points.astype(np.float32)[None], homography).reshape(-1, 2)


def look_up(image: Array, points: Points) -> Array:
    """The pixel nearest to each point. Beyond the image, that is a pixel of its border."""
    row = np.ascontiguousarray(points, np.float32)[None]
    return np.asarray(
        cv2.remap(image, row, _NO_MAP, cv2.INTER_NEAREST, None, cv2.BORDER_REPLICATE)[0]
    )


def share_within(inner: Points, outer: Points) -> float:
    """The share of one convex outline's area that another covers. Both are float32."""
    return float(cv2.intersectConvexConvex(inner, outer)[0]) / cv2.contourArea(inner)


def overlap(one: Points, other: Points) -> float:
    """The share of the larger of two convex outlines that the smaller covers."""
    larger = max(cv2.contourArea(one), cv2.contourArea(other))
    return float(cv2.intersectConvexConvex(one, other)[0]) / larger
