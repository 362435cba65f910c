"""Finds the table where it shows inside a sheet's outline, which may be a few pixels out.

A check of a red cloth looks like ink there. But ink stops at the paper's edge, and the cloth goes
on beyond the outline in the same colour.
"""

import cv2
import numpy as np

from vision.geometry import transform
from vision.masks import blobs
from vision.types import Homography, Mask, Picture

_DEEPEST = 0.08  # of the sheet's size. No outline is farther out, and most impressions reach deeper
_BEYOND = 0.015  # of the sheet's size: where the table's colour is taken
_SAME_COLOUR = 0.35  # of the difference between the mark and the paper


def table_among(marks: Mask, flat: Picture, picture: Picture, to_picture: Homography) -> Mask:
    """`flat` is the sheet as `to_picture` cuts it from `picture`. The masks are its size."""
    table, size = np.zeros(marks.shape, bool), marks.size**0.5
    last = np.array(marks.shape[::-1]) - 1
    for mark in blobs(marks):
        points = np.argwhere(mark.mask)[:, ::-1] + [side.start for side in mark.box[::-1]]
        depths = np.hstack([points, last - points])  # from the left, top, right and bottom
        if depths.min(axis=1).max() > _DEEPEST * size:
            continue
        sides, beyond = depths.argmin(axis=1), points.astype(np.float32)
        edges = np.array([0, 0, *last]) + np.array([-1, -1, 1, 1]) * _BEYOND * size
        beyond[np.arange(len(points)), sides % 2] = edges[sides]
        places = transform(to_picture, beyond).astype(np.float32)[:, None]
        outside = np.median(cv2.remap(picture, places, None, cv2.INTER_NEAREST), axis=(0, 1))
        inside = np.median(flat[mark.box][mark.mask], axis=0)
        paper = np.median(flat[::8, ::8], axis=(0, 1))
        if np.linalg.norm(outside - inside) < _SAME_COLOUR * np.linalg.norm(paper - inside):
            table[mark.box] |= mark.mask
    return table
