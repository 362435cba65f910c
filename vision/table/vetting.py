"""Spares the full check for darkness, blur and glare where a picture is like one that passed."""

import cv2
import numpy as np

from vision.table.problems import Problem
from vision.table.quality import picture_problem
from vision.types import Array, Picture

CRISP_STEP = 24  # of 255, between neighbouring pixels: well above noise
BLOWN = 250
ALIKE = 0.8  # the least ratio between a measure of the two pictures, either way round


class Vetting:
    def __init__(self) -> None:
        self._passed: Array | None = None

    def problem(self, picture: Picture, small: Picture) -> Problem | None:
        """`small` is the same picture at the working size."""
        measures, passed = _measures(small), self._passed
        if passed is not None and (np.minimum(measures / passed, passed / measures) > ALIKE).all():
            return None
        problem = picture_problem(picture)
        if problem is None:
            self._passed = measures
        return problem


def _measures(small: Picture) -> Array:
    """Brightness, crisp edges across and down, and burnt-out pixels. None is ever zero."""
    grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
    across = np.count_nonzero(cv2.absdiff(grey[:, 1:], grey[:, :-1]) > CRISP_STEP)
    down = np.count_nonzero(cv2.absdiff(grey[1:], grey[:-1]) > CRISP_STEP)
    blown = np.count_nonzero(grey > BLOWN) + grey.size / 100
    return np.asarray(np.array([cv2.mean(grey)[0], across, down, blown]) + 1)
