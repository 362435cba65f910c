"""The colour space in which pieces and tables are compared, and what a difference costs.

A colour is (brightness, red against green, yellow against blue), all as logarithms. A shadow or a
lamp multiplies the light, so here it merely adds to a colour, and mostly to the first channel.
"""

from typing import TypeAlias

import cv2
import numpy as np

from vision.images import bands
from vision.types import Array, Colours, Image, Picture, Plane

Colour: TypeAlias = Array  # 3, float32
ColourList: TypeAlias = Array  # n x 3, float32

BLACK_LEVEL = 32.0  # added before the logarithm, so that noise in the dark is not magnified
_FROM_LOG_BGR = np.array([[0.2, 0.45, 0.35], [0, -1, 1], [-0.8, 0.4, 0.4]], np.float32)
_HIGHLIGHT_SHARE = 0.0005  # of a picture's levels: less than the smallest piece
_NOISE_FLOOR = 8  # of 255: added before a logarithm, or the noise in black would be endless
_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + _NOISE_FLOOR)
_LEVELS = np.arange(256, dtype=np.float32).reshape(256, 1, 1)


def to_colours(picture: Picture, gain: Array | float = 1.0) -> Colours:
    """`gain` scales blue, green and red first, to undo a change of exposure or of lamp."""
    logarithms = np.log(_LEVELS * gain * np.ones(3) + BLACK_LEVEL).astype(np.float32)
    colours = np.empty(picture.shape, np.float32)
    for rows in bands(picture):
        cv2.transform(cv2.LUT(picture[rows], logarithms), _FROM_LOG_BGR, colours[rows])
    return colours


def to_picture(colours: Colours) -> Picture:
    return np.asarray(np.clip(_levels(colours) + 0.5, 0, 255), np.uint8)


def to_log_picture(colours: Colours) -> Image:
    """As `log_picture` gives, with nothing burnt out."""
    return cv2.log(np.maximum(_levels(colours), 0) + _NOISE_FLOOR)


def _levels(colours: Colours) -> Image:
    return cv2.exp(cv2.transform(colours, np.linalg.inv(_FROM_LOG_BGR))) - BLACK_LEVEL


def log_picture(picture: Image) -> Image:
    """The float32 logarithm of each channel. Light adds to it evenly down to deep shade."""
    return cv2.LUT(picture, _LOGARITHM)


def relit(picture: Picture, light: Colours) -> Picture:
    """Without some light, which is given as it adds to `log_picture`.

    An empty table was exposed for itself, so pale pieces would burn out in its light. The result
    is exposed for them instead.
    """
    levels = (picture + np.float32(_NOISE_FLOOR)) * cv2.exp(-light)
    highlight = np.quantile(levels[::5, ::5], 1 - _HIGHLIGHT_SHARE) - _NOISE_FLOOR
    exposure = 255 / max(255.0, float(highlight))
    return cv2.addWeighted(levels, exposure, levels, 0, -exposure * _NOISE_FLOOR, dtype=cv2.CV_8U)


def veiled(colours: ColourList, levels: float) -> ColourList:
    """A list of colours with some white added, as sheen adds it."""
    light = np.exp(colours @ np.linalg.inv(_FROM_LOG_BGR).T) + levels
    return np.asarray(np.log(np.maximum(light, BLACK_LEVEL)) @ _FROM_LOG_BGR.T, np.float32)


def distance2(
    image: Colours, brightness: float, hue: float, origin: Colours | None = None
) -> Plane:
    """Each pixel's squared distance from zero, or from `origin`'s, in the two tolerances."""
    weights = np.array([[brightness**-2, hue**-2, hue**-2]], np.float32)
    distances = np.empty(image.shape[:2], image.dtype)
    for rows in bands(image):
        difference = image[rows] if origin is None else image[rows] - origin[rows]
        cv2.transform(cv2.multiply(difference, difference), weights, distances[rows])
    return distances


def nearest_distance2(
    colours: ColourList, palette: ColourList, brightness: float, hue: float
) -> Array:
    """For a list of colours, the `distance2` to the nearest in a palette."""
    units = np.array([1 / brightness, 1 / hue, 1 / hue], np.float32)
    colours, palette = colours.T * units[:, None], palette * units
    squares = (palette * palette).sum(axis=1, keepdims=True) - 2 * palette @ colours
    return np.asarray(squares.min(axis=0) + (colours * colours).sum(axis=0))


def local_range(colours: Colours) -> Colours:
    """How much each channel varies within a pixel's reach."""
    return cv2.morphologyEx(colours, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))


def main_colours(colours: ColourList, count: int) -> ColourList:
    """Means of equal groups, from one end of the colours' range to the other."""
    spread = colours - colours.mean(axis=0)
    ordered = colours[np.argsort(spread @ np.linalg.eigh(spread.T @ spread)[1][:, -1])]
    return np.array([part.mean(axis=0) for part in np.array_split(ordered, count) if len(part)])
