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
from companion.simulator.scenes.kit import INK_OF, InkName, PadPaper, StampKit, StampName

_PX_PER_MM = 5
_ONE_COAT = 64  # coats of ink are added up in 8 bits
_VISIBLE_COAT = 0.12  # of one coat
LONGEST_SLIP_MM = 7.5  # a stamp that slid farther than this was dragged, which is a foul


@dataclass(frozen=True)
class Pressing:
    stamp: StampName
    pose: Pose = ORIGIN  # on the sheet
    wrong_ink: InkName | None = None
    strength: float = 1  # about 0.45 for a second impression without fresh ink
    fade: float = 0.15  # how much weaker one side is than the middle
    drag: Point = (0, 0)  # how far the stamp slid, in millimetres along the sheet's x and y
    wet: bool = False  # it catches the lamp
    seed: int = 0
    trail: float = 0.75  # how bold a slide's trail starts, against the impression
    drying: float = 0.55  # the share of that which is lost by the end of the slide
    streaks: float = 0.2  # how unevenly the trail is inked, across the slide
    rocked: bool = False  # the rim of the stamp's block has printed too, on one side

    @property
    def ink(self) -> InkName:
        return self.wrong_ink or INK_OF[self.stamp]

    @property
    def slide_mm(self) -> float:
        return math.hypot(*self.drag)


@dataclass(frozen=True)
class Mark:
    """Anything on a sheet that no stamp made."""

    kind: Literal["speck", "fingerprint", "pen", "show-through", "drop", "ring", "hair"]
    points: Polygon  # a line's path, the outline of a drop or of what shows through, or a centre
    colour: Colour = (110, 50, 40)
    width_mm: float = 0.5
    seed: int = 0


