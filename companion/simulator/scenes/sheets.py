"""A sheet of the pad and all that is on it, in millimetres from the sheet's centre."""

from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from companion.simulator.scenes.canvas import Sprite
from companion.simulator.scenes.geometry import ORIGIN, Array, Pose
from companion.simulator.scenes.inking import Mark, Pressing, draw_sheet
from companion.simulator.scenes.kit import StampKit


@dataclass(frozen=True)
class PaperSheet:
    kit: StampKit
    pose: Pose = ORIGIN
    impressions: tuple[Pressing, ...] = ()
    marks: tuple[Mark, ...] = ()
    creases: tuple[Pose, ...] = ()  # each runs along its pose's x axis
    height_mm: float = 0.6  # paper never lies quite flat
    curl_mm: float = 0  # how far its first corner has risen and rolled inwards
    subject: str = "random"
    glyph: str | None = "?"  # the character that it shows: "?" if nobody has checked

    @property
    def corners(self) -> Array:
        """On the table, clockwise."""
        return self.pose.apply(self.kit.paper.outline)

    def stamped(self, *impressions: Pressing) -> "PaperSheet":
        return replace(self, impressions=self.impressions + impressions)

    def sprite(self) -> Sprite:
        flat = draw_sheet(self.kit, self.impressions, self.marks, self.creases)
        return _curled(flat, self.curl_mm) if self.curl_mm else flat


@lru_cache(maxsize=8)
def _curled(flat: Sprite, curl_mm: float) -> Sprite:
    """The sides bow inwards, most of all near the first corner, which turns from the light."""
    height, width = flat.alpha.shape
    x, y = np.meshgrid(*(np.arange(n, dtype=np.float32) for n in (width, height)))
    lift = np.maximum(1 - x / width - y / height, 0) ** 2
    bow = 0.3 * (2 * x / width - 1) ** 2
    curl_px = curl_mm * flat.px_per_mm
    source = (x - curl_px * lift, y - curl_px * (lift + bow * (1 - 2 * y / height)))
    picture, alpha = (cv2.remap(a, *source, cv2.INTER_LINEAR) for a in (flat.picture, flat.alpha))
    shaded = picture * (1 - 0.04 * curl_mm * lift[..., None])
    return Sprite(shaded.astype(np.uint8), alpha, flat.px_per_mm)
