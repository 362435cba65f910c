"""Notices a hand by what it does, not by its colour: it reaches in from the edge of the picture."""

import cv2
import numpy as np

from vision.pieces.masks import blobs, closed, grown, opened, shrunk
from vision.pieces.table import WORKING_PIXELS
from vision.types import Array

HAND_AREA = 0.012 * WORKING_PIXELS  # four fingers; a word card is about two thirds of it
HAND_REACH_PX = 58  # a tenth of the picture's width, which a card at its edge stays within
FINGER_AREA = 0.002 * WORKING_PIXELS


def reaching_in(strange: Array, in_frame: Array, touched: Array | None = None) -> Array | None:
    """The part of `strange` that comes in from the edge, either far or onto a `touched` pixel."""
    if np.count_nonzero(strange) < FINGER_AREA:
        return None
    frame = np.pad(in_frame[1:-1, 1:-1], 1)
    edge = ~shrunk(frame, 4)
    for thing in blobs(closed(opened(strange, 1), 4), FINGER_AREA):
        if not edge[thing.box][thing.mask].any():
            continue
        whole = np.zeros_like(strange)
        whole[thing.box] = thing.mask
        depth = cv2.distanceTransform(frame.view(np.uint8), cv2.DIST_L1, 3)[whole].max()
        far = thing.area > HAND_AREA and depth > HAND_REACH_PX
        if far or (touched is not None and (grown(whole, 2) & touched).any()):
            return whole
    return None
