"""Labelled photos of one sheet each, with far more troubles and fouls than a game has.

They show little but the sheet, so they are quick to draw, and its corners need no finding.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from companion.simulator.scenes.camera import Camera
from companion.simulator.scenes.generate import drawings, hardships, ink_troubles
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.generate.kits import random_kit
from companion.simulator.scenes.generate.sheet_photos import random_sheet, table_light
from companion.simulator.scenes.geometry import Pose, polar, polygon
from companion.simulator.scenes.inking import Mark
from companion.simulator.scenes.kit import StampKit
from companion.simulator.scenes.light import Light
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheet_labels import SheetLabel, label_sheets
from companion.simulator.scenes.sheets import Sheet
from vision.sheets.ink.scan import Scan
from vision.sheets.paper.found import Paper
from vision.types import Quad

SHEETS_PER_KIT = 12
_SIDES_PX = (210, 560)  # from one of eight sheets in a phone's photo to one under the Pi's camera
_VIEW = 1.3  # the width of a close-up, in long sides of the sheet


@dataclass(frozen=True)
class CloseUp:
    jpeg: bytes
    corners: Quad  # a little out, as found ones are
    aspect: float
    label: SheetLabel
    tags: list[str]  # of the light, the camera and the pads

    def scan(self) -> Scan:
        picture = np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))
        return Scan.of(picture, Paper(self.corners, self.aspect), of_a_pad=True)


def close_ups(seed: int) -> Iterator[CloseUp]:
    """One kit's teaching sheet, and then its drawings."""
    rng, renderer = Random(f"close-ups {seed}"), Renderer()
    kit = hardships.with_odd_paper(rng, random_kit(rng))[0]
    side_px = round(math.exp(rng.uniform(*np.log(_SIDES_PX))))
    camera = Camera((side_px, side_px), field_of_view=20, vignette=0.05)
    camera = camera.covering(_VIEW * max(kit.paper.size_mm))
    camera = replace(camera, blur_px=rng.uniform(0.4, 1.2), noise=rng.uniform(1, 4))
    camera = replace(camera, jpeg_quality=rng.randint(70, 95))
    light = Light(rng.uniform(0.8, 0.98), rng.uniform(-0.05, 0.12))
    empty = Scene(around.random_table(rng)[0], light, camera)
    teaching = replace(empty.copy(), sheets=[drawings.teaching_sheet(rng, kit)])
    yield _shoot(rng, renderer, teaching, [])
    for _ in range(SHEETS_PER_KIT):
        scene = empty.copy()
        scene.light, light_tags = table_light(rng, camera)
        scene.camera, camera_tags = ink_troubles.with_odd_processing(rng, camera)
        tired, pad_tags = ink_troubles.with_tired_pads(rng, kit)
        scene.sheets.append(replace(_hard_sheet(rng, tired), pose=Pose(angle=rng.uniform(-8, 8))))
        tags = light_tags + camera_tags + pad_tags
        if rng.random() < 0.06 and ink_troubles.leave_a_thing_on(rng, scene, scene.sheets[0]):
            tags.append("thing-on-sheet")
        yield _shoot(rng, renderer, scene, tags)


def _hard_sheet(rng: Random, kit: StampKit) -> Sheet:
    sheet = random_sheet(rng, kit)
    if not sheet.impressions:
        return sheet
    if rng.random() < 0.15:
        first, *others = rng.sample(sheet.impressions, len(sheet.impressions))
        sheet = replace(sheet, impressions=(drawings.slid(rng, first, rng.uniform(2, 7)), *others))
    elif rng.random() < 0.12:  # two that could be taken for the ends of a slide
        first = rng.choice(sheet.impressions)
        step = polar(kit.reach_mm(first.stamp) * rng.uniform(0.6, 1.6), rng.uniform(0, 360))
        x, y = np.clip(np.add(first.pose.point, step), -30, 30).tolist()
        sheet = sheet.stamped(drawings.pressed(rng, first.stamp, Pose(x, y, first.pose.angle)))
    if rng.random() < 0.04:
        sheet = replace(sheet, marks=sheet.marks + _showing_through(rng, kit))
    if rng.random() < 0.25:
        sheet = drawings.with_foul(rng, sheet, rng.choice(list(drawings.FOUL_ODDS)))
    return sheet


def _showing_through(rng: Random, kit: StampKit) -> tuple[Mark, ...]:
    """Another drawing, on the back of thin paper."""
    blur_mm, seed = rng.uniform(0.2, 0.8), around.new_seed(rng)
    marks = []
    for each in drawings.random_drawing(rng, kit, rng.randint(1, 4)).impressions:
        outline = polygon(each.pose.apply(kit.outline(each.stamp)))
        marks.append(Mark("show-through", outline, kit.colour(each.ink), blur_mm, seed))
    return tuple(marks) * rng.choice((1, 1, 2))


def _shoot(rng: Random, renderer: Renderer, scene: Scene, tags: list[str]) -> CloseUp:
    (label,), (width, height) = label_sheets(scene), scene.sheets[0].kit.paper.size_mm
    error_px = scene.camera.size[0] * rng.choices((0.002, 0.012), (9, 1))[0]
    errors = [polar(rng.gauss(0, error_px), rng.uniform(0, 360)) for _ in range(4)]
    corners = np.add(label["corners"], errors).astype(np.float32)
    picture = renderer.render(scene, rng.randrange(1000))
    if scene.sheets[0].subject != "kit" and rng.random() < 0.07:
        sheen, tags = rng.uniform(0.15, 0.6), [*tags, "sheen"]
        picture = cv2.convertScaleAbs(picture, alpha=1 - sheen, beta=245 * sheen)
    jpeg = scene.camera.jpeg(picture)
    return CloseUp(jpeg, corners, width / height, label, tags)
