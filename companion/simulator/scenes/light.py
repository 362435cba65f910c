"""The room's light: its colour, how it falls off, shadows from outside the frame, and glare."""

from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.geometry import Array, Point

Capsule: TypeAlias = tuple[Point, Point, float]  # a line with round ends, and its width

UNIT_GAIN = 160  # the value in a light field that leaves a pixel as it is
_FIELD_WIDTH_PX = 410  # light varies slowly, so it is worked out small and enlarged


@dataclass(frozen=True)
class Shadow:
    capsules: tuple[Capsule, ...]
    depth: float = 0.4  # the share of brightness lost
    softness_mm: float = 2
    blueness: float = 0.1  # what reaches a shadow is often daylight


@dataclass(frozen=True)
class Glare:
    centre: Point
    radius_mm: float
    strength: float  # 1 just burns black out to white at the centre


@dataclass(frozen=True)
class Light:
    brightness: float = 0.95  # as exposed: 1 shows every colour as it is
    warmth: float = 0  # left after white balance: 0.2 is a filament lamp, -0.1 a north window
    gradient: Point = (0, 0)  # relative change of brightness over 100 mm along x and y
    slant: Point = (0.4, 0.5)  # how far a thing's shadow falls, for each millimetre of height
    shadows: tuple[Shadow, ...] = ()
    glare: Glare | None = None
    flicker: float = 0  # depth of the bands that mains lamps leave on a rolling shutter

    def field(self, camera: CameraModel) -> Array:
        """Each pixel's gain, in units of `UNIT_GAIN`."""
        small, x, y = _grid(camera)
        off_axis = ((x - camera.aim.x) ** 2 + (y - camera.aim.y) ** 2) * 4
        gain = self.brightness * np.exp((self.gradient[0] * x + self.gradient[1] * y) / 100)
        gain *= 1 - camera.vignette * off_axis / sum(side**2 for side in camera.view_mm)
        tint = np.array([1 - self.warmth, 1, 1 + 0.6 * self.warmth])
        gains = gain[..., None] * (tint / tint.max()).astype(np.float32)
        for shadow in self.shadows:
            loss = shadow.depth * np.array([1 - shadow.blueness, 1, 1 + shadow.blueness / 2])
            gains *= 1 - _shade(shadow, small)[..., None] * loss.astype(np.float32)
        field: Array = cv2.resize(cv2.convertScaleAbs(gains, alpha=UNIT_GAIN), camera.size)
        return field

    def veil(self, camera: CameraModel) -> Array | None:
        """The light that glare adds to each pixel."""
        if self.glare is None:
            return None
        _, x, y = _grid(camera)
        distance = np.hypot(x - self.glare.centre[0], y - self.glare.centre[1])
        added = self.glare.strength * np.exp(-((distance / self.glare.radius_mm) ** 2))
        grey = cv2.resize(cv2.convertScaleAbs(added, alpha=255), camera.size)
        return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)


def _grid(camera: CameraModel) -> tuple[CameraModel, Array, Array]:
    """A small camera, and where on the table each of its pixels looks."""
    small = camera.shrunk(min(_FIELD_WIDTH_PX, camera.size[0]))
    pixels = np.dstack(np.meshgrid(*(np.arange(n, dtype=np.float32) for n in small.size)))
    x, y = cv2.split(cv2.perspectiveTransform(pixels, np.linalg.inv(small.homography)))
    return small, x, y


def _shade(shadow: Shadow, camera: CameraModel) -> Array:
    mask = np.zeros(camera.size[::-1], np.uint8)
    for start, end, width_mm in shadow.capsules:
        ends = camera.to_pixels([start, end]).astype(np.int32)
        width_px = max(1, round(width_mm * camera.px_per_mm))
        cv2.polylines(mask, [ends], False, (255,), width_px, cv2.LINE_AA)
    return cv2.GaussianBlur(mask / np.float32(255), (0, 0), shadow.softness_mm * camera.px_per_mm)
