"""What makes ink hard to read in a real game: tired pads, odd cameras, things left on a sheet."""

from dataclasses import replace
from random import Random

import numpy as np

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.geometry import Colour, Pose, polar
from companion.simulator.scenes.kit import INK_OF, INKS, STAMPS, StampKit
from companion.simulator.scenes.props import Prop, PropKind
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheets import PaperSheet

_PAD_TROUBLES = {"pale-ink": 5, "dull-ink": 2, "dark-ink": 2, "muddy-ink": 3, "": 88}  # in 100
_CAMERA_TROUBLES = {"sharpened": 6, "infrared": 1.5, "washed-out": 1.5, "": 91}
_LEFT_LYING: dict[PropKind, float] = {"pen": 4, "stamp": 3, "token": 1.5, "heart": 1.5}


def with_tired_pads(rng: Random, kit: StampKit) -> tuple[StampKit, list[str]]:
    """Sometimes changes the inks from those that were taught, with the tag that says how."""
    trouble = around.pick(rng, _PAD_TROUBLES)
    densities = -np.log(np.maximum(kit.inks, 1) / 255)  # optical densities add up when inks mix
    one, other = rng.sample(range(len(INKS)), 2)
    match trouble:
        case "pale-ink":
            densities[rng.choice((one, slice(None)))] *= rng.uniform(0.25, 0.6)
        case "dull-ink":
            densities += rng.uniform(0.25, 0.55) * (densities.mean(axis=1)[:, None] - densities)
        case "dark-ink":
            densities[one] = densities[one] * rng.uniform(1.2, 1.8) + rng.uniform(0, 0.4)
        case "muddy-ink":
            densities[one] += rng.uniform(0.08, 0.3) * (densities[other] - densities[one])
        case _:
            return kit, []
    inks: list[Colour] = [(b, g, r) for b, g, r in (255 * np.exp(-densities)).tolist()]
    return replace(kit, inks=tuple(inks)), [trouble]


def with_even_ink(rng: Random, sheet: PaperSheet) -> PaperSheet:
    """From pads so wet that the paper takes no more: it is as even as a printer's, or a counter."""
    inks = (255 * (np.array(sheet.kit.inks) / 255) ** rng.uniform(0.9, 1.8)).tolist()
    kit = replace(sheet.kit, inks=tuple((b, g, r) for b, g, r in inks), mottle=rng.uniform(0, 0.05))
    impressions = tuple(
        replace(each, strength=rng.uniform(1.2, 2), fade=0.1, wet=False)
        for each in sheet.impressions
    )
    return replace(
        sheet, kit=replace(kit, build_up=0.4 * rng.random() ** 2), impressions=impressions
    )


def with_a_thin_bar(rng: Random, kit: StampKit) -> StampKit:
    length = kit.rectangle_mm[0]
    return kit if kit.line_mm else replace(kit, rectangle_mm=(length, length / rng.uniform(3.5, 6)))


def with_a_small_triangle(rng: Random, kit: StampKit) -> StampKit:
    base = kit.triangle_mm[0] * rng.uniform(0.8, 1)
    return kit if kit.line_mm else replace(kit, triangle_mm=(base, base * rng.uniform(0.5, 0.87)))


def with_faint_fouls(rng: Random, sheet: PaperSheet) -> PaperSheet:
    """Its slides dry out to nothing, and its pen strokes are short and fine."""
    impressions = tuple(
        replace(each, trail=rng.uniform(0.45, 0.95), drying=rng.uniform(0.7, 0.97))
        for each in sheet.impressions
    )
    marks = tuple(
        replace(each, points=each.points[: rng.randint(15, 40)], width_mm=rng.uniform(0.25, 0.45))
        if each.kind == "pen"
        else each
        for each in sheet.marks
    )
    return replace(sheet, impressions=impressions, marks=marks)


def with_odd_processing(rng: Random, camera: CameraModel) -> tuple[CameraModel, list[str]]:
    """Sometimes a phone's sharpening or weak colours, but never so weak as to be refused."""
    match trouble := around.pick(rng, _CAMERA_TROUBLES):
        case "sharpened":
            return replace(camera, sharpening=rng.uniform(0.5, 2.5)), [trouble]
        case "infrared":
            return replace(camera, infrared=rng.uniform(0.1, 0.35)), [trouble]
        case "washed-out":
            return replace(camera, saturation=rng.uniform(0.5, 0.8)), [trouble]
    return camera, []


def _thing_to_leave(rng: Random, kit: StampKit) -> Prop:
    """A pen, a stamp or a toy, at the origin."""
    kind = around.pick(rng, _LEFT_LYING)
    if kind != "stamp":
        return Prop(kind, colour=rng.choice((around.any_colour(rng), rng.choice(kit.inks))))
    stamp = rng.choice(STAMPS)
    return Prop(kind, colour=kit.colour(INK_OF[stamp]), emblem=kit.outline(stamp))


def leave_a_thing_on(rng: Random, scene: Scene, sheet: PaperSheet) -> bool:
    """Lay something on the sheet where it hides no impression's centre, if there is room."""
    thing = _thing_to_leave(rng, sheet.kit)
    centres = [
        other.pose.apply([each.pose.point])[0]
        for other in scene.sheets
        for each in other.impressions
    ]
    reach = np.abs(thing.outline).max(axis=0) + 0.3 * sheet.kit.circle_mm
    for _ in range(20):
        spot = polar(rng.uniform(0, 0.45) * min(sheet.kit.paper.size_mm), rng.uniform(0, 360))
        pose = sheet.pose.carrying(Pose(*spot, rng.uniform(0, 360)))
        if not any((np.abs(pose.undo([centre])) < reach).all() for centre in centres):
            scene.props.append(replace(thing, pose=pose))
            return True
    return False
