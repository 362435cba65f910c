from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.hands import Hand
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.table import Table
from samples.games import random_game
from tests.vision.pieces.table import BAR, DISC, RING, SQUARE, TRIANGLE, WOOD, WatchedTable
from vision.pieces.results import SetUpWarning
from vision.pieces.tracker import PieceTracker
from vision.table.problems import Problem

WHITE = Table("laminate", dark=(228, 230, 231), pale=(238, 240, 241))
CHECKED = Table("gingham", dark=(150, 150, 60), pale=(230, 235, 235))


@pytest.mark.parametrize("taught", [True, False])
@pytest.mark.parametrize(("table", "patterned"), [(WOOD, False), (WHITE, True), (CHECKED, False)])
def test_seven_pieces_are_learnt_where_they_lie(table, patterned, taught):
    watched = WatchedTable(table, patterned, taught)
    assert len(watched.tracker.layout.pieces) == 7
    assert max(watched.error_px(name) for name in range(7)) < 4


def test_outlines_holes_and_symmetry_are_the_pieces_own():
    watched = WatchedTable()
    px_per_mm = watched.scene.camera.px_per_mm
    square, ring = watched.seen(SQUARE), watched.seen(RING)
    assert square.size == pytest.approx(44 * px_per_mm, rel=0.04)
    assert cv2.contourArea(np.float32(square.outline)) == pytest.approx(square.size**2, rel=0.06)
    assert (len(square.holes), len(ring.holes)) == (0, 1)
    hole_mm2 = cv2.contourArea(np.float32(ring.holes[0])) / px_per_mm**2
    assert hole_mm2 == pytest.approx(np.pi * 15**2, rel=0.12)
    assert [watched.seen(name).symmetry for name in (DISC, TRIANGLE, BAR, SQUARE)] == [0, 1, 2, 4]


def test_cards_and_tokens_beside_the_circle_are_no_pieces():
    cards = [Prop("card", Pose(-238, y), word="Kettle") for y in (-150, -95, -40)]
    tokens = [Prop("heart", Pose(-240, y), colour=(60, 50, 205)) for y in (60, 110)]
    watched = WatchedTable(props=[*cards, *tokens])
    assert len(watched.tracker.layout.pieces) == 7
    assert max(watched.error_px(name) for name in range(7)) < 4


def test_other_than_seven_pieces_are_reported_as_seen():
    watched = WatchedTable()
    watched.scene.lay(replace(watched.piece(SQUARE), id=7, pose=Pose(0, 0)))
    tracker = PieceTracker(watched.picture(), watched.empty)
    assert (len(tracker.layout.pieces), tracker.set_up_warning()) == (8, SetUpWarning.TOO_MANY)
    del watched.scene.pieces[:3]
    tracker = PieceTracker(watched.picture(), watched.empty)
    assert (len(tracker.layout.pieces), tracker.set_up_warning()) == (5, SetUpWarning.TOO_FEW)


def test_large_pieces_of_one_colour_are_learnt_whole_without_the_empty_table():
    watched = WatchedTable(WHITE, taught=False, colour=(40, 40, 200), zoom=1.7)
    assert watched.tracker.set_up_warning() is None
    size = 1.7 * 44 * watched.scene.camera.px_per_mm
    assert watched.seen(SQUARE).size == pytest.approx(size, rel=0.04)
    assert max(watched.error_px(name) for name in range(7)) < 4


def test_pieces_of_different_colours_that_touch_are_two():
    watched = WatchedTable()
    square = watched.piece(SQUARE).pose
    watched.put(DISC, square.x - 43, square.y)
    pieces = PieceTracker(watched.picture(), watched.empty).layout.pieces
    assert len(pieces) == 7
    assert all(min(watched.error_px(name, seen) for seen in pieces) < 4 for name in (SQUARE, DISC))


def test_two_pieces_of_one_colour_that_touch_are_an_odd_outline():
    watched = WatchedTable()
    square = watched.piece(SQUARE)
    watched.scene.lay(replace(square, id=7, pose=square.pose.shifted(-41, 41, 0)))
    tracker = PieceTracker(watched.picture(), watched.empty)
    assert tracker.set_up_warning() == SetUpWarning.ODD_OUTLINE


@pytest.mark.parametrize("sleeve", [None, (40, 40, 40)])
def test_a_hand_between_the_pieces_is_refused_without_the_empty_table(sleeve):
    watched = WatchedTable()
    watched.scene.hands.append(Hand(Pose(30, 0, -20), sleeve=sleeve, spread=0, scale=0.8))
    assert PieceTracker(watched.picture()).setup_problem == Problem.HAND


@pytest.mark.parametrize("seed", [28, 32, 104])
def test_a_striped_cloth_is_no_arm(seed):
    scene = random_game(seed, photos=1).photos[0].scene
    assert scene.table.surface == "stripes"
    assert PieceTracker(Renderer().render(scene, 1)).setup_problem is None


@pytest.mark.parametrize("seed", [713, 733, 762], ids=["a shadow", "green checks", "red checks"])
def test_a_printed_cloth_needs_no_empty_table_even_for_a_piece_of_its_colours(seed):
    scene = random_game(seed, photos=1).photos[0].scene
    assert len(PieceTracker(Renderer().render(scene, 1)).layout.pieces) == 7


def test_a_set_up_that_fails_says_why_and_follows_nothing():
    watched = WatchedTable()
    good = watched.picture()
    watched.scene.hands.append(Hand(Pose(0, 0)))
    for picture, cause in [
        (watched.empty, None),
        (watched.picture(), Problem.HAND),
        (good // 12, Problem.DARK),
    ]:
        tracker = PieceTracker(picture, watched.empty)
        assert (tracker.layout.problem, tracker.setup_problem) == (Problem.NO_SET_UP, cause)
        assert tracker.follow(good).problem == Problem.NO_SET_UP


@pytest.mark.parametrize("shape", [(1, 1), (3, 2000), (2400, 5), (200, 300)])
@pytest.mark.parametrize("noise", [0, 120])
def test_no_picture_is_too_odd_to_be_refused(shape, noise):
    rng = np.random.default_rng(0)
    picture = rng.integers(128 - noise, 129 + noise, (*shape, 3), np.uint8)
    assert PieceTracker(picture, picture).layout.problem == Problem.NO_SET_UP
    assert PieceTracker(np.full_like(picture, 128)).layout.problem == Problem.NO_SET_UP
