"""Tries out a stored game that no checksum vouches for, before its screens are needed."""

from companion.engine.game import SetupContext, ViewContext
from companion.engine.history import GameHistory
from companion.engine.words import words_for


def check_playable(history: GameHistory) -> None:
    """Raises ValueError unless its last screen, and the start screen after it, can be shown."""
    say, state = words_for("en"), history.state
    try:
        if state.referee:
            history.game.progress(state.referee)
            history.game.view(state.referee, ViewContext(say, state.referee.call))
        game = history.games[str(state.choices.get("game", next(iter(history.games))))]
        house_rules = dict.fromkeys(game.house_rules, False)
        setup = game.setup(SetupContext(house_rules | state.choices, False, False))
        game.summary(setup, say)
        game.begin(setup)
    except (ArithmeticError, AssertionError, LookupError, TypeError) as error:
        raise ValueError(repr(error)) from None
