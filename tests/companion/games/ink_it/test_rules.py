import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.games.ink_it.rules import DECOYS, PLAYERS, InkIt, TurnPhase, suggested_decoys

STEPS = [InkIt.end_drawing, InkIt.end_pairing, InkIt.add_error, InkIt.end_reveal, InkIt.uphold_foul]
games = st.builds(
    InkIt, st.sampled_from(PLAYERS), st.sampled_from(DECOYS), st.booleans(), st.booleans()
)


def turn(game, errors=0):
    game = game.end_drawing().end_pairing()
    for _ in range(errors):
        game = game.add_error()
    return game.end_reveal()


@pytest.mark.parametrize(
    ("players", "captains", "sheets"),
    [
        *[(2, 1, 3), (3, 1, 4), (4, 1, 3), (5, 1, 4), (6, 1, 5), (7, 1, 6)],
        *[(8, 2, 6), (9, 2, 7), (10, 3, 7), (11, 4, 7), (16, 9, 7)],
    ],
)
def test_the_table_by_number_of_players(players, captains, sheets):
    game = InkIt(players)
    assert (len(game.captains), game.sheets_expected, game.lives) == (captains, sheets, players)


@pytest.mark.parametrize("players", [1, 17])
def test_other_numbers_of_players_are_refused(players):
    with pytest.raises(ValueError, match=str(players)):
        InkIt(players)


def test_the_limit_falls_and_the_captains_move_on():
    game, turns = InkIt(8), []
    while not game.is_over:
        turns.append((game.limit, game.captains))
        game = turn(game)
    assert turns == [(5, (0, 1)), (4, (2, 3)), (3, (4, 5)), (2, (6, 7)), (1, (0, 1))]
    assert game.phase is TurnPhase.WON


def test_the_game_is_lost_when_errors_reach_the_players():
    assert turn(InkIt(2), errors=2).phase is TurnPhase.LOST
    assert turn(InkIt(2, extra_life=True), errors=2).lives == 1


def test_defeat_comes_before_victory():
    assert turn(InkIt(2, turn=5), errors=2).phase is TurnPhase.LOST


def test_a_lone_error_is_questioned_once_and_only_without_decoys():
    asked = turn(InkIt(4), errors=1)
    assert asked.phase is TurnPhase.LONE_ERROR
    assert (asked.end_reveal().turn, asked.end_reveal().lives) == (2, 3)
    assert asked.add_error().end_reveal().lives == 2
    assert turn(InkIt(4, decoys=1), errors=1).turn == 2


def test_a_foul_costs_a_life_only_by_the_house_rule():
    assert InkIt(4).uphold_foul().lives == 4
    assert InkIt(4, foul_costs_life=True).uphold_foul().lives == 3


@pytest.mark.parametrize(
    ("players", "first", "decoys"), [(4, True, 0), (4, False, 2), (3, True, 2), (2, True, 2)]
)
def test_suggested_decoys(players, first, decoys):
    assert suggested_decoys(players, first) == decoys


@given(games, st.lists(st.sampled_from(STEPS), min_size=30, max_size=150))
def test_no_order_of_steps_breaks_the_rules(game, steps):
    for step in steps:
        before, game = game, step(game)
        assert before.lives - game.lives in (0, 1)
        assert game.turn - before.turn in (0, 1)
        assert 1 <= game.limit <= 5
        assert game.turn_errors <= game.sheets_expected <= 7
        assert (game.lives == 0) == (game.phase is TurnPhase.LOST)
        assert len(set(game.captains)) == game.captain_count < game.players
        assert game == before or not before.is_over
