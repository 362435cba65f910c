"""Before a game: resuming the last one, or choosing the next."""

from functools import partial

import msgspec

from companion.engine.events import Chose, Closed
from companion.engine.game import Option
from companion.engine.view import View
from companion.ui.controls.controller import App, Controller, Item
from companion.ui.controls.greeting import greet, greet_next_group
from companion.ui.controls.menu import Menu
from companion.ui.controls.next_game import NextGame
from companion.ui.controls.options import options_item
from companion.ui.screens import common
from companion.ui.screens.troubles import NOT_SAVED, explain
from firmware.buttons import Button


class StartController(Controller):
    def __init__(self, app: App) -> None:
        self._app = app

    def view(self) -> View:
        app, say, offered = self._app, self._app.say, NextGame(self._app)
        trouble = app.camera.trouble if app.is_saved else NOT_SAVED
        status = explain(trouble, say)[0] if trouble else ""
        lines = (offered.game.summary(offered.setup, say), *offered.house_rules)
        return common.start_view(offered.game.title, lines, status, say)

    def press(self, button: Button) -> None:
        app = self._app
        if button is Button.OK:
            NextGame(app).start()
        elif button is Button.NO:
            greet_next_group(app)
        elif button is Button.UNDO:
            app.undo()
        else:
            app.screens.open(Menu(app, lambda: NextGame(app).game.title, self._menu_items))

    def _menu_items(self) -> list[Item]:
        app, offered = self._app, NextGame(self._app)
        current = {"game": offered.game.name, **msgspec.structs.asdict(offered.setup)}
        titles = {name: game.title for name, game in app.history.games.items()}
        items = [
            Item(option.title, partial(self._list_values, option, current[option.key]))
            for option in (Option("game", app.say("Game"), titles), *offered.game.options(app.say))
        ]
        return [*items, *app.page_menus.table_screen(app), options_item(app)]

    def _list_values(self, option: Option, current: object) -> None:
        items = [
            Item(label, partial(self._app.record, Chose({option.key: value})))
            for value, label in option.labels.items()
        ]
        selected = list(option.labels).index(current)
        self._app.screens.open(Menu(self._app, lambda: option.title, lambda: items, selected))


class ResumeController(Controller):
    """It sets the camera no task, so nothing is called before the players are back."""

    def __init__(self, app: App) -> None:
        self._app = app

    def view(self) -> View:
        history = self._app.history
        players = history.progress.players if history.progress else 0
        return common.resume_view(history.game.title, players, self._app.say)

    def press(self, button: Button) -> None:
        if button in (Button.OK, Button.NO):
            self._app.screens.close(self)
        if button is Button.NO:
            self._app.record(Closed())
            greet(self._app)
