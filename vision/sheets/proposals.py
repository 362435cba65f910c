"""Where one more impression would explain most of the ink that is left: template matching."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.sheets.inks import INK_OF, Palette
from vision.sheets.marks import Fit, Mark, within_edges
from vision.sheets.results import Ink
from vision.sheets.shapes import Shape, rotation
from vision.types import Array

_ANGLE_STEP_PX = 1.3  # how far a corner moves between two templates, at half size
_EDGE_EMPHASIS = 0.75  # without it, the middle of a cluster matches better than any real stamp
_MOST_PLACES = 450
_WRONG_INK_ODDS = 0.8
_LEAST_INK_PX = 10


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
class _Templates:
    radius: int
    shapes: list[Shape]
    angles: list[float]
    sharpened: Array  # one flattened template a column
    squared: Array
    self_match: Array  # each template against its sharpened self, over its plain self


def propose(fit: Fit, stamps: Stamps, inks: Sequence[Ink]) -> list[tuple[float, Mark]]:
    """The best place for each stamp in each ink, with the gain that it promises, best first."""
    found = [proposal for ink in inks for proposal in _in_ink(fit, stamps, ink)]
    return sorted(found, key=lambda proposal: -proposal[0])


def unexplained_inks(fit: Fit, palette: Palette) -> list[Ink]:
    """The two inks of which most is left over."""
    left = fit.residual[:, fit.residual.max(axis=0) > 0.1]
    amounts = np.bincount(palette.nearest(left), (left**2).sum(axis=0), minlength=len(Ink))
    counts = np.bincount(palette.nearest(left), minlength=len(Ink))
    return [list(Ink)[i] for i in np.argsort(-amounts)[:2] if counts[i] >= _LEAST_INK_PX]


def _in_ink(fit: Fit, stamps: Stamps, ink: Ink) -> list[tuple[float, Mark]]:
    if not stamps.shapes.get(ink):
        return []
    patch, colour = fit.patch, stamps.palette.colours[ink]
    templates = _templates(stamps.shapes[ink])
    # Darkness counts for less than hue, or any dark ink would pass for any other.
    darkening = fit.light * colour[:, None]
    probe = darkening - 0.6 * darkening.mean(axis=0)
    wanted = patch.image((probe * fit.residual).sum(axis=0))
    bare = float(colour @ (colour - 0.6 * colour.mean()))
    weight = patch.image((probe * darkening).sum(axis=0) - bare) + bare * patch.on_paper

    planes = [_halved(plane, templates.radius) for plane in (wanted, weight)]
    side = 2 * templates.radius + 1
    inner = (slice(templates.radius, -templates.radius),) * 2
    nearby = cv2.GaussianBlur(np.maximum(planes[0], 0) ** 2, (side, side), side / 4)[inner]
    places = np.argsort(-nearby, axis=None)[:_MOST_PLACES]
    rows, columns = np.unravel_index(places, nearby.shape)

    def match(plane: Array, bank: Array) -> Array:
        windows = sliding_window_view(plane, (side, side))[rows, columns]
        products: Array = windows.reshape(len(places), -1) @ bank
        return products

    agreement = np.maximum(match(planes[0], templates.sharpened), 0)
    whole = bare * templates.squared.sum(axis=0)
    energy = np.maximum(match(planes[1], templates.squared), 0.12 * whole)
    strength = np.minimum(agreement / (energy * templates.self_match), 1.3)
    gains = 4 * strength * agreement / templates.self_match**0.5 * float(colour @ colour) / bare

    proposals = []
    best_places = gains.argmax(axis=0)
    best_gains = gains.max(axis=0)
    seen = set()
    for index in np.argsort(-best_gains):
        shape, place = templates.shapes[index], best_places[index]
        if shape.stamp not in seen:
            seen.add(shape.stamp)
            pose = (2 * columns[place], 2 * rows[place], templates.angles[index])
            shade = np.minimum(colour * max(0.2, strength[place, index]), 0.95)
            odds = 1.0 if INK_OF[shape.stamp] is ink else _WRONG_INK_ODDS
            mark = Mark.at(patch, shape, stamps.slack, pose, shade)
            proposals.append((odds * float(best_gains[index]), mark))
    return proposals


def _halved(plane: Array, border: int) -> Array:
    half = cv2.pyrDown(plane.astype(np.float32))
    return cv2.copyMakeBorder(half, *[border] * 4, cv2.BORDER_REPLICATE)


@lru_cache(maxsize=16)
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
        outer, inner = within_edges(half, half.distance(points)[0], softness=0.8)
        faces += list(((outer - inner) / 2).reshape(count, side, side))
        owners += [shape] * count
        angles += turns
    around = [cv2.GaussianBlur(face, (7, 7), 1.5, borderType=cv2.BORDER_CONSTANT) for face in faces]
    plain = np.reshape(faces, (len(faces), -1)).T
    sharpened = plain - _EDGE_EMPHASIS * np.reshape(around, (len(faces), -1)).T
    self_match = (plain * sharpened).sum(axis=0) / (plain**2).sum(axis=0)
    return _Templates(radius, owners, angles, sharpened, plain**2, self_match)
