"""The stock that collages are made from: pads of drawings, other things, and hands."""

import itertools
import string
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from companion.simulator.scenes.canvas import Canvas, Sprite, darker, smooth_noise
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.generate.drawings import pressed, random_drawing, with_foul
from companion.simulator.scenes.generate.surroundings import any_colour, hsv
from companion.simulator.scenes.geometry import Array, Pose, box, polar, regular, rounded_box
from companion.simulator.scenes.kit import INKS, STAMPS, StampKit
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.sheets import PaperSheet
from samples.family_table import random_stain, random_thing
from samples.hardships import with_odd_paper
from samples.kits import ANY_STAMP_SIZES, random_kit
from samples.sheet_photos import ink_it_props
from training.photographs import Photographs

_PX_PER_MM = 2.5
_SHEETS_A_PAD = 4


@dataclass(frozen=True)
class CollagePart:
    """A thing at a few sizes, each half the last, so that it can be shrunk without aliasing."""

    levels: list[Array]  # BGRA, premultiplied
    ink: Array | None  # 255 where it is stamped, at the first level's size
    size_mm: Array  # width and height

    @classmethod
    def of(cls, sprite: Sprite, ink: Array | None = None) -> "CollagePart":
        colour = sprite.picture * (sprite.alpha[..., None] / np.float32(255))
        bgra = np.dstack([colour.round().astype(np.uint8), sprite.alpha])
        scale = min(1.0, _PX_PER_MM / sprite.px_per_mm)
        levels = [_shrunk(bgra, scale / 2**level) for level in range(3)]
        return cls(levels, None if ink is None else _shrunk(ink, scale), np.array(sprite.size_mm))


def random_pad(rng: Random) -> list[CollagePart]:
    """A few sheets of one pad."""
    kit, _ = with_odd_paper(rng, random_kit(rng, ANY_STAMP_SIZES))
    if rng.random() < 0.3:  # playing cards, postcards, office paper
        side, aspect = np.sqrt(np.prod(kit.paper.size_mm)), rng.uniform(1.3, 1.65) ** 0.5
        paper = replace(kit.paper, size_mm=(side * aspect, side / aspect))
        kit = replace(kit, paper=replace(paper, corner_mm=rng.choice((0, rng.uniform(3, 8)))))
    printing_seed, crowded = around.new_seed(rng), rng.random() < 0.05
    draw = _crowded_sheet if crowded else _drawing
    return [_sheet_cutout(draw(rng, kit), Random(printing_seed)) for _ in range(_SHEETS_A_PAD)]


def random_things(rng: Random, photographs: Photographs) -> list[CollagePart]:
    """What is no sheet, however white, square or colourful."""
    sprites = [prop.sprite() for prop in ink_it_props(rng, random_kit(rng))[:2]]
    sprites += [_card(rng), _card(rng), _block(rng), _block(rng), _oddment(rng)]
    sprites += [photographs.thing(rng, rng.uniform(20, 140)), random_litter(rng, photographs)]
    if rng.random() < 0.5:
        scale, seed = rng.uniform(0.8, 1.3), around.new_seed(rng)
        sprites.append(Prop("napkin", colour=any_colour(rng), scale=scale, seed=seed).sprite())
    return [CollagePart.of(sprite) for sprite in sprites]


def random_litter(rng: Random, photographs: Photographs) -> Sprite:
    """What gets left on a sheet."""
    match around.pick(rng, {"prop": 6, "card": 1.5, "block": 1, "photographed": 2}):
        case "prop":
            return random_thing(rng, random_kit(rng)).sprite()
        case "card":
            return _card(rng)
        case "block":
            return _block(rng)
    return photographs.thing(rng, rng.uniform(15, 55))


