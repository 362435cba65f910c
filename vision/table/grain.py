"""Where the table's grain still shows. Light dims or tints the grain; only a thing hides it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.images import median
from vision.table.colour import log_picture
from vision.types import Mask, Picture, Plane

STRONGEST_GRAIN = 0.04  # bolder edges are cut down to this, so that one cannot outvote the grain
WINDOW_PX = 7  # at half size
# Correlations. `at_best` is what two pictures of the same grain reach, given the noise.
FAINT_GRAIN, CLEAR_GRAIN = 0.3, 0.55  # the least `at_best` to say that it shows, or is hidden
SHOWS, HIDDEN = 0.55, 0.3  # shares of `at_best`


@dataclass(frozen=True)
class Detail:
    """A picture's fine detail, at every other pixel."""

    contrast: Plane  # a band-pass of the log brightness
    noisiness: Plane  # the variance that noise gives it, up to a constant: large in the dark

    @classmethod
    def of(cls, picture: Picture) -> "Detail":
        brightness = log_picture(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
        fine, broad = (cv2.blur(brightness, (side, side))[::2, ::2] for side in (2, 6))
        return cls(np.clip(fine - broad, -STRONGEST_GRAIN, STRONGEST_GRAIN), cv2.exp(-2 * broad))


@dataclass(frozen=True)
class Grain:
    """A picture's grain against a reference's. Masks are bool, at half the picture's size.

    On a blank table the grain neither `shows` nor is `hidden`.
    """

    picture: Picture
    reference: Detail
    comparable: Mask

    @cached_property
    def shows(self) -> Mask:
        correlation, at_best = self._correlations
        matches = correlation > np.maximum(SHOWS * at_best, FAINT_GRAIN)
        return np.asarray(matches & (at_best > FAINT_GRAIN) & self.comparable)

    @cached_property
    def hidden(self) -> Mask:
        correlation, at_best = self._correlations
        differs = correlation < HIDDEN * at_best
        return np.asarray(differs & (at_best > CLEAR_GRAIN) & self.comparable)

    @cached_property
    def _correlations(self) -> tuple[Plane, Plane]:
        """The normalised cross-correlation round each pixel, and the most that noise allows."""
        seen, reference = Detail.of(self.picture), self.reference
        own, expected = _local_mean(seen.contrast**2), _local_mean(reference.contrast**2)
        shared = _local_mean(seen.contrast * reference.contrast)
        # Most of the picture is unchanged, so the usual difference between the two is their noise.
        noisiness = _local_mean(seen.noisiness + reference.noisiness)
        differences = (own + expected - 2 * shared) / noisiness
        noise = median(differences[::5, ::5].ravel()) * noisiness / 2
        return shared / np.sqrt(np.abs(own * expected) + 1e-12), 1 - noise / (expected + 1e-9)


def _local_mean(plane: Plane) -> Plane:
    return cv2.blur(plane, (WINDOW_PX, WINDOW_PX))
