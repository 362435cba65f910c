"""One sheet as a scanner would see it: flat, upright, and with the room's light divided out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.sheets import quads
from vision.sheets.colour import chroma, length, log_colour
from vision.sheets.edges import look_up
from vision.types import Array, Picture

_SIZE_PX, _LARGEST_SIZE_PX = 256, 512  # the root of a scan's area; a ballpoint's line needs 256
_RIM_PX = 3  # the outline is not trusted more closely than this
_SURELY_INK = 0.13  # chroma against the paper's
_FAINTEST_INK = 0.055  # the same, once the light is divided out
_SPECK_PX = 40  # area
_MOST_BLOBS = 60
_MARGIN = 0.2  # where a frame may be printed, as a share of the side


@dataclass(frozen=True)
class Scan:
    to_picture: Array  # homography
    absorbed: Array  # height x width x 3: the share of the light that is missing. Paper is 0
    white: Array  # the bare paper's colour, carried on under the ink, at half size
    on_paper: Array  # masks, 0 or 1
    inked: Array
    frame: Array  # a coloured one, which has been taken out of the rest

    @classmethod
    def of(cls, picture: Picture, corners: Array, aspect: float, cover: Sequence[Array]) -> Self:
        """`aspect` is side 0 over side 1. `cover` are the quads of sheets that lie on top."""
        flat, to_picture = _rectify(picture, corners, aspect)
        on_paper = np.zeros(flat.shape[:2], np.uint8)
        on_paper[_RIM_PX:-_RIM_PX, _RIM_PX:-_RIM_PX] = 1
        for quad in cover:
            hidden = np.rint(transform(np.linalg.inv(to_picture), quad)).astype(np.int32)
            cv2.fillConvexPoly(on_paper, hidden, [0])
            cv2.polylines(on_paper, [hidden], True, [0], 2 * _RIM_PX)
        white = _paper_white(flat, on_paper)
        full_white = cv2.resize(white, flat.shape[1::-1])
        absorbed = 1 - cv2.divide(flat, full_white, dtype=cv2.CV_32F)
        inked = _ink_mask(absorbed, on_paper)
        table = _table_let_in(flat, picture, to_picture, inked)
        on_paper[table > 0], inked[table > 0] = 0, 0
        frame = _coloured_frame(absorbed, inked)
        absorbed[frame > 0] = 0
        return cls(to_picture, absorbed, white, on_paper, _without_scraps(inked - frame), frame)

    @property
    def size(self) -> float:
        return math.sqrt(self.inked.size)

    def blobs(self) -> list[Array]:
        """A mask for each group of ink that can be explained on its own, largest first."""
        count, labels, stats, _ = cv2.connectedComponentsWithStats(grown(self.inked, 2))
        order = np.argsort(-stats[1:count, cv2.CC_STAT_AREA]) + 1
        return [(labels == label).view(np.uint8) & self.inked for label in order[:_MOST_BLOBS]]


def transform(homography: Array, points: Array) -> Array:
    return cv2.perspectiveTransform(points.astype(np.float32)[None], homography).reshape(-1, 2)


def filled(outline: Array, shape: tuple[int, ...]) -> Array:
    """A mask of a convex polygon."""
    return cv2.fillConvexPoly(np.zeros(shape, np.uint8), np.rint(outline).astype(np.int32), [1])


def grown(mask: Array, radius_px: int) -> Array:
    return cv2.dilate(mask, np.ones((2 * radius_px + 1,) * 2, np.uint8))


def opened(mask: Array, radius_px: int) -> Array:
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((2 * radius_px + 1,) * 2, np.uint8))


def _closed(mask: Array, radius_px: int) -> Array:
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((2 * radius_px + 1,) * 2, np.uint8))


def ruled_lines(mask: Array, least_share: float) -> Array:
    """Where thin lines of a mask run along the margins, as a printed frame does."""
    lines = []
    for axis in (1, 0):
        long = (mask.mean(axis=axis) > least_share).astype(np.uint8)
        margin = round(_MARGIN * len(long))
        long[margin:-margin] = 0
        lines.append(grown(long[None], 2)[0] > 0)
    ruled: Array = lines[0][:, None] | lines[1][None]
    return ruled


def _rectify(picture: Picture, corners: Array, aspect: float) -> tuple[Picture, Array]:
    seen_size = math.sqrt(quads.area(corners))
    share_of_view = seen_size / max(picture.shape[:2])
    size = np.clip(share_of_view * 760, _SIZE_PX, _LARGEST_SIZE_PX)
    width, height = (2 * round(size * math.sqrt(ratio) / 2) for ratio in (aspect, 1 / aspect))

    def homography(zoom: int) -> Array:
        box = quads.UNIT_SQUARE * (zoom * width, zoom * height) - 0.5
        return cv2.getPerspectiveTransform(box.astype(np.float32), corners.astype(np.float32))

    zoom = 2 if seen_size > 1.3 * size else 1  # a warp alone would skip pixels and keep the noise
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    flat = cv2.warpPerspective(
        picture, homography(zoom), (zoom * width, zoom * height), None, flags, cv2.BORDER_REPLICATE
    )
    return cv2.resize(flat, (width, height), interpolation=cv2.INTER_AREA), homography(1)


def _paper_white(flat: Picture, on_paper: Array) -> Array:
    """The photo itself wherever it shows bare paper, shadows and all; a smooth guess elsewhere."""
    half = cv2.resize(flat, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    colour = log_colour(half)
    brightness = cv2.transform(colour, np.full((1, 3), 1 / 3, np.float32))
    inside = on_paper[::2, ::2] & on_paper[1::2, 1::2]
    coloured = _off_white(cv2.blur(colour, (3, 3)), cv2.blur(brightness, (3, 3))) & inside
    # Faint ink may have little colour, but unlike a shadow it has sharp edges and a grain.
    dip = cv2.GaussianBlur(brightness, (5, 5), 1.2) - brightness
    grainy = (dip > 0.02 + 5 * np.median(abs(dip[::3, ::3]))).view(np.uint8) & inside
    # Where inks overlap, their colours may cancel and leave only darkness.
    dark = (brightness < np.median(brightness[::3, ::3]) - 0.5) & (_closed(coloured, 6) > 0)
    marked = _closed(coloured | grainy | dark, 2)
    bare = inside & (1 - grown(marked, 1))
    return np.maximum(_fill_in(half.astype(np.float32), bare.astype(np.float32)), 4)


def _off_white(colour: Array, brightness: Array) -> Array:
    """Where the colour is not the paper's, allowing for shade being bluer or warmer than light."""
    tints = chroma(colour)
    some_tints, some_light = tints[::4, ::4].reshape(-1, 2), brightness[::4, ::4].ravel()
    usual, level = np.median(some_tints, axis=0), np.median(some_light)
    paper = length(some_tints - usual) < 1.3 * _SURELY_INK
    light = some_light[paper] - level
    drift = light @ (some_tints[paper] - usual) / (light @ light + 0.004 * len(light) + 1e-6)
    if light.size:
        brightness = np.clip(brightness, level + light.min(), level + light.max())
    expected = usual + (brightness - level)[..., None] * drift
    off = length(tints - expected)
    noise = np.median(off[::4, ::4])
    return (off > min(_SURELY_INK, 0.03 + 2.5 * noise)).view(np.uint8)


