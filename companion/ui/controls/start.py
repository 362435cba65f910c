"""Before a game: resuming the last one, or choosing the next."""

from functools import partial

from companion.app.state import AppState
from companion.engine.game import Game, Option, SetupContext
from companion.engine.history import CHOSE, CLOSED, START
from companion.engine.referee import Event, Facts
from companion.engine.view import View
from companion.games.catalogue import GAMES
from companion.ui.controls.controller import Controller, Item
from companion.ui.controls.menu import Menu
from companion.ui.controls.options import options_item
from companion.ui.screens import common
from companion.ui.screens.troubles import NOT_SAVED, explain
from firmware.buttons import Button


class StartController(Controller):
    def __init__(self, app: AppState) -> None:
        self._app = app

    @property
    def _game(self) -> Game:
        return GAMES[self._app.history.state.choices.get("game", next(iter(GAMES)))]

    @property
    def _setup(self) -> Facts:
        app, state = self._app, self._app.history.state
        table = SetupContext(
            state.choices, app.settings, app.records, state.referee, app.has_camera
        )
        return self._game.setup(table)

    def view(self) -> View:
        app, say = self._app, self._app.say
        trouble = app.camera_trouble if app.is_saved else NOT_SAVED
        status = explain(trouble, say)[0] if trouble else ""
        summary = self._game.summary(self._setup, say)
        return common.start_view(self._game.title, summary, status, say)

    def press(self, button: Button) -> None:
        app = self._app
        if button is Button.OK:
            choices = app.history.state.choices
            data = {"game": self._game.name, "setup": self._setup, "choices": choices}
            app.start(Event(START, data))
        elif button is Button.UNDO:
            app.undo()
        elif button is Button.MENU:
            app.open(Menu(app, lambda: self._game.title, self._menu_items))

    def _menu_items(self) -> list[Item]:
        say, current = self._app.say, {"game": self._game.name, **self._setup}
        games = Option("game", say("Game"), {name: game.title for name, game in GAMES.items()})
        items = [
            Item(option.title, partial(self._list_values, option, current[option.key]))
            for option in (games, *self._game.options(say))
        ]
        return [*items, options_item(self._app)]

    def _list_values(self, option: Option, current: object) -> None:
        items = [
            Item(label, partial(self._choose, option, value))
            for value, label in option.labels.items()
        ]
        selected = list(option.labels).index(current)
        self._app.open(Menu(self._app, lambda: option.title, lambda: items, selected))

    def _choose(self, option: Option, value: object) -> None:
        if option.is_setting:
            self._app.change_settings({option.key: value})
        else:
            self._app.record(Event(CHOSE, {option.key: value}))


class ResumeController(Controller):
    """The camera waits too: nothing is called before the players are back."""

    def __init__(self, app: AppState) -> None:
        self._app = app

    def view(self) -> View:
        return common.resume_view(GAMES[self._app.history.state.game].title, self._app.say)

    def press(self, button: Button) -> None:
        if button in (Button.OK, Button.NO):
            self._app.close(self)
        if button is Button.NO:
            self._app.record(Event(CLOSED))
