import pytest

from companion.engine.refereeing import CallDropped, Level, LevelSet
from companion.games.shape_it.events import MovesSet, SpendExtraMove
from tests.observations import ShapeTable


@pytest.fixture
def table():
    return ShapeTable(players=2)


def commit(table, foul, piece=3):
    if foul == "missing":
        table.take_away(piece)
    else:
        table.move(piece, foul=foul, flipped=foul == "flipped")


def test_adjusting_the_piece_just_moved_is_no_second_move(table):
    table.move(0)
    table.move(0)
    assert table.moves == 1
    table.move(1)
    table.move(0)
    assert table.moves == 3


def test_either_of_two_pieces_moved_at_once_may_be_adjusted(table):
    table.move(0, 1)
    table.move(0)
    table.move(1)
    assert (table.moves, table.call) == (2, None)


def test_a_move_too_many_offers_a_token(table):
    table.move(0, 1, 2)
    assert table.call == "extra-move"
    table.ok()
    assert (table.call, table.moves, table.referee.game.extra_moves) == (None, 3, 4)


def test_a_move_too_many_can_be_put_back_or_overruled(table):
    table.move(0, 1)
    table.move(2)
    table.put_back(2)
    assert (table.call, table.moves) == (None, 2)
    table.move(3)
    table.no()
    table.move(3)
    assert (table.call, table.moves, table.referee.game.extra_moves) == (None, 2, 5)


def test_with_no_token_left_a_move_too_many_is_a_foul():
    table = ShapeTable(players=7)
    for move in range(8):
        table.move(move % 7)
    assert table.call == "move-too-many"
    table.ok()
    assert table.call == "put-back"


@pytest.mark.parametrize("foul", ["flipped", "covered"])
@pytest.mark.parametrize("upheld", [False, True])
def test_putting_a_foul_right_is_neither_a_move_nor_a_foul(table, foul, upheld):
    commit(table, foul)
    assert table.call == foul
    if upheld:
        table.ok()
        assert table.call == "put-back"
    table.put_back(3, foul=foul)
    assert (table.call, table.moves, table.referee.lives) == (None, 0, 3)


@pytest.mark.parametrize("foul", ["flipped", "covered"])
def test_ok_twice_plays_on_from_the_table_as_it_lies(table, foul):
    commit(table, foul)
    table.ok(2)
    assert (table.call, table.referee.game.phase, table.referee.lives) == (None, "moving", 3)


def test_a_piece_lifted_out_of_view_and_laid_elsewhere_is_one_move(table):
    table.take_away(3)
    table.move(3)
    assert (table.call, table.moves) == (None, 1)


def test_turning_a_piece_back_after_an_overrule_is_no_foul(table):
    commit(table, "flipped")
    table.no()
    table.move(3, foul="flipped", flipped=False)
    assert (table.call, table.moves) == (None, 1)


def test_a_symmetric_piece_is_back_at_any_of_its_angles(table):
    table.poses[3]["symmetry"] = 4
    table.move(3, foul="covered")
    table.move(3, spot=table.home(3), angle=88)
    assert table.call is None


def test_moves_during_the_guess_count_in_no_round(table):
    table.move(0)
    table.ok()
    table.move(1, 2, 3, foul="covered")
    table.undo()
    assert (table.call, table.moves) == (None, 1)
    table.ok(2)
    assert (table.referee.round, table.call, table.moves) == (2, None, 0)


def test_undoing_a_token_keeps_the_moves_made_since(table):
    table.do(SpendExtraMove())
    table.move(0, 1, 2)
    assert table.call is None
    table.undo()
    assert (table.call, table.moves) == ("extra-move", 3)


def test_losing_track_drops_every_accusation(table):
    table.move(0, 1, 2)
    commit(table, "flipped")
    table.see(lost=True)
    assert table.call is None


def test_one_no_settles_a_letter_until_that_figure_changes(table):
    table.move(0, letter=(0, 1))
    assert table.call == "letter"
    table.no()
    table.move(5, letter=(0, 1))
    table.ok(2)
    assert table.call is None
    table.move(1, letter=(0, 1))
    assert table.call == "letter"


def test_set_up_can_be_tried_again_or_left_out():
    table = ShapeTable(pieces=6, confirm=False)
    table.no()
    assert table.referee.check.JOB == "circle"
    table.no()
    assert (table.referee.watch, table.referee.check, table.referee.is_setting_up) == (
        None,
        None,
        False,
    )


def test_an_overruled_letter_does_not_hide_another(table):
    table.move(0, letter=(0, 1))
    table.no()
    table.see(moved=[2], letters=[[0, 1], [2, 3]])
    assert (table.call, table.referee.call.subject) == ("letter", 2)
    table.no()
    assert table.call is None


