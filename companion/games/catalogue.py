"""The games that Umpi referees."""

import uuid

from companion.eyes.preparation import PREPARATION, prepare
from companion.eyes.sight import Eye, Preferences, Sight
from companion.games.base import Progress
from companion.games.ink_it import INK_IT
from companion.games.shape_it import SHAPE_IT
from companion.home import Home
from companion.referee.match import Task
from companion.referee.play import Play
from vision.types import Picture

GAMES = {game.name: game for game in (INK_IT, SHAPE_IT)}


def new_play(play_id: str | None = None) -> Play:
    return Play(play_id or uuid.uuid4().hex, lambda name, setup: GAMES[name].begin(setup))


def progress_of(play: Play) -> Progress | None:
    """Of the game on the screen, if there is one."""
    return GAMES[play.state.game].progress(play.match) if play.match else None


class Eyes:
    """Hands each look to its game's eye. Only one is kept at a time, since they hold pictures."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._open: dict[str, Eye] = {}

    def look(self, picture: Picture, task: Task, preferences: Preferences) -> Sight:
        if task.eye == PREPARATION:
            return prepare(picture, task, preferences)
        if task.eye not in self._open:
            self._open = {task.eye: GAMES[task.eye].eye(self._home)}
        return self._open[task.eye].look(picture, task, preferences)
