"""Hiding any part of a game, for any time, changes when things are seen and never what is seen."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.hands import SKINS, Hand
from companion.simulator.scenes.light import Light, Shadow
from companion.simulator.scenes.props import Prop
from samples.family_table import in_sun
from tests.vision.pieces.table import BAR, CAMERA, DISC, HEXAGON, PLANK, SQUARE, WatchedTable, fair
from vision.table.problems import Problem

SPOTS = [(-65, -55), (60, -50), (-55, 55), (60, 55)]


def _settled(table):
    """The first answer that is no refusal."""
    answers = (table.follow() for _ in range(7))
    return next(answer for answer in answers if not isinstance(answer, Problem))


@pytest.mark.parametrize("seed", range(6))
def test_a_resting_hand_only_delays_moves_and_flips(seed):
    rng, table = Random(seed), WatchedTable()
    movers, flipped = rng.sample(range(7), 3), rng.randrange(3)
    moves, fouls = [], []

    def look():
        moved, fouled = _settled(table)
        moves.extend(moved)
        fouls.extend(fouled)

    for step, (name, spot) in enumerate(zip(movers, rng.sample(SPOTS, 3), strict=True)):
        start = table.piece(name).pose.point
        table.put(name, *spot, rng.uniform(0, 360), flip=step == flipped)
        if rng.random() < 0.7:  # or the last hand stays where it is
            hand = Hand(Pose(), rng.choice(SKINS), rng.choice((None, (150, 90, 50))), spread=0)
            hand = hand.reaching(rng.choice((spot, spot, start)), rng.uniform(0, 360))
            table.scene.hands = [replace(hand, pose=hand.pose.carrying(Pose(0, -50)))]
        for _ in range(rng.randint(1, 2)):
            look()
    table.scene.hands = []
    look()
    assert (sorted(moves), fouls) == (sorted(movers), [("flipped", movers[flipped])])
    assert table.tracker.layout.hidden == ()
    assert max(table.error_px(name) for name in range(7)) < 4


def test_a_piece_drawn_from_under_another_and_kept_under_the_hand_is_called_when_it_shows():
    table = WatchedTable()
    table.put(PLANK, -60, -60)
    table.follow()
    table.put(BAR, -60, -60, 90)
    table.follow()
    table.put(PLANK, 60, 40, 90)
    table.scene.hands.append(Hand(Pose(65, -70), sleeve=(40, 40, 40), spread=0))
    assert _settled(table) == fair()
    table.scene.hands.clear()
    assert table.follow() == ({PLANK}, {("covered", PLANK)})


def test_a_hidden_piece_is_not_sought_on_cards_that_have_not_stirred():
    table = WatchedTable(patterned=True, props=[Prop("card", Pose(-235, 0), word="Otter")])
    table.put(BAR, 60, 40, 90)
    table.scene.hands.append(Hand(Pose(65, -70), sleeve=(40, 40, 40), spread=0))
    assert _settled(table) == fair()
    sought = table.tracker._memory.may_be_a_piece
    assert table.tracker.layout.hidden
    assert not sought[:, : sought.shape[1] // 5].any()
    table.scene.hands.clear()
    assert table.follow() == fair(BAR)


def test_a_piece_that_leaves_with_the_hand_is_missing():
    table = WatchedTable()
    table.take_away(DISC)
    table.scene.hands.append(Hand(Pose(0, -20), sleeve=(40, 40, 40)))
    assert _settled(table) == fair()
    table.scene.hands.clear()
    assert table.follow() == (set(), {("missing", DISC)})
    assert table.tracker.layout.hidden == ()


def test_the_figure_is_recalled_without_the_fingers_on_it():
    table = WatchedTable()
    assert table.tracker.layout.recalled is None
    seen, picture = table.seen(SQUARE), table.picture()
    table.scene.hands.append(Hand(Pose(*table.piece(SQUARE).pose.point).shifted(0, -110, 0)))
    _settled(table)
    recalled = table.tracker.layout.recalled
    zoom = len(recalled) / len(picture)
    colour = recalled[round(seen.y * zoom), round(seen.x * zoom)]
    assert np.abs(colour - picture[round(seen.y), round(seen.x)].astype(int)).max() < 25


@pytest.mark.parametrize("patterned", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_sun_through_blinds_or_leaves_moves_nothing_and_hides_no_move(seed, patterned):
    table = WatchedTable(patterned=patterned)
    before = table.scene.light
    table.scene.light = in_sun(Random(seed), before, table.scene.camera)
    assert table.follow() == fair()
    table.put(HEXAGON, -20, 10, 25)
    assert table.follow() == fair(HEXAGON)
    table.scene.hands.append(Hand(Pose(0, 0), sleeve=(150, 90, 50)))
    assert table.follow() == Problem.HAND
    table.scene.hands, table.scene.light = [], before
    assert table.follow() == fair()


@pytest.mark.parametrize("seed", range(6))
def test_sun_that_was_there_from_the_start_is_no_print(seed):
    (shade,) = in_sun(Random(seed), Light(), CAMERA).shadows
    table = WatchedTable(zoom=0.7, light=Light(shadows=(replace(shade, depth=0.7),)))
    for name, spot in zip((HEXAGON, SQUARE, DISC, PLANK), SPOTS, strict=True):
        table.put(name, *spot, 40)
        assert table.follow() == fair(name)
    table.put(SQUARE, 0, 0, flip=True)
    assert table.follow() == ({SQUARE}, {("flipped", SQUARE)})


@pytest.mark.parametrize("width_mm", [20, 30, 45])
def test_a_shadow_that_has_left_the_table_is_no_hand(width_mm):
    shadow = Shadow((((0, 400), (0, 40), width_mm),), depth=0.75, softness_mm=1, blueness=0.3)
    table = WatchedTable(light=Light(shadows=(shadow,)))
    table.scene.light = Light()
    table.put(PLANK, 0, 40)
    assert table.follow() == fair(PLANK)
