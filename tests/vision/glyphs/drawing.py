"""Figures written out by coordinates, sharing nothing with those that the network learnt from."""

import cmath
import math

from vision.pieces.results import Piece
from vision.sheets.results import Impression, Ink, Stamp


def bar(start, end, width=18):
    side = (end - start) / abs(end - start) * 1j * width / 2
    return [start + side, end + side, end - side, start - side]


def curve(centre, radius, first=0, last=345):
    return [centre + cmath.rect(radius, math.radians(a)) for a in range(first, last + 1, 15)]


def disc(centre, radius=30):
    return curve(centre, radius)


def arc(centre, radius, first, last, width=18):
    outer, inner = (curve(centre, radius + side * width / 2, first, last) for side in (1, -1))
    return outer + inner[::-1]


def square(centre, side=60):
    return bar(centre - side / 2, centre + side / 2, side)


def triangle(centre, side=66):
    return [centre + side * corner for corner in (-0.5 + 0.43j, 0.5 + 0.43j, -0.43j)]


def moved(figure, shift=0, degrees=0, scale=1):
    turn = cmath.rect(scale, math.radians(degrees))
    return [[point * turn + shift for point in shape] for shape in figure]


def outline(shape):
    return tuple((point.real, point.imag) for point in shape)


def stamped(figure):
    """The recogniser goes by outlines alone, so the stamp and the ink can be any."""
    return [Impression(Stamp.RECTANGLE, Ink.YELLOW, 0, 0, outline(shape)) for shape in figure]


def laid(figure, angle=40):
    return [
        Piece(number, 0, 0, (0, 0), 50, angle, 1, False, (), outline(shape))
        for number, shape in enumerate(figure)
    ]


T = [bar(-50, 50), bar(5j, 105j)]
K = [bar(0, 100j), bar(5 + 52j, 62), bar(5 + 48j, 62 + 100j)]
FOUR = [bar(0, 62j), bar(-8 + 55j, 62 + 55j), bar(56, 56 + 110j)]
TWO = [arc(30 + 30j, 28, -180, 30), bar(56 + 42j, 2 + 104j), bar(-4 + 104j, 66 + 104j)]
Y = [bar(0, 95j), bar(0, -55 - 75j), bar(0, 55 - 75j)]
