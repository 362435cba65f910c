"""Pack chunky pieces edge to edge into a silhouette, as people do with a tangram.

A beam search lays one piece at a time, corner to corner, and prefers sides that lie together.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from random import Random

import cv2
import numpy as np

from companion.simulator.scenes.figures.forms import Form, Points, as_rows, turn_of
from companion.simulator.scenes.figures.kits import FormKit, PlacedForm

BOARD_PX = 112
FIGURE_AREA_PX = 1100  # of all the pieces together
BEAM = 6
PROBES = 12  # points that stand for a piece's area
MOST_CORNERS = 6
CONTACT = 0.3  # what a piece gains, as a share of its area, if all its sides lie against others
STRAY_PX = 4  # this far outside the silhouette, a pixel loses as much as one inside gains
LEGIBLE = 0.48  # the least `likeness` of a character that can be read, judged on contact sheets
_TURNS = np.array([turn_of(45 * step) for step in range(8)], np.complex64)
_GOLDEN_RATIO = 1.618034  # its multiples spread evenly
_TAKEN = -40  # the worth of a pixel that a piece already covers


@dataclass(frozen=True)
class Packed:
    placements: list[PlacedForm]
    likeness: float  # to the silhouette


@dataclass(frozen=True)
class _Partial:
    score: float
    worth: Points  # of covering each pixel of the board
    anchors: Points
    placements: tuple[PlacedForm, ...]


def pack(silhouette: Points, kit: FormKit, rng: Random, fullness: float = 1) -> Packed | None:
    """All of the kit, in a uint8 mask at any scale. `fullness` is the pieces' area over its."""
    target = _on_board(silhouette, FIGURE_AREA_PX / fullness)
    inside, outside = (cv2.distanceTransform(m, cv2.DIST_L2, 3) for m in (target, 1 - target))
    stray = -outside / STRAY_PX * (1 + _bays(target))  # a character is told by its bays
    worth = np.where(target, 0.6 + 0.4 * np.minimum(inside / 3, 1), stray)
    placements = _search(worth.astype(np.float32), kit, rng, BEAM)
    if placements is None:
        return None
    covered = np.zeros_like(target)
    for placed in placements:
        _fill(covered, placed, _scale(kit), 1)
    return Packed(placements, likeness(covered, target))


def likeness(mask: Points, other: Points) -> float:
    """From 0 to 1: how far two uint8 masks agree in what they cover, and in their bays."""
    if not mask.any():
        return 0.0
    return math.sqrt(_agreement(mask, other) * _agreement(_bays(mask), _bays(other)))


def _agreement(mask: Points, other: Points) -> float:
    """Intersection over union."""
    return int(np.count_nonzero(mask & other)) / max(1, int(np.count_nonzero(mask | other)))


def _bays(mask: Points) -> Points:
    hull = cv2.convexHull(cv2.findNonZero(mask))
    return np.asarray(cv2.fillConvexPoly(np.zeros_like(mask), hull, [1]) & (1 - mask))


def jumble(kit: FormKit, rng: Random) -> list[PlacedForm] | None:
    """All of the kit, edge to edge, in no shape in particular."""
    noise = np.random.default_rng(rng.getrandbits(32)).random((rng.randint(8, 20),) * 2, np.float32)
    worth = cv2.resize(noise, (BOARD_PX, BOARD_PX))
    steps = np.abs(np.arange(BOARD_PX) - BOARD_PX / 2) / BOARD_PX
    worth -= rng.uniform(0.5, 6) * np.hypot(steps, steps[:, None])
    return _search(worth, kit, rng, beam=1)


def _search(worth: Points, kit: FormKit, rng: Random, beam: int) -> list[PlacedForm] | None:
    scale = _scale(kit)
    worth[[0, -1]] = worth[:, [0, -1]] = _TAKEN
    best = np.argwhere(worth >= np.quantile(worth[::3, ::3], 0.96)).tolist()
    starts = np.array([complex(x, y) for y, x in rng.choices(best, k=40)], np.complex64)
    partials = [_Partial(0, worth, starts, ())]
    # Roughly the largest first: the small ones then fill what is left.
    for form in sorted(kit.forms, key=lambda form: -_area(form) * rng.uniform(0.55, 1.45)):
        partials = _extended(partials, form, scale, beam)
        if not partials:
            return None
    return list(partials[0].placements)


