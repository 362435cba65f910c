"""What else lies on a games table: word cards, ink pads, stamps, tokens, pencils, a glass."""

from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from typing import Literal, TypeAlias

import numpy as np

from companion.simulator.scenes.canvas import Canvas, Sprite, darker
from companion.simulator.scenes.geometry import (
    ORIGIN,
    Array,
    Colour,
    Polygon,
    Pose,
    heart,
    polygon,
    regular,
    rounded_box,
)

PropKind: TypeAlias = Literal[
    "card", "ink-pad", "stamp", "token", "heart", "pen", "glass",
    "counter", "pencil", "die", "eraser", "napkin",
]  # fmt: skip

_WHITE, _BLACK, _BEECH = (240, 243, 244), (36, 34, 34), (112, 160, 200)
_OUTLINE_AND_HEIGHT: dict[PropKind, tuple[Polygon, float]] = {
    "card": (rounded_box(66, 43, 3), 0.5),
    "ink-pad": (rounded_box(38, 38, 6), 12),
    "stamp": (rounded_box(26, 26, 3), 22),
    "token": (regular(12), 2),
    "heart": (heart(25), 2),
    "pen": (rounded_box(130, 8, 3), 7),
    "glass": (regular(35), 40),
    "counter": (regular(10), 2),
    "pencil": (rounded_box(150, 7, 1), 4),
    "die": (rounded_box(16, 16, 2), 12),
    "eraser": (rounded_box(32, 11, 2), 7),
    "napkin": (rounded_box(125, 125, 1), 2),
}


@dataclass(frozen=True)
class Prop:
    kind: PropKind
    pose: Pose = ORIGIN
    colour: Colour = (70, 150, 60)
    word: str = ""  # on a card
    emblem: Polygon = ()  # on a stamp's handle, or the shape of a counter
    scale: float = 1
    seed: int = 0  # chooses among the looks of its kind

    @property
    def outline(self) -> Polygon:
        return polygon(np.multiply(_unscaled_outline(self), self.scale))

    @property
    def height_mm(self) -> float:
        return _OUTLINE_AND_HEIGHT[self.kind][1]

    def sprite(self) -> Sprite:
        return _draw(replace(self, pose=ORIGIN))


def _unscaled_outline(prop: Prop) -> Polygon:
    is_shaped = prop.kind == "counter" and prop.emblem
    return prop.emblem if is_shaped else _OUTLINE_AND_HEIGHT[prop.kind][0]


@lru_cache(maxsize=24)
def _draw(prop: Prop) -> Sprite:
    outline, rng = np.array(_unscaled_outline(prop)), Random(prop.seed)
    canvas = Canvas.around(outline, px_per_mm=4)
    alpha = canvas.area(outline)
    canvas.fill(prop.colour)
    match prop.kind:
        case "card":
            if prop.seed and rng.random() < 0.5:  # its border is printed inside a white edge
                canvas.fill(_WHITE)
                border = canvas.line(rounded_box(60, 37, 1), rng.uniform(0.5, 4), closed=True)
                canvas.paint(border, prop.colour)
            else:
                canvas.paint(canvas.area(rounded_box(60, 37, 2)), _WHITE)
            canvas.paint(canvas.text(prop.word, (0, 0), 7), _BLACK)
        case "ink-pad":
            canvas.fill(_BLACK)
            canvas.paint(canvas.area(outline * 0.78), darker(prop.colour, 0.7))
        case "stamp":
            canvas.fill(_BEECH)
            canvas.paint(canvas.line(outline[:14], 5), darker(_BEECH, 0.6))
            if prop.emblem:
                emblem = np.multiply(prop.emblem, 8 / np.abs(prop.emblem).max())
                canvas.paint(canvas.area(emblem), prop.colour)
        case "token" | "heart":
            canvas.paint(canvas.line(outline, 3, closed=True), _WHITE)
            if prop.kind == "token":
                canvas.paint(canvas.text("+1", (0, 0), 8), _WHITE)
        case "pen":
            canvas.paint(canvas.line([(-60, -1.5), (35, -1.5)], 1), _WHITE, 0.5)
            canvas.paint(canvas.line([(48, 0), (65, 0)], 8), _BLACK)
        case "glass":
            rim, drink = canvas.line(outline * 0.96, 2, closed=True), canvas.area(outline * 0.78)
            canvas.fill(_WHITE)
            canvas.paint(drink, prop.colour)
            alpha = np.maximum.reduce([alpha // 5, drink // 5 * 3, rim // 5 * 4])
        case "counter" if rng.random() < 0.5:  # the others are quite plain
            ridge = canvas.line(outline * rng.uniform(0.65, 1), rng.uniform(0.4, 2), closed=True)
            canvas.paint(ridge, rng.choice((_WHITE, _BLACK)), rng.uniform(0.05, 0.35))
        case "pencil" if rng.random() < 0.7:
            canvas.paint(canvas.line([(-75, 2.6), (75, 2.6)], 2), _BLACK, rng.uniform(0, 0.3))
            canvas.paint(canvas.line([(-75, -1), (75, -1)], 1), _WHITE, rng.uniform(0, 0.4))
            canvas.paint(canvas.line([(62, 0), (68, 0)], 8), _BEECH)
            alpha = canvas.area([(-75, -3.5), (58, -3.5), (75, 0), (58, 3.5), (-75, 3.5)])
        case "die":
            body, pips = rng.choice(((_WHITE, _BLACK), (prop.colour, _WHITE)))
            canvas.fill(body)
            for spot in [(0, 0), (-4, -4), (4, 4), (-4, 4), (4, -4)][: rng.choice((1, 3, 5))]:
                canvas.paint(canvas.area(np.add(regular(1.5), spot)), pips)
        case "eraser" if rng.random() < 0.5:
            canvas.paint(canvas.line([(12, 0), (16, 0)], 12), _WHITE)
        case "napkin":
            _print_napkin(canvas, outline, prop.colour, rng)
    canvas.shade(1 + (0.07 if prop.kind == "ink-pad" else 0.012) * canvas.noise(3, 2))
    return replace(canvas.cut_out(alpha), px_per_mm=canvas.px_per_mm / prop.scale)


def _print_napkin(canvas: Canvas, outline: Array, colour: Colour, rng: Random) -> None:
    """Crumpled and embossed, and often with a border, stripes or spots."""
    canvas.fill(_WHITE)
    x, y = canvas.millimetres()
    pitch = rng.uniform(10, 30)
    border = canvas.line(outline * rng.uniform(0.8, 0.97), rng.uniform(2, 10), closed=True) > 0
    spots = np.hypot(x % pitch - pitch / 2, y % pitch - pitch / 2) < pitch * rng.uniform(0.1, 0.3)
    stripes = (x + 0 * y) % pitch < pitch / 3
    canvas.paint(np.uint8(255) * rng.choice((border, spots, stripes, border & False)), colour)
    embossing = rng.uniform(0, 0.04) * np.sin(2.5 * x) * np.sin(2.5 * y)
    canvas.shade(0.96 + embossing + rng.uniform(0.015, 0.04) * canvas.noise(rng.getrandbits(24), 9))