@lru_cache(maxsize=16)
def draw_sheet(
    kit: StampKit,
    impressions: tuple[Pressing, ...],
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
        depth = Random(crease.angle).uniform(0.6, 2.4)  # from a slight bend to a pressed fold
        slopes = 0.06 * np.sign(away) * np.exp(-np.abs(away) / 18)
        canvas.shade(1 + depth * (slopes - 0.02 - 0.12 * np.exp(-((away / 0.35) ** 2))))
    return canvas.cut_out(blank.alpha)


def ink_masks(kit: StampKit, impressions: tuple[Pressing, ...], marks: tuple[Mark, ...]) -> Array:
    """Where stamps were pressed, where they left trails, and where a pen drew.

    Three channels from 0 to 255, on the grid of `draw_sheet`'s sprite.
    """
    canvas = Canvas.around(kit.paper.outline, _PX_PER_MM)
    pressed, trails, pen = canvas.blank(), canvas.blank(), canvas.blank()
    for impression in impressions:
        face = kit.rubber(impression.stamp, impression.pose, canvas)
        pressed |= face
        if impression.slide_mm:
            coat = canvas.blank()
            _add_coat(coat, _coat(kit, impression), canvas, impression.pose)
            visible = cv2.blur(coat, (5, 5)) > _VISIBLE_COAT * _ONE_COAT
            trails[visible & (cv2.dilate(face, np.ones((5, 5), np.uint8)) == 0)] = 255
    for mark in marks:
        if mark.kind == "pen":
            pen |= canvas.line(mark.points, mark.width_mm + 0.5)
    return cv2.merge([pressed, trails, pen])


@lru_cache(maxsize=2)
def _blank_sheet(paper: PadPaper) -> Sprite:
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
    if {"lines", "squares"} & set(paper.printing):
        _rule(canvas, paper)
    if "text" in paper.printing:
        caption = canvas.text("Name ........  No ...", (0, (height + paper.margin_mm) / 2), 2.6)
        canvas.paint(caption, paper.print_colour)
    canvas.shade(1 + 0.007 * canvas.noise(1, 0.5) + 0.007 * canvas.noise(2, 30))
    edge = rounded_box(*paper.size_mm, paper.corner_mm) if paper.corner_mm else paper.outline
    return canvas.cut_out(canvas.area(edge))


def _rule(canvas: Canvas, paper: PadPaper) -> None:
    """Lined paper has a red margin line instead of the upright lines of squared paper."""
    x, y = canvas.millimetres()
    across, down = (np.abs(at % paper.ruling_mm - 1) < 0.2 for at in (y, x))
    everywhere = canvas.area(paper.outline)
    if "squares" in paper.printing:
        canvas.paint(everywhere * (across | down), paper.print_colour, 0.6)
    else:
        canvas.paint(everywhere * across, paper.print_colour, 0.6)
        canvas.paint(everywhere * (np.abs(x + 0.3 * paper.size_mm[0]) < 0.25), (110, 100, 230), 0.7)


@lru_cache(maxsize=64)
def _coat(kit: StampKit, impression: Pressing) -> Array:
    """The ink that one impression leaves, in a small rectangle around its pose."""
    reach, slide = kit.reach_mm(impression.stamp), impression.slide_mm
    canvas = Canvas.around(np.abs([impression.drag]) + reach + 2, _PX_PER_MM)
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
        trail = _trail(face, impression, canvas) * (1 + 0.4 * (take - 1))
        rubbed_in = rng.uniform(0, 0.7)  # the slide also darkens the impression itself
        coat = np.maximum(coat, trail) + rubbed_in * np.minimum(coat, trail)
    if impression.rocked:
        rim = canvas.line(1.16 * turned.apply(kit.outline(impression.stamp)), 0.4, closed=True)
        coat += rim / 255 * np.clip((lean_x * x + lean_y * y) / (impression.fade + 1e-6), 0, 0.5)
    if impression.wet:
        coat *= 1 - 0.7 * np.clip(canvas.noise(seed + 4, 3) + 0.3 * fibres - 0.8, 0, 1)
    return cv2.convertScaleAbs(coat, alpha=_ONE_COAT * impression.strength)


def _trail(face: Array, impression: Pressing, canvas: Canvas) -> Array:
    """Streaks along the slide, boldest where the face rubbed longest and fading as it ran dry."""
    slide_px = np.multiply(impression.drag, _PX_PER_MM)
    steps = max(2, round(impression.slide_mm * _PX_PER_MM))
    moments = np.linspace(0, 1, steps)
    half = np.ceil(np.abs(slide_px)).astype(int)
    columns, rows = np.rint(half - moments[:, None] * slide_px).astype(int).T

    def summed_along_the_slide(weights: Array) -> Array:
        path = np.zeros(2 * half[::-1] + 1, np.float32)
        np.add.at(path, (rows, columns), weights)
        return np.maximum(cv2.filter2D(face, -1, path, borderType=cv2.BORDER_CONSTANT), 0)

    contact_px = summed_along_the_slide(np.ones(steps))
    when = np.minimum(summed_along_the_slide(moments) / (contact_px + 0.01), 1)
    x, y = canvas.millimetres()
    across_mm = (x * impression.drag[1] - y * impression.drag[0]) / impression.slide_mm
    rng = np.random.default_rng(impression.seed)
    grain = np.interp(across_mm, rng.uniform(0.35, 0.9) * np.arange(-99, 99), rng.normal(size=198))
    soaked = 1 - np.exp(-contact_px / (rng.uniform(0.15, 1.5) * _PX_PER_MM))
    left = 1 - impression.drying * when + impression.streaks * grain * (0.5 + when)
    return np.asarray(impression.trail * soaked * np.maximum(left, 0), np.float32)


def _add_coat(coats: Array, coat: Array, canvas: Canvas, pose: Pose) -> None:
    x, y = canvas.to_pixels([pose.point])[0] - (np.array(coat.shape[::-1]) - 1) / 2
    cv2.add(coats, cv2.warpAffine(coat, Pose(x, y).matrix[:2], canvas.shape[::-1]), dst=coats)


def _mark_coat(mark: Mark, canvas: Canvas) -> Array:
    if mark.kind == "show-through":  # ink on the back, or on the sheet underneath
        blurred = cv2.GaussianBlur(canvas.area(mark.points), (0, 0), mark.width_mm * _PX_PER_MM)
        return cv2.convertScaleAbs(blurred, alpha=Random(mark.seed).uniform(4, 12) / 255)
    if mark.kind == "drop":  # it dries darker at its rim
        wet = cv2.GaussianBlur(canvas.area(mark.points), (0, 0), 1 + 2 * mark.width_mm)
        inside = cv2.GaussianBlur(wet, (0, 0), 0.8 * _PX_PER_MM)
        rim = Random(mark.seed).uniform(0, 1.5)
        return cv2.addWeighted(wet, (1 + rim) * _ONE_COAT / 255, inside, -rim * _ONE_COAT / 255, 0)
    if mark.kind == "ring":
        wet = cv2.GaussianBlur(canvas.line(mark.points, mark.width_mm), (0, 0), 0.3 * _PX_PER_MM)
        unevenness = np.clip(1 + 0.35 * canvas.noise(mark.seed, 25), 0, 2)
        return cv2.convertScaleAbs(wet * unevenness, alpha=_ONE_COAT / 255)
    if mark.kind == "hair":  # it is thinner than a pixel
        share = Random(mark.seed).uniform(0.1, 0.3)
        return cv2.convertScaleAbs(canvas.line(mark.points, 0), alpha=share * _ONE_COAT / 255)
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
