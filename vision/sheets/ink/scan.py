"""One sheet as a scanner would see it: flat, upright, and with the room's light divided out."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from vision.geometry import transform
from vision.images import enlarged, halved, inpaint_push_pull
from vision.masks import grown, opened
from vision.sheets.ink.segmentation import Segmentation
from vision.sheets.paper.found import Paper
from vision.sheets.paper.margin import table_among
from vision.types import Colours, Homography, Mask, Picture

SIZE_PX, _LARGEST_SIZE_PX = 256, 512  # the root of a scan's area; a ballpoint's line needs 256
_WHOLE_VIEW_PX = 760  # the size of the scan of a sheet as wide as the picture, were there no limit
_RIM_PX = 3  # the outline is not trusted more closely than this
_SLIVER_PX = 8  # colour that reaches no farther in than this may be the table
_MAY_BE_INK, _MAY_BE_BARE, _IS_A_THING = 0.25, 0.12, 0.5  # probabilities of the segmentation
_DARKEST_WHITE = 4  # of 255: keeps the division finite
_SPECK_PX = 60  # area
_MOST_BLOBS = 60


@dataclass(frozen=True)
class Scan:
    """Colours are float32 BGR, height x width x 3; masks are height x width."""

    to_picture: Homography
    absorbed: Colours  # the share of the light that is missing: 0 for bare paper, 1 for black
    white: Colours  # at half size, 0 to 255: the bare paper, carried on under the ink
    classes: Segmentation  # at half size
    on_paper: Mask  # uint8: where this sheet's own paper is in view
    inked: Mask  # uint8: where it may bear a stamp's ink
    fits_pad: bool  # see `Paper`

    @classmethod
    def of(cls, picture: Picture, paper: Paper, largest_px: int = _LARGEST_SIZE_PX) -> Self:
        """A large sheet may bear small shapes, so it is scanned more finely."""
        flat, to_picture = _rectify(picture, paper, largest_px)
        in_view = _in_view(picture, paper, flat, to_picture)
        classes = Segmentation.of(flat, in_view)
        # What may be ink is left in, for the judge to look at.
        is_no_ink = cv2.blur(classes.thing - 3 * classes.pressed, (5, 5)) > 0
        is_thing = (classes.thing > _IS_A_THING) & is_no_ink
        things = grown(opened(is_thing, 1, square=True), 1).view(np.uint8)
        on_paper, ink = in_view & (1 - enlarged(things, flat)), classes.pressed + classes.trail
        inked = (enlarged(ink, flat) > _MAY_BE_INK) & on_paper
        on_paper &= ~grown(table_among(inked, flat, picture, to_picture), 2)

        marked = grown(np.maximum(ink, classes.pen) > _MAY_BE_BARE, 1, square=True)
        bare = on_paper[::2, ::2] & on_paper[1::2, 1::2] & ~marked
        white = inpaint_push_pull(halved(flat).astype(np.float32), bare, blur_px=0.8)
        white = np.maximum(white, _DARKEST_WHITE)
        absorbed = 1 - cv2.divide(flat, enlarged(white, flat), dtype=cv2.CV_32F)
        return cls(to_picture, absorbed, white, classes, on_paper, inked & on_paper, paper.fits_pad)

    @property
    def size(self) -> float:
        """The root of the area, in pixels: the unit of a kit's lengths."""
        return math.sqrt(self.inked.size)

    @cached_property
    def boldest(self) -> float:
        """How much of one colour of light the sheet's firm ink absorbs, from 0.1 to 1."""
        some = self.absorbed[::4, ::4][self.inked[::4, ::4] > 0].max(axis=1)
        return max(0.1, float(np.sort(some)[len(some) * 4 // 5])) if some.size else 0.1

    def blobs(self) -> list[Mask]:
        """A uint8 mask for each group of ink that can be explained on its own, largest first."""
        _, labels = cv2.connectedComponents(grown(self.inked, 1, square=True))
        areas = np.bincount(labels[self.inked > 0])
        inner = np.s_[_SLIVER_PX:-_SLIVER_PX, _SLIVER_PX:-_SLIVER_PX]
        inner_areas = np.bincount(labels[inner][self.inked[inner] > 0], minlength=len(areas))
        largest = [label for label in np.argsort(-areas) if inner_areas[label] >= _SPECK_PX]
        return [(labels == label).view(np.uint8) & self.inked for label in largest[:_MOST_BLOBS]]


def _rectify(picture: Picture, paper: Paper, largest_px: int) -> tuple[Picture, Homography]:
    """The sheet seen from straight above, with an even width and height, and the way back."""
    corners = paper.corners.astype(np.float32)
    seen_size = math.sqrt(cv2.contourArea(corners))
    size = np.clip(_WHOLE_VIEW_PX * seen_size / max(picture.shape[:2]), SIZE_PX, largest_px)
    width, height = (2 * round(size * paper.aspect**power / 2) for power in (0.5, -0.5))

    def homography(zoom: int) -> Homography:
        box = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (zoom * width, zoom * height) - 0.5
        return cv2.getPerspectiveTransform(box.astype(np.float32), corners)

    zoom = 2 if seen_size > 1.3 * size else 1  # a warp alone would skip pixels and keep the noise
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    flat = cv2.warpPerspective(
        picture, homography(zoom), (zoom * width, zoom * height), None, flags, cv2.BORDER_REPLICATE
    )
    return cv2.resize(flat, (width, height), interpolation=cv2.INTER_AREA), homography(1)


def _in_view(picture: Picture, paper: Paper, flat: Picture, to_picture: Homography) -> Mask:
    """The part of the scan that is inside the picture, clear of the rim and under nothing known."""
    seen: Mask = np.zeros(flat.shape[:2], np.uint8)
    seen[_RIM_PX:-_RIM_PX, _RIM_PX:-_RIM_PX] = 1
    if not paper.whole:
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        frame = np.ones(picture.shape[:2], np.uint8)
        seen &= cv2.warpPerspective(frame, to_picture, flat.shape[1::-1], None, flags)
    for polygon in paper.hidden:
        hidden = np.rint(transform(np.linalg.inv(to_picture), polygon)).astype(np.int32)
        cv2.fillPoly(seen, [hidden], [0])
        cv2.polylines(seen, [hidden], True, [0], 2 * _RIM_PX)
    return seen
