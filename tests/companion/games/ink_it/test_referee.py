import pytest

from companion.games.ink_it.events import DrawingDone
from tests.observations import ink_game, no, ok, sheet, sheets_seen, undo


def call(history):
    return history.referee.call and history.referee.call.kind


def test_a_sheet_over_the_limit_is_called_and_clears_when_taken_away():
    history = sheets_seen(ink_game(), sheet(5), sheet(6, x=0.6))
    assert (call(history), history.referee.call.subject) == ("over-limit", 1)
    assert call(sheets_seen(history, sheet(5))) is None


@pytest.mark.parametrize(("least", "expected"), [(5, None), (6, "over-limit")])
def test_an_unsure_count_is_called_only_if_its_lowest_reading_is_over(least, expected):
    assert call(sheets_seen(ink_game(), sheet(7, sure=False, least_count=least))) == expected


def test_one_too_many_that_may_be_a_drag_is_asked_about_first():
    history = sheets_seen(ink_game(), sheet(6, sure=False, least_count=5, maybe_dragged=1))
    assert [call(history), call(no(history)), call(no(no(history)))] == [
        "smear",
        "over-limit",
        None,
    ]
    assert call(ok(history)) is None
    assert call(sheets_seen(ink_game(), sheet(5, least_count=4, maybe_dragged=1))) is None


def test_drawing_cannot_end_under_a_call():
    history = sheets_seen(ink_game(), sheet(6)).after(DrawingDone(checked=True))
    assert history.referee.game.phase == "drawing"


def test_an_overruled_call_stays_quiet_until_new_ink():
    history = no(sheets_seen(ink_game(), sheet(6)))
    assert call(sheets_seen(history, sheet(6, x=0.5, ruling=0))) is None
    assert call(sheets_seen(history, sheet(7, ruling=0, new_ink=True))) == "over-limit"


def test_an_upheld_sheet_is_void_for_good_and_costs_nothing():
    history = ok(sheets_seen(ink_game(), sheet(6)))
    history = sheets_seen(history, sheet(7, ruling=0, new_ink=True), sheet(2, x=0.6))
    assert (call(history), list(history.referee.sheets.in_play), history.referee.lives) == (
        None,
        [1],
        4,
    )


def test_by_the_house_rule_one_foul_is_charged_once_and_the_sheet_stays():
    history = ok(sheets_seen(ink_game(foul_costs_life=True), sheet(1, fouls=["wrong-ink"])))
    history = sheets_seen(history, sheet(2, fouls=["wrong-ink"], ruling=0, new_ink=True))
    assert (call(history), list(history.referee.sheets.in_play), history.referee.lives) == (
        None,
        [0],
        3,
    )


def test_nothing_is_called_in_discovery_and_old_sheets_wait_for_new_ink():
    history = ok(sheets_seen(ink_game(), sheet(5)))
    history = sheets_seen(history, sheet(5, ruling=0), sheet(6, x=0.6))
    assert call(history) is None
    history = sheets_seen(ok(history, 2), sheet(5, ruling=0), sheet(6, x=0.6, ruling=1))
    assert (history.referee.game.limit, call(history), history.referee.sheets.in_play) == (
        4,
        None,
        {},
    )
    assert call(sheets_seen(history, sheet(6, ruling=0, new_ink=True))) == "over-limit"


def test_sheets_from_a_turn_that_the_camera_missed_are_not_called():
    history = ok(ink_game().after(DrawingDone(checked=False)), 2)
    assert call(sheets_seen(history, sheet(5))) is None
    assert call(sheets_seen(history, sheet(6))) == "over-limit"
    assert call(sheets_seen(history, sheet(5), is_upload=True)) == "over-limit"
    assert call(sheets_seen(sheets_seen(history), sheet(5))) == "over-limit"


def test_letters_are_asked_about_only_at_the_ok_and_one_no_settles_it():
    history = sheets_seen(ink_game(), sheet(2, letter=True))
    assert call(history) is None
    history = ok(history)
    assert (call(history), history.referee.game.phase) == ("letter", "drawing")
    history = no(history)
    half_made = sheets_seen(history, sheet(2, letter=True, ruling=0), sheet(2, x=0.6, letter=True))
    assert call(half_made) is None
    assert ok(history).referee.game.phase == "pairing"


def test_undo_brings_back_a_call_only_if_its_sheet_is_still_there():
    history = no(sheets_seen(ink_game(), sheet(6)))
    assert call(undo(history)) == "over-limit"
    assert call(undo(sheets_seen(history))) is None


def test_no_foul_is_called_on_a_sheet_that_may_be_from_a_turn_unseen():
    history = ok(sheets_seen(ink_game(), sheet(2)), 3)  # two sheets short, and no reading since
    late = [sheet(5, x=0.5), sheet(3, x=0.7, fouls=["wrong-ink"])]
    assert call(sheets_seen(history, *late)) is None


def test_going_back_to_add_an_error_does_not_retire_the_new_turns_sheets():
    history = sheets_seen(ok(ink_game(), 3), sheet(6))
    history = sheets_seen(no(undo(history), 2), sheet(6))
    assert call(history) is None
    assert call(ok(history)) == "over-limit"


def test_a_sheet_left_over_unseen_is_retired_and_stays_so_when_moved():
    history = sheets_seen(ink_game(), sheet(6, left_over=True))
    assert (call(history), history.referee.sheets.in_play) == (None, {})
    assert call(sheets_seen(history, sheet(6, x=0.6, ruling=0))) is None
