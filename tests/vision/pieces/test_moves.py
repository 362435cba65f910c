import math
from dataclasses import replace

import pytest

from companion.simulator.scenes.geometry import Pose, polar
from companion.simulator.scenes.light import Light, Shadow
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.table import Table
from samples.games import random_game
from tests.vision.pieces.table import (
    BAR,
    DISC,
    HEXAGON,
    PLANK,
    RING,
    SQUARE,
    TRIANGLE,
    WatchedTable,
    fair,
)
from vision.pieces.tracker import PieceTracker

BLUE = (170, 80, 40)
KITS = {
    "plain": {},
    "patterned": {"patterned": True},
    "one colour": {"colour": BLUE},
    "untaught": {"taught": False},
}


@pytest.fixture(params=KITS)
def table(request):
    return WatchedTable(**KITS[request.param])


def test_a_pile_is_built_and_taken_apart(table):
    table.put(PLANK, 0, 0)
    assert table.follow() == fair(PLANK)
    table.put(DISC, 54, 0)  # touching
    assert table.follow() == fair(DISC)
    assert table.stacking() == {}
    table.put(BAR, -10, 5, 75)
    table.put(RING, 66, 28)
    assert table.follow() == fair(BAR, RING)
    assert table.stacking() == {PLANK: {BAR}, DISC: {RING}}
    table.put(BAR, -60, 60)
    table.put(PLANK, 0, -70, 30)  # the upper one may have gone first
    assert table.follow() == fair(BAR, PLANK)
    assert max(table.error_px(name) for name in range(7)) < 4


def test_a_turn_on_the_spot_is_a_move_and_a_nudge_is_not(table):
    pose = table.piece(TRIANGLE).pose
    table.put(TRIANGLE, pose.x + 1.5, pose.y - 1, pose.angle + 2)
    assert table.follow() == fair()
    table.put(TRIANGLE, pose.x, pose.y, pose.angle + 40)
    assert table.follow() == fair(TRIANGLE)
    assert table.seen(TRIANGLE).angle == pytest.approx(40, abs=3)


def test_a_flip_is_a_foul_once_and_the_other_side_is_followed(table):
    table.put(TRIANGLE, 0, 0, flip=True)
    assert table.follow() == ({TRIANGLE}, {("flipped", TRIANGLE)})
    table.put(TRIANGLE, 30, 40, 100)
    assert table.follow() == fair(TRIANGLE)
    assert table.seen(TRIANGLE).flipped
    pose = table.piece(SQUARE).pose
    table.put(SQUARE, pose.x, pose.y, pose.angle, flip=True)
    assert table.follow() == ({SQUARE}, {("flipped", SQUARE)})


def test_sliding_a_covered_piece_is_a_foul_even_if_it_stays_beneath(table):
    table.put(PLANK, 0, 0)
    table.follow()
    table.put(HEXAGON, 20, 18)
    table.follow()
    table.scene.slide(table.piece(PLANK), Pose(28, -6, 25))
    assert table.follow() == ({PLANK}, {("covered", PLANK)})
    assert table.stacking() == {PLANK: {HEXAGON}}


def test_a_piece_that_jogs_the_one_over_it_on_its_way_out_is_called(table):
    table.put(PLANK, 0, 0)
    table.follow()
    table.put(SQUARE, 20, 18)
    table.follow()
    table.put(PLANK, 0, -70)
    table.put(SQUARE, 21.5, 17, 2)
    assert table.follow() == ({PLANK}, {("covered", PLANK)})


def test_a_pile_whose_order_was_guessed_wrongly_accuses_nobody(table):
    table.put(HEXAGON, 0, 0)
    table.follow()
    table.put(PLANK, 50, 0)
    table.follow()
    assert table.stacking() == {HEXAGON: {PLANK}}
    memory = table.tracker._memory
    table.tracker._memory = replace(memory, placements=memory.placements[::-1])
    table.put(PLANK, 0, 70)
    assert table.follow() == fair(PLANK)


