"""Drawing in millimetres, and the cut-out pictures that result."""

import math
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from companion.simulator.scenes.geometry import Array, Colour, Point, Points, Pose

_FRACTION_BITS = 4  # OpenCV draws to a sixteenth of a pixel


@dataclass(frozen=True, eq=False)
class Sprite:
    """A flat thing seen from straight above, its origin at the picture's centre."""

    picture: Array  # BGR
    alpha: Array
    px_per_mm: float

    @property
    def size_mm(self) -> Point:
        return self.alpha.shape[1] / self.px_per_mm, self.alpha.shape[0] / self.px_per_mm

    def png(self) -> bytes:
        return cv2.imencode(".png", np.dstack([self.picture, self.alpha]))[1].tobytes()


class Thing(Protocol):
    """Anything that lies on the table or hovers over it. Things are frozen and hashable."""

    @property
    def pose(self) -> Pose: ...

    @property
    def height_mm(self) -> float:
        """Decides how far its shadow falls, and how softly."""

    def sprite(self) -> Sprite: ...


class Canvas:
    """A grid of pixels around the origin. Shapes come back as 8-bit masks of that grid."""

    def __init__(self, width_mm: float, height_mm: float, px_per_mm: float) -> None:
        self.px_per_mm = px_per_mm
        self.shape = (math.ceil(height_mm * px_per_mm), math.ceil(width_mm * px_per_mm))
        self.picture: Array = np.zeros((*self.shape, 3), np.uint8)

    @classmethod
    def around(cls, points: Points, px_per_mm: float, margin_mm: float = 1) -> "Canvas":
        width, height = 2 * (np.abs(points).max(axis=0) + margin_mm)
        return cls(width, height, px_per_mm)

    def to_pixels(self, points: Points) -> Array:
        centre = (np.array(self.shape[::-1]) - 1) / 2
        return np.asarray(np.asarray(points) * self.px_per_mm + centre)

    def millimetres(self) -> tuple[Array, Array]:
        """A row of x and a column of y, which broadcast to the grid."""
        y, x = ((np.arange(n, dtype=np.float32) - (n - 1) / 2) / self.px_per_mm for n in self.shape)
        return x[None, :], y[:, None]

    def blank(self) -> Array:
        return np.zeros(self.shape, np.uint8)

    def area(self, *rings: Points) -> Array:
        """A ring inside another makes a hole."""
        fixed = [self._fixed_point(ring) for ring in rings]
        return cv2.fillPoly(self.blank(), fixed, (255,), cv2.LINE_AA, _FRACTION_BITS)

    def line(self, points: Points, width_mm: float, closed: bool = False) -> Array:
        width = max(1, round(width_mm * self.px_per_mm))
        fixed = [self._fixed_point(points)]
        return cv2.polylines(
            self.blank(), fixed, closed, (255,), width, cv2.LINE_AA, _FRACTION_BITS
        )

    def text(self, words: str, centre: Point, height_mm: float) -> Array:
        font = cv2.FONT_HERSHEY_SIMPLEX
        scale = cv2.getFontScaleFromHeight(font, max(4, round(height_mm * self.px_per_mm)))
        weight = max(1, round(scale * 2))
        (width, height), _ = cv2.getTextSize(words, font, scale, weight)
        x, y = self.to_pixels([centre])[0]
        start = (round(x - width / 2), round(y + height / 2))
        return cv2.putText(self.blank(), words, start, font, scale, (255,), weight, cv2.LINE_AA)

    def fill(self, colour: Colour) -> None:
        cv2.rectangle(self.picture, (0, 0), self.shape[::-1], colour, cv2.FILLED)

    def paint(self, mask: Array, colour: Colour, opacity: float = 1) -> None:
        x, y, width, height = cv2.boundingRect(mask)
        window = np.s_[y : y + height, x : x + width]
        weight = mask[window][..., None] * np.float32(opacity / 255)
        under = self.picture[window]
        self.picture[window] = under + (np.array(colour, np.float32) - under) * weight + 0.5

    def shade(self, gain: Array) -> None:
        """Multiply each pixel's brightness."""
        fixed = cv2.cvtColor(cv2.convertScaleAbs(gain, alpha=200), cv2.COLOR_GRAY2BGR)
        self.picture = cv2.multiply(self.picture, fixed, scale=1 / 200)

    def noise(self, seed: int, cell_mm: float) -> Array:
        return smooth_noise(seed, self.shape, (cell_mm * self.px_per_mm,) * 2)

    def cut_out(self, alpha: Array) -> Sprite:
        return Sprite(self.picture, alpha, self.px_per_mm)

    def _fixed_point(self, points: Points) -> Array:
        return np.asarray(np.rint(self.to_pixels(points) * 2**_FRACTION_BITS), np.int32)


def smooth_noise(seed: int, shape: tuple[int, int], cell_px: tuple[float, float]) -> Array:
    """Bumps of about unit spread, as far apart as `cell_px` says (across, down)."""
    cells = (int(shape[0] / cell_px[1]) + 2, int(shape[1] / cell_px[0]) + 2)
    coarse = np.random.default_rng(seed).standard_normal(cells, np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def darker(colour: Colour, gain: float) -> Colour:
    return colour[0] * gain, colour[1] * gain, colour[2] * gain
