import msgspec
from hypothesis import given
from hypothesis import strategies as st

from companion.engine.events import StoredEvent, encode_event
from companion.engine.history import GameHistory
from companion.games.catalogue import GAMES
from tests.observations import ink_game, no, ok, sheet, sheets_seen, undo


def played(steps, **settings):
    history = ink_game(**settings)
    for step in steps:
        if history.referee and not history.result:
            history = step(history)
    return history


def see_six(history):
    return sheets_seen(
        history, sheet(6, x=0.1 * (len(history.events) % 7), picture=len(history.events))
    )


@given(st.lists(st.sampled_from([ok, ok, no]), max_size=40))
def test_undo_retraces_every_press_even_after_the_end(steps):
    history, states = ink_game(), []
    for step in steps:
        if not history.result and (later := step(history)) is not history:
            states.append(history.state)
            history = later
    for state in reversed(states):
        history = undo(history)
        assert history.state == state
    assert undo(history).is_undone


@given(st.lists(st.sampled_from([ok, ok, ok, no, undo, see_six]), max_size=60), st.booleans())
def test_the_events_alone_give_the_state_again(steps, foul_costs_life):
    history = played(steps, foul_costs_life=foul_costs_life)
    text = msgspec.json.encode([encode_event(event) for event in history.events])
    stored = msgspec.json.decode(text, type=list[StoredEvent])
    assert GameHistory(GAMES, history.id).after_stored(stored) == history


@given(st.lists(st.sampled_from([ok, no, see_six]), max_size=30), st.integers(0, 9))
def test_no_reading_ever_costs_a_life_or_ends_a_phase(steps, count):
    history = played(steps, foul_costs_life=True)
    later = sheets_seen(history, sheet(count, fouls=["wrong-ink"], letter=True))
    assert later.referee.game == history.referee.game


def test_a_press_that_changes_nothing_is_not_kept():
    history = ink_game()
    assert no(history) is history
