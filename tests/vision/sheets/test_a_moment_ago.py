"""What a fixed camera knows from the bare table, and from a sheet as it was a moment ago."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.hands import Hand
from companion.simulator.scenes.light import Light
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.table import Table
from samples import family_table
from tests.vision.sheets.tables import SOLID, WHITE_TABLE, counts, photo, press, sheet, taught
from vision.sheets.live import LiveSheetReader

HOUSE = sheet(press("square", -20, 8), press("triangle", -20, -12))
RED, BLUE, _, YELLOW = SOLID.inks
WIDE = CameraModel().covering(860)  # as Camera Module 3 sees the table


def sun(seed):
    return replace(family_table.in_sun(Random(seed), Light(), WIDE), brightness=1)


def last_reading(*frames):
    reader = LiveSheetReader(taught())
    return [reader.read(frame) for frame in frames][-1]


def outline_error_mm(found, laid, camera):
    gaps = camera.to_pixels(laid.corners)[:, None] - np.array(found.corners)
    return np.linalg.norm(gaps, axis=2).min(axis=1).max() / camera.px_per_mm


@pytest.mark.parametrize("seed", range(6))
def test_white_paper_on_a_white_table_is_outlined_in_sun(seed):
    room = {"table": WHITE_TABLE, "light": sun(seed), "camera": WIDE}
    (found,) = last_reading(photo(**room), photo(HOUSE, moment=1, **room)).sheets
    assert found.count == 2
    assert outline_error_mm(found, HOUSE, WIDE) < 2


@pytest.mark.parametrize("seed", range(6))
def test_a_sheet_keeps_its_outline_when_the_sun_comes_out(seed):
    room = {"table": WHITE_TABLE, "camera": WIDE}
    frames = photo(**room), photo(HOUSE, moment=1, **room), photo(HOUSE, light=sun(seed), **room)
    (found,) = last_reading(*frames).sheets
    assert (found.count, found.covered) == (2, False)
    assert outline_error_mm(found, HOUSE, WIDE) < 2


MISPLACED = pytest.mark.xfail(
    reason="With Bookworm's versions, a misplaced outline of the right size is believed",
    raises=AssertionError,
    strict=False,
)


@pytest.mark.parametrize("seed", [0, 1, 2, 3, pytest.param(4, marks=MISPLACED), 5])
def test_a_sheet_in_sun_is_followed_when_the_table_is_bumped(seed):
    room = {"table": WHITE_TABLE, "camera": WIDE}
    slid = replace(HOUSE, pose=HOUSE.pose.shifted(9, -6))
    frames = photo(**room), photo(HOUSE, moment=1, **room), photo(slid, light=sun(seed), **room)
    (found,) = last_reading(*frames).sheets
    assert found.count == 2
    assert outline_error_mm(found, slid, WIDE) < 2


@pytest.mark.parametrize("seed", range(8))
def test_a_spot_of_the_cloth_does_not_stand_in_for_a_sheet_that_has_gone(seed):
    spotted = Table("spots", RED, (235, 238, 240), seed=seed)
    lone = sheet(press("circle", 0, 0))
    frames = (photo(*each, table=spotted, moment=n) for n, each in enumerate(([], [lone], [])))
    assert not any(counts(last_reading(*frames)))


@pytest.mark.parametrize("table", [Table(), WHITE_TABLE], ids=["wood", "white"])
def test_a_blank_sheet_is_read_once_it_is_stamped(table):
    stages = ([], [sheet()], [sheet()], [HOUSE])
    frames = (photo(*each, table=table, moment=n) for n, each in enumerate(stages))
    (found,) = last_reading(*frames).sheets
    assert found.count == 2
    assert outline_error_mm(found, HOUSE, CameraModel()) < 2


@pytest.mark.parametrize("table", [Table(), WHITE_TABLE], ids=["wood", "white"])
def test_a_sheet_is_found_where_a_hand_has_rested(table):
    far, hand = replace(HOUSE, pose=Pose(-150, -80)), Hand(Pose(0, -30))
    frames = photo(far, table=table), photo(far, table=table, hands=[hand], moment=1)
    assert counts(last_reading(*frames, photo(far, HOUSE, table=table, moment=2))) == [2, 2]


@pytest.mark.parametrize("kind", ["card", "stamp", "pencil", "eraser"])
def test_ink_under_a_thing_is_remembered_and_the_sheet_is_not_called_checked(kind):
    thing = Prop(kind, Pose(-14, 4, 20), YELLOW, "Kettle", SOLID.outline("circle"), scale=1.2)
    reader = LiveSheetReader(taught())
    (before,) = reader.read(photo(HOUSE)).sheets
    (under,) = reader.read(photo(HOUSE, props=[thing], moment=1)).sheets
    assert (under.impressions, under.fouls) == (before.impressions, ())
    assert (under.covered, under.sure) == (True, False)
    (after,) = reader.read(photo(HOUSE, moment=2)).sheets
    assert (after.count, after.covered, after.sure) == (2, False, True)


def test_a_stamp_that_comes_with_a_thing_is_counted():
    more, die = HOUSE.stamped(press("circle", 22, -20)), Prop("die", Pose(22, 24), BLUE)
    (found,) = last_reading(photo(HOUSE), photo(more, props=[die], moment=1)).sheets
    assert found.least_count == 3


def test_another_sheet_in_the_same_place_is_not_the_old_one_under_a_thing():
    other, die = sheet(press("circle", 20, -20)), Prop("die", Pose(-20, 8), BLUE)
    (found,) = last_reading(photo(HOUSE), photo(other, props=[die], moment=1)).sheets
    assert [str(each.stamp) for each in found.impressions] == ["circle"]
