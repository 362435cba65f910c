"""Successive frames of a fixed camera."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from companion.simulator.scenes.generate import drawings
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.hands import Hand
from companion.simulator.scenes.inking import Mark
from companion.simulator.scenes.light import Light, Shadow
from tests.vision.sheets.tables import EACH_ONCE, counts, photo, press, sheet, taught
from vision.sheets.fingerprint import Likeness, recognise
from vision.sheets.live import LiveSheetReader
from vision.sheets.results import Stamp
from vision.table.problems import Problem

LEFT = sheet(press("circle", -6, 0), press("circle", 6, 0), at=(-140, -60, 10))
RIGHT = sheet(press("square", 0, 0), at=(0, -60, -15))


@pytest.fixture
def reader():
    return LiveSheetReader(taught())


@pytest.mark.parametrize("light", [Light(), Light(0.6, warmth=0.15), Light(flicker=0.12)])
def test_an_unchanged_sheet_keeps_its_very_reading(reader, light):
    (before,) = reader.read(photo(LEFT)).sheets
    reading = reader.read(photo(LEFT, RIGHT, moment=1, light=light))
    assert counts(reading) == [2, 1]
    assert any(each.impressions is before.impressions for each in reading.sheets)


def test_faint_new_ink_over_old_is_noticed(reader):
    (before,) = reader.read(photo(RIGHT)).sheets
    more = sheet(*RIGHT.impressions, press("square", 9, 7, strength=0.45), at=(0, -60, -15))
    (after,) = reader.read(photo(more, moment=1)).sheets
    assert (before.count, after.count) == (1, 2)


def test_a_pen_mark_is_seen_when_it_is_added_and_no_longer_when_it_has_gone(reader):
    line = Mark("pen", tuple((x, 25 + 3 * np.sin(x / 3)) for x in range(-12, 12)))
    frames = (photo(replace(RIGHT, marks=m), moment=n) for n, m in enumerate(((), (line,), ())))
    assert [reader.read(frame).sheets[0].fouls for frame in frames] == [(), ("foreign-mark",), ()]


def test_a_careful_copy_in_the_same_place_is_another_sheet(reader):
    (before,) = reader.read(photo(RIGHT)).sheets
    copy = replace(drawings.copied(Random(0), RIGHT, 0.3), pose=RIGHT.pose)
    (after,) = reader.read(photo(copy, moment=1)).sheets
    assert recognise(after.fingerprint, {0: before.fingerprint})[1] is not Likeness.SAME


def test_a_sheet_taken_away_is_gone(reader):
    reader.read(photo(LEFT, RIGHT))
    assert counts(reader.read(photo(RIGHT, moment=1))) == [1]


def test_a_hand_on_a_sheet_holds_the_reading_and_loses_nothing(reader):
    before = reader.read(photo(LEFT, RIGHT))
    covered = photo(LEFT, RIGHT, hands=[Hand(Pose(0, -80))])
    assert reader.read(covered).problem is Problem.HAND
    assert reader.read(photo(LEFT, RIGHT, moment=2)) == before


def test_a_hand_resting_clear_of_the_sheets_holds_nothing(reader):
    resting = photo(LEFT, RIGHT, hands=[Hand(Pose(140, 0), sleeve=(160, 60, 30), cuff_mm=120)])
    assert counts(reader.read(resting)) == [2, 1]


def test_the_stamps_are_worked_out_once_all_four_have_been_seen():
    reader = LiveSheetReader(None)
    reader.read(photo(sheet(*EACH_ONCE[:3])))
    assert reader.worked_out_kit() is None
    reader.read(photo(sheet(EACH_ONCE[3], at=(100, 0, 0))))
    for stamp in Stamp:
        worked_out = reader.worked_out_kit().shapes[stamp]
        assert worked_out.size == pytest.approx(taught().shapes[stamp].size, rel=0.04)


def test_a_taught_reader_offers_no_kit(reader):
    reader.read(photo(sheet(*EACH_ONCE)))
    assert reader.worked_out_kit() is None


@pytest.mark.parametrize("colour", [(160, 60, 30), (60, 160, 60), (40, 40, 40)])
def test_a_sleeve_of_any_colour_that_hides_a_whole_sheet_holds_the_reading(reader, colour):
    reader.read(photo(LEFT, RIGHT))
    arm = Hand(Pose(0, -330), sleeve=colour, cuff_mm=120, scale=1.5)
    assert reader.read(photo(LEFT, RIGHT, hands=[arm])).problem is Problem.HAND


def test_what_stays_like_an_arm_holds_the_reading_only_once(reader):
    reader.read(photo(LEFT, RIGHT))
    arm = Hand(Pose(0, -330), sleeve=(60, 160, 60), cuff_mm=120, scale=1.5)
    assert reader.read(photo(LEFT, RIGHT, hands=[arm])).problem is Problem.HAND
    assert counts(reader.read(photo(LEFT, RIGHT, moment=1, hands=[arm]))) == [2]


def test_a_hand_that_comes_with_a_new_sheet_is_still_seen(reader):
    reader.read(photo(RIGHT))
    assert reader.read(photo(LEFT, RIGHT, hands=[Hand(Pose(0, -80))])).problem is Problem.HAND


@pytest.mark.parametrize("hand", [Pose(0, -70), Pose(-70, -60), Pose(40, -40)])
def test_the_shadow_of_a_hand_holds_nothing_and_is_no_foul(reader, hand):
    reader.read(photo(LEFT, RIGHT))
    fingers = tuple((*map(tuple, hand.apply([a, b])), wide) for a, b, wide in Hand().capsules())
    shaded = Light(shadows=(Shadow(fingers, depth=0.5, softness_mm=0.7, blueness=0.2),))
    reading = reader.read(photo(LEFT, RIGHT, moment=1, light=shaded))
    assert counts(reading) == [2, 1]
    assert sorted(each.least_count for each in reading.sheets) == [1, 2]
    assert not any(each.fouls for each in reading.sheets)
