"""The ways to write each character, as strokes without thickness."""

import cmath
import itertools
import math
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from pathlib import Path

import numpy as np

HEIGHT = 10  # of the grid in characters.txt
MEETING_DISTANCE = 0.7  # an end this near another stroke is joined to it
CURVE_STEPS = 12


class Line(Enum):
    STRAIGHT = auto()
    ARC = auto()
    BOWL = auto()  # an arc whose two ends are on one straight stroke, as in P
    LOOP = auto()


@dataclass(frozen=True)
class Stroke:
    line: Line
    points: tuple[complex, ...]  # evenly spaced
    joined: tuple[bool, bool] = (False, False)  # whether its start and its end meet another stroke

    @property
    def length(self) -> float:
        return sum(abs(b - a) for a, b in itertools.pairwise(self.points))

    def at(self, fraction: float) -> complex:
        steps = len(self.points) - 1
        step = min(int(fraction * steps), steps - 1)
        start, end = self.points[step : step + 2]
        return start + (end - start) * (fraction * steps - step)


@dataclass(frozen=True)
class Skeleton:
    character: str
    name: str
    held_out: bool
    strokes: tuple[Stroke, ...]


@cache
def skeletons() -> tuple[Skeleton, ...]:
    lines = Path(__file__).with_name("characters.txt").read_text(encoding="utf-8").splitlines()
    return tuple(_skeleton(line) for line in lines if not line.startswith("#"))


def _skeleton(line: str) -> Skeleton:
    title, text = line.split(":")
    character, name = title.split()
    strokes = [stroke for part in text.split(";") for stroke in _strokes(part.split())]
    joined = tuple(_joined(stroke, [s for s in strokes if s is not stroke]) for stroke in strokes)
    return Skeleton(character, name.rstrip("!"), name.endswith("!"), joined)


def _strokes(words: list[str]) -> list[Stroke]:
    match words:
        case ["loop", centre, radius]:
            return [Stroke(Line.LOOP, _curve(_point(centre), 1j * float(radius), math.tau))]
        case ["arc", start, middle, end]:
            return [Stroke(Line.ARC, _arc(_point(start), _point(middle), _point(end)))]
        case _:
            return [Stroke(Line.STRAIGHT, ends) for ends in itertools.pairwise(map(_point, words))]


def _point(word: str) -> complex:
    x, y = word.split(",")
    return complex(float(x), -float(y))


def _curve(centre: complex, spoke: complex, sweep: float) -> tuple[complex, ...]:
    steps = range(CURVE_STEPS + 1)
    return tuple(centre + spoke * cmath.rect(1, sweep * step / CURVE_STEPS) for step in steps)


def _arc(start: complex, middle: complex, end: complex) -> tuple[complex, ...]:
    bulge = (middle - start) / (end - start)
    centre = start + (end - start) * (bulge - abs(bulge) ** 2) / (2j * bulge.imag)
    sweep = cmath.phase((end - centre) / (start - centre)) % math.tau
    return _curve(centre, start - centre, sweep if bulge.imag < 0 else sweep - math.tau)


def _joined(stroke: Stroke, others: list[Stroke]) -> Stroke:
    ends = stroke.points[0], stroke.points[-1]
    start, end = (any(_meets(point, other) for other in others) for point in ends)
    closed = stroke.line is Line.ARC and any(
        other.line is Line.STRAIGHT and all(_meets(point, other) for point in ends)
        for other in others
    )
    return Stroke(Line.BOWL if closed else stroke.line, stroke.points, (start, end))


def _meets(point: complex, stroke: Stroke) -> bool:
    return any(abs(stroke.at(part) - point) < MEETING_DISTANCE for part in np.linspace(0, 1, 40))
