"""Whose move it was, what a hand hid, and when a letter is asked about."""

from random import Random

import pytest

from tests.observations import ShapeTable

NORTH, EAST, SOUTH, WEST = 0, 90, 180, 270


@pytest.fixture
def table():
    return ShapeTable(players=4)


@pytest.mark.parametrize(
    ("changes", "moves"),
    [
        ([(0, NORTH), (0, EAST), (0, SOUTH)], 3),
        ([(0, NORTH), (0, 350), (0, 30)], 1),
        ([(0, NORTH), (1, EAST), (0, NORTH)], 2),
        ([(0, NORTH), (1, 35), (0, NORTH)], 2),
        ([(0, NORTH), (1, NORTH), (0, NORTH)], 3),
        ([(0, NORTH), (0, SOUTH), (0, 30)], 3),
        ([(0, NORTH), (0, None)], 1),
        ([(0, None), (0, EAST), (0, WEST)], 2),
    ],
    ids=[
        "three players",
        "either hand",
        "adjusted after another's move",
        "adjusted after a neighbour's",
        "no longer the piece just moved",
        "moved by another since",
        "second side unclear",
        "first side unclear",
    ],
)
def test_a_change_is_a_move_unless_that_side_has_just_moved_that_piece(table, changes, moves):
    for piece, side in changes:
        table.move(piece, side=side)
    assert (table.moves, table.call) == (moves, None)


@pytest.mark.parametrize(("side", "moves"), [(SOUTH, 2), (NORTH, 0)])
def test_moving_a_piece_back_is_a_move_for_anybody_but_its_own_player(table, side, moves):
    table.move(0, side=NORTH)
    table.put_back(0, side=side)
    assert table.moves == moves


@pytest.mark.parametrize(
    ("bearing", "redness", "moves"), [(30, 60, 2), (30, 0, 1), (5, 60, 1)], ids=str
)
def test_a_neighbour_is_told_by_another_sleeve(table, bearing, redness, moves):
    for step, (side, red) in enumerate([(NORTH, 0), (bearing, redness)]):
        table.poses[0] = table.poses[0] | {"spot": [0.1, 0.3 + 0.2 * step]}
        table.see(moved=[0], bearings=[[0, side]], arms=[[0, [[0, red, 0, 10, red + 5, 5]] * 3]])
    assert table.moves == moves


@pytest.mark.parametrize(("side", "moves"), [(SOUTH, 2), (NORTH, 1)])
def test_a_piece_that_left_by_an_unclear_side_is_judged_when_it_returns(table, side, moves):
    table.move(0, side=NORTH)
    table.take_away(0)
    table.move(0, side=side)
    assert table.moves == moves


@pytest.mark.parametrize(("step", "moves"), [(0.03, 2), (0.3, 3)])
def test_either_of_two_arms_that_came_at_once_may_adjust_either_piece(table, step, moves):
    table.poses[0]["spot"], table.poses[1]["spot"] = [0.3, 0.3], [0.6, 0.3]
    table.see(moved=[0, 1], bearings=[[0, NORTH], [1, SOUTH]])
    table.move(0, side=SOUTH, spot=[0.3, 0.3 + step])
    assert table.moves == moves


def test_two_pieces_that_go_round_the_table_are_called(table):
    table.poses[0]["spot"], table.poses[1]["spot"] = [0.3, 0.3], [0.6, 0.3]
    table.see(moved=[0, 1], bearings=[[0, NORTH], [1, EAST]])
    for piece, side in ((0, SOUTH), (1, WEST), (0, EAST), (1, NORTH)):
        table.move(piece, side=side)
    assert (table.moves, table.call) == (6, "extra-move")


def test_anybody_may_put_back_a_move_too_many(table):
    for piece, side in enumerate((NORTH, EAST, SOUTH, WEST, NORTH)):
        table.move(piece, side=side)
    table.put_back(4, side=SOUTH)
    assert (table.moves, table.call) == (4, None)


@pytest.mark.parametrize("foul", [None, "covered"])
def test_a_piece_that_is_carried_back_after_a_call_need_not_be_turned_as_it_was(table, foul):
    for piece, side in enumerate((NORTH, EAST, SOUTH, WEST)):
        table.move(piece, side=side)
    table.move(4, side=NORTH, foul=foul, spot=[0.5, 0.6])
    assert table.call
    table.move(4, side=SOUTH, spot=[table.home(4)[0], 0.14], angle=70)
    table.see()
    assert (table.moves, table.call) == (4, None)


@pytest.mark.parametrize("side", [NORTH, None])
@pytest.mark.parametrize("sizes", [0.07, 0.15, 0.3])
def test_a_slide_in_small_steps_is_one_move_steadily(table, side, sizes):
    counts = []
    for _ in range(12):
        table.poses[0]["spot"][1] += sizes * table.poses[0]["size"]
        bearings = [] if side is None else [[0, side]]
        table.see(moved=[0] if sizes > 0.12 else [], bearings=bearings)
        counts.append(table.moves)
    assert counts == sorted(counts)
    assert counts[-1] == 1


