"""Random Shape it pieces: outlines of many families, each with a plain and a patterned side."""

import math
from collections.abc import Callable
from dataclasses import replace
from random import Random

import numpy as np

from companion.simulator.scenes.canvas import darker
from companion.simulator.scenes.generate.surroundings import hsv, pick
from companion.simulator.scenes.geometry import (
    Array,
    Colour,
    Points,
    area_and_centroid,
    box,
    heart,
    polar,
    polygon,
    regular,
    rounded_box,
)
from companion.simulator.scenes.pieces import Cutout, Pattern, PrintedSide
from companion.simulator.scenes.table import Table

_PATTERNS: tuple[Pattern, ...] = (
    "stripes",
    "stripes",
    "dots",
    "checks",
    "zigzag",
    "grid",
    "blotches",
)
_WHITE, _BLACK = (238, 241, 242), (38, 36, 36)
_LONGEST_REACH_MM = 62  # so that seven fit in a circle under the camera


def _band(middle: Points, width: float) -> Array:
    """A ribbon along a path."""
    along = np.gradient(np.asarray(middle), axis=0)
    aside = along[:, ::-1] * (1, -1) / np.linalg.norm(along, axis=1, keepdims=True) * width / 2
    return np.vstack([middle + aside, (middle - aside)[::-1]])


def _arc(radius: float, start: float, end: float) -> Array:
    return np.array([polar(radius, degrees) for degrees in np.linspace(start, end, 32)])


def _star(points: int, inner: float) -> Points:
    return [polar(inner if i % 2 else 1, 180 * i / points) for i in range(2 * points)]


def _blob(rng: Random) -> Points:
    turn = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    radius = 1 + sum(
        rng.uniform(0.04, 0.17) * np.sin(n * turn + rng.uniform(0, 7)) for n in (2, 3, 4)
    )
    return np.column_stack([radius * np.cos(turn), radius * np.sin(turn)])


def _wave(rng: Random) -> Points:
    x = np.linspace(0, rng.uniform(2.5, 4) * np.pi, 48)
    return _band(np.column_stack([x, rng.uniform(0.6, 0.9) * np.sin(x)]), rng.uniform(1.3, 1.8))


def _elbow(long: float, short: float) -> Points:
    return [(0, 0), (1, 0), (1, long - 1), (short, long - 1), (short, long), (0, long)]


def _cross(arm: float) -> Points:
    quarter = [(1, -1), (arm, -1), (arm, 1)]
    return [(z.real, z.imag) for n in range(4) for x, y in quarter for z in [complex(x, y) * 1j**n]]


# Each gives an outline and its holes, at any scale.
_FAMILIES: dict[str, Callable[[Random], list[Points]]] = {
    "disc": lambda rng: [regular(1)],
    "oval": lambda rng: [np.multiply(regular(1), (rng.uniform(1.3, 2), 1))],
    "square": lambda rng: [box(1, 1)],
    "rectangle": lambda rng: [box(rng.uniform(1.4, 2.5), 1)],
    "bar": lambda rng: [box(rng.uniform(4, 9), 1)],
    "stick": lambda rng: [rounded_box(rng.uniform(4, 9), 1, 0.49)],
    "triangle": lambda rng: [[(0, 0), (1, 0), (rng.choice((0, 0.5)), rng.uniform(0.6, 1.5))]],
    "trapezium": lambda rng: [[(0, 0), (2, 0), (rng.uniform(1.3, 2.5), 1), (0.5, 1)]],
    "polygon": lambda rng: [regular(1, rng.choice((5, 6)))],
    "half-disc": lambda rng: [_arc(1, 0, 180)],
    "wedge": lambda rng: [np.vstack([_arc(1, 0, rng.choice((60, 90, 290))), [(0, 0)]])],
    "drop": lambda rng: [np.vstack([_arc(1, -30, 210), [(0, -rng.uniform(2, 2.8))]])],
    "heart": lambda rng: [heart(1)],
    "star": lambda rng: [_star(rng.randint(4, 7), rng.uniform(0.45, 0.65))],
    "blob": lambda rng: [_blob(rng)],
    "crescent": lambda rng: [np.vstack([_arc(1, 0, 180), _arc(1, 180, 0)[1:-1] * (1, 0.4)])],
    "arch": lambda rng: [_band(_arc(1, 0, rng.uniform(110, 250)), rng.uniform(0.35, 0.6))],
    "wave": lambda rng: [_wave(rng)],
    "elbow": lambda rng: [_elbow(rng.uniform(3, 5), rng.uniform(2, 3.5))],
    "cross": lambda rng: [_cross(rng.uniform(2.5, 4))],
    "arrow": lambda rng: [[(0, -1), (4, -1), (4, -2.4), (7, 0), (4, 2.4), (4, 1), (0, 1)]],
    "ring": lambda rng: [regular(1), regular(rng.uniform(0.4, 0.7))],
    "frame": lambda rng: [box(rng.uniform(1.3, 1.5), 1.1), box(0.8, 0.55)],
    "tag": lambda rng: [rounded_box(2, 1, 0.3), np.add(regular(0.25), (0.5, 0))],
}


