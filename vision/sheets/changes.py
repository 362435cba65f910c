"""Where the table differs from the last frame that was read: most often, just one sheet."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.sheets.masks import closed, filled, grown, opened
from vision.table.stillness import Glimpse
from vision.types import Array, Picture

_SHRINK = 2  # lengths and areas below are in pixels of the thumbnail shrunk by this
_STRIPE_PX = 5  # half the breadth of a white stripe, which a sheet hides without changing it
_SHADOW_PX = 3  # round a sheet with curled corners
_LEAST_CHANGE_PX = 40  # less than a fingertip


def glimpse_of(small: Picture) -> Glimpse:
    return Glimpse(small, small.shape[1] // _SHRINK)


class Changes:
    def __init__(self, now: Glimpse, before: Glimpse) -> None:
        self._mask = (now.changed(before) > 0).view(np.uint8)

    def boxes(self) -> list[Array]:
        """A quad round each patch that changed, in pixels of the thumbnail."""
        patches = closed(opened(self._mask, 1), _STRIPE_PX)
        outlines, _ = cv2.findContours(patches, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        return [cv2.boxPoints(cv2.minAreaRect(_SHRINK * outline)) for outline in outlines]

    def lie_within(self, quads: Sequence[Array]) -> bool:
        inside = np.zeros_like(self._mask)
        for quad in quads:
            inside |= filled(quad / _SHRINK, inside.shape)
        return bool(np.count_nonzero(self._mask > grown(inside, _SHADOW_PX)) < _LEAST_CHANGE_PX)
