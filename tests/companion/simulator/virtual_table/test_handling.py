"""Old sheets, lifted sheets, void sheets and the table's own undo."""

import math
from dataclasses import replace
from itertools import combinations

import pytest

from companion.simulator.scenes.geometry import Pose, hulls_meet
from companion.simulator.virtual_table import box
from companion.simulator.virtual_table.contents import EditError, Switch
from companion.simulator.virtual_table.handling import MAX_OLD_SHEETS, find
from companion.ui.controls.next_game import NextGame
from firmware.buttons import Button

OK, NO, UNDO, MENU = Button


def in_view(table):
    return table.contents.scene().sheets


def looks(sheets):
    """All that the camera can see of them: the impressions include their seeds."""
    return [(sheet.pose, sheet.impressions) for sheet in sheets]


def lie_apart(sheets):
    return not any(hulls_meet(a.corners, b.corners) for a, b in combinations(sheets, 2))


def play_turns(table, count, turns):
    for turn in range(1, turns + 1):
        table.deal_sheets(count, 0, 6 - turn, turn)
        table.let_others_stamp(6 - turn)


def press(game, *buttons):
    for button in buttons:
        game.press(button)
        game.wait(4)


@pytest.mark.parametrize("count", [3, 4])
def test_old_sheets_that_are_left_stay_as_they_lie(table, count):
    table.switch(Switch.LEAVE_SHEETS, True)
    play_turns(table, count, 1)
    first = looks(in_view(table))
    table.deal_sheets(count, 0, 4, turn=2)
    assert looks(sheet for sheet in in_view(table) if sheet.is_old) == first
    assert [sheet.impressions for sheet in table.contents.sheets] == [()] * count


@pytest.mark.parametrize("turns", range(2, 6))
@pytest.mark.parametrize("count", range(3, 8))
def test_old_sheets_make_room_and_none_is_lost(table, count, turns):
    table.switch(Switch.LEAVE_SHEETS, True)
    play_turns(table, count, turns)
    sheets = in_view(table)
    assert len(sheets) == min(12, count * turns)
    assert all(sheet in sheets for sheet in table.contents.sheets)
    assert lie_apart(sheets)
    assert all(box.CAMERA.sees(sheet.corners, margin_px=30) for sheet in sheets)
    assert len(table.contents.all_sheets) == count * turns


def test_lifted_sheets_come_back_the_very_same_even_as_a_pile(table):
    play_turns(table, 3, 1)
    table.move_sheet(0, Pose(10, 10, 30))
    before = in_view(table)
    assert (before[-1].id, before[-1].pose) == (0, Pose(10, 10, 30))
    table.move_sheet(0, Pose(0, -210))  # beyond the camera's view
    table.lift_sheets([1, 2])
    assert in_view(table) == []
    table.put_back_sheets([0, 1, 2])
    assert in_view(table) == before


def test_a_cleared_sheet_is_put_back_beside_the_new_one_if_there_is_room(table):
    play_turns(table, 7, 2)
    with pytest.raises(EditError, match="no room"):
        table.put_back_sheets([0])
    table.lift_sheets([table.contents.sheets[3].id])
    table.put_back_sheets([0])
    assert len(in_view(table)) == 7
    assert lie_apart(in_view(table))


def test_a_careful_copy_has_the_drawing_but_not_the_grain(table):
    play_turns(table, 3, 1)
    model = table.contents.sheets[0]
    table.renew_sheet(0)
    table.copy_sheet(model.id, seat=0)
    copy = table.contents.sheets[0]
    assert copy.id != model.id
    assert find(table.contents.all_sheets, model.id).impressions == model.impressions != ()
    for made, original in zip(copy.impressions, model.impressions, strict=True):
        assert made.seed != original.seed
        assert 0 < math.dist(made.pose.point, original.pose.point) < 1
        assert replace(made, seed=original.seed, pose=original.pose) == original


def test_undo_takes_back_each_thing_done_to_the_sheets_in_turn(table):
    table.deal_sheets(3, 0, 5)
    moments = []
    for edit in (
        lambda: table.stamp(0, "circle", Pose()),
        lambda: table.let_others_stamp(5, own=0),
        lambda: table.renew_sheet(0),
        lambda: table.copy_sheet(0, seat=0),
        lambda: table.move_sheet(1, Pose(0, 130)),
        lambda: table.lift_sheets([1, 2]),
        lambda: table.put_back_sheets([0]),
    ):
        moments.append(table.contents)
        edit()
    for moment in reversed(moments):
        assert table.contents != moment
        table.undo()
        assert table.contents == moment
    with pytest.raises(EditError, match="nothing to take back"):
        table.undo()


