"""The one size at which pieces are read, whatever the camera's."""

import cv2

from vision.images import halved
from vision.types import Picture

WORKING_PIXELS = 250_000  # the thinnest piece is then about 12 px wide, and a stripe 3 px


def working_size(width: int, height: int) -> tuple[int, int]:
    """Multiples of twelve, so that a half, a third and a quarter are whole."""
    scale = (WORKING_PIXELS / (width * height)) ** 0.5
    return 12 * max(4, round(width * scale / 12)), 12 * max(4, round(height * scale / 12))


def at_working_size(picture: Picture, size: tuple[int, int] | None = None) -> Picture:
    size = size or working_size(picture.shape[1], picture.shape[0])
    while picture.shape[1] >= 2 * size[0]:  # halving is many times quicker than any other ratio
        picture = halved(picture[: picture.shape[0] // 2 * 2, : picture.shape[1] // 2 * 2])
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)
