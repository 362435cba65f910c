from dataclasses import replace
from random import Random

import cv2
import pytest

from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.hands import SKINS, Hand
from companion.simulator.scenes.light import Light, Shadow
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.table import Table
from samples.exposure import exposed
from samples.family_table import in_sun
from samples.layout_hardships import MISHAPS
from tests.vision.pieces.table import BAR, DISC, PLANK, SQUARE, TRIANGLE, WOOD, WatchedTable, fair
from vision.table.problems import Problem

ARM = (((0, 300), (40, 0), 70),)
LIGHTS = {
    "a warm lamp": Light(brightness=0.55, warmth=0.2, gradient=(0.1, 0), slant=(-0.6, 0.2)),
    "a soft shadow": Light(shadows=(Shadow(ARM, depth=0.45, softness_mm=15),)),
    "a hard shadow": Light(shadows=(Shadow(ARM, depth=0.35, softness_mm=2),)),
    "flicker": Light(flicker=0.1),
}


@pytest.mark.parametrize("light", LIGHTS)
def test_light_moves_nothing_and_hides_no_move(light):
    table = WatchedTable(patterned=True)
    table.scene.light = LIGHTS[light]
    assert table.follow() == fair()
    table.put(SQUARE, -40, -20, 10)
    assert table.follow() == fair(SQUARE)


@pytest.mark.parametrize("surface", ["wood", "laminate", "gingham", "stripes"])
def test_a_bumped_camera_moves_nothing(surface):
    table = WatchedTable(Table(surface, dark=(150, 170, 170), pale=(215, 225, 228)))
    before = table.seen(BAR)
    table.scene.camera = replace(table.scene.camera, aim=Pose(9, -6, 1.5))
    table.put(DISC, 0, 0)
    assert table.follow() == fair(DISC)
    assert table.error_px(BAR) < 3
    assert table.seen(BAR).on_table == pytest.approx(before.on_table, abs=2)


@pytest.mark.parametrize(
    "skin", [SKINS[0], SKINS[-1], (87, 135, 175)], ids=["pale", "dark", "wood"]
)
@pytest.mark.parametrize("sleeve", [None, WOOD.pale])
def test_a_hand_changes_nothing(skin, sleeve):
    table = WatchedTable()
    before = table.tracker.layout.pieces
    table.put(PLANK, 0, -20)
    table.scene.hands.append(Hand(Pose(0, -40), skin, sleeve))
    assert table.follow() == Problem.HAND
    assert table.tracker.layout.pieces == before
    table.scene.hands.clear()
    assert table.follow() == fair(PLANK)


def test_cards_a_glass_and_fingertips_at_the_edge_are_ignored():
    table = WatchedTable()
    table.scene.props += [Prop("card", Pose(-255, y), word="Otter") for y in (-100, -50, 0, 50)]
    table.scene.props.append(Prop("glass", Pose(235, -150)))
    table.scene.hands.append(Hand(Pose(200, 185)))
    assert table.follow() == fair()
    table.take_away(DISC)
    assert table.follow() == (set(), {("missing", DISC)})


def test_something_that_stays_does_not_block_for_ever():
    table = WatchedTable()
    table.scene.hands.append(Hand(Pose(*table.piece(BAR).pose.point), sleeve=(40, 40, 40)))
    assert [table.follow() for _ in range(5)] == [Problem.HAND] * 4 + [fair()]
    table.put(PLANK, -30, -20)
    assert table.follow() == fair(PLANK)
    table.scene.hands.clear()
    assert table.follow() == fair()


def test_a_lost_piece_accuses_nobody_and_is_found_again():
    table = WatchedTable()
    table.put(DISC, 0, 0)
    table.scene.props.append(Prop("card", Pose(0, 0), word="Igloo"))
    assert table.follow() == Problem.LOST_TRACK
    table.put(BAR, 0, 70)
    assert table.follow() == fair(BAR)
    assert len(table.tracker.layout.pieces) == 7
    table.scene.props.clear()
    assert table.follow() == fair(DISC)
    assert table.error_px(DISC) < 3


def test_a_move_that_ends_under_a_resting_hand_is_judged_when_it_shows():
    table = WatchedTable()
    table.put(SQUARE, 30, 40, flip=True)
    table.put(TRIANGLE, -60, -40, flip=True)
    table.scene.hands.append(Hand(Pose(45, -90), sleeve=(40, 40, 40), spread=0))
    while (answer := table.follow()) == Problem.HAND:
        pass
    assert answer == ({TRIANGLE}, {("flipped", TRIANGLE)})
    assert table.follow() == fair()
    assert table.seen(SQUARE).id in table.tracker.layout.hidden
    table.scene.hands.clear()
    assert table.follow() == ({SQUARE}, {("flipped", SQUARE)})
    assert table.tracker.layout.hidden == ()


@pytest.mark.parametrize("beyond_mm", [0, 14])
def test_a_piece_pushed_over_the_pictures_edge_is_a_move_and_no_foul(beyond_mm):
    table = WatchedTable()
    square = table.seen(SQUARE).id
    table.put(SQUARE, table.scene.camera.view_mm[0] / 2 + beyond_mm, 20)
    assert table.follow() == fair(SQUARE)
    assert table.tracker.layout.out_of_view == (square,)
    table.put(SQUARE, 0, 0)
    assert table.follow() == fair(SQUARE)
    assert table.tracker.layout.out_of_view == ()


@pytest.mark.parametrize("surface", ["wood", "laminate"])
@pytest.mark.parametrize("mishap", ["from-aside", "upside-down", "knocked", "tinted-shadow"])
def test_a_mishap_moves_nothing_and_hides_no_move(mishap, surface):
    table = WatchedTable(Table(surface))
    MISHAPS[mishap](Random(1), table.scene)
    table.put(DISC, 0, 0)
    assert table.follow() == fair(DISC)
    assert table.error_px(BAR) < 4


@pytest.mark.parametrize("light", ["a hard shadow", 0, 1, 2])
def test_pale_pieces_do_not_burn_out_in_the_exposure_of_a_dark_empty_table(light):
    dark = Table("laminate", (24, 28, 38), (30, 35, 46))
    table = WatchedTable(dark, patterned=True, colour=(215, 220, 230))
    table.learn(empty=exposed(table.empty, 25))
    table.scene.light = LIGHTS.get(light) or in_sun(Random(light), Light(), table.scene.camera)
    assert table.follow() == fair()
    table.put(SQUARE, -40, -20, 10)
    assert table.follow() == fair(SQUARE)


def test_a_camera_that_cannot_be_lined_up_is_named_and_may_be_put_back():
    table = WatchedTable()
    camera = table.scene.camera
    table.scene.camera = replace(camera, aim=Pose(330, 200, 50))
    assert table.follow() == Problem.CAMERA_MOVED
    table.scene.camera = camera
    assert table.follow() == fair()


def test_an_unusable_picture_changes_nothing():
    table = WatchedTable()
    before = table.tracker.layout.pieces
    table.put(DISC, 0, 0)
    good = table.picture()
    for picture, problem in [
        (good[:-2], Problem.WRONG_SIZE),
        (good // 12, Problem.DARK),
        (cv2.GaussianBlur(good, (0, 0), 6), Problem.BLUR),
    ]:
        layout = table.tracker.follow(picture)
        assert (layout.problem, layout.pieces, layout.moved) == (problem, before, ())
    assert table.follow() == fair(DISC)
