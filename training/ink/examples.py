"""Labelled squares of stamped paper, for the network that sorts a scan's pixels.

A stamped sheet is slow to draw, so each is drawn once and then photographed many times, with other
things lying on it, in other light and through another lens.
"""

import math
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from companion.simulator.scenes.canvas import Sprite, smooth_noise
from companion.simulator.scenes.generate import drawings
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.geometry import Colour, Pose, polar, polygon, regular
from companion.simulator.scenes.hands import SKINS, Hand
from companion.simulator.scenes.inking import Mark, ink_masks
from companion.simulator.scenes.kit import Printing, StampKit
from companion.simulator.scenes.sensor import TONE_CURVES, toned, trembled
from companion.simulator.scenes.sheets import PaperSheet
from samples import family_table, ink_troubles
from samples.kits import ANY_STAMP_SIZES, random_kit
from training.photographs import Photographs
from training.sunlight import blinds_or_leaves
from vision.types import Array, Colours, Picture, Plane

SIDE_PX = 160
_SHAPE = (SIDE_PX, SIDE_PX)
_Y, _X = np.mgrid[:SIDE_PX, :SIDE_PX].astype(np.float32) / SIDE_PX - 0.5
_RULINGS: tuple[Printing, ...] = ("lines", "squares")
_THING_PX_PER_MM = 2.7  # as on a scan of a usual sheet


@dataclass(frozen=True)
class DrawnSheet:
    ink: Picture  # the paper and all that is on it, in an even white light
    masks: Array  # height x width x 3, uint8 up to 255: see `ink_masks`


