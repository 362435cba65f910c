"""Fits a rectangle, as a tilted camera sees one, to the outline of a region of paper."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision.types import Array, Points, Quad

_TANGENT_STEPS = 4  # the outline's direction at a point is taken between neighbours this far off
_SLANTS = np.radians(np.arange(-24, 25, 2))  # how far perspective can turn a side
_ON_LINE_PX = 1.5
_STRAY_INK_PX = 40  # area: less may be a checked cloth that the network took for ink
_SEEN_SIDE = 0.25  # the share of a side that must show for its own line to be believed
_LONGEST_PAD = 1.7  # long side over short
_FOCAL_LENGTH = 0.85  # in picture widths: between a phone's and a Pi camera's


@dataclass(frozen=True)
class FittedRectangle:
    corners: Quad
    seen: Array  # for each side, from corner i to the next: the share that the outline follows


def fit_rectangle(
    outline: Points, is_edge: Array, margin_px: float, pad_aspect: float | None, ink: Points
) -> FittedRectangle:
    """`outline` runs clockwise in steps of a pixel. `is_edge` is False where the frame or a thing
    cuts it.

    The rectangle lies `margin_px` outside it. A side that is out of view or covered is put where
    the pad's proportions say it must be, and one that would cut off `ink` is moved beyond it.
    """
    tangents = np.roll(outline, -_TANGENT_STEPS, axis=0) - np.roll(outline, _TANGENT_STEPS, axis=0)
    outward_angles = np.arctan2(-tangents[:, 0], tangents[:, 1])
    # Directions a quarter turn apart agree once they are multiplied by four.
    turn = np.angle(np.exp(4j * outward_angles[is_edge]).sum()) / 4
    lines, lengths, hidden = np.zeros((4, 3)), np.zeros(4), np.zeros(4)
    for side, angle in enumerate(turn + np.pi / 2 * np.arange(-1, 3)):
        facing = np.cos(outward_angles - angle) > np.cos(np.pi / 4)
        lines[side], lengths[side] = _hough_line(outline[facing & is_edge], outline, angle)
        hidden[side] = np.count_nonzero(facing & ~is_edge)

    extents = np.ptp(outline @ lines[:, :2].T, axis=0)
    # A side that is mostly the edge of something else is that thing's all along.
    unseen = lengths < np.maximum(_SEEN_SIDE * np.roll(extents, 1), hidden)
    for side in np.flatnonzero(unseen).tolist():
        opposite = (side + 2) % 4
        normal = lines[side, :2] if unseen[opposite] else -lines[opposite, :2]
        lines[side] = *normal, (outline @ normal).max()
    lines[:, 2] += margin_px
    cuts_ink = (ink @ lines[:, :2].T > lines[:, 2] + _ON_LINE_PX).sum(axis=0) > _STRAY_INK_PX
    for side in np.flatnonzero(cuts_ink).tolist():
        lines[side, 2], lengths[side] = (ink @ lines[side, :2]).max() + margin_px, 0
    if pad_aspect and unseen.sum() == 1:
        side = int(unseen.argmax())
        depth, breadth = lines[side, 2] + lines[side - 2, 2], side_lengths(corners_of(lines))[side]
        depths = (breadth / pad_aspect, breadth * pad_aspect)
        lines[side, 2] += next((d for d in depths if d > depth - 2 * _ON_LINE_PX), depth) - depth
    corners = corners_of(lines)
    return FittedRectangle(
        corners, np.minimum(lengths / np.maximum(side_lengths(corners) - 2 * margin_px, 1), 1)
    )


def corners_of(lines: Array) -> Quad:
    """Each of the 4 x 3 lines is an outward unit normal, and its distance from the origin."""
    pairs = np.stack([np.roll(lines, 1, axis=0), lines], axis=1)
    return np.linalg.solve(pairs[..., :2], pairs[..., 2:])[..., 0].astype(np.float32)


def camera_rays(points: Array, picture_size: tuple[int, int]) -> Array:
    """From points of a picture (... x 2) to their directions from the lens (... x 3)."""
    depth = np.full((*points.shape[:-1], 1), _FOCAL_LENGTH * max(picture_size))
    return np.concatenate([points - np.divide(picture_size, 2), depth], axis=-1)


def true_aspect(corners: Quad, picture_size: tuple[int, int]) -> float:
    """The first side's length over the second's on the table, with perspective undone."""
    rays = camera_rays(corners, picture_size)
    # A rectangle's diagonals bisect each other, which fixes how far off each corner is.
    signed, fourth = rays[:3].T * (1, -1, 1), rays[3:].T.astype(float)
    _, distances = cv2.solve(signed, fourth, flags=cv2.DECOMP_SVD)
    first, second = np.linalg.norm(np.diff(rays[:3] * distances, axis=0), axis=1)
    return float(first / second)


def aspect_error(aspect: float, pad_aspect: float | None) -> float:
    """As a log ratio, whichever way the sheet lies. With no pad known, only a long strip errs."""
    elongation = abs(math.log(aspect))
    if pad_aspect is None:
        return max(0, elongation - math.log(_LONGEST_PAD))
    return abs(elongation - math.log(pad_aspect))


def size_of(corners: Quad) -> float:
    """The square root of the area."""
    return math.sqrt(cv2.contourArea(corners))


def _hough_line(points: Points, outline: Points, angle: float) -> tuple[Array, float]:
    """The line through most of the points that faces about that way, and their length on it.

    What lies on a sheet can only take from its region, so outline beyond a line counts against it.
    """
    normals = np.stack([np.cos(angle + _SLANTS), np.sin(angle + _SLANTS)])
    if len(points) < 2 * _TANGENT_STEPS:
        normal = normals[:, len(_SLANTS) // 2]
        return np.append(normal, (outline @ normal).max()), 0
    furthest = (outline @ normals).max(axis=0)
    insets = ((furthest - points @ normals) / _ON_LINE_PX).astype(int)
    bins = insets.max() + 2
    votes = np.bincount(
        (insets + bins * np.arange(len(_SLANTS))).ravel(), None, bins * len(_SLANTS)
    )
    votes = votes.reshape(-1, bins)
    beyond = votes.cumsum(axis=1) - votes
    merits = votes[:, :-1] + votes[:, 1:] - 0.3 * beyond[:, :-1]
    slant, inset = np.unravel_index(merits.argmax(), merits.shape)
    normal, offset = normals[:, slant], furthest[slant] - (inset + 1) * _ON_LINE_PX
    on_line = points[np.abs(points @ normal - offset) <= _ON_LINE_PX + 0.01]
    if len(on_line) >= 2 * _TANGENT_STEPS:
        dx, dy, *centre = cv2.fitLine(on_line, cv2.DIST_L2, 0, 0.01, 0.01).ravel()
        normal = np.array([dy, -dx]) * math.copysign(1, dy * normal[0] - dx * normal[1])
        offset = normal @ centre
    # A diagonal step of the outline is longer than a straight one.
    return np.append(normal, offset), len(on_line) / np.abs(normal).max()


def side_lengths(corners: Quad) -> Array:
    return np.asarray(np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1))
