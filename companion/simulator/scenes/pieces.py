"""Shape it's two-sided cardboard pieces."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

import cv2
import numpy as np

from companion.simulator.scenes.canvas import Canvas, Sprite
from companion.simulator.scenes.geometry import (
    ORIGIN,
    Array,
    Colour,
    Point,
    Polygon,
    Pose,
    depth_inside,
    polar,
)

Pattern: TypeAlias = Literal["plain", "stripes", "dots", "checks", "zigzag", "grid", "blotches"]

_CUT_EDGE = (150, 165, 175)  # bare cardboard


@dataclass(frozen=True)
class PrintedSide:
    colour: Colour
    pattern: Pattern = "plain"
    accent: Colour = (240, 242, 243)
    pitch_mm: float = 8
    angle: float = 0


@dataclass(frozen=True)
class Cutout:
    """A piece as it comes out of the box, front up, around its centroid."""

    name: str
    outline: Polygon
    holes: tuple[Polygon, ...]
    front: PrintedSide
    back: PrintedSide

    def rings(self, flipped: bool = False) -> list[Array]:
        """The outline, then the holes. Flipping mirrors left and right."""
        mirror = (-1 if flipped else 1, 1)
        return [np.multiply(ring, mirror) for ring in (self.outline, *self.holes)]

    @property
    def reach_mm(self) -> float:
        return float(np.linalg.norm(self.outline, axis=1).max())


@dataclass(frozen=True)
class LaidPiece:
    id: int
    cutout: Cutout
    pose: Pose = ORIGIN
    flipped: bool = False
    height_mm: float = 1.8

    @property
    def rings(self) -> list[Array]:
        """The outline, then the holes, on the table."""
        return [self.pose.apply(ring) for ring in self.cutout.rings(self.flipped)]

    def contains(self, point: Point) -> bool:
        return sum(depth_inside(ring, point) >= 0 for ring in self.rings) == 1

    def sprite(self) -> Sprite:
        return _draw(self.cutout, self.flipped)


@lru_cache(maxsize=16)
def _draw(cutout: Cutout, flipped: bool) -> Sprite:
    rings, face = cutout.rings(flipped), cutout.back if flipped else cutout.front
    canvas = Canvas.around(rings[0], px_per_mm=4)
    canvas.fill(face.colour)
    if face.pattern != "plain":
        printed = np.where(_printed(face, canvas), 255, 0).astype(np.uint8)
        canvas.paint(cv2.GaussianBlur(printed, (3, 3), 0), face.accent)
    for ring in rings:
        canvas.paint(canvas.line(ring, 0.4, closed=True), _CUT_EDGE, 0.3)
    canvas.shade(1 + 0.012 * canvas.noise(1, 0.7) + 0.01 * canvas.noise(2, 15))
    return canvas.cut_out(canvas.area(*rings))


def _printed(face: PrintedSide, canvas: Canvas) -> Array:
    """Where the pattern's accent colour lies."""
    x, y = canvas.millimetres()
    cos, sin = polar(1 / face.pitch_mm, face.angle)
    along, across = (x * cos + y * sin) % 1, (y * cos - x * sin) % 1
    printed: Array
    match face.pattern:
        case "stripes":
            printed = across < 0.45
        case "dots":
            printed = np.hypot(along - 0.5, across - 0.5) < 0.27
        case "checks":
            printed = (along < 0.5) ^ (across < 0.5)
        case "zigzag":
            printed = (across + np.abs(along - 0.5)) % 1 < 0.42
        case "grid":
            printed = (along < 0.2) | (across < 0.2)
        case _:
            printed = canvas.noise(round(abs(face.angle)), face.pitch_mm / 2) > 0.45
    return printed
