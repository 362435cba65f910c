import pytest

from companion.engine.events import StoredEvent, encode_event
from companion.engine.history import GameHistory
from companion.games.catalogue import GAMES
from tests.observations import no, ok, sheet

SETUP = {"players": 4, "foul_costs_life": True, "old_drawings": []}
START = ("start", {"game": "ink-it", "setup": SETUP, "choices": {}})
DONE, DISCOVERY = ("drawing-done", {"checked": True}), [("paired", {}), ("revealed", {})]
VERSION_1 = {"ruling": None, "new_ink": False}


def stored_sheet(count=5, **fields):
    drawing = {"corners": sheet(0).corners, "marks": [["circle", 0.25, 0.35]] * count, "ink": 0.1}
    usual = {"least_count": count, "sure": True, "fouls": [], "letter": False, "left_over": False}
    return usual | {"drawing": drawing} | fields


def seen(turn, *sheets):
    return "seen", {"turn": turn, "handed_in": False, "height": 0.75, "sheets": sheets}


def opened(*events):
    return GameHistory(GAMES).after_stored([StoredEvent(*event) for event in (START, *events)])


def test_version_1s_events_keep_their_meaning_however_the_sheets_are_judged_today():
    game = opened(
        *(seen(1, stored_sheet(letter=True, **VERSION_1)), DONE),  # this OK only raised a question
        *(("upheld", {"kind": "letter", "subject": 0}), DONE, *DISCOVERY),
        *(seen(2), seen(2, stored_sheet(6, **VERSION_1)), DONE, *DISCOVERY),
    ).referee.game
    assert (game.turn, game.phase, game.lives) == (3, "drawing", 3)


@pytest.mark.parametrize(("version", "phase"), [(VERSION_1, "drawing"), ({}, "pairing")])
def test_a_game_that_stopped_at_an_ok_keeps_its_phase(version, phase):
    assert opened(seen(1, stored_sheet(letter=True, **version)), DONE).referee.game.phase == phase


def test_a_resumed_game_keeps_its_open_call_and_accuses_no_old_sheet():
    events = (seen(1, stored_sheet()), DONE, *DISCOVERY, seen(2, stored_sheet()))
    assert opened(*events).referee.call is None
    call = opened(*events, seen(2, stored_sheet(), stored_sheet(6))).referee.call
    assert (call.kind, call.subject) == ("over-limit", 1)


def test_old_events_followed_by_todays_open_as_they_were_played():
    old = (seen(1, stored_sheet(letter=True, **VERSION_1)), DONE)
    played = ok(no(opened(*old)), 2)
    added = [encode_event(event) for event in played.events[1 + len(old) :]]
    assert opened(*old, *((event.kind, event.data) for event in added)).state == played.state