@pytest.mark.parametrize(
    ("sizes", "also_moved", "foul", "moves", "call"),
    [
        (0.2, [0], None, 1, None),
        (0.2, [], "covered", 0, None),
        (0.2, [], None, 1, None),
        (0.5, [0], None, 2, None),
        (0.5, [], "covered", 0, "covered"),
    ],
)
def test_a_piece_brushed_in_passing_is_no_move_and_no_foul(
    table, sizes, also_moved, foul, moves, call
):
    x, y = table.home(3)
    table.poses[3]["spot"] = [x + sizes * table.poses[3]["size"], y]
    for piece in also_moved:
        table.poses[piece]["spot"] = [0.5, 0.5]
    table.see(moved=[3, *also_moved], fouls=[{"kind": foul, "piece": 3}] if foul else [])
    assert (table.moves, table.call) == (moves, call)


def test_moves_from_rounds_that_went_unseen_are_not_charged_to_this_one(table):
    table.ok(4)
    table.move(0, 1, 2, foul="covered")
    assert (table.referee.round, table.call, table.moves) == (3, None, 0)
    table.move(3)
    assert table.moves == 1


def test_a_rounds_first_reading_counts_however_late_except_for_moves_made_before_it(table):
    table.ok(2)
    table.poses[4]["spot"] = [0.5, 0.5]
    table.poses[1] |= {"spot": [0.3, 0.5], "flipped": True}
    table.poses[0]["spot"] = [0.1, 0.5]
    table.see(moved=[0, 1, 4], moved_earlier=[4], fouls=[{"kind": "flipped", "piece": 1}])
    assert (table.referee.round, table.call, table.moves) == (2, "flipped", 1)


@pytest.mark.parametrize("foul", ["flipped", "covered"])
def test_an_overruled_foul_was_a_move(table, foul):
    table.move(0, 1)
    commit(table, foul)
    table.no()
    assert (table.call, table.moves) == ("extra-move", 3)


@pytest.mark.parametrize("answer", [ShapeTable.ok, ShapeTable.no, lambda table: None])
def test_a_piece_pushed_out_of_view_is_one_move_and_sliding_it_back_in_is_no_other(table, answer):
    table.take_away(3)
    assert (table.call, table.moves) == ("missing", 1)
    answer(table)
    table.move(3)
    assert (table.call, table.moves, table.referee.game.phase) == (None, 1, "moving")


def test_a_piece_that_comes_back_to_where_it_was_has_not_moved(table):
    table.take_away(3)
    table.put_back(3)
    assert (table.call, table.moves) == (None, 0)


def test_a_piece_that_comes_back_flipped_is_called(table):
    table.take_away(3)
    table.ok()
    table.move(3, flipped=True)
    assert (table.call, table.moves) == ("flipped", 1)


@pytest.mark.parametrize(("count", "call"), [(0, None), (2, "extra-move")])
def test_the_count_can_be_corrected_and_goes_on_from_there(table, count, call):
    table.move(0)
    table.do(MovesSet(count))
    table.move(1)
    assert (table.moves, table.call) == (count + 1, call)


@pytest.mark.parametrize("change", [LevelSet(Level.COUNTS), CallDropped("covered")])
def test_a_foul_that_is_no_longer_called_is_a_plain_move(table, change):
    table.do(change)
    commit(table, "covered")
    assert (table.call, table.moves) == (None, 1)


def test_keeping_only_the_score_needs_no_camera(table):
    table.move(0, 1, 2)
    table.do(LevelSet(Level.SCORE))
    assert (table.call, table.referee.watch, table.referee.check) == (None, None, None)


def test_lifting_the_upper_piece_to_mend_a_foul_is_no_move(table):
    table.move(3, foul="covered")
    x, y = table.home(4)
    table.move(4, spot=[x + 0.03, y])
    table.put_back(3)
    assert (table.call, table.moves) == (None, 0)


def test_breaking_up_an_upheld_letter_is_no_move(table):
    table.move(0, 1, letter=(1, 5))
    table.ok()
    table.move(5)
    assert (table.call, table.moves) == (None, 2)


def test_a_foul_does_not_wait_behind_a_piece_that_is_being_held(table):
    table.take_away(0)
    del table.poses[0]
    commit(table, "flipped")
    assert (table.call, table.referee.call.patience_s) == ("flipped", 0)


@pytest.mark.parametrize(("moved", "moves"), [([3], 1), ([], 0)], ids=["pushed", "camera bumped"])
def test_a_piece_at_the_edge_of_the_view_is_asked_for(table, moved, moves):
    del table.poses[3]
    table.see(moved=moved)
    assert (table.call, table.moves) == ("missing", moves)
