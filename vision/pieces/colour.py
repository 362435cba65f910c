"""The colour space in which pieces and tables are compared, and what a difference costs.

A colour is (brightness, red against green, yellow against blue), all as logarithms. A shadow or a
lamp multiplies the light, so here it merely adds to a colour, and mostly to the first channel.
"""

import cv2
import numpy as np

from vision.types import Array, Picture

BLACK_LEVEL = 24.0  # added before the logarithm, so that noise in the dark is not magnified
_FROM_LOG_BGR = np.array([[0.2, 0.45, 0.35], [0, -1, 1], [-0.8, 0.4, 0.4]], np.float32)
_LEVELS = np.arange(256, dtype=np.float32).reshape(256, 1, 1)


def to_colours(picture: Picture, gain: Array | float = 1.0) -> Array:
    """`gain` scales blue, green and red first, to undo a change of exposure or of lamp."""
    logarithms = np.log(_LEVELS * gain * np.ones(3) + BLACK_LEVEL).astype(np.float32)
    return cv2.transform(cv2.LUT(picture, logarithms), _FROM_LOG_BGR)


def to_picture(colours: Array) -> Picture:
    levels = cv2.exp(cv2.transform(colours, np.linalg.inv(_FROM_LOG_BGR))) - BLACK_LEVEL
    return np.asarray(np.clip(levels + 0.5, 0, 255), np.uint8)


def distance2(difference: Array, brightness: float, hue: float) -> Array:
    """The squared size of colour differences, in units of the two tolerances given."""
    weights = np.array([[brightness**-2, hue**-2, hue**-2]], np.float32)
    return cv2.transform(cv2.multiply(difference, difference), weights)


def local_range(colours: Array) -> Array:
    """How much each channel varies within a pixel's reach."""
    return cv2.morphologyEx(colours, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
