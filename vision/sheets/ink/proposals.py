"""Where one more impression would explain most of the ink that is left: template matching."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import cv2
import numpy as np

from vision.geometry import rotation
from vision.sheets.ink.fit import Fit
from vision.sheets.ink.impression import within_edges
from vision.sheets.ink.inks import INK_OF, INKS, Palette
from vision.sheets.ink.shapes import Shape
from vision.sheets.results import Ink, Stamp
from vision.types import Array, Plane

_ANGLE_STEP_PX = 1.3  # how far a corner moves between two templates, at half size
_EDGE_EMPHASIS = 0.75  # without it, the middle of a cluster matches better than any real stamp
_GREY_DISCOUNT = 0.6  # how much of mere darkness is ignored
_LEAST_SEEN = 0.12  # of a template: a smaller glimpse could be anything
_MOST_PLACES = 120
_SECOND_INK = 0.7
_WRONG_INK_ODDS = 0.8  # a stamp in its own ink is tried first
_LEAST_LEFT_OVER = 0.45  # squared absorbance: half the price of the smallest impression


@dataclass(frozen=True)
class Stamps:
    """What a patch may be explained with, in its own pixels."""

    shapes: Mapping[Ink, tuple[Shape, ...]]  # for each ink, the faces that may have printed it
    palette: Palette
    slack: float

    def lawful(self) -> Self:
        """With each ink on its own stamp only."""
        shapes = {
            ink: tuple(face for face in faces if INK_OF[face.stamp] is ink)
            for ink, faces in self.shapes.items()
        }
        return replace(self, shapes=shapes)


@dataclass(frozen=True)
class Proposal:
    gain: float  # the fall in the fit's cost that it promises
    shape: Shape
    pose: tuple[float, float, float]  # x and y in the patch, and the angle in radians
    colour: Array  # an absorbance


@dataclass(frozen=True)
class _Templates:
    """Some faces at every angle, at half the patch's size."""

    radius: int
    shapes: list[Shape]
    angles: list[float]
    sharpened: Array  # one flattened template a column
    spread: Array  # where each one lies, on every second pixel, adding up to 1
    self_match: Array  # each template against its sharpened self
    gain_scale: Array  # undoes what sharpening takes from a broad shape


def propose(fit: Fit, stamps: Stamps) -> list[Proposal]:
    """The best place for each stamp in the inks of which most is left over, best first."""
    inks = _unexplained_inks(fit, stamps.palette)
    return sorted((p for ink in inks for p in _in_ink(fit, stamps, ink)), key=lambda p: -p.gain)


def _unexplained_inks(fit: Fit, palette: Palette) -> list[Ink]:
    """At most two, and the second only if nearly as much of it is left as of the first."""
    # Smoothed, since a missing impression is a broad surplus and the ink's mottling is not.
    patch = fit.patch
    smooth = np.stack(
        [cv2.blur(patch.image(each), (3, 3)).take(patch.used) for each in fit.residual]
    )
    left = smooth.compress(np.maximum(smooth[0], smooth[2]) > 0.05, axis=1)
    amounts = np.bincount(palette.nearest(left), (left**2).sum(axis=0), minlength=len(Ink))
    least = max(_LEAST_LEFT_OVER, _SECOND_INK * amounts.max())
    return [INKS[index] for index in np.argsort(-amounts)[:2] if amounts[index] > least]


def _in_ink(fit: Fit, stamps: Stamps, ink: Ink) -> list[Proposal]:
    if not stamps.shapes.get(ink):
        return []
    colour, templates = stamps.palette.colours[ink], _templates(stamps.shapes[ink])
    wanted, visible = _ink_planes(fit, colour, templates.radius)
    rows, columns = _likely_places(wanted, templates.radius)
    windows = _windows(wanted, templates.radius)[rows, columns]
    agreement = np.maximum(windows.reshape(len(rows), -1) @ templates.sharpened, 0)
    windows = _windows(visible, templates.radius)[rows, columns, ::2, ::2]
    share_seen = np.maximum(windows.reshape(len(rows), -1) @ templates.spread, _LEAST_SEEN)
    # Least squares for one template: how strongly to print it, and what that gains.
    strengths = np.minimum(agreement / (share_seen * templates.self_match), 1.3)
    gains = strengths * agreement * templates.gain_scale * (4 * float(colour @ colour))

    proposals: dict[Stamp, Proposal] = {}
    best_gains = gains.max(axis=0)
    for index in np.argsort(-best_gains).tolist():
        shape = templates.shapes[index]
        if shape.stamp not in proposals:
            place = gains[:, index].argmax()
            pose = (2 * columns[place], 2 * rows[place], templates.angles[index])
            shade = np.minimum(colour * max(0.2, strengths[place, index]), 0.95)
            odds = 1.0 if INK_OF[shape.stamp] is ink else _WRONG_INK_ODDS
            proposals[shape.stamp] = Proposal(odds * float(best_gains[index]), shape, pose, shade)
    return list(proposals.values())


