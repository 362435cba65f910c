"""How ink takes on paper. Inks filter light, so where they overlap their colours multiply."""

import math
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Literal

import cv2
import numpy as np

from companion.simulator.scenes.canvas import Canvas, Sprite
from companion.simulator.scenes.geometry import (
    ORIGIN,
    Array,
    Colour,
    Point,
    Polygon,
    Pose,
    box,
    polar,
    rounded_box,
)
from companion.simulator.scenes.kit import INK_OF, InkName, Paper, StampKit, StampName

_PX_PER_MM = 5
_ONE_COAT = 64  # coats of ink are added up in 8 bits


@dataclass(frozen=True)
class Impression:
    stamp: StampName
    pose: Pose = ORIGIN  # on the sheet
    wrong_ink: InkName | None = None
    strength: float = 1  # about 0.45 for a second impression without fresh ink
    fade: float = 0.15  # how much weaker one side is than the middle
    drag: Point = (0, 0)  # how far the stamp slid: a smear
    wet: bool = False  # it catches the lamp
    seed: int = 0

    @property
    def ink(self) -> InkName:
        return self.wrong_ink or INK_OF[self.stamp]


@dataclass(frozen=True)
class Mark:
    """Anything on a sheet that no stamp made."""

    kind: Literal["speck", "fingerprint", "pen"]
    points: Polygon  # the pen's path, or one centre
    colour: Colour = (110, 50, 40)
    width_mm: float = 0.5
    seed: int = 0


@lru_cache(maxsize=16)
def draw_sheet(
    kit: StampKit,
    impressions: tuple[Impression, ...],
    marks: tuple[Mark, ...],
    creases: tuple[Pose, ...],
) -> Sprite:
    canvas = Canvas.around(kit.paper.outline, _PX_PER_MM)
    blank = _blank_sheet(kit.paper)
    canvas.picture = blank.picture
    coats = {impression.ink: canvas.blank() for impression in impressions}
    for impression in impressions:
        _add_coat(coats[impression.ink], _coat(kit, impression), canvas, impression.pose)
    for ink, coat in coats.items():
        _dye(canvas, coat, kit.colour(ink), kit.build_up)
    for mark in marks:
        _dye(canvas, _mark_coat(mark, canvas), mark.colour, kit.build_up)
    x, y = canvas.millimetres()
    for crease in creases:
        normal_x, normal_y = polar(1, crease.angle + 90)
        away = (x - crease.x) * normal_x + (y - crease.y) * normal_y
        slopes = 0.06 * np.sign(away) * np.exp(-np.abs(away) / 18)
        canvas.shade(0.98 + slopes - 0.12 * np.exp(-((away / 0.35) ** 2)))
    return canvas.cut_out(blank.alpha)


@lru_cache(maxsize=2)
def _blank_sheet(paper: Paper) -> Sprite:
    canvas = Canvas.around(paper.outline, _PX_PER_MM)
    canvas.fill(paper.tint)
    width, height = (side - 2 * paper.margin_mm for side in paper.size_mm)
    if "frame" in paper.printing:
        canvas.paint(
            canvas.line(box(width, height), paper.frame_mm, closed=True), paper.print_colour
        )
    if "dots" in paper.printing:
        x, y = canvas.millimetres()
        dots = np.hypot(x % 6 - 3, y % 6 - 3) < 0.4
        canvas.paint(canvas.area(box(width, height)) * dots, paper.print_colour, 0.7)
    if "text" in paper.printing:
        caption = canvas.text("Name ........  No ...", (0, (height + paper.margin_mm) / 2), 2.6)
        canvas.paint(caption, paper.print_colour)
    canvas.shade(1 + 0.007 * canvas.noise(1, 0.5) + 0.007 * canvas.noise(2, 30))
    edge = rounded_box(*paper.size_mm, paper.corner_mm) if paper.corner_mm else paper.outline
    return canvas.cut_out(canvas.area(edge))