def test_a_piece_drawn_from_under_one_of_its_own_colour_is_called_and_the_upper_one_is_not():
    for drawn_out, fouls in ((PLANK, {("covered", PLANK)}), (BAR, set())):
        table = WatchedTable(colour=BLUE)
        table.put(PLANK, 0, 0)
        table.follow()
        table.put(BAR, 0, 5, 70)
        table.follow()
        table.put(drawn_out, 70, -50)
        assert table.follow() == ({drawn_out}, fouls)


@pytest.mark.parametrize("patterned", [False, True])
def test_a_piece_that_was_learnt_in_deep_shade_is_followed_out_of_it(patterned):
    x, y = polar(145, 360 * PLANK / 7)
    shade = Shadow((((x, y), (3 * x, 3 * y), 110),), depth=0.75, softness_mm=3, blueness=0.5)
    table = WatchedTable(patterned=patterned, light=Light(shadows=(shade,)))
    table.put(PLANK, 30, 20, 60)
    assert table.follow() == fair(PLANK)
    table.put(PLANK, 30, -40, flip=True)
    assert table.follow() == ({PLANK}, {("flipped", PLANK)})


def test_a_piece_of_nearly_the_tables_colour_is_followed():
    table = WatchedTable(
        Table("laminate", (168, 158, 148), (172, 162, 152)), colour=(141, 133, 125)
    )
    for name, spot in ((BAR, (0, 0)), (DISC, (40, -60)), (BAR, (-50, 50))):
        table.put(name, *spot, 30)
        assert table.follow() == fair(name)


def test_a_piece_taken_away_is_missing_once_and_comes_back_as_a_move(table):
    table.take_away(RING)
    assert table.follow() == (set(), {("missing", RING)})
    assert len(table.tracker.layout.pieces) == 6
    assert table.follow() == fair()
    table.put(RING, 0, 0)
    assert table.follow() == fair(RING)


def test_a_wholly_hidden_piece_stays_listed():
    table = WatchedTable()
    table.put(DISC, 0, 0)
    table.follow()
    table.put(SQUARE, 0, 0)
    assert table.follow() == fair(SQUARE)
    assert table.stacking() == {DISC: {SQUARE}}
    table.put(SQUARE, 70, 0)
    assert table.follow() == fair(SQUARE)


def test_all_pieces_of_one_colour_may_move_at_once():
    table = WatchedTable(colour=BLUE)
    spots = (-70, -40), (0, -75), (0, -30), (70, -30), (-70, 30), (5, 20), (70, 35)
    for name, (x, y) in enumerate(spots):
        table.put(name, x, y)
    assert table.follow() == fair(*range(7))
    assert max(table.error_px(name) for name in range(7)) < 4


def test_of_two_like_pieces_only_the_one_that_moved_is_named():
    table = WatchedTable()
    table.scene.lay(replace(table.piece(DISC), cutout=table.piece(SQUARE).cutout))
    table.tracker = PieceTracker(table.picture(), table.empty)
    table.put(DISC, 100, 10, 15)
    assert table.follow() == fair(DISC)


@pytest.mark.parametrize("seed", range(4))
def test_random_games_are_refereed_as_labelled(seed):
    game, renderer = random_game(seed, photos=10), Renderer(width_px=820)
    setup, *photos = game.photos
    tracker = PieceTracker(renderer.render(setup.scene), renderer.render(game.empty))
    scale = setup.scene.camera.size[0] / 820
    names = {
        piece.id: min(
            setup.truth["pieces"],
            key=lambda label: math.dist(
                (label["x"], label["y"]), (piece.x * scale, piece.y * scale)
            ),
        )["id"]
        for piece in tracker.layout.pieces
    }
    assert sorted(names.values()) == list(range(7))
    for moment, photo in enumerate(photos, start=1):
        layout = tracker.follow(renderer.render(photo.scene, moment))
        assert (layout.problem is not None) == photo.truth["blocked"]
        assert sorted(names[piece] for piece in layout.moved) == photo.truth["moved"]
        assert [foul.kind for foul in layout.fouls] == photo.truth["fouls"]
