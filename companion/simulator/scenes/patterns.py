"""What is printed on a table's covering, in colour: spots, flowers, newsprint, tartan."""

import colorsys
import itertools
import string
from collections.abc import Callable
from random import Random

import cv2
import numpy as np

from companion.simulator.scenes.canvas import smooth_noise
from companion.simulator.scenes.geometry import Array, Colour, Pose, polar, regular

# Each draws on a square picture of the bare covering, given its pixels per millimetre.
Pattern = Callable[[Array, float, Random], None]


def spots(picture: Array, px_per_mm: float, rng: Random) -> None:
    """Dots, flowers or small polygons, some as large and bright as an impression."""
    radius = rng.uniform(2.5, 9) * px_per_mm
    pitch, jitter = round(radius * rng.uniform(3.2, 8)), rng.choice((0, 0.2))
    colours = [_dye(rng) for _ in range(rng.choice((1, 2, 4, 5)))]
    sides, petals = rng.choice((24, 24, 24, 24, 3, 4)), rng.random() < 0.3
    heart = _dye(rng)
    for row, column in itertools.product(range(len(picture) // pitch + 2), repeat=2):
        x, y = ((at + rng.gauss(0, jitter)) * pitch for at in (column + row % 2 / 2, row))
        colour, pose = rng.choice(colours), Pose(x, y, rng.uniform(0, 360))
        if petals:
            for degrees in range(0, 360, 72):
                petal = np.add(regular(radius / 2, 12), polar(0.7 * radius, degrees))
                _fill(picture, pose.apply(petal), colour)
            _fill(picture, pose.apply(regular(radius / 3, 12)), heart)
        else:
            _fill(picture, pose.apply(regular(radius, sides)), colour)


def newsprint(picture: Array, px_per_mm: float, rng: Random) -> None:
    """Columns of text, with headlines, photographs and blank gaps."""
    column = round(rng.uniform(40, 75) * px_per_mm)
    width, ink = column - round(rng.uniform(4, 10) * px_per_mm), (rng.uniform(20, 110),) * 3
    line_px = rng.uniform(2.8, 4.5) * px_per_mm
    for left in range(0, len(picture) - width, column):
        strip, top = picture[:, left : left + width].copy(), 0
        while top < len(strip):
            kind = rng.choices(("text", "headline", "photo", "gap"), (60, 3, 1.2, 4))[0]
            height = round(line_px * {"text": 1, "headline": 2.6, "photo": 11, "gap": 2}[kind])
            block = strip[top : top + height]
            if kind == "photo" and len(block) > 1:
                block[:] = _photograph((len(block), width), rng)
            elif kind != "gap":
                words = "".join(rng.choices(string.ascii_lowercase + "     ", k=70))
                weight = 2 if kind == "headline" else 1
                origin, font = (0, round(0.75 * height)), cv2.FONT_HERSHEY_SIMPLEX
                cv2.putText(block, words, origin, font, height / 32, ink, weight, cv2.LINE_AA)
            top += height
        picture[:, left : left + width] = strip


def tartan(picture: Array, px_per_mm: float, rng: Random) -> None:
    """Bands of several widths and colours, the same both ways."""
    bands = [
        np.tile(_dye(rng) if n % 2 else (255,) * 3, (round(rng.uniform(2, 28) * px_per_mm), 1))
        for n in range(rng.choice((2, 4, 6)))
    ]
    threads = np.resize(np.vstack(bands), (len(picture), 3)).astype(np.float32) / 510
    picture[:] = picture * (threads[None] + threads[:, None])


PATTERNS: dict[str, Pattern] = {"spots": spots, "newspaper": newsprint, "tartan": tartan}


def _dye(rng: Random) -> Colour:
    saturation = rng.uniform(0.5, 0.95) if rng.random() < 0.8 else 0
    red, green, blue = colorsys.hsv_to_rgb(rng.random(), saturation, rng.uniform(0.55, 0.98))
    return 255 * blue, 255 * green, 255 * red


def _fill(picture: Array, outline: Array, colour: Colour) -> None:
    cv2.fillConvexPoly(picture, np.rint(outline).astype(np.int32), colour, cv2.LINE_AA)


def _photograph(shape: tuple[int, int], rng: Random) -> Array:
    cell_px = (shape[1] / rng.uniform(3, 8),) * 2
    light, *tints = (smooth_noise(rng.getrandbits(24), shape, cell_px) for _ in range(4))
    colours = 120 + 50 * light[..., None] + rng.choice((0, 15, 35)) * np.dstack(tints)
    return np.asarray(np.clip(colours, 0, 255), np.uint8)
