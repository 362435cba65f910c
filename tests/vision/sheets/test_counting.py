"""What is on one sheet: its impressions, and its fouls."""

import math

import cv2
import numpy as np
import pytest

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.inking import Mark
from companion.simulator.scenes.light import Light
from companion.simulator.scenes.table import Table
from tests.vision.sheets.tables import OUTLINED, SOLID, photo, press, read_one, sheet, taught
from vision.sheets.reader import read_sheets
from vision.sheets.results import SheetFoul

DRAWINGS = {
    "blank": (),
    "one": (press("triangle", 0, 0, 40),),
    "overlapping itself": (press("circle", -6, 0), press("circle", 6, 0), press("circle", 0, 11)),
    "overlapping others": (press("square", 0, 6), press("triangle", 0, -7), press("circle", 13, 9)),
    "crossed bars": tuple(press("rectangle", 0, 0, angle) for angle in (0, 90)),
    "bars end to end": (press("rectangle", -13, 0), press("rectangle", 13, 0)),
    "squares side by side": (press("square", -9.5, 0), press("square", 9.5, 0)),
    "faint second": (press("circle", -8, 0), press("circle", 8, 0, strength=0.45)),
    "across the frame": (press("square", 0, -34), press("circle", -20, 10)),
}


@pytest.mark.parametrize("box", [SOLID, OUTLINED], ids=["solid", "outlined"])
@pytest.mark.parametrize("name", DRAWINGS)
def test_a_fair_drawing_is_counted_and_not_flagged(name, box):
    found = read_one(*DRAWINGS[name], box=box)
    assert sorted(i.stamp for i in found.impressions) == sorted(i.stamp for i in DRAWINGS[name])
    assert (found.sure, found.least_count, found.fouls) == (True, found.count, ())


def test_an_impression_half_off_the_paper_counts():
    assert read_one(press("circle", 46, 0), press("square", 0, 0)).count == 2


@pytest.mark.parametrize("gap_mm", [0.5, 1, 1.5, 2, 2.5])
def test_ink_that_nearly_touches_the_edge_hides_nothing(gap_mm):
    row = (press("rectangle", 34.5 - gap_mm, 0), press("circle", 14 - gap_mm, 0))
    assert read_one(*row, table=Table(dark=(232, 234, 235), pale=(236, 238, 239))).count == 2


def test_two_impressions_on_the_very_same_spot_count_once():
    assert read_one(press("circle", 0, 0), press("circle", 0.5, 0)).count == 1


def test_outlines_lie_on_the_stamp_in_the_pictures_own_pixels():
    pressed = press("triangle", 12, -9, 25)
    (found,) = read_one(pressed).impressions
    on_table = sheet().pose.apply(pressed.pose.apply(SOLID.outline("triangle")))
    for corner in CameraModel().to_pixels(on_table):
        assert min(math.dist(corner, point) for point in found.outline) < 4


@pytest.mark.parametrize("light", [Light(0.4, warmth=0.2), Light(warmth=-0.1, flicker=0.1)])
def test_the_lamp_changes_nothing(light):
    found = read_one(*DRAWINGS["overlapping others"], light=light)
    assert sorted(i.ink for i in found.impressions) == ["blue", "green", "red"]


def test_fingerprints_specks_and_creases_are_neither_counted_nor_flagged():
    marks = (
        Mark("fingerprint", ((22, 22),), colour=SOLID.inks[1], width_mm=11),
        Mark("speck", ((-25, 20),), colour=SOLID.inks[0], width_mm=1.2),
    )
    found = read_one(press("circle", -10, -10), marks=marks, creases=(Pose(0, 8, 20),))
    assert (found.count, found.fouls) == (1, ())


def test_wrong_ink_is_flagged_and_named():
    found = read_one(press("circle", -15, 0, wrong_ink="blue"), press("square", 15, 0))
    assert found.fouls == (SheetFoul.WRONG_INK,)
    assert {(i.stamp, i.ink) for i in found.impressions} == {("circle", "blue"), ("square", "blue")}


@pytest.mark.parametrize("stamp", ["circle", "triangle"])
def test_a_dragged_stamp_is_one_impression_and_a_smear(stamp):
    found = read_one(press(stamp, -10, 0, drag=(20, 8)))
    assert (found.count, found.fouls) == (1, (SheetFoul.SMEAR,))


@pytest.mark.parametrize(
    ("box", "drag"), [(SOLID, (14, 5)), (OUTLINED, (14, 5)), (OUTLINED, (0, 12))]
)
def test_a_drag_among_its_own_ink_never_adds_to_the_least_count(box, drag):
    bars = press("rectangle", -8, -8, drag=drag), press("rectangle", -16, -10, 70)
    found = read_one(*bars, box=box)
    assert found.least_count == 2
    assert found.count == 2 or not found.sure


def test_a_pen_line_is_a_foreign_mark():
    wave = tuple((x, 20 + 4 * math.sin(x / 4)) for x in range(-15, 16))
    found = read_one(press("square", 0, -10), marks=(Mark("pen", wave),))
    assert (found.count, found.fouls) == (1, (SheetFoul.FOREIGN_MARK,))


def test_a_sheet_covered_in_ink_is_too_many_and_not_sure():
    picture = np.full((1232, 1640, 3), (40, 70, 110), np.uint8)
    picture[300:800, 500:1000] = 235
    for x in range(550, 960, 66):
        for y in range(350, 760, 66):
            cv2.circle(picture, (x, y), 24, (60, 50, 200), cv2.FILLED, cv2.LINE_AA)
    (found,) = read_sheets(picture, None).sheets
    assert (found.count, found.too_many, found.sure) == (40, True, False)


def test_without_a_kit_the_stamps_are_worked_out_from_the_photo():
    drawing = (*DRAWINGS["overlapping others"], press("circle", -25, -25))
    (found,) = read_sheets(photo(sheet(*drawing)), None).sheets
    assert sorted(i.stamp for i in found.impressions) == ["circle", "circle", "square", "triangle"]


def test_without_a_kit_a_pile_of_one_stamp_is_trusted_less():
    picture = photo(sheet(*DRAWINGS["overlapping itself"]))
    with_kit, without = (read_sheets(picture, kit).sheets[0] for kit in (taught(), None))
    assert (with_kit.sure, with_kit.count) == (True, 3)
    assert without.count == 3 or not without.sure
    assert without.count_probability < with_kit.count_probability - 0.05
