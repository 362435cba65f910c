"""Cuts sheets and pieces out of a picture, and leaves behind cards, hands and the room."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.types import Array, Outline, Picture

BACKDROP = (226, 240, 247)  # the page's own cream
_MARGIN = 0.06  # around pieces, as a share of their span
_JPEG_QUALITY = 85
_PAPER_PERCENTILE = 85  # of a sheet's pixels: paper, even on one that is mostly ink
_PAPER_WHITE = 250


def jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()


def straighten(picture: Picture, corners: Outline, side_px: int) -> tuple[Picture, Array]:
    """The sheet, whitened and turned as little as may be, and the matrix that leads to it."""
    top_left = min(range(4), key=lambda corner: sum(corners[corner]))
    quad = np.roll(np.array(corners, np.float32), -top_left, axis=0)
    top, right, bottom, left = (math.dist(quad[n], quad[(n + 1) % 4]) for n in range(4))
    scale = side_px / max(top + bottom, left + right)
    width, height = max(1, round((top + bottom) * scale)), max(1, round((left + right) * scale))
    upright = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    matrix = cv2.getPerspectiveTransform(quad, upright)
    sheet = cv2.warpPerspective(picture, matrix, (width, height), flags=cv2.INTER_CUBIC)
    paper = np.percentile(sheet[::8, ::8].reshape(-1, 3), _PAPER_PERCENTILE, axis=0)
    return cv2.transform(sheet, np.diag(_PAPER_WHITE / np.maximum(paper, 1))), matrix


def sheets_in_a_row(picture: Picture, sheets: Sequence[Outline], side_px: int) -> Picture:
    """Each in the middle of a square."""
    row = np.full((side_px, side_px * len(sheets), 3), BACKDROP, np.uint8)
    for place, corners in enumerate(sheets):
        sheet, _ = straighten(picture, corners, side_px)
        height, width = sheet.shape[:2]
        left, top = place * side_px + (side_px - width) // 2, (side_px - height) // 2
        row[top : top + height, left : left + width] = sheet
    return row


def pieces_alone(picture: Picture, pieces: Sequence[Sequence[Outline]], side_px: int) -> Picture:
    """A square that shows these pieces as they lie, on a plain backdrop.

    Each is its outer edge, then its holes.
    """
    matrix = _fitting(np.vstack([rings[0] for rings in pieces]), side_px)
    seen = cv2.warpAffine(picture, matrix, (side_px, side_px), flags=cv2.INTER_CUBIC)
    masks = [_mask(rings, matrix, side_px) for rings in pieces]
    return _over_backdrop(seen, np.maximum.reduce(masks))


def silhouette(rings: Sequence[Outline], side_px: int) -> Picture:
    mask = _mask(rings, _fitting(np.array(rings[0]), side_px), side_px)
    return _over_backdrop(np.full((side_px, side_px, 3), 70, np.uint8), mask)


def _fitting(points: Array, side_px: int) -> Array:
    low, high = points.min(axis=0), points.max(axis=0)
    scale = side_px * (1 - 2 * _MARGIN) / max(1.0, float((high - low).max()))
    x, y = side_px / 2 - scale * (low + high) / 2
    return np.array([[scale, 0, x], [0, scale, y]])


def _mask(rings: Sequence[Outline], matrix: Array, side_px: int) -> Array:
    placed = [
        cv2.transform(np.array([ring], float), matrix).round().astype(np.int32) for ring in rings
    ]
    return cv2.fillPoly(np.zeros((side_px, side_px), np.uint8), placed, (255,), cv2.LINE_AA)


def _over_backdrop(picture: Picture, mask: Array) -> Picture:
    share = mask.astype(np.float32) / 255
    return cv2.blendLinear(picture, np.full_like(picture, BACKDROP), share, 1 - share)
