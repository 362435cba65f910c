"""One blob of ink, cut out of a scan and shrunk to the size at which stamps are fitted."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.sheets.ink.scan import Scan
from vision.sheets.masks import grown
from vision.types import Array

_BORDER_PX = 4  # of bare paper kept round the ink: it is what tells where a stamp stops
_SHADOW_STEP = 0.15  # change in the paper's log brightness at which ink's is only half trusted


@dataclass(frozen=True)
class Patch:
    """The pixels that matter are also kept as flat lists, with colour on the first axis."""

    scan: Scan
    origin: Array  # where pixel (0, 0) is in the scan
    step: float  # scan pixels for one of the patch
    inked: Array  # height x width
    on_paper: Array
    used: Array  # flat indices of the N pixels on or near the ink
    points: Array  # 2 x N
    light: Array  # 3 x N: the share of light that the ink lets through
    doubt: Array | None  # 3 x N, where a shadow crosses the ink: see `discounted`

    @classmethod
    def of(cls, scan: Scan, blob: Array, step: float) -> Self:
        x, y, width, height = cv2.boundingRect(blob)
        border = (_BORDER_PX + 1) * step
        origin = np.array([x - border, y - border], np.float32)
        size = (round((width + 2 * border) / step), round((height + 2 * border) / step))

        def cut(image: Array, zoom: float = 1.0, border_mode: int = cv2.BORDER_CONSTANT) -> Array:
            to_scan = zoom * np.array([[step, 0, origin[0]], [0, step, origin[1]]])
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            return cv2.warpAffine(image, to_scan, size, None, flags, border_mode)

        # Sampling every few pixels could step over a thin blob, so its own pixels are mapped.
        inked = np.zeros(size[::-1], np.uint8)
        columns, rows = (
            np.rint((cv2.findNonZero(blob).reshape(-1, 2) - origin) / step).astype(int).T
        )
        inked[rows, columns] = 1
        on_paper = inked | cut(scan.on_paper & (1 - grown(scan.inked - blob, 1)))
        used = np.flatnonzero(grown(inked, _BORDER_PX) & on_paper)
        points = np.stack([used % size[0], used // size[0]]).astype(np.float32)
        # Smoothing is for the paper only: it must not draw the table in over the edge.
        trusted = cv2.merge([on_paper.astype(np.float32)] * 3)
        smooth, weight = (
            cv2.GaussianBlur(image, (3, 3), 0.6).reshape(-1, 3)[used]
            for image in (cut(scan.absorbed) * trusted, trusted)
        )
        light = np.ascontiguousarray(np.clip(1 - smooth / weight, 0.01, 1.3).T)

        white = np.log(cut(scan.white, 0.5, cv2.BORDER_REPLICATE)[..., 1])
        shading = cv2.morphologyEx(white, cv2.MORPH_GRADIENT, np.ones((13, 13), np.uint8))
        steps: Array = cv2.blur(shading, (7, 7)).ravel()[used] / _SHADOW_STEP
        distrust = 0.9 * steps**2 / (1 + steps**2)
        doubt = light * np.sqrt(distrust / (light**2).sum(axis=0)) if distrust.max() > 0.2 else None
        return cls(scan, origin, step, inked, on_paper, used, points, light, doubt)

    def image(self, values: Array) -> Array:
        """Flat values laid out on the patch's grid again, with 0 at the unused pixels."""
        grid = np.zeros((self.inked.size, *values.shape[:-1]), np.float32)
        grid[self.used] = values.T
        return grid.reshape(*self.inked.shape, *values.shape[:-1])

    def to_scan(self, points: Array) -> Array:
        moved: Array = self.origin + self.step * points
        return moved


def discounted(differences: Array, doubt: Array | None) -> Array:
    """Colour differences (... x 3 x N) less the part that a shadow's edge could have caused.

    Nobody can see how bright the paper is under ink, but a shadow leaves the ink's hue alone.
    """
    if doubt is None:
        return differences
    along = np.einsum("...cn,cn->...n", differences, doubt)
    rest: Array = differences - along[..., None, :] * doubt
    return rest
