"""The games that Umpi referees."""

import uuid

from companion.app.preparation import PREPARATION, prepare
from companion.engine.game import Progress
from companion.engine.history import GameHistory
from companion.engine.observer import Observer, Reading, ReadOptions
from companion.engine.referee import Task
from companion.games.ink_it.game import INK_IT
from companion.games.shape_it.game import SHAPE_IT
from companion.storage.paths import Paths
from vision.types import Picture

GAMES = {game.name: game for game in (INK_IT, SHAPE_IT)}


def new_history(game_id: str | None = None) -> GameHistory:
    return GameHistory(game_id or uuid.uuid4().hex, lambda name, setup: GAMES[name].begin(setup))


def progress_of(history: GameHistory) -> Progress | None:
    """Of the game on the screen, if there is one."""
    return GAMES[history.state.game].progress(history.referee) if history.referee else None


class Observers:
    """Hands each look to its game's eye. Only one is kept at a time, since they hold pictures."""

    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._open: dict[str, Observer] = {}

    def look(self, picture: Picture, task: Task, options: ReadOptions) -> Reading:
        if task.observer == PREPARATION:
            return prepare(picture, task, options)
        if task.observer not in self._open:
            self._open = {task.observer: GAMES[task.observer].observer(self._paths)}
        return self._open[task.observer].look(picture, task, options)
