"""Random tables, lights, cameras, hands and clutter, for either game."""

import colorsys
from collections.abc import Mapping
from dataclasses import replace
from random import Random
from typing import TypeVar

import numpy as np

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.canvas import darker
from companion.simulator.scenes.geometry import (
    Array,
    Colour,
    Point,
    Pose,
    hulls_meet,
    polar,
    polygon,
)
from companion.simulator.scenes.hands import SKINS, Hand
from companion.simulator.scenes.light import Capsule, Glare, Light, Shadow
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.table import Surface, Table

T = TypeVar("T")

WORDS = ("Otter", "Kettle", "Comet", "Igloo", "Violin", "Cactus", "Tunnel", "Radish", "Yacht")
_TABLES = {"wood": 30, "dark": 14, "white": 22, "tablecloth": 14, "felt": 10, "stone": 10}
_FRAME_SIZES = {
    (1640, 1232): 60,
    (1920, 1080): 12,
    (1280, 960): 14,
    (2028, 1520): 6,
    (1536, 864): 8,
}


def pick(rng: Random, weights: Mapping[T, float]) -> T:
    return rng.choices(list(weights), list(weights.values()))[0]


def new_seed(rng: Random) -> int:
    return rng.getrandbits(24)


def hsv(hue: float, saturation: float, value: float) -> Colour:
    """Hue in degrees, the others from 0 to 1."""
    red, green, blue = colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value)
    return 255 * blue, 255 * green, 255 * red


def any_colour(rng: Random) -> Colour:
    return hsv(rng.uniform(0, 360), rng.uniform(0.45, 0.9), rng.uniform(0.45, 0.95))


def random_table(rng: Random) -> tuple[Table, str]:
    """A table, and its tag."""
    kind, between = pick(rng, _TABLES), rng.uniform
    surface: Surface
    if kind == "wood":
        surface = rng.choice(("wood", "wood", "planks"))
        hue, saturation, value = between(24, 40), between(0.28, 0.62), between(0.62, 0.9)
        dark, pale = hsv(hue - 5, saturation + 0.15, value * 0.66), hsv(hue, saturation, value)
    elif kind == "dark":
        surface = rng.choice(("wood", "wood", "laminate"))
        pale = hsv(between(10, 30), between(0.1, 0.6), between(0.18, 0.48))
        dark = darker(pale, 0.5)
    elif kind == "white":
        surface, pale = "laminate", hsv(between(0, 360), between(0, 0.04), between(0.87, 0.97))
        dark = darker(pale, 0.95)
    elif kind == "tablecloth":
        surface, pale = rng.choice(("gingham", "gingham", "stripes")), hsv(45, 0.06, 0.93)
        dark = hsv(rng.choice((355, 355, 215, 130, 48)), between(0.5, 0.85), between(0.55, 0.85))
    elif kind == "felt":
        surface, pale = "felt", hsv(rng.choice((135, 220, 350, 40)), between(0.3, 0.8), 0.5)
        dark = darker(pale, 0.7)
    else:
        surface, pale = "stone", hsv(between(20, 60), between(0, 0.15), between(0.5, 0.85))
        dark = darker(pale, between(0.5, 0.75))
    angle = rng.choice((0, 90)) + rng.gauss(0, 6)
    tag = kind if kind == "tablecloth" else f"{kind}-table"
    return Table(surface, dark, pale, angle, new_seed(rng)), tag


def random_camera(rng: Random, view_height_mm: float) -> CameraModel:
    size = pick(rng, _FRAME_SIZES)
    camera = CameraModel(
        size=size,
        field_of_view=rng.uniform(53, 70),
        tilt=(rng.gauss(0, 3.5), rng.gauss(0, 3)),
        blur_px=rng.uniform(0.5, 1.1),
        noise=rng.uniform(1.2, 3.5),
        vignette=rng.uniform(0.05, 0.3),
        jpeg_quality=rng.randint(72, 92),
    )
    return camera.covering(view_height_mm * size[0] / size[1])


def bumped(rng: Random, camera: CameraModel) -> CameraModel:
    aim = camera.aim.shifted(*polar(rng.uniform(2, 12), rng.uniform(0, 360)), rng.uniform(-2, 2))
    tilt = (camera.tilt[0] + rng.gauss(0, 0.5), camera.tilt[1] + rng.gauss(0, 0.5))
    return replace(camera, aim=aim, tilt=tilt)


def random_light(rng: Random, camera: CameraModel) -> tuple[Light, list[str]]:
    """A light that a game can be read by, and its tags."""
    odds = {"warm": 0.27, "dim": 0.15, "hard-shadow": 0.18, "soft-shadow": 0.2}
    odds |= {"cold": 0.15, "flicker": 0.06, "sheen": 0.08}
    tags = [tag for tag, chance in odds.items() if rng.random() < chance]
    if "warm" in tags and "cold" in tags:
        tags.remove("cold")
    warmth = (0.1, 0.24) if "warm" in tags else (-0.14, -0.06) if "cold" in tags else (-0.03, 0.04)
    shadows = [random_shadow(rng, camera, tag == "hard-shadow") for tag in tags if "shadow" in tag]
    sheen = Glare(spot_in_view(rng, camera), rng.uniform(60, 140), rng.uniform(0.05, 0.14))
    light = Light(
        brightness=rng.uniform(0.42, 0.6) if "dim" in tags else rng.uniform(0.76, 0.98),
        warmth=rng.uniform(*warmth),
        gradient=polar(rng.uniform(0, 30) / camera.view_mm[0], rng.uniform(0, 360)),
        slant=polar(rng.uniform(0.3, 0.9), rng.uniform(0, 360)),
        shadows=tuple(shadows),
        glare=sheen if "sheen" in tags else None,
        flicker=rng.uniform(0.04, 0.14) if "flicker" in tags else 0,
    )
    return light, tags


