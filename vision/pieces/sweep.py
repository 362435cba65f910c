"""Slides a face's silhouette over the table, at low resolution and at every angle."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.caching import once_while_alive
from vision.masks import Box, blobs, grown
from vision.pieces.faces import Face
from vision.pieces.poses import Poses, rigid_pose
from vision.types import Array, Plane, Point

SHRINK = 3  # the thinnest piece is then four pixels wide
TURN_DEGREES = 9.0  # moves the end of the longest piece by less than half its width
PROMISING = 0.12  # the saving at a spot that is worth a look
OFF_THE_TABLE = -0.3  # the saving beyond the picture's edge
LEAST_SAVING = 0.025  # of a piece's area: a region with less is not searched
AMPLE_SAVING = 0.25  # and one with more always is
MOST_REGIONS = 3
MOST_POSES = 6
RUNNER_UP = 0.7  # of the best pose's saving


class _Peak(NamedTuple):
    saving: float
    angle: float
    centre: Point


def rough_poses(face: Face, savings: Plane, partly_hidden: bool) -> Poses:
    """The few poses at which the silhouette covers most savings."""
    small = cv2.resize(savings, None, fx=1 / SHRINK, fy=1 / SHRINK, interpolation=cv2.INTER_AREA)
    angles, silhouettes = stencils(face)
    reach = len(silhouettes[0]) // 2
    # A piece that shows only an end has its centre well outside the region.
    slack = reach if partly_hidden else reach // 2
    margin = reach + slack
    padded = np.pad(small, margin, constant_values=OFF_THE_TABLE)
    peaks = []
    for rows, columns in _regions(small, face):
        window = padded[
            rows.start : rows.stop + 2 * margin, columns.start : columns.stop + 2 * margin
        ]
        for angle, silhouette in zip(angles, silhouettes, strict=True):
            savings_at = cv2.matchTemplate(window, silhouette, cv2.TM_CCORR)
            _, saving, _, (x, y) = cv2.minMaxLoc(savings_at)
            across, down = columns.start - slack + x, rows.start - slack + y
            centre = ((across + 0.5) * SHRINK - 0.5, (down + 0.5) * SHRINK - 0.5)
            peaks.append(_Peak(saving, angle, centre))
    best = _distinct(sorted(peaks, key=lambda peak: -peak.saving), _period(face))
    return np.array([rigid_pose(p.angle, np.array(p.centre)) for p in best]).reshape(-1, 2, 3)


def _regions(savings: Plane, face: Face) -> list[Box]:
    promising = savings > PROMISING
    worth = [
        (float(savings[blob.box][blob.mask & promising[blob.box]].sum()), blob.box)
        for blob in blobs(grown(promising, 1), least_area=12)
    ]
    if not worth:
        return []
    worth.sort(key=lambda region: -region[0])
    area = face.area / SHRINK**2
    least = np.clip(0.4 * worth[0][0], LEAST_SAVING * area, AMPLE_SAVING * area)
    return [box for total, box in worth[:MOST_REGIONS] if total >= least]


def _period(face: Face) -> float:
    """The turn after which the outline repeats, in degrees."""
    return 360 / face.outline_symmetry if face.outline_symmetry else TURN_DEGREES


@once_while_alive
def stencils(face: Face) -> tuple[Array, list[Plane]]:
    """Each distinct angle, and the face's shrunk silhouette at it."""
    period = _period(face)
    angles = np.linspace(0, period, round(period / TURN_DEGREES), endpoint=False)
    reach = int(face.radius / SHRINK) + 2
    soft = cv2.blur(face.mask.astype(np.float32), (SHRINK, SHRINK))
    shrinking = np.array([1 / SHRINK, 1 / SHRINK, 1])
    poses = [rigid_pose(angle, np.array([reach, reach])) * shrinking for angle in angles]
    return angles, [face.drawn(soft, pose, (2 * reach + 1, 2 * reach + 1)) for pose in poses]


def _distinct(peaks: list[_Peak], period: float) -> list[_Peak]:
    """The best peaks, without their next-door neighbours."""

    def adjacent(one: _Peak, other: _Peak) -> bool:
        turn = abs(one.angle - other.angle)
        near = all(abs(a - b) <= 2 * SHRINK for a, b in zip(one.centre, other.centre, strict=True))
        return bool(near and min(turn, period - turn) < 1.5 * TURN_DEGREES)

    kept: list[_Peak] = []
    for peak in peaks:
        if peak.saving <= max(0, RUNNER_UP * peaks[0].saving) or len(kept) == MOST_POSES:
            break
        if not any(adjacent(peak, other) for other in kept):
            kept.append(peak)
    return kept
