"""Small operations on points and convex outlines."""

import math

import cv2
import numpy as np

from vision.types import Array, Homography, Points


def rotation(angle: float) -> Array:
    """Turns column vectors clockwise on the screen."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin], [sin, cos]], np.float32)


def transform(homography: Homography, points: Points) -> Points:
    return cv2.perspectiveTransform(points.astype(np.float32)[None], homography).reshape(-1, 2)


def overlap(one: Points, other: Points) -> float:
    """The share of the larger of two convex outlines that the smaller covers."""
    larger = max(cv2.contourArea(one), cv2.contourArea(other))
    return float(cv2.intersectConvexConvex(one, other)[0]) / larger
