"""Tells from the small previews which side of the table an arm comes from.

Lengths are in widths of the picture. A bearing is in degrees clockwise from the picture's top, as
seen from its middle.
"""

import cmath
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from vision.masks import blobs, closed, opened
from vision.table.arm_colours import ArmColours, colours_along, joined
from vision.table.hands import reaching_in
from vision.table.stillness import Glimpse
from vision.types import Image, Mask, Point

MOST_REACHES = 200  # that are worth keeping: 40 seconds of one arm
SAME_ARM_DEGREES = 25  # how far the bearings of one reach spread
_SEAT_WIDTHS = 1.0  # from the middle of a view of 60 cm to a player's shoulder
_HAND_WIDTHS = 0.2  # from the fingertips to whatever they hold
_NEARLY_WIDTHS = 0.02
_FOREARM_WIDTHS = 0.6
_LEAST_MOVING = 0.05  # of an arm, since the last preview
_MOST_CHANGED = 0.45  # of the picture. With more, the light or the camera has changed
_EDGE_PX = 3


class Reach(NamedTuple):
    """One arm, in one preview."""

    tip: Point
    bearing: float  # of its owner's seat
    colours: ArmColours = ()


def find_reaches(now: Glimpse, just_before: Glimpse, usual: Glimpse) -> list[Reach]:
    """The arms that move. `usual` is the table without them."""
    moving = now.changed(just_before) > 0
    reaches = list(_arms(now.covered(usual), moving, now.against(usual)))
    # A sleeve of the table's colour shows only by its shadow.
    return reaches or list(_arms(now.changed(usual) > 0, moving))


def _arms(changed: Mask, moving: Mask, levels: Image | None = None) -> Iterator[Reach]:
    changed, everywhere = opened(closed(changed, 2), 1), np.ones_like(changed)
    arms = reaching_in(changed, everywhere, everywhere) if changed.mean() < _MOST_CHANGED else None
    height, width = changed.shape
    for arm in blobs(arms) if arms is not None else ():
        rows, columns = np.argwhere(arm.mask).T + np.array([[arm.box[0].start], [arm.box[1].start]])
        points = (columns + 1j * rows) / width
        depths = np.minimum.reduce([rows, columns, height - 1 - rows, width - 1 - columns])
        if depths.min() > _EDGE_PX or moving[arm.box][arm.mask].mean() < _LEAST_MOVING:
            continue
        # The fingertips are the farthest from where the arm comes in.
        entries = points[depths <= _EDGE_PX][::5]
        tip = points[abs(points[:, None] - entries).min(axis=1).argmax()]
        arm_points = points[abs(points - tip) < _FOREARM_WIDTHS]
        is_hand = abs(arm_points - tip) <= abs(arm_points - tip).max() / 2
        hand, wrist = arm_points[is_hand].mean(), arm_points[~is_hand].mean()
        bearing = _seat(wrist - (0.5 + 0.5j * height / width), wrist - hand)
        colours = () if levels is None else colours_along(levels[rows, columns], abs(points - tip))
        yield Reach((float(tip.real), float(tip.imag)), bearing, colours)


def bearings_of_moves(
    reaches: Sequence[Reach], moves: Mapping[int, tuple[Point, Point]]
) -> dict[int, float]:
    """For moves that were seen together, each from its start to its end: those that are clear.

    An arm that clearly made one of them is no rival for the others.
    """
    clear = {key: bearing_of_move(reaches, *move) for key, move in moves.items()}
    taken = [bearing for bearing in clear.values() if bearing is not None]
    rest = [
        r for r in reaches if all(degrees_apart(r.bearing, b) >= SAME_ARM_DEGREES for b in taken)
    ]
    found = {
        key: bearing_of_move(rest, *moves[key]) if b is None else b for key, b in clear.items()
    }
    return {key: bearing for key, bearing in found.items() if bearing is not None}


def bearing_of_move(reaches: Sequence[Reach], start: Point, end: Point) -> float | None:
    """Of the arm that came nearest to both places, or None if another came nearly as near.

    The end counts for more, since like pieces may be taken for each other.
    """

    def miss(bearing: float, spot: Point) -> float:
        own = (tip for tip, other, _ in there if degrees_apart(other, bearing) < SAME_ARM_DEGREES)
        return min(_HAND_WIDTHS, *(math.dist(tip, spot) for tip in own))

    there = dict.fromkeys([*near(reaches, start), *near(reaches, end)])
    misses = {bearing: miss(bearing, end) + miss(bearing, start) / 2 for _, bearing, _ in there}
    if not misses:
        return None
    likely = [each for each in misses if misses[each] < min(misses.values()) + _NEARLY_WIDTHS]
    mean = math.degrees(cmath.phase(sum(cmath.rect(1, math.radians(each)) for each in likely)))
    is_one_arm = all(degrees_apart(each, mean) < SAME_ARM_DEGREES for each in likely)
    return round(mean) % 360 if is_one_arm else None


def colours_of_arm(reaches: Sequence[Reach], bearing: float, spot: Point) -> ArmColours:
    own = (r for r in near(reaches, spot) if degrees_apart(r.bearing, bearing) < SAME_ARM_DEGREES)
    return joined([reach.colours for reach in own])


def near(reaches: Sequence[Reach], spot: Point) -> list[Reach]:
    return [each for each in reaches if math.dist(each.tip, spot) < _HAND_WIDTHS]


def degrees_apart(one: float, other: float) -> float:
    return abs(math.remainder(one - other, 360))


def _seat(wrist: complex, outwards: complex) -> float:
    """Follows the arm out of the picture to the circle on which the players sit."""
    direction = outwards / max(abs(outwards), 1e-6)
    along = (wrist * direction.conjugate()).real
    beyond = math.sqrt(max(0, along**2 + _SEAT_WIDTHS**2 - abs(wrist) ** 2)) - along
    return math.degrees(cmath.phase((wrist + beyond * direction) * 1j)) % 360
