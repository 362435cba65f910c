"""Kits that the boxes might hold. Nobody has measured the real ones, so these vary widely."""

import math
from collections.abc import Callable
from random import Random

import numpy as np

from companion.simulator.scenes.figures.forms import Points, as_rows
from companion.simulator.scenes.figures.kits import FormKit, piece_kit, stamp_kit

PIECES_IN_BOX = 29


def imagined_stamps(rng: Random, size: float = 100) -> FormKit:
    """Four stamps, each roughly `size` across."""

    def about(low: float, high: float) -> float:
        return size * rng.uniform(low, high)

    diameter, side, base, length = (
        about(0.8, 1.15),
        about(0.75, 1.1),
        about(0.9, 1.3),
        about(1, 1.7),
    )
    return stamp_kit(
        as_rows(_ellipse(diameter, diameter * rng.choice([1, 1, rng.uniform(0.75, 1)]))),
        as_rows(_box(side, side * rng.choice([1, 1, rng.uniform(0.8, 1)]))),
        as_rows(_triangle(base, base * rng.uniform(0.7, 1.1))),
        as_rows(_box(length, length / rng.uniform(2.2, 6.5))),
    )


def imagined_pieces(rng: Random, size: float = 100, count: int = PIECES_IN_BOX) -> FormKit:
    """Pieces whose areas are roughly `size` squared. About a third are bars."""
    makers = rng.choices(list(_SHARE_OF_BOX), list(_SHARE_OF_BOX.values()), k=count)
    return piece_kit([[as_rows(size * ring) for ring in make(rng)] for make in makers])


def chunky_pieces(rng: Random, size: float = 100) -> FormKit:
    """Five to seven pieces that fit edge to edge: a tangram, its like, or blocks and wedges."""
    lean = rng.choice((1, -1))
    large, small = _triangle(2, 2, 0), _triangle(1, 1, 0)
    rhomboid = np.array([0, 1, 1 + lean + 1j, lean + 1j])
    pieces = [large, large, small * math.sqrt(2), small, small, _box(1, 1), rhomboid]
    style = rng.random()
    if style < 0.2:
        others = [_box(2, 1), _box(3, 1), np.array([0, 2, 1 + 1j, 1j]), _curve(180, 9)]
        pieces = rng.choices(pieces + others, k=rng.randint(5, 7))
    elif style < 0.35:
        makers = (_block, _wedge, _wedge, _quadrilateral, _slice, _polygon, _bar, _disc, _oval)
        pieces = [make(rng)[0] for make in rng.choices(makers, k=rng.randint(5, 7))]
    return piece_kit([[as_rows(size * piece)] for piece in pieces])


def _curve(degrees: float, steps: int) -> Points:
    return np.exp(1j * np.radians(np.linspace(0, degrees, steps)))


def _ellipse(width: float, height: float) -> Points:
    circle = _curve(360, 29)[:-1]
    return np.asarray(circle.real * width / 2 + 1j * circle.imag * height / 2)


def _box(width: float, height: float) -> Points:
    return np.array([0, width, width + 1j * height, 1j * height])


def _triangle(base: float, height: float, peak: float = 0.5) -> Points:
    return np.array([0, base, peak * base - 1j * height])


def _bar(rng: Random) -> list[Points]:
    length = rng.uniform(1.3, 3.4)
    width = min(rng.uniform(0.25, 0.55), length / 2.8)
    if rng.random() < 0.7:
        return [_box(length, width)]
    cap = -1j * _curve(180, 7) * width / 2 + (length - width) / 2
    return [np.concatenate([cap, -cap])]


def _arc(rng: Random) -> list[Points]:
    sweep = rng.choice([180, 180, rng.uniform(100, 180), rng.uniform(180, 260)])
    curve, radius = _curve(sweep, 17), rng.uniform(0.7, 1.15) * math.sqrt(180 / sweep)
    return [np.concatenate([curve * radius, curve[::-1] * (radius - rng.uniform(0.24, 0.42))])]


def _crescent(rng: Random) -> list[Points]:
    outer = _curve(180, 15) * rng.uniform(0.7, 1.1)
    return [
        np.concatenate([outer, (outer.real + 1j * outer.imag * rng.uniform(0.4, 0.6))[-2:0:-1]])
    ]


