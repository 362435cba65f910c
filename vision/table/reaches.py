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
from vision.table.arm_colours import ArmColours, colours_along, differ, joined
from vision.table.hands import reaching_in
from vision.table.stillness import Glimpse
from vision.types import Image, Mask, Point

MOST_REACHES = 200  # that are worth keeping: 40 seconds of one arm
_ONE_ARM_DEGREES = 40  # how far the bearings of one reach spread
_SEAT_WIDTHS = 1.0  # from the middle of a view of 60 cm to a player's shoulder
_HAND_WIDTHS = 0.2  # from the fingertips to whatever they hold
_NEARLY_WIDTHS = 0.02
_MOST_MISS_WIDTHS = 0.8  # a sleeve shows where a hand of the table's colour does not
_FOREARM_WIDTHS = 0.6
_LEAST_MOVING = 0.05  # of an arm, since the last preview
_MOST_CHANGED = 0.45  # of the picture. With more, the light or the camera has changed
_EDGE_PX = 3


class Reach(NamedTuple):
    """One arm, in one preview."""

    tip: Point
    bearing: float  # of its owner's seat
    colours: ArmColours = ()


class Side(NamedTuple):
    """Whose arm it was, as far as the camera can tell."""

    bearing: float
    colours: ArmColours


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


def sides_of_moves(
    reaches: Sequence[Reach], moves: Mapping[int, tuple[Point, Point]]
) -> dict[int, Side]:
    """For moves that were seen together, each from its start to its end: whose arm made each one.

    A move is left out if another arm fits it nearly as well. The clearest moves choose first, and
    an arm that made one is less likely to have made another.
    """
    arms, sides = _by_arm(reaches), {}
    misses = {key: [_miss(arm, *move) for arm in arms] for key, move in moves.items()}
    busy = np.zeros(len(arms))
    for key in sorted(moves, key=lambda key: -_lead(misses[key])):
        costs = busy + misses[key]
        (likely,) = np.nonzero(costs < costs.min(initial=_MOST_MISS_WIDTHS) + _NEARLY_WIDTHS)
        if len(likely) == 1:
            arm, busy[likely] = arms[likely[0]], _HAND_WIDTHS / 2
            sides[key] = Side(round(_bearing(arm)) % 360, joined([each.colours for each in arm]))
    return sides


def _by_arm(reaches: Sequence[Reach]) -> list[list[Reach]]:
    """Each arm's reaches, oldest first. Those that show most of an arm begin the groups."""
    arms: list[list[Reach]] = []
    for reach in sorted(reaches, key=lambda each: -len(each.colours)):
        alike = [arm for arm in arms if not differ(arm[0].colours, reach.colours)]
        apart = [degrees_apart(_bearing(arm), reach.bearing) for arm in alike]
        if apart and min(apart) < _ONE_ARM_DEGREES:
            alike[int(np.argmin(apart))].append(reach)
        else:
            arms.append([reach])
    return [sorted(arm, key=reaches.index) for arm in arms]


def _bearing(arm: Sequence[Reach]) -> float:
    return math.degrees(cmath.phase(sum(cmath.rect(1, math.radians(r.bearing)) for r in arm)))


def _miss(arm: Sequence[Reach], start: Point, end: Point) -> float:
    """By how far it missed the start, and then the end. A mere scrap of an arm counts for less."""
    to_start, to_end = (np.array([math.dist(r.tip, spot) for r in arm]) for spot in (start, end))
    scrap = _HAND_WIDTHS / 2 / sum(1 + len(reach.colours) for reach in arm)
    return float(min(np.minimum.accumulate(to_start) + to_end)) + scrap


def _lead(misses: Sequence[float]) -> float:
    best, second, *_ = sorted([*misses, _MOST_MISS_WIDTHS, _MOST_MISS_WIDTHS])
    return second - best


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