def test_only_so_many_old_sheets_are_kept_and_those_on_the_table_last(table):
    table.deal_sheets(3, 0, 5)
    for turn in range(MAX_OLD_SHEETS + 2):
        table.stamp(0, "circle", Pose())
        table.renew_sheet(0)
        if turn == 0:
            table.put_back_sheets([0])
    old = [sheet.id for sheet in table.contents.all_sheets if sheet.is_old]
    assert (len(old), old[:2]) == (MAX_OLD_SHEETS, [0, 5])


def test_a_word_stays_by_its_sheet_until_it_is_taken_away(table):
    play_turns(table, 3, 1)
    word = table.contents.cards[0]
    table.pair(0, word)
    with pytest.raises(EditError, match="by another sheet"):
        table.pair(1, word)
    assert table.contents.guesses == ((0, word),)
    table.pair(0, None)
    table.pair(1, word)
    table.put(void=frozenset({1}))  # which frees its card
    table.pair(2, word)
    assert table.contents.guesses == ((2, word),)


def test_the_others_leave_your_sheet_alone_and_redo_their_own_void_one(table):
    table.deal_sheets(3, 0, 5)
    table.let_others_stamp(5, own=1)
    assert [bool(sheet.impressions) for sheet in table.contents.sheets] == [True, False, True]
    table.put(void=frozenset({2}))
    table.let_others_stamp(5, own=1)
    assert [(s.id, s.by_others, bool(s.impressions)) for s in table.contents.sheets] == [
        (0, True, True),
        (1, False, False),
        (3, True, True),
    ]


def test_an_upheld_sheet_is_void_wherever_it_goes_until_the_press_is_undone(game, table):
    game.press(OK)
    table.stamp(1, "circle", Pose(), ink="blue")
    game.wait(4)
    for button, void in ((OK, {1}), (UNDO, set()), (OK, {1})):
        game.wait(1.2)
        game.press(button)
        assert table.contents.void == void
    for edit in (
        lambda: table.lift_sheets([1]),
        lambda: table.put_back_sheets([1]),
        lambda: table.move_sheet(1, Pose(0, 130)),
        lambda: table.renew_sheet(1),
    ):
        edit()
        game.wait(3)
        assert table.contents.void == {1}
    assert table.contents.sheets[1].id != 1


def test_a_turn_can_end_with_a_void_sheet_that_then_stays_for_the_next(game, table):
    game.press(OK)
    table.switch(Switch.LEAVE_SHEETS, True)
    table.stamp(0, "circle", Pose(), ink="blue")
    table.let_others_stamp(5)
    game.wait(4)
    first = looks(in_view(table))
    for _ in range(5):  # the call, the drawing, any review, the pairing and the reveal
        if game.shown.history.referee.game.turn == 1:
            press(game, OK)
    assert looks(sheet for sheet in in_view(table) if sheet.is_old) == first
    assert table.contents.void == {0}


def test_going_back_to_leave_the_old_sheets_loses_neither_turns_drawings(game, table):
    game.press(OK)
    table.let_others_stamp(5)
    first = looks(in_view(table))
    press(game, OK, OK, OK)
    table.stamp(0, "circle", Pose())
    second = [sheet.impressions for sheet in table.contents.sheets]
    press(game, UNDO)
    table.switch(Switch.LEAVE_SHEETS, True)
    press(game, OK)
    assert looks(sheet for sheet in in_view(table) if sheet.is_old) == first
    assert [sheet.impressions for sheet in table.contents.sheets] == second
    assert lie_apart(in_view(table))


def test_a_new_game_has_no_old_sheets(game, table):
    game.press(OK)
    table.switch(Switch.LEAVE_SHEETS, True)
    table.let_others_stamp(5)
    press(game, OK, OK, OK)
    NextGame(game.loop.app).start()
    game.wait(1)
    assert [sheet.impressions for sheet in table.contents.all_sheets] == [()] * 3
