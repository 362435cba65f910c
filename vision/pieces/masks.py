"""Small operations on masks and pictures that several steps share."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from vision.types import Array

Box = tuple[slice, slice]  # rows, columns
_BAND_PIXELS = 16_000  # a few such bands of colours fit in the processor's cache


@dataclass(frozen=True)
class Blob:
    box: Box
    mask: Array  # within the box

    @cached_property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))

    @cached_property
    def centre(self) -> Array:
        """x and y in the whole picture."""
        corner = np.array([self.box[1].start, self.box[0].start])
        return np.asarray(corner + np.argwhere(self.mask).mean(axis=0)[::-1])


def area_of(mask: Array) -> int:
    return int(np.count_nonzero(mask))


def bands(image: Array) -> list[slice]:
    """Runs of rows. Working on one at a time needs no scratch image of the whole size."""
    rows = max(1, _BAND_PIXELS // max(1, image.shape[1]))
    return [slice(top, top + rows) for top in range(0, len(image), rows)]


def blobs(mask: Array, least_area: float = 1) -> list[Blob]:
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
            found.append(Blob(box, inside.view(bool) & mask[box]))
    return sorted((blob for blob in found if blob.area >= least_area), key=lambda b: -b.area)


def largest_part(mask: Array) -> Array:
    """The largest connected part alone, without its islands."""
    count, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
    if count < 2:
        return mask
    return np.asarray(labels == 1 + np.argmax(np.bincount(labels.ravel())[1:]))


def grown(mask: Array, radius: int) -> Array:
    return cv2.dilate(mask.view(np.uint8), _disc(radius)).view(bool)


def shrunk(mask: Array, radius: int) -> Array:
    return cv2.erode(mask.view(np.uint8), _disc(radius)).view(bool)


def closed(mask: Array, radius: int) -> Array:
    """With gaps narrower than twice the radius filled."""
    return shrunk(grown(mask, radius), radius)


def opened(mask: Array, radius: int) -> Array:
    """Without the parts that are thinner than twice the radius."""
    return grown(shrunk(mask, radius), radius)


@cache
def _disc(radius: int) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))


def halved(image: Array) -> Array:
    size = ((image.shape[1] + 1) // 2, (image.shape[0] + 1) // 2)
    if image.dtype == np.float32 and image.shape[:2] == (2 * size[1], 2 * size[0]):
        # The same means, in a third of the time that OpenCV takes over three channels of floats.
        rows = cv2.addWeighted(image[::2], 0.5, image[1::2], 0.5, 0)
        return cv2.resize(rows, size, interpolation=cv2.INTER_LINEAR)
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def capped(image: Array, most: float) -> Array:
    """In place, and several times quicker than numpy's `minimum`."""
    return cv2.threshold(image, most, most, cv2.THRESH_TRUNC, image)[1]


def enlarged(image: Array, like: Array) -> Array:
    return cv2.resize(image, like.shape[1::-1], interpolation=cv2.INTER_LINEAR)


def filled_in(image: Array, known: Array, blur_px: float = 1.0) -> Array:
    """A smooth three-channel image that follows the known pixels and bridges the others."""
    opaque = cv2.cvtColor(image, cv2.COLOR_BGR2BGRA)  # the fourth channel is the weight
    weighted = cv2.bitwise_and(opaque, opaque, mask=known.view(np.uint8))
    return cv2.cvtColor(_bridged(weighted, blur_px), cv2.COLOR_BGRA2BGR)


def _bridged(weighted: Array, blur_px: float) -> Array:
    """Where few pixels are known, a copy of half the size supplies the value."""
    blurred: Array = cv2.GaussianBlur(weighted, (0, 0), blur_px)
    if min(weighted.shape[:2]) > 2:
        blurred += 0.03 * enlarged(_bridged(halved(blurred), 1.0), blurred)
    return cv2.divide(blurred, cv2.merge([blurred[..., 3] + np.float32(1e-12)] * 4))


def median(values: Array) -> Array:
    """Along the first axis, in a third of the time that numpy's takes on short lists."""
    middle = len(values) // 2
    return np.asarray(np.partition(values, middle, axis=0)[middle])


def wide_median(colours: Array, window_px: int) -> Array:
    """OpenCV filters wide windows only in bytes, so colours are rounded to a hundredth."""
    middle = median(colours[::4, ::4].reshape(-1, 3))
    levels = np.clip((colours - middle) * 100 + 128.5, 0, 255).astype(np.uint8)
    reach = window_px // 2
    levels = cv2.copyMakeBorder(levels, reach, reach, reach, reach, cv2.BORDER_REFLECT)
    filtered = cv2.medianBlur(levels, 2 * reach + 1)[reach:-reach, reach:-reach]
    return np.asarray((filtered.astype(np.float32) - 128) / 100 + middle, np.float32)