def draw_sheet(rng: Random, is_subtle: bool = False) -> DrawnSheet:
    """A sheet at about a scan's size, with far more slides and pen strokes than a game has."""
    kit = _any_kit(rng)
    kit = ink_troubles.with_a_thin_bar(rng, kit) if is_subtle and rng.random() < 0.5 else kit
    sheet = drawings.random_figure(rng, kit, rng.random() < 0.3, 7) if rng.random() < 0.3 else None
    sheet = sheet or drawings.random_drawing(rng, kit, rng.randint(2, 8))
    scattered = [drawings.random_drawing(rng, kit, 1) for _ in range(rng.randint(0, 2))]
    for other in scattered:  # also near the edge, where drawings seldom reach
        x, y = (side * rng.uniform(-0.5, 0.5) for side in kit.paper.size_mm)
        moved = replace(other.impressions[0], pose=Pose(x, y, rng.uniform(0, 360)))
        sheet = replace(sheet.stamped(moved), marks=sheet.marks + other.marks)
    sheet = _with_slides_and_pen(rng, _leant_on(rng, sheet))
    sheet = ink_troubles.with_faint_fouls(rng, sheet) if is_subtle else sheet
    sheet = ink_troubles.with_even_ink(rng, sheet) if rng.random() < 0.2 else sheet
    sprite, masks = sheet.sprite(), ink_masks(kit, sheet.impressions, sheet.marks)
    scale = rng.choice((*[rng.uniform(215, 310)] * 9, 170)) / math.sqrt(sprite.alpha.size)
    scale = max(scale, (SIDE_PX + 1) / (min(sprite.alpha.shape) - 12))
    ink, masks = (
        cv2.resize(image[6:-6, 6:-6], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        for image in (sprite.picture, masks)
    )
    for _ in range(rng.choice((0, 0, 1, 2))):
        _print_caption(rng, ink, paper_print=kit.paper.print_colour)
    if rng.random() < 0.25:  # with a poor outline, the pad's frame runs askew and is still no pen
        skew = np.eye(2, 3) + [[rng.gauss(0, 0.05), rng.gauss(0, 0.07), 0] for _ in "xy"]
        ink, masks = (
            cv2.warpAffine(image, skew, ink.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
            for image in (ink, masks)
        )
    return DrawnSheet(ink, masks)


def draw_thing(rng: Random, photographs: Photographs) -> Array:
    """Something that may lie on a sheet, as float BGRA with alpha up to 1."""
    kind = around.pick(rng, {"prop": 12, "toy": 2, "hand": 1, "photographed": 4})
    if kind == "toy":
        sprite = _toy(rng)
    elif kind == "hand":
        sprite = Hand(skin=rng.choice(SKINS), spread=rng.random()).sprite()
        middle = len(sprite.alpha) // 2
        fingers = np.s_[middle - 40 : middle + 200]
        sprite = Sprite(sprite.picture[fingers], sprite.alpha[fingers], sprite.px_per_mm)
    elif kind == "photographed":
        sprite = photographs.thing(rng, rng.uniform(15, 60))
    else:
        sprite = family_table.random_thing(rng, random_kit(rng, ANY_STAMP_SIZES)).sprite()
    scale = _THING_PX_PER_MM / sprite.px_per_mm
    both = np.dstack([sprite.picture, sprite.alpha / 255]).astype(np.float32)
    return cv2.resize(both, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def photograph(
    rng: Random, sheet: DrawnSheet, things: list[Array], has_flat_ink: bool = False
) -> tuple[Picture, Array]:
    """A square of the sheet, and its labels at half size: pressed, trail, pen and thing."""
    # A third of the squares reach each edge of the sheet.
    top, left = (
        round(np.clip(rng.uniform(-0.7, 1.7), 0, 1) * (side - SIDE_PX))
        for side in sheet.ink.shape[:2]
    )
    window = np.s_[top : top + SIDE_PX, left : left + SIDE_PX]
    colours, masks = _reinked(rng, sheet.ink[window]), sheet.masks[window].copy()
    for _ in range(rng.randint(1, 3) if has_flat_ink else 0):
        masks[..., 0] |= _print_flat_shape(rng, colours)
    covered = np.zeros(_SHAPE, np.float32)
    if rng.random() < 0.3:
        covered = _lay_table_sliver(rng, colours)
    if rng.random() < 0.35:
        covered = np.maximum(covered, _lay_thing(rng, colours, rng.choice(things)))
    masks = cv2.multiply(masks, cv2.merge([1 - covered] * 3), dtype=cv2.CV_8U)
    labels = np.dstack([masks, cv2.convertScaleAbs(covered, alpha=255)])
    if rng.random() < 0.06:
        sway = rng.uniform(1, 7), rng.uniform(110, 380), rng.random()
        colours, labels = trembled(colours, *sway), trembled(labels, *sway)
    picture = _through_a_camera(rng, colours * _light(rng))
    return picture, cv2.resize(labels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _any_kit(rng: Random) -> StampKit:
    kit = ink_troubles.with_tired_pads(rng, random_kit(rng, ANY_STAMP_SIZES))[0]
    paper = kit.paper
    if rng.random() < 0.35:
        paper = replace(paper, frame_mm=rng.uniform(0.5, 3.2), margin_mm=rng.uniform(2.5, 8))
        if rng.random() < 0.6:  # a frame may be the very colour of an ink
            colour = rng.choice((rng.choice(kit.inks), around.any_colour(rng)))
            paper = replace(paper, print_colour=colour)
    if rng.random() < 0.12:
        ruled = around.hsv(rng.uniform(190, 280), rng.uniform(0, 0.7), rng.uniform(0.4, 0.85))
        printing = (rng.choice(_RULINGS),)
        paper = replace(paper, printing=printing, print_colour=ruled, ruling_mm=rng.uniform(4, 9))
    if rng.random() < 0.12:
        kit = replace(kit, inks=tuple(around.any_colour(rng) for _ in kit.inks))
    if rng.random() < 0.1:  # a wet pad on smooth paper leaves no grain
        kit = replace(kit, mottle=rng.uniform(0, 0.04))
    elif rng.random() < 0.2:
        kit = replace(kit, mottle=rng.uniform(0.25, 0.4))
    return replace(kit, paper=paper)


def _print_caption(rng: Random, picture: Picture, paper_print: Colour) -> None:
    """Small type near the top or the bottom, which must not be taken for a pen's writing."""
    height, width = picture.shape[:2]
    inset = rng.randint(12, 30)
    spot = 3 * rng.randrange(10, width - 50), 3 * rng.choice((inset + 6, height - inset))
    words = rng.choice((str.upper, str.title))(
        " ".join(rng.sample(around.WORDS, rng.randint(1, 2)))
    )
    large = np.zeros((3 * height, 3 * width), np.uint8)
    font = rng.choice((cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_TRIPLEX))
    cv2.putText(large, words, spot, font, rng.uniform(0.6, 1.2), [255], rng.randint(1, 3))
    cover = cv2.resize(large, (width, height), interpolation=cv2.INTER_AREA)[..., None] / 255
    picture[:] = picture * (1 - cover * (1 - np.divide(paper_print, 255)))


def _leant_on(rng: Random, sheet: PaperSheet) -> PaperSheet:
    """A stamp that is pressed on one side fades towards the other, and that is no trail."""
    impressions = tuple(
        replace(each, fade=rng.uniform(0.3, 0.8)) if rng.random() < 0.3 else each
        for each in sheet.impressions
    )
    return replace(sheet, impressions=impressions)


def _with_slides_and_pen(rng: Random, sheet: PaperSheet) -> PaperSheet:
    impressions = tuple(
        drawings.slid(rng, each, rng.choice((rng.uniform(1.5, 7), rng.uniform(3, 30))))
        if rng.random() < 0.2
        else each
        for each in sheet.impressions
    )
    sheet = replace(sheet, impressions=impressions)
    for _ in range(rng.choice((0, 0, 1, 2))):
        *marks, stroke = drawings.with_foul(rng, sheet, "pen").marks
        colour = stroke.colour if rng.random() < 0.8 else around.any_colour(rng)
        stroke = replace(stroke, colour=colour, width_mm=0.3 + 0.6 * rng.random() ** 2)
        sheet = replace(sheet, marks=(*marks, stroke))
    if rng.random() < 0.25:
        spot = polar(rng.uniform(0, 40), rng.uniform(0, 360))
        colour, seed = rng.choice(sheet.kit.inks), around.new_seed(rng)
        finger = Mark("fingerprint", (spot,), colour, rng.uniform(6, 14), seed)
        sheet = replace(sheet, marks=(*sheet.marks, finger))
    stains = (family_table.random_stain(rng, sheet.kit) for _ in range(rng.choice((0, 1, 1, 2))))
    return replace(sheet, marks=(*sheet.marks, *stains))


def _toy(rng: Random) -> Sprite:
    """A few glossy lumps of plastic, stuck together."""
    picture, alpha = np.zeros((*_SHAPE, 3), np.uint8), np.zeros(_SHAPE, np.uint8)
    colour = around.any_colour(rng)
    for _ in range(rng.randint(1, 4)):
        outline = np.multiply(regular(1, rng.choice((4, 6, 24, 24))), (rng.uniform(14, 44), 22))
        pose = Pose(80 + rng.gauss(0, 13), 80 + rng.gauss(0, 13), rng.uniform(0, 360))
        corners = np.array(polygon(pose.apply(outline)), np.int32)
        colour = colour if rng.random() < 0.6 else around.any_colour(rng)
        cv2.fillPoly(picture, [corners], colour)
        cv2.fillPoly(alpha, [corners], [255])
    height = cv2.GaussianBlur(alpha / np.float32(255), (0, 0), rng.uniform(2, 7))
    slope = cv2.Sobel(height, -1, 1, 0)
    slope = slope / slope.max()
    lit = picture * (0.45 + 0.5 * height + 0.25 * slope)[..., None]
    gloss = rng.uniform(0, 160) * np.maximum(slope, 0) ** 4 * (height > 0.65)
    return Sprite(np.clip(lit + gloss[..., None], 0, 255).astype(np.uint8), alpha, 4)


def _reinked(rng: Random, picture: Picture) -> Colours:
    """With paler, darker or duller ink."""
    density = -np.log((picture.astype(np.float32) + 2) / 242)
    strength = rng.uniform(0.35, 1) if rng.random() < 0.2 else rng.uniform(0.85, 1.3)
    greying = rng.uniform(0, 0.7) if rng.random() < 0.2 else 0
    mixing = strength * ((1 - greying) * np.eye(3) + greying / 3)
    return 242 * np.exp(-cv2.transform(density, mixing))


def _print_flat_shape(rng: Random, colours: Colours) -> Array:
    """Ink as even as a counter, of any colour, which lacks only a counter's shadow. Its mask."""
    outline = regular(rng.uniform(10, 42), rng.choice((48, 48, 48, 4, 3)))
    pose = Pose(rng.uniform(0, SIDE_PX), rng.uniform(0, SIDE_PX), rng.uniform(0, 360))
    corners = np.rint(8 * pose.apply(outline)).astype(np.int32)
    mask = cv2.fillConvexPoly(np.zeros(_SHAPE, np.uint8), corners, [255], cv2.LINE_AA, 3)
    colour = around.hsv(rng.uniform(0, 360), rng.uniform(0.45, 0.95), rng.uniform(0.35, 0.95))
    colours *= 1 - mask[..., None] / np.float32(255) * (
        1 - np.divide(colour, 255, dtype=np.float32)
    )
    return mask


def _lay_table_sliver(rng: Random, colours: Colours) -> Plane:
    """Table that a curled corner, or an outline that is a little out, lets into the scan."""
    along, inwards = rng.choice(((_X, _Y), (_Y, _X)))
    along, inwards = 0.5 + along * rng.choice((-1, 1)), 0.5 + inwards * rng.choice((-1, 1))
    depth = rng.uniform(0, 0.025) + 0.3 * rng.random() ** 2 * along ** rng.choice((1, 2, 6))
    alpha: Plane = np.clip((depth - inwards) * SIDE_PX, 0, 1)
    one = np.array(
        around.hsv(rng.choice((0, 30, rng.uniform(0, 360))), rng.random(), rng.random()), np.float32
    )
    other = one * 0.6 if rng.random() < 0.7 else np.full(3, 230, np.float32)
    grain = smooth_noise(around.new_seed(rng), _SHAPE, (rng.uniform(2, 40), rng.uniform(2, 40)))
    table = one + (other - one) * np.clip(0.5 + grain * rng.uniform(0, 2), 0, 1)[..., None]
    colours += (table - colours) * alpha[..., None]
    return alpha


def _lay_thing(rng: Random, colours: Colours, thing: Array) -> Plane:
    """With its shadow, which is not part of it."""
    height, width = thing.shape[:2]
    placing = cv2.getRotationMatrix2D(
        (width / 2, height / 2), rng.uniform(0, 360), rng.uniform(0.7, 1.2)
    )
    is_long = max(height, width) > SIDE_PX
    spot = polar(SIDE_PX * rng.uniform(0.3 * is_long, 0.5 + 0.4 * is_long), rng.uniform(0, 360))
    placing[:, 2] += np.add(spot, ((SIDE_PX - width) / 2, (SIDE_PX - height) / 2))
    laid = cv2.warpAffine(thing, placing, _SHAPE)
    alpha: Plane = laid[..., 3].copy()
    fall_px = 1.8 + 20 * rng.random() ** 3  # a shadow is all that tells a counter from even ink
    fall = Pose(*polar(fall_px, rng.uniform(0, 360))).matrix[:2]
    shadow = cv2.GaussianBlur(cv2.warpAffine(alpha, fall, _SHAPE), (0, 0), 0.8 + 0.3 * fall_px)
    colours *= 1 - rng.uniform(0.2, 0.5) * shadow[..., None]
    colours += (laid[..., :3] - colours) * alpha[..., None]
    return alpha


def _light(rng: Random) -> Colours:
    """The gain of each pixel: a lamp's colour, its falling off, and shadows."""
    coarse = np.array([rng.gauss(0, 1) for _ in range(27)], np.float32).reshape(3, 3, 3)
    uneven = rng.choice((0.02, 0.06, 0.15)) * coarse[..., :1] + 0.12 * rng.random() ** 4 * coarse
    cast = np.array([rng.gauss(0, 0.09), 0, rng.gauss(0, 0.06)], np.float32)
    gain = cv2.resize(np.exp(uneven + cast - cast.max()), _SHAPE, interpolation=cv2.INTER_CUBIC)
    for _ in range(rng.choice((0, 0, 0, 1, 1, 1, 2))):
        blueness = rng.choice((0.1, 0.6, 0.6, -0.6)) * rng.random()
        tint = [1 - blueness, 1 + rng.gauss(0, 0.04), 1 + blueness * rng.uniform(0.3, 0.7)]
        loss = np.minimum(rng.uniform(0.15, 0.62) * np.array(tint, np.float32), 0.75)
        gain *= 1 - _shadow(rng)[..., None] * loss
    if rng.random() < 0.07:
        shade = blinds_or_leaves(rng, SIDE_PX, rng.uniform(40, 160)) * rng.uniform(0.25, 0.6)
        gain *= 1 - shade[..., None] * np.array([rng.uniform(0.65, 1), 1, 1], np.float32)
        gain *= rng.uniform(1, 1.3)
    return gain


def _shadow(rng: Random) -> Plane:
    """Of something that reaches in from outside: an edge, a boom, a phone, fingers or a head."""
    pose = Pose(rng.uniform(0, SIDE_PX), rng.uniform(0, SIDE_PX), rng.uniform(0, 360))
    mask = np.zeros(_SHAPE, np.uint8)
    kind = rng.choice(("edge", "boom", "boom", "phone", "fingers", "head"))
    if kind == "fingers":
        width = rng.randint(25, 55)
        for finger in range(rng.randint(1, 4)):
            x = finger * width * rng.uniform(1, 1.5)
            ends = pose.apply([(x, rng.uniform(-20, 30)), (0.6 * x, 320)]).astype(np.int32)
            cv2.polylines(mask, [ends], False, [255], width)
    else:
        breadth = {"boom": rng.uniform(8, 55), "phone": rng.uniform(80, 200)}.get(kind, 900)
        start = 0 if kind == "phone" else -400
        outline = np.array([(0, start), (breadth, start), (breadth, 400), (0, 400)])
        if kind == "head":
            radius = rng.uniform(110, 300)
            outline = np.add(regular(radius), (radius, 0))
        cv2.fillPoly(mask, [pose.apply(outline).astype(np.int32)], [255], cv2.LINE_AA)
    width = 1 + 2 * round(rng.uniform(1, 4) ** 2 * rng.random())
    return cv2.blur(cv2.blur(mask, (width, width)), (width, width)) / np.float32(255)


def _through_a_camera(rng: Random, colours: Colours) -> Picture:
    if rng.random() < 0.12:  # sheen
        distance = (_X - rng.uniform(-0.5, 0.5)) ** 2 + (_Y - rng.uniform(-0.5, 0.5)) ** 2
        veil = rng.uniform(0.1, 0.65) * np.exp(-distance / rng.uniform(0.1, 1))
        colours += (245 - colours) * veil[..., None]
    exposure = rng.choices((rng.uniform(0.7, 1.05), rng.uniform(0.2, 0.7), 1.6), (70, 20, 10))[0]
    exposure = rng.uniform(1.1, exposure) if exposure > 1.1 else exposure
    side = round(SIDE_PX * min(1, rng.uniform(0.45, 1.5)))  # a far sheet is enlarged into a scan
    colours = cv2.GaussianBlur(colours * exposure, (0, 0), rng.uniform(0.3, 0.8) * SIDE_PX / side)
    colours = np.asarray(cv2.resize(colours, (side, side)), np.float32)
    noise = np.random.default_rng(around.new_seed(rng))
    colours += noise.standard_normal((side, side, 1), np.float32) * (0.4 + 4 * rng.random() ** 2)
    blotches = noise.standard_normal((side // rng.randint(2, 8),) * 2 + (3,), np.float32)
    colours += cv2.resize(blotches, (side, side)) * (0.2 + 4 * rng.random() ** 4)
    if rng.random() < 0.2:  # a phone's sharpening
        blurred = cv2.GaussianBlur(colours, (0, 0), rng.uniform(0.8, 2.5))
        colours += rng.uniform(0.4, 2) * (colours - blurred)
    picture = toned(np.clip(colours, 0, 255).astype(np.uint8), rng.choice(TONE_CURVES))
    if rng.random() < 0.6:
        file = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(60, 97)])[1]
        picture = np.asarray(cv2.imdecode(file, cv2.IMREAD_COLOR))
    return cv2.resize(picture, _SHAPE)
