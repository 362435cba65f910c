"""Colour in logarithms, where a change of light is a shift and leaves differences alone."""

import cv2
import numpy as np

from vision.images import median
from vision.masks import area_of
from vision.table.colour import log_picture
from vision.types import Array, Picture

_FAINTEST_COLOUR = 0.1  # chroma. Pale ink in a washed-out picture has twice as much
_SAMPLING_PX = 4  # any impression is broader
_LEAST_COLOURED = 10  # samples
# Two axes at right angles to grey: red against green, and yellow against blue.
_CHROMA_AXES = np.array([[0, -0.707, 0.707], [-0.816, 0.408, 0.408]], np.float32)


def chroma(colour: Array) -> Array:
    """What is left of log BGR colours (the last axis) without their brightness."""
    return cv2.transform(colour.reshape(1, -1, 3), _CHROMA_AXES).reshape(*colour.shape[:-1], 2)


def is_colourless(picture: Picture) -> bool:
    """Whether it is all shades of one colour, as from a grey camera, or a NoIR one in sunlight."""
    size = tuple(max(1, side // _SAMPLING_PX) for side in picture.shape[1::-1])
    some = cv2.blur(cv2.resize(picture, size, interpolation=cv2.INTER_NEAREST), (2, 2))
    tints = (tint - median(tint[::8, ::8].ravel()) for tint in cv2.split(chroma(log_picture(some))))
    return area_of(cv2.magnitude(*tints) > _FAINTEST_COLOUR) < _LEAST_COLOURED


def length(vectors: Array) -> Array:
    """Of two-dimensional vectors (the last axis); much quicker than `np.linalg.norm`."""
    lengths: Array = np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2)
    return lengths
