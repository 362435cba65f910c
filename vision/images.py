"""Resizing, filtering and inpainting of images: pictures, float colours and planes alike."""

import cv2
import numpy as np

from vision.types import Array, Colours, Image, Mask, Plane

_BAND_PIXELS = 16_000  # a few such bands of colours fit in the processor's cache
_COARSE_WEIGHT = 0.03  # of the half-size copy, so that it counts only where little is known


def bands(image: Image) -> list[slice]:
    """Runs of rows. Working on one at a time needs no scratch image of the whole size."""
    rows = max(1, _BAND_PIXELS // max(1, image.shape[1]))
    return [slice(top, top + rows) for top in range(0, len(image), rows)]


def halved(image: Image) -> Image:
    """At half the width and height, rounded up."""
    size = ((image.shape[1] + 1) // 2, (image.shape[0] + 1) // 2)
    if image.dtype == np.float32 and image.shape[:2] == (2 * size[1], 2 * size[0]):
        # The same means, in a third of the time that OpenCV takes over three channels of floats.
        rows = cv2.addWeighted(image[::2], 0.5, image[1::2], 0.5, 0)
        return cv2.resize(rows, size, interpolation=cv2.INTER_LINEAR)
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def enlarged(image: Image, like: Image) -> Image:
    """At the width and height of `like`."""
    return cv2.resize(image, like.shape[1::-1], interpolation=cv2.INTER_LINEAR)


def strongest_channel(image: Image) -> Plane:
    """`image.max(axis=2)` for three channels, and several times quicker."""
    return np.asarray(np.maximum(np.maximum(image[..., 0], image[..., 1]), image[..., 2]))


def capped(image: Plane, most: float) -> Plane:
    """`np.minimum(image, most)` in place, and several times quicker."""
    return cv2.threshold(image, most, most, cv2.THRESH_TRUNC, image)[1]


def inpaint_push_pull(image: Colours, known: Mask, blur_px: float = 1.0) -> Colours:
    """A smooth image that follows the known pixels and fills in the others.

    This is the push-pull algorithm of Gortler et al., "The Lumigraph" (1996).
    """
    opaque = cv2.cvtColor(image, cv2.COLOR_BGR2BGRA)  # the fourth channel is the weight
    weighted = cv2.bitwise_and(opaque, opaque, mask=known.view(np.uint8))
    return cv2.cvtColor(_push_pull(weighted, blur_px), cv2.COLOR_BGRA2BGR)


def _push_pull(weighted: Image, blur_px: float) -> Image:
    blurred: Image = cv2.GaussianBlur(weighted, (0, 0), blur_px)
    if min(weighted.shape[:2]) > 2:
        blurred += _COARSE_WEIGHT * enlarged(_push_pull(halved(blurred), 1.0), blurred)
    return cv2.divide(blurred, cv2.merge([blurred[..., 3] + np.float32(1e-12)] * 4))


def median(values: Array) -> Array:
    """Along the first axis, in a third of the time that numpy's takes on short lists."""
    middle = len(values) // 2
    return np.asarray(np.partition(values, middle, axis=0)[middle])


def wide_median(colours: Colours, window_px: int) -> Colours:
    """A median filter. Colours are rounded to a hundredth: OpenCV filters only bytes so widely."""
    middle = median(colours[::4, ::4].reshape(-1, 3))
    levels = np.clip((colours - middle) * 100 + 128.5, 0, 255).astype(np.uint8)
    reach = window_px // 2
    levels = cv2.copyMakeBorder(levels, reach, reach, reach, reach, cv2.BORDER_REFLECT)
    filtered = cv2.medianBlur(levels, 2 * reach + 1)[reach:-reach, reach:-reach]
    return np.asarray((filtered.astype(np.float32) - 128) / 100 + middle, np.float32)
