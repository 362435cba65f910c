"""Small operations on points and convex outlines."""

import cv2
import numpy as np

from vision.types import Homography, Points


def transform(homography: Homography, points: Points) -> Points:
    return cv2.perspectiveTransform(points.astype(np.float32)[None], homography).reshape(-1, 2)


def overlap(one: Points, other: Points) -> float:
    """The share of the larger of two convex outlines that the smaller covers."""
    larger = max(cv2.contourArea(one), cv2.contourArea(other))
    return float(cv2.intersectConvexConvex(one, other)[0]) / larger