def random_hand(rng: Random) -> CollagePart:
    """With its middle fingertip at the centre. Gloves and sleeves are of any colour."""
    hand = around.random_hand(rng, Pose())
    skin = hsv(rng.uniform(0, 35), rng.uniform(0.15, 0.65), rng.uniform(0.25, 0.98))
    hand = replace(hand, skin=any_colour(rng) if rng.random() < 0.15 else skin)
    sprite = hand.sprite()
    alpha, picture = sprite.alpha, sprite.picture
    if rng.random() < 0.3:  # a fist, or a hand that holds something
        alpha = cv2.morphologyEx(alpha, cv2.MORPH_OPEN, np.ones((33, 33), np.uint8))
        alpha = np.roll(alpha, -80, axis=0)
        picture = np.roll(picture, -80, axis=0)
    folds = smooth_noise(around.new_seed(rng), alpha.shape, (rng.uniform(8, 50),) * 2)
    picture = np.clip(picture * (1 + rng.uniform(0, 0.12) * folds[..., None]), 0, 255)
    return CollagePart.of(Sprite(picture.astype(np.uint8), alpha, sprite.px_per_mm))


def _drawing(rng: Random, kit: StampKit) -> PaperSheet:
    sheet = random_drawing(rng, kit, 0 if rng.random() < 0.07 else None)
    if sheet.impressions and rng.random() < 0.15:
        sheet = with_foul(rng, sheet, rng.choice(("wrong-ink", "smear", "pen")))
    if rng.random() < 0.15:
        sheet = replace(sheet, marks=(*sheet.marks, random_stain(rng, kit)))
    if rng.random() < 0.1:
        fade = rng.uniform(0.3, 0.6)
        pale = tuple(replace(each, strength=fade * each.strength) for each in sheet.impressions)
        sheet = replace(sheet, impressions=pale)
    return replace(sheet, curl_mm=rng.uniform(1, 5)) if rng.random() < 0.15 else sheet


