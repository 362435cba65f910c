"""An imagined Ink It box: four stamps, four inks and a pad of paper."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import cv2

from companion.simulator.scenes.canvas import Canvas, Sprite
from companion.simulator.scenes.geometry import Array, Colour, Point, Polygon, Pose, box, regular

StampName: TypeAlias = Literal["circle", "square", "triangle", "rectangle"]
InkName: TypeAlias = Literal["red", "blue", "green", "yellow"]
Printing: TypeAlias = Literal["frame", "dots", "text", "lines", "squares"]

STAMPS: tuple[StampName, ...] = ("circle", "square", "triangle", "rectangle")
INKS: tuple[InkName, ...] = ("red", "blue", "green", "yellow")
INK_OF = dict(zip(STAMPS, INKS, strict=True))


@dataclass(frozen=True)
class PadPaper:
    size_mm: Point = (95, 95)
    tint: Colour = (240, 243, 244)
    printing: tuple[Printing, ...] = ("frame",)
    print_colour: Colour = (120, 120, 120)
    ruling_mm: float = 8  # between the lines of lined or squared paper
    margin_mm: float = 6  # from the edge to the frame
    frame_mm: float = 0.4  # the width of its line
    corner_mm: float = 0  # the radius of rounded corners

    @property
    def outline(self) -> Polygon:
        return box(*self.size_mm)


@dataclass(frozen=True)
class StampKit:
    circle_mm: float = 20  # diameter
    square_mm: float = 18
    triangle_mm: Point = (22, 19)  # base, height
    rectangle_mm: Point = (26, 8)
    line_mm: float | None = None  # the width of outline stamps' line; None for solid ones
    inks: tuple[Colour, ...] = ((62, 48, 208), (176, 98, 40), (72, 146, 48), (48, 208, 240))
    mottle: float = 0.12  # how unevenly ink takes
    build_up: float = 0.7  # how much a second coat darkens, relative to the first
    paper: PadPaper = PadPaper()

    def outline(self, stamp: StampName) -> Polygon:
        """Around its centroid: the triangle points up, and the rectangle lies flat."""
        base, height = self.triangle_mm
        return {
            "circle": regular(self.circle_mm / 2),
            "square": box(self.square_mm, self.square_mm),
            "triangle": ((0, -2 * height / 3), (base / 2, height / 3), (-base / 2, height / 3)),
            "rectangle": box(*self.rectangle_mm),
        }[stamp]

    def reach_mm(self, stamp: StampName) -> float:
        return max(math.hypot(*point) for point in self.outline(stamp))

    def colour(self, ink: InkName) -> Colour:
        return self.inks[INKS.index(ink)]

    def rubber(self, stamp: StampName, pose: Pose, canvas: Canvas) -> Array:
        """A mask of what the stamp touches."""
        outline = pose.apply(self.outline(stamp))
        face = canvas.area(outline)
        if self.line_mm is None:
            return face
        return cv2.min(face, canvas.line(outline, 2 * self.line_mm, closed=True))

    def sprite(self, stamp: StampName, ink: InkName | None = None) -> Sprite:
        """A perfect impression, as for a cursor or a button."""
        canvas = Canvas.around(self.outline(stamp), px_per_mm=5)
        canvas.fill(self.colour(ink or INK_OF[stamp]))
        return canvas.cut_out(self.rubber(stamp, Pose(), canvas))
