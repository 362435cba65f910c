"""What other people's tables bring: busy coverings, odd shadows, and sheets laid edge to edge."""

import itertools
import math
from dataclasses import replace
from random import Random

import numpy as np

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.canvas import darker
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.generate.surroundings import any_colour, hsv
from companion.simulator.scenes.geometry import Pose, polar
from companion.simulator.scenes.kit import StampKit
from companion.simulator.scenes.light import Shadow
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheets import PaperSheet
from companion.simulator.scenes.table import Surface, Table

_BUSY_SURFACES: dict[Surface, float] = {
    "newspaper": 3,
    "spots": 3,
    "speckle": 2,
    "carpet": 2,
    "tartan": 1,
    "marble": 1,
    "tiles": 1,
}


def busy_table(rng: Random) -> tuple[Table, str]:
    """A table with a pattern that could pass for paper or for ink, and its tag."""
    surface, between = around.pick(rng, _BUSY_SURFACES), rng.uniform
    off_white = hsv(between(20, 60), between(0, 0.1), between(0.78, 0.95))
    dyed = hsv(between(0, 360), between(0.1, 0.6), between(0.35, 0.9))
    pale = off_white if surface == "newspaper" or rng.random() < 0.55 else dyed
    contrast = {"speckle": (0.1, 0.5), "carpet": (0.3, 0.7), "marble": (0.3, 0.7)}
    contrast |= {"tiles": (0.25, 0.8)}
    dark = darker(pale, between(*contrast.get(surface, (0.88, 0.97))))
    angle = rng.choice((0, 90)) + rng.gauss(0, 10)
    return Table(surface, dark, pale, angle, around.new_seed(rng)), surface


def with_odd_paper(rng: Random, kit: StampKit) -> tuple[StampKit, list[str]]:
    """Sometimes rounds the pad's corners or prints its frame boldly, with the tags that say so."""
    paper, tags = kit.paper, []
    if rng.random() < 0.2:
        paper = replace(paper, corner_mm=rng.uniform(2, 8))
        tags.append("rounded-corners")
    if "frame" in paper.printing and rng.random() < 0.25:
        paper = replace(paper, frame_mm=rng.uniform(1, 3), print_colour=any_colour(rng))
        tags.append("bold-frame")
    return replace(kit, paper=paper), tags


def tinted_shadow(rng: Random, camera: CameraModel) -> Shadow:
    """Where a lamp is hidden and a window is not, or the other way round."""
    shadow = around.random_shadow(rng, camera, hard=True)
    if rng.random() < 0.5:  # of something broad, such as a body
        pose = Pose(*around.spot_in_view(rng, camera, 0.6), rng.uniform(0, 360))
        (x1, y1), (x2, y2) = pose.apply([(-900, 300), (900, 300)]).tolist()
        shadow = replace(shadow, capsules=(((x1, y1), (x2, y2), 600),))
    return replace(shadow, blueness=rng.choice((1, 1, -1)) * rng.uniform(0.3, 0.7))


def narrow_shadow(rng: Random, camera: CameraModel) -> Shadow:
    """Of the camera's boom or a cable, right across the view."""
    pose = Pose(*around.spot_in_view(rng, camera, 0.5), rng.uniform(0, 360))
    (x1, y1), (x2, y2) = pose.apply([(-900, 0), (900, 0)]).tolist()
    capsule = ((x1, y1), (x2, y2), rng.uniform(5, 20))
    return Shadow((capsule,), rng.uniform(0.3, 0.6), rng.uniform(0.6, 2), rng.uniform(0, 0.4))


def lay_in_rows(rng: Random, scene: Scene, sheets: list[PaperSheet], gap_mm: float) -> None:
    """Lay as many as are in full view in neat rows, that far apart: 0 for edge to edge."""
    pitch = np.add(sheets[0].kit.paper.size_mm, gap_mm)
    most_columns, most_rows = (np.multiply(scene.camera.view_mm, 0.94) // pitch).astype(int)
    columns = max(1, min(int(most_columns), math.ceil(len(sheets) / rng.choice((1, 2, 2)))))
    rows = min(int(most_rows), math.ceil(len(sheets) / columns))
    grid = Pose(angle=rng.gauss(0, 2))
    places = itertools.product(range(rows), range(columns))
    for sheet, (row, column) in zip(sheets, places, strict=False):
        x, y = (pitch * (column - (columns - 1) / 2, row - (rows - 1) / 2)).tolist()
        carelessness = (rng.gauss(0, gap_mm / 10) for _ in range(3))
        laid = replace(sheet, pose=grid.carrying(Pose(x, y).shifted(*carelessness)))
        if scene.camera.sees(laid.corners, 8):
            scene.sheets.append(laid)


def lay_blank_pad(rng: Random, scene: Scene, kit: StampKit) -> bool:
    """Put the pad itself on a free spot, if one is found."""
    for _ in range(20):
        pose = Pose(*around.spot_in_view(rng, scene.camera, 0.8), rng.uniform(0, 360))
        pad = PaperSheet(kit, pose, height_mm=rng.uniform(4, 12), subject="pad", glyph=None)
        if scene.camera.sees(pad.corners, 8) and around.is_clear(scene, pad.corners):
            scene.sheets.append(pad)
            return True
    return False


def seen_steeply(rng: Random, camera: CameraModel) -> CameraModel:
    """From a player's seat, and from further away so that the table stays in view."""
    steep = replace(camera, tilt=polar(rng.uniform(28, 42), rng.uniform(0, 360)))
    return steep.covering(1.15 * camera.view_mm[0])
