from dataclasses import replace
from random import Random

import pytest

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.generate import drawings
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.light import Light
from samples.family_table import in_sun
from tests.vision.sheets.tables import photo, press, sheet, taught
from vision.sheets.fingerprint import Likeness, recognise
from vision.sheets.reader import read_sheets

DRAWING = sheet(press("circle", -14, -10), press("rectangle", 8, 12, 30), press("square", 16, -14))


def fingerprint(*sheets, **scene):
    found = read_sheets(photo(*sheets, **scene), taught()).sheets
    return max(found, key=lambda each: each.count).fingerprint


def likeness(now, earlier):
    return recognise(now, {0: earlier})[1]


@pytest.mark.parametrize(("is_copy", "expected"), [(False, "SAME"), (True, "DIFFERENT")])
def test_a_wrong_outline_of_the_paper_does_not_change_which_sheet_it_is(is_copy, expected):
    other = drawings.copied(Random(0), DRAWING, 0.8) if is_copy else DRAWING
    # The same ink on larger paper, and off its middle, as on top of a pile.
    wide = replace(other.kit, paper=replace(other.kit.paper, size_mm=(135, 120)))
    shifted = tuple(replace(each, pose=each.pose.shifted(18, 9)) for each in other.impressions)
    piled = replace(other, kit=wide, impressions=shifted, pose=Pose(40, 10, 100))
    (found,) = read_sheets(photo(piled, moment=1), None).sheets
    assert likeness(found.fingerprint, fingerprint(DRAWING)) is Likeness[expected]


def test_ink_that_runs_out_of_the_outline_proves_no_difference():
    at_the_edge = sheet(*(replace(p, pose=p.pose.shifted(26, 0)) for p in DRAWING.impressions))
    copy = drawings.copied(Random(0), DRAWING, 0.8)
    assert likeness(fingerprint(at_the_edge), fingerprint(copy)) is Likeness.CANNOT_TELL


@pytest.mark.parametrize("seed", range(6))
def test_sun_never_makes_a_sheet_into_another(seed):
    (shade,) = in_sun(Random(seed), Light(), CameraModel()).shadows
    sun = Light(shadows=(replace(shade, depth=0.6),))  # exposed for the sunny parts
    bars = sheet(*(press("rectangle", x, 0, 70 + x) for x in (-18, 0, 18)))
    moved = replace(bars, pose=Pose(60, -30, 40))
    now, earlier = fingerprint(moved, light=sun, moment=1), fingerprint(bars, light=sun)
    assert likeness(now, earlier) is not Likeness.DIFFERENT
