"""One blob of ink, cut out of a scan and shrunk to the size at which stamps are fitted."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.masks import grown
from vision.sheets.ink.scan import Scan
from vision.types import Array, Colours, Mask, Points

_BORDER_PX = 3  # of bare paper kept round the ink: it is what tells where a stamp stops
_SHADOW_STEP = 0.15  # change in the paper's log brightness at which ink's is only half trusted
_MOST_DISTRUST = 0.9


@dataclass(frozen=True)
class Patch:
    """The N pixels on or near the ink are kept as flat float32 lists, colour on the first axis."""

    scan: Scan
    origin: Array  # the x and y of pixel (0, 0) in the scan
    step: float  # scan pixels for one of the patch
    on_paper: Mask  # uint8, height x width
    used: Array  # N indices into the flattened height x width
    points: Array  # 2 x N: x and y
    light: Array  # 3 x N: the share of light that the ink lets through
    shading: Array | None  # 3 x N, where a shadow's edge crosses the ink: see `without_shading`

    @classmethod
    def of(cls, scan: Scan, blob: Mask, step: float) -> Self:
        """`blob` is a mask of the scan that is not empty."""
        x, y, width, height = cv2.boundingRect(blob)
        border = (_BORDER_PX + 1) * step
        origin = np.array([x - border, y - border], np.float32)
        size = (round((width + 2 * border) / step), round((height + 2 * border) / step))

        def cut(image: Array, border_mode: int = cv2.BORDER_CONSTANT) -> Array:
            zoom = len(image) / len(blob)
            to_image = zoom * np.array([[step, 0, origin[0]], [0, step, origin[1]]])
            to_image[:, 2] += (zoom - 1) / 2
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            return cv2.warpAffine(image, to_image, size, None, flags, border_mode)

        # Sampling every few pixels could step over a thin blob, so its own pixels are mapped.
        inked = np.zeros(size[::-1], np.uint8)
        pixels = np.rint((cv2.findNonZero(blob).reshape(-1, 2) - origin) / step).astype(int)
        inked[pixels[:, 1], pixels[:, 0]] = 1
        on_paper = inked | cut(scan.on_paper & (1 - grown(scan.inked - blob, 1, square=True)))
        used = np.flatnonzero(grown(inked, _BORDER_PX, square=True) & on_paper)
        points = np.stack([used % size[0], used // size[0]]).astype(np.float32)

        # Smoothing is for the paper only: it must not draw the table in over the edge.
        trusted = cv2.merge([on_paper.astype(np.float32)] * 3)
        smooth, weight = (
            cv2.GaussianBlur(image, (3, 3), 0.6).reshape(-1, 3).take(used, axis=0)
            for image in (cut(scan.absorbed) * trusted, trusted)
        )
        light = np.ascontiguousarray(np.clip(1 - smooth / weight, 0.01, 1.3).T)
        shading = _shading(cut(scan.white, cv2.BORDER_REPLICATE), used, light)
        return cls(scan, origin, step, on_paper, used, points, light, shading)

    def image(self, values: Array) -> Array:
        """N values laid out on the patch's grid again, as float32, with 0 at the unused pixels."""
        grid = np.zeros(self.on_paper.size, np.float32)
        grid[self.used] = values
        return grid.reshape(self.on_paper.shape)

    def to_scan(self, points: Points) -> Points:
        return np.asarray(self.origin + self.step * points)


def without_shading(differences: Array, shading: Array | None) -> Array:
    """Colour differences (... x 3 x N) less the part that a shadow's edge could have caused.

    Nobody can see just where that edge runs under ink, but the shadow's colour is known from the
    paper beside it, and a difference of any other colour is still the ink's.
    """
    if shading is None:
        return differences
    along = np.einsum("...cn,cn->...n", differences, shading)
    return np.asarray(differences - along[..., None, :] * shading)


def _shading(white: Colours, used: Array, light: Array) -> Array | None:
    """At each used pixel, the direction in which the nearest shadow changes the light, with a
    squared length of up to `_MOST_DISTRUST`. None where the light is even all over the patch."""
    ranges = cv2.morphologyEx(cv2.log(white), cv2.MORPH_GRADIENT, np.ones((13, 13), np.uint8))
    steps = cv2.blur(ranges, (7, 7)).reshape(-1, 3).take(used, axis=0).T / _SHADOW_STEP + 1e-3
    squared = (steps**2).mean(axis=0)
    distrust = _MOST_DISTRUST * squared / (1 + squared)
    if distrust.max() < 0.3:
        return None
    directions = light * steps
    return np.ascontiguousarray(directions * np.sqrt(distrust / (directions**2).sum(axis=0)))
