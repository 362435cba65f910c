"""A pose is a 2 x 3 matrix that maps a face's points, measured from its centroid, to the table."""

import numpy as np

from vision.types import Array


def rigid_pose(degrees: float, centre: Array) -> Array:
    """Turns clockwise, then shifts."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cosine, -sine, centre[0]], [sine, cosine, centre[1]]], np.float32)


def angle_of(pose: Array) -> float:
    return float(np.degrees(np.arctan2(pose[1, 0] - pose[0, 1], pose[0, 0] + pose[1, 1])))


def placed(points: Array, pose: Array) -> Array:
    return np.asarray(points @ pose[:, :2].T + pose[:, 2])
