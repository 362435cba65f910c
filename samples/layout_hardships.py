"""What goes wrong on other people's tables in Shape it. Each function changes a scene in place."""

import math
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import TypeAlias

import numpy as np

from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.generate.moves import pushed_against
from companion.simulator.scenes.geometry import Pose, polar, polygon
from companion.simulator.scenes.light import Glare, Shadow
from companion.simulator.scenes.pieces import PrintedSide
from companion.simulator.scenes.scene import Scene
from samples.family_table import in_sun

Hardship: TypeAlias = Callable[[Random, Scene], None]


def _tipped(rng: Random, scene: Scene) -> None:
    """The camera nods on its stand, so the view slides as well."""
    camera, bearing = scene.camera, rng.uniform(0, 360)
    slide = polar(camera.height_mm * math.tan(math.radians(3)), bearing + 90)
    tilt = polygon(np.add([camera.tilt], polar(3, bearing)))[0]
    scene.camera = replace(camera, aim=camera.aim.shifted(*slide, 0), tilt=tilt)


def _from_aside(rng: Random, scene: Scene) -> None:
    tilt = polygon(np.add([scene.camera.tilt], polar(5, rng.uniform(0, 360))))[0]
    scene.camera = replace(scene.camera, tilt=tilt)


def _upside_down(rng: Random, scene: Scene) -> None:
    aim = scene.camera.aim.shifted(*polar(5, rng.uniform(0, 360)), 180 + rng.uniform(-2, 2))
    scene.camera = replace(scene.camera, aim=aim)


def _knocked(rng: Random, scene: Scene) -> None:
    """Further than any bump."""
    aim = scene.camera.aim.shifted(rng.choice((-55, 55)), 0, rng.choice((-12, 12)))
    scene.camera = replace(scene.camera, aim=aim)


def _shaded(rng: Random, scene: Scene, width_mm: float, blueness: float) -> None:
    """A shadow from beyond the picture, whose sharp edge runs through the middle."""
    bearing = rng.uniform(0, 360)
    side = Pose(*polar(width_mm / 2, bearing + 90), bearing)
    start, end = polygon(side.apply([(-100, 0), (600, 0)]))
    shadow = Shadow(((start, end, width_mm),), rng.uniform(0.4, 0.6), 1, blueness)
    scene.light = replace(scene.light, shadows=(*scene.light.shadows, shadow))


def _sun(rng: Random, scene: Scene) -> None:
    scene.light = in_sun(rng, scene.light, scene.camera)


def _glare(rng: Random, scene: Scene) -> None:
    spot = rng.choice(scene.pieces).pose.point
    scene.light = replace(scene.light, glare=Glare(spot, rng.uniform(40, 70), 0.5))


def _large(rng: Random, scene: Scene) -> None:
    """Every piece becomes as large as the circle allows."""
    spacing = min(
        math.dist(one.pose.point, other.pose.point)
        for one in scene.pieces
        for other in scene.pieces
        if one is not other
    )
    for piece in list(scene.pieces):
        zoom, cutout = max(1, 0.44 * spacing / piece.cutout.reach_mm), piece.cutout
        outline, *holes = (polygon(np.multiply(r, zoom)) for r in (cutout.outline, *cutout.holes))
        larger = replace(piece, cutout=replace(cutout, outline=outline, holes=tuple(holes)))
        if scene.camera.sees(larger.rings[0], margin_px=10) and around.is_clear(
            replace(scene, pieces=[]), larger.rings[0], 8
        ):
            scene.lay(larger)


def _large_and_red(rng: Random, scene: Scene) -> None:
    _large(rng, scene)
    red = PrintedSide((45, 40, 205))
    scene.pieces = [replace(p, cutout=replace(p.cutout, front=red, back=red)) for p in scene.pieces]


def _touching(rng: Random, scene: Scene) -> None:
    """One piece is slid up to its neighbour."""
    piece = rng.choice(scene.pieces)
    others = [other for other in scene.pieces if other is not piece]
    nearest = min(others, key=lambda other: math.dist(other.pose.point, piece.pose.point))
    scene.lay(pushed_against(piece, nearest, others))


def _hand(rng: Random, scene: Scene) -> None:
    scene.hands.append(around.hand_over(rng, (0, 0)))


# Between two photos of a game.
MISHAPS: dict[str, Hardship] = {
    "tipped": _tipped,
    "from-aside": _from_aside,
    "upside-down": _upside_down,
    "knocked": _knocked,
    "sharp-shadow": lambda rng, scene: _shaded(rng, scene, 70, blueness=0.05),
    "tinted-shadow": lambda rng, scene: _shaded(rng, scene, 300, blueness=0.3),
    "glare": _glare,
    "sun": _sun,
}
# In the photo of the opening circle.
SET_UPS: dict[str, Hardship] = {
    "large": _large,
    "large-and-red": _large_and_red,
    "touching": _touching,
    "glare": _glare,
    "hand": _hand,
}
