import pytest

from companion.engine.game import ViewContext
from companion.engine.refereeing import CallDropped, Level, LevelSet
from companion.engine.view import TableMap
from companion.engine.words import words_for
from companion.games.ink_it.events import TurnSet
from tests.observations import checked_ok, ink_game, no, ok, sheet, sheets_seen, undo

TWO_OTHERS = (sheet(1, x=0.4), sheet(2, x=0.6))


def view(history):
    return history.game.view(history.referee, ViewContext(words_for("en"), history.referee.call))


def call(history):
    return history.referee.call and history.referee.call.kind


def test_a_sheet_over_the_limit_is_called_and_clears_when_taken_away():
    history = sheets_seen(ink_game(), sheet(5), sheet(6, x=0.6))
    assert (call(history), history.referee.call.subject) == ("over-limit", 1)
    assert call(sheets_seen(history, sheet(5))) is None


@pytest.mark.parametrize(
    ("count", "least", "likely", "expected"),
    [
        (7, 6, 7, "over-limit"),
        (6, 5, 6, "maybe-over-limit"),
        pytest.param(5, 5, 6, "maybe-over-limit", id="ink is left unexplained"),
        (6, 4, 5, None),
        (5, 2, 5, None),
    ],
)
def test_umpi_speaks_only_if_a_sheet_is_likely_over_the_limit(count, least, likely, expected):
    table = (sheet(count, least_count=least, likely_count=likely), *TWO_OTHERS)
    history = checked_ok(ink_game(), *table)
    assert (call(history), history.referee.game.phase == "drawing") == (expected, bool(expected))


def test_a_question_is_answered_yes_or_no_and_no_settles_the_count():
    history = sheets_seen(ink_game(), sheet(6, least_count=5))
    asked = view(history)
    assert (asked.headline, *asked.hints.values()) == ("6 stamps?", "yes", "no")
    assert (len(asked.figure.outlines), asked.figure.is_numbered) == (6, True)
    assert call(sheets_seen(no(history), sheet(6))) is None
    assert ok(history).referee.void_spots == [sheet(6).centre]


def test_drawing_cannot_end_under_a_call():
    assert checked_ok(ink_game(), sheet(6), *TWO_OTHERS).referee.game.phase == "drawing"


def test_an_upheld_sheet_stays_void_until_a_new_one_is_stamped():
    history = ok(sheets_seen(ink_game(), sheet(6), *TWO_OTHERS))
    assert view(history).lines == ("Captain, give that player a new sheet and a new word.",)
    moved = sheet(5, x=0.05, number=sheet(6).number)  # and now it is read as 5
    lacking = view(checked_ok(history, moved, *TWO_OTHERS))
    assert (lacking.title, lacking.figure.marked) == ("Checked 2 of 3", (moved.corners,))
    assert lacking.lines == ("1 is lacking: redo it on a new sheet",)
    redone = sheets_seen(history, moved, sheet(5, picture=1), *TWO_OTHERS)
    assert view(redone).lines[1:] == ("Sheets 3/3", "Stamps 5 1 2")


def test_an_overruled_count_stays_quiet_until_new_ink():
    history = no(sheets_seen(ink_game(), sheet(6)))
    assert call(sheets_seen(history, sheet(6, x=0.5, number=sheet(6).number))) is None
    assert call(sheets_seen(history, sheet(7))) == "over-limit"


def test_an_overruled_ink_stays_overruled_under_fair_stamps_but_excuses_no_other():
    history = no(sheets_seen(ink_game(), sheet(2, wrong_inks=1)))
    history = sheets_seen(history, sheet(3, wrong_inks=1))
    assert call(history) is None
    assert call(sheets_seen(history, sheet(4, wrong_inks=2))) == "wrong-ink"