def _ink_planes(fit: Fit, colour: Array, border: int) -> tuple[Plane, Plane]:
    """At half size: how much more of an ink each pixel wants, and how well it would show there."""
    # Darkness counts for less than hue, or any dark ink would pass for any other.
    darkening = fit.light * colour[:, None]
    probe = darkening - _GREY_DISCOUNT * darkening.mean(axis=0)
    probe /= float(colour @ (colour - _GREY_DISCOUNT * colour.mean()))
    wanted = fit.patch.image((probe * fit.residual).sum(axis=0))
    visible = fit.patch.image((probe * darkening).sum(axis=0) - 1) + fit.patch.on_paper
    return _halved(wanted, border), _halved(visible, border)


def _likely_places(wanted: Plane, radius: int) -> tuple[Array, Array]:
    """Rows and columns of the centres that have most unexplained ink within a stamp's reach."""
    nearby = cv2.GaussianBlur(np.maximum(wanted, 0) ** 2, (2 * radius + 1,) * 2, radius / 2)
    nearby = nearby[radius:-radius, radius:-radius]
    places = np.flatnonzero(nearby >= 0.15 * nearby.max())
    places = places[np.argsort(-nearby.take(places))[:_MOST_PLACES]]
    return np.divmod(places, nearby.shape[1])


def _windows(plane: Plane, radius: int) -> Array:
    """As numpy's `sliding_window_view`, without its slow checks."""
    shape = (*(side - 2 * radius for side in plane.shape), 2 * radius + 1, 2 * radius + 1)
    return np.ndarray(shape, plane.dtype, plane.data, strides=2 * plane.strides)


def _halved(plane: Plane, border: int) -> Plane:
    half = cv2.pyrDown(plane)
    return cv2.copyMakeBorder(half, border, border, border, border, cv2.BORDER_REPLICATE)


@lru_cache(maxsize=8)
def _templates(shapes: tuple[Shape, ...]) -> _Templates:
    radius = math.ceil(max(shape.reach for shape in shapes) / 2) + 2
    side = 2 * radius + 1
    grid = np.mgrid[-radius : radius + 1, -radius : radius + 1][::-1].reshape(2, -1)
    owners, angles, faces = [], [], []
    for shape in shapes:
        half = shape.scaled(0.5)
        count = max(1, math.ceil(shape.symmetry * half.reach / _ANGLE_STEP_PX))
        turns = [shape.symmetry * index / count for index in range(count)]
        points = np.hstack([rotation(-turn) @ grid.astype(np.float32) for turn in turns])
        outer, inner = within_edges(half, half.distance(points), softness=0.8)
        faces += list(((outer - inner) / 2).reshape(count, side, side))
        owners += [shape] * count
        angles += turns
    around = [cv2.GaussianBlur(face, (7, 7), 1.5, borderType=cv2.BORDER_CONSTANT) for face in faces]
    plain = np.reshape(faces, (len(faces), -1)).T
    sharpened = plain - _EDGE_EMPHASIS * np.reshape(around, (len(faces), -1)).T
    self_match = (plain * sharpened).sum(axis=0)
    gain_scale = np.sqrt((plain**2).sum(axis=0) / self_match)
    spread = np.reshape(around, (-1, side, side))[:, ::2, ::2].reshape(len(faces), -1).T ** 2
    spread = spread / spread.sum(axis=0)
    return _Templates(radius, owners, angles, sharpened, spread, self_match, gain_scale)
