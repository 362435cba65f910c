"""One sheet as a scanner would see it: flat, upright, and with the room's light divided out."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.sheets.colour import chroma, length
from vision.sheets.ink.intrusions import intrusions
from vision.sheets.ink.whiteness import paper_white
from vision.sheets.masks import closed, grown, opened, ruled_lines, transform
from vision.sheets.paper.found import Paper
from vision.types import Array, Picture

_SIZE_PX, _LARGEST_SIZE_PX = 256, 512  # the root of a scan's area; a ballpoint's line needs 256
_RIM_PX = 3  # the outline is not trusted more closely than this
_FAINTEST_INK = 0.055  # chroma, once the light is divided out
_MOST_NOISE = 0.04  # chroma. More than this, over half the sheet, is ink
_SPECK_PX = 40  # area
_MOST_BLOBS = 60


@dataclass(frozen=True)
class Scan:
    to_picture: Array  # homography
    absorbed: Array  # height x width x 3: the share of the light that is missing. Paper is 0
    white: Array  # the bare paper's colour, carried on under the ink, at half size
    on_paper: Array  # masks, 0 or 1
    inked: Array
    frame: Array  # a coloured one, which has been taken out of the rest

    @classmethod
    def of(cls, picture: Picture, paper: Paper) -> Self:
        flat, to_picture = _rectify(picture, paper.corners, paper.aspect)
        on_paper = np.zeros(flat.shape[:2], np.uint8)
        on_paper[_RIM_PX:-_RIM_PX, _RIM_PX:-_RIM_PX] = 1
        if not paper.whole:
            in_view = np.ones(picture.shape[:2], np.uint8)
            flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
            in_view = cv2.warpPerspective(in_view, to_picture, flat.shape[1::-1], None, flags)
            on_paper &= 1 - grown(1 - in_view, 1)
        for quad in paper.hidden:
            hidden = np.rint(transform(np.linalg.inv(to_picture), quad)).astype(np.int32)
            cv2.fillPoly(on_paper, [hidden], [0])
            cv2.polylines(on_paper, [hidden], True, [0], 2 * _RIM_PX)
        white = paper_white(flat, on_paper)
        full_white = cv2.resize(white, flat.shape[1::-1])
        absorbed = 1 - cv2.divide(flat, full_white, dtype=cv2.CV_32F)
        inked = _ink_mask(absorbed, on_paper)
        foreign = intrusions(flat, picture, to_picture, inked)
        on_paper[foreign > 0], inked[foreign > 0] = 0, 0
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


def _rectify(picture: Picture, corners: Array, aspect: float) -> tuple[Picture, Array]:
    seen_size = math.sqrt(cv2.contourArea(corners.astype(np.float32)))
    share_of_view = seen_size / max(picture.shape[:2])
    size = np.clip(share_of_view * 760, _SIZE_PX, _LARGEST_SIZE_PX)
    width, height = (2 * round(size * math.sqrt(ratio) / 2) for ratio in (aspect, 1 / aspect))

    def homography(zoom: int) -> Array:
        box = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (zoom * width, zoom * height) - 0.5
        return cv2.getPerspectiveTransform(box.astype(np.float32), corners.astype(np.float32))

    zoom = 2 if seen_size > 1.3 * size else 1  # a warp alone would skip pixels and keep the noise
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    flat = cv2.warpPerspective(
        picture, homography(zoom), (zoom * width, zoom * height), None, flags, cv2.BORDER_REPLICATE
    )
    return cv2.resize(flat, (width, height), interpolation=cv2.INTER_AREA), homography(1)


def _ink_mask(absorbed: Array, on_paper: Array) -> Array:
    smooth = cv2.blur(absorbed, (3, 3))
    colourfulness = length(chroma(smooth))
    noise = min(_MOST_NOISE, float(np.median(colourfulness[::4, ::4])))
    coloured = (colourfulness > _FAINTEST_INK + 2 * noise).view(np.uint8)
    dark = (smooth[..., 1] > 0.5) & (closed(coloured, 8) > 0)
    mask: Array = (coloured | dark) & on_paper
    return mask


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
    mask: Array = kept[np.asarray(labels, int)].view(np.uint8) & inked
    return mask
