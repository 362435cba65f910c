"""Adjusts rough poses and colours until a face sits exactly on what the picture shows."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.pieces.faces import FACE_TOLERANCE, Face, Samples
from vision.pieces.scene import PIECE_COST, RIM_COST, UNSEEN_FACE_COST, Layer, Scene, Tone
from vision.types import Array

LOOSE_TOLERANCE = (0.7, 0.4)  # brightness and hue, before the tone at the new spot is known
LOOSE_COST = 0.2
USUAL_STRAIN = 0.13  # perspective stretches a piece by up to about this, across a table
MOST_BRIGHTNESS_SHIFT = 0.6


@dataclass(frozen=True)
class Backdrop:
    """The scene without the piece that is being placed."""

    scene: Scene
    hidden: Array | None = None  # where other pieces would lie over it

    @cached_property
    def maps(self) -> Array:
        """The cost that a piece would save at each pixel, the rim's penalty, and exposure."""
        view = self.scene.view
        exposed = view.in_frame if self.hidden is None else view.in_frame & ~self.hidden
        return cv2.merge([self.scene.costs, 1 - view.edges, exposed.astype(np.float32)])


@dataclass(frozen=True)
class Fitter:
    face: Face
    backdrop: Backdrop
    tone: Tone
    loose: bool = False

    def best_of(self, poses: Array) -> Array:
        """Improves many rough poses side by side, dropping the worse half at each step."""
        for step_px in (2.0, 1.5, 1.0, 1.0):
            poses, _ = self._improved(poses, self.face.few_samples, step_px, freedoms=3)
            gains = self.gains(poses, self.face.few_samples)
            poses = poses[np.argsort(-gains)[: max(3, len(poses) // 2)]]
        return np.asarray(poses[np.argmax(self.gains(poses, self.face.many_samples))])

    def polished(self, pose: Array, steps_px: tuple[float, ...], stretch: bool = True) -> Array:
        poses = pose[None]
        for step_px in steps_px:
            poses, _ = self._improved(poses, self.face.many_samples, step_px, 6 if stretch else 3)
        return np.asarray(poses[0])

    def _improved(
        self, poses: Array, samples: Samples, step_px: float, freedoms: int
    ) -> tuple[Array, Array]:
        """Tries a step each way along each freedom, and goes to the top of each parabola."""
        steps = _freedoms(self.face)[:freedoms] * step_px
        trials = np.concatenate([np.zeros((1, 3, 3)), steps, -steps]) + np.eye(3)
        gains = self.gains((poses[:, None] @ trials).reshape(-1, 2, 3), samples)
        here, ahead, behind = np.split(gains.reshape(len(poses), -1), [1, 1 + freedoms], axis=1)
        bend = np.maximum(2 * here - ahead - behind, 1e-3 * self.face.area)
        amounts = np.clip((ahead - behind) / (2 * bend), -1, 1)
        return poses @ (np.eye(3) + np.tensordot(amounts, steps, 1)), here

    def gains(self, poses: Array, samples: Samples) -> Array:
        """For each pose, by how much the piece would lower the scene's cost."""
        poses = poses.astype(np.float32)
        places = _places(poses, samples.points)
        maps = _sampled(self.backdrop.maps, places)
        saved = (maps[..., 0] - self._costs(places, samples)) * maps[..., 2]

        stride = max(1, 4 * len(self.face.rim) // len(samples.points))
        rim = _sampled(self.backdrop.maps, _places(poses, self.face.rim[::stride]))
        unshown = (rim[..., 1] * rim[..., 2]).sum(axis=1) * stride
        return np.asarray(
            saved @ samples.areas - RIM_COST * unshown - self.face.area * strain_cost(poses)
        )

    def _costs(self, places: Array, samples: Samples) -> Array | float:
        if self.face.colours is None:
            return UNSEEN_FACE_COST
        brightness, hue = LOOSE_TOLERANCE if self.loose else FACE_TOLERANCE
        difference = _sampled(self.backdrop.scene.view.colours, places)
        difference -= self.tone.applied(samples.colours, self.face)
        mismatch = difference**2 @ np.array([brightness**-2, hue**-2, hue**-2], np.float32)
        floor = LOOSE_COST if self.loose else PIECE_COST
        return np.asarray(np.minimum(mismatch * samples.steadiness + floor, 1))


def strain_cost(poses: Array) -> Array:
    """For each pixel of the piece: slight within the usual strain, and steep beyond it."""
    linear = poses[:, :, :2]
    strain = (linear.transpose(0, 2, 1) @ linear - np.eye(2)) / (2 * USUAL_STRAIN)
    squared = (strain**2).sum(axis=(1, 2))
    return np.asarray(0.02 * (squared + squared**2))


def _freedoms(face: Face) -> Array:
    """Two shifts, a turn, two stretches and a shear, each moving the rim by about a pixel.

    They follow the face's own axes, so that one does not undo another on a long thin piece.
    """
    spreads, axes = np.linalg.eigh(face.rim.T @ face.rim / len(face.rim))
    across, along = np.maximum(1.5 * np.sqrt(spreads), 15)
    freedoms = np.zeros((6, 3, 3))
    freedoms[0, 0, 2] = freedoms[1, 1, 2] = 1
    freedoms[2, 0, 1], freedoms[2, 1, 0] = -1 / along, 1 / along
    freedoms[3, 0, 0], freedoms[4, 1, 1], freedoms[5, 1, 0] = 0.7 / np.array(
        [across, along, across]
    )
    basis = np.eye(3)
    basis[:2, :2] = axes
    return np.asarray(basis @ freedoms @ basis.T)


def _places(poses: Array, points: Array) -> Array:
    return np.asarray(poses[:, :, :2] @ points.T + poses[:, :, 2:])


def _sampled(image: Array, places: Array) -> Array:
    return cv2.remap(image, places[:, 0], places[:, 1], cv2.INTER_LINEAR)


def toned(layer: Layer, usable: Array) -> Layer:
    """With the tone that suits the usable pixels of its box, as far as light could explain it."""
    face = layer.placement.face
    usable = usable & layer.core
    if face.colours is None or np.count_nonzero(usable) < 0.08 * face.area:
        return layer
    seen = layer.view.colours[layer.box][usable][::2]
    expected = layer.look[usable][::2, :3] - face.mean_colour
    contrast = 1.0
    if face.patterned:
        own, shown = expected - expected.mean(axis=0), seen - seen.mean(axis=0)
        contrast = float(np.clip(np.sum(own * shown) / (np.sum(own * own) + 1e-6), 0.65, 1.4))
    shift = np.median(seen - contrast * expected, axis=0) - face.mean_colour
    return layer.but(tone=Tone(_plausible(shift, face.mean_colour), contrast))


def _plausible(shift: Array, colour: Array) -> Array:
    """Sheen makes a colour paler or deeper, but hardly turns it into another."""
    hue = colour[1:]
    saturation = float(np.clip(shift[1:] @ hue / (hue @ hue + 1e-3), -0.45, 0.5))
    tint = shift[1:] - saturation * hue
    most_tint = 0.12 + 0.1 * np.linalg.norm(hue)
    tint *= min(1.0, most_tint / (np.linalg.norm(tint) + 1e-6))
    brightness = np.clip(shift[0], -MOST_BRIGHTNESS_SHIFT, MOST_BRIGHTNESS_SHIFT)
    return np.array([brightness, *(saturation * hue + tint)], np.float32)
