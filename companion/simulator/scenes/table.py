"""The table's top: wood, stone or laminate, or the cloth or newspaper that covers it."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Literal, TypeAlias

import cv2
import numpy as np

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.canvas import smooth_noise
from companion.simulator.scenes.geometry import Array, Colour, Pose, box
from companion.simulator.scenes.patterns import PATTERNS

Surface: TypeAlias = Literal[
    "wood", "planks", "laminate", "stone", "speckle", "marble", "tiles",
    "felt", "carpet", "gingham", "stripes", "spots", "tartan", "newspaper",
]  # fmt: skip

TEXTURE_MM, _PX_PER_MM = 700, 2  # mirrored beyond that
_SIDE_PX = TEXTURE_MM * _PX_PER_MM
_FLOOR = (48, 52, 60)


@dataclass(frozen=True)
class Table:
    surface: Surface = "wood"
    dark: Colour = (62, 104, 146)  # the texture runs between these two colours
    pale: Colour = (112, 166, 204)
    angle: float = 0  # of the grain or the weave
    seed: int = 0
    edge: Pose | None = None  # the floor shows on the +y side of this pose's x axis

    def texture(self) -> Array:
        """A square BGR picture of the top, `TEXTURE_MM` wide, that tiles when mirrored."""
        return _texture(self.surface, self.dark, self.pale, self.seed)

    def seen_by(self, camera: CameraModel) -> Array:
        texture = self.texture()
        if camera.px_per_mm < _PX_PER_MM / 1.5:
            side = round(TEXTURE_MM * camera.px_per_mm)
            texture = cv2.resize(texture, (side, side), interpolation=cv2.INTER_AREA)
        half_mm, step_mm = TEXTURE_MM / 2, TEXTURE_MM / len(texture)
        to_mm = np.array([[step_mm, 0, -half_mm], [0, step_mm, -half_mm], [0, 0, 1]])
        to_frame = camera.homography @ Pose(angle=self.angle).matrix @ to_mm
        picture = cv2.warpPerspective(texture, to_frame, camera.size, borderMode=cv2.BORDER_REFLECT)
        if self.edge:
            reach = camera.view_mm[0]
            floor = camera.to_pixels(self.edge.apply(np.add(box(2 * reach, reach), (0, reach / 2))))
            cv2.fillPoly(picture, [floor.astype(np.int32)], _FLOOR, cv2.LINE_AA)
        return picture


@lru_cache(maxsize=1)
def _texture(surface: Surface, dark: Colour, pale: Colour, seed: int) -> Array:
    palette = np.linspace(dark, pale, 256).astype(np.uint8)[:, None]
    picture = cv2.applyColorMap(_tones(surface, seed), palette)
    if surface in PATTERNS:
        PATTERNS[surface](picture, _PX_PER_MM, Random(seed))
    return picture


def _tones(surface: Surface, seed: int) -> Array:
    """The texture in grey, from 0 for the dark colour to 255 for the pale one."""
    rng = np.random.default_rng(seed)

    def bumps(across_mm: float, down_mm: float) -> Array:
        cell_px = (across_mm * _PX_PER_MM, down_mm * _PX_PER_MM)
        return smooth_noise(int(rng.integers(2**31)), (_SIDE_PX, _SIDE_PX), cell_px)

    y = np.arange(_SIDE_PX, dtype=np.float32)[:, None] / _PX_PER_MM
    if surface in ("wood", "planks"):
        rings = (y + 6 * bumps(260, 40) + 0.8 * bumps(50, 6)) / rng.uniform(4, 11)
        late_wood = (rings - np.floor(rings)) ** 2
        tone = 0.68 - 0.3 * late_wood + 0.1 * bumps(200, 18) + 0.1 * bumps(9, 0.7)
        if surface == "planks":
            plank, across = np.divmod(y, rng.uniform(70, 130))
            tone += rng.normal(0, 0.12, 12).astype(np.float32)[plank.astype(int)] - (across < 1.2)
    elif surface in ("gingham", "stripes"):
        pitch = rng.uniform(12, 45)

        def bands(along: Array) -> Array:
            wave = np.sin((along + 1.5 * bumps(90, 90)) * (2 * np.pi / pitch))
            return np.asarray(np.clip(0.5 + wave * pitch / 6, 0, 1))

        dyed = (bands(y) + bands(y.T)) / 2 if surface == "gingham" else bands(y)
        tone = 0.94 - 0.88 * dyed + 0.03 * bumps(0.8, 0.8)
    elif surface == "stone":
        tone = 0.55 + 0.14 * bumps(40, 40) + 0.1 * bumps(7, 7) + 0.14 * bumps(1.3, 1.3)
    elif surface in ("speckle", "carpet"):
        grain_mm = rng.uniform(1, 4)
        grains = bumps(grain_mm, grain_mm) + 0.3 * bumps(30, 30)
        tone = 0.75 + 0.7 * grains if surface == "speckle" else 0.5 + 0.22 * grains
    elif surface == "marble":
        veins = np.abs(bumps(160, 70) + 0.25 * bumps(25, 25) + 0.06 * bumps(5, 5))
        tone = 0.85 + 0.06 * bumps(50, 50) - 0.6 * np.exp(-veins / rng.uniform(0.03, 0.15))
    elif surface == "tiles":
        pitch, grout_mm = rng.uniform(25, 60), rng.uniform(1, 4)
        grout = (y % pitch < grout_mm) | (y.T % pitch < grout_mm)
        tone = 0.9 + 0.04 * bumps(pitch, pitch) - 0.8 * grout
    else:
        tone = 0.5 + 0.1 * bumps(70, 70) + (0.15 if surface == "felt" else 0.06) * bumps(0.8, 0.8)
    return np.asarray(np.clip(tone * 255, 0, 255), np.uint8)