def _extended(partials: list[_Partial], form: Form, scale: float, beam: int) -> list[_Partial]:
    """The best ways to add one piece."""
    corners, probes, rim, beside = (scale * points for points in _landmarks(form))
    own = corners if partials[0].placements else np.zeros(1, np.complex64)
    worths = np.concatenate([partial.worth.ravel() for partial in partials])
    # By partial figure, turn, and pair of anchors.
    theirs = np.array([partial.anchors for partial in partials])
    places = theirs[:, None, :, None] - (_TURNS[:, None] * own)[None, :, None, :]
    places = places.reshape(len(partials), len(_TURNS), -1)
    pixels = _pixels(places) + BOARD_PX**2 * np.arange(len(partials))[:, None, None]

    def worth_at(points: Points) -> Points:
        offsets = _pixels(points[:, None] * _TURNS)[:, None, :, None]
        return np.asarray(worths.take(pixels + offsets, mode="clip"))

    contact = (worth_at(beside) <= _TAKEN).mean(axis=0)
    scores = (worth_at(probes).mean(axis=0) + CONTACT * contact) * _area(form)
    scores += np.array([partial.score for partial in partials], np.float32)[:, None, None]
    scores[worth_at(rim).min(axis=0) <= _TAKEN] = -np.inf
    extended: list[_Partial] = []
    seen = set()
    leaders = np.argpartition(-scores.ravel(), 8 * beam)[: 8 * beam]
    for index in leaders[np.argsort(-scores.ravel()[leaders])]:
        parent, turn, _ = where = np.unravel_index(index, scores.shape)
        placed = PlacedForm(form, complex(places[where]) / scale, complex(_TURNS[turn]))
        centre = placed.point(form.centroid) * scale / 3
        key = (parent, round(centre.real), round(centre.imag))
        if len(extended) == beam or scores[where] == -np.inf:
            break
        if key not in seen:
            seen.add(key)
            extended.append(_with(partials[parent], placed, scale, float(scores[where])))
    return extended


def _with(partial: _Partial, placed: PlacedForm, scale: float, score: float) -> _Partial:
    anchors = ((placed.at + placed.turn * _landmarks(placed.form)[0]) * scale).astype(np.complex64)
    if partial.placements:
        anchors = np.concatenate([partial.anchors, anchors])
    worth = _fill(partial.worth.copy(), placed, scale, _TAKEN)
    return _Partial(score, worth, anchors, (*partial.placements, placed))


def _pixels(points: Points) -> Points:
    """Places on the board, counted row by row."""
    return np.asarray(np.rint(points.imag) * BOARD_PX + np.rint(points.real), np.int64)


def _fill(board: Points, placed: PlacedForm, scale: float, value: float) -> Points:
    rings = [(ring * scale * 16).astype(np.int32) for ring in placed.contours()]
    return cv2.fillPoly(board, rings, [value], shift=4)


def _on_board(silhouette: Points, area_px: float) -> Points:
    left, top, width, height = cv2.boundingRect(silhouette)
    zoom = math.sqrt(area_px / np.count_nonzero(silhouette))
    zoom = min(zoom, 0.8 * BOARD_PX / max(width, height))
    x, y = (BOARD_PX / 2 - zoom * middle for middle in (left + width / 2, top + height / 2))
    return cv2.warpAffine(silhouette, np.array([[zoom, 0, x], [0, zoom, y]]), (BOARD_PX, BOARD_PX))


def _scale(kit: FormKit) -> float:
    """The board's pixels to one of the kit's units."""
    return math.sqrt(FIGURE_AREA_PX / sum(map(_area, kit.forms)))


@lru_cache(maxsize=256)
def _area(form: Form) -> float:
    outer, *holes = (as_rows(ring).astype(np.float32) for ring in (form.outline, *form.holes))
    return cv2.contourArea(outer) - sum(map(cv2.contourArea, holes))


@lru_cache(maxsize=256)
def _landmarks(form: Form) -> tuple[Points, ...]:
    """Its corners, and points that lie all over it, just inside it and just beside it."""
    corners = form.outline[:: math.ceil(len(form.outline) / MOST_CORNERS)]
    zoom = 40 / max(form.width, form.height)
    mask = _fill(np.zeros((48, 48), np.uint8), PlacedForm(form, (24 + 24j) / zoom), zoom, 1)
    rows, columns = np.nonzero(mask)
    body = (columns - 24 + 1j * (rows - 24)) / zoom
    probes = body[np.argsort(np.arange(len(body)) * _GOLDEN_RATIO % 1)[:PROBES]]
    sides = np.concatenate([(2 * corners + np.roll(corners, step)) / 3 for step in (1, -1)])
    rim = form.centroid + (corners - form.centroid) * 0.72
    beside = form.centroid + (sides - form.centroid) * 1.25
    return tuple(points.astype(np.complex64) for points in (corners, probes, rim, beside))
