"""Before a game: resuming the last one, or choosing the next."""

from functools import partial

from companion.desk import Desk
from companion.games.base import Game, Option, Table
from companion.games.catalogue import GAMES
from companion.panels.menu import Menu
from companion.panels.options import options_item
from companion.panels.panel import Item, Panel
from companion.referee.match import Event, Facts
from companion.referee.play import CHOSE, CLOSED, START
from companion.screens import common
from companion.screens.troubles import NOT_SAVED, explain
from companion.screens.view import View
from firmware.buttons import Button


class StartPanel(Panel):
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    @property
    def _game(self) -> Game:
        return GAMES[self._desk.play.state.choices.get("game", next(iter(GAMES)))]

    @property
    def _setup(self) -> Facts:
        desk, state = self._desk, self._desk.play.state
        table = Table(state.choices, desk.settings, desk.records, state.match, desk.has_camera)
        return self._game.setup(table)

    def view(self) -> View:
        desk, say = self._desk, self._desk.say
        trouble = desk.camera_trouble if desk.is_saved else NOT_SAVED
        status = explain(trouble, say)[0] if trouble else ""
        summary = self._game.summary(self._setup, say)
        return common.start_view(self._game.title, summary, status, say)

    def press(self, button: Button) -> None:
        desk = self._desk
        if button is Button.OK:
            choices = desk.play.state.choices
            data = {"game": self._game.name, "setup": self._setup, "choices": choices}
            desk.start(Event(START, data))
        elif button is Button.UNDO:
            desk.undo()
        elif button is Button.MENU:
            desk.open(Menu(desk, lambda: self._game.title, self._menu_items))

    def _menu_items(self) -> list[Item]:
        say, current = self._desk.say, {"game": self._game.name, **self._setup}
        games = Option("game", say("Game"), {name: game.title for name, game in GAMES.items()})
        items = [
            Item(option.title, partial(self._list_values, option, current[option.key]))
            for option in (games, *self._game.options(say))
        ]
        return [*items, options_item(self._desk)]

    def _list_values(self, option: Option, current: object) -> None:
        items = [
            Item(label, partial(self._choose, option, value))
            for value, label in option.labels.items()
        ]
        selected = list(option.labels).index(current)
        self._desk.open(Menu(self._desk, lambda: option.title, lambda: items, selected))

    def _choose(self, option: Option, value: object) -> None:
        if option.is_setting:
            self._desk.change_settings({option.key: value})
        else:
            self._desk.record(Event(CHOSE, {option.key: value}))


class ResumePanel(Panel):
    """The camera waits too: nothing is called before the players are back."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def view(self) -> View:
        return common.resume_view(GAMES[self._desk.play.state.game].title, self._desk.say)

    def press(self, button: Button) -> None:
        if button in (Button.OK, Button.NO):
            self._desk.close(self)
        if button is Button.NO:
            self._desk.record(Event(CLOSED))
