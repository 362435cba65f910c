"""What a family's table adds: things and drinks on the sheets, piles, sun and a shaking stand."""

import math
from dataclasses import replace
from random import Random

import numpy as np

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.generate.surroundings import any_colour, hsv
from companion.simulator.scenes.geometry import Colour, Pose, polar, polygon, regular
from companion.simulator.scenes.inking import Mark
from companion.simulator.scenes.kit import INK_OF, STAMPS, StampKit
from companion.simulator.scenes.light import Capsule, Light, Shadow
from companion.simulator.scenes.props import Prop, PropKind
from companion.simulator.scenes.sheets import PaperSheet

_LEFT_LYING: dict[PropKind, float] = {
    "counter": 5,
    "pencil": 5,
    "stamp": 3,
    "card": 3,
    "pen": 2,
    "die": 1.5,
    "eraser": 1.5,
    "token": 1,
    "heart": 1,
}
# Hue in degrees, saturation and value, on white: wine, coffee, orange juice, squash, and water.
_DRINKS = (
    ((305, 355), (0.15, 0.5), (0.55, 0.88)),
    ((20, 38), (0.2, 0.6), (0.55, 0.88)),
    ((30, 52), (0.25, 0.65), (0.88, 0.98)),
    ((0, 360), (0.15, 0.5), (0.7, 0.95)),
    ((0, 360), (0, 0.06), (0.72, 0.92)),
)


def random_thing(rng: Random, kit: StampKit) -> Prop:
    """At the origin. Many have the colour of an ink, and counters have the size of a stamp."""
    kind, stamp = around.pick(rng, _LEFT_LYING), rng.choice(STAMPS)
    if kind == "counter" and rng.random() < 0.6:
        stamp = "circle"
    elif kind == "pencil" and rng.random() < 0.4:
        stamp = "rectangle"
    ink = kit.colour(INK_OF[stamp])
    blue, green, red = (255 * (np.array(ink) / 255) ** rng.uniform(0.9, 1.8)).tolist()
    colour = (blue, green, red) if kind == "stamp" or rng.random() < 0.7 else any_colour(rng)
    emblem = kit.outline(stamp)
    scale = rng.uniform(0.85, 1.25) if kind != "card" else rng.uniform(0.9, 1.4)
    word = rng.choice((str.upper, str.title))(rng.choice(around.WORDS))
    return Prop(kind, Pose(), colour, word, emblem, scale, around.new_seed(rng))


def lying_on(rng: Random, sheet: PaperSheet, thing: Prop) -> Prop:
    """Anywhere on the sheet, often over its edge."""
    x, y = (side * rng.uniform(-0.45, 0.45) for side in sheet.kit.paper.size_mm)
    angle = rng.choice((rng.uniform(0, 360), rng.choice((0, 90)) + rng.gauss(0, 5)))
    return replace(thing, pose=sheet.pose.carrying(Pose(x, y, angle)))


def random_stain(rng: Random, kit: StampKit) -> Mark:
    """A drop of a drink, the ring of a glass, or a hair."""
    x, y = (side * rng.uniform(-0.45, 0.45) for side in kit.paper.size_mm)
    pose, seed = Pose(x, y, rng.uniform(0, 360)), around.new_seed(rng)
    match around.pick(rng, {"drop": 5, "ring": 2.5, "hair": 2.5}):
        case "drop":
            turns = np.linspace(0, math.tau, 48, endpoint=False)
            lobes = sum(rng.gauss(0, 0.07) * np.sin(n * turns + rng.random() * 6) for n in range(7))
            outline = np.multiply(regular(rng.uniform(3, 12)), 1 + np.c_[lobes])
            return Mark("drop", polygon(pose.apply(outline)), _drink(rng), rng.random(), seed)
        case "ring":
            circle = np.add(regular(radius := rng.uniform(22, 42), 96), (radius, 0))
            arc = np.roll(circle, rng.randrange(96), axis=0)[: rng.randint(50, 96)]
            return Mark("ring", polygon(pose.apply(arc)), _drink(rng), rng.uniform(1, 5), seed)
    bends = np.cumsum([rng.gauss(0, 0.5) for _ in range(rng.randint(30, 110))]) + rng.gauss(0, 2)
    path = np.cumsum([polar(1, heading) for heading in np.cumsum(bends)], axis=0)
    colour = hsv(rng.uniform(15, 40), rng.uniform(0.1, 0.6), rng.uniform(0.08, 0.45))
    return Mark("hair", polygon(pose.apply(path - path.mean(axis=0))), colour, 0.1, seed)


def pile_under(rng: Random, top: PaperSheet) -> list[PaperSheet]:
    """Blank sheets whose corners show all round it, from the bottom up."""
    spread = rng.uniform(2, 10)
    poses = (
        top.pose.shifted(rng.gauss(0, spread / 2), rng.gauss(0, spread / 2), rng.gauss(0, spread))
        for _ in range(rng.randint(2, 6))
    )
    return [PaperSheet(top.kit, pose, subject="pad", glyph=None) for pose in poses]


def in_sun(rng: Random, light: Light, camera: CameraModel) -> Light:
    """Stripes from blinds, or dapples from leaves, over all the view."""
    reach, pitch = math.hypot(*camera.view_mm) / 2, rng.uniform(16, 60)
    pose = Pose(*polar(rng.uniform(0, pitch), 45), rng.uniform(0, 360))
    capsules: list[Capsule] = []
    if rng.random() < 0.65:
        width = pitch * rng.uniform(0.3, 0.65)
        for y in np.arange(-reach, reach + pitch, pitch).tolist():
            start, end = polygon(pose.apply([(-reach, y), (reach, y)]))
            capsules.append((start, end, width))
    else:
        for _ in range(round(6 * (reach / pitch) ** 2)):
            leaf = Pose(rng.uniform(-reach, reach), rng.uniform(-reach, reach), rng.uniform(0, 360))
            start, end = polygon(leaf.apply([(0, 0), (pitch * rng.random(), 0)]))
            capsules.append((start, end, pitch * rng.uniform(0.2, 0.7)))
    shade = Shadow(tuple(capsules), rng.uniform(0.25, 0.6), rng.uniform(0.8, 4), rng.random() / 3)
    return replace(light, shadows=(shade,), brightness=rng.uniform(0.9, 1.3), glare=None)


def trembling(rng: Random, camera: CameraModel) -> CameraModel:
    px_per_mm = camera.px_per_mm
    return replace(
        camera, tremble_px=(rng.uniform(0.5, 2.5) * px_per_mm, rng.uniform(45, 140) * px_per_mm)
    )


def _drink(rng: Random) -> Colour:
    return hsv(*(rng.uniform(*span) for span in rng.choice(_DRINKS)))