def test_a_foul_waits_for_a_hidden_piece_and_is_then_called(table):
    table.poses[2]["flipped"] = True
    table.see(moved=[2], fouls=[{"kind": "flipped", "piece": 2}], hidden=[5])
    assert table.call is None
    table.see()
    assert table.call == "flipped"


def test_a_move_that_stayed_hidden_is_not_charged_to_the_next_round(table):
    table.see(hidden=[2])
    table.ok(2)
    table.see(hidden=[2])
    table.move(2, side=NORTH)
    assert (table.referee.round, table.moves) == (2, 0)
    table.move(2, side=EAST)
    assert table.moves == 1


def _ok_seeing(table, **fields):
    seen = table.observation(**fields)
    for event in table.referee.on_ok(seen):
        table.do(event)


def test_a_faint_letter_is_asked_about_once_at_the_ok(table):
    table.move(0)
    table.see(faint_letters=[[0, 1]])
    assert table.call is None
    _ok_seeing(table, faint_letters=[[0, 1]])
    assert (table.call, table.referee.game.phase) == ("letter", "moving")
    table.no()
    _ok_seeing(table, faint_letters=[[0, 1]])
    assert table.referee.game.phase == "guess"


def test_a_faint_letter_that_nobody_touched_this_round_is_let_be(table):
    table.move(4)
    _ok_seeing(table, faint_letters=[[0, 1]])
    assert table.referee.game.phase == "guess"


@pytest.mark.parametrize("seed", range(40))
def test_hiding_pieces_changes_when_moves_count_and_never_how_many(seed):
    rng, table = Random(seed), ShapeTable(players=7)
    unseen = {}  # by piece: the side that moved it
    for side in rng.sample(range(0, 360, 60), 6):
        piece = rng.choice([n for n in range(7) if n not in unseen])
        unseen[piece] = side
        shown = [n for n in unseen if rng.random() < 0.5]
        for n in shown:
            table.poses[n]["spot"] = [table.poses[n]["spot"][0], table.poses[n]["spot"][1] + 0.1]
        bearings = [[n, unseen.pop(n)] for n in shown]
        also = {n for n in range(7) if n not in shown and rng.random() < 0.3}
        table.see(moved=shown, bearings=bearings, hidden=sorted({*unseen, *also}))
    for piece, side in unseen.items():
        table.move(piece, side=side)
    assert (table.moves, table.call) == (6, None)


@pytest.mark.parametrize(("side", "moves"), [(SOUTH, 2), (30, 1), (None, 1)])
def test_a_slight_shift_is_a_jog_unless_another_side_made_it(table, side, moves):
    x, y = table.home(1)
    table.poses[0]["spot"], table.poses[1]["spot"] = [0.3, 0.3], [x + 0.005, y]
    table.see(moved=[0, 1], bearings=[[0, NORTH], *([[1, side]] if side else [])])
    assert table.moves == moves


@pytest.mark.parametrize(("side", "moves"), [(NORTH, 1), (30, 2)])
def test_a_turn_on_the_spot_by_the_arm_that_carried_another_piece_is_a_jog(table, side, moves):
    table.poses[0]["spot"], table.poses[1]["angle"] = [0.3, 0.3], 90
    table.see(moved=[0, 1], bearings=[[0, NORTH], [1, side]])
    assert table.moves == moves


@pytest.mark.parametrize(("step", "moves"), [(0.03, 1), (0.2, 2)])
def test_a_small_change_from_the_next_seat_may_be_its_players_other_hand(table, step, moves):
    table.move(0, side=NORTH, spot=[0.3, 0.3])
    table.move(0, side=60, spot=[0.3 + step, 0.3])
    assert table.moves == moves


@pytest.mark.parametrize(("step", "moves"), [(0.03, 2), (0.3, 3)])
def test_two_moves_that_seem_to_be_one_arms_may_be_adjusted_from_anywhere(table, step, moves):
    table.poses[0]["spot"], table.poses[1]["spot"] = [0.3, 0.3], [0.6, 0.3]
    table.see(moved=[0, 1], bearings=[[0, NORTH], [1, NORTH]])
    table.poses[0] = table.poses[0] | {"spot": [0.3, 0.3 + step]}
    table.see(moved=[0], bearings=[[0, SOUTH]])
    assert table.moves == moves


def test_jogs_from_other_pieces_moves_never_add_up_to_a_move(table):
    for piece, side in ((1, NORTH), (2, EAST), (3, SOUTH)):
        table.poses[0]["spot"][1] += 0.11 * table.poses[0]["size"]
        table.move(piece, side=side)
    table.poses[0]["spot"][1] += 0.11 * table.poses[0]["size"]
    table.see()
    assert table.moves == 3
