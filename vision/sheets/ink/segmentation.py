"""Sorts the pixels of a flattened sheet into pressed ink, trails, pen, and things lying on it.

What is none of these is bare paper, whatever shadow, fold, print or fingerprint it bears. Colour
alone cannot tell a blue shadow from blue ink, so a small U-Net judges by shape and texture too.
`python -m training.ink.segmentation` rebuilds it.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from vision.networks import run_network
from vision.table.colour import log_picture
from vision.types import Array, Mask, Picture, Plane

NETWORK_FILE = Path(__file__).with_name("segmentation.onnx")
_COARSEST_PX = 16  # the network halves a picture four times
_PAPER_PERCENTILE = 80  # of brightness: above the ink and the shadows, below any glint


@dataclass(frozen=True)
class Segmentation:
    """Probabilities from 0 to 1, at half the scan's width and height. They may overlap."""

    pressed: Plane  # under the face of a stamp
    trail: Plane  # where a stamp slid
    pen: Plane
    thing: Plane  # not paper: a pen, a toy, a finger, or table inside the outline

    @classmethod
    def of(cls, flat: Picture, on_paper: Mask) -> Self:
        """The width and height of `flat` must be even."""
        height, width = flat.shape[:2]
        below, beside = -height % _COARSEST_PX, -width % _COARSEST_PX
        padded = cv2.copyMakeBorder(flat, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        planes = network_input(padded, paper_colour(flat, on_paper))
        probabilities = run_network(NETWORK_FILE, planes)[:, : height // 2, : width // 2]
        return cls(*np.ascontiguousarray(probabilities))


def paper_colour(flat: Picture, on_paper: Mask | None = None) -> Array:
    """The log blue, green and red of well-lit paper."""
    some = flat[::4, ::4]
    if on_paper is not None and on_paper[::4, ::4].any():
        some = some[on_paper[::4, ::4] > 0]
    colours = some.reshape(-1, 3)
    rank = len(colours) * _PAPER_PERCENTILE // 100
    return log_picture(np.partition(colours, rank, axis=0)[rank][None, None]).ravel()


def network_input(picture: Picture, paper: Array) -> Array:
    """4 x height x width, float32: brightness and two colour differences against `paper` (see
    `paper_colour`), and fine detail. Each is scaled to about unit range."""
    mixing = np.array([[0.3, 0.7, 0.5], [0, -3, 3], [-2.4, 1.2, 1.2]], np.float32)
    against_paper = np.column_stack([mixing, -mixing @ paper])
    brightness, redness, yellowness = cv2.split(cv2.transform(log_picture(picture), against_paper))
    detail = 4 * (brightness - cv2.blur(brightness, (5, 5)))
    return np.stack([brightness, redness, yellowness, detail])
