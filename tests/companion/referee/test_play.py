import json

from hypothesis import given
from hypothesis import strategies as st

from companion.games.catalogue import new_play
from companion.referee.match import Event
from tests.facts import ink_play, no, ok, sheet, sheets_seen, undo


def played(steps, **settings):
    play = ink_play(**settings)
    for step in steps:
        if play.match and not play.result:
            play = step(play)
    return play


def see_six(play):
    return sheets_seen(play, sheet(6, x=0.1 * len(play.match.sheets.rulings)))


@given(st.lists(st.sampled_from([ok, ok, no]), max_size=40))
def test_undo_retraces_every_press_even_after_the_end(steps):
    play, states = ink_play(), []
    for step in steps:
        if not play.result and (later := step(play)) is not play:
            states.append(play.state)
            play = later
    for state in reversed(states):
        play = undo(play)
        assert play.state == state
    assert undo(play).is_undone


@given(st.lists(st.sampled_from([ok, ok, ok, no, undo, see_six]), max_size=60), st.booleans())
def test_the_events_alone_give_the_state_again(steps, foul_costs_life):
    play = played(steps, foul_costs_life=foul_costs_life)
    stored = [Event(event.kind, json.loads(json.dumps(event.data))) for event in play.events]
    assert new_play(play.id).after_all(stored) == play


@given(st.lists(st.sampled_from([ok, no, see_six]), max_size=30), st.integers(0, 9))
def test_no_reading_ever_costs_a_life_or_ends_a_phase(steps, count):
    play = played(steps, foul_costs_life=True)
    later = sheets_seen(play, sheet(count, fouls=["wrong-ink"], letter=True))
    assert later.match.game == play.match.game


def test_a_press_that_changes_nothing_is_not_kept():
    play = ink_play()
    assert no(play) is play
