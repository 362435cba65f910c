"""A pinhole camera over the table: where millimetres fall in its frame, and its flaws."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from companion.simulator.scenes.geometry import ORIGIN, Array, Point, Points, Pose, transform
from companion.simulator.scenes.sensor import ToneCurve


@dataclass(frozen=True)
class CameraModel:
    size: tuple[int, int] = (1640, 1232)  # width, height: Camera Module 2, binned
    height_mm: float = 400
    field_of_view: float = 62.2  # degrees across the width: the same module's
    aim: Pose = ORIGIN  # the spot at the frame's centre, and the camera's roll
    tilt: Point = (0, 0)  # degrees about the frame's x and y axes
    blur_px: float = 0.6  # the Gaussian's sigma
    noise: float = 2  # standard deviation in grey levels
    vignette: float = 0.15  # the share of light lost in the corners
    jpeg_quality: int = 88
    sharpening: float = 0  # the gain of a phone's unsharp mask
    infrared: float = 0  # the share of the signal that is infrared, with no filter against it
    saturation: float = 1  # 0 for a grey picture
    tone_curve: ToneCurve = "power"
    tremble_px: Point = (0, 1)  # how far rows sway as the stand shakes, and the rows in one sway

    @property
    def view_mm(self) -> Point:
        """Width and height of what the camera would see without tilt."""
        width = 2 * self.height_mm * math.tan(math.radians(self.field_of_view / 2))
        return width, width * self.size[1] / self.size[0]

    @property
    def px_per_mm(self) -> float:
        return self.size[0] / self.view_mm[0]

    @cached_property
    def homography(self) -> Array:
        """From the table's millimetres to pixels."""
        focal_px = self.px_per_mm * self.height_mm
        centre_x, centre_y = (self.size[0] - 1) / 2, (self.size[1] - 1) / 2
        lens = np.array([[focal_px, 0, centre_x], [0, focal_px, centre_y], [0, 0, 1]])
        table = cv2.Rodrigues(np.radians([*self.tilt, 0.0]))[0]
        table[:, 2] = (0, 0, self.height_mm)
        return np.asarray(lens @ table @ np.linalg.inv(self.aim.matrix))

    def to_pixels(self, points_mm: Points) -> Array:
        return transform(self.homography, points_mm)

    def to_mm(self, points_px: Points) -> Array:
        return transform(np.linalg.inv(self.homography), points_px)

    def sees(self, points_mm: Points, margin_px: float = 0) -> bool:
        """Whether all the points are in the frame."""
        pixels = self.to_pixels(points_mm)
        return bool((pixels >= margin_px).all() and (pixels + margin_px <= self.size).all())

    def covering(self, width_mm: float) -> "CameraModel":
        """The same camera, raised or lowered to see that width."""
        return replace(self, height_mm=self.height_mm * width_mm / self.view_mm[0])

    def shrunk(self, width_px: int) -> "CameraModel":
        """The same view in fewer pixels, which average some blur and noise away."""
        scale = width_px / self.size[0]
        size = (width_px, round(self.size[1] * scale))
        tremble_px = (self.tremble_px[0] * scale, self.tremble_px[1] * scale)
        smaller = replace(self, size=size, blur_px=self.blur_px * scale, noise=self.noise * scale)
        return replace(smaller, tremble_px=tremble_px)

    def jpeg(self, frame: Array) -> bytes:
        return cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, self.jpeg_quality])[
            1
        ].tobytes()
