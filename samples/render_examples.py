"""Renders the example photos again: `python -m samples.render_examples`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from companion import examples
from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.generate.cutouts import random_cutouts
from companion.simulator.scenes.generate.drawings import pressed
from companion.simulator.scenes.generate.moves import opening_circle
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.kit import StampKit, StampName
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheets import PaperSheet

_CAMERA = CameraModel(size=(1280, 960), tilt=(2, -1), jpeg_quality=80)
_STAMPS: dict[str, StampName] = {"o": "circle", "s": "square", "t": "triangle", "r": "rectangle"}
# Each impression is its stamp's letter, then x and y in millimetres, and degrees.
_DRAWINGS = {
    "stamps": "o,-20,-20,0 s,20,-20,0 t,-20,20,0 r,20,20,0",
    "house": "s,-8,14,0 t,-8,-1,0 o,26,-26,0",
    "train": "s,-16,0,0 s,4,0,0 r,-20,-18,90 o,-16,18,0 o,8,18,0 t,22,2,90",
    "car": "s,-10,0,0 s,8,0,0 r,0,-14,0 o,-16,16,0 o,14,16,0",
    "boat": "r,-10,20,0 r,12,20,0 t,0,6,0 o,-26,-24,0",
    "cat": "o,0,-6,0 t,-11,-21,-30 t,11,-21,30 s,0,14,0",
    "tree": "t,0,-14,0 t,0,-3,0 r,0,16,90",
    "fish": "o,-8,0,0 t,14,0,-90",
    "rocket": "t,0,-24,0 s,0,-9,0 s,0,10,0 o,0,30,0",
    "ice cream": "o,0,-10,0 t,0,4,180",
    "sweet": "t,-22,0,90 o,0,0,0 t,22,0,-90",
    "balloon": "o,6,-14,0 r,2,10,100",
    "hut": "s,-14,14,0 t,-14,-1,0",
    "sunset": "o,10,-16,0 r,-8,18,0",
    "ball": "o,4,6,0",
    "tent": "t,-6,4,0",
    "box": "s,8,-4,10",
}
_TURNS = {
    "ink-stamps": ("", "stamps", ""),
    "ink-turn-1": ("house", "train", "boat"),
    "ink-turn-1-redone": ("house", "car", "boat"),
    "ink-turn-2": ("cat", "tree", "fish"),
    "ink-turn-3": ("ice cream", "sweet", "rocket"),
    "ink-turn-4": ("balloon", "hut", "sunset"),
    "ink-turn-5": ("ball", "tent", "box"),
}
_PLACES = (Pose(-140, 30, -8), Pose(0, -30, 5), Pose(140, 25, 14))
_MOVES = (
    (0, Pose(-10, 0, 20)),
    (2, Pose(22, 14, 75)),
    (4, Pose(-35, -50, 140)),
    (5, Pose(50, -45)),
)


def _sheet(drawing: str, place: Pose) -> PaperSheet:
    rng = Random(drawing)
    stampings = [each.split(",") for each in _DRAWINGS[drawing].split()]
    impressions = [pressed(rng, _STAMPS[stamp], Pose(*map(float, at))) for stamp, *at in stampings]
    return PaperSheet(StampKit(), place).stamped(*impressions)


def _ink_it() -> Iterator[tuple[str, Scene]]:
    for name, drawings in _TURNS.items():
        sheets = [_sheet(d, place) for d, place in zip(drawings, _PLACES, strict=True) if d]
        yield name, Scene(camera=_CAMERA, sheets=sheets)


def _shape_it() -> Iterator[tuple[str, Scene]]:
    rng, scene = Random(3), Scene(camera=_CAMERA.covering(560))
    yield "shape-empty", scene
    opening_circle(rng, scene, random_cutouts(rng, scene.table)[0])
    pieces = list(scene.pieces)
    yield "shape-circle", scene
    for number, (piece, pose) in enumerate(_MOVES, 1):
        scene.lay(replace(pieces[piece], pose=pose))
        yield f"shape-move-{number}", scene
        if number == 1:
            foul = scene.copy()
            foul.lay(replace(pieces[3], flipped=True))
            yield "shape-flipped", foul


def main() -> None:
    for game in (_ink_it(), _shape_it()):
        for moment, (name, scene) in enumerate(game):
            photo = scene.camera.jpeg(Renderer().render(scene, moment))
            (Path(examples.__file__).parent / f"{name}.jpg").write_bytes(photo)


if __name__ == "__main__":
    main()
