"""Whether a picture is fit to judge: not dark, not blurred, not washed out by glare."""

import cv2
import numpy as np

from vision.images import halved, strongest_channel
from vision.masks import area_of
from vision.table.problems import Problem
from vision.types import Mask, Picture

# A third of the camera's picture: averages noise away, and keeps a sheet's edge. A wide
# picture shows more table, not smaller sheets, so its short side sets the scale.
_THUMBNAIL_SHORT_PX, _THUMBNAIL_LONG_PX = 411, (548, 730)

_DARKEST_HIGHLIGHT = 34  # of 255. Paper under one dim lamp reaches 60; in an unlit room, 20
_STRONG_EDGE = 0.2  # contrast, as a share of the picture's highlights
_COLOURED_EDGE = 0.22  # change of log colour ratio. A shadow's edge stays under 0.15
_LEAST_SHARPNESS = 0.5  # share of an edge's contrast crossed in two thumbnail pixels
_JPEG_FILL = 128  # of 255, in every channel
_BLOWN = 252  # of 255, in every channel
_WASHED_OUT_SHARE = 0.3  # of the picture
_LEAST_GLARE_SHARE = 0.002  # of the picture: a glint on a glass is smaller


def thumbnail(picture: Picture) -> Picture:
    """The picture at the size that the checks here, and the search for paper, work at."""
    height, width = picture.shape[:2]
    longest = round(_THUMBNAIL_SHORT_PX * max(height, width) / min(height, width))
    scale = int(np.clip(longest, *_THUMBNAIL_LONG_PX)) / max(height, width)
    if scale == 1:
        return picture
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    if 1 / 4 < scale < 0.36:  # after halving, interpolation neither skips pixels nor blurs much
        return cv2.resize(halved(picture), size, interpolation=cv2.INTER_LINEAR)
    # Averaging is several times quicker by a whole factor, so get to twice the size first.
    double = cv2.resize(picture, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(double, size, interpolation=cv2.INTER_AREA)


def picture_problem(picture: Picture) -> Problem | None:
    """Darkness, blur or glare over the picture as a whole. A thumbnail will do."""
    small = thumbnail(picture)
    highlight = float(np.percentile(strongest_channel(small[::4, ::4]), 99.5))
    if highlight < _DARKEST_HIGHLIGHT:
        return Problem.DARK
    if _is_cut_short(small):
        return Problem.UNREADABLE_FILE
    if area_of(glare_mask(small)) > _WASHED_OUT_SHARE * small[..., 0].size:
        return Problem.GLARE
    least_sharpness = _LEAST_SHARPNESS * _THUMBNAIL_LONG_PX[0] / max(small.shape[:2])
    if sharpness(small, highlight) < least_sharpness and _has_objects(small):
        return Problem.BLUR
    return None


def glare_mask(small: Picture) -> Mask:
    """True where a reflection has burnt out a thumbnail.

    Glare fades into its surroundings, whereas paper that is merely overexposed ends at an edge.
    """
    blown = cv2.inRange(small, np.full(3, _BLOWN), np.full(3, 255))
    glare = np.zeros_like(blown)
    patches = cv2.findContours(blown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    for patch in [p for p in patches if cv2.contourArea(p) > _LEAST_GLARE_SHARE * blown.size]:
        inside = cv2.drawContours(np.zeros_like(blown), [patch], 0, [1], cv2.FILLED)
        darkest = small.min(axis=2)
        x, y = patch.reshape(-1, 2).astype(int).T
        fades = np.mean(cv2.erode(darkest, np.ones((7, 7), np.uint8))[y, x] > 0.75 * _BLOWN) > 0.6
        # On paper that is only overexposed, ink still stands out.
        if fades and np.mean(darkest[inside > 0] < 0.55 * _BLOWN) < 0.004:
            glare[inside > 0] = 1
    return glare > 0


def sharpness(small: Picture, highlight: float) -> float:
    """How abrupt the crispest strong edges are, from 0 to 1, in the worst of four directions.

    A shaken camera blurs one direction only.
    """
    detail = cv2.addWeighted(small[..., 0], 0.5, small[..., 1], 0.5, 0)
    square = np.ones((11, 11), np.uint8)
    contrast = cv2.morphologyEx(detail, cv2.MORPH_GRADIENT, square)[1:-1, 1:-1]
    strong = contrast > min(_STRONG_EDGE * highlight, 0.6 * int(contrast.max(initial=0)))
    worst, count = 1.0, area_of(strong)
    crispest = min(40, max(10, count // 300))
    for before, after in (
        (detail[1:-1, :-2], detail[1:-1, 2:]),
        (detail[:-2, 1:-1], detail[2:, 1:-1]),
        (detail[:-2, :-2], detail[2:, 2:]),
        (detail[:-2, 2:], detail[2:, :-2]),
    ):
        shares = cv2.divide(cv2.absdiff(before, after), contrast, scale=100)
        tally = cv2.calcHist([shares], [0], strong.view(np.uint8), [101], [0, 101])
        worst = min(worst, 1 - int(np.searchsorted(np.cumsum(tally[::-1]), crispest)) / 100)
    return worst if count > crispest else 1.0


def _is_cut_short(small: Picture) -> bool:
    """A JPEG that ends early is filled up with pure mid-grey, which hides whatever lay there."""
    foot, head = small[-len(small) // 20 :], small[: len(small) // 20]
    return bool((foot == _JPEG_FILL).all() and (head != _JPEG_FILL).any())


def _has_objects(small: Picture) -> bool:
    """A bare table has no sharp edge even in focus, and its shadows have no colour."""
    if min(small.shape[:2]) < 16:
        return False
    coarse = cv2.pyrDown(cv2.pyrDown(small))
    blue, green, red = cv2.split(np.log(coarse.astype(np.float32) + 16))
    colour = cv2.merge([red - green, green - blue])
    change = cv2.morphologyEx(colour, cv2.MORPH_GRADIENT, np.ones((7, 7), np.uint8))
    return bool(change.max() > _COLOURED_EDGE)
