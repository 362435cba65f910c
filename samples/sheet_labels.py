"""The truth about a scene's sheets, in the camera's pixels."""

import itertools
import math
from typing import TypedDict

import numpy as np

from companion.simulator.scenes.canvas import Canvas
from companion.simulator.scenes.geometry import Array, area_and_centroid
from companion.simulator.scenes.inking import LONGEST_SLIP_MM, Pressing
from companion.simulator.scenes.kit import INK_OF
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheets import PaperSheet

FAINT = 0.62  # an impression weaker than this is tagged as a ghost
_TOUCHING = 0.04  # shared part of the smaller shape, below which two only touch
_SAME_SPOT = 0.85  # shared part above which two impressions of one stamp look like one
_LEAST_OWN = 0.08  # an impression with less of itself clear of the same ink is buried
_BLACK_COATS = 4  # where this many impressions meet, no ink can be told from another
_LEAST_SHOWN = 0.3  # one with less of itself on visible paper is hidden


class ImpressionLabel(TypedDict):
    stamp: str
    ink: str
    x: float
    y: float
    size: float  # square root of the area


class SheetLabel(TypedDict):
    corners: list[list[float]]
    tags: list[str]  # "stacked" wherever nobody could decide the count
    subject: str
    glyph: str | None
    impressions: list[ImpressionLabel]


def label_sheets(scene: Scene) -> list[SheetLabel]:
    return [
        {
            "corners": scene.camera.to_pixels(sheet.corners).round(1).tolist(),
            "tags": sorted(_ink_tags(sheet) | _overlap_tags(sheet, scene.sheets[index + 1 :])),
            "subject": sheet.subject,
            "glyph": sheet.glyph if len(sheet.impressions) > 1 else None,
            "impressions": [_label(scene, sheet, impression) for impression in sheet.impressions],
        }
        for index, sheet in enumerate(scene.sheets)
    ]


def fouls_on(sheet: PaperSheet) -> set[str]:
    holds = {
        "wrong-ink": any(each.ink != INK_OF[each.stamp] for each in sheet.impressions),
        "smear": any(each.slide_mm > LONGEST_SLIP_MM for each in sheet.impressions),
        "pen": any(mark.kind == "pen" for mark in sheet.marks),
    }
    return {tag for tag in holds if holds[tag]}


def _label(scene: Scene, sheet: PaperSheet, impression: Pressing) -> ImpressionLabel:
    outline = sheet.pose.apply(impression.pose.apply(sheet.kit.outline(impression.stamp)))
    area, (x, y) = area_and_centroid(scene.camera.to_pixels(outline))
    return {
        "stamp": impression.stamp,
        "ink": impression.ink,
        "x": round(x, 1),
        "y": round(y, 1),
        "size": round(math.sqrt(area), 1),
    }


def _ink_tags(sheet: PaperSheet) -> set[str]:
    holds = {
        "blank": not sheet.impressions,
        "ghost": any(impression.strength < FAINT for impression in sheet.impressions),
        "slip": any(0 < each.slide_mm <= LONGEST_SLIP_MM for each in sheet.impressions),
        "wet": any(impression.wet for impression in sheet.impressions),
        "crease": bool(sheet.creases),
        "glyph": sheet.glyph not in (None, "?"),
    }
    marks = {mark.kind for mark in sheet.marks}
    return {tag for tag in holds if holds[tag]} | marks | fouls_on(sheet)


def _overlap_tags(sheet: PaperSheet, above: list[PaperSheet]) -> set[str]:
    kit, impressions = sheet.kit, sheet.impressions
    canvas = Canvas.around(kit.paper.outline, px_per_mm=3, margin_mm=20)
    paper = canvas.area(kit.paper.outline) > 127
    shown = paper.copy()
    for upper in above:
        shown &= canvas.area(sheet.pose.undo(upper.corners)) < 128
    faces = [canvas.area(each.pose.apply(kit.outline(each.stamp))) > 127 for each in impressions]
    inked = [kit.rubber(each.stamp, each.pose, canvas) > 127 for each in impressions]

    tags = {"under-sheet"} if _share(paper, shown) < 0.99 else set()
    for (i, one), (j, other) in itertools.combinations(enumerate(impressions), 2):
        shared = max(_share(faces[i], faces[j]), _share(faces[j], faces[i]))
        if shared > _TOUCHING:
            tags.add("overlap-same" if one.stamp == other.stamp else "overlap-mixed")
        if shared > _SAME_SPOT and one.stamp == other.stamp:
            tags |= {"stacked", "same-spot"}
    if impressions and not tags & {"overlap-same", "overlap-mixed"}:
        tags.add("apart")

    for i, impression in enumerate(impressions):
        own = shown & (np.sum(inked, axis=0) < _BLACK_COATS)
        for j, other in enumerate(impressions):
            if j != i and other.ink == impression.ink:
                own &= ~inked[j]
        if _share(faces[i], paper) < 0.97:
            tags.add("off-edge")
        if _share(inked[i], shown) < _LEAST_SHOWN:
            tags |= {"stacked", "hidden"}
        elif _share(inked[i], own) < _LEAST_OWN:
            tags |= {"stacked", "buried"}
    return tags


def _share(part: Array, other: Array) -> float:
    """How much of `part` lies in `other`."""
    return int(np.count_nonzero(part & other)) / max(1, int(np.count_nonzero(part)))
