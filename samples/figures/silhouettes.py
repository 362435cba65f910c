"""Thick characters, people, animals, houses and boats, as masks for `packing` to fill.

A mask is uint8, holds 0 and 1, and is `SIDE_PX` square. Drawings use x and y from -1 to 1, y down.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random

import cv2
import numpy as np

from companion.simulator.scenes.figures.forms import Points, as_rows, turn_of
from companion.simulator.scenes.figures.skeletons import HEIGHT, Skeleton

SIDE_PX = 128
_UNIT_PX = 40


class _Drawing:
    def __init__(self) -> None:
        self.mask = np.zeros((SIDE_PX, SIDE_PX), np.uint8)

    def polygon(self, *corners: complex) -> None:
        points = as_rows(np.array(corners, complex)) * _UNIT_PX + SIDE_PX / 2
        cv2.fillPoly(self.mask, [points.astype(np.int32)], [1])

    def limb(self, start: complex, end: complex, width: float, end_width: float) -> complex:
        """Returns its end, from which the next may go on."""
        side = (end - start) / abs(end - start) * 0.5j
        near, far = side * width, side * end_width
        self.polygon(start + near, end + far, end - far, start - near)
        return end

    def diamond(self, centre: complex, radius: float, degrees: float = 0) -> None:
        self.polygon(*(centre + radius * turn_of(degrees + 90 * corner) for corner in range(4)))


def thick_character(skeleton: Skeleton, rng: Random) -> Points:
    """With strokes up to a third of its height thick, and sometimes with wedge serifs."""
    drawing, width = _Drawing(), rng.uniform(0.3, 0.52)
    serifs = rng.choice((0, 0, 0.5, 1))
    for stroke in skeleton.strokes:
        points = [point * 1.7 / HEIGHT - 0.65 + 0.85j for point in stroke.points]
        own = width * rng.uniform(0.75, 1.25)
        for start, end in pairwise(points):
            beyond = (end - start) / abs(end - start) * own * (0.4 if len(points) == 2 else 0.15)
            drawing.limb(start - beyond, end + beyond, own, own)
        for joined, tip, inner in zip(
            stroke.joined, (points[0], points[-1]), (points[1], points[-2]), strict=True
        ):
            if not joined and rng.random() < serifs:
                along = (tip - inner) / abs(tip - inner) * own
                drawing.limb(tip - 0.6 * along, tip + 0.4 * along, own, 1.9 * own)
    return drawing.mask


def lopsided(mask: Points, rng: Random) -> Points:
    """Wider or narrower, slanted, and larger at one side."""
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) - 0.5
    stretch = np.array([[rng.uniform(0.72, 1.05), 0], [rng.gauss(0, 0.06), 0.9]])
    corners = square @ stretch + [[rng.gauss(0, 0.03) for _ in "xy"] for _ in square]
    start, end = (((each + 0.5) * SIDE_PX).astype(np.float32) for each in (square, corners))
    return cv2.warpPerspective(mask, cv2.getPerspectiveTransform(start, end), (SIDE_PX, SIDE_PX))


def _towards(rng: Random, length: float, degrees: Sequence[float]) -> complex:
    """Clockwise from the right, within that range."""
    return length * rng.uniform(0.7, 1.3) * turn_of(rng.uniform(*degrees))


def _person(drawing: _Drawing, rng: Random) -> None:
    """Standing, running, sitting or in a robe."""
    neck = _towards(rng, 0.7, (-125, -55))
    drawing.limb(0, neck, rng.uniform(0.3, 0.7), rng.uniform(0.2, 0.7))
    drawing.diamond(neck * (1 + 0.3 / abs(neck)), 0.3, rng.choice((0, 0, 45)))
    for degrees in rng.sample([(-60, 70), (110, 240)], rng.randint(0, 2)):
        drawing.limb(0.8 * neck, 0.8 * neck + _towards(rng, 0.75, degrees), 0.36, rng.random() / 4)
    if rng.random() < 0.3:
        hem = drawing.limb(0, _towards(rng, 0.8, (70, 110)), 0.4, rng.uniform(0.6, 1.3))
        drawing.diamond(hem + rng.uniform(-0.4, 0.4) + 0.1j, 0.2)
        return
    for degrees in ((0, 90), (rng.choice((20, 90)), 160)):
        knee = drawing.limb(0, _towards(rng, 0.55, degrees), 0.5, 0.3)
        foot = drawing.limb(knee, knee + _towards(rng, 0.45, (40, 170)), 0.3, 0.1)
        drawing.diamond(foot, rng.uniform(0.02, 0.2))


def _beast(drawing: _Drawing, rng: Random) -> None:
    """On its legs, or sitting up."""
    chest = _towards(rng, 0.5, rng.choice([(-10, 10), (-80, -30)]))
    drawing.limb(-chest, chest, rng.uniform(0.4, 1), rng.uniform(0.4, 0.7))
    head = drawing.limb(0.8 * chest, chest + _towards(rng, 0.45, (-100, 0)), 0.4, 0.25)
    drawing.limb(head - 0.15, head + _towards(rng, 0.4, (-20, 50)), 0.42, rng.random() / 4)
    for _ in range(rng.randint(0, 2)):
        drawing.limb(head, head + _towards(rng, 0.5, (-150, -50)), 0.3, 0.05)
    for hip in (0.8 * chest, -0.8 * chest):
        drawing.limb(hip, hip + _towards(rng, 0.7, (50, 130)), 0.45, rng.random() / 4)
    if rng.random() < 0.8:
        drawing.limb(-chest, -chest + _towards(rng, 0.65, (130, 270)), 0.22, 0.22)


def _bird(drawing: _Drawing, rng: Random) -> None:
    """Swimming, wading or flying."""
    drawing.polygon(0.6, _towards(rng, 0.5, (-130, -60)), _towards(rng, 0.9, (160, 220)), 0.5j)
    bend = drawing.limb(0.4, 0.4 + _towards(rng, 0.45, (-90, -10)), 0.35, 0.25)
    head = drawing.limb(bend, bend + _towards(rng, rng.choice((0.1, 0.5)), (-130, -50)), 0.25, 0.25)
    drawing.limb(head - 0.1, head + _towards(rng, 0.4, (-20, 50)), 0.35, 0)
    for degrees in rng.sample([(60, 120), (60, 120), (-150, -80), (100, 150)], rng.randint(0, 2)):
        drawing.limb(0, _towards(rng, 1, degrees), rng.uniform(0.25, 0.7), 0.1)


def _fish(drawing: _Drawing, rng: Random) -> None:
    """Or, another way up, a rocket, an aeroplane or a fir."""
    girth, waist = rng.uniform(0.3, 0.7) * 1j, rng.uniform(-0.2, 0.5)
    drawing.polygon(1, waist + girth, -0.7, waist - girth)
    drawing.limb(-0.35, -1, 0.1, rng.uniform(0.5, 1.2))
    fin = _towards(rng, 0.9, (90, 140))
    for tip in rng.sample([fin, fin.conjugate()], rng.randint(0, 2)):
        drawing.limb(waist, waist + tip, 0.55, 0.05)


def _house(drawing: _Drawing, rng: Random) -> None:
    width, roof = rng.uniform(0.6, 1.7), rng.uniform(0.5, 0.9)
    drawing.limb(0, rng.uniform(0.5, 1.2) * 1j, width, width)
    drawing.limb(0, -roof * 1j, width * rng.uniform(1, 1.5), rng.choice((0, width / 2)))
    if rng.random() < 0.6:
        drawing.limb(width / 3, width / 3 - roof * 1j, 0.35, 0.35)


def _boat(drawing: _Drawing, rng: Random) -> None:
    length = rng.uniform(1.3, 2.2)
    drawing.limb(0.4j, rng.uniform(0.7, 0.9) * 1j, length, length - 0.8)
    for side in rng.sample([-1, 1], rng.randint(1, 2)):
        foot = rng.uniform(-0.2, 0.2) + 0.4j
        clew = foot + side * rng.uniform(0.6, 1) - rng.choice((0, 0.15, 0.6)) * 1j
        drawing.polygon(foot, foot - rng.uniform(0.7, 1.6) * 1j, clew)


def _vessel(drawing: _Drawing, rng: Random) -> None:
    """Symmetrical about its axis: a vase, a candle, a tree, a lamp or an arrow."""
    steps = rng.randint(2, 4)
    step = rng.uniform(1.2, 2.4) / steps * 1j
    for level in range(steps):
        top = (level - steps / 2) * step
        drawing.limb(top, top + step, rng.uniform(0.05, 1.3), rng.uniform(0.2, 1.3))


def _contraption(drawing: _Drawing, rng: Random) -> None:
    """A lump with things on it: a teapot, a watering can, a pram."""
    drawing.diamond(0, rng.uniform(0.4, 0.7), rng.choice((0, 45)))
    ends = [0j]
    for _ in range(rng.randint(3, 5)):
        start = rng.choice([0j, *ends[:3]])
        end = start + _towards(rng, 0.5 if start else 0.85, (0, 360))
        ends.append(drawing.limb(start, end, rng.uniform(0.1, 0.7), rng.uniform(0, 0.5)))


SUBJECTS: dict[str, Callable[[_Drawing, Random], None]] = {
    "person": _person,
    "beast": _beast,
    "bird": _bird,
    "fish": _fish,
    "house": _house,
    "boat": _boat,
    "vessel": _vessel,
    "contraption": _contraption,
}


def picture_of(subject: str, rng: Random) -> Points:
    drawing = _Drawing()
    SUBJECTS[subject](drawing, rng)
    return drawing.mask
