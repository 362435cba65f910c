"""Operations on masks: arrays of height x width, either bool or uint8 holding 0 and 1.

A function that returns a mask returns the type that it was given.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from vision.types import Mask, Points, Vector

Box = tuple[slice, slice]  # rows, columns


@dataclass(frozen=True)
class Blob:
    """A connected part of a mask."""

    box: Box
    mask: Mask  # bool, the size of the box

    @cached_property
    def area(self) -> int:
        return area_of(self.mask)

    @cached_property
    def centre(self) -> Vector:
        """The centroid's x and y in the whole picture."""
        corner = np.array([self.box[1].start, self.box[0].start])
        return np.asarray(corner + np.argwhere(self.mask).mean(axis=0)[::-1])


def area_of(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


def filled(polygon: Points, shape: tuple[int, ...]) -> Mask:
    """A uint8 mask of that height and width, set inside a polygon."""
    return cv2.fillPoly(np.zeros(shape, np.uint8), [np.rint(polygon).astype(np.int32)], [1])


def grown(mask: Mask, radius_px: int, *, square: bool = False) -> Mask:
    """Dilation by a disc, or by a square, which is much quicker when the radius is large."""
    return cv2.dilate(mask.view(np.uint8), _kernel(radius_px, square)).view(mask.dtype)


def shrunk(mask: Mask, radius_px: int, *, square: bool = False) -> Mask:
    """Erosion. The picture's edge does not erode."""
    return cv2.erode(mask.view(np.uint8), _kernel(radius_px, square)).view(mask.dtype)


def closed(mask: Mask, radius_px: int, *, square: bool = False) -> Mask:
    """With the gaps filled that are narrower than twice the radius."""
    return shrunk(grown(mask, radius_px, square=square), radius_px, square=square)


def opened(mask: Mask, radius_px: int, *, square: bool = False) -> Mask:
    """Without the parts that are thinner than twice the radius."""
    return grown(shrunk(mask, radius_px, square=square), radius_px, square=square)


@cache
def _kernel(radius_px: int, square: bool) -> Mask:
    shape = cv2.MORPH_RECT if square else cv2.MORPH_ELLIPSE
    return cv2.getStructuringElement(shape, (2 * radius_px + 1, 2 * radius_px + 1))


def blobs(mask: Mask, least_area: float = 1) -> list[Blob]:
    """The connected parts of a mask, largest first. A part includes any island in its holes."""
    contours, tree = cv2.findContours(mask.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    found = []
    for index in np.flatnonzero(tree.reshape(-1, 4)[:, 3] < 0).tolist() if contours else ():
        contour = contours[index]
        left, top, width, height = cv2.boundingRect(contour)
        if width * height >= least_area:
            box = np.s_[top : top + height, left : left + width]
            inside = np.zeros((height, width), np.uint8)
            cv2.drawContours(inside, [contour], 0, [1], cv2.FILLED, offset=(-left, -top))
            found.append(Blob(box, inside.view(bool) & mask[box].view(bool)))
    return sorted((blob for blob in found if blob.area >= least_area), key=lambda b: -b.area)


def largest_part(mask: Mask) -> Mask:
    """The largest connected part alone, without its islands."""
    count, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
    if count < 2:
        return mask
    return np.asarray(labels == 1 + np.argmax(np.bincount(labels.ravel())[1:])).view(mask.dtype)
