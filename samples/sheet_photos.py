"""Random labelled photos of Ink It: one kit, table and camera for each seed."""

import itertools
import math
from dataclasses import dataclass, replace
from random import Random
from typing import TypedDict

import numpy as np

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.generate.drawings import (
    FOUL_ODDS,
    random_drawing,
    random_figure,
    teaching_sheet,
    with_foul,
)
from companion.simulator.scenes.geometry import Pose, polar
from companion.simulator.scenes.kit import INK_OF, STAMPS, StampKit
from companion.simulator.scenes.light import Glare, Light
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheets import PaperSheet
from samples import hardships, ink_troubles
from samples.kits import random_kit
from samples.sheet_labels import SheetLabel, fouls_on, label_sheets

PHOTOS_PER_KIT = 16
_SHEET_COUNTS = {0: 2, 1: 30, 2: 12, 3: 18, 4: 14, 5: 9, 6: 8, 7: 7}
_SUBJECTS = {"doodle": 50, "picture": 42, "character": 8}
_ODD_LIGHTS = {"tinted-shadow": 6, "narrow-shadow": 5, "burnt-out": 5, "": 84}
_UNREADABLE = {"hand": 3, "blur": 1.2, "dark": 1.2, "glare": 1, "too-far": 0.8}  # photos in 100
_BORDERLINE = {"soft-focus": 2.5, "fingertips": 2}  # may be refused, but not misread


class SheetsTruth(TypedDict):
    photo: str
    readable: bool
    tags: list[str]
    sheets: list[SheetLabel]


@dataclass(frozen=True)
class SheetsPhoto:
    scene: Scene
    truth: SheetsTruth


@dataclass(frozen=True)
class SheetSet:
    kit: StampKit
    empty: Scene  # the bare table, under an even light
    teaching: Scene
    photos: tuple[SheetsPhoto, ...]


def sheet_set(seed: int, photos: int = PHOTOS_PER_KIT) -> SheetSet:
    """Asking for fewer photos gives the first ones of the same set."""
    rng = Random(f"kit {seed}")
    kit, paper_tags = hardships.with_odd_paper(rng, random_kit(rng))
    table, table_tag = (hardships.busy_table if rng.random() < 0.3 else around.random_table)(rng)
    view_height_mm = math.sqrt(math.prod(kit.paper.size_mm)) * rng.uniform(2.7, 4)
    light = Light(rng.uniform(0.8, 0.98), rng.uniform(-0.05, 0.12))
    empty = Scene(table, light, around.random_camera(rng, view_height_mm))
    pose = Pose(*around.spot_in_view(rng, empty.camera, 0.25), rng.uniform(-20, 20))
    teaching = replace(empty.copy(), sheets=[replace(teaching_sheet(rng, kit), pose=pose)])
    tags = [table_tag, *paper_tags, "outline-stamps" if kit.line_mm else "solid-stamps"]
    tags += [f"printed-{printing}" for printing in kit.paper.printing]
    drawn = (
        _photo(Random(f"photo {seed} {number}"), kit, empty.copy(), f"{number:03}.jpg", list(tags))
        for number in range(1, photos + 1)
    )
    return SheetSet(kit, empty, teaching, tuple(drawn))