def test_by_the_house_rule_one_foul_is_charged_once_and_the_sheet_stays():
    history = ok(sheets_seen(ink_game(foul_costs_life=True), sheet(1, wrong_inks=1)))
    history = sheets_seen(history, sheet(2, wrong_inks=2))
    assert (call(history), len(history.referee.in_play), history.referee.lives) == (None, 1, 3)


def test_letters_are_asked_about_only_at_the_ok_and_one_no_settles_it():
    table = (sheet(2, letter=True), sheet(1, x=0.4), sheet(1, x=0.6))
    history = sheets_seen(ink_game(), *table)
    assert call(history) is None
    history = checked_ok(history, *table)
    assert (call(history), history.referee.game.phase) == ("letter", "drawing")
    history = no(history)
    assert call(sheets_seen(history, *table, sheet(2, x=0.8, letter=True))) is None
    assert checked_ok(history, *table).referee.game.phase == "pairing"


def test_undo_brings_back_a_call_only_if_its_sheet_is_still_there():
    history = no(sheets_seen(ink_game(), sheet(6)))
    assert call(undo(history)) == "over-limit"
    assert call(undo(sheets_seen(history))) is None


@pytest.mark.parametrize(
    ("third", "words"),
    [
        ((), "Lay the rest in view. Blank is fine too"),
        ((sheet(0, x=0.8),), "Left blank? That is allowed"),
        ((sheet(3, x=0.8, showing="cut"),), "Slide this one fully into view"),
        ((sheet(3, x=0.8, showing="cut", may_be_old=True),), "Slide this one fully into view"),
        ((sheet(0, x=0.8, showing="covered"),), "Something lies on this sheet: take it off"),
    ],
)
def test_ok_says_which_sheet_was_not_checked_and_costs_one_more_press(third, words):
    table = (*TWO_OTHERS, *third)
    history = checked_ok(ink_game(), *table)
    assert (view(history).title, *view(history).lines) == ("Checked 2 of 3", words)
    assert view(history).figure.marked == tuple(each.corners for each in third)
    assert checked_ok(history, *table).referee.game.phase == "pairing"
    assert not no(history).referee.is_reviewing


def test_ok_says_what_this_turns_photo_lacked_but_asks_for_no_photo():
    history = ok(sheets_seen(ink_game(), *TWO_OTHERS, is_upload=True))
    said = (view(history).title, *view(history).lines)
    assert said == ("Checked 2 of 3", "Send one photo of all the sheets")
    next_turn = ok(history, 3)
    assert (next_turn.referee.round, ok(next_turn).referee.game.phase) == (2, "pairing")


def test_more_sheets_than_players_are_all_counted_and_none_is_dropped_in_silence():
    nine = [sheet(1 + n % 5, x=0.1 * n, picture=n) for n in range(9)]
    history = sheets_seen(ink_game(), *nine)
    assert view(history).lines == ("Stamps on 9/3:", "1 2 3 4 5 1 2 3", "4")
    history = checked_ok(history, *nine, sheet(6, y=0.55, may_be_old=True))
    assert call(history) == "maybe-over-limit"


def test_the_review_ends_by_itself_when_the_last_sheet_is_laid():
    two = (sheet(1), sheet(2, x=0.5))
    history = sheets_seen(checked_ok(ink_game(), *two), *two, sheet(3, x=0.8))
    assert (history.referee.is_reviewing, history.referee.game.phase) == (False, "drawing")


def test_a_doubtful_sheet_is_asked_about_once_and_only_if_a_drawing_is_lacking():
    doubtful = sheet(2, wrong_inks=1, may_be_old=True)
    assert call(sheets_seen(ink_game(), doubtful)) is None
    complete = checked_ok(ink_game(), doubtful, *TWO_OTHERS, sheet(3, x=0.8))
    assert complete.referee.game.phase == "pairing"
    asked = checked_ok(ink_game(), doubtful, *TWO_OTHERS)
    assert (view(asked).headline, len(view(asked).figure.outlines)) == ("A new sheet?", 2)
    assert call(ok(asked)) == "wrong-ink"
    assert view(checked_ok(no(asked, 2), doubtful, *TWO_OTHERS)).title == "Checked 2 of 3"


