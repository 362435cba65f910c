"""What real stamps, pads, paper and lamps do to a fair sheet."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.kit import PadPaper, StampKit
from companion.simulator.scenes.light import Light, Shadow
from companion.simulator.scenes.table import Table
from tests.vision.sheets.tables import (
    EACH_ONCE,
    OUTLINED,
    SOLID,
    photo,
    press,
    read_one,
    sheet,
    taught,
)
from vision.sheets.ink.verdict import to_sheet
from vision.sheets.kit import Kit
from vision.sheets.learning import LearnError, learn_kit
from vision.sheets.reader import read_papers, read_sheets
from vision.sheets.results import SheetFoul
from vision.sheets.survey import Survey
from vision.table.problems import Problem

HOUSE = (press("square", 0, 8), press("triangle", 0, -10), press("rectangle", 0, 26))


def read_with_the_taught_kit(drawn, **scene):
    (only,) = read_sheets(photo(drawn, **scene), taught()).sheets
    return only


def known_fault(reason):
    """The test fails once the fault is mended, so that the mark is taken off."""
    return pytest.mark.xfail(reason=reason, strict=True, raises=AssertionError)


@cache
def slipped(box, drag):
    stamps = press("circle", -18, -12, drag=drag), press("rectangle", 18, 12, 20, drag=drag)
    return read_one(*stamps, box=box)


SLIPS = [(box, drag) for box in (SOLID, OUTLINED) for drag in [(2, 1), (0, -4), (-5, 5)]]


@pytest.mark.parametrize(("box", "drag"), SLIPS)
def test_stamps_that_slipped_count_once(box, drag):
    assert slipped(box, drag).count == 2


@pytest.mark.parametrize(("box", "drag"), SLIPS)
def test_stamps_that_slipped_are_not_asked_about(box, drag):
    assert slipped(box, drag).fouls == ()


def test_a_short_slip_is_not_asked_about():
    found = read_with_the_taught_kit(sheet(press("circle", -18, -12, drag=(0, -5))))
    assert (found.count, found.fouls) == (1, ())


@pytest.mark.parametrize("drag", [(26, 0), (18, 14)])
def test_a_long_drag_of_the_bar_counts_once(drag):
    assert read_one(press("rectangle", -14, -6, drag=drag)).count == 1


@pytest.mark.parametrize(
    "drag", [pytest.param((26, 0), marks=known_fault("not along its own length")), (18, 14)]
)
def test_a_long_drag_of_the_bar_is_asked_about(drag):
    assert read_one(press("rectangle", -14, -6, drag=drag)).fouls == (SheetFoul.SMEAR,)


def test_a_cat_is_no_pen_mark():
    ears = (press("triangle", 9 * side, -20, 30 * side) for side in (-1, 1))
    found = read_one(press("circle", 0, -8), *ears)
    assert (found.count, found.fouls) == (3, ())


def test_two_bars_side_by_side_are_no_yellow_square():
    legs = (press("rectangle", x * SOLID.rectangle_mm[1], 16, 90) for x in (-0.5, 0.5))
    found = read_one(press("square", 0, -4), *legs)
    assert (found.count, found.fouls) == (3, ())


def test_a_drying_pad_still_counts():
    assert read_one(*(replace(each, strength=0.3) for each in HOUSE)).count == 3


def test_dark_green_outline_stamps_are_taught():
    red, blue, _, yellow = OUTLINED.inks
    assert (
        read_one(*HOUSE, box=replace(OUTLINED, inks=(red, blue, (50, 75, 45), yellow))).count == 3
    )


def test_a_black_pad_makes_a_kit_that_opens():
    red, _, green, yellow = SOLID.inks
    box = replace(SOLID, inks=(red, (45, 45, 45), green, yellow))
    try:
        kit = learn_kit(photo(sheet(*EACH_ONCE, box=box)))
    except LearnError as question:
        kit = question.kit
    (found,) = read_sheets(photo(sheet(*HOUSE, box=box)), Kit.from_json(kit.to_json())).sheets
    assert (found.count, found.fouls) == (3, ())


@pytest.mark.parametrize(
    "shadow",
    [
        Shadow((((-900, 300), (900, 310), 600),), 0.5, 1, blueness=0.6),
        Shadow((((-900, -200), (900, 210), 10),), 0.5, 1, blueness=0.2),
    ],
    ids=["blue", "narrow"],
)
def test_a_shadow_across_the_ink_is_nothing(shadow):
    found = read_one(*HOUSE, light=Light(shadows=(shadow,)))
    assert (found.count, found.fouls) == (3, ())


@pytest.mark.parametrize("ruling", ["lines", "squares"])
def test_ruled_paper_is_no_foreign_mark_even_if_never_taught(ruling):
    box = StampKit(paper=PadPaper(printing=(ruling,), print_colour=(210, 170, 140)))
    found = read_with_the_taught_kit(sheet(*HOUSE, box=box))
    assert (found.count, found.fouls) == (3, ())


def test_folds_and_a_phones_sharpening_are_no_foreign_mark():
    found = read_one(*HOUSE, creases=(Pose(), Pose(angle=90)), camera=CameraModel(sharpening=2))
    assert (found.count, found.fouls) == (3, ())


@pytest.mark.parametrize(
    "camera", [CameraModel(saturation=0), CameraModel(infrared=0.95)], ids=["grey", "NoIR"]
)
def test_a_picture_without_colour_is_a_named_problem(camera):
    assert read_sheets(photo(sheet(*HOUSE), camera=camera), taught()).problem is Problem.NO_COLOUR


def test_red_cloth_under_a_curled_corner_is_no_impression():
    cloth = Table(dark=(40, 35, 170), pale=(50, 45, 200))
    found = read_with_the_taught_kit(sheet(*HOUSE, curl_mm=5), table=cloth)
    assert (found.count, found.fouls) == (3, ())


def test_a_sheet_that_is_largely_hidden_is_unsure():
    picture = photo(sheet(press("circle", -20, 0), at=(0, 0, 0)))
    (paper,) = Survey.of(picture, taught()).papers
    middle = paper.corners.mean(axis=0)
    right_half = np.maximum(paper.corners, (middle[0], 0))
    for hidden, sure in (((), True), ((right_half,), False)):
        ((seen, ink),) = read_papers(picture, [replace(paper, hidden=hidden)], taught()).items()
        found = to_sheet(seen, ink, taught())
        assert (found.count, found.sure) == (1, sure)


def test_paper_as_large_as_two_sheets_is_never_called():
    width, height = SOLID.paper.size_mm
    two_in_one = replace(SOLID, paper=PadPaper(size_mm=(2 * width, height), printing=()))
    drawings = [replace(each, pose=each.pose.shifted(x, 0)) for each in HOUSE for x in (-45, 45)]
    found = read_with_the_taught_kit(sheet(*drawings, box=two_in_one))
    assert (found.count, found.least_count, found.sure) == (6, 0, False)
