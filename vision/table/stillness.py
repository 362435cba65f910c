"""Tells from small previews whether anything moves, whatever the lamp's flicker does."""

import cv2
import numpy as np

from vision.types import Image, Picture

_WIDTH_PX = 160  # about 4 mm a pixel: a fingertip is several, and sensor noise averages out
_DARK_FLOOR = 24  # grey levels added before the logarithm, so that noise in shadows is no motion
_CHANGE = 0.12  # in log brightness: a yellow stamp gives about 0.5, noise under 0.05
_LOG = np.log(np.arange(256, dtype=np.float32) + _DARK_FLOOR)


class Glimpse:
    """A small picture in log brightness, where a change of light is an offset."""

    def __init__(self, picture: Picture, width_px: int = _WIDTH_PX) -> None:
        size = (width_px, max(1, round(picture.shape[0] * width_px / picture.shape[1])))
        # Averaging is several times quicker by a whole factor, so get to twice the size first.
        double = cv2.resize(picture, (2 * size[0], 2 * size[1]))
        self._levels: Image = cv2.LUT(cv2.resize(double, size, interpolation=cv2.INTER_AREA), _LOG)

    def changed_share(self, earlier: "Glimpse") -> float:
        changed = self.changed(earlier)
        return cv2.countNonZero(changed) / changed.size

    def changed(self, earlier: "Glimpse") -> Image:
        """255 at each pixel that changed, light aside."""
        if self._levels.shape != earlier._levels.shape:
            return np.full(self._levels.shape[:2], 255, np.uint8)
        change = self._levels - earlier._levels
        # Flicker bands brighten whole rows, so each row's usual change is the light's.
        samples = np.sort(change[:, ::8], axis=1)
        change -= samples[:, samples.shape[1] // 2, None]
        return cv2.bitwise_not(cv2.inRange(change, np.full(3, -_CHANGE), np.full(3, _CHANGE)))

    def light_change(self, earlier: "Glimpse") -> float:
        """By how much the whole picture became brighter or darker, in log brightness."""
        return abs(float(self._levels.mean() - earlier._levels.mean()))
