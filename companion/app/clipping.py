"""Notices that the paper or the pieces in a reading were too bright for the locked exposure."""

from collections.abc import Sequence

import cv2
import numpy as np

from firmware.camera.base import preview_size
from firmware.camera.metering import burnt_share
from vision.types import Outline, Picture

_CLIPPED_SHARE = 0.25  # of any one sheet or piece: more than a glint


def is_clipped(picture: Picture, outlines: Sequence[Outline]) -> bool:
    # Sampled, not averaged: that is thirty times quicker, and a share needs no more.
    preview = cv2.resize(picture, preview_size(picture.shape[1], picture.shape[0]))
    scale = preview.shape[1] / picture.shape[1]
    for outline in outlines:
        inside = np.zeros(preview.shape[:2], np.uint8)
        cv2.fillPoly(inside, [np.rint(scale * np.array(outline)).astype(np.int32)], 1)
        if inside.any() and burnt_share(preview[inside > 0]) > _CLIPPED_SHARE:
            return True
    return False
