import pytest

from companion.referee.match import Event
from tests.facts import ink_play, no, ok, sheet, sheets_seen, undo


def call(play):
    return play.match.call and play.match.call.kind


def test_a_sheet_over_the_limit_is_called_and_clears_when_taken_away():
    play = sheets_seen(ink_play(), sheet(5), sheet(6, x=0.6))
    assert (call(play), play.match.call.subject) == ("over-limit", 1)
    assert call(sheets_seen(play, sheet(5))) is None


@pytest.mark.parametrize(("least", "expected"), [(5, None), (6, "over-limit")])
def test_an_unsure_count_is_called_only_if_its_lowest_reading_is_over(least, expected):
    assert call(sheets_seen(ink_play(), sheet(7, sure=False, least_count=least))) == expected


def test_one_too_many_that_may_be_a_drag_is_asked_about_first():
    play = sheets_seen(ink_play(), sheet(6, sure=False, least_count=5, maybe_dragged=1))
    assert [call(play), call(no(play)), call(no(no(play)))] == ["smear", "over-limit", None]
    assert call(ok(play)) is None
    assert call(sheets_seen(ink_play(), sheet(5, least_count=4, maybe_dragged=1))) is None


def test_drawing_cannot_end_under_a_call():
    play = sheets_seen(ink_play(), sheet(6)).after(Event("drawing-done", {"checked": True}))
    assert play.match.game.phase == "drawing"


def test_an_overruled_call_stays_quiet_until_new_ink():
    play = no(sheets_seen(ink_play(), sheet(6)))
    assert call(sheets_seen(play, sheet(6, x=0.5, ruling=0))) is None
    assert call(sheets_seen(play, sheet(7, ruling=0, new_ink=True))) == "over-limit"


def test_an_upheld_sheet_is_void_for_good_and_costs_nothing():
    play = ok(sheets_seen(ink_play(), sheet(6)))
    play = sheets_seen(play, sheet(7, ruling=0, new_ink=True), sheet(2, x=0.6))
    assert (call(play), list(play.match.sheets.in_play), play.match.lives) == (None, [1], 4)


def test_by_the_house_rule_one_foul_is_charged_once_and_the_sheet_stays():
    play = ok(sheets_seen(ink_play(foul_costs_life=True), sheet(1, fouls=["wrong-ink"])))
    play = sheets_seen(play, sheet(2, fouls=["wrong-ink"], ruling=0, new_ink=True))
    assert (call(play), list(play.match.sheets.in_play), play.match.lives) == (None, [0], 3)


def test_nothing_is_called_in_discovery_and_old_sheets_wait_for_new_ink():
    play = ok(sheets_seen(ink_play(), sheet(5)))
    play = sheets_seen(play, sheet(5, ruling=0), sheet(6, x=0.6))
    assert call(play) is None
    play = sheets_seen(ok(play, 2), sheet(5, ruling=0), sheet(6, x=0.6, ruling=1))
    assert (play.match.game.limit, call(play), play.match.sheets.in_play) == (4, None, {})
    assert call(sheets_seen(play, sheet(6, ruling=0, new_ink=True))) == "over-limit"


def test_sheets_from_a_turn_that_the_camera_missed_are_not_called():
    play = ok(ink_play().after(Event("drawing-done", {"checked": False})), 2)
    assert call(sheets_seen(play, sheet(5))) is None
    assert call(sheets_seen(play, sheet(6))) == "over-limit"
    assert call(sheets_seen(play, sheet(5), handed_in=True)) == "over-limit"
    assert call(sheets_seen(sheets_seen(play), sheet(5))) == "over-limit"


def test_letters_are_asked_about_only_at_the_ok_and_one_no_settles_it():
    play = sheets_seen(ink_play(), sheet(2, letter=True))
    assert call(play) is None
    play = ok(play)
    assert (call(play), play.match.game.phase) == ("letter", "drawing")
    play = no(play)
    half_made = sheets_seen(play, sheet(2, letter=True, ruling=0), sheet(2, x=0.6, letter=True))
    assert call(half_made) is None
    assert ok(play).match.game.phase == "pairing"


def test_undo_brings_back_a_call_only_if_its_sheet_is_still_there():
    play = no(sheets_seen(ink_play(), sheet(6)))
    assert call(undo(play)) == "over-limit"
    assert call(undo(sheets_seen(play))) is None


def test_no_foul_is_called_on_a_sheet_that_may_be_from_a_turn_unseen():
    play = ok(sheets_seen(ink_play(), sheet(2)), 3)  # two sheets short, and no reading since
    late = [sheet(5, x=0.5), sheet(3, x=0.7, fouls=["wrong-ink"])]
    assert call(sheets_seen(play, *late)) is None


def test_going_back_to_add_an_error_does_not_retire_the_new_turns_sheets():
    play = sheets_seen(ok(ink_play(), 3), sheet(6))
    play = sheets_seen(no(undo(play), 2), sheet(6))
    assert call(play) is None
    assert call(ok(play)) == "over-limit"


def test_a_sheet_left_over_unseen_is_retired_and_stays_so_when_moved():
    play = sheets_seen(ink_play(), sheet(6, left_over=True))
    assert (call(play), play.match.sheets.in_play) == (None, {})
    assert call(sheets_seen(play, sheet(6, x=0.6, ruling=0))) is None