def _elbow(rng: Random) -> list[Points]:
    width, tall = rng.uniform(0.28, 0.5), rng.uniform(1.4, 2.3)
    foot = tall * rng.uniform(0.6, 1)
    corners = [0, foot, foot - width * 1j, width - width * 1j, width - tall * 1j, -tall * 1j]
    return [np.array(corners)]


def _ring(rng: Random) -> list[Points]:
    circle = _ellipse(1, 1) * rng.uniform(1.1, 1.9)
    return [circle, circle * rng.uniform(0.45, 0.72)]


def _zigzag(rng: Random) -> list[Points]:
    steps = np.arange(rng.choice([4, 5, 6]))
    line = steps * rng.uniform(0.5, 0.7) + 1j * (steps % 2) * rng.uniform(0.4, 0.6)
    return [np.concatenate([line, line[::-1] + 1j * rng.uniform(0.3, 0.45)])]


def _disc(rng: Random) -> list[Points]:
    return [_ellipse(1, 1) * rng.uniform(0.6, 1.7)]


def _oval(rng: Random) -> list[Points]:
    return [_ellipse(1, rng.uniform(0.45, 0.75)) * rng.uniform(1.3, 2.2)]


def _leaf(rng: Random) -> list[Points]:
    along = np.linspace(-1, 1, 11)[:-1]
    side = (along + 1j * (1 - along**2) * rng.uniform(0.35, 0.55)) * rng.uniform(0.8, 1.2)
    return [np.concatenate([side, -side])]


def _slice(rng: Random) -> list[Points]:
    if rng.random() < 0.6:
        return [_curve(180, 15) * rng.uniform(0.6, 1.1)]
    return [np.append(_curve(90, 9), 0) * rng.uniform(1, 1.6)]


def _block(rng: Random) -> list[Points]:
    return [_box(rng.choice([1, rng.uniform(1, 2)]), 1) * rng.uniform(0.7, 1.3)]


def _wedge(rng: Random) -> list[Points]:
    return [_triangle(1, rng.uniform(0.5, 1.4), rng.choice([0, 0.5])) * rng.uniform(1.1, 2)]


def _quadrilateral(rng: Random) -> list[Points]:
    lean, height = rng.uniform(0.15, 0.35), 1j * rng.uniform(0.45, 0.75)
    corners = [0, 1, 1 + rng.choice([lean, -lean]) - height, lean - height]
    return [np.array(corners) * rng.uniform(1.2, 1.9)]


def _star(rng: Random) -> list[Points]:
    points = rng.choice([4, 5, 5, 6])
    radii = np.tile([1, rng.uniform(0.4, 0.65)], points)
    return [_curve(360, 2 * points + 1)[:-1] * radii * rng.uniform(0.7, 1.1)]


def _cross(rng: Random) -> list[Points]:
    half = rng.uniform(0.25, 0.4)
    arm = np.array([1 - half * 1j, 1 + half * 1j, half + half * 1j]) * rng.uniform(0.6, 0.9)
    return [np.concatenate([arm * 1j**quarter for quarter in range(4)])]


def _polygon(rng: Random) -> list[Points]:
    return [_curve(360, rng.choice([6, 7]))[:-1] * rng.uniform(0.55, 0.9)]


def _pebble(rng: Random) -> list[Points]:
    circle = _curve(360, 33)[:-1]
    ripples = sum(
        rng.uniform(0, 0.4 / lobes) * np.cos(lobes * np.angle(circle) + rng.uniform(0, math.tau))
        for lobes in (2, 3, 4, 5)
    )
    return [circle * (1 + ripples) * rng.uniform(0.55, 0.9)]


_SHARE_OF_BOX: dict[Callable[[Random], list[Points]], float] = {
    _bar: 10,
    _arc: 3,
    _crescent: 0.5,
    _elbow: 1.2,
    _ring: 1.5,
    _zigzag: 0.8,
    _disc: 2,
    _oval: 1,
    _leaf: 0.8,
    _slice: 1.6,
    _block: 2,
    _wedge: 2.2,
    _quadrilateral: 1,
    _star: 0.7,
    _cross: 0.3,
    _polygon: 0.5,
    _pebble: 1.2,
}
