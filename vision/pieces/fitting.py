"""Adjusts rough poses and colours until a face sits exactly on what the picture shows."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, TypeAlias

import cv2
import numpy as np

from vision.caching import once_while_alive
from vision.images import capped, median
from vision.masks import area_of, shrunk
from vision.pieces.arrangement import PIECE_COST, Arrangement, Layer, rim_cost
from vision.pieces.faces import FACE_TOLERANCE, Face, Samples
from vision.pieces.placement import Tone
from vision.pieces.poses import Poses
from vision.table.colour import Colour, distance2
from vision.types import Array, Image, Mask, Plane, Points

Places: TypeAlias = Array  # 2 x poses x points, float32: x, then y, in working pixels

LOOSE_TOLERANCE = (0.7, 0.4)  # brightness and hue, before the tone at the new spot is known

_UNCHANGED = np.eye(3, dtype=np.float32)
USUAL_STRAIN = 0.14  # perspective stretches a piece by up to about this, across a table
CONTRADICTION = 1.4  # worse than unexplained, so that a piece does not spread over its neighbours
STRAIN_COST = 0.02  # of a piece's area, for about the usual strain
SCATTER_PX = (2.5, 2.5, 2, 1.2, 1.2, 1)  # along each freedom: about half a stripe
# How far light may alter a face, from the extremes of rendered sheen and shade.
MOST_BRIGHTNESS_SHIFT = 0.6
CONTRAST_RANGE = (0.65, 1.4)
SATURATION_RANGE = (-0.45, 0.5)


@dataclass(frozen=True)
class Backdrop:
    """The scene without the piece that is being placed."""

    scene: Arrangement
    hidden: Mask | None = None  # where other pieces would lie over it

    @cached_property
    def exposed(self) -> Plane:
        in_frame = self.scene.view.in_frame
        return (in_frame if self.hidden is None else in_frame & ~self.hidden).astype(np.float32)

    @cached_property
    def rim_costs(self) -> Plane:
        costs = 1 - self.scene.view.edges
        for layer in self.scene.layers:
            edges = self.scene.view.edges[layer.box]
            np.copyto(costs[layer.box], rim_cost(edges, layer.footprint.plain), where=layer.mask)
        costs *= self.exposed
        return costs


@dataclass(frozen=True)
class Fitter(ABC):
    """Climbs towards the poses at which a face lowers the scene's cost most."""

    RIM_WEIGHT: ClassVar[float] = 1.0

    face: Face
    backdrop: Backdrop

    def improved(
        self, poses: Poses, samples: Samples, steps_px: tuple[float, ...], freedoms: int = 6
    ) -> Poses:
        """Tries a step each way along each freedom, and goes to the top of each parabola."""
        for step_px in steps_px:
            steps = _freedoms(self.face)[:freedoms] * np.float32(step_px)
            trials = np.concatenate([0 * steps[:1], steps, -steps]) + _UNCHANGED
            gains = self.gains((poses[:, None] @ trials).reshape(-1, 2, 3), samples)
            gains = gains.reshape(len(poses), -1)
            here, ahead, behind = gains[:, :1], gains[:, 1 : 1 + freedoms], gains[:, 1 + freedoms :]
            bend = np.maximum(2 * here - ahead - behind, 1e-3 * self.face.area)
            amounts = np.clip((ahead - behind) / (2 * bend), -1, 1)
            poses = poses @ (_UNCHANGED + (amounts @ steps.reshape(-1, 9)).reshape(-1, 3, 3))
        return poses

    def ranked(self, poses: Poses, samples: Samples, within: float = np.inf) -> Poses:
        """Best first, without those that gain less than the best by `within` of the area."""
        gains = self.gains(poses, samples)
        order = np.argsort(-gains)
        return np.asarray(poses[order[gains[order] >= gains.max() - within * self.face.area]])

    def gains(self, poses: Poses, samples: Samples) -> Array:
        """For each pose, by how much the piece would lower the scene's cost."""
        poses = poses.astype(np.float32)
        saved = self._saved(_places(poses, samples.points), samples) @ samples.areas
        saved *= poses[:, 0, 0] * poses[:, 1, 1] - poses[:, 0, 1] * poses[:, 1, 0]  # its new area
        stride = max(1, 3 * len(self.face.rim) // len(samples.points))
        rim = _sampled(self.backdrop.rim_costs, _places(poses, self.face.rim[::stride]))
        return np.asarray(
            saved - self.RIM_WEIGHT * stride * rim.sum(axis=1) - self.face.area * strain_cost(poses)
        )

    @abstractmethod
    def _saved(self, places: Places, samples: Samples) -> Array:
        """The cost that the face saves at each sample, for each pose."""


@dataclass(frozen=True)
class OutlineFitter(Fitter):
    """Blind to where the print's stripes lie, so that it cannot lock on one stripe out."""

    RIM_WEIGHT = 3.0  # or a small piece fits anywhere within a large one of its colour

    savings: Plane

    def _saved(self, places: Places, samples: Samples) -> Array:
        return _sampled(self.savings, places)


@dataclass(frozen=True)
class PrintFitter(Fitter):
    """Compares each point of the face with the picture."""

    tone: Tone
    tolerance: tuple[float, float] = FACE_TOLERANCE

    def _saved(self, places: Places, samples: Samples) -> Array:
        scene = self.backdrop.scene
        difference = _sampled(scene.view.colours, places)
        difference -= self.tone.applied(samples.colours[None], self.face)
        mismatch = distance2(difference, *self.tolerance) * samples.weights
        saved = _sampled(scene.costs, places) - capped(mismatch + PIECE_COST, CONTRADICTION)
        return np.asarray(saved * _sampled(self.backdrop.exposed, places))


def scattered(face: Face, poses: Poses) -> Poses:
    """Each pose knocked a few pixels out of place, always in the same way."""
    amounts = np.random.default_rng(0).normal(size=(len(poses), 6)) * SCATTER_PX
    return np.asarray(poses @ (_UNCHANGED + np.tensordot(amounts, _freedoms(face), 1)), np.float32)


def strain_cost(poses: Poses) -> Array:
    """For each pose, the cost a pixel: slight within the usual strain, and steep beyond it."""
    linear = poses[:, :, :2]
    strain = linear.transpose(0, 2, 1) @ linear - _UNCHANGED[:2, :2]
    squared = (strain * strain).sum(axis=(1, 2)) / (2 * USUAL_STRAIN) ** 2
    return np.asarray(STRAIN_COST * squared * (1 + squared))


@once_while_alive
def _freedoms(face: Face) -> Array:
    """Two shifts, a turn, two stretches and a shear, each moving the rim by about a pixel.

    They are 6 x 3 x 3, and follow the face's own axes, so that one does not undo another on a
    long thin piece.
    """
    spreads, axes = np.linalg.eigh(face.rim.T @ face.rim / len(face.rim))
    across, along = np.maximum(1.5 * np.sqrt(spreads), 15)
    freedoms = np.zeros((6, 3, 3))
    freedoms[0, 0, 2] = freedoms[1, 1, 2] = 1
    freedoms[2, 0, 1], freedoms[2, 1, 0] = -1 / along, 1 / along
    freedoms[3, 0, 0], freedoms[4, 1, 1], freedoms[5, 1, 0] = 1 / np.array([across, along, across])
    basis = np.eye(3)
    basis[:2, :2] = axes
    return np.asarray(basis @ freedoms @ basis.T, np.float32)


def _places(poses: Poses, points: Points) -> Places:
    rows = poses.transpose(1, 0, 2).reshape(-1, 3)
    return np.asarray(rows[:, :2] @ points.T + rows[:, 2:]).reshape(2, len(poses), -1)


def _sampled(image: Image, places: Places) -> Array:
    """Poses x points, with the image's channels."""
    return cv2.remap(image, places[0], places[1], cv2.INTER_LINEAR)


def toned(layer: Layer, usable: Mask) -> Layer:
    """With the tone that suits the usable pixels of its box, as far as light could explain it."""
    face = layer.placement.face
    usable = usable & shrunk(layer.mask, 1)
    if face.colours is None or area_of(usable) < 0.08 * face.area:
        return layer
    chosen = np.flatnonzero(usable)[::2]
    seen = layer.view.colours[layer.box].reshape(-1, 3).take(chosen, axis=0)
    expected = layer.footprint.look[0].reshape(-1, 3).take(chosen, axis=0) - face.mean_colour
    contrast = 1.0
    if face.patterned:
        own, shown = expected - expected.mean(axis=0), seen - seen.mean(axis=0)
        contrast = float(np.clip(np.sum(own * shown) / (np.sum(own * own) + 1e-6), *CONTRAST_RANGE))
    shift = median(seen - contrast * expected) - face.mean_colour
    return layer.in_tone(Tone(_plausible(shift, face.mean_colour), contrast))


def _plausible(shift: Colour, colour: Colour) -> Colour:
    """Sheen makes a colour paler or deeper, but hardly turns it into another."""
    hue = colour[1:]
    saturation = float(np.clip(shift[1:] @ hue / (hue @ hue + 1e-3), *SATURATION_RANGE))
    tint = shift[1:] - saturation * hue
    most_tint = 0.12 + 0.1 * np.linalg.norm(hue)
    tint *= min(1.0, most_tint / (np.linalg.norm(tint) + 1e-6))
    brightness = np.clip(shift[0], -MOST_BRIGHTNESS_SHIFT, MOST_BRIGHTNESS_SHIFT)
    return np.array([brightness, *(saturation * hue + tint)], np.float32)
