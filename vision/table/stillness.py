"""Tells from small previews whether anything moves, whatever the lamp's flicker does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.images import median
from vision.types import Image, Mask, Picture

_WIDTH_PX = 160  # about 4 mm a pixel: a fingertip is several, and sensor noise averages out
_DARK_FLOOR = 24  # grey levels added before the logarithm, so that noise in shadows is no motion
_CHANGE = 0.12  # in log brightness: a yellow stamp gives about 0.5, noise under 0.05
_SHADOW = 0.35  # in log brightness: the shadow of a body or an arm is seldom deeper
_LOG = np.log(np.arange(256, dtype=np.float32) + _DARK_FLOOR)


@dataclass(frozen=True, eq=False)
class Glimpse:
    """A picture that is small enough to compare five times a second."""

    picture: Picture

    @classmethod
    def of(cls, picture: Picture, width_px: int = _WIDTH_PX) -> Self:
        size = (width_px, max(1, round(picture.shape[0] * width_px / picture.shape[1])))
        # Averaging is several times quicker by a whole factor, so get to twice the size first.
        double = cv2.resize(picture, (2 * size[0], 2 * size[1]))
        return cls(cv2.resize(double, size, interpolation=cv2.INTER_AREA))

    @classmethod
    def usual(cls, glimpses: Sequence[Self]) -> Self:
        """Each pixel's median, which leaves out whatever only passed by."""
        return cls(median(np.stack([each.picture for each in glimpses])))

    @property
    def _levels(self) -> Image:
        """In log brightness, where a change of light is an offset."""
        return cv2.LUT(self.picture, _LOG)

    def changed_share(self, earlier: "Glimpse") -> float:
        changed = self.changed(earlier)
        return cv2.countNonZero(changed) / changed.size

    def changed(self, earlier: "Glimpse") -> Image:
        """255 at each pixel that changed, light aside."""
        if self.picture.shape != earlier.picture.shape:
            return np.full(self.picture.shape[:2], 255, np.uint8)
        limits = np.full(3, -_CHANGE), np.full(3, _CHANGE)
        return cv2.bitwise_not(cv2.inRange(self._change_since(earlier), *limits))

    def covered(self, earlier: "Glimpse") -> Mask:
        """True where a pixel has changed in a way that a soft shadow would not change it."""
        blue, green, red = cv2.split(self._change_since(earlier))
        tint = np.maximum(abs(red - green), abs(green - blue))
        return np.asarray((tint > _CHANGE) | (green > _CHANGE) | (green < -_SHADOW))

    def against(self, table: "Glimpse") -> Image:
        """Each pixel's log colour, less the mean one that the table has in this light."""
        levels = table._levels
        return np.asarray(self._change_since(table) + levels - cv2.mean(levels)[:3], np.float32)

    def _change_since(self, earlier: "Glimpse") -> Image:
        change = self._levels - earlier._levels
        # Flicker bands brighten whole rows, but an arm from the side covers most of one too. So a
        # row's light is its low, middle or high change, whichever is most like the other rows'.
        samples = np.sort(change[:, ::8], axis=1)
        usual = samples[:, np.array([1, 3, 5]) * samples.shape[1] // 6]
        nearest = abs(usual - median(usual[:, 1])).argmin(axis=1)
        return np.asarray(change - np.take_along_axis(usual, nearest[:, None], axis=1))

    def light_change(self, earlier: "Glimpse") -> float:
        """By how much the whole picture became brighter or darker, in log brightness."""
        return abs(float(self._levels.mean() - earlier._levels.mean()))
