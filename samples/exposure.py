"""A Pi's automatic exposure, by the targets in libcamera's tuning files."""

import cv2
import numpy as np

from firmware.camera.base import Picture

GAMMA = 2.2  # a pixel's level is about light ** (1 / gamma)
# It brings the mean to this share of full scale, then raises it until the brightest 2% reach a
# floor. Nothing lowers it for highlights that burn out.
MEAN_TARGET = 0.16
HIGHLIGHT_FLOOR, LOW_HIGHLIGHT_FLOOR = 0.5, 0.2  # the latter for a version 3 before the Pi 5


def automatic_factor(picture: Picture, highlight_floor: float = HIGHLIGHT_FLOOR) -> float:
    """By how much it would multiply the light of this BGR picture."""
    light = np.sort((cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).ravel() / 255) ** GAMMA) + 1e-4
    highlights = light[int(0.98 * light.size) :].mean()
    return float(max(MEAN_TARGET / light.mean(), highlight_floor / highlights))


def exposed(picture: Picture, factor: float) -> Picture:
    """The picture with `factor` times the light."""
    return np.asarray(cv2.convertScaleAbs(picture, alpha=factor ** (1 / GAMMA)))