def _fill_in(image: Array, known: Array) -> Array:
    """Spreads known pixels into the gaps, through ever smaller copies of the image."""

    def fill(weighted: Array, weight: Array) -> Array:
        if min(weight.shape[:2]) <= 2:
            mean: Array = weighted / np.maximum(weight, 1e-6)
            return mean
        coarse = fill(cv2.pyrDown(weighted), cv2.pyrDown(weight))
        guess = cv2.resize(coarse, weight.shape[1::-1])
        trust = 0.02  # what the coarser guess counts for against known pixels
        blend: Array = (weighted + trust * guess) / (weight + trust)
        return blend

    weight = cv2.merge([known] * 3)
    return fill(cv2.blur(image * weight, (3, 3)), cv2.blur(weight, (3, 3)))


def _ink_mask(absorbed: Array, on_paper: Array) -> Array:
    smooth = cv2.blur(absorbed, (3, 3))
    colourfulness = length(chroma(smooth))
    noise = float(np.median(colourfulness[::4, ::4]))
    coloured = (colourfulness > _FAINTEST_INK + 2 * noise).view(np.uint8)
    dark = (smooth[..., 1] > 0.5) & (_closed(coloured, 8) > 0)
    mask: Array = (coloured | dark) & on_paper
    return mask


def _table_let_in(flat: Picture, picture: Picture, to_picture: Array, inked: Array) -> Array:
    """Colour that runs on across the outline is table, since ink stops at the paper's edge."""
    table = np.zeros_like(inked)
    height, width = inked.shape
    for turn in range(4):
        touching = np.flatnonzero(np.rot90(inked, turn)[_RIM_PX + 2])
        if len(touching) < 8:
            continue
        x, y, out = touching, np.zeros_like(touching), 3 * _RIM_PX
        beyond = [
            (x, y - out),
            (y + width + out, x),
            (width - 1 - x, y + height + out),
            (y - out, height - 1 - x),
        ]
        outside = look_up(picture, transform(to_picture, np.stack(beyond[turn], axis=1))[None])
        strip = np.rot90(flat, turn)[_RIM_PX + 2 : min(height, width) // 4, touching]
        same = abs(log_colour(np.ascontiguousarray(strip)) - log_colour(outside)).max(axis=2) < 0.12
        depths = np.logical_and.accumulate(same).sum(axis=0)
        if np.mean(depths > 0) > 0.4:
            rows = np.arange(_RIM_PX + 2 + len(strip))[:, None]
            np.rot90(table, turn)[: len(rows), touching] = (rows < depths + _RIM_PX + 2) & (
                depths > 0
            )
    return grown(table, 3)


def _coloured_frame(absorbed: Array, inked: Array) -> Array:
    ruled = ruled_lines(inked, least_share=0.6) & (inked > 0)
    frame = np.zeros_like(inked)
    if ruled.any():
        tints = chroma(absorbed[ruled])
        usual = np.median(tints, axis=0)
        frame[ruled] = tints @ usual > 0.6 * length(tints) * length(usual) - 0.03 * length(usual)
        frame &= 1 - opened(inked, 5)
    return frame


def _without_scraps(inked: Array) -> Array:
    """Drops specks, and slivers of table that a curled edge lets into the outline."""
    count, labels = cv2.connectedComponents(grown(inked, 1))
    rim = 2 * _RIM_PX + 1
    inner = (slice(rim, -rim),) * 2
    kept = np.bincount(labels[inner][inked[inner] > 0], minlength=count) >= _SPECK_PX
    mask: Array = kept.take(labels).view(np.uint8) & inked
    return mask
