"""Looks all over the table, at low resolution, for rough poses of one face."""

from functools import lru_cache

import cv2
import numpy as np

from vision.pieces.colour import nearest_distance2, veiled
from vision.pieces.faces import Face
from vision.pieces.fitting import (
    CONTRADICTION,
    LOOSE_TOLERANCE,
    Backdrop,
    OutlineFitter,
    PrintFitter,
    scattered,
)
from vision.pieces.masks import blobs, grown
from vision.pieces.placement import Tone
from vision.pieces.poses import rigid_pose
from vision.pieces.scene import UNSEEN_FACE_COST
from vision.types import Array

LOOSE_COST = 0.2  # a pixel that is merely one of the face's colours is a weak match
SHEEN_LEVELS = (-22, 0, 22)  # of 255: it may have been learnt with more sheen, or with less
RETRIES = 64
SHRINK = 3
TURN_DEGREES = 9.0  # moves the end of the longest piece by less than half its width
LEAST_SHOWN = 0.05  # of a piece's area: less is not worth a search
MOST_REGIONS = 3
MOST_POSES = 6  # before those that the outline's symmetry adds


def find_pose(face: Face, backdrop: Backdrop) -> Array | None:
    """By outline and colours first; then the print tells apart the turns that remain."""
    outline = OutlineFitter(face, backdrop, _savings(face, backdrop))
    poses = _rough_poses(face, backdrop, outline.savings)
    if not len(poses):
        return None
    few, many = face.few_samples, face.many_samples
    poses = outline.improved(poses, few, (2.0, 1.5), freedoms=3)
    poses = outline.improved(outline.ranked(poses, few, within=0.2), few, (1.5, 1.0))
    poses = outline.ranked(poses, many, within=0.12)
    if face.colours is None:
        return np.asarray(outline.improved(poses[:1], many, (1.0, 0.6))[0])

    # Perspective skews an outline a little, so even a plain piece may prefer one of its turns.
    turns = np.arange(0, 359, 360 / face.outline_symmetry if face.outline_symmetry else 8)
    turning = np.array([np.vstack([rigid_pose(turn, np.zeros(2)), [0, 0, 1]]) for turn in turns])
    poses = (poses[:, None] @ turning.astype(np.float32)).reshape(-1, 2, 3)[:48]
    if not face.patterned:
        return np.asarray(outline.ranked(poses, many)[0])
    fitter = PrintFitter(face, backdrop, Tone(), LOOSE_TOLERANCE)
    best = _on_the_print(fitter, poses)
    if fitter.gains(best, many)[0] < outline.gains(poses[:1], many)[0]:  # it may be a stripe out
        shifted = scattered(face, np.resize(poses[:6], (RETRIES, 2, 3)))
        best = fitter.ranked(np.concatenate([best, _on_the_print(fitter, shifted)]), many)
    return np.asarray(best[0])


def _on_the_print(fitter: PrintFitter, poses: Array) -> Array:
    few, many = fitter.face.few_samples, fitter.face.many_samples
    poses = fitter.ranked(fitter.improved(poses, few, (1.5,)), few, within=0.25)[:8]
    return fitter.ranked(fitter.improved(poses, few, (1.5, 1.0)), many)[:1]


def _rough_poses(face: Face, backdrop: Backdrop, savings: Array) -> Array:
    """Poses at which the outline, at low resolution, covers most savings."""
    gain = cv2.resize(savings, None, fx=1 / SHRINK, fy=1 / SHRINK, interpolation=cv2.INTER_AREA)
    angles, stencils = _stencils(face)
    reach = len(stencils[0]) // 2
    padded = np.pad(gain, 2 * reach, constant_values=-0.3)
    peaks = []
    for rows, columns in _regions(gain, face):
        # A piece that shows only an end has its centre outside the region.
        slack = reach if backdrop.hidden is not None else reach // 2
        top, left = rows.start + reach - slack, columns.start + reach - slack
        window = padded[
            top : rows.stop + 3 * reach + slack, left : columns.stop + 3 * reach + slack
        ]
        for angle, stencil in zip(angles, stencils, strict=True):
            _, score, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(window, stencil, cv2.TM_CCORR))
            centre = (np.array([left + x, top + y]) - reach + 0.5) * SHRINK - 0.5
            peaks.append((score, angle, centre))
    return _distinct(sorted(peaks, key=lambda peak: -peak[0]), face)