def random_cutout(rng: Random, family: str, front: PrintedSide, back: PrintedSide) -> Cutout:
    outline, *holes = _FAMILIES[family](rng)
    area, centroid = area_and_centroid(outline, holes)
    rings = [np.subtract(ring, centroid) for ring in (outline, *holes)]
    reach = np.linalg.norm(rings[0], axis=1).max()
    scale = min(rng.uniform(27, 54) / math.sqrt(area), _LONGEST_REACH_MM / reach)
    scaled = [polygon(ring * scale) for ring in rings]
    return Cutout(family, scaled[0], tuple(scaled[1:]), front, back)


def random_cutouts(rng: Random, table: Table, count: int = 7) -> tuple[list[Cutout], list[str]]:
    """Pieces whose fronts are plain and whose backs are patterned, and their tags."""
    odds = {"same-colour": 0.6, "one-colour": 0.1, "twins": 0.2, "camouflage": 0.2}
    tags = [tag for tag, chance in odds.items() if rng.random() < chance]
    first_hue = rng.uniform(0, 360)
    colours = [_printed_colour(rng, first_hue + 360 * index / count) for index in range(count)]
    table_colour = np.add(table.dark, table.pale) / 2
    colours = [_standing_out(colour, table_colour) for colour in colours]
    if "one-colour" in tags:
        colours = [colours[0]] * count
    if "camouflage" in tags:
        blue, green, red = table_colour.tolist()
        colours[-1] = darker((blue, green, red), 0.82 if table_colour.max() > 130 else 1.35)

    families = rng.sample(list(_FAMILIES), min(count, len(_FAMILIES)))
    cutouts = []
    for index, colour in enumerate(colours):
        other = _standing_out(_printed_colour(rng, rng.uniform(0, 360)), table_colour)
        back = _patterned(rng, colour if "same-colour" in tags else other)
        cutouts.append(
            random_cutout(rng, families[index % len(families)], PrintedSide(colour), back)
        )
    if "twins" in tags and count > 1:
        cutouts[1] = replace(cutouts[0])
    if any(cutout.holes for cutout in cutouts):
        tags.append("pierced")
    return cutouts, tags


def _printed_colour(rng: Random, hue: float) -> Colour:
    if rng.random() < 0.06:
        return _BLACK
    return hsv(hue + rng.uniform(-20, 20), rng.uniform(0.45, 0.9), rng.uniform(0.5, 0.95))


def _standing_out(colour: Colour, table_colour: Array) -> Colour:
    """Only a piece that is tagged so may be close to the table's colour."""
    if np.abs(table_colour - colour).max() > 35:
        return colour
    return (
        darker(colour, 0.55) if max(colour) > 130 else (colour[0] + 90, colour[1] + 60, colour[2])
    )


def _patterned(rng: Random, colour: Colour) -> PrintedSide:
    accent = pick(rng, {_WHITE: 65, _BLACK: 20, darker(colour, 0.55): 15})
    if np.abs(np.subtract(accent, colour)).max() < 50:
        accent = _WHITE if max(colour) < 130 else _BLACK
    return PrintedSide(
        colour, rng.choice(_PATTERNS), accent, rng.uniform(5, 12), rng.uniform(0, 180)
    )
