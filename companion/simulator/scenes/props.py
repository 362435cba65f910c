"""What else lies on a games table: word cards, ink pads, stamps, tokens, a pen, a glass."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np

from companion.simulator.scenes.canvas import Canvas, Sprite, darker
from companion.simulator.scenes.geometry import (
    ORIGIN,
    Colour,
    Polygon,
    Pose,
    heart,
    regular,
    rounded_box,
)

PropKind: TypeAlias = Literal["card", "ink-pad", "stamp", "token", "heart", "pen", "glass"]

_WHITE, _BLACK, _BEECH = (240, 243, 244), (36, 34, 34), (112, 160, 200)
_OUTLINE_AND_HEIGHT: dict[PropKind, tuple[Polygon, float]] = {
    "card": (rounded_box(66, 43, 3), 0.5),
    "ink-pad": (rounded_box(38, 38, 6), 12),
    "stamp": (rounded_box(26, 26, 3), 22),
    "token": (regular(12), 2),
    "heart": (heart(25), 2),
    "pen": (rounded_box(130, 8, 3), 7),
    "glass": (regular(35), 40),
}


@dataclass(frozen=True)
class Prop:
    kind: PropKind
    pose: Pose = ORIGIN
    colour: Colour = (70, 150, 60)
    word: str = ""  # on a card
    emblem: Polygon = ()  # on a stamp's handle

    @property
    def outline(self) -> Polygon:
        return _OUTLINE_AND_HEIGHT[self.kind][0]

    @property
    def height_mm(self) -> float:
        return _OUTLINE_AND_HEIGHT[self.kind][1]

    def sprite(self) -> Sprite:
        return _draw(replace(self, pose=ORIGIN))


@lru_cache(maxsize=24)
def _draw(prop: Prop) -> Sprite:
    outline = np.array(prop.outline)
    canvas = Canvas.around(outline, px_per_mm=4)
    alpha = canvas.area(outline)
    canvas.fill(prop.colour)
    match prop.kind:
        case "card":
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
    canvas.shade(1 + (0.07 if prop.kind == "ink-pad" else 0.012) * canvas.noise(3, 2))
    return canvas.cut_out(alpha)
