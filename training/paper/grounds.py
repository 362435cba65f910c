"""Textures for the collages' tables: photographs, the scene generator's, and abstract ones."""

from random import Random

import cv2
import numpy as np

from companion.simulator.scenes.canvas import smooth_noise
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.generate.surroundings import hsv
from companion.simulator.scenes.geometry import Array, Colour, Pose, box, regular
from companion.simulator.scenes.patterns import spots
from samples.hardships import busy_table
from training.photographs import Photographs

_SIDE_PX = 700
_KINDS = {
    "plain": 28,
    "busy": 30,
    "photographed": 22,
    "clouds": 6,
    "spots": 9,
    "leaves": 5,
    "chequers": 4,
}


def random_ground(rng: Random, photographs: Photographs) -> Array:
    """A square BGR texture that tiles when mirrored."""
    kind = around.pick(rng, _KINDS)
    if kind == "photographed":
        return cv2.resize(rng.choice(photographs.textures), (_SIDE_PX,) * 2)
    if kind in ("plain", "busy"):
        table, _ = around.random_table(rng) if kind == "plain" else busy_table(rng)
        return cv2.resize(table.texture(), (_SIDE_PX,) * 2, interpolation=cv2.INTER_AREA)
    abstract = {"clouds": _clouds, "spots": _spots, "leaves": _dead_leaves, "chequers": _chequers}
    ground = abstract[kind](rng)
    return np.asarray(
        np.clip(ground * _grain(rng) ** (0.1 if kind == "spots" else 1), 0, 255), np.uint8
    )


def _muted_colour(rng: Random) -> Colour:
    hue = rng.choice((rng.uniform(10, 45), rng.uniform(0, 360)))
    return hsv(hue, rng.uniform(0, 0.9) ** 1.5, rng.uniform(0.08, 0.95))


def _grain(rng: Random) -> Array:
    """Gains around 1, with detail at several scales and often drawn out one way."""
    stretch, shape = rng.choice((1, 1, rng.uniform(2, 25))), (_SIDE_PX, _SIDE_PX)
    octaves = [
        rng.random() ** 2 * smooth_noise(around.new_seed(rng), shape, (cell * stretch, cell))
        for cell in (2, 5, 14, 50)
    ]
    return np.asarray(np.exp(rng.uniform(0.02, 0.25) * np.sum(octaves, axis=0))[..., None])


def _clouds(rng: Random) -> Array:
    return np.asarray(np.array(_muted_colour(rng), np.float32) * _grain(rng))


def _spots(rng: Random) -> Array:
    """Bright shapes on a pale cloth: the table that looks most like a stamped sheet."""
    ground = np.zeros((_SIDE_PX, _SIDE_PX, 3), np.uint8)
    ground[:] = hsv(rng.uniform(0, 360), rng.uniform(0, 0.5) ** 2, rng.uniform(0.8, 0.97))
    spots(ground, 1, rng)
    return ground


def _dead_leaves(rng: Random) -> Array:
    """Shapes heaped at random, a classic stand-in for the statistics of real pictures."""
    ground = np.zeros((_SIDE_PX, _SIDE_PX, 3), np.uint8)
    colours = [_muted_colour(rng) for _ in range(rng.randint(2, 8))]
    ground[:] = colours[0]
    largest = rng.uniform(8, 60)
    for _ in range(round(20_000 / largest)):
        size = largest * rng.random() ** 2 + 2
        shape = rng.choice((regular(size), regular(size, 3), box(4 * size, size / 4)))
        pose = Pose(rng.uniform(0, _SIDE_PX), rng.uniform(0, _SIDE_PX), rng.uniform(0, 360))
        cv2.fillConvexPoly(ground, pose.apply(shape).astype(np.int32), rng.choice(colours))
    return ground


def _chequers(rng: Random) -> Array:
    cells = np.arange(_SIDE_PX) // rng.randint(8, 45)
    colours = np.array([_muted_colour(rng), hsv(45, rng.uniform(0, 0.3), rng.uniform(0.6, 0.95))])
    return np.asarray(colours[(cells[:, None] + cells[None]) % 2])