def _savings(face: Face, backdrop: Backdrop) -> Array:
    """What each pixel would save if the face covered it with whichever of its colours suits."""
    scene = backdrop.scene
    costs = scene.costs.copy()
    for layer in scene.layers:  # where an unmoved piece has changed, its like may lie on it
        costs[layer.box][layer.changed & scene.on_top(layer)] = 1
    if face.colours is None:
        savings: Array = costs - UNSEEN_FACE_COST
    else:
        palette = np.vstack([veiled(face.palette, sheen) for sheen in SHEEN_LEVELS])

        def cost(colours: Array) -> Array:
            mismatch = nearest_distance2(colours.reshape(-1, 3), palette, *LOOSE_TOLERANCE)
            return np.asarray(np.minimum(mismatch + LOOSE_COST, CONTRADICTION))

        # Open table is most of the picture, so one figure stands for all of it.
        on_table = min(cost(scene.view.colours[::23, ::23]).mean(), 0.5 if face.patterned else 1)
        savings = np.full(costs.shape, -on_table, np.float32)
        busy = np.flatnonzero(grown(costs > 0.6, 1) | (scene.levels >= 0))
        colours = scene.view.colours.reshape(-1, 3).take(busy, axis=0)
        savings.ravel()[busy] = costs.take(busy) - cost(colours)
    if face.colours is None or face.patterned:  # part of a print may look like the table
        savings = cv2.morphologyEx(savings, cv2.MORPH_CLOSE, np.ones((5, 5)))
    return np.asarray(savings * backdrop.exposed)


def _regions(gain: Array, face: Face) -> list[tuple[slice, slice]]:
    promising = gain > 0.12
    worth = [
        (float(gain[blob.box][blob.mask & promising[blob.box]].sum()), blob.box)
        for blob in blobs(grown(promising, 1), least_area=12)
    ]
    worth.sort(key=lambda region: -region[0])
    area = face.area / SHRINK**2
    least = max(LEAST_SHOWN * area / 2, min(0.25 * area, 0.4 * worth[0][0])) if worth else 0
    return [box for total, box in worth[:MOST_REGIONS] if total >= least]


def prepare(face: Face) -> None:
    """Does at set-up, when nobody is waiting, what a piece's first move would have to."""
    _stencils(face)
    _ = face.handed, face.symmetry, face.palette, face.few_samples, face.many_samples


@lru_cache(maxsize=48)
def _stencils(face: Face) -> tuple[Array, list[Array]]:
    """The face's silhouette at each distinct angle, shrunk."""
    period = 360 / face.outline_symmetry if face.outline_symmetry else TURN_DEGREES
    angles = np.linspace(0, period, round(period / TURN_DEGREES), endpoint=False)
    reach = int(face.radius / SHRINK) + 2
    soft = cv2.blur(face.mask.astype(np.float32), (SHRINK, SHRINK))
    shrinking = np.array([1 / SHRINK, 1 / SHRINK, 1])
    poses = [rigid_pose(angle, np.array([reach, reach])) * shrinking for angle in angles]
    return angles, [face.drawn(soft, pose, (2 * reach + 1, 2 * reach + 1)) for pose in poses]


def _distinct(peaks: list[tuple[float, float, Array]], face: Face) -> Array:
    """The best peaks that are not near twins, at every turn that gives the same outline."""
    period = 360 / face.outline_symmetry if face.outline_symmetry else TURN_DEGREES
    kept: list[tuple[float, Array]] = []
    for score, angle, centre in peaks:
        if score <= max(0, 0.7 * peaks[0][0]) or len(kept) == MOST_POSES:
            break
        if not any(
            min(abs(angle - other), period - abs(angle - other)) < 1.5 * TURN_DEGREES
            and np.abs(centre - place).max() <= 2 * SHRINK
            for other, place in kept
        ):
            kept.append((angle, centre))
    return np.array([rigid_pose(angle, centre) for angle, centre in kept]).reshape(-1, 2, 3)
