"""The games that Umpi referees."""

import uuid

from companion.eyes.preparation import PREPARATION, PreparationEye
from companion.eyes.sight import Eye
from companion.games.ink_it import INK_IT
from companion.games.shape_it import SHAPE_IT
from companion.home import Home
from companion.referee.play import Play

GAMES = {game.name: game for game in (INK_IT, SHAPE_IT)}


def new_play(play_id: str | None = None) -> Play:
    return Play(play_id or uuid.uuid4().hex, lambda name, setup: GAMES[name].begin(setup))


def open_eyes(home: Home) -> dict[str, Eye]:
    return {PREPARATION: PreparationEye()} | {name: game.eye(home) for name, game in GAMES.items()}
