"""Which sheets are new. Each case is the tables seen in turn 2, after turn 1's `HOUSE`."""

import pytest

from companion.games.ink_it.events import DrawingDone, TurnSet
from tests.observations import ink_game, no, ok, sheet, sheets_seen, undo

HOUSE, TREE = sheet(5), sheet(3, x=0.6, picture=1)
BLANK = sheet(0)


def after(history, *tables):
    for table in tables:
        history = sheets_seen(history, *table)
    return history


def turn_2(*tables, first=(HOUSE,)):
    return after(ok(after(ink_game(), first), 3), *tables)


def ages(history):
    return [str(each.age) for each in history.referee.tracker.in_view]


def counts(history):
    return [each.seen.count for each in history.referee.in_play]


@pytest.mark.parametrize(
    ("tables", "expected"),
    [
        pytest.param([[HOUSE]], ["old"], id="left there"),
        pytest.param([[sheet(5, x=0.21)]], ["old"], id="bumped"),
        pytest.param([[sheet(5, x=0.7)]], ["probably-old"], id="moved aside"),
        pytest.param([[sheet(2, x=0.9, picture=7, whole=False)]], ["probably-old"], id="piled"),
        pytest.param([[], [sheet(5, x=0.9, sure=False)]], ["probably-old"], id="a pile found late"),
        pytest.param([[sheet(4, sure=False)]], ["probably-old"], id="misread"),
        pytest.param([[sheet(4)], [HOUSE]], ["probably-old"], id="a stamp hidden for a while"),
        pytest.param([[HOUSE, sheet(5, x=0.7)]], ["old", "new"], id="copied beside it"),
        pytest.param([[BLANK], [HOUSE]], ["new"], id="the same on a sheet seen blank"),
        pytest.param([[], [HOUSE]], ["probably-new"], id="the same after the table was cleared"),
        pytest.param([[], [sheet(4)]], ["new"], id="part of it after the table was cleared"),
        pytest.param([[sheet(5, picture=2)]], ["new"], id="swapped for another picture"),
        pytest.param([[sheet(6)]], ["probably-new"], id="stamped on again"),
        pytest.param([[sheet(6, sure=False)]], ["old"], id="something lies on it"),
        pytest.param([[sheet(4, x=0.7, picture=3, left_over=True)]], ["probably-old"], id="missed"),
    ],
)
def test_the_age_of_a_sheet(tables, expected):
    assert ages(turn_2(*tables)) == expected


def test_a_picture_stamped_again_is_called_and_no_says_that_it_was_the_old_sheet():
    history = turn_2([], [HOUSE])
    call = history.referee.call
    assert (call.kind, call.is_doubtful, counts(history)) == ("over-limit", True, [5])
    history = after(no(history), [HOUSE])
    assert (history.referee.call, counts(history)) == (None, [])


def test_an_old_sheet_that_was_hidden_for_a_while_is_still_old():
    assert ages(turn_2([TREE], [HOUSE, TREE], first=[HOUSE, TREE])) == ["old", "old"]
    discovery = after(ok(after(ink_game(), [HOUSE])), [], [HOUSE])
    assert ages(after(ok(discovery, 2), [HOUSE])) == ["old"]


def test_a_lookalike_among_old_sheets_is_asked_about_only_if_a_drawing_is_lacking():
    history = turn_2([TREE], [TREE, sheet(5, y=0.1)], first=[HOUSE, TREE])
    assert (history.referee.call, ok(history).referee.call.kind) == (None, "over-limit")
    fair = [sheet(2, x=0.2 * n, y=0.55, picture=4 + n) for n in range(3)]
    assert ok(after(history, [TREE, sheet(5, y=0.1), *fair])).referee.game.phase == "pairing"


def test_a_phone_photo_shows_this_turns_sheets_whatever_they_look_like():
    history = sheets_seen(ink_game(), HOUSE, TREE, is_upload=True)
    history = sheets_seen(ok(history, 13), HOUSE, TREE, is_upload=True)
    assert (counts(history), history.referee.call.is_doubtful) == ([5, 3], False)
    assert sheets_seen(no(history, 2), sheet(5, x=0.7), is_upload=True).referee.call is None


def test_neither_the_last_groups_sheets_nor_the_blank_pad_are_drawings():
    history = after(ink_game(), [sheet(6, left_over=True), sheet(0, x=0.6)])
    assert (history.referee.call, counts(history)) == (None, [])


@pytest.mark.parametrize(
    ("foul", "redone"),
    [(sheet(6), sheet(5)), (sheet(6), sheet(5, sure=False)), (sheet(3, wrong_inks=1), sheet(3))],
)
def test_an_upheld_sheet_stays_void_and_one_much_like_it_counts(foul, redone):
    history = after(ok(after(ink_game(), [foul])), [foul])
    assert (history.referee.call, counts(history), history.referee.lives) == (None, [], 4)
    assert counts(after(history, [redone])) == [redone.count]


def test_sheets_that_may_be_from_a_turn_that_the_camera_missed_are_not_called():
    history = ok(ink_game().after(DrawingDone(checked=False)), 2)
    assert ages(after(history, [HOUSE, sheet(6, x=0.6)])) == ["probably-old", "new"]
    assert ages(after(history, [], [HOUSE])) == ["new"]


def test_a_sheet_laid_in_discovery_is_not_called_in_the_next_turn():
    history = after(ok(ink_game()), [sheet(6)])
    assert after(ok(history, 2), [sheet(6)]).referee.call is None


def test_going_back_to_add_an_error_does_not_make_the_new_turns_sheets_old():
    history = after(no(undo(turn_2([sheet(6, picture=2)])), 2), [sheet(6, picture=2)])
    assert history.referee.call is None
    assert ok(history).referee.call.kind == "over-limit"


def test_going_to_another_turn_keeps_the_lives_and_accuses_no_sheet_in_view():
    history = after(after(ink_game(), [HOUSE]).after(TurnSet(4)), [HOUSE])
    referee = history.referee
    assert (referee.game.limit, referee.lives, referee.call) == (2, 4, None)
    assert counts(undo(history)) == [5]
