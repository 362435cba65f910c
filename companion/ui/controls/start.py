"""Before a game: resuming the last one, or choosing the next."""

from functools import partial

import msgspec
from msgspec import Struct

from companion.engine.events import Chose, Closed, Start
from companion.engine.game import AnyGame, Option, SetupContext
from companion.engine.view import View
from companion.ui.controls.controller import App, Controller, Item
from companion.ui.controls.menu import Menu
from companion.ui.controls.options import options_item
from companion.ui.screens import common
from companion.ui.screens.troubles import NOT_SAVED, explain
from firmware.buttons import Button


class StartController(Controller):
    def __init__(self, app: App) -> None:
        self._app = app

    @property
    def _game(self) -> AnyGame:
        games, choices = self._app.history.games, self._app.history.state.choices
        return games[str(choices.get("game", next(iter(games))))]

    @property
    def _setup(self) -> Struct:
        app, state = self._app, self._app.history.state
        options = self._game.options(app.say)
        settings = {
            each.key: getattr(app.settings, each.key) for each in options if each.is_setting
        }
        context = SetupContext(state.choices | settings, app.records, state.referee, app.has_camera)
        setup: Struct = self._game.setup(context)
        return setup

    def view(self) -> View:
        app, say = self._app, self._app.say
        trouble = app.camera_trouble if app.is_saved else NOT_SAVED
        status = explain(trouble, say)[0] if trouble else ""
        summary = self._game.summary(self._setup, say)
        return common.start_view(self._game.title, summary, status, say)

    def press(self, button: Button) -> None:
        app = self._app
        if button is Button.OK:
            app.start(Start(self._game.name, self._setup, app.history.state.choices))
        elif button is Button.UNDO:
            app.undo()
        elif button is Button.MENU:
            app.open(Menu(app, lambda: self._game.title, self._menu_items))

    def _menu_items(self) -> list[Item]:
        say, current = (
            self._app.say,
            {"game": self._game.name, **msgspec.structs.asdict(self._setup)},
        )
        games = Option(
            "game",
            say("Game"),
            {name: game.title for name, game in self._app.history.games.items()},
        )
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

    def _choose(self, option: Option, value: str | int) -> None:
        if option.is_setting:
            self._app.change_settings({option.key: value})
        else:
            self._app.record(Chose({option.key: value}))


class ResumeController(Controller):
    """It sets the camera no task, so nothing is called before the players are back."""

    def __init__(self, app: App) -> None:
        self._app = app

    def view(self) -> View:
        return common.resume_view(self._app.history.game.title, self._app.say)

    def press(self, button: Button) -> None:
        if button in (Button.OK, Button.NO):
            self._app.close(self)
        if button is Button.NO:
            self._app.record(Closed())