@lru_cache(maxsize=64)
def _coat(kit: StampKit, impression: Impression) -> Array:
    """The ink that one impression leaves, in a small square around its pose."""
    reach, slide = kit.reach_mm(impression.stamp), math.hypot(*impression.drag)
    canvas = Canvas.around([(reach + slide,) * 2], _PX_PER_MM)
    seed, turned = 8 * impression.seed, Pose(angle=impression.pose.angle)
    rng = Random(seed)

    face = kit.rubber(impression.stamp, turned, canvas) / np.float32(255)
    fibres = canvas.noise(seed, 0.45)
    soft = cv2.GaussianBlur(face, (0, 0), 0.16 * _PX_PER_MM)
    ragged = np.clip((soft - 0.55 + 0.08 * fibres) * 2.5 + 0.5, 0, 1) * (soft > 0.05)
    squeezed_to_rim = face - cv2.GaussianBlur(face, (0, 0), 0.5 * _PX_PER_MM)

    x, y = canvas.millimetres()
    lean_x, lean_y = polar(impression.fade / reach, rng.uniform(0, 360))
    pressure = np.minimum(1 + lean_x * x + lean_y * y, 1.1) + rng.uniform(0, 0.6) * squeezed_to_rim
    dryness = kit.mottle / math.sqrt(impression.strength)
    take = 1 + dryness * (
        fibres + 0.7 * canvas.noise(seed + 1, 1.5) + canvas.noise(seed + 2, 6) / 2
    )
    coat = ragged * np.maximum(pressure * take, 0)
    if slide:
        coat = np.maximum(coat, _trail(face * (1 + 0.25 * canvas.noise(seed + 3, 0.8)), impression))
    if impression.wet:
        coat *= 1 - 0.7 * np.clip(canvas.noise(seed + 4, 3) + 0.3 * fibres - 0.8, 0, 1)
    return cv2.convertScaleAbs(coat, alpha=_ONE_COAT * impression.strength)


def _trail(face: Array, impression: Impression) -> Array:
    """Streaks along the drag, thinning as the stamp runs dry."""
    steps = max(2, round(math.hypot(*impression.drag) * _PX_PER_MM))
    strongest, total = np.zeros_like(face), np.zeros_like(face)
    for along in np.linspace(0, 1, steps).tolist():
        x, y = (along * _PX_PER_MM * length for length in impression.drag)
        slid = cv2.warpAffine(face, Pose(x, y).matrix[:2], face.shape[::-1]) * (1 - 0.55 * along)
        strongest, total = np.maximum(strongest, slid), total + slid
    return np.asarray(0.45 * strongest + 0.6 * total / steps)


def _add_coat(coats: Array, coat: Array, canvas: Canvas, pose: Pose) -> None:
    x, y = canvas.to_pixels([pose.point])[0] - (len(coat) - 1) / 2
    cv2.add(coats, cv2.warpAffine(coat, Pose(x, y).matrix[:2], canvas.shape[::-1]), dst=coats)


def _mark_coat(mark: Mark, canvas: Canvas) -> Array:
    if mark.kind != "fingerprint":
        path = canvas.line([*mark.points, mark.points[-1]], mark.width_mm)
        return cv2.convertScaleAbs(path, alpha=_ONE_COAT / 255)
    rng = Random(mark.seed)
    x, y = canvas.millimetres()
    x, y = x - mark.points[0][0], y - mark.points[0][1]
    cos, sin = polar(1, rng.uniform(0, 180))
    radius = np.hypot((x * cos + y * sin) / 1.35, y * cos - x * sin)
    blotches = canvas.noise(mark.seed, 2.5)
    ridges = 0.6 + 0.4 * np.sin(radius * (2 * np.pi / 0.6) + 1.5 * blotches)
    touch = np.clip(1.5 * (1 - radius / (mark.width_mm / 2)), 0, 1) * (1 + 0.3 * blotches)
    return cv2.convertScaleAbs(touch * ridges, alpha=_ONE_COAT * rng.uniform(0.3, 0.65))


def _dye(canvas: Canvas, coat: Array, colour: Colour, build_up: float) -> None:
    coats = np.arange(256) / _ONE_COAT
    density = np.minimum(coats, 1) + build_up * np.maximum(coats - 1, 0)
    passed = 255 * (np.array(colour) / 255) ** density[:, None, None]
    filter_ = cv2.applyColorMap(coat, passed.round().astype(np.uint8))
    canvas.picture = cv2.multiply(canvas.picture, filter_, scale=1 / 255)
