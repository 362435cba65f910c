"""Tells whether a thing on the table already lay there in an earlier, smaller picture."""

import cv2
import numpy as np

from vision.masks import filled
from vision.types import Outline, Picture

_MARGIN_PX = 3  # of the earlier picture: enough background to show the thing's edge
_SLACK_PX = 1  # how far the table may have shifted between the two
_SAME_CORRELATION = 0.85  # an untouched thing gives over 0.9, even in another light
_SAME_COLOUR, _DARK_FLOOR = 0.12, 24.0  # in log brightness, and the levels added before the log


class EarlierTable:
    """`earlier` is a preview from the same fixed camera as `picture`."""

    def __init__(self, earlier: Picture, picture: Picture) -> None:
        self._scale = earlier.shape[1] / picture.shape[1]
        now = cv2.resize(picture, earlier.shape[1::-1], interpolation=cv2.INTER_AREA)
        # Blurred, since the camera and OpenCV do not shrink a picture alike.
        self._earlier, self._now = (cv2.GaussianBlur(each, (3, 3), 0) for each in (earlier, now))

    def showed(self, outline: Outline) -> bool:
        """`outline` is in pixels of `picture`."""
        points, size = np.multiply(outline, self._scale), np.array(self._now.shape[1::-1])
        left, top = np.clip(points.min(axis=0) - _MARGIN_PX, _SLACK_PX, size).astype(int)
        right, bottom = np.clip(points.max(axis=0) + _MARGIN_PX, 0, size - _SLACK_PX).astype(int)
        if right <= left or bottom <= top:
            return False
        patch = self._now[top:bottom, left:right]
        around = self._earlier[
            top - _SLACK_PX : bottom + _SLACK_PX, left - _SLACK_PX : right + _SLACK_PX
        ]
        correlation = cv2.matchTemplate(around, patch, cv2.TM_CCOEFF_NORMED).max()
        # On a boldly patterned table, the pattern alone correlates. So the colour must agree too.
        before = self._earlier[top:bottom, left:right]
        change = np.log((patch + _DARK_FLOOR) / (before + _DARK_FLOOR))
        inside = filled(points - (left, top), patch.shape).astype(bool)
        if correlation < _SAME_CORRELATION or inside.all() or not inside.any():
            return False
        light = np.median(change[~inside], axis=0)
        return bool(abs(change[inside] - light).mean(axis=0).max() < _SAME_COLOUR)
