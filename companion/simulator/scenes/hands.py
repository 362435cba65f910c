"""A player's hand and forearm."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from companion.simulator.scenes.canvas import Canvas, Sprite, darker
from companion.simulator.scenes.geometry import (
    ORIGIN,
    Colour,
    Point,
    Pose,
    box,
    polar,
    polygon,
    rounded_box,
)
from companion.simulator.scenes.light import Capsule

SKINS: tuple[Colour, ...] = (
    (196, 212, 242),
    (160, 186, 230),
    (126, 164, 212),
    (92, 132, 184),
    (66, 98, 146),
    (48, 68, 104),
    (36, 46, 68),
)
_ARM_MM = 800  # long enough to leave any frame
_SEAT_MM, _SHOULDER_MM = 600, 170  # from the middle of the table, and of the body
_FINGERS = ((-28, 68), (-9, 86), (10, 95), (29, 85))  # each knuckle's x, and the finger's length


@dataclass(frozen=True)
class Hand:
    """The pose is the middle fingertip's. At angle 0 the arm comes from the bottom."""

    pose: Pose = ORIGIN
    skin: Colour = SKINS[2]
    sleeve: Colour | None = None
    cuff_mm: float = 190  # from the fingertip to the sleeve: under 100 it hides the knuckles
    spread: float = 0.5  # 0 for fingers together, 1 for wide apart
    scale: float = 1  # 0.7 for a child
    left: bool = False
    height_mm: float = 25

    def capsules(self) -> tuple[Capsule, ...]:
        """Four fingers, thumb, palm and arm, in the hand's own coordinates."""
        parts: list[Capsule] = []
        for x, length in _FINGERS:
            across, along = polar(length - 8, -90 + (x - 10) * self.spread * 0.6)
            parts.append(((x - 10 + across, 95 + along), (x - 10, 95), 17))
        parts.append(((45 + 25 * self.spread, 98), (8, 160), 22))
        parts += [((x, 108), (x / 2 - 5, 165), 42) for x in (-28, -10, 8)]
        parts += [((-10, 170), (-10, 260), 56), ((-10, 270), (-10, _ARM_MM), 66)]
        stretch = (-self.scale if self.left else self.scale, self.scale)
        scaled = [(polygon(np.multiply(part[:2], stretch)), part[2] * self.scale) for part in parts]
        return tuple((ends[0], ends[1], width) for ends, width in scaled)

    def reaching(self, spot: Point, seat: float) -> "Hand":
        """From the shoulder of a player who sits that many degrees clockwise from the top."""
        aside_mm = _SHOULDER_MM * self.scale * (1 if self.left else -1)
        x, y = np.add(polar(_SEAT_MM, seat - 90), polar(aside_mm, seat)) - spot
        return replace(self, pose=Pose(*spot, math.degrees(math.atan2(y, x)) - 90))

    def sprite(self) -> Sprite:
        return _draw(replace(self, pose=ORIGIN, height_mm=0))


@lru_cache(maxsize=6)
def _draw(hand: Hand) -> Sprite:
    canvas = Canvas(190 * hand.scale, 2 * _ARM_MM * hand.scale, px_per_mm=1.3)
    capsules = hand.capsules()
    alpha = np.maximum.reduce([canvas.line([start, end], width) for start, end, width in capsules])
    canvas.fill(hand.skin)
    for tip, _, width in capsules[:5]:
        nail = canvas.area(np.add(rounded_box(width * 0.6, width * 0.7, width / 4), tip))
        canvas.paint(nail, (190, 190, 230), 0.45)
    for _, knuckle, width in capsules[:4]:
        fold = np.add(box(width * 0.6, 2), (knuckle[0], knuckle[1] * 0.7))
        canvas.paint(canvas.line(fold, 0.5), darker(hand.skin, 0.8), 0.6)
    if hand.sleeve:
        middle = (capsules[-1][0][0], hand.cuff_mm * hand.scale + _ARM_MM / 2)
        sleeve = canvas.area(np.add(rounded_box(100 * hand.scale, _ARM_MM, 12), middle))
        canvas.paint(sleeve, hand.sleeve)
        alpha = np.maximum(alpha, sleeve)
    inside_mm = cv2.distanceTransform(alpha, cv2.DIST_L2, 3) / canvas.px_per_mm
    roundness = 1 - 0.35 * np.exp(-inside_mm / 5)
    canvas.shade(roundness + 0.03 * canvas.noise(1, 14) + 0.012 * canvas.noise(2, 2))
    return canvas.cut_out(alpha)