def random_shadow(rng: Random, camera: CameraModel, hard: bool) -> Shadow:
    """Of an arm, of the camera's stand or, if soft, of a head."""
    pose = Pose(*spot_in_view(rng, camera), rng.uniform(0, 360))
    capsules: tuple[Capsule, ...]
    if rng.random() < 0.5:
        capsules = Hand(spread=rng.random(), scale=rng.uniform(1, 1.4)).capsules()
    else:
        capsules = (((0, 0), (0, 700), rng.uniform(12, 40) if hard else rng.uniform(90, 220)),)
    placed = [(polygon(pose.apply([start, end])), width) for start, end, width in capsules]
    return Shadow(
        tuple((ends[0], ends[1], width) for ends, width in placed),
        depth=rng.uniform(0.28, 0.52) if hard else rng.uniform(0.15, 0.4),
        softness_mm=rng.uniform(0.7, 3) if hard else rng.uniform(10, 30),
        blueness=rng.uniform(0, 0.2),
    )


def spot_in_view(rng: Random, camera: CameraModel, share: float = 0.9) -> Point:
    """A point of the table that shows in the middle `share` of the frame."""
    x, y = (side * (0.5 + share * rng.uniform(-0.5, 0.5)) for side in camera.size)
    return polygon(camera.to_mm([(x, y)]))[0]


def random_hand(rng: Random, pose: Pose) -> Hand:
    return Hand(
        pose,
        skin=rng.choice(SKINS),
        sleeve=rng.choice((None, None, any_colour(rng), hsv(0, 0, rng.uniform(0.1, 0.92)))),
        cuff_mm=rng.choice((90, 170, 190, 240)),
        spread=rng.random(),
        scale=rng.uniform(0.7, 1.1),
        left=rng.random() < 0.3,
        height_mm=rng.uniform(8, 40),
    )


def hand_over(rng: Random, spot: Point) -> Hand:
    """A hand whose fingers cover the spot."""
    angle = rng.uniform(0, 360)
    return random_hand(rng, Pose(*spot, angle).shifted(*polar(rng.uniform(20, 60), angle - 90)))


def rest_fingertips(rng: Random, scene: Scene) -> bool:
    """Rest a hand just outside the frame, all but its fingertips, if it would cover nothing."""
    camera = scene.camera
    (width, height), along = camera.size, rng.uniform(0.15, 0.85)
    sides = {0: (along, 1), 90: (0, along), 180: (along, 0), 270: (1, along)}
    angle, (x, y) = rng.choice(list(sides.items()))
    x, y = polygon(camera.to_mm([(x * width, y * height)]))[0]
    pose = Pose(x, y, angle + rng.uniform(-20, 20)).shifted(*polar(rng.uniform(12, 35), angle - 90))
    room = is_clear(scene, pose.apply([(-70, 0), (70, 0), (70, 90), (-70, 90)]))
    if room:
        scene.hands.append(replace(random_hand(rng, pose), height_mm=8))
    return room


def table_edge(rng: Random, scene: Scene) -> Pose:
    """An edge that shows a strip of floor, and leaves everything on the table."""
    angle = rng.choice((0, 90, 180, 270)) + rng.uniform(-4, 4)
    outwards = polar(1, angle + 90)
    half_view = abs(float(np.dot(np.abs(outwards), scene.camera.view_mm))) / 2
    reaches = [float((outline @ outwards).max()) + 5 for outline in footprints(scene)]
    return Pose(*polar(max([half_view * rng.uniform(0.8, 0.9), *reaches]), angle + 90), angle)


def footprints(scene: Scene) -> list[Array]:
    return [
        *(sheet.corners for sheet in scene.sheets),
        *(piece.rings[0] for piece in scene.pieces),
        *(prop.pose.apply(prop.outline) for prop in scene.props),
    ]


def is_clear(scene: Scene, outline: Array, gap_mm: float = 3) -> bool:
    """Whether an outline lies on the table, away from everything on it."""
    if scene.table.edge and scene.table.edge.undo(outline)[:, 1].max() > 0:
        return False
    outwards = outline - outline.mean(axis=0)
    grown = outline + gap_mm * outwards / np.linalg.norm(outwards, axis=1, keepdims=True)
    return not any(hulls_meet(grown, taken) for taken in footprints(scene))


def scatter(rng: Random, scene: Scene, prop: Prop) -> None:
    """Put the prop on a free spot, if one is found."""
    for _ in range(20):
        pose = Pose(*spot_in_view(rng, scene.camera, 1), rng.uniform(0, 360))
        if is_clear(scene, pose.apply(prop.outline)):
            scene.props.append(replace(prop, pose=pose))
            return