@pytest.mark.parametrize(("surely_new", "doubtful", "is_asked"), [(2, 1, 0), (1, 1, 1), (0, 3, 1)])
def test_fair_sheets_that_just_make_up_the_number_need_no_question(surely_new, doubtful, is_asked):
    unsure = [sheet(2, x=0.2 * n, y=0.6, may_be_old=True) for n in range(doubtful)]
    referee = checked_ok(ink_game(), *TWO_OTHERS[:surely_new], *unsure).referee
    assert referee.game.phase == ("drawing" if is_asked else "pairing")
    assert len(referee.in_play) == (surely_new if is_asked else 3)


def test_a_doubtful_sheet_does_not_stand_in_for_a_void_one_unasked():
    upheld = ok(sheets_seen(ink_game(), sheet(6), *TWO_OTHERS))
    asked = checked_ok(upheld, sheet(5, y=0.6, may_be_old=True), *TWO_OTHERS)
    assert view(asked).headline == "A new sheet?"


def test_a_count_in_doubt_waits_for_the_ok_while_something_lies_on_the_sheet():
    touched = sheet(6, least_count=5, showing="covered")
    assert call(sheets_seen(ink_game(), touched)) is None
    assert call(checked_ok(ink_game(), touched)) == "maybe-over-limit"


def test_a_doubtful_sheet_is_never_accused():
    asked = checked_ok(ink_game(), sheet(6, may_be_old=True), *TWO_OTHERS)
    assert (view(asked).title, view(asked).headline) == ("A new sheet, with", "6 stamps?")
    assert (call(no(asked)), len(no(asked).referee.in_play)) == (None, 2)


def test_a_sheet_laid_in_discovery_is_doubtful_in_the_next_turn():
    history = sheets_seen(ok(sheets_seen(ok(ink_game()), sheet(6)), 2), sheet(6))
    assert (call(history), call(checked_ok(history, sheet(6)))) == (None, "maybe-over-limit")


def test_going_back_to_add_an_error_does_not_make_the_new_turns_sheets_old():
    history = no(undo(sheets_seen(ok(ink_game(), 3), sheet(6))), 2)
    assert (call(sheets_seen(history, sheet(6))), call(ok(history))) == (None, "over-limit")


def test_going_to_another_turn_keeps_the_lives_and_accuses_no_sheet_in_view():
    history = sheets_seen(sheets_seen(ink_game(), sheet(5)).after(TurnSet(4)), sheet(5))
    referee = history.referee
    assert (referee.game.limit, referee.lives, referee.call) == (2, 4, None)
    assert undo(history).referee.in_play == [sheet(5)]


@pytest.mark.parametrize(
    ("change", "calls"),
    [
        (LevelSet(Level.EVERYTHING), ["over-limit", "wrong-ink"]),
        (LevelSet(Level.COUNTS), ["over-limit", None]),
        (LevelSet(Level.SCORE), [None, None]),
        (CallDropped("over-limit"), [None, "wrong-ink"]),
    ],
)
def test_the_players_choose_what_is_called(change, calls):
    sheets = (sheet(6), sheet(2, wrong_inks=1))
    assert [call(sheets_seen(ink_game(), each).after(change)) for each in sheets] == calls


def test_a_call_shows_the_impressions_numbered_but_never_a_letter():
    def figure(called):
        history = sheets_seen(ink_game(), called)
        context = ViewContext(words_for("en"), history.referee.call)
        return history.game.view(history.referee, context).figure

    assert (len(figure(sheet(6)).outlines), figure(sheet(6)).is_numbered) == (6, True)
    assert figure(sheet(3, wrong_inks=1)).filled == (0,)
    assert isinstance(figure(sheet(6, letter=True)), TableMap)
