"""Two things that a Pi's camera does to a picture: its tone curve, and its rolling shutter."""

from typing import Literal, TypeAlias

import cv2
import numpy as np

from companion.simulator.scenes.geometry import Array

ToneCurve: TypeAlias = Literal["power", "pi-4", "pi-5"]

# The level that each curve gives to light that a power of 2.2 shows at the first row's level, with
# paper exposed to 225. They follow `rpi.contrast` in libcamera's tuning files.
_LEVELS: dict[ToneCurve, tuple[int, ...]] = {
    "power": (0, 70, 130, 164, 191, 203, 214, 225, 255),
    "pi-4": (0, 47, 128, 173, 201, 210, 218, 225, 240),  # also the Zero 2 W's and the Pi 3's
    "pi-5": (0, 76, 142, 178, 200, 208, 217, 225, 255),  # at 70 and 255 it is interpolated
}
TONE_CURVES = tuple(_LEVELS)
PI_TONE_CURVES = TONE_CURVES[1:]


def toned(picture: Array, curve: ToneCurve) -> Array:
    """A uint8 picture that was made with a power of 2.2, as that curve would show it."""
    if curve == "power":
        return picture
    levels = np.interp(np.arange(256), _LEVELS["power"], _LEVELS[curve])
    return cv2.LUT(picture, levels.round().astype(np.uint8))


def trembled(
    image: Array, reach_px: float, period_px: float, phase: float, sampling: int = cv2.INTER_LINEAR
) -> Array:
    """Rows are read one after another, so a camera that shakes bends upright lines into waves."""
    x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in image.shape[1::-1]))
    x += reach_px * np.sin(2 * np.pi * (y[:, :1] / period_px + phase))
    return cv2.remap(image, x, y, sampling, borderMode=cv2.BORDER_REPLICATE)
