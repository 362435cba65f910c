"""Takes out sun that falls through blinds or leaves, in more patches than `shadows` can follow.

Every spot has some share of the same sun, so the log ratios of a picture over its reference lie on
one curve, from full shade to full sun. A pixel whose ratio is on that curve is light; any other is
a thing. Lengths are pixels at half the picture's size.
"""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.images import enlarged, halved, inpaint_push_pull
from vision.masks import closed, grown, opened
from vision.table.colour import log_picture, relit
from vision.types import Array, Colours, Image, Mask, Picture

_PATCH_PX = 25  # a stripe or a dapple is narrower
_LEAST_RIPPLE = 0.07  # log brightness, against the mean of such a patch
_LEAST_RIPPLED = 0.25  # of the bare table. An arm with its shadow stirs less
_DARKEST = 10  # added to the sum of three colours, so that noise in black is no ripple
_CURVE_POINTS = 8
_OFF_CURVE = 0.07  # log ratio of two colours: the least that is taken for a thing
_OVER_NOISE = 4.0
_BEYOND_CURVE = 0.12  # log brightness
_BRIGHTNESS_AND_TINTS = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -1, 1], [-1, 0.5, 0.5]], np.float32)


@dataclass(frozen=True)
class Sunlight:
    curve: Array  # n x 3: brightness and two tints, from full shade to full sun
    noise: float  # how far off it the table's own pixels may be
    depth: float  # from full shade to full sun on a pale thing, in log brightness

    @classmethod
    def on(cls, table: Picture, picture: Picture, bare: Mask) -> Self | None:
        """None if there is no such sun. All three arguments are at half size."""
        small, table = halved(picture), halved(table)
        # Not by `log_picture`, which flattens a dark table and the weak colours of a vivid one.
        lit, usual = (each.sum(axis=2, dtype=np.float32) + _DARKEST for each in (small, table))
        light = cv2.medianBlur(np.log(lit / usual), 3)
        ripples = abs(light - cv2.blur(light, (_PATCH_PX // 2,) * 2))
        bare = bare[::2, ::2]
        if not bare.any() or np.mean(ripples[bare] > _LEAST_RIPPLE) < _LEAST_RIPPLED:
            return None
        ratio = cv2.transform(_ratio(small, log_picture(table)), _BRIGHTNESS_AND_TINTS)
        samples = ratio[bare][::3]
        samples = samples[samples[:, 0].argsort()]
        parts = np.array_split(samples, min(len(samples), _CURVE_POINTS))
        curve = np.array([np.median(part, axis=0) for part in parts])
        curve[[0, -1], 0] = samples[[len(samples) // 33, -1 - len(samples) // 33], 0]
        noise = _OVER_NOISE * float(np.median(cls(curve, 0, 0)._off_curve(samples)))
        shade, sun = np.quantile(light[bare][::3], (0.03, 0.97))
        return cls(curve, max(_OFF_CURVE, noise), float(sun - shade))

    def removed_from(self, picture: Picture, table: Picture, expected: Image) -> Picture:
        """`table` is at half size. So is `expected`, its `log_picture` with what lay on it before.

        The light on anything new can only be guessed from the table around it.
        """
        small = halved(picture)
        as_before, as_table = _ratio(small, expected), _ratio(small, log_picture(table))
        has_stayed = self._is_light(as_before)
        ratio = cv2.copyTo(as_before, has_stayed.view(np.uint8), as_table.copy())
        is_new = ~(has_stayed | self._is_light(as_table))
        known = ~grown(closed(opened(is_new, 1, square=True) | is_new, 2), 1)
        light = cv2.copyTo(ratio, known.view(np.uint8), inpaint_push_pull(ratio, known))
        return relit(picture, enlarged(light, picture))

    def _is_light(self, ratio: Colours) -> Mask:
        ratio = cv2.transform(ratio, _BRIGHTNESS_AND_TINTS)
        brightness, (darkest, brightest) = ratio[..., 0], self.curve[[0, -1], 0]
        in_range = (darkest - _BEYOND_CURVE < brightness) & (brightness < brightest + _BEYOND_CURVE)
        return np.asarray(in_range & (self._off_curve(ratio) < self.noise))

    def _off_curve(self, ratios: Array) -> Array:
        brightness, *tints = np.moveaxis(ratios, -1, 0)
        usual = (np.interp(brightness, self.curve[:, 0], each) for each in self.curve.T[1:])
        return np.asarray(np.hypot(*(own - its for own, its in zip(tints, usual, strict=True))))


def _ratio(picture: Picture, log_reference: Image) -> Colours:
    return cv2.medianBlur(log_picture(picture) - log_reference, 3)
