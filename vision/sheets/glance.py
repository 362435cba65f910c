"""Compares a sheet with itself a moment ago: is its ink the same, or has a thing been put on it?

Part of a thing can pass for an impression or a pen's line: a stamp's emblem, or a pencil's point.
But that part was not there a moment ago, and is joined to a part that is plainly no paper.
"""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.images import strongest_channel
from vision.masks import area_of, blobs, closed, shrunk
from vision.sheets.ink.scan import Scan
from vision.types import Colours, Homography, Mask

_NEW_INK = 0.12  # absorbance: the faintest second impression on bare paper is twice this
_NEW_INK_PX, _HIDDEN_PX = 25, 20  # areas
_RIM_PX = 3
_SLACK = np.ones((3, 3), np.uint8)  # allows for a pixel's error in either outline


@dataclass(frozen=True)
class Glance:
    """A scan at half its size."""

    to_picture: Homography
    ink: Colours  # absorbances, which are the same under a shadow
    on_paper: Mask  # uint8

    @classmethod
    def of(cls, scan: Scan) -> Self:
        ink = cv2.pyrDown(scan.absorbed * scan.on_paper[..., None])
        return cls(scan.to_picture @ np.diag([2, 2, 1]), ink, scan.on_paper[::2, ::2].copy())

    def has_ink_of(self, earlier: "Glance", quarter_turns: int) -> bool:
        ink = cv2.resize(np.rot90(self.ink, quarter_turns), earlier.ink.shape[1::-1])
        return area_of(_differences(ink, earlier.ink)) < _NEW_INK_PX

    def has_only_gained_things(self, earlier: "Glance") -> bool:
        """Whether something has changed, and each change hides some of the paper."""
        warp, size = np.linalg.solve(earlier.to_picture, self.to_picture), earlier.ink.shape[1::-1]
        inside = shrunk(np.pad(np.ones_like(self.on_paper[2:, 2:]), 1), _RIM_PX, square=True)
        ink, on_paper, inside = (
            cv2.warpPerspective(each, warp, size) for each in (self.ink, self.on_paper, inside)
        )
        in_both = (inside & earlier.on_paper) > 0
        hidden = in_both & (on_paper == 0)
        changes = blobs(closed(hidden | (in_both & _differences(ink, earlier.ink)), 1), _NEW_INK_PX)
        return min((area_of(c.mask & hidden[c.box]) for c in changes), default=0) > _HIDDEN_PX


def _differences(ink: Colours, earlier: Colours) -> Mask:
    added, lost = ink - cv2.dilate(earlier, _SLACK), earlier - cv2.dilate(ink, _SLACK)
    return np.asarray(strongest_channel(np.maximum(added, lost)) > _NEW_INK)
