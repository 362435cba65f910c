from dataclasses import replace

import pytest

from companion.simulator.scenes.geometry import Pose, box
from companion.simulator.scenes.inking import Mark, Pressing
from companion.simulator.scenes.kit import StampKit
from companion.simulator.scenes.piece_labels import label_pieces
from companion.simulator.scenes.pieces import Cutout, LaidPiece, PrintedSide
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheets import PaperSheet
from samples.sheet_labels import label_sheets

SHEET = PaperSheet(StampKit())  # 95 mm square; the circle is 20 mm across
TILE = Cutout("square", box(50, 50), (), PrintedSide((0, 0, 200)), PrintedSide((0, 200, 0)))


def circle(x, y=0, **more):
    return Pressing("circle", Pose(x, y), **more)


@pytest.mark.parametrize(
    ("impressions", "tags"),
    [
        ([], {"blank"}),
        ([circle(0), circle(20)], {"apart"}),
        ([circle(0), circle(10)], {"overlap-same"}),
        ([circle(0), Pressing("square")], {"overlap-mixed"}),
        ([circle(0), circle(0.3)], {"overlap-same", "stacked", "same-spot", "buried"}),
        ([circle(-4), circle(0), circle(4)], {"overlap-same", "stacked", "buried"}),
        ([circle(47)], {"apart", "off-edge"}),
        ([circle(55)], {"apart", "off-edge", "stacked", "hidden"}),
        ([circle(0, strength=0.45)], {"apart", "ghost"}),
        ([circle(0, wrong_ink="blue")], {"apart", "wrong-ink"}),
        ([circle(0, wrong_ink="red")], {"apart"}),
        ([circle(0, drag=(0, 15))], {"apart", "smear"}),
    ],
)
def test_a_sheets_tags(impressions, tags):
    (label,) = label_sheets(Scene(sheets=[SHEET.stamped(*impressions)]))
    assert set(label["tags"]) == tags


def test_marks_are_tagged_and_not_counted():
    marks = (Mark("pen", ((0, 0), (20, 0))), Mark("fingerprint", ((9, 9),)))
    (label,) = label_sheets(Scene(sheets=[replace(SHEET, marks=marks)]))
    assert label["tags"] == ["blank", "fingerprint", "pen"]
    assert label["impressions"] == []


def test_ink_under_another_sheet_is_undecidable():
    sheets = [SHEET.stamped(circle(35)), replace(SHEET, pose=Pose(70, 0)).stamped(circle(-35))]
    lower, upper = label_sheets(Scene(sheets=sheets))
    assert {"under-sheet", "hidden", "stacked"} <= set(lower["tags"])
    assert upper["tags"] == ["apart"]


@pytest.mark.parametrize(
    ("x", "under", "visible"), [(60, [], 1), (50, [], 1), (48.5, None, 0.97), (25, [1], 0.5)]
)
def test_what_lies_on_a_piece(x, under, visible):
    scene = Scene(pieces=[LaidPiece(0, TILE), LaidPiece(1, TILE, Pose(x, 0))])
    lower, upper = label_pieces(scene, scene)
    assert (lower.get("under"), upper["under"]) == (under, [])
    assert lower["visible"] == pytest.approx(visible, abs=0.02)


def test_angle_and_side_are_relative_to_the_set_up():
    set_up = Scene(
        pieces=[LaidPiece(0, TILE, Pose(angle=170), True), LaidPiece(1, TILE, flipped=True)]
    )
    later = Scene(pieces=[LaidPiece(1, TILE), LaidPiece(0, TILE, Pose(99, 0, -160), True)])
    turned, flipped = label_pieces(later, set_up)
    assert (turned["angle"], turned["flipped"], flipped["flipped"]) == (30, False, True)
