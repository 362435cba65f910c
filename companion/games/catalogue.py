"""The games that Umpi referees, in the order of the start screen's menu."""

from companion.engine.game import AnyGame
from companion.games.ink_it.game import INK_IT
from companion.games.shape_it.game import SHAPE_IT

_GAMES: tuple[AnyGame, ...] = (INK_IT, SHAPE_IT)
GAMES = {game.name: game for game in _GAMES}
