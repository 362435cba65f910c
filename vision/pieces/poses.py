"""Where a face lies on the table, as an affine map."""

from typing import TypeAlias

import numpy as np

from vision.geometry import rotation
from vision.types import Array, Points, Vector

# Maps a face's points, measured from its centroid, to working pixels of the table.
Pose: TypeAlias = Array  # 2 x 3, float32
Poses: TypeAlias = Array  # n x 2 x 3, float32


def rigid_pose(degrees: float, centre: Vector) -> Pose:
    """Turns clockwise, then shifts."""
    return np.column_stack([rotation(np.radians(degrees)), centre]).astype(np.float32)


def angle_of(pose: Pose) -> float:
    return float(np.degrees(np.arctan2(pose[1, 0] - pose[0, 1], pose[0, 0] + pose[1, 1])))


def placed(points: Points, pose: Pose) -> Points:
    return np.asarray(points @ pose[:, :2].T + pose[:, 2])
