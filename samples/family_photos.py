"""Labelled photos of a family's table: something lies on a sheet, or the room interferes."""

from dataclasses import replace
from random import Random

from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.generate.drawings import random_drawing, random_figure
from companion.simulator.scenes.kit import StampKit
from companion.simulator.scenes.scene import Scene
from samples import family_table
from samples.sheet_labels import label_sheets
from samples.sheet_photos import SheetSet, SheetsPhoto, lay_sheets, sheet_set

PHOTOS_PER_KIT = 8
_TROUBLES = {"thing-on-sheet": 50, "stain": 20, "sun": 15, "tremble": 8, "pile": 7}


def family_set(seed: int) -> SheetSet:
    drawn = sheet_set(seed, photos=0)
    photos = (
        _photo(Random(f"family {seed} {number}"), drawn.kit, drawn.empty.copy(), f"{number:03}.jpg")
        for number in range(1, PHOTOS_PER_KIT + 1)
    )
    return replace(drawn, photos=tuple(photos))


def _photo(rng: Random, kit: StampKit, scene: Scene, name: str) -> SheetsPhoto:
    """One fair sheet. Its label has every impression, even one that is hidden."""
    scene.light = around.random_light(rng, scene.camera)[0]
    lay_sheets(rng, scene, [random_figure(rng, kit, False) or random_drawing(rng, kit)])
    labels, tag = label_sheets(scene), around.pick(rng, _TROUBLES)
    for sheet in scene.sheets:
        match tag:
            case "thing-on-sheet":
                scene.props = [
                    family_table.lying_on(rng, sheet, family_table.random_thing(rng, kit))
                ]
            case "stain":
                stain = family_table.random_stain(rng, kit)
                scene.sheets = [replace(sheet, marks=(*sheet.marks, stain))]
            case "sun":
                scene.light = family_table.in_sun(rng, scene.light, scene.camera)
            case "tremble":
                scene.camera = family_table.trembling(rng, scene.camera)
            case "pile":
                scene.sheets = [*family_table.pile_under(rng, sheet), sheet]
    return SheetsPhoto(scene, {"photo": name, "readable": True, "tags": [tag], "sheets": labels})