def lay_sheets(rng: Random, scene: Scene, sheets: list[PaperSheet]) -> None:
    """Lay a few sheets anyhow, or many in rows: apart, in full view, and as many as fit."""
    if len(sheets) <= 3:
        for sheet in sheets:
            for _ in range(60):
                pose = Pose(*around.spot_in_view(rng, scene.camera, 0.8), rng.gauss(0, 25))
                if _lay_if_room(scene, sheet, pose.shifted(0, 0, rng.choice((0, 0, 90, 180)))):
                    break
        return
    view, paper = np.multiply(scene.camera.view_mm, 0.93), np.array(sheets[0].kit.paper.size_mm)
    turned = np.prod(view // (paper[::-1] + 6)) > np.prod(view // (paper + 6))
    paper = paper[::-1] if turned else paper
    grid = (view // (paper + 6)).astype(int)
    cells = list(itertools.product(*map(range, grid)))
    rng.shuffle(cells)
    slack = float((view / grid - paper).min())
    waiting = list(sheets)
    for cell in cells:
        x, y = ((np.add(cell, 0.5) / grid - 0.5) * view).tolist()
        for care in np.linspace(slack / 3, 1, 8).tolist():
            pose = Pose(x, y, 90 if turned else 0).shifted(*(rng.gauss(0, care) for _ in range(3)))
            if waiting and _lay_if_room(scene, waiting[0], pose):
                waiting.pop(0)
                break


def ink_it_props(rng: Random, kit: StampKit) -> list[Prop]:
    """Some of the box's contents, and what else a table gathers."""
    props = [Prop("card", colour=rng.choice(kit.inks), word=word) for word in around.WORDS[:5]]
    for stamp in STAMPS:
        colour = kit.colour(INK_OF[stamp])
        props.append(Prop("ink-pad", colour=colour))
        props.append(Prop("stamp", colour=colour, emblem=kit.outline(stamp)))
    props += [Prop(kind, colour=around.any_colour(rng)) for kind in ("glass", "pen", "token")]
    return rng.sample(props, rng.randint(2, 8))


def _lay_if_room(scene: Scene, sheet: PaperSheet, pose: Pose) -> bool:
    laid = replace(sheet, pose=pose)
    room = scene.camera.sees(laid.corners, 8) and around.is_clear(scene, laid.corners, 1.5)
    if room:
        scene.sheets.append(laid)
    return room


def _photo(rng: Random, kit: StampKit, scene: Scene, name: str, tags: list[str]) -> SheetsPhoto:
    scene.camera = scene.camera.covering(scene.camera.view_mm[0] * rng.uniform(0.97, 1.05))
    if rng.random() < 0.1:
        tags.append("tilt")
        scene.camera = replace(scene.camera, tilt=polar(rng.uniform(12, 24), rng.uniform(0, 360)))
    elif rng.random() < 0.05:
        tags.append("steep")
        scene.camera = hardships.seen_steeply(rng, scene.camera)
    scene.light, light_tags = table_light(rng, scene.camera)
    if "dim" in light_tags:
        scene.camera = replace(scene.camera, noise=scene.camera.noise * 1.6)
    scene.camera, camera_tags = ink_troubles.with_odd_processing(rng, scene.camera)
    kit, pad_tags = ink_troubles.with_tired_pads(rng, kit)
    tags += light_tags + camera_tags + pad_tags

    sheets = [random_sheet(rng, kit) for _ in range(around.pick(rng, _SHEET_COUNTS))]
    if len(sheets) > 1 and rng.random() < 0.3:
        gap_mm = rng.choice((0, rng.uniform(1, 4), rng.uniform(4, 20)))
        tags.append("rows" if gap_mm else "touching")
        hardships.lay_in_rows(rng, scene, sheets, gap_mm)
    else:
        lay_sheets(rng, scene, sheets)
    if rng.random() < 0.06 and hardships.lay_blank_pad(rng, scene, kit):
        tags.append("blank-pad")
    if any(sheet.curl_mm for sheet in scene.sheets):
        tags.append("curl")
    if scene.sheets and len(scene.sheets) < 7 and rng.random() < 0.07:
        tags += _overlap_a_sheet(rng, scene, random_sheet(rng, kit))
    if len(scene.sheets) > 1:
        tags.append("multi")
    if rng.random() < 0.38:
        tags.append("clutter")
        for prop in ink_it_props(rng, kit):
            around.scatter(rng, scene, prop)
    if scene.sheets and rng.random() < 0.04:
        is_left = ink_troubles.leave_a_thing_on(rng, scene, rng.choice(scene.sheets))
        tags += ["thing-on-sheet"] * is_left
    if rng.random() < 0.08:
        tags.append("table-edge")
        scene.table = replace(scene.table, edge=around.table_edge(rng, scene))

    troubles = _UNREADABLE | _BORDERLINE
    trouble = around.pick(rng, troubles | {"": 100 - sum(troubles.values())})
    inked = [sheet for sheet in scene.sheets if sheet.impressions]
    if trouble and inked and _spoil(rng, scene, trouble, rng.choice(inked)):
        tags += [trouble, "borderline"] if trouble in _BORDERLINE else [trouble]
    readable = not _UNREADABLE.keys() & tags
    return SheetsPhoto(
        scene, {"photo": name, "readable": readable, "tags": tags, "sheets": label_sheets(scene)}
    )


def table_light(rng: Random, camera: CameraModel) -> tuple[Light, list[str]]:
    light, tags = around.random_light(rng, camera)
    match around.pick(rng, _ODD_LIGHTS):
        case "tinted-shadow" as tag:
            light = replace(light, shadows=(hardships.tinted_shadow(rng, camera),))
        case "narrow-shadow" as tag:
            light = replace(light, shadows=(hardships.narrow_shadow(rng, camera),))
        case "burnt-out" as tag if "dim" not in tags:
            light = replace(light, brightness=rng.uniform(1.1, 1.45))
        case _:
            return light, tags
    if tag != "burnt-out":
        tags = [other for other in tags if "shadow" not in other]
    return light, [*tags, tag]


def random_sheet(rng: Random, kit: StampKit) -> PaperSheet:
    subject, sheet = around.pick(rng, _SUBJECTS), None
    if subject != "doodle":
        most = rng.choice((4, 5, 5, 6) if subject == "character" else (2, 3, 4, 5, 5, 7))
        sheet = random_figure(rng, kit, subject == "character", most)
    sheet = sheet or random_drawing(rng, kit)
    if rng.random() < 0.06:
        sheet = replace(sheet, curl_mm=rng.uniform(2, 6))
    foul = around.pick(rng, FOUL_ODDS | {"": 1 - sum(FOUL_ODDS.values())})
    return with_foul(rng, sheet, foul) if foul and sheet.impressions else sheet


def _overlap_a_sheet(rng: Random, scene: Scene, sheet: PaperSheet) -> list[str]:
    """Lay one more sheet over an edge or a corner of another."""
    fair = [lower for lower in scene.sheets if not fouls_on(lower)]  # a hidden foul has no label
    for lower in rng.choices(fair, k=30) if fair else ():
        axis = rng.randrange(2)
        offset = [side * rng.uniform(-0.6, 0.6) for side in sheet.kit.paper.size_mm]
        offset[axis] = sheet.kit.paper.size_mm[axis] * rng.choice((-1, 1)) * rng.uniform(0.75, 0.95)
        x, y = lower.pose.apply([(offset[0], offset[1])])[0].tolist()
        upper = replace(sheet, pose=Pose(x, y, lower.pose.angle + rng.uniform(-15, 15)))
        others = replace(scene, sheets=[other for other in scene.sheets if other is not lower])
        if scene.camera.sees(upper.corners, 8) and around.is_clear(others, upper.corners):
            scene.sheets.append(upper)
            return ["sheets-overlap"]
    return []


def _spoil(rng: Random, scene: Scene, trouble: str, sheet: PaperSheet) -> bool:
    """Bring the trouble on the scene, over that sheet's ink where it is local."""
    camera = scene.camera
    stamp_px = sheet.kit.circle_mm * camera.px_per_mm
    x, y = sheet.pose.apply([sheet.impressions[0].pose.point])[0].tolist()
    match trouble:
        case "hand":
            scene.hands.append(around.hand_over(rng, (x, y)))
        case "blur":
            scene.camera = replace(camera, blur_px=stamp_px * rng.uniform(0.11, 0.2))
        case "soft-focus":
            scene.camera = replace(camera, blur_px=stamp_px * rng.uniform(0.03, 0.06))
        case "dark":
            scene.light = replace(scene.light, brightness=rng.uniform(0.04, 0.1), glare=None)
            scene.camera = replace(camera, noise=rng.uniform(4, 7))
        case "glare":
            glare = Glare((x, y), rng.uniform(35, 70), rng.uniform(1.1, 1.8))
            scene.light = replace(scene.light, glare=glare)
        case "too-far":
            scene.camera = camera.covering(camera.view_mm[0] * stamp_px / rng.uniform(8, 12))
            scene.light = replace(scene.light, gradient=(0, 0))  # it was drawn for a narrow view
        case "fingertips":
            return around.rest_fingertips(rng, scene)
    return True
