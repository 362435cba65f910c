"""Things, drinks, sun and a shaking stand."""

from dataclasses import replace
from random import Random

import pytest

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.light import Light
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.sensor import TONE_CURVES
from samples import family_table, ink_troubles
from tests.vision.sheets.tables import SOLID, photo, press, read_one, sheet, taught
from vision.sheets.reader import read_sheets

HOUSE = (press("square", -20, 8), press("triangle", -20, -12))
RED, _, _, YELLOW = SOLID.inks


def said(found):
    return found.count, found.least_count, found.fouls


@pytest.mark.parametrize("kind", ["counter", "pencil", "pen", "stamp", "heart", "die", "eraser"])
@pytest.mark.parametrize("colour", [RED, YELLOW], ids=["red", "yellow"])
def test_a_thing_on_a_sheet_is_never_an_impression(kind, colour):
    thing = Prop(kind, Pose(24, -6, 95), colour, emblem=SOLID.outline("circle"))
    assert said(read_one(*HOUSE, props=[thing])) == (2, 2, ())


@pytest.mark.parametrize("kind", ["card", "counter", "stamp"])
def test_a_thing_that_could_hide_an_impression_is_reported(kind):
    thing = Prop(kind, Pose(22, 0, 97), RED, "Kettle", SOLID.outline("circle"), scale=1.2)
    found = read_one(*HOUSE, press("circle", 22, 0), props=[thing])
    assert (found.count, found.covered, found.sure) == (2, True, False)


@pytest.mark.parametrize("seed", range(8))
def test_a_drop_a_ring_or_a_hair_is_nothing(seed):
    found = read_one(*HOUSE, marks=(family_table.random_stain(Random(seed), SOLID),))
    assert (*said(found), found.covered) == (2, 2, (), False)


def test_ink_as_even_as_a_counter_still_counts():
    wet = ink_troubles.with_even_ink(Random(0), sheet(press("circle", 20, 0), *HOUSE))
    (found,) = read_sheets(photo(wet), taught()).sheets
    assert (*said(found), found.covered) == (3, 3, (), False)


@pytest.mark.parametrize("seed", range(3))
def test_sun_through_blinds_or_leaves_is_nothing(seed):
    sun = family_table.in_sun(Random(seed), Light(), CameraModel())
    assert said(read_one(*HOUSE, light=replace(sun, brightness=1))) == (2, 2, ())


def test_a_trembling_camera_is_no_pen_mark():
    assert said(read_one(*HOUSE, camera=CameraModel(tremble_px=(8, 300)))) == (2, 2, ())


@pytest.mark.parametrize("curve", TONE_CURVES)
def test_each_tone_curve_reads_alike(curve):
    assert said(read_one(*HOUSE, camera=CameraModel(tone_curve=curve))) == (2, 2, ())


def test_only_the_top_of_a_pile_is_a_drawing():
    top = sheet(*HOUSE)
    sheets = read_sheets(photo(*family_table.pile_under(Random(0), top), top), taught()).sheets
    assert [said(each) for each in sheets if each.count or each.fouls] == [(2, 2, ())]


@pytest.mark.parametrize("seed", range(4))
def test_a_napkin_is_no_drawing(seed):
    napkin = Prop("napkin", Pose(0, 0, 20), RED, seed=seed)
    sheets = read_sheets(photo(props=[napkin]), taught()).sheets
    assert [each for each in sheets if each.count or each.fouls] == []
