import pytest

from companion.engine.events import StoredEvent
from companion.engine.history import GameHistory
from companion.engine.refereeing import CallDropped, Level, LevelSet
from companion.engine.view import TableMap, ViewContext
from companion.engine.words import words_for
from companion.games.catalogue import GAMES
from companion.games.ink_it.events import DrawingDone
from tests.observations import checked_ok, ink_game, no, ok, sheet, sheets_seen, undo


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


def test_an_overruled_count_stays_quiet_until_new_ink():
    history = no(sheets_seen(ink_game(), sheet(6)))
    assert call(sheets_seen(history, sheet(6, x=0.5))) is None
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
        ((), "Lay the others under the camera"),
        ((sheet(3, x=0.8, sure=False, whole=False),), "Slide each sheet fully into view"),
        ((sheet(3, x=0.8, sure=False),), "Please count each ?"),
        ((sheet(3, x=0.8, left_over=True),), "1 sheet looks old"),
    ],
)
def test_ok_says_what_was_not_checked_and_costs_one_more_press(third, words):
    table = (sheet(1), sheet(2, x=0.5), *third)
    history = checked_ok(ink_game(), *table)
    view = history.game.view(history.referee, ViewContext(words_for("en")))
    assert (view.headline, view.lines[0]) == ("Checked 2 of 3", words)
    assert checked_ok(history, *table).referee.game.phase == "pairing"
    assert not no(history).referee.is_reviewing


def test_ok_says_what_this_turns_photo_lacked_but_asks_for_no_photo():
    history = ok(sheets_seen(ink_game(), sheet(1), sheet(2, x=0.5), is_upload=True))
    view = history.game.view(history.referee, ViewContext(words_for("en")))
    assert (view.headline, *view.lines) == ("Checked 2 of 3", "Send one photo of all the sheets")
    next_turn = ok(history, 3)
    assert (next_turn.referee.round, ok(next_turn).referee.game.phase) == (2, "pairing")


def test_more_sheets_than_players_are_all_counted_and_none_is_dropped_in_silence():
    nine = [sheet(1 + n % 5, x=0.1 * n, picture=n) for n in range(9)]
    context = ViewContext(words_for("en"))
    history = sheets_seen(ink_game(), *nine)
    lines = history.game.view(history.referee, context).lines
    assert lines == ("Sheets 9/3", "1 2 3 4 5 1 2 3", "4")
    history = checked_ok(history, *nine, sheet(6, y=0.55, picture=9, left_over=True))
    view = history.game.view(history.referee, context)
    assert (view.headline, *view.lines) == ("Checked 9 of 10", "1 sheet looks old")
    assert call(no(history)) == "over-limit"


def test_the_review_ends_by_itself_when_the_last_sheet_is_laid():
    two = (sheet(1), sheet(2, x=0.5))
    history = sheets_seen(checked_ok(ink_game(), *two), *two, sheet(3, x=0.8))
    assert (history.referee.is_reviewing, history.referee.game.phase) == (False, "drawing")


def test_sheets_that_looked_old_are_refereed_once_the_players_say_so():
    assert call(no(checked_ok(ink_game(), sheet(6, left_over=True)))) == "over-limit"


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


def test_version_1s_events_keep_their_meaning_however_the_sheets_are_judged_today():
    def stored_sheet(**fields):
        drawing = {"corners": sheet(0).corners, "marks": [["circle", 0.25, 0.35]] * 5, "ink": 0.1}
        usual = {"least_count": 5, "sure": True, "fouls": [], "letter": False, "left_over": False}
        return usual | {"drawing": drawing, "ruling": None, "new_ink": False} | fields

    def seen(turn, *sheets):
        return "seen", {"turn": turn, "handed_in": False, "height": 0.75, "sheets": sheets}

    setup = {"players": 4, "foul_costs_life": True, "old_drawings": []}
    done, rest = ("drawing-done", {"checked": True}), [("paired", {}), ("revealed", {})]
    events = [
        ("start", {"game": "ink-it", "setup": setup, "choices": {}}),
        *(seen(1, stored_sheet(letter=True)), done),  # this OK only raised the question
        *(("upheld", {"kind": "letter", "subject": 0}), done, *rest),
        *(seen(2), seen(2, stored_sheet(ruling=0)), done, *rest),  # today this would be called
    ]
    history = GameHistory(GAMES).after_stored([StoredEvent(*event) for event in events])
    game = history.referee.game
    assert (game.turn, game.phase, game.lives) == (3, "drawing", 3)
