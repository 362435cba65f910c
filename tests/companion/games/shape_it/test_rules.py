from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.games.shape_it.rules import PLAYERS, Mode, RoundPhase, ShapeIt

STEPS = [ShapeIt.end_moving, ShapeIt.spend_silence, ShapeIt.spend_extra_move]
STEPS += [partial(ShapeIt.guess, same_word=same) for same in (True, True, True, False)]


def rounds(game, *guesses):
    for same_word in guesses:
        game = game.end_moving().guess(bool(same_word))
    return game


def test_tokens_by_number_of_players():
    tokens = [(ShapeIt(n).silences, ShapeIt(n).extra_moves) for n in PLAYERS]
    assert tokens == [(0, 5), (1, 4), (2, 3), (3, 2), (4, 1), (5, 0)]


def test_the_decks_go_round_after_a_win_or_a_loss():
    decks = [rounds(ShapeIt(3), *[1, 0, 1, 0][:n]).deck for n in range(5)]
    assert decks == ["green", "pink", "orange", "green", "pink"]


@pytest.mark.parametrize(("mode", "lives"), list(zip(Mode, (3, 2, 1), strict=True)))
def test_the_last_life_ends_the_game(mode, lives):
    nearly = rounds(ShapeIt(3, mode), *[0] * (lives - 1))
    assert nearly.phase is RoundPhase.MOVING
    assert (rounds(nearly, 0).phase, rounds(nearly, 0).is_won) == (RoundPhase.OVER, False)


def test_five_cards_win_but_sudden_death_goes_on():
    assert rounds(ShapeIt(3), 1, 1, 0, 1, 1, 1).phase is RoundPhase.OVER
    streak = rounds(ShapeIt(3, Mode.SUDDEN_DEATH), *[1] * 7)
    assert (streak.phase, streak.cards) == (RoundPhase.MOVING, 7)


def test_an_extra_move_lasts_a_round_and_its_token_is_gone():
    game = ShapeIt(4).spend_extra_move().spend_extra_move()
    assert game.moves_allowed == 6
    assert (rounds(game, 1).moves_allowed, rounds(game, 1).extra_moves) == (4, 1)


@given(
    st.builds(ShapeIt, st.sampled_from(PLAYERS), st.sampled_from(Mode)),
    st.lists(st.sampled_from(STEPS), min_size=30, max_size=150),
)
def test_no_order_of_steps_breaks_the_rules(game, steps):
    for step in steps:
        before, game = game, step(game)
        assert 0 <= game.silences <= before.silences
        assert 0 <= game.extra_moves <= before.extra_moves
        assert game.cards + game.lives_lost == game.round - (game.phase is not RoundPhase.OVER)
        assert game.lives > 0 or game.phase is RoundPhase.OVER
        assert game.cards <= 5 or game.mode is Mode.SUDDEN_DEATH
        assert game == before or before.phase is not RoundPhase.OVER
