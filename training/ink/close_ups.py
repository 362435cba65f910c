"""Labelled photos of one sheet each, with far more troubles and fouls than a game has.

They show little but the sheet, so they are quick to draw, and its corners need no finding.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.generate import drawings
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.geometry import Pose, polar, polygon
from companion.simulator.scenes.inking import Mark, Pressing
from companion.simulator.scenes.kit import INKS, STAMPS, StampKit
from companion.simulator.scenes.light import Light
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sensor import TONE_CURVES
from companion.simulator.scenes.sheets import PaperSheet
from samples import family_table, hardships, ink_troubles
from samples.kits import random_kit
from samples.sheet_labels import SheetLabel, label_sheets
from samples.sheet_photos import random_sheet, table_light
from vision.sheets.ink.scan import SIZE_PX, Scan
from vision.sheets.paper.found import Paper
from vision.types import Points, Quad

SHEETS_PER_KIT = 12
_SIDES_PX = (200, 500)  # from one of eight sheets in a phone's photo to one under the Pi's camera
_STAMP_SIZES = (0.1, 0.25)  # shares of the paper's size
_KITS_ON_A_TABLE = 5  # its texture takes longer to draw than a sheet
_IN_THE_ROOM = {"thing-on-sheet": 45, "stain": 25, "sun": 22, "tremble": 8}
_VIEW = 1.3  # the width of a close-up, in long sides of the sheet


@dataclass(frozen=True)
class CloseUp:
    jpeg: bytes
    corners: Quad  # a little out, as found ones are
    aspect: float
    label: SheetLabel
    tags: list[str]  # of the light, the camera and the pads
    things: list[Points]  # the outlines of what lies on the sheet

    def scan(self) -> Scan:
        picture = np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))
        return Scan.of(picture, Paper(self.corners, self.aspect), largest_px=SIZE_PX)


def close_ups(seed: int, is_hard: bool = True) -> Iterator[CloseUp]:
    """One kit's teaching sheet, and then its drawings. Unless `is_hard`, they are as in play."""
    rng, renderer = Random(f"close-ups {seed}"), Renderer()
    kit = hardships.with_odd_paper(rng, random_kit(rng, _STAMP_SIZES))[0]
    mottle = around.pick(
        rng, {kit.mottle: 70, rng.uniform(0, 0.04): 12, rng.uniform(0.25, 0.4): 18}
    )
    kit = replace(kit, mottle=mottle)
    kit = ink_troubles.with_a_thin_bar(rng, kit) if rng.random() < 0.35 else kit
    kit = ink_troubles.with_a_small_triangle(rng, kit) if rng.random() < 0.3 else kit
    side_px = round(math.exp(rng.uniform(*np.log(_SIDES_PX))))
    camera = CameraModel((side_px, side_px), field_of_view=20, vignette=0.05)
    camera = camera.covering(_VIEW * max(kit.paper.size_mm))
    camera = replace(camera, blur_px=rng.uniform(0.4, 1.2), noise=rng.uniform(1, 4))
    camera = replace(camera, jpeg_quality=rng.randint(70, 95), tone_curve=rng.choice(TONE_CURVES))
    light = Light(rng.uniform(0.8, 0.98), rng.uniform(-0.05, 0.12))
    top = around.random_table(Random(seed // _KITS_ON_A_TABLE))[0]
    empty = Scene(top, light, camera)
    has_wet_pads, teaching = rng.random() < 0.18, drawings.teaching_sheet(rng, kit)
    teaching = ink_troubles.with_even_ink(rng, teaching) if has_wet_pads else teaching
    yield _shoot(rng, renderer, replace(empty.copy(), sheets=[teaching]), [])
    for _ in range(SHEETS_PER_KIT):
        scene = empty.copy()
        scene.light, light_tags = table_light(rng, camera)
        scene.camera, camera_tags = ink_troubles.with_odd_processing(rng, camera)
        tired, pad_tags = ink_troubles.with_tired_pads(rng, kit)
        sheet = _hard_sheet(rng, tired) if is_hard else random_sheet(rng, tired)
        if has_wet_pads:
            sheet = ink_troubles.with_even_ink(rng, _with_strays(rng, sheet))
        sheet = ink_troubles.with_faint_fouls(rng, sheet) if rng.random() < 0.4 else sheet
        scene.sheets.append(replace(sheet, pose=Pose(angle=rng.uniform(-8, 8))))
        room_tags = _add_the_room(rng, scene) if rng.random() < (0.3 if is_hard else 0.1) else []
        yield _shoot(rng, renderer, scene, light_tags + camera_tags + pad_tags + room_tags)


def _add_the_room(rng: Random, scene: Scene) -> list[str]:
    (sheet,), tag = scene.sheets, around.pick(rng, _IN_THE_ROOM)
    match tag:
        case "thing-on-sheet":
            thing = family_table.random_thing(rng, sheet.kit)
            scene.props.append(family_table.lying_on(rng, sheet, thing))
        case "stain":
            stain = family_table.random_stain(rng, sheet.kit)
            scene.sheets = [replace(sheet, marks=(*sheet.marks, stain))]
        case "sun":
            scene.light = family_table.in_sun(rng, scene.light, scene.camera)
        case "tremble":
            scene.camera = family_table.trembling(rng, scene.camera)
    return [tag]


def _hard_sheet(rng: Random, kit: StampKit) -> PaperSheet:
    sheet = random_sheet(rng, kit)
    if not sheet.impressions:
        return sheet
    if rng.random() < 0.15:  # a cramped drawing
        nearer = rng.uniform(0.6, 0.9)
        impressions = (
            replace(each, pose=Pose(nearer * each.pose.x, nearer * each.pose.y, each.pose.angle))
            for each in sheet.impressions
        )
        sheet = replace(sheet, impressions=tuple(impressions))
    if rng.random() < 0.2:
        first, *others = rng.sample(sheet.impressions, len(sheet.impressions))
        sheet = replace(sheet, impressions=(drawings.slid(rng, first, rng.uniform(2, 7)), *others))
    elif rng.random() < 0.35:  # two that could be taken for the ends of a slide
        first = rng.choice(sheet.impressions)
        step = polar(kit.reach_mm(first.stamp) * rng.uniform(0.3, 1.6), rng.uniform(0, 360))
        x, y = np.clip(np.add(first.pose.point, step), -30, 30).tolist()
        pose = Pose(x, y, first.pose.angle + rng.gauss(0, rng.choice((2, 20))))
        twin = drawings.pressed(rng, first.stamp, pose)
        sheet = sheet.stamped(replace(twin, strength=rng.uniform(0.4, 1.1)))
    if rng.random() < 0.15:
        sheet = sheet.stamped(_over_the_edge(rng, kit))
    if rng.random() < 0.12:  # from a stamp that was not inked again: as faint as ink on the back
        first, *others = rng.sample(sheet.impressions, len(sheet.impressions))
        faint = replace(first, strength=rng.uniform(0.3, 0.6), wet=False)
        sheet = replace(sheet, impressions=(faint, *others))
    if rng.random() < 0.08:
        sheet = replace(sheet, marks=sheet.marks + _showing_through(rng, kit))
    if rng.random() < 0.2:
        sheet = drawings.with_foul(rng, sheet, rng.choice(list(drawings.FOUL_ODDS)))
    return sheet


def _with_strays(rng: Random, sheet: PaperSheet) -> PaperSheet:
    """Lone impressions, mostly discs, anywhere and in any ink: as counters would lie."""
    room = np.divide(sheet.kit.paper.size_mm, 2) - sheet.kit.reach_mm("circle")
    for _ in range(rng.randint(0, 3)):
        x, y = np.clip(
            room * [rng.uniform(-1.3, 1.3), rng.uniform(-1.3, 1.3)], -room, room
        ).tolist()
        stamp = rng.choice(("circle", "circle", *STAMPS))
        stray = drawings.pressed(rng, stamp, Pose(x, y, rng.uniform(0, 360)))
        ink = rng.choice(INKS)
        if all(
            math.dist((x, y), other.pose.point) > sheet.kit.circle_mm for other in sheet.impressions
        ):
            sheet = sheet.stamped(
                stray if ink == stray.ink or rng.random() < 0.6 else replace(stray, wrong_ink=ink)
            )
    return sheet


def _over_the_edge(rng: Random, kit: StampKit) -> Pressing:
    """Up to half of it is off the paper, so it looks much like table inside a poor outline."""
    stamp, half = rng.choice(STAMPS), np.divide(kit.paper.size_mm, 2)
    spot, axis = half * [rng.uniform(-0.8, 0.8), rng.uniform(-0.8, 0.8)], rng.randrange(2)
    spot[axis] = rng.choice((-1, 1)) * (half[axis] - kit.reach_mm(stamp) * rng.uniform(0, 0.7))
    x, y = spot.tolist()
    return drawings.pressed(rng, stamp, Pose(x, y, rng.uniform(0, 360)))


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
    error_px = scene.camera.size[0] * rng.choices((0.002, 0.012, 0.025), (75, 18, 7))[0]
    errors = [polar(rng.gauss(0, error_px), rng.uniform(0, 360)) for _ in range(4)]
    corners = np.add(label["corners"], errors).astype(np.float32)
    picture = renderer.render(scene, rng.randrange(1000))
    if scene.sheets[0].subject != "kit" and rng.random() < 0.07:
        sheen, tags = rng.uniform(0.15, 0.6), [*tags, "sheen"]
        picture = cv2.convertScaleAbs(picture, alpha=1 - sheen, beta=245 * sheen)
    jpeg = scene.camera.jpeg(picture)
    things = [scene.camera.to_pixels(each.pose.apply(each.outline)) for each in scene.props]
    return CloseUp(jpeg, corners, width / height, label, tags, things)
