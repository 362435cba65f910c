"""Finds the best pose for one face, from nothing: a sweep, then its outline, then its print.

Steps are in pixels. Each `ranked` drops the poses that have fallen too far behind the best.
"""

import cv2
import numpy as np

from vision.caching import once_while_alive
from vision.masks import grown
from vision.pieces.arrangement import MISFIT, UNSEEN_FACE_COST
from vision.pieces.faces import Face
from vision.pieces.fitting import (
    CONTRADICTION,
    LOOSE_TOLERANCE,
    Backdrop,
    OutlineFitter,
    PrintFitter,
    scattered,
)
from vision.pieces.placement import Tone
from vision.pieces.poses import Pose, Poses, rigid_pose
from vision.pieces.sweep import rough_poses, stencils
from vision.table.colour import ColourList, nearest_distance2, veiled
from vision.types import Array, Plane

LOOSE_COST = 0.2  # a pixel that is merely one of the face's colours is a weak match
SHEEN_LEVELS = (-22, 0, 22)  # of 255: it may have been learnt with more sheen, or with less
RETRIES = 64
MOST_TURNS = 48  # enough for a disc, whose print alone shows its angle
DISC_TURN_DEGREES = 8
PRINT_ON_TABLE_COST = 0.5  # the most that open table counts against a print, which may be like it
PRINT_GAP = np.ones((5, 5))  # the widest such part of a print


def find_pose(face: Face, backdrop: Backdrop) -> Pose | None:
    """By outline and colours first; then the print tells apart the turns that remain."""
    outline = OutlineFitter(face, backdrop, _savings(face, backdrop))
    poses = rough_poses(face, outline.savings, partly_hidden=backdrop.hidden is not None)
    if not len(poses):
        return None
    few, many = face.few_samples, face.many_samples
    poses = outline.improved(poses, few, (2.0, 1.5), freedoms=3)
    poses = outline.improved(outline.ranked(poses, few, within=0.2), few, (1.5, 1.0))
    poses = outline.ranked(poses, many, within=0.12)
    if face.colours is None:
        return np.asarray(outline.improved(poses[:1], many, (1.0, 0.6))[0])

    # Perspective skews an outline a little, so even a plain piece may prefer one of its turns.
    poses = _at_like_turns(face, poses)
    if not face.patterned:
        return np.asarray(outline.ranked(poses, many)[0])
    fitter = PrintFitter(face, backdrop, Tone(), LOOSE_TOLERANCE)
    best = _on_the_print(fitter, poses)
    if fitter.gains(best, many)[0] < outline.gains(poses[:1], many)[0]:  # it may be a stripe out
        retried = _on_the_print(fitter, scattered(face, np.resize(poses[:6], (RETRIES, 2, 3))))
        best = fitter.ranked(np.concatenate([best, retried]), many)
    return np.asarray(best[0])


def _at_like_turns(face: Face, poses: Poses) -> Poses:
    """Each pose at every turn that gives the same outline."""
    period = 360 / face.outline_symmetry if face.outline_symmetry else DISC_TURN_DEGREES
    turns = [
        np.vstack([rigid_pose(turn, np.zeros(2)), [0, 0, 1]]) for turn in np.arange(0, 359, period)
    ]
    return np.asarray(poses[:, None] @ np.array(turns, np.float32)).reshape(-1, 2, 3)[:MOST_TURNS]


def _on_the_print(fitter: PrintFitter, poses: Poses) -> Poses:
    few, many = fitter.face.few_samples, fitter.face.many_samples
    poses = fitter.ranked(fitter.improved(poses, few, (1.5,)), few, within=0.25)[:8]
    return fitter.ranked(fitter.improved(poses, few, (1.5, 1.0)), many)[:1]


def _savings(face: Face, backdrop: Backdrop) -> Plane:
    """What each pixel would save if the face covered it with whichever of its colours suits."""
    scene = backdrop.scene
    savings = scene.costs.copy()
    for layer in scene.layers:  # where an unmoved piece has changed, its like may lie on it
        if layer.changed.any():
            savings[layer.box][layer.changed & scene.on_top(layer)] = 1
    if face.colours is None:
        savings -= UNSEEN_FACE_COST
    else:
        palette = _in_any_sheen(face)

        def cost(colours: ColourList) -> Array:
            mismatch = nearest_distance2(colours.reshape(-1, 3), palette, *LOOSE_TOLERANCE)
            return np.asarray(np.minimum(mismatch + LOOSE_COST, CONTRADICTION))

        # Open table is most of the picture, so one figure stands for all of it.
        on_table = min(
            cost(scene.view.colours[::23, ::23]).mean(),
            PRINT_ON_TABLE_COST if face.patterned else 1,
        )
        busy = np.flatnonzero(grown(savings > MISFIT, 1) | (scene.levels >= 0))
        colours = scene.view.colours.reshape(-1, 3).take(busy, axis=0)
        saved = savings.take(busy) - cost(colours)
        savings.fill(-on_table)
        savings.ravel()[busy] = saved
    if face.colours is None or face.patterned:  # part of a print may look like the table
        cv2.morphologyEx(savings, cv2.MORPH_CLOSE, PRINT_GAP, savings)
    savings *= backdrop.exposed
    return savings


@once_while_alive
def _in_any_sheen(face: Face) -> ColourList:
    return np.vstack([veiled(face.palette, sheen) for sheen in SHEEN_LEVELS])


def prepare(face: Face) -> None:
    """Does at set-up, when nobody is waiting, what a piece's first move would have to."""
    stencils(face)
    _in_any_sheen(face)
    _ = face.symmetry, face.few_samples, face.many_samples
