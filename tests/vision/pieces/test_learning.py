from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.hands import Hand
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.table import Table
from tests.vision.pieces.table import BAR, DISC, RING, SQUARE, TRIANGLE, WOOD, WatchedTable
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
    assert len(PieceTracker(watched.picture(), watched.empty).layout.pieces) == 8
    del watched.scene.pieces[:3]
    assert len(PieceTracker(watched.picture(), watched.empty).layout.pieces) == 5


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