def _crowded_sheet(rng: Random, kit: StampKit) -> PaperSheet:
    """Many small, bold shapes in any ink, right up to the edges."""
    size = rng.uniform(6, 14)
    kit = replace(kit, circle_mm=size, square_mm=0.9 * size, triangle_mm=(size, size), mottle=0.02)
    kit = replace(kit, rectangle_mm=(size, size / 2), line_mm=None)
    xs, ys = (
        np.linspace(-1, 1, int(side / size / 1.5)) * (side / 2 - 0.8 * size)
        for side in kit.paper.size_mm
    )
    poses = [Pose(x, y, rng.uniform(0, 90)) for x, y in itertools.product(xs.tolist(), ys.tolist())]
    impressions = (
        replace(pressed(rng, rng.choice(STAMPS), pose), wrong_ink=rng.choice(INKS), strength=1.5)
        for pose in rng.sample(poses, min(20, len(poses) * 2 // 3))
    )
    return PaperSheet(kit, impressions=tuple(impressions))


def _sheet_cutout(sheet: PaperSheet, printing: Random) -> CollagePart:
    sprite = sheet.sprite()
    canvas = Canvas(1, 1, sprite.px_per_mm)
    canvas.shape, canvas.picture = sprite.alpha.shape, sprite.picture.copy()
    ink = canvas.blank()
    for each in sheet.impressions:
        ink = np.maximum(ink, canvas.area(each.pose.apply(sheet.kit.outline(each.stamp))))
    _print_on(canvas, printing)
    return CollagePart.of(canvas.cut_out(sprite.alpha), ink)


def _print_on(canvas: Canvas, rng: Random) -> None:
    """Rulings, folds, a grey panel or a logo: none of them is a sheet's edge."""
    x, y = canvas.millimetres()
    pitch, depth = rng.uniform(5, 9), rng.uniform(0.1, 0.4)
    match around.pick(rng, {"": 76, "lined": 5, "squared": 4, "folded": 5, "panel": 5, "logo": 5}):
        case "lined":
            canvas.shade(1 - depth * (y % pitch < 0.5) + 0 * x)
        case "squared":
            canvas.shade(1 - depth * ((y % pitch < 0.4) | (x % pitch < 0.4)))
        case "folded":
            slopes = sum(np.sign(at) * np.exp(-np.abs(at) / 25) for at in (x, y))
            canvas.shade(0.96 + depth / 4 * slopes - 0.1 * ((abs(x) < 0.3) | (abs(y) < 0.3)))
        case "panel":
            canvas.shade(1 - depth * 0.7 * ((abs(x) < 2.5 * pitch) & (abs(y) < 2.5 * pitch)))
        case "logo":
            top = float(y.min()) + 9
            canvas.paint(canvas.area(np.add(box(6 * pitch, 7), (0, top))), any_colour(rng))
            canvas.paint(canvas.text(_word(rng), (0, top), 4), (235, 235, 235))


def _card(rng: Random) -> Sprite:
    """A word card, or a coloured card with a number."""
    width, height = rng.uniform(50, 80), rng.uniform(32, 52)
    canvas = Canvas(width + 2, height + 2, _PX_PER_MM)
    white, border_mm = hsv(45, rng.uniform(0, 0.06), rng.uniform(0.88, 0.97)), rng.uniform(2, 8)
    colour, worded = any_colour(rng), rng.random() < 0.65
    canvas.fill(colour if worded else white)
    face = canvas.area(rounded_box(width - border_mm, height - border_mm, 2))
    canvas.paint(face, white if worded else colour)
    if worded:
        canvas.paint(canvas.text(_word(rng), (0, 0), rng.uniform(6, 11)), (35, 35, 35))
    else:
        canvas.paint(canvas.text(str(rng.randint(1, 9)), (0, 0), height / 2), white)
    return canvas.cut_out(canvas.area(rounded_box(width, height, rng.uniform(0.5, 4))))


def _block(rng: Random) -> Sprite:
    """A stamp's handle or an ink pad, seen a little from the side, with a coloured top."""
    size, sides = rng.uniform(20, 48), rng.choice((3, 4, 4, 24))
    square = rounded_box(size, size * rng.uniform(0.7, 1), size * rng.uniform(0.05, 0.25))
    top = np.array(regular(size / 2) if rng.random() < 0.3 else square)
    foot = top + polar(size * rng.uniform(0, 0.4), rng.uniform(0, 360))
    canvas = Canvas.around(np.vstack([top, foot]), _PX_PER_MM)
    wood = hsv(rng.uniform(25, 42), rng.uniform(0.2, 0.55), rng.uniform(0.55, 0.9))
    body = rng.choice((wood, wood, hsv(0, 0, rng.uniform(0.05, 0.3)), any_colour(rng)))
    canvas.fill(darker(body, rng.uniform(0.5, 0.85)))
    canvas.paint(canvas.area(top), body)
    face = top * 0.8 if rng.random() < 0.4 else regular(size * rng.uniform(0.25, 0.4), sides)
    canvas.paint(canvas.area(face), darker(rng.choice(random_kit(rng).inks), rng.uniform(0.5, 1)))
    canvas.shade(1 + rng.uniform(0, 0.1) * canvas.noise(around.new_seed(rng), 3))
    return canvas.cut_out(np.maximum(canvas.area(top), canvas.area(foot)))


def _oddment(rng: Random) -> Sprite:
    """A saucer, a phone, a box or a toy."""
    size = rng.uniform(20, 130)
    saucer = rng.random() < 0.35
    outline = regular(size / 2) if saucer else rounded_box(size, size * rng.uniform(0.3, 1), 2)
    canvas = Canvas.around(outline, _PX_PER_MM)
    plain = hsv(0, 0, rng.uniform(0.8, 0.98) if saucer else rng.uniform(0.05, 0.3))
    canvas.fill(rng.choice((plain, plain, any_colour(rng))))
    for _ in range(rng.choice((0, 0, 3, 10)) * (not saucer)):
        centre = [rng.gauss(0, size / 4) for _ in range(2)]
        patch = np.add(regular(rng.uniform(2, size / 3), rng.choice((3, 4, 24))), centre)
        canvas.paint(canvas.area(patch), any_colour(rng))
    canvas.paint(canvas.line(np.multiply(outline, 0.7), 2, closed=True), (0, 0, 0), 0.12)
    return canvas.cut_out(canvas.area(outline))


def _word(rng: Random) -> str:
    return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(4, 8))).title()


def _shrunk(image: Array, scale: float) -> Array:
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
