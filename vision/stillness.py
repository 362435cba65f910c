"""Tells from small previews whether anything moves, whatever the lamp's flicker does."""

import cv2
import numpy as np

from vision.types import Array, Picture

_WIDTH_PX = 160  # about 4 mm a pixel: a fingertip is several, and sensor noise averages out
_DARK_FLOOR = 24  # grey levels added before the logarithm, so that noise in shadows is no motion
_CHANGE = 0.12  # in log brightness: a yellow stamp gives about 0.5, noise under 0.05
_LOG = np.log(np.arange(256, dtype=np.float32) + _DARK_FLOOR)


class Glimpse:
    """A preview in log brightness, where a change of light is an offset."""

    def __init__(self, preview: Picture) -> None:
        height = max(1, round(preview.shape[0] * _WIDTH_PX / preview.shape[1]))
        small = cv2.resize(preview, (_WIDTH_PX, height), interpolation=cv2.INTER_AREA)
        self._levels: Array = cv2.LUT(small, _LOG)

    def changed_share(self, earlier: "Glimpse") -> float:
        """The share of the picture that changed, light aside."""
        if self._levels.shape != earlier._levels.shape:
            return 1.0
        change = self._levels - earlier._levels
        # Flicker bands brighten whole rows, so each row's usual change is the light's.
        samples = np.sort(change[:, ::8], axis=1)
        change -= samples[:, samples.shape[1] // 2, None]
        steady = cv2.inRange(change, np.full(3, -_CHANGE), np.full(3, _CHANGE))
        return 1 - cv2.countNonZero(steady) / steady.size

    def light_change(self, earlier: "Glimpse") -> float:
        """By how much the whole picture became brighter or darker, in log brightness."""
        return abs(float(self._levels.mean() - earlier._levels.mean()))
